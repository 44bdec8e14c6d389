// Poses one character as another is posed, whatever their axes, units, rest poses and proportions.
#ifndef LIMBIK_RETARGETER_H
#define LIMBIK_RETARGETER_H

#include "mesh.h"
#include "skeleton.h"

typedef struct lk_retargeter lk_retargeter;

// A chain of the source, and the chain of the target that follows it. Each runs from its root down
// to its tip, which may be the same node, and they may differ in their number of joints.
typedef struct lk_retarget_pair {
  lk_node from_root, from_tip, to_root, to_tip;
} lk_retarget_pair;

// What can change from frame to frame.
typedef struct lk_retarget_settings {
  lk_scene *source; // whose pose is read: a clone of the scene of `from`, or NULL for that itself
  float weight;     // from 0, which leaves the pose as it was, to 1, the default
  bool plant_feet;  // bends the legs so that feet stand as the source's do; default true
  bool fit_hands;   // keeps what hands touch, and keeps them out of the body; default true
} lk_retarget_settings;

// Nothing here has to outlast lk_retargeter_create.
typedef struct lk_retargeter_options {
  const lk_skeleton *from, *to;
  // Joints are paired by their roles, and by these, which take precedence.
  const lk_retarget_pair *chains;
  size_t chain_count;
  bool mirror; // swaps left and right

  // The node by which a game moves the source. Its motion, and that of the nodes above it, is not
  // copied. With no node, all motion is. The target may be moved by any node above its hips.
  lk_node from_root;
  // A node above the target's hips that takes the travel over the floor, and the source's node that
  // gives it. By default the hips keep the travel, and give it.
  lk_node root_motion, from_root_motion;

  // How the source's motion lies in its model space, where that is not as its skeleton says.
  lk_vec3 up, forward; // both zero for the skeleton's own
  bool has_floor;
  float floor; // its height along up

  // Each character's skinned meshes give its girth. Without them it has a person's usual girth.
  const lk_mesh *const *from_meshes, *const *to_meshes;
  size_t from_mesh_count, to_mesh_count;

  lk_retarget_settings settings;
} lk_retargeter_options;

LK_API lk_retargeter_options lk_retargeter_defaults(void);
// `scene` is the one to pose: the scene of `to`, or a clone of it. lk_release frees the step.
LK_API lk_status lk_retargeter_create(lk_scene *scene, const lk_retargeter_options *options,
                                      lk_retargeter **out, lk_error *error);
LK_API lk_retarget_settings lk_retargeter_get_settings(const lk_retargeter *retargeter);
LK_API lk_status lk_retargeter_set_settings(lk_retargeter *retargeter,
                                            const lk_retarget_settings *settings, lk_error *error);
// Call it once the source has its pose for the frame.
LK_API lk_status lk_retargeter_update(lk_retargeter *retargeter, float dt, lk_error *error);

#endif

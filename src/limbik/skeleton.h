// What the joints of a body are: roles, legs, soles, up, forward, and a reference pose. The Lua
// module works one out from any character, and a C host can fill one in by hand.
//
// "Model space" is the world space of the scene's rest pose. It stays put when a game moves the
// character.
#ifndef LIMBIK_SKELETON_H
#define LIMBIK_SKELETON_H

#include "scene.h"

typedef struct lk_skeleton lk_skeleton;

// The humanoid bones of VRM 1.0. Each left one has its right twin LK_ROLES_PER_SIDE further on.
typedef enum lk_role {
  LK_HIPS,
  LK_SPINE,
  LK_CHEST,
  LK_UPPER_CHEST,
  LK_NECK,
  LK_HEAD,
  LK_JAW,
  LK_LEFT_EYE,
  LK_LEFT_UPPER_LEG,
  LK_LEFT_LOWER_LEG,
  LK_LEFT_FOOT,
  LK_LEFT_TOES,
  LK_LEFT_SHOULDER,
  LK_LEFT_UPPER_ARM,
  LK_LEFT_LOWER_ARM,
  LK_LEFT_HAND,
  LK_LEFT_THUMB_METACARPAL,
  LK_LEFT_THUMB_PROXIMAL,
  LK_LEFT_THUMB_DISTAL,
  LK_LEFT_INDEX_PROXIMAL,
  LK_LEFT_INDEX_INTERMEDIATE,
  LK_LEFT_INDEX_DISTAL,
  LK_LEFT_MIDDLE_PROXIMAL,
  LK_LEFT_MIDDLE_INTERMEDIATE,
  LK_LEFT_MIDDLE_DISTAL,
  LK_LEFT_RING_PROXIMAL,
  LK_LEFT_RING_INTERMEDIATE,
  LK_LEFT_RING_DISTAL,
  LK_LEFT_LITTLE_PROXIMAL,
  LK_LEFT_LITTLE_INTERMEDIATE,
  LK_LEFT_LITTLE_DISTAL,
  LK_RIGHT_EYE,
  LK_RIGHT_UPPER_LEG,
  LK_RIGHT_LOWER_LEG,
  LK_RIGHT_FOOT,
  LK_RIGHT_TOES,
  LK_RIGHT_SHOULDER,
  LK_RIGHT_UPPER_ARM,
  LK_RIGHT_LOWER_ARM,
  LK_RIGHT_HAND,
  LK_RIGHT_THUMB_METACARPAL,
  LK_RIGHT_THUMB_PROXIMAL,
  LK_RIGHT_THUMB_DISTAL,
  LK_RIGHT_INDEX_PROXIMAL,
  LK_RIGHT_INDEX_INTERMEDIATE,
  LK_RIGHT_INDEX_DISTAL,
  LK_RIGHT_MIDDLE_PROXIMAL,
  LK_RIGHT_MIDDLE_INTERMEDIATE,
  LK_RIGHT_MIDDLE_DISTAL,
  LK_RIGHT_RING_PROXIMAL,
  LK_RIGHT_RING_INTERMEDIATE,
  LK_RIGHT_RING_DISTAL,
  LK_RIGHT_LITTLE_PROXIMAL,
  LK_RIGHT_LITTLE_INTERMEDIATE,
  LK_RIGHT_LITTLE_DISTAL,
  LK_ROLE_COUNT,
  LK_ROLES_PER_SIDE = LK_RIGHT_EYE - LK_LEFT_EYE
} lk_role;

// Such as "left_lower_arm"; NULL for a number that is no role.
LK_API const char *lk_role_name(lk_role role);

// One leg of any creature.
typedef struct lk_skeleton_leg {
  lk_node hip, knee;    // the two joints that bend it; the knee may be no node
  lk_node ankle;        // need not be below the knee
  lk_node toe, toe_end; // below the ankle; either may be no node
  // Of each joint above the floor when the foot stands flat, in model space.
  float ankle_height, toe_height, toe_end_height;
  // The way that the knee points as it bends, in model space and the reference pose. Zero for
  // `forward`.
  lk_vec3 knee_direction;
} lk_skeleton_leg;

// Everything is copied.
typedef struct lk_skeleton_options {
  // By role; no node where the body has none. Only the hips are needed. A creature that is no
  // humanoid has the roles of its trunk alone.
  lk_node joints[LK_ROLE_COUNT];
  const lk_skeleton_leg *legs;
  size_t leg_count;
  lk_vec3 elbow_directions[2]; // left and right, as a leg's `knee_direction`; zero for backward
  // Helpers beside the bones of a limb, which take a share of its twist by where they lie along it.
  const lk_node *twist_joints;
  size_t twist_joint_count;

  // The reference pose: local transforms for these nodes, with all others at rest. In it the body
  // stands upright on its floor, feet flat, facing `forward`. A person's arms may be in a T or an
  // A.
  const lk_node *posed_nodes;
  const lk_transform *posed_transforms;
  size_t posed_count;

  lk_vec3 up, forward; // in model space; default +Y and +Z
  float floor;         // its height along `up`
} lk_skeleton_options;

LK_API lk_skeleton_options lk_skeleton_defaults(void);
// A skeleton never changes, and serves its scene and every clone of it.
LK_API lk_status lk_skeleton_create(lk_scene *scene, const lk_skeleton_options *options,
                                    lk_skeleton **out, lk_error *error);
// These last as long as the skeleton. Directions are of unit length, and `up` and `forward` are at
// right angles.
LK_API const lk_skeleton_options *lk_skeleton_get_options(const lk_skeleton *skeleton);
LK_API lk_scene *lk_skeleton_scene(const lk_skeleton *skeleton);

#endif

// The transform hierarchy. One thread at a time may use a scene: even a getter may refresh it.
#ifndef LIMBIK_SCENE_H
#define LIMBIK_SCENE_H

#include "base.h"

typedef struct lk_scene lk_scene;
typedef struct lk_pose lk_pose;

// Names a node in its scene and in that scene's clones. All zero means no node.
typedef struct lk_node {
  uint32_t index, generation;
} lk_node;

typedef struct lk_node_options {
  const char *name; // copied; NULL for none
  lk_node parent;
  lk_transform transform; // local; also the node's rest transform
} lk_node_options;

typedef enum lk_space { LK_LOCAL, LK_WORLD } lk_space;

typedef enum lk_vector_kind {
  LK_POINT,    // takes scale, rotation and translation
  LK_VECTOR,   // takes scale and rotation
  LK_DIRECTION // takes the world rotation alone
} lk_vector_kind;

LK_API lk_status lk_scene_create(const lk_allocator *allocator, lk_scene **out, lk_error *error);
LK_API lk_status lk_scene_clone(lk_scene *scene, lk_scene **out, lk_error *error);
LK_API size_t lk_scene_node_count(const lk_scene *scene);
// Walks the nodes in order of creation: no node gives the first, and the last gives no node.
LK_API lk_node lk_scene_next(const lk_scene *scene, lk_node node);
// The first node created with this name, or no node.
LK_API lk_node lk_scene_find(const lk_scene *scene, const char *name);

LK_API lk_status lk_scene_mark_rest(lk_scene *scene, lk_error *error);
LK_API void lk_scene_reset(lk_scene *scene);
// Creates `*pose` when that is NULL, and overwrites it otherwise.
LK_API lk_status lk_scene_save_pose(const lk_scene *scene, lk_pose **pose, lk_error *error);
// Takes a pose of this scene or a clone. Nodes created since the save stay as they are.
LK_API lk_status lk_scene_restore_pose(lk_scene *scene, const lk_pose *pose, lk_error *error);

// Whole poses, for every node in order of creation. `count` must be the number of nodes.
LK_API lk_status lk_scene_transforms(const lk_scene *scene, lk_transform *out, size_t count,
                                     lk_error *error);
LK_API lk_status lk_scene_set_transforms(lk_scene *scene, const lk_transform *transforms,
                                         size_t count, lk_error *error);
// 16 floats a node, column-major.
LK_API lk_status lk_scene_world_matrices(lk_scene *scene, float *out, size_t count,
                                         lk_error *error);

LK_API lk_node_options lk_node_defaults(void);
LK_API lk_status lk_node_create(lk_scene *scene, const lk_node_options *options, lk_node *out,
                                lk_error *error);
// Also destroys every node below it.
LK_API lk_status lk_node_destroy(lk_scene *scene, lk_node node, lk_error *error);
LK_API lk_status lk_node_set_parent(lk_scene *scene, lk_node node, lk_node parent, bool keep_world,
                                    lk_error *error);

// These give false, NULL or no node for a destroyed node, and where there is nothing to give.
LK_API bool lk_node_exists(const lk_scene *scene, lk_node node);
// Valid until the scene's nodes, rest pose or limits next change.
LK_API const char *lk_node_name(const lk_scene *scene, lk_node node);
LK_API lk_node lk_node_parent(const lk_scene *scene, lk_node node);
LK_API lk_node lk_node_first_child(const lk_scene *scene, lk_node node);
LK_API lk_node lk_node_next_sibling(const lk_scene *scene, lk_node node);

LK_API lk_status lk_node_position(lk_scene *scene, lk_node node, lk_space space, lk_vec3 *out,
                                  lk_error *error);
LK_API lk_status lk_node_rotation(lk_scene *scene, lk_node node, lk_space space, lk_quat *out,
                                  lk_error *error);
LK_API lk_status lk_node_scale(const lk_scene *scene, lk_node node, lk_vec3 *out, lk_error *error);
LK_API lk_status lk_node_set_position(lk_scene *scene, lk_node node, lk_space space,
                                      lk_vec3 position, lk_error *error);
// Normalises `rotation`.
LK_API lk_status lk_node_set_rotation(lk_scene *scene, lk_node node, lk_space space,
                                      lk_quat rotation, lk_error *error);
LK_API lk_status lk_node_set_scale(lk_scene *scene, lk_node node, lk_vec3 scale, lk_error *error);
// `axis` is in the node's own space, and `angle` in radians.
LK_API lk_status lk_node_rotate(lk_scene *scene, lk_node node, lk_vec3 axis, float angle,
                                lk_error *error);

// Column-major.
LK_API lk_status lk_node_world_matrix(lk_scene *scene, lk_node node, float out[16],
                                      lk_error *error);
// Differs from the number last given if, and only if, the world transform does.
LK_API lk_status lk_node_version(lk_scene *scene, lk_node node, uint32_t *out, lk_error *error);
// From the node's space to the world's, and back.
LK_API lk_status lk_node_transform(lk_scene *scene, lk_node node, lk_vector_kind kind,
                                   lk_vec3 value, lk_vec3 *out, lk_error *error);
LK_API lk_status lk_node_inverse_transform(lk_scene *scene, lk_node node, lk_vector_kind kind,
                                           lk_vec3 value, lk_vec3 *out, lk_error *error);

#endif

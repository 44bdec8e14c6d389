// What feet stand on. A ground never changes, so scenes and threads may share one.
#ifndef LIMBIK_GROUND_H
#define LIMBIK_GROUND_H

#include "scene.h"

typedef struct lk_ground lk_ground;

typedef struct lk_ground_options {
  bool z_up; // heights run along Z, over X and Y; otherwise along Y, over X and Z
  // With a node, the ground lies in that node's space and carries the feet that stand on it. It
  // then suits that scene and its clones only. Not for ray casts.
  lk_scene *scene;
  lk_node node;
} lk_ground_options;

// All zero when it reaches a callback.
typedef struct lk_hit {
  bool found;
  lk_vec3 point;
  lk_vec3 normal;   // of any length; zero if unknown
  lk_node platform; // a node of the asking scene that carries this surface, if it moves
} lk_hit;

typedef struct lk_ray {
  lk_vec3 origin, direction; // world space; `direction` is of unit length
  float length;
} lk_ray;

// Callbacks run on the thread that called the update. They may move nodes, but not create, destroy
// or reparent them. A height callback finds the place in `hit->point`, and sets its height.
typedef lk_status (*lk_height_callback)(void *user, const lk_ground *ground, lk_scene *scene,
                                        lk_hit *hit, lk_error *error);
typedef lk_status (*lk_raycast_callback)(void *user, const lk_ground *ground, lk_scene *scene,
                                         const lk_ray *ray, lk_hit *hit, lk_error *error);

// Casts many rays at once; `hits` has one for each, and their platforms are ignored. A crowd calls
// it a few times a frame for all its foot placements and locomotions, which then run on any thread.
// It must give the same answers throughout an update, and leave the crowd's members alone.
typedef lk_status (*lk_raycast_batch_callback)(void *user, const lk_ground *ground,
                                               const lk_ray *rays, lk_hit *hits, size_t count,
                                               lk_error *error);

// Heights on a grid, joined bilinearly. There is no ground beyond it, nor in a cell with a NaN.
typedef struct lk_heightfield {
  const float *heights; // copied; row after row, each along X
  size_t columns, rows; // at least 2
  float spacing[2];     // between columns, and between rows
  lk_vec3 origin;       // where the first sample would be at a height of 0
} lk_heightfield;

// `options` may be NULL.
LK_API lk_status lk_ground_create_plane(const lk_allocator *allocator, lk_vec3 point,
                                        lk_vec3 normal, const lk_ground_options *options,
                                        lk_ground **out, lk_error *error);
LK_API lk_status lk_ground_create_heightfield(const lk_allocator *allocator,
                                              const lk_heightfield *field,
                                              const lk_ground_options *options, lk_ground **out,
                                              lk_error *error);
LK_API lk_status lk_ground_create_height(const lk_allocator *allocator, lk_height_callback callback,
                                         void *user, const lk_ground_options *options,
                                         lk_ground **out, lk_error *error);
LK_API lk_status lk_ground_create_raycast(const lk_allocator *allocator,
                                          lk_raycast_callback callback, void *user,
                                          const lk_ground_options *options, lk_ground **out,
                                          lk_error *error);
LK_API lk_status lk_ground_create_raycast_batch(const lk_allocator *allocator,
                                                lk_raycast_batch_callback callback, void *user,
                                                const lk_ground_options *options, lk_ground **out,
                                                lk_error *error);

// Gives a new ground another up axis, such as -Y in a 2D game. Call it before anything uses the
// ground. Heights run along `up`, over the other two axes in their order. A plane keeps its normal.
LK_API lk_status lk_ground_set_up(lk_ground *ground, lk_vec3 up, lk_error *error);

#endif

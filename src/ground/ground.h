// Grounds as the steps that stand on them see them.
#pragma once

#include "limbik/ground.h"
#include "scene/scene.h"

typedef enum lk_ground_kind {
  LK_GROUND_PLANE,
  LK_GROUND_HEIGHTFIELD,
  LK_GROUND_HEIGHT,
  LK_GROUND_RAYCAST
} lk_ground_kind;

struct lk_ground {
  lk_object object;
  lk_ground_kind kind;
  lk_vec3 up;      // an axis, or its opposite
  int vertical;    // that axis: 0 for X, 1 for Y, 2 for Z
  lk_scene *scene; // retained; NULL unless the ground lies in a node's space
  lk_node node;
  lk_vec3 point, normal; // a plane
  lk_heightfield field;  // owns its heights
  lk_height_callback height;
  lk_raycast_callback raycast; // a ray cast has this or the next
  lk_raycast_batch_callback raycast_batch;
  void *user;
};

// A look for the surface on the line through `point` along `up`, in world space. Heightfields and
// height callbacks look along their own vertical instead.
typedef struct lk_probe {
  lk_vec3 point, up; // `up` is of unit length
  // How far to look each way. Only a ray cast is bound by `above`: the other grounds are solid, and
  // report their surface however deep in them the point is.
  float above, below;
  // When a height callback gives no normal, two more calls measure the slope across this distance.
  // 0 saves them, and leaves the normal vertical.
  float slope_span;
} lk_probe;

// What is found is finite, with a unit normal and a platform that exists or is no node. A callback
// may move any node of `scene`, so hold no world matrix across this call. `scene` may be NULL
// unless the ground has a node.
lk_status lk_ground_probe(const lk_ground *ground, lk_scene *scene, const lk_probe *probe,
                          lk_hit *hit, lk_error *error);

// For a batched ground. What is found is finite.
lk_status lk_ground_cast_batch(const lk_ground *ground, const lk_ray *rays, lk_hit *hits,
                               size_t count, lk_error *error);

// Call when a step takes a ground: refuses one that lies under a node of an unrelated scene.
lk_status lk_ground_check_scene(const lk_ground *ground, const lk_scene *scene, lk_error *error);

static inline bool ground_calls_back(const lk_ground *ground) {
  return ground && (ground->height || ground->raycast || ground->raycast_batch);
}

static inline bool ground_is_batched(const lk_ground *ground) {
  return ground && ground->raycast_batch;
}

// The up direction to assume when the user gives none. `ground` may be NULL.
static inline lk_vec3 ground_up(const lk_ground *ground) {
  return ground ? ground->up : v3(0, 1, 0);
}

// From the ground's own axes to those in which Y is the height, and X and Z are the other two
// coordinates, in their order.
static inline lk_vec3 ground_to_y_up(const lk_ground *ground, lk_vec3 v) {
  lk_vec3 up = ground->up;
  return ground->vertical == 1   ? v3(v.x, up.y * v.y, v.z)
         : ground->vertical == 2 ? v3(v.x, up.z * v.z, v.y)
                                 : v3(v.y, up.x * v.x, v.z);
}

static inline lk_vec3 ground_from_y_up(const lk_ground *ground, lk_vec3 v) {
  lk_vec3 up = ground->up;
  return ground->vertical == 1   ? v3(v.x, up.y * v.y, v.z)
         : ground->vertical == 2 ? v3(v.x, v.z, up.z * v.y)
                                 : v3(up.x * v.y, v.x, v.z);
}

// Joint limits. A limit belongs to its node, and every solver honours it.
#ifndef LIMBIK_LIMIT_H
#define LIMBIK_LIMIT_H

#include "scene.h"

typedef enum lk_limit_type { LK_LIMIT_NONE, LK_LIMIT_HINGE, LK_LIMIT_CONE } lk_limit_type;

// Measured in the joint's rest frame: the local rotation is rest * swing * twist. Radians.
typedef struct lk_limit {
  lk_limit_type type;
  lk_vec3 axis;
  float min, max; // the turn about `axis`: a hinge's angle, or a cone's twist
  float swing;    // how far a cone's `axis` may tilt
} lk_limit;

// LK_LIMIT_NONE removes the limit. The pose is left alone until the next solve.
LK_API lk_status lk_node_set_limit(lk_scene *scene, lk_node node, const lk_limit *limit,
                                   lk_error *error);
// The axis comes back at unit length.
LK_API lk_status lk_node_limit(const lk_scene *scene, lk_node node, lk_limit *out, lk_error *error);

#endif

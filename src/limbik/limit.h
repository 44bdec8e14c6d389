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

#endif

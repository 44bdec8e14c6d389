// Spreading the twist of a wrist or a head along the joints that lead to it.
#ifndef LIMBIK_TWIST_H
#define LIMBIK_TWIST_H

#include "scene.h"

typedef struct lk_twist lk_twist;

typedef struct lk_twist_options {
  lk_node tip; // keeps its place and its world rotation
  // In order towards the tip: its ancestors, or helper joints that hang from one or from an earlier
  // helper. Copied.
  const lk_node *joints;
  size_t joint_count;
  // For each joint, the part of the whole twist that it shows, from 0 to 1. NULL for even steps.
  const float *shares;
  float weight; // 0 to 1; default 1
} lk_twist_options;

LK_API lk_twist_options lk_twist_defaults(void);
LK_API lk_status lk_twist_create(lk_scene *scene, const lk_twist_options *options, lk_twist **out,
                                 lk_error *error);
LK_API lk_status lk_twist_set_weight(lk_twist *twist, float weight, lk_error *error);
// `angle`, which may be NULL, gets the whole twist since the rest pose, in radians.
LK_API lk_status lk_twist_solve(lk_twist *twist, float *angle, lk_error *error);

#endif

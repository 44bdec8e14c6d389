// Turning joints towards a target: one CCD step, and look-at for a joint or a whole spine.
#ifndef LIMBIK_AIM_H
#define LIMBIK_AIM_H

#include "chain.h"

// Turns `joint`, within its limit, so that `tip`, a node below it, heads for a world point.
LK_API lk_status lk_rotate_for_target(lk_scene *scene, lk_node joint, lk_node tip, lk_vec3 target,
                                      lk_error *error);

typedef struct lk_aim lk_aim;

typedef struct lk_aim_options {
  lk_node tip;     // the joint that looks; fixed for the aim's life
  lk_node root;    // the first joint to share the turn, or none for the tip alone; also fixed
  lk_vec3 forward; // the line of sight, in the tip's space; default +Z
  lk_vec3 offset;  // where that line starts, in the tip's space
  lk_vec3 up;      // the axis to keep upright, in the tip's space; zero for the shortest turn
  lk_target target;
  lk_target pole;   // what `up` leans towards
  lk_vec3 world_up; // the direction that serves where there is no pole; default +Y
  lk_start start;
  float weight;    // 0 to 1: how much of the solution replaces the input pose
  int iterations;  // more than one is needed only under limits
  float tolerance; // radians
  // 0 (free) to 1 (never turns) for each joint from the root to the tip, both included. Copied.
  const float *stiffness;
  size_t stiffness_count; // 0 for equal shares
} lk_aim_options;

LK_API lk_aim_options lk_aim_defaults(void);
LK_API lk_status lk_aim_create(lk_scene *scene, const lk_aim_options *options, lk_aim **out,
                               lk_error *error);
// `stiffness` is the aim's own array.
LK_API lk_aim_options lk_aim_get_options(const lk_aim *aim);
LK_API lk_status lk_aim_set_options(lk_aim *aim, const lk_aim_options *options, lk_error *error);
LK_API lk_status lk_aim_set_target(lk_aim *aim, lk_target target, lk_error *error);

// A NULL `target` means the aim's own; any other is used for this call alone. `result` may be NULL.
// Its `distance` is the angle from the line of sight to the target, in radians. A failure leaves
// the pose as it was.
LK_API lk_status lk_aim_solve(lk_aim *aim, const lk_target *target, lk_solve_result *result,
                              lk_error *error);
// Measures the present pose against the point that was last aimed at. All zero before any solve.
LK_API lk_solve_result lk_aim_result(lk_aim *aim);

#endif

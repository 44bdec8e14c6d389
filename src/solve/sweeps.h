// One iteration of FABRIK and of CCD, in lanes. `miss` runs from the tip to the goal.
//
// Both are damped in proportion to the miss, or a joint that the goal passes close to would whip
// round. `spread` damps them further, so that about that share of the chain does the work, and not
// its last bone alone.
#ifndef LK_SOLVE_SWEEPS_H
#define LK_SOLVE_SWEEPS_H

#include "solve/reach.h"

// Moves one end of a bone by `miss` and drags the other end after it. Gives that end's move.
LK_INLINE wide_vec3 fabrik_drag(wide_link *link, wide_vec3 miss, wide damping, wide_mask active) {
  wide_vec3 towards = wv3_add_scaled(miss, link->now, link->length + damping);
  wide_vec3 slack = wv3_add_scaled(miss, link->now, link->length);
  wide length = wv3_length(towards);
  link->now = wv3_select(active, wv3_scale(towards, 1.0F / length), link->now);
  return wv3_add_scaled(slack, towards, -link->length / length);
}

static inline void fabrik_sweep(wide_link *links, int32_t count, wide_vec3 miss, float spread,
                                wide_mask active) {
  wide damping = wv3_length(miss) + spread;
  for (int32_t i = count - 1; i >= 0; i--) { // the tip goes to the goal, and pulls the root loose
    miss = fabrik_drag(&links[i], miss, damping, active);
  }
  for (int32_t i = 0; i < count; i++) { // the root goes back
    miss = fabrik_drag(&links[i], miss, damping, active);
  }
}

static inline void ccd_sweep(wide_link *links, int32_t count, wide_vec3 miss, float spread,
                             wide_mask active) {
  wide zero = wide_splat(0);
  wide damping = wv3_dot(miss, miss) * 4.0F + 0.5F * spread * spread * (float)count + 1e-12F;
  wide_vec3 to_tip = {zero, zero, zero}, to_goal = miss;
  for (int32_t i = count - 1; i >= 0; i--) { // each joint points the tip at the goal
    to_tip = wv3_add_scaled(to_tip, links[i].now, links[i].length);
    to_goal = wv3_add_scaled(to_goal, links[i].now, links[i].length);
    wide_vec3 axis = wv3_cross(to_tip, to_goal);
    wide lengths = wide_sqrt(wv3_dot(to_tip, to_tip) * wv3_dot(to_goal, to_goal));
    links[i].spare = wquat_unit(
        (wide_quat){axis.x, axis.y, axis.z, lengths + wv3_dot(to_tip, to_goal) + damping});
    to_tip = wquat_rotate(links[i].spare, to_tip);
  }
  wide_quat carried = {zero, zero, zero, wide_splat(1)};
  for (int32_t i = 0; i < count; i++) { // and carries the bones below it along
    carried = wquat_mul(carried, links[i].spare);
    links[i].now = wv3_select(active, wv3_unit(wquat_rotate(carried, links[i].now)), links[i].now);
  }
}

#endif

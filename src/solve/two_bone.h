// The analytic solver for two bones, in lanes.
#ifndef LK_SOLVE_TWO_BONE_H
#define LK_SOLVE_TWO_BONE_H

#include "solve/reach.h"

// The side of the chord that the middle joint is to be on. The slight bend of an almost straight
// limb is noise, or a knee locked backwards: rolling that to the pole would wring the limb, so it
// gives way to the goal's side. Without a pole the slightest bend is a hint worth taking.
LK_INLINE wide_vec3 two_bone_side(const wide_link links[2], wide_vec3 chord,
                                  const wide_goal *goal) {
  wide_vec3 bow = wv3_reject(wv3_sub(links[0].was, links[1].was), chord);
  wide slight = wide_select(goal->has_pole, wide_splat(0.26F), wide_splat(2e-3F));
  wide squared = wv3_dot(bow, bow);
  wide_vec3 side = wv3_scale(bow, 1.0F / wide_sqrt(squared));
  wide_mask straight = wide_less(squared, slight * slight);
  if (wide_any(straight)) {
    wide_vec3 helped = wv3_add_scaled(bow, goal->side, (slight - wide_sqrt(squared)) * 2.0F);
    side = wv3_select(straight, reach_across(chord, helped), side);
  }
  return side;
}

// Needs `was` and `length` of each link.
LK_INLINE void reach_two_bones(wide_link links[2], const wide_goal *goal, wide_reach *reach) {
  wide upper = links[0].length, lower = links[1].length;
  wide_vec3 tip = wv3_add_scaled(wv3_scale(links[0].was, upper), links[1].was, lower);
  wide_vec3 chord = reach_ray(tip, links[0].was).direction;
  wide_ray line = reach_ray(goal->position, chord);
  wide_vec3 side = two_bone_side(links, chord, goal);

  // The triangle's height is in factors, which stay exact at both ends of the reach.
  wide excess = upper - lower;
  wide nearest = wide_max(wide_abs(excess), wide_splat(1e-7F));
  wide span = wide_clamp(reach_soften(line.length, goal->soft), nearest, wide_splat(1));
  wide half_inverse = 0.5F / span;
  wide along = 0.5F * span + excess * half_inverse;
  wide height =
      half_inverse * wide_sqrt((1.0F - span) * (1.0F + span) * ((span - excess) * (span + excess)));
  wide to_upper = 1.0F / upper, to_lower = 1.0F / lower;
  links[0].now = wv3_add_scaled(wv3_scale(chord, along * to_upper), side, height * to_upper);
  links[1].now =
      wv3_add_scaled(wv3_scale(chord, (span - along) * to_lower), side, -height * to_lower);

  reach->axis = wv3_cross(chord, side);
  reach->distance = wide_abs(line.length - span);
  reach->iterations = wide_splat(1);
  reach->in_place = reach_is_at(goal, tip, line.direction, span);
  if (wide_any(reach->in_place)) {
    // The pose is judged by the side that it is really on.
    wide_vec3 actual = reach_across(
        chord, wv3_add_scaled(wv3_reject(links[0].was, chord), side, wide_splat(1e-6F)));
    wide_reach unmoved = *reach;
    reach_aim(goal, chord, actual, line.direction, &unmoved);
    reach_aim(goal, chord, side, line.direction, reach);
    reach->in_place = unmoved.in_place;
    reach->distance =
        wide_select(reach->in_place, wv3_length(wv3_sub(goal->position, tip)), reach->distance);
    return;
  }
  reach_aim(goal, chord, side, line.direction, reach);
}

#endif

// The analytic solver for two bones, in lanes.
#ifndef LK_SOLVE_TWO_BONE_H
#define LK_SOLVE_TWO_BONE_H

#include "solve/reach.h"

// The side of the chord that the middle joint is to be on. The slight bend of an almost straight
// limb is noise, or a knee locked backwards: rolling that to the pole would wring the limb, so it
// gives way to the goal's side. Without a pole the slightest bend is a hint worth taking.
LK_INLINE wide_vec3 two_bone_side(wide_vec3 normal, wide lengths, const wide_link links[2],
                                  wide_vec3 chord, const wide_goal *goal) {
  wide slight = wide_select(goal->has_pole, wide_splat(0.26F), wide_splat(4e-3F));
  wide area = wv3_length(normal);
  wide_vec3 side = wv3_cross(chord, wv3_unit(normal));
  wide_mask in_line = wide_less_equal(area, slight * lengths);
  if (wide_any(in_line)) {
    wide_vec3 bow = wv3_reject(wv3_sub(links[0].was, links[1].was), chord);
    wide help = wide_max(slight - wv3_length(bow), wide_splat(0)) * 2.0F;
    side = wv3_select(in_line, reach_across(chord, wv3_add_scaled(bow, goal->side, help)), side);
  }
  return side;
}

// Lays the bones out as a triangle on `span` of the chord. Its height is in factors, which stay
// exact at both ends of the reach.
LK_INLINE void two_bone_fold(wide_link links[2], wide_vec3 chord, wide_vec3 side, wide span) {
  wide excess = links[0].length - links[1].length;
  wide half_inverse = 0.5F / span;
  wide along = 0.5F * span + excess * half_inverse;
  wide height =
      half_inverse * wide_sqrt((1.0F - span) * (1.0F + span) * ((span - excess) * (span + excess)));
  wide to_upper = 1.0F / links[0].length, to_lower = 1.0F / links[1].length;
  links[0].now = wv3_add_scaled(wv3_scale(chord, along * to_upper), side, height * to_upper);
  links[1].now =
      wv3_add_scaled(wv3_scale(chord, (span - along) * to_lower), side, -height * to_lower);
}

// A limb on its goal stays as it is if the side that it is really on faces the pole.
static inline wide_mask two_bone_rests(const wide_goal *goal, wide_vec3 upper, wide_vec3 chord,
                                       wide_vec3 side, wide_vec3 line, wide_mask arrived) {
  wide_vec3 bow = wv3_add_scaled(wv3_reject(upper, chord), side, wide_splat(1e-6F));
  wide_reach reach = {.axis = wv3_cross(chord, side), .in_place = arrived};
  reach_aim(goal, chord, reach_across(chord, bow), line, &reach);
  return reach.in_place;
}

// The bones and the goal's position and pole share any one unit: working from them as they are lets
// all the square roots start at once. Fills in the links.
LK_INLINE void reach_two_bones(wide_vec3 upper, wide_vec3 lower, const wide_goal *given,
                               wide_link links[2], wide_reach *reach) {
  wide upper_length = wv3_length(upper), lower_length = wv3_length(lower);
  wide total = upper_length + lower_length, per_length = 1.0F / total;
  links[0].was = wv3_scale(upper, 1.0F / upper_length);
  links[1].was = wv3_scale(lower, 1.0F / lower_length);
  links[0].length = upper_length * per_length;
  links[1].length = lower_length * per_length;
  wide_vec3 tip = wv3_add(upper, lower);
  wide_vec3 chord = reach_ray_beyond(tip, total * 1e-7F, links[0].was).direction;
  wide_ray line = reach_ray_beyond(given->position, total * 1e-7F, chord);
  wide_vec3 side =
      two_bone_side(wv3_cross(upper, lower), upper_length * lower_length, links, chord, given);

  wide_goal goal = *given;
  goal.pole = wv3_scale(given->pole, per_length);
  wide distance = line.length * per_length;
  wide nearest = wide_max(wide_abs(links[0].length - links[1].length), wide_splat(1e-7F));
  wide span = wide_clamp(reach_soften(distance, goal.soft), nearest, wide_splat(1));
  reach->axis = wv3_cross(chord, side);
  reach->in_place = goal.has_pole;
  reach_aim(&goal, chord, side, line.direction, reach);
  two_bone_fold(links, chord, side, span);

  reach->distance = wide_abs(distance - span);
  reach->iterations = wide_splat(1);
  reach->in_place = reach_is_at(&goal, wv3_scale(tip, per_length), line.direction, span);
  if (wide_any(reach->in_place)) {
    wide_goal copy = goal; // keeps `goal` in registers on the usual path
    reach->in_place =
        two_bone_rests(&copy, links[0].was, chord, side, line.direction, reach->in_place);
    reach->distance = wide_select(
        reach->in_place, wv3_length(wv3_sub(goal.position, tip)) * per_length, reach->distance);
  }
}

#endif

// The closed form for a limb with a hinged knee, in lanes and without trigonometry: the distance to
// the target gives the knee's bend, and the hip then turns the limb as one piece.
#pragma once

#include "ik/tuning.h"
#include "ik/two_bone.h"

// An angle as a quaternion holds it: the cosine and sine of its half.
typedef struct half_angle {
  wide cosine, sine;
} half_angle;

LK_INLINE half_angle half_angle_between(half_angle from, half_angle to) {
  return (half_angle){to.cosine * from.cosine + to.sine * from.sine,
                      to.sine * from.cosine - to.cosine * from.sine};
}

// `cosine` and `sine` are of any one length. Gives no angle if that is zero.
LK_INLINE half_angle half_angle_unit(wide cosine, wide sine) {
  wide squared = cosine * cosine + sine * sine;
  wide_mask vanishes = wide_below(squared, 1e-30F);
  wide factor = wide_inverse_root(wide_select(vanishes, wide_splat(1), squared));
  return (half_angle){wide_select(vanishes, wide_splat(1), cosine * factor), sine * factor};
}

LK_INLINE wide_quat half_angle_about(half_angle angle, wide_vec3 unit_axis) {
  wide_vec3 vector = wv3_scale(unit_axis, angle.sine);
  return (wide_quat){vector.x, vector.y, vector.z, angle.cosine};
}

// Two bones, with lengths that add up to about 1, and the unit axis between them.
typedef struct wide_limb {
  wide_vec3 upper, lower, hinge;
} wide_limb;

typedef struct wide_knee {
  half_angle bend;   // about the hinge, from where the limb is longest; -pi to pi
  half_angle wanted; // the bend that suits the target; 0 to pi
  wide_mask turns;   // clear if the hinge lies along a bone, and so cannot change the length
} wide_knee;

// Only the parts of the bones across the hinge turn, so the law of cosines is applied to those. In
// sines of half angles it stays exact at a straight knee.
LK_INLINE wide_knee hinge_knee(const wide_limb *limb, wide span) {
  wide_vec3 upper = wv3_reject(limb->upper, limb->hinge);
  wide_vec3 lower = wv3_reject(limb->lower, limb->hinge);
  wide radii = wide_sqrt(wv3_dot(upper, upper) * wv3_dot(lower, lower));
  wide cosine = wv3_dot(upper, lower), sine = wv3_dot(wv3_cross(upper, lower), limb->hinge);
  wide sum = radii + wide_abs(cosine);
  wide_mask obtuse = wide_below(cosine, 0);
  wide_knee knee = {.bend = half_angle_unit(wide_select(obtuse, wide_abs(sine), sum),
                                            wide_select(obtuse, wide_copysign(sum, sine), sine))};
  knee.turns = wide_less(
      (wv3_dot(limb->upper, limb->upper) + wv3_dot(limb->lower, limb->lower)) * 1e-6F, radii);
  wide now = wv3_length(wv3_add(limb->upper, limb->lower));
  wide squared = knee.bend.sine * knee.bend.sine + (now - span) * (now + span) / (4.0F * radii);
  squared = wide_clamp(squared, wide_splat(0), wide_splat(1));
  knee.wanted = (half_angle){wide_sqrt(1.0F - squared), wide_sqrt(squared)};
  return knee;
}

// The turn of both bones that points the limb at the goal, once the knee has brought the lower one
// to `bent_lower`. As any chain does, the limb bends about its old chord, and then turns.
LK_INLINE wide_quat hinge_turn_hip(const wide_limb *limb, wide_vec3 bent_lower,
                                   const wide_goal *goal) {
  wide_vec3 chord = reach_ray(wv3_add(limb->upper, limb->lower), wv3_unit(limb->upper)).direction;
  wide_vec3 bent = reach_ray(wv3_add(limb->upper, bent_lower), chord).direction, side = {0};
  wide_quat back = reach_arc(bent, chord, limb->hinge);
  if (wide_any(goal->has_pole)) {
    side = two_bone_side(limb->upper, bent_lower, bent, wide_splat(FAINT_BEND),
                         wv3_cross(bent, limb->hinge));
    side = wquat_rotate(wquat_unit(back), side);
  }
  wide_reach reach = {.axis = limb->hinge};
  reach_aim(goal, chord, side, reach_ray(goal->position, chord).direction, &reach);
  return wquat_unit(wquat_mul(reach.aim, back));
}

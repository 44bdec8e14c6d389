// The turn that puts a line of sight through a point, at any number of lanes. Everything is in the
// frame that the joint turns, after its own scale, so that scales and mirrors cannot bend the line.
#ifndef LK_SOLVE_AIM_TURN_H
#define LK_SOLVE_AIM_TURN_H

#include "math/wide_geometry.h"

// Between solves a turn may change by this many radians, or by this many times the change in what
// is asked. Anything faster is a flip, and is spread over several solves, unless what is asked has
// itself jumped.
#define AIM_FREE_CHANGE 0.05F
#define AIM_GEARING 4.0F
#define AIM_JUMP 0.25F

// Orthonormal. `z` runs from the joint to the point of the line that has to land on the target.
typedef struct sight_frame {
  wide_vec3 x, y, z;
  wide lean; // the tangent of the angle by which the side axis leans from `x` towards `z`
} sight_frame;

static inline wide_vec3 aim_unit_or(wide_vec3 v, wide_vec3 fallback) {
  wide squared = wv3_dot(v, v);
  wide_mask is_zero = wide_less(squared, wide_splat(1e-36F));
  wide length = wide_sqrt(wide_select(is_zero, wide_splat(1), squared));
  return wv3_select(is_zero, fallback, wv3_scale(v, 1.0F / length));
}

// `forward` and `up` are neither zero nor parallel. A target nearer than the line ever comes is met
// by the line's nearest point.
static inline sight_frame sight_frame_for(wide_vec3 origin, wide_vec3 forward, wide_vec3 up,
                                          wide_vec3 target) {
  forward = aim_unit_or(forward, forward);
  wide_vec3 side = aim_unit_or(wv3_cross(up, forward), up);
  wide start = wv3_dot(origin, forward);
  wide_vec3 across = wv3_add_scaled(origin, forward, -start);
  wide room = wide_max(wv3_dot(target, target) - wv3_dot(across, across), wide_splat(0));
  wide_vec3 point = wv3_add_scaled(across, forward, wide_max(wide_sqrt(room), start));

  sight_frame frame = {.z = aim_unit_or(point, forward)};
  frame.y = aim_unit_or(wv3_cross(frame.z, side), wv3_cross(forward, side));
  frame.x = wv3_cross(frame.y, frame.z);
  frame.lean = wv3_dot(side, frame.z) / wide_max(wv3_dot(side, frame.x), wide_splat(1e-6F));
  return frame;
}

static inline wide_vec3 sight_components(const sight_frame *frame, wide_vec3 v) {
  return (wide_vec3){wv3_dot(v, frame->x), wv3_dot(v, frame->y), wv3_dot(v, frame->z)};
}

// Halfway from +Z to a unit vector. Straight behind gives +X, and so a turn about the up axis.
static inline wide_vec3 aim_halfway(wide_vec3 target) {
  wide across = target.x * target.x + target.y * target.y;
  wide_mask is_behind = wide_less(target.z, wide_splat(0));
  if (!wide_any(is_behind)) {
    return (wide_vec3){target.x, target.y, 1.0F + target.z};
  }
  wide sum = 1.0F + wide_abs(target.z);
  wide_vec3 half = {target.x, target.y, wide_select(is_behind, across / sum, sum)};
  wide_mask is_opposite = is_behind & wide_less(across, wide_splat(1e-12F));
  return wv3_select(is_opposite, (wide_vec3){wide_splat(1), wide_splat(0), wide_splat(0)}, half);
}

// The roll about +Z, of any length, that brings the pole into the plane of forward and up once the
// swing over `half` has followed. None where the pole lies on the line of sight.
static inline void aim_roll(wide_vec3 half, wide_vec3 target, wide_vec3 pole, wide lean, wide *z,
                            wide *w) {
  // At right angles to the target, undoing the swing is the same as reflecting across `half`.
  wide reflection = 2.0F * wv3_dot(pole, half) / wv3_dot(half, half);
  wide sine = half.x * reflection - pole.x, cosine = pole.y - half.y * reflection;
  wide size = wide_sqrt(sine * sine + cosine * cosine);
  wide_mask is_in_line = wide_less(size, wide_splat(1e-5F));
  if (!wide_all(wide_equal(lean, wide_splat(0)))) {
    wide tilt = lean * wv3_dot(pole, target) / wide_max(size, wide_splat(1e-5F));
    tilt = wide_clamp(tilt, wide_splat(-1), wide_splat(1));
    wide level = wide_sqrt(1.0F - tilt * tilt), tilted_sine = level * sine - tilt * cosine;
    cosine = level * cosine + tilt * sine;
    sine = tilted_sine;
  }
  wide_mask is_obtuse = wide_less(cosine, wide_splat(0));
  *z = wide_select(is_in_line, wide_splat(0), wide_select(is_obtuse, size - cosine, sine));
  *w = wide_select(is_in_line, wide_splat(1), wide_select(is_obtuse, sine, size + cosine));
}

// `target` and `pole` are unit vectors in the frame's components; a zero pole gives the shortest
// turn. The result is in the joint's frame.
static inline wide_quat aim_turn(const sight_frame *frame, wide_vec3 target, wide_vec3 pole) {
  wide_vec3 half = aim_halfway(target);
  wide z, w;
  aim_roll(half, target, pole, frame->lean, &z, &w);
  wide_quat turn = wquat_unit(
      (wide_quat){half.x * z - half.y * w, half.x * w + half.y * z, half.z * z, half.z * w});
  wide_vec3 axis = wv3_add_scaled(wv3_scale(frame->x, turn.x), frame->y, turn.y);
  axis = wv3_add_scaled(axis, frame->z, turn.z);
  return (wide_quat){axis.x, axis.y, axis.z, turn.w};
}

// The square of the angle by which a turn may differ from the last, given the changes in the
// request's fields.
static inline wide aim_allowance_squared(wide_vec3 target, wide_vec3 pole, wide weight, wide age) {
  wide moved = wv3_dot(target, target) + wv3_dot(pole, pole) + weight * weight + age;
  wide allowed = AIM_FREE_CHANGE * AIM_FREE_CHANGE + AIM_GEARING * AIM_GEARING * moved;
  return wide_select(wide_less(moved, wide_splat(AIM_JUMP * AIM_JUMP)), allowed, wide_splat(100));
}

#endif

// Spherical interpolation in lanes, from power series instead of trigonometry. Both forms are
// within 1e-6 of the exact result. After David Eberly, "A Fast and Accurate Algorithm for Computing
// SLERP", 2011.
#pragma once

#include "math/wide_geometry.h"

static inline wide_quat wquat_add(wide_quat a, wide_quat b) {
  return (wide_quat){a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}
static inline wide_quat wquat_sub(wide_quat a, wide_quat b) {
  return (wide_quat){a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
}
static inline wide_quat wquat_lerp(wide_quat a, wide_quat b, wide t) {
  return wquat_add(a, wquat_scale(wquat_sub(b, a), t));
}

// Slerps between unit quaternions whose dot product is `dot`, which is not negative. Measured from
// their midpoint, the angle is at most 45 degrees, where series in its cosine less 1 converge
// quickly.
LK_INLINE wide_quat wquat_slerp(wide_quat a, wide_quat b, wide dot, wide t) {
  wide cosine = wide_sqrt(0.5F + 0.5F * dot);
  wide u = t + t - 1.0F, squared = u * u, d = cosine - 1.0F;
  wide k0 = squared * d, k1 = (squared - 1.0F) * d, k2 = (squared - 4.0F) * d;
  wide k3 = (squared - 9.0F) * d, k4 = (squared - 16.0F) * d, k5 = (squared - 25.0F) * d;
  wide k12 = k1 * k2, k123 = k12 * k3;
  // sin(u * angle) / (u * sin(angle)), and cos(u * angle). The last factors stand for the tails.
  wide across = (1.0F + k1 * (1.0F / 3) + k12 * (1.0F / 30)) +
                k123 * (1.0F / 630 + k4 * (1.0F / 22680 + k5 * (1.13F / 1247400)));
  wide along = (1.0F + k1 * (1.0F / 6) + k12 * (1.0F / 90)) +
               k123 * (1.0F / 2520 + k4 * (1.0F / 113400 + k5 * (1.12F / 7484400)));
  wide middle = (1.0F + k0 * along) * (0.5F / cosine), side = across * (0.5F * u);
  return wquat_add(wquat_scale(a, middle - side), wquat_scale(b, middle + side));
}

// What the lanes of neighbouring keys share: the first terms of the series for the two weights.
typedef struct slerp_step {
  wide t;
  wide end[2], both[2]; // by power of the squared distance between the keys
} slerp_step;

static inline slerp_step slerp_step_at(float t) {
  float s = 1 - t;
  float end = t * (1 - t * t) * (1.0F / 6), start = s * (1 - s * s) * (1.0F / 6);
  float end2 = end * (4 - t * t) * (1.0F / 20), start2 = start * (4 - s * s) * (1.0F / 20);
  return (slerp_step){wide_splat(t),
                      {wide_splat(end), wide_splat(end2)},
                      {wide_splat(start + end), wide_splat(start2 + end2)}};
}

// As wquat_slerp for keys that agree in sign, and quicker when they are under 23 degrees apart.
// Exact at t = 0 and for equal keys.
LK_INLINE wide_quat wquat_slerp_keys(wide_quat a, wide_quat b, const slerp_step *step) {
  wide_quat change = wquat_sub(b, a);
  wide squared = wquat_dot(change, change);
  wide growth = squared * (step->both[0] + squared * step->both[1]);
  wide progress = step->t + squared * (step->end[0] + squared * step->end[1]);
  wide_quat result = wquat_add(a, wquat_add(wquat_scale(a, growth), wquat_scale(change, progress)));
  wide_mask distant = wide_less(wide_splat(0.04F), squared);
  if (wide_any(distant)) {
    distant &= wide_less(wide_splat(0), step->t);
    result = wquat_select(distant, wquat_slerp(a, b, 1.0F - 0.5F * squared, step->t), result);
  }
  return result;
}

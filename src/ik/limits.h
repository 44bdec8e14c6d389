// Joint limits, as swing and twist: Baerlocher and Boulic, "Parametrization and range of motion of
// the ball-and-socket joint", 2001.
#pragma once

#include "scene/scene.h"

// A node's lk_limit in the form that solvers use. A legal local rotation is rest * swing * twist,
// where the twist is about `axis`. A hinge is a cone with a `swing` of 0. Angles are in radians.
typedef struct lk_joint_limit {
  bool is_set; // if not, the joint is free and the other fields are zero
  lk_quat rest;
  lk_vec3 axis;
  float middle, half_range; // of the twist
  float swing;
} lk_joint_limit;

// A rotation in a limit's own coordinates, in which the legal ones form a convex set.
typedef struct lk_swing_twist {
  lk_vec3 swing; // a rotation vector at right angles to the axis, in the rest frame
  float twist;   // from the middle of its range; -pi to pi
} lk_swing_twist;

// A limit in a form that kernels can test and apply without trigonometry. Each part is four floats.
typedef struct lk_limit_bounds {
  lk_quat middle; // the local rotation with no swing, at the middle of the twist's range
  lk_vec3 axis;
  float swing_cosine;             // of half the greatest swing
  float twist_cosine, twist_sine; // of half the greatest twist from the middle
  float unused[2];
} lk_limit_bounds;

static inline bool limit_is_hinge(const lk_joint_limit *limit) {
  return limit->is_set && limit->swing == 0;
}

// Whether the twist can go round and round.
static inline bool limit_spins(const lk_joint_limit *limit) {
  return limit->half_range >= LK_PI - 1e-6F;
}

// 1 or -1: the sense in which a straight hinge has more room to bend. Forwards if that is about
// equal.
static inline float limit_bend_sense(const lk_joint_limit *limit) {
  return limit->middle < -0.01F ? -1 : 1;
}

// The same angle, from -pi to pi.
static inline float wrap_angle(float angle) {
  return fabsf(angle) <= LK_PI ? angle : remainderf(angle, 2 * LK_PI);
}

lk_joint_limit lk_joint_limit_of(const lk_scene *scene, int32_t slot);
// A free joint gets bounds that every rotation is within.
lk_limit_bounds lk_joint_limit_bounds(const lk_joint_limit *limit);
// What is left of `limit` when the joint, now at the legal `rotation`, may only turn about the
// unit vector `normal` of its parent's space.
lk_joint_limit lk_joint_limit_in_plane(const lk_joint_limit *limit, lk_quat rotation,
                                       lk_vec3 normal);

// These two need a limited joint. The second moves `angles` inside the limit.
lk_swing_twist lk_joint_limit_angles(const lk_joint_limit *limit, lk_quat rotation);
lk_quat lk_joint_limit_rotation(const lk_joint_limit *limit, lk_swing_twist angles);

// A legal rotation comes back bit for bit.
lk_quat lk_joint_limit_clamp(const lk_joint_limit *limit, lk_quat rotation);
// These follow the path that stays inside the limit, which may be the long way round.
lk_quat lk_joint_limit_blend(const lk_joint_limit *limit, lk_quat from, lk_quat to, float share);
float lk_joint_limit_distance(const lk_joint_limit *limit, lk_quat from, lk_quat to);

static inline bool joint_is_limited(const lk_scene *scene, int32_t slot) {
  return scene->topology->limits[slot].type != LK_LIMIT_NONE;
}

// As lk_joint_limit_clamp, for a node's own limit.
lk_quat lk_limit_clamp(const lk_scene *scene, int32_t slot, lk_quat rotation);

static inline bool joint_is_hinge(const lk_scene *scene, int32_t slot) {
  return scene->topology->limits[slot].type == LK_LIMIT_HINGE;
}

// The turn about a hinge's axis that brings `from` nearest to `to`. All are in the joint's frame.
lk_quat lk_hinge_turn(const lk_scene *scene, int32_t slot, lk_vec3 from, lk_vec3 to);

// The limb solver, which chains, the walker and foot placement share: functions of plain values,
// with no scene and no memory. Joints are named as in a leg, but an arm is solved in the same way.
//
// A knee that may turn any way is solved by two_bone.h, and a hinged one by hinge.h. limb_joints.h
// applies the solver to the joints of a scene, and limb_problem.h to an IK problem.
#pragma once

#include "ik/reach.h"
#include "math/quat.h"

// Two bones with a hinge between them. All vectors are in one space, whose origin is the hip, and
// in any one unit of length. Angles are in radians, and follow the right-hand rule.
typedef struct lk_limb_job {
  lk_vec3 upper, lower; // from hip to knee and from knee to ankle, as they are now; not zero
  // The knee's unit axis, at any angle to the bones. The knee ends up bent forwards about it.
  lk_vec3 hinge;
  float min_turn, max_turn; // how far the knee may turn from where it is; infinite for no limit
  lk_vec3 target;           // for the ankle
  lk_vec3 pole;             // a point for the knee to face; zero to turn the hip the shortest way
  float twist;              // of the whole limb about the line to the target, after that
} lk_limb_job;

// A limb is solved in closed form, in two stages. This one gives the knee's turn about its hinge
// that makes the limb as long as the target is far, or as nearly so as the bones and limits allow.
float lk_limb_turn_knee(const lk_limb_job *job);
// The same turn, as a rotation.
lk_quat lk_limb_knee_rotation(const lk_limb_job *job);
// This one gives the turn of both bones that then points the limb at the target. `bent_lower` is
// `lower` after the knee's turn.
lk_quat lk_limb_turn_hip(const lk_limb_job *job, lk_vec3 bent_lower);

// How far the knee is turned about its hinge from where the limb is longest; -pi to pi.
float lk_limb_bend(const lk_limb_job *job);

// Sets `min_turn` and `max_turn` for a knee that is at `angle` from the middle of its range. Gives
// the bend at that middle, whose sign tells on which side the knee has more room.
static inline float limb_limit_knee(lk_limb_job *job, float angle, float half_range) {
  bool spins = half_range >= LK_PI;
  job->min_turn = spins ? -INFINITY : -half_range - angle;
  job->max_turn = spins ? INFINITY : half_range - angle;
  return spins ? 0 : lk_limb_bend(job) - angle;
}

// Describes the same knee so that it will bend to the other side.
static inline void limb_reverse_hinge(lk_limb_job *job) {
  float min_turn = job->min_turn;
  job->hinge = v3_scale(job->hinge, -1);
  job->min_turn = -job->max_turn;
  job->max_turn = -min_turn;
}

// Soft reach, since a knee snaps as it locks. Gives `distance` up to `longest - soft`, and beyond
// that eases towards `longest`, with no kink. All three are lengths; a `soft` of 0 is a hard stop.
static inline float limb_soft_reach(float distance, float longest, float soft) {
  float beyond = distance - (longest - soft);
  return beyond > 0 && soft > 0 ? longest - soft * (1 - reach_soften(beyond / soft, 1))
                                : lk_min(distance, longest);
}

// How far a leg of this length spans along one axis when it spans `across` at right angles to it:
// its stride at a given hip height, or its hip height at a given stride. 0 if it is too short.
static inline float limb_span(float length, float across) {
  return sqrtf(lk_max((length - across) * (length + across), 0));
}

// How far the hip can rise along the unit vector `up` before it is `length` from the ankle.
// Negative if the pelvis has to drop. Where no height would do, the drop to the ankle's level.
static inline float limb_headroom(lk_vec3 ankle_to_hip, lk_vec3 up, float length) {
  return limb_span(length, v3_length(v3_reject(ankle_to_hip, up))) - v3_dot(ankle_to_hip, up);
}

// Where the ankle goes when the sole rolls about `pivot`, its heel or its ball, which stays put.
static inline lk_vec3 limb_roll_sole(lk_vec3 ankle, lk_vec3 pivot, lk_quat roll) {
  return v3_add(pivot, quat_rotate(roll, v3_sub(ankle, pivot)));
}

// hinge.h for one limb, in any unit of length.
#include "ik/limb.h"

#include "ik/hinge.h"

static wide_vec3 to_wide(lk_vec3 v, float scale) {
  return wv3_scale((wide_vec3){v.x, v.y, v.z}, scale);
}

static float scale_of(const lk_limb_job *job) {
  return 1 / (v3_length(job->upper) + v3_length(job->lower));
}

static wide_limb limb_of(const lk_limb_job *job, float scale) {
  return (wide_limb){to_wide(job->upper, scale), to_wide(job->lower, scale),
                     to_wide(job->hinge, 1)};
}

float lk_limb_bend(const lk_limb_job *job) {
  lk_vec3 upper = v3_reject(job->upper, job->hinge), lower = v3_reject(job->lower, job->hinge);
  return atan2f(v3_dot(v3_cross(upper, lower), job->hinge), v3_dot(upper, lower));
}

static half_angle unlimited_turn(const lk_limb_job *job) {
  float scale = scale_of(job);
  wide_limb limb = limb_of(job, scale);
  wide_knee knee = hinge_knee(&limb, v3_length(job->target) * scale);
  return knee.turns ? half_angle_between(knee.bend, knee.wanted) : (half_angle){1, 0};
}

// The turn is from -pi to 2 pi. Rounding could make the last seem a turn of -2 pi.
static float clamped_angle(const lk_limb_job *job, half_angle turn) {
  float sine = turn.cosine < -0.5F ? fabsf(turn.sine) : turn.sine;
  return lk_clamp(2 * atan2f(sine, turn.cosine), job->min_turn, job->max_turn);
}

float lk_limb_turn_knee(const lk_limb_job *job) { return clamped_angle(job, unlimited_turn(job)); }

lk_quat lk_limb_knee_rotation(const lk_limb_job *job) {
  half_angle turn = unlimited_turn(job);
  if (isfinite(job->min_turn) || isfinite(job->max_turn)) {
    return quat_axis_angle(job->hinge, clamped_angle(job, turn));
  }
  wide_quat rotation = half_angle_about(turn, to_wide(job->hinge, 1));
  return wquat_lane(&rotation, 0);
}

lk_quat lk_limb_turn_hip(const lk_limb_job *job, lk_vec3 bent_lower) {
  float scale = scale_of(job);
  wide_limb limb = limb_of(job, scale);
  wide_goal goal = {.position = to_wide(job->target, scale),
                    .pole = to_wide(job->pole, scale),
                    .has_pole = wide_less(0, v3_dot(job->pole, job->pole)),
                    .twist_cos = 1};
  if (job->twist != 0) {
    goal.twist_sin = sinf(job->twist / 2);
    goal.twist_cos = cosf(job->twist / 2);
  }
  wide_quat turn = hinge_turn_hip(&limb, to_wide(bent_lower, scale), &goal);
  return wquat_lane(&turn, 0);
}

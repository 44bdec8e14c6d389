// Chooses the side that a chain's hinged knee bends to, and keeps its hip within its limit.
#include "ik/limb_problem.h"

#include "ik/limb.h"

static lk_vec3 bent_lower(const lk_limb_job *job, float turn) {
  return quat_rotate(quat_axis_angle(job->hinge, turn), job->lower);
}

static float residual(const lk_limb_job *job, float turn) {
  return fabsf(v3_length(v3_add(job->upper, bent_lower(job, turn))) - v3_length(job->target));
}

// Where a limit stops the knee, it may come nearer by bending the other way, through straight or
// through folded. Reverses the job's hinge if so.
static float turn_knee(lk_limb_job *job, float tolerance) {
  float turn = lk_limb_turn_knee(job);
  if (turn > job->min_turn && turn < job->max_turn) {
    return turn;
  }
  lk_limb_job other = *job;
  limb_reverse_hinge(&other);
  float middle = (other.min_turn + other.max_turn) / 2;
  float laps = 2 * LK_PI * roundf((lk_limb_bend(&other) + middle - LK_PI / 2) / (2 * LK_PI));
  other.min_turn -= laps;
  other.max_turn -= laps;
  float other_turn = lk_limb_turn_knee(&other);
  if (residual(&other, other_turn) > residual(job, turn) - tolerance) {
    return turn;
  }
  *job = other;
  return other_turn + laps;
}

lk_limb_result lk_limb_solve_problem(lk_problem *problem, int32_t hip, int32_t knee, lk_vec3 target,
                                     float twist) {
  const lk_joint *joints = problem->joints;
  const lk_effector_state *effector = &problem->effectors[0];
  const lk_joint_limit *limit = &joints[knee].limit;
  const lk_basis *frame = problem_frame(problem, knee);
  lk_quat *rotations = problem->pose->rotations;
  lk_vec3 axis = basis_apply(frame, quat_rotate(rotations[knee], limit->axis));
  axis = v3_normalize_or(v3_scale(axis, basis_determinant(frame) < 0 ? -1 : 1), limit->axis);
  lk_limb_job job = {.upper = v3_sub(joints[knee].position, joints[hip].position),
                     .lower = v3_sub(joints[effector->joint].position, joints[knee].position),
                     .hinge = axis,
                     .target = target,
                     .pole = effector->has_pole ? v3_sub(effector->goal.pole, joints[hip].position)
                                                : v3(0, 0, 0),
                     .twist = twist};
  float angle = lk_joint_limit_angles(limit, rotations[knee]).twist;
  float middle_bend = limb_limit_knee(&job, angle, limit->half_range);
  if (lk_limb_bend(&job) + LOCKED_SHARE * middle_bend < -NO_ANGLE) {
    limb_reverse_hinge(&job);
  }
  lk_vec3 ankle = v3_add(job.upper, job.lower);
  bool is_there = v3_distance(ankle, target) <= problem->tolerance / 4;
  job.target = is_there ? ankle : target;
  float turn = is_there ? 0 : turn_knee(&job, problem->tolerance / 4);
  lk_quat swing = lk_limb_turn_hip(&job, bent_lower(&job, turn));
  if (is_there && quat_angle(swing) < NO_ANGLE) {
    return LK_LIMB_IN_PLACE;
  }
  angle += v3_dot(job.hinge, axis) < 0 ? -turn : turn;
  rotations[knee] = lk_joint_limit_rotation(limit, (lk_swing_twist){.twist = angle});
  lk_quat wanted = lk_problem_turn(problem, hip, swing, rotations[hip]);
  lk_quat legal = rotations[hip] = lk_joint_limit_clamp(&joints[hip].limit, wanted);
  return lk_joint_limit_distance(&joints[hip].limit, wanted, legal) == 0 ? LK_LIMB_SOLVED
                                                                         : LK_LIMB_BLOCKED;
}

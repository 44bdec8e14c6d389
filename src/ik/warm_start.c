// Under limits, the fresh solution, from the start pose, can leap while the target hardly moves. So
// after a small change it is taken only if it is near the last pose. Otherwise the solve is
// warm-started from the last pose, and drawn a little towards the fresh one. If that gets stuck,
// the pose travels to the fresh one over several solves. Lengths are in chain lengths.
#include "ik/warm_start.h"

#include <string.h>

// For a distant goal, only the change of direction counts.
static float point_change(lk_vec3 now, lk_vec3 before) {
  return v3_distance(now, before) / lk_max(v3_length(now), 1);
}

// How far the goals have moved. `scale` brings the points in `before` into this problem's space.
static float goals_change(const lk_problem *problem, const lk_effector_goal *before, float scale) {
  float change = 0;
  for (int32_t i = 0; i < problem->effector_count; i++) {
    const lk_effector_state *effector = &problem->effectors[i];
    const lk_effector_goal *goal = &effector->goal;
    float moved = point_change(goal->position, v3_scale(before[i].position, scale)) +
                  point_change(goal->pole, v3_scale(before[i].pole, scale));
    moved += 0.5F * fabsf(goal->twist - before[i].twist);
    if (effector->turns) {
      moved += TURN_AS_LENGTH * quat_distance(goal->rotation, before[i].rotation);
    }
    change = lk_max(change, moved);
  }
  return change;
}

// The most that a joint moves in one solve for the sake of staying on target. Near full reach, a
// knee has to move as the square root of the change.
static float max_move_on_target(float change) { return 3 * change + 0.7F * sqrtf(change) + 0.01F; }

// The most that a joint moves in one solve while the pose is off target.
static float max_move_off_target(float change) {
  return change > 0 ? lk_max(TRAVEL_GAIN * change, SLOWEST_TRAVEL) : IDLE_TRAVEL;
}

// Makes an earlier pose legal: limits, stiffness or locked joints' inputs may have changed since.
static void refit(const lk_problem *problem, lk_ik_pose *pose) {
  if (problem->root_mobility == 0) {
    pose->shift = problem->start->shift;
  }
  for (int32_t i = 0; i < problem->count; i++) {
    const lk_joint *joint = &problem->joints[i];
    pose->rotations[i] = joint->mobility > 0
                             ? lk_joint_limit_clamp(&joint->limit, pose->rotations[i])
                             : problem->start->rotations[i];
  }
}

// Descends until the cost stops falling, so that the pose does not creep in later solves.
static lk_outcome settle(lk_problem *problem, lk_ik_pose *pose, lk_outcome outcome) {
  int descents = problem->iterations < FEW_ITERATIONS ? 0 : THOROUGH_DESCENTS;
  for (int i = 0; i < descents && !outcome_reaches(problem, outcome); i++) {
    lk_outcome next = lk_dls_descend(problem, pose, LK_THOROUGH);
    outcome = (lk_outcome){next.cost, next.residual, outcome.iterations};
    if (next.iterations < problem->iterations) {
      break;
    }
  }
  return outcome;
}

// Sets `out` to `from`, moved by at most `stride` towards `to`. True if it gets there.
static bool advance(lk_problem *problem, const lk_ik_pose *from, const lk_ik_pose *to, float stride,
                    lk_ik_pose *out) {
  float gap = lk_ik_pose_gap(problem, from, to);
  if (gap <= stride) {
    lk_ik_pose_copy(problem, to, out);
    return true;
  }
  // The joints move along arcs, which can be much longer than the gap: hence a second try.
  float share = stride / gap;
  for (int i = 0; i < 2; i++) {
    lk_ik_pose_copy(problem, from, out);
    lk_ik_pose_blend(problem, out, to, share);
    gap = lk_ik_pose_gap(problem, from, out);
    if (gap <= stride * 1.05F) {
      break;
    }
    share *= stride / gap;
  }
  return false;
}

// Takes a stride towards the destination, after looking for a nearer one in as many `tries`.
static lk_outcome travel(lk_problem *problem, lk_warm_start *warm, float stride, int tries) {
  lk_outcome outcome = lk_dls_descend(problem, warm->destination, LK_HASTY);
  outcome =
      lk_search_shortcut(problem, warm->last, warm->restarts, tries, warm->destination, outcome);
  warm->restarts += (uint32_t)tries;
  bool arrives = advance(problem, warm->last, warm->destination, stride, problem->pose);
  warm->state = arrives ? LK_TRACKING : LK_TRAVELLING;
  lk_outcome here = lk_dls_assess(problem, problem->pose);
  here.iterations = outcome.iterations;
  return here;
}

// Solves from the last pose, into `tracked`, after moving that by `pull` towards the fresh one.
static lk_outcome track(lk_problem *problem, const lk_warm_start *warm, float pull,
                        lk_ik_pose *tracked) {
  if (pull > 0) {
    advance(problem, warm->last, problem->pose, pull, tracked);
    lk_outcome outcome = lk_search_attempt(problem, tracked);
    if (outcome_reaches(problem, outcome) &&
        lk_ik_pose_gap(problem, warm->last, tracked) <= 4 * pull) {
      return outcome;
    }
  }
  advance(problem, warm->last, problem->pose, pull * 0.25F, tracked);
  return settle(problem, tracked, lk_dls_descend(problem, tracked, LK_HASTY));
}

// Whether to leave the `tracked` pose for the fresh one, once restarts have improved on that.
static bool should_travel(lk_problem *problem, const lk_search *search, lk_warm_start *warm,
                          float change, lk_outcome tracked, lk_outcome fresh) {
  if (outcome_reaches(problem, tracked) ||
      tracked.residual <= search->least_residual + problem->tolerance) {
    return false;
  }
  if (warm->waits) {
    return outcome_reaches(problem, fresh) &&
           lk_ik_pose_gap(problem, warm->last, problem->pose) < max_move_on_target(change);
  }
  // The search is spread over the frames, and finished once the target stands still.
  lk_search some = *search;
  if (change > 0 && some.restarts > RESTARTS_WHILE_MOVING) {
    some.restarts = RESTARTS_WHILE_MOVING;
  }
  fresh = lk_search_restart(problem, &some, warm->restarts, problem->pose, fresh);
  warm->restarts += (uint32_t)some.restarts;
  double gain = tracked.cost - fresh.cost;
  if (outcome_reaches(problem, fresh)) {
    return change == 0 || tracked.residual > STUCK_RESIDUAL ||
           lk_ik_pose_gap(problem, warm->last, problem->pose) < max_move_on_target(change);
  }
  return gain > (change == 0 ? 1 : 5) * STUCK_RESIDUAL + 0.1 * fmin(tracked.cost, 1);
}

// A pose that only ever goes on from itself drifts into the corners of its limits, and sticks
// there.
static void ease_off_limits(const lk_problem *problem, float radians, lk_ik_pose *pose) {
  for (int32_t i = 0; i < problem->count; i++) {
    const lk_joint_limit *limit = &problem->joints[i].limit;
    if (!limit->is_set || problem->joints[i].mobility == 0) {
      continue;
    }
    lk_swing_twist angles = lk_joint_limit_angles(limit, pose->rotations[i]);
    float twist = limit_spins(limit) ? 0 : angles.twist / (limit->half_range + radians);
    float swing = v3_length(angles.swing) / (limit->swing + radians);
    angles.twist -= radians * twist * fabsf(twist);
    angles.swing = v3_scale(angles.swing, 1 - radians * swing * swing / (limit->swing + radians));
    pose->rotations[i] = lk_joint_limit_rotation(limit, angles);
  }
}

static lk_outcome solve_afresh(lk_problem *problem, const lk_search *search, lk_outcome attempt) {
  return settle(problem, problem->pose,
                lk_search_restart(problem, search, 0, problem->pose, attempt));
}

// Goals that have been out of reach for a while will most likely stay so. While they move, most
// solves then only keep up with them, and the search for a better pose takes its turn now and
// again.
static bool skips_search(const lk_warm_start *warm, float change) {
  return change > 0 && warm->misses > EAGER_SEARCHES && warm->misses % SEARCH_INTERVAL != 0;
}

static lk_outcome keep_up(lk_problem *problem, lk_warm_start *warm, float change) {
  lk_ik_pose_copy(problem, warm->last, warm->destination);
  lk_outcome outcome = lk_dls_descend(problem, warm->destination, LK_HASTY);
  float stride =
      outcome_reaches(problem, outcome) ? max_move_on_target(change) : max_move_off_target(change);
  if (advance(problem, warm->last, warm->destination, stride, problem->pose)) {
    return outcome;
  }
  lk_outcome here = lk_dls_assess(problem, problem->pose);
  here.iterations = outcome.iterations;
  return here;
}

// After a small change. Leaves the state LK_TRACKING or LK_TRAVELLING.
static lk_outcome follow(lk_problem *problem, const lk_search *search, lk_warm_start *warm,
                         float change) {
  bool has_just_jumped = warm->state == LK_JUMPED || warm->state == LK_JUMPED_SETTLED;
  if (warm->state == LK_TRAVELLING) {
    refit(problem, warm->destination);
    return travel(problem, warm, max_move_off_target(change),
                  search->restarts > 0 ? RESTARTS_WHILE_TRAVELLING : 0);
  }
  warm->state = LK_TRACKING;
  if (skips_search(warm, change)) {
    return keep_up(problem, warm, change);
  }
  if (search->continues && change > 0) {
    ease_off_limits(problem, 4 * change, problem->pose);
  }
  lk_outcome fresh = lk_search_attempt(problem, problem->pose);
  if (outcome_reaches(problem, fresh) &&
      lk_ik_pose_gap(problem, warm->last, problem->pose) <= SMOOTH_GAIN * change) {
    return fresh;
  }
  lk_ik_pose *tracked = problem->spare[1];
  lk_outcome outcome = track(problem, warm, change, tracked);
  bool reaches = outcome_reaches(problem, outcome);
  bool is_far = lk_ik_pose_gap(problem, warm->last, tracked) >
                (reaches ? max_move_on_target(change) : max_move_off_target(change));
  if (has_just_jumped &&
      (is_far || !reaches)) { // one small change after a jump is not yet smooth motion
    fresh = solve_afresh(problem, search, fresh);
    if (outcome_reaches(problem, fresh)) {
      return fresh;
    }
  }
  bool leaves = should_travel(problem, search, warm, change, outcome, fresh);
  if (leaves || is_far) {
    lk_ik_pose_copy(problem, leaves ? problem->pose : tracked, warm->destination);
    return travel(problem, warm, max_move_off_target(change), leaves ? search->restarts / 2 : 0);
  }
  lk_ik_pose_copy(problem, tracked, problem->pose);
  return outcome;
}

// Under a non-uniform scale the problem's size depends on its start pose. So a solve that starts
// from the last result is given the same problem in other units.
static bool is_only_rescaled(lk_problem *problem, const lk_warm_start *warm) {
  if (goals_change(problem, warm->goals, warm->unit / problem->unit) > ROUNDING ||
      lk_ik_pose_gap(problem, warm->last, problem->start) > ROUNDING) {
    return false;
  }
  double cost = lk_dls_assess(problem, warm->last).cost;
  return fabs(cost - warm->cost * warm->size / problem->size) <= ROUNDING * fmax(cost, 1);
}

// How much the problem has changed since the last solve.
static float measure_change(lk_problem *problem, const lk_search *search, lk_warm_start *warm) {
  float change = goals_change(problem, warm->goals, 1);
  if (search->continues && problem->size != warm->size && is_only_rescaled(problem, warm)) {
    lk_ik_pose_copy(problem, problem->start, warm->last);
    return 0;
  }
  if (!(change <= JUMP)) {
    return change;
  }
  refit(problem, warm->last);
  change += lk_ik_pose_gap(problem, search->continues ? warm->last : warm->start, problem->start);
  if (search->continues) {
    lk_ik_pose_copy(problem, problem->start, warm->last);
  }
  // Bones that have changed in length, for one, show only in the cost.
  if (change <= ROUNDING) {
    double cost = lk_dls_assess(problem, warm->last).cost;
    change = (float)(fabs(cost - warm->cost) / fmax(cost, 1));
  }
  return change <= ROUNDING ? 0 : change;
}

bool lk_warm_start_needs_guess(lk_problem *problem, const lk_search *search, lk_warm_start *warm) {
  if (warm->state != LK_TRACKING || !skips_search(warm, 1)) {
    return true;
  }
  float change = measure_change(problem, search, warm);
  return !(change > 0 && change <= JUMP);
}

// An exact solution can leap too, as when the target crosses the pole. The knee's own bending is no
// leap, however fast it is near full reach, since the target leaves it no choice.
static bool is_smooth(float hip_turn, float knee_turn, float change) {
  // A radian at either joint moves the knee by about half of the limb's length.
  return hip_turn / 2 <= 2 * SMOOTH_GAIN * change + knee_turn / 2 &&
         knee_turn / 4 <= max_move_on_target(change);
}

static bool follows_exactly(const lk_problem *problem, const lk_warm_start *warm, int32_t knee,
                            float change) {
  const lk_quat *last = warm->last->rotations, *now = problem->pose->rotations;
  float knee_turn = lk_joint_limit_distance(&problem->joints[knee].limit, last[knee], now[knee]);
  return change > 0 && warm->state != LK_TRAVELLING &&
         is_smooth(quat_distance(last[0], now[0]), knee_turn, change);
}

lk_outcome lk_warm_start_solve(lk_problem *problem, const lk_search *search, lk_warm_start *warm) {
  float change = warm->state == LK_COLD ? INFINITY : measure_change(problem, search, warm);
  if (change == 0 && (warm->state == LK_SETTLED || warm->state == LK_JUMPED_SETTLED)) {
    lk_ik_pose_copy(problem, warm->last, problem->pose);
    return lk_dls_assess(problem, problem->pose);
  }
  bool jumps = !(change <= JUMP);
  bool is_exact = search->solved_knee > 0 &&
                  (jumps || follows_exactly(problem, warm, search->solved_knee, change));
  // The goal may have moved while the pose travelled, so arriving does not count as a full search.
  bool searches_fully = jumps || is_exact || (change == 0 && warm->state != LK_TRAVELLING);
  lk_outcome outcome;
  if (jumps || is_exact) {
    warm->state = jumps ? LK_JUMPED : LK_TRACKING;
    warm->restarts = 0;
    outcome = is_exact ? lk_dls_assess(problem, problem->pose)
                       : solve_afresh(problem, search, lk_search_attempt(problem, problem->pose));
  } else {
    outcome = follow(problem, search, warm, change);
  }
  // With start = "last", a solve that very few iterations cut short goes on in the next call.
  bool is_cut_short = search->continues && problem->iterations < FEW_ITERATIONS;
  bool is_finished = outcome_reaches(problem, outcome) || (searches_fully && !is_cut_short);
  if (is_finished && warm->state != LK_TRAVELLING) {
    warm->state = jumps ? LK_JUMPED_SETTLED : LK_SETTLED;
  }
  bool misses = warm->state == LK_TRACKING && outcome.residual > STUCK_RESIDUAL;
  warm->misses = misses ? warm->misses + 1 : 0;
  warm->cost = outcome.cost;
  warm->unit = problem->unit;
  warm->size = problem->size;
  lk_ik_pose_copy(problem, problem->pose, warm->last);
  lk_ik_pose_copy(problem, problem->start, warm->start);
  for (int32_t i = 0; i < problem->effector_count; i++) {
    warm->goals[i] = problem->effectors[i].goal;
  }
  return outcome;
}

// The angle between two rotations, but up to a tenth less when it is large.
static float rough_turn(lk_quat a, lk_quat b) {
  b = quat_scale(b, quat_dot(a, b) < 0 ? -1 : 1);
  lk_quat gap = {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
  return 2 * sqrtf(quat_dot(gap, gap));
}

// It counts no more change than measure_change would, so it takes no leap that a full solve avoids.
bool lk_warm_start_take_limb(lk_warm_start *warm, const lk_solved_limb *limb) {
  const lk_quat *start = warm->start->rotations, *last = warm->last->rotations;
  float change = INFINITY;
  if (warm->state != LK_COLD) {
    float start_turn =
        lk_max(rough_turn(start[0], limb->start[0]), rough_turn(start[1], limb->start[1]));
    change = point_change(limb->position, warm->goals->position) +
             point_change(limb->pole, warm->goals->pole) + TURN_AS_LENGTH * start_turn;
  }
  bool jumps = !(change <= JUMP);
  if (!jumps &&
      (warm->state == LK_TRAVELLING || !is_smooth(rough_turn(last[0], limb->pose[0]),
                                                  rough_turn(last[1], limb->pose[1]), change))) {
    return false;
  }
  bool has_just_jumped = jumps || (change <= ROUNDING && warm->state == LK_JUMPED_SETTLED);
  warm->state = has_just_jumped ? LK_JUMPED_SETTLED : LK_SETTLED;
  warm->restarts = warm->misses = 0;
  warm->cost = limb->miss;
  warm->unit = limb->unit;
  warm->size = limb->size;
  *warm->goals = (lk_effector_goal){.position = limb->position, .pole = limb->pole};
  memcpy(warm->start->rotations, limb->start, sizeof limb->start);
  memcpy(warm->last->rotations, limb->pose, sizeof limb->pose);
  return true;
}

void lk_warm_start_disturb(lk_warm_start *warm, bool limits_changed) {
  if (limits_changed) {
    warm->state = LK_COLD;
  } else if (warm->state == LK_SETTLED || warm->state == LK_JUMPED_SETTLED) {
    warm->state = warm->state == LK_SETTLED ? LK_TRACKING : LK_JUMPED;
  }
}

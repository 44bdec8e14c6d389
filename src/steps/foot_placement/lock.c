// Holding a planted foot where it landed, and letting it go.
#include "steps/foot_placement/foot_placement.h"

enum { BISECTIONS = 14 }; // finds a dragged foot's place to a ten-thousandth of its offset

static lk_vec3 animated_ankle(const lk_placed_foot *foot) {
  return v3_add(foot->pose.ankle, foot->shift);
}

// Works out the goal and the sole's points from the offset, the yaw, the slope and the raised heel.
static void pose_foot(const lk_placement_frame *frame, lk_placed_foot *foot) {
  const lk_foot_pose *pose = &foot->pose;
  lk_quat laid =
      quat_mul(lk_foot_tilt(frame, foot), quat_axis_angle(frame->up, foot->lock.yaw.value));
  int ball = foot->sole_count > SOLE_TOE ? SOLE_TOE : SOLE_HEEL;
  lk_vec3 ahead = level_part(frame, v3_sub(pose->points[ball], pose->ankle));
  ahead = v3_normalize_or(ahead, ahead);
  foot->ahead = quat_rotate(laid, ahead);
  // A foot that is tipped past the upright points backwards, which must not turn the axis round.
  bool is_tiptoe = frame->placement->drive.is_on && frame->placement->foot_count == 2;
  ahead = is_tiptoe ? quat_rotate(pose->warp, frame->forward) : ahead;
  foot->heel_axis = quat_rotate(laid, v3_cross(frame->up, ahead));
  foot->turn = quat_mul(lk_quat_exp(v3_scale(foot->heel_axis, foot->heel_raise.value)), laid);
  foot->goal = v3_add(animated_ankle(foot), eased_vec3(foot->lock.offset));
  for (int i = 0; i <= ball; i++) {
    foot->to_sole[i] = quat_rotate(foot->turn, v3_sub(pose->points[i], pose->ankle));
  }
  // The toes stay down when the heel is raised.
  for (int i = ball + 1; i < foot->sole_count; i++) {
    foot->to_sole[i] =
        v3_add(foot->to_sole[ball], quat_rotate(laid, v3_sub(pose->points[i], pose->points[ball])));
  }
}

static lk_vec3 to_pivot(const lk_placement_frame *frame, const lk_placed_foot *foot) {
  bool is_ankle = foot->lock.pivot == SOLE_HEEL && frame->placement->is_offline;
  return is_ankle ? v3(0, 0, 0) : foot->to_sole[foot->lock.pivot];
}

// A foot rolls from heel to ball, and whichever is lower is held.
static void pin_foot(const lk_placement_frame *frame, lk_placed_foot *foot, bool is_new) {
  int pivot = sole_pitch(frame, foot) + foot->heel_raise.value > 0 ? SOLE_TOE : SOLE_HEEL;
  if (is_new || pivot != foot->lock.pivot) {
    foot->lock.pivot = pivot;
    foot->lock.pin = v3_add(foot->goal, to_pivot(frame, foot));
  }
}

// Moves the pin and the probes with the platform. Returns the angle that it turned.
static float ride_platform(const lk_placement_frame *frame, lk_placed_foot *foot) {
  lk_foot_lock *lock = &foot->lock;
  if (node_is_none(lock->anchor.platform)) {
    return 0;
  }
  lk_anchor before = lock->anchor;
  anchor_follow(frame->scene, &lock->anchor);
  lk_vec3 from = level_part(frame, before.normal), to = level_part(frame, lock->anchor.normal);
  float angle = atan2f(height_of(frame, v3_cross(from, to)), v3_dot(from, to));
  lk_quat turn = quat_axis_angle(frame->up, angle);
  lock->pin = v3_add(lock->anchor.point, quat_rotate(turn, v3_sub(lock->pin, before.point)));
  for (int i = 0; i < foot->sole_count; i++) {
    lk_vec3 *spot = &foot->height.probes[i];
    *spot = v3_add(lock->anchor.point, quat_rotate(turn, v3_sub(*spot, before.point)));
  }
  return angle;
}

static void move_to(lk_eased *x, float value, float dt) {
  x->speed = dt > 0 ? (value - x->value) / dt : x->speed;
  x->value = value;
}

static void stay_pinned(const lk_placement_frame *frame, lk_placed_foot *foot) {
  lk_foot_lock *lock = &foot->lock;
  lk_quat spin = quat_mul(foot->pose.rotation, quat_conjugate(foot->last_pose.rotation));
  float slip = lk_quat_twist_angle(spin, frame->up) - ride_platform(frame, foot);
  // A foot on its ball or heel alone is free to swivel, as in a pirouette.
  float grip = 1 - ease_between(fabsf(sole_pitch(frame, foot)), 2 * LEAST_PITCH, CLEAR_PITCH);
  move_to(&lock->yaw, lock->yaw.value - slip * grip, frame->dt);
  pose_foot(frame, foot);
  lk_vec3 pivot = v3_add(animated_ankle(foot), to_pivot(frame, foot));
  lk_vec3 offset = level_part(frame, v3_sub(lock->pin, pivot));
  move_to(&lock->offset[0], offset.x, frame->dt);
  move_to(&lock->offset[1], offset.y, frame->dt);
  move_to(&lock->offset[2], offset.z, frame->dt);
}

// Above 1 where the foot is too far off, out of reach, or about to cross another.
static float distance_strain(const lk_placement_frame *frame, const lk_placed_foot *foot,
                             lk_vec3 offset) {
  // The foot rises with a hip that the body's tilt has raised, so that alone is no strain.
  lk_vec3 to_hip = level_part(frame, v3_sub(foot->pose.hip, v3_add(animated_ankle(foot), offset)));
  to_hip = v3_add_scaled(to_hip, frame->up, -height_of(frame, foot->pose.given_leg));
  float sag = -limb_headroom(to_hip, frame->up, foot->pose.reach);
  float strain =
      lk_max(v3_length(offset), DROP_COST * sag) / (frame->max_distance + foot->lock.leeway);
  for (size_t i = 0; i < frame->placement->foot_count; i++) {
    lk_vec3 gap = level_part(frame, v3_sub(frame->placement->feet[i].pose.hip, foot->pose.hip));
    float width = v3_length(gap);
    if (frame->placement->foot_count == 2 && width > LEAST_EDGE * frame->leg_length) {
      strain = lk_max(strain, v3_dot(offset, gap) / (CROSSING * frame->leeway * width * width));
    }
  }
  return strain;
}

// The foot keeps the speed that it had, so long as that does not carry it much further astray.
static void unlock(const lk_placement_frame *frame, lk_placed_foot *foot) {
  lk_foot_lock *lock = &foot->lock;
  lock->is_locked = lock->is_dragged = false;
  lock->time_left = RELEASE_TIME * frame->smoothing;
  float distance = v3_length(eased_vec3(lock->offset));
  float speed = v3_length(v3(lock->offset[0].speed, lock->offset[1].speed, lock->offset[2].speed));
  float farthest = OVERSHOOT * frame->max_distance + lock->leeway;
  float fastest = 2 * frame->max_distance / lock->time_left;
  for (int i = 0; i < 3; i++) {
    lock->offset[i].value *= farthest / lk_max(distance, farthest);
    lock->offset[i].speed *= fastest / lk_max(speed, fastest);
  }
  float twist = frame->max_twist, spin = twist / lock->time_left;
  lock->yaw.value = lk_clamp(lock->yaw.value, -OVERSHOOT * twist, OVERSHOOT * twist);
  lock->yaw.speed = lk_clamp(lock->yaw.speed, -spin, spin);
}

// A foot that cannot lift slides, just far enough to bear the strain.
static void drag(const lk_placement_frame *frame, lk_placed_foot *foot) {
  lk_foot_lock *lock = &foot->lock;
  lk_vec3 offset = eased_vec3(lock->offset);
  float kept = 1;
  if (distance_strain(frame, foot, offset) > 1) {
    kept = 0;
    for (int i = 1; i <= BISECTIONS; i++) {
      float more = kept + ldexpf(1, -i);
      kept = distance_strain(frame, foot, v3_scale(offset, more)) > 1 ? kept : more;
    }
  }
  float twist = frame->max_twist;
  lock->yaw = (lk_eased){lk_clamp(lock->yaw.value, -twist, twist), 0};
  lock->is_dragged = true;
  for (int i = 0; i < 3; i++) {
    lock->offset[i] = (lk_eased){kept * lock->offset[i].value, 0};
  }
  for (int i = 0; i < foot->sole_count; i++) {
    foot->height.probes[i] = v3_add_scaled(foot->height.probes[i], offset, kept - 1);
  }
  pose_foot(frame, foot);
  pin_foot(frame, foot, true);
}

// A strained foot steps back to its animated place if enough others bear the weight.
static void relieve_strain(const lk_placement_frame *frame, lk_placed_foot *foot) {
  const lk_foot_placement *placement = frame->placement;
  lk_foot_lock *lock = &foot->lock;
  size_t others = 0; // that are locked
  for (size_t i = 0; i < placement->foot_count; i++) {
    others += &placement->feet[i] != foot && placement->feet[i].lock.is_locked;
  }
  bool can_lift = !placement->is_offline && others >= placement->foot_count / 2;
  bool goes_early = can_lift && others > 0 && others + 1 == placement->foot_count;
  float most_twist = frame->max_twist * (goes_early ? EARLY_TWIST : 1);
  lock->is_dragged = false;
  if (fabsf(lock->yaw.value) <= most_twist &&
      distance_strain(frame, foot, eased_vec3(lock->offset)) <= 1) {
    return;
  }
  if (can_lift) {
    unlock(frame, foot);
    lock->is_replanting = true;
  } else {
    drag(frame, foot);
  }
}

static void ease_back(const lk_placement_frame *frame, lk_foot_lock *lock) {
  const float steer[3] = {lock->steer.x, lock->steer.y, lock->steer.z};
  for (int i = 0; i < 3; i++) {
    lock->offset[i].value -= steer[i];
    ease_away(&lock->offset[i], lock->time_left, frame->dt);
    lock->offset[i].value += steer[i];
  }
  ease_away(&lock->yaw, lock->time_left, frame->dt);
  lock->time_left = lk_max(lock->time_left - frame->dt, 0);
  lock->is_replanting = lock->is_replanting && lock->time_left > 0;
}

// No forecast is exact, and a tread leaves little room. So at the last a foot leaves its animation,
// and comes to rest at its chosen place.
static void home_in(const lk_placement_frame *frame, lk_placed_foot *foot) {
  lk_foot_landing *landing = &foot->landing;
  lk_eased *offset = foot->lock.offset;
  if (!landing->is_chosen || frame->dt == 0) {
    return;
  }
  lk_vec3 ankle = v3_add(animated_ankle(foot), eased_vec3(offset));
  float beyond = v3_dot(v3_sub(ankle, landing->chosen), landing->axis);
  if (landing->time > HOMING_TIME * frame->smoothing) {
    move_to(&landing->approach, beyond, frame->dt);
    return;
  }
  ease_away(&landing->approach, landing->time, frame->dt);
  float most = frame->max_distance / 2;
  lk_vec3 move = v3_scale(landing->axis, lk_clamp(landing->approach.value - beyond, -most, most));
  offset[0].value += move.x;
  offset[1].value += move.y;
  offset[2].value += move.z;
}

void lk_foot_hold(const lk_placement_frame *frame, lk_placed_foot *foot) {
  lk_foot_lock *lock = &foot->lock;
  bool should_hold = frame->placement->settings.lock && foot->height.has_ground &&
                     foot->pose.contact >= PLANTED_CONTACT;
  ease_towards(&foot->heel_raise, foot->wanted_raise, frame->smoothing, frame->dt);
  if (foot->wanted_raise == 0 && foot->heel_raise.value < 1e-5F) {
    foot->heel_raise = (lk_eased){0, 0};
  }
  if (lock->is_locked && !should_hold) {
    unlock(frame, foot);
  }
  if (lock->is_locked) {
    stay_pinned(frame, foot);
    relieve_strain(frame, foot);
  } else {
    ease_back(frame, lock);
    home_in(frame, foot);
  }
  pose_foot(frame, foot);
  lk_vec3 normal = v3_sub(frame->up, eased_vec3(foot->height.slope));
  for (int i = 0; i < foot->sole_count; i++) {
    foot->standing[i] = foot->pose.radii[i] * v3_length(normal) - v3_dot(foot->to_sole[i], normal);
  }

  foot->pose.held_contact = lock->is_replanting ? 0 : foot->pose.contact;
  bool lands = should_hold && !lock->is_locked && !lock->is_replanting;
  if (!lock->is_locked) {
    lk_foot_lay_probes(frame, foot);
  }
  if (lands) {
    *lock = (lk_foot_lock){.offset = {{lock->offset[0].value, 0},
                                      {lock->offset[1].value, 0},
                                      {lock->offset[2].value, 0}},
                           .yaw = {lock->yaw.value, 0},
                           .leeway = 2 * v3_length(lock->steer),
                           .is_locked = true};
  }
  if (lock->is_locked) {
    pin_foot(frame, foot, lands);
  }
}

float lk_foot_replant_height(const lk_placement_frame *frame, const lk_placed_foot *foot) {
  const lk_foot_lock *lock = &foot->lock;
  float sine = sinf(LK_PI * lk_min(lock->time_left / (RELEASE_TIME * frame->smoothing), 1));
  return lock->is_replanting ? REPLANT_HEIGHT * frame->leg_length * sine * sine : 0;
}

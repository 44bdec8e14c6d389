// Infers the trunk from the head and the hands. It faces as they do, leans as a crouching or
// hurrying person does, and hangs from the head. While the feet stand, it leans to stay over them.
//
// A "lean" is a level vector towards where the trunk tips, as long as the angle.
#include "steps/avatar/avatar.h"

static const lk_body_goal *hand_of(const lk_avatar_frame *frame, int side) {
  return &frame->goals[LK_TRACKER_LEFT_HAND + side];
}

static lk_vec3 between_hands(const lk_avatar_frame *frame) {
  const lk_body_goal *left = hand_of(frame, 0), *right = hand_of(frame, 1);
  return level(v3_add_scaled(v3_scale(left->position, left->weight / 2), right->position,
                             right->weight / 2));
}

static float yaw_of(lk_vec3 direction) { return atan2f(direction.x, direction.z); }

// Where a turn faces once its tilt is taken out, which holds when it looks straight down too.
static lk_vec3 facing_of(lk_quat turn) { return quat_rotate(turn_heading(turn), body_forward); }

// Each sign counts only as far as it agrees with the head, so crossed arms or backing away do not
// turn the body round.
static float infer_yaw(const lk_avatar_frame *frame) {
  const lk_body_goal *left = hand_of(frame, 0), *right = hand_of(frame, 1);
  lk_vec3 head = facing_of(frame->goals[LK_TRACKER_HEAD].turn), sum = head;
  float both = left->weight * right->weight * frame->pose.body->arms[0].out;
  const lk_vec3 signs[] = {
      v3_scale(v3_cross(v3_sub(left->position, right->position), body_up), both * FACING_SHOULDERS),
      v3_scale(between_hands(frame), FACING_HANDS), v3_scale(frame->velocity, FACING_TRAVEL)};
  for (size_t i = 0; i < LK_COUNT(signs); i++) {
    sum = v3_add_scaled(sum, signs[i], smoothstep(v3_dot(v3_unit_or_zero(signs[i]), head)));
  }
  return yaw_of(sum);
}

static void turn_towards(const lk_avatar_frame *frame, lk_eased *yaw, float goal, float time) {
  goal = yaw->value + wrap_angle(goal - yaw->value);
  *yaw = frame->is_first ? (lk_eased){goal, 0} : *yaw;
  ease_towards(yaw, goal, time, frame->dt);
}

static void keep_within(lk_eased *yaw, float middle, float limit) {
  float apart = wrap_angle(yaw->value - middle);
  yaw->value += lk_clamp(apart, -limit, limit) - apart;
}

static void follow_facing(lk_avatar_frame *frame) {
  lk_avatar_memory *memory = &frame->memory;
  const lk_body_goal *hips = &frame->goals[LK_TRACKER_HIPS];
  float yaw = infer_yaw(frame);
  turn_towards(frame, &memory->chest_yaw, yaw, CHEST_TURN_TIME);
  turn_towards(frame, &memory->pelvis_yaw, yaw, PELVIS_TURN_TIME);
  keep_within(&memory->chest_yaw, yaw_of(facing_of(frame->goals[LK_TRACKER_HEAD].turn)), NECK_YAW);
  keep_within(&memory->pelvis_yaw, memory->chest_yaw.value, SPINE_TWIST);
  memory->pelvis_yaw.value +=
      hips->weight * wrap_angle(yaw_of(facing_of(hips->turn)) - memory->pelvis_yaw.value);
}

// The lean that people have, on average, with their head and hands so.
static lk_vec3 usual_lean(const lk_avatar_frame *frame) {
  lk_vec3 ahead = quat_rotate(yaw_turn(frame->memory.chest_yaw.value), body_forward);
  lk_vec3 tilt = level(quat_rotate(frame->goals[LK_TRACKER_HEAD].turn, body_up));
  float crouch = crouch_of(frame) / CROUCH_DEPTH;
  float pitch = LEAN_CROUCH * (1 - expf(-crouch)) + LEAN_NOD * v3_dot(tilt, ahead) +
                LEAN_HANDS * v3_dot(between_hands(frame), ahead);
  return v3_add_scaled(v3_scale(ahead, pitch), v3_reject(tilt, ahead), LEAN_ROLL);
}

// How far a lean puts the head ahead of the point that is over the feet.
static float lean_lever(const lk_avatar_frame *frame) {
  return BALANCE_SHARE * v3_length(given_at(&frame->pose, frame->pose.body->head));
}

// People set their feet further apart on bent knees, and as they move sideways, but not in a
// stride.
static float usual_spread(const lk_avatar_frame *frame) {
  // A head that is low may only be bowed, so it takes tracked hips to show the knees.
  const lk_body_goal *hips = &frame->goals[LK_TRACKER_HIPS];
  float upright = given_at(&frame->pose, BODY_HIPS).y - given_floor(&frame->pose);
  float drop = hips->weight * (upright - (hips->position.y - frame->floor));
  float spread = SPREAD_CROUCH * lk_clamp(drop, 0, SPREAD_DEPTH) +
                 SPREAD_ASIDE * lk_min(fabsf(frame->velocity.x), STRIDING_SPEED);
  return spread * (1 - smoothstep(fabsf(frame->velocity.z) / STRIDING_SPEED));
}

// The stance stays exactly put while a player sways, since a walker steps for as long as its homes
// move. `balance` is where it would be with nothing to hold it.
static void follow_stance(lk_avatar_frame *frame, lk_vec3 balance) {
  lk_avatar_memory *memory = &frame->memory;
  lk_vec3 moved = v3(0, 0, 0), stance = balance;
  if (frame->is_first) {
    memory->stance_yaw = memory->pelvis_yaw.value;
    memory->is_stepping = false;
  } else {
    moved = v3_sub(balance, level(avatar_point_in(frame, memory->last_balance)));
    stance = level(avatar_point_in(frame, memory->stance));
  }
  float twist = wrap_angle(memory->pelvis_yaw.value - memory->stance_yaw);
  lk_vec3 gap = v3_sub(balance, stance);
  float strain = lk_max(v3_length(v3_add_scaled(gap, frame->velocity, STEP_FORESIGHT)) /
                            (SWAY + CROUCH_SWAY * crouch_of(frame)),
                        fabsf(twist) / STANCE_TWIST);
  bool has_stopped = strain < SETTLED && v3_length(frame->velocity) < STOP_SPEED;
  memory->is_stepping = strain > 1 || (memory->is_stepping && !has_stopped);
  float change = frame->dt / STANCE_TIME;
  memory->stepping =
      frame->is_starting
          ? memory->is_stepping
          : lk_clamp(memory->stepping + (memory->is_stepping ? change : -change), 0, 1);
  float stepping = smoothstep(memory->stepping), closing = 1 - expf(-stepping * change);
  stance = v3_lerp(v3_add_scaled(stance, moved, stepping), balance, closing);
  memory->stance_yaw += closing * twist;
  memory->spread += (frame->is_first ? 1 : closing) * (usual_spread(frame) - memory->spread);
  memory->last_balance = avatar_point_out(frame, balance);
  if (frame->is_first || stepping > 0) {
    memory->stance = avatar_point_out(frame, stance);
  }
  frame->stance = stance;
}

// The trunk with this lean, hung from the head.
static void lean_trunk(lk_avatar_frame *frame, lk_vec3 lean, lk_posture_task *task) {
  const lk_avatar_memory *memory = &frame->memory;
  lk_body_pose *pose = &frame->pose;
  lk_vec3 tilt = v3_cross(body_up, v3_clamp_length(lean, MAX_LEAN));
  lk_vec3 nod = v3_cross(body_up, quat_rotate(task->head.turn, body_up));
  task->pelvis = quat_mul(turn_by(v3_scale(tilt, LEAN_PELVIS)), yaw_turn(memory->pelvis_yaw.value));
  // The spine's joints are half way up, so they bend twice as far for their share.
  task->rest.spine = quat_unrotate(task->pelvis, v3_scale(tilt, 2 * (1 - LEAN_PELVIS)));
  task->rest.spine.y += wrap_angle(memory->chest_yaw.value - memory->pelvis_yaw.value);
  task->rest.neck = v3_scale(v3_sub(nod, tilt), NECK_NOD);
  lk_posture_apply(pose, task, &task->rest);
  task->rest.shift = v3_scale(pose->positions[pose->body->head], -1);
  lk_posture_shift(pose, task->rest.shift);
}

// Tracked hips take the place of inferred ones, and leave the spine to find the head.
static void use_hips(lk_avatar_frame *frame, lk_posture_task *task) {
  const lk_body_goal *hips = &frame->goals[LK_TRACKER_HIPS];
  const lk_body_pose *pose = &frame->pose;
  lk_vec3 thighs = given_middle(pose, pose->body->legs), spine = task->rest.spine;
  lk_quat chest = quat_mul(task->pelvis, turn_by(spine));
  task->pelvis = quat_nlerp(task->pelvis, hips->turn, hips->weight);
  lk_vec3 bend = lk_quat_log(fold_turn(quat_mul(quat_conjugate(task->pelvis), chest), LK_PI, 1));
  task->rest.spine = v3_lerp(spine, v3_scale(bend, TRACKED_BEND), hips->weight);
  lk_vec3 position = v3_lerp(pose->positions[BODY_HIPS], hips->position, hips->weight);
  task->rest.shift = v3_sub(v3_add(position, quat_rotate(task->pelvis, thighs)), thighs);
}

void lk_torso_solve(lk_avatar_frame *frame) {
  lk_body_pose *pose = &frame->pose;
  const lk_body_goal *hips = &frame->goals[LK_TRACKER_HIPS];
  follow_facing(frame);
  lk_vec3 lean = usual_lean(frame), hung = v3_scale(lean, -lean_lever(frame));
  follow_stance(frame, v3_lerp(hung, v3_scale(level(hips->position), BALANCE_SHARE), hips->weight));
  lean = v3_add_scaled(lean, v3_sub(hung, frame->stance), SWAY_LEAN / lean_lever(frame));

  float free = 1 - hips->weight;
  lk_posture_task task = {.head = frame->goals[LK_TRACKER_HEAD],
                          .hands = {*hand_of(frame, 0), *hand_of(frame, 1)},
                          .feet = {{.weight = 1}, {.weight = 1}},
                          .mobility = {{.shift = {free, free, free},
                                        .pelvis = {free, free, free},
                                        .spine = {AVATAR_SPINE, AVATAR_SPINE, AVATAR_SPINE},
                                        .neck = {AVATAR_NECK, 0, AVATAR_NECK}}},
                          .comfort = AVATAR_COMFORT,
                          .strength = AVATAR_FORCE,
                          .passes = AVATAR_PASSES};
  lean_trunk(frame, lean, &task);
  if (hips->weight > 0) {
    use_hips(frame, &task);
  }
  lk_posture_solve(pose, &task, frame->scene->isa);
  lk_posture_shift(pose, v3_scale(pose->positions[pose->body->head], -1)); // the head always wins
}

// Reads how the game has moved the root, over whatever ground or platform is under it.
#include "steps/locomotion/locomotion.h"

static lk_status find_platform(const lk_locomotion *locomotion, lk_vec3 position, lk_vec3 forward,
                               lk_anchor *under, lk_error *error) {
  const lk_foot_placement *placement = locomotion->placement;
  float leg = locomotion_leg_length(locomotion);
  lk_probe look = {.point = position, .up = placement->up, .above = leg, .below = leg};
  lk_hit hit = {0};
  if (placement->settings.ground && !ground_is_batched(placement->settings.ground)) { // has none
    LK_TRY(lk_ground_probe(placement->settings.ground, locomotion->step.scene, &look, &hit, error));
  }
  hit.point = position;
  hit.normal = forward;
  *under = anchor_at(locomotion->step.scene, &hit);
  return LK_OK;
}

// Games move a root by a whole frame and then turn it, or the other way; half way suits both.
static lk_vec3 heading_vector(lk_vec3 level, lk_vec3 forward, lk_vec3 up, float turn) {
  forward = quat_rotate(quat_axis_angle(up, -turn / 2), forward);
  return v3(v3_dot(level, forward), v3_dot(level, v3_cross(up, forward)), 0);
}

lk_status lk_locomotion_track_root(lk_locomotion *locomotion, float dt, bool *has_jumped,
                                   lk_error *error) {
  const lk_foot_placement *placement = locomotion->placement;
  lk_scene *scene = locomotion->step.scene;
  lk_root_tracker *root = &locomotion->root;
  lk_vec3 up = placement->up, forward = placement_forward(placement);
  lk_vec3 position = matrix_point(scene_world(scene, placement->base), locomotion->middle);
  float leg = locomotion_leg_length(locomotion);

  lk_anchor carried = root->under;
  anchor_follow(scene, &carried);
  lk_vec3 moved = v3_reject(v3_sub(position, carried.point), up);
  float turn = v3_angle_about(v3_reject(carried.normal, up), forward, up);
  *has_jumped = !root->is_running || is_teleport(moved, root->world_velocity, leg, dt) ||
                !(fabsf(turn) <= LOCO_SNAP_TURN + LOCO_MAX_TURN_RATE * dt) || !(leg > 0);
  // A move that took no time is counted with the next.
  if (dt < LEAST_DT && !*has_jumped) {
    return LK_OK;
  }
  LK_TRY(find_platform(locomotion, position, forward, &root->under, error));
  if (root->is_running && dt >= LEAST_DT) {
    root->world_velocity = v3_scale(moved, 1 / dt);
  }
  root->is_running = true;
  // After a jump the character goes on as it was going.
  if (!*has_jumped) {
    lk_vec3 before = eased_vec3(root->velocity);
    lk_vec3 now = v3_scale(heading_vector(moved, forward, up, turn), 1 / (leg * dt));
    float most = LOCO_MAX_ACCELERATION * lk_max(dt, LOCO_SENSE_TIME / 2);
    now = v3_add(before, v3_clamp_length(v3_sub(now, before), most));
    float slowing = 1 - ease_between(v3_length(now), 0, v3_length(before) + LOCO_LEAST_SPEED);
    ease_vec3_towards(root->velocity, now, LOCO_SENSE_TIME + LOCO_HALT_TIME * slowing, dt);
    ease_towards(&root->turn_rate, lk_clamp(turn / dt, -LOCO_MAX_TURN_RATE, LOCO_MAX_TURN_RATE),
                 LOCO_SENSE_TIME, dt);
  }
  return LK_OK;
}

// Putting the feet where their steps have got to, and the legs after them.
#include "legs/walker_parts.h"

// In leg lengths a second: how fast a foot sinks back to its path after ground has pushed it off.
#define SINKING_SPEED 2.0F

static lk_vec3 sole_normal(const lk_leg *leg) {
  if (!leg->stepping) {
    return leg->hold.normal;
  }
  float done = smoothstep(lk_clamp(leg->swing.progress, 0, 1));
  return v3_normalize_or(v3_lerp(leg->swing.start_normal, leg->hold.normal, done),
                         leg->hold.normal);
}

static lk_vec3 sole_to_ankle(const lk_leg *leg) {
  float height = leg->shape.ankle_height * leg->motion.length;
  return height > 0 ? v3_scale(sole_normal(leg), height) : v3(0, 0, 0);
}

static lk_status keep_above_ground(lk_walker *walker, lk_leg *leg, float dt, lk_error *error) {
  lk_swing *swing = &leg->swing;
  float length = leg->motion.length;
  lk_vec3 up = leg->stepping ? swing->up : walker->body.up;
  float rise = 0;
  LK_TRY(lk_leg_ground_rise(walker, leg, leg->foot, up, &rise, error));
  swing->push -= SINKING_SPEED * length * dt;
  if (leg->state == LK_FOOT_SWINGING) {
    swing->push = lk_min(swing->push, 2 * length * (1 - swing->progress));
  }
  // What is higher than this is a wall, which lifting the foot would not clear.
  swing->push = lk_max(swing->push, rise < 0.6F * length ? lk_max(rise, 0) : 0);
  leg->foot = v3_add_scaled(leg->foot, up, swing->push);
  return LK_OK;
}

static lk_status place_foot(lk_walker *walker, lk_leg *leg, float dt, lk_error *error) {
  lk_vec3 hip = v3_sub(lk_leg_hip(walker->step.scene, leg), sole_to_ankle(leg));
  float length = leg->motion.length;
  leg->foot = lk_leg_path(leg);
  if (leg->state == LK_FOOT_PLANTED) {
    if (v3_distance(leg->foot, hip) <= lk_max(leg->range.limit, length) + 5e-4F * length) {
      return LK_OK;
    }
    // Too late for its turn: it must go now rather than be dragged.
    float duration = walker->clock.swing_share / lk_max(walker->clock.rate, 1e-3F);
    duration = lk_min(duration, walker->options.step_time / 2);
    lk_leg_find_range(walker, leg, 0);
    LK_TRY(lk_leg_begin_step(walker, leg, 0, lk_max(duration, WALKER_QUICKEST_SWING), error));
  }
  leg->foot = v3_add(hip, v3_limit(v3_sub(leg->foot, hip), lk_max(leg->range.limit, length)));
  return keep_above_ground(walker, leg, dt, error);
}

lk_status lk_walker_place_feet(lk_walker *walker, float dt, lk_error *error) {
  for (lk_leg *leg = walker->legs; leg < walker->legs + walker->count; leg++) {
    if (leg->state != LK_FOOT_OFF || leg->weight > 0) {
      LK_TRY(place_foot(walker, leg, dt, error));
    }
    // The next update measures the home's motion against the ground that the foot is on.
    if (!node_is_none(leg->hold.platform) && node_is_none(leg->motion.seen.platform)) {
      const lk_anchor *seen = &leg->motion.seen;
      lk_hit home = {.point = seen->point, .normal = seen->normal, .platform = leg->hold.platform};
      leg->motion.seen = anchor_at(walker->step.scene, &home);
    }
  }
  return LK_OK;
}

// As the foot stood when the walker was made, less its twist, and laid on the ground.
static lk_quat foot_rotation(lk_walker *walker, const lk_leg *leg) {
  lk_vec3 up = walker->body.up;
  lk_quat body = lk_scene_world_rotation(walker->step.scene, node_slot(walker->options.body));
  lk_quat upright = quat_mul(lk_quat_between(quat_rotate(body, walker->local_up), up), body);
  lk_quat placed =
      quat_mul(lk_quat_between(up, sole_normal(leg)), quat_axis_angle(up, -leg->twist));
  return quat_normalize(quat_mul(placed, quat_mul(upright, leg->shape.foot_rotation)));
}

static int32_t tip_slot(const lk_leg *leg) {
  return lk_chain_slot(leg->shape.chain, lk_chain_bone_count(leg->shape.chain));
}

static lk_goal goal_of(lk_walker *walker, const lk_leg *leg) {
  lk_scene *scene = walker->step.scene;
  lk_goal goal = goal_at(v3_add(leg->foot, sole_to_ankle(leg)));
  goal.weight = smoothstep(leg->weight);
  lk_vec3 knee = matrix_vector(lk_leg_mount(scene, leg), leg->shape.knee);
  float size = v3_length(knee);
  if (size > 0 && lk_chain_get_options(leg->shape.chain).pole.type == LK_TARGET_NONE) {
    goal.pole = v3_add_scaled(lk_leg_hip(scene, leg), knee, leg->motion.length / size);
    goal.has_pole = true;
  }
  if (!node_is_none(leg->shape.foot) && node_slot(leg->shape.foot) == tip_slot(leg)) {
    goal.rotation = foot_rotation(walker, leg);
    goal.rotation_weight = 1;
  }
  return goal;
}

// For a foot bone that the chain does not turn. One outside the leg is also carried to its tip.
static lk_status carry_foot(lk_walker *walker, const lk_leg *leg, lk_error *error) {
  lk_scene *scene = walker->step.scene;
  lk_quat rotation = foot_rotation(walker, leg);
  int32_t foot = node_slot(leg->shape.foot);
  LK_TRY(lk_node_set_rotation(scene, leg->shape.foot, LK_WORLD, rotation, error));
  if (lk_skeleton_contains(scene->skeleton, tip_slot(leg), foot)) {
    return LK_OK;
  }
  lk_vec3 position =
      v3_add_scaled(scene_world_position(scene, tip_slot(leg)),
                    quat_rotate(rotation, leg->shape.foot_offset), leg->motion.length);
  return lk_node_set_position(scene, leg->shape.foot, LK_WORLD, position, error);
}

static lk_status finish_leg(lk_walker *walker, lk_leg *leg, lk_error *error) {
  if (leg->state == LK_FOOT_OFF) {
    leg->foot = v3_sub(scene_world_position(walker->step.scene, tip_slot(leg)), sole_to_ankle(leg));
  }
  bool carried = !node_is_none(leg->shape.foot) && node_slot(leg->shape.foot) != tip_slot(leg);
  return carried ? carry_foot(walker, leg, error) : LK_OK;
}

// False once a leg that is off has been handed back.
static bool fade(const lk_walker *walker, lk_leg *leg, float dt) {
  bool held = leg->state != LK_FOOT_OFF || leg->weight > 0;
  float change = 2 * dt / walker->options.step_time;
  leg->weight = lk_clamp(leg->weight + (leg->state == LK_FOOT_OFF ? -change : change), 0, 1);
  return held;
}

lk_status lk_walker_solve_legs(lk_walker *walker, float dt, lk_error *error) {
  lk_chain *chains[LK_STEP_BATCH];
  lk_goal goals[LK_STEP_BATCH];
  size_t count = 0;
  for (int32_t i = 0; i < walker->count; i++) {
    lk_leg *leg = &walker->legs[i];
    if (fade(walker, leg, dt)) {
      chains[count] = leg->shape.chain;
      goals[count++] = goal_of(walker, leg);
    }
    if (count == LK_STEP_BATCH || (count > 0 && i == walker->count - 1)) {
      LK_TRY(lk_chains_reach(chains, goals, count, error));
      count = 0;
    }
  }
  for (int32_t i = 0; i < walker->count; i++) {
    LK_TRY(finish_leg(walker, &walker->legs[i], error));
  }
  return LK_OK;
}

// One update of locomotion: read the root, play, fade by the weight, and place the feet.
#include "steps/locomotion/locomotion.h"

// Gives each channel's value from before the last update, unless it has been set since. A rotation
// that a later solver has written is that solver's output, and no input.
static lk_transform input_of(const lk_faded_joint *joint, lk_transform now, bool is_solved) {
  const lk_transform *input = &joint->input, *output = &joint->output;
  bool is_turned =
      !is_solved && (!v3_equal(quat_vector(now.rotation), quat_vector(output->rotation)) ||
                     now.rotation.w != output->rotation.w);
  return (lk_transform){v3_equal(now.position, output->position) ? input->position : now.position,
                        is_turned ? now.rotation : input->rotation,
                        v3_equal(now.scale, output->scale) ? input->scale : now.scale};
}

static bool is_solved(const lk_scene *scene, int32_t slot) {
  return *blocks_solved_by(scene->local, slot) != LK_NO_SOLVER;
}

static void take_input(lk_locomotion *locomotion) {
  const lk_scene *scene = locomotion->step.scene;
  for (size_t i = 0; i < locomotion->joint_count; i++) {
    lk_faded_joint *joint = &locomotion->joints[i];
    if (scene_has(scene, joint->node)) {
      int32_t slot = node_slot(joint->node);
      joint->input = input_of(joint, blocks_transform(scene->local, slot), is_solved(scene, slot));
    }
  }
}

static void fade_output(lk_locomotion *locomotion) {
  lk_scene *scene = locomotion->step.scene;
  float weight = locomotion->weight;
  for (size_t i = 0; i < locomotion->joint_count; i++) {
    lk_faded_joint *joint = &locomotion->joints[i];
    int32_t slot = node_slot(joint->node);
    if (!scene_has(scene, joint->node)) {
      continue;
    }
    lk_transform now = blocks_transform(scene->local, slot), input = joint->input;
    if (weight < 1 && !is_solved(scene, slot)) {
      now = weight == 0 ? input
                        : (lk_transform){v3_lerp(input.position, now.position, weight),
                                         lk_quat_slerp(input.rotation, now.rotation, weight),
                                         v3_lerp(input.scale, now.scale, weight)};
      blocks_set_transform(scene->local, slot, now);
      scene_touch(scene, slot);
    }
    joint->output = now;
  }
}

static lk_status animate(lk_step *step, float dt, lk_error *error) {
  lk_locomotion *locomotion = (lk_locomotion *)step;
  lk_foot_placement *placement = locomotion->placement;
  bool has_jumped = false;
  LK_TRY(lk_locomotion_track_root(locomotion, dt, &has_jumped, error));
  if (lk_player_space_playback(placement->player, GAIT_LAYER).space != locomotion->gaits ||
      !lk_player_playback(placement->player, IDLE_LAYER).clip) {
    return LK_FAIL(error, LK_ERROR_STATE,
                   "the first two layers of a locomotion's player are its own; add another");
  }
  LK_TRY(lk_locomotion_drive(locomotion, dt, error));
  lk_placement_restore(placement);
  take_input(locomotion);
  LK_TRY(lk_player_update(placement->player, dt, error));
  fade_output(locomotion);
  placement->is_running = placement->is_running && !has_jumped && dt <= LOCO_LONG_FRAME;
  placement->drive.weight = locomotion->weight;
  return LK_OK;
}

// The ground may fail after the player has posed the scene.
typedef struct backup {
  lk_root_tracker root;
  lk_gait_state gait;
  lk_space_playback gaits;
  lk_playback idle;
  float idle_weight;
} backup;

static backup back_up(lk_locomotion *locomotion) {
  const lk_scene *scene = locomotion->step.scene;
  const lk_player *player = locomotion->placement->player;
  for (size_t i = 0; i < locomotion->joint_count; i++) {
    lk_faded_joint *joint = &locomotion->joints[i];
    if (scene_has(scene, joint->node)) {
      joint_save(scene, node_slot(joint->node), &joint->backup);
      joint->last_output = joint->output;
    }
  }
  return (backup){locomotion->root, locomotion->gait, lk_player_space_playback(player, GAIT_LAYER),
                  lk_player_playback(player, IDLE_LAYER), lk_player_weight(player, IDLE_LAYER)};
}

static void put_back(lk_locomotion *locomotion, const backup *saved) {
  lk_scene *scene = locomotion->step.scene;
  lk_player *player = locomotion->placement->player;
  for (size_t i = 0; i < locomotion->joint_count; i++) {
    lk_faded_joint *joint = &locomotion->joints[i];
    if (scene_has(scene, joint->node)) {
      lk_joint_put_back(scene, node_slot(joint->node), &joint->backup);
      joint->output = joint->last_output;
    }
  }
  locomotion->root = saved->root;
  locomotion->gait = saved->gait;
  if (saved->gaits.space == locomotion->gaits && saved->idle.clip) {
    lk_error ignored; // the layers took these values before
    lk_player_adjust_space(player, GAIT_LAYER, &saved->gaits, &ignored);
    lk_player_adjust(player, IDLE_LAYER, &saved->idle, &ignored);
    lk_player_set_weight(player, IDLE_LAYER, saved->idle_weight, &ignored);
  }
}

lk_status lk_locomotion_update(lk_locomotion *locomotion, float dt, lk_error *error) {
  LK_TRY(placement_check_idle(locomotion->placement, error));
  const lk_scene *scene = locomotion->step.scene;
  // The player has moved on already, and only the feet were waiting for rays.
  if (is_retry(scene)) {
    return lk_foot_placement_update(locomotion->placement, dt, error);
  }
  backup saved = back_up(locomotion);
  lk_status status =
      lk_placement_update_after(locomotion->placement, &locomotion->step, animate, dt, error);
  if (status != LK_OK && check_rays_cast(scene) == LK_OK) {
    put_back(locomotion, &saved);
  }
  return status;
}

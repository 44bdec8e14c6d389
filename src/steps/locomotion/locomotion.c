// Making, checking, copying and freeing a locomotion.
#include "steps/locomotion/locomotion.h"

#include "base/range.h"

static lk_status check_clip(const lk_foot_placement *placement, const lk_clip *clip,
                            lk_error *error) {
  for (size_t i = 0; i < placement->foot_count; i++) {
    const lk_placed_foot *foot = &placement->feet[i];
    if (!foot->curve_offset || !lk_clip_curve(clip, (const char *)foot + foot->curve_offset)) {
      return LK_FAIL(error, LK_ERROR_ARGUMENT, "clip '%.100s' has no contact curve for foot %zu",
                     lk_clip_name(clip) ? lk_clip_name(clip) : "", i + 1);
    }
  }
  return LK_OK;
}

static lk_status check_options(const lk_locomotion_options *options, lk_error *error) {
  lk_foot_placement *placement = options->placement;
  if (!placement || !options->gaits || !options->idle) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "a locomotion needs a placement, gaits and an idle");
  }
  if (node_is_none(placement->root) || !placement->trunk.is_known || !placement->player ||
      lk_player_layer_count(placement->player) != 1) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT,
                   "the placement needs a root, a skeleton, and a player with one layer");
  }
  LK_TRY(lk_placement_check_nodes(placement, error));
  for (size_t i = 0; i < lk_blend_space_clip_count(options->gaits); i++) {
    lk_blend_clip gait = lk_blend_space_clip(options->gaits, i);
    lk_blend_mix mix;
    lk_blend_space_mix(options->gaits, gait.position, &mix);
    LK_TRY(check_clip(placement, gait.clip, error));
    if (!(hypotf(mix.velocity[0], mix.velocity[1]) > 0 && mix.cycle_time > 0)) {
      return LK_FAIL(error, LK_ERROR_ARGUMENT, "gait %zu has no footfalls, or no speed", i + 1);
    }
  }
  LK_TRY(check_clip(placement, options->idle, error));
  return lk_check_range(options->weight, "weight", 0, 1, error);
}

// Finds where the hips and the feet are as the idle starts.
static lk_status measure_idle(lk_locomotion *locomotion, lk_clip *idle, lk_error *error) {
  const lk_foot_placement *placement = locomotion->placement;
  lk_scene *scene = NULL;
  LK_TRY(lk_scene_clone(locomotion->step.scene, &scene, error));
  lk_status status = lk_clip_sample(idle, scene, 0, error);
  lk_matrix root = *scene_world(scene, placement->base);
  lk_vec3 middle = v3(0, 0, 0);
  for (size_t i = 0; i < placement->foot_count; i++) {
    lk_vec3 hip = scene_world_position(scene, limb_slot(&placement->feet[i].leg, LIMB_HIP));
    middle = v3_lerp(middle, hip, 1 / (float)(i + 1));
  }
  for (size_t i = 0; i < placement->foot_count; i++) {
    const lk_placed_foot *foot = &placement->feet[i];
    lk_vec3 place = v3_sub(scene_world_position(scene, limb_slot(&foot->leg, LIMB_ANKLE)), middle);
    lk_matrix_inverse_vector(&root, place, &place);
    locomotion->idle_shifts[i] = v3_reject(v3_sub(place, foot->reference_home), placement->root_up);
  }
  lk_matrix_inverse_point(&root, middle, &middle);
  locomotion->middle = v3_reject(middle, placement->root_up);
  lk_release(scene);
  return status;
}

static lk_status start_playing(lk_player *player, const lk_locomotion_options *options,
                               lk_error *error) {
  lk_space_playback gaits = lk_space_playback_defaults();
  lk_playback idle = lk_playback_defaults();
  lk_layer_options above = lk_layer_defaults();
  size_t layer = 0;
  gaits.space = options->gaits;
  idle.clip = options->idle;
  LK_TRY(lk_player_play_space(player, GAIT_LAYER, &gaits, 0, error));
  LK_TRY(lk_player_add_layer(player, &above, &layer, error));
  return lk_player_play(player, IDLE_LAYER, &idle, 0, error);
}

// Lists the nodes below the root, if `joints` is given, and counts them.
static size_t list_joints(const lk_foot_placement *placement, lk_faded_joint *joints) {
  const lk_scene *scene = placement->step.scene;
  size_t count = 0;
  for (int32_t slot = links_next(scene->topology->links, placement->base, placement->base);
       slot != LK_NO_SLOT; slot = links_next(scene->topology->links, placement->base, slot)) {
    if (joints) {
      joints[count].node = scene_node(scene, slot);
      joints[count].input = joints[count].output = blocks_transform(scene->local, slot);
    }
    count++;
  }
  return count;
}

static lk_status update(lk_step *step, float dt, lk_error *error) {
  return lk_locomotion_update((lk_locomotion *)step, dt, error);
}

static bool calls_back(const lk_step *step) {
  return placement_calls_back(((const lk_locomotion *)step)->placement);
}

static lk_status clone(lk_step *to, const lk_step *from, lk_cloner *cloner, lk_error *error) {
  const lk_locomotion *source = (const lk_locomotion *)from;
  lk_locomotion *locomotion = (lk_locomotion *)to;
  lk_step *placement = NULL;
  LK_TRY(lk_cloner_copy(cloner, &source->placement->step, &placement, error));
  locomotion->placement = (lk_foot_placement *)placement;
  locomotion->gaits = source->gaits;
  lk_retain(locomotion->gaits);
  return LK_OK;
}

static void copy_state(lk_step *to, const lk_step *from) {
  lk_locomotion *locomotion = (lk_locomotion *)to;
  lk_foot_placement *placement = locomotion->placement;
  lk_step_copy_bytes(to, from);
  locomotion->placement = placement;
}

static void reset(lk_step *step) { lk_locomotion_reset((lk_locomotion *)step); }

static bool debug_info(lk_step *step, size_t index, lk_debug_info *out) {
  return lk_step_debug_info(&((lk_locomotion *)step)->placement->step, index, out);
}

static void destroy(void *object) {
  lk_locomotion *locomotion = object;
  lk_release(locomotion->placement);
  lk_release(locomotion->gaits);
  lk_step_destroy(locomotion);
}

static const lk_step_class locomotion_step = {.update = update,
                                              .calls_back = calls_back,
                                              .clone = clone,
                                              .copy_state = copy_state,
                                              .reset = reset,
                                              .debug_info = debug_info};
static const lk_class locomotion_class = {"locomotion", destroy, &locomotion_step};

lk_locomotion_options lk_locomotion_defaults(void) { return (lk_locomotion_options){.weight = 1}; }

lk_status lk_locomotion_create(const lk_locomotion_options *options, lk_locomotion **out,
                               lk_error *error) {
  LK_TRY(check_options(options, error));
  lk_foot_placement *placement = options->placement;
  size_t joint_count = list_joints(placement, NULL);
  lk_locomotion *locomotion =
      lk_step_create(placement->step.scene, &locomotion_class,
                     sizeof *locomotion + joint_count * sizeof *locomotion->joints);
  if (!locomotion) {
    return LK_OUT_OF_MEMORY(error);
  }
  locomotion->placement = placement;
  locomotion->gaits = options->gaits;
  lk_retain(placement);
  lk_retain(options->gaits);
  locomotion->weight = options->weight;
  placement->drive.is_on = true;
  locomotion->first_leg_length = locomotion_leg_length(locomotion);
  locomotion->gait.shortening.value = locomotion->gait.at_ease.value = 1;
  locomotion->joint_count = list_joints(placement, locomotion->joints);
  lk_status status = measure_idle(locomotion, options->idle, error);
  status = status == LK_OK ? start_playing(placement->player, options, error) : status;
  if (status != LK_OK) {
    lk_release(locomotion);
    return status;
  }
  *out = locomotion;
  return LK_OK;
}

lk_status lk_locomotion_set_weight(lk_locomotion *locomotion, float weight, lk_error *error) {
  LK_TRY(lk_check_range(weight, "weight", 0, 1, error));
  locomotion->weight = weight;
  return LK_OK;
}

float lk_locomotion_weight(const lk_locomotion *locomotion) { return locomotion->weight; }

lk_foot_placement *lk_locomotion_placement(const lk_locomotion *locomotion) {
  return locomotion->placement;
}

lk_player *lk_locomotion_player(const lk_locomotion *locomotion) {
  return locomotion->placement->player;
}

void lk_locomotion_reset(lk_locomotion *locomotion) { locomotion->root.is_running = false; }

// Starting, changing and stopping what a layer plays.
#include "steps/player/player.h"

// A layer blends no more groups than this, which bounds the cost of a frame.
enum { MAX_GROUPS = 8 };

lk_playback lk_playback_defaults(void) { return (lk_playback){.speed = 1, .loop = true}; }

static lk_status check_playback(const lk_playback *playback, lk_error *error) {
  if (!isfinite(playback->time) || !isfinite(playback->speed)) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "time and speed must be finite, got %g and %g",
                   playback->time, playback->speed);
  }
  return LK_OK;
}

// The very end of a looping clip stays the end, until time moves.
static void set_playback(lk_playback *to, lk_clip *clip, const lk_playback *from) {
  *to = (lk_playback){clip, from->time, from->speed, from->loop};
  if (from->time != clip->duration) {
    lk_playback_seek(to, from->time);
  }
}

// Brings the mask up to date with the scene.
static lk_status prepare_mask(lk_scene *scene, lk_layer *layer, lk_error *error) {
  if (layer->mask && layer->mask->revision != scene->revision) {
    lk_joint_mask *mask =
        lk_joint_mask_create(scene, layer->mask->entries, layer->mask->entry_count);
    if (!mask) {
      return LK_OUT_OF_MEMORY(error);
    }
    lk_release(layer->mask);
    layer->mask = mask;
  }
  return LK_OK;
}

// Fills in a member of the group after the layer's last, which samples `posed`.
static lk_status prepare_instance(lk_player *player, lk_layer *layer, lk_clip_instance instance,
                                  lk_clip *posed, bool fades, lk_error *error) {
  const lk_allocator *allocator = lk_allocator_of(player);
  LK_TRY(lk_player_bind(player, layer->blend, posed, !instance.space, &instance, error));
  if (!lk_layer_reserve(allocator, layer, layer->instance_count + group_size(&instance))) {
    return LK_OUT_OF_MEMORY(error);
  }
  lk_clip_instance *added = &layer->instances[layer->instance_count + instance.member];
  instance.arcs = added->arcs;
  instance.arcs.block_count = 0;
  instance.is_fresh = true;
  *added = instance;
  bool shows_through = fades || layer->mask || layer->weight < 1;
  size_t reserved = layer > player->layers ? layer->instance_count + instance.member + 1 : 0;
  if (!lk_layer_reserve_arcs(allocator, &layer->arcs, layer, reserved) ||
      ((fades || added->space) && !include_arcs(allocator, &added->arcs, added->binding)) ||
      (shows_through && !include_arcs(allocator, &layer->arcs, added->binding)) ||
      (player->transition.stage == LK_TRANSITION_ASKED &&
       !include_offsets(player, added->binding))) {
    return LK_OUT_OF_MEMORY(error);
  }
  return LK_OK;
}

// Leaves room for one more group with weight, by giving the lightest one's to the heaviest.
static void drop_lightest(lk_layer *layer) {
  lk_clip_instance *lightest = NULL, *heaviest = NULL;
  size_t count = 0;
  for (size_t i = 0; i < layer->instance_count; i += group_size(&layer->instances[i])) {
    lk_clip_instance *first = &layer->instances[i];
    if (first->faded_from > 0) {
      count++;
      lightest = lightest && lightest->faded_from <= first->faded_from ? lightest : first;
      heaviest = heaviest && heaviest->faded_from > first->faded_from ? heaviest : first;
    }
  }
  if (count >= MAX_GROUPS) {
    for (size_t i = 0; i < group_size(heaviest); i++) {
      heaviest[i].faded_from += lightest->faded_from;
    }
    for (size_t i = 0; i < group_size(lightest); i++) {
      lightest[i].faded_from = 0;
    }
  }
}

static bool is_needed(const lk_clip_instance *first) {
  bool needed = first->faded_from > 0;
  for (size_t i = 0; i < group_size(first); i++) {
    needed |= first[i].had_weight || first[i].lingering > 0;
  }
  return needed;
}

// Starts from the weights as they stand, and lets go of the groups that have faded out. The fade
// leads to the `added` instances that have been prepared.
static void begin_fade(lk_player *player, lk_layer *layer, float duration, size_t added) {
  size_t count = layer->instance_count, kept = 0;
  for (size_t i = 0; i < count; i++) {
    layer->instances[i].faded_from = duration > 0 ? group_weight(layer, i, 0) : 0;
  }
  for (size_t i = count; i < count + added; i++) {
    instance_retain(&layer->instances[i]);
  }
  drop_lightest(layer);
  bool keeps = false;
  for (size_t i = 0; i < count + added; i++) {
    lk_clip_instance instance = layer->instances[i];
    keeps = instance.member > 0 ? keeps : i == count || is_needed(&layer->instances[i]);
    if (keeps) {
      layer->instances[i] = layer->instances[kept];
      layer->instances[kept++] = instance;
    } else {
      instance_release(&instance);
    }
  }
  layer->instance_count = kept;
  layer->fade = (lk_fade){0, duration, added};
  player->has_new_blends = true;
  size_t number = (size_t)(layer - player->layers);
  player->next_layer = number < player->next_layer ? player->next_layer : number + 1;
}

static lk_status prepare_fade(lk_player *player, size_t layer, float fade, lk_error *error) {
  LK_TRY(player_check_layer(player, layer, error));
  if (!(fade >= 0) || !isfinite(fade)) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "fade must be 0 or more seconds, got %g", fade);
  }
  player->solo = NULL;
  return fade > 0 ? lk_layer_prepare_arcs(lk_allocator_of(player), &player->layers[layer], error)
                  : LK_OK;
}

lk_status lk_player_play(lk_player *player, size_t layer, const lk_playback *playback, float fade,
                         lk_error *error) {
  LK_TRY(prepare_fade(player, layer, fade, error));
  lk_layer *target = &player->layers[layer];
  if (playback->clip) {
    LK_TRY(check_playback(playback, error));
    lk_clip_instance instance = {.share = 1};
    set_playback(&instance.playback, playback->clip, playback);
    LK_TRY(prepare_instance(player, target, instance, playback->clip, fade > 0, error));
    LK_TRY(prepare_mask(player->step.scene, target, error));
    begin_fade(player, target, fade, 1);
  } else if (target->fade.rising > 0 || fade < target->fade.duration - target->fade.time) {
    // Asking to stop on each frame must not put off the end of a fade-out for ever.
    begin_fade(player, target, fade, 0);
  }
  return LK_OK;
}

lk_space_playback lk_space_playback_defaults(void) { return (lk_space_playback){.speed = 1}; }

static lk_status check_space_playback(const lk_space_playback *playback, lk_error *error) {
  if (!isfinite(playback->parameter[0]) || !isfinite(playback->parameter[1]) ||
      !isfinite(playback->phase) || !isfinite(playback->speed)) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT,
                   "parameter, phase and speed must be finite, got (%g, %g), %g and %g",
                   playback->parameter[0], playback->parameter[1], playback->phase,
                   playback->speed);
  }
  return LK_OK;
}

static void set_parameter(lk_player *player, lk_clip_instance *first, const float parameter[2]) {
  float shares[LK_MAX_BLEND_CLIPS], paces[LK_MAX_BLEND_CLIPS];
  lk_space_weigh(first->space, parameter, shares, paces);
  memcpy(first->parameter, parameter, sizeof first->parameter);
  for (size_t i = 0; i < first->space->count; i++) {
    if (shares[i] > 0 && first[i].share == 0) {
      player->has_new_blends = true;
      player->solo = NULL;
    }
    first[i].share = shares[i];
    first[i].pace = paces[i];
  }
}

lk_status lk_player_play_space(lk_player *player, size_t layer, const lk_space_playback *playback,
                               float fade, lk_error *error) {
  lk_blend_space *space = playback->space;
  if (!space) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "the blend space is missing");
  }
  LK_TRY(check_space_playback(playback, error));
  LK_TRY(prepare_fade(player, layer, fade, error));
  lk_layer *target = &player->layers[layer];
  for (size_t i = 0; i < space->count; i++) {
    lk_clip_instance instance = {.playback = {space->members[i].clip, 0, playback->speed, true},
                                 .space = space,
                                 .member = i};
    LK_TRY(prepare_instance(player, target, instance, space->members[i].posed, fade > 0, error));
  }
  LK_TRY(prepare_mask(player->step.scene, target, error));
  set_parameter(player, &target->instances[target->instance_count], playback->parameter);
  lk_space_seek(&target->instances[target->instance_count], fmod(playback->phase, 1));
  begin_fade(player, target, fade, space->count);
  return LK_OK;
}

// The first instance of what was last played on the layer, or NULL.
static lk_clip_instance *current_instance(const lk_player *player, size_t layer) {
  if (layer >= player->layer_count || player->layers[layer].fade.rising == 0) {
    return NULL;
  }
  const lk_layer *playing = &player->layers[layer];
  return &playing->instances[playing->instance_count - playing->fade.rising];
}

lk_playback lk_player_playback(const lk_player *player, size_t layer) {
  const lk_clip_instance *current = current_instance(player, layer);
  return current ? current[heaviest_member(current)].playback : lk_playback_defaults();
}

lk_space_playback lk_player_space_playback(const lk_player *player, size_t layer) {
  const lk_clip_instance *first = current_instance(player, layer);
  if (!first || !first->space) {
    return lk_space_playback_defaults();
  }
  return (lk_space_playback){first->space,
                             {first->parameter[0], first->parameter[1]},
                             first->phase,
                             first->playback.speed};
}

lk_status lk_player_adjust_space(lk_player *player, size_t layer, const lk_space_playback *playback,
                                 lk_error *error) {
  LK_TRY(player_check_layer(player, layer, error));
  LK_TRY(check_space_playback(playback, error));
  lk_clip_instance *first = current_instance(player, layer);
  if (!first || !first->space) {
    return LK_FAIL(error, LK_ERROR_STATE,
                   "the layer is playing no blend space, so it has no parameter or phase");
  }
  if (playback->parameter[0] != first->parameter[0] ||
      playback->parameter[1] != first->parameter[1]) {
    set_parameter(player, first, playback->parameter);
  }
  // The nearer way round, so that a caller who wraps the phase goes on into the next cycle.
  if (playback->phase != first->phase) {
    lk_space_seek(first, first->phase + remainder(playback->phase - first->phase, 1));
  }
  for (size_t i = 0; i < first->space->count; i++) {
    first[i].playback.speed = playback->speed;
  }
  return LK_OK;
}

lk_status lk_player_adjust(lk_player *player, size_t layer, const lk_playback *playback,
                           lk_error *error) {
  LK_TRY(player_check_layer(player, layer, error));
  LK_TRY(check_playback(playback, error));
  lk_clip_instance *current = current_instance(player, layer);
  if (!current) {
    return LK_FAIL(error, LK_ERROR_STATE,
                   "the layer is playing no clip, so it has no time, speed or loop");
  }
  if (current->space) {
    return LK_FAIL(error, LK_ERROR_STATE,
                   "the layer is playing a blend space, which has a phase, and no time or loop");
  }
  lk_playback before = current->playback;
  set_playback(&current->playback, before.clip, playback);
  current->is_fresh |= current->playback.time != before.time;
  // A caller that sets the time on each frame wraps it too, and that is a lap.
  current->is_odd_lap ^=
      before.loop && fabs(current->playback.time - before.time) > before.clip->duration / 2;
  return LK_OK;
}

bool lk_player_finished(const lk_player *player, size_t layer) {
  lk_playback now = lk_player_playback(player, layer);
  return !now.clip ||
         (!now.loop && (now.speed < 0 ? now.time <= 0 : now.time >= now.clip->duration));
}

#include "anim/player.h"

enum { MOST_LAYERS = 256 };

static void free_voice(const lk_allocator *allocator, const lk_voice *voice) {
  lk_free(allocator, voice->cover);
  lk_release(voice->binding);
  lk_release(voice->playback.clip);
}

static void destroy_player(void *object) {
  lk_player *player = object;
  const lk_allocator *allocator = lk_allocator_of(player);
  for (size_t i = 0; i < player->layer_count; i++) {
    const lk_layer *layer = &player->layers[i];
    for (size_t j = 0; j < layer->voice_count; j++) {
      free_voice(allocator, &layer->voices[j]);
    }
    lk_free(allocator, layer->voices);
    lk_free(allocator, layer->mask);
  }
  lk_free(allocator, player->layers);
  lk_release(player->step.scene);
}

// Needs room for the voice, whose `cover` it takes over.
static void append_voice(lk_layer *layer, const lk_voice *voice) {
  lk_retain(voice->playback.clip);
  lk_retain(voice->binding);
  layer->voices[layer->voice_count++] = *voice;
}

static bool copy_layer(const lk_allocator *allocator, const lk_layer *from, lk_layer *to) {
  *to = *from;
  to->voice_count = 0;
  to->voice_capacity = from->voice_count;
  to->voices = lk_allocate(allocator, from->voice_count, sizeof *to->voices);
  to->mask = from->mask ? lk_duplicate(allocator, from->mask, from->mask_count, sizeof *to->mask)
                        : NULL;
  if (!to->voices || (from->mask && !to->mask)) {
    return false;
  }
  for (size_t i = 0; i < from->voice_count; i++) {
    lk_voice voice = from->voices[i];
    voice.cover = lk_duplicate(allocator, voice.cover, voice.cover_count, sizeof *voice.cover);
    if (!voice.cover) {
      return false;
    }
    append_voice(to, &voice);
  }
  return true;
}

static lk_status clone_player(const lk_step *step, lk_cloner *cloner, lk_step **out,
                              lk_error *error) {
  const lk_player *source = (const lk_player *)step;
  lk_player *player = lk_step_create(cloner->scene, step->object.kind, sizeof *player);
  if (!player) {
    return LK_OUT_OF_MEMORY(error);
  }
  const lk_allocator *allocator = lk_allocator_of(player);
  player->revision = source->revision;
  player->layers = lk_allocate(allocator, source->layer_count, sizeof *player->layers);
  bool ok = player->layers != NULL;
  for (size_t i = 0; ok && i < source->layer_count; i++) {
    ok = copy_layer(allocator, &source->layers[i], &player->layers[player->layer_count++]);
  }
  if (!ok) {
    lk_release(player);
    return LK_OUT_OF_MEMORY(error);
  }
  *out = &player->step;
  return LK_OK;
}

static const lk_step_class player_step = {.update = lk_player_step, .clone = clone_player};
static const lk_class player_class = {"player", destroy_player, &player_step};

lk_status lk_player_create(lk_scene *scene, lk_player **out, lk_error *error) {
  lk_player *player = lk_step_create(scene, &player_class, sizeof *player);
  if (!player) {
    return LK_OUT_OF_MEMORY(error);
  }
  player->revision = scene->revision;
  lk_layer_options options = lk_layer_defaults();
  size_t layer = 0;
  lk_status status = lk_player_add_layer(player, &options, &layer, error);
  if (status != LK_OK) {
    lk_release(player);
    return status;
  }
  *out = player;
  return LK_OK;
}

static lk_status check_weight(float weight, const char *what, lk_error *error) {
  if (!(weight >= 0 && weight <= 1)) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "%s must be from 0 to 1, got %g", what, weight);
  }
  return LK_OK;
}

static lk_status check_layer(const lk_player *player, size_t layer, lk_error *error) {
  if (layer >= player->layer_count) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "layer must be below %zu, got %zu",
                   player->layer_count, layer);
  }
  return LK_OK;
}

static lk_status check_layer_options(const lk_player *player, const lk_layer_options *options,
                                     lk_error *error) {
  if (player->layer_count == MOST_LAYERS) {
    return LK_FAIL(error, LK_ERROR_STATE, "a player has at most %d layers", MOST_LAYERS);
  }
  if ((unsigned)options->blend > LK_BLEND_ADD_FROM_REST) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "unknown blend %d", (int)options->blend);
  }
  for (size_t i = 0; i < options->mask_count; i++) {
    LK_TRY(scene_check(player->step.scene, options->mask[i].node, "a node of the mask", error));
    LK_TRY(check_weight(options->mask[i].weight, "a weight in the mask", error));
  }
  return check_weight(options->weight, "weight", error);
}

lk_layer_options lk_layer_defaults(void) { return (lk_layer_options){.weight = 1}; }

lk_status lk_player_add_layer(lk_player *player, const lk_layer_options *options, size_t *layer,
                              lk_error *error) {
  LK_TRY(check_layer_options(player, options, error));
  const lk_allocator *allocator = lk_allocator_of(player);
  lk_layer added = {.mask_count = options->mask_count,
                    .progress = 1,
                    .weight = options->weight,
                    .blend = options->blend};
  if (added.mask_count > 0) {
    added.mask = lk_duplicate(allocator, options->mask, added.mask_count, sizeof *added.mask);
    if (!added.mask) {
      return LK_OUT_OF_MEMORY(error);
    }
  }
  lk_layer *layers = lk_resize(allocator, player->layers, player->layer_count + 1, sizeof *layers);
  if (!layers) {
    lk_free(allocator, added.mask);
    return LK_OUT_OF_MEMORY(error);
  }
  player->layers = layers;
  *layer = player->layer_count++;
  layers[*layer] = added;
  return LK_OK;
}

size_t lk_player_layer_count(const lk_player *player) { return player->layer_count; }

lk_status lk_player_set_weight(lk_player *player, size_t layer, float weight, lk_error *error) {
  LK_TRY(check_layer(player, layer, error));
  LK_TRY(check_weight(weight, "weight", error));
  player->layers[layer].weight = weight;
  return LK_OK;
}

float lk_player_weight(const lk_player *player, size_t layer) {
  return layer < player->layer_count ? player->layers[layer].weight : 0;
}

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
    lk_playback_move(to, from->time);
  }
}

static void spread_mask(const lk_layer *layer, lk_scene *scene, float *cover) {
  const lk_ordered *order = lk_skeleton_order(scene->skeleton);
  const float unset = -1;
  for (int32_t i = 0; i < scene->skeleton->node_count; i++) {
    cover[order[i].slot] = unset;
  }
  for (size_t i = 0; i < layer->mask_count; i++) {
    if (scene_has(scene, layer->mask[i].node)) {
      cover[layer->mask[i].node.index] = layer->mask[i].weight;
    }
  }
  for (int32_t i = 0; i < scene->skeleton->node_count; i++) {
    if (cover[order[i].slot] == unset) {
      cover[order[i].slot] = order[i].parent == LK_NO_SLOT ? 0 : cover[order[i].parent];
    }
  }
}

// Also makes room for the voice in the layer. Retains nothing.
static lk_status prepare_voice(const lk_player *player, lk_layer *layer,
                               const lk_playback *playback, lk_voice *voice, lk_error *error) {
  lk_scene *scene = player->step.scene;
  const lk_allocator *allocator = lk_allocator_of(player);
  LK_TRY(check_playback(playback, error));
  LK_TRY(lk_clip_bind(playback->clip, scene, &voice->binding, error));
  set_playback(&voice->playback, playback->clip, playback);
  lk_voice *voices = lk_reserve(allocator, layer->voices, &layer->voice_capacity,
                                layer->voice_count + 1, sizeof *voices);
  if (!voices) {
    return LK_OUT_OF_MEMORY(error);
  }
  layer->voices = voices;
  voice->uses_cover = layer->mask_count > 0;
  voice->cover_count =
      LK_BLOCK * (voice->uses_cover ? lk_block_count((size_t)scene->skeleton->slot_count)
                                    : voice->binding->layout->block_count);
  voice->cover = lk_allocate(allocator, voice->cover_count, sizeof *voice->cover);
  if (!voice->cover) {
    return LK_OUT_OF_MEMORY(error);
  }
  if (voice->uses_cover) {
    spread_mask(layer, scene, voice->cover);
  }
  for (size_t i = 0; !voice->uses_cover && i < voice->cover_count; i++) {
    voice->cover[i] = 1;
  }
  return LK_OK;
}

// Leaves room for one more voice with weight, by giving the faintest one's to the loudest.
static void silence_faintest(lk_layer *layer) {
  lk_voice *faintest = NULL, *loudest = NULL;
  size_t heard = 0;
  for (size_t i = 0; i < layer->voice_count; i++) {
    lk_voice *voice = &layer->voices[i];
    if (voice->faded_from > 0) {
      heard++;
      faintest = faintest && faintest->faded_from <= voice->faded_from ? faintest : voice;
      loudest = loudest && loudest->faded_from > voice->faded_from ? loudest : voice;
    }
  }
  if (heard >= LK_MOST_VOICES) {
    loudest->faded_from += faintest->faded_from;
    faintest->faded_from = 0;
  }
}

// Takes the weights as they stand for the start of a new fade, and drops the spent voices.
static void begin_fade(const lk_allocator *allocator, lk_layer *layer, float fade) {
  for (size_t i = 0; i < layer->voice_count; i++) {
    layer->voices[i].faded_from = fade > 0 ? voice_weight(layer, i) : 0;
  }
  layer->was_full = layer_is_full(layer);
  silence_faintest(layer);
  size_t kept = 0;
  for (size_t i = 0; i < layer->voice_count; i++) {
    if (layer->voices[i].faded_from > 0 || layer->voices[i].wrote) {
      layer->voices[kept++] = layer->voices[i];
    } else {
      free_voice(allocator, &layer->voices[i]);
    }
  }
  layer->voice_count = kept;
  layer->fade_time = 0;
  layer->fade_duration = fade;
  layer->progress = fade > 0 ? 0 : 1;
}

lk_status lk_player_play(lk_player *player, size_t layer, const lk_playback *playback, float fade,
                         lk_error *error) {
  LK_TRY(check_layer(player, layer, error));
  if (!(fade >= 0) || !isfinite(fade)) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "fade must be 0 or more seconds, got %g", fade);
  }
  lk_layer *target = &player->layers[layer];
  if (!playback->clip) {
    // Asking again each frame must not put off the end of a fade-out for ever.
    if (target->is_playing || fade < target->fade_duration - target->fade_time) {
      begin_fade(lk_allocator_of(player), target, fade);
      target->is_playing = false;
    }
    return LK_OK;
  }
  lk_voice voice = {0};
  LK_TRY(prepare_voice(player, target, playback, &voice, error));
  lk_retain(voice.playback.clip); // a voice that is about to go may be all that holds it
  begin_fade(lk_allocator_of(player), target, fade);
  append_voice(target, &voice);
  lk_release(voice.playback.clip);
  target->is_playing = true;
  return LK_OK;
}

static lk_playback *current_playback(const lk_player *player, size_t layer) {
  if (layer >= player->layer_count || !player->layers[layer].is_playing) {
    return NULL;
  }
  return &player->layers[layer].voices[player->layers[layer].voice_count - 1].playback;
}

lk_playback lk_player_playback(const lk_player *player, size_t layer) {
  const lk_playback *current = current_playback(player, layer);
  return current ? *current : lk_playback_defaults();
}

lk_status lk_player_adjust(lk_player *player, size_t layer, const lk_playback *playback,
                           lk_error *error) {
  LK_TRY(check_layer(player, layer, error));
  LK_TRY(check_playback(playback, error));
  lk_playback *current = current_playback(player, layer);
  if (!current) {
    return LK_FAIL(error, LK_ERROR_STATE,
                   "the layer is playing no clip, so it has no time, speed or loop");
  }
  set_playback(current, current->clip, playback);
  return LK_OK;
}

bool lk_player_finished(const lk_player *player, size_t layer) {
  const lk_playback *current = current_playback(player, layer);
  if (!current || current->loop) {
    return !current;
  }
  return current->speed < 0 ? current->time <= 0 : current->time >= current->clip->duration;
}

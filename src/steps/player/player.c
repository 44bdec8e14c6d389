// Making a player, and copying its state.
#include "steps/player/player.h"

static void destroy_player(void *object) {
  lk_player *player = object;
  const lk_allocator *allocator = lk_allocator_of(player);
  for (size_t i = 0; i < player->layer_capacity; i++) {
    lk_layer *layer = &player->layers[i];
    lk_layer_stop(layer);
    for (size_t j = 0; j < layer->instance_capacity; j++) {
      lk_free(allocator, layer->instances[j].arcs.blocks);
    }
    lk_free(allocator, layer->instances);
    lk_free(allocator, layer->arcs.blocks);
    lk_release(layer->mask);
  }
  lk_free(allocator, player->layers);
  lk_free(allocator, player->transition.offsets.blocks);
  lk_free(allocator, player->queue.events);
  lk_free(allocator, player->queue.feet);
  lk_step_destroy(player);
}

static lk_status reserve(lk_step *step, const lk_step *other, lk_error *error) {
  const lk_player *source = (const lk_player *)other;
  lk_player *player = (lk_player *)step;
  const lk_allocator *allocator = lk_allocator_of(player);
  player->solo = NULL;
  bool ok =
      lk_player_reserve_layers(player, source->layer_count) &&
      lk_queue_reserve(allocator, &player->queue, source->queue.limit, source->queue.foot_count) &&
      lk_range_reserve(allocator, &player->transition.offsets,
                       source->transition.offsets.block_count, sizeof(lk_offset_block));
  for (size_t i = 0; ok && i < source->layer_count; i++) {
    lk_layer *to = &player->layers[i];
    const lk_layer *from = &source->layers[i];
    ok = lk_layer_reserve(allocator, to, from->instance_count) &&
         lk_layer_reserve_arcs(allocator, &to->arcs, from, i > 0 ? from->instance_count : 0);
    for (size_t j = 0; ok && j < from->instance_count; j++) {
      ok = lk_range_reserve(allocator, &to->instances[j].arcs, from->instances[j].arcs.block_count,
                            sizeof(lk_arc_block));
    }
  }
  return ok ? LK_OK : LK_OUT_OF_MEMORY(error);
}

// `to` is stopped, and has room.
static void copy_layer(lk_layer *to, const lk_layer *from) {
  lk_layer own = *to;
  *to = *from;
  to->instances = own.instances;
  to->instance_capacity = own.instance_capacity;
  to->arcs = own.arcs;
  lk_range_copy(&to->arcs, &from->arcs, sizeof(lk_arc_block));
  lk_retain(to->mask);
  lk_release(own.mask);
  for (size_t i = 0; i < from->instance_count; i++) {
    lk_clip_instance instance = from->instances[i];
    instance.arcs = to->instances[i].arcs;
    lk_range_copy(&instance.arcs, &from->instances[i].arcs, sizeof(lk_arc_block));
    instance_retain(&instance);
    to->instances[i] = instance;
  }
}

// Layers that `from` lacks stay, stopped, so that their numbers stay valid.
static void copy_state(lk_step *to, const lk_step *from) {
  const lk_player *source = (const lk_player *)from;
  lk_player *player = (lk_player *)to;
  if (player->layer_count < source->layer_count) {
    player->layer_count = source->layer_count;
  }
  for (size_t i = 0; i < player->layer_count; i++) {
    lk_layer_stop(&player->layers[i]);
    if (i < source->layer_count) {
      copy_layer(&player->layers[i], &source->layers[i]);
    }
  }
  player->next_layer = source->next_layer;
  player->revision = source->revision;
  player->has_new_blends = source->has_new_blends;
  player->has_root_motion = source->has_root_motion;
  player->root = source->root;
  player->motion = source->motion;
  lk_queue_copy(&player->queue, &source->queue);
  lk_offsets offsets = player->transition.offsets;
  lk_range_copy(&offsets, &source->transition.offsets, sizeof(lk_offset_block));
  player->transition = source->transition;
  player->transition.offsets = offsets;
}

// Clocks and fades run on.
static void reset(lk_step *step) {
  lk_transition *transition = &((lk_player *)step)->transition;
  transition->time = transition->duration;
}

static const lk_step_class player_step = {
    .update = lk_player_step, .reserve = reserve, .copy_state = copy_state, .reset = reset};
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

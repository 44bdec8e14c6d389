// Adding, masking and removing a player's layers.
#include "base/range.h"
#include "steps/player/player.h"

enum { MAX_LAYERS = 256 };

void lk_layer_stop(lk_layer *layer) {
  while (layer->instance_count > 0) {
    instance_release(&layer->instances[--layer->instance_count]);
  }
  layer->fade = (lk_fade){0};
  layer->arcs.block_count = 0;
  layer->weight = layer->first_weight;
}

bool lk_layer_reserve(const lk_allocator *allocator, lk_layer *layer, size_t count) {
  layer->instances = lk_grow(allocator, layer->instances, &layer->instance_capacity, count,
                             sizeof *layer->instances);
  return count <= layer->instance_capacity;
}

bool lk_player_reserve_layers(lk_player *player, size_t count) {
  player->layers = lk_grow(lk_allocator_of(player), player->layers, &player->layer_capacity, count,
                           sizeof *player->layers);
  return count <= player->layer_capacity;
}

bool lk_layer_reserve_arcs(const lk_allocator *allocator, lk_arcs *arcs, const lk_layer *layer,
                           size_t instance_count) {
  size_t first = layer->arcs.block_count > 0 ? layer->arcs.first_block : SIZE_MAX;
  size_t end = layer->arcs.block_count > 0 ? first + layer->arcs.block_count : 0;
  for (size_t i = 0; i < instance_count; i++) {
    const lk_layout *layout = layer->instances[i].binding->layout;
    first = layout->first_block < first ? layout->first_block : first;
    end = layout->end_block > end ? layout->end_block : end;
  }
  return first >= end || lk_range_reserve(allocator, arcs, end - first, sizeof(lk_arc_block));
}

lk_status lk_layer_prepare_arcs(const lk_allocator *allocator, lk_layer *layer, lk_error *error) {
  for (size_t i = 0; i < layer->instance_count; i++) {
    if (!include_arcs(allocator, &layer->arcs, layer->instances[i].binding)) {
      return LK_OUT_OF_MEMORY(error);
    }
  }
  return LK_OK;
}

// Gives NULL for no entries.
static lk_status create_mask(lk_scene *scene, const lk_mask_entry *entries, size_t count,
                             lk_joint_mask **out, lk_error *error) {
  for (size_t i = 0; i < count; i++) {
    LK_TRY(scene_check(scene, entries[i].node, "a node of the mask", error));
    LK_TRY(lk_check_range(entries[i].weight, "a weight in the mask", 0, 1, error));
  }
  *out = count > 0 ? lk_joint_mask_create(scene, entries, count) : NULL;
  return count > 0 && !*out ? LK_OUT_OF_MEMORY(error) : LK_OK;
}

lk_layer_options lk_layer_defaults(void) { return (lk_layer_options){.weight = 1}; }

lk_status lk_player_add_layer(lk_player *player, const lk_layer_options *options, size_t *layer,
                              lk_error *error) {
  if (player->next_layer == MAX_LAYERS) {
    return LK_FAIL(error, LK_ERROR_STATE, "a player has at most %d layers", MAX_LAYERS);
  }
  if ((unsigned)options->blend > LK_BLEND_ADD_FROM_REST) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "unknown blend %d", (int)options->blend);
  }
  LK_TRY(lk_check_range(options->weight, "weight", 0, 1, error));
  lk_joint_mask *mask = NULL;
  LK_TRY(create_mask(player->step.scene, options->mask, options->mask_count, &mask, error));
  if (!lk_player_reserve_layers(player, player->next_layer + 1)) {
    lk_release(mask);
    return LK_OUT_OF_MEMORY(error);
  }
  player->solo = NULL;
  lk_layer *added = &player->layers[player->next_layer];
  lk_release(added->mask);
  added->mask = mask;
  added->blend = options->blend;
  added->first_weight = options->weight;
  lk_layer_stop(added);
  *layer = player->next_layer++;
  player->layer_count += *layer == player->layer_count;
  return LK_OK;
}

// The channels that a layer gives up must return to rest. A transition sees to that, even if it has
// no time left.
static lk_status let_go_of_channels(lk_player *player, lk_error *error) {
  const lk_transition *transition = &player->transition;
  return lk_player_inertialize(player, (float)fmax(transition->duration - transition->time, 0),
                               error);
}

lk_status lk_player_set_mask(lk_player *player, size_t layer, const lk_mask_entry *entries,
                             size_t count, lk_error *error) {
  LK_TRY(player_check_layer(player, layer, error));
  lk_layer *target = &player->layers[layer];
  lk_joint_mask *mask = NULL;
  LK_TRY(create_mask(player->step.scene, entries, count, &mask, error));
  // Looking at the pose as it is frees the arcs of a layer that plays alone, so that comes first.
  lk_status status = let_go_of_channels(player, error);
  status = status == LK_OK ? lk_layer_prepare_arcs(lk_allocator_of(player), target, error) : status;
  if (status != LK_OK) {
    lk_release(mask);
    return status;
  }
  lk_release(target->mask);
  target->mask = mask;
  player->has_new_blends = true;
  return LK_OK;
}

lk_status lk_player_remove_layer(lk_player *player, size_t layer, lk_error *error) {
  LK_TRY(player_check_layer(player, layer, error));
  if (layer == 0) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "the first layer cannot be removed; stop it instead");
  }
  LK_TRY(let_go_of_channels(player, error));
  lk_layer removed = player->layers[layer];
  lk_layer_stop(&removed);
  memmove(player->layers + layer, player->layers + layer + 1,
          (--player->layer_count - layer) * sizeof removed);
  player->layers[player->layer_count] = removed; // which keeps its memory for the next
  player->next_layer -= layer < player->next_layer;
  player->has_new_blends = true;
  return LK_OK;
}

lk_status lk_player_set_weight(lk_player *player, size_t layer, float weight, lk_error *error) {
  LK_TRY(player_check_layer(player, layer, error));
  LK_TRY(lk_check_range(weight, "weight", 0, 1, error));
  lk_layer *target = &player->layers[layer];
  if (weight != target->weight) {
    LK_TRY(lk_layer_prepare_arcs(lk_allocator_of(player), target, error));
    player->solo = NULL;
    player->has_new_blends |= target->weight == 0 || target->weight == 1;
    target->weight = weight;
  }
  return LK_OK;
}

size_t lk_player_layer_count(const lk_player *player) { return player->layer_count; }

float lk_player_weight(const lk_player *player, size_t layer) {
  return layer < player->layer_count ? player->layers[layer].weight : 0;
}

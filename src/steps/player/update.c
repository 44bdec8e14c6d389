// A player's frame: advance, sample, blend, commit.
#include "clip/sample.h"
#include "steps/player/frame.h"

static void advance(lk_player *player, float dt) {
  for (lk_layer *layer = player->layers; layer < player->layers + player->layer_count; layer++) {
    layer->fade.time += dt;
    for (size_t i = 0; i < layer->instance_count; i += group_size(&layer->instances[i])) {
      if (layer->instances[i].space) {
        lk_space_advance(&layer->instances[i], dt);
      } else {
        instance_advance(&layer->instances[i], dt);
      }
    }
  }
}

static bool is_lost(const lk_scene *scene, lk_node node) {
  return !node_is_none(node) && !scene_has(scene, node);
}

// Whether the instance has weight, is about to gain it, or has just lost it. In the last case it
// is blended once more, at no weight, which returns its channels to rest.
static bool is_active(const lk_layer *layer, size_t index, bool counts_rising) {
  return layer->instances[index].had_weight || layer->weight * fade_weight(layer, index, 0) > 0 ||
         (counts_rising && layer->weight * fade_weight(layer, index, INFINITY) > 0);
}

// An additive layer's clip gives its difference from the reference.
static void sample_instance(const lk_player_frame *f, const lk_layer *layer, size_t index,
                            lk_pose_buffer *pose) {
  const lk_clip_instance *instance = &layer->instances[index];
  const lk_binding *binding = instance->binding;
  lk_sample_job job = {binding->layout,
                       layer->mask,
                       (float)instance->playback.time,
                       layer->weight * fade_weight(layer, index, f->ahead),
                       instance->is_odd_lap,
                       f->resting};
  if (f->ahead != 0) {
    lk_moment moment = lk_instance_ahead(instance, f->ahead);
    job.time = (float)moment.time;
    job.is_odd_lap ^= is_odd(moment.laps);
  }
  pose_clear(pose, f->scene, f->first_block, f->end_block);
  LK_KERNEL(f->scene->isa, lk_sample_to_pose)(&job, pose);
  if (layer->blend != LK_BLEND_OVERRIDE) {
    lk_pose_buffer reference;
    pose_clear(&reference, f->scene, f->first_block, f->end_block);
    if (layer->blend == LK_BLEND_ADD_FROM_START) {
      job = (lk_sample_job){.layout = binding->layout, .mask = layer->mask, .resting = f->resting};
      LK_KERNEL(f->scene->isa, lk_sample_to_pose)(&job, &reference);
    }
    LK_KERNEL(f->scene->isa, lk_pose_subtract)(pose, &reference);
  }
  for (size_t i = 0; instance->lost_nodes && i < binding->node_count; i++) {
    if (is_lost(f->scene, binding->nodes[i])) {
      pose_drop_joint(pose, node_slot(binding->nodes[i]));
    }
  }
}

// Averages the layer's clips into `average`. False if it has none to show.
static bool average_layer(const lk_player_frame *f, lk_layer *layer, lk_pose_buffer *average) {
  lk_pose_buffer later, *sampled = average;
  for (size_t i = 0; i < layer->instance_count; i++) {
    if (is_active(layer, i, f->chooses_arcs || f->ahead != 0)) {
      lk_blend_job job = {LK_POSE_AVERAGE, &layer->instances[i].arcs, f->chooses_arcs};
      sample_instance(f, layer, i, sampled);
      // The first clip has nothing to be averaged with, but keeps the signs that its fade gave it.
      if (sampled != average || job.arcs->block_count > 0) {
        LK_KERNEL(f->scene->isa, lk_pose_blend)(average, sampled, &job);
      }
      sampled = &later;
    }
  }
  return sampled != average;
}

// Starting from rest is what keeps part weights and additions from feeding on their own output.
void lk_player_blend(lk_player *player, const lk_player_frame *f, lk_pose_buffer *pose) {
  lk_pose_buffer above;
  pose_clear(pose, f->scene, f->first_block, f->end_block);
  for (lk_layer *layer = player->layers; layer < player->layers + player->layer_count; layer++) {
    // The first layer always overrides, and has only the rest pose below it.
    lk_pose_buffer *average = layer == player->layers ? pose : &above;
    lk_blend_job job = {layer->blend == LK_BLEND_OVERRIDE ? LK_POSE_OVERRIDE : LK_POSE_ADD,
                        &layer->arcs, f->chooses_arcs};
    if (average_layer(f, layer, average)) {
      LK_KERNEL(f->scene->isa, lk_pose_blend)(pose, average, &job);
    }
  }
  const lk_transition *transition = &player->transition;
  if (transition->stage == LK_TRANSITION_RUNNING) {
    lk_decay decay = decay_at(transition->time + f->ahead, transition->duration);
    LK_KERNEL(f->scene->isa, lk_pose_offset)(pose, &transition->offsets, decay);
  }
}

static void blend_all_blocks(lk_player *player, lk_player_frame f) {
  for (; f.first_block < f.end_block; f.first_block += LK_POSE_BLOCKS) {
    lk_pose_buffer pose;
    lk_player_blend(player, &f, &pose);
    if (!f.chooses_arcs) {
      LK_KERNEL(f.scene->isa, lk_pose_commit)(&pose, f.scene);
    }
  }
}

// After nodes have come or gone, or the rest pose has changed.
static void revise(lk_player *player) {
  const lk_scene *scene = player->step.scene;
  for (lk_layer *layer = player->layers; layer < player->layers + player->layer_count; layer++) {
    for (size_t i = 0; i < layer->instance_count; i++) {
      lk_clip_instance *instance = &layer->instances[i];
      for (size_t j = 0; j < instance->binding->node_count; j++) {
        instance->lost_nodes |= is_lost(scene, instance->binding->nodes[j]);
      }
      instance->departures = lk_binding_departures(instance->binding, scene);
    }
  }
  lk_offsets_drop_lost(&player->transition.offsets, scene);
  player->revision = scene->revision;
}

static void widen(lk_player_frame *f, size_t first_block, size_t end_block) {
  f->first_block = first_block < f->first_block ? first_block : f->first_block;
  f->end_block = end_block > f->end_block ? end_block : f->end_block;
}

static void include_instance(lk_player_frame *f, const lk_clip_instance *instance) {
  widen(f, instance->binding->layout->first_block, instance->binding->layout->end_block);
  for (size_t channel = 0; channel < LK_CHANNELS; channel++) {
    f->resting.bits[channel] &= instance->lost_nodes ? 0 : ~instance->departures.bits[channel];
  }
}

lk_player_frame lk_player_plan(lk_player *player) {
  lk_player_frame f = {.scene = player->step.scene,
                       .first_block = SIZE_MAX,
                       .resting = {{UINT32_MAX, UINT32_MAX, UINT32_MAX}}};
  if (player->revision != f.scene->revision) {
    revise(player);
  }
  size_t active = 0;
  if (player->transition.stage != LK_TRANSITION_NONE) {
    const lk_offsets *offsets = &player->transition.offsets;
    if (offsets->block_count > 0) {
      widen(&f, offsets->first_block, offsets->first_block + offsets->block_count);
    }
    f.resting = (lk_block_set){{0}};
    active++;
  }
  lk_layer *solo_layer = NULL;
  lk_clip_instance *solo = NULL;
  for (lk_layer *layer = player->layers; layer < player->layers + player->layer_count; layer++) {
    for (size_t i = 0; i < layer->instance_count; i++) {
      if (is_active(layer, i, true)) {
        solo = &layer->instances[i];
        include_instance(&f, solo);
        bool is_opaque = layer->blend == LK_BLEND_OVERRIDE && !layer->mask && layer->weight == 1 &&
                         layer->fade.rising > 0 && layer->fade.time >= layer->fade.duration;
        solo_layer = ++active == 1 && is_opaque && !solo->lost_nodes ? layer : NULL;
      }
    }
  }
  player->solo = solo_layer ? solo : NULL;
  if (solo_layer) {
    solo->had_weight = true;
    solo_layer->arcs.block_count = 0;
    // The other clips of a blend space may come back at any time, with no chance to allocate.
    solo->arcs.block_count = solo->space ? solo->arcs.block_count : 0;
  } else if (player->has_new_blends) {
    // Choosing before time moves makes the arcs the same at any frame rate.
    lk_player_frame choosing = f;
    choosing.chooses_arcs = true;
    blend_all_blocks(player, choosing);
    player->has_new_blends = false;
  }
  return f;
}

static void blend_frame(lk_player *player, lk_player_frame f, float dt) {
  lk_transition *transition = &player->transition;
  if (transition->stage == LK_TRANSITION_ASKED) {
    lk_player_start_transition(player);
  }
  advance(player, dt);
  transition->time += dt;
  blend_all_blocks(player, f);
  bool is_over = transition->time >= transition->duration;
  if (is_over) {
    transition->stage = LK_TRANSITION_NONE;
    transition->time = transition->duration = 0;
    transition->offsets.block_count = 0;
  }
  for (lk_layer *layer = player->layers; layer < player->layers + player->layer_count; layer++) {
    for (size_t i = 0; i < layer->instance_count; i++) {
      layer->instances[i].had_weight = layer->weight * fade_weight(layer, i, 0) > 0;
      layer->instances[i].lingering = is_over ? 0 : layer->instances[i].lingering;
    }
  }
}

lk_status lk_player_step(lk_step *step, float dt, lk_error *error) {
  lk_player *player = (lk_player *)step;
  // Root motion and events look ahead over the frame, before its time has passed.
  LK_TRY(player->has_root_motion ? lk_player_move_root(player, dt, error) : LK_OK);
  if (player->queue.limit > 0) {
    lk_player_queue_events(player, dt);
  }
  if (!player->solo || player->revision != step->scene->revision) {
    lk_player_frame f = lk_player_plan(player);
    if (!player->solo) {
      blend_frame(player, f, dt);
      return LK_OK;
    }
  }
  // One clip needs no buffer, and if there are no other layers, nothing else to be advanced.
  if (player->layer_count == 1 && !player->solo->space) {
    instance_advance(player->solo, dt);
  } else {
    advance(player, dt);
  }
  lk_binding_sample(player->solo->binding, (float)player->solo->playback.time, step->scene);
  return LK_OK;
}

lk_status lk_player_update(lk_player *player, float dt, lk_error *error) {
  LK_TRY(lk_check_dt(dt, error));
  return lk_player_step(&player->step, dt, error);
}

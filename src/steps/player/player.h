// A player's state. play.c and layers.c change it, and update.c turns it into poses.
#pragma once

#include "clip/binding.h"
#include "clip/root_path.h"
#include "pose/blend.h"
#include "pose/mask.h"
#include "pose/offsets.h"
#include "steps/player/blend_space.h"
#include "steps/player/events.h"
#include "steps/step.h"

#include <float.h>

// One playing of a clip. A blend space plays as a group of them, one for each of its clips, which
// stand together in their layer and fade as one. A clip on its own is a group of one.
typedef struct lk_clip_instance {
  lk_playback playback;    // its clip is retained
  lk_binding *binding;     // retained
  lk_root_path *path;      // retained; NULL if it has no root motion
  float faded_from;        // its group's weight when the layer's fade began
  float share;             // of its group's weight
  float lingering;         // its curves' weight when the player's transition began
  bool had_weight;         // in the last update, so its channels have yet to return to rest
  bool lost_nodes;         // some of the binding's have been destroyed
  bool is_odd_lap;         // of a loop
  bool is_fresh;           // no frame has ended at its time, so a mark there is yet to come
  lk_block_set departures; // from the rest pose at the player's `revision`
  lk_arcs arcs;            // from the layer's earlier instances to this one

  lk_blend_space *space; // retained; NULL for a clip on its own
  size_t member, cycle;  // its place in the group, and which of its clip's cycles it is in
  bool has_wrapped;      // in that cycle, its clip has started again
  float pace;            // its weight in the length of the group's cycle
  // The first of a group keeps these.
  float parameter[2];
  double phase;
  size_t leader; // the member whose marks count
} lk_clip_instance;

// A time in a clip, some number of loops on.
typedef struct lk_moment {
  double time, laps;
} lk_moment;

// A linear cross-fade from the weights that a layer's instances had when it began.
typedef struct lk_fade {
  double time, duration; // seconds
  size_t rising;         // the size of the last group, which it leads to; 0 if it leads to nothing
} lk_fade;

typedef struct lk_layer {
  lk_clip_instance *instances; // those past the count keep their memory for the next
  size_t instance_count, instance_capacity;
  lk_fade fade;
  lk_joint_mask *mask; // retained; NULL for every joint
  lk_arcs arcs;        // from the layers below to this one
  float weight, first_weight;
  lk_blend blend;
} lk_layer;

typedef struct lk_transition {
  enum { LK_TRANSITION_NONE, LK_TRANSITION_ASKED, LK_TRANSITION_RUNNING } stage;
  double time, duration; // seconds; both 0 when there is none
  lk_offsets offsets;
} lk_transition;

struct lk_player {
  lk_step step;
  lk_layer *layers;
  size_t layer_count, layer_capacity;
  size_t next_layer; // below `layer_count` after restoring a state that had fewer layers
  lk_clip_instance
      *solo;         // set by an update when one instance is all there is to play, until any change
  uint32_t revision; // of the scene, when destroyed nodes were last looked for
  bool has_new_blends; // whose arcs the next update must choose
  bool has_root_motion;
  lk_event_queue queue;
  lk_transition transition;
  lk_root_motion_options root;
  lk_root_motion motion; // of the last update
};

static inline size_t group_size(const lk_clip_instance *instance) {
  return instance->space ? instance->space->count : 1;
}

static inline size_t heaviest_member(const lk_clip_instance *first) {
  size_t heaviest = 0;
  for (size_t i = 1; i < group_size(first); i++) {
    heaviest = first[i].share > first[heaviest].share ? i : heaviest;
  }
  return heaviest;
}

static inline bool keeps_in_step(const lk_clip_instance *instance) {
  return instance->space && instance->space->members[instance->member].cycle_count > 0;
}

static inline bool is_rising(const lk_layer *layer, size_t index) {
  return index + layer->fade.rising >= layer->instance_count;
}

// The weight of an instance's group within its layer, `ahead` seconds from now.
static inline float group_weight(const lk_layer *layer, size_t index, float ahead) {
  const lk_fade *fade = &layer->fade;
  double time = fade->time + ahead > 0 ? fade->time + ahead : 0;
  float progress = time < fade->duration ? (float)(time / fade->duration) : 1;
  return layer->instances[index].faded_from * (1 - progress) +
         (is_rising(layer, index) ? progress : 0);
}

// Likewise for the instance itself.
static inline float fade_weight(const lk_layer *layer, size_t index, float ahead) {
  return layer->instances[index].share * group_weight(layer, index, ahead);
}

// The weight of its curves and root motion, with its layer's. A transition's offsets do not cover
// those, so they cross-fade as the offsets die away.
static inline float curve_weight(const lk_player *player, const lk_layer *layer, size_t index,
                                 float ahead) {
  float weight = layer->weight * fade_weight(layer, index, ahead);
  float left = decay_at(player->transition.time + ahead, player->transition.duration).of_value;
  return left == 0 ? weight : weight + (layer->instances[index].lingering - weight) * left;
}

// These make room for a binding's blocks, and give false when memory runs out.
static inline bool include_arcs(const lk_allocator *allocator, lk_arcs *arcs,
                                const lk_binding *binding) {
  return lk_range_include(allocator, arcs, binding->layout->first_block, binding->layout->end_block,
                          sizeof(lk_arc_block));
}

static inline bool include_offsets(lk_player *player, const lk_binding *binding) {
  return lk_range_include(lk_allocator_of(player), &player->transition.offsets,
                          binding->layout->first_block, binding->layout->end_block,
                          sizeof(lk_offset_block));
}

static inline void instance_retain(const lk_clip_instance *instance) {
  lk_retain(instance->path);
  lk_retain(instance->binding);
  lk_retain(instance->playback.clip);
  lk_retain(instance->space);
}

static inline void instance_release(const lk_clip_instance *instance) {
  lk_release(instance->path);
  lk_release(instance->binding);
  lk_release(instance->playback.clip);
  lk_release(instance->space);
}

static inline lk_status player_check_layer(const lk_player *player, size_t layer, lk_error *error) {
  if (layer >= player->layer_count) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "layer must be below %zu, got %zu",
                   player->layer_count, layer);
  }
  return LK_OK;
}

// These give false when memory runs out.
bool lk_player_reserve_layers(lk_player *player, size_t count);
bool lk_layer_reserve(const lk_allocator *allocator, lk_layer *layer, size_t instance_count);
// Gives `arcs` room for the layer's own and for those that its first instances may come to need.
// Every layer above the first keeps that room, so that changing its weight never allocates: a
// locomotion does so on a crowd's threads, where the allocator must not be called.
bool lk_layer_reserve_arcs(const lk_allocator *allocator, lk_arcs *arcs, const lk_layer *layer,
                           size_t instance_count);
// A layer needs arcs only once the layers below can show through it.
lk_status lk_layer_prepare_arcs(const lk_allocator *allocator, lk_layer *layer, lk_error *error);
void lk_layer_stop(lk_layer *layer);

// Gives the instance the binding and the path of `clip`, borrowed. If it `may_travel`, and the
// player has root motion, they are those of its copy in place.
lk_status lk_player_bind(const lk_player *player, lk_blend blend, lk_clip *clip, bool may_travel,
                         lk_clip_instance *instance, lk_error *error);
// Works out the root motion of the next `dt` seconds, and applies it.
lk_status lk_player_move_root(lk_player *player, float dt, lk_error *error);
lk_status lk_player_step(lk_step *step, float dt, lk_error *error);

// Goes to `time`, wrapped or clamped into the clip. Gives the number of laps that it took off.
double lk_playback_seek(lk_playback *playback, double time);
// Where the instance will be in `seconds`, exactly as an update would leave it.
lk_moment lk_instance_ahead(const lk_clip_instance *instance, double seconds);
// These take the first instance of a blend space. A phase outside 0 to 1 is in another cycle.
double lk_space_phase_ahead(const lk_clip_instance *first, double seconds);
void lk_space_seek(lk_clip_instance *first, double phase);
void lk_space_advance(lk_clip_instance *first, float dt);

// Moves on by `seconds` at its speed, and gives the number of laps.
static inline double playback_advance(lk_playback *playback, double seconds) {
  double change = seconds * playback->speed;
  return change != 0 ? lk_playback_seek(playback, playback->time + change) : 0;
}

static inline bool is_odd(double laps) { return laps != 0 && fmod(laps, 2) != 0; }

// For an instance that runs at its own rate.
static inline void instance_advance(lk_clip_instance *instance, float dt) {
  instance->is_odd_lap ^= is_odd(playback_advance(&instance->playback, dt));
}

// Inertialized transitions. The old motion is sampled when one is asked for, and the new at the
// next update, so a player remembers no poses, and one that makes no transition pays nothing for
// them.
#include "base/range.h"
#include "steps/player/frame.h"
#include "steps/player/tuning.h"

typedef void pose_reader(lk_offsets *offsets, const lk_scene *scene, const lk_pose_buffer poses[3],
                         float interval);

// Gives `read` three poses of the offsets' blocks, of which the first is `first` intervals ahead.
static void probe(lk_player *player, int first, pose_reader *read) {
  lk_offsets *offsets = &player->transition.offsets;
  lk_player_frame f = {.scene = player->step.scene,
                       .first_block = offsets->first_block,
                       .end_block = offsets->first_block + offsets->block_count};
  for (; f.first_block < f.end_block; f.first_block += LK_POSE_BLOCKS) {
    lk_pose_buffer poses[3];
    for (int i = 0; i < 3; i++) {
      f.ahead = (float)(first + i) * PLAYER_PROBE_INTERVAL;
      lk_player_blend(player, &f, &poses[i]);
    }
    read(offsets, f.scene, poses, PLAYER_PROBE_INTERVAL);
  }
}

static lk_status capture(lk_player *player, lk_error *error) {
  lk_transition *transition = &player->transition;
  size_t had = transition->offsets.block_count;
  for (lk_layer *layer = player->layers; layer < player->layers + player->layer_count; layer++) {
    for (size_t i = 0; i < layer->instance_count; i++) {
      if (!include_offsets(player, layer->instances[i].binding)) {
        transition->offsets.block_count = had > 0 ? transition->offsets.block_count : 0;
        return LK_OUT_OF_MEMORY(error);
      }
    }
  }
  lk_player_plan(player);
  probe(player, -1, lk_offsets_capture);
  for (lk_layer *layer = player->layers; layer < player->layers + player->layer_count; layer++) {
    for (size_t i = 0; i < layer->instance_count; i++) {
      float weight = curve_weight(player, layer, i, 0);
      layer->instances[i].lingering = weight > PLAYER_LEAST_LINGERING ? weight : 0;
    }
  }
  return LK_OK;
}

lk_status lk_player_inertialize(lk_player *player, float seconds, lk_error *error) {
  LK_TRY(lk_check_range(seconds, "transition", 0, PLAYER_LONGEST_TRANSITION, error));
  lk_transition *transition = &player->transition;
  LK_TRY(transition->stage == LK_TRANSITION_ASKED ? LK_OK : capture(player, error));
  transition->stage = LK_TRANSITION_ASKED;
  transition->time = 0;
  transition->duration = seconds;
  player->solo = NULL;
  return LK_OK;
}

void lk_player_start_transition(lk_player *player) {
  probe(player, 0, lk_offsets_measure);
  player->transition.stage = LK_TRANSITION_RUNNING;
}

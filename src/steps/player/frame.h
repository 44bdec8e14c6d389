// Blending a player's layers into a pose, for an update or for the start of a transition.
#pragma once

#include "steps/player/player.h"

typedef struct lk_player_frame {
  lk_scene *scene;
  size_t first_block, end_block; // that are yet to be posed
  bool chooses_arcs;             // in a pass that leaves the scene alone
  float ahead;                   // seconds from now
  lk_block_set resting;          // channels that need no blending, since no clip moves them
} lk_player_frame;

// Finds the blocks to pose, and sets `solo` if one clip alone decides them. Otherwise it chooses
// the arcs of any new blends.
lk_player_frame lk_player_plan(lk_player *player);
// Fills the pose with as many of the frame's blocks as it holds.
void lk_player_blend(lk_player *player, const lk_player_frame *f, lk_pose_buffer *pose);
// Measures a new transition's offsets from what the player now plays.
void lk_player_start_transition(lk_player *player);

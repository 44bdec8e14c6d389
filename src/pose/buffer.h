// A pose as a value: local transforms apart from any scene, in structure-of-arrays (SoA) form.
#pragma once

#include "limbik/clip.h"
#include "scene/scene.h"

#include <string.h>

enum {
  LK_CHANNELS = 3,
  LK_POSE_BLOCKS = 16, // 128 joints, in a buffer small enough for the stack
  // Marking a whole scene stale costs less than marking some nodes, unless it is this much larger.
  LK_LARGE_SCENE = 8
};

// The positions, the rotations or the scales of one block's joints.
typedef struct lk_soa_channel {
  float rows[4][LK_BLOCK];
  float weight[LK_BLOCK]; // how much each joint's value counts in a blend, from 0 to 1
} lk_soa_channel;

// Some channels of some blocks. Blocks that are 32 apart share a bit, so it may hold too many.
typedef struct lk_block_set {
  uint32_t bits[LK_CHANNELS];
} lk_block_set;

static inline uint32_t block_set_bit(size_t block) { return 1U << block % 32; }

// Some channels of some of the joints in a range of a scene's blocks. The others are at rest, with
// no weight. A larger skeleton takes several buffers, or one for each range in turn.
typedef struct lk_pose_buffer {
  size_t first_block, block_count;
  const lk_block *rest;                       // the scene's, from `first_block` on
  uint8_t lanes[LK_CHANNELS][LK_POSE_BLOCKS]; // a bit for each joint that has the channel
  // Likewise for channels that every pose of the blend has at rest. They need no values.
  uint8_t resting_lanes[LK_CHANNELS][LK_POSE_BLOCKS];
  _Alignas(LK_ALIGNMENT) lk_soa_channel channels[LK_POSE_BLOCKS][LK_CHANNELS];
} lk_pose_buffer;

static inline size_t channel_width(lk_channel channel) { return channel == LK_ROTATION ? 4 : 3; }

static inline float *block_rows(const lk_block *block, lk_channel channel) {
  static const size_t offsets[] = {offsetof(lk_block, position), offsetof(lk_block, rotation),
                                   offsetof(lk_block, scale)};
  return (float *)((const char *)block + offsets[channel]);
}

// For reading. `block` counts from the pose's first.
static inline const float *pose_rows(const lk_pose_buffer *pose, size_t block, lk_channel channel) {
  return pose->lanes[channel][block] ? (const float *)pose->channels[block][channel].rows
                                     : block_rows(&pose->rest[block], channel);
}

// Makes the pose empty, for as many of the blocks from `first` up to `end` as it can hold.
static inline void pose_clear(lk_pose_buffer *pose, const lk_scene *scene, size_t first,
                              size_t end) {
  pose->first_block = first;
  pose->block_count = end - first < LK_POSE_BLOCKS ? end - first : LK_POSE_BLOCKS;
  pose->rest = scene->topology->rest + first;
  memset(pose->lanes, 0, sizeof pose->lanes);
  memset(pose->resting_lanes, 0, sizeof pose->resting_lanes);
}

// The number of blocks to visit for a channel: none if no joint has it, as is usual for scales.
static inline size_t pose_blocks_with(const lk_pose_buffer *pose, lk_channel channel) {
  static const uint8_t none[LK_POSE_BLOCKS] = {0};
  return memcmp(pose->lanes[channel], none, sizeof none) == 0 ? 0 : pose->block_count;
}

// Returns a joint to rest, and leaves it out of the blends and the commit that follow.
static inline void pose_drop_joint(lk_pose_buffer *pose, int32_t slot) {
  size_t block = block_of(slot) - pose->first_block;
  for (size_t channel = 0; block < pose->block_count && channel < LK_CHANNELS; channel++) {
    lk_soa_channel *values = &pose->channels[block][channel];
    const float *rest = block_rows(&pose->rest[block], channel) + lane_of(slot);
    for (size_t i = 0; i < channel_width(channel); i++) {
      values->rows[i][lane_of(slot)] = rest[i * LK_BLOCK];
    }
    values->weight[lane_of(slot)] = 0;
    pose->lanes[channel][block] &= ~(1U << lane_of(slot));
  }
}

// Writes the channels that the pose has to the scene, where solvers take them as new input.
LK_DECLARE_KERNEL(void, lk_pose_commit, (const lk_pose_buffer *pose, lk_scene *scene));

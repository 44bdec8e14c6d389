// Kernels that sample a layout. They write only the channels that it animates.
#pragma once

#include "clip/layout.h"
#include "pose/mask.h"

typedef struct lk_sample_job {
  const lk_layout *layout;
  const lk_joint_mask
      *mask; // scales the weight, and leaves out joints of none; NULL for every joint
  float time, weight;
  // On every second lap of a loop. It keeps a spinning joint's quaternion from changing sign as the
  // clip starts again.
  bool is_odd_lap;
  lk_block_set resting; // channels that only gain `resting_lanes`
} lk_sample_job;

LK_DECLARE_KERNEL(void, lk_sample_to_pose, (const lk_sample_job *job, lk_pose_buffer *pose));
// Straight into a scene's blocks, which the caller marks stale.
LK_DECLARE_KERNEL(void, lk_sample_to_scene, (const lk_layout *layout, float time, lk_block *local));

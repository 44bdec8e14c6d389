// The kernels that blend poses, and commit them to a scene.
#include "math/wide_slerp.h"
#include "pose/blend.h"
#include "pose/rows.h"
#include "pose/tuning.h"

#include <float.h>

LK_INLINE wide_mask is_positive(wide x) { return wide_less(wide_splat(0), x); }
LK_INLINE wide_mask is_negative(wide x) { return wide_less(x, wide_splat(0)); }

// Past half a turn, slerp's weights for the shorter arc lead along the longer one. Unlike a true
// slerp, this comes back to the two rotations as they meet again after a whole turn. Only at equal
// weights do they then cancel, and the joint stays where it was.
LK_INLINE wide_quat finish_longer_arc(wide_quat from, wide_quat sum, lk_arc_block *arcs,
                                      size_t lane) {
  float *last = (float *)arcs->result + lane;
  wide_quat held =
      wquat_select(is_negative(wide_load(arcs->cosine + lane)), load_rows(last, LK_ROTATION), from);
  sum = wquat_unit(
      wquat_select(wide_less(wquat_dot(sum, sum), wide_splat(CANCELLED_SQUARED)), held, sum));
  store_rows(last, LK_ROTATION, sum);
  return sum;
}

// Gives the lanes in which the second quaternion is to be negated.
LK_INLINE wide_mask choose_arcs(wide cosine, lk_arc_block *arcs, size_t lane) {
  wide last = wide_load(arcs->cosine + lane);
  wide_mask is_uncut = wide_less(wide_abs(wide_abs(cosine) + last), wide_splat(CUT_COSINE));
  wide_mask negates = is_negative(cosine) ^ (is_negative(last) & is_uncut);
  wide_store_mask(arcs->negates + lane, negates);
  return negates;
}

// Exactly `from` at a share of 0, and `to` at 1, though perhaps with the other sign.
LK_INLINE wide_quat turn_towards(wide_quat from, wide_quat to, wide share, lk_arc_block *arcs,
                                 size_t lane, bool chooses) {
  wide_mask partial = is_positive(share) & wide_less(share, wide_splat(1));
  wide_mask negates = !arcs     ? partial & is_negative(wquat_dot(from, to))
                      : chooses ? choose_arcs(wquat_dot(from, to), arcs, lane)
                                : wide_load_mask(arcs->negates + lane);
  to = wide_any(negates) ? negate_where(negates, to) : to;
  wide longer_cosine = wide_splat(0);
  if (wide_any(partial)) {
    wide cosine = wquat_dot(from, to);
    wide_quat sum = wquat_slerp(from, to, wide_abs(cosine), share);
    wide_mask longer = partial & is_negative(cosine);
    if (arcs && wide_any(longer)) {
      sum = wquat_select(longer, finish_longer_arc(from, sum, arcs, lane), sum);
      longer_cosine = wide_select(longer, cosine, longer_cosine);
    }
    to = wide_all(partial) ? sum : wquat_select(partial, sum, to);
  }
  if (arcs) {
    wide_store(arcs->cosine + lane, longer_cosine);
  }
  return wide_all(is_positive(share)) ? to : wquat_select(is_positive(share), to, from);
}

LK_INLINE wide_quat blend_values(wide_quat below, wide_quat value, wide share, lk_channel channel,
                                 lk_blend_job job, lk_arc_block *arcs, size_t lane) {
  if (job.operation != LK_POSE_ADD) {
    return channel == LK_ROTATION ? turn_towards(below, value, share, arcs, lane, job.chooses_arcs)
                                  : wquat_select(wide_less(share, wide_splat(1)),
                                                 wquat_lerp(below, value, share), value);
  }
  if (channel == LK_ROTATION) {
    wide_quat turn = turn_towards(no_rotation(), value, share, arcs, lane, job.chooses_arcs);
    return wquat_select(is_positive(share), wquat_unit(wquat_mul(below, turn)), below);
  }
  if (channel == LK_SCALE) {
    value = (wide_quat){below.x * value.x, below.y * value.y, below.z * value.z, value.w};
  }
  return wquat_add(below, wquat_scale(value, share));
}

// Whether blending these lanes into an empty pose would just copy them.
LK_INLINE bool is_opaque(const lk_soa_channel *from, uint8_t lanes, const lk_arc_block *arcs,
                         size_t lane) {
  wide_mask changes =
      wide_less(wide_load(from->weight + lane), wide_splat(FULL_WEIGHT)) & lane_mask(lanes, lane);
  if (arcs) {
    changes |= wide_load_mask(arcs->negates + lane) | is_negative(wide_load(arcs->cosine + lane));
  }
  return !wide_any(changes);
}

LK_INLINE void blend_channel(lk_pose_buffer *pose, const lk_pose_buffer *other, lk_channel channel,
                             lk_blend_job job) {
  const lk_arcs range = *job.arcs;
  const wide one = wide_splat(1);
  size_t in_arcs = pose->first_block - range.first_block;
  bool in_place = job.operation != LK_POSE_ADD && pose == other;
  for (size_t block = 0, count = pose_blocks_with(other, channel); block < count;
       block++, in_arcs++) {
    uint8_t lanes = other->lanes[channel][block];
    if (!lanes) {
      continue;
    }
    lk_arc_block *arcs = channel == LK_ROTATION && in_arcs < range.block_count
                             ? (lk_arc_block *)range.blocks + in_arcs
                             : NULL;
    const lk_soa_channel *from = &other->channels[block][channel];
    lk_soa_channel *to = &pose->channels[block][channel];
    for (size_t lane = 0; lane < LK_BLOCK; lane += LK_LANES) {
      if (in_place && !job.chooses_arcs && is_opaque(from, lanes, arcs, lane)) {
        continue;
      }
      wide weight = wide_load(from->weight + lane);
      wide share = wide_select(wide_less(weight, wide_splat(FULL_WEIGHT)), weight, one);
      if (job.operation == LK_POSE_AVERAGE) {
        wide before = in_place ? wide_splat(0) : pose_weight(pose, block, channel, lane);
        share = wide_select(is_positive(before),
                            weight / wide_max(before + weight, wide_splat(FLT_MIN)), one);
        wide_store(to->weight + lane, before + weight);
      }
      const float *below =
          in_place ? block_rows(&pose->rest[block], channel) : pose_rows(pose, block, channel);
      wide_quat value = load_rows((const float *)from->rows + lane, channel);
      value =
          blend_values(load_rows(below + lane, channel), value, share, channel, job, arcs, lane);
      store_rows((float *)to->rows + lane, channel, value);
    }
    pose->lanes[channel][block] |= lanes;
  }
}

// Passing on the operation and the channel as constants leaves the compiler nothing to test.
LK_INLINE void blend(lk_pose_buffer *pose, const lk_pose_buffer *other, lk_blend_job job,
                     lk_blend_operation operation) {
  job.operation = operation;
  blend_channel(pose, other, LK_POSITION, job);
  blend_channel(pose, other, LK_ROTATION, job);
  blend_channel(pose, other, LK_SCALE, job);
}

void LK_WIDE(lk_pose_blend)(lk_pose_buffer *pose, const lk_pose_buffer *other,
                            const lk_blend_job *job) {
  uint8_t resting[sizeof pose->resting_lanes];
  memcpy(resting, other->resting_lanes, sizeof resting);
  for (size_t i = 0; i < sizeof resting; i++) {
    ((uint8_t *)pose->resting_lanes)[i] |= resting[i];
  }
  if (job->operation == LK_POSE_AVERAGE) {
    blend(pose, other, *job, LK_POSE_AVERAGE);
  } else if (job->operation == LK_POSE_OVERRIDE) {
    blend(pose, other, *job, LK_POSE_OVERRIDE);
  } else {
    blend(pose, other, *job, LK_POSE_ADD);
  }
}

// None where the reference is zero.
LK_INLINE wide growth(wide scale, wide reference) {
  wide_mask usable = wide_less(wide_splat(1e-12F), wide_abs(reference));
  return wide_select(usable, scale - reference, wide_splat(0)) /
         wide_select(usable, reference, wide_splat(1));
}

LK_INLINE void subtract_channel(lk_pose_buffer *pose, const lk_pose_buffer *reference,
                                lk_channel channel) {
  for (size_t block = 0, count = pose_blocks_with(pose, channel); block < count; block++) {
    for (size_t lane = 0; pose->lanes[channel][block] && lane < LK_BLOCK; lane += LK_LANES) {
      float *rows = (float *)pose->channels[block][channel].rows + lane;
      wide_quat to = load_rows(rows, channel),
                from = load_rows(pose_rows(reference, block, channel) + lane, channel);
      if (channel == LK_SCALE) {
        to = (wide_quat){growth(to.x, from.x), growth(to.y, from.y), growth(to.z, from.z), to.w};
      } else {
        to = channel == LK_ROTATION ? wquat_mul(wquat_conjugate(from), to) : wquat_sub(to, from);
      }
      store_rows(rows, channel, to);
    }
  }
}

void LK_WIDE(lk_pose_subtract)(lk_pose_buffer *pose, const lk_pose_buffer *reference) {
  subtract_channel(pose, reference, LK_POSITION);
  subtract_channel(pose, reference, LK_ROTATION);
  subtract_channel(pose, reference, LK_SCALE);
}

LK_INLINE uint8_t committed_lanes(const lk_pose_buffer *pose, lk_channel channel, size_t block) {
  return pose->lanes[channel][block] | pose->resting_lanes[channel][block];
}

LK_INLINE void commit_channel(const lk_pose_buffer *pose, lk_channel channel, lk_block *local) {
  for (size_t block = 0, count = pose->block_count; block < count; block++) {
    uint8_t lanes = committed_lanes(pose, channel, block);
    for (size_t lane = 0; lanes && lane < LK_BLOCK; lane += LK_LANES) {
      wide_quat value = load_rows(pose_rows(pose, block, channel) + lane, channel);
      store_in_scene(&local[block], channel, lane, lanes, value);
    }
  }
}

void LK_WIDE(lk_pose_commit)(const lk_pose_buffer *pose, lk_scene *scene) {
  commit_channel(pose, LK_POSITION, scene->local + pose->first_block);
  commit_channel(pose, LK_ROTATION, scene->local + pose->first_block);
  commit_channel(pose, LK_SCALE, scene->local + pose->first_block);
  if ((size_t)scene->topology->node_count <= LK_LARGE_SCENE * pose->block_count * row) {
    lk_scene_mark_all_stale(scene);
    return;
  }
  for (size_t i = 0; i < pose->block_count * row; i++) {
    size_t block = i / row;
    int lanes = committed_lanes(pose, LK_POSITION, block) |
                committed_lanes(pose, LK_ROTATION, block) | committed_lanes(pose, LK_SCALE, block);
    if (lanes >> i % row & 1) {
      scene_touch(scene, (int32_t)(pose->first_block * row + i));
    }
  }
}

// The kernels that sample a layout, eight joints at a time.
#include "clip/keys.h"
#include "clip/sample.h"
#include "math/wide_fields.h"
#include "math/wide_slerp.h"
#include "pose/rows.h"

// A place on a key stream. The pointers move on from SoA track to SoA track.
typedef struct cursor {
  const uint8_t *from, *to;
  const lk_packing *packing; // NULL for floats
  float t, seconds;
  slerp_step step; // for floats
  float pace;      // for quantised keys: see packed_value
} cursor;

LK_INLINE cursor seek(const lk_key_stream *stream, float time) {
  const float *times = stream->times;
  size_t last = stream->frame_count - 1;
  if (last == 0 || time < times[0] || (time == times[0] && time < times[1])) {
    return (cursor){.from = stream->frames, .to = stream->frames};
  }
  float guess = (time - times[0]) * stream->rate;
  size_t frame = guess > 0 && guess < (float)last ? (size_t)(int64_t)guess : 0;
  if (frame >= last || time < times[frame] || time >= times[frame + 1]) {
    frame = key_before(times, sizeof *times, stream->frame_count, time);
  }
  size_t next = frame < last ? frame + 1 : frame;
  float t = next > frame ? key_fraction(times[frame], times[next], time) : 0;
  return (cursor){.from = stream->frames + frame * stream->frame_size,
                  .to = stream->frames + next * stream->frame_size,
                  .t = t,
                  .seconds = times[next] - times[frame]};
}

// Most tracks are of this kind. Passing it on as a constant leaves the compiler nothing to test.
LK_INLINE lk_soa_track usual_track(uint32_t block) {
  return (lk_soa_track){block, UINT8_MAX, LK_ROTATION, LK_LINEAR, 0};
}

LK_INLINE bool is_usual(const lk_soa_track *track) {
  lk_soa_track usual = usual_track(0);
  return memcmp(&track->lanes, &usual.lanes, sizeof usual - offsetof(lk_soa_track, lanes)) == 0;
}

// One float of a spline whose keys have `width` floats. `offset` picks the float and the lane.
LK_INLINE wide spline(const cursor *at, size_t offset, size_t width) {
  lk_hermite weights = hermite_weights(at->t, at->seconds);
  const float *from = (const float *)at->from + offset, *to = (const float *)at->to + offset;
  wide start = wide_load(from + width * row);
  return start + (wide_load(to + width * row) - start) * weights.rise +
         wide_load(from + 2 * width * row) * weights.leave + wide_load(to) * weights.arrive;
}

// In steps.
LK_INLINE wide_quat packed_key(const lk_packing *packing, const uint8_t *bits, lk_channel channel,
                               size_t lane) {
  const lk_packed_row *rows = packing->rows;
  return (wide_quat){
      wide_fields(bits, &rows[0].fields, lane), wide_fields(bits, &rows[1].fields, lane),
      wide_fields(bits, &rows[2].fields, lane),
      channel == LK_ROTATION ? wide_fields(bits, &rows[3].fields, lane) : wide_splat(0)};
}

// The sums are paired, since the time goes on waiting for results and not on working them out.
LK_INLINE wide squared_length(wide_quat q) {
  return (q.x * q.x + q.y * q.y) + (q.z * q.z + q.w * q.w);
}

// Quantised rotations must be normalised anyway, so they take a straight line, with the first term
// of the correction that evens out its pace.
LK_INLINE wide_quat packed_value(const cursor *at, lk_channel channel, size_t lane) {
  const lk_packed_row *rows = at->packing->rows;
  wide step = wide_load(at->packing->step + lane);
  wide_quat from = packed_key(at->packing, at->from, channel, lane);
  wide_quat least = {wide_load(rows[0].least + lane), wide_load(rows[1].least + lane),
                     wide_load(rows[2].least + lane),
                     channel == LK_ROTATION ? wide_load(rows[3].least + lane) : wide_splat(0)};
  wide_quat value = wquat_add(least, wquat_scale(from, step));
  if (at->t != 0) {
    wide_quat change = wquat_sub(packed_key(at->packing, at->to, channel, lane), from);
    wide way = step * at->t;
    if (channel == LK_ROTATION) {
      way += squared_length(change) * (step * step * (step * at->pace));
    }
    value = wquat_add(value, wquat_scale(change, way));
  }
  if (channel != LK_ROTATION) {
    return value;
  }
  wide squared = squared_length(value);
  return wquat_scale(wquat_scale(value, 1.0F / squared), wide_sqrt(squared));
}

LK_INLINE wide_quat value_at(const cursor *at, const lk_soa_track *track, size_t lane) {
  lk_channel channel = track->channel;
  if (at->packing) {
    return packed_value(at, channel, lane);
  }
  wide_quat from = load_rows((const float *)at->from + lane, channel);
  if (track->interpolation == LK_LINEAR && at->t != 0) {
    wide_quat to = load_rows((const float *)at->to + lane, channel);
    return channel == LK_ROTATION ? wquat_slerp_keys(from, to, &at->step)
                                  : wquat_lerp(from, to, at->step.t);
  }
  if (track->interpolation != LK_CUBIC) {
    return from;
  }
  size_t width = channel_width(channel);
  wide_quat q = {spline(at, lane, width), spline(at, row + lane, width),
                 spline(at, 2 * row + lane, width), wide_splat(0)};
  if (channel != LK_ROTATION) {
    return q;
  }
  q.w = spline(at, 3 * row + lane, width);
  wide squared = wquat_dot(q, q);
  wide_mask usable = wide_less(wide_splat(1e-30F), squared) & wide_less(squared, wide_splat(1e30F));
  return wquat_unit(wquat_select(usable, q, no_rotation()));
}

LK_INLINE uint8_t lanes_to_sample(const lk_soa_track *track, const lk_sample_job *job) {
  return job->mask ? track->lanes & job->mask->lanes[track->block] : track->lanes;
}

LK_INLINE void sample_to_pose(const cursor *at, lk_soa_track track, const lk_sample_job *job,
                              lk_pose_buffer *pose) {
  size_t block = track.block - pose->first_block;
  uint8_t lanes = lanes_to_sample(&track, job);
  if (block >= pose->block_count || !lanes) {
    return;
  }
  lk_soa_channel *to = &pose->channels[block][track.channel];
  for (size_t lane = 0; lane < LK_BLOCK; lane += LK_LANES) {
    wide_quat value = value_at(at, &track, lane);
    wide weight = job->mask ? job->weight * wide_load(job->mask->weights + track.block * row + lane)
                            : wide_splat(job->weight);
    if (track.spins && job->is_odd_lap) {
      value = negate_where(lane_mask(track.spins, lane), value);
    }
    if (lanes != UINT8_MAX) {
      wide_mask mask = lane_mask(lanes, lane);
      value = wquat_select(mask, value,
                           load_rows(pose_rows(pose, block, track.channel) + lane, track.channel));
      weight = wide_select(mask, weight, pose_weight(pose, block, track.channel, lane));
    }
    store_rows((float *)to->rows + lane, track.channel, value);
    wide_store(to->weight + lane, weight);
  }
  pose->lanes[track.channel][block] |= lanes;
}

// Into `pose` if there is a job, and otherwise into `local`.
LK_INLINE void sample_track(cursor *at, lk_soa_track track, const lk_sample_job *job,
                            lk_pose_buffer *pose, lk_block *local) {
  if (job) {
    sample_to_pose(at, track, job, pose);
  }
  for (size_t lane = 0; !job && lane < LK_BLOCK; lane += LK_LANES) {
    if (LK_LANES == LK_BLOCK || wide_any(lane_mask(track.lanes, lane))) {
      store_in_scene(&local[track.block], track.channel, lane, track.lanes,
                     value_at(at, &track, lane));
    }
  }
  size_t size = at->packing ? at->packing->size : soa_track_size(&track);
  at->from += size;
  at->to += size;
  at->packing = at->packing ? packing_next(at->packing, track.channel) : NULL;
}

LK_INLINE void sample_stream(const lk_key_stream *stream, cursor at, const lk_sample_job *job,
                             lk_pose_buffer *pose, lk_block *local) {
  for (const lk_soa_track *track = stream->tracks, *end = track + stream->track_count; track < end;
       track++) {
    if (is_usual(track)) {
      sample_track(&at, usual_track(track->block), job, pose, local);
    } else {
      sample_track(&at, *track, job, pose, local);
    }
  }
}

LK_INLINE void sample_rest(const lk_key_stream *stream, const lk_sample_job *job,
                           lk_pose_buffer *pose, lk_block *local) {
  for (const lk_soa_track *track = stream->tracks, *end = track + stream->track_count; track < end;
       track++) {
    if (job && job->resting.bits[track->channel] & block_set_bit(track->block)) {
      size_t block = track->block - pose->first_block;
      if (block < pose->block_count) {
        pose->resting_lanes[track->channel][block] |= lanes_to_sample(track, job);
      }
    } else {
      cursor at = {.from = (const uint8_t *)rest_rows(stream, track)};
      at.to = at.from;
      lk_channel channel = track->channel == LK_SCALE ? LK_SCALE : LK_POSITION;
      sample_track(&at, (lk_soa_track){track->block, track->lanes, channel, LK_STEP, 0}, job, pose,
                   local);
    }
  }
}

// Each kind of stream gets a loop of its own, in which the compiler knows what it need not test.
LK_INLINE void sample(const lk_layout *layout, float time, const lk_sample_job *job,
                      lk_pose_buffer *pose, lk_block *local) {
  for (const lk_key_stream *stream = layout->streams, *last = stream + layout->stream_count;
       stream < last; stream++) {
    cursor at = seek(stream, time);
    if (stream->is_rest) {
      sample_rest(stream, job, pose, local);
    } else if (stream->packings) {
      at.packing = stream->packings;
      at.pace = at.t * (1 - at.t) * (1 - 2 * at.t) * (1.0F / 6);
      sample_stream(stream, at, job, pose, local);
    } else if (at.t == 0) {
      sample_stream(stream, (cursor){.from = at.from, .to = at.from}, job, pose, local);
    } else {
      at.step = slerp_step_at(at.t);
      sample_stream(stream, at, job, pose, local);
    }
  }
}

void LK_WIDE(lk_sample_to_scene)(const lk_layout *layout, float time, lk_block *local) {
  sample(layout, time, NULL, NULL, local);
}

void LK_WIDE(lk_sample_to_pose)(const lk_sample_job *job, lk_pose_buffer *pose) {
  lk_sample_job copy = *job; // which no store can alias
  // The branches differ in what the compiler knows, and so need not test for each track.
  if (copy.mask) {
    sample(copy.layout, copy.time, &copy, pose, NULL);
  } else {
    copy.mask = NULL;
    sample(copy.layout, copy.time, &copy, pose, NULL);
  }
}

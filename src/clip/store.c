// Keeps a clip's keys once. Its first layout becomes their store, and each track that can be read
// back from there bit for bit gives up its own values.
#include "clip/binding.h"

#include <string.h>

// Where a layout holds one channel of one node.
typedef struct place {
  const lk_key_stream *stream; // NULL for nowhere
  const lk_packing *packing;   // NULL for floats
  size_t offset;               // bytes into a frame, to its SoA track
} place;

static size_t place_index(const lk_layout *layout, size_t slot, size_t channel) {
  return (slot - layout->first_block * LK_BLOCK) * LK_CHANNELS + channel;
}

static place *list_places(const lk_allocator *allocator, const lk_layout *layout) {
  place *places =
      lk_allocate(allocator, place_index(layout, layout->end_block * LK_BLOCK, 0), sizeof *places);
  for (size_t i = 0; places && i < layout->stream_count; i++) {
    const lk_key_stream *stream = &layout->streams[i];
    place at = {stream, stream->packings, 0};
    for (const lk_soa_track *soa = stream->tracks; soa < stream->tracks + stream->track_count;
         soa++) {
      if (stream->is_rest) {
        at.offset = (size_t)((const uint8_t *)rest_rows(stream, soa) - stream->frames);
      }
      for (size_t lane = 0; lane < LK_BLOCK; lane++) {
        if (soa->lanes >> lane & 1) {
          places[place_index(layout, (size_t)soa->block * LK_BLOCK + lane, soa->channel)] = at;
        }
      }
      at.offset += at.packing ? at.packing->size : soa_track_size(soa);
      at.packing = at.packing ? packing_next(at.packing, soa->channel) : NULL;
    }
  }
  return places;
}

// Fills in the values of track number `index` from the frames at its times.
static void read_values(const lk_clip *clip, const place *places, size_t index, lk_node node,
                        float *values) {
  lk_track track = clip_track_shape(clip, index);
  int32_t slot = node_slot(node);
  place at = places[place_index(clip->store->layout, (size_t)slot, track.channel)];
  size_t stride = track_stride(&track), frame = 0;
  bool is_constant = clip->tracks[index].is_constant;
  for (size_t key = 0; key < track.key_count; key++, values += stride) {
    while (!is_constant && frame + 1 < at.stream->frame_count &&
           at.stream->times[frame + 1] <= track.times[key]) {
      frame++;
    }
    const uint8_t *bytes = at.stream->frames + frame * at.stream->frame_size + at.offset;
    if (at.packing) {
      lk_unpack_key(at.packing, track.channel, lane_of(slot), bytes, values);
    }
    for (size_t row = 0; !at.packing && row < stride; row++) {
      memcpy(values + row, bytes + (row * LK_BLOCK + lane_of(slot)) * sizeof(float), sizeof(float));
    }
  }
}

lk_status lk_clip_unpack(const lk_clip *clip, const lk_allocator *allocator, lk_track **out,
                         lk_error *error) {
  size_t floats = 0;
  for (size_t i = 0; i < clip->track_count; i++) {
    floats += clip_own_values(clip, i) ? 0 : clip_value_count(clip, i);
  }
  lk_track *tracks =
      lk_allocate(allocator, 1, clip->track_count * sizeof *tracks + floats * sizeof(float));
  place *places = tracks && floats > 0 ? list_places(allocator, clip->store->layout) : NULL;
  if (!tracks || (floats > 0 && !places)) {
    lk_free(allocator, tracks);
    return LK_OUT_OF_MEMORY(error);
  }
  float *values = (float *)(tracks + clip->track_count);
  for (size_t i = 0, run = 0; i < clip->track_count; i++) {
    run += starts_later_run(clip, i);
    tracks[i] = clip_track_shape(clip, i);
    tracks[i].values = clip_own_values(clip, i);
    if (places && !tracks[i].values) {
      read_values(clip, places, i, clip->store->nodes[run], values);
      tracks[i].values = values;
      values += clip_value_count(clip, i);
    }
  }
  lk_free(allocator, places);
  *out = tracks;
  return LK_OK;
}

// Gives whether any track still has values of its own.
static bool drop_stored_values(lk_clip *clip, const place *places, float *scratch) {
  bool keeps_any = false;
  for (size_t i = 0, run = 0; i < clip->track_count; i++) {
    run += starts_later_run(clip, i);
    // A constant spline is laid out without its tangents.
    bool is_stored = !node_is_none(clip->store->nodes[run]) &&
                     !(clip->tracks[i].is_constant && clip->tracks[i].interpolation == LK_CUBIC);
    if (is_stored) {
      read_values(clip, places, i, clip->store->nodes[run], scratch);
      is_stored =
          memcmp(scratch, clip->values[i], clip_value_count(clip, i) * sizeof *scratch) == 0;
    }
    if (is_stored) {
      lk_free(lk_allocator_of(clip), clip->values[i]);
      clip->values[i] = NULL;
    }
    keeps_any |= !is_stored;
  }
  return keeps_any;
}

// A clip that is played seldom gains more tracks.
static bool trim_lists(lk_clip *clip) {
  const lk_allocator *allocator = lk_allocator_of(clip);
  lk_track_head *heads = lk_resize(allocator, clip->tracks, clip->track_count, sizeof *heads);
  if (!heads) {
    return false;
  }
  clip->tracks = heads;
  clip->track_capacity = clip->track_count;
  lk_timeline *lines = lk_resize(allocator, clip->timelines, clip->timeline_count, sizeof *lines);
  if (lines) {
    clip->timelines = lines;
    clip->timeline_capacity = clip->timeline_count;
  }
  return lines != NULL;
}

lk_status lk_clip_store_once(lk_clip *clip, lk_binding *binding, lk_error *error) {
  if (clip->store || clip->is_lent || clip->track_count == 0) {
    return LK_OK;
  }
  const lk_allocator *allocator = lk_allocator_of(clip);
  size_t longest = 0;
  for (size_t i = 0; i < clip->track_count; i++) {
    longest = clip_value_count(clip, i) > longest ? clip_value_count(clip, i) : longest;
  }
  place *places = trim_lists(clip) ? list_places(allocator, binding->layout) : NULL;
  float *scratch = places ? lk_allocate(allocator, longest, sizeof *scratch) : NULL;
  if (scratch) {
    clip->store = binding;
    lk_retain(binding);
    if (!drop_stored_values(clip, places, scratch)) {
      lk_free(allocator, (void *)clip->values);
      clip->values = NULL;
      clip->value_capacity = 0;
    }
  }
  lk_free(allocator, places);
  lk_free(allocator, scratch);
  return scratch ? LK_OK : LK_OUT_OF_MEMORY(error);
}

// What it lends must last as long as the clip, so from then on no values are dropped.
lk_track lk_clip_track(const lk_clip *clip, size_t index) {
  lk_clip *lender = (lk_clip *)clip;
  if (index >= clip->track_count ||
      (!clip_own_values(clip, index) && !clip->lent &&
       lk_clip_unpack(clip, lk_allocator_of(clip), &lender->lent, NULL) != LK_OK)) {
    return (lk_track){0};
  }
  lender->is_lent = true;
  lk_track track = clip_track_shape(clip, index);
  track.node = clip_origin(clip, node_slot(track.node));
  track.values = clip_own_values(clip, index);
  track.values = track.values ? track.values : clip->lent[index].values;
  return track;
}

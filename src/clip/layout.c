// Builds a layout: groups tracks into SoA tracks, and those into key streams.
#include "clip/layout.h"

#include <stdlib.h>
#include <string.h>

// SoA tracks share one key stream if that takes no more than twice the rows, plus this many.
enum { SPARE_ROWS = 8192 };
// A track spins if the cosine between its first and last quaternions is below this: they are then
// within a quarter turn of a whole turn apart, and a loop carries on rather than jumping back.
#define SPIN_COSINE (-0.7F)

// In the order in which SoA tracks are laid out.
typedef enum motion { LINEAR, STEPPED, CUBIC, PACKED, CONSTANT, AT_REST } motion;

typedef struct placed_track {
  const lk_track *track;
  const lk_track *timing; // whose times it goes by: itself, or for a constant, one that it joins
  uint32_t block, lane;
  unsigned precision;
  motion motion;
  bool is_constant;
} placed_track;

typedef struct timeline {
  float *times;
  size_t count;
  const float *last_added;
} timeline;

// A SoA track while it is being built.
typedef struct draft {
  const placed_track *members;
  size_t member_count;
  timeline timeline;
} draft;

typedef struct builder {
  const lk_allocator *allocator;
  lk_layout *layout;
  lk_track *tracks; // the clip's
  placed_track *placed;
  size_t placed_count;
  draft *drafts; // one for each SoA track
  size_t stream_capacity;
} builder;

static void destroy_layout(void *object) {
  lk_layout *layout = object;
  const lk_allocator *allocator = lk_allocator_of(layout);
  for (size_t i = 0; i < layout->stream_count; i++) {
    lk_free(allocator, layout->streams[i].times);
    lk_free(allocator, layout->streams[i].is_rest ? NULL : layout->streams[i].frames);
    lk_free(allocator, layout->streams[i].packings);
  }
  lk_free(allocator, layout->streams);
  lk_free(allocator, layout->tracks);
  lk_release(layout->topology);
}

static const lk_class layout_class = {.name = "layout", .destroy = destroy_layout};

// Adds the times that are missing. One that is repeated, for a jump, stays repeated.
static bool add_times(const lk_allocator *allocator, timeline *line, const float *times,
                      size_t count) {
  if (times == line->last_added || (line->times && count == line->count &&
                                    memcmp(times, line->times, count * sizeof *times) == 0)) {
    return true;
  }
  float *merged = lk_allocate(allocator, line->count + count, sizeof *merged);
  if (!merged) {
    return false;
  }
  size_t total = 0;
  for (size_t i = 0, j = 0; i < line->count || j < count;) {
    float ours = i < line->count ? line->times[i] : INFINITY;
    float theirs = j < count ? times[j] : INFINITY;
    merged[total++] = lk_min(ours, theirs);
    i += ours <= theirs;
    j += theirs <= ours;
  }
  lk_free(allocator, line->times);
  *line = (timeline){merged, total, times};
  return true;
}

static int compare_sizes(size_t a, size_t b) { return (a > b) - (a < b); }

// Zero for tracks of one SoA track. Splines and quantised keys cannot be given keys at other times,
// so they share an SoA track only if theirs already line up.
static int compare_placed(const void *first, const void *second) {
  const placed_track *a = first, *b = second;
  int order = compare_sizes(a->motion, b->motion);
  if (order == 0 && (a->motion == CUBIC || a->motion == PACKED)) {
    order = compare_sizes(a->timing->key_count, b->timing->key_count);
    if (order == 0 && a->timing->times != b->timing->times) {
      order = memcmp(a->timing->times, b->timing->times, a->timing->key_count * sizeof(float));
    }
  }
  order = order ? order : compare_sizes(a->block, b->block);
  return order ? order : compare_sizes(a->track->channel, b->track->channel);
}

static motion motion_of(lk_track_head head) {
  if (head.is_constant) {
    return CONSTANT;
  }
  if (head.interpolation == LK_LINEAR) {
    return head.precision ? PACKED : LINEAR;
  }
  return head.interpolation == LK_STEP ? STEPPED : CUBIC;
}

// Rotations never count, since blends keep track of their arcs.
static bool is_at_rest(const lk_topology *topology, const placed_track *placed) {
  const lk_track *track = placed->track;
  if (!placed->is_constant || track->channel == LK_ROTATION || track->interpolation == LK_CUBIC ||
      placed->block * LK_BLOCK + placed->lane >= (uint32_t)topology->slot_count) {
    return false;
  }
  lk_transform rest = blocks_transform(&topology->rest[placed->block], (int32_t)placed->lane);
  return v3_equal(track->channel == LK_SCALE ? rest.scale : rest.position,
                  v3(track->values[0], track->values[1], track->values[2]));
}

static bool place_tracks(builder *b, const lk_clip *clip, const lk_node *nodes) {
  lk_layout *layout = b->layout;
  b->placed = lk_allocate(b->allocator, clip->track_count, sizeof *b->placed);
  for (size_t i = 0; b->placed && i < clip->track_count; i++) {
    if (!node_is_none(nodes[i])) {
      lk_track_head head = clip->tracks[i];
      uint32_t block = block_of(node_slot(nodes[i]));
      b->placed[b->placed_count++] =
          (placed_track){.track = &b->tracks[i],
                         .timing = &b->tracks[i],
                         .block = block,
                         .lane = lane_of(node_slot(nodes[i])),
                         .precision = head.is_constant ? 0 : head.precision,
                         .motion = motion_of(head),
                         .is_constant = head.is_constant};
      placed_track *added = &b->placed[b->placed_count - 1];
      added->motion = is_at_rest(layout->topology, added) ? AT_REST : added->motion;
      layout->first_block =
          b->placed_count > 1 && layout->first_block < block ? layout->first_block : block;
      layout->end_block = block < layout->end_block ? layout->end_block : block + 1;
    }
  }
  return b->placed != NULL;
}

// A constant track costs nothing in an SoA track that has to be there anyway.
static bool group_tracks(builder *b) {
  size_t first = b->layout->first_block;
  const placed_track *(*hosts)[LK_CHANNELS] =
      lk_allocate(b->allocator, b->layout->end_block - first, sizeof *hosts);
  if (!hosts) {
    return false;
  }
  for (const placed_track *at = b->placed; at < b->placed + b->placed_count; at++) {
    const placed_track **host = &hosts[at->block - first][at->track->channel];
    if (at->motion == LINEAR || at->motion == PACKED || (at->motion == CONSTANT && !*host)) {
      *host = at;
    }
  }
  for (placed_track *at = b->placed; at < b->placed + b->placed_count; at++) {
    const placed_track *host = hosts[at->block - first][at->track->channel];
    if (at->is_constant && host) {
      at->motion = host->motion;
      at->timing = host->track;
    }
  }
  lk_free(b->allocator, (void *)hosts);
  qsort(b->placed, b->placed_count, sizeof *b->placed, compare_placed);
  return true;
}

static bool starts_soa_track(const builder *b, size_t index) {
  return index == 0 || compare_placed(&b->placed[index - 1], &b->placed[index]) != 0;
}

static bool draft_soa_tracks(builder *b) {
  static const uint8_t interpolations[] = {
      [LINEAR] = LK_LINEAR, [STEPPED] = LK_STEP,  [CUBIC] = LK_CUBIC,
      [PACKED] = LK_LINEAR, [CONSTANT] = LK_STEP, [AT_REST] = LK_STEP};
  static const float start = 0;
  lk_layout *layout = b->layout;
  size_t count = 0;
  for (size_t i = 0; i < b->placed_count; i++) {
    count += starts_soa_track(b, i);
  }
  b->drafts = lk_allocate(b->allocator, count, sizeof *b->drafts);
  layout->tracks = b->drafts ? lk_allocate(b->allocator, count, sizeof(lk_soa_track)) : NULL;
  for (size_t i = 0; layout->tracks && i < b->placed_count; i++) {
    const placed_track *placed = &b->placed[i];
    if (starts_soa_track(b, i)) {
      b->drafts[layout->track_count].members = placed;
      layout->tracks[layout->track_count++] =
          (lk_soa_track){.block = placed->block,
                         .channel = (uint8_t)placed->track->channel,
                         .interpolation = interpolations[placed->motion]};
    }
    draft *current = &b->drafts[layout->track_count - 1];
    current->member_count++;
    layout->tracks[layout->track_count - 1].lanes |= 1U << placed->lane;
    const lk_track *timing = placed->timing;
    if (!(placed->motion >= CONSTANT
              ? add_times(b->allocator, &current->timeline, &start, 1)
              : add_times(b->allocator, &current->timeline, timing->times, timing->key_count))) {
      return false;
    }
  }
  return layout->tracks != NULL;
}

// The value at a frame. Of several frames at one time, only the last comes after the jump.
static void value_at(const lk_track *track, const lk_key_stream *stream, size_t frame, size_t *key,
                     float out[4]) {
  float time = stream->times ? stream->times[frame] : 0;
  bool before_jump =
      stream->times && frame + 1 < stream->frame_count && stream->times[frame + 1] == time;
  while (*key + 1 < track->key_count &&
         (before_jump ? track->times[*key + 1] < time : track->times[*key + 1] <= time)) {
    ++*key;
  }
  lk_track_evaluate_from(track, *key, time, out);
}

static void fill_soa_track(const lk_key_stream *stream, lk_soa_track *soa, const draft *source,
                           float *rows) {
  size_t row_count = soa_track_rows(soa), keys[LK_BLOCK] = {0};
  lk_quat first[LK_BLOCK] = {0}, last[LK_BLOCK] = {0};
  for (size_t frame = 0; frame < stream->frame_count;
       frame++, rows += stream->frame_size / sizeof *rows) {
    for (size_t i = 0; i < source->member_count; i++) {
      const lk_track *track = source->members[i].track;
      float value[4] = {0};
      const float *from =
          soa->interpolation == LK_CUBIC ? track->values + frame * row_count : value;
      if (soa->interpolation != LK_CUBIC) {
        value_at(track, stream, frame, &keys[i], value);
      }
      if (soa->channel == LK_ROTATION) {
        lk_quat q = quat_load(from == value ? value : from + 4);
        last[i] = from == value && quat_dot(q, last[i]) < 0 ? quat_scale(q, -1) : q;
        first[i] = frame == 0 ? q : first[i];
        quat_store(value, last[i]);
      }
      for (size_t row = 0; row < row_count; row++) {
        rows[row * LK_BLOCK + source->members[i].lane] = from[row];
      }
    }
  }
  for (size_t i = 0; i < source->member_count; i++) {
    soa->spins |= (unsigned)(quat_dot(first[i], last[i]) < SPIN_COSINE) << source->members[i].lane;
  }
}

static bool fill_floats(const builder *b, size_t first, lk_key_stream *stream) {
  for (size_t i = 0; i < stream->track_count; i++) {
    stream->frame_size += soa_track_size(&stream->tracks[i]);
  }
  stream->frames = lk_allocate(b->allocator, stream->frame_count, stream->frame_size);
  float *rows = (float *)stream->frames;
  for (size_t i = 0; rows && i < stream->track_count; i++) {
    fill_soa_track(stream, &b->layout->tracks[first + i], &b->drafts[first + i], rows);
    rows += soa_track_rows(&stream->tracks[i]) * LK_BLOCK;
  }
  return rows != NULL;
}

static lk_packed_lanes lanes_of(const draft *source, lk_soa_track *soa) {
  lk_packed_lanes lanes = {{NULL}, {0}};
  for (const placed_track *at = source->members; at < source->members + source->member_count;
       at++) {
    lanes.tracks[at->lane] = at->track;
    lanes.precisions[at->lane] = at->precision;
    if (soa->channel == LK_ROTATION && !at->is_constant) {
      const float *first = at->track->values, *last = first + 4 * (at->track->key_count - 1);
      soa->spins |= (unsigned)(quat_dot(quat_load(first), quat_load(last)) < SPIN_COSINE)
                    << at->lane;
    }
  }
  return lanes;
}

static bool fill_packed(const builder *b, size_t first, lk_key_stream *stream) {
  lk_soa_track *tracks = b->layout->tracks + first;
  size_t size = 0;
  for (size_t i = 0; i < stream->track_count; i++) {
    size += packing_size(tracks[i].channel);
  }
  lk_packing *packing = stream->packings = lk_allocate(b->allocator, size, 1);
  for (size_t i = 0; packing && i < stream->track_count; i++) {
    lk_packed_lanes lanes = lanes_of(&b->drafts[first + i], &tracks[i]);
    lk_packing_plan(&lanes, tracks[i].channel, packing);
    stream->frame_size += packing->size;
    packing = (lk_packing *)packing_next(packing, tracks[i].channel);
  }
  size = stream->frame_count * stream->frame_size + LK_FIELD_PADDING;
  uint8_t *bits = stream->frames = packing ? lk_allocate(b->allocator, size, 1) : NULL;
  packing = stream->packings;
  for (size_t i = 0; bits && i < stream->track_count; i++) {
    lk_packed_lanes lanes = lanes_of(&b->drafts[first + i], &tracks[i]);
    for (size_t key = 0; key < stream->frame_count; key++) {
      lk_pack_key(&lanes, tracks[i].channel, packing, key, bits + key * stream->frame_size);
    }
    bits += packing->size;
    packing = (lk_packing *)packing_next(packing, tracks[i].channel);
  }
  return bits != NULL;
}

static bool is_packed(const draft *source) { return source->members->motion == PACKED; }
static bool is_rest(const draft *source) { return source->members->motion == AT_REST; }

// Takes over the timeline's times.
static bool add_stream(builder *b, size_t first, size_t count, timeline *line) {
  lk_key_stream *streams = lk_reserve(b->allocator, b->layout->streams, &b->stream_capacity,
                                      b->layout->stream_count + 1, sizeof *streams);
  if (!streams) {
    return false;
  }
  b->layout->streams = streams;
  lk_key_stream *stream = &streams[b->layout->stream_count++];
  if (line->count == 1 && b->drafts[first].members->motion >= CONSTANT) {
    lk_free(b->allocator, line->times);
    line->times = NULL;
  }
  *stream = (lk_key_stream){.times = line->times,
                            .frame_count = line->count,
                            .tracks = b->layout->tracks + first,
                            .track_count = count};
  *line = (timeline){0};
  float span = stream->times ? stream->times[stream->frame_count - 1] - stream->times[0] : 0;
  stream->rate = span > 1e-6F ? (float)(stream->frame_count - 1) / span : 0;
  if (is_rest(&b->drafts[first])) {
    stream->is_rest = true;
    stream->frames = (uint8_t *)b->layout->topology->rest;
    return true;
  }
  return (is_packed(&b->drafts[first]) ? fill_packed : fill_floats)(b, first, stream);
}

// Puts all linear and stepped SoA tracks on one key stream, if that is affordable. Gives how many
// it took.
static bool add_shared_stream(builder *b, size_t *taken) {
  size_t count = 0;
  double frame_rows = 0, own_rows = 0;
  for (; count < b->layout->track_count && b->drafts[count].members->motion <= STEPPED; count++) {
    double rows = (double)soa_track_rows(&b->layout->tracks[count]);
    frame_rows += rows;
    own_rows += rows * (double)b->drafts[count].timeline.count;
  }
  timeline all = {0};
  bool ok = true, affordable = count > 0;
  for (size_t i = 0; i < count && ok && affordable; i++) {
    ok = add_times(b->allocator, &all, b->drafts[i].timeline.times, b->drafts[i].timeline.count);
    affordable = (double)all.count * frame_rows <= 2 * own_rows + SPARE_ROWS;
  }
  affordable = affordable && all.times;
  *taken = affordable ? count : 0;
  ok = ok && (!affordable || add_stream(b, 0, count, &all));
  lk_free(b->allocator, all.times);
  return ok;
}

static bool same_times(const timeline *a, const timeline *b) {
  return a->count == b->count && memcmp(a->times, b->times, a->count * sizeof(float)) == 0;
}

static bool add_streams(builder *b) {
  size_t first = 0, total = b->layout->track_count;
  bool ok = add_shared_stream(b, &first);
  while (ok && first < total) {
    size_t end = first + 1;
    while (end < total && is_packed(&b->drafts[first]) == is_packed(&b->drafts[end]) &&
           is_rest(&b->drafts[first]) == is_rest(&b->drafts[end]) &&
           same_times(&b->drafts[first].timeline, &b->drafts[end].timeline)) {
      end++;
    }
    ok = add_stream(b, first, end - first, &b->drafts[first].timeline);
    first = end;
  }
  lk_layout *layout = b->layout;
  lk_key_stream *fitted =
      ok ? lk_resize(b->allocator, layout->streams, layout->stream_count, sizeof *fitted) : NULL;
  layout->streams = fitted ? fitted : layout->streams;
  return fitted != NULL;
}

lk_status lk_layout_create(const lk_clip *clip, const lk_node *nodes, lk_layout **out,
                           lk_error *error) {
  builder b = {.allocator = lk_allocator_of(clip)};
  LK_TRY(lk_clip_unpack(clip, b.allocator, &b.tracks, error));
  b.layout = lk_object_create(b.allocator, &layout_class, sizeof *b.layout);
  if (b.layout) {
    b.layout->topology = clip->topology;
    lk_retain(clip->topology);
  }
  bool ok = b.layout && place_tracks(&b, clip, nodes) && group_tracks(&b) && draft_soa_tracks(&b) &&
            add_streams(&b);
  for (size_t i = 0; b.layout && b.drafts && i < b.layout->track_count; i++) {
    lk_free(b.allocator, b.drafts[i].timeline.times);
  }
  lk_free(b.allocator, b.drafts);
  lk_free(b.allocator, b.placed);
  lk_free(b.allocator, b.tracks);
  if (!ok) {
    lk_release(b.layout);
    return LK_OUT_OF_MEMORY(error);
  }
  *out = b.layout;
  return LK_OK;
}

// A clip's keys laid out as the rows of one scene's blocks, for the kernels in sample.h.
//
// The tracks of a block's channel are given keys at each other's times, which changes no value, so
// that one search and one pass serve eight nodes. A layout is at most 16 times the size of its
// tracks, plus a constant, however their times differ. For a usual clip it is about their size.
#pragma once

#include "clip/clip.h"
#include "clip/packed.h"

// A structure-of-arrays (SoA) track: one channel of some of the nodes of one block.
typedef struct lk_soa_track {
  uint32_t block;
  uint8_t lanes; // a bit for each that it animates
  uint8_t channel, interpolation;
  uint8_t spins; // the lanes that end as they began but for a whole turn, so with the other sign
} lk_soa_track;

// In a frame, a track has a row for each float of a key.
static inline size_t soa_track_rows(const lk_soa_track *track) {
  return channel_width(track->channel) * (track->interpolation == LK_CUBIC ? 3 : 1);
}

// In bytes, unless it is quantised.
static inline size_t soa_track_size(const lk_soa_track *track) {
  return soa_track_rows(track) * LK_BLOCK * sizeof(float);
}

// SoA tracks that share their times.
typedef struct lk_key_stream {
  float *times; // NULL for constants, which have one frame
  // Each frame holds every SoA track in turn. Neighbouring rotations agree in sign.
  uint8_t *frames;
  lk_packing *packings;           // one for each SoA track if they are quantised, and else NULL
  size_t frame_count, frame_size; // the size is in bytes
  float rate;                     // mean frames a second, for a first guess
  const lk_soa_track *tracks;
  size_t track_count;
  // Its one frame is the blocks of the layout's rest pose. Clips often key the length and scale of
  // every bone as they are at rest, which then takes no memory.
  bool is_rest;
} lk_key_stream;

typedef struct lk_layout {
  lk_object object;
  lk_topology *topology; // the clip's, retained for its rest pose
  lk_key_stream *streams;
  lk_soa_track *tracks;
  size_t stream_count, track_count;
  size_t first_block, end_block; // the range that its tracks are in
} lk_layout;

static inline const float *rest_rows(const lk_key_stream *stream, const lk_soa_track *track) {
  return block_rows((const lk_block *)stream->frames + track->block, track->channel);
}

// `nodes` holds each track's node, or no node to leave the track out.
lk_status lk_layout_create(const lk_clip *clip, const lk_node *nodes, lk_layout **out,
                           lk_error *error);

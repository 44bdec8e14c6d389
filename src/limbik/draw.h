// Debug drawing: coloured line segments, for an engine to draw however it likes.
#ifndef LIMBIK_DRAW_H
#define LIMBIK_DRAW_H

#include "scene.h"

typedef struct lk_line {
  lk_vec3 from, to; // world space
  float color[3];   // red, green and blue, from 0 to 1
} lk_line;

typedef struct lk_draw_options {
  bool bones, targets, limits, feet; // all true by default; targets include poles
  bool axes;                         // of each joint
  float scale;                       // of the markers, which follow the rig's own size; default 1
  lk_node node;                      // with a scene: draw this joint alone
} lk_draw_options;

LK_API lk_draw_options lk_draw_defaults(void);

// `subject` is a scene, a rig or a step. Writes at most `capacity` lines, and sets `*count` to the
// number that there are, which may be more. Allocates nothing, and calls no callback. `options` may
// be NULL.
LK_API lk_status lk_debug_lines(void *subject, const lk_draw_options *options, lk_line *lines,
                                size_t capacity, size_t *count, lk_error *error);

#endif

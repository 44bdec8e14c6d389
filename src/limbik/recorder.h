// Turns the poses that a scene goes through into a clip.
#ifndef LIMBIK_RECORDER_H
#define LIMBIK_RECORDER_H

#include "clip.h"

typedef struct lk_recorder lk_recorder;

// The most by which any node of a clip differs, in the world, from any captured pose.
typedef struct lk_deviation {
  float distance; // world units
  float angle;    // radians
} lk_deviation;

typedef struct lk_record_options {
  const char *name; // copied; NULL for none
  // Keys are dropped while the clip stays within this. A negative distance, the default, stands
  // for a thousandth of the scene's longest chain of bones. The angle's default is 0.01.
  lk_deviation tolerance;
} lk_record_options;

// Records the nodes that `scene` has now, which must keep their parents.
LK_API lk_status lk_recorder_create(lk_scene *scene, lk_recorder **out, lk_error *error);
// Notes the present pose. `time` is in seconds, from 0, and later than the last one. Allocates.
LK_API lk_status lk_recorder_capture(lk_recorder *recorder, float time, lk_error *error);

LK_API lk_record_options lk_record_defaults(void);
// Makes a clip of all that has been captured, with no track for a channel that never left its rest
// value. `measured` may be NULL. The recorder can go on.
LK_API lk_status lk_recorder_finish(const lk_recorder *recorder, const lk_record_options *options,
                                    lk_clip **out, lk_deviation *measured, lk_error *error);

#endif

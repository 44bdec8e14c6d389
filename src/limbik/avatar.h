// A person's whole body from a headset and two controllers, and from more trackers if there are
// any.
#ifndef LIMBIK_AVATAR_H
#define LIMBIK_AVATAR_H

#include "locomotion.h"
#include "skeleton.h"

typedef struct lk_avatar lk_avatar;

typedef enum lk_avatar_tracker {
  LK_TRACKER_HEAD,
  LK_TRACKER_LEFT_HAND,
  LK_TRACKER_RIGHT_HAND,
  LK_TRACKER_HIPS,
  LK_TRACKER_LEFT_FOOT,
  LK_TRACKER_RIGHT_FOOT,
  LK_TRACKER_COUNT
} lk_avatar_tracker;

typedef struct lk_avatar_options {
  // These two are read only while the step is made.
  const lk_skeleton *humanoid;
  // Takes the steps, in place of a walker; may be NULL. It is retained, and from now on the avatar
  // alone moves its root and updates it.
  lk_locomotion *locomotion;

  // Until calibration, each node is where its joint is, and turned as it is. None, or a destroyed
  // one, is a device that is lost. They must not move with the body.
  lk_node trackers[LK_TRACKER_COUNT];
  lk_ground *ground; // retained; NULL for the level plane through the world's origin
  float weight;      // 0 to 1; default 1
} lk_avatar_options;

LK_API lk_avatar_options lk_avatar_defaults(void);
LK_API lk_status lk_avatar_create(const lk_avatar_options *options, lk_avatar **out,
                                  lk_error *error);
// Gives neither `humanoid` nor `locomotion`.
LK_API lk_avatar_options lk_avatar_get_options(const lk_avatar *avatar);
LK_API lk_status lk_avatar_set_options(lk_avatar *avatar, const lk_avatar_options *options,
                                       lk_error *error);
// Call while the player stands upright and looks ahead, with arms straight out and palms down. It
// scales the character to the player, and learns how each device sits. `scale` may be NULL; it
// receives the factor by which the character has grown.
LK_API lk_status lk_avatar_calibrate(lk_avatar *avatar, float *scale, lk_error *error);
LK_API lk_status lk_avatar_update(lk_avatar *avatar, float dt, lk_error *error);
// Makes the next update a teleport. A long move or a snap turn is one by itself.
LK_API void lk_avatar_reset(lk_avatar *avatar);

#endif

// Procedural walking: the caller moves a body, and its legs step over the ground after it.
#ifndef LIMBIK_WALKER_H
#define LIMBIK_WALKER_H

#include "chain.h"
#include "ground.h"

typedef struct lk_walker lk_walker;

typedef struct lk_leg_options {
  lk_chain *chain; // below the body
  // Where the foot stands at rest: a point in the body's space, a node, or by default its place
  // now.
  lk_target home;
  lk_node foot;       // kept flat on the ground: the chain's tip, or a bone outside the leg
  float ankle_height; // of the chain's tip above the ground; world units
  lk_vec3 knee;       // which way the leg bends, in the body's space; zero to work it out
} lk_leg_options;

typedef enum lk_gait_type {
  LK_GAIT_AUTO,
  LK_GAIT_WALK, // left and right in turn on two legs; four beats on four
  LK_GAIT_TROT,
  LK_GAIT_GALLOP,
  LK_GAIT_TRIPOD,
  LK_GAIT_WAVE,
  LK_GAIT_PLAIN, // each leg steps by itself, past `step_distance`
  LK_GAIT_TABLE
} lk_gait_type;

typedef struct lk_gait {
  lk_gait_type type;
  // For a table: when in the cycle each leg lifts, and the share of the cycle that it stands.
  const float *phases; // 0 to 1; copied
  size_t phase_count;
  float duty;
} lk_gait;

// How the walker may move the body. All zero leaves it alone.
typedef struct lk_body_motion {
  bool height;    // ride at the homes' height above the feet
  float tilt;     // 0 to 1: the share of the ground's slope that the body takes on
  float bob;      // the rise in mid-step, as a share of the legs' length
  float sway;     // radians of lean away from the lifted legs
  float response; // seconds to cover nine tenths of a change
} lk_body_motion;

typedef enum lk_foot_state {
  LK_FOOT_PLANTED,
  LK_FOOT_SWINGING,
  LK_FOOT_HANGING, // found no ground that it could stand on
  LK_FOOT_OFF
} lk_foot_state;

typedef struct lk_foot {
  lk_foot_state state;
  lk_vec3 position; // of the sole, in world space
} lk_foot;

// Runs at the end of an update, with the pose complete, for each foot that has landed or lifted.
typedef lk_status (*lk_foot_callback)(void *user, lk_walker *walker, size_t leg, bool landed,
                                      lk_vec3 position, lk_error *error);

typedef struct lk_walker_options {
  // Fixed for the walker's life. The directions are in world space as the body stands now.
  lk_node body;
  const lk_leg_options *legs;
  size_t leg_count;
  lk_vec3 up;      // zero for the ground's
  lk_vec3 forward; // zero to work it out from the legs

  lk_ground *ground; // NULL for the plane of the homes
  lk_gait gait;
  float step_distance; // a foot stays until its home is this far off; 0 to follow speed and reach
  float step_height;   // 0 to follow the leg's and the step's length
  float step_time;     // seconds that an unhurried step takes
  float max_slope;     // radians
  bool climb;          // up is the body's own, and feet look round corners
  lk_body_motion body_motion;
  lk_foot_callback on_foot;
  void *user;
} lk_walker_options;

LK_API lk_walker_options lk_walker_defaults(void);
// Plants the feet, so it queries the ground.
LK_API lk_status lk_walker_create(lk_scene *scene, const lk_walker_options *options,
                                  lk_walker **out, lk_error *error);
// Gives no `legs`. The gait's phases are valid until the options are next set.
LK_API lk_walker_options lk_walker_get_options(const lk_walker *walker);
// Ignores the options that are fixed.
LK_API lk_status lk_walker_set_options(lk_walker *walker, const lk_walker_options *options,
                                       lk_error *error);

// Call after moving the body. If the ground fails, no foot moves and the next update catches up.
LK_API lk_status lk_walker_update(lk_walker *walker, float dt, lk_error *error);
// Plants every foot afresh around the body as it stands now.
LK_API lk_status lk_walker_teleport(lk_walker *walker, lk_error *error);

// Legs are counted from 0. One that is off returns to its input pose, and is then left alone.
LK_API lk_status lk_walker_enable_leg(lk_walker *walker, size_t leg, bool enabled, lk_error *error);
LK_API lk_status lk_walker_foot(const lk_walker *walker, size_t leg, lk_foot *out, lk_error *error);

#endif

// Tails, hair and ropes: joints that swing about their animated pose. Nothing here depends on the
// rig's size. A "length" is the spring's own, along its longest path.
#ifndef LIMBIK_SPRING_H
#define LIMBIK_SPRING_H

#include "chain.h"
#include "ground.h"

typedef struct lk_spring lk_spring;

// A sphere or a capsule, in its node's space.
typedef struct lk_collider {
  lk_node node;
  lk_vec3 offset, tail; // the centres of its ends, which for a sphere are equal
  lk_node tail_node;    // if set, `tail` is in this node's space instead
  float radius;
} lk_collider;

// Values spread evenly from the first bone to the last, and copied. A count of 0 keeps the values
// that the spring has, or the default.
typedef struct lk_spring_profile {
  const float *values;
  size_t count;
} lk_spring_profile;

typedef struct lk_spring_vec3_profile {
  const lk_vec3 *values;
  size_t count;
} lk_spring_vec3_profile;

typedef struct lk_spring_options {
  // These are read only when the spring is made.
  lk_node root, tip; // without a tip, everything below the root swings
  // In place of root and tip: a chain, in which the nodes that it skips do not turn.
  const lk_node *joints;
  size_t joint_count;
  float extend; // gives each last joint a bone too, this many times as long as the one before

  lk_spring_profile stiffness; // the frequency of the swing, in hertz; default 2
  lk_spring_profile damping;   // a swing dies away as exp(-damping * seconds); default 4
  lk_spring_profile drag;      // likewise, but it also resists the root's travel; default 0
  lk_spring_profile radius;    // of each bone's end, in lengths; default 0
  lk_spring_vec3_profile gravity,
      wind;                     // world accelerations, in lengths a second squared; default zero
  const lk_collider *colliders; // copied
  size_t collider_count;
  lk_ground *ground; // retained; may be NULL
  lk_node center;    // if set, only motion relative to this node is felt
  lk_target target;  // if set, a chain's far end is tied to it
  float weight;      // 0 to 1; default 1
} lk_spring_options;

LK_API lk_spring_options lk_spring_defaults(void);
LK_API lk_status lk_spring_create(lk_scene *scene, const lk_spring_options *options,
                                  lk_spring **out, lk_error *error);
// Its profiles are empty, and its colliders are valid until the options are next set.
LK_API lk_spring_options lk_spring_get_options(const lk_spring *spring);
LK_API lk_status lk_spring_set_options(lk_spring *spring, const lk_spring_options *options,
                                       lk_error *error);
LK_API lk_status lk_spring_update(lk_spring *spring, float dt, lk_error *error);
// The next update starts at rest, in the animated pose.
LK_API void lk_spring_reset(lk_spring *spring);
// In world units, when the spring was made.
LK_API float lk_spring_length(const lk_spring *spring);

#endif

// What a retargeter works out once about its two characters. Its clones share it.
#pragma once

#include "limbik/retargeter.h"
#include "steps/retargeter/body.h"

enum { SOURCE, TARGET, BOTH_BODIES };
enum { PART_BELLY, PART_CHEST, PART_HEAD, BODY_PARTS };

// An arm or a leg of one side.
typedef struct lk_map_limb {
  int32_t root, middle, end;
  float length;
  lk_vec3 point;    // the ball of the foot or the palm, from `end` and along its axes
  lk_vec3 hinge;    // along the axes of `root`; turning about it bends the limb further
  lk_vec3 back;     // of the hand: a unit vector along the axes of `end`
  float heights[2]; // of a leg's ankle and ball when it stands flat
  bool has_toes;
} lk_map_limb;

typedef struct lk_limb_pair {
  lk_map_limb of[BOTH_BODIES];
} lk_limb_pair;

// A rounded box that stands for the skin of a part of the body.
typedef struct lk_map_part {
  int32_t joint;
  lk_place place; // from the joint
  lk_vec3 radii;
  float firmness; // the depth to which an arm may sink in: 1 is the skin, and 0 the centre
} lk_map_part;

// A target joint that takes a share of the twist between two others.
typedef struct lk_twist_share {
  int32_t joint, bone;    // it turns about the length of `bone`
  int32_t other;          // the joint before or after that bone
  lk_vec3 axis;           // along the axes of `bone`
  lk_quat untwisted;      // the inverse of the turn from `bone` to `other` in a T-pose
  float share;            // of the way to the roll of `other`
  float comfort;          // radians of twist that are not shared
  lk_quat to_along, to_w; // dotted with the input of the shortcut of `other`, these give the twist
} lk_twist_share;

typedef struct lk_retarget_map {
  lk_object object;
  lk_object *source_lineage;
  lk_map_body bodies[BOTH_BODIES];
  float scale;   // of the source
  bool is_twin;  // the two have the same bones, so that there is nothing to fit
  lk_vec3 shift; // from the middle of the source's hip joints to that of the target's
  int32_t root_motion[BOTH_BODIES];
  bool has_riders; // some joint on the hips must be hung again when a limb has been bent
  int32_t chests[BOTH_BODIES]; // from which the arms and the neck hang

  lk_limb_pair *legs;
  size_t leg_count;
  bool is_humanoid; // both are, and so have these:
  lk_vec3 hip_line; // from the target's right hip joint to its left, along the axes of its hips
  float hip_excess; // the share of that width which the source lacks
  lk_limb_pair arms[2];
  lk_map_part parts[BODY_PARTS][BOTH_BODIES];
  float palm_depths[BOTH_BODIES]; // from the middle of a hand to the skin of its palm
  lk_twist_share *twists;
  size_t twist_count, twist_capacity;
  lk_shortcut_block *shortcuts;
  size_t shortcut_count, shortcut_capacity;
} lk_retarget_map;

lk_status lk_retarget_map_create(const lk_retargeter_options *options, lk_retarget_map **out,
                                 lk_error *error);

static inline bool map_fits_hands(const lk_retarget_map *map) {
  return map->is_humanoid && !map->is_twin;
}

// Makes a target joint turn as a source joint does, or as a blend of two.
static inline void map_follow(lk_retarget_map *map, int32_t joint, int32_t from, int32_t other,
                              float blend) {
  lk_map_joint *to = &map->bodies[TARGET].joints[joint];
  to->from[0] = from;
  to->from[1] = other;
  to->blend = blend;
}

// The stages of lk_retarget_map_create, in order. Each notes a lack of memory in a body.

// Pairs every joint, and sets the scale, if the two have the same bones.
bool lk_map_pair_twins(lk_retarget_map *map, bool mirror);
void lk_map_pair_roles(lk_retarget_map *map);
void lk_map_pair_chain(lk_retarget_map *map, const lk_retarget_pair *pair);
// Sets `matched` for twins, or for one humanoid.
void lk_map_match_twins(lk_retarget_map *map);
void lk_map_match_t_pose(lk_map_body *body);
// Pairs the legs and the arms, and scales the source by the legs.
void lk_map_pair_limbs(lk_retarget_map *map);
void lk_map_share_twist(lk_retarget_map *map, const lk_node *helpers, size_t helper_count);
void lk_map_measure_girth(lk_retarget_map *map, int side, const lk_mesh *const *meshes,
                          size_t mesh_count);
void lk_map_find_shortcuts(lk_retarget_map *map);

// The role of the joint that a role's joint hangs from in a person; the hips for the hips.
lk_role lk_role_above(lk_role role);

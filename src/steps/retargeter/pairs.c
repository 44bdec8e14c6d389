// Decides which source joints each target joint follows: by role, and along chains of any lengths.
#include "steps/retargeter/map.h"

#include "base/memory.h"

enum { FINGER_JOINTS = 3 };

// A chain, from the joint that it hangs from to its last. `joints` has room for a whole body.
typedef struct chain {
  const lk_map_body *body;
  int32_t *joints;
  int32_t count;
} chain;

lk_role lk_role_above(lk_role role) {
  lk_role left = role >= LK_RIGHT_EYE ? role_opposite(role) : role, above = (lk_role)(left - 1);
  if (left == LK_HIPS || left == LK_LEFT_UPPER_LEG) {
    above = LK_HIPS;
  } else if (left == LK_LEFT_EYE) {
    above = LK_HEAD;
  } else if (left == LK_LEFT_SHOULDER) {
    above = LK_UPPER_CHEST;
  } else if (left > LK_LEFT_HAND && (left - LK_LEFT_THUMB_METACARPAL) % FINGER_JOINTS == 0) {
    above = LK_LEFT_HAND;
  }
  return left == role ? above : role_opposite(above);
}

// Adds `joint`, after those on the way down to it. A rig may also hang it from somewhere else.
static void extend(chain *c, int32_t joint) {
  int32_t depth = c->count > 0 ? map_depth(c->body, c->joints[c->count - 1], joint) : -1;
  int32_t added = joint == NO_BODY_JOINT ? 0 : depth < 0 ? 1 : depth;
  if (c->count + added <= c->body->count) {
    c->count += added;
    for (int32_t i = 1; i <= added; i++, joint = c->body->joints[joint].parent) {
      c->joints[c->count - i] = joint;
    }
  }
}

// How far along the chain the middle of a joint's bone is: 0 for the first joint, 1 for the last.
static float fraction(const chain *c, int32_t index) {
  float before = 0, whole = 0;
  for (int32_t i = 0; i + 1 < c->count; i++) {
    float length = map_distance(c->body, c->joints[i], c->joints[i + 1]);
    before += i < index ? length : i == index ? length / 2 : 0;
    whole += length;
  }
  return index == 0 ? 0 : whole > 0 ? before / whole : 1;
}

// Each joint from `first` on turns as the source does equally far along its chain.
static void share(lk_retarget_map *map, const chain *from, const chain *to, int32_t first) {
  for (int32_t i = first, k = 0; i < to->count; i++) {
    if (from->count == to->count || from->count == 1 || i == to->count - 1) {
      map_follow(map, to->joints[i], from->joints[from->count == to->count ? i : from->count - 1],
                 NO_BODY_JOINT, 0);
      continue;
    }
    float along = fraction(to, i);
    while (k + 2 < from->count && fraction(from, k + 1) < along) {
      k++;
    }
    float start = fraction(from, k), span = fraction(from, k + 1) - start;
    map_follow(map, to->joints[i], from->joints[k], from->joints[k + 1],
               span > 0 ? lk_clamp((along - start) / span, 0, 1) : 0);
  }
}

static bool open_chains(lk_retarget_map *map, chain chains[BOTH_BODIES]) {
  const lk_map_body *bodies = map->bodies;
  int32_t *joints =
      lk_allocate(lk_allocator_of(map), (size_t)bodies[SOURCE].count + (size_t)bodies[TARGET].count,
                  sizeof *joints);
  map->bodies[TARGET].is_short_of_memory |= !joints;
  if (joints) {
    chains[SOURCE] = (chain){&bodies[SOURCE], joints, 0};
    chains[TARGET] = (chain){&bodies[TARGET], joints + bodies[SOURCE].count, 0};
  }
  return joints != NULL;
}

// From the hips to where the arms branch off, which may be above the last joint that has a role.
static void list_spine(chain *c) {
  const int32_t *roles = c->body->roles;
  c->count = 0;
  for (int role = LK_HIPS; role <= LK_UPPER_CHEST; role++) {
    extend(c, roles[role]);
  }
  int32_t neck = roles[LK_NECK] ? roles[LK_NECK] : roles[LK_HEAD];
  int32_t fork = c->body->joints[neck ? neck : roles[LK_RIGHT_UPPER_ARM]].parent;
  while (map_depth(c->body, fork, roles[LK_LEFT_UPPER_ARM]) < 0) {
    fork = c->body->joints[fork].parent;
  }
  if (map_depth(c->body, c->joints[c->count - 1], fork) > 0) {
    extend(c, fork);
  }
}

static void list_neck(chain *c) {
  c->joints[0] = c->joints[c->count - 1];
  c->count = 1;
  extend(c, c->body->roles[LK_NECK]);
  extend(c, c->body->roles[LK_HEAD]);
}

// The joint that a role's joint hangs from in a person, of those that this body has.
static int32_t joint_above(const lk_retarget_map *map, int side, lk_role role) {
  do {
    role = lk_role_above(role);
  } while (role != LK_UPPER_CHEST && !map->bodies[side].roles[role]);
  return role == LK_UPPER_CHEST ? map->chests[side] : map->bodies[side].roles[role];
}

// Fixes a joint to `carrier`, whatever the rig hangs it from: a Biped's thighs hang from its spine,
// and some feet from the root. Joints in between that follow nothing are no obstacle.
static void carry(lk_map_body *body, int32_t joint, int32_t carrier) {
  int32_t above = body->joints[joint].parent;
  while (above > carrier && !body->joints[above].from[0]) {
    above = body->joints[above].parent;
  }
  if (above != carrier && (carrier < joint || carrier == body->roles[LK_HIPS])) {
    body->joints[joint].carrier = carrier;
    body->joints[joint].is_moved = true;
  }
}

static void pair_trunk(lk_retarget_map *map, chain chains[BOTH_BODIES]) {
  for (int is_neck = 0; is_neck < 2; is_neck++) {
    for (int side = 0; side < BOTH_BODIES; side++) {
      (is_neck ? list_neck : list_spine)(&chains[side]);
      map->chests[side] = chains[side].joints[is_neck ? 0 : chains[side].count - 1];
    }
    share(map, &chains[SOURCE], &chains[TARGET], 1);
    for (int32_t i = 1; i < chains[TARGET].count; i++) {
      carry(&map->bodies[TARGET], chains[TARGET].joints[i], chains[TARGET].joints[i - 1]);
    }
  }
}

void lk_map_pair_roles(lk_retarget_map *map) {
  const lk_map_body *from = &map->bodies[SOURCE];
  lk_map_body *to = &map->bodies[TARGET];
  chain chains[BOTH_BODIES];
  map_follow(map, to->roles[LK_HIPS], from->roles[LK_HIPS], NO_BODY_JOINT, 0);
  if (!map->is_humanoid || !open_chains(map, chains)) {
    return;
  }
  pair_trunk(map, chains);
  lk_free(lk_allocator_of(map), chains[SOURCE].joints);
  for (int role = LK_JAW; role < LK_ROLE_COUNT; role++) {
    if (to->roles[role]) {
      map_follow(map, to->roles[role], from->roles[role], NO_BODY_JOINT, 0);
      carry(to, to->roles[role], joint_above(map, TARGET, role));
    }
  }
  // Where a source's bone is split, its last piece has all of its roll.
  for (int role = LK_JAW; role < LK_ROLE_COUNT; role++) {
    lk_role left = role >= LK_RIGHT_EYE ? role_opposite(role) : (lk_role)role,
            bone = lk_role_above(role);
    bool ends_bone = left == LK_LEFT_LOWER_LEG || left == LK_LEFT_FOOT ||
                     left == LK_LEFT_LOWER_ARM || left == LK_LEFT_HAND;
    if (ends_bone && map_depth(from, from->roles[bone], from->roles[role]) > 1) {
      map_follow(map, to->roles[bone], from->joints[from->roles[role]].parent, NO_BODY_JOINT, 0);
    }
  }
}

void lk_map_pair_chain(lk_retarget_map *map, const lk_retarget_pair *pair) {
  const lk_node ends[BOTH_BODIES][2] = {{pair->from_root, pair->from_tip},
                                        {pair->to_root, pair->to_tip}};
  chain chains[BOTH_BODIES];
  if (open_chains(map, chains)) {
    for (int side = 0; side < BOTH_BODIES; side++) {
      extend(&chains[side], lk_map_find_joint(&map->bodies[side], ends[side][0]));
      extend(&chains[side], lk_map_find_joint(&map->bodies[side], ends[side][1]));
    }
    share(map, &chains[SOURCE], &chains[TARGET], 0);
    lk_free(lk_allocator_of(map), chains[SOURCE].joints);
  }
}

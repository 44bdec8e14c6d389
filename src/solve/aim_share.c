// Aims in general: several joints, limits, any start, and flips to be smoothed over.
#include "solve/aim.h"
#include "solve/aim_turn.h"
#include "solve/limits.h"
#include "solve/turn.h"

// Once this many passes have dealt out the turn by shares, each joint does all that it can.
enum { SHARED_PASSES = 6 };
// Larger steps, in radians, could take a joint at its limit round to the other end of its range.
#define LARGEST_CORRECTION 0.5F

// The target and the pole, in the space of some joint or of its parent.
typedef struct view {
  lk_vec3 target, pole;
  float pole_is_point; // 1, or 0 for a direction
} view;

typedef struct solver {
  lk_aim *aim;
  lk_scene *scene;
  view outer; // from the root's parent
  // The joints that may turn lie in this range. Those before it carry the target.
  int32_t first, last;
  float all_shares;
} solver;

static wide_vec3 to_lane(lk_vec3 v) { return (wide_vec3){v.x, v.y, v.z}; }
static lk_vec3 from_lane(wide_vec3 v) { return v3(v.x, v.y, v.z); }
static lk_vec3 unit_or_zero(lk_vec3 v) { return v3_normalize_or(v, v3(0, 0, 0)); }
static int32_t slot_of(const solver *s, int32_t joint) { return s->aim->joints[joint].input.slot; }

static float share_of(const solver *s, int32_t joint) {
  const lk_aim_options *options = &s->aim->options;
  return joint < s->first ? 0 : options->stiffness_count ? 1 - options->stiffness[joint] : 1;
}

// Gives a target in the space of the root's parent, as of the input pose, and the number of the
// aim's joints that carry it.
static bool locate(const solver *s, const lk_target *target, lk_vec3 *out, int32_t *carriers) {
  lk_scene *scene = s->scene;
  *carriers = 0;
  int32_t slot = target_slot(target);
  if (slot == LK_NO_SLOT || !lk_skeleton_contains(scene->skeleton, slot_of(s, 0), slot)) {
    return lk_matrix_inverse_point(scene_world(scene, s->aim->parent),
                                   target_position(scene, target), out);
  }
  *out = v3(0, 0, 0);
  for (; slot != s->aim->parent; slot = scene_parent(scene, slot)) {
    lk_quat rotation = blocks_rotation(scene->local, slot);
    for (int32_t i = 0; i < s->aim->joint_count; i++) {
      if (slot_of(s, i) == slot) {
        rotation = s->aim->joints[i].input.rotation;
        *carriers += 1;
      }
    }
    *out = point_in_parent(scene, slot, rotation, *out);
  }
  return true;
}

static lk_status zero_scale(const solver *s, lk_error *error) {
  return LK_FAIL(error, LK_ERROR_STATE, "tip '%s' or a node above it has a scale of zero",
                 scene_label(s->scene, aim_tip(s->aim)->input.slot));
}

static lk_status prepare(solver *s, const lk_target *target, lk_error *error) {
  lk_aim *aim = s->aim;
  for (int32_t i = 0; i < aim->joint_count; i++) {
    lk_vec3 scale = blocks_scale(s->scene->local, slot_of(s, i));
    if (scale.x == 0 || scale.y == 0 || scale.z == 0) {
      return zero_scale(s, error);
    }
    aim->joints[i].rotation = input_read(s->scene, &aim->joints[i].input);
  }
  bool found = locate(s, target, &s->outer.target, &s->first);
  if (aim->has_up && aim->options.pole.type != LK_TARGET_NONE) {
    int32_t carriers;
    s->outer.pole_is_point = 1;
    found = found && locate(s, &aim->options.pole, &s->outer.pole, &carriers);
  } else if (aim->has_up) {
    found = found && lk_matrix_inverse_vector(scene_world(s->scene, aim->parent),
                                              aim->options.world_up, &s->outer.pole);
  }
  if (!found) {
    return zero_scale(s, error);
  }
  if (s->first == aim->joint_count) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT,
                   "target '%s' turns with tip '%s', which cannot aim at it",
                   scene_label(s->scene, target_slot(target)),
                   scene_label(s->scene, aim_tip(aim)->input.slot));
  }
  s->last = -1;
  for (int32_t i = s->first; i < aim->joint_count; i++) {
    s->all_shares += share_of(s, i);
    s->last = share_of(s, i) > 0 ? i : s->last;
  }
  return LK_OK;
}

// Expresses the line of sight in every joint's frame.
static void trace_sight(const solver *s) {
  lk_aim *aim = s->aim;
  const float *up = aim->axes[1], *forward = aim->axes[2];
  lk_sight sight = {aim->options.offset, v3(forward[0], forward[1], forward[2]),
                    v3(up[0], up[1], up[2])};
  for (int32_t i = aim->joint_count - 1; i >= 0; i--) {
    lk_aim_joint *joint = &aim->joints[i];
    lk_vec3 scale = blocks_scale(s->scene->local, slot_of(s, i));
    joint->sight =
        (lk_sight){v3_mul(sight.origin, scale), unit_or_zero(v3_mul(sight.forward, scale)),
                   unit_or_zero(v3_mul(sight.up, scale))};
    sight = (lk_sight){point_in_parent(s->scene, slot_of(s, i), joint->rotation, sight.origin),
                       quat_rotate(joint->rotation, joint->sight.forward),
                       quat_rotate(joint->rotation, joint->sight.up)};
  }
}

// From a parent's space to the frame that the joint turns.
static view into_joint(const solver *s, int32_t joint, view from) {
  lk_quat inverse = quat_conjugate(s->aim->joints[joint].rotation);
  lk_vec3 position = blocks_position(s->scene->local, slot_of(s, joint));
  return (view){quat_rotate(inverse, v3_sub(from.target, position)),
                quat_rotate(inverse, v3_add_scaled(from.pole, position, -from.pole_is_point)),
                from.pole_is_point};
}

// From a parent's space to the joint's own.
static view past_joint(const solver *s, int32_t joint, view from) {
  lk_vec3 scale = blocks_scale(s->scene->local, slot_of(s, joint));
  lk_vec3 inverse = v3(1 / scale.x, 1 / scale.y, 1 / scale.z);
  view inner = into_joint(s, joint, from);
  return (view){v3_mul(inner.target, inverse), v3_mul(inner.pole, inverse), from.pole_is_point};
}

static view view_from(const solver *s, int32_t joint) {
  view seen = s->outer;
  for (int32_t i = 0; i < joint; i++) {
    seen = past_joint(s, i, seen);
  }
  return into_joint(s, joint, seen);
}

static float miss_angle(const solver *s) {
  const lk_sight *sight = &aim_tip(s->aim)->sight;
  lk_vec3 target = view_from(s, s->aim->joint_count - 1).target;
  return v3_angle(sight->forward, unit_or_zero(v3_sub(target, sight->origin)));
}

// The frame for a line of sight, and the request in it.
static sight_frame frame_for(const lk_sight *sight, view seen, lk_aim_request *request) {
  // Only proportions matter, and the frame's arithmetic needs lengths that floats can square.
  lk_vec3 a = sight->origin, b = seen.target;
  float size = fabsf(a.x) + fabsf(a.y) + fabsf(a.z) + fabsf(b.x) + fabsf(b.y) + fabsf(b.z);
  float shrink = 1 / lk_max(size, 1e-36F);
  sight_frame frame = sight_frame_for(to_lane(v3_scale(a, shrink)), to_lane(sight->forward),
                                      to_lane(sight->up), to_lane(v3_scale(b, shrink)));
  request->target = v3_normalize_or(from_lane(sight_components(&frame, to_lane(b))), v3(0, 0, 1));
  request->pole = unit_or_zero(from_lane(sight_components(&frame, to_lane(seen.pole))));
  return frame;
}

// The turn by which one joint could do everything.
static lk_quat whole_turn(const solver *s, int32_t joint, const lk_sight *sight, view seen) {
  lk_aim_request request;
  sight_frame frame = frame_for(sight, seen, &request);
  if (joint_is_hinge(s->scene, slot_of(s, joint))) {
    return lk_hinge_turn(s->scene, slot_of(s, joint), from_lane(frame.z), seen.target);
  }
  wide_quat turn = aim_turn(&frame, to_lane(request.target), to_lane(request.pole));
  return (lk_quat){turn.x, turn.y, turn.z, turn.w};
}

// A hinge can leave no part of its turn to a next hinge that lies across it, as in a turret.
static float hinge_fraction(const solver *s, int32_t joint, float fraction) {
  int32_t slot = slot_of(s, joint), next = slot_of(s, joint + 1);
  if (!joint_is_hinge(s->scene, slot) || !joint_is_hinge(s->scene, next)) {
    return fraction;
  }
  const lk_limit *limits = s->scene->skeleton->limits;
  lk_vec3 next_axis = quat_rotate(s->aim->joints[joint + 1].rotation, limits[next].axis);
  float alignment = v3_dot(unit_or_zero(limits[slot].axis), unit_or_zero(next_axis));
  return 1 + (fraction - 1) * alignment * alignment;
}

// Returns the angle that the joint moved.
static float turn_joint(const solver *s, int32_t index, view seen, float fraction, float largest) {
  lk_aim_joint *joint = &s->aim->joints[index];
  lk_sight sight = joint->sight;
  if (fraction < 1) {
    // A share of what the eye has to turn. About the joint itself, a near target would ask far
    // more.
    fraction = hinge_fraction(s, index, fraction);
    seen.target = v3_sub(seen.target, sight.origin);
    seen.pole = v3_add_scaled(seen.pole, sight.origin, -seen.pole_is_point);
    sight.origin = v3(0, 0, 0);
  }
  lk_quat turn = whole_turn(s, index, &sight, seen);
  fraction = lk_min(fraction, largest / lk_max(quat_angle(turn), largest));
  if (fraction < 1) {
    turn = lk_quat_slerp(quat_identity(), turn, fraction);
  }
  lk_quat before = joint->rotation;
  joint->rotation =
      lk_limit_clamp(s->scene, joint->input.slot, quat_normalize(quat_mul(before, turn)));
  return quat_angle(quat_mul(quat_conjugate(before), joint->rotation));
}

static view without_pole(view seen) { return (view){.target = seen.target}; }

// Turns each joint once, from the root on. Later passes mend what limits took from the direction,
// and leave the roll be. Returns the largest movement.
static float run_pass(const solver *s, int pass) {
  trace_sight(s);
  view seen = pass == 0 ? s->outer : without_pole(s->outer);
  float remaining = s->all_shares, moved = 0;
  for (int32_t i = 0; i <= s->last; i++) {
    float share = share_of(s, i);
    if (share > 0) {
      float fraction = i == s->last || pass >= SHARED_PASSES ? 1 : share / lk_max(remaining, share);
      float largest = pass == 0 ? 2 * LK_PI : LARGEST_CORRECTION;
      moved = lk_max(moved, turn_joint(s, i, into_joint(s, i, seen), fraction, largest));
      remaining -= share;
    }
    seen = past_joint(s, i, seen);
  }
  return moved;
}

static void start_pose(const solver *s) {
  for (int32_t i = 0; i < s->aim->joint_count; i++) {
    lk_aim_joint *joint = &s->aim->joints[i];
    if (share_of(s, i) == 0) {
      continue;
    }
    if (s->aim->options.start != LK_START_INPUT) {
      bool from_rest = s->aim->options.start == LK_START_REST;
      joint->rotation =
          blocks_rotation(from_rest ? s->scene->skeleton->rest : s->scene->local, slot_of(s, i));
    }
    joint->rotation = lk_limit_clamp(s->scene, slot_of(s, i), joint->rotation);
  }
}

static int find_pose(const solver *s) {
  const lk_aim_options *options = &s->aim->options;
  start_pose(s);
  int passes = 0;
  while (passes < options->iterations) {
    float moved = run_pass(s, passes++);
    if (miss_angle(s) <= options->tolerance / 2 || moved <= options->tolerance / 16) {
      break;
    }
  }
  return passes;
}

// Sets a joint to its input times `turn`. Limits hold unless the input itself breaks them.
static void apply_turn(const solver *s, int32_t index, lk_quat turn) {
  lk_aim_joint *joint = &s->aim->joints[index];
  lk_quat input = joint->input.rotation;
  lk_quat legal = lk_limit_clamp(s->scene, joint->input.slot, input);
  joint->rotation = quat_normalize(quat_mul(input, turn));
  if (s->aim->options.weight == 1 || fabsf(quat_dot(legal, input)) > 1 - 1e-6F) {
    joint->rotation = lk_limit_clamp(s->scene, joint->input.slot, joint->rotation);
  }
}

static lk_quat turn_of(const lk_aim_joint *joint) {
  return quat_mul(quat_conjugate(joint->input.rotation), joint->rotation);
}

// Moves every joint this part of the way from its last turn to the wanted one. The way leads past
// the input pose, since the other way round is where limits lie.
static void unwind(const solver *s, float part) {
  for (int32_t i = s->first; i <= s->last; i++) {
    const lk_aim_joint *joint = &s->aim->joints[i];
    if (share_of(s, i) > 0) {
      apply_turn(s, i,
                 lk_quat_exp(v3_lerp(lk_quat_log(joint->turn), lk_quat_log(joint->wanted), part)));
    }
  }
}

// While the other joints and the roll catch up, the last joint holds the target if it can.
static bool hold_target(const solver *s, float part, float allowed) {
  const lk_aim_joint *joint = &s->aim->joints[s->last];
  apply_turn(s, s->last, lk_quat_slerp(joint->turn, joint->wanted, part));
  trace_sight(s);
  turn_joint(s, s->last, without_pole(view_from(s, s->last)), 1, 1.5F * allowed);
  return miss_angle(s) <= s->aim->options.tolerance;
}

// No rule gives a smooth pose for every direction: somewhere, such as overhead or behind, it has to
// flip. A target that glides through such a place gets the flip over several solves.
static void smooth_flip(const solver *s, const lk_aim_request *request) {
  const lk_aim_request *last = &s->aim->request;
  float allowed = sqrtf(aim_allowance_squared(to_lane(v3_sub(request->target, last->target)),
                                              to_lane(v3_sub(request->pole, last->pole)),
                                              request->weight - last->weight, last->age));
  float change = 0, detour = 0;
  for (int32_t i = s->first; i <= s->last; i++) {
    lk_aim_joint *joint = &s->aim->joints[i];
    joint->wanted = turn_of(joint);
    change += quat_angle(quat_mul(quat_conjugate(joint->turn), joint->wanted));
    detour += v3_distance(lk_quat_log(joint->turn), lk_quat_log(joint->wanted));
  }
  if (change <= allowed) {
    return;
  }
  bool is_on_target = miss_angle(s) <= s->aim->options.tolerance;
  unwind(s, allowed / detour);
  if (is_on_target && !hold_target(s, allowed / change, allowed)) {
    unwind(s, allowed / detour);
  }
}

// Leaves the result in each joint's `rotation`.
static int solve(const solver *s, lk_aim_request *request) {
  lk_aim *aim = s->aim;
  trace_sight(s);
  frame_for(&aim_tip(aim)->sight, view_from(s, aim->joint_count - 1), request);
  if (request->weight == 0 || s->last < 0) {
    return 0;
  }
  int passes = find_pose(s);
  for (int32_t i = s->first; request->weight < 1 && i <= s->last; i++) {
    if (share_of(s, i) > 0) {
      apply_turn(s, i, lk_quat_slerp(quat_identity(), turn_of(&aim->joints[i]), request->weight));
    }
  }
  smooth_flip(s, request);
  return passes;
}

lk_status lk_aim_share(lk_aim *aim, const lk_target *target, lk_error *error) {
  solver s = {.aim = aim, .scene = aim->step.scene};
  LK_TRY(prepare(&s, target, error));
  lk_aim_request request = {.weight = aim->options.weight};
  int passes = solve(&s, &request);
  bool is_finite = v3_is_finite(view_from(&s, aim->joint_count - 1).target);
  for (int32_t i = 0; i < aim->joint_count; i++) {
    is_finite = is_finite && v3_is_finite(aim->joints[i].sight.origin) &&
                quat_is_finite(aim->joints[i].rotation);
  }
  if (!is_finite) {
    return LK_FAIL(error, LK_ERROR_STATE, "the distance from tip '%s' to the target is too large",
                   scene_label(s.scene, aim_tip(aim)->input.slot));
  }

  for (int32_t i = 0; i < aim->joint_count; i++) {
    lk_aim_joint *joint = &aim->joints[i];
    joint->turn = turn_of(joint);
    input_write(s.scene, &joint->input, joint->rotation);
  }
  scene_touch(s.scene, slot_of(&s, 0));
  aim->request = request;
  aim->iterations = passes;
  aim->aimed_at = target_position(s.scene, target);
  return LK_OK;
}

// Measuring, clamping and blending rotations within a joint limit, and setting a node's limit.
#include "ik/limits.h"

// Radians by which rounding may put a legal rotation outside its limit.
static const float SLACK = 3e-6F;

lk_joint_limit lk_joint_limit_of(const lk_scene *scene, int32_t slot) {
  const lk_limit *limit = &scene->topology->limits[slot];
  if (limit->type == LK_LIMIT_NONE) {
    return (lk_joint_limit){.is_set = false};
  }
  return (lk_joint_limit){.is_set = true,
                          .rest = blocks_rotation(scene->topology->rest, slot),
                          .axis = limit->axis,
                          .middle = (limit->min + limit->max) / 2,
                          .half_range = (limit->max - limit->min) / 2,
                          .swing = limit->swing};
}

lk_limit_bounds lk_joint_limit_bounds(const lk_joint_limit *limit) {
  if (!limit->is_set) {
    return (lk_limit_bounds){.middle = quat_identity(), .axis = {0, 1, 0}, .twist_sine = 1};
  }
  float twist = lk_min(limit->half_range, LK_PI) / 2;
  return (lk_limit_bounds){
      .middle = quat_normalize(quat_mul(limit->rest, quat_axis_angle(limit->axis, limit->middle))),
      .axis = limit->axis,
      .swing_cosine = cosf(lk_min(limit->swing, LK_PI) / 2),
      .twist_cosine = cosf(twist),
      .twist_sine = sinf(twist)};
}

lk_swing_twist lk_joint_limit_angles(const lk_joint_limit *limit, lk_quat rotation) {
  lk_quat turn = quat_mul(quat_conjugate(limit->rest), rotation);
  float along = v3_dot(quat_vector(turn), limit->axis);
  float cosine = sqrtf(along * along + turn.w * turn.w); // of half the swing
  lk_vec3 across = v3_add_scaled(quat_vector(turn), limit->axis, -along);
  float sine = v3_length(across);
  lk_swing_twist angles = {.twist = wrap_angle(2 * atan2f(along, turn.w) - limit->middle)};
  if (sine > 3e-7F) {
    if (cosine > 0) { // takes the twist out
      across = v3_add_scaled(v3_scale(across, turn.w / cosine), v3_cross(limit->axis, across),
                             along / cosine);
    }
    angles.swing = v3_scale(across, 2 * atan2f(sine, cosine) / sine);
  }
  return angles;
}

lk_quat lk_joint_limit_rotation(const lk_joint_limit *limit, lk_swing_twist angles) {
  float twist = limit_spins(limit) ? angles.twist
                                   : lk_clamp(angles.twist, -limit->half_range, limit->half_range);
  lk_quat turn = quat_axis_angle(limit->axis, limit->middle + twist);
  float swing = v3_length(angles.swing);
  if (limit->swing > 0 && swing > 1e-12F) {
    lk_vec3 about = v3_scale(angles.swing, 1 / swing);
    turn = quat_mul(quat_axis_angle(about, lk_min(swing, limit->swing)), turn);
  }
  return quat_normalize(quat_mul(limit->rest, turn));
}

static bool is_legal(const lk_joint_limit *limit, lk_swing_twist angles) {
  return fabsf(angles.twist) <= limit->half_range + SLACK &&
         v3_length(angles.swing) <= limit->swing + SLACK;
}

lk_quat lk_joint_limit_clamp(const lk_joint_limit *limit, lk_quat rotation) {
  if (!limit->is_set) {
    return rotation;
  }
  lk_swing_twist angles = lk_joint_limit_angles(limit, rotation);
  return is_legal(limit, angles) ? rotation : lk_joint_limit_rotation(limit, angles);
}

static lk_swing_twist difference(const lk_joint_limit *limit, lk_swing_twist from,
                                 lk_swing_twist to) {
  float twist = to.twist - from.twist;
  return (lk_swing_twist){v3_sub(to.swing, from.swing),
                          limit_spins(limit) ? wrap_angle(twist) : twist};
}

lk_quat lk_joint_limit_blend(const lk_joint_limit *limit, lk_quat from, lk_quat to, float share) {
  if (!limit->is_set) {
    return lk_quat_slerp(from, to, share);
  }
  lk_swing_twist angles = lk_joint_limit_angles(limit, from);
  lk_swing_twist change = difference(limit, angles, lk_joint_limit_angles(limit, to));
  angles.swing = v3_add_scaled(angles.swing, change.swing, share);
  angles.twist += change.twist * share;
  return lk_joint_limit_rotation(limit, angles);
}

float lk_joint_limit_distance(const lk_joint_limit *limit, lk_quat from, lk_quat to) {
  if (v3_equal(quat_vector(from), quat_vector(to)) && from.w == to.w) {
    return 0;
  }
  if (!limit->is_set) {
    return quat_distance(from, to);
  }
  lk_swing_twist change =
      difference(limit, lk_joint_limit_angles(limit, from), lk_joint_limit_angles(limit, to));
  return sqrtf(v3_dot(change.swing, change.swing) + change.twist * change.twist);
}

// How far, up to a full turn, a joint can turn from `rotation` about its own `axis`.
static float room_about(const lk_joint_limit *limit, lk_quat rotation, lk_vec3 axis) {
  float room = 0, stride = 0.5F;
  while (stride > 1e-6F && room < 2 * LK_PI) {
    lk_quat turned = quat_mul(rotation, quat_axis_angle(axis, room + stride));
    if (is_legal(limit, lk_joint_limit_angles(limit, turned))) {
      room += stride;
    } else {
      stride /= 2;
    }
  }
  return room;
}

lk_joint_limit lk_joint_limit_in_plane(const lk_joint_limit *limit, lk_quat rotation,
                                       lk_vec3 normal) {
  lk_vec3 axis = v3_normalize_or(quat_rotate(quat_conjugate(rotation), normal), normal);
  lk_joint_limit hinge = {.is_set = true, .rest = rotation, .axis = axis, .half_range = LK_PI};
  if (!limit->is_set) {
    return hinge;
  }
  if (limit_is_hinge(limit) && v3_length(v3_cross(axis, limit->axis)) < 1e-4F) {
    return *limit;
  }
  float forwards = room_about(limit, rotation, axis);
  float backwards = room_about(limit, rotation, v3_scale(axis, -1));
  hinge.middle = (forwards - backwards) / 2;
  hinge.half_range = (forwards + backwards) / 2;
  return hinge;
}

lk_quat lk_hinge_turn(const lk_scene *scene, int32_t slot, lk_vec3 from, lk_vec3 to) {
  lk_vec3 axis = scene->topology->limits[slot].axis;
  from = v3_reject(v3_unit_or_zero(from), axis);
  to = v3_reject(v3_unit_or_zero(to), axis);
  // Along the axis every angle is as good as any other, and rounding would choose one.
  if (lk_min(v3_length(from), v3_length(to)) < 1e-6F) {
    return quat_identity();
  }
  return quat_axis_angle(axis, v3_angle_about(from, to, axis));
}

// Beyond a full turn an angle is most likely in degrees.
static lk_status check_angle(float angle, const char *what, lk_error *error) {
  if (fabsf(angle) <= 2 * LK_PI + 1e-3F) {
    return LK_OK;
  }
  return LK_FAIL(error, LK_ERROR_ARGUMENT, "%s must be in radians, from -2 pi to 2 pi, got %g",
                 what, (double)angle);
}

static lk_status check_limit(const lk_limit *limit, lk_error *error) {
  if (limit->type != LK_LIMIT_HINGE && limit->type != LK_LIMIT_CONE) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "the limit has the unknown type %d", (int)limit->type);
  }
  LK_TRY(lk_check_direction(limit->axis, "axis", error));
  bool is_cone = limit->type == LK_LIMIT_CONE;
  const char *min = is_cone ? "twist_min" : "min", *max = is_cone ? "twist_max" : "max";
  LK_TRY(check_angle(limit->min, min, error));
  LK_TRY(check_angle(limit->max, max, error));
  if (limit->min > limit->max) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "%s (%g) must not be greater than %s (%g)", min,
                   (double)limit->min, max, (double)limit->max);
  }
  if (is_cone && !(limit->swing >= 0 && limit->swing <= LK_PI + 1e-2F)) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "swing must be in radians, from 0 to pi, got %g",
                   (double)limit->swing);
  }
  return LK_OK;
}

lk_status lk_node_set_limit(lk_scene *scene, lk_node node, const lk_limit *limit, lk_error *error) {
  LK_TRY(scene_check(scene, node, "the node", error));
  lk_limit kept = {.type = LK_LIMIT_NONE};
  if (limit->type != LK_LIMIT_NONE) {
    LK_TRY(check_limit(limit, error));
    kept = *limit;
    kept.axis = v3_normalize_or(limit->axis, limit->axis);
    kept.swing = limit->type == LK_LIMIT_CONE ? limit->swing : 0;
  }
  LK_TRY(lk_scene_edit(scene, error));
  scene->topology->limits[node_slot(node)] = kept;
  return LK_OK;
}

lk_status lk_node_limit(const lk_scene *scene, lk_node node, lk_limit *out, lk_error *error) {
  LK_TRY(scene_check(scene, node, "the node", error));
  *out = scene->topology->limits[node_slot(node)];
  return LK_OK;
}

lk_quat lk_limit_clamp(const lk_scene *scene, int32_t slot, lk_quat rotation) {
  lk_joint_limit limit = lk_joint_limit_of(scene, slot);
  return lk_joint_limit_clamp(&limit, rotation);
}

// The trunk: the hips turn towards a warped direction while the chest faces ahead, and the body
// pitches and rolls with the ground while the head stays up.
#include "skeleton/skeleton.h"
#include "steps/foot_placement/foot_placement.h"

static const lk_role trunk_roles[TRUNK_JOINTS] = {LK_HIPS,        LK_SPINE, LK_CHEST,
                                                  LK_UPPER_CHEST, LK_NECK,  LK_HEAD};

// Whether the joint goes with the pelvis, and can turn without moving a leg.
static bool is_free(const lk_foot_placement *placement, lk_node node) {
  const lk_scene *scene = placement->step.scene;
  bool is_so = scene_has(scene, node) &&
               lk_topology_contains(scene->topology, node_slot(placement->pelvis), node_slot(node));
  for (size_t i = 0; is_so && i < placement->foot_count; i++) {
    is_so = !lk_topology_contains(scene->topology, node_slot(node),
                                  limb_slot(&placement->feet[i].leg, LIMB_HIP));
  }
  return is_so;
}

// Of a node in the reference pose; one that the skeleton does not name counts as `otherwise`.
static lk_vec3 reference_position(const lk_skeleton *skeleton, lk_node node, lk_vec3 otherwise) {
  int32_t slot = lk_skeleton_reference_slot(skeleton, node);
  return slot == LK_NO_SLOT ? otherwise : scene_world_position(skeleton->reference, slot);
}

static void find_homes(lk_foot_placement *placement, const lk_skeleton *skeleton,
                       const lk_matrix *base) {
  lk_vec3 middle = v3(0, 0, 0), hips = reference_position(skeleton, placement->pelvis, middle);
  for (size_t i = 0; i < placement->foot_count; i++) {
    lk_vec3 hip = reference_position(skeleton, placement->feet[i].leg.nodes[LIMB_HIP], hips);
    middle = v3_add_scaled(middle, hip, 1 / (float)placement->foot_count);
  }
  for (size_t i = 0; i < placement->foot_count; i++) {
    lk_placed_foot *foot = &placement->feet[i];
    lk_vec3 ankle = reference_position(skeleton, foot->leg.nodes[LIMB_ANKLE], middle);
    lk_matrix_inverse_vector(base, v3_reject(v3_sub(ankle, middle), skeleton->options.up),
                             &foot->home);
    foot->reference_home = foot->animated_home = foot->home;
  }
}

static void find_foot_axes(lk_placed_foot *foot, const lk_skeleton *skeleton) {
  int32_t slot = lk_skeleton_reference_slot(skeleton, foot->sole[SOLE_TOE]);
  int32_t ankle = lk_skeleton_reference_slot(skeleton, foot->sole[SOLE_HEEL]);
  foot->toe_ahead = foot->toe_up = foot->across = v3(0, 0, 0);
  if (foot->sole_count > SOLE_TOE && slot != LK_NO_SLOT && ankle != LK_NO_SLOT) {
    lk_vec3 ball = scene_world_position(skeleton->reference, slot), up = skeleton->options.up;
    lk_vec3 bone = v3_sub(ball, scene_world_position(skeleton->reference, ankle));
    const lk_matrix *toe = scene_world(skeleton->reference, slot);
    lk_matrix_inverse_vector(toe, v3_reject(bone, up), &foot->toe_ahead);
    lk_matrix_inverse_vector(toe, up, &foot->toe_up);
    lk_matrix_inverse_vector(scene_world(skeleton->reference, ankle), v3_cross(up, bone),
                             &foot->across);
  }
}

lk_status lk_foot_placement_set_skeleton(lk_foot_placement *placement, const lk_skeleton *skeleton,
                                         lk_error *error) {
  lk_scene *scene = placement->step.scene;
  lk_trunk *trunk = &placement->trunk;
  LK_TRY(placement_check_idle(placement, error));
  LK_TRY(lk_placement_check_nodes(placement, error));
  if (lk_skeleton_reference_slot(skeleton, placement->pelvis) == LK_NO_SLOT) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "the skeleton does not hold the pelvis '%s'",
                   scene_label(scene, node_slot(placement->pelvis)));
  }
  // A root that is newer than the skeleton is taken to be unturned at rest.
  const lk_matrix *base =
      scene_world(skeleton->reference,
                  lk_skeleton_reference_slot(skeleton, scene_node(scene, placement->base)));
  lk_trunk_restore(placement);
  *trunk = (lk_trunk){.is_known = true, .forward = skeleton->options.forward};
  lk_matrix_inverse_vector(base, trunk->forward, &trunk->forward);
  find_homes(placement, skeleton, base);
  for (size_t i = 0; i < placement->foot_count; i++) {
    find_foot_axes(&placement->feet[i], skeleton);
  }
  for (int i = 0; i < TRUNK_JOINTS; i++) {
    lk_node node = i == TRUNK_PELVIS ? placement->pelvis : skeleton->options.joints[trunk_roles[i]];
    if (i == TRUNK_PELVIS || is_free(placement, node)) {
      trunk->nodes[i] = node;
      trunk->inputs[i] = lk_input_attach(scene, node_slot(node));
      trunk->spine_count += i > TRUNK_PELVIS && i < TRUNK_NECK;
    }
  }
  return LK_OK;
}

void lk_trunk_restore(lk_foot_placement *placement) {
  for (int i = 0; i < TRUNK_JOINTS; i++) {
    if (scene_has(placement->step.scene, placement->trunk.nodes[i])) {
      lk_input_restore(placement->step.scene, &placement->trunk.inputs[i]);
    }
  }
}

// The slope of the plane that best fits the ground under the feet's homes. Along an axis on which
// those are close together, as a biped's are, it is the slope that the soles lie on.
static lk_status fit_slope(const lk_placement_frame *frame, lk_vec3 *slope, lk_error *error) {
  const lk_foot_placement *placement = frame->placement;
  lk_quat yaw = quat_axis_angle(frame->up, frame->hips_turn);
  // Half of the spring's time is its lag.
  lk_vec3 lead =
      v3_scale(placement->pelvis_velocity, frame->is_first ? 0 : TRUNK_TIME * frame->smoothing / 2);
  lead = v3_clamp_length(level_part(frame, lead), frame->leg_length);
  lk_vec3 spots[LK_MAX_FEET], mean = v3(0, 0, 0);
  size_t count = 0;
  for (size_t i = 0; i < placement->foot_count; i++) {
    lk_vec3 home = v3_add(lead, quat_rotate(yaw, from_base(frame, placement->feet[i].home)));
    lk_hit hit;
    LK_TRY(lk_foot_probe_ahead(frame, v3_add(frame->middle, home), &hit, error));
    if (hit.found) {
      spots[count++] = v3_sub(hit.point, frame->middle);
      mean = v3_lerp(mean, spots[count - 1], 1 / (float)count);
    }
  }
  lk_vec3 ahead = quat_rotate(yaw, frame->forward), axes[2] = {ahead, v3_cross(frame->up, ahead)};
  *slope = v3(0, 0, 0);
  for (int k = 0; k < 2; k++) {
    float spread = NARROW_STANCE * NARROW_STANCE * frame->leg_length * frame->leg_length;
    float rise = spread * v3_dot(frame->slope, axes[k]);
    for (size_t i = 0; i < count; i++) {
      float along = v3_dot(v3_sub(spots[i], mean), axes[k]);
      rise += along * height_of(frame, v3_sub(spots[i], mean));
      spread += along * along;
    }
    *slope = v3_add_scaled(*slope, axes[k], (k == 0 ? 1 : ROLL_SHARE) * rise / spread);
  }
  *slope = v3_clamp_length(*slope, tanf(placement->settings.max_slope));
  return LK_OK;
}

lk_status lk_trunk_plan(lk_placement_frame *frame, lk_error *error) {
  lk_foot_placement *placement = frame->placement;
  lk_trunk *trunk = &placement->trunk;
  // Short steps go any way without the hips.
  float turn = lk_clamp(HIPS_SHARE * placement->warp.direction, -MAX_HIPS_TURN, MAX_HIPS_TURN) *
               ease_between(placement->warp.stride, 0, SHORT_STRIDE);
  trunk->hips_turn = frame->is_first ? (lk_eased){turn, 0} : trunk->hips_turn;
  // The ends of a long body have far to go.
  float length = v3_dot(from_base(frame, placement->feet[0].home), frame->forward);
  float time = TRUNK_TIME + LONG_BODY_TIME * fabsf(length) / frame->leg_length;
  ease_towards(&trunk->hips_turn, turn, time * frame->smoothing, frame->dt);
  frame->hips_turn = trunk->hips_turn.value;
  lk_vec3 slope = v3(0, 0, 0);
  float share = placement->settings.ground ? placement->warp.tilt : 0;
  if (share > 0) {
    LK_TRY(fit_slope(frame, &slope, error));
  }
  ease_vec3_towards(trunk->slope, slope, frame->is_first ? 0 : TRUNK_TIME * frame->smoothing,
                    frame->dt);
  // What the root has been tilted by is not done again.
  lk_vec3 normal = v3_unit_or_zero(v3_sub(frame->up, eased_vec3(trunk->slope)));
  frame->tilt = v3_scale(lk_quat_log(lk_quat_between(frame->floor_normal, normal)), share);

  lk_quat yaw = quat_axis_angle(frame->floor_normal, frame->hips_turn);
  lk_quat tilt = lk_quat_exp(frame->tilt), leg_tilt = lk_quat_exp(v3_scale(frame->tilt, LEG_SHARE));
  for (size_t i = 0; i < placement->foot_count; i++) {
    lk_placed_foot *foot = &placement->feet[i];
    lk_foot_warp_stride(frame, foot);
    lk_vec3 turned = quat_rotate(yaw, v3_sub(foot->pose.hip, frame->middle));
    lk_vec3 tilted = quat_rotate(tilt, turned), leg = quat_rotate(leg_tilt, foot->pose.given_leg);
    lk_vec3 shift = v3_sub(v3_add(tilted, leg), v3_add(turned, foot->pose.given_leg));
    lk_foot_shift(foot, level_part(frame, shift));
    foot->pose.given_leg = leg;
    foot->pose.hip = v3_add(frame->middle, tilted);
  }
  return LK_OK;
}

// `turn` is a rotation vector in the world.
static void turn_joint(const lk_placement_frame *frame, int joint, lk_vec3 turn) {
  lk_scene *scene = frame->scene;
  lk_input *input = &frame->placement->trunk.inputs[joint];
  if (v3_is_zero(turn) || !scene_has(scene, frame->placement->trunk.nodes[joint])) {
    return;
  }
  lk_quat world = quat_mul(lk_quat_exp(turn), lk_scene_world_rotation(scene, input->slot));
  lk_quat local = lk_scene_local_rotation(scene, scene_parent(scene, input->slot), world);
  if (quat_is_finite(local)) {
    input_write(scene, input, quat_normalize(local));
    scene_touch(scene, input->slot);
  }
}

lk_vec3 lk_trunk_write(const lk_placement_frame *frame) {
  const lk_foot_placement *placement = frame->placement;
  float weight = frame->weight, spine_count = (float)placement->trunk.spine_count;
  lk_vec3 yaw = v3_scale(frame->floor_normal, weight * frame->hips_turn);
  lk_vec3 tilt = v3_scale(frame->tilt, weight);
  lk_quat turn = quat_mul(lk_quat_exp(tilt), lk_quat_exp(yaw));
  lk_vec3 arm =
      v3_sub(scene_world_position(frame->scene, node_slot(placement->pelvis)), frame->middle);
  turn_joint(frame, TRUNK_PELVIS, lk_quat_log(turn));
  for (int i = TRUNK_PELVIS + 1; i < TRUNK_NECK; i++) {
    turn_joint(frame, i, v3_scale(yaw, -1 / lk_max(spine_count, 1)));
  }
  // Uphill the neck rises with the body, since levelling it would lower the chin to the ground.
  lk_vec3 across = v3_cross(frame->up, quat_rotate(lk_quat_exp(yaw), frame->forward));
  lk_vec3 neck_tilt = v3_add_scaled(tilt, across, -lk_min(v3_dot(tilt, across), 0));
  lk_vec3 look = v3_scale(yaw, spine_count > 0 ? 0 : 1);
  int neck = node_is_none(placement->trunk.nodes[TRUNK_NECK]) ? TRUNK_HEAD : TRUNK_NECK;
  turn_joint(frame, neck, v3_scale(v3_add(neck_tilt, look), -NECK_SHARE));
  turn_joint(frame, TRUNK_HEAD, v3_scale(v3_add(tilt, look), -HEAD_SHARE));
  return v3_sub(quat_rotate(turn, arm), arm);
}

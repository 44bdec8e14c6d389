// Under a locomotion, the ground bends the toes.
#include "steps/foot_placement/foot_placement.h"

// Toes bend under a foot's weight, so that the ball stays down until the heel is well up.
static void flatten_toes(const lk_placement_frame *frame, lk_placed_foot *foot) {
  lk_foot_pose *pose = &foot->pose;
  lk_vec3 toes = v3_sub(pose->points[SOLE_TIP], pose->points[SOLE_TOE]);
  float dip = sole_height(frame, foot, SOLE_TOE) - sole_height(frame, foot, SOLE_TIP);
  float angle = asinf(lk_clamp(dip / lk_max(v3_length(toes), 1e-30F), 0, 1));
  angle *= 1 - ease_between(sole_pitch(frame, foot), CLEAR_PITCH, 1);
  // Nothing bends the toes of a lifted foot, and those that hang straight down have no way to bend.
  lk_vec3 axis = v3_cross(v3_unit_or_zero(toes), frame->up);
  float lift = sole_height(frame, foot, SOLE_TIP) - frame->base_height - frame->placement->floor;
  angle = lk_min(angle, MAX_TOE_BEND) * ease_between(v3_length(axis), 0, CLEAR_PITCH) *
          (1 - ease_between(lift / frame->leg_length, 0, LOW_SWING));
  pose->toe_bend = v3_scale(v3_unit_or_zero(axis), angle);
  pose->points[SOLE_TIP] =
      v3_add(pose->points[SOLE_TOE], quat_rotate(lk_quat_exp(pose->toe_bend), toes));
}

// Toes with no end joint are no part of the sole, but their mesh would go through the ground. So
// they are taken to be long, and bent until their end would be no lower than the ground.
static void raise_endless_toes(const lk_placement_frame *frame, lk_placed_foot *foot) {
  const lk_matrix *toe = scene_world(frame->scene, node_slot(foot->sole[SOLE_TOE]));
  lk_vec3 ahead =
      v3_unit_or_zero(quat_rotate(foot->pose.warp, matrix_vector(toe, foot->toe_ahead)));
  lk_vec3 top = v3_unit_or_zero(quat_rotate(foot->pose.warp, matrix_vector(toe, foot->toe_up)));
  float lift = sole_height(frame, foot, SOLE_TOE) - frame->base_height - foot->height.floor.value;
  float sine = lk_clamp(lift / (LONGEST_TOES * frame->leg_length), 0, 1);
  float angle = atan2f(-height_of(frame, ahead), height_of(frame, top)) - asinf(sine);
  angle = lk_clamp(angle, 0, STEEPEST_FOOT) * (1 - ease_between(sine, CLEAR_PITCH, 1));
  // A runner's foot comes down within a frame or two, which would snap them.
  lk_eased *bend = &foot->stance.toe_bend;
  ease_towards(bend, angle, TOE_TIME * frame->smoothing, frame->dt);
  foot->pose.toe_bend = v3_scale(v3_unit_or_zero(v3_cross(ahead, top)), bend->value);
}

void lk_foot_bend_toes(const lk_placement_frame *frame, lk_placed_foot *foot) {
  if (foot->sole_count > SOLE_TIP) {
    flatten_toes(frame, foot);
  } else if (foot->sole_count > SOLE_TOE) {
    raise_endless_toes(frame, foot);
  }
}

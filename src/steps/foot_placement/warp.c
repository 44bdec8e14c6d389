// Stride and direction warping: edits each animated foot before anything else sees it, so that the
// later stages hold and place the edited foot as they would an animated one.
#include "steps/foot_placement/foot_placement.h"

// Moves the foot rigidly, so that its ankle is at `ankle`.
static void move_foot(lk_placed_foot *foot, lk_vec3 ankle, lk_quat turn) {
  lk_foot_pose *pose = &foot->pose;
  for (int i = 0; i < foot->sole_count; i++) {
    pose->points[i] = v3_add(ankle, quat_rotate(turn, v3_sub(pose->points[i], pose->ankle)));
  }
  pose->ankle = ankle;
  pose->warp = quat_mul(turn, pose->warp);
  pose->rotation = quat_mul(turn, pose->rotation);
}

void lk_foot_shift(lk_placed_foot *foot, lk_vec3 shift) {
  move_foot(foot, v3_add(foot->pose.ankle, shift), quat_identity());
}

void lk_foot_level(const lk_placement_frame *frame, lk_placed_foot *foot) {
  if (!v3_equal(frame->floor_normal, frame->up)) {
    lk_vec3 place =
        v3_sub(foot->pose.ankle, scene_world_position(frame->scene, frame->placement->base));
    float rise = v3_dot(place, v3_sub(frame->floor_normal, frame->up));
    move_foot(foot, v3_add_scaled(foot->pose.ankle, frame->up, rise),
              lk_quat_between(frame->floor_normal, frame->up));
  }
}

// The toes are raised for a heel strike in proportion to the stride, and come down without a slap.
static void soften_strike(const lk_placement_frame *frame, lk_placed_foot *foot) {
  lk_foot_pose *pose = &foot->pose;
  float raised = -sole_pitch(frame, foot);
  float scaled = lk_max(raised, 0) * lk_min(frame->placement->warp.stride, 1);
  float wanted = settle(frame, &foot->stance.toes_up,
                        scaled - limb_soft_reach(scaled, SOFT_PITCH / 2, SOFT_PITCH / 2));
  if (raised > 0) {
    // A hoof curls right back in the air, where it only seems to have its toes up.
    lk_vec3 ahead = v3_unit_or_zero(v3_sub(pose->points[SOLE_TOE], pose->ankle));
    float facing = v3_dot(ahead, quat_rotate(pose->warp, frame->forward));
    wanted = raised + lk_min(wanted - raised, 0) * ease_between(facing, LEAST_PITCH, CLEAR_PITCH);
    lk_vec3 across = v3_cross(frame->up, v3_sub(pose->points[SOLE_TOE], pose->points[SOLE_HEEL]));
    lk_quat roll = quat_axis_angle(v3_normalize_or(across, frame->up),
                                   asinf(lk_min(raised, 1)) - asinf(lk_min(wanted, 1)));
    move_foot(foot, limb_roll_sole(pose->ankle, pose->points[SOLE_HEEL], roll), roll);
  }
}

// A planted foot that is `along` ahead of its home will be there once the clip has travelled that
// far. So it is put where its home would be after the same share of the character's own path.
void lk_foot_warp_stride(const lk_placement_frame *frame, lk_placed_foot *foot) {
  const lk_foot_warp *warp = &frame->placement->warp;
  lk_foot_pose *pose = &foot->pose;
  lk_vec3 up = frame->up, axis = quat_rotate(quat_axis_angle(up, warp->travel), frame->forward);
  lk_vec3 place = level_part(frame, v3_sub(pose->ankle, frame->middle));
  lk_vec3 from_home = v3_sub(place, from_base(frame, foot->animated_home));
  float along = v3_dot(from_home, axis);
  lk_vec3 home = v3_add(from_base(frame, foot->home), v3_reject(from_home, axis));
  pose->bend = limb_soft_reach(fabsf(warp->turn * along), MAX_PATH_BEND, MAX_PATH_BEND / 2);
  pose->bend = copysignf(pose->bend, warp->turn * along);

  lk_quat yaw = quat_axis_angle(up, frame->hips_turn + pose->bend);
  lk_vec3 chord = quat_rotate(quat_axis_angle(up, warp->direction + pose->bend / 2), axis);
  lk_vec3 warped = v3_add_scaled(quat_rotate(yaw, home), chord, warp->stride * along);
  move_foot(foot, v3_add(pose->ankle, v3_sub(warped, place)), yaw);
  if (frame->placement->drive.is_on) {
    soften_strike(frame, foot);
    lk_foot_bend_toes(frame, foot);
    pose->sole = lowest_sole_height(frame, foot);
  }
}

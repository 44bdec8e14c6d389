// The pelvis rides on the feet's mean height, and comes down as far as the legs need to reach.
#include "steps/foot_placement/foot_placement.h"

// From hip to ankle, as far as a leg goes without the pelvis giving way: as it was animated. Under
// a locomotion a foot may be down while the clip has it up, so a leg may always be fairly straight.
static float easy_reach(const lk_placement_frame *frame, const lk_foot_pose *pose) {
  float animated = v3_length(pose->given_leg);
  return frame->placement->drive.is_on
             ? lk_clamp(animated, EASY_REACH * pose->reach, STRAIGHTEST_LEG * pose->reach)
             : animated;
}

// The longest that a leg is stretched for the sake of a planted foot.
static float usable_reach(const lk_foot_pose *pose, float animated) {
  return animated + USABLE_SLACK * (pose->reach - animated);
}

// How far one leg needs the pelvis below `offset`. It sets in softly, as soon as the leg is longer
// than it was animated.
static float dip_for(const lk_placement_frame *frame, const lk_placed_foot *foot, lk_vec3 ankle,
                     float offset) {
  const lk_foot_pose *pose = &foot->pose;
  lk_vec3 animated = v3_scale(pose->given_leg, -1), span = v3_sub(pose->hip, ankle);
  float length = lk_max(easy_reach(frame, pose), 1e-30F);
  float highest = limb_headroom(span, frame->up, usable_reach(pose, length));
  float soft = highest - limb_headroom(span, frame->up, length);
  // Lowering the pelvis does nothing for a leg that is held out level.
  float uprightness = ease_between(height_of(frame, animated) / length, LEAST_PITCH, CLEAR_PITCH);
  return uprightness * (offset - limb_soft_reach(offset, highest, soft));
}

// How much of its dip a leg gets. A foot that has just lifted is drawn up after the pelvis, rather
// than holding it down.
static float dip_weight(const lk_placement_frame *frame, const lk_placed_foot *foot) {
  if (foot->pose.contact >= PLANTED_CONTACT) {
    return 1;
  }
  float airborne =
      frame->placement->settings.ground ? foot->landing.air_time / frame->smoothing : 0;
  // A runner's leading foot is far out over lower stairs, and stays up until it lands.
  const lk_foot_placement *placement = frame->placement;
  float speed = v3_length(level_part(frame, placement->pelvis_velocity)) / frame->leg_length;
  float running =
      placement->stairs.tread > 0 ? ease_between(speed, RUNNING_SPEED, 2 * RUNNING_SPEED) : 0;
  running = lk_max(running, placement->drive.running);
  return lk_max(ease_between(foot->height.planting, 0, 1),
                (1 - running) * ease_between(airborne, PELVIS_TIME / 2, PELVIS_TIME));
}

// Going down a step, the pelvis starts to sink before the foot has cleared the edge.
static float dip_ahead(const lk_placement_frame *frame, const lk_placed_foot *foot, float offset) {
  const lk_foot_landing *landing = &foot->landing;
  float lift = landing->height - frame->base_height - frame->placement->floor;
  // The ground's own fall will have brought it part of the way by then, and so has a body's tilt.
  lk_vec3 slope = v3_add_scaled(frame->grade, frame->slope, frame->placement->drive.is_on ? 1 : 0);
  offset += v3_dot(slope, frame->placement->pelvis_velocity) * landing->time;
  offset += v3_is_zero(frame->tilt)
                ? 0
                : height_of(frame, v3_sub(carried_ankle(&foot->pose), foot->pose.given_ankle));
  return landing->is_near ? lk_max(offset - lift - landing->slack, 0) : 0;
}

// A trailing leg that runs short lifts its heel further than animated, so that the pelvis need not
// sink as far. Gives the angle, which the next update applies.
static float heel_raise_for(const lk_placement_frame *frame, const lk_placed_foot *foot,
                            float offset) {
  float pitch = sole_pitch(frame, foot);
  if (!foot->lock.is_locked || !(pitch > 0) || frame->placement->is_offline) {
    return 0;
  }
  lk_quat lower_heel = lk_quat_exp(v3_scale(foot->heel_axis, -foot->heel_raise.value));
  lk_vec3 ankle =
      limb_roll_sole(foot->goal, v3_add(foot->goal, foot->to_sole[SOLE_TOE]), lower_heel);
  float trail = v3_dot(level_part(frame, v3_sub(foot->pose.hip, ankle)), foot->ahead);
  float speed = v3_dot(frame->placement->pelvis_velocity, foot->ahead);
  return lk_max(STEEPEST_FOOT - pitch, 0) * ease_between(pitch, 0, LEAST_PITCH) *
         ease_between(dip_for(frame, foot, ankle, offset) / frame->leg_length, 0, HEEL_RAISE_DIP) *
         ease_between(trail / frame->leg_length, 0, TRAILING) *
         ease_between(speed / frame->leg_length, 0, WALKING_SPEED);
}

// Going down stairs, a leg that is `short_by` lands on the ball of its foot. A sole that is
// longer than the tread stays so, with its heel over the step behind. Gives the angle that the
// animated foot lacks for that.
static float tiptoe_for(const lk_placement_frame *frame, const lk_placed_foot *foot,
                        float short_by) {
  const lk_foot_placement *placement = frame->placement;
  const lk_stairs *stairs = &placement->stairs;
  if (!placement->drive.is_on || placement->foot_count != 2 || foot->sole_count == 1 ||
      !stairs->lie_ahead || !stairs->descend ||
      v3_dot(frame->forward, placement->pelvis_velocity) <= 0) {
    return 0;
  }
  float length = v3_distance(foot->pose.points[SOLE_HEEL], foot->pose.points[SOLE_TOE]);
  float need = ease_between(short_by / frame->leg_length, LEAST_EDGE, HEEL_RAISE_DIP);
  float pitch = need > 0 ? TIPTOE_PITCH * need * (1 - placement->drive.running) : -LK_PI;
  if (length > stairs->tread - TREAD_ROOM * frame->leg_length &&
      (foot->lock.is_locked || foot->landing.is_near)) {
    pitch = asinf(lk_min(OVERSHOOT * stairs->riser / length, sinf(STEEPEST_FOOT)));
  }
  return lk_max(pitch - asinf(lk_clamp(sole_pitch(frame, foot), -1, 1)), 0);
}

// How far a trailing foot will pull the pelvis down in the next update, in leg lengths.
static float next_drag(const lk_placement_frame *frame, const lk_placed_foot *foot, float offset) {
  lk_vec3 ankle = v3_sub(foot->goal, frame->pelvis_move);
  lk_vec3 trail = level_part(frame, v3_sub(foot->pose.hip, ankle));
  // What it would need right under the hip is for being low, and not for trailing.
  float drag =
      dip_for(frame, foot, ankle, offset) - dip_for(frame, foot, v3_add(ankle, trail), offset);
  return v3_dot(trail, frame->pelvis_move) > 0 ? drag / frame->leg_length : 0;
}

// A spring alone would lag on a hill or in a lift, so the pelvis first moves as the ground does.
static void ride_the_ground(const lk_placement_frame *frame) {
  lk_foot_placement *placement = frame->placement;
  float goal = frame->base_height, rise = 0, share = 1 / (float)placement->foot_count;
  for (size_t i = 0; i < placement->foot_count; i++) {
    const lk_placed_foot *foot = &placement->feet[i];
    goal += share * (height_of(frame, v3_sub(foot->goal, carried_ankle(&foot->pose))) -
                     lk_foot_replant_height(frame, foot));
    rise += share * (placement->settings.ground ? foot->height.rise : frame->base_rise);
    rise +=
        share * (1 - frame->flying) * v3_dot(eased_vec3(foot->height.slope), frame->pelvis_move);
  }
  rise += (1 - frame->flying) * v3_dot(frame->grade, frame->pelvis_move);
  // A runner's pelvis adapts within a distance rather than a time, or it would still be sinking
  // into one valley on the way up the next hill.
  float speed = v3_length(level_part(frame, placement->pelvis_velocity)) / frame->leg_length;
  float haste = lk_clamp(speed, RUNNING_SPEED, 2 * TELEPORT_SPEED) / RUNNING_SPEED;
  placement->ride_height.value = frame->is_first ? goal : placement->ride_height.value + rise;
  ease_towards(&placement->ride_height, goal, PELVIS_TIME * frame->smoothing / haste, frame->dt);
}

float lk_pelvis_follow(const lk_placement_frame *frame) {
  lk_foot_placement *placement = frame->placement;
  ride_the_ground(frame);
  float offset = placement->ride_height.value - frame->base_height, dip = 0, ahead = 0;
  float climb = v3_dot(v3_add(frame->slope, frame->grade), placement->pelvis_velocity) *
                QUICK_TIME * frame->smoothing * (1 - placement->drive.running);
  for (size_t i = 0; i < placement->foot_count; i++) {
    lk_placed_foot *foot = &placement->feet[i];
    dip = lk_max(dip, dip_weight(frame, foot) * dip_for(frame, foot, foot->goal, offset));
    foot->stance.drag = placement->drive.is_on ? next_drag(frame, foot, offset) : 0;
    ahead = lk_max(ahead, dip_ahead(frame, foot, offset));
    // Going up, it starts to slow before the lower leg is straight.
    bool holds_back = placement->drive.is_on && foot->lock.is_locked && climb > 0;
    ahead = lk_max(ahead, holds_back ? dip_for(frame, foot, foot->goal, offset + climb) : 0);
    foot->wanted_raise = lk_max(heel_raise_for(frame, foot, offset),
                                tiptoe_for(frame, foot, dip_ahead(frame, foot, offset)));
  }
  if (placement->planned_dip >= 0) {
    return offset - lk_max(dip, placement->planned_dip);
  }
  // Down at once, for the feet's sake, but gently back up.
  lk_eased before = placement->dip;
  ease_towards(&placement->dip, lk_max(dip, ahead), RELEASE_TIME * frame->smoothing, frame->dt);
  if (placement->dip.value < dip) {
    float speed = lk_max(placement->dip.speed, 0);
    if (placement->drive.is_on && !frame->is_first && frame->dt > 0) {
      float most = lk_max(before.speed, 0) + DIP_ACCELERATION * frame->leg_length * frame->dt;
      dip = lk_max(lk_min(dip, before.value + most * frame->dt), placement->dip.value);
      speed = (dip - before.value) / frame->dt;
    }
    placement->dip = (lk_eased){dip, speed};
  }
  return offset - placement->dip.value;
}

lk_vec3 lk_foot_soft_goal(const lk_placement_frame *frame, const lk_placed_foot *foot,
                          float offset) {
  const lk_foot_pose *pose = &foot->pose;
  lk_vec3 span = v3_sub(foot->goal, v3_add_scaled(pose->hip, frame->up, offset));
  float animated = v3_length(pose->given_leg), length = v3_length(span);
  float longest = usable_reach(pose, easy_reach(frame, pose)),
        soft = USABLE_SLACK * (pose->reach - longest);
  float reached = limb_soft_reach(length, longest + soft, soft);
  // Folding is reaching the other way. It is eased from half folded, or as animated if that is
  // more.
  float shortest = lk_min(animated, (pose->fold + pose->reach) / 2);
  float eased = -limb_soft_reach(-reached, -pose->fold, shortest - pose->fold);
  float airborne = 1 - ease_between(foot->height.planting, 0, 1);
  // Under a locomotion the pelvis may come down late, and the knee must not lock meanwhile.
  float planted = frame->placement->drive.is_on ? reached - length : 0;
  return v3_add_scaled(foot->goal, v3_normalize_or(span, span),
                       planted + airborne * (eased - length - planted));
}

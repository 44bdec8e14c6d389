// The ground under a foot: its slope, and the height at which the foot stands on it or clears it.
#include "steps/foot_placement/foot_placement.h"

// The height, in the world, of the animation's floor where the character is now.
static float animation_floor(const lk_placement_frame *frame) {
  const lk_foot_placement *placement = frame->placement;
  return placement->floor +
         (node_is_none(placement->root) ? placement->ride_height.value : frame->base_height);
}

lk_status lk_placement_find_level(const lk_placement_frame *frame, float *rise, lk_error *error) {
  const lk_foot_placement *placement = frame->placement;
  float floor = animation_floor(frame), highest = -INFINITY;
  bool is_near = false;
  for (size_t i = 0; i < placement->foot_count && !is_near; i++) {
    lk_vec3 ankle = placement->feet[i].pose.ankle;
    lk_probe look = {.point = v3_add_scaled(ankle, frame->up, floor - height_of(frame, ankle)),
                     .up = frame->up,
                     .above = 2 * frame->leg_length,
                     .below = 1e4F * frame->leg_length};
    lk_hit hit;
    LK_TRY(lk_ground_probe(placement->settings.ground, frame->scene, &look, &hit, error));
    float height = hit.found ? height_of(frame, hit.point) - floor : -INFINITY;
    is_near = fabsf(height) <= frame->max_step;
    highest = is_near ? height : lk_max(highest, height);
  }
  *rise = isfinite(highest) && (frame->is_first || !is_near) ? highest : 0;
  return LK_OK;
}

lk_status lk_foot_probe(const lk_placement_frame *frame, lk_vec3 point, float range,
                        float slope_span, lk_hit *hit, lk_error *error) {
  const lk_foot_placement *placement = frame->placement;
  float floor = animation_floor(frame);
  // A long stride on a steep way reaches ground that is far above or below the character.
  range += fabsf(v3_dot(v3_add(frame->slope, frame->grade), v3_sub(point, frame->middle)));
  lk_probe look = {.point = v3_add_scaled(point, frame->up, floor - height_of(frame, point)),
                   .up = frame->up,
                   .above = range,
                   .below = range,
                   .slope_span = slope_span};
  LK_TRY(lk_ground_probe(placement->settings.ground, frame->scene, &look, hit, error));
  hit->found = hit->found && height_of(frame, hit->point) - floor <= range;
  return LK_OK;
}

lk_status lk_foot_probe_ahead(const lk_placement_frame *frame, lk_vec3 point, lk_hit *hit,
                              lk_error *error) {
  float distance = v3_length(level_part(frame, v3_sub(point, frame->middle)));
  return lk_foot_probe(frame, point, frame->max_step + distance, 0, hit, error);
}

// A face too steep to stand on, such as the edge of a stair, counts as level.
static lk_vec3 slope_at(const lk_placement_frame *frame, const lk_hit *hit) {
  float facing = height_of(frame, hit->normal);
  bool can_stand = hit->found && facing >= cosf(frame->placement->settings.max_slope) && facing > 0;
  return can_stand ? v3_scale(level_part(frame, hit->normal), -1 / facing) : v3(0, 0, 0);
}

// The mean of the slopes under the heel and the ball.
lk_status lk_foot_find_slope(const lk_placement_frame *frame, lk_placed_foot *foot,
                             lk_error *error) {
  lk_vec3 slope = v3(0, 0, 0);
  float count = 0;
  for (int i = 0; frame->placement->settings.ground && i < 2 && i < foot->sole_count; i++) {
    lk_vec3 place = foot->lock.is_locked
                        ? foot->height.probes[i]
                        : v3_add(foot->pose.points[i], eased_vec3(foot->lock.offset));
    lk_hit hit;
    LK_TRY(
        lk_foot_probe(frame, place, frame->max_step, SLOPE_SPAN * frame->leg_length, &hit, error));
    slope = v3_add(slope, slope_at(frame, &hit));
    count += hit.found ? 1 : 0;
  }
  ease_vec3_towards(foot->height.slope, v3_scale(slope, 1 / lk_max(count, 1)),
                    frame->is_first ? 0 : QUICK_TIME * frame->smoothing, frame->dt);
  return LK_OK;
}

// The height of the animated sole above the animation's floor.
static float clearance_of(const lk_placement_frame *frame, const lk_placed_foot *foot) {
  return foot->pose.sole - frame->base_height - foot->height.floor.value;
}

lk_quat lk_foot_tilt(const lk_placement_frame *frame, const lk_placed_foot *foot) {
  float height = ease_between(clearance_of(frame, foot) / frame->leg_length, 0, HIGH_FOOT);
  return lk_quat_between(frame->up,
                         slope_normal(frame->up, foot, 1 - height * (1 - foot->height.planting)));
}

static int lowest_point(const lk_placed_foot *foot) {
  int lowest = SOLE_HEEL;
  for (int i = 1; i < foot->sole_count; i++) {
    lowest = foot->standing[i] > foot->standing[lowest] ? i : lowest;
  }
  return lowest;
}

static float ankle_over_ground(const lk_placed_foot *foot) {
  return foot->standing[lowest_point(foot)];
}

void lk_foot_lay_probes(const lk_placement_frame *frame, lk_placed_foot *foot) {
  const lk_foot_pose *pose = &foot->pose;
  int lowest = lowest_point(foot), last = foot->sole_count - 1;
  float along[SOLE_POINTS] = {0};
  for (int i = 1; i <= last; i++) {
    float length = v3_distance(pose->points[i], pose->points[i - 1]);
    float rise = pose->radii[i] - pose->radii[i - 1];
    along[i] = along[i - 1] + sqrtf(lk_max(length * length - rise * rise, 0));
  }
  lk_vec3 origin = v3_add(foot->goal, foot->to_sole[lowest]);
  for (int i = 0; i <= last; i++) {
    foot->height.probes[i] = v3_add_scaled(origin, foot->ahead, along[i] - along[lowest]);
  }
  // A heel that grazes the step behind must not lift the whole foot onto it.
  if (frame->placement->drive.is_on && last > 0) {
    lk_vec3 *probes = foot->height.probes;
    probes[SOLE_HEEL] = v3_lerp(probes[SOLE_HEEL], probes[SOLE_TOE], HEEL_GRAZE);
  }
}

typedef struct support {
  bool found;
  float height; // under the ankle, of the plane that would bear the foot as the ground does
  int lowest;
  lk_hit hit; // under the lowest
} support;

// The support of the foot were it moved by `ahead`, less what the present slope adds on the way.
static lk_status find_support(const lk_placement_frame *frame, const lk_placed_foot *foot,
                              lk_vec3 ahead, support *out, lk_error *error) {
  *out = (support){.height = animation_floor(frame), .lowest = lowest_point(foot)};
  float standing = ankle_over_ground(foot);
  for (int i = 0; i < foot->sole_count; i++) {
    lk_hit hit;
    LK_TRY(lk_foot_probe(frame, v3_add(foot->height.probes[i], ahead), frame->max_step, 0, &hit,
                         error));
    float height = height_of(frame, hit.point) + foot->standing[i] - standing +
                   v3_dot(eased_vec3(foot->height.slope), v3_sub(foot->goal, hit.point));
    if (hit.found && (!out->found || height > out->height)) {
      *out = (support){true, height, i, hit};
    }
  }
  return LK_OK;
}

// From a swinging foot to where it will be after `smoothing`, but not beyond where it will land.
static lk_vec3 look_ahead(const lk_placement_frame *frame, const lk_placed_foot *foot) {
  if (frame->is_first || frame->dt == 0 || foot->pose.held_contact >= PLANTED_CONTACT) {
    return v3(0, 0, 0);
  }
  lk_vec3 moved = level_part(frame, v3_sub(foot->goal, foot->last_goal));
  // The body's speed shows where a foot is going before it has gathered its own.
  lk_vec3 velocity =
      v3_add_scaled(level_part(frame, frame->placement->pelvis_velocity), moved, 1 / frame->dt);
  lk_vec3 soon = v3_scale(velocity, frame->smoothing);
  lk_vec3 to_landing = level_part(frame, v3_sub(foot->landing.place, foot->goal));
  return foot->landing.is_near && v3_length(to_landing) < v3_length(soon) ? to_landing : soon;
}

// Clips seldom plant every step at one height. So a foot's clearance counts from where it stood,
// and in the air eases to counting from the floor that all feet share.
static void track_floor(const lk_placement_frame *frame, lk_placed_foot *foot) {
  lk_foot_height *height = &foot->height;
  float sole = foot->pose.sole - frame->base_height;
  height->stance_floor = height->planting > 0 ? lk_min(height->stance_floor, sole) : sole;
  if (height->planting == 1) {
    float floor = foot->sole_count > SOLE_TOE ? sole : height->stance_floor;
    const lk_placement_drive *drive = &frame->placement->drive;
    float speed =
        drive->is_on && frame->dt > 0 ? lk_max(floor - height->floor.value, 0) / frame->dt : 0;
    height->floor = (lk_eased){floor, speed * (1 - drive->running)};
  } else {
    ease_towards(&height->floor, frame->placement->floor, RELEASE_TIME * frame->smoothing,
                 frame->dt);
    height->floor.value = lk_min(height->floor.value, sole);
  }
}

// A foot that lifts starts its path through the air from the height that it has.
static void note_lift_off(lk_placed_foot *foot) {
  lk_foot_height *height = &foot->height;
  float contact = foot->pose.held_contact;
  height->is_lifting = height->is_lifting && contact <= foot->last_pose.held_contact;
  if (height->planting == 1 && contact < PLANTED_CONTACT) {
    height->is_lifting = true;
    height->planting = 0;
    height->path =
        (lk_eased){height->support + height->jump.offset.value, height->jump.offset.speed};
    height->jump = (lk_height_fade){0};
  }
}

// How far the platform that was under the foot has risen since the last update.
static float platform_rise(const lk_placement_frame *frame, lk_placed_foot *foot,
                           const lk_hit *hit) {
  lk_anchor before = foot->height.under, now = before;
  anchor_follow(frame->scene, &now);
  foot->height.under = anchor_at(frame->scene, hit);
  return height_of(frame, v3_sub(now.point, before.point));
}

// A walking foot goes up stairs edge by edge, but a runner's would be shaken by them.
static lk_vec3 running_grade(const lk_placement_frame *frame) {
  float speed = v3_length(level_part(frame, frame->placement->pelvis_velocity)) / frame->leg_length;
  return v3_scale(frame->grade, ease_between(speed, WALKING_SPEED, RUNNING_SPEED));
}

// A planted foot follows its ground exactly, except through a sudden change.
static void follow_support(const lk_placement_frame *frame, lk_placed_foot *foot,
                           const support *now) {
  lk_foot_height *height = &foot->height;
  float along_slope = v3_dot(eased_vec3(height->slope), v3_sub(foot->goal, foot->last_goal));
  float lift = platform_rise(frame, foot, &now->hit);
  float change = frame->is_first ? 0 : now->height - height->support - along_slope - lift;
  // Ground may move by a leg a second without being sudden, but a long frame excuses no step.
  bool is_sudden = fabsf(change) > frame->leg_length * (LEAST_JUMP + lk_min(frame->dt, LEAST_EDGE));
  height->climb = along_slope + v3_dot(running_grade(frame), v3_sub(foot->goal, foot->last_goal));
  height->rise = lift + (is_sudden || !now->found ? 0 : change * height->planting);
  if (is_sudden && height->planting == 1) {
    height->jump.offset.value -= change;
    height->jump.time_left = frame->smoothing;
  } else if (is_sudden) {
    // A foot on its way down starts again from where it has got to.
    float gap = height->support - height->path.value - clearance_of(frame, foot);
    height->path.value += gap * ease_between(height->planting, 0, 1);
    height->planting = 0;
  }
  advance_fade(&height->jump, frame->dt);
  height->support = now->height;
}

// The height for a swinging foot to make for, so as to clear what lies `ahead`. A runner looks
// several legs on, where a hill has curved far from the slope underfoot; that is no step to climb.
static lk_status predict_height(const lk_placement_frame *frame, const lk_placed_foot *foot,
                                lk_vec3 ahead, float *goal, lk_error *error) {
  float now = foot->height.support, nearness = SLOPE_SIGHT * frame->leg_length / v3_length(ahead);
  support soon;
  LK_TRY(find_support(frame, foot, ahead, &soon, error));
  if (!soon.found) {
    return LK_OK;
  }
  soon.height -= v3_dot(running_grade(frame), ahead);
  if (nearness < 1) {
    lk_hit hit;
    LK_TRY(lk_foot_probe(frame, soon.hit.point, frame->max_step, SLOPE_SPAN * frame->leg_length,
                         &hit, error));
    // As much of the rise as the change of slope can explain.
    float most = v3_dot(v3_sub(slope_at(frame, &hit), eased_vec3(foot->height.slope)), ahead);
    float bend = lk_clamp(soon.height - now, lk_min(most, 0), lk_max(most, 0));
    soon.height -= bend * (1 - nearness * nearness);
  }
  *goal = lk_max(soon.height, now - clearance_of(frame, foot));
  return LK_OK;
}

// The path lags the ground, so on stairs it aims a little high until the foot is about to land.
static float nosing_clearance(const lk_placement_frame *frame, const lk_placed_foot *foot) {
  const lk_stairs *stairs = &frame->placement->stairs;
  if (stairs->tread == 0 || foot->pose.contact >= PLANTED_CONTACT) {
    return 0;
  }
  float time = foot->landing.is_near ? foot->landing.time / frame->smoothing : FORECAST_TIME;
  return NOSING_CLEARANCE * stairs->riser * ease_between(time, PLANT_TIME, HOMING_TIME);
}

static lk_status follow_path(const lk_placement_frame *frame, lk_placed_foot *foot,
                             lk_error *error) {
  lk_foot_height *height = &foot->height;
  float goal = height->support;
  lk_vec3 ahead = look_ahead(frame, foot);
  if (v3_dot(ahead, ahead) > 0) {
    LK_TRY(predict_height(frame, foot, ahead, &goal, error));
  }
  goal += nosing_clearance(frame, foot);
  // In flight, a character with a root goes with it, and only keeps out of the ground.
  float flying = frame->flying;
  bool is_above = animation_floor(frame) > goal - LEAST_JUMP * frame->leg_length;
  goal += flying * lk_max(animation_floor(frame) - goal, 0);
  float carried = is_above ? flying : 0;
  height->rise += carried * (frame->base_rise - height->rise);
  height->climb *= 1 - carried;
  height->path.value = frame->is_first ? goal : height->path.value + height->rise + height->climb;
  bool is_sunk = height->path.value + clearance_of(frame, foot) < height->support;
  lk_eased before = height->path;
  ease_towards(&height->path, goal, (is_sunk ? QUICK_TIME : 1) * frame->smoothing, frame->dt);
  // A walking foot is not snatched up or down as each edge comes into sight.
  const lk_placement_drive *drive = &frame->placement->drive;
  float most = SWING_ACCELERATION * frame->leg_length * frame->dt;
  float change = height->path.speed - before.speed;
  if (drive->is_on && fabsf(change) * (1 - drive->running) > most) {
    change = copysignf(most / (1 - drive->running), change);
    height->path =
        (lk_eased){before.value + (before.speed + change / 2) * frame->dt, before.speed + change};
  }
  return LK_OK;
}

// The planting follows the contact weight, but takes longer over a wide `gap` above the ground.
// A gap below it is closed sooner.
static void update_planting(const lk_placement_frame *frame, lk_placed_foot *foot, float gap) {
  lk_foot_height *height = &foot->height;
  float wanted = height->is_lifting ? 0 : lk_min(foot->pose.held_contact / PLANTED_CONTACT, 1);
  float time = frame->smoothing *
               lk_max(PLANT_TIME, FALL_TIME * sqrtf(lk_max(gap, -gap / 2) / frame->leg_length));
  float most = frame->is_first ? 1 : frame->dt / time;
  height->planting = lk_clamp(wanted, height->planting - most, height->planting + most);
}

// Clips let a foot touch the ground a little before it has stopped, which a warp makes a scuff.
static float hover_of(const lk_placement_frame *frame, const lk_placed_foot *foot) {
  if (!frame->placement->drive.is_on || foot->last_pose.held_contact >= PLANTED_CONTACT) {
    return 0;
  }
  const lk_foot_landing *landing = &foot->landing;
  float air_time =
      foot->pose.contact < PLANTED_CONTACT ? landing->air_time : landing->last_air_time;
  air_time = foot->lock.is_replanting ? 0 : air_time;
  return HOVER_HEIGHT * frame->leg_length *
         ease_between(air_time, 0, QUICK_TIME * frame->smoothing);
}

// A runner's heel comes up almost to the hip. Over higher ground it is not raised as far again, or
// the leg would fold up.
static float swing_clearance(const lk_placement_frame *frame, const lk_placed_foot *foot,
                             float hover) {
  const lk_foot_placement *placement = frame->placement;
  float clearance = hypotf(clearance_of(frame, foot), hover);
  float spare = lk_max(clearance - LOW_SWING * frame->leg_length, 0);
  float body = placement->ride_height.value - placement->dip.value + placement->floor;
  bool applies = !frame->is_first && (placement->drive.is_on || placement->stairs.tread > 0);
  float higher = !applies ? 0 : lk_max(foot->height.path.value - body, 0);
  return clearance -
         (spare * higher > 0 ? spare * higher * higher / (higher * higher + spare * spare) : 0);
}

// Ties a locked foot to the platform that it has landed on.
static void anchor_lock(const lk_placement_frame *frame, lk_placed_foot *foot, lk_hit hit) {
  lk_foot_lock *lock = &foot->lock;
  if (lock->is_locked && node_is_none(lock->anchor.platform) && !node_is_none(hit.platform)) {
    hit.normal = v3_perpendicular(frame->up);
    lock->anchor = anchor_at(frame->scene, &hit);
  }
}

lk_status lk_foot_find_height(const lk_placement_frame *frame, lk_placed_foot *foot,
                              lk_error *error) {
  lk_foot_height *height = &foot->height;
  float rise = lk_foot_replant_height(frame, foot);
  note_lift_off(foot);
  track_floor(frame, foot);
  if (!frame->placement->settings.ground) {
    height->has_ground = true;
    height->lowest = lowest_point(foot);
    height->planting = lk_min(foot->pose.held_contact / PLANTED_CONTACT, 1);
    foot->goal = v3_add_scaled(foot->goal, frame->up, rise);
    return LK_OK;
  }
  support now;
  LK_TRY(find_support(frame, foot, v3(0, 0, 0), &now, error));
  height->has_ground = now.found;
  height->lowest = now.lowest;
  anchor_lock(frame, foot, now.hit);
  follow_support(frame, foot, &now);
  LK_TRY(follow_path(frame, foot, error));

  // Without a toe to stand on, a rising ankle is all that shows a lifted heel.
  float heel_lift = foot->pose.sole - frame->base_height - height->stance_floor;
  float planted =
      height->support + height->jump.offset.value + (foot->sole_count == 1 ? heel_lift : 0);
  float hover = hover_of(frame, foot), clearance = swing_clearance(frame, foot, hover);
  float swinging = height->path.value + clearance;
  update_planting(frame, foot, swinging - planted);
  float down = ease_between(height->planting, 0, 1);
  float sole = swinging + (planted + hover - swinging) * down;
  if (frame->placement->drive.is_on) {
    float gap =
        lk_clamp(clearance + (hover - clearance) * down, 0, SETTLE_HEIGHT * frame->leg_length);
    sole += settle(frame, &foot->stance.gap, gap) - gap;
  }
  rise += sole + ankle_over_ground(foot) - height_of(frame, foot->goal);
  foot->goal = v3_add_scaled(foot->goal, frame->up, rise);
  return LK_OK;
}

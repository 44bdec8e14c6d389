// One update of foot placement: read the animated pose, find the goals, then write the legs.
#include "steps/foot_placement/foot_placement.h"

static float contact_of(const lk_placement_frame *frame, const lk_placed_foot *foot) {
  const char *curve = contact_curve(frame, foot);
  float contact = foot->given_contact >= 0 ? foot->given_contact : 1;
  if (curve) {
    contact = 0;
    lk_player_curve(frame->placement->player, curve, foot->leg.nodes[LIMB_ANKLE], &contact);
    contact = without_idle(frame->placement, contact);
  }
  return lk_clamp(contact, 0, 1);
}

// How far a sole lies to the side of its ankle, for each unit of the ankle's height, as the foot
// rolls onto an edge. Without this a held heel would scrub the ground. Only a skeleton tells it.
static lk_vec3 roll_shift(const lk_placement_frame *frame, const lk_placed_foot *foot) {
  const lk_matrix *ankle = scene_world(frame->scene, node_slot(foot->sole[SOLE_HEEL]));
  lk_vec3 across =
      v3_unit_or_zero(quat_rotate(foot->pose.warp, matrix_vector(ankle, foot->across)));
  return v3_scale(level_part(frame, across), height_of(frame, across));
}

// Finds the heel below and behind the ankle, from how far the line to the toe is tipped.
static void find_heel(const lk_placement_frame *frame, lk_placed_foot *foot) {
  lk_foot_pose *pose = &foot->pose;
  lk_vec3 bone = v3_sub(pose->points[SOLE_TOE], pose->ankle);
  float length = v3_length(bone), height = pose->radii[SOLE_HEEL];
  if (!(length > 0)) {
    return;
  }
  lk_vec3 shift = v3_is_zero(foot->across) ? foot->across : roll_shift(frame, foot);
  lk_vec3 ahead = v3_add_scaled(level_part(frame, bone), shift, pose->radii[SOLE_TOE] - height);
  float flat_sine = lk_clamp((height - pose->radii[SOLE_TOE]) / length, -1, 1);
  float flat_cosine = sqrtf(1 - flat_sine * flat_sine);
  float across = v3_length(ahead) / length, down = -height_of(frame, bone) / length;
  float cosine = flat_cosine * across + flat_sine * down;
  float sine = flat_sine * across - flat_cosine * down; // positive with the toes raised
  float back = lk_min(HEEL_SHARE * flat_cosine * length, LONGEST_HEEL * frame->leg_length);
  lk_vec3 heel = v3_add_scaled(v3_add_scaled(pose->ankle, shift, height), frame->up,
                               -back * sine - height * cosine);
  pose->points[SOLE_HEEL] =
      v3_add_scaled(heel, v3_normalize_or(ahead, ahead), height * sine - back * cosine);
  pose->radii[SOLE_HEEL] = 0;
}

static bool read_foot(const lk_placement_frame *frame, lk_placed_foot *foot) {
  lk_foot_pose *pose = &foot->pose;
  float contact = contact_of(frame, foot);
  contact = frame->placement->drive.is_on ? lk_foot_stance(frame, foot, contact) : contact;
  foot->last_pose = *pose;
  foot->last_goal = foot->goal;
  pose->reach = lk_limb_measure(&foot->leg, frame->scene);
  pose->hip = scene_world_position(frame->scene, limb_slot(&foot->leg, LIMB_HIP));
  lk_vec3 knee = scene_world_position(frame->scene, limb_slot(&foot->leg, LIMB_KNEE));
  pose->fold = fabsf(pose->reach - 2 * v3_distance(pose->hip, knee));
  pose->rotation = lk_scene_world_rotation(frame->scene, limb_slot(&foot->leg, LIMB_ANKLE));
  pose->contact = pose->held_contact = contact;
  for (int i = 0; i < foot->sole_count; i++) {
    pose->points[i] = scene_world_position(frame->scene, node_slot(foot->sole[i]));
    pose->radii[i] = foot->heights[i] * frame->growth;
  }
  pose->ankle = pose->given_ankle = pose->points[SOLE_HEEL];
  pose->given_leg = v3_sub(pose->ankle, pose->hip);
  pose->given_rotation = pose->rotation;
  pose->warp = quat_identity();
  pose->toe_bend = v3(0, 0, 0);
  lk_foot_level(frame, foot);
  if (foot->sole_count > SOLE_TOE) {
    find_heel(frame, foot);
  }
  pose->sole = lowest_sole_height(frame, foot);
  return pose->reach > 0 && isfinite(pose->reach) && isfinite(pose->sole);
}

static bool has_teleported(lk_placement_frame *frame) {
  lk_foot_placement *placement = frame->placement;
  lk_vec3 pelvis = scene_world_position(frame->scene, node_slot(placement->pelvis));
  lk_vec3 moved = frame->pelvis_move = v3_sub(pelvis, placement->last_pelvis);
  bool has_jumped = is_teleport(moved, placement->pelvis_velocity, frame->leg_length, frame->dt);
  placement->last_pelvis = pelvis;
  if (frame->dt > 0) {
    placement->pelvis_velocity = v3_scale(moved, 1 / frame->dt);
  }
  return has_jumped;
}

static void restart(const lk_placement_frame *frame) {
  lk_foot_placement *placement = frame->placement;
  float floor = placement->grounded == 1 ? INFINITY : placement->given_floor * frame->growth;
  for (size_t i = 0; i < placement->foot_count; i++) {
    floor = lk_min(floor, placement->feet[i].pose.sole - frame->base_height);
  }
  for (size_t i = 0; i < placement->foot_count; i++) {
    lk_placed_foot *foot = &placement->feet[i];
    foot->lock = (lk_foot_lock){0};
    foot->stance = (lk_foot_stance_state){0};
    foot->heel_raise = (lk_eased){0, 0};
    foot->wanted_raise = 0;
    foot->height = (lk_foot_height){.floor = {floor, 0},
                                    .stance_floor = INFINITY,
                                    .planting = lk_min(foot->pose.contact / PLANTED_CONTACT, 1),
                                    .has_ground = true};
    foot->landing =
        (lk_foot_landing){.lead = USUAL_LEAD * frame->leg_length,
                          .slack = foot->pose.reach - v3_length(foot->pose.given_leg),
                          .air_time = foot->pose.contact < PLANTED_CONTACT ? INFINITY : 0};
  }
  placement->floor = floor;
  placement->ride_height = (lk_eased){frame->base_height, 0};
  placement->dip = (lk_eased){0, 0};
  placement->stairs = (lk_stairs){0};
  placement->ledge = (lk_height_fade){0};
}

// The animation's floor is the mean height of its planted soles. In flight it is below every sole.
static void find_floor(const lk_placement_frame *frame) {
  lk_foot_placement *placement = frame->placement;
  float sum = 0, count = 0, lowest = INFINITY;
  for (size_t i = 0; i < placement->foot_count; i++) {
    const lk_placed_foot *foot = &placement->feet[i];
    float sole = foot->pose.sole - frame->base_height;
    lowest = lk_min(lowest, sole);
    if (foot->height.planting == 1) {
      sum += lk_min(foot->height.stance_floor, sole);
      count++;
    }
  }
  placement->floor = count > 0 ? sum / count : lk_min(placement->floor, lowest);
}

// A root that leans further than any slope is tumbling, and has no floor.
static lk_vec3 find_floor_normal(const lk_foot_placement *placement) {
  if (node_is_none(placement->root) || !placement->settings.ground) {
    return placement->up;
  }
  const lk_matrix *root = scene_world(placement->step.scene, placement->base);
  lk_vec3 normal = v3_normalize_or(matrix_vector(root, placement->root_up), placement->up);
  float tumbling =
      ease_between(v3_angle(normal, placement->up), placement->settings.max_slope, LK_PI / 2);
  return v3_normalize_or(v3_lerp(normal, placement->up, tumbling), placement->up);
}

// False where the character has no size, such as when it is hidden by a scale of zero.
static bool begin_frame(lk_foot_placement *placement, float dt, lk_placement_frame *frame) {
  const lk_foot_settings *settings = &placement->settings;
  float growth = lk_placement_scale(placement) / placement->first_scale;
  float size = placement->first_leg_length * growth;
  *frame = (lk_placement_frame){
      .placement = placement,
      .scene = placement->step.scene,
      .up = placement->up,
      .dt = dt < LEAST_DT ? 0 : dt,
      .weight = settings->weight * placement->drive.weight,
      .leg_length = size,
      .growth = growth,
      .smoothing = lk_max(settings->smoothing, 1e-4F),
      .max_step = settings->max_step > 0 ? settings->max_step * growth : DEFAULT_MAX_STEP * size,
      .max_distance = settings->max_distance > 0 ? settings->max_distance * growth
                                                 : DEFAULT_MAX_DISTANCE * size};
  // A foot that the clip is about to lift is better left where it is than dragged.
  frame->leeway = placement->drive.is_stepping ? STEPPING_LEEWAY : 1;
  frame->max_distance *= frame->leeway;
  frame->max_twist = settings->max_twist * frame->leeway;
  frame->floor_normal = find_floor_normal(placement);
  frame->forward = placement_forward(placement);
  frame->base_height = height_of(frame, scene_world_position(frame->scene, placement->base));
  frame->base_rise = frame->base_height - placement->last_base_height;
  placement->last_base_height = frame->base_height;
  float grounded = 0, extent = 0, share = 1 / (float)placement->foot_count;
  bool has_size = size > 0 && isfinite(size);
  for (size_t i = 0; i < placement->foot_count; i++) {
    lk_placed_foot *foot = &placement->feet[i];
    has_size = read_foot(frame, foot) && has_size;
    extent += foot->pose.reach + fabsf(height_of(frame, foot->pose.ankle) - foot->pose.sole);
    grounded = lk_max(grounded, foot->pose.contact / PLANTED_CONTACT);
    frame->middle = v3_add_scaled(frame->middle, foot->pose.hip, share);
    frame->slope = v3_add_scaled(frame->slope, eased_vec3(foot->height.slope), share);
  }
  grounded = lk_min(grounded, 1);
  frame->flying = node_is_none(placement->root) ? 0 : 1 - lk_min(grounded, placement->grounded);
  placement->grounded = grounded;
  // The heights that are remembered mean nothing at another size.
  bool is_resized = !(extent < 2 * placement->last_extent && 2 * extent > placement->last_extent);
  placement->last_extent = extent;
  frame->is_first = has_teleported(frame) || is_resized || !placement->is_running;
  if (frame->is_first) {
    frame->flying = lk_min(frame->flying, 1 - grounded);
    frame->slope = v3(0, 0, 0);
    restart(frame);
  }
  find_floor(frame);
  return has_size;
}

// Without a root, a character that has lost the ground restarts on it, and eases there as a whole.
static lk_status find_level(lk_placement_frame *frame, lk_error *error) {
  lk_foot_placement *placement = frame->placement;
  float rise = 0;
  if (placement->settings.ground && node_is_none(placement->root) &&
      (frame->is_first || placement->has_no_ground)) {
    LK_TRY(lk_placement_find_level(frame, &rise, error));
  }
  if (rise != 0 && !frame->is_first) {
    lk_eased ride_height = placement->ride_height, ledge = placement->ledge.offset;
    frame->is_first = true;
    restart(frame);
    placement->ride_height.value = ride_height.value;
    placement->ledge =
        (lk_height_fade){{ledge.value - rise, ledge.speed}, LEDGE_TIME * frame->smoothing};
  }
  placement->ride_height.value += rise;
  advance_fade(&placement->ledge, frame->dt);
  return LK_OK;
}

// Where each part probes depends on what the ones before it found.
static lk_status survey(lk_placement_frame *frame, lk_error *error) {
  lk_foot_placement *placement = frame->placement;
  LK_TRY(find_level(frame, error));
  LK_TRY(check_rays_cast(frame->scene));
  LK_TRY(lk_stairs_follow(frame, error));
  LK_TRY(check_rays_cast(frame->scene));
  LK_TRY(placement->trunk.is_known ? lk_trunk_plan(frame, error) : LK_OK);
  LK_TRY(check_rays_cast(frame->scene));
  for (size_t i = 0; i < placement->foot_count; i++) {
    LK_TRY(lk_foot_find_slope(frame, &placement->feet[i], error));
  }
  return check_rays_cast(frame->scene);
}

static lk_status find_goals(const lk_placement_frame *frame, lk_error *error) {
  lk_foot_placement *placement = frame->placement;
  bool has_no_ground = true;
  for (size_t i = 0; i < placement->foot_count; i++) {
    lk_placed_foot *foot = &placement->feet[i];
    if (frame->is_first) {
      foot->last_pose = foot->pose;
      foot->last_goal = foot->pose.ankle;
    }
    lk_foot_hold(frame, foot);
    LK_TRY(lk_foot_plan_landing(frame, foot, error));
    LK_TRY(lk_foot_find_height(frame, foot, error));
    has_no_ground = has_no_ground && !foot->height.has_ground;
  }
  placement->has_no_ground = has_no_ground;
  return check_rays_cast(frame->scene);
}

static void write_pose(const lk_placement_frame *frame, float pelvis_offset) {
  lk_foot_placement *placement = frame->placement;
  float weight = frame->weight;
  placement->pelvis_offset = weight * (pelvis_offset + placement->ledge.offset.value);
  lk_vec3 swing = placement->trunk.is_known ? lk_trunk_write(frame) : v3(0, 0, 0);
  lk_position_shift(frame->scene, node_slot(placement->pelvis), &placement->pelvis_position,
                    v3_add_scaled(swing, frame->up, placement->pelvis_offset));
  for (size_t i = 0; i < placement->foot_count; i++) {
    lk_placed_foot *foot = &placement->feet[i];
    lk_vec3 ankle = lk_foot_soft_goal(frame, foot, pelvis_offset);
    lk_quat turn = quat_mul(foot->turn, foot->pose.warp);
    turn = weight < 1 ? lk_quat_slerp(quat_identity(), turn, weight) : turn;
    lk_limb_goal goal = {
        v3_lerp(foot->pose.given_ankle,
                v3_add_scaled(ankle, frame->up, placement->ledge.offset.value), weight),
        quat_mul(turn, foot->pose.given_rotation),
        v3_scale(frame->up, KNEE_SWIVEL * weight * (foot->lock.yaw.value + foot->pose.bend)),
        v3_scale(v3_add_scaled(foot->pose.toe_bend, foot->heel_axis, -foot->heel_raise.value),
                 weight)};
    lk_limb_reach(&foot->leg, frame->scene, &goal);
  }
}

static void report_foot(const lk_placement_frame *frame, lk_placed_foot *foot, bool is_placed) {
  int point = foot->height.lowest;
  int32_t slot = node_slot(foot->sole[point]);
  lk_vec3 position = scene_world_position(frame->scene, slot);
  if (point == SOLE_HEEL) {
    lk_quat turn =
        quat_mul(lk_scene_world_rotation(frame->scene, slot), quat_conjugate(foot->pose.rotation));
    position =
        v3_add(position, quat_rotate(turn, v3_sub(foot->pose.points[point], foot->pose.ankle)));
  }
  foot->state.position =
      v3_add_scaled(position, slope_normal(frame->up, foot, 1), -foot->pose.radii[point]);
  foot->state.contact = foot->pose.contact;
  bool is_down = foot->height.has_ground && foot->height.planting == 1 &&
                 foot->height.jump.time_left == 0 && frame->placement->ledge.time_left == 0;
  bool is_still = foot->pose.held_contact >= PLANTED_CONTACT && !foot->lock.is_dragged;
  // A foot without toes has nothing known to stand on once its ankle rises.
  float rise = foot->pose.sole - frame->base_height - foot->height.stance_floor;
  bool is_flat = foot->sole_count > SOLE_TOE || rise < FLAT_TOLERANCE * frame->leg_length;
  foot->state.planted = is_placed && is_down && is_still && is_flat;
}

void lk_placement_restore(lk_foot_placement *placement) {
  lk_position_restore(placement->step.scene, node_slot(placement->pelvis),
                      &placement->pelvis_position);
  for (size_t i = 0; i < placement->foot_count; i++) {
    lk_limb_restore(&placement->feet[i].leg, placement->step.scene);
  }
  lk_trunk_restore(placement);
}

void lk_placement_begin(lk_foot_placement *placement, float dt) {
  lk_placement_restore(placement);
  bool is_placed = begin_frame(placement, dt, &placement->frame) && placement->frame.weight > 0;
  placement->is_running = is_placed; // a callback may reset it again
  placement->pelvis_offset = 0;
  placement->stage = is_placed ? STAGE_SURVEY : STAGE_NONE;
}

static lk_status run_stage(lk_foot_placement *placement, lk_error *error) {
  bool surveys = placement->stage == STAGE_SURVEY;
  LK_TRY(surveys ? survey(&placement->frame, error) : find_goals(&placement->frame, error));
  placement->stage = surveys ? STAGE_GOALS : STAGE_NONE;
  return LK_OK;
}

static lk_status attempt_stage(lk_foot_placement *placement, lk_error *error) {
  lk_placement_backup backup;
  lk_placement_save(placement, &backup);
  lk_status status = run_stage(placement, error);
  if (status != LK_OK) {
    lk_placement_revert(placement, &backup);
  }
  return status;
}

lk_status lk_placement_finish(lk_foot_placement *placement, lk_error *error) {
  lk_placement_frame *frame = &placement->frame;
  // It may have come from a saved state.
  frame->placement = placement;
  frame->scene = placement->step.scene;
  bool is_placed = placement->stage != STAGE_NONE;
  bool may_lack_rays = ground_is_cached(placement->settings.ground, frame->scene);
  while (placement->stage != STAGE_NONE) {
    LK_TRY(may_lack_rays ? attempt_stage(placement, error) : run_stage(placement, error));
  }
  if (is_placed) {
    float pelvis_offset = lk_pelvis_follow(frame);
    if (!isfinite(pelvis_offset + placement->ledge.offset.value)) {
      return LK_FAIL(error, LK_ERROR_STATE, "the ground is too far from the feet");
    }
    write_pose(frame, pelvis_offset);
  }
  for (size_t i = 0; i < placement->foot_count; i++) {
    report_foot(frame, &placement->feet[i], is_placed);
  }
  return LK_OK;
}

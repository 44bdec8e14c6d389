// The feet that are not tracked. A walker or a locomotion follows the stance, and the legs are
// solved to where that has the ankles.
#include "steps/avatar/avatar.h"
#include "steps/locomotion/locomotion.h"

static lk_status add_node(lk_scene *scene, lk_node parent, lk_vec3 position, lk_node *out,
                          lk_error *error) {
  lk_node_options options = lk_node_defaults();
  options.parent = parent;
  options.transform.position = position;
  return lk_node_create(scene, &options, out, error);
}

static float half_width(const lk_body_pose *pose) {
  return fabsf(given_between(pose, pose->body->legs[0].upper, pose->body->legs[1].upper).x) / 2;
}

// In the stance's space.
static lk_vec3 home_of(const lk_body_pose *pose, int side, float spread) {
  float out = lk_max(STANCE_WIDTH + spread, NARROWEST_STANCE * half_width(pose));
  return v3(side ? -out : out, 0, -ANKLES_BEHIND);
}

// The stand-in has the axes and the unit of body space, and starts with its pelvis at the origin.
static lk_status add_leg(lk_stand_in *stand_in, lk_scene *scene, const lk_body_pose *pose, int side,
                         lk_leg_options *out, lk_error *error) {
  const lk_body_limb *leg = &pose->body->legs[side];
  float out_to = side ? -1 : 1, length = STAND_IN_LEG * pose->leg_lengths[side];
  lk_chain_options chain = lk_chain_defaults();
  lk_node knee, *home = &stand_in->homes[side];
  lk_vec3 half = v3(0, -length / 2, 0), ball = v3(0, leg->ball.y, v3_length(level(leg->ball)));
  LK_TRY(
      add_node(scene, stand_in->pelvis, v3(out_to * half_width(pose), 0, 0), &chain.root, error));
  LK_TRY(add_node(scene, chain.root, half, &knee, error));
  LK_TRY(add_node(scene, knee, half, &chain.tip, error));
  LK_TRY(add_node(scene, chain.tip, ball, &stand_in->toes[side], error));
  LK_TRY(add_node(scene, stand_in->stance, home_of(pose, side, 0), home, error));
  stand_in->ankles[side] = chain.tip;
  *out = (lk_leg_options){.home = target_node(*home),
                          .foot = chain.tip,
                          .ankle_height = leg->ankle_height,
                          .knee = body_forward};
  return lk_chain_create(scene, &chain, &out->chain, error);
}

static lk_status build(lk_avatar *avatar, lk_scene *scene, lk_leg_options legs[2],
                       lk_error *error) {
  lk_stand_in *stand_in = &avatar->stand_in;
  lk_body_pose pose;
  lk_body_read_reference(&avatar->body, avatar->step.scene, &pose);
  float height = STAND_IN_LEG * pose.leg_lengths[0] + avatar->body.legs[0].ankle_height;
  LK_TRY(add_node(scene, (lk_node){0}, v3(0, 0, 0), &stand_in->pelvis, error));
  LK_TRY(add_node(scene, (lk_node){0}, v3(0, -height, 0), &stand_in->stance, error));
  LK_TRY(add_leg(stand_in, scene, &pose, 0, &legs[0], error));
  LK_TRY(add_leg(stand_in, scene, &pose, 1, &legs[1], error));
  // A walker learns its up from how its body stands.
  lk_quat upright = lk_quat_between(body_up, avatar->ground->up);
  LK_TRY(lk_node_set_rotation(scene, stand_in->pelvis, LK_LOCAL, upright, error));
  LK_TRY(lk_node_set_rotation(scene, stand_in->stance, LK_LOCAL, upright, error));
  LK_TRY(lk_node_set_position(scene, stand_in->stance, LK_LOCAL,
                              v3_scale(avatar->ground->up, -height), error));
  lk_walker_options options = lk_walker_defaults();
  options.body = stand_in->pelvis;
  options.legs = legs;
  options.leg_count = 2;
  options.up = avatar->ground->up;
  options.forward = quat_rotate(upright, body_forward);
  options.step_time = STEP_TIME;
  LK_TRY(lk_walker_create(scene, &options, &avatar->walker, error));
  avatar->walker->terrain = avatar->step.scene;
  return LK_OK;
}

lk_status lk_stand_in_create(lk_avatar *avatar, lk_error *error) {
  lk_scene *scene = NULL;
  lk_leg_options legs[2] = {{0}};
  LK_TRY(lk_scene_create(lk_allocator_of(avatar), &scene, error));
  lk_status status = build(avatar, scene, legs, error);
  lk_release(legs[0].chain);
  lk_release(legs[1].chain);
  lk_release(scene);
  return status;
}

lk_status lk_stand_in_clone(lk_avatar *to, const lk_avatar *from, lk_error *error) {
  lk_cloner cloner = {0};
  lk_step *walker = NULL;
  LK_TRY(lk_scene_clone(from->walker->step.scene, &cloner.scene, error));
  lk_status status = lk_cloner_copy(&cloner, &from->walker->step, &walker, error);
  lk_cloner_finish(&cloner);
  lk_release(cloner.scene);
  LK_TRY(status);
  to->walker = (lk_walker *)walker;
  to->walker->terrain = to->step.scene;
  return LK_OK;
}

// A foot in body space: its ankle, and its toes' turn.
typedef struct stepped_foot {
  lk_body_place ankle;
  lk_quat toes;
} stepped_foot;

// Goes by directions, since body space may be a mirror of the world.
static lk_quat frame_of(const lk_avatar_frame *frame, lk_scene *scene, lk_node node) {
  const lk_matrix *world = scene_world(scene, node_slot(node));
  return quat_facing(v3_normalize_or(avatar_vector_in(frame, matrix_column(world, 1)), body_up),
                     avatar_vector_in(frame, matrix_column(world, 2)));
}

static void place_node(lk_scene *scene, lk_node node, lk_transform transform) {
  blocks_set_transform(scene->local, node_slot(node), transform);
  scene_touch(scene, node_slot(node));
}

static lk_vec3 stance_forward(const lk_avatar_frame *frame) {
  return avatar_vector_out(frame, quat_rotate(yaw_turn(frame->memory.stance_yaw), body_forward));
}

// The middle of the hip joints.
static lk_vec3 thighs_of(const lk_avatar_frame *frame) {
  return body_carry(&frame->pose, BODY_HIPS, given_middle(&frame->pose, frame->pose.body->legs));
}

// How far the hips are above where tiptoes could hold them.
static float jump_height(const lk_avatar_frame *frame) {
  const lk_body_pose *pose = &frame->pose;
  float straight = pose->leg_lengths[0] + pose->body->legs[0].ankle_height;
  return lk_max(thighs_of(frame).y - frame->floor - straight - TIPTOE, 0);
}

// The point of the ground that the feet stand round, or its place under a jump.
static lk_vec3 stance_point(const lk_avatar_frame *frame) {
  float height = frame->floor + jump_height(frame);
  return v3_add_scaled(v3_reject(frame->memory.stance, frame->up), frame->up,
                       v3_dot(frame->memory.head, frame->up) + height * frame->leg);
}

static lk_status walk(lk_avatar_frame *frame, stepped_foot feet[2], lk_error *error) {
  const lk_avatar *avatar = frame->avatar;
  const lk_body_limb *leg = &avatar->body.legs[0];
  lk_scene *scene = avatar->walker->step.scene;
  lk_vec3 thighs = thighs_of(frame);
  lk_transform place = {avatar_point_out(frame, thighs),
                        quat_facing(frame->up, stance_forward(frame)),
                        v3(frame->leg, frame->leg, frame->leg)};
  place_node(scene, avatar->stand_in.pelvis, place);
  place.position = stance_point(frame);
  place_node(scene, avatar->stand_in.stance, place);
  for (int side = 0; side < 2; side++) {
    int32_t home = node_slot(avatar->stand_in.homes[side]);
    blocks_set_position(scene->local, home, home_of(&frame->pose, side, frame->memory.spread));
  }
  if (frame->is_first) {
    step_class(&avatar->walker->step)->reset(&avatar->walker->step);
  }
  bool swaps =
      (leg->out < 0) != (handedness(scene_world(frame->scene, body_base(&avatar->body))) < 0);
  frame->memory.swaps_feet = swaps;
  lk_gait_style style = lk_gait_infer(frame);
  avatar->walker->options.step_height = frame->leg * style.step_height;
  avatar->walker->cue = style.cue;
  LK_TRY(lk_walker_update(avatar->walker, frame->dt, error));
  for (int side = 0; side < 2; side++) {
    lk_node ankle = avatar->stand_in.ankles[side ^ swaps];
    feet[side] =
        (stepped_foot){{frame_of(frame, scene, ankle),
                        avatar_point_in(frame, scene_world_position(scene, node_slot(ankle)))},
                       frame_of(frame, scene, avatar->stand_in.toes[side ^ swaps])};
  }
  return LK_OK;
}

static lk_quat turn_in_scene(const lk_avatar_frame *frame, int32_t joint) {
  int32_t slot = frame->avatar->body.joints[joint].input.slot;
  return lk_body_turn_in(&frame->pose, frame->scene, joint,
                         lk_scene_world_rotation(frame->scene, slot));
}

static lk_status move_root(const lk_avatar_frame *frame, lk_error *error) {
  lk_scene *scene = frame->scene;
  const lk_foot_placement *placement = frame->avatar->locomotion->placement;
  float angle = v3_angle_about(placement_forward(placement), stance_forward(frame), frame->up);
  lk_quat rotation = quat_mul(quat_axis_angle(frame->up, angle),
                              lk_scene_world_rotation(scene, node_slot(placement->root)));
  LK_TRY(lk_node_set_rotation(scene, placement->root, LK_WORLD, rotation, error));
  return lk_node_set_position(scene, placement->root, LK_WORLD, stance_point(frame), error);
}

static lk_status play(lk_avatar_frame *frame, stepped_foot feet[2], lk_error *error) {
  lk_avatar *avatar = frame->avatar;
  lk_node root = avatar->locomotion->placement->root;
  LK_TRY(scene_check(frame->scene, root, "the locomotion's root", error));
  lk_transform before = blocks_transform(frame->scene->local, node_slot(root));
  if (frame->is_first) {
    lk_locomotion_reset(avatar->locomotion);
  }
  lk_status status = move_root(frame, error);
  status = status == LK_OK ? lk_locomotion_update(avatar->locomotion, frame->dt, error) : status;
  if (status != LK_OK) {
    place_node(frame->scene, root, before);
    return status;
  }
  // Body space is kept within the hips' parent, which has just moved.
  lk_body_set_space(&frame->pose, frame->scene, frame->memory.head, frame->up,
                    frame->memory.forward);
  for (int side = 0; side < 2; side++) {
    const lk_body_limb *leg = &avatar->body.legs[side];
    lk_vec3 ankle = scene_world_position(frame->scene, avatar->body.joints[leg->end].input.slot);
    feet[side] =
        (stepped_foot){{turn_in_scene(frame, leg->end), avatar_point_in(frame, ankle)},
                       turn_in_scene(frame, leg->extra == NO_JOINT ? leg->end : leg->extra)};
  }
  return LK_OK;
}

// The head holds the hips where they are, so a leg that is short of its foot lifts the heel.
static float heel_for(const lk_body_pose *pose, int side, lk_body_place ankle) {
  const lk_body_limb *leg = &pose->body->legs[side];
  lk_vec3 hip = body_carry(pose, BODY_HIPS, given_at(pose, leg->upper));
  lk_vec3 ball = quat_rotate(ankle.rotation, leg->ball), span = v3_sub(hip, ankle.position);
  lk_vec3 swing = v3_cross(ball, quat_rotate(ankle.rotation, body_x)); // of the ankle, in a radian
  float distance = lk_max(v3_length(span), BODY_NEGLIGIBLE);
  float gain = lk_max(v3_dot(swing, span) / distance, 0);
  float lack = lk_max(distance - (1 - 2 * LEG_SOFTNESS) * pose->leg_lengths[side], 0);
  // Damped, as a leading leg gains nothing by it.
  return lk_min(lack * gain / (gain * gain + HEEL_DAMPING * v3_dot(ball, ball) + BODY_NEGLIGIBLE),
                MAX_HEEL);
}

static void solve_leg(lk_avatar_frame *frame, int side, stepped_foot foot) {
  lk_body_pose *pose = &frame->pose;
  const lk_body_goal *tracked = &frame->goals[LK_TRACKER_LEFT_FOOT + side];
  float free = 1 - tracked->weight;
  lk_leg_task task = {.foot = {quat_nlerp(foot.ankle.rotation, tracked->turn, tracked->weight),
                               v3_lerp(foot.ankle.position, tracked->position, tracked->weight)},
                      .grounded = free,
                      .softness = LEG_SOFTNESS};
  task.heel = free * heel_for(pose, side, task.foot);
  lk_leg_solve(pose, side, &task);
  int32_t toes = pose->body->legs[side].extra;
  if (toes != NO_JOINT) {
    lk_quat bend = quat_nlerp(quat_identity(), turn_from(foot.ankle.rotation, foot.toes), free);
    pose->turns[toes] = quat_mul(bend, pose->turns[toes]);
  }
}

lk_status lk_feet_solve(lk_avatar_frame *frame, lk_error *error) {
  stepped_foot feet[2];
  LK_TRY(frame->avatar->walker ? walk(frame, feet, error) : play(frame, feet, error));
  solve_leg(frame, 0, feet[0]);
  solve_leg(frame, 1, feet[1]);
  return LK_OK;
}

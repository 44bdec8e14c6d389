// Lists the joints that the body solver uses, and measures them in the reference pose.
#include "ik/body/body.h"

#include <string.h>

typedef struct builder {
  lk_body *body;
  const lk_skeleton *skeleton;
  lk_scene *scene;
  bool is_full;
} builder;

static lk_node node_of(const builder *b, lk_role left, int side) {
  return b->skeleton->options.joints[(int)left + side * LK_ROLES_PER_SIDE];
}

static bool is_above(const lk_scene *scene, lk_node top, lk_node node) {
  return !node_is_none(top) && !node_is_none(node) &&
         lk_topology_contains(scene->topology, node_slot(top), node_slot(node));
}

static int32_t find_joint(const lk_body *body, lk_node node) {
  int32_t joint = body->count - 1;
  while (joint != NO_JOINT && !node_equal(body->joints[joint].node, node)) {
    joint--;
  }
  return joint;
}

int32_t lk_body_joint_carrying(const lk_body *body, const lk_scene *scene, lk_node node) {
  int32_t joint = NO_JOINT;
  for (int32_t slot = scene_has(scene, node) ? node_slot(node) : LK_NO_SLOT;
       slot != LK_NO_SLOT && joint == NO_JOINT; slot = scene_parent(scene, slot)) {
    joint = find_joint(body, scene_node(scene, slot));
  }
  while (joint != NO_JOINT && !body->joints[joint].is_turned) {
    joint = body->joints[joint].parent;
  }
  return joint;
}

// A node's transform in the reference pose, relative to any other node.
static lk_transform reference_between(const builder *b, lk_node parent, lk_node node) {
  lk_scene *reference = b->skeleton->reference;
  int32_t from = lk_skeleton_reference_slot(b->skeleton, parent);
  int32_t to = lk_skeleton_reference_slot(b->skeleton, node);
  lk_matrix relative = lk_matrix_identity, world = *scene_world(reference, to);
  lk_matrix_invert(scene_world(reference, from), &relative);
  lk_matrix_multiply(&relative, &world, &relative);
  lk_transform local = lk_matrix_decompose(&relative);
  local.rotation = lk_scene_local_rotation(reference, from, lk_scene_world_rotation(reference, to));
  local.scale =
      v3_mul(v3(fabsf(local.scale.x), local.scale.y, local.scale.z),
             v3_mul(lk_scene_world_signs(reference, from), lk_scene_world_signs(reference, to)));
  return local;
}

static int32_t append(builder *b, lk_node node, int32_t parent, bool is_detached) {
  lk_body *body = b->body;
  if (body->count == BODY_MAX_JOINTS) {
    b->is_full = true;
    return BODY_HIPS;
  }
  int32_t slot = node_slot(node), copy = lk_skeleton_reference_slot(b->skeleton, node);
  body->joints[body->count] = (lk_body_bone){
      .node = node,
      .parent = parent,
      .is_detached = is_detached,
      .scene_parent = scene_parent(b->scene, slot),
      .reference = is_detached          ? reference_between(b, body->joints[parent].node, node)
                   : copy == LK_NO_SLOT ? blocks_transform(b->scene->topology->rest, slot)
                                        : blocks_transform(b->skeleton->reference->local, copy),
      .input = lk_input_attach(b->scene, slot)};
  return body->count++;
}

// Lists a node, and those between it and the joint that carries it in a person.
static int32_t list(builder *b, lk_node node, int32_t carrier) {
  int32_t joint = find_joint(b->body, node);
  if (joint == NO_JOINT && !is_above(b->scene, b->body->joints[carrier].node, node)) {
    return append(b, node, carrier, true);
  }
  while (joint == NO_JOINT && !b->is_full) {
    lk_node top = node;
    while (find_joint(b->body, lk_node_parent(b->scene, top)) == NO_JOINT) {
      top = lk_node_parent(b->scene, top);
    }
    append(b, top, find_joint(b->body, lk_node_parent(b->scene, top)), false);
    joint = find_joint(b->body, node);
  }
  return b->is_full ? BODY_HIPS : joint;
}

static int32_t list_turned(builder *b, lk_node node, int32_t carrier) {
  if (node_is_none(node)) {
    return NO_JOINT;
  }
  int32_t joint = list(b, node, carrier);
  b->body->joints[joint].is_turned = true;
  return joint;
}

static bool carries(const builder *b, lk_node node, lk_role left) {
  return is_above(b->scene, node, node_of(b, left, 0)) ||
         is_above(b->scene, node, node_of(b, left, 1));
}

// A spine joint that carries the thighs stays with the pelvis, and a neck that carries the arms
// stays with the chest, as they would in a person.
static void list_trunk(builder *b) {
  lk_body *body = b->body;
  const lk_node *roles = b->skeleton->options.joints;
  int32_t top = append(b, roles[LK_HIPS], NO_JOINT, false), neck = BODY_MAX_JOINTS;
  body->joints[top].is_turned = true;
  for (int role = LK_SPINE; role <= LK_HEAD; role++) {
    top = node_is_none(roles[role]) ? top : list(b, roles[role], top);
    neck = role >= LK_NECK && top < neck && !node_is_none(roles[role]) ? top : neck;
  }
  body->head = list_turned(b, roles[LK_HEAD], top);
  body->trunk_count = body->count;
  bool has_arms = carries(b, roles[LK_HIPS], LK_LEFT_UPPER_ARM);
  for (int32_t i = BODY_HIPS + 1; i < body->count; i++) {
    lk_node node = body->joints[i].node;
    bool holds_arms = carries(b, node, LK_LEFT_UPPER_ARM);
    bool is_spine = i < neck && (holds_arms || !has_arms);
    lk_body_chain *chain = is_spine ? &body->spine : &body->neck;
    if (i != body->head && chain->count < BODY_MAX_CHAIN && (is_spine || !holds_arms) &&
        !carries(b, node, LK_LEFT_UPPER_LEG)) {
      chain->joints[chain->count++] = i;
      body->joints[i].is_turned = true;
      body->chest = is_spine ? i : body->chest;
    }
  }
}

static void list_limb(builder *b, lk_body_limb *limb, lk_role upper, int side, int32_t carrier) {
  limb->upper = list_turned(b, node_of(b, upper, side), carrier);
  limb->lower = list_turned(b, node_of(b, upper + 1, side), limb->upper);
  limb->end = list_turned(b, node_of(b, upper + 2, side), limb->lower);
}

static bool is_twist_helper(const lk_skeleton_options *skeleton, lk_node node) {
  bool found = false;
  for (size_t i = 0; i < skeleton->twist_joint_count; i++) {
    found |= node_equal(skeleton->twist_joints[i], node);
  }
  return found;
}

// The joints on the way to the hand share its twist, and so do the helpers beside that way.
static void list_twists(builder *b, lk_body_limb *arm) {
  const lk_links *links = b->scene->topology->links;
  lk_node hand = b->body->joints[arm->end].node;
  int32_t elbow = node_slot(b->body->joints[arm->lower].node);
  arm->twists[arm->twist_count++] = arm->lower;
  for (int32_t slot = links_next(links, elbow, elbow);
       slot != LK_NO_SLOT && arm->twist_count < BODY_MAX_TWISTS;
       slot = (slot == node_slot(hand) ? links_skip : links_next)(links, elbow, slot)) {
    lk_node node = scene_node(b->scene, slot);
    if (slot != node_slot(hand) &&
        (is_above(b->scene, node, hand) || is_twist_helper(&b->skeleton->options, node))) {
      arm->twists[arm->twist_count++] = list_turned(b, node, arm->lower);
    }
  }
}

static void list_joints(builder *b) {
  lk_body *body = b->body;
  list_trunk(b);
  for (int side = 0; side < 2; side++) {
    lk_body_limb *arm = &body->arms[side], *leg = &body->legs[side];
    arm->extra = list_turned(b, node_of(b, LK_LEFT_SHOULDER, side), body->chest);
    list_limb(b, arm, LK_LEFT_UPPER_ARM, side, arm->extra == NO_JOINT ? body->chest : arm->extra);
    list_limb(b, leg, LK_LEFT_UPPER_LEG, side, BODY_HIPS);
    leg->extra = list_turned(b, node_of(b, LK_LEFT_TOES, side), leg->end);
    list_twists(b, arm);
  }
}

// A vector of model space, in the frame of the reference hips and the unit of their parent.
static lk_vec3 from_model(const builder *b, lk_vec3 vector) {
  const lk_body_bone *hips = &b->body->joints[BODY_HIPS];
  lk_scene *reference = b->skeleton->reference;
  int32_t base = scene_parent(reference, lk_skeleton_reference_slot(b->skeleton, hips->node));
  lk_matrix_inverse_vector(scene_world(reference, base), vector, &vector);
  return quat_unrotate(quat_mul(hips->reference.rotation, hips->to_frame), vector);
}

static lk_vec3 model_position(const builder *b, lk_node node) {
  return scene_world_position(b->skeleton->reference,
                              lk_skeleton_reference_slot(b->skeleton, node));
}

static void measure_axes(builder *b) {
  const lk_skeleton_options *record = &b->skeleton->options;
  lk_body_bone *hips = &b->body->joints[BODY_HIPS];
  hips->to_frame = quat_identity();
  lk_vec3 up = v3_unit_or_zero(from_model(b, record->up));
  hips->to_frame = quat_facing(up, from_model(b, record->forward));
  b->body->resting_up = quat_rotate(hips->reference.rotation, up);
}

static void measure_limb(const builder *b, const lk_body_pose *pose, lk_body_limb *limb,
                         lk_vec3 bend) {
  lk_vec3 upper = v3_unit_or_zero(given_between(pose, limb->upper, limb->lower));
  limb->hinge = v3_normalize_or(v3_cross(from_model(b, bend), upper), v3_perpendicular(upper));
  limb->lower_axis = v3_normalize_or(given_between(pose, limb->lower, limb->end), upper);
}

static void measure_leg(const builder *b, const lk_body_pose *pose, lk_body_limb *leg) {
  const lk_skeleton_options *record = &b->skeleton->options;
  lk_node ankle = b->body->joints[leg->end].node;
  lk_vec3 bend = record->forward;
  for (size_t i = 0; i < record->leg_count; i++) {
    bend = node_equal(record->legs[i].ankle, ankle) ? record->legs[i].knee_direction : bend;
  }
  measure_limb(b, pose, leg, bend);
  float height = v3_dot(model_position(b, ankle), record->up) - record->floor;
  leg->ankle_height = lk_max(from_model(b, v3_scale(record->up, height)).y / pose->unit, 0);
  leg->ball = leg->extra != NO_JOINT ? given_between(pose, leg->end, leg->extra)
                                     : v3(0, -leg->ankle_height, USUAL_BALL);
}

// A twist joint takes as much of the twist as it is far along the forearm.
static void share_twist(const lk_body_pose *pose, lk_body_limb *arm) {
  lk_vec3 forearm = given_between(pose, arm->lower, arm->end);
  arm->twist_shares[0] = arm->twist_count > 1 ? 0 : FOREARM_TWIST;
  for (int32_t i = 1; i < arm->twist_count; i++) {
    float along = v3_dot(given_between(pose, arm->lower, arm->twists[i]), forearm);
    arm->twist_shares[i] =
        lk_clamp(along / v3_dot(forearm, forearm), (float)i / (float)(arm->twist_count + 1), 1);
  }
}

static void measure_eyes(const builder *b, const lk_body_pose *pose) {
  lk_node left = node_of(b, LK_LEFT_EYE, 0), right = node_of(b, LK_LEFT_EYE, 1);
  b->body->eyes = v3(0, USUAL_EYE_RISE, USUAL_EYE_AHEAD);
  if (b->body->head != NO_JOINT && !node_is_none(left) && !node_is_none(right)) {
    lk_vec3 middle = v3_lerp(model_position(b, left), model_position(b, right), 0.5F);
    lk_vec3 eyes = from_model(b, v3_sub(middle, model_position(b, node_of(b, LK_HEAD, 0))));
    // A cartoon's eye turns about a point deep in the head.
    b->body->eyes = v3(0, eyes.y / pose->unit, lk_max(eyes.z / pose->unit, USUAL_EYE_AHEAD));
  }
}

static bool measure(builder *b) {
  lk_body *body = b->body;
  lk_body_pose pose;
  measure_axes(b);
  if (!lk_body_read_reference(body, b->scene, &pose)) {
    return false;
  }
  for (int32_t i = BODY_HIPS + 1; i < body->count; i++) {
    body->joints[i].to_frame = quat_conjugate(pose.given[i].rotation);
  }
  float left = copysignf(1, given_between(&pose, body->legs[1].upper, body->legs[0].upper).x +
                                given_between(&pose, body->arms[1].upper, body->arms[0].upper).x);
  for (int side = 0; side < 2; side++) {
    body->arms[side].out = body->legs[side].out = side ? -left : left;
    measure_limb(b, &pose, &body->arms[side], b->skeleton->options.elbow_directions[side]);
    measure_leg(b, &pose, &body->legs[side]);
    share_twist(&pose, &body->arms[side]);
  }
  measure_eyes(b, &pose);
  float shoulders = v3_length(given_between(&pose, body->arms[0].upper, body->arms[1].upper));
  float trunk = v3_distance(given_middle(&pose, body->legs), given_middle(&pose, body->arms));
  body->half_width = lk_max(TORSO_WIDTH * shoulders / 2, BODY_NEGLIGIBLE);
  body->half_depth = lk_clamp(TORSO_DEPTH * trunk, body->half_width / 2, body->half_width);
  return true;
}

lk_status lk_body_init(lk_body *body, const lk_skeleton *skeleton, lk_error *error) {
  lk_role missing = lk_skeleton_missing_role(skeleton);
  if (missing != LK_ROLE_COUNT) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "the skeleton has no %s", lk_role_names[missing]);
  }
  lk_scene *scene = skeleton->scene;
  for (int role = 0; role < LK_ROLE_COUNT; role++) {
    lk_node node = skeleton->options.joints[role];
    if (role <= LK_HEAD || (role - LK_LEFT_EYE) % LK_ROLES_PER_SIDE <= LK_LEFT_HAND - LK_LEFT_EYE) {
      LK_TRY(node_is_none(node) ? LK_OK : scene_check(scene, node, lk_role_names[role], error));
    }
  }
  memset(body, 0, sizeof *body);
  body->revision = scene->revision;
  builder b = {body, skeleton, scene, false};
  list_joints(&b);
  if (b.is_full) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "the trunk and the limbs have more than %d joints",
                   BODY_MAX_JOINTS);
  }
  return measure(&b) ? LK_OK : LK_FAIL(error, LK_ERROR_ARGUMENT, "a limb has a bone of no length");
}

lk_status lk_body_check(lk_body *body, const lk_scene *scene, const char *step, lk_error *error) {
  for (int32_t i = 0; i < body->count && body->revision != scene->revision; i++) {
    lk_body_bone *joint = &body->joints[i];
    LK_TRY(scene_check(scene, joint->node, "a joint of the body", error));
    int32_t parent = scene_parent(scene, node_slot(joint->node));
    if (i != BODY_HIPS && !joint->is_detached && parent != joint->scene_parent) {
      return LK_FAIL(error, LK_ERROR_STATE,
                     "the joints have changed: '%s' has another parent, which needs a new %s",
                     scene_label(scene, node_slot(joint->node)), step);
    }
    joint->scene_parent = parent;
  }
  body->revision = scene->revision;
  return LK_OK;
}

lk_vec3 lk_body_world_up(const lk_body *body, lk_scene *scene) {
  return v3_nearest_axis(matrix_vector(scene_world(scene, body_base(body)), body->resting_up));
}

float lk_body_leg_length(const lk_body *body, lk_scene *scene) {
  const lk_body_limb *leg = &body->legs[0];
  lk_vec3 knee = scene_world_position(scene, body->joints[leg->lower].input.slot);
  return v3_distance(knee, scene_world_position(scene, body->joints[leg->upper].input.slot)) +
         v3_distance(knee, scene_world_position(scene, body->joints[leg->end].input.slot));
}

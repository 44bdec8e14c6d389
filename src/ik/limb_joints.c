// Measures a limb in the scene, and writes the limb solver's turns to its joints.
#include "ik/limb_joints.h"

#include "ik/limb.h"
#include "ik/limits.h"

// The sine of the angle below which a knee's own bend no longer says where its hinge is.
#define CLEAR_BEND 0.25F

static lk_vec3 unit_or_zero(lk_vec3 v) { return v3_normalize_or(v, v3(0, 0, 0)); }

// From the hip to the knee, in the space of the knee's parent.
static lk_vec3 thigh_of(const lk_limb_joints *leg, lk_scene *scene) {
  int32_t hip = limb_slot(leg, LIMB_HIP), knee = limb_slot(leg, LIMB_KNEE);
  int32_t parent = scene_parent(scene, knee);
  lk_vec3 start = v3(0, 0, 0);
  if (parent != hip) {
    lk_matrix_inverse_point(scene_world(scene, parent), scene_world_position(scene, hip), &start);
  }
  return v3_sub(blocks_position(scene->local, knee), start);
}

// From the knee to the ankle, in the same space.
static lk_vec3 shin_of(const lk_limb_joints *leg, const lk_scene *scene, lk_quat knee_rotation) {
  return quat_rotate(knee_rotation,
                     v3_mul(leg->shin, blocks_scale(scene->local, limb_slot(leg, LIMB_KNEE))));
}

// Its length is the sine of the bend.
static lk_vec3 bend_axis(lk_vec3 thigh, lk_vec3 shin) {
  return v3_cross(unit_or_zero(thigh), unit_or_zero(shin));
}

// A point of one node's space, in that of a node above it.
static lk_vec3 carry_up(const lk_scene *scene, int32_t from, int32_t to, lk_vec3 point) {
  for (int32_t slot = from; slot != to; slot = scene_parent(scene, slot)) {
    point = point_in_parent(scene, slot, blocks_rotation(scene->local, slot), point);
  }
  return point;
}

float lk_limb_measure(lk_limb_joints *leg, lk_scene *scene) {
  int32_t knee = limb_slot(leg, LIMB_KNEE), ankle = limb_slot(leg, LIMB_ANKLE);
  lk_vec3 end = scene_world_position(scene, ankle), middle = scene_world_position(scene, knee);
  if (!lk_matrix_inverse_point(scene_world(scene, knee), end, &leg->shin)) {
    return 0;
  }
  if (!leg->is_detached) {
    leg->shin = carry_up(scene, ankle, knee, v3(0, 0, 0)); // exact, however far from the origin
  }
  return v3_distance(scene_world_position(scene, limb_slot(leg, LIMB_HIP)), middle) +
         v3_distance(middle, end);
}

float lk_limb_attach(lk_limb_joints *leg, lk_scene *scene, lk_vec3 forward) {
  leg->joint_count = node_is_none(leg->nodes[LIMB_TOE]) ? LIMB_TOE : LIMB_JOINTS;
  for (int i = 0; i < leg->joint_count; i++) {
    leg->inputs[i] = lk_input_attach(scene, node_slot(leg->nodes[i]));
  }
  int32_t knee = limb_slot(leg, LIMB_KNEE);
  float length = lk_limb_measure(leg, scene);
  lk_vec3 thigh = thigh_of(leg, scene);
  lk_vec3 bend = bend_axis(thigh, shin_of(leg, scene, blocks_rotation(scene->local, knee)));
  lk_matrix_inverse_vector(scene_world(scene, scene_parent(scene, knee)), forward, &forward);
  leg->hinge = v3_normalize_or(v3_length(bend) > CLEAR_BEND ? bend : bend_axis(forward, thigh),
                               v3_perpendicular(thigh));
  return length;
}

void lk_limb_restore(lk_limb_joints *leg, lk_scene *scene) {
  for (int i = 0; i < leg->joint_count; i++) {
    lk_input_restore(scene, &leg->inputs[i]);
  }
  if (leg->is_detached) {
    lk_position_restore(scene, limb_slot(leg, LIMB_ANKLE), &leg->ankle_position);
  }
}

static void write_joint(lk_limb_joints *leg, lk_scene *scene, int joint, lk_quat rotation) {
  int32_t slot = limb_slot(leg, joint);
  if (quat_is_finite(rotation)) {
    input_write(scene, &leg->inputs[joint], lk_limit_clamp(scene, slot, quat_normalize(rotation)));
    scene_touch(scene, slot);
  }
}

// Changes the distance from hip to ankle by the factor `stretch`, as far as the knee allows. It
// works in the space of the knee's parent, where the turn is rigid whatever the hip's scale.
static void bend_knee(lk_limb_joints *leg, lk_scene *scene, float stretch) {
  lk_joint_limit limit = lk_joint_limit_of(scene, limb_slot(leg, LIMB_KNEE));
  lk_quat given = leg->inputs[LIMB_KNEE].rotation, rotation = lk_joint_limit_clamp(&limit, given);
  lk_limb_job job = {.upper = thigh_of(leg, scene),
                     .lower = shin_of(leg, scene, given),
                     .min_turn = -INFINITY,
                     .max_turn = INFINITY};
  job.target = v3_scale(v3_add(job.upper, job.lower), stretch);
  lk_vec3 bend = bend_axis(job.upper, job.lower);
  float doubt = 1 - v3_length(bend) / CLEAR_BEND;
  if (doubt <= 0) {
    leg->hinge = unit_or_zero(bend);
  }
  if (limit_is_hinge(&limit)) {
    job.lower = shin_of(leg, scene, rotation);
    job.hinge = quat_rotate(limit.rest, limit.axis);
    // It bends to the side with more room, or if they are alike, to where it was last seen bent.
    float angle = lk_joint_limit_angles(&limit, rotation).twist;
    if (limb_limit_knee(&job, angle, limit.half_range) <
        -CLEAR_BEND * v3_dot(job.hinge, leg->hinge)) {
      limb_reverse_hinge(&job);
    }
    given = rotation;
  } else {
    job.hinge = v3_normalize_or(v3_add_scaled(bend, leg->hinge, lk_max(doubt, 0)), leg->hinge);
  }
  write_joint(leg, scene, LIMB_KNEE, quat_mul(lk_limb_knee_rotation(&job), given));
}

// From the hip to a point of the knee's space, in the space of the hip's parent.
static lk_vec3 from_hip(const lk_limb_joints *leg, const lk_scene *scene, lk_vec3 point) {
  int32_t hip = limb_slot(leg, LIMB_HIP);
  point = carry_up(scene, limb_slot(leg, LIMB_KNEE), scene_parent(scene, hip), point);
  return v3_sub(point, blocks_position(scene->local, hip));
}

void lk_limb_reach(lk_limb_joints *leg, lk_scene *scene, const lk_limb_goal *goal) {
  int32_t hip = limb_slot(leg, LIMB_HIP), ankle = limb_slot(leg, LIMB_ANKLE);
  int32_t parent = scene_parent(scene, hip);
  lk_vec3 world_span = v3_sub(goal->position, scene_world_position(scene, hip));
  lk_vec3 span = from_hip(leg, scene, leg->shin), signs = lk_scene_world_signs(scene, parent);
  lk_limb_job job = {.upper = from_hip(leg, scene, v3(0, 0, 0)),
                     .twist = v3_dot(goal->swivel, unit_or_zero(world_span)) * signs.x * signs.y *
                              signs.z};
  job.lower = v3_sub(span, job.upper);
  if (!lk_matrix_inverse_vector(scene_world(scene, parent), world_span, &job.target)) {
    return;
  }
  bend_knee(leg, scene, v3_length(job.target) / lk_max(v3_length(span), 1e-30F));
  lk_quat swing = lk_limb_turn_hip(&job, v3_sub(from_hip(leg, scene, leg->shin), job.upper));
  write_joint(leg, scene, LIMB_HIP, quat_mul(swing, leg->inputs[LIMB_HIP].rotation));

  if (leg->is_detached) {
    lk_vec3 end = matrix_point(scene_world(scene, limb_slot(leg, LIMB_KNEE)), leg->shin);
    lk_position_shift(scene, ankle, &leg->ankle_position,
                      v3_sub(end, scene_world_position(scene, ankle)));
  }
  write_joint(leg, scene, LIMB_ANKLE,
              lk_scene_local_rotation(scene, scene_parent(scene, ankle), goal->rotation));
  if (leg->joint_count > LIMB_TOE && v3_dot(goal->toe_bend, goal->toe_bend) > 0) {
    int32_t toe = limb_slot(leg, LIMB_TOE);
    lk_quat bent = quat_mul(lk_quat_exp(goal->toe_bend), lk_scene_world_rotation(scene, toe));
    write_joint(leg, scene, LIMB_TOE,
                lk_scene_local_rotation(scene, scene_parent(scene, toe), bent));
  }
}

// Setting up an IK problem, and posing and measuring it.
#include "ik/problem.h"

#include "math/wide_geometry.h"

#include <float.h>
#include <string.h>

// In chain lengths. Further off than this, only a point's direction matters.
static const double FARTHEST = 1e6;

size_t lk_problem_lay_out(lk_problem *problem, int32_t count, int32_t effector_count,
                          void *workspace) {
  lk_arena arena = {workspace, 0};
  size_t joints = (size_t)count, rows = 6 * (size_t)effector_count, motions = 3 * joints + 3;
  problem->count = count;
  problem->effector_count = effector_count;
  problem->links = arena_take(&arena, joints * LK_LINK_BYTES);
  problem->joints = arena_take(&arena, joints * sizeof *problem->joints);
  problem->effectors = arena_take(&arena, (size_t)effector_count * sizeof *problem->effectors);
  problem->start = arena_take(&arena, ik_pose_size(count));
  problem->pose = arena_take(&arena, ik_pose_size(count));
  problem->trial = arena_take(&arena, ik_pose_size(count));
  for (int i = 0; i < LK_SPARE_POSES; i++) {
    problem->spare[i] = arena_take(&arena, ik_pose_size(count));
  }
  problem->points = arena_take(&arena, joints * sizeof *problem->points);
  problem->angles = arena_take(&arena, joints * sizeof *problem->angles);
  problem->motions = arena_take(&arena, motions * sizeof *problem->motions);
  problem->columns = arena_take(&arena, motions * rows * sizeof *problem->columns);
  problem->residuals = arena_take(&arena, rows * sizeof *problem->residuals);
  problem->forces = arena_take(&arena, rows * sizeof *problem->forces);
  problem->system = arena_take(&arena, rows * rows * sizeof *problem->system);
  return arena.used;
}

void lk_problem_place(lk_problem *problem, const lk_ik_pose *pose) {
  for (int32_t i = 0; i < problem->count; i++) {
    lk_joint *joint = &problem->joints[i];
    const lk_basis *frame = problem_frame(problem, i);
    joint->position = i == 0 ? pose->shift
                             : v3_add_scaled(problem->joints[joint->parent].position,
                                             basis_apply(frame, joint->offset), problem->stretch);
    if (!joint->is_leaf) {
      lk_quat q = pose->rotations[i];
      wide_vec3 own[3];
      wquat_basis((wide_quat){q.x, q.y, q.z, q.w}, wv3_splat(joint->scale), own);
      joint->basis = (lk_basis){basis_apply(frame, wv3_lane(&own[0], 0)),
                                basis_apply(frame, wv3_lane(&own[1], 0)),
                                basis_apply(frame, wv3_lane(&own[2], 0))};
    }
  }
}

void lk_problem_orient(lk_problem *problem, const lk_ik_pose *pose) {
  for (int32_t i = 0; i < problem->count; i++) {
    lk_joint *joint = &problem->joints[i];
    lk_quat above =
        i == 0 ? problem->above_rotation : problem->joints[joint->parent].world_rotation;
    lk_vec3 signs = i == 0 ? problem->above_signs : problem->joints[joint->parent].world_signs;
    joint->world_rotation = quat_mul(above, quat_mirror(pose->rotations[i], signs));
    joint->world_signs = v3_mul(signs, v3(joint->scale.x < 0 ? -1 : 1, joint->scale.y < 0 ? -1 : 1,
                                          joint->scale.z < 0 ? -1 : 1));
  }
}

static double length_of(lk_vec3 v) { return length_in_doubles(v.x, v.y, v.z); }

// Finds `unit` and `size`. Each joint's scratch point holds its path's two lengths, in x and y.
static void measure(lk_problem *problem, const lk_matrix *above) {
  problem->points[0] = v3(0, 0, 0);
  problem->unit = problem->size = 0;
  for (int32_t i = 1; i < problem->count; i++) {
    lk_vec3 bone = basis_apply(problem_frame(problem, i), problem->joints[i].offset);
    lk_vec3 seen = matrix_vector(above, bone), path = problem->points[problem->joints[i].parent];
    path.x += (float)length_of(bone);
    path.y += (float)length_of(seen);
    problem->points[i] = path;
    problem->unit = lk_max(problem->unit, path.x);
    problem->size = lk_max(problem->size, path.y);
  }
}

bool lk_problem_fit(lk_problem *problem, const lk_matrix *above) {
  problem->start->shift = v3(0, 0, 0);
  lk_problem_place(problem, problem->start);
  measure(problem, above);
  if (problem->unit < FLT_MIN) { // the joints all lie at one point
    lk_vec3 x = matrix_column(above, 0);
    problem->unit = 1;
    problem->size = (float)length_of(x);
  }
  float ratio = problem->unit / problem->size;
  problem->metric =
      (lk_basis){v3_scale(matrix_column(above, 0), ratio), v3_scale(matrix_column(above, 1), ratio),
                 v3_scale(matrix_column(above, 2), ratio)};
  lk_vec3 root = problem->joints[0].offset;
  for (int i = 0; i < 3; i++) {
    problem->origin[i] = (double)above->columns[0][i] * root.x +
                         (double)above->columns[1][i] * root.y +
                         (double)above->columns[2][i] * root.z + above->columns[3][i];
  }
  bool is_finite =
      isfinite(problem->size + problem->origin[0] + problem->origin[1] + problem->origin[2]);
  for (int32_t i = 1; i < problem->count; i++) {
    lk_joint *joint = &problem->joints[i];
    joint->offset = v3_scale(joint->offset, 1 / problem->unit);
    joint->position = v3_scale(joint->position, 1 / problem->unit);
    // A bone may be turned onto the axis that is scaled most, where its square must still fit.
    const lk_basis *frame = problem_frame(problem, i);
    double longest = length_of(joint->offset) *
                     (length_of(frame->x) + length_of(frame->y) + length_of(frame->z));
    is_finite = is_finite && longest < 1e18 && v3_is_finite(joint->position);
  }
  float volume = fabsf(basis_determinant(&problem->metric));
  return is_finite && volume > 1e-18F && volume < 1e18F;
}

void lk_problem_share_mobility(lk_problem *problem) {
  float greatest = 0;
  for (int32_t i = 0; i < problem->count; i++) {
    greatest = lk_max(greatest, problem->joints[i].load == 0 ? 0 : problem->joints[i].mobility);
  }
  for (int32_t i = 0; i < problem->count; i++) {
    lk_joint *joint = &problem->joints[i];
    joint->mobility = joint->load == 0 || greatest == 0 ? 0 : joint->mobility / greatest;
  }
}

lk_vec3 lk_problem_point(const lk_problem *problem, lk_vec3 world) {
  double x = world.x - problem->origin[0], y = world.y - problem->origin[1],
         z = world.z - problem->origin[2];
  double factor = 1 / fmax(problem->size, length_in_doubles(x, y, z) / FARTHEST);
  lk_vec3 seen = v3((float)(x * factor), (float)(y * factor), (float)(z * factor));
  return v3_scale(basis_apply_adjugate(&problem->metric, seen),
                  1 / basis_determinant(&problem->metric));
}

float lk_problem_distance(const lk_problem *problem, int32_t joint, lk_vec3 world) {
  lk_vec3 seen = basis_apply(&problem->metric, problem->joints[joint].position);
  double size = problem->size;
  double distance = length_in_doubles(world.x - problem->origin[0] - seen.x * size,
                                      world.y - problem->origin[1] - seen.y * size,
                                      world.z - problem->origin[2] - seen.z * size);
  return (float)fmin(FLT_MAX, distance);
}

lk_quat lk_problem_turn(const lk_problem *problem, int32_t joint, lk_quat turn, lk_quat rotation) {
  lk_vec3 axis = basis_apply_adjugate(problem_frame(problem, joint), quat_vector(turn));
  lk_vec3 vector = v3_scale(v3_unit_or_zero(axis), v3_length(quat_vector(turn)));
  lk_quat local = quat_normalize((lk_quat){vector.x, vector.y, vector.z, turn.w});
  lk_quat turned = quat_normalize(quat_mul(local, rotation));
  return quat_is_finite(turned) ? turned : rotation;
}

void lk_ik_pose_copy(const lk_problem *problem, const lk_ik_pose *from, lk_ik_pose *to) {
  memcpy(to, from, ik_pose_size(problem->count));
}

void lk_ik_pose_blend(const lk_problem *problem, lk_ik_pose *pose, const lk_ik_pose *towards,
                      float share) {
  pose->shift = v3_lerp(pose->shift, towards->shift, share);
  for (int32_t i = 0; i < problem->count; i++) {
    if (problem->joints[i].mobility > 0) {
      pose->rotations[i] = lk_joint_limit_blend(&problem->joints[i].limit, pose->rotations[i],
                                                towards->rotations[i], share);
    }
  }
}

float lk_ik_pose_gap(lk_problem *problem, const lk_ik_pose *a, const lk_ik_pose *b) {
  if (memcmp(a, b, ik_pose_size(problem->count)) == 0) {
    return 0;
  }
  lk_problem_place(problem, a);
  for (int32_t i = 0; i < problem->count; i++) {
    problem->points[i] = problem->joints[i].position;
  }
  lk_problem_place(problem, b);
  float gap = 0;
  for (int32_t i = 0; i < problem->count; i++) {
    const lk_joint *joint = &problem->joints[i];
    gap = lk_max(gap, v3_distance(joint->position, problem->points[i]));
    if (joint->mobility > 0) {
      float turn = lk_joint_limit_distance(&joint->limit, a->rotations[i], b->rotations[i]);
      gap = lk_max(gap, turn * TURN_AS_LENGTH);
    }
  }
  return gap;
}

// Copying a solver's joints from the scene into an lk_problem, and back.
#include "steps/joints.h"

void lk_joints_lay_out(lk_joints *joints, lk_arena *arena) {
  size_t count = (size_t)joints->count, effectors = (size_t)joints->effector_count;
  // A joint needs under 1024 bytes for each effector. If that could overflow, ask for too much.
  if (count > SIZE_MAX / 1024 / effectors) {
    arena->used = SIZE_MAX / 2;
    return;
  }
  joints->inputs = arena_take(arena, count * sizeof *joints->inputs);
  joints->positions = arena_take(arena, count * sizeof *joints->positions);
  joints->parents = arena_take(arena, count * sizeof *joints->parents);
  joints->stiffness = arena_take(arena, count * sizeof *joints->stiffness);
  joints->warm_start.last = arena_take(arena, ik_pose_size(joints->count));
  joints->warm_start.start = arena_take(arena, ik_pose_size(joints->count));
  joints->warm_start.destination = arena_take(arena, ik_pose_size(joints->count));
  joints->warm_start.goals = arena_take(arena, effectors * sizeof(lk_effector_goal));
  size_t size = lk_problem_lay_out(&(lk_problem){0}, joints->count, joints->effector_count, NULL);
  joints->workspace = size > sizeof(lk_stack_workspace) ? arena_take(arena, size) : NULL;
}

lk_status lk_joints_validate(const lk_scene *scene, lk_joints *joints, const char *step,
                             lk_error *error) {
  const lk_input *inputs = joints->inputs;
  uint32_t hash = 2166136261U; // FNV-1a
  // From the living tips upwards, so that every slot named is in use.
  for (int32_t i = joints->count - 1; i >= 0; i--) {
    if (i > 0) {
      LK_TRY(lk_check_parent(scene, inputs[i].slot, inputs[joints->parents[i]].slot, step, error));
    }
    const unsigned char *bytes = (const unsigned char *)&scene->topology->limits[inputs[i].slot];
    for (size_t k = 0; k < sizeof(lk_limit); k++) {
      hash = (hash ^ bytes[k]) * 16777619U;
    }
  }
  lk_warm_start_disturb(&joints->warm_start, hash != joints->limits_hash);
  joints->limits_hash = hash;
  return LK_OK;
}

void lk_joints_restore(lk_scene *scene, lk_joints *joints) {
  for (int32_t i = 0; i < joints->count; i++) {
    lk_input_restore(scene, &joints->inputs[i]);
    lk_position_restore(scene, joints->inputs[i].slot, &joints->positions[i]);
  }
}

static lk_quat weigh(const lk_joint_limit *limit, lk_quat base, lk_quat solved, float weight) {
  return weight >= 1 ? solved : lk_joint_limit_blend(limit, base, solved, weight);
}

void lk_joint_match(lk_scene *scene, lk_input *input, const lk_joint_limit *limit, lk_quat base,
                    lk_quat world_rotation, float share) {
  lk_quat wanted = lk_scene_local_rotation(scene, scene_parent(scene, input->slot), world_rotation);
  input_write(scene, input, weigh(limit, base, lk_joint_limit_clamp(limit, wanted), share));
  scene_touch(scene, input->slot);
}

static void gather_joint(lk_scene *scene, lk_joints *joints, int32_t index, lk_start start,
                         lk_problem *problem) {
  int32_t slot = joints->inputs[index].slot;
  lk_joint *joint = &problem->joints[index];
  joint->parent = joints->parents[index];
  joint->offset = lk_position_read(scene, slot, &joints->positions[index]);
  joint->scale = blocks_scale(scene->local, slot);
  joint->limit = lk_joint_limit_of(scene, slot);
  joint->mobility = 1 - joints->stiffness[index];
  joint->is_leaf = true;
  joint->load = 0;
  if (index > 0) {
    problem->joints[joint->parent].is_leaf = false;
    problem->joints[joint->parent].load = 1;
  }
  problem->start->rotations[index] =
      lk_joint_limit_clamp(&joint->limit, joint_start(scene, &joints->inputs[index], start));
}

lk_status lk_joints_gather(lk_scene *scene, lk_joints *joints, lk_start start,
                           lk_stack_workspace *stack, lk_problem *problem, lk_error *error) {
  *problem = (lk_problem){.stretch = 1};
  void *workspace = joints->workspace ? joints->workspace : stack->bytes;
  lk_problem_lay_out(problem, joints->count, joints->effector_count, workspace);
  for (int32_t i = 0; i < joints->count; i++) {
    gather_joint(scene, joints, i, start, problem);
  }
  int32_t root = joints->inputs[0].slot, above = scene_parent(scene, root);
  problem->above_rotation = lk_scene_world_rotation(scene, above);
  problem->above_signs = lk_scene_world_signs(scene, above);
  if (!lk_problem_fit(problem, scene_world(scene, above))) {
    return LK_FAIL(error, LK_ERROR_STATE,
                   "the joints from node '%s' down cannot be solved under a scale of zero, or one "
                   "that overflows",
                   scene_label(scene, root));
  }
  if (start == LK_START_LAST) {
    lk_vec3 moved = v3_sub(blocks_position(scene->local, root), joints->positions[0].input);
    problem->start->shift = v3_scale(moved, 1 / problem->unit);
  }
  return LK_OK;
}

static void scatter_nothing(lk_scene *scene, lk_joints *joints, lk_start start,
                            lk_problem *problem) {
  if (start != LK_START_LAST) {
    lk_joints_restore(scene, joints);
  }
  joints->warm_start.state = LK_COLD;
  problem->pose->shift = problem->start->shift;
  for (int32_t i = 0; i < joints->count; i++) {
    int32_t slot = joints->inputs[i].slot;
    problem->pose->rotations[i] = blocks_rotation(scene->local, slot);
    problem->joints[i].offset = v3_scale(blocks_position(scene->local, slot), 1 / problem->unit);
  }
}

static void scatter_solution(lk_scene *scene, lk_joints *joints, lk_start start, float weight,
                             lk_problem *problem) {
  lk_ik_pose *pose = problem->pose;
  lk_vec3 base_shift = start == LK_START_LAST ? problem->start->shift : v3(0, 0, 0);
  pose->shift = v3_lerp(base_shift, pose->shift, weight);
  problem->stretch = 1 + (problem->stretch - 1) * weight;
  for (int32_t i = 0; i < joints->count; i++) {
    const lk_joint *joint = &problem->joints[i];
    lk_input *input = &joints->inputs[i];
    lk_quat base = joint_base(scene, input, start);
    if (joint->load == 0) {
      lk_input_restore(scene, input);
      pose->rotations[i] = blocks_rotation(scene->local, input->slot);
      problem->start->rotations[i] = base; // for the tip's own rotation, below
    } else {
      pose->rotations[i] = weigh(&joint->limit, base, pose->rotations[i], weight);
      input_write(scene, input, pose->rotations[i]);
    }
    lk_position_input *moved = &joints->positions[i];
    lk_vec3 position = i == 0 ? v3_add_scaled(moved->input, pose->shift, problem->unit)
                              : v3_scale(moved->input, problem->stretch);
    position = v3_is_finite(position) ? position : moved->input;
    if (moved->bit || !v3_equal(position, moved->output)) { // most joints are never moved
      lk_position_write(scene, input->slot, moved, position);
    }
  }
  scene_touch(scene, joints->inputs[0].slot);
  for (int32_t i = 0; i < problem->effector_count; i++) {
    const lk_effector_state *effector = &problem->effectors[i];
    lk_input *input = &joints->inputs[effector->joint];
    const lk_joint *joint = &problem->joints[effector->joint];
    if (joint->load == 0 && effector->rotation_share > 0) {
      lk_joint_match(scene, input, &joint->limit, problem->start->rotations[effector->joint],
                     effector->goal.rotation, effector->rotation_share * weight);
      pose->rotations[effector->joint] = blocks_rotation(scene->local, input->slot);
    }
  }
}

void lk_joints_scatter(lk_scene *scene, lk_joints *joints, lk_start start, float weight,
                       lk_problem *problem) {
  if (weight > 0) {
    scatter_solution(scene, joints, start, weight, problem);
  } else {
    scatter_nothing(scene, joints, start, problem);
  }
  lk_problem_place(problem, problem->pose);
}

// Solving a tree by damped least squares: first the limbs alone, and then the whole body.
#include "steps/tree/tree.h"
#include "steps/tree/tuning.h"

static bool is_active(const lk_effector *effector) {
  return effector->weight > 0 && effector->target.type != LK_TARGET_NONE;
}

static lk_previous_goal read_goal(const lk_tree *tree, size_t index) {
  const lk_effector *effector = &tree->effectors[index];
  lk_previous_goal goal = lk_read_targets(tree->step.scene, &effector->target, &effector->pole);
  return goal.has_target ? goal : (lk_previous_goal){0};
}

// Sets `*moves_goal` if a target or a pole lies below the root.
static lk_status check_goals(const lk_tree *tree, bool *moves_goal, lk_error *error) {
  const lk_scene *scene = tree->step.scene;
  int32_t root = node_slot(tree->options.root);
  for (size_t i = 0; i < tree->options.effector_count; i++) {
    const lk_effector *effector = &tree->effectors[i];
    LK_TRY(lk_tree_check_effector(scene, effector, i, error));
    LK_TRY(lk_check_goal(read_goal(tree, i), error));
    *moves_goal |= target_is_below(scene, &effector->target, root) ||
                   target_is_below(scene, &effector->pole, root);
  }
  return LK_OK;
}

// The nearest joint above that lies somewhere else, or -1.
static int32_t joint_above(const lk_problem *problem, int32_t joint) {
  for (int32_t above = joint; above > 0;) {
    above = problem->joints[above].parent;
    if (v3_distance(problem->joints[above].position, problem->joints[joint].position) > 1e-4F) {
      return above;
    }
  }
  return -1;
}

// The lightest weight counts as 1, so that heavy effectors do not hold light ones back.
static float lightest_weight(const lk_tree *tree) {
  float lightest = INFINITY, heaviest = 0;
  for (size_t i = 0; i < tree->options.effector_count; i++) {
    if (is_active(&tree->effectors[i])) {
      lightest = lk_min(lightest, tree->effectors[i].weight);
      heaviest = lk_max(heaviest, tree->effectors[i].weight);
    }
  }
  return lk_max(lightest, heaviest * LEAST_WEIGHT_RATIO);
}

static void set_goals(const lk_tree *tree, lk_problem *problem) {
  float lightest = lightest_weight(tree);
  for (int32_t i = 0; i < problem->effector_count; i++) {
    const lk_effector *effector = &tree->effectors[i];
    const lk_tree_tip *tip = &tree->tips[i];
    lk_effector_state *state = &problem->effectors[i];
    *state = (lk_effector_state){.joint = tip->joint, .goal.rotation = quat_identity()};
    if (!is_active(effector)) {
      continue;
    }
    state->pull = sqrtf(lk_max(effector->weight / lightest, 1));
    state->goal.position = lk_problem_point(problem, tip->previous_goal.target);
    state->pivot = joint_above(problem, joint_above(problem, tip->joint));
    state->has_pole = tip->previous_goal.has_pole && state->pivot >= 0;
    state->goal.pole =
        state->has_pole ? lk_problem_point(problem, tip->previous_goal.pole) : v3(0, 0, 0);
    if (effector->rotation_weight > 0 && effector->target.type == LK_TARGET_NODE) {
      state->goal.rotation =
          lk_scene_world_rotation(tree->step.scene, node_slot(effector->target.node));
      state->rotation_share = effector->rotation_weight;
    }
  }
}

// Counts the effectors below each joint. Those with none are left alone, as leaves are.
static void count_loads(lk_problem *problem) {
  for (int32_t i = 0; i < problem->count; i++) {
    problem->joints[i].load = 0;
  }
  for (int32_t i = 0; i < problem->effector_count; i++) {
    const lk_effector_state *effector = &problem->effectors[i];
    if (effector->pull > 0 && effector->joint > 0) {
      problem->joints[problem->joints[effector->joint].parent].load++;
    }
  }
  for (int32_t i = problem->count - 1; i > 0; i--) {
    problem->joints[problem->joints[i].parent].load += problem->joints[i].load;
  }
}

// A straight limb is singular: no small turn shortens it. So it is bent a little first: as its
// hinge allows, or else towards its pole, or else further the way that it is bent.
static void prebend_limb(lk_problem *problem, const lk_effector_state *effector, float residual) {
  int32_t middle = joint_above(problem, effector->joint);
  if (middle < 0) { // the root has since moved so far that floats cannot tell the joints apart
    return;
  }
  const lk_joint *knee = &problem->joints[middle];
  lk_vec3 upper = v3_sub(knee->position, problem->joints[effector->pivot].position);
  lk_vec3 lower = v3_sub(problem->joints[effector->joint].position, knee->position);
  float angle = (SLIGHT_BEND - v3_angle(upper, lower)) * lk_min(5 * sqrtf(residual), 1);
  lk_quat *rotation = &problem->pose->rotations[middle];
  if (angle <= 0 || knee->mobility == 0) {
    return;
  }
  if (limit_is_hinge(&knee->limit)) {
    lk_swing_twist angles = lk_joint_limit_angles(&knee->limit, *rotation);
    angles.twist += angle * limit_bend_sense(&knee->limit);
    *rotation = lk_joint_limit_rotation(&knee->limit, angles);
    return;
  }
  lk_vec3 axis = effector->has_pole ? v3_cross(v3_sub(effector->goal.pole, knee->position), lower)
                                    : v3_cross(upper, lower);
  lk_quat bend = quat_axis_angle(v3_normalize_or(axis, v3_perpendicular(lower)), angle);
  *rotation = lk_joint_limit_clamp(&knee->limit, lk_problem_turn(problem, middle, bend, *rotation));
}

static void prebend_limbs(lk_problem *problem) {
  float residual = lk_max(lk_dls_assess(problem, problem->pose).residual - problem->tolerance, 0);
  for (int32_t i = 0; i < problem->effector_count; i++) {
    if (problem->effectors[i].pull > 0 && problem->effectors[i].pivot >= 0) {
      prebend_limb(problem, &problem->effectors[i], residual);
    }
  }
}

// The limbs do what they can alone, so that the trunk moves only when it has to.
static int move_limbs(lk_problem *problem) {
  float root_mobility = problem->root_mobility;
  problem->root_mobility = 0;
  for (int32_t i = 0; i < problem->count; i++) {
    lk_joint *joint = &problem->joints[i];
    joint->held_mobility = joint->mobility;
    joint->mobility = joint->load > 1 ? 0 : joint->mobility;
  }
  prebend_limbs(problem);
  int iterations = lk_dls_descend(problem, problem->pose, LK_HASTY).iterations;
  for (int32_t i = 0; i < problem->count; i++) {
    problem->joints[i].mobility = problem->joints[i].held_mobility;
  }
  problem->root_mobility = root_mobility;
  return iterations;
}

static bool has_rotations(const lk_problem *problem) {
  bool has_any = false;
  for (int32_t i = 0; i < problem->effector_count; i++) {
    has_any |= problem->effectors[i].rotation_share > 0;
  }
  return has_any;
}

static int solve_problem(lk_tree *tree, lk_problem *problem) {
  const lk_tree_options *options = &tree->options;
  problem->tolerance = world_tolerance(problem, options->tolerance) / problem->size;
  problem->iterations = options->iterations;
  if (!options->move_root) {
    problem->start->shift = v3(0, 0, 0);
  }
  set_goals(tree, problem);
  count_loads(problem);
  lk_problem_share_mobility(problem);
  lk_ik_pose_copy(problem, problem->start, problem->pose);
  problem->root_mobility = options->move_root ? ROOT_MOBILITY : 0;
  int restarts = options->iterations / 5;
  lk_search search = {.restarts = restarts < MAX_TREE_RESTARTS ? restarts : MAX_TREE_RESTARTS,
                      .continues = options->start == LK_START_LAST};
  int first = 0;
  // A part of a rotation is measured from the guess, so with rotations there is always one.
  if (has_rotations(problem) ||
      lk_warm_start_needs_guess(problem, &search, &tree->joints.warm_start)) {
    first = move_limbs(problem);
    prebend_limbs(problem);
    lk_search_add_rotations(problem);
  }
  int second = lk_warm_start_solve(problem, &search, &tree->joints.warm_start).iterations;
  return first > second ? first : second;
}

static void measure(lk_tree *tree, const lk_problem *problem, int iterations) {
  float tolerance = world_tolerance(problem, tree->options.tolerance);
  tree->result = (lk_solve_result){true, 0, iterations};
  for (int32_t i = 0; i < problem->effector_count; i++) {
    lk_tree_tip *tip = &tree->tips[i];
    float distance = lk_problem_distance(problem, tip->joint, tip->previous_goal.target);
    lk_solve_result result = {distance <= tolerance, distance, iterations};
    tip->result = tip->previous_goal.has_target ? result : (lk_solve_result){0};
    if (is_active(&tree->effectors[i])) {
      tree->result.reached &= tip->result.reached;
      tree->result.distance = lk_max(tree->result.distance, tip->result.distance);
    }
  }
}

lk_status lk_tree_solve(lk_tree *tree, lk_solve_result *result, lk_error *error) {
  const lk_tree_options *options = &tree->options;
  lk_stack_workspace stack;
  lk_problem problem;
  lk_scene *scene = tree->step.scene;
  bool moves_goal = false;
  LK_TRY(lk_tree_validate(tree, error));
  LK_TRY(check_goals(tree, &moves_goal, error));
  LK_TRY(lk_joints_gather(scene, &tree->joints, options->start, &stack, &problem, error));
  if (moves_goal && options->start != LK_START_LAST) {
    lk_joints_restore(scene, &tree->joints); // or the tree would chase what it moved itself
  }
  for (size_t i = 0; i < options->effector_count; i++) {
    tree->tips[i].previous_goal = read_goal(tree, i);
  }
  int iterations = options->weight > 0 ? solve_problem(tree, &problem) : 0;
  lk_joints_scatter(scene, &tree->joints, options->start, options->weight, &problem);
  measure(tree, &problem, iterations);
  if (result) {
    *result = tree->result;
  }
  return LK_OK;
}

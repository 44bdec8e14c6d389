// From a chain's options to a goal, and from there to the solver that suits it.
#include "steps/chain/state.h"

static inline lk_status validate(lk_chain *chain, lk_error *error) {
  return chain->revision == chain->step.scene->revision ? LK_OK : lk_chain_validate(chain, error);
}

// Fails where the solve would, so that what comes between the two may change the chain or the pose.
static lk_status check_solvable(lk_chain *chain, lk_previous_goal goal, lk_error *error) {
  lk_stack_workspace stack;
  lk_problem problem;
  LK_TRY(lk_check_goal(goal, error));
  return lk_joints_gather(chain->step.scene, &chain->joints, chain->options.start, &stack, &problem,
                          error);
}

// Adds the chain's own pole to the goal, and readies the chain for it.
static inline lk_status complete_goal(lk_chain *chain, lk_goal *goal, lk_error *error) {
  const lk_target *pole = &chain->options.pole;
  if (!goal->has_pole && pole->type != LK_TARGET_NONE) {
    if (pole->type == LK_TARGET_NODE) {
      LK_TRY(scene_check(chain->step.scene, pole->node, "the chain's pole", error));
    }
    goal->pole = target_position(chain->step.scene, pole);
    goal->has_pole = true;
  }
  if (goal->has_pole && chain->side_is_a_guess) {
    LK_TRY(check_solvable(chain, as_previous_goal(goal), error));
    lk_chain_learn_side(chain, goal->pole);
  }
  if (chain->unwinds && !chain->is_unwound && goal->weight > 0) {
    LK_TRY(lk_check_goal(as_previous_goal(goal), error));
    chain->is_unwound = lk_chain_unwind(chain, goal->position);
  }
  return LK_OK;
}

// For a checked target.
static inline lk_status make_goal(lk_chain *chain, const lk_target *target, lk_goal *goal,
                                  lk_error *error) {
  lk_scene *scene = chain->step.scene;
  *goal = (lk_goal){.position = target_position(scene, target), .weight = chain->options.weight};
  if (chain->options.rotation_weight > 0 && target->type == LK_TARGET_NODE) {
    goal->rotation = lk_scene_world_rotation(scene, node_slot(target->node));
    goal->rotation_weight = chain->options.rotation_weight;
  }
  return complete_goal(chain, goal, error);
}

static inline void note_goal(lk_chain *chain, const lk_goal *goal) {
  chain->previous_goal = as_previous_goal(goal);
  chain->is_unwound = false;
}

// The kernels leave the tip's own rotation to this.
static inline void finish_rigid(lk_chain *chain, const lk_goal *goal) {
  lk_scene *scene = chain->step.scene;
  lk_input *tip = &chain->joints.inputs[chain->joints.count - 1];
  if (goal->rotation_weight > 0) {
    lk_joint_match(scene, tip, &(lk_joint_limit){.is_set = false},
                   joint_base(scene, tip, chain->options.start), goal->rotation,
                   goal->rotation_weight * goal->weight);
  } else if (tip->written) {
    lk_input_restore(scene, tip);
  }
  note_goal(chain, goal);
}

static inline bool suits_kernel(const lk_chain *chain, const lk_goal *goal) {
  if (chain->method == LK_METHOD_HINGED) {
    bool turns_limited_tip = goal->rotation_weight > 0 &&
                             joint_is_limited(chain->step.scene, node_slot(chain->options.tip));
    return goal->weight >= 1 && !turns_limited_tip;
  }
  return chain->method != LK_METHOD_GENERAL && goal->weight > 0;
}

static inline uint32_t run_kernel(lk_isa isa, lk_chain *const *chains, const lk_goal *const *goals,
                                  size_t count) {
  return chains[0]->method == LK_METHOD_HINGED
             ? LK_KERNEL(isa, lk_solve_hinged)(chains, goals, count)
             : LK_KERNEL(isa, lk_solve_rigid)(chains, goals, count);
}

static inline lk_status solve_goal(lk_chain *chain, const lk_goal *goal, lk_solve_result *result,
                                   lk_error *error) {
  if (suits_kernel(chain, goal) && !run_kernel(LK_ISA_SCALAR, &chain, &goal, 1)) {
    finish_rigid(chain, goal);
  } else {
    LK_TRY(lk_chain_solve_general(chain, goal, error));
    note_goal(chain, goal);
  }
  if (result) {
    *result = chain->result;
  }
  return LK_OK;
}

lk_status lk_chain_solve(lk_chain *chain, const lk_target *target, lk_solve_result *result,
                         lk_error *error) {
  LK_TRY(validate(chain, error));
  lk_scene *scene = chain->step.scene;
  bool moves_goal = chain->moves_goal;
  if (target) {
    LK_TRY(target_check(scene, target, "target", error));
    moves_goal |= target_is_below(scene, target, chain->joints.inputs[0].slot);
  } else {
    target = &chain->options.target;
    LK_TRY(target_check(scene, target, "the chain's target", error));
  }
  if (target->type == LK_TARGET_NONE) {
    return LK_FAIL(error, LK_ERROR_STATE, "the chain has no target: pass one, or set its own");
  }
  if (moves_goal && chain->options.start != LK_START_LAST) {
    // Otherwise the chain would chase what it moved itself.
    LK_TRY(target_check(scene, &chain->options.pole, "the chain's pole", error));
    LK_TRY(check_solvable(chain, lk_read_targets(scene, target, &chain->options.pole), error));
    lk_chain_restore_input(chain);
  }
  lk_goal goal;
  LK_TRY(make_goal(chain, target, &goal, error));
  return solve_goal(chain, &goal, result, error);
}

// A chain without a target is idle.
lk_status lk_chain_update(lk_step *step, float dt, lk_error *error) {
  (void)dt;
  lk_chain *chain = (lk_chain *)step;
  if (chain->options.target.type != LK_TARGET_NONE) {
    return lk_chain_solve(chain, NULL, NULL, error);
  }
  LK_TRY(validate(chain, error));
  lk_chain_restore_input(chain);
  chain->result = (lk_solve_result){0};
  chain->previous_goal = (lk_previous_goal){0};
  return LK_OK;
}

static inline bool suits_lanes(const lk_chain *chain, const lk_goal *goal) {
  return suits_kernel(chain, goal) && chain->joints.count <= LK_MAX_BONES_IN_LANES + 1;
}

static inline bool are_alike(const lk_chain *a, const lk_chain *b) {
  return a->method == b->method && a->sweep == b->sweep && a->joints.count == b->joints.count;
}

// Solves the chains whose bits are set in `waiting`, with those that are alike sharing lanes. Gives
// a bit for each that the kernel left untouched.
static uint32_t solve_in_lanes(lk_chain *const *chains, const lk_goal *goals, uint32_t waiting) {
  uint32_t untouched = 0;
  while (waiting) {
    lk_chain *group[LK_STEP_BATCH];
    const lk_goal *group_goals[LK_STEP_BATCH];
    size_t count = 0;
    for (uint32_t i = 0, rest = waiting; rest; i++, rest >>= 1) {
      if ((rest & 1) && (count == 0 || are_alike(chains[i], group[0]))) {
        group[count] = chains[i];
        group_goals[count++] = &goals[i];
        waiting ^= 1U << i;
      }
    }
    lk_isa isa = group[0]->step.scene->isa;
    if (count <= 4 && isa > LK_ISA_SCALAR) { // idle lanes cost time
      isa = count == 1 ? LK_ISA_SCALAR : LK_ISA_SIMD4;
    }
    uint32_t refused = run_kernel(isa, group, group_goals, count);
    for (size_t i = 0; i < count; i++) {
      if (refused >> i & 1) {
        untouched |= 1U << (group_goals[i] - goals);
      } else {
        finish_rigid(group[i], group_goals[i]);
      }
    }
  }
  return untouched;
}

// False for a chain that has to be updated alone, to be solved with more care or to report an
// error.
static inline bool read_own_goal(lk_chain *chain, lk_goal *goal) {
  const lk_target *target = &chain->options.target;
  return target_is_set(chain->step.scene, target) && validate(chain, NULL) == LK_OK &&
         !chain->moves_goal && chain->method != LK_METHOD_GENERAL &&
         make_goal(chain, target, goal, NULL) == LK_OK;
}

uint32_t lk_chain_update_batch(lk_step *const *steps, size_t count, float dt) {
  (void)dt;
  lk_chain *chains[LK_STEP_BATCH];
  for (size_t i = 0; i < count; i++) {
    chains[i] = (lk_chain *)steps[i];
    prefetch_bytes(chains[i], sizeof(lk_chain) + 3 * sizeof(lk_input)); // as far as a limb's inputs
  }
  lk_goal goals[LK_STEP_BATCH];
  uint32_t waiting = 0, untouched = 0;
  for (size_t i = 0; i < count; i++) {
    bool waits = read_own_goal(chains[i], &goals[i]) && suits_lanes(chains[i], &goals[i]);
    waiting |= (uint32_t)waits << i;
    untouched |= (uint32_t)!waits << i;
  }
  return untouched | solve_in_lanes(chains, goals, waiting);
}

lk_status lk_chains_reach(lk_chain *const *chains, const lk_goal *goals, size_t count,
                          lk_error *error) {
  lk_goal whole[LK_STEP_BATCH];
  uint32_t waiting = 0;
  for (size_t i = 0; i < count; i++) {
    LK_TRY(validate(chains[i], error));
    whole[i] = goals[i];
    LK_TRY(complete_goal(chains[i], &whole[i], error));
    waiting |= (uint32_t)suits_lanes(chains[i], &whole[i]) << i;
  }
  uint32_t left = ~waiting | (waiting ? solve_in_lanes(chains, whole, waiting) : 0);
  for (size_t i = 0; i < count; i++) {
    if (left >> i & 1) {
      LK_TRY(solve_goal(chains[i], &whole[i], NULL, error));
    }
  }
  return LK_OK;
}

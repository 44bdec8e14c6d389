// Creating a chain, checking and changing its options, and its step class.
#include "steps/chain/state.h"

static lk_status check_middle(const lk_scene *scene, const lk_chain_options *options,
                              lk_error *error) {
  if (node_is_none(options->middle)) {
    return LK_OK;
  }
  LK_TRY(scene_check(scene, options->middle, "middle", error));
  int32_t middle = node_slot(options->middle);
  if (lk_count_joints(scene, node_slot(options->root), middle) < 2 ||
      lk_count_joints(scene, middle, node_slot(options->tip)) < 2) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "middle, node '%s', must lie between root and tip",
                   scene_label(scene, middle));
  }
  if (options->solver != LK_SOLVER_AUTO && options->solver != LK_SOLVER_TWO_BONE) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "middle is only for the two_bone solver");
  }
  return LK_OK;
}

static lk_status check_options(const lk_scene *scene, const lk_chain_options *options,
                               int32_t bones, lk_error *error) {
  if ((unsigned)options->solver > LK_SOLVER_DLS) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "unknown solver %d", (int)options->solver);
  }
  if (options->solver == LK_SOLVER_TWO_BONE && bones < 2) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT,
                   "the two_bone solver needs a joint between root and tip, and there is none");
  }
  LK_TRY(lk_check_solver_options(options->start, options->weight, options->iterations,
                                 options->tolerance, error));
  LK_TRY(target_check(scene, &options->target, "target", error));
  LK_TRY(target_check(scene, &options->pole, "pole", error));
  LK_TRY(lk_check_range(options->rotation_weight, "rotation_weight", 0, 1, error));
  LK_TRY(lk_check_range(options->soft, "soft", 0, 1, error));
  LK_TRY(lk_check_range(options->stretch, "stretch", 0, 1000, error));
  LK_TRY(lk_check_vector(options->plane, "plane", error));
  if (!isfinite(options->twist)) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "twist must be finite, got %g", options->twist);
  }
  LK_TRY(lk_check_stiffness(options->stiffness, options->stiffness_count, bones, error));
  return check_middle(scene, options, error);
}

static void note_limits(lk_chain *chain) {
  for (int32_t i = 0; i < 2; i++) {
    lk_joint_limit limit = lk_joint_limit_of(chain->step.scene, lk_chain_slot(chain, i));
    chain->bounds[i] = lk_joint_limit_bounds(&limit);
  }
}

// Whether the limits and options are those of the usual arm or leg.
static bool is_hinged_limb(const lk_chain *chain) {
  lk_joint_limit knee = lk_joint_limit_of(chain->step.scene, lk_chain_slot(chain, 1));
  return chain->middle > 0 && limit_is_hinge(&knee) && !limit_spins(&knee) &&
         !joint_is_hinge(chain->step.scene, lk_chain_slot(chain, 0)) &&
         chain->options.start != LK_START_LAST && chain->options.twist == 0;
}

static void choose_method(lk_chain *chain) {
  const lk_chain_options *options = &chain->options;
  int32_t bones = lk_chain_bone_count(chain);
  bool is_limited = false, is_stiff = false;
  for (int32_t i = 0; i <= bones; i++) {
    is_limited |= joint_is_limited(chain->step.scene, lk_chain_slot(chain, i));
    is_stiff |= chain->joints.stiffness[i] > 0;
  }
  lk_solver solver = options->solver;
  bool is_general = (is_limited && !is_hinged_limb(chain)) || is_stiff ||
                    !v3_is_zero(options->plane) || solver == LK_SOLVER_DLS ||
                    options->stretch > 0 || chain->is_stretched ||
                    (chain->middle > 0 && bones > 2) || bones > LK_MAX_RIGID_BONES;
  chain->method = is_general          ? LK_METHOD_GENERAL
                  : is_limited        ? LK_METHOD_HINGED
                  : chain->middle > 0 ? LK_METHOD_TWO_BONE
                                      : LK_METHOD_BEND;
  chain->sweep = solver == LK_SOLVER_CCD      ? LK_SWEEP_CCD
                 : solver == LK_SOLVER_FABRIK ? LK_SWEEP_FABRIK
                                              : LK_SWEEP_NONE;
  chain->unwinds = options->start == LK_START_LAST && !is_limited && chain->middle == 0 &&
                   bones > 2 && (solver != LK_SOLVER_AUTO || is_stiff);
}

static void note_goal_nodes(lk_chain *chain) {
  int32_t root = lk_chain_slot(chain, 0);
  chain->moves_goal = target_is_below(chain->step.scene, &chain->options.target, root) ||
                      target_is_below(chain->step.scene, &chain->options.pole, root);
}

lk_status lk_chain_validate(lk_chain *chain, lk_error *error) {
  const lk_scene *scene = chain->step.scene;
  if (chain->revision != scene->revision) {
    LK_TRY(scene_check(scene, chain->options.root, "the chain's root", error));
    LK_TRY(scene_check(scene, chain->options.tip, "the chain's tip", error));
    LK_TRY(lk_joints_validate(scene, &chain->joints, "chain", error));
    lk_chain_find_bend(chain);
    note_limits(chain);
    choose_method(chain);
    note_goal_nodes(chain);
    chain->revision = scene->revision;
  }
  return LK_OK;
}

static void take_options(lk_chain *chain, const lk_chain_options *options) {
  lk_chain_options before = chain->options;
  float *stiffness = chain->joints.stiffness;
  bool reshapes = before.solver != options->solver || !node_equal(before.middle, options->middle);
  for (int32_t i = 0; i < lk_chain_bone_count(chain); i++) {
    float value = options->stiffness_count ? options->stiffness[i] : 0;
    reshapes |= value != stiffness[i];
    stiffness[i] = value;
  }
  chain->options = *options;
  chain->options.stiffness = options->stiffness_count ? stiffness : NULL;
  chain->twist_sin = sinf(options->twist / 2);
  chain->twist_cos = cosf(options->twist / 2);
  // Scripts set a weight or a target in every frame, so only other changes discard the warm start.
  if (reshapes || before.start != options->start || before.iterations != options->iterations ||
      before.tolerance != options->tolerance ||
      v3_distance(before.plane, options->plane) > 0.1F * v3_length(before.plane)) {
    chain->joints.warm_start.state = LK_COLD;
    lk_chain_find_bend(chain);
  }
  target_rewire(chain->step.scene, &before.target, &options->target);
  target_rewire(chain->step.scene, &before.pole, &options->pole);
  choose_method(chain);
  note_goal_nodes(chain);
}

// Points the arrays into `block`, which begins with the chain, and gives its size. NULL only
// measures.
static size_t lay_out(lk_joints *joints, void *block) {
  lk_arena arena = {block, sizeof(lk_chain)};
  lk_joints_lay_out(joints, &arena);
  return arena.used;
}

static void copy_state(lk_step *to, const lk_step *from) {
  lk_chain *chain = (lk_chain *)to;
  lk_step_copy_bytes(to, from);
  lay_out(&chain->joints, chain);
  chain->options.stiffness = chain->options.stiffness ? chain->joints.stiffness : NULL;
}

static void footprint(const lk_step *step, lk_footprint *out) {
  const lk_chain_options *options = &((const lk_chain *)step)->options;
  footprint_writes(out, options->root);
  footprint_reads(out, node_of_target(&options->target));
  footprint_reads(out, node_of_target(&options->pole));
}

static void reset(lk_step *step) { ((lk_chain *)step)->joints.warm_start.state = LK_COLD; }

static bool debug_info(lk_step *step, size_t index, lk_debug_info *out) {
  const lk_chain *chain = (const lk_chain *)step;
  lk_chain_options options = lk_chain_get_options(chain);
  if (index == 0 && lk_debug_set_joints(out, step->scene, options.root, options.tip)) {
    lk_debug_set_target(out, step->scene, chain->previous_goal, &options.target, &options.pole);
    lk_debug_measure_goal(out, options.tolerance);
  }
  return index == 0;
}

static const lk_step_class chain_step = {.update = lk_chain_update,
                                         .update_batch = lk_chain_update_batch,
                                         .footprint = footprint,
                                         .copy_state = copy_state,
                                         .reset = reset,
                                         .debug_info = debug_info};
const lk_class lk_chain_class = {"chain", lk_step_destroy, &chain_step};

lk_chain_options lk_chain_defaults(void) {
  return (lk_chain_options){.weight = 1, .iterations = 20};
}

void lk_chain_set_detour(lk_chain *chain, bool detour) {
  chain->joints.warm_start.waits = !detour;
  lk_warm_start_disturb(&chain->joints.warm_start, false);
}

lk_status lk_chain_create(lk_scene *scene, const lk_chain_options *options, lk_chain **out,
                          lk_error *error) {
  LK_TRY(scene_check(scene, options->root, "root", error));
  LK_TRY(scene_check(scene, options->tip, "tip", error));
  int32_t root = node_slot(options->root), slot = node_slot(options->tip);
  int32_t bones = lk_count_joints(scene, root, slot) - 1;
  if (bones < 1) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "tip, node '%s', is not below root, node '%s'",
                   scene_label(scene, slot), scene_label(scene, root));
  }
  LK_TRY(check_options(scene, options, bones, error));
  lk_joints joints = {.count = bones + 1, .effector_count = 1};
  lk_chain *chain = lk_step_create(scene, &lk_chain_class, lay_out(&joints, NULL));
  if (!chain) {
    return LK_OUT_OF_MEMORY(error);
  }
  lay_out(&joints, chain);
  chain->joints = joints;
  for (int32_t i = bones; i >= 0; i--, slot = scene_parent(scene, slot)) {
    chain->joints.inputs[i] = lk_input_attach(scene, slot);
    chain->joints.parents[i] = i - 1;
  }
  chain->revision = scene->revision;
  lk_joints_validate(scene, &chain->joints, "chain", NULL);
  note_limits(chain);
  take_options(chain, options);
  *out = chain;
  return LK_OK;
}

lk_chain_options lk_chain_get_options(const lk_chain *chain) { return chain->options; }

lk_status lk_chain_set_options(lk_chain *chain, const lk_chain_options *options, lk_error *error) {
  LK_TRY(lk_chain_validate(chain, error));
  if (!node_equal(options->root, chain->options.root) ||
      !node_equal(options->tip, chain->options.tip)) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "a chain's root and tip cannot be changed");
  }
  LK_TRY(check_options(chain->step.scene, options, lk_chain_bone_count(chain), error));
  take_options(chain, options);
  return LK_OK;
}

lk_status lk_chain_set_target(lk_chain *chain, lk_target target, lk_error *error) {
  LK_TRY(lk_chain_validate(chain, error));
  LK_TRY(target_check(chain->step.scene, &target, "target", error));
  bool rewires = target_rewire(chain->step.scene, &chain->options.target, &target);
  chain->options.target = target;
  if (rewires) {
    note_goal_nodes(chain);
  }
  return LK_OK;
}

lk_solve_result lk_chain_result(const lk_chain *chain) { return chain->result; }

int32_t lk_chain_bone_count(const lk_chain *chain) { return chain->joints.count - 1; }

int32_t lk_chain_slot(const lk_chain *chain, int32_t joint) {
  return chain->joints.inputs[joint].slot;
}

float lk_chain_length(lk_chain *chain) {
  lk_scene *scene = chain->step.scene;
  double length = 0;
  for (int32_t i = 1; i < chain->joints.count; i++) {
    lk_vec3 bone = matrix_vector(scene_world(scene, lk_chain_slot(chain, i - 1)),
                                 blocks_position(scene->local, lk_chain_slot(chain, i)));
    length += length_in_doubles(bone.x, bone.y, bone.z);
  }
  return (float)length;
}

void lk_chain_restore_input(lk_chain *chain) {
  lk_joints_restore(chain->step.scene, &chain->joints);
}

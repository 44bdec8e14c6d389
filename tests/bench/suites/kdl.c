// A robot arm of seven hinges, beside Orocos KDL when that is installed.
#include "bench.h"
#include "limbik.h"
#include "math/quat.h"
#include "peers/peers.h"

enum { JOINTS = 7, TARGETS = 300 };

static const lk_vec3 axes[JOINTS] = {{0, 1, 0}, {1, 0, 0}, {0, 1, 0}, {1, 0, 0},
                                     {0, 1, 0}, {1, 0, 0}, {0, 0, 1}};
static const float lengths[JOINTS] = {0.2F, 0.2F, 0.2F, 0.2F, 0.2F, 0.1F, 0.1F};
static const float start_angles[JOINTS] = {0, 0.3F, 0, 0.6F, 0, 0.3F, 0};

typedef struct robot {
  lk_chain *chain;
  lk_vec3 targets[TARGETS];
} robot;

static double solve_all(void *data) {
  const robot *r = data;
  double reached = 0;
  for (int i = 0; i < TARGETS; i++) {
    lk_solve_result result;
    lk_target target = {.type = LK_TARGET_POINT, .point = r->targets[i]};
    BENCH_OK(lk_chain_solve(r->chain, &target, &result, NULL));
    reached += result.reached;
  }
  return reached / TARGETS;
}

static lk_chain *build_chain(float tolerance) {
  lk_scene *scene;
  lk_chain *chain;
  lk_chain_options options = lk_chain_defaults();
  lk_node_options node = lk_node_defaults();
  BENCH_OK(lk_scene_create(NULL, &scene, NULL));
  for (int i = 0; i < JOINTS; i++) {
    node.transform.rotation = quat_axis_angle(axes[i], start_angles[i]);
    BENCH_OK(lk_node_create(scene, &node, &node.parent, NULL));
    lk_limit hinge = {.type = LK_LIMIT_HINGE, .axis = axes[i], .min = -LK_PI, .max = LK_PI};
    BENCH_OK(lk_node_set_limit(scene, node.parent, &hinge, NULL));
    options.root = i == 0 ? node.parent : options.root;
    node.transform.position.y = lengths[i];
  }
  BENCH_OK(lk_node_create(scene, &node, &options.tip, NULL));
  options.start = LK_START_REST;
  options.tolerance = tolerance;
  options.iterations = 500;
  BENCH_OK(lk_chain_create(scene, &options, &chain, NULL));
  lk_release(scene);
  return chain;
}

void bench_suite_kdl(void) {
  const float tolerance = 1e-4F;
  robot r = {.chain = build_chain(tolerance)};
  for (int i = 0; i < TARGETS; i++) {
    lk_quat turn = quat_identity();
    for (int joint = 0; joint < JOINTS; joint++) {
      turn = quat_mul(turn, quat_axis_angle(axes[joint], bench_random(-2, 2)));
      r.targets[i] = v3_add(r.targets[i], quat_rotate(turn, v3(0, lengths[joint], 0)));
    }
  }
  bench_row row = {.title = "Seven hinges, position only",
                   .includes = "up to 500 iterations from one start, to 0.1 mm",
                   .ours = {.run = solve_all, .data = &r, .operations = TARGETS}};
#ifdef BENCH_HAVE_KDL
  hinged_arm arm = {JOINTS, axes, lengths, start_angles, r.targets, TARGETS, tolerance};
  row.other = (bench_side){"KDL's LMA", kdl_run, kdl_create(&arm), TARGETS};
  bench_compare(&row);
  kdl_free(row.other.data);
#else
  bench_compare(&row);
#endif
  lk_release(r.chain);
}

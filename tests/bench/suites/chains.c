// CCD and FABRIK beside their textbook forms, on straight chains of unit bones that start from
// rest.
#include "bench.h"
#include "limbik.h"
#include "math/vec3.h"
#include "textbook.h"

#include <stdio.h>
#include <stdlib.h>

enum { TARGETS = 1024, CROWD = 256, CROWD_REPEATS = 8 };

typedef struct work {
  lk_vec3 targets[TARGETS];
  size_t count;
  lk_chain *chains[CROWD];
  lk_crowd *crowd;
  textbook_chain *textbook;
  bool (*textbook_solve)(textbook_chain *chain, lk_vec3 target);
} work;

static void require(lk_status status) {
  if (status != LK_OK) {
    abort();
  }
}

static lk_chain *make_chain(lk_scene *scene, int bones, lk_solver solver) {
  lk_chain_options options = lk_chain_defaults();
  lk_node_options node = lk_node_defaults();
  require(lk_node_create(scene, &node, &options.root, NULL));
  options.tip = options.root;
  node.transform.position.y = 1;
  for (int i = 0; i < bones; i++) {
    node.parent = options.tip;
    require(lk_node_create(scene, &node, &options.tip, NULL));
  }
  options.solver = solver;
  options.start = LK_START_REST;
  options.tolerance = 1e-3F * (float)bones;
  lk_chain *chain = NULL;
  require(lk_chain_create(scene, &options, &chain, NULL));
  return chain;
}

static lk_target target_of(const work *job, size_t index) {
  return (lk_target){.type = LK_TARGET_POINT, .point = job->targets[index]};
}

static double solve_alone(void *data) {
  work *job = data;
  size_t reached = 0;
  for (size_t i = 0; i < job->count; i++) {
    lk_target target = target_of(job, i);
    lk_solve_result result;
    require(lk_chain_solve(job->chains[0], &target, &result, NULL));
    reached += result.reached;
  }
  return (double)reached / (double)job->count;
}

static double solve_in_crowd(void *data) {
  work *job = data;
  size_t reached = 0;
  for (size_t first = 0; first < (size_t)TARGETS * CROWD_REPEATS; first += CROWD) {
    for (size_t i = 0; i < CROWD; i++) {
      require(lk_chain_set_target(job->chains[i], target_of(job, (first + i) % TARGETS), NULL));
    }
    require(lk_crowd_update(job->crowd, 0, NULL));
    for (size_t i = 0; i < CROWD; i++) {
      reached += lk_chain_result(job->chains[i]).reached;
    }
  }
  return (double)reached / (TARGETS * CROWD_REPEATS);
}

static double solve_by_textbook(void *data) {
  work *job = data;
  size_t reached = 0;
  for (size_t i = 0; i < job->count; i++) {
    reached += job->textbook_solve(job->textbook, job->targets[i]);
  }
  return (double)reached / (double)job->count;
}

typedef struct trial {
  lk_solver solver;
  int bones;
  bool near_full_reach, in_crowd;
  double wanted;
} trial;

static void prepare(work *job, lk_scene *scene, const trial *asked) {
  job->count = asked->bones > 32 ? 32 : TARGETS;
  for (size_t i = 0; i < job->count; i++) {
    lk_vec3 target = textbook_general_target(asked->bones);
    float far = (float)asked->bones * bench_random(0.98F, 1);
    job->targets[i] = asked->near_full_reach ? v3_scale(target, far / v3_length(target)) : target;
  }
  require(lk_crowd_create(NULL, &(lk_crowd_options){.threads = 1}, &job->crowd, NULL));
  for (size_t i = 0; i < (asked->in_crowd ? CROWD : 1); i++) {
    job->chains[i] = make_chain(scene, asked->bones, asked->solver);
    require(lk_crowd_add(job->crowd, job->chains[i], NULL));
    lk_release(job->chains[i]);
  }
  job->textbook = textbook_create(asked->bones);
  job->textbook_solve = asked->solver == LK_SOLVER_CCD ? textbook_ccd : textbook_fabrik;
}

static void compare(const trial *asked) {
  static work job;
  lk_scene *scene = NULL;
  require(lk_scene_create(NULL, &scene, NULL));
  prepare(&job, scene, asked);
  char title[96];
  (void)snprintf(title, sizeof title, "%s, %d bones, %s%s",
                 asked->solver == LK_SOLVER_CCD ? "CCD" : "FABRIK", asked->bones,
                 asked->near_full_reach ? "near full reach" : "general targets",
                 asked->in_crowd ? ", in a crowd" : "");
  double solves = (double)job.count;
  bench_compare(&(bench_row){
      .title = title,
      .includes = "from the rest pose to local rotations; tolerance 1e-3, at most 20 iterations",
      .ours = {NULL, asked->in_crowd ? solve_in_crowd : solve_alone, &job,
               asked->in_crowd ? solves * CROWD_REPEATS : solves},
      .other = {"textbook C", solve_by_textbook, &job, solves},
      .wanted = asked->wanted});
  textbook_destroy(job.textbook);
  lk_release(job.crowd);
  lk_release(scene);
}

void bench_suite_chains(void) {
  static const trial trials[] = {
      {LK_SOLVER_CCD, .bones = 3},
      {LK_SOLVER_CCD, .bones = 8},
      {LK_SOLVER_CCD, .bones = 32},
      {LK_SOLVER_FABRIK, .bones = 3},
      {LK_SOLVER_FABRIK, .bones = 8, .wanted = 2.5},
      {LK_SOLVER_FABRIK, .bones = 32},
      {LK_SOLVER_FABRIK, .bones = 100},
      {LK_SOLVER_FABRIK, .bones = 1000},
      {LK_SOLVER_FABRIK, .bones = 8, .near_full_reach = true},
      {LK_SOLVER_FABRIK, .bones = 8, .in_crowd = true, .wanted = 8},
  };
  for (size_t i = 0; i < sizeof trials / sizeof *trials; i++) {
    compare(&trials[i]);
  }
}

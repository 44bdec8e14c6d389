// The two-bone kernel from matrices to corrections, beside ozz's job when the build was given one.
#include "bench.h"
#include "limbik.h"
#include "math/matrix.h"
#include "peers/peers.h"

#include <string.h>

enum { LIMBS = 512, REPEATS = 40 };

static limb_problem problems[LIMBS];
static lk_two_bone_job jobs[LIMBS];

static lk_vec3 random_direction(void) {
  return v3_normalize_or(v3(bench_random(-1, 1), bench_random(-1, 1), bench_random(-1, 1)),
                         v3(0, 1, 0));
}

static limb_problem random_problem(void) {
  limb_problem problem;
  lk_transform joints[3] = {transform_identity(), transform_identity(), transform_identity()};
  joints[0].position = random_direction();
  joints[0].rotation = quat_axis_angle(random_direction(), bench_random(0, LK_PI));
  joints[1].position.y = bench_random(-0.5F, -0.4F);
  joints[1].rotation = quat_axis_angle(v3(1, 0, 0), bench_random(0.2F, 2));
  joints[2].position.y = bench_random(-0.5F, -0.4F);
  lk_matrix world = lk_matrix_identity, local;
  for (int i = 0; i < 3; i++) {
    lk_matrix_compose(&joints[i], &local);
    lk_matrix_multiply(&world, &local, &world);
    memcpy(problem.matrices[i], &world, sizeof world);
  }
  problem.target =
      v3_add_scaled(joints[0].position, random_direction(), bench_random(0.15F, 0.79F));
  problem.pole = v3_add(joints[0].position, random_direction());
  return problem;
}

static double solve_in_groups(void *data) {
  size_t group = *(const size_t *)data, reached = 0;
  for (int repeat = 0; repeat < REPEATS; repeat++) {
    for (size_t first = 0; first < LIMBS; first += group) {
      lk_two_bone_solve(jobs + first, group);
    }
  }
  for (size_t i = 0; i < LIMBS; i++) {
    reached += jobs[i].reached;
  }
  return (double)reached / LIMBS;
}

static void compare(const char *title, size_t group, double wanted) {
  bench_row row = {.title = title,
                   .includes = "three matrices, a target and a pole in; two corrections out",
                   .ours = {NULL, solve_in_groups, &group, LIMBS * REPEATS},
                   .wanted = wanted};
#ifdef BENCH_HAVE_OZZ
  row.other = (bench_side){"ozz", ozz_limbs_run, ozz_limbs_create(problems, LIMBS, REPEATS),
                           LIMBS * REPEATS};
  bench_compare(&row);
  ozz_limbs_free(row.other.data);
#else
  bench_compare(&row);
#endif
}

void bench_suite_limbs(void) {
  for (size_t i = 0; i < LIMBS; i++) {
    const limb_problem *p = &problems[i];
    problems[i] = random_problem();
    jobs[i] = (lk_two_bone_job){.root = p->matrices[0],
                                .middle = p->matrices[1],
                                .tip = p->matrices[2],
                                .target = p->target,
                                .pole = p->pole,
                                .middle_axis = {1, 0, 0}};
  }
  compare("The two-bone kernel, alone", 1, 2);
  compare("The two-bone kernel, in lanes", LIMBS, 8);
}

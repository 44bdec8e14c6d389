// Crowds through the C API. ThreadSanitizer runs this too.
#include "limbik.h"
#include "support/check.h"

#include <string.h>

enum { NODES = 5, RIGS = 400, FRAMES = 20 };

static lk_status add_player(lk_rig *rig, lk_node body) {
  static const float times[] = {0, 1}, positions[] = {0, 0, 0, 1, 0, 0};
  lk_track track = {body, LK_POSITION, LK_LINEAR, 2, times, positions};
  lk_playback playback = lk_playback_defaults();
  lk_player *player = NULL;
  lk_status status = lk_clip_create(lk_rig_scene(rig), NULL, &playback.clip, NULL);
  THEN(lk_clip_add_track(playback.clip, &track, NULL));
  THEN(lk_player_create(lk_rig_scene(rig), &player, NULL));
  THEN(lk_player_play(player, 0, &playback, 0, NULL));
  THEN(lk_rig_add(rig, player, NULL));
  lk_release(playback.clip);
  lk_release(player);
  return status;
}

// A body that slides along X, with an arm of three bones that holds on to (0.5, 2, 1).
static lk_status build_rig(const lk_allocator *allocator, lk_rig **rig, lk_node nodes[NODES]) {
  lk_scene *scene = NULL;
  lk_chain *chain = NULL;
  lk_status status = lk_scene_create(allocator, &scene, NULL);
  lk_node_options node = lk_node_defaults();
  for (int i = 0; i < NODES; i++) {
    node.transform.position.y = i > 1 ? 1 : 0;
    THEN(lk_node_create(scene, &node, &node.parent, NULL));
    nodes[i] = node.parent;
  }
  lk_chain_options arm = lk_chain_defaults();
  arm.root = nodes[1];
  arm.tip = nodes[NODES - 1];
  arm.target = (lk_target){.type = LK_TARGET_POINT, .point = {0.5F, 2, 1}};
  THEN(lk_rig_create(scene, rig, NULL));
  THEN(add_player(*rig, nodes[0]));
  THEN(lk_chain_create(scene, &arm, &chain, NULL));
  THEN(lk_rig_add(*rig, chain, NULL));
  lk_release(chain);
  lk_release(scene);
  return status;
}

typedef struct trial {
  lk_crowd_options options;
  int rigs;
  lk_transform (*poses)[NODES]; // may be NULL
} trial;

static void check_rig(lk_rig *rig, const lk_node nodes[NODES], float seconds) {
  lk_vec3 body, hand;
  CHECK_OK(lk_node_position(lk_rig_scene(rig), nodes[0], LK_WORLD, &body, NULL));
  CHECK_OK(lk_node_position(lk_rig_scene(rig), nodes[NODES - 1], LK_WORLD, &hand, NULL));
  CHECK_VEC3(body, seconds, 0, 0, 1e-5);
  CHECK_VEC3(hand, 0.5F, 2, 1, 3e-4);
}

static lk_status run_trial(const lk_allocator *allocator, void *data) {
  const trial *t = data;
  lk_rig *original = NULL, *rigs[RIGS] = {NULL};
  lk_crowd *crowd = NULL;
  lk_node nodes[NODES];
  lk_status status = build_rig(allocator, &original, nodes);
  THEN(lk_crowd_create(allocator, &t->options, &crowd, NULL));
  for (int i = 0; i < t->rigs; i++) {
    THEN(lk_rig_clone(original, &rigs[i], NULL));
    THEN(lk_rig_update(rigs[i], 0.001F * (float)i, NULL));
    THEN(lk_crowd_add(crowd, rigs[i], NULL));
  }
  for (int frame = 0; frame < FRAMES; frame++) {
    THEN(lk_crowd_update(crowd, 0.01F, NULL));
  }
  for (int i = 0; i < t->rigs; i++) {
    if (status == LK_OK) {
      check_rig(rigs[i], nodes, 0.001F * (float)i + 0.01F * FRAMES);
      CHECK_OK(t->poses ? lk_scene_transforms(lk_rig_scene(rigs[i]), t->poses[i], NODES, NULL)
                        : LK_OK);
    }
    lk_release(rigs[i]);
  }
  lk_release(original);
  lk_release(crowd);
  return status;
}

static void run_backwards(void *user, void (*job)(void *data, size_t index), void *data,
                          size_t count) {
  *(size_t *)user += count;
  while (count > 0) {
    job(data, --count);
  }
}

static void threads_and_job_systems_give_the_same_bits(void) {
  static lk_transform alone[RIGS][NODES], shared[RIGS][NODES];
  size_t jobs_run = 0;
  const lk_crowd_options others[] = {
      {.threads = 2}, {.threads = 7}, {.threads = 1, .jobs = {run_backwards, &jobs_run}}};
  CHECK_OK(run_trial(NULL, &(trial){lk_crowd_defaults(), RIGS, alone}));
  for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
    memset(shared, 0, sizeof shared);
    CHECK_OK(run_trial(NULL, &(trial){others[i], RIGS, shared}));
    CHECK(memcmp((const char *)alone, (const char *)shared, sizeof alone) == 0);
  }
  CHECK(jobs_run >= 2 * FRAMES);
}

static void any_allocation_may_fail(void) {
  check_every_allocation(run_trial, &(trial){{.threads = 2}, 3, NULL});
}

// A floor that rises along X.
static lk_status cast_rays(void *user, const lk_ground *ground, const lk_ray *rays, lk_hit *hits,
                           size_t count, lk_error *error) {
  (void)ground, (void)error;
  ++*(int *)user;
  for (size_t i = 0; i < count; i++) {
    lk_vec3 from = rays[i].origin;
    hits[i] = (lk_hit){.found = true, .point = {from.x, 0.001F * from.x, from.z}};
  }
  return LK_OK;
}

// A root, a pelvis, and one leg whose ankle is on the root's floor. Gives the root and the ankle.
static lk_status build_stander(const lk_allocator *allocator, lk_ground *ground, lk_rig **rig,
                               lk_node ends[2]) {
  static const lk_vec3 offsets[] = {
      {0, 0, 0}, {0, 1, 0}, {0, 0, 0}, {0, -0.5F, 0.2F}, {0, -0.5F, -0.2F}};
  lk_scene *scene = NULL;
  lk_foot_placement *placement = NULL;
  lk_node nodes[NODES] = {{0}};
  lk_status status = lk_scene_create(allocator, &scene, NULL);
  lk_node_options node = lk_node_defaults();
  for (int i = 0; i < NODES; i++) {
    node.transform.position = offsets[i];
    THEN(lk_node_create(scene, &node, &node.parent, NULL));
    nodes[i] = node.parent;
  }
  lk_foot_placement_options options = lk_foot_placement_defaults();
  options.root = ends[0] = nodes[0];
  options.pelvis = nodes[1];
  lk_foot_options foot = {.hip = nodes[2], .knee = nodes[3], .ankle = ends[1] = nodes[4]};
  options.feet = &foot;
  options.foot_count = 1;
  options.settings.ground = ground;
  THEN(lk_rig_create(scene, rig, NULL));
  THEN(lk_foot_placement_create(scene, &options, &placement, NULL));
  THEN(lk_rig_add(*rig, placement, NULL));
  lk_release(placement);
  lk_release(scene);
  return status;
}

static lk_status stand_on_batched_rays(const lk_allocator *allocator, void *data) {
  int count = *(const int *)data, calls = 0;
  lk_rig *rigs[RIGS] = {NULL};
  lk_ground *ground = NULL;
  lk_crowd *crowd = NULL;
  lk_node ends[2] = {{0}};
  lk_status status =
      lk_ground_create_raycast_batch(allocator, cast_rays, &calls, NULL, &ground, NULL);
  THEN(lk_crowd_create(allocator, &(lk_crowd_options){.threads = 2}, &crowd, NULL));
  for (int i = 0; i < count; i++) {
    THEN(build_stander(allocator, ground, &rigs[i], ends));
    lk_vec3 place = {(float)i, 0, 0};
    THEN(lk_node_set_position(lk_rig_scene(rigs[i]), ends[0], LK_WORLD, place, NULL));
    THEN(lk_crowd_add(crowd, rigs[i], NULL));
  }
  THEN(lk_crowd_update(crowd, 0.01F, NULL));
  calls = 0;
  THEN(lk_crowd_update(crowd, 0.01F, NULL));
  for (int i = 0; i < count; i++) {
    lk_vec3 ankle;
    if (status == LK_OK) {
      CHECK_OK(lk_node_position(lk_rig_scene(rigs[i]), ends[1], LK_WORLD, &ankle, NULL));
      CHECK_VEC3(ankle, (float)i, 0.001F * (float)i, 0, 1e-3);
      CHECK(calls < 10);
    }
    lk_release(rigs[i]);
  }
  lk_release(crowd);
  lk_release(ground);
  return status;
}

static void a_batched_ground_is_asked_for_all_rays_at_once(void) {
  CHECK_OK(stand_on_batched_rays(NULL, &(int){RIGS}));
  check_every_allocation(stand_on_batched_rays, &(int){2});
}

int main(void) {
  RUN(a_batched_ground_is_asked_for_all_rays_at_once);
  RUN(threads_and_job_systems_give_the_same_bits);
  RUN(any_allocation_may_fail);
  return check_summary();
}

// Reorders the steps of a crowd's members without changing the result. Steps of one class go side
// by side, for SIMD, and unrelated scenes go in separate jobs, for threads.
#pragma once

#include "ground/ray_cache.h"
#include "rig/rig.h"

typedef struct lk_member {
  lk_step *step;
  lk_scene *scene;
  uint32_t stamp; // of the scene, when the member was scheduled
  uint32_t group; // the first member whose scene is connected to this one's
  bool has_failed;
} lk_member;

static inline uint32_t scene_stamp(const lk_scene *scene) {
  return scene->revision + scene->wiring;
}

// One step of one member.
typedef struct lk_work {
  lk_step *step;
  uint32_t member, position; // the position within a rig
  uint32_t group;            // the member's
  uint32_t level;            // depends only on work of lower levels
} lk_work;

// Steps of one class, none of which depends on another.
typedef struct lk_batch {
  const lk_step_class *kind;
  uint32_t first, count;
} lk_batch;

// All the work on some scenes.
typedef struct lk_job {
  uint32_t first_batch, batch_count;
  uint32_t first_scene, scene_count; // those with a rig, whose world matrices the job refreshes
  size_t first_span, span_count;     // the memory that it uses, for prefetching
  const lk_work *failed;
  // A job stops at a batch in which steps lack rays, and goes on from there once those are cast.
  uint32_t done_batches, waiting; // the second has a bit for each such step
  uint32_t attempts;              // at that batch
  lk_ray_cache rays;
} lk_job;

// Room for the rays of all jobs. The arrays share the block of the first.
typedef struct lk_ray_list {
  lk_ground **grounds;
  lk_ray *rays;
  lk_hit *hits;
  size_t capacity;
} lk_ray_list;

typedef struct lk_schedule {
  lk_work *work;
  lk_step **steps; // those of `work`, as a batch takes them
  lk_batch *batches;
  lk_scene **scenes;
  lk_job *jobs;
  lk_address_span *spans;
  lk_error *errors;     // one a job
  uint32_t *unfinished; // jobs, during a run
  lk_ray_list rays;
  size_t job_count, member_count;
} lk_schedule;

// None of the members may call back. Replaces what `schedule` held.
lk_status lk_schedule_build(lk_schedule *schedule, const lk_allocator *allocator,
                            lk_member *members, size_t count, lk_error *error);
void lk_schedule_free(lk_schedule *schedule, const lk_allocator *allocator);

// Sets each member's `group`, and the lowest `level` for each work that keeps the results of
// running `work` in order.
lk_status lk_find_dependencies(const lk_allocator *allocator, lk_member *members,
                               size_t member_count, lk_work *work, size_t count, lk_error *error);

// On failure, gives the member in `*failed`.
lk_status lk_schedule_run(lk_schedule *schedule, const lk_allocator *allocator, lk_member *members,
                          const lk_jobs *jobs, float dt, size_t *failed, lk_error *error);
// For the first `job_count` of the unfinished jobs. It runs the user's code.
lk_status lk_schedule_cast_rays(lk_schedule *schedule, const lk_allocator *allocator,
                                size_t job_count, lk_error *error);

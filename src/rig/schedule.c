#include "rig/schedule.h"

#include <stdlib.h>
#include <string.h>

// A job takes scenes, a SIMD width at a time, until it has this many nodes. That is few enough to
// stay in one core's cache from the first step to the last.
enum { NODES_A_JOB = 384 };

static int compare(uint32_t a, uint32_t b) { return (a > b) - (a < b); }

static int by_turn(const lk_work *a, const lk_work *b) {
  return a->member != b->member ? compare(a->member, b->member) : compare(a->position, b->position);
}

// Groups come in the order of their first members, so that no address decides a schedule.
static int by_group(const void *left, const void *right) {
  const lk_work *a = left, *b = right;
  return a->group != b->group ? compare(a->group, b->group) : by_turn(a, b);
}

static int by_level_and_class(const void *left, const void *right) {
  const lk_work *a = left, *b = right;
  if (a->level != b->level) {
    return compare(a->level, b->level);
  }
  if (step_class(a->step) != step_class(b->step)) {
    return strcmp(a->step->object.kind->name, b->step->object.kind->name);
  }
  return by_turn(a, b);
}

static const lk_rig *as_rig(const lk_step *step) {
  return step->object.kind == &lk_rig_class ? (const lk_rig *)step : NULL;
}

typedef struct builder {
  lk_schedule *schedule;
  uint32_t work_count, batch_count, scene_count;
  // The job being filled.
  lk_job job;
  uint32_t job_first_work;
  size_t job_scenes, job_nodes, span_count;
} builder;

// Adds memory to prefetch. Consecutive allocations are often adjacent, and then share one span.
static void add_span(builder *b, const void *start, size_t size) {
  enum { NEGLIGIBLE_GAP = 3 * LK_CACHE_LINE };
  lk_address_span span = {(uintptr_t)start / LK_CACHE_LINE * LK_CACHE_LINE,
                          (uintptr_t)start + size};
  lk_address_span *spans = b->schedule->spans;
  if (b->span_count > b->job.first_span) {
    lk_address_span *last = &spans[b->span_count - 1];
    if (span.start >= last->start && span.start <= last->end + NEGLIGIBLE_GAP) {
      last->end = span.end > last->end ? span.end : last->end;
      return;
    }
  }
  spans[b->span_count++] = span;
}

// Adds the next step to the job: its memory to prefetch and, for a rig, its scene to refresh.
static void add_work(builder *b, const lk_member *members) {
  // A step's own small arrays are made just after it, so that is where they usually lie.
  enum { TRAILING_BYTES = 5 * LK_CACHE_LINE };
  const lk_work *work = &b->schedule->work[b->work_count++];
  lk_scene *scene = work->step->scene, **scenes = b->schedule->scenes;
  if (b->work_count == 1 || scene != work[-1].step->scene) {
    add_span(b, scene, sizeof *scene);
    add_span(b, scene->local, (size_t)((const char *)scene->cache - (const char *)scene->local));
    b->job_scenes++;
    b->job_nodes += lk_scene_node_count(scene);
  }
  add_span(b, work->step, lk_size_of(work->step) + TRAILING_BYTES);
  if (as_rig(members[work->member].step) &&
      (b->scene_count == 0 || scenes[b->scene_count - 1] != scene)) {
    scenes[b->scene_count++] = scene;
  }
}

static void finish_job(builder *b) {
  lk_schedule *schedule = b->schedule;
  lk_work *work = schedule->work;
  qsort(work + b->job_first_work, b->work_count - b->job_first_work, sizeof *work,
        by_level_and_class);
  lk_batch *batch = NULL;
  for (uint32_t i = b->job_first_work; i < b->work_count; i++) {
    if (!batch || batch->count == LK_STEP_BATCH || batch->kind != step_class(work[i].step) ||
        work[i].level != work[i - 1].level) {
      batch = &schedule->batches[b->batch_count++];
      *batch = (lk_batch){step_class(work[i].step), i, 0};
    }
    schedule->steps[i] = work[i].step;
    batch->count++;
  }
  b->job.batch_count = b->batch_count - b->job.first_batch;
  b->job.scene_count = b->scene_count - b->job.first_scene;
  b->job.span_count = b->span_count - b->job.first_span;
  schedule->jobs[schedule->job_count++] = b->job;
  b->job = (lk_job){
      .first_batch = b->batch_count, .first_scene = b->scene_count, .first_span = b->span_count};
  b->job_first_work = b->work_count;
  b->job_scenes = b->job_nodes = 0;
}

static lk_status fill(lk_schedule *schedule, const lk_allocator *allocator, lk_member *members,
                      size_t member_count, lk_error *error) {
  lk_work *work = schedule->work;
  size_t count = 0;
  for (uint32_t member = 0; member < member_count; member++) {
    const lk_rig *rig = as_rig(members[member].step);
    for (uint32_t i = 0; i < (rig ? rig->count : 1); i++) {
      lk_step *step = rig ? rig->entries[i].step : members[member].step;
      work[count++] = (lk_work){.step = step, .member = member, .position = i};
    }
  }
  LK_TRY(lk_find_dependencies(allocator, members, member_count, work, count, error));
  for (size_t i = 0; i < count; i++) {
    work[i].group = members[work[i].member].group;
  }
  qsort(work, count, sizeof *work, by_group);
  for (builder b = {.schedule = schedule}; b.work_count < count;) {
    uint32_t first = b.work_count;
    while (b.work_count < count && work[b.work_count].group == work[first].group) {
      add_work(&b, members);
    }
    bool fills_lanes = b.job_scenes % LK_MAX_LANES == 0 || b.work_count - first >= LK_STEP_BATCH;
    if (b.work_count == count || (b.job_nodes >= NODES_A_JOB && fills_lanes)) {
      finish_job(&b);
    }
  }
  schedule->errors = lk_allocate(allocator, schedule->job_count, sizeof(lk_error));
  schedule->unfinished = lk_allocate(allocator, schedule->job_count, sizeof(uint32_t));
  schedule->member_count = member_count;
  return schedule->errors && schedule->unfinished ? LK_OK : LK_OUT_OF_MEMORY(error);
}

lk_status lk_schedule_build(lk_schedule *schedule, const lk_allocator *allocator,
                            lk_member *members, size_t count, lk_error *error) {
  lk_schedule_free(schedule, allocator);
  size_t steps = 0;
  for (size_t i = 0; i < count; i++) {
    steps += as_rig(members[i].step) ? as_rig(members[i].step)->count : 1;
  }
  if (steps > INT32_MAX) {
    return LK_FAIL(error, LK_ERROR_STATE, "a crowd holds at most %d steps", (int)INT32_MAX);
  }
  schedule->work = lk_allocate(allocator, steps, sizeof(lk_work));
  schedule->steps = lk_allocate(allocator, steps, sizeof(lk_step *));
  schedule->batches = lk_allocate(allocator, steps, sizeof(lk_batch));
  schedule->scenes = lk_allocate(allocator, count, sizeof(lk_scene *));
  schedule->jobs = lk_allocate(allocator, count, sizeof(lk_job));
  schedule->spans = lk_allocate(allocator, steps + 2 * count, sizeof(lk_address_span));
  lk_status status;
  if (schedule->spans && schedule->work && schedule->steps && schedule->batches &&
      schedule->scenes && schedule->jobs) {
    status = fill(schedule, allocator, members, count, error);
  } else {
    status = LK_OUT_OF_MEMORY(error);
  }
  if (status != LK_OK) {
    lk_schedule_free(schedule, allocator);
  }
  return status;
}

void lk_schedule_free(lk_schedule *schedule, const lk_allocator *allocator) {
  for (size_t i = 0; i < schedule->job_count; i++) {
    lk_ray_cache_free(&schedule->jobs[i].rays, allocator);
  }
  lk_free(allocator, (void *)schedule->rays.grounds);
  lk_free(allocator, schedule->unfinished);
  lk_free(allocator, schedule->work);
  lk_free(allocator, schedule->steps);
  lk_free(allocator, schedule->batches);
  lk_free(allocator, schedule->scenes);
  lk_free(allocator, schedule->jobs);
  lk_free(allocator, schedule->spans);
  lk_free(allocator, schedule->errors);
  *schedule = (lk_schedule){.job_count = 0};
}

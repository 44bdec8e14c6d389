// A callback may read or change anything, so a member that has one runs alone, in its turn. The
// members between two such members form a segment, and are scheduled together.
#include "rig/crowd.h"

#include "platform/pool.h"
#include "rig/schedule.h"

typedef struct segment {
  size_t first, count;
  bool calls_back, is_scheduled;
  lk_schedule schedule;
} segment;

struct lk_crowd {
  lk_object object;
  lk_member *members; // a removed one leaves a gap, with no step, until close_gaps
  size_t count, capacity, gap_count;
  segment *segments;
  size_t segment_count, segment_capacity;
  bool is_segmented, is_updating;
  lk_jobs jobs;
  lk_pool *pool;
};

static void drop_segments(lk_crowd *crowd) {
  for (; crowd->segment_count > 0; crowd->segment_count--) {
    lk_schedule_free(&crowd->segments[crowd->segment_count - 1].schedule, lk_allocator_of(crowd));
  }
}

static void destroy_crowd(void *object) {
  lk_crowd *crowd = object;
  lk_release(crowd->pool);
  drop_segments(crowd);
  for (size_t i = 0; i < crowd->count; i++) {
    lk_release(crowd->members[i].step);
  }
  lk_free(lk_allocator_of(crowd), crowd->segments);
  lk_free(lk_allocator_of(crowd), crowd->members);
}

static const lk_class crowd_class = {"crowd", destroy_crowd, NULL};

lk_crowd_options lk_crowd_defaults(void) { return (lk_crowd_options){.threads = 1}; }

static lk_status check_idle(const lk_crowd *crowd, lk_error *error) {
  if (crowd->is_updating) {
    return LK_FAIL(error, LK_ERROR_STATE, "the crowd is in the middle of an update");
  }
  return LK_OK;
}

lk_status lk_crowd_set_options(lk_crowd *crowd, const lk_crowd_options *options, lk_error *error) {
  lk_crowd_options wanted = options ? *options : lk_crowd_defaults();
  LK_TRY(check_idle(crowd, error));
  if (wanted.threads < 0 || wanted.threads > LK_MAX_THREADS) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "threads must be from 0 to %d, got %d", LK_MAX_THREADS,
                   wanted.threads);
  }
  int threads = wanted.threads > 0 ? wanted.threads : lk_processor_count();
  lk_pool *pool = NULL;
  if (!wanted.jobs.run && threads > 1) {
    LK_TRY(lk_pool_create(lk_allocator_of(crowd), threads - 1, &pool, error));
    wanted.jobs = (lk_jobs){lk_pool_run, pool};
  }
  lk_release(crowd->pool);
  crowd->pool = pool;
  crowd->jobs = wanted.jobs;
  return LK_OK;
}

lk_status lk_crowd_create(const lk_allocator *allocator, const lk_crowd_options *options,
                          lk_crowd **out, lk_error *error) {
  lk_crowd *crowd = lk_object_create(allocator, &crowd_class, sizeof *crowd);
  lk_status status = crowd ? lk_crowd_set_options(crowd, options, error) : LK_OUT_OF_MEMORY(error);
  if (status != LK_OK) {
    lk_release(crowd);
    return status;
  }
  *out = crowd;
  return LK_OK;
}

static bool is_in_place(const lk_crowd *crowd, const lk_step *step) {
  return step->place < crowd->count && crowd->members[step->place].step == step;
}

// Closing many gaps in one pass keeps removals from taking quadratic time.
static void close_gaps(lk_crowd *crowd) {
  if (crowd->gap_count == 0) {
    return;
  }
  size_t kept = 0;
  for (size_t i = 0; i < crowd->count; i++) {
    lk_step *step = crowd->members[i].step;
    if (step) {
      step->place = step->place == i ? kept : step->place;
      crowd->members[kept++] = crowd->members[i];
    }
  }
  crowd->count = kept;
  crowd->gap_count = 0;
}

size_t lk_crowd_member_count(const lk_crowd *crowd) { return crowd->count - crowd->gap_count; }

void *lk_crowd_member(lk_crowd *crowd, size_t index) {
  close_gaps(crowd);
  return index < crowd->count ? crowd->members[index].step : NULL;
}

lk_status lk_crowd_add(lk_crowd *crowd, void *member, lk_error *error) {
  LK_TRY(check_idle(crowd, error));
  LK_TRY(lk_check_step(member, "a member", error));
  lk_member *members = lk_reserve(lk_allocator_of(crowd), crowd->members, &crowd->capacity,
                                  crowd->count + 1, sizeof *members);
  if (!members) {
    return LK_OUT_OF_MEMORY(error);
  }
  lk_step *step = member;
  crowd->members = members;
  step->place = crowd->count;
  members[crowd->count++] = (lk_member){.step = step, .scene = step->scene};
  lk_retain(step);
  crowd->is_segmented = false;
  return LK_OK;
}

static void leave_gap(lk_crowd *crowd, size_t index) {
  lk_release(crowd->members[index].step);
  crowd->members[index].step = NULL;
  crowd->is_segmented = false;
  if (++crowd->gap_count > crowd->count / 2) {
    close_gaps(crowd);
  }
}

lk_status lk_crowd_remove(lk_crowd *crowd, size_t index, lk_error *error) {
  LK_TRY(check_idle(crowd, error));
  close_gaps(crowd);
  if (index >= crowd->count) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "index must be below the crowd's %lu members, got %lu",
                   (unsigned long)crowd->count, (unsigned long)index);
  }
  leave_gap(crowd, index);
  return LK_OK;
}

lk_status lk_crowd_remove_step(lk_crowd *crowd, const lk_step *step, bool is_repeated,
                               lk_error *error) {
  LK_TRY(check_idle(crowd, error));
  size_t index = !is_repeated && is_in_place(crowd, step) ? step->place : 0;
  while (index < crowd->count && crowd->members[index].step != step) {
    index++;
  }
  if (index == crowd->count) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "the %s is not a member", step->object.kind->name);
  }
  leave_gap(crowd, index);
  return LK_OK;
}

static lk_status split_into_segments(lk_crowd *crowd, lk_error *error) {
  drop_segments(crowd);
  close_gaps(crowd);
  for (size_t i = 0; i < crowd->count; i++) {
    bool calls_back = step_calls_back(crowd->members[i].step);
    if (i == 0 || crowd->segments[crowd->segment_count - 1].calls_back != calls_back) {
      segment *segments =
          lk_reserve(lk_allocator_of(crowd), crowd->segments, &crowd->segment_capacity,
                     crowd->segment_count + 1, sizeof *segments);
      if (!segments) {
        return LK_OUT_OF_MEMORY(error);
      }
      crowd->segments = segments;
      segments[crowd->segment_count++] = (segment){.first = i, .calls_back = calls_back};
    }
    crowd->segments[crowd->segment_count - 1].count++;
  }
  crowd->is_segmented = true;
  return LK_OK;
}

// Runs just before the segment does, since a callback before it may have rewired its members.
static lk_status refresh_schedule(lk_crowd *crowd, segment *part, lk_error *error) {
  lk_member *members = crowd->members + part->first;
  for (size_t i = 0; i < part->count; i++) {
    uint32_t stamp = scene_stamp(members[i].scene);
    if (stamp != members[i].stamp || members[i].has_failed) {
      part->is_scheduled &= stamp == members[i].stamp;
      members[i].stamp = stamp;
      members[i].has_failed = false;
    }
  }
  if (part->is_scheduled) {
    return LK_OK;
  }
  for (size_t i = 0; i < part->count; i++) {
    if (step_calls_back(members[i].step)) {
      part->calls_back = true;
      crowd->is_segmented = false;
      return LK_OK;
    }
  }
  LK_TRY(lk_schedule_build(&part->schedule, lk_allocator_of(crowd), members, part->count, error));
  part->is_scheduled = true;
  return LK_OK;
}

static lk_status run_segment(lk_crowd *crowd, segment *part, float dt, lk_error *error) {
  lk_member *members = crowd->members + part->first;
  if (!part->calls_back) {
    LK_TRY(refresh_schedule(crowd, part, error));
  }
  if (!part->calls_back) {
    size_t failed = 0;
    lk_status status = lk_schedule_run(&part->schedule, lk_allocator_of(crowd), members,
                                       &crowd->jobs, dt, &failed, error);
    return lk_name_failure(status, "member", part->first + failed, error);
  }
  for (size_t i = 0; i < part->count; i++) {
    lk_step *step = members[i].step;
    lk_status status = step_class(step)->update(step, dt, error);
    LK_TRY(lk_name_failure(status, "member", part->first + i, error));
    crowd->is_segmented &= step_calls_back(step);
  }
  return LK_OK;
}

lk_status lk_crowd_update(lk_crowd *crowd, float dt, lk_error *error) {
  LK_TRY(check_idle(crowd, error));
  LK_TRY(lk_check_dt(dt, error));
  if (!crowd->is_segmented) {
    LK_TRY(split_into_segments(crowd, error));
  }
  lk_status status = LK_OK;
  crowd->is_updating = true;
  for (size_t i = 0; i < crowd->segment_count && status == LK_OK; i++) {
    status = run_segment(crowd, &crowd->segments[i], dt, error);
  }
  crowd->is_updating = false;
  return status;
}

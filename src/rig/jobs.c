// Runs a schedule.
#include "rig/schedule.h"

// About how many cache lines can be prefetched while one step, or one batch, runs.
enum { LINES_A_STEP = 24, LINES_A_BATCH = 112 };
// A step's rays depend on each other only a few deep, and a cache doubles in an attempt.
enum { MAX_ATTEMPTS = 64 };

static void ask_ahead(lk_prefetcher *ahead, int lines) {
  for (; lines > 0; lines -= 4) {
    prefetch_lines(ahead, 4);
  }
}

typedef struct frame {
  const lk_schedule *schedule;
  lk_member *members;
  float dt;
  size_t job_count; // that are unfinished
} frame;

// False if the step lacked rays. Keeps the error of the job's earliest member.
static bool run_alone(const frame *f, const lk_work *work, lk_job *job) {
  lk_member *member = &f->members[work->member];
  if (member->has_failed) {
    return true;
  }
  lk_error error;
  job->rays.lacks = false;
  work->step->scene->rays = &job->rays;
  lk_status status = step_class(work->step)->update(work->step, f->dt, &error);
  work->step->scene->rays = NULL;
  if (status != LK_OK && !job->rays.lacks) {
    member->has_failed = true;
    if (!job->failed || work->member < job->failed->member) {
      job->failed = work;
      f->schedule->errors[job - f->schedule->jobs] = error;
    }
  }
  return !job->rays.lacks;
}

static void run_batch(const frame *f, const lk_batch *batch, lk_job *job, lk_prefetcher *ahead) {
  job->rays.is_retry = job->waiting != 0;
  uint32_t left = job->rays.is_retry ? job->waiting : UINT32_MAX;
  if (batch->kind->update_batch && batch->count > 1 && !job->failed && !job->rays.is_retry) {
    ask_ahead(ahead, LINES_A_BATCH);
    left = batch->kind->update_batch(f->schedule->steps + batch->first, batch->count, f->dt);
  }
  job->waiting = 0;
  for (uint32_t i = 0; left != 0 && i < batch->count; i++, left >>= 1) {
    if (left & 1) {
      ask_ahead(ahead, LINES_A_STEP);
      job->waiting |= (uint32_t)!run_alone(f, &f->schedule->work[batch->first + i], job) << i;
    }
  }
  job->attempts = job->waiting ? job->attempts + 1 : 0;
}

static void run_job(void *data, size_t turn) {
  const frame *f = data;
  const lk_schedule *schedule = f->schedule;
  lk_job *job = &schedule->jobs[schedule->unfinished[turn]];
  // Prefetch the next job's memory, since this thread usually runs that job next.
  lk_prefetcher ahead = {.next = NULL};
  if (turn + 1 < f->job_count) {
    const lk_job *next = &schedule->jobs[schedule->unfinished[turn + 1]];
    ahead.next = schedule->spans + next->first_span;
    ahead.end = ahead.next + next->span_count;
  }
  if (!job->waiting) {
    lk_ray_cache_clear(&job->rays);
  }
  for (; job->done_batches < job->batch_count; job->done_batches++) {
    run_batch(f, &schedule->batches[job->first_batch + job->done_batches], job, &ahead);
    if (job->waiting) {
      return;
    }
  }
  for (uint32_t i = 0; i < job->scene_count; i++) {
    lk_scene_refresh_ahead(schedule->scenes[job->first_scene + i], &ahead);
  }
}

// Runs the unfinished jobs, and then lists those that still are.
static void run_round(frame *f, const lk_jobs *jobs) {
  if (jobs->run && f->job_count > 1) {
    jobs->run(jobs->user, run_job, f, f->job_count);
  } else {
    for (size_t i = 0; i < f->job_count; i++) {
      run_job(f, i);
    }
  }
  uint32_t *unfinished = f->schedule->unfinished;
  size_t kept = 0;
  for (size_t i = 0; i < f->job_count; i++) {
    if (f->schedule->jobs[unfinished[i]].waiting) {
      unfinished[kept++] = unfinished[i];
    }
  }
  f->job_count = kept;
}

// The rest of the schedule may name steps that are gone if the user's code has rewired a member.
static lk_status check_undisturbed(const frame *f, size_t *failed, lk_error *error) {
  for (size_t i = 0; i < f->schedule->member_count; i++) {
    if (scene_stamp(f->members[i].scene) != f->members[i].stamp) {
      *failed = i;
      return LK_FAIL(error, LK_ERROR_STATE,
                     "its steps or nodes were changed while a batch of rays was cast");
    }
  }
  return LK_OK;
}

static lk_status run_rounds(lk_schedule *schedule, const lk_allocator *allocator, frame *f,
                            const lk_jobs *jobs, size_t *failed, lk_error *error) {
  for (run_round(f, jobs); f->job_count > 0; run_round(f, jobs)) {
    const lk_job *job = &schedule->jobs[schedule->unfinished[0]];
    uint32_t work = schedule->batches[job->first_batch + job->done_batches].first;
    for (uint32_t bits = job->waiting; !(bits & 1); bits >>= 1) {
      work++;
    }
    *failed = schedule->work[work].member;
    if (job->attempts > MAX_ATTEMPTS) {
      return LK_FAIL(error, LK_ERROR_STATE, "its rays change each time that a batch is cast");
    }
    LK_TRY(lk_schedule_cast_rays(schedule, allocator, f->job_count, error));
    LK_TRY(check_undisturbed(f, failed, error));
  }
  return LK_OK;
}

lk_status lk_schedule_run(lk_schedule *schedule, const lk_allocator *allocator, lk_member *members,
                          const lk_jobs *jobs, float dt, size_t *failed, lk_error *error) {
  for (uint32_t i = 0; i < schedule->job_count; i++) {
    lk_job *job = &schedule->jobs[i];
    job->done_batches = job->waiting = job->attempts = 0;
    job->failed = NULL;
    schedule->unfinished[i] = i;
  }
  frame f = {schedule, members, dt, schedule->job_count};
  LK_TRY(run_rounds(schedule, allocator, &f, jobs, failed, error));
  const lk_work *first = NULL;
  const lk_error *cause = NULL;
  for (size_t i = 0; i < schedule->job_count; i++) {
    const lk_work *work = schedule->jobs[i].failed;
    if (work) {
      cause = !first || work->member < first->member ? &schedule->errors[i] : cause;
      first = cause == &schedule->errors[i] ? work : first;
    }
  }
  if (!first) {
    return LK_OK;
  }
  *failed = first->member;
  lk_describe(error, cause->status, "%s", cause->message);
  if (first->step != members[first->member].step) {
    lk_name_failure(cause->status, "step", first->position, error);
  }
  return cause->status;
}

#include "platform/pool.h"

#include "platform/thread.h"

#include <stdatomic.h>

typedef struct call {
  void (*job)(void *data, size_t index);
  void *data;
  size_t count, threads;
  atomic_size_t next;
} call;

struct lk_pool {
  lk_object object;
  lk_monitor monitor; // guards the next three
  call *open_call;
  unsigned calls;
  bool is_closing;
  atomic_int busy_workers;
  int worker_count;
  lk_thread workers[];
};

// Takes long runs of jobs at first, which read memory in order, and short ones towards the end,
// so that the threads finish together.
static void take_jobs(call *c) {
  size_t first = atomic_load(&c->next);
  while (first < c->count) {
    size_t end = first + 1 + (c->count - first - 1) / (4 * c->threads);
    if (atomic_compare_exchange_weak(&c->next, &first, end)) {
      for (; first < end; first++) {
        c->job(c->data, first);
      }
    }
  }
}

static lk_thread_result LK_THREAD_CALL work(void *data) {
  lk_pool *pool = data;
  monitor_enter(&pool->monitor);
  for (unsigned joined = 0; !pool->is_closing;) {
    call *c = pool->open_call;
    if (!c || joined == pool->calls) {
      monitor_wait(&pool->monitor);
      continue;
    }
    joined = pool->calls;
    atomic_fetch_add(&pool->busy_workers, 1);
    monitor_leave(&pool->monitor);
    take_jobs(c);
    atomic_fetch_sub(&pool->busy_workers, 1);
    monitor_enter(&pool->monitor);
  }
  monitor_leave(&pool->monitor);
  return 0;
}

void lk_pool_run(void *user, void (*job)(void *data, size_t index), void *data, size_t count) {
  lk_pool *pool = user;
  call c = {job, data, count, (size_t)pool->worker_count + 1, 0};
  monitor_enter(&pool->monitor);
  pool->open_call = &c;
  pool->calls++;
  monitor_leave(&pool->monitor);
  monitor_wake_all(&pool->monitor);
  take_jobs(&c);
  monitor_enter(&pool->monitor);
  pool->open_call = NULL;
  monitor_leave(&pool->monitor);
  // What is left is one short run of jobs, which takes less time than a sleep and a waking.
  while (atomic_load(&pool->busy_workers) > 0) {
    thread_yield();
  }
}

static void destroy_pool(void *object) {
  lk_pool *pool = object;
  monitor_enter(&pool->monitor);
  pool->is_closing = true;
  monitor_wake_all(&pool->monitor);
  monitor_leave(&pool->monitor);
  for (int i = 0; i < pool->worker_count; i++) {
    thread_join(pool->workers[i]);
  }
  monitor_close(&pool->monitor);
}

static const lk_class pool_class = {"pool", destroy_pool, NULL};

lk_status lk_pool_create(const lk_allocator *allocator, int workers, lk_pool **out,
                         lk_error *error) {
  lk_pool *pool =
      lk_object_create(allocator, &pool_class, sizeof *pool + (size_t)workers * sizeof(lk_thread));
  if (!pool) {
    return LK_OUT_OF_MEMORY(error);
  }
  monitor_open(&pool->monitor);
  for (; pool->worker_count < workers; pool->worker_count++) {
    if (!thread_start(&pool->workers[pool->worker_count], work, pool)) {
      lk_release(pool);
      return LK_FAIL(error, LK_ERROR_STATE, "the system refused to start %d threads", workers);
    }
  }
  *out = pool;
  return LK_OK;
}

int lk_processor_count(void) {
  long count = thread_processors();
  return count > 1 ? (int)count : 1;
}

// Casts the rays that a schedule's jobs are waiting for, in one call if they share a ground.
#include "rig/schedule.h"

static bool make_room(lk_ray_list *list, const lk_allocator *allocator, size_t count) {
  if (count <= list->capacity) {
    return true;
  }
  // Half as much again, so that a busier frame seldom allocates.
  size_t capacity = count + count / 2;
  void *block =
      lk_allocate(allocator, capacity, sizeof(lk_ground *) + sizeof(lk_ray) + sizeof(lk_hit));
  if (block) {
    lk_free(allocator, (void *)list->grounds);
    list->grounds = (lk_ground **)block;
    list->rays = (lk_ray *)(list->grounds + capacity);
    list->hits = (lk_hit *)(list->rays + capacity);
    list->capacity = capacity;
  }
  return block != NULL;
}

static lk_ray_cache *cache_of(const lk_schedule *schedule, size_t turn) {
  return &schedule->jobs[schedule->unfinished[turn]].rays;
}

static size_t end_of_run(const lk_ray_list *list, size_t first, size_t count) {
  size_t end = first + 1;
  while (end < count && list->grounds[end] == list->grounds[first]) {
    end++;
  }
  return end;
}

// The grounds are retained, since the callback of one may let go of another.
static lk_status cast_runs(const lk_ray_list *list, size_t count, lk_error *error) {
  for (size_t first = 0; first < count; first = end_of_run(list, first, count)) {
    lk_retain(list->grounds[first]);
  }
  lk_status status = LK_OK;
  for (size_t first = 0, end = 0; first < count; first = end) {
    end = end_of_run(list, first, count);
    if (status == LK_OK) {
      status = lk_ground_cast_batch(list->grounds[first], list->rays + first, list->hits + first,
                                    end - first, error);
    }
    lk_release(list->grounds[first]);
  }
  return status;
}

lk_status lk_schedule_cast_rays(lk_schedule *schedule, const lk_allocator *allocator,
                                size_t job_count, lk_error *error) {
  lk_ray_list *list = &schedule->rays;
  size_t count = 0;
  for (size_t turn = 0; turn < job_count; turn++) {
    lk_ray_cache *cache = cache_of(schedule, turn);
    count += cache->count - cache->cast_count;
    LK_TRY(lk_ray_cache_grow(cache, allocator) ? LK_OK : LK_OUT_OF_MEMORY(error));
  }
  LK_TRY(make_room(list, allocator, count) ? LK_OK : LK_OUT_OF_MEMORY(error));
  for (size_t turn = 0, next = 0; turn < job_count; turn++) {
    const lk_ray_cache *cache = cache_of(schedule, turn);
    for (size_t i = cache->cast_count; i < cache->count; i++, next++) {
      list->grounds[next] = (lk_ground *)cache->entries[i].ground;
      list->rays[next] = cache->entries[i].ray;
    }
  }
  LK_TRY(cast_runs(list, count, error));
  for (size_t turn = 0, next = 0; turn < job_count; turn++) {
    lk_ray_cache *cache = cache_of(schedule, turn);
    while (cache->cast_count < cache->count) {
      cache->entries[cache->cast_count++].hit = list->hits[next++];
    }
  }
  return LK_OK;
}

// Lets steps on any thread use a ground whose rays are cast in batches on the calling one.
//
// While a scene has a cache, a ray that is not in it is noted there, and misses for now. The step
// then gives up, undoing what relied on that, and is run again once the rays have been cast. Only a
// ray with the very same bits finds an answer, so the result is that of casting each in its turn.
#pragma once

#include "ground/ground.h"

typedef struct lk_cached_ray {
  const lk_ground *ground;
  lk_ray ray;
  lk_hit hit;
} lk_cached_ray;

// All zero is an empty one.
typedef struct lk_ray_cache {
  lk_cached_ray *entries;
  uint32_t *table; // twice the capacity; an entry's index plus 1, or 0
  uint32_t count, cast_count, capacity;
  bool is_full;  // a ray found no room
  bool is_retry; // the step that is running gave up before, in this frame
  bool lacks;    // it has asked for a ray that is yet to be cast
} lk_ray_cache;

void lk_ray_cache_look_up(lk_ray_cache *cache, const lk_ground *ground, const lk_ray *ray,
                          lk_hit *hit);
void lk_ray_cache_clear(lk_ray_cache *cache);
// Gives a full cache more room. False when memory runs out.
bool lk_ray_cache_grow(lk_ray_cache *cache, const lk_allocator *allocator);
void lk_ray_cache_free(lk_ray_cache *cache, const lk_allocator *allocator);

// Whether a step in this scene gets the ground's answers through a cache.
static inline bool ground_is_cached(const lk_ground *ground, const lk_scene *scene) {
  return scene->rays && ground_is_batched(ground);
}

static inline bool is_retry(const lk_scene *scene) { return scene->rays && scene->rays->is_retry; }

// A step that takes a batched ground into a crowd calls this before it relies on what it has found.
// The failure needs no message, since the crowd reports none.
static inline lk_status check_rays_cast(const lk_scene *scene) {
  return scene->rays && scene->rays->lacks ? LK_ERROR_STATE : LK_OK;
}

#include "ground/ray_cache.h"

#include <string.h>

enum { FIRST_CAPACITY = 128 }; // a frame of eight bipeds

// The ray's place in the table, or the empty one that it would take.
static uint32_t *find_place(const lk_ray_cache *cache, const lk_ground *ground, const lk_ray *ray) {
  uint32_t origin[3], mask = 2 * cache->capacity - 1;
  memcpy(origin, &ray->origin, sizeof origin);
  uint32_t hash = origin[0] * 0x9E3779B1U + origin[1] * 0x85EBCA77U + origin[2] * 0xC2B2AE3DU;
  for (hash ^= hash >> 16; cache->table[hash & mask] != 0; hash++) {
    const lk_cached_ray *entry = &cache->entries[cache->table[hash & mask] - 1];
    if (entry->ground == ground &&
        memcmp((const char *)&entry->ray, (const char *)ray, sizeof *ray) == 0) {
      break;
    }
  }
  return &cache->table[hash & mask];
}

void lk_ray_cache_look_up(lk_ray_cache *cache, const lk_ground *ground, const lk_ray *ray,
                          lk_hit *hit) {
  uint32_t *place = cache->capacity > 0 ? find_place(cache, ground, ray) : NULL;
  if (place && *place != 0 && *place <= cache->cast_count) {
    *hit = cache->entries[*place - 1].hit;
    return;
  }
  cache->lacks = true;
  if (!place || (*place == 0 && cache->count == cache->capacity)) {
    cache->is_full = true;
  } else if (*place == 0) {
    cache->entries[cache->count] = (lk_cached_ray){.ground = ground, .ray = *ray};
    *place = ++cache->count;
  }
}

void lk_ray_cache_clear(lk_ray_cache *cache) {
  if (cache->count > 0) {
    memset(cache->table, 0, 2 * (size_t)cache->capacity * sizeof *cache->table);
  }
  cache->count = cache->cast_count = 0;
}

bool lk_ray_cache_grow(lk_ray_cache *cache, const lk_allocator *allocator) {
  if (!cache->is_full) {
    return true;
  }
  uint32_t capacity = cache->capacity > 0 ? 2 * cache->capacity : FIRST_CAPACITY;
  uint32_t *table = capacity <= INT32_MAX / 2
                        ? lk_allocate(allocator, 2 * (size_t)capacity, sizeof *table)
                        : NULL;
  lk_cached_ray *entries =
      table ? lk_resize(allocator, cache->entries, capacity, sizeof *entries) : NULL;
  if (!entries) {
    lk_free(allocator, table);
    return false;
  }
  lk_free(allocator, cache->table);
  cache->entries = entries;
  cache->table = table;
  cache->capacity = capacity;
  cache->is_full = false;
  for (uint32_t i = 0; i < cache->count; i++) {
    *find_place(cache, entries[i].ground, &entries[i].ray) = i + 1;
  }
  return true;
}

void lk_ray_cache_free(lk_ray_cache *cache, const lk_allocator *allocator) {
  lk_free(allocator, cache->entries);
  lk_free(allocator, cache->table);
}

// World transforms, worked out when they are asked for.
#include "math/wide_geometry.h"
#include "scene/world_kernel.h"

void lk_scene_mark_stale(lk_scene *scene, int32_t slot) {
  const lk_links *links = scene->topology->links;
  uint8_t *stale = scene->stale;
  for (int32_t root = slot; slot != LK_NO_SLOT;) {
    bool was_stale = stale[slot] == LK_STALE;
    stale[slot] = LK_STALE;
    slot = was_stale ? links_skip(links, root, slot) : links_next(links, root, slot);
  }
}

void lk_scene_mark_all_stale(lk_scene *scene) {
  memset(scene->stale, LK_STALE, (size_t)scene->topology->slot_count);
}

// Finds the highest ancestor with the stale flag `way`. `scene->path` then leads down to `slot`.
static int32_t highest_stale(lk_scene *scene, int32_t slot, uint8_t way) {
  const lk_links *links = scene->topology->links;
  scene->path[slot] = LK_NO_SLOT;
  for (int32_t parent = links[slot].parent; parent != LK_NO_SLOT && (scene->stale[parent] & way);
       parent = links[parent].parent) {
    scene->path[parent] = slot;
    slot = parent;
  }
  return slot;
}

void lk_scene_refresh_path(lk_scene *scene, int32_t slot) {
  slot = highest_stale(scene, slot, LK_STALE_MATRIX);
  int32_t above = scene_parent(scene, slot);
  const lk_matrix *parent = above == LK_NO_SLOT ? &lk_matrix_identity : &scene->world[above];
  for (; slot != LK_NO_SLOT; slot = scene->path[slot]) {
    lk_transform t = blocks_transform(scene->local, slot);
    wide_vec3 axes[3];
    wquat_basis((wide_quat){t.rotation.x, t.rotation.y, t.rotation.z, t.rotation.w},
                (wide_vec3){t.scale.x, t.scale.y, t.scale.z}, axes);
    const float local[12] = {axes[0].x, axes[0].y,    axes[0].z,    axes[1].x,
                             axes[1].y, axes[1].z,    axes[2].x,    axes[2].y,
                             axes[2].z, t.position.x, t.position.y, t.position.z};
    world_from_local(parent, local, 1, &scene->world[slot]);
    scene->stale[slot] &= (uint8_t)~LK_STALE_MATRIX;
    parent = &scene->world[slot];
  }
}

void lk_scene_refresh(lk_scene *scene) {
  lk_scene_refresh_ahead(scene, &(lk_prefetcher){.next = NULL});
}

void lk_scene_refresh_ahead(lk_scene *scene, lk_prefetcher *ahead) {
  // The flags of a block are one word. Those of unused slots are cleared along with the rest.
  const uint64_t matrix_bits = 0x0101010101010101U * LK_STALE_MATRIX;
  size_t blocks = lk_block_count((size_t)scene->topology->slot_count);
  uint64_t seen = 0;
  for (size_t block = 0; block < blocks; block++) {
    uint64_t flags;
    memcpy(&flags, scene->stale + block * LK_BLOCK, sizeof flags);
    seen |= flags;
    flags &= ~matrix_bits;
    memcpy(scene->stale + block * LK_BLOCK, &flags, sizeof flags);
  }
  if (seen & matrix_bits) {
    LK_KERNEL(scene->isa, lk_refresh_matrices)(scene, ahead);
  }
}

static lk_vec3 signs_of(uint8_t axes) {
  return v3(axes & 1 ? -1 : 1, axes & 2 ? -1 : 1, axes & 4 ? -1 : 1);
}

static const lk_node_cache *fresh_rotation(lk_scene *scene, int32_t slot) {
  static const lk_node_cache world = {.world_rotation = {0, 0, 0, 1}};
  if (slot == LK_NO_SLOT) {
    return &world;
  }
  if (scene->stale[slot] & LK_STALE_ROTATION) {
    int32_t next = highest_stale(scene, slot, LK_STALE_ROTATION), above = scene_parent(scene, next);
    const lk_node_cache *parent = above == LK_NO_SLOT ? &world : &scene->cache[above];
    for (; next != LK_NO_SLOT; next = scene->path[next]) {
      lk_node_cache *cache = &scene->cache[next];
      lk_vec3 scale = blocks_scale(scene->local, next);
      lk_quat turn = blocks_rotation(scene->local, next);
      turn = parent->mirrored_axes ? quat_mirror(turn, signs_of(parent->mirrored_axes)) : turn;
      cache->world_rotation = quat_normalize(quat_mul(parent->world_rotation, turn));
      cache->mirrored_axes = parent->mirrored_axes ^
                             (uint8_t)((scale.x < 0) | (scale.y < 0) << 1 | (scale.z < 0) << 2);
      scene->stale[next] &= (uint8_t)~LK_STALE_ROTATION;
      parent = cache;
    }
  }
  return &scene->cache[slot];
}

lk_quat lk_scene_world_rotation(lk_scene *scene, int32_t slot) {
  return fresh_rotation(scene, slot)->world_rotation;
}

lk_vec3 lk_scene_world_signs(lk_scene *scene, int32_t slot) {
  return signs_of(fresh_rotation(scene, slot)->mirrored_axes);
}

lk_quat lk_scene_local_rotation(lk_scene *scene, int32_t parent, lk_quat world_rotation) {
  const lk_node_cache *above = fresh_rotation(scene, parent);
  lk_quat turn = quat_mul(quat_conjugate(above->world_rotation), world_rotation);
  return quat_normalize(quat_mirror(turn, signs_of(above->mirrored_axes)));
}

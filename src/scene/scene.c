// A scene's storage and structure.
#include "scene/scene.h"

#include <string.h>

static void destroy_scene(void *object) {
  lk_scene *scene = object;
  lk_free(lk_allocator_of(scene), scene->local);
  lk_release(scene->skeleton);
  lk_release(scene->lineage);
}

static const lk_class scene_class = {"scene", destroy_scene, NULL};
static const lk_class lineage_class = {"lineage", NULL, NULL};

// Gives `scene` new arrays that hold what `source` does; the two may be one scene. The arrays share
// a block, those of every frame first.
static bool allocate_arrays(lk_scene *scene, const lk_scene *source, int32_t least_capacity) {
  size_t blocks = lk_block_count((size_t)least_capacity), capacity = blocks * LK_BLOCK;
  size_t node_bytes = sizeof(lk_matrix) + sizeof(uint8_t) + sizeof(int32_t) + sizeof(lk_node_cache);
  lk_block *local =
      lk_allocate(lk_allocator_of(scene), blocks, sizeof(lk_block) + LK_BLOCK * node_bytes);
  if (!local) {
    return false;
  }
  lk_matrix *world = (lk_matrix *)(local + blocks);
  uint8_t *stale = (uint8_t *)(world + capacity);
  int32_t *path = (int32_t *)(stale + capacity);
  lk_node_cache *cache = (lk_node_cache *)(path + capacity);
  size_t kept = (size_t)source->skeleton->slot_count;
  if (kept > 0) {
    memcpy(local, source->local, lk_block_count(kept) * sizeof *local);
    memcpy(cache, source->cache, kept * sizeof *cache);
  }
  for (size_t slot = kept; slot < capacity; slot++) {
    blocks_set_transform(local, (int32_t)slot, transform_identity());
  }
  memset(stale, LK_STALE, capacity);
  lk_free(lk_allocator_of(scene), scene->local);
  scene->local = local;
  scene->world = world;
  scene->stale = stale;
  scene->path = path;
  scene->cache = cache;
  scene->capacity = (int32_t)capacity;
  return true;
}

lk_status lk_scene_create(const lk_allocator *allocator, lk_scene **out, lk_error *error) {
  lk_scene *scene = lk_object_create(allocator, &scene_class, sizeof *scene);
  if (!scene) {
    return LK_OUT_OF_MEMORY(error);
  }
  scene->isa = lk_best_isa();
  scene->skeleton = lk_skeleton_create(allocator);
  scene->lineage = lk_object_create(allocator, &lineage_class, sizeof(lk_object));
  if (!scene->skeleton || !scene->lineage || !allocate_arrays(scene, scene, LK_BLOCK)) {
    lk_release(scene);
    return LK_OUT_OF_MEMORY(error);
  }
  *out = scene;
  return LK_OK;
}

lk_status lk_scene_clone(lk_scene *scene, lk_scene **out, lk_error *error) {
  lk_scene *clone = lk_object_create(lk_allocator_of(scene), &scene_class, sizeof *clone);
  int32_t slots = scene->skeleton->slot_count;
  if (!clone || !allocate_arrays(clone, scene, slots > 0 ? slots : 1)) {
    lk_release(clone);
    return LK_OUT_OF_MEMORY(error);
  }
  // A shared skeleton is read from several threads, so it must have nothing left to work out.
  lk_skeleton_order(scene->skeleton);
  clone->skeleton = scene->skeleton;
  clone->lineage = scene->lineage;
  lk_retain(clone->skeleton);
  lk_retain(clone->lineage);
  clone->isa = scene->isa;
  clone->revision = scene->revision;
  *out = clone;
  return LK_OK;
}

lk_status lk_scene_edit(lk_scene *scene, lk_error *error) {
  if (scene->locks > 0) {
    return LK_FAIL(error, LK_ERROR_STATE,
                   "a scene's nodes, rest pose and limits cannot change inside a callback of one "
                   "of its updates");
  }
  if (scene->skeleton->object.references > 1) {
    lk_skeleton *own = lk_skeleton_copy(scene->skeleton);
    if (!own) {
      return LK_OUT_OF_MEMORY(error);
    }
    lk_release(scene->skeleton);
    scene->skeleton = own;
  }
  scene->revision++;
  return LK_OK;
}

lk_status lk_scene_reserve_node(lk_scene *scene, lk_error *error) {
  lk_skeleton *skeleton = scene->skeleton;
  int32_t used = skeleton->slot_count;
  if (skeleton->first_free != LK_NO_SLOT) {
    return LK_OK;
  }
  if (used == LK_MOST_NODES) {
    return LK_FAIL(error, LK_ERROR_STATE, "a scene holds at most %d nodes", LK_MOST_NODES);
  }
  if ((used == skeleton->capacity && !lk_skeleton_reserve(skeleton, 2 * used)) ||
      (used == scene->capacity && !allocate_arrays(scene, scene, 2 * used))) {
    return LK_OUT_OF_MEMORY(error);
  }
  return LK_OK;
}

size_t lk_scene_node_count(const lk_scene *scene) { return (size_t)scene->skeleton->node_count; }

lk_node lk_scene_next(const lk_scene *scene, lk_node node) {
  if (scene_has(scene, node)) {
    return scene_node(scene, scene->skeleton->links[node.index].next_created);
  }
  return scene_node(scene, node_is_none(node) ? scene->skeleton->first_created : LK_NO_SLOT);
}

lk_node lk_scene_find(const lk_scene *scene, const char *name) {
  const lk_skeleton *skeleton = scene->skeleton;
  int32_t slot = name ? skeleton->first_created : LK_NO_SLOT;
  while (slot != LK_NO_SLOT &&
         !(skeleton->names[slot] && strcmp(skeleton->names[slot], name) == 0)) {
    slot = skeleton->links[slot].next_created;
  }
  return scene_node(scene, slot);
}

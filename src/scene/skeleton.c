#include "scene/skeleton.h"

#include "math/matrix.h"

#include <string.h>

static void destroy_skeleton(void *object) {
  lk_skeleton *skeleton = object;
  const lk_allocator *allocator = lk_allocator_of(skeleton);
  for (int32_t slot = 0; slot < skeleton->slot_count; slot++) {
    lk_free(allocator, skeleton->names[slot]);
  }
  lk_free(allocator, skeleton->links);
  lk_free(allocator, skeleton->names);
  lk_free(allocator, skeleton->rest);
  lk_free(allocator, skeleton->limits);
  lk_free(allocator, skeleton->order);
}

static const lk_class skeleton_class = {"skeleton", destroy_skeleton, NULL};

lk_skeleton *lk_skeleton_create(const lk_allocator *allocator) {
  lk_skeleton *skeleton = lk_object_create(allocator, &skeleton_class, sizeof *skeleton);
  if (skeleton) {
    skeleton->first_created = skeleton->last_created = skeleton->first_free = LK_NO_SLOT;
  }
  if (skeleton && !lk_skeleton_reserve(skeleton, LK_BLOCK)) {
    lk_release(skeleton);
    return NULL;
  }
  return skeleton;
}

// Leaves the array as it is when memory runs out.
static void *grown(lk_skeleton *skeleton, void *array, size_t count, size_t size, bool *ok) {
  void *resized = *ok ? lk_resize(lk_allocator_of(skeleton), array, count, size) : NULL;
  *ok = resized != NULL;
  return resized ? resized : array;
}

bool lk_skeleton_reserve(lk_skeleton *skeleton, int32_t capacity) {
  if (capacity <= skeleton->capacity) {
    return true;
  }
  bool ok = true;
  size_t count = (size_t)capacity;
  skeleton->links = grown(skeleton, skeleton->links, count, sizeof(lk_links), &ok);
  skeleton->names = grown(skeleton, skeleton->names, count, sizeof(char *), &ok);
  skeleton->rest = grown(skeleton, skeleton->rest, lk_block_count(count), sizeof(lk_block), &ok);
  skeleton->limits = grown(skeleton, skeleton->limits, count, sizeof(lk_limit), &ok);
  skeleton->order = grown(skeleton, skeleton->order, count, sizeof(lk_ordered), &ok);
  for (; ok && skeleton->capacity < capacity; skeleton->capacity++) {
    blocks_set_transform(skeleton->rest, skeleton->capacity, transform_identity());
  }
  return ok;
}

lk_skeleton *lk_skeleton_copy(const lk_skeleton *skeleton) {
  const lk_allocator *allocator = lk_allocator_of(skeleton);
  lk_skeleton *copy = lk_skeleton_create(allocator);
  if (!copy || !lk_skeleton_reserve(copy, skeleton->capacity)) {
    lk_release(copy);
    return NULL;
  }
  size_t count = (size_t)skeleton->slot_count;
  memcpy(copy->links, skeleton->links, count * sizeof(lk_links));
  memcpy(copy->rest, skeleton->rest, lk_block_count(count) * sizeof(lk_block));
  memcpy(copy->limits, skeleton->limits, count * sizeof(lk_limit));
  copy->order_is_stale = true;
  copy->node_count = skeleton->node_count;
  copy->slot_count = skeleton->slot_count;
  copy->first_created = skeleton->first_created;
  copy->last_created = skeleton->last_created;
  copy->first_free = skeleton->first_free;
  for (size_t slot = 0; slot < count; slot++) {
    const char *name = skeleton->names[slot];
    copy->names[slot] = name ? lk_duplicate_text(allocator, name, strlen(name)) : NULL;
    if (name && !copy->names[slot]) {
      lk_release(copy);
      return NULL;
    }
  }
  return copy;
}

static void attach(lk_links *links, int32_t slot, int32_t parent) {
  int32_t previous = parent == LK_NO_SLOT ? LK_NO_SLOT : links[parent].last_child;
  links[slot].parent = parent;
  links[slot].previous_sibling = previous;
  links[slot].next_sibling = LK_NO_SLOT;
  if (parent != LK_NO_SLOT) {
    *(previous == LK_NO_SLOT ? &links[parent].first_child : &links[previous].next_sibling) = slot;
    links[parent].last_child = slot;
  }
}

static void detach(lk_links *links, int32_t slot) {
  int32_t parent = links[slot].parent;
  int32_t previous = links[slot].previous_sibling, next = links[slot].next_sibling;
  if (parent != LK_NO_SLOT) {
    *(previous == LK_NO_SLOT ? &links[parent].first_child : &links[previous].next_sibling) = next;
    *(next == LK_NO_SLOT ? &links[parent].last_child : &links[next].previous_sibling) = previous;
  }
}

int32_t lk_skeleton_add(lk_skeleton *skeleton, int32_t parent, char *name) {
  lk_links *links = skeleton->links;
  int32_t slot = skeleton->first_free, last = skeleton->last_created;
  if (slot == LK_NO_SLOT) {
    slot = skeleton->slot_count++;
  } else {
    skeleton->first_free = links[slot].next_created;
  }
  links[slot].generation++;
  links[slot].first_child = links[slot].last_child = links[slot].next_created = LK_NO_SLOT;
  links[slot].previous_created = last;
  *(last == LK_NO_SLOT ? &skeleton->first_created : &links[last].next_created) = slot;
  skeleton->last_created = slot;
  attach(links, slot, parent);
  skeleton->names[slot] = name;
  skeleton->limits[slot] = (lk_limit){.type = LK_LIMIT_NONE};
  skeleton->node_count++;
  skeleton->order_is_stale = true;
  return slot;
}

static void free_slot(lk_skeleton *skeleton, int32_t slot) {
  lk_links *links = skeleton->links;
  int32_t previous = links[slot].previous_created, next = links[slot].next_created;
  *(previous == LK_NO_SLOT ? &skeleton->first_created : &links[previous].next_created) = next;
  *(next == LK_NO_SLOT ? &skeleton->last_created : &links[next].previous_created) = previous;
  lk_free(lk_allocator_of(skeleton), skeleton->names[slot]);
  skeleton->names[slot] = NULL;
  skeleton->node_count--;
  // A slot whose generations are used up is retired, lest an old handle come back to life.
  if (++links[slot].generation != 0) {
    links[slot].next_created = skeleton->first_free;
    skeleton->first_free = slot;
  }
}

void lk_skeleton_remove(lk_skeleton *skeleton, int32_t root) {
  detach(skeleton->links, root);
  for (int32_t slot = root; slot != LK_NO_SLOT; slot = links_next(skeleton->links, root, slot)) {
    free_slot(skeleton, slot);
  }
  skeleton->order_is_stale = true;
}

void lk_skeleton_move(lk_skeleton *skeleton, int32_t slot, int32_t parent) {
  detach(skeleton->links, slot);
  attach(skeleton->links, slot, parent);
  skeleton->order_is_stale = true;
}

// Climbing takes no more steps than the subtree has nodes, so the two walks run together and the
// shorter decides. That keeps it linear to link a long chain up from either end.
bool lk_skeleton_contains(const lk_skeleton *skeleton, int32_t root, int32_t slot) {
  for (int32_t below = root; slot != LK_NO_SLOT && below != LK_NO_SLOT;
       below = links_next(skeleton->links, root, below)) {
    if (slot == root) {
      return true;
    }
    slot = skeleton->links[slot].parent;
  }
  return false;
}

// Breadth first, so that neighbours in the order seldom wait for one another's matrices.
const lk_ordered *lk_skeleton_order(lk_skeleton *skeleton) {
  lk_ordered *order = skeleton->order;
  if (!skeleton->order_is_stale) {
    return order;
  }
  const lk_links *links = skeleton->links;
  int32_t count = 0;
  for (int32_t slot = skeleton->first_created; slot != LK_NO_SLOT;
       slot = links[slot].next_created) {
    if (links[slot].parent == LK_NO_SLOT) {
      order[count++] = (lk_ordered){slot, LK_NO_SLOT};
    }
  }
  for (int32_t i = 0; i < count; i++) {
    for (int32_t child = links[order[i].slot].first_child; child != LK_NO_SLOT;
         child = links[child].next_sibling) {
      order[count++] = (lk_ordered){child, order[i].slot};
    }
  }
  skeleton->order_is_stale = false;
  return order;
}

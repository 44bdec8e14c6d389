#include "base/object.h"

void *lk_object_create(const lk_allocator *allocator, const lk_class *kind, size_t size) {
  lk_object *object = lk_allocate(allocator, 1, size);
  if (object) {
    object->kind = kind;
    object->references = 1;
    if (allocator) {
      object->allocator = *allocator;
    }
  }
  return object;
}

void lk_retain(void *object) {
  if (object) {
    ((lk_object *)object)->references++;
  }
}

void lk_release(void *object) {
  lk_object *released = object;
  if (!released || --released->references > 0) {
    return;
  }
  if (released->kind->destroy) {
    released->kind->destroy(released);
  }
  lk_allocator allocator = released->allocator;
  lk_free(&allocator, released);
}

#include "base/bytes.h"

#include <string.h>

lk_status lk_bytes_reserve(lk_bytes *bytes, size_t extra, lk_error *error) {
  if (extra > SIZE_MAX / 2 - bytes->size) {
    return LK_OUT_OF_MEMORY(error);
  }
  size_t needed = bytes->size + extra + 1;
  if (bytes->data && needed <= bytes->capacity) {
    return LK_OK;
  }
  size_t capacity = needed > 2 * bytes->capacity ? needed : 2 * bytes->capacity;
  char *data = lk_resize(bytes->allocator, bytes->data, capacity, 1);
  if (!data) {
    return LK_OUT_OF_MEMORY(error);
  }
  bytes->data = data;
  bytes->capacity = capacity;
  return LK_OK;
}

lk_status lk_bytes_append(lk_bytes *bytes, const void *data, size_t size, lk_error *error) {
  LK_TRY(lk_bytes_reserve(bytes, size, error));
  if (data) {
    memcpy(bytes->data + bytes->size, data, size);
  } else {
    memset(bytes->data + bytes->size, 0, size);
  }
  lk_bytes_set_size(bytes, bytes->size + size);
  return LK_OK;
}

lk_status lk_bytes_append_text(lk_bytes *bytes, const char *text, lk_error *error) {
  return lk_bytes_append(bytes, text, strlen(text), error);
}

lk_status lk_bytes_align(lk_bytes *bytes, size_t alignment, char filler, lk_error *error) {
  while (bytes->size % alignment != 0) {
    LK_TRY(lk_bytes_append(bytes, &filler, 1, error));
  }
  return LK_OK;
}

void lk_bytes_set_size(lk_bytes *bytes, size_t size) {
  bytes->size = size;
  if (bytes->data) {
    bytes->data[size] = 0;
  }
}

void lk_bytes_free(lk_bytes *bytes) {
  lk_free(bytes->allocator, bytes->data);
  *bytes = (lk_bytes){.allocator = bytes->allocator};
}

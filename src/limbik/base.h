// Values, errors, memory and object lifetime: what every other part of the C API uses.
#ifndef LIMBIK_BASE_H
#define LIMBIK_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LK_VERSION "1.1.0"

#if defined(LK_BUILDING_SHARED) && defined(_WIN32)
#define LK_VISIBLE __declspec(dllexport)
#elif defined(LK_BUILDING_SHARED) && defined(__GNUC__)
#define LK_VISIBLE __attribute__((visibility("default")))
#else
#define LK_VISIBLE
#endif

#ifdef __cplusplus
#define LK_API extern "C" LK_VISIBLE
#else
#define LK_API LK_VISIBLE
#endif

typedef struct lk_vec3 {
  float x, y, z;
} lk_vec3;

typedef struct lk_quat {
  float x, y, z, w;
} lk_quat;

// Applied to a point as scale, then rotation, then position.
typedef struct lk_transform {
  lk_vec3 position;
  lk_quat rotation;
  lk_vec3 scale;
} lk_transform;

typedef enum lk_status {
  LK_OK,
  LK_ERROR_ARGUMENT, // a bad value or a destroyed node
  LK_ERROR_STATE,    // possible at another time, such as outside a callback or at a non-zero scale
  LK_ERROR_MEMORY,
  LK_ERROR_FILE,    // a file is missing, malformed, too large or cannot be written
  LK_ERROR_CALLBACK // one of the caller's own functions failed
} lk_status;

// Filled in by a call that fails. Every `lk_error *` parameter may be NULL.
typedef struct lk_error {
  lk_status status;
  char message[508];
} lk_error;

// `reallocate` has the contract of lua_Alloc: a `new_size` of 0 frees, and NULL means no memory.
// Only the thread that called limbik calls it, and never a crowd's other threads.
// Every `const lk_allocator *` parameter may be NULL, for the C library's heap.
typedef struct lk_allocator {
  void *(*reallocate)(void *user, void *block, size_t old_size, size_t new_size);
  void *user;
} lk_allocator;

// Objects are reference counted and keep alive whatever they use, so they may be released in any
// order. Whatever creates one hands over the first reference. The counts are not atomic.
LK_API void lk_retain(void *object);
LK_API void lk_release(void *object); // does nothing for NULL

#endif

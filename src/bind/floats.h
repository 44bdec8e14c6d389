// Many floats at once, in a table, an ik.buffer, an FFI array or a LÖVE ByteData.
#pragma once

#include "bind/box.h"

typedef struct lkb_floats {
  float *data;
  size_t count;
  int index; // of the value on the stack
  bool is_table;
} lkb_floats;

// Returns `count` floats to a script, in the value at `index`, or in a new table if that is nil.
// Fill `data`, then call lkb_end_output, which pushes the value. Reusing a value makes no garbage.
lkb_floats lkb_begin_output(lua_State *L, int index, const char *what, size_t count);
void lkb_end_output(lua_State *L, const lkb_floats *floats);

// The first `count` floats of the value. May push their storage: leave it there while using them.
const float *lkb_check_floats(lua_State *L, int index, const char *what, size_t count);

extern const lkb_type lkb_buffer_type;

// An ik.buffer. Its size never changes, so that its address stays valid.
typedef struct lkb_buffer {
  lk_object object;
  size_t count;
  float data[];
} lkb_buffer;

// A new one, of zeros.
lkb_buffer *lkb_push_buffer(lua_State *L, size_t count);

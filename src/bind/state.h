// What the module keeps for each Lua state.
#pragma once

#include "base/object.h"
#include "bind/compat.h"

typedef struct lkb_state {
  lk_allocator allocator; // the Lua state's own, counted
  lua_Alloc lua_allocate;
  void *lua_user;
  size_t bytes, allocations;
  size_t unreported_bytes; // not yet told to the collector
  size_t settled_bytes;    // the least that `bytes` has been since the last forced collection
  lua_State *caller;       // the coroutine on which callbacks run
  const struct lkb_call *pending;
  double exact_dt; // the script's dt before rounding to float, for steps written in Lua
  int call_depth;
  struct lkb_deferred_release *releases;
  bool closed;
} lkb_state;

// A box's finalizer does not release its object at once. Another finalizer can resurrect the box,
// so a binding may be using the object at that moment. This record holds the object until the box
// is unreachable a second time.
typedef struct lkb_deferred_release {
  void *object;
  struct lkb_deferred_release *next, **link;
} lkb_deferred_release;

// Allocated along with the box, because there may be no memory left when its finalizer runs.
lkb_deferred_release *lkb_reserve_release(lua_State *L);
// Releases its object, if it has one.
void lkb_finish_release(lkb_state *state, lkb_deferred_release *release);
// Pushes a userdata that finishes the release when it is collected. If there is no memory for that,
// the release is finished when Lua closes.
void lkb_defer_release(lua_State *L, lkb_deferred_release *release, void *object);

// The entries of the state's table.
typedef enum lkb_entry {
  LKB_PUBLIC = 1,   // the module
  LKB_PRIVATE,      // limbik.native
  LKB_BOXES,        // object address to box, weakly
  LKB_METATABLES,   // type address to metatable
  LKB_MODULES,      // the loaded parts of the Lua half
  LKB_SCRATCH,      // floats on their way to or from a table
  LKB_FAILURE,      // the error that a callback raised
  LKB_FIELD_READER, // the C function that reads .x .y .z .w
  LKB_TRAMPOLINE,   // the C function that runs a callback
  LKB_RELEASE_METATABLE
} lkb_entry;

// Does nothing if the state exists already.
void lkb_create_state(lua_State *L);
// Whether the module has loaded to its end.
bool lkb_is_loaded(lua_State *L);
lkb_state *lkb_get_state(lua_State *L);
void lkb_push_entry(lua_State *L, lkb_entry entry);
void lkb_pop_into_entry(lua_State *L, lkb_entry entry);

static inline const lk_allocator *lkb_allocator(lua_State *L) {
  return &lkb_get_state(L)->allocator;
}

// Tells Lua's collector about native memory allocated since the last call, which it cannot see.
void lkb_report_memory(lua_State *L);

// Add functions to the module, and to limbik.native, which only lua/limbik/ and the tests use.
void lkb_export(lua_State *L, const luaL_Reg *functions);
void lkb_export_private(lua_State *L, const luaL_Reg *functions);
// Adds the functions to the table on top of the stack.
void lkb_set_functions(lua_State *L, const luaL_Reg *functions);

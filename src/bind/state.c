#include "bind/state.h"

// Registry keys, by their addresses.
static const char state_key = 0, entries_key = 0;

enum { REPORT_BYTES = 64 * 1024, MAX_REPORTED_KB = 1 << 20 };

static void push_registered(lua_State *L, const char *key) {
  lua_pushlightuserdata(L, (void *)key);
  lua_rawget(L, LUA_REGISTRYINDEX);
}

static void pop_into_registry(lua_State *L, const char *key) {
  lua_pushlightuserdata(L, (void *)key);
  lua_insert(L, -2);
  lua_rawset(L, LUA_REGISTRYINDEX);
}

lkb_state *lkb_get_state(lua_State *L) {
  push_registered(L, &state_key);
  lkb_state *state = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return state;
}

void lkb_push_entry(lua_State *L, lkb_entry entry) {
  push_registered(L, &entries_key);
  lua_rawgeti(L, -1, entry);
  lua_remove(L, -2);
}

void lkb_pop_into_entry(lua_State *L, lkb_entry entry) {
  push_registered(L, &entries_key);
  lua_insert(L, -2);
  lua_rawseti(L, -2, entry);
  lua_pop(L, 1);
}

static void *counted_reallocate(void *user, void *block, size_t old_size, size_t new_size) {
  lkb_state *state = user;
  void *result = state->lua_allocate(state->lua_user, block, old_size, new_size);
  if (result || new_size == 0) {
    state->bytes += new_size - old_size;
    state->allocations += new_size > 0;
    state->settled_bytes =
        state->bytes < state->settled_bytes ? state->bytes : state->settled_bytes;
    // What is freed at once, such as a loader's scratch, need not be reported.
    size_t unreported = state->unreported_bytes + new_size;
    state->unreported_bytes = unreported > old_size ? unreported - old_size : 0;
  }
  return result;
}

// Steps do not always keep up: a generational one skips old objects, and one of Lua 5.5 does a
// fixed amount of work. So all is collected whenever native memory has doubled, and has also grown
// by enough to outweigh the cost of going through Lua's heap.
static void collect_if_piled_up(lua_State *L, lkb_state *state) {
  enum { LEAST_PILE_BYTES = 8 << 20, HEAPS_A_PILE = 4 };
  size_t heap = (size_t)lua_gc(L, LUA_GCCOUNT, 0) * 1024;
  if (LUA_VERSION_NUM >= 504 &&
      state->bytes > 2 * state->settled_bytes + HEAPS_A_PILE * heap + LEAST_PILE_BYTES) {
    // Twice, since releases are deferred.
    lua_gc(L, LUA_GCCOLLECT, 0);
    lua_gc(L, LUA_GCCOLLECT, 0);
    state->settled_bytes = state->bytes;
  }
}

void lkb_report_memory(lua_State *L) {
  lkb_state *state = lkb_get_state(L);
  if (state->unreported_bytes >= REPORT_BYTES && lkb_collector_runs(L)) {
    size_t kilobytes = state->unreported_bytes / 1024;
    state->unreported_bytes = 0;
    lkb_collector_step(L, kilobytes < MAX_REPORTED_KB ? (int)kilobytes : MAX_REPORTED_KB);
    collect_if_piled_up(L, state);
  }
}

lkb_deferred_release *lkb_reserve_release(lua_State *L) {
  const lkb_state *state = lkb_get_state(L);
  lkb_deferred_release *release = state->lua_allocate(state->lua_user, NULL, 0, sizeof *release);
  if (release) {
    *release = (lkb_deferred_release){0};
  } else {
    luaL_error(L, "not enough memory");
  }
  return release;
}

void lkb_finish_release(lkb_state *state, lkb_deferred_release *release) {
  if (release->object) {
    *release->link = release->next;
    if (release->next) {
      release->next->link = release->link;
    }
    lk_release(release->object);
  }
  state->lua_allocate(state->lua_user, release, sizeof *release, 0);
}

static int collect_release(lua_State *L) {
  lkb_state *state = lkb_get_state(L);
  lkb_deferred_release **release = lua_touserdata(L, 1);
  if (*release && !state->closed) {
    lkb_finish_release(state, *release);
  }
  *release = NULL;
  return 0;
}

void lkb_defer_release(lua_State *L, lkb_deferred_release *release, void *object) {
  lkb_state *state = lkb_get_state(L);
  *release = (lkb_deferred_release){object, state->releases, &state->releases};
  if (release->next) {
    release->next->link = &release->next;
  }
  state->releases = release;
  *(lkb_deferred_release **)lkb_new_userdata(L, sizeof release) = release;
  lkb_push_entry(L, LKB_RELEASE_METATABLE);
  lua_setmetatable(L, -2);
}

// The state is older than every box, so Lua finalizes it last. It finishes the releases that were
// deferred while Lua was closing, because Lua runs no finalizer for those.
static int close_state(lua_State *L) {
  lkb_state *state = lua_touserdata(L, 1);
  state->closed = true;
  while (state->releases) {
    lkb_finish_release(state, state->releases);
  }
  return 0;
}

static void push_finalizing_metatable(lua_State *L, lua_CFunction finalizer) {
  lua_newtable(L);
  lua_pushcfunction(L, finalizer);
  lua_setfield(L, -2, "__gc");
}

void lkb_create_state(lua_State *L) {
  if (lkb_get_state(L)) {
    return;
  }
  lua_createtable(L, LKB_RELEASE_METATABLE, 0);
  pop_into_registry(L, &entries_key);
  for (lkb_entry entry = LKB_PUBLIC; entry <= LKB_MODULES; entry++) {
    lua_newtable(L);
    lkb_pop_into_entry(L, entry);
  }
  lkb_push_entry(L, LKB_BOXES);
  lua_newtable(L);
  lua_pushliteral(L, "v");
  lua_setfield(L, -2, "__mode");
  lua_setmetatable(L, -2);
  lua_pop(L, 1);
  push_finalizing_metatable(L, collect_release);
  lkb_pop_into_entry(L, LKB_RELEASE_METATABLE);

  lkb_state *state = lkb_new_userdata(L, sizeof *state);
  *state = (lkb_state){.allocator = {counted_reallocate, state}};
  state->lua_allocate = lua_getallocf(L, &state->lua_user);
  push_finalizing_metatable(L, close_state);
  lua_setmetatable(L, -2);
  pop_into_registry(L, &state_key);
}

// luaopen_limbik sets the version last.
bool lkb_is_loaded(lua_State *L) {
  if (!lkb_get_state(L)) {
    return false;
  }
  lkb_push_entry(L, LKB_PUBLIC);
  lua_getfield(L, -1, "version");
  bool has_version = !lua_isnil(L, -1);
  lua_pop(L, 2);
  return has_version;
}

void lkb_set_functions(lua_State *L, const luaL_Reg *functions) {
  for (; functions && functions->name; functions++) {
    lua_pushcfunction(L, functions->func);
    lua_setfield(L, -2, functions->name);
  }
}

void lkb_export(lua_State *L, const luaL_Reg *functions) {
  lkb_push_entry(L, LKB_PUBLIC);
  lkb_set_functions(L, functions);
  lua_pop(L, 1);
}

void lkb_export_private(lua_State *L, const luaL_Reg *functions) {
  lkb_push_entry(L, LKB_PRIVATE);
  lkb_set_functions(L, functions);
  lua_pop(L, 1);
}

#include "bind/bind.h"

enum { MAX_FLOATS = 1 << 28 };

static const lk_class buffer_class = {"buffer", NULL, NULL};

static lkb_buffer *check_self(lua_State *L) {
  return lkb_check_object(L, 1, &lkb_buffer_type, "self");
}

lkb_buffer *lkb_push_buffer(lua_State *L, size_t count) {
  lkb_new_box(L, &lkb_buffer_type);
  lkb_buffer *buffer =
      lk_object_create(lkb_allocator(L), &buffer_class, sizeof *buffer + count * sizeof(float));
  if (!buffer) {
    lkb_fail(L, "not enough memory");
  }
  buffer->count = count;
  lkb_adopt(L, buffer);
  return buffer;
}

static int new_buffer(lua_State *L) {
  lkb_push_buffer(L, (size_t)lkb_check_integer(L, 1, "count", 0, MAX_FLOATS));
  return 1;
}

static int length(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)check_self(L)->count);
  return 1;
}

static int get(lua_State *L) {
  const lkb_buffer *buffer = check_self(L);
  int first = lkb_check_integer(L, 2, "index", 1, (int)buffer->count) - 1;
  int count =
      lua_isnoneornil(L, 3) ? 1 : lkb_check_integer(L, 3, "count", 0, (int)buffer->count - first);
  luaL_checkstack(L, count, "count is too large");
  for (int i = 0; i < count; i++) {
    lua_pushnumber(L, buffer->data[first + i]);
  }
  return count;
}

static int set(lua_State *L) {
  lkb_buffer *buffer = check_self(L);
  int count = lua_gettop(L) > 3 ? lua_gettop(L) - 2 : 1;
  int first = lkb_check_integer(L, 2, "index", 1, (int)buffer->count - count + 1) - 1;
  for (int i = 0; i < count; i++) {
    lkb_check_float(L, 3 + i, "value");
  }
  for (int i = 0; i < count; i++) {
    buffer->data[first + i] = (float)lua_tonumber(L, 3 + i);
  }
  return 0;
}

static int pointer(lua_State *L) {
  lua_pushlightuserdata(L, check_self(L)->data);
  return 1;
}

static int bytes(lua_State *L) {
  const lkb_buffer *buffer = check_self(L);
  lua_pushlstring(L, (const char *)buffer->data, buffer->count * sizeof(float));
  return 1;
}

static const luaL_Reg methods[] = {
    {"get", get}, {"set", set}, {"pointer", pointer}, {"bytes", bytes}, {NULL, NULL}};
static const luaL_Reg metamethods[] = {{"__len", length}, {NULL, NULL}};

const lkb_type lkb_buffer_type = {"buffer", methods, NULL, metamethods, false};

void lkb_open_buffer(lua_State *L) {
  lkb_define_type(L, &lkb_buffer_type);
  lkb_export(L, (const luaL_Reg[]){{"buffer", new_buffer}, {NULL, NULL}});
}

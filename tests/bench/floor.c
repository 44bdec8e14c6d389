// The least that a Lua method can cost: it checks its type against an upvalue and moves numbers.
#include "bench.h"
#include "bind/compat.h"

static float *check_self(lua_State *L) {
  float *values = lua_touserdata(L, 1);
  if (!values || !lua_getmetatable(L, 1) || !lua_rawequal(L, -1, lua_upvalueindex(1))) {
    luaL_argerror(L, 1, "wrong type");
  }
  lua_pop(L, 1);
  return values;
}

static int position(lua_State *L) {
  const float *values = check_self(L);
  for (int i = 0; i < 3; i++) {
    lua_pushnumber(L, values[i]);
  }
  return 3;
}

static int set_position(lua_State *L) {
  float *values = check_self(L);
  for (int i = 0; i < 3; i++) {
    values[i] = (float)luaL_checknumber(L, 2 + i);
  }
  return 0;
}

int bench_open_floor(lua_State *L) {
  float *values = lua_newuserdata(L, 3 * sizeof *values);
  values[0] = values[1] = values[2] = 0;
  lua_newtable(L);
  static const luaL_Reg methods[] = {{"position", position}, {"set_position", set_position}};
  for (int i = 0; i < 2; i++) {
    lua_pushvalue(L, -1);
    lua_pushcclosure(L, methods[i].func, 1);
    lua_setfield(L, -2, methods[i].name);
  }
  lua_pushvalue(L, -1);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);
  return 1;
}

#include "math/vec3.h"
#include "bind/bind.h"
#include "bind/values.h"

static lk_vec3 left(lua_State *L) { return lkb_check_vec3(L, 1, "the first operand"); }
static lk_vec3 right(lua_State *L) { return lkb_check_vec3(L, 2, "the second operand"); }
static lk_vec3 self(lua_State *L) { return lkb_check_vec3(L, 1, "self"); }
static lk_vec3 other(lua_State *L) { return lkb_take_vec3(L, &(int){2}, "other"); }

static int push_number(lua_State *L, float value) {
  lua_pushnumber(L, value);
  return 1;
}

static int new_vec3(lua_State *L) {
  return lkb_new_vec3(L, lua_gettop(L) == 0 ? v3(0, 0, 0) : lkb_take_vec3(L, &(int){1}, "vector"));
}

static int add(lua_State *L) { return lkb_new_vec3(L, v3_add(left(L), right(L))); }
static int subtract(lua_State *L) { return lkb_new_vec3(L, v3_sub(left(L), right(L))); }
static int negate(lua_State *L) { return lkb_new_vec3(L, v3_sub(v3(0, 0, 0), left(L))); }

static int multiply(lua_State *L) {
  bool factor_is_first = lua_type(L, 1) == LUA_TNUMBER;
  float factor = lkb_check_float(L, factor_is_first ? 1 : 2, "the factor");
  return lkb_new_vec3(L, v3_scale(factor_is_first ? right(L) : left(L), factor));
}

static int divide(lua_State *L) {
  lk_vec3 v = left(L);
  float divisor = lkb_check_float(L, 2, "the divisor");
  if (divisor == 0) {
    lkb_fail(L, "the divisor must not be 0");
  }
  return lkb_new_vec3(L, v3(v.x / divisor, v.y / divisor, v.z / divisor));
}

static int length(lua_State *L) { return push_number(L, v3_length(self(L))); }
static int distance(lua_State *L) { return push_number(L, v3_distance(self(L), other(L))); }
static int dot(lua_State *L) { return push_number(L, v3_dot(self(L), other(L))); }
static int angle(lua_State *L) { return push_number(L, v3_angle(self(L), other(L))); }
static int cross(lua_State *L) { return lkb_new_vec3(L, v3_cross(self(L), other(L))); }

static int normalized(lua_State *L) {
  return lkb_new_vec3(L, v3_normalize_or(self(L), v3(0, 0, 0)));
}

static int lerp(lua_State *L) {
  int next = 2;
  lk_vec3 from = self(L), to = lkb_take_vec3(L, &next, "other");
  return lkb_new_vec3(L, v3_lerp(from, to, lkb_check_float(L, next, "t")));
}

static const luaL_Reg methods[] = {
    {"unpack", lkb_components_unpack},
    {"length", length},
    {"distance", distance},
    {"dot", dot},
    {"cross", cross},
    {"angle", angle},
    {"normalized", normalized},
    {"lerp", lerp},
    {NULL, NULL},
};

static const luaL_Reg metamethods[] = {
    {"__add", add},
    {"__sub", subtract},
    {"__unm", negate},
    {"__mul", multiply},
    {"__div", divide},
    {"__eq", lkb_components_equal},
    {"__tostring", lkb_components_describe},
    {NULL, NULL},
};

const lkb_type lkb_vec3_type = {"vec3", methods, lkb_component_properties + 1, metamethods, true};

void lkb_open_vec3(lua_State *L) {
  lkb_define_type(L, &lkb_vec3_type);
  lkb_export(L, (const luaL_Reg[]){{"vec3", new_vec3}, {NULL, NULL}});
}

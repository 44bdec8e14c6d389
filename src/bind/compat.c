#include "bind/compat.h"

// Lua 5.1 cannot be asked its version, but only 5.3 and later compile integer division. The
// functions used here have the same names and arguments in all of them.
void lkb_check_version(lua_State *L) {
  bool runs_integers = luaL_loadstring(L, "return 1 // 1") == 0;
  lua_settop(L, -2);
  if (runs_integers != (LUA_VERSION_NUM >= 503)) {
    luaL_error(L, "this limbik was built for " LUA_VERSION ", which is not the Lua that runs");
  }
#if LUA_VERSION_NUM >= 503
  luaL_checkversion(L);
#endif
}

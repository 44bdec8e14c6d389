// Runs a script in a C++ program that links limbik statically.
#include <cstdio>
#include <limbik_lua.h>
#include <lua.hpp>

int main(int count, char **arguments) {
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  lua_getglobal(L, "package");
  lua_getfield(L, -1, "preload");
  lua_pushcfunction(L, luaopen_limbik);
  lua_setfield(L, -2, "limbik");
  bool works = count == 2 && luaL_dofile(L, arguments[1]) == 0 && lk_lua_to(L, -1, "asset");
  if (!works) {
    std::puts(lua_isstring(L, -1) ? lua_tostring(L, -1) : "the script gave no asset");
  }
  lua_close(L);
  return works ? 0 : 1;
}

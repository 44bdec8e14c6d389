// limbik.native.stderr_is_terminal, for the command's progress bar.
#include "platform/terminal.h"

#include "bind/bind.h"

static int stderr_is_terminal(lua_State *L) {
  lua_pushboolean(L, lk_stderr_is_terminal());
  return 1;
}

void lkb_open_terminal(lua_State *L) {
  lkb_export_private(L,
                     (const luaL_Reg[]){{"stderr_is_terminal", stderr_is_terminal}, {NULL, NULL}});
}

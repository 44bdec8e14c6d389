#include "bind/embedded.h"

#include "bind/arguments.h"

#include <string.h>

static const lkb_embedded_file *find_file(const char *path) {
  for (const lkb_embedded_file *file = lkb_embedded_files; file->path; file++) {
    if (strcmp(file->path, path) == 0) {
      return file;
    }
  }
  return NULL;
}

static const lkb_embedded_file *find_module(lua_State *L, const char *name) {
  if (strncmp(name, "limbik.", strlen("limbik.")) != 0) {
    return NULL;
  }
  int top = lua_gettop(L);
  const char *stem = luaL_gsub(L, name + strlen("limbik."), ".", "/");
  const lkb_embedded_file *file = find_file(lua_pushfstring(L, "%s.lua", stem));
  file = file ? file : find_file(lua_pushfstring(L, "%s/init.lua", stem));
  lua_settop(L, top);
  return file;
}

static int require_module(lua_State *L) {
  lkb_require(L, lkb_check_string(L, 1, "name"));
  return 1;
}

// The file gets our `require` as a local, on its first line so that line numbers hold.
static void run_file(lua_State *L, const lkb_embedded_file *file) {
  const char *chunk_name = lua_pushfstring(L, "=limbik/%s", file->path);
  lua_pushliteral(L, "local require = ... ");
  lua_pushlstring(L, (const char *)file->bytes, file->size);
  lua_concat(L, 2);
  if (luaL_loadbuffer(L, lua_tostring(L, -1), lkb_length(L, -1), chunk_name) != 0) {
    lua_error(L);
  }
  lua_pushcfunction(L, require_module);
  lua_call(L, 1, 1);
}

void lkb_require(lua_State *L, const char *name) {
  lkb_push_entry(L, LKB_MODULES);
  int modules = lua_gettop(L);
  lua_getfield(L, modules, name);
  if (lua_isnil(L, -1)) {
    const lkb_embedded_file *file = find_module(L, name);
    if (file) {
      run_file(L, file);
      lua_pushvalue(L, -1);
      lua_setfield(L, modules, name);
    } else {
      lua_getglobal(L, "require");
      if (lua_isnil(L, -1)) {
        lkb_fail(L, "module '%s' is needed, but there is no 'require'", name);
      }
      lua_pushstring(L, name);
      lua_call(L, 1, 1);
    }
  }
  lua_replace(L, modules);
  lua_settop(L, modules);
}

static int resource(lua_State *L) {
  const char *path = lkb_check_string(L, 1, "path");
  const lkb_embedded_file *file = find_file(path);
  if (!file) {
    lkb_fail(L, "there is no embedded file '%s'", path);
  }
  lua_pushlstring(L, (const char *)file->bytes, file->size);
  return 1;
}

static int resources(lua_State *L) {
  lua_newtable(L);
  for (int i = 0; lkb_embedded_files[i].path; i++) {
    lua_pushstring(L, lkb_embedded_files[i].path);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

void lkb_prepare_embedded(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"require", require_module}, {"resource", resource}, {"resources", resources}, {NULL, NULL}};
  lkb_export_private(L, functions);
  lkb_push_entry(L, LKB_MODULES);
  lkb_push_entry(L, LKB_PUBLIC);
  lua_setfield(L, -2, "limbik");
  lkb_push_entry(L, LKB_PRIVATE);
  lua_setfield(L, -2, "limbik.native");
  lua_pop(L, 1);
}

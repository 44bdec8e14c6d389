// For a host that embeds Lua and links limbik statically.
#ifndef LIMBIK_LUA_H
#define LIMBIK_LUA_H

#include "limbik.h"

#if defined(LK_BUILDING_MODULE) && defined(_WIN32)
#define LK_ENTRY_POINT __declspec(dllexport)
#elif defined(LK_BUILDING_MODULE) && defined(__GNUC__)
#define LK_ENTRY_POINT __attribute__((visibility("default")))
#else
#define LK_ENTRY_POINT
#endif

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

LK_ENTRY_POINT int luaopen_limbik(struct lua_State *L);

#ifdef __cplusplus
}
#endif

#endif

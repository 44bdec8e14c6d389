// For a host that embeds Lua and links limbik statically. docs/embedding.md is the guide.
//
// An object made by a script takes its memory from the Lua state, and so does whatever is made on
// its scene. Release every reference to such objects before lua_close.
#ifndef LIMBIK_LUA_H
#define LIMBIK_LUA_H

#include "limbik.h"

#if defined(LK_BUILDING_MODULE) && defined(__GNUC__) && !defined(_WIN32)
#define LK_ENTRY_POINT __attribute__((visibility("default")))
#else
#define LK_ENTRY_POINT
#endif

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

// Pushes the module. Put it in package.preload as "limbik".
LK_ENTRY_POINT int luaopen_limbik(struct lua_State *L);

// Pushes the Lua value of a scene, rig, step, ground, asset, clip, curve or skin, which retains it;
// nil for NULL. An object always has the same value. Once Lua has seen a rig, change its list of
// steps from Lua only. Like Lua's own pushes, this and the next may raise an error.
void lk_lua_push(struct lua_State *L, void *object);
// nil for no node, and for a destroyed one.
void lk_lua_push_node(struct lua_State *L, lk_scene *scene, lk_node node);

// The object at `index` if it is of `type`, which is its name in C without lk_, such as "scene";
// otherwise NULL. Borrowed for as long as the value lives. This and the next never raise an error.
void *lk_lua_to(struct lua_State *L, int index, const char *type);
// No node for another value, and for a destroyed one. `scene` may be NULL, and is borrowed.
lk_node lk_lua_to_node(struct lua_State *L, int index, lk_scene **scene);

// Updates the rig or crowd at `index`. Use it in place of lk_rig_update where a script's function
// may run. An error in one gives LK_ERROR_CALLBACK and its message; none is raised.
lk_status lk_lua_update(struct lua_State *L, int index, double dt, lk_error *error);

#ifdef __cplusplus
}
#endif

#endif

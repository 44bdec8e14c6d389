// Reading tables of options. Metatables are ignored.
#pragma once

#include "bind/state.h"
#include "limbik/scene.h"

// Raises unless the value is a table whose keys are all among `keys`, which ends with NULL.
void lkb_check_options(lua_State *L, int table, const char *const *keys);
// The same, for a table that the caller may leave out. Every option then reads as nil.
void lkb_check_optional_options(lua_State *L, int table, const char *const *keys);
// The same, for the table of `set(changes)`. The first `fixed` keys belong to the constructor only,
// and changing one raises `message`.
void lkb_check_changes(lua_State *L, int table, const char *const *keys, int fixed,
                       const char *message);

// Pushes the option and returns true. If it is nil, pushes nothing and returns false.
bool lkb_push_option(lua_State *L, int table, const char *key);
// Pushes the option even if it is nil, and returns its index. For a required option: the check that
// follows then reports the nil.
int lkb_push_field(lua_State *L, int table, const char *key);

// Each leaves `*out` alone and returns false when the option is nil.
bool lkb_option_float(lua_State *L, int table, const char *key, float *out);
bool lkb_option_integer(lua_State *L, int table, const char *key, int low, int high, int *out);
bool lkb_option_boolean(lua_State *L, int table, const char *key, bool *out);
bool lkb_option_choice(lua_State *L, int table, const char *key, const char *const *choices,
                       int *out);
bool lkb_option_vec3(lua_State *L, int table, const char *key, lk_vec3 *out);
bool lkb_option_direction(lua_State *L, int table, const char *key, lk_vec3 *out);
bool lkb_option_quat(lua_State *L, int table, const char *key, lk_quat *out);
// `scene` is as for lkb_check_node. If this call sets `*scene`, the node stays on the stack to keep
// the scene alive.
bool lkb_option_node(lua_State *L, int table, const char *key, lk_scene **scene, lk_node *out);
// The same, but raises `message` when the option is nil.
lk_node lkb_required_node(lua_State *L, int table, const char *key, lk_scene **scene,
                          const char *message);
// The position of the option in `choices`, or `otherwise` when it is nil.
int lkb_option_enum(lua_State *L, int table, const char *key, const char *const *choices,
                    int otherwise);
// NULL when the option is nil. The string stays on the stack, which keeps it valid.
const char *lkb_option_string(lua_State *L, int table, const char *key);

// The entry of `choices` that `word` is most likely a misspelling of, or NULL.
const char *lkb_nearest_word(const char *word, const char *const *choices);
// Pushes and returns the words as text: 'a', 'b', 'c'.
const char *lkb_push_word_list(lua_State *L, const char *const *words);
// Reads a list of nodes, which errors call `what`, and an entry `each`. `scene` is as for
// lkb_check_node. The array that is returned, and the first node, stay on the stack.
const lk_node *lkb_check_nodes(lua_State *L, int list, const char *what, const char *each,
                               lk_scene **scene, size_t *count);
// The same for a field of a table.
const lk_node *lkb_required_nodes(lua_State *L, int table, const char *key, lk_scene *scene,
                                  size_t *count);

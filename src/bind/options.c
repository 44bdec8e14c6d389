#include "bind/options.h"

#include "bind/arguments.h"
#include "bind/handle.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 40 };

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

// Damerau-Levenshtein distance: insertions, deletions, changes and adjacent swaps. Ignores case.
static size_t edit_distance(const char *a, const char *b) {
  size_t a_length = least(strlen(a), LONGEST_WORD), b_length = least(strlen(b), LONGEST_WORD);
  unsigned char cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
  for (size_t i = 0; i <= a_length; i++) {
    for (size_t j = 0; j <= b_length; j++) {
      size_t best = i + j;
      if (i > 0 && j > 0) {
        bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
        best = least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differ);
      }
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        best = least(best, cost[i - 2][j - 2] + 1U);
      }
      cost[i][j] = (unsigned char)best;
    }
  }
  return cost[a_length][b_length];
}

const char *lkb_nearest_word(const char *word, const char *const *choices) {
  const char *nearest = NULL;
  size_t length = strlen(word), allowed = length / 3 + 1, best = allowed + 1;
  for (; *choices; choices++) {
    size_t distance = edit_distance(word, *choices);
    if (length >= 3 && strncmp(word, *choices, length) == 0) {
      distance = least(distance, allowed); // an abbreviation
    }
    if (distance < best && distance < length) {
      best = distance;
      nearest = *choices;
    }
  }
  return nearest;
}

const char *lkb_push_word_list(lua_State *L, const char *const *words) {
  lua_pushliteral(L, "");
  for (int i = 0; words[i]; i++) {
    lua_pushfstring(L, i == 0 ? "'%s'" : ", '%s'", words[i]);
    lua_concat(L, 2);
  }
  return lua_tostring(L, -1);
}

static _Noreturn void fail_key(lua_State *L, int key, const char *const *keys) {
  if (lua_type(L, key) != LUA_TSTRING) {
    lkb_fail(L, "options have names, got the key %s", lkb_push_description(L, key));
  }
  const char *word = lua_tostring(L, key), *nearest = lkb_nearest_word(word, keys);
  if (nearest) {
    lkb_fail(L, "unknown option '%.60s'; did you mean '%s'?", word, nearest);
  }
  lkb_fail(L, "unknown option '%.60s'; the options are %s", word, lkb_push_word_list(L, keys));
}

void lkb_check_options(lua_State *L, int table, const char *const *keys) {
  table = lkb_absolute(L, table);
  if (!lua_istable(L, table)) {
    lkb_fail_value(L, table, "options", "a table");
  }
  luaL_checkstack(L, LUA_MINSTACK, "reading options");
  for (lua_pushnil(L); lua_next(L, table);) {
    lua_pop(L, 1);
    const char *word = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "";
    const char *const *key = keys;
    while (*key && strcmp(*key, word) != 0) {
      key++;
    }
    if (!*key) {
      fail_key(L, -1, keys);
    }
  }
}

void lkb_check_optional_options(lua_State *L, int table, const char *const *keys) {
  if (!lua_isnoneornil(L, table)) {
    lkb_check_options(L, table, keys);
  }
}

void lkb_check_changes(lua_State *L, int table, const char *const *keys, int fixed,
                       const char *message) {
  for (int i = 0; i < fixed; i++) {
    if (lkb_push_option(L, table, keys[i])) {
      lkb_fail(L, "%s", message);
    }
  }
  lkb_check_options(L, table, keys + fixed);
}

bool lkb_push_option(lua_State *L, int table, const char *key) {
  table = lkb_absolute(L, table);
  if (!lua_istable(L, table)) {
    return false;
  }
  lua_pushstring(L, key);
  lua_rawget(L, table);
  if (lua_isnil(L, -1)) {
    lua_pop(L, 1);
    return false;
  }
  return true;
}

int lkb_push_field(lua_State *L, int table, const char *key) {
  if (!lkb_push_option(L, table, key)) {
    lua_pushnil(L);
  }
  return lua_gettop(L);
}

static bool pop_option(lua_State *L) {
  lua_pop(L, 1);
  return true;
}

bool lkb_option_float(lua_State *L, int table, const char *key, float *out) {
  if (!lkb_push_option(L, table, key)) {
    return false;
  }
  *out = lkb_check_float(L, -1, key);
  return pop_option(L);
}

bool lkb_option_integer(lua_State *L, int table, const char *key, int low, int high, int *out) {
  if (!lkb_push_option(L, table, key)) {
    return false;
  }
  *out = lkb_check_integer(L, -1, key, low, high);
  return pop_option(L);
}

bool lkb_option_boolean(lua_State *L, int table, const char *key, bool *out) {
  if (!lkb_push_option(L, table, key)) {
    return false;
  }
  *out = lkb_check_boolean(L, -1, key);
  return pop_option(L);
}

bool lkb_option_choice(lua_State *L, int table, const char *key, const char *const *choices,
                       int *out) {
  if (!lkb_push_option(L, table, key)) {
    return false;
  }
  *out = lkb_check_choice(L, -1, key, choices);
  return pop_option(L);
}

bool lkb_option_vec3(lua_State *L, int table, const char *key, lk_vec3 *out) {
  if (!lkb_push_option(L, table, key)) {
    return false;
  }
  *out = lkb_check_vec3(L, -1, key);
  return pop_option(L);
}

bool lkb_option_direction(lua_State *L, int table, const char *key, lk_vec3 *out) {
  if (!lkb_push_option(L, table, key)) {
    return false;
  }
  *out = lkb_check_direction(L, -1, key);
  return pop_option(L);
}

bool lkb_option_quat(lua_State *L, int table, const char *key, lk_quat *out) {
  if (!lkb_push_option(L, table, key)) {
    return false;
  }
  *out = lkb_check_quat(L, -1, key);
  return pop_option(L);
}

bool lkb_option_node(lua_State *L, int table, const char *key, lk_scene **scene, lk_node *out) {
  if (!lkb_push_option(L, table, key)) {
    return false;
  }
  bool finds_scene = *scene == NULL;
  *out = lkb_check_node(L, -1, key, scene);
  return finds_scene || pop_option(L);
}

lk_node lkb_required_node(lua_State *L, int table, const char *key, lk_scene **scene,
                          const char *message) {
  lk_node node;
  if (!lkb_option_node(L, table, key, scene, &node)) {
    lkb_fail(L, "%s", message);
  }
  return node;
}

int lkb_option_enum(lua_State *L, int table, const char *key, const char *const *choices,
                    int otherwise) {
  lkb_option_choice(L, table, key, choices, &otherwise);
  return otherwise;
}

const char *lkb_option_string(lua_State *L, int table, const char *key) {
  return lkb_push_option(L, table, key) ? lkb_check_string(L, -1, key) : NULL;
}

const lk_node *lkb_check_nodes(lua_State *L, int list, const char *what, const char *each,
                               lk_scene **scene, size_t *count) {
  int length = lkb_check_list(L, list, what);
  lk_node *nodes = lkb_new_array(L, length, sizeof *nodes);
  for (int i = 0; i < length; i++) {
    lua_rawgeti(L, list, i + 1);
    nodes[i] = lkb_check_node(L, -1, each, scene);
    lua_pop(L, i > 0); // the first stays, to keep the scene alive
  }
  *count = (size_t)length;
  return nodes;
}

const lk_node *lkb_required_nodes(lua_State *L, int table, const char *key, lk_scene *scene,
                                  size_t *count) {
  return lkb_check_nodes(L, lkb_push_field(L, table, key), key, key, &scene, count);
}

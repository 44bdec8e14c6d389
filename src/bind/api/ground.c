// ik.ground
#include "bind/api/ground.h"

#include "bind/bind.h"
#include "bind/ground_callbacks.h"
#include "ground/ground.h"

#include <float.h>
#include <limits.h>

int lkb_option_ground(lua_State *L, int table, lk_ground **out) {
  int value = lkb_push_field(L, table, "ground");
  if (!lua_isnil(L, value)) {
    *out = lkb_check_object(L, value, &lkb_ground_type, "ground");
  }
  return value;
}

void lkb_keep_ground(lua_State *L, int owner, int index) {
  if (!lua_isnil(L, index)) {
    owner = lkb_absolute(L, owner);
    lua_pushvalue(L, index);
    lkb_set_kept(L, owner, "ground");
  }
}

static lk_ground_options read_options(lua_State *L, int table, const char *const *keys,
                                      lk_vec3 *up) {
  lk_ground_options options = {0};
  lkb_check_optional_options(L, table, keys);
  *up = v3(0, 1, 0);
  lkb_option_direction(L, table, "up", up);
  *up = v3_unit_or_zero(*up);
  lkb_option_node(L, table, "node", &options.scene, &options.node);
  return options;
}

static void adopt(lua_State *L, lk_ground *ground, lk_vec3 up) {
  lk_error error;
  lkb_adopt(L, ground);
  lkb_check(L, lk_ground_set_up(ground, up, &error), &error);
}

static int ground_plane(lua_State *L) {
  static const char *const keys[] = {"up", "node", "normal", NULL};
  lua_settop(L, 2);
  lk_vec3 up;
  lk_ground_options options = read_options(L, 2, keys, &up);
  lk_vec3 normal = up;
  lk_vec3 point = v3(0, 0, 0);
  if (lua_istable(L, 1) || lua_isuserdata(L, 1)) {
    point = lkb_check_vec3(L, 1, "point");
  } else if (!lua_isnil(L, 1)) {
    point = v3_scale(normal, lkb_check_float(L, 1, "height"));
  }
  lkb_option_direction(L, 2, "normal", &normal);
  lkb_new_box(L, &lkb_ground_type);
  lk_ground *ground = NULL;
  lk_error error;
  lkb_check(L, lk_ground_create_plane(lkb_allocator(L), point, normal, &options, &ground, &error),
            &error);
  adopt(L, ground, up);
  return 1;
}

typedef enum function_kind { HEIGHT, RAYCAST, RAYCAST_BATCH } function_kind;

static int ground_from_function(lua_State *L, function_kind kind) {
  static const char *const keys[] = {"up", "node", NULL};
  lua_settop(L, 2);
  if (!lua_isfunction(L, 1)) {
    lkb_fail_value(L, 1, "the first argument", "a function");
  }
  lk_vec3 up;
  lk_ground_options options = read_options(L, 2, keys, &up);
  lkb_new_box(L, &lkb_ground_type);
  lkb_state *state = lkb_get_state(L);
  lk_ground *ground = NULL;
  lk_error error;
  const lk_allocator *allocator = &state->allocator;
  lk_status status = LK_OK;
  if (kind == HEIGHT) {
    status = lk_ground_create_height(allocator, lkb_ask_height, state, &options, &ground, &error);
  } else if (kind == RAYCAST) {
    status = lk_ground_create_raycast(allocator, lkb_ask_raycast, state, &options, &ground, &error);
  } else {
    status = lk_ground_create_raycast_batch(allocator, lkb_ask_raycast_batch, state, &options,
                                            &ground, &error);
  }
  lkb_check(L, status, &error);
  adopt(L, ground, up);
  lua_pushvalue(L, 1);
  lkb_set_kept(L, -2, "function");
  return 1;
}

static int ground_height(lua_State *L) { return ground_from_function(L, HEIGHT); }
static int ground_raycast(lua_State *L) { return ground_from_function(L, RAYCAST); }
static int ground_raycast_batch(lua_State *L) { return ground_from_function(L, RAYCAST_BATCH); }

static void read_spacing(lua_State *L, float spacing[2]) {
  spacing[0] = spacing[1] = 1;
  if (!lkb_push_option(L, 1, "spacing")) {
    return;
  }
  for (int axis = 0; axis < 2; axis++) {
    if (lua_istable(L, -1)) {
      lua_rawgeti(L, -1, axis + 1);
    } else {
      lua_pushvalue(L, -1);
    }
    spacing[axis] = lkb_check_float(L, -1, "spacing");
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}

static bool is_list_of_rows(lua_State *L, int index) {
  if (!lua_istable(L, index)) {
    return false;
  }
  lua_rawgeti(L, index, 1);
  bool nested = lua_istable(L, -1);
  lua_pop(L, 1);
  return nested;
}

// Pushes one table of all the rows, end to end.
static void join_rows(lua_State *L, int heights, int *columns, int *rows) {
  *rows = lkb_check_list(L, heights, "heights");
  lua_newtable(L);
  for (int row = 0; row < *rows; row++) {
    lua_rawgeti(L, heights, row + 1);
    int length = lkb_check_list(L, -1, "a row of heights");
    *columns = *columns ? *columns : length;
    if (length != *columns) {
      lkb_fail(L, "heights[%d] must have %d numbers, got %d", row + 1, *columns, length);
    }
    if (length > INT_MAX / *rows) {
      lkb_fail(L, "heights has too many numbers: %d rows of %d", *rows, length);
    }
    for (int column = 1; column <= length; column++) {
      lua_rawgeti(L, -1, column);
      lua_rawseti(L, -3, row * length + column);
    }
    lua_pop(L, 1);
  }
}

static int count_rows(lua_State *L, int heights, int columns) {
  const lkb_buffer *buffer = lkb_to_object(L, heights, &lkb_buffer_type);
  if (!buffer && !lua_istable(L, heights)) {
    lkb_fail_value(L, heights, "heights", "a list or a buffer, unless rows is given");
  }
  size_t count = buffer ? buffer->count : lkb_length(L, heights);
  if (count % (size_t)columns != 0 || count > INT_MAX) {
    lkb_fail(L, "heights must hold whole rows of %d, got %.0f numbers", columns, (double)count);
  }
  return (int)count / columns;
}

// The storage of the heights stays on the stack.
static void read_heights(lua_State *L, lk_heightfield *field) {
  int columns = 0;
  int rows = 0;
  lkb_option_integer(L, 1, "columns", 2, INT_MAX, &columns);
  lkb_option_integer(L, 1, "rows", 2, INT_MAX, &rows);
  if (!lkb_push_option(L, 1, "heights")) {
    lkb_fail(L, "heights is missing");
  }
  if (is_list_of_rows(L, lua_gettop(L))) {
    join_rows(L, lua_gettop(L), &columns, &rows);
  } else if (columns == 0) {
    lkb_fail(L, "columns is needed unless heights is a list of rows");
  } else if (rows == 0) {
    rows = count_rows(L, lua_gettop(L), columns);
  }
  if (rows > 0 && columns > INT_MAX / rows) {
    lkb_fail(L, "a heightfield of %d by %d is too large", columns, rows);
  }
  field->columns = (size_t)columns;
  field->rows = (size_t)rows;
  field->heights = lkb_check_floats(L, lua_gettop(L), "heights", field->columns * field->rows);
}

static int ground_heightfield(lua_State *L) {
  static const char *const keys[] = {"up",   "node",    "heights", "columns",
                                     "rows", "spacing", "origin",  NULL};
  lua_settop(L, 1);
  lkb_check_options(L, 1, keys);
  lk_vec3 up;
  lk_ground_options options = read_options(L, 1, keys, &up);
  lk_heightfield field = {0};
  read_spacing(L, field.spacing);
  lkb_option_vec3(L, 1, "origin", &field.origin);
  lkb_new_box(L, &lkb_ground_type);
  int box = lua_gettop(L);
  read_heights(L, &field);
  lk_ground *ground = NULL;
  lk_error error;
  lkb_check(L, lk_ground_create_heightfield(lkb_allocator(L), &field, &options, &ground, &error),
            &error);
  lua_settop(L, box);
  adopt(L, ground, up);
  return 1;
}

static int ground_height_at(lua_State *L) {
  const lk_ground *ground = lkb_check_self(L, &lkb_ground_type);
  float x = lkb_check_float(L, 2, ground->vertical == 0 ? "y" : "x");
  float z = lkb_check_float(L, 3, ground->vertical == 2 ? "y" : "z");
  bool needs_start = ground->kind == LK_GROUND_RAYCAST || !lua_isnoneornil(L, 4);
  float from = needs_start ? lkb_check_float(L, 4, "the height to look down from") : 0;
  // Floats are coarser far from the origin, so the slope is measured over a longer span there.
  lk_probe probe = {.point = ground_from_y_up(ground, v3(x, from, z)),
                    .up = ground_up(ground),
                    .below = ground->kind == LK_GROUND_RAYCAST ? 1e6F : FLT_MAX,
                    .slope_span = lk_max(1e-3F, 1e-5F * (fabsf(x) + fabsf(z)))};
  lk_hit hit;
  lk_error error;
  lkb_allow_callbacks(L);
  lkb_check(L, lk_ground_probe(ground, ground->scene, &probe, &hit, &error), &error);
  if (!hit.found) {
    lua_pushnil(L);
    return 1;
  }
  lua_pushnumber(L, v3_dot(hit.point, probe.up));
  return 1 + lkb_push_vec3(L, hit.normal);
}

static const luaL_Reg methods[] = {{"height", ground_height_at}, {NULL, NULL}};

const lkb_type lkb_ground_type = {.name = "ground", .methods = methods};

void lkb_open_ground(lua_State *L) {
  static const luaL_Reg makers[] = {{"plane", ground_plane},
                                    {"height", ground_height},
                                    {"heightfield", ground_heightfield},
                                    {"raycast", ground_raycast},
                                    {"raycast_batch", ground_raycast_batch},
                                    {NULL, NULL}};
  lkb_define_type(L, &lkb_ground_type);
  lkb_push_entry(L, LKB_PUBLIC);
  lua_newtable(L);
  lkb_set_functions(L, makers);
  lua_setfield(L, -2, "ground");
  lua_pop(L, 1);
}

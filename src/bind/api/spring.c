// ik.spring.
#include "steps/spring/spring.h"
#include "bind/api/ground.h"
#include "bind/solver.h"

static const lkb_type spring_type;

// spring:set takes all but the first four.
static const char *const keys[] = {"root",   "tip",    "joints",  "extend", "stiffness", "damping",
                                   "drag",   "radius", "gravity", "wind",   "colliders", "ground",
                                   "center", "target", "weight",  NULL};

// Options as they are read. A profile of one value is held here, and longer lists on the stack.
typedef struct reading {
  lk_spring_options options;
  float stiffness, damping, drag, radius;
  lk_vec3 gravity, wind;
  bool has_colliders;
  int ground; // its index on the stack, or 0 if it is not given
} reading;

static lk_spring *check_self(lua_State *L) { return lkb_check_self(L, &spring_type); }

static lk_spring_profile read_profile(lua_State *L, int table, const char *key, float *one) {
  if (!lkb_push_option(L, table, key)) {
    return (lk_spring_profile){NULL, 0};
  }
  if (!lua_istable(L, -1)) {
    *one = lkb_check_float(L, -1, key);
    lua_pop(L, 1);
    return (lk_spring_profile){one, 1};
  }
  int list = lua_gettop(L), count = lkb_check_list(L, list, key);
  if (count == 0) {
    lkb_fail(L, "%s must be a number or a list of numbers, got an empty list", key);
  }
  float *values = lkb_new_array(L, count, sizeof *values);
  for (int i = 0; i < count; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, list, i + 1);
    values[i] = lkb_check_float(L, -1, lkb_format_label("%s[%d]", key, i + 1).text);
  }
  return (lk_spring_profile){values, (size_t)count};
}

// A list whose first entry is not a number is one of vectors.
static lk_spring_vec3_profile read_vectors(lua_State *L, int table, const char *key, lk_vec3 *one) {
  if (!lkb_push_option(L, table, key)) {
    return (lk_spring_vec3_profile){NULL, 0};
  }
  int value = lua_gettop(L);
  bool is_list = false;
  if (lua_istable(L, value)) {
    lua_rawgeti(L, value, 1);
    is_list = lua_istable(L, -1) || lua_isuserdata(L, -1);
  }
  if (!is_list) {
    *one = lkb_check_vec3(L, value, key);
    lua_settop(L, value - 1);
    return (lk_spring_vec3_profile){one, 1};
  }
  int count = lkb_check_list(L, value, key);
  lk_vec3 *values = lkb_new_array(L, count, sizeof *values);
  for (int i = 0; i < count; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, value, i + 1);
    values[i] = lkb_check_vec3(L, -1, lkb_format_label("%s[%d]", key, i + 1).text);
  }
  return (lk_spring_vec3_profile){values, (size_t)count};
}

static lk_collider read_collider(lua_State *L, int table, int number, lk_scene *scene) {
  static const char *const fields[] = {"node", "radius", "offset", "tail", NULL};
  if (!lua_istable(L, table)) {
    lkb_fail_value(L, table, lkb_format_label("colliders[%d]", number).text, "a table");
  }
  lkb_check_options(L, table, fields);
  lk_collider collider = {.radius = 0};
  collider.node = lkb_check_node(L, lkb_push_field(L, table, "node"),
                                 lkb_format_label("colliders[%d].node", number).text, &scene);
  collider.radius = lkb_check_float(L, lkb_push_field(L, table, "radius"),
                                    lkb_format_label("colliders[%d].radius", number).text);
  lkb_option_vec3(L, table, "offset", &collider.offset);
  lk_target tail = target_point(collider.offset);
  lkb_option_target(L, table, "tail", scene, &tail);
  collider.tail_node = node_of_target(&tail);
  collider.tail = tail.type == LK_TARGET_NONE    ? collider.offset
                  : tail.type == LK_TARGET_POINT ? tail.point
                                                 : v3(0, 0, 0);
  return collider;
}

static bool read_colliders(lua_State *L, int table, lk_scene *scene, lk_spring_options *options) {
  if (!lkb_push_option(L, table, "colliders")) {
    return false;
  }
  int list = lua_gettop(L), count = lkb_check_list(L, list, "colliders");
  lk_collider *colliders = lkb_new_array(L, count, sizeof *colliders);
  for (int i = 0, top = lua_gettop(L); i < count; i++, lua_settop(L, top)) {
    lua_rawgeti(L, list, i + 1);
    colliders[i] = read_collider(L, top + 1, i + 1, scene);
  }
  options->colliders = colliders;
  options->collider_count = (size_t)count;
  return true;
}

static void read_options(lua_State *L, int table, lk_scene *scene, reading *r) {
  lk_spring_options *options = &r->options;
  luaL_checkstack(L, 2 * LUA_MINSTACK, "reading options");
  options->stiffness = read_profile(L, table, "stiffness", &r->stiffness);
  options->damping = read_profile(L, table, "damping", &r->damping);
  options->drag = read_profile(L, table, "drag", &r->drag);
  options->radius = read_profile(L, table, "radius", &r->radius);
  options->gravity = read_vectors(L, table, "gravity", &r->gravity);
  options->wind = read_vectors(L, table, "wind", &r->wind);
  r->has_colliders = read_colliders(L, table, scene, options);
  lkb_option_target(L, table, "target", scene, &options->target);
  lkb_option_float(L, table, "weight", &options->weight);
  if (lkb_push_option(L, table, "center")) {
    options->center = lua_toboolean(L, -1) ? lkb_check_node(L, -1, "center", &scene) : (lk_node){0};
  }
  if (lkb_push_option(L, table, "ground")) {
    r->ground = lua_gettop(L);
    options->ground =
        lua_toboolean(L, -1) ? lkb_check_object(L, -1, &lkb_ground_type, "ground") : NULL;
  }
}

static void read_joints(lua_State *L, lk_scene **scene, lk_spring_options *options) {
  lkb_option_node(L, 1, "root", scene, &options->root);
  lkb_option_node(L, 1, "tip", scene, &options->tip);
  if (lkb_push_option(L, 1, "joints")) {
    options->joints =
        lkb_check_nodes(L, lua_gettop(L), "joints", "each of joints", scene, &options->joint_count);
  }
  if (!*scene) {
    lkb_fail(L, "root, the first joint that swings, is missing");
  }
}

static int new_spring(lua_State *L) {
  lkb_check_options(L, 1, keys);
  reading r = {.options = lk_spring_defaults()};
  lk_scene *scene = NULL;
  read_joints(L, &scene, &r.options);
  lkb_option_float(L, 1, "extend", &r.options.extend);
  read_options(L, 1, scene, &r);
  lkb_new_box(L, &spring_type);
  lk_spring *spring = NULL;
  lk_error error;
  lkb_check(L, lk_spring_create(scene, &r.options, &spring, &error), &error);
  lkb_adopt(L, spring);
  if (r.ground) {
    lkb_keep_ground(L, -1, r.ground);
  }
  return 1;
}

static int set(lua_State *L) {
  lk_spring *spring = check_self(L);
  lkb_check_changes(L, 2, keys, 4, "a spring's joints cannot be changed; make another spring");
  reading r = {.options = lk_spring_get_options(spring)};
  read_options(L, 2, spring->step.scene, &r);
  // Reading may have run a script that replaced these.
  r.options.ground = r.ground ? r.options.ground : spring->options.ground;
  if (!r.has_colliders) {
    r.options.colliders = spring->options.colliders;
    r.options.collider_count = spring->options.collider_count;
  }
  lk_error error;
  lkb_check(L, lk_spring_set_options(spring, &r.options, &error), &error);
  if (r.ground) {
    lkb_keep_ground(L, 1, r.ground);
  }
  return 0;
}

static int reset(lua_State *L) {
  lk_spring_reset(check_self(L));
  return 0;
}

static int length(lua_State *L) {
  lua_pushnumber(L, lk_spring_length(check_self(L)));
  return 1;
}

static const luaL_Reg methods[] = {
    {"update", lkb_update_step}, {"set", set}, {"reset", reset}, {"length", length}, {NULL, NULL}};
static const lkb_type spring_type = {.name = "spring", .methods = methods};

void lkb_open_spring(lua_State *L) {
  lkb_define_type(L, &spring_type);
  lkb_export(L, (const luaL_Reg[]){{"spring", new_spring}, {NULL, NULL}});
}

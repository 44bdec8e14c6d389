// The retargeter's methods. lua/limbik/retarget works out its constructor's options.
#include "steps/retargeter/retargeter.h"
#include "bind/api/asset.h"
#include "bind/api/humanoid.h"
#include "bind/bind.h"

static const lkb_type retargeter_type;

static lk_retargeter *check_self(lua_State *L) { return lkb_check_self(L, &retargeter_type); }

// The source's value stays on the stack.
static void read_settings(lua_State *L, int table, lk_retarget_settings *settings) {
  lkb_option_float(L, table, "weight", &settings->weight);
  lkb_option_boolean(L, table, "plant_feet", &settings->plant_feet);
  lkb_option_boolean(L, table, "fit_hands", &settings->fit_hands);
  settings->source = lkb_push_option(L, table, "source")
                         ? lkb_check_object(L, -1, &lkb_scene_type, "source")
                         : NULL;
}

// The storage of each list stays on the stack.
static const lk_mesh *const *read_meshes(lua_State *L, const char *key, size_t *count) {
  int list = lkb_push_field(L, 1, key), length = lkb_check_list(L, list, key);
  const lk_mesh **meshes = (const lk_mesh **)lkb_new_array(L, length, sizeof *meshes);
  for (int i = 0; i < length; i++) {
    lua_rawgeti(L, list, i + 1);
    meshes[i] = lkb_check_object(L, -1, &lkb_mesh_type, key);
    lua_pop(L, 1);
  }
  *count = (size_t)length;
  return meshes;
}

// Each side's chains come as one list, with a root and a tip for each.
static void read_chains(lua_State *L, lk_retargeter_options *options) {
  size_t sources, targets;
  const lk_node *from = lkb_required_nodes(L, 1, "from_chains", options->from->scene, &sources);
  const lk_node *to = lkb_required_nodes(L, 1, "to_chains", options->to->scene, &targets);
  options->chain_count = (sources < targets ? sources : targets) / 2;
  lk_retarget_pair *pairs = lkb_new_array(L, (int)options->chain_count, sizeof *pairs);
  for (size_t i = 0; i < options->chain_count; i++) {
    pairs[i] = (lk_retarget_pair){from[2 * i], from[2 * i + 1], to[2 * i], to[2 * i + 1]};
  }
  options->chains = pairs;
}

static int new_retargeter(lua_State *L) {
  lk_retargeter_options options = lk_retargeter_defaults();
  luaL_checktype(L, 1, LUA_TTABLE);
  luaL_checkstack(L, 2 * LUA_MINSTACK, "reading options");
  options.from = lkb_check_object(L, lkb_push_field(L, 1, "from"), &lkb_humanoid_type, "from");
  options.to = lkb_check_object(L, lkb_push_field(L, 1, "to"), &lkb_humanoid_type, "to");
  lk_scene *from = options.from->scene, *to = options.to->scene;
  lk_scene *scene =
      lkb_push_option(L, 1, "scene") ? lkb_check_object(L, -1, &lkb_scene_type, "scene") : to;
  lkb_option_boolean(L, 1, "mirror", &options.mirror);
  lkb_option_node(L, 1, "from_root", &from, &options.from_root);
  lkb_option_node(L, 1, "from_root_motion", &from, &options.from_root_motion);
  lkb_option_node(L, 1, "root_motion", &to, &options.root_motion);
  lkb_option_direction(L, 1, "up", &options.up);
  lkb_option_direction(L, 1, "forward", &options.forward);
  options.has_floor = lkb_option_float(L, 1, "floor", &options.floor);
  options.from_meshes = read_meshes(L, "from_meshes", &options.from_mesh_count);
  options.to_meshes = read_meshes(L, "to_meshes", &options.to_mesh_count);
  read_chains(L, &options);
  read_settings(L, 1, &options.settings);
  lkb_new_box(L, &retargeter_type);
  lk_retargeter *retargeter = NULL;
  lk_error error;
  if (lk_retargeter_create(scene, &options, &retargeter, &error) != LK_OK) {
    lua_pushnil(L);
    lua_pushstring(L, error.message);
    return 2;
  }
  lkb_adopt(L, retargeter);
  return 1;
}

static int set(lua_State *L) {
  static const char *const keys[] = {"source", "weight", "plant_feet", "fit_hands", NULL};
  lk_retargeter *retargeter = check_self(L);
  lkb_check_options(L, 2, keys);
  lk_retarget_settings settings = retargeter->settings;
  read_settings(L, 2, &settings);
  lk_error error;
  lkb_check(L, lk_retargeter_set_settings(retargeter, &settings, &error), &error);
  return 0;
}

static int reset(lua_State *L) {
  check_self(L)->is_running = false;
  return 0;
}

// The rest is for ik.retarget, which plans the feet over a whole clip.

static int describe(lua_State *L) {
  const lk_retarget_map *map = check_self(L)->map;
  lua_pushboolean(L, map->is_twin);
  lua_pushnumber(L, map->scale);
  lua_pushinteger(L, (lua_Integer)map->leg_count);
  return 3;
}

static size_t check_leg(lua_State *L) {
  return lkb_check_index(L, 2, "leg", check_self(L)->map->leg_count);
}

static int describe_leg(lua_State *L) {
  const lk_retarget_map *map = check_self(L)->map;
  const lk_limb_pair *leg = &map->legs[check_leg(L)];
  for (int side = 0; side < BOTH_BODIES; side++) {
    lk_scene *scene = lkb_check_object(L, 3 + side, &lkb_scene_type, "scene");
    lk_node ankle = map->bodies[side].joints[leg->of[side].end].node;
    lkb_push_node(L, scene, scene_has(scene, ankle) ? ankle : (lk_node){0, 0});
  }
  lua_pushnumber(L, leg->of[TARGET].length);
  return 3;
}

static int measure_foot(lua_State *L) {
  const lk_retarget_limb *foot = &retarget_frame(check_self(L)).limbs[check_leg(L)];
  return lkb_push_vec3(L, v3(foot->slip.x, foot->clearance, foot->slip.z));
}

static int plan_foot(lua_State *L) {
  lk_retarget_limb *foot = &retarget_frame(check_self(L)).limbs[check_leg(L)];
  lk_vec3 shift = lkb_check_vec3(L, 3, "shift");
  foot->contact = lkb_check_float(L, 4, "contact");
  foot->settled = lkb_check_float(L, 5, "settled");
  foot->hold = v3(shift.x, 0, shift.z);
  foot->floor = -shift.y;
  return 0;
}

static int plan_ground(lua_State *L) {
  lk_retargeter *retargeter = check_self(L);
  retargeter->ground_move = lkb_check_vec3(L, 2, "move");
  retargeter->is_planned = true;
  return 0;
}

// An update with the least dip of the hips. Gives the dip that it came to, and the hands' touch.
static int update_planned(lua_State *L) {
  lk_retargeter *retargeter = check_self(L);
  float dt = lkb_check_float(L, 2, "dt");
  retargeter->dip = lkb_check_float(L, 3, "dip");
  retargeter->drift = lkb_check_float(L, 4, "drift");
  retargeter->meeting = (lk_eased){lkb_check_float(L, 5, "meeting"), 0};
  lk_error error;
  lkb_check(L, lk_retargeter_update(retargeter, dt, &error), &error);
  lua_pushnumber(L, retargeter->dip);
  lua_pushnumber(L, retargeter->touch);
  return 2;
}

static const luaL_Reg methods[] = {
    {"update", lkb_update_step}, {"set", set}, {"reset", reset}, {NULL, NULL}};
static const lkb_type retargeter_type = {.name = "retargeter", .methods = methods};

void lkb_open_retargeter(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"retargeter", new_retargeter},          {"retarget_describe", describe},
      {"retarget_describe_leg", describe_leg}, {"retarget_measure_foot", measure_foot},
      {"retarget_plan_foot", plan_foot},       {"retarget_plan_ground", plan_ground},
      {"retarget_update", update_planned},     {NULL, NULL}};
  lkb_define_type(L, &retargeter_type);
  lkb_export_private(L, functions);
}

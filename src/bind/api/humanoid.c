// The skeleton record as a Lua value. lua/limbik/skeleton works out what goes into one.
#include "bind/api/humanoid.h"

#include "bind/bind.h"
#include "skeleton/skeleton.h"

static lk_skeleton *check_self(lua_State *L) { return lkb_check_self(L, &lkb_humanoid_type); }

// Pushes an entry of a list, which must be a table, and gives its index.
static int push_entry(lua_State *L, int list, int i) {
  lua_rawgeti(L, list, i + 1);
  luaL_checktype(L, -1, LUA_TTABLE);
  return lua_gettop(L);
}

static void read_legs(lua_State *L, lk_scene *scene, lk_skeleton_options *options) {
  int list = lkb_push_field(L, 2, "legs"), count = lkb_check_list(L, list, "legs");
  lk_skeleton_leg *legs = lkb_new_array(L, count, sizeof *legs);
  for (int i = 0; i < count; i++) {
    int table = push_entry(L, list, i);
    lk_skeleton_leg leg = {0};
    lkb_option_node(L, table, "hip", &scene, &leg.hip);
    lkb_option_node(L, table, "knee", &scene, &leg.knee);
    lkb_option_node(L, table, "ankle", &scene, &leg.ankle);
    lkb_option_node(L, table, "toe", &scene, &leg.toe);
    lkb_option_node(L, table, "toe_end", &scene, &leg.toe_end);
    lkb_option_float(L, table, "ankle_height", &leg.ankle_height);
    lkb_option_float(L, table, "toe_height", &leg.toe_height);
    lkb_option_float(L, table, "toe_end_height", &leg.toe_end_height);
    lkb_option_vec3(L, table, "knee_direction", &leg.knee_direction);
    legs[i] = leg;
    lua_settop(L, table - 1);
  }
  options->legs = legs;
  options->leg_count = (size_t)count;
}

static void read_pose(lua_State *L, lk_scene *scene, lk_skeleton_options *options) {
  int list = lkb_push_field(L, 2, "pose"), count = lkb_check_list(L, list, "pose");
  lk_node *nodes = lkb_new_array(L, count, sizeof *nodes);
  lk_transform *transforms = lkb_new_array(L, count, sizeof *transforms);
  for (int i = 0; i < count; i++) {
    int table = push_entry(L, list, i);
    nodes[i] = lkb_required_node(L, table, "node", &scene, "node is missing");
    transforms[i] = lk_node_defaults().transform;
    lkb_option_vec3(L, table, "position", &transforms[i].position);
    lkb_option_quat(L, table, "rotation", &transforms[i].rotation);
    lkb_option_vec3(L, table, "scale", &transforms[i].scale);
    lua_settop(L, table - 1);
  }
  options->posed_nodes = nodes;
  options->posed_transforms = transforms;
  options->posed_count = (size_t)count;
}

// Takes a scene, and a limbik.Description, which the box keeps.
static int new_record(lua_State *L) {
  lk_scene *scene = lkb_check_object(L, 1, &lkb_scene_type, "scene");
  lk_skeleton_options options = lk_skeleton_defaults();
  luaL_checktype(L, 2, LUA_TTABLE);
  int joints = lkb_push_field(L, 2, "joints");
  lkb_check_options(L, joints, lk_role_names);
  for (int role = 0; role < LK_ROLE_COUNT; role++) {
    lkb_option_node(L, joints, lk_role_names[role], &scene, &options.joints[role]);
  }
  read_legs(L, scene, &options);
  read_pose(L, scene, &options);
  options.twist_joints =
      lkb_required_nodes(L, 2, "twist_joints", scene, &options.twist_joint_count);
  lkb_option_vec3(L, 2, "left_elbow_direction", &options.elbow_directions[0]);
  lkb_option_vec3(L, 2, "right_elbow_direction", &options.elbow_directions[1]);
  lkb_option_direction(L, 2, "up", &options.up);
  lkb_option_direction(L, 2, "forward", &options.forward);
  lkb_option_float(L, 2, "floor", &options.floor);
  lkb_new_box(L, &lkb_humanoid_type);
  lk_skeleton *skeleton = NULL;
  lk_error error;
  lkb_check(L, lk_skeleton_create(scene, &options, &skeleton, &error), &error);
  lkb_adopt(L, skeleton);
  lua_pushvalue(L, 2);
  lkb_set_kept(L, -2, "description");
  return 1;
}

static int description_of(lua_State *L) {
  check_self(L);
  lkb_get_kept(L, 1, "description");
  return 1;
}

static int list_roles(lua_State *L) {
  lua_createtable(L, LK_ROLE_COUNT, 0);
  for (int role = 0; role < LK_ROLE_COUNT; role++) {
    lua_pushstring(L, lk_role_names[role]);
    lua_rawseti(L, -2, role + 1);
  }
  return 1;
}

static int joint(lua_State *L) {
  const lk_skeleton *skeleton = check_self(L);
  lk_node node = skeleton->options.joints[lkb_check_choice(L, 2, "role", lk_role_names)];
  lkb_push_node(L, skeleton->scene, scene_has(skeleton->scene, node) ? node : (lk_node){0, 0});
  return 1;
}

static int get_scene(lua_State *L) {
  lkb_push_object(L, &lkb_scene_type, check_self(L)->scene);
  return 1;
}

static const luaL_Reg methods[] = {{"joint", joint}, {NULL, NULL}};
static const luaL_Reg properties[] = {{"scene", get_scene}, {NULL, NULL}};

const lkb_type lkb_humanoid_type = {
    .name = "humanoid", .methods = methods, .properties = properties};

void lkb_open_humanoid(lua_State *L) {
  static const luaL_Reg natives[] = {{"skeleton_record", new_record},
                                     {"description_of", description_of},
                                     {"roles", list_roles},
                                     {NULL, NULL}};
  lkb_define_type(L, &lkb_humanoid_type);
  lkb_export_private(L, natives);
}

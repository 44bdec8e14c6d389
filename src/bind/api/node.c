#include "bind/bind.h"
#include "scene/scene.h"

// Scripts make these calls for every joint of every frame, so the common case is inline.
static inline lk_scene *check_self(lua_State *L, lk_node *node) {
  const lkb_handle *handle = lkb_to_handle(L, 1);
  lk_scene *scene = handle ? handle->scene->object : NULL;
  if (scene && scene_has(scene, handle->node)) {
    *node = handle->node;
    return scene;
  }
  scene = NULL;
  *node = lkb_check_node(L, 1, "self", &scene);
  return scene;
}

static int position(lua_State *L) {
  lk_node node;
  const lk_scene *scene = check_self(L, &node);
  return lkb_push_vec3(L, blocks_position(scene->local, node_slot(node)));
}

static int rotation(lua_State *L) {
  lk_node node;
  const lk_scene *scene = check_self(L, &node);
  return lkb_push_quat(L, blocks_rotation(scene->local, node_slot(node)));
}

static int scale(lua_State *L) {
  lk_node node;
  const lk_scene *scene = check_self(L, &node);
  return lkb_push_vec3(L, blocks_scale(scene->local, node_slot(node)));
}

static int world_position(lua_State *L) {
  lk_node node;
  lk_scene *scene = check_self(L, &node);
  return lkb_push_vec3(L, scene_world_position(scene, node_slot(node)));
}

static int world_rotation(lua_State *L) {
  lk_node node;
  lk_scene *scene = check_self(L, &node);
  return lkb_push_quat(L, lk_scene_world_rotation(scene, node_slot(node)));
}

typedef lk_status vector_setter(lk_scene *scene, lk_node node, lk_space space, lk_vec3 value,
                                lk_error *error);

static inline int set_vector(lua_State *L, const char *what, vector_setter *set, lk_space space) {
  lk_node node;
  lk_error error;
  lk_scene *scene = check_self(L, &node);
  lk_vec3 value = lkb_take_vec3(L, &(int){2}, what);
  lkb_check(L, set(scene, node, space, value, &error), &error);
  return 0;
}

static lk_status set_local_scale(lk_scene *scene, lk_node node, lk_space space, lk_vec3 value,
                                 lk_error *error) {
  (void)space;
  return lk_node_set_scale(scene, node, value, error);
}

static int set_position(lua_State *L) {
  return set_vector(L, "position", lk_node_set_position, LK_LOCAL);
}

static int set_world_position(lua_State *L) {
  return set_vector(L, "position", lk_node_set_position, LK_WORLD);
}

static int set_scale(lua_State *L) { return set_vector(L, "scale", set_local_scale, LK_LOCAL); }

static inline int set_rotation_in(lua_State *L, lk_space space) {
  lk_node node;
  lk_error error;
  lk_scene *scene = check_self(L, &node);
  lk_quat value = lkb_take_quat(L, &(int){2}, "rotation");
  lkb_check(L, lk_node_set_rotation(scene, node, space, value, &error), &error);
  return 0;
}

static int set_rotation(lua_State *L) { return set_rotation_in(L, LK_LOCAL); }
static int set_world_rotation(lua_State *L) { return set_rotation_in(L, LK_WORLD); }

static int rotate(lua_State *L) {
  lk_node node;
  lk_error error;
  int next = 2;
  lk_scene *scene = check_self(L, &node);
  lk_vec3 axis = lkb_take_vec3(L, &next, "axis");
  lkb_check(L, lk_node_rotate(scene, node, axis, lkb_check_float(L, next, "angle"), &error),
            &error);
  return 0;
}

static int world_matrix(lua_State *L) {
  lk_node node;
  lk_error error;
  lk_scene *scene = check_self(L, &node);
  lkb_floats out = lkb_begin_output(L, 2, "out", 16);
  lkb_check(L, lk_node_world_matrix(scene, node, out.data, &error), &error);
  lkb_end_output(L, &out);
  return 1;
}

static int convert(lua_State *L, lk_vector_kind kind, bool to_local) {
  static const char *const names[] = {"point", "vector", "direction"};
  lk_node node;
  lk_error error;
  lk_scene *scene = check_self(L, &node);
  lk_vec3 value = lkb_take_vec3(L, &(int){2}, names[kind]);
  lk_status status = (to_local ? lk_node_inverse_transform
                               : lk_node_transform)(scene, node, kind, value, &value, &error);
  lkb_check(L, status, &error);
  return lkb_push_vec3(L, value);
}

static int transform_point(lua_State *L) { return convert(L, LK_POINT, false); }
static int transform_vector(lua_State *L) { return convert(L, LK_VECTOR, false); }
static int transform_direction(lua_State *L) { return convert(L, LK_DIRECTION, false); }
static int inverse_transform_point(lua_State *L) { return convert(L, LK_POINT, true); }
static int inverse_transform_vector(lua_State *L) { return convert(L, LK_VECTOR, true); }
static int inverse_transform_direction(lua_State *L) { return convert(L, LK_DIRECTION, true); }

static int version(lua_State *L) {
  lk_node node;
  lk_error error;
  uint32_t number = 0;
  lk_scene *scene = check_self(L, &node);
  lkb_check(L, lk_node_version(scene, node, &number, &error), &error);
  lua_pushinteger(L, (lua_Integer)number);
  return 1;
}

static int name(lua_State *L) {
  lk_node node;
  const lk_scene *scene = check_self(L, &node);
  lkb_push_name(L, scene, node);
  return 1;
}

static int scene_of(lua_State *L) {
  lk_node node;
  lkb_push_object(L, &lkb_scene_type, check_self(L, &node));
  return 1;
}

static int parent(lua_State *L) {
  lk_node node;
  lk_scene *scene = check_self(L, &node);
  lkb_push_node(L, scene, lk_node_parent(scene, node));
  return 1;
}

static int children(lua_State *L) {
  lk_node node;
  lk_scene *scene = check_self(L, &node);
  lua_newtable(L);
  int count = 0;
  for (lk_node child = lk_node_first_child(scene, node); !node_is_none(child);
       child = lk_node_next_sibling(scene, child)) {
    lkb_push_node(L, scene, child);
    lua_rawseti(L, -2, ++count);
  }
  return 1;
}

static int set_parent(lua_State *L) {
  lk_node node, above = {0, 0};
  lk_error error;
  lk_scene *scene = check_self(L, &node);
  if (!lua_isnoneornil(L, 2)) {
    above = lkb_check_node(L, 2, "parent", &scene);
  }
  bool keep_world = !lua_isnoneornil(L, 3) && lkb_check_boolean(L, 3, "keep_world");
  lkb_check(L, lk_node_set_parent(scene, node, above, keep_world, &error), &error);
  return 0;
}

static int destroy(lua_State *L) {
  lk_node node;
  lk_error error;
  lk_scene *scene = check_self(L, &node);
  lkb_check(L, lk_node_destroy(scene, node, &error), &error);
  return 0;
}

// NULL when the node is gone.
static const lk_scene *scene_if_alive(lua_State *L, lk_node *node) {
  const lkb_handle *handle = lkb_to_handle(L, 1);
  if (!handle) {
    lkb_fail_type(L, 1, "self", "node");
  }
  const lk_scene *scene = handle->scene->object;
  *node = handle->node;
  return scene && scene_has(scene, *node) ? scene : NULL;
}

static int exists(lua_State *L) {
  lk_node node;
  lua_pushboolean(L, scene_if_alive(L, &node) != NULL);
  return 1;
}

static int describe(lua_State *L) {
  lk_node node;
  const lk_scene *scene = scene_if_alive(L, &node);
  if (scene) {
    lkb_push_name(L, scene, node);
  } else {
    lua_pushliteral(L, "(destroyed)");
  }
  if (lua_isnil(L, -1)) {
    lua_pushfstring(L, "%p", lua_topointer(L, 1));
  }
  lua_pushfstring(L, "limbik.node: %s", lua_tostring(L, -1));
  return 1;
}

static const luaL_Reg methods[] = {
    {"position", position},
    {"rotation", rotation},
    {"scale", scale},
    {"set_position", set_position},
    {"set_rotation", set_rotation},
    {"set_scale", set_scale},
    {"world_position", world_position},
    {"world_rotation", world_rotation},
    {"set_world_position", set_world_position},
    {"set_world_rotation", set_world_rotation},
    {"world_matrix", world_matrix},
    {"rotate", rotate},
    {"transform_point", transform_point},
    {"transform_vector", transform_vector},
    {"transform_direction", transform_direction},
    {"inverse_transform_point", inverse_transform_point},
    {"inverse_transform_vector", inverse_transform_vector},
    {"inverse_transform_direction", inverse_transform_direction},
    {"version", version},
    {"name", name},
    {"scene", scene_of},
    {"parent", parent},
    {"children", children},
    {"set_parent", set_parent},
    {"destroy", destroy},
    {"exists", exists},
    {NULL, NULL},
};

static const luaL_Reg metamethods[] = {{"__tostring", describe}, {NULL, NULL}};

const lkb_type lkb_node_type = {"node", methods, NULL, metamethods, true};

void lkb_open_node(lua_State *L) { lkb_define_type(L, &lkb_node_type); }

// ik.twist.
#include "limbik/twist.h"

#include "bind/bind.h"

static const lkb_type twist_type;

static lk_twist *check_self(lua_State *L) { return lkb_check_self(L, &twist_type); }

// The storage of the joints and the shares stays on the stack.
static void read_joints(lua_State *L, lk_scene *scene, lk_twist_options *options) {
  if (!lkb_push_option(L, 1, "joints")) {
    lkb_fail(L, "joints, the list of those that share the twist, is missing");
  }
  options->joints =
      lkb_check_nodes(L, lua_gettop(L), "joints", "each of joints", &scene, &options->joint_count);
  if (lkb_push_option(L, 1, "shares")) {
    int count = (int)options->joint_count;
    int shares = lkb_check_list(L, -1, "shares");
    if (shares != count) {
      lkb_fail(L, "shares must have %d entries, one for each joint, got %d", count, shares);
    }
    options->shares = lkb_check_floats(L, lua_gettop(L), "shares", (size_t)count);
  }
}

static int new_twist(lua_State *L) {
  static const char *const keys[] = {"tip", "joints", "shares", "weight", NULL};
  lkb_check_options(L, 1, keys);
  lk_twist_options options = lk_twist_defaults();
  lk_scene *scene = NULL;
  options.tip =
      lkb_required_node(L, 1, "tip", &scene, "tip, the joint whose twist is spread, is missing");
  lkb_option_float(L, 1, "weight", &options.weight);
  read_joints(L, scene, &options);
  lkb_new_box(L, &twist_type);
  lk_twist *twist = NULL;
  lk_error error;
  lkb_check(L, lk_twist_create(scene, &options, &twist, &error), &error);
  lkb_adopt(L, twist);
  return 1;
}

static int solve(lua_State *L) {
  float angle;
  lk_error error;
  lkb_check(L, lk_twist_solve(check_self(L), &angle, &error), &error);
  lua_pushnumber(L, angle);
  return 1;
}

static int set(lua_State *L) {
  static const char *const keys[] = {"weight", NULL};
  lk_twist *twist = check_self(L);
  lkb_check_options(L, 2, keys);
  float weight;
  lk_error error;
  if (lkb_option_float(L, 2, "weight", &weight)) {
    lkb_check(L, lk_twist_set_weight(twist, weight, &error), &error);
  }
  return 0;
}

static const luaL_Reg methods[] = {{"solve", solve}, {"set", set}, {NULL, NULL}};
static const lkb_type twist_type = {.name = "twist", .methods = methods};

void lkb_open_twist(lua_State *L) {
  lkb_define_type(L, &twist_type);
  lkb_export(L, (const luaL_Reg[]){{"twist", new_twist}, {NULL, NULL}});
}

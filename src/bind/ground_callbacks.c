#include "bind/ground_callbacks.h"

#include "bind/bind.h"
#include "ground/ground.h"

#include <string.h>

// One call of a ground's Lua function.
typedef struct query {
  const lk_ground *ground;
  lk_scene *scene;
  const lk_ray *ray;
  lk_hit *hit;
} query;

// A point, a normal and a platform.
enum { MAX_RESULTS = 7 };

// Returns the stack index of the first result.
static int call_function(lua_State *L, int arguments) {
  int first = lua_gettop(L) - arguments;
  lua_call(L, arguments, MAX_RESULTS);
  return first;
}

static void read_normal_and_platform(lua_State *L, int index, const query *asked) {
  if (lua_isnil(L, index)) {
    index++;
  } else if (!lkb_to_handle(L, index)) {
    asked->hit->normal = lkb_take_vec3(L, &index, "the ground's normal");
  }
  if (lua_toboolean(L, index)) {
    lk_scene *scene = NULL;
    asked->hit->platform = lkb_check_node(L, index, "the ground's platform", &scene);
    if (asked->scene && scene->lineage != asked->scene->lineage) {
      lkb_fail(L, "the ground's platform belongs to another scene");
    }
  }
  asked->hit->found = true;
}

static void ask_height(lua_State *L, void *data) {
  const query *asked = data;
  lk_vec3 place = ground_to_y_up(asked->ground, asked->hit->point);
  lua_pushvalue(L, 1);
  lua_pushnumber(L, place.x);
  lua_pushnumber(L, place.z);
  int index = call_function(L, 2);
  if (lua_toboolean(L, index)) {
    place.y = lkb_check_float(L, index, "the ground's height");
    asked->hit->point = ground_from_y_up(asked->ground, place);
    read_normal_and_platform(L, index + 1, asked);
  }
}

static void ask_raycast(lua_State *L, void *data) {
  const query *asked = data;
  lua_pushvalue(L, 1);
  lkb_push_vec3(L, asked->ray->origin);
  lkb_push_vec3(L, asked->ray->direction);
  lua_pushnumber(L, asked->ray->length);
  int index = call_function(L, 7);
  if (lua_toboolean(L, index)) {
    asked->hit->point = lkb_take_vec3(L, &index, "the point that the ray hit");
    read_normal_and_platform(L, index, asked);
  }
}

lk_status lkb_ask_height(void *user, const lk_ground *ground, lk_scene *scene, lk_hit *hit,
                         lk_error *error) {
  query asked = {ground, scene, NULL, hit};
  return lkb_call_back(user, ground, "function", ask_height, &asked, error);
}

lk_status lkb_ask_raycast(void *user, const lk_ground *ground, lk_scene *scene, const lk_ray *ray,
                          lk_hit *hit, lk_error *error) {
  query asked = {ground, scene, ray, hit};
  return lkb_call_back(user, ground, "function", ask_raycast, &asked, error);
}

typedef struct batch {
  const lk_ray *rays;
  lk_hit *hits;
  size_t count;
} batch;

enum { RAY_FLOATS = 7, HIT_FLOATS = 7 };
_Static_assert(sizeof(lk_ray) == RAY_FLOATS * sizeof(float), "rays are copied whole");

// Pushes the buffer that the ground keeps under `key`, and takes it from there, so that a call
// made from inside this one gets another.
static float *take_buffer(lua_State *L, int ground, const char *key, size_t count) {
  lkb_get_kept(L, ground, key);
  lkb_buffer *buffer = lkb_to_object(L, -1, &lkb_buffer_type);
  if (!buffer || buffer->count < count) {
    lua_pop(L, 1);
    buffer = lkb_push_buffer(L, count + count / 2);
  }
  lua_pushnil(L);
  lkb_set_kept(L, ground, key);
  return buffer->data;
}

static void ask_batch(lua_State *L, void *data) {
  enum { FUNCTION = 1, GROUND, RAYS, HITS };
  const batch *asked = data;
  memcpy(take_buffer(L, GROUND, "rays", asked->count * RAY_FLOATS), asked->rays,
         asked->count * sizeof(lk_ray));
  memset(take_buffer(L, GROUND, "hits", asked->count * HIT_FLOATS), 0,
         asked->count * HIT_FLOATS * sizeof(float));
  lua_pushvalue(L, FUNCTION);
  lua_pushvalue(L, RAYS);
  lua_pushvalue(L, HITS);
  lua_pushinteger(L, (lua_Integer)asked->count);
  lua_call(L, 3, 0);
  const float *from = lkb_check_floats(L, HITS, "hits", asked->count * HIT_FLOATS);
  for (size_t i = 0; i < asked->count; i++, from += HIT_FLOATS) {
    if (from[0] != 0) {
      asked->hits[i] = (lk_hit){.found = true,
                                .point = {from[1], from[2], from[3]},
                                .normal = {from[4], from[5], from[6]}};
    }
  }
  lua_settop(L, HITS);
  lkb_set_kept(L, GROUND, "hits");
  lkb_set_kept(L, GROUND, "rays");
}

lk_status lkb_ask_raycast_batch(void *user, const lk_ground *ground, const lk_ray *rays,
                                lk_hit *hits, size_t count, lk_error *error) {
  batch asked = {rays, hits, count};
  return lkb_call_back(user, ground, "function", ask_batch, &asked, error);
}

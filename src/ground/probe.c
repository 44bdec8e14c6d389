// Finding a ground's surface.
#include "ground/ray_cache.h"

#include <string.h>

static lk_vec3 slope_normal(const lk_ground *ground, float along, float across) {
  return ground_from_y_up(ground, v3(-along, 1, -across));
}

static void probe_plane(const lk_ground *ground, const lk_probe *probe, lk_hit *hit) {
  float facing = v3_dot(ground->normal, probe->up);
  float depth = v3_dot(ground->normal, v3_sub(ground->point, probe->point));
  if (facing > 0) {
    hit->found = true;
    hit->point = v3_add_scaled(probe->point, probe->up, depth / facing);
    hit->normal = ground->normal;
  }
}

static void probe_heightfield(const lk_ground *ground, const lk_probe *probe, lk_hit *hit) {
  const lk_heightfield *field = &ground->field;
  lk_vec3 place = ground_to_y_up(ground, probe->point);
  lk_vec3 origin = ground_to_y_up(ground, field->origin);
  float u = (place.x - origin.x) / field->spacing[0];
  float v = (place.z - origin.z) / field->spacing[1];
  int32_t last_column = (int32_t)field->columns - 1;
  int32_t last_row = (int32_t)field->rows - 1;
  if (!(u >= 0 && v >= 0 && u <= (float)last_column && v <= (float)last_row)) {
    return;
  }
  int32_t column = (int32_t)u < last_column ? (int32_t)u : last_column - 1;
  int32_t row = (int32_t)v < last_row ? (int32_t)v : last_row - 1;
  u -= (float)column;
  v -= (float)row;

  const float *first = field->heights + (size_t)row * field->columns + column;
  const float *second = first + field->columns;
  float first_rise = first[1] - first[0];
  float second_rise = second[1] - second[0];
  float on_first = first[0] + first_rise * u;
  float across = second[0] + second_rise * u - on_first;
  float along = first_rise + (second_rise - first_rise) * v;
  place.y = origin.y + on_first + across * v;
  hit->found = isfinite(place.y);
  hit->point = ground_from_y_up(ground, place);
  hit->normal = slope_normal(ground, along / field->spacing[0], across / field->spacing[1]);
}

static lk_status check_answer(const lk_hit *hit, lk_error *error) {
  if (hit->found && !(v3_is_finite(hit->point) && v3_is_finite(hit->normal))) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT,
                   "the ground's callback gave a point or normal that is not finite");
  }
  return LK_OK;
}

static void lock(lk_scene *scene, bool locked) {
  if (scene) {
    scene->locks = locked ? scene->locks + 1 : scene->locks - 1;
  }
}

static lk_status call_height(const lk_ground *ground, lk_scene *scene, lk_vec3 place, lk_hit *hit,
                             lk_error *error) {
  *hit = (lk_hit){.point = place};
  lock(scene, true);
  lk_status status = ground->height(ground->user, ground, scene, hit, error);
  lock(scene, false);
  return status == LK_OK ? check_answer(hit, error) : status;
}

// The rise over `step`, as a slope; 0 beside a hole.
static lk_status measure_slope(const lk_ground *ground, lk_scene *scene, lk_vec3 from, lk_vec3 step,
                               float *slope, lk_error *error) {
  lk_vec3 place = v3_add(from, ground_from_y_up(ground, step));
  float run = v3_distance(place, from);
  lk_hit beside;
  LK_TRY(call_height(ground, scene, place, &beside, error));
  *slope = beside.found && run > 0 ? ground_to_y_up(ground, v3_sub(beside.point, from)).y / run : 0;
  return LK_OK;
}

static lk_status probe_height(const lk_ground *ground, lk_scene *scene, const lk_probe *probe,
                              lk_hit *hit, lk_error *error) {
  LK_TRY(call_height(ground, scene, probe->point, hit, error));
  if (!hit->found || v3_dot(hit->normal, hit->normal) > 0) {
    return LK_OK;
  }
  float along = 0;
  float across = 0;
  if (probe->slope_span > 0) {
    LK_TRY(measure_slope(ground, scene, hit->point, v3(probe->slope_span, 0, 0), &along, error));
    LK_TRY(measure_slope(ground, scene, hit->point, v3(0, 0, probe->slope_span), &across, error));
  }
  hit->normal = slope_normal(ground, along, across);
  return LK_OK;
}

lk_status lk_ground_cast_batch(const lk_ground *ground, const lk_ray *rays, lk_hit *hits,
                               size_t count, lk_error *error) {
  memset(hits, 0, count * sizeof *hits);
  LK_TRY(ground->raycast_batch(ground->user, ground, rays, hits, count, error));
  for (size_t i = 0; i < count; i++) {
    hits[i].platform = (lk_node){0, 0};
    LK_TRY(check_answer(&hits[i], error));
  }
  return LK_OK;
}

static lk_status probe_raycast(const lk_ground *ground, lk_scene *scene, const lk_probe *probe,
                               lk_hit *hit, lk_error *error) {
  lk_ray ray = {v3_add_scaled(probe->point, probe->up, probe->above), v3_scale(probe->up, -1),
                probe->above + probe->below};
  if (scene && ground_is_cached(ground, scene)) {
    lk_ray_cache_look_up(scene->rays, ground, &ray, hit);
    return LK_OK;
  }
  lock(scene, true);
  lk_status status = ground_is_batched(ground)
                         ? lk_ground_cast_batch(ground, &ray, hit, 1, error)
                         : ground->raycast(ground->user, ground, scene, &ray, hit, error);
  lock(scene, false);
  return status == LK_OK ? check_answer(hit, error) : status;
}

// In the ground's own space, with a normal of any length.
static inline lk_status probe_surface(const lk_ground *ground, lk_scene *scene,
                                      const lk_probe *probe, lk_hit *hit, lk_error *error) {
  switch (ground->kind) {
  case LK_GROUND_PLANE:
    probe_plane(ground, probe, hit);
    return LK_OK;
  case LK_GROUND_HEIGHTFIELD:
    probe_heightfield(ground, probe, hit);
    return LK_OK;
  case LK_GROUND_HEIGHT:
    return probe_height(ground, scene, probe, hit, error);
  default:
    return probe_raycast(ground, scene, probe, hit, error);
  }
}

static lk_status probe_under_node(const lk_ground *ground, lk_scene *scene, const lk_probe *probe,
                                  lk_hit *hit, lk_error *error) {
  LK_TRY(scene_check(scene, ground->node, "the ground's node", error));
  lk_matrix world = *scene_world(scene, node_slot(ground->node));
  lk_matrix inverse;
  if (!lk_matrix_invert(&world, &inverse)) {
    return LK_OK;
  }
  lk_probe local = *probe;
  local.point = matrix_point(&inverse, probe->point);
  local.up = matrix_vector(&inverse, probe->up);
  local.slope_span *= v3_length(local.up);
  LK_TRY(probe_surface(ground, scene, &local, hit, error));

  // Normals take the inverse's transpose.
  hit->normal = v3(v3_dot(matrix_column(&inverse, 0), hit->normal),
                   v3_dot(matrix_column(&inverse, 1), hit->normal),
                   v3_dot(matrix_column(&inverse, 2), hit->normal));
  hit->point = matrix_point(&world, hit->point);
  if (node_is_none(hit->platform)) {
    hit->platform = ground->node;
  }
  return LK_OK;
}

lk_status lk_ground_probe(const lk_ground *ground, lk_scene *scene, const lk_probe *probe,
                          lk_hit *hit, lk_error *error) {
  *hit = (lk_hit){0};
  if (!v3_is_finite(probe->point)) {
    return LK_OK;
  }
  LK_TRY(ground->scene ? probe_under_node(ground, scene, probe, hit, error)
                       : probe_surface(ground, scene, probe, hit, error));
  float depth = v3_dot(v3_sub(probe->point, hit->point), probe->up);
  bool in_range = ground->kind == LK_GROUND_RAYCAST || depth <= probe->below;
  hit->found = hit->found && in_range && isfinite(depth);
  hit->normal = v3_is_finite(hit->normal) ? v3_normalize_or(hit->normal, probe->up) : probe->up;
  if (!node_is_none(hit->platform) && !(scene && scene_has(scene, hit->platform))) {
    hit->platform = (lk_node){0, 0};
  }
  return LK_OK;
}

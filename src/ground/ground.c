// Making grounds.
#include "ground/ground.h"

static void destroy(void *object) {
  lk_ground *ground = object;
  lk_release(ground->scene);
  lk_free(lk_allocator_of(ground), (void *)ground->field.heights);
}

static const lk_class ground_class = {.name = "ground", .destroy = destroy};

static lk_status create(const lk_allocator *allocator, lk_ground_kind kind,
                        const lk_ground_options *options, lk_ground **out, lk_error *error) {
  lk_ground_options chosen = options ? *options : (lk_ground_options){0};
  bool has_node = !node_is_none(chosen.node);
  if (has_node && kind == LK_GROUND_RAYCAST) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "a ray cast is in world space and takes no node");
  }
  if (has_node && !chosen.scene) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "the ground's node needs its scene");
  }
  if (has_node) {
    LK_TRY(scene_check(chosen.scene, chosen.node, "the ground's node", error));
  }
  lk_ground *ground = lk_object_create(allocator, &ground_class, sizeof *ground);
  if (!ground) {
    return LK_OUT_OF_MEMORY(error);
  }
  ground->kind = kind;
  ground->up = chosen.z_up ? v3(0, 0, 1) : v3(0, 1, 0);
  ground->vertical = chosen.z_up ? 2 : 1;
  if (has_node) {
    lk_retain(chosen.scene);
    ground->scene = chosen.scene;
    ground->node = chosen.node;
  }
  *out = ground;
  return LK_OK;
}

lk_status lk_ground_create_plane(const lk_allocator *allocator, lk_vec3 point, lk_vec3 normal,
                                 const lk_ground_options *options, lk_ground **out,
                                 lk_error *error) {
  if (!v3_is_finite(point) || !v3_is_finite(normal)) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "a plane's point and normal must be finite");
  }
  normal = v3_normalize_or(normal, v3(0, 0, 0));
  if (v3_dot(normal, normal) == 0) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "normal must not be zero");
  }
  LK_TRY(create(allocator, LK_GROUND_PLANE, options, out, error));
  (*out)->point = point;
  (*out)->normal = normal;
  return LK_OK;
}

// Beyond this a float no longer tells one cell from the next.
enum { MAX_SAMPLES_ACROSS = 1 << 22 };

static lk_status check_field(const lk_heightfield *field, lk_error *error) {
  if (!field->heights || field->columns < 2 || field->rows < 2 ||
      field->columns > MAX_SAMPLES_ACROSS || field->rows > MAX_SAMPLES_ACROSS ||
      field->rows > SIZE_MAX / field->columns) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT,
                   "a heightfield needs 2 to %d columns and rows of heights, got %lu by %lu",
                   MAX_SAMPLES_ACROSS, (unsigned long)field->columns, (unsigned long)field->rows);
  }
  for (int axis = 0; axis < 2; axis++) {
    if (!(field->spacing[axis] > 0) || !isfinite(field->spacing[axis])) {
      return LK_FAIL(error, LK_ERROR_ARGUMENT, "spacing must be above 0, got %g",
                     field->spacing[axis]);
    }
  }
  if (!v3_is_finite(field->origin)) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "origin must be finite");
  }
  return LK_OK;
}

lk_status lk_ground_create_heightfield(const lk_allocator *allocator, const lk_heightfield *field,
                                       const lk_ground_options *options, lk_ground **out,
                                       lk_error *error) {
  LK_TRY(check_field(field, error));
  lk_ground *ground = NULL;
  LK_TRY(create(allocator, LK_GROUND_HEIGHTFIELD, options, &ground, error));
  ground->field = *field;
  ground->field.heights = lk_duplicate(lk_allocator_of(ground), field->heights,
                                       field->columns * field->rows, sizeof(float));
  if (!ground->field.heights) {
    lk_release(ground);
    return LK_OUT_OF_MEMORY(error);
  }
  *out = ground;
  return LK_OK;
}

lk_status lk_ground_create_height(const lk_allocator *allocator, lk_height_callback callback,
                                  void *user, const lk_ground_options *options, lk_ground **out,
                                  lk_error *error) {
  if (!callback) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "the height callback is missing");
  }
  LK_TRY(create(allocator, LK_GROUND_HEIGHT, options, out, error));
  (*out)->height = callback;
  (*out)->user = user;
  return LK_OK;
}

lk_status lk_ground_create_raycast(const lk_allocator *allocator, lk_raycast_callback callback,
                                   void *user, const lk_ground_options *options, lk_ground **out,
                                   lk_error *error) {
  if (!callback) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "the ray cast callback is missing");
  }
  LK_TRY(create(allocator, LK_GROUND_RAYCAST, options, out, error));
  (*out)->raycast = callback;
  (*out)->user = user;
  return LK_OK;
}

lk_status lk_ground_create_raycast_batch(const lk_allocator *allocator,
                                         lk_raycast_batch_callback callback, void *user,
                                         const lk_ground_options *options, lk_ground **out,
                                         lk_error *error) {
  if (!callback) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "the ray cast callback is missing");
  }
  LK_TRY(create(allocator, LK_GROUND_RAYCAST, options, out, error));
  (*out)->raycast_batch = callback;
  (*out)->user = user;
  return LK_OK;
}

lk_status lk_ground_set_up(lk_ground *ground, lk_vec3 up, lk_error *error) {
  if (!v3_is_finite(up) || (up.x != 0) + (up.y != 0) + (up.z != 0) != 1) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT,
                   "up must lie along an axis; a node can tilt the ground");
  }
  ground->vertical = up.x != 0 ? 0 : up.y != 0 ? 1 : 2;
  float sign = up.x + up.y + up.z < 0 ? -1 : 1;
  ground->up = v3(up.x != 0 ? sign : 0, up.y != 0 ? sign : 0, up.z != 0 ? sign : 0);
  return LK_OK;
}

lk_status lk_ground_check_scene(const lk_ground *ground, const lk_scene *scene, lk_error *error) {
  if (ground && ground->scene && ground->scene->lineage != scene->lineage) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "the ground's node belongs to another scene");
  }
  return LK_OK;
}

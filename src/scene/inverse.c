// From the world into a node's space.
#include "scene/scene.h"

// Below this, rounding in a world matrix would cost its inverse more than two digits.
#define LEAST_SQUARENESS 0.01F

static void rotate_back(lk_quat q, double v[3]) {
  double x = -q.x, y = -q.y, z = -q.z, w = q.w, factor = 2 / (x * x + y * y + z * z + w * w);
  double a = factor * (y * v[2] - z * v[1]), b = factor * (z * v[0] - x * v[2]);
  double c = factor * (x * v[1] - y * v[0]);
  v[0] += w * a + y * c - z * b;
  v[1] += w * b + z * a - x * c;
  v[2] += w * c + x * b - y * a;
}

// Undoes each local transform from the root down, in doubles.
static lk_status undo_each(lk_scene *scene, int32_t slot, bool is_point, lk_vec3 value,
                           lk_vec3 *out, lk_error *error) {
  int32_t top = LK_NO_SLOT;
  for (; slot != LK_NO_SLOT; slot = scene_parent(scene, slot)) {
    scene->path[slot] = top;
    top = slot;
  }
  double v[3] = {value.x, value.y, value.z};
  for (slot = top; slot != LK_NO_SLOT; slot = scene->path[slot]) {
    lk_transform local = blocks_transform(scene->local, slot);
    lk_vec3 scale = local.scale, origin = is_point ? local.position : v3(0, 0, 0);
    if (scale.x == 0 || scale.y == 0 || scale.z == 0) {
      return LK_FAIL(error, LK_ERROR_STATE,
                     "node '%s' has a zero scale, (%g, %g, %g), which cannot be inverted",
                     scene_label(scene, slot), scale.x, scale.y, scale.z);
    }
    double moved[3] = {v[0] - origin.x, v[1] - origin.y, v[2] - origin.z};
    rotate_back(local.rotation, moved);
    v[0] = moved[0] / scale.x;
    v[1] = moved[1] / scale.y;
    v[2] = moved[2] / scale.z;
  }
  *out = v3((float)v[0], (float)v[1], (float)v[2]);
  if (!v3_is_finite(*out)) {
    return LK_FAIL(error, LK_ERROR_STATE, "the scale is too near zero to invert");
  }
  return LK_OK;
}

lk_status lk_scene_to_local(lk_scene *scene, int32_t slot, lk_vector_kind kind, lk_vec3 value,
                            lk_vec3 *out, lk_error *error) {
  if (kind == LK_DIRECTION) {
    *out = quat_rotate(quat_conjugate(lk_scene_world_rotation(scene, slot)), value);
    return LK_OK;
  }
  const lk_matrix *world = scene_world(scene, slot);
  if (lk_matrix_squareness(world) > LEAST_SQUARENESS &&
      (kind == LK_POINT ? lk_matrix_inverse_point : lk_matrix_inverse_vector)(world, value, out)) {
    return LK_OK;
  }
  return undo_each(scene, slot, kind == LK_POINT, value, out, error);
}

// Composing, decomposing and inverting affine matrices.
#include "math/matrix.h"

#include "math/wide_geometry.h"

#include <cglm/affine-mat.h>
#include <cglm/mat3.h>

const lk_matrix lk_matrix_identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

static void set_column(lk_matrix *m, int column, lk_vec3 v) {
  glm_vec4((vec3){v.x, v.y, v.z}, column == 3 ? 1 : 0, m->columns[column]);
}

void lk_matrix_compose(const lk_transform *transform, lk_matrix *out) {
  lk_quat q = transform->rotation;
  lk_vec3 scale = transform->scale;
  wide_vec3 basis[3];
  wquat_basis((wide_quat){q.x, q.y, q.z, q.w}, (wide_vec3){scale.x, scale.y, scale.z}, basis);
  for (int i = 0; i < 3; i++) {
    set_column(out, i, v3(basis[i].x, basis[i].y, basis[i].z));
  }
  set_column(out, 3, transform->position);
}

typedef struct dvec3 {
  double x, y, z;
} dvec3;

static dvec3 dvec3_column(const lk_matrix *m, int column) {
  return (dvec3){m->columns[column][0], m->columns[column][1], m->columns[column][2]};
}

static dvec3 dvec3_cross(dvec3 a, dvec3 b) {
  return (dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static double dvec3_dot(dvec3 a, dvec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static double determinant(const lk_matrix *m) {
  return dvec3_dot(dvec3_column(m, 0), dvec3_cross(dvec3_column(m, 1), dvec3_column(m, 2)));
}

static double column_length(const lk_matrix *m, int column) {
  return sqrt(dvec3_dot(dvec3_column(m, column), dvec3_column(m, column)));
}

float lk_matrix_squareness(const lk_matrix *m) {
  dvec3 x = dvec3_column(m, 0), y = dvec3_column(m, 1), z = dvec3_column(m, 2);
  double box = sqrt(dvec3_dot(x, x) * dvec3_dot(y, y) * dvec3_dot(z, z));
  return box > 0 ? (float)(fabs(determinant(m)) / box) : 0;
}

lk_transform lk_matrix_decompose(const lk_matrix *m) {
  float mirror = determinant(m) < 0 ? -1 : 1;
  float lengths[3];
  lk_vec3 axes[3];
  int longest = 0;
  for (int i = 0; i < 3; i++) {
    lengths[i] = (float)column_length(m, i);
    axes[i] = v3_normalize_or(v3_scale(matrix_column(m, i), i == 0 ? mirror : 1), v3(0, 0, 0));
    longest = lengths[i] > lengths[longest] ? i : longest;
  }
  // Orthonormalise the axes from the longest on, and invent any that a zero scale has lost.
  lk_vec3 *first = &axes[longest], *second = &axes[(longest + 1) % 3];
  lk_vec3 *third = &axes[(longest + 2) % 3];
  *first = v3_normalize_or(*first, v3(1, 0, 0));
  lk_vec3 normal = v3_cross(*first, *second);
  normal = v3_length(normal) > 1e-6F ? normal : v3_reject(*third, *first);
  *third = v3_length(normal) > 1e-6F ? v3_normalize_or(normal, normal) : v3_perpendicular(*first);
  *second = v3_cross(*third, *first);

  mat3 basis;
  versor q;
  for (int i = 0; i < 3; i++) {
    glm_vec3_copy(v3_to_glm(axes[i]).raw, basis[i]);
  }
  glm_mat3_quat(basis, q);
  return (lk_transform){matrix_position(m), quat_normalize((lk_quat){q[0], q[1], q[2], q[3]}),
                        v3(mirror * lengths[0], lengths[1], lengths[2])};
}

void lk_matrix_multiply(const lk_matrix *a, const lk_matrix *b, lk_matrix *out) {
  lk_matrix left = *a, right = *b;
  glm_mul((vec4 *)&left, (vec4 *)&right, (vec4 *)out);
}

// Cramer's rule.
static bool solve(const lk_matrix *m, dvec3 value, lk_vec3 *out) {
  // After rounding, a matrix that a zero scale has flattened may still have this squareness.
  if (!(lk_matrix_squareness(m) > 2e-7F)) {
    return false;
  }
  dvec3 x = dvec3_column(m, 0), y = dvec3_column(m, 1), z = dvec3_column(m, 2);
  double factor = 1 / determinant(m);
  *out = v3((float)(dvec3_dot(value, dvec3_cross(y, z)) * factor),
            (float)(dvec3_dot(value, dvec3_cross(z, x)) * factor),
            (float)(dvec3_dot(value, dvec3_cross(x, y)) * factor));
  return v3_is_finite(*out);
}

bool lk_matrix_inverse_vector(const lk_matrix *m, lk_vec3 vector, lk_vec3 *out) {
  return solve(m, (dvec3){vector.x, vector.y, vector.z}, out);
}

bool lk_matrix_inverse_point(const lk_matrix *m, lk_vec3 point, lk_vec3 *out) {
  dvec3 origin = dvec3_column(m, 3);
  return solve(m, (dvec3){point.x - origin.x, point.y - origin.y, point.z - origin.z}, out);
}

bool lk_matrix_invert(const lk_matrix *m, lk_matrix *out) {
  lk_vec3 columns[4];
  for (int i = 0; i < 3; i++) {
    if (!lk_matrix_inverse_vector(m, matrix_column(&lk_matrix_identity, i), &columns[i])) {
      return false;
    }
  }
  if (!lk_matrix_inverse_point(m, v3(0, 0, 0), &columns[3])) {
    return false;
  }
  for (int i = 0; i < 4; i++) {
    set_column(out, i, columns[i]);
  }
  return true;
}

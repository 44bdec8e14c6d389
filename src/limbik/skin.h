// The joints that deform a mesh, and the matrices that a skinning shader needs.
#ifndef LIMBIK_SKIN_H
#define LIMBIK_SKIN_H

#include "scene.h"

typedef struct lk_skin lk_skin;

// Everything is copied.
typedef struct lk_skin_options {
  const char *name; // NULL for none
  const lk_node *joints;
  size_t joint_count;
  // 16 floats a joint, column-major. NULL binds the mesh in the pose that the scene has now.
  const float *inverse_bind_matrices;
} lk_skin_options;

LK_API lk_skin_options lk_skin_defaults(void);
LK_API lk_status lk_skin_create(lk_scene *scene, const lk_skin_options *options, lk_skin **out,
                                lk_error *error);
// The arrays last as long as the skin.
LK_API lk_skin_options lk_skin_get_options(const lk_skin *skin);
// Borrowed.
LK_API lk_scene *lk_skin_scene(const lk_skin *skin);

// Each joint's world matrix times its inverse bind matrix: 16 floats a joint, column-major.
// `scene` is the skin's own or a clone of it, and `count` the number of joints.
LK_API lk_status lk_skin_matrices(const lk_skin *skin, lk_scene *scene, float *out, size_t count,
                                  lk_error *error);

#endif

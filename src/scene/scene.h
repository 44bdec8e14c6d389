// The scene's internals, for the rest of the core. They name nodes by slot, without checking it.
#pragma once

#include "base/prefetch.h"
#include "limbik/scene.h"
#include "math/isa.h"
#include "math/matrix.h"
#include "scene/topology.h"

// Dirty flags. A flag that is set on a node is also set on all its descendants.
enum { LK_STALE_MATRIX = 1, LK_STALE_ROTATION = 2, LK_STALE = 3 };

// What is kept for a node apart from its matrix, and rarely read.
typedef struct lk_node_cache {
  lk_quat world_rotation;
  uint64_t seen_hash; // of the world matrix, when its version was last asked for
  uint32_t version;
  uint8_t mirrored_axes; // a bit an axis: the product of the scales' signs, own scale included
} lk_node_cache;

enum { LK_MAX_SOLVER_RUNS = 4 };

typedef struct lk_solver_run {
  uint32_t first, last;
} lk_solver_run;

// The solvers on a joint whose `solved_by` is LK_STACKED_SOLVERS. Each above the bottom one takes
// the next number as it is put on top, so a few runs of numbers describe a stack of any depth.
typedef struct lk_solver_stack {
  uint32_t bottom; // as lk_input's `solver`
  uint32_t last_number;
  int run_count;
  lk_solver_run runs[LK_MAX_SOLVER_RUNS];
} lk_solver_stack;

// The solvers that have moved a node, for each coordinate of its position: see scene/input.h.
typedef struct lk_mover_stack {
  float output[3];   // of the top one
  uint8_t movers[3]; // a bit for each
  uint8_t last_bit;  // given to a mover of this node
} lk_mover_stack;

struct lk_scene {
  lk_object object;
  lk_topology *topology;
  lk_block *local;
  lk_matrix *world;
  uint8_t *stale;
  int32_t *path; // scratch: the next node on the way down to one being refreshed
  lk_node_cache *cache;
  lk_solver_stack *stacks;
  lk_mover_stack *movers;
  lk_isa isa;
  uint32_t revision; // changes with the topology, so that steps know when to check their nodes
  uint32_t wiring;   // a step adds 1 when the nodes that it reads or writes change
  // A step adds 1 around the caller's callbacks. The topology cannot change while it is not 0.
  uint32_t locks;
  int32_t capacity;
  uint32_t last_solver;      // as lk_input's `solver`
  lk_object *lineage;        // the same for a scene and all its clones, whose handles agree
  struct lk_ray_cache *rays; // while a crowd's job runs a step: see ground/ray_cache.h
};

static inline bool node_is_none(lk_node node) { return node.generation == 0; }
static inline bool node_equal(lk_node a, lk_node b) {
  return a.index == b.index && a.generation == b.generation;
}
static inline int32_t node_slot(lk_node node) { return (int32_t)node.index; }

static inline bool topology_has(const lk_topology *topology, lk_node node) {
  return node.index < (uint32_t)topology->slot_count && (node.generation & 1) &&
         topology->links[node.index].generation == node.generation;
}

static inline bool scene_has(const lk_scene *scene, lk_node node) {
  return topology_has(scene->topology, node);
}

// `what` names the node's role in the message, such as "tip".
static inline lk_status scene_check(const lk_scene *scene, lk_node node, const char *what,
                                    lk_error *error) {
  if (scene_has(scene, node)) {
    return LK_OK;
  }
  return LK_FAIL(error, LK_ERROR_ARGUMENT, "%s %s", what,
                 node_is_none(node) ? "is missing" : "has been destroyed");
}

static inline lk_node scene_node(const lk_scene *scene, int32_t slot) {
  if (slot == LK_NO_SLOT) {
    return (lk_node){0, 0};
  }
  return (lk_node){(uint32_t)slot, scene->topology->links[slot].generation};
}

static inline int32_t scene_parent(const lk_scene *scene, int32_t slot) {
  return scene->topology->links[slot].parent;
}

// Transforms a point from a node's space to its parent's, with `rotation` in place of the node's.
static inline lk_vec3 point_in_parent(const lk_scene *scene, int32_t slot, lk_quat rotation,
                                      lk_vec3 point) {
  lk_vec3 scaled = v3_mul(point, blocks_scale(scene->local, slot));
  return v3_add(blocks_position(scene->local, slot), quat_rotate(rotation, scaled));
}

// The node's name for a message; never NULL.
static inline const char *scene_label(const lk_scene *scene, int32_t slot) {
  const char *name = scene->topology->names[slot];
  return name ? name : "(unnamed)";
}

// Call before changing `scene->topology`: copies it if shared, and advances `revision`.
lk_status lk_scene_edit(lk_scene *scene, lk_error *error);
// Makes room for one more node in a scene that is being edited.
lk_status lk_scene_reserve_node(lk_scene *scene, lk_error *error);

// Refuses what is not finite, and a zero rotation. Normalises the rotation.
lk_status lk_check_transform(lk_transform *transform, lk_error *error);
lk_status lk_check_rotation(lk_quat *rotation, const char *what, lk_error *error);
lk_status lk_check_vector(lk_vec3 vector, const char *what, lk_error *error);
lk_status lk_check_direction(lk_vec3 vector, const char *what, lk_error *error);
lk_status lk_check_dt(float dt, lk_error *error);

// After writing to `scene->local`, mark the topmost node written, or all of them.
void lk_scene_mark_stale(lk_scene *scene, int32_t slot);
void lk_scene_mark_all_stale(lk_scene *scene);

static inline void scene_touch(lk_scene *scene, int32_t slot) {
  if (scene->stale[slot] != LK_STALE) {
    lk_scene_mark_stale(scene, slot);
  }
}

// Recompute the world matrices of one node and its ancestors, or of all nodes. The second is much
// faster per node. Their results are identical.
void lk_scene_refresh_path(lk_scene *scene, int32_t slot);
void lk_scene_refresh(lk_scene *scene);
// The same, while prefetching about as much memory as one character's update uses.
void lk_scene_refresh_ahead(lk_scene *scene, lk_prefetcher *ahead);

// Identity for LK_NO_SLOT, so that a root's parent needs no special case.
static inline const lk_matrix *scene_world(lk_scene *scene, int32_t slot) {
  if (slot == LK_NO_SLOT) {
    return &lk_matrix_identity;
  }
  if (scene->stale[slot] & LK_STALE_MATRIX) {
    lk_scene_refresh_path(scene, slot);
  }
  return &scene->world[slot];
}

static inline lk_vec3 scene_world_position(lk_scene *scene, int32_t slot) {
  return matrix_position(scene_world(scene, slot));
}

// The product of the local rotations, each mirrored by any negative scales of its ancestors.
lk_quat lk_scene_world_rotation(lk_scene *scene, int32_t slot);
// 1 or -1 for each axis. Under uniform scales, world matrix = world rotation * signs * size.
lk_vec3 lk_scene_world_signs(lk_scene *scene, int32_t slot);
// The local rotation that gives a child of `parent` this world rotation.
lk_quat lk_scene_local_rotation(lk_scene *scene, int32_t parent, lk_quat world_rotation);
// From the world into the space of `slot`, which may be LK_NO_SLOT. An error names the zero scale.
lk_status lk_scene_to_local(lk_scene *scene, int32_t slot, lk_vector_kind kind, lk_vec3 value,
                            lk_vec3 *out, lk_error *error);

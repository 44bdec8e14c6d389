// Trees: several effectors that pull on shared joints, such as two hands and two feet on one body.
#ifndef LIMBIK_TREE_H
#define LIMBIK_TREE_H

#include "chain.h"

typedef struct lk_tree lk_tree;

enum { LK_MOST_EFFECTORS = 64 };

typedef struct lk_effector {
  lk_node tip;           // the root or a node below it; fixed for the tree's life
  lk_target target;      // none leaves the effector idle
  lk_target pole;        // the side to which the last two bones above the tip bend
  float weight;          // against the other effectors, where not all can be met; 0 is idle
  float rotation_weight; // 0 to 1: how far the tip takes on a target node's rotation
} lk_effector;

typedef struct lk_joint_stiffness {
  lk_node joint;
  float stiffness; // 0 (free) to 1 (never turns)
} lk_joint_stiffness;

typedef struct lk_tree_options {
  lk_node root;                 // fixed for the tree's life
  const lk_effector *effectors; // copied
  size_t effector_count;
  const lk_joint_stiffness *stiffness; // copied; joints that are not listed are free
  size_t stiffness_count;
  bool move_root; // whether the root may change its position too
  lk_start start;
  float weight; // 0 to 1: how much of the solution replaces the input pose
  int iterations;
  float tolerance; // world units; 0 for 1e-4 of the longest path from the root to a tip
} lk_tree_options;

LK_API lk_effector lk_effector_defaults(void);
LK_API lk_tree_options lk_tree_defaults(void);
LK_API lk_status lk_tree_create(lk_scene *scene, const lk_tree_options *options, lk_tree **out,
                                lk_error *error);
// The arrays are the tree's own, and list every joint's stiffness.
LK_API lk_tree_options lk_tree_get_options(const lk_tree *tree);
LK_API lk_status lk_tree_set_options(lk_tree *tree, const lk_tree_options *options,
                                     lk_error *error);
LK_API lk_status lk_tree_set_effector(lk_tree *tree, size_t index, const lk_effector *effector,
                                      lk_error *error);

// `result`, which may be NULL, says whether every effector that is not idle has reached its target,
// and gives the greatest distance. A failure leaves the pose as it was.
LK_API lk_status lk_tree_solve(lk_tree *tree, lk_solve_result *result, lk_error *error);
// What the last solve gave for the whole tree, and for one effector. All zero for a bad index.
LK_API lk_solve_result lk_tree_result(const lk_tree *tree);
LK_API lk_solve_result lk_tree_effector_result(const lk_tree *tree, size_t index);

#endif

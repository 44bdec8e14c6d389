// Keeps a pose under limits from popping, by starting each solve from the result of the last.
#pragma once

#include "ik/search.h"

// After each solve the state is:
//
//   if the problem jumped, or the state was LK_COLD   LK_JUMPED_SETTLED, or LK_JUMPED if unfinished
//   if it did not change, and was settled             the same, and so is the pose
//   if the pose is on its way to a distant solution   LK_TRAVELLING
//   otherwise                                         LK_SETTLED, or LK_TRACKING if unfinished
//
// A solve is finished when it reaches the goals, or when a full search finds that it cannot.
typedef enum lk_warm_state {
  LK_COLD, // there is no last solve to go on from
  LK_JUMPED,
  LK_JUMPED_SETTLED,
  LK_TRACKING,
  LK_SETTLED,
  LK_TRAVELLING
} lk_warm_state;

typedef struct lk_warm_start {
  lk_warm_state state;
  uint32_t restarts;        // made since the last jump, so that no random pose is tried twice
  uint32_t misses;          // solves in a row in which moving goals stayed out of reach
  bool waits;               // at a limit, where it could travel round the other way
  lk_ik_pose *last, *start; // the result and the start pose of the last solve
  lk_ik_pose *destination;  // while LK_TRAVELLING
  lk_effector_goal *goals;
  double cost;
  float unit, size; // of the last problem, in which `goals` and `cost` are given
} lk_warm_start;

// False if the next solve will only keep up with goals that stay out of reach, and so needs no
// initial guess.
bool lk_warm_start_needs_guess(lk_problem *problem, const lk_search *search, lk_warm_start *warm);
// Solves `problem->pose`, which holds an initial guess. After a small change to the problem, the
// answer is near the last one.
lk_outcome lk_warm_start_solve(lk_problem *problem, const lk_search *search, lk_warm_start *warm);

// Three joints that were solved in closed form without an lk_problem, but in its terms.
typedef struct lk_solved_limb {
  lk_quat start[3], pose[3];
  lk_vec3 position, pole; // of the goal
  float miss, unit, size;
} lk_solved_limb;

// Records the solution as the last, or gives false if it would be a leap from the last one.
bool lk_warm_start_take_limb(lk_warm_start *warm, const lk_solved_limb *limb);
// Call when the skeleton has changed, so that a settled pose is solved again.
void lk_warm_start_disturb(lk_warm_start *warm, bool limits_changed);

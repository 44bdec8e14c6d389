// A chain's state, and the solvers that solve.c chooses between.
#pragma once

#include "ik/bend.h"
#include "steps/chain/chain.h"
#include "steps/chain/tuning.h"
#include "steps/joints.h"

// A rigid chain has no limit, stiffness, plane or stretch, and is solved by a SIMD kernel. So is a
// limb with a hinged knee, for as long as its closed form will do.
typedef enum lk_method {
  LK_METHOD_GENERAL,
  LK_METHOD_TWO_BONE,
  LK_METHOD_BEND,
  LK_METHOD_HINGED
} lk_method;

// The first bounds the stack that lanes use. Beyond the second, the kernel's sums drift too far.
enum { LK_MAX_BONES_IN_LANES = 48, LK_MAX_RIGID_BONES = 2048 };

struct lk_chain {
  lk_step step;
  // These follow from the options and the skeleton, as they were at `revision`.
  uint32_t revision;
  uint8_t method, sweep; // an lk_method and an lk_sweep
  bool moves_goal;       // its own target or pole lies below its root
  bool unwinds;          // whether lk_chain_unwind runs before each solve
  bool is_unwound;       // it has run for this solve, which a batch may hand back
  bool side_is_a_guess;  // until the first pole says better
  bool side_is_learnt;   // from a pole
  lk_vec3 side; // where the chain bows out to when straight; unit, in the root's own rotated space
  float twist_sin, twist_cos; // of half the angle
  lk_solve_result result;
  lk_previous_goal previous_goal;
  lk_chain_options options;
  int32_t middle; // the joint at which a two-bone chain bends, or 0
  bool is_stretched;
  lk_limit_bounds bounds[2]; // of the hip and the knee, for LK_METHOD_HINGED
  lk_joints joints;
};

static inline lk_previous_goal as_previous_goal(const lk_goal *goal) {
  return (lk_previous_goal){goal->position, goal->pole, true, goal->has_pole};
}

// Works out `middle` and `side`.
void lk_chain_find_bend(lk_chain *chain);
// Takes `side` from a world pole.
void lk_chain_learn_side(lk_chain *chain, lk_vec3 pole);

// Sweeps that go on from their own results tie a long chain in knots sooner or later. This evens
// out the bend among its joints, by as much as the target has moved. False if it did nothing.
bool lk_chain_unwind(lk_chain *chain, lk_vec3 target);

// Solves chains that have the same method and number of bones, and leaves their tips' rotations to
// the caller. Gives a bit for each that it left untouched because of its scale or its size.
// At most 32 chains, and just one if they are too long for lanes, which needs the scalar build.
LK_DECLARE_KERNEL(uint32_t, lk_solve_rigid,
                  (lk_chain *const *chains, const lk_goal *const *goals, size_t count));
// Likewise for hinged limbs. It also leaves those that need more than the closed form.
LK_DECLARE_KERNEL(uint32_t, lk_solve_hinged,
                  (lk_chain *const *chains, const lk_goal *const *goals, size_t count));

// Gives a two-bone chain with a hinged knee its pose in closed form, or returns false for any other
// chain. Sets `solved_knee` unless the hip's limit, or the tip's, leaves work for the search.
bool lk_chain_bend_hinge(const lk_chain *chain, lk_problem *problem, float twist, int *iterations,
                         int32_t *solved_knee);
lk_status lk_chain_solve_general(lk_chain *chain, const lk_goal *goal, lk_error *error);

lk_status lk_chain_update(lk_step *step, float dt, lk_error *error);
uint32_t lk_chain_update_batch(lk_step *const *steps, size_t count, float dt);

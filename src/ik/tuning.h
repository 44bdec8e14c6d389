// The tuned numbers of the solvers. Lengths are in chain lengths, and angles in radians.
#pragma once

static const float LK_DEFAULT_TOLERANCE = 1e-4F; // too small to see, and well above rounding
static const float SHORTEST_LINK = 1e-5F;        // a shorter bone has no direction worth turning
static const float TURN_AS_LENGTH = 0.2F;        // what a radian counts as: it moves a hand so far

// The bend. See bend_wide.c.
enum { BENDS_PER_ITERATION = 5 };         // Newton's method has converged by then, or is stuck
static const float SWEEP_SPREAD = 0.33F;  // the share of the chain that does a sweep's work
static const float LONGEST_SWEEP = 0.25F; // a sweep that moved the tip further would kink the chain
// A chain whose even arc would span less than twice this angle counts as straight. With a pole it
// is larger, since rolling a slight and accidental bend to the pole would over-twist the chain.
static const float STRAIGHT_ARC = 0.01F, STRAIGHT_ARC_WITH_POLE = 0.2F;

// A hinged knee stays on the side that it is bent to, unless its bend is less than this share of
// the bend at the middle of its range. So one that is locked a little backwards still bends
// forwards.
static const float LOCKED_SHARE = 0.1F;
static const float NO_ANGLE = 1e-4F;   // a smaller bend or turn is rounding
static const float FAINT_BEND = 4e-3F; // a knee bent by less faces as its hinge says

// Damped least squares. The damping is a factor times the cost, so it vanishes on arrival.
static const double FIRST_DAMPING = 0.25, LEAST_DAMPING = 1e-3, MAX_DAMPING = 1e4;
enum { MAX_ACTIVE_SET_ROUNDS = 5 }; // more seldom change which limits are touched
// A descent stops after two iterations that each remove less than this share of the cost.
static const double LK_HASTY = 5e-3, LK_THOROUGH = 1e-7;

// The search under limits.
enum { ROLL_ROUNDS = 6 };                      // enough for a half turn towards a pole
static const float LONGEST_ROLL = 0.7F;        // in a round; a limit would cut a longer one short
enum { RESTARTS_FOR_A_POLE = 6 };              // few, since the pose is on target already
enum { NEAR_RESTARTS = 4 };                    // stay near the start pose, which looks most natural
enum { RELAXING_ROUNDS = 3 };                  // each removes up to half of a restart's randomness
static const float WORTHWHILE_SHORTCUT = 0.9F; // of the path left; switching for less would dither

// The warm start. A "change" is how far the goals and the start pose moved since the last solve.
static const float JUMP = 0.1F;      // a greater change makes the last solve no guide
static const float ROUNDING = 1e-6F; // a smaller change is none
static const float SMOOTH_GAIN = 2;  // a joint that moves this many times the change is smooth
static const float STUCK_RESIDUAL =
    0.01F; // a visible miss, worth travelling to another solution for
// A pose travels at this many times the change, and no slower than the second, so that it arrives.
// Once the goals stand still, it takes the third in each solve.
static const float TRAVEL_GAIN = 2.5F, SLOWEST_TRAVEL = 0.007F, IDLE_TRAVEL = 0.03F;
enum { RESTARTS_WHILE_MOVING = 2, RESTARTS_WHILE_TRAVELLING = 3 }; // bound the cost of a frame
// After so many fruitless searches in a row, only every so many solves make one.
enum { EAGER_SEARCHES = 6, SEARCH_INTERVAL = 12 };
enum { THOROUGH_DESCENTS = 4 }; // after these, a pose out of reach no longer creeps
enum { FEW_ITERATIONS = 10 };   // a caller who allows fewer wants a cheap solve, not a settled one

// The avatar's tuned numbers. Distances are in leg lengths, speeds in those a second, times in
// seconds and angles in radians. docs/avatar.md says to what the fitted ones were fitted.
#pragma once

#define SMALLEST_LEG 1e-9F // in the world; squares of less are lost

// Devices
#define TRACKER_FADE 0.35F       // for a device to be let go of, or taken up again
#define TRACKING_TOLERANCE 0.03F // of a limb: a miss that debug lines draw as none
#define SNAP_TURN 0.4F           // in one frame, beyond what a head's speed explains
#define HEAD_TURN_RATE 8.0F      // radians a second
#define GRIP_LENGTH 0.09F        // from a wrist to the middle of a controller's handle
#define LEAST_ARM_SPAN 0.6F      // of the height of the eyes; that of a T-pose is about 0.9
// From the head, as shares of its standing height: a device that is further has been put down.
#define HAND_RANGE 0.72F
#define HIPS_RANGE 0.7F
#define FOOT_RANGE 1.3F
#define RANGE_RETURN 0.9F // the share of that within which it is taken up again

// Following the head
#define SPEED_TIME 0.25F // evens out its sway
#define FLOOR_TIME 0.4F  // and single stairs
#define FLOOR_SIGHT 3.0F // standing heights below it

// What the torso's facing heeds, against 1 for the head's (fitted)
#define FACING_SHOULDERS 0.8F // the line from hand to hand, for each leg length of it
#define FACING_HANDS 2.4F     // how far the hands are ahead of the head
#define FACING_TRAVEL 1.03F   // the speed of a player who goes forwards
#define CHEST_TURN_TIME 0.23F
#define PELVIS_TURN_TIME 0.54F

// The trunk's lean, forwards unless it says otherwise (fitted)
#define LEAN_CROUCH 0.9F    // in the deepest crouch
#define CROUCH_DEPTH 0.5F   // of the head, at which two thirds of that are there
#define LEAN_NOD 0.12F      // for the sine of the head's own
#define LEAN_ROLL 0.4F      // the same sideways
#define LEAN_HANDS (-0.2F)  // for hands that are a leg length ahead, which it balances
#define LEAN_PELVIS 0.6F    // the share of it that is at the hips; the spine has the rest
#define NECK_NOD 0.15F      // the share of the head's tilt that the neck takes
#define BALANCE_SHARE 0.75F // of the way from the head to the hips: what is over the feet
#define SWAY_LEAN 0.48F     // the share of a sway that is a lean; the legs do the rest
#define TRACKED_BEND 0.49F  // the share of the inferred chest that is kept over tracked hips
#define MAX_LEAN 1.4F

// The trunk's help to the hands and the head, as in lk_posture_task (fitted)
enum { AVATAR_PASSES = 2 };
#define AVATAR_COMFORT 0.92F
#define AVATAR_FORCE 0.45F
#define AVATAR_SPINE 2.9F
#define AVATAR_NECK 2.6F

// The stance (fitted)
#define SWAY 0.092F           // how far a player leans before taking a step
#define CROUCH_SWAY 0.34F     // more, for each leg length of crouch
#define STEP_FORESIGHT 0.37F  // how far ahead a sway is foreseen
#define STANCE_TIME 0.24F     // for the feet's homes to come under the body
#define STANCE_WIDTH 0.1F     // from the middle to each ankle
#define SPREAD_CROUCH 0.8F    // more for each leg length that tracked hips are low,
#define SPREAD_DEPTH 0.12F    // down to this,
#define SPREAD_ASIDE 0.1F     // and for each unit of speed sideways
#define ANKLES_BEHIND 0.05F   // the point of balance, which is over the middle of a foot
#define NARROWEST_STANCE 0.6F // of the width of the hips
#define STANCE_TWIST 0.7F     // of the pelvis over the feet, at which they step
// A player has stopped below this speed, and within this share of that sway and that twist.
#define STOP_SPEED 0.25F
#define SETTLED 0.5F

// The swing of the arms and the hips (fitted)
#define SWING_HIPS 0.99F      // what a radian of the pelvis's turn counts as, between the hands
#define SWING_BIAS_TIME 0.99F // over which its mean is taken
#define SWING_TIME 0.06F      // evens out a device's jitter
#define SWING_RATE 4.4F       // its usual radians a second
#define CLEAR_SWING 0.15F     // its size, from which it shows the gait
#define STRIDING_SPEED 1.14F  // likewise
#define LIFT_PHASE 0.11F      // cycles by which a foot lifts after it is furthest behind

// The gait, in cycles a second (fitted)
#define CADENCE 0.52F
#define CADENCE_SPEED 0.25F   // more for each unit of speed,
#define CADENCE_ASIDE 0.2F    // and of that sideways, where steps are short,
#define CADENCE_TURN 0.1F     // and for a radian a second of turn
#define CADENCE_SHUFFLE 0.72F // more when no swing shows
#define WALK_SWING 0.49F      // the share of a cycle that a foot is up, to this speed:
#define FASTEST_WALK 2.3F
#define RUN_SWING 0.6F // and from this one:
#define RUN_SPEED 4.0F
#define STEP_TIME 0.64F // the longest
#define STEP_HEIGHT 0.05F
#define STEP_HEIGHT_SPEED 0.006F // more for the square of the speed

// The legs
// A walker keeps a fifth of its reach to spare, and a person none. So the stand-in's legs are
// longer by this factor, and the real ones make up for it by lifting their heels.
#define STAND_IN_LEG 1.34F
#define TIPTOE 0.12F        // how far straight legs may be lifted before the feet leave the ground
#define HEEL_DAMPING 0.05F  // keeps a heel down where lifting it would gain next to nothing
#define LEG_SOFTNESS 0.004F // of a leg, over which it eases into being straight

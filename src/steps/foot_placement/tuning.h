// Foot placement's tuned numbers.
#pragma once

// The contact weight from which a foot counts as planted.
#define PLANTED_CONTACT 0.5F

#define LEAST_DT 1e-9F // seconds; a shorter frame gives no velocity

// Times, as multiples of the `smoothing` option.
#define SETTLE_TIME 0.22F // in which a landing sole closes two thirds of its gap
#define PLANT_TIME 0.4F   // the quickest that a foot plants; also too late to steer it
#define QUICK_TIME 0.7F   // to lie on a new slope, or get out of the ground: both show at once
#define TOE_TIME 0.35F    // for toes to bend; any longer, and they dip into the ground at each step
#define HOMING_TIME 1.4F  // before a landing on a step, from which the foot closes on its place
#define RELEASE_TIME 1.6F // for a lifted foot, or a lowered pelvis, to return to the animation
#define FORECAST_TIME 2.0F // how long before a landing its place is chosen
#define PELVIS_TIME 2.5F   // to follow the ground; slow, so that single steps do not jolt the body
#define TRUNK_TIME 3.0F    // for the hips to turn, or the body to tilt; it evens out single stairs
#define LONG_BODY_TIME                                                                             \
  10.0F                 // more for that turn, for each leg length from the middle to a front foot
#define LEDGE_TIME 3.0F // to carry the whole character over a ledge higher than `max_step`
// Times the square root of a gap in leg lengths: a foot closes a wide gap as if it were falling.
#define FALL_TIME 3.0F

// Lengths, in leg lengths.
#define DEFAULT_MAX_STEP 0.6F      // about knee height
#define DEFAULT_MAX_DISTANCE 0.35F // about half a stride
#define USUAL_LEAD 0.35F           // a foot lands this far ahead of its hip, until one is seen to
#define FLAT_TOLERANCE 0.005F      // an ankle that rises less has not lifted its heel
#define SLOPE_SPAN 0.01F           // between the probes that measure a slope
#define LEAST_JUMP 0.02F           // a smaller change of ground under a foot is followed at once
#define SAMPLE_SPACING 0.025F      // between the probes round a landing: a tenth of a foot
#define LEAST_EDGE 0.04F           // a smaller rise between two of those is a slope, not a step
#define REPLANT_HEIGHT 0.05F       // of a foot's own small step; just enough to read as a step
#define LONGEST_HEEL 0.1F          // behind the ankle, however long the toes are
#define LEAST_DRAG 0.05F    // a foot waits for another only while it pulls the pelvis down less
#define MAX_DRAG 0.1F       // a foot that pulls the pelvis down further lifts, under a locomotion
#define LONGEST_TREAD 1.2F  // steps that are further apart are taken one by one
#define STAIRS_SIGHT 2.5F   // stairs that were last seen further off have been left
#define HOVER_HEIGHT 0.02F  // a foot that is still travelling keeps this far off the ground
#define SETTLE_HEIGHT 0.06F // the last of a fall, which is slowed
#define TREAD_ROOM 0.05F    // that a sole needs to spare on a tread
#define LONGEST_TOES 0.35F  // from the ball to the end of a large shoe
#define LOW_SWING 0.15F     // above the ground, which is enough to clear it
#define NARROW_STANCE 0.1F  // feet that are no further apart say little about the slope
#define HEEL_RAISE_DIP 0.2F // a leg that is short by this much raises its heel fully
#define TRAILING 0.35F      // a foot this far behind its hip is pushing off
#define HIGH_FOOT 0.5F      // a foot this far up takes no notice of the slope
#define TELEPORT_DISTANCE 0.5F // an unforeseen move of the pelvis that no animation makes
#define SLOPE_SIGHT 0.6F       // a foot heeds a change of slope this far ahead, as a walk needs

// Speeds, in leg lengths a second.
#define WALKING_SPEED 0.5F   // below this a character is shuffling, and its heading means little
#define RUNNING_SPEED 2.5F   // where a walk turns into a run
#define TELEPORT_SPEED 10.0F // adds to TELEPORT_DISTANCE, so that a long frame is no teleport

// Leg lengths a second, a second: the most that terrain adds to a walking foot's swing.
#define SWING_ACCELERATION 55.0F
// Likewise for the pelvis. Under a locomotion, a foot that needs more falls short for a moment.
#define DIP_ACCELERATION 40.0F

// The sine of a foot's pitch, or of a leg's angle to the level.
#define FLAT_PITCH 0.01F // with the toes raised less, the ball is on the ground
#define SOFT_PITCH 0.45F // from here down a landing sole is eased onto the ground
#define LEAST_PITCH 0.1F // less is as good as level
#define CLEAR_PITCH 0.5F // a foot is on its ball or heel alone, and a leg is bearing weight
// Radians: how steeply a foot stands on its ball at most.
#define STEEPEST_FOOT 0.9F
#define MAX_TOE_BEND 0.6F
#define TIPTOE_PITCH 0.4F // and how steeply it lands on a step below
// Radians: how far a waist twists, and how far a foot is turned ahead into a bend.
#define MAX_HIPS_TURN 1.2F
#define MAX_PATH_BEND 0.7F

// Shares.
#define USABLE_SLACK 0.5F // of a leg's spare reach; near the end of it a knee snaps straight
#define EASY_REACH 0.93F  // of a leg's length, at which its knee is bent by about 45 degrees
#define KNEE_SWIVEL 0.5F  // of a locked foot's twist that the knee follows; the ankle has the rest
#define HEEL_SHARE 0.42F  // of the way from ankle to ball: how far a human heel sticks out behind
#define HEEL_AT_STRIKE 0.1F   // of a sole, which is behind the ankle as the foot lands toes up
#define HEEL_GRAZE 0.2F       // of the way from heel to ball, which may overlap a riser
#define STRAIGHTEST_LEG 0.98F // of its length; beyond it a knee snaps at the least change
#define NOSING_CLEARANCE 0.3F // of a riser, by which a swinging foot aims above the stairs
#define SLOWING 0.55F         // of its present speed that a landing foot averages until it is down
#define EARLY_TWIST 0.55F     // of `max_twist`: when all feet twist alike, one steps first
#define CROSSING 0.75F        // of the hips' width that a locked foot may be left towards the other
#define STEPPING_LEEWAY 2.0F  // of `max_distance` and `max_twist`, while a locomotion is stepping
#define OVERSHOOT 1.25F       // of a limit that a foot may be off by, as it is freed or steered
#define HIPS_SHARE                                                                                 \
  0.7F // of a change of direction that the hips make; more than half, or feet cross
#define SHORT_STRIDE 0.6F // of the clip's stride; below it the hips turn less
#define ROLL_SHARE 0.5F // of a slope across the body that it rolls by; animals keep over their feet
// Of the body's tilt that the legs take on. Upright ones are balanced, but crouch to span a slope.
#define LEG_SHARE 0.5F
#define NECK_SHARE 0.5F // of the body's tilt that the neck undoes
#define HEAD_SHARE 0.3F // and the head
// What a unit of the pelvis's drop counts for against `max_distance`: a crouch shows more.
#define DROP_COST 3.0F
// What a unit of steering costs, against a unit of mean gap under the sole.
#define STEERING_COST 0.12F

// Foot placement from the inside. It plans where the feet and the pelvis go, and the limb solver
// bends the legs. Heights are distances along `up` from the world's origin, and "level" vectors lie
// at right angles to `up`. The "base" is the node that the animation's floor moves with.
#pragma once

#include "ground/anchor.h"
#include "ground/ray_cache.h"
#include "ik/limb.h"
#include "ik/limb_joints.h"
#include "limbik/foot_placement.h"
#include "math/easing.h"
#include "steps/foot_placement/tuning.h"
#include "steps/step.h"

extern const lk_class lk_foot_placement_class;

// A sole is a heel point and a sphere round each toe joint; without toes, one sphere round the
// ankle. So no rest pose has to show how it lies flat.
enum { SOLE_HEEL, SOLE_TOE, SOLE_TIP, SOLE_POINTS };

enum { LK_MAX_FEET = 32 };

// A foot as it was animated and then warped, on a level floor, in world space.
typedef struct lk_foot_pose {
  // Before the warp: the ankle, the line to it from the hip, and the foot's rotation.
  lk_vec3 given_ankle, given_leg;
  lk_quat given_rotation;
  lk_quat warp;     // from that rotation to `rotation`
  float bend;       // radians of that turn which follow a bend in the character's path
  lk_vec3 toe_bend; // a rotation vector, which lifts the toes out of the floor
  lk_vec3 hip, ankle, points[SOLE_POINTS];
  float radii[SOLE_POINTS];
  lk_quat rotation;
  float reach, fold; // from hip to ankle, with the leg straight and folded up
  float sole;        // the height of the sole's lowest part
  float contact;
  float held_contact; // the contact, or 0 while the foot takes a step of its own
} lk_foot_pose;

// Where the foot is, across the ground.
typedef struct lk_foot_lock {
  lk_eased offset[3], yaw; // from the animated foot: a level vector, and radians about `up`
  lk_vec3 steer;           // the offset that a foot in the air is heading for
  float time_left;         // until it has that offset, and no yaw
  float leeway;            // added to `max_distance`, for a foot that was steered
  bool is_locked, is_dragged, is_replanting;
  int pivot;        // the sole point that is held
  lk_vec3 pin;      // where
  lk_anchor anchor; // its normal is a level direction, which shows how the platform turns
} lk_foot_lock;

// Hides a sudden change of height: an offset that starts as the change undone, and fades to 0.
typedef struct lk_height_fade {
  lk_eased offset;
  float time_left;
} lk_height_fade;

// Where the foot is, above the ground.
typedef struct lk_foot_height {
  lk_vec3 probes[SOLE_POINTS]; // where the ground is probed; they stand still under a locked foot
  lk_eased slope[3];           // a level vector: the rise for each unit of distance
  float support;               // the height of the ground that would bear the foot, under the ankle
  lk_anchor under;             // where that was found
  lk_height_fade jump;         // of a sudden change in that
  lk_eased path;               // the smoothed ground that the foot keeps clear of in the air
  float planting;              // from 0, above that path, to 1, standing on the support
  bool is_lifting;             // the contact weight is still falling after a stance
  lk_eased floor;              // above the base: what the animated foot's clearance counts from
  float stance_floor;          // likewise: the lowest that it has been in this stance
  // How much the ground rose in this update without any jump: by itself, and as the foot moved.
  float rise, climb;
  int lowest; // the sole point that is nearest to its ground
  bool has_ground;
} lk_foot_height;

// Where a foot in the air will come down.
typedef struct lk_foot_landing {
  float air_time, last_air_time; // seconds
  float lead, slack; // when the foot last landed: how far ahead of the hip, and the reach to spare
  lk_vec3 heading;   // of the foot, when it last stood
  bool is_near, is_chosen; // within FORECAST_TIME; and its ground has been probed
  float time;              // seconds until then, while it is near
  lk_vec3 place;           // of the ankle, while the landing is near
  lk_vec3 axis;            // the direction to steer in; zero on even ground
  lk_vec3 chosen;          // the place that suits the foot best
  lk_eased approach;       // how far beyond that the ankle is, along the axis
  float height;            // of the ground there; infinite if there is none
} lk_foot_landing;

// When the foot is down, under a locomotion.
typedef struct lk_foot_stance_state {
  float flat_time, overstay; // seconds: on its whole sole, and since its curve said to lift
  float drag;                // in leg lengths: how far it pulls the pelvis down from behind
  float planned;             // its curve, in the last update
  float gap, toes_up;        // a length and a sine, as the sole settles
  lk_eased toe_bend;         // radians, of toes with no end joint
  bool has_left;             // before its curve said to
} lk_foot_stance_state;

typedef struct lk_placed_foot {
  lk_limb_joints leg;
  lk_node sole[SOLE_POINTS];  // the ankle, then the toe joints
  float heights[SOLE_POINTS]; // of those joints when the foot stands flat, at the first scale
  int sole_count;
  size_t curve_offset; // in bytes from this foot to its curve's name; 0 for none
  float given_contact; // negative for none
  lk_vec3 shift;       // a level vector added to the animated foot, offline
  // The middle of its stride, from the middle of the hips, in the base's space: as the reference
  // pose has it, as it is animated, and as it is to be. Only a locomotion makes them differ.
  lk_vec3 reference_home, animated_home, home;
  lk_vec3 toe_ahead, toe_up; // in the toe's space, as the reference pose has them; or zero
  lk_vec3 across;            // the sole, likewise, but in the ankle's space

  lk_foot_pose pose, last_pose;
  lk_foot_stance_state stance;
  lk_foot_lock lock;
  lk_foot_landing landing;
  lk_foot_height height;
  lk_vec3 goal, last_goal;      // of the ankle
  lk_quat turn;                 // from the animated foot's world rotation to the goal's
  lk_vec3 to_sole[SOLE_POINTS]; // from the ankle to the sole's points, after that turn
  float standing[SOLE_POINTS];  // the ankle's height over the slope when each of those touches it
  lk_eased heel_raise;          // radians of that turn by which the foot is tipped onto its ball
  float wanted_raise;
  lk_vec3 ahead, heel_axis; // along the placed foot as if it lay flat, and across it
  lk_sole_state state;
} lk_placed_foot;

enum { TRUNK_PELVIS, TRUNK_NECK = 4, TRUNK_HEAD, TRUNK_JOINTS }; // with the spine's three between

// What a skeleton has told of the body.
typedef struct lk_trunk {
  bool is_known;
  lk_vec3 forward;             // in the base's space
  lk_node nodes[TRUNK_JOINTS]; // no node for one that is missing, or that carries a leg
  lk_input inputs[TRUNK_JOINTS];
  int spine_count;
  lk_eased hips_turn; // radians
  lk_eased slope[3];  // of the ground under the whole body
} lk_trunk;

// The flight of stairs that feet are landing on.
typedef struct lk_stairs {
  float tread, riser; // the first along the way that feet travel; 0 when no stairs are near
  lk_vec3 last_seen;
  bool lie_ahead, descend; // of the last landing
  float steering;          // how far forwards that landing was steered
  lk_eased grade[3];       // as a slope is, but made of steps
} lk_stairs;

// What a locomotion tells the placement that it holds.
typedef struct lk_placement_drive {
  bool is_on, is_stepping, is_moving;
  float running; // from 0 for a walk to 1
  float weight;
  float idle_contact; // the part of every contact curve that is there because an idle is blended in
  float max_overstay; // seconds; 0 in a run
} lk_placement_drive;

// What all feet share in one update.
typedef struct lk_placement_frame {
  lk_foot_placement *placement;
  lk_scene *scene;
  lk_vec3 up;
  float dt, weight;
  lk_vec3 pelvis_move;      // as animated, since the last update
  bool is_first;            // there is no earlier frame to ease from
  float leg_length, growth; // the mean now, and that over the mean at creation
  float smoothing, max_step, max_distance, max_twist;
  float leeway; // the factor by which the limits of a lock are widened
  float base_height, base_rise;
  float flying; // 1 if there is a root and no foot has been down since the last update; else less
  lk_vec3 floor_normal;    // of the animation's floor, which tilts with the root
  lk_vec3 slope;           // the mean of the feet's, in the last update
  lk_vec3 grade;           // of any stairs
  lk_vec3 middle, forward; // of the animated hips; a level unit vector, with a skeleton
  float hips_turn;         // radians about the floor's normal
  lk_vec3 tilt;            // a rotation vector, which turns the body about `middle` after that
} lk_placement_frame;

// The stages of an update that probe the ground. One that lacks rays is taken up again.
typedef enum lk_placement_stage { STAGE_NONE, STAGE_SURVEY, STAGE_GOALS } lk_placement_stage;

// One block: this, the feet, room to back both up if the stack has none, and the curves' names.
struct lk_foot_placement {
  lk_step step;
  lk_foot_settings settings;
  lk_foot_warp warp;
  lk_trunk trunk;
  lk_placement_drive drive;
  lk_stairs stairs;
  lk_player *player;
  lk_node pelvis, root;
  int32_t base; // the root, or else the pelvis's topmost ancestor, if any
  uint32_t revision;
  lk_vec3 up, root_up; // the second in the root's space
  float first_leg_length,
      first_scale;   // the legs' mean length and the character's scale, at creation
  float given_floor; // above the base, at that scale
  bool is_running;   // false until the first update, and after a reset
  bool is_busy;      // in an update, whose ground may call the user's code
  // Removing slide from a clip: feet take no steps of their own, and on a heel it is the ankle that
  // is held, since that is what a clip shows.
  bool is_offline;
  bool has_no_ground; // no foot found ground in the last update

  lk_position_input pelvis_position;
  lk_vec3 last_pelvis, pelvis_velocity; // as animated
  float last_base_height;
  float last_extent;    // of all legs together as they were posed, from hip to sole
  float grounded;       // from 0, in flight, to 1, with some foot planted
  float floor;          // the animation's own, above the base, as its planted feet last showed it
  lk_eased ride_height; // the height that the base would need for the pelvis to be where it is
  lk_eased dip;         // how far below that the pelvis is held, for the legs to reach
  float planned_dip;    // negative unless a smoother one has been worked out offline
  lk_height_fade ledge; // of the whole character, after a ledge higher than `max_step`
  float pelvis_offset;

  lk_placement_frame frame;
  lk_placement_stage stage; // that it has yet to finish

  size_t foot_count;
  lk_placed_foot feet[];
};

// In bytes, with the feet.
static inline size_t placement_size(size_t foot_count) {
  return sizeof(lk_foot_placement) + foot_count * sizeof(lk_placed_foot);
}

// Room on the stack, where memory is warm, to back up a placement with the usual number of feet.
typedef struct lk_placement_backup {
  char bytes[sizeof(lk_foot_placement) + 4 * sizeof(lk_placed_foot)];
} lk_placement_backup;

// A larger one has its backup just after it.
static inline size_t placement_size_with_backup(size_t foot_count) {
  size_t size = placement_size(foot_count);
  return size <= sizeof(lk_placement_backup) ? size : 2 * size;
}

// The name of the player's curve that gives the foot's contact, or NULL if none does.
static inline const char *contact_curve(const lk_placement_frame *frame,
                                        const lk_placed_foot *foot) {
  bool has_curve = frame->placement->player && foot->curve_offset && foot->given_contact < 0;
  return has_curve ? (const char *)foot + foot->curve_offset : NULL;
}

static inline float without_idle(const lk_foot_placement *placement, float contact) {
  return (contact - placement->drive.idle_contact) / (1 - placement->drive.idle_contact);
}

// A teleport is a move that the last velocity does not explain, so a fast character is not one.
static inline bool is_teleport(lk_vec3 moved, lk_vec3 velocity, float leg_length, float dt) {
  float allowed = leg_length * (TELEPORT_DISTANCE + TELEPORT_SPEED * dt);
  return !(v3_length(v3_add_scaled(moved, velocity, -dt)) <= allowed ||
           v3_length(moved) <= allowed);
}

static inline float height_of(const lk_placement_frame *frame, lk_vec3 v) {
  return v3_dot(v, frame->up);
}
static inline lk_vec3 level_part(const lk_placement_frame *frame, lk_vec3 v) {
  return v3_reject(v, frame->up);
}

// A level vector in the world, from one in the base's space.
static inline lk_vec3 from_base(const lk_placement_frame *frame, lk_vec3 v) {
  return level_part(frame, matrix_vector(scene_world(frame->scene, frame->placement->base), v));
}

// Where the ankle would be if the leg kept its animated shape.
static inline lk_vec3 carried_ankle(const lk_foot_pose *pose) {
  return v3_add(pose->hip, pose->given_leg);
}

// Follows a value that is not negative, but comes down to 0 no faster than a sole does without a
// slap.
static inline float settle(const lk_placement_frame *frame, float *memory, float value) {
  float left = *memory * expf(-frame->dt / (SETTLE_TIME * frame->smoothing));
  return *memory = lk_max(value, left);
}

// The height of a sole point's underside, as animated.
static inline float sole_height(const lk_placement_frame *frame, const lk_placed_foot *foot,
                                int point) {
  return height_of(frame, foot->pose.points[point]) - foot->pose.radii[point];
}

static inline float lowest_sole_height(const lk_placement_frame *frame,
                                       const lk_placed_foot *foot) {
  float lowest = INFINITY;
  for (int i = 0; i < foot->sole_count; i++) {
    lowest = lk_min(lowest, sole_height(frame, foot, i));
  }
  return lowest;
}

// The sine of the animated sole's pitch: positive with the heel above the ball, and 0 without toes.
static inline float sole_pitch(const lk_placement_frame *frame, const lk_placed_foot *foot) {
  int ball = foot->sole_count > SOLE_TOE ? SOLE_TOE : SOLE_HEEL;
  return (sole_height(frame, foot, SOLE_HEEL) - sole_height(frame, foot, ball)) /
         lk_max(v3_distance(foot->pose.points[SOLE_HEEL], foot->pose.points[ball]), 1e-30F);
}

// Of the ground under the foot, were it `share` as steep.
static inline lk_vec3 slope_normal(lk_vec3 up, const lk_placed_foot *foot, float share) {
  return v3_normalize_or(v3_add_scaled(up, eased_vec3(foot->height.slope), -share), up);
}

static inline void advance_fade(lk_height_fade *fade, float dt) {
  ease_away(&fade->offset, fade->time_left, dt);
  fade->time_left = lk_max(fade->time_left - dt, 0);
}

// A level unit vector in the world; zero without a skeleton.
static inline lk_vec3 placement_forward(const lk_foot_placement *placement) {
  const lk_matrix *base = scene_world(placement->step.scene, placement->base);
  return v3_unit_or_zero(v3_reject(matrix_vector(base, placement->trunk.forward), placement->up));
}

static inline bool warp_is_on(const lk_foot_warp *warp) {
  return warp->stride != 1 || warp->direction != 0 || warp->turn != 0 || warp->tilt != 0;
}

// A crowd casts a batched ground's rays between attempts at an update.
static inline bool placement_calls_back(const lk_foot_placement *placement) {
  const lk_ground *ground = placement->settings.ground;
  return ground_calls_back(ground) && !ground_is_batched(ground);
}

static inline lk_status placement_check_idle(const lk_foot_placement *placement, lk_error *error) {
  return placement->is_busy
             ? LK_FAIL(error, LK_ERROR_STATE, "foot placement cannot be used from its own ground")
             : LK_OK;
}

lk_status lk_placement_check_nodes(lk_foot_placement *placement, lk_error *error);
lk_status lk_placement_check_warp(const lk_foot_warp *warp, lk_error *error);
float lk_placement_scale(const lk_foot_placement *placement);

// The halves of an update. The second may fail half way, and after a lack of rays is called again.
void lk_placement_begin(lk_foot_placement *placement, float dt);
lk_status lk_placement_finish(lk_foot_placement *placement, lk_error *error);
// These copy the placement's own memory to and from a backup.
void lk_placement_save(lk_foot_placement *placement, lk_placement_backup *backup);
void lk_placement_revert(lk_foot_placement *placement, lk_placement_backup *backup);
// An update that first has the step that holds the placement pose the scene. If either fails, the
// placement and its joints are put back.
typedef lk_status (*lk_animate)(lk_step *owner, float dt, lk_error *error);
lk_status lk_placement_update_after(lk_foot_placement *placement, lk_step *owner,
                                    lk_animate animate, float dt, lk_error *error);
// Takes back all that the last update wrote, wherever nobody has set anything since.
void lk_placement_restore(lk_foot_placement *placement);
void lk_trunk_restore(lk_foot_placement *placement);

// The stages of an update, in order. Only the last changes the pose.
// Takes a tilted root's tilt out of the foot, which keeps its height above the animation's floor.
void lk_foot_level(const lk_placement_frame *frame, lk_placed_foot *foot);
// Sets the frame's `grade`.
lk_status lk_stairs_follow(lk_placement_frame *frame, lk_error *error);
// Gives the contact to use, for the one that is planned.
float lk_foot_stance(const lk_placement_frame *frame, lk_placed_foot *foot, float planned);
// Sets the frame's `hips_turn` and `tilt`, and moves each foot and hip of `pose` to suit.
lk_status lk_trunk_plan(lk_placement_frame *frame, lk_error *error);
// Without a root: how far up the ground is, however far. One level serves all feet, so that they
// cannot stand at the top and the bottom of a cliff.
lk_status lk_placement_find_level(const lk_placement_frame *frame, float *rise, lk_error *error);
lk_status lk_foot_find_slope(const lk_placement_frame *frame, lk_placed_foot *foot,
                             lk_error *error);
// Sets `turn`, `to_sole` and the level part of `goal`.
void lk_foot_hold(const lk_placement_frame *frame, lk_placed_foot *foot);
lk_status lk_foot_plan_landing(const lk_placement_frame *frame, lk_placed_foot *foot,
                               lk_error *error);
lk_status lk_foot_find_height(const lk_placement_frame *frame, lk_placed_foot *foot,
                              lk_error *error);
// Gives the pelvis's offset.
float lk_pelvis_follow(const lk_placement_frame *frame);
// The goal, for a pelvis at this offset. In the air it gives way before the knee locks or folds up.
lk_vec3 lk_foot_soft_goal(const lk_placement_frame *frame, const lk_placed_foot *foot,
                          float offset);
// Turns the trunk's joints. Gives how far the pelvis must move to have turned about the middle.
lk_vec3 lk_trunk_write(const lk_placement_frame *frame);

// These edit the foot's `pose`.
void lk_foot_warp_stride(const lk_placement_frame *frame, lk_placed_foot *foot);
void lk_foot_bend_toes(const lk_placement_frame *frame, lk_placed_foot *foot);
void lk_foot_shift(lk_placed_foot *foot, lk_vec3 shift);

// Tells of the last edge round a landing, with its `rise`, or 0 for none. `past_edge` is the first
// sample beyond it, and `step` leads to the next.
lk_status lk_stairs_note(const lk_placement_frame *frame, lk_vec3 past_edge, lk_vec3 step,
                         float rise, lk_error *error);
// Looks for ground within `range` of the character's own level, on the vertical through `point`.
lk_status lk_foot_probe(const lk_placement_frame *frame, lk_vec3 point, float range,
                        float slope_span, lk_hit *hit, lk_error *error);
// Likewise for ground that the character has yet to reach, by a climb of up to 45 degrees.
lk_status lk_foot_probe_ahead(const lk_placement_frame *frame, lk_vec3 point, lk_hit *hit,
                              lk_error *error);
// Sets the probes to where the sole's points would be if the foot were put down flat.
void lk_foot_lay_probes(const lk_placement_frame *frame, lk_placed_foot *foot);
// How far the foot is lifted on its way to a new place.
float lk_foot_replant_height(const lk_placement_frame *frame, const lk_placed_foot *foot);
// The turn that lays the foot on the slope last found.
lk_quat lk_foot_tilt(const lk_placement_frame *frame, const lk_placed_foot *foot);

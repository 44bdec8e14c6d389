// An avatar from the inside. An update (update.c) runs these in order:
//
//   trackers.c   turns devices into goals, and fades those that are lost
//   torso.c      infers the facing, the lean and where the body stands, and solves the trunk
//   gait.c       infers the rhythm of the player's steps
//   feet.c       takes steps, by a walker or a locomotion, and solves the legs
//
// They work in the body solver's space (ik/body/body.h), laid with its origin at the head and
// facing as the pelvis did in the last update. The given pose is always the reference pose, so a
// joint's turn is also its frame.
#pragma once

#include "ground/anchor.h"
#include "ik/body/posture.h"
#include "ik/limits.h"
#include "limbik/avatar.h"
#include "steps/avatar/tuning.h"
#include "steps/walker/walker.h"

typedef struct lk_device {
  lk_body_place joint;    // in the device's axes, and world units
  lk_body_place last;     // the goal in the last update, in body space
  lk_body_place handover; // from the device's goal to that; it fades after the device comes back
  float presence;         // rises to 1 while the device is used, and falls to 0 while it is not
  bool is_used;
} lk_device;

// All that an update changes in the avatar. Points and vectors are in the world.
typedef struct lk_avatar_memory {
  bool is_running; // false until the first update, and after a reset
  bool has_speed;  // false until the update after that
  lk_device devices[LK_TRACKER_COUNT];
  lk_vec3 head, head_velocity;
  lk_quat head_rotation;
  lk_vec3 forward;                // of the pelvis
  lk_eased velocity[3];           // of the head, level and smoothed
  lk_eased chest_yaw, pelvis_yaw; // radians from `forward`
  lk_anchor under;                // the ground below the head
  lk_eased floor;                 // its height, smoothed
  // The stance is the point between the feet's homes, and the way that they face.
  lk_vec3 stance, last_balance;
  float stance_yaw; // radians from `forward`
  float spread;     // of each foot, beyond the usual stance, in leg lengths
  float swing_bias; // the mean of the sign of which foot is ahead
  lk_eased swing;   // that sign, less its mean
  bool swaps_feet;  // in a mirror, the stand-in's right leg is the character's left
  bool is_stepping;
  float stepping; // that, as a fade from 0 to 1
} lk_avatar_memory;

// A walker on a scene of its own, with two plain legs as long as the body's. It steps over the
// ground of the avatar's scene, whatever that rig's legs are like.
typedef struct lk_stand_in {
  lk_node pelvis, stance, homes[2], ankles[2], toes[2];
} lk_stand_in;

struct lk_avatar {
  lk_step step;
  lk_walker *walker;         // retained; NULL with a locomotion
  lk_locomotion *locomotion; // retained
  lk_ground *ground;         // retained
  bool is_busy;              // in a call whose ground may call the user's code

  // From here on is the state, which is copied as bytes.
  lk_node trackers[LK_TRACKER_COUNT];
  float weight;
  lk_stand_in stand_in;
  lk_avatar_memory memory;
  lk_body body;
};

// One update's work.
typedef struct lk_avatar_frame {
  lk_avatar *avatar;
  lk_scene *scene;
  lk_avatar_memory memory; // stored once nothing can fail
  float dt;
  bool is_first;    // there is no earlier frame to go on from
  bool is_starting; // that, or there is no earlier speed
  lk_vec3 up;
  float leg;      // its length in the world
  float standing; // the head's height over the floor, with the body upright
  float floor;    // the height of the ground, which is below 0
  lk_body_goal goals[LK_TRACKER_COUNT];
  lk_vec3 velocity, stance; // level
  lk_body_pose pose;
} lk_avatar_frame;

static inline int32_t tracked_joint(const lk_body *body, int tracker) {
  const int32_t joints[LK_TRACKER_COUNT] = {body->head, body->arms[0].end, body->arms[1].end,
                                            BODY_HIPS,  body->legs[0].end, body->legs[1].end};
  return joints[tracker];
}

// Between the world and body space.
static inline lk_vec3 avatar_point_in(const lk_avatar_frame *frame, lk_vec3 point) {
  return lk_body_point_in(&frame->pose, frame->scene, point);
}
static inline lk_vec3 avatar_point_out(const lk_avatar_frame *frame, lk_vec3 point) {
  return lk_body_point_out(&frame->pose, frame->scene, point);
}
static inline lk_vec3 avatar_vector_in(const lk_avatar_frame *frame, lk_vec3 vector) {
  return lk_body_vector_in(&frame->pose, frame->scene, vector);
}
static inline lk_vec3 avatar_vector_out(const lk_avatar_frame *frame, lk_vec3 vector) {
  return lk_body_vector_out(&frame->pose, frame->scene, vector);
}

// How far the head is below its standing height.
static inline float crouch_of(const lk_avatar_frame *frame) {
  return lk_max(frame->standing + frame->floor, 0);
}

static inline lk_vec3 level(lk_vec3 v) { return v3(v.x, 0, v.z); }
static inline lk_quat yaw_turn(float yaw) { return quat_axis_angle(body_up, yaw); }

// The height of the floor in the reference pose.
static inline float given_floor(const lk_body_pose *pose) {
  const lk_body_limb *leg = &pose->body->legs[0];
  return given_at(pose, leg->end).y - leg->ankle_height;
}

lk_status lk_avatar_check_ready(lk_avatar *avatar, lk_error *error);
// Reads the reference pose, and lays body space at the head. False if the body has no size.
bool lk_avatar_lay_space(lk_avatar_frame *frame);

// Where a device has its joint in the world. False if it is lost.
bool lk_tracker_read(const lk_avatar *avatar, int tracker, lk_body_place *out);
void lk_trackers_follow(lk_avatar_frame *frame);
// Call when body space turns by this angle about its up.
void lk_trackers_turn(lk_avatar_memory *memory, float yaw);

void lk_torso_solve(lk_avatar_frame *frame);

// How the player seems to be walking.
typedef struct lk_gait_style {
  lk_gait_cue cue;
  float step_height;
} lk_gait_style;

lk_gait_style lk_gait_infer(lk_avatar_frame *frame);

lk_status lk_stand_in_create(lk_avatar *avatar, lk_error *error);
lk_status lk_stand_in_clone(lk_avatar *to, const lk_avatar *from, lk_error *error);
lk_status lk_feet_solve(lk_avatar_frame *frame, lk_error *error);

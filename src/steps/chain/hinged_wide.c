// The SIMD kernel for two bones with a hinged knee, and a hip that is free or has a cone. It takes
// the usual solve, in which the closed form is legal and follows on from the last pose. Any other
// is left to the general solver, which would give these same poses.
#include "ik/hinge.h"
#include "steps/chain/lanes.h"

enum { HIP, KNEE, ANKLE };

// An lk_limit_bounds in each lane.
typedef struct wide_bounds {
  wide_quat middle;
  wide_vec3 axis;
  wide swing_cosine;
  half_angle twist;
} wide_bounds;

LK_INLINE wide_bounds gather_bounds(const lanes *group, int joint) {
  GATHER(middle, &group->chains[lane]->bounds[joint].middle);
  GATHER(axis, &group->chains[lane]->bounds[joint].axis);
  GATHER(twist, &group->chains[lane]->bounds[joint].twist_cosine);
  return (wide_bounds){
      {middle[0], middle[1], middle[2], middle[3]}, as_vec3(axis), axis[3], {twist[0], twist[1]}};
}

// A local rotation's twist from the middle of its range, times the cosine of half its swing.
LK_INLINE half_angle scaled_twist(const wide_bounds *bounds, wide_quat rotation) {
  wide_quat turn = wquat_mul(wquat_conjugate(bounds->middle), rotation);
  wide along = wv3_dot(wquat_vector(turn), bounds->axis);
  return (half_angle){wide_abs(turn.w), along * wide_copysign(wide_splat(1), turn.w)};
}

LK_INLINE wide_mask is_within_twist(const wide_bounds *bounds, half_angle twist) {
  return wide_less_equal(wide_abs(twist.sine) * bounds->twist.cosine,
                         twist.cosine * bounds->twist.sine);
}

LK_INLINE wide_mask is_within(const wide_bounds *bounds, wide_quat rotation) {
  half_angle twist = scaled_twist(bounds, rotation);
  return is_within_twist(bounds, twist) &
         wide_less_equal(bounds->swing_cosine * bounds->swing_cosine,
                         twist.cosine * twist.cosine + twist.sine * twist.sine);
}

LK_INLINE half_angle clamp_twist(const wide_bounds *bounds, half_angle twist) {
  wide_mask is_legal = is_within_twist(bounds, twist);
  return (half_angle){
      wide_select(is_legal, twist.cosine, bounds->twist.cosine),
      wide_select(is_legal, twist.sine, wide_copysign(bounds->twist.sine, twist.sine))};
}

LK_INLINE wide_quat knee_rotation(const wide_bounds *bounds, half_angle twist) {
  return wquat_mul(bounds->middle, half_angle_about(twist, bounds->axis));
}

// Gives the knee's twist for a goal at this distance. It bends to the side of the middle of its
// range, so a knee that is clearly bent the other way is not for this kernel.
LK_INLINE half_angle bend_knee(lanes *group, const wide_bounds *bounds, const wide_limb *limb,
                               half_angle twist, wide distance) {
  wide_knee knee = hinge_knee(limb, distance);
  half_angle middle = half_angle_between(twist, knee.bend);
  wide sense = wide_copysign(wide_splat(1), middle.sine), bend = knee.bend.sine * sense;
  // An angle is from 1 to pi / 2 times its sine.
  wide lead = wide_min(bend, bend * (LK_PI / 2)) + LOCKED_SHARE * wide_abs(middle.sine);
  group->usable &=
      knee.turns & wide_less(wide_splat(0), middle.cosine) & wide_less(wide_splat(NO_ANGLE), lead);
  knee.wanted.sine *= sense;
  return clamp_twist(bounds, half_angle_between(middle, knee.wanted));
}

// Drops the lanes whose warm start finds the solution a leap.
LK_INLINE void follow_on(lanes *group, const wide_quat start[2], const wide_joint *joints,
                         const wide_goal *goal, wide miss, wide length) {
  unsigned usable = wide_bits(group->usable);
  for (size_t lane = 0; lane < group->count; lane++) {
    if (usable >> lane & 1) {
      lk_chain *chain = group->chains[lane];
      lk_quat tip =
          joint_start(chain->step.scene, &chain->joints.inputs[ANKLE], chain->options.start);
      lk_solved_limb limb = {
          {wquat_lane(&start[HIP], lane), wquat_lane(&start[KNEE], lane), tip},
          {wquat_lane(&joints[HIP].rotation, lane), wquat_lane(&joints[KNEE].rotation, lane), tip},
          wv3_lane(&goal->position, lane),
          group->goals[lane]->has_pole ? wv3_lane(&goal->pole, lane) : v3(0, 0, 0),
          WIDE_LANE(miss, lane),
          WIDE_LANE(length, lane),
          WIDE_LANE(group->world_length, lane)};
      WIDE_LANE(group->usable, lane) =
          -(int32_t)lk_warm_start_take_limb(&chain->joints.warm_start, &limb);
    }
  }
}

static void solve_limbs(lanes *group) {
  wide_joint joints[2];
  wide_link links[2];
  wide_goal goal;
  wide_vec3 root;
  wide weight;
  gather_joints(group, 2, joints);
  gather_goal(group, &goal, &root, &weight);
  wide_space space = gather_space(group);
  wide_bounds hip = gather_bounds(group, HIP), knee = gather_bounds(group, KNEE);
  half_angle twist = scaled_twist(&knee, joints[KNEE].rotation);
  twist = clamp_twist(&knee, half_angle_unit(twist.cosine, twist.sine));
  const wide_quat start[2] = {joints[HIP].rotation, knee_rotation(&knee, twist)};
  joints[KNEE].rotation = start[KNEE];
  wide length = make_links(group, joints, 2, links);
  localize_goal(group, &space, root, length, start[HIP], &goal);

  wide_limb limb = {link_bone(&links[HIP]), link_bone(&links[KNEE]),
                    wquat_rotate(links[KNEE].frame, knee.axis)};
  wide distance = wv3_length(goal.position), eased = reach_soften(distance, goal.soft);
  goal.position = wv3_select(wide_less(eased, distance), wv3_scale(goal.position, eased / distance),
                             goal.position);
  // A limb that is on its goal already may be best left alone.
  wide_vec3 gap = wv3_sub(wv3_add(limb.upper, limb.lower), goal.position);
  group->usable &= wide_less(goal.tolerance * goal.tolerance, wv3_dot(gap, gap));

  half_angle bent = bend_knee(group, &knee, &limb, twist, eased);
  wide_vec3 lower =
      wquat_rotate(half_angle_about(half_angle_between(twist, bent), limb.hinge), limb.lower);
  joints[KNEE].rotation = wquat_unit(knee_rotation(&knee, bent));
  joints[HIP].rotation = wquat_unit(wquat_mul(hinge_turn_hip(&limb, lower, &goal), start[HIP]));
  group->usable &= is_within(&hip, start[HIP]) & is_within(&hip, joints[HIP].rotation);

  wide span = wv3_length(wv3_add(limb.upper, lower));
  follow_on(group, start, joints, &goal, wide_abs(eased - span), length);
  scatter(group, joints, 2,
          &(wide_reach){.distance = wide_abs(distance - span), .iterations = wide_splat(1)});
}

uint32_t LK_WIDE(lk_solve_hinged)(lk_chain *const *chains, const lk_goal *const *goals,
                                  size_t count) {
  return solve_in_groups(chains, goals, count, solve_limbs);
}

// The SIMD kernel for chains whose joints have no limits.
#include "ik/bend.h"
#include "ik/two_bone.h"
#include "steps/chain/lanes.h"

// Without `turns`, the links say how they turn.
LK_INLINE void turn_joints(const wide_link *links, const wide_quat *turns, int32_t bones,
                           const wide_reach *reach, wide_joint *joints) {
  if (wide_all(reach->in_place)) {
    return;
  }
  packed_quat undo = packed_from(reach->aim);
  for (int32_t i = 0; i < bones; i++) {
    wide_quat turn = turns ? turns[i] : reach_arc(links[i].was, links[i].now, reach->axis);
    packed_quat frame = packed_mul(packed_from(turn), packed_load(&links[i].frame));
    packed_quat local = packed_unit(packed_mul(undo, frame));
    if (LK_LANES > 1) {
      local = packed_from(wquat_select(reach->in_place, joints[i].rotation, unpacked(local)));
    }
    packed_store(&joints[i].rotation, local);
    undo = packed_conjugate(frame);
  }
}

// Blends the lanes that are weighted, and gives the distance that this leaves them at.
static wide weigh_joints(const lanes *group, const wide_link *links, int32_t bones,
                         wide_vec3 position, wide_joint *joints) {
  for (size_t lane = 0; lane < group->count; lane++) {
    lk_chain *chain = group->chains[lane];
    float weight = group->goals[lane]->weight;
    for (int32_t i = 0; i < bones && weight < 1; i++) {
      lk_quat base = joint_base(chain->step.scene, &chain->joints.inputs[i], chain->options.start);
      set_quat_lane(&joints[i].rotation, (int)lane,
                    lk_quat_slerp(base, wquat_lane(&joints[i].rotation, lane), weight));
    }
  }
  wide_vec3 tip = {0};
  for (int32_t i = bones - 1; i >= 0; i--) {
    tip = wquat_rotate(joints[i].rotation,
                       wv3_add_scaled(tip, wv3_unit(joints[i].offset), links[i].length));
  }
  return wv3_length(wv3_sub(position, tip));
}

LK_INLINE void solve_lanes(lanes *group, lk_method method, int32_t bones, wide_joint *joints,
                           wide_link *links) {
  wide_goal goal;
  wide_vec3 root;
  wide weight;
  gather_joints(group, bones, joints);
  gather_goal(group, &goal, &root, &weight);
  wide_space space = gather_space(group);
  wide length = make_links(group, joints, bones, links);
  localize_goal(group, &space, root, length, joints[0].rotation, &goal);
  if (!wide_any(group->usable)) {
    return;
  }
  wide_reach reach;
  wide_quat turns[2];
  if (method == LK_METHOD_TWO_BONE) {
    reach_two_bones(link_bone(&links[0]), link_bone(&links[1]), &goal, turns, &reach);
  } else {
    LK_WIDE(lk_bend_chain)(links, bones, group->chains[0]->sweep, &goal, &reach);
  }
  turn_joints(links, method == LK_METHOD_TWO_BONE ? turns : NULL, bones, &reach, joints);
  wide_mask weighted = wide_below(weight, 1);
  if (wide_any(weighted)) {
    wide distance = weigh_joints(group, links, bones, goal.position, joints);
    reach.distance = wide_select(weighted, distance, reach.distance);
  }
  scatter(group, joints, bones, &reach);
}

static void solve_two_bones(lanes *group) {
  wide_joint joints[2];
  wide_link links[2];
  solve_lanes(group, LK_METHOD_TWO_BONE, 2, joints, links);
}

static void solve_any_bones(lanes *group) {
  wide_joint few_joints[LK_MAX_BONES_IN_LANES], *joints = few_joints;
  wide_link few_links[LK_MAX_BONES_IN_LANES], *links = few_links;
  const lk_chain *chain = group->chains[0];
  int32_t bones = chain->joints.count - 1;
  if (bones > LK_MAX_BONES_IN_LANES) {
    links = chain->joints.workspace;
    joints = (wide_joint *)(links + bones);
  }
  solve_lanes(group, LK_METHOD_BEND, bones, joints, links);
}

uint32_t LK_WIDE(lk_solve_rigid)(lk_chain *const *chains, const lk_goal *const *goals,
                                 size_t count) {
  return chains[0]->method == LK_METHOD_TWO_BONE
             ? solve_in_groups(chains, goals, count, solve_two_bones)
             : solve_in_groups(chains, goals, count, solve_any_bones);
}

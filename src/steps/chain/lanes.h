// Brings chains from their scenes into SIMD lanes, and back. With uniform scales a chain is rigid
// in the space of its root's parent, and needs no matrix but that one.
#pragma once

#include "ik/reach.h"
#include "ik/wide_space.h"
#include "steps/chain/packed_quat.h"
#include "steps/chain/state.h"

// One joint of each lane's chain, and the bone below it.
typedef struct wide_joint {
  wide_quat rotation;
  wide_vec3 offset, scale;
} wide_joint;

typedef struct lanes {
  lk_chain *chains[LK_LANES];
  const lk_goal *goals[LK_LANES];
  size_t count;     // the lanes after these repeat the first
  wide_mask usable; // clear for a chain that needs the general solver
  wide world_length;
  wide tolerance; // world
} lanes;

LK_INLINE void set_vec3_lane(wide_vec3 *to, int lane, lk_vec3 value) {
  WIDE_LANE(to->x, lane) = value.x;
  WIDE_LANE(to->y, lane) = value.y;
  WIDE_LANE(to->z, lane) = value.z;
}

LK_INLINE void set_quat_lane(wide_quat *to, int lane, lk_quat value) {
  WIDE_LANE(to->x, lane) = value.x;
  WIDE_LANE(to->y, lane) = value.y;
  WIDE_LANE(to->z, lane) = value.z;
  WIDE_LANE(to->w, lane) = value.w;
}

LK_INLINE void gather_joints(const lanes *group, int32_t bones, wide_joint *joints) {
  for (int lane = 0; lane < LK_LANES; lane++) {
    lk_chain *chain = group->chains[lane];
    const lk_scene *scene = chain->step.scene;
    lk_input *inputs = chain->joints.inputs;
    lk_start start = chain->options.start;
    for (int32_t i = 0; i < bones; i++) {
      set_quat_lane(&joints[i].rotation, lane, joint_start(scene, &inputs[i], start));
      set_vec3_lane(&joints[i].scale, lane, blocks_scale(scene->local, inputs[i].slot));
      set_vec3_lane(&joints[i].offset, lane, blocks_position(scene->local, inputs[i + 1].slot));
    }
  }
}

// Gives the chain's length. `frame` becomes each joint's rotation in the space of the root's
// parent.
LK_INLINE wide make_links(lanes *group, const wide_joint *joints, int32_t bones, wide_link *links) {
  wide total = wide_splat(0), size = wide_splat(1), unevenness = wide_splat(0);
  packed_quat frame = packed_load(&joints[0].rotation);
  for (int32_t i = 0; i < bones; i++) {
    const wide_joint *joint = &joints[i];
    frame = i == 0 ? frame : packed_mul(frame, packed_load(&joint->rotation));
    if (i % 16 == 15) {
      frame = packed_unit(frame);
    }
    wide length = wv3_length(joint->offset);
    size *= joint->scale.x;
    unevenness = wide_max(unevenness, wide_abs(joint->scale.y - joint->scale.x) +
                                          wide_abs(joint->scale.z - joint->scale.x) -
                                          joint->scale.x * 4e-6F);
    packed_store(&links[i].frame, frame);
    links[i].was = wv3_scale(wquat_rotate(unpacked(frame), joint->offset), 1.0F / length);
    links[i].length = length * size;
    total += links[i].length;
    group->usable &= wide_less(wide_splat(1e-15F), length);
  }
  wide inverse = 1.0F / total;
  for (int32_t i = 0; i < bones; i++) {
    links[i].length *= inverse;
    group->usable &= wide_less(wide_splat(SHORTEST_LINK), links[i].length);
  }
  group->usable &= wide_equal(unevenness, wide_splat(0)) & wide_below(total, 1e15F);
  return total;
}

// The space of each root's parent, which has to have a uniform scale.
LK_INLINE wide_space gather_space(lanes *group) {
  const lk_matrix *parents[LK_LANES];
  for (int lane = 0; lane < LK_LANES; lane++) {
    const lk_chain *chain = group->chains[lane];
    lk_scene *scene = chain->step.scene;
    parents[lane] = scene_world(scene, scene_parent(scene, node_slot(chain->options.root)));
  }
  wide_space space = wide_space_of(parents);
  wide_vec3 x = space.x, y = space.y, z = space.z;
  wide squared = wv3_dot(x, x);
  wide skew = wide_abs(wv3_dot(y, y) - squared) + wide_abs(wv3_dot(z, z) - squared) +
              wide_abs(wv3_dot(x, y)) + wide_abs(wv3_dot(x, z)) + wide_abs(wv3_dot(y, z));
  group->usable &= wide_less(skew, squared * 1e-4F) & wide_less(wide_splat(1e-20F), squared) &
                   wide_below(squared, 1e20F);
  return space;
}

LK_INLINE wide_vec3 into_chain(const wide_space *space, wide_vec3 world, wide_vec3 root,
                               wide per_length) {
  wide_vec3 local = wide_space_vector(space, wv3_sub(world, space->origin));
  return wv3_scale(wv3_sub(local, root), per_length);
}

// In world space, and with `side` in the root's.
LK_INLINE void gather_goal(const lanes *group, wide_goal *goal, wide_vec3 *root, wide *weight) {
  for (int lane = 0; lane < LK_LANES; lane++) {
    const lk_chain *chain = group->chains[lane];
    const lk_goal *asked = group->goals[lane];
    set_vec3_lane(&goal->position, lane, asked->position);
    set_vec3_lane(&goal->pole, lane, asked->pole);
    set_vec3_lane(&goal->side, lane, chain->side);
    set_vec3_lane(root, lane,
                  blocks_position(chain->step.scene->local, node_slot(chain->options.root)));
    WIDE_LANE(goal->has_pole, lane) = -(int32_t)asked->has_pole;
    WIDE_LANE(goal->twist_sin, lane) = chain->twist_sin;
    WIDE_LANE(goal->twist_cos, lane) = chain->twist_cos;
    WIDE_LANE(goal->soft, lane) = chain->options.soft;
    WIDE_LANE(goal->tolerance, lane) = chain->options.tolerance;
    WIDE_LANE(goal->iterations, lane) = (float)chain->options.iterations;
    WIDE_LANE(*weight, lane) = asked->weight;
  }
}

LK_INLINE void localize_goal(lanes *group, const wide_space *space, wide_vec3 root, wide length,
                             wide_quat root_rotation, wide_goal *goal) {
  wide per_length = 1.0F / length;
  group->world_length = length * wv3_length(space->x);
  group->tolerance = wide_select(wide_equal(goal->tolerance, wide_splat(0)),
                                 group->world_length * LK_DEFAULT_TOLERANCE, goal->tolerance);
  goal->tolerance = group->tolerance / group->world_length;
  goal->side = wquat_rotate(root_rotation, goal->side);
  goal->position = into_chain(space, goal->position, root, per_length);
  group->usable &= wide_below(wv3_dot(goal->position, goal->position), 1e12F);
  if (wide_any(goal->has_pole)) {
    goal->pole = into_chain(space, goal->pole, root, per_length);
    group->usable &= ~goal->has_pole | wide_below(wv3_dot(goal->pole, goal->pole), 1e12F);
  }
  goal->iterations = wide_select(group->usable, goal->iterations, wide_splat(1));
}

LK_INLINE void scatter(const lanes *group, const wide_joint *joints, int32_t bones,
                       const wide_reach *reach) {
  wide distance = reach->distance * group->world_length;
  wide iterations = wide_select(reach->in_place, wide_splat(0), reach->iterations);
  unsigned usable = wide_bits(group->usable);
  unsigned reached = wide_bits(wide_less_equal(distance, group->tolerance));
  for (size_t lane = 0; lane < group->count; lane++) {
    if (!(usable >> lane & 1)) {
      continue;
    }
    lk_chain *chain = group->chains[lane];
    lk_scene *scene = chain->step.scene;
    lk_input *inputs = chain->joints.inputs;
    for (int32_t i = 0; i < bones; i++) {
      input_write(scene, &inputs[i], wquat_lane(&joints[i].rotation, lane));
    }
    scene_touch(scene, inputs[0].slot);
    chain->result = (lk_solve_result){reached >> lane & 1, WIDE_LANE(distance, lane),
                                      (int)WIDE_LANE(iterations, lane)};
  }
}

// The body of a kernel of state.h, which gives `solve` as many chains at a time as there are lanes.
LK_INLINE uint32_t solve_in_groups(lk_chain *const *chains, const lk_goal *const *goals,
                                   size_t count, void (*solve)(lanes *group)) {
  uint32_t untouched = 0;
  for (size_t first = 0; first < count; first += LK_LANES) {
    lanes group;
    group.count = count - first < LK_LANES ? count - first : LK_LANES;
    group.usable = wide_equal(wide_splat(0), wide_splat(0));
    for (size_t lane = 0; lane < LK_LANES; lane++) {
      size_t index = first + (lane < group.count ? lane : 0);
      group.chains[lane] = chains[index];
      group.goals[lane] = goals[index];
    }
    solve(&group);
    untouched |= (~wide_bits(group.usable) & ((1U << group.count) - 1)) << first;
  }
  return untouched;
}

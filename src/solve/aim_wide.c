// Aims of one free joint, a lane each.
#include "solve/aim.h"
#include "solve/aim_turn.h"

// One aim's inputs, in rows of four.
typedef struct job {
  lk_vec3 position;
  float weight;
  lk_vec3 scale;
  float has_up;
  lk_vec3 target;
  float unused;
  lk_vec3 pole;
  float pole_is_point;
} job;

typedef struct group {
  lk_aim *aims[LK_LANES];
  const lk_matrix *parents[LK_LANES];
  job jobs[LK_LANES];
} group;

// Declares `name`, the four floats at `address` for each `lane`.
#define GATHER(name, address)                                                                      \
  wide name[4];                                                                                    \
  do {                                                                                             \
    const float *from[LK_LANES];                                                                   \
    for (int lane = 0; lane < LK_LANES; lane++) {                                                  \
      from[lane] = (const float *)(address);                                                       \
    }                                                                                              \
    wide_gather4(from, name);                                                                      \
  } while (0)

static inline wide_vec3 as_vec3(const wide row[4]) { return (wide_vec3){row[0], row[1], row[2]}; }
static inline wide_quat as_quat(const wide row[4]) {
  return (wide_quat){row[0], row[1], row[2], row[3]};
}
static inline wide_vec3 times(wide_vec3 a, wide_vec3 b) {
  return (wide_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline void load_lane(group *lanes, int lane, lk_aim *aim, const lk_target *target) {
  lk_scene *scene = aim->step.scene;
  const lk_aim_options *options = &aim->options;
  lk_input *input = &aim->joints[0].input;
  bool has_pole = options->pole.type != LK_TARGET_NONE;
  input_read(scene, input);
  lanes->aims[lane] = aim;
  lanes->parents[lane] = scene_world(scene, aim->parent);
  lanes->jobs[lane] = (job){
      .position = blocks_position(scene->local, input->slot),
      .weight = options->weight,
      .scale = blocks_scale(scene->local, input->slot),
      .has_up = aim->has_up,
      .target = target_position(scene, target),
      .pole = has_pole ? target_position(scene, &options->pole) : options->world_up,
      .pole_is_point = has_pole,
  };
}

// From the world to the frame that the joint's input rotation turns.
typedef struct joint_frame {
  wide_vec3 rows[3], origin, position;
  wide reciprocal; // of the determinant that `rows` still have to be divided by
  wide_quat inverse_rotation;
} joint_frame;

static inline joint_frame joint_frame_of(const group *lanes, wide_vec3 position,
                                         wide_quat rotation) {
  GATHER(x, lanes->parents[lane]->columns[0]);
  GATHER(y, lanes->parents[lane]->columns[1]);
  GATHER(z, lanes->parents[lane]->columns[2]);
  GATHER(origin, lanes->parents[lane]->columns[3]);
  joint_frame frame = {.rows = {wv3_cross(as_vec3(y), as_vec3(z)),
                                wv3_cross(as_vec3(z), as_vec3(x)),
                                wv3_cross(as_vec3(x), as_vec3(y))},
                       .origin = as_vec3(origin),
                       .position = position,
                       .inverse_rotation = wquat_conjugate(rotation)};
  frame.reciprocal = 1.0F / wv3_dot(frame.rows[0], as_vec3(x));
  return frame;
}

// `is_point` is 1 for a point and 0 for a direction.
static inline wide_vec3 into_joint(const joint_frame *frame, wide_vec3 world, wide is_point) {
  wide_vec3 v = wv3_sub(world, wv3_scale(frame->origin, is_point));
  v = (wide_vec3){wv3_dot(frame->rows[0], v), wv3_dot(frame->rows[1], v),
                  wv3_dot(frame->rows[2], v)};
  v = wv3_sub(wv3_scale(v, frame->reciprocal), wv3_scale(frame->position, is_point));
  return wquat_rotate(frame->inverse_rotation, v);
}

// Without an offset or an uneven scale, the tip's own axes are the frame.
static inline sight_frame sight_frame_of(const group *lanes, wide_vec3 scale, wide_vec3 target) {
  GATHER(side, lanes->aims[lane]->axes[0]);
  GATHER(up, lanes->aims[lane]->axes[1]);
  GATHER(forward, lanes->aims[lane]->axes[2]);
  sight_frame own = {as_vec3(side), as_vec3(up), as_vec3(forward), wide_splat(0)};
  wide unevenness = wide_abs(scale.x - scale.y) + wide_abs(scale.x - scale.z) + forward[3];
  wide_mask is_plain = wide_less(unevenness, 1e-6F * scale.x);
  if (wide_all(is_plain)) {
    return own;
  }
  GATHER(offset, &lanes->aims[lane]->options.offset);
  sight_frame frame = sight_frame_for(times(as_vec3(offset), scale), times(own.z, scale),
                                      times(own.y, scale), target);
  return (sight_frame){wv3_select(is_plain, own.x, frame.x), wv3_select(is_plain, own.y, frame.y),
                       wv3_select(is_plain, own.z, frame.z),
                       wide_select(is_plain, own.lean, frame.lean)};
}

// Clears `usable` where the length is too extreme for floats, or is not a number.
static inline wide_vec3 direction_of(wide_vec3 v, wide_mask *usable) {
  wide squared = wv3_dot(v, v);
  *usable &= wide_less(wide_splat(1e-24F), squared) & wide_less(squared, wide_splat(1e24F));
  return wv3_scale(v, 1.0F / wide_sqrt(squared));
}

// The part `share` of a turn, the short way round. Series stand in for atan, sin and cos.
static wide_quat partial_turn(wide_quat turn, wide share) {
  wide sine = wv3_length(wquat_vector(turn));
  wide t = sine / (1.0F + wide_abs(turn.w));
  t = t / (1.0F + wide_sqrt(1.0F + t * t));
  wide tt = t * t;
  wide tail = 1.0F / 7 - tt * (1.0F / 9 - tt * (1.0F / 11 - tt * (1.0F / 13)));
  wide quarter = 2.0F * share * t * (1.0F - tt * (1.0F / 3 - tt * (1.0F / 5 - tt * tail)));
  wide qq = quarter * quarter;
  wide s = quarter * (1.0F - qq * (1.0F / 6 - qq * (1.0F / 120 - qq * (1.0F / 5040))));
  wide factor = 2.0F * s * wide_sqrt(1.0F - s * s) / wide_max(sine, wide_splat(1e-30F));
  wide_vec3 axis = wv3_scale(wquat_vector(turn), wide_copysign(factor, turn.w));
  return (wide_quat){axis.x, axis.y, axis.z, 1.0F - 2.0F * s * s};
}

static inline wide_mask follows_on(const group *lanes, wide_quat turn, wide_vec3 target,
                                   wide_vec3 pole, wide weight) {
  GATHER(last_turn, &lanes->aims[lane]->joints[0].turn);
  wide change_squared = 8.0F * (1.0F - wide_abs(wquat_dot(turn, as_quat(last_turn))));
  wide_mask is_slight = wide_less(change_squared, wide_splat(AIM_FREE_CHANGE * AIM_FREE_CHANGE));
  if (wide_all(is_slight)) {
    return is_slight;
  }
  GATHER(last_target, &lanes->aims[lane]->request.target);
  GATHER(last_pole, &lanes->aims[lane]->request.pole);
  return wide_less(change_squared, aim_allowance_squared(wv3_sub(target, as_vec3(last_target)),
                                                         wv3_sub(pole, as_vec3(last_pole)),
                                                         weight - last_target[3], last_pole[3]));
}

#define LANE_VEC3(v) v3(WIDE_LANE((v).x, lane), WIDE_LANE((v).y, lane), WIDE_LANE((v).z, lane))
#define LANE_QUAT(q)                                                                               \
  ((lk_quat){WIDE_LANE((q).x, lane), WIDE_LANE((q).y, lane), WIDE_LANE((q).z, lane),               \
             WIDE_LANE((q).w, lane)})

// Returns a bit for each lane solved.
static inline uint32_t solve_group(const group *lanes, int count) {
  GATHER(input, &lanes->aims[lane]->joints[0].input.rotation);
  GATHER(position, &lanes->jobs[lane].position);
  GATHER(scale, &lanes->jobs[lane].scale);
  GATHER(world_target, &lanes->jobs[lane].target);
  wide weight = position[3], zero = wide_splat(0);
  wide_mask usable = wide_less(wide_splat(1e-12F), wide_abs(scale[0] * scale[1] * scale[2]));

  joint_frame joint = joint_frame_of(lanes, as_vec3(position), as_quat(input));
  wide_vec3 target = into_joint(&joint, as_vec3(world_target), wide_splat(1));
  sight_frame sight = sight_frame_of(lanes, as_vec3(scale), target);
  target = direction_of(sight_components(&sight, target), &usable);
  wide_vec3 pole = {zero, zero, zero};
  wide_mask has_up = wide_less(zero, scale[3]);
  if (wide_any(has_up)) {
    GATHER(world_pole, &lanes->jobs[lane].pole);
    wide_mask pole_is_usable = has_up;
    wide_vec3 lean =
        sight_components(&sight, into_joint(&joint, as_vec3(world_pole), world_pole[3]));
    pole = wv3_select(has_up, direction_of(lean, &pole_is_usable), pole);
    usable &= pole_is_usable | ~has_up;
  }

  wide_quat turn = aim_turn(&sight, target, pole);
  wide_mask is_partial = wide_less(weight, wide_splat(1));
  if (wide_any(is_partial)) {
    turn = wquat_select(is_partial, partial_turn(turn, weight), turn);
  }
  uint32_t solved = wide_bits(usable & follows_on(lanes, turn, target, pole, weight));
  wide_quat output = wquat_mul(as_quat(input), turn);

  for (int lane = 0; lane < count; lane++) {
    if (solved >> lane & 1) {
      lk_aim *aim = lanes->aims[lane];
      const job *done = &lanes->jobs[lane];
      aim->iterations = 1;
      aim->aimed_at = done->target;
      aim->request = (lk_aim_request){LANE_VEC3(target), done->weight, LANE_VEC3(pole), 0};
      aim->joints[0].turn = LANE_QUAT(turn);
      input_write(aim->step.scene, &aim->joints[0].input, LANE_QUAT(output));
      scene_touch(aim->step.scene, aim->joints[0].input.slot);
    }
  }
  return solved;
}

uint32_t LK_WIDE(lk_aim_simple)(lk_aim *const *aims, const lk_target *const *targets,
                                size_t count) {
  uint32_t left = 0;
  for (size_t first = 0; first < count; first += LK_LANES) {
    int used = count - first < LK_LANES ? (int)(count - first) : LK_LANES;
    group lanes;
    for (int lane = 0; lane < LK_LANES; lane++) {
      size_t index = first + (size_t)(lane < used ? lane : 0);
      load_lane(&lanes, lane, aims[index], targets[index]);
    }
    left |= (~solve_group(&lanes, used) & ((1U << used) - 1)) << first;
  }
  return left;
}

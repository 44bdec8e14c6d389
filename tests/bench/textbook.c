#include "textbook.h"

#include "bench.h"
#include "math/quat.h"

#include <stdlib.h>

enum { ITERATIONS = 20 };

typedef struct joint {
  lk_vec3 offset, position; // from the parent, and in the world
  lk_quat rest, local, world;
  float length; // of the bone below
} joint;

struct textbook_chain {
  int bones;
  float tolerance;
  joint joints[];
};

textbook_chain *textbook_create(int bones) {
  textbook_chain *chain = calloc(1, sizeof *chain + (size_t)(bones + 1) * sizeof(joint));
  if (!chain) {
    abort();
  }
  chain->bones = bones;
  chain->tolerance = 1e-3F * (float)bones;
  for (int i = 0; i <= bones; i++) {
    chain->joints[i] = (joint){.offset = {0, i > 0, 0}, .rest = quat_identity(), .length = 1};
  }
  return chain;
}

void textbook_destroy(textbook_chain *chain) { free(chain); }

static lk_quat unit(lk_quat q) { return quat_scale(q, 1 / sqrtf(quat_dot(q, q))); }

static inline lk_quat between(lk_vec3 from, lk_vec3 to) {
  lk_vec3 axis = v3_cross(from, to);
  float w = sqrtf(v3_dot(from, from) * v3_dot(to, to)) + v3_dot(from, to);
  return w > 1e-9F ? unit((lk_quat){axis.x, axis.y, axis.z, w}) : (lk_quat){1, 0, 0, 0};
}

static inline void place(textbook_chain *chain) {
  joint *joints = chain->joints;
  joints[0].position = joints[0].offset;
  joints[0].world = joints[0].local;
  for (int i = 1; i <= chain->bones; i++) {
    joints[i].position =
        v3_add(joints[i - 1].position, quat_rotate(joints[i - 1].world, joints[i].offset));
    joints[i].world = quat_mul(joints[i - 1].world, joints[i].local);
  }
}

static void reset(textbook_chain *chain) {
  for (int i = 0; i <= chain->bones; i++) {
    chain->joints[i].local = chain->joints[i].rest;
  }
  place(chain);
}

static bool is_on(const textbook_chain *chain, lk_vec3 target) {
  return v3_distance(chain->joints[chain->bones].position, target) <= chain->tolerance;
}

// The point at `length` from `anchor` on the way to `point`.
static lk_vec3 drag(lk_vec3 point, lk_vec3 anchor, float length) {
  lk_vec3 line = v3_sub(point, anchor);
  return v3_add_scaled(anchor, line, length / lk_max(v3_length(line), 1e-9F));
}

bool textbook_fabrik(textbook_chain *chain, lk_vec3 target) {
  joint *joints = chain->joints;
  int bones = chain->bones;
  reset(chain);
  for (int iteration = 0; iteration < ITERATIONS && !is_on(chain, target); iteration++) {
    joints[bones].position = target;
    for (int i = bones - 1; i >= 0; i--) {
      joints[i].position = drag(joints[i].position, joints[i + 1].position, joints[i].length);
    }
    joints[0].position = joints[0].offset;
    for (int i = 0; i < bones; i++) {
      joints[i + 1].position = drag(joints[i + 1].position, joints[i].position, joints[i].length);
    }
  }
  lk_quat above = quat_identity();
  for (int i = 0; i < bones; i++) {
    lk_quat world = quat_mul(above, joints[i].local);
    lk_vec3 wanted = v3_sub(joints[i + 1].position, joints[i].position);
    world = quat_mul(between(quat_rotate(world, joints[i + 1].offset), wanted), world);
    joints[i].local = quat_mul(quat_conjugate(above), world);
    above = world;
  }
  return is_on(chain, target);
}

// Only the tip is carried along during a sweep, which keeps that linear in the number of bones.
bool textbook_ccd(textbook_chain *chain, lk_vec3 target) {
  joint *joints = chain->joints;
  reset(chain);
  for (int iteration = 0; iteration < ITERATIONS && !is_on(chain, target); iteration++) {
    lk_vec3 tip = joints[chain->bones].position;
    for (int i = chain->bones - 1; i >= 0; i--) {
      lk_vec3 to_tip = v3_sub(tip, joints[i].position);
      lk_quat turn = between(to_tip, v3_sub(target, joints[i].position));
      lk_quat world = quat_mul(turn, joints[i].world);
      joints[i].local = unit(i > 0 ? quat_mul(quat_conjugate(joints[i - 1].world), world) : world);
      tip = v3_add(joints[i].position, quat_rotate(turn, to_tip));
    }
    place(chain);
  }
  return is_on(chain, target);
}

lk_vec3 textbook_general_target(int bones) {
  lk_vec3 tip = v3(0, 0, 0);
  for (int i = 0; i < bones; i++) {
    float height = bench_random(-1, 1), heading = bench_random(0, 2 * LK_PI);
    float radius = sqrtf(1 - height * height);
    lk_vec3 axis = v3(radius * cosf(heading), height, radius * sinf(heading));
    tip = quat_rotate(quat_axis_angle(axis, bench_random(0, LK_PI / 2)), v3_add(tip, v3(0, 1, 0)));
  }
  return tip;
}

#include "character.h"

#include "bench.h"
#include "math/quat.h"

typedef struct builder {
  character *out;
  int count;
} builder;

// Gives the last joint.
static int add_limb(builder *b, int parent, int joints, lk_vec3 first_offset, lk_vec3 offset) {
  for (int i = 0; i < joints; i++) {
    b->out->parents[b->count] = parent;
    b->out->offsets[b->count] = i == 0 ? first_offset : offset;
    parent = b->count++;
  }
  return parent;
}

static void add_skeleton(builder *b) {
  const lk_vec3 up = v3(0, 0.11F, 0);
  int hips = add_limb(b, -1, 1, v3(0, 0.92F, 0), up);
  int chest = add_limb(b, hips, 3, up, up);
  int head = add_limb(b, chest, 2, up, up);
  for (int i = -1; i <= 1; i++) {
    add_limb(b, head, 1, v3(0.03F * (float)i, 0.1F, 0.08F), up);
  }
  for (int side = -1; side <= 1; side += 2) {
    float out = (float)side;
    int hand = add_limb(b, chest, 4, v3(0.06F * out, 0.1F, 0), v3(0.23F * out, 0, 0));
    for (int finger = -2; finger <= 2; finger++) {
      add_limb(b, hand, 4, v3(0.08F * out, 0, 0.02F * (float)finger), v3(0.03F * out, 0, 0));
    }
  }
  for (int leg = 0; leg < 2; leg++) {
    b->out->thighs[leg] = b->count;
    int ankle = add_limb(b, hips, 3, v3(leg ? -0.1F : 0.1F, -0.03F, 0), v3(0, -0.43F, 0));
    add_limb(b, ankle, 2, v3(0, -0.06F, 0.13F), v3(0, 0, 0.07F));
  }
}

void character_generate(character *out) {
  add_skeleton(&(builder){out, 0});
  for (int joint = 0; joint < CHARACTER_JOINTS; joint++) {
    lk_vec3 axis = v3(bench_random(-1, 1), bench_random(-1, 1), bench_random(-1, 1));
    float middle = 0, swing = joint == 0 ? 0.05F : bench_random(0.05F, 0.3F);
    float phase = bench_random(0, 2 * LK_PI);
    for (int leg = 0; leg < 2; leg++) {
      int part = joint - out->thighs[leg];
      if (part == 0 || part == 1) {
        axis = v3(1, 0, 0);
        middle = part == 0 ? -0.3F : 0.7F;
        swing = 0.4F;
      }
    }
    for (int key = 0; key < CHARACTER_KEYS; key++) {
      float time = out->times[key] = (float)key / (CHARACTER_KEYS - 1);
      float angle = middle + swing * sinf(2 * LK_PI * time + phase);
      out->rotations[joint][key] = quat_axis_angle(v3_normalize_or(axis, v3(1, 0, 0)), angle);
      out->hip_positions[key] = v3(0, 0.92F + 0.02F * sinf(4 * LK_PI * time), 0);
    }
  }
}

character_goals character_random_goals(void) {
  character_goals goals = {.start_time = bench_random(0, 1)};
  for (int leg = 0; leg < 2; leg++) {
    float x = leg ? -0.1F : 0.1F;
    goals.feet[leg] =
        v3(x + bench_random(-0.1F, 0.1F), bench_random(0.12F, 0.3F), bench_random(-0.2F, 0.2F));
    goals.poles[leg] = v3(x, 0.5F, 2);
    goals.aims[leg] = v3_add(goals.feet[leg], v3(bench_random(-0.3F, 0.3F), 1, 0.1F));
  }
  return goals;
}

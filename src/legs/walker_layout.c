// Working out from where the legs are which is left, which is in front, and who its neighbours are.
#include "legs/walker_parts.h"

typedef struct layout {
  lk_vec3 middle, forward, left;
  float slack; // distances below this count as none
} layout;

static layout facing(const lk_walker *walker, lk_vec3 direction) {
  layout made = {0};
  for (int32_t i = 0; i < walker->count; i++) {
    made.middle = v3_add_scaled(made.middle, walker->legs[i].motion.home, 1 / (float)walker->count);
    made.slack = lk_max(made.slack, 0.01F * walker->legs[i].motion.length);
  }
  made.forward =
      v3_normalize_or(walker_level(walker, direction), v3_perpendicular(walker->body.up));
  made.left = v3_cross(walker->body.up, made.forward);
  return made;
}

static float along(const layout *axes, const lk_leg *leg, lk_vec3 axis) {
  return v3_dot(v3_sub(leg->motion.home, axes->middle), axis);
}

static bool is_paired(const lk_walker *walker, const layout *axes) {
  int32_t left = 0;
  int32_t right = 0;
  for (int32_t i = 0; i < walker->count; i++) {
    float across = along(axes, &walker->legs[i], axes->left);
    left += across > axes->slack;
    right += across < -axes->slack;
  }
  return left == right && left + right == walker->count;
}

// How far the hips spread along the body.
static float spread(const lk_walker *walker, const layout *axes) {
  float low = WALKER_UNBOUNDED;
  float high = -WALKER_UNBOUNDED;
  for (int32_t i = 0; i < walker->count; i++) {
    float place = v3_dot(v3_sub(walker->legs[i].motion.hip, axes->middle), axes->forward);
    low = lk_min(low, place);
    high = lk_max(high, place);
  }
  return high - low;
}

// The body's axis that parts the legs into two equal sides; the longer if two do; Z if in doubt.
static layout find_axes(const lk_walker *walker) {
  if (v3_dot(walker->options.forward, walker->options.forward) > 0) {
    return facing(walker, walker->options.forward);
  }
  const lk_vec3 axes[] = {{0, 0, 1}, {0, -1, 0}, {1, 0, 0}};
  lk_quat rotation = lk_scene_world_rotation(walker->step.scene, node_slot(walker->options.body));
  layout best = facing(walker, quat_rotate(rotation, axes[0]));
  float best_score = -1;
  for (size_t i = 0; i < LK_COUNT(axes); i++) {
    if (fabsf(v3_dot(axes[i], walker->local_up)) > 0.7F) {
      continue;
    }
    layout tried = facing(walker, quat_rotate(rotation, axes[i]));
    float score = is_paired(walker, &tried) ? tried.slack + spread(walker, &tried) : 0;
    if (score > 1.3F * best_score) {
      best = tried;
      best_score = score;
    }
  }
  return best;
}

static float bearing(const layout *axes, const lk_leg *leg) {
  return atan2f(along(axes, leg, axes->left), along(axes, leg, axes->forward));
}

static void order_leg(lk_walker *walker, const layout *axes, int32_t index) {
  lk_leg *leg = &walker->legs[index];
  float place = along(axes, leg, axes->forward);
  float angle = bearing(axes, leg);
  leg->shape.side = along(axes, leg, axes->left) < 0;
  for (int32_t i = 0; i < walker->count; i++) {
    const lk_leg *other = &walker->legs[i];
    float other_place = along(axes, other, axes->forward);
    float other_angle = bearing(axes, other);
    bool same_side = (along(axes, other, axes->left) < 0) == leg->shape.side;
    leg->shape.rank += same_side && (other_place < place || (other_place == place && i < index));
    leg->shape.around += other_angle < angle || (other_angle == angle && i < index);
  }
}

// The nearest home that is not roughly along `taken`, a unit vector or zero. Homes on the same spot
// cannot be kept apart, and do not count.
static int32_t nearest_leg(const lk_walker *walker, int32_t index, lk_vec3 taken, lk_vec3 *offset) {
  const lk_leg *leg = &walker->legs[index];
  int32_t nearest = index;
  float least = WALKER_UNBOUNDED;
  *offset = v3(0, 0, 0);
  for (int32_t i = 0; i < walker->count; i++) {
    lk_vec3 to_other = walker_level(walker, v3_sub(walker->legs[i].motion.home, leg->motion.home));
    float distance = v3_length(to_other);
    if (distance > 0.02F * leg->motion.length && distance < 0.999F * least &&
        fabsf(v3_dot(to_other, taken)) < 0.75F * distance) {
      nearest = i;
      least = distance;
      *offset = to_other;
    }
  }
  return nearest;
}

static void find_neighbors(lk_walker *walker, int32_t index) {
  lk_leg *leg = &walker->legs[index];
  lk_vec3 offset = v3(0, 0, 0);
  for (int n = 0; n < LEG_NEIGHBORS; n++) {
    leg->shape.neighbors[n] =
        nearest_leg(walker, index, v3_normalize_or(offset, v3(0, 0, 0)), &offset);
    lk_matrix_inverse_vector(lk_leg_mount(walker->step.scene, leg), offset,
                             &leg->shape.to_neighbor[n]);
  }
}

void lk_walker_lay_out(lk_walker *walker) {
  layout axes = find_axes(walker);
  walker->paired = is_paired(walker, &axes);
  for (int32_t i = 0; i < walker->count; i++) {
    lk_leg *leg = &walker->legs[i];
    order_leg(walker, &axes, i);
    find_neighbors(walker, i);
    // A quadruped's elbows point back.
    bool is_foreleg = walker->count > 2 && along(&axes, leg, axes.forward) > axes.slack;
    lk_leg_choose_knee(walker, leg, v3_scale(axes.forward, is_foreleg ? -1 : 1));
    lk_matrix_inverse_vector(lk_leg_mount(walker->step.scene, leg), axes.forward,
                             &leg->shape.heading);
  }
}

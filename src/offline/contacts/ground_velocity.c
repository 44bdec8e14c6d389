// The ground's velocity: none under root motion, steady under an in-place cycle or on a treadmill,
// and changing where root motion was taken out of a clip that starts, stops or turns.
#include "offline/contacts/state.h"

// The samples at which some point seems to carry the body, and that point's velocity.
typedef struct supports {
  lk_vec3 *velocity; // y is 1 where there is a support, and 0 elsewhere
  int count;
} supports;

static lk_vec3 hips_velocity(const lk_detector *d, int i) {
  lk_vec3 sum = v3(0, 0, 0);
  for (int f = 0; f < d->foot_count; f++) {
    sum = v3_add(sum, velocity_at(d, d->feet[f].track[LK_HIP], i));
  }
  return v3_scale(sum, 1 / (float)d->foot_count);
}

// A point keyed by hand may instead sweep under the hip on a shallow arc, or bounce.
static bool keeps_level(const lk_detector *d, const lk_foot_tracks *foot, int p, int i,
                        lk_vec3 velocity) {
  const lk_vec3 *track = foot->track[p];
  float sweep = flat_length(v3_sub(velocity, velocity_at(d, foot->track[LK_HIP], i)));
  return fabsf(velocity.y) < lk_max(1.5F * REST_SPEED, 0.15F * sweep) ||
         (i > d->begin && i + 1 < d->end && track[i].y < lk_min(track[i - 1].y, track[i + 1].y));
}

// The velocity of the lowest and vertically stillest point at sample `i`, if one is under
// `ceiling`.
static lk_vec3 support_at(const lk_detector *d, int i, float ceiling, lk_vec3 forward) {
  lk_vec3 best = v3(0, 0, 0);
  float least_cost = INFINITY;
  for (const lk_foot_tracks *foot = d->feet; foot < feet_end(d); foot++) {
    for (int p = 0; p < LK_SOLE_POINTS; p++) {
      float height = foot->track[p][i].y - foot->on_floor[p];
      if (height >= ceiling) {
        continue;
      }
      lk_vec3 velocity = velocity_at(d, foot->track[p], i);
      float cost = height + (0.1F * fabsf(velocity.y)) + (v3_dot(velocity, forward) > 0 ? 0.1F : 0);
      if (cost < least_cost && keeps_level(d, foot, p, i, velocity)) {
        least_cost = cost;
        best = v3(velocity.x, 1, velocity.z);
      }
    }
  }
  return best;
}

static supports find_supports(const lk_detector *d) {
  float *lowest = d->scratch[0];
  for (int i = d->begin; i < d->end; i++) {
    lowest[i] = lowest_clearance_at(d, i);
  }
  supports found = {d->scratch_vectors, 0};
  lk_vec3 forward = to_track_space(d, d->options.rest_forward);
  int reach = samples_in(d, SUPPORT_WINDOW);
  int skip = (reach / 12) + 1; // the low ground is broad, so a few looks find it
  for (int i = d->begin; i < d->end; i++) {
    float floor = lowest[i];
    for (int k = int_max(i - reach, d->begin); k <= int_min(i + reach, d->end - 1); k += skip) {
      floor = lk_min(floor, lowest[k]);
    }
    found.velocity[i] = support_at(d, i, floor + NEAR_GROUND, forward);
    found.count += found.velocity[i].y > 0;
  }
  return found;
}

// False if there is no support from `from` up to `to`.
static bool median_velocity(const lk_detector *d, const supports *found, int from, int to,
                            lk_vec3 *out) {
  float *x = d->scratch[0] + d->begin;
  float *z = d->scratch[1] + d->begin;
  int count = 0;
  for (int i = int_max(from, d->begin); i < int_min(to, d->end); i++) {
    x[count] = found->velocity[i].x;
    z[count] = found->velocity[i].z;
    count += found->velocity[i].y > 0;
  }
  if (count > 0) {
    *out = v3(lk_median(x, count), 0, lk_median(z, count));
  }
  return count > 0;
}

// The share of the supports from `from` up to `to` that would not slip on ground of this velocity.
// A stretch with hardly any counts as explained.
static float explained_share(const lk_detector *d, const supports *found, lk_vec3 ground, int from,
                             int to) {
  int agreeing = 0;
  int count = 0;
  for (int i = from; i < int_min(to, d->end); i++) {
    if (found->velocity[i].y > 0) {
      float body_speed = flat_length(v3_sub(d->body[i], ground));
      float slip = flat_length(v3_sub(found->velocity[i], ground));
      agreeing += slip < SLIP_SHARE * lk_max(SLIP_SPEED, body_speed);
      count++;
    }
  }
  return count * 4 < to - from && count < found->count ? 1
                                                       : (float)agreeing / (float)int_max(count, 1);
}

// A loosely keyed cycle misses its ground now and then. A stop or a turn misses it for a step.
static bool fits_throughout(const lk_detector *d, const supports *found, lk_vec3 ground) {
  int window = int_max(samples_in(d, STEADY_WINDOW), 2);
  for (int from = d->begin; from + (window / 2) < d->end; from += window / 2) {
    int start = int_max(int_min(from, d->end - window), d->begin);
    if (explained_share(d, found, ground, start, start + window) < 0.5F * STEADY_SHARE) {
      return false;
    }
  }
  return explained_share(d, found, ground, d->begin, d->end) >= STEADY_SHARE;
}

static bool hips_travel(const lk_detector *d) {
  const lk_vec3 *hip = d->feet[0].track[LK_HIP];
  const lk_vec3 *other = d->feet[d->feet[0].foot.opposite].track[LK_HIP];
  lk_vec3 start = v3_lerp(hip[d->first], other[d->first], 0.5F);
  for (int i = d->first; i < d->count; i++) {
    if (flat_length(v3_sub(v3_lerp(hip[i], other[i], 0.5F), start)) > IN_PLACE_RANGE) {
      return true;
    }
  }
  return false;
}

// A stride quickens and slows with each step, but not by much.
static void drop_outliers(const lk_detector *d, const supports *found, lk_vec3 ground) {
  for (int i = d->begin; i < d->end; i++) {
    float body_speed = flat_length(v3_sub(d->body[i], ground));
    if (flat_length(v3_sub(found->velocity[i], ground)) > 0.5F * SLIP_SHARE * body_speed) {
      found->velocity[i].y = 0;
    }
  }
}

// The ground goes with whatever supports the body, and changes evenly through a flight.
static void follow_supports(lk_detector *d, const supports *found) {
  int reach = samples_in(d, FOLLOW_WINDOW);
  int known = d->begin - 1;
  for (int i = d->begin; i < d->end; i++) {
    if (found->velocity[i].y > 0 && (known < d->begin || i > known + (reach / 6))) {
      median_velocity(d, found, i - reach, i + reach + 1, &d->ground[i]);
      lk_vec3 before = d->ground[known < d->begin ? i : known];
      for (int k = known + 1; k < i; k++) {
        d->ground[k] = v3_lerp(before, d->ground[i], (float)(k - known) / (float)(i - known));
      }
      known = i;
    }
  }
  for (int i = known + 1; known >= d->begin && i < d->end; i++) {
    d->ground[i] = d->ground[known];
  }
}

static lk_vec3 mean_hips_velocity(const lk_detector *d) {
  lk_vec3 sum = v3(0, 0, 0);
  for (int f = 0; f < d->foot_count; f++) {
    const lk_vec3 *hip = d->feet[f].track[LK_HIP];
    sum = v3_add(sum, v3_sub(hip[d->count - 1], hip[d->first]));
  }
  float seconds = d->step * (float)int_max(d->count - 1 - d->first, 1);
  return flat(v3_scale(sum, 1 / (seconds * (float)d->foot_count)));
}

static void set_steady_ground(lk_detector *d, lk_vec3 velocity) {
  d->steady_ground = velocity;
  for (int i = d->begin; i < d->end; i++) {
    d->ground[i] = velocity;
  }
}

// Ground that follows shuffling feet goes one way and then back.
static bool keeps_moving(const lk_detector *d, lk_vec3 velocity) {
  double progress = 0;
  for (int i = d->first; i < d->count; i++) {
    progress += v3_dot(d->ground[i], velocity);
  }
  return progress > 0.7 * v3_dot(velocity, velocity) * (d->count - d->first);
}

// Whether the ground gets further than a shuffle takes a foot, while some foot is on it.
static bool ground_travels(const lk_detector *d, const supports *found) {
  lk_vec3 travel = v3(0, 0, 0);
  for (int i = d->begin; i < d->end; i++) {
    travel = v3_add_scaled(travel, d->ground[i], found->velocity[i].y * d->step);
    if (flat_length(travel) > IN_PLACE_RANGE) {
      return true;
    }
  }
  return false;
}

static void estimate_ground(lk_detector *d) {
  supports found = find_supports(d);
  lk_vec3 steady = v3(0, 0, 0);
  d->never_lands = !median_velocity(d, &found, d->begin, d->end, &steady);
  // A trace of velocity is noise, and would add up to travel over a long stand.
  steady = flat_length(steady) < 0.25F * REST_SPEED ? v3(0, 0, 0) : steady;
  bool is_steady = fits_throughout(d, &found, steady);
  bool travels = hips_travel(d);
  float speed = flat_length(steady);
  float body_speed = flat_length(v3_sub(mean_hips_velocity(d), steady));
  // Feet that merely go along with the hips are flying or skidding, not on moving ground.
  if (body_speed < 0.8F * speed || (travels && !is_steady)) {
    return;
  }
  set_steady_ground(d, steady);
  d->walks_in_place =
      is_steady && body_speed > SLIP_SPEED && (travels || ground_travels(d, &found));
  d->ground_follows_feet = !travels && !d->walks_in_place;
  if (!travels) {
    if (d->walks_in_place) {
      drop_outliers(d, &found, steady);
    }
    follow_supports(d, &found);
  }
  d->may_be_still = (travels || d->ground_follows_feet) && !ground_travels(d, &found);
  // Ground that is slow beside the body is root motion with some sliding, and is reported as still.
  if (is_steady && !d->may_be_still && keeps_moving(d, steady) &&
      speed > lk_max(0.5F * body_speed, 0.5F * REST_SPEED)) {
    report_ground_velocity(d, steady);
  }
}

void lk_detector_find_ground_velocity(lk_detector *d) {
  for (int i = d->begin; i < d->end; i++) {
    d->body[i] = hips_velocity(d, i);
  }
  if (d->options.has_ground_velocity) {
    d->findings.ground_velocity = d->options.ground_velocity;
    set_steady_ground(d, flat(to_track_space(d, d->options.ground_velocity)));
  } else {
    estimate_ground(d);
  }
  for (int i = d->begin; i < d->end; i++) {
    d->body[i] = v3_sub(d->body[i], d->ground[i]);
    d->body_speed[i] = flat_length(d->body[i]);
  }
}

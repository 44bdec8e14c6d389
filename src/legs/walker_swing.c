// A step from lift to landing: choosing its foothold, and thinking again on the way.
#include "legs/walker_parts.h"

// In progress: how often a foothold is reviewed, and when it is too late to.
#define REVIEW_PERIOD 0.15F
#define LAST_REVIEW 0.8F
// In leg lengths: changes of plan that are too small to ask the ground about, or to survey.
#define SAME_PLACE 0.002F
#define SAME_PATH 0.04F

// A hanging foot looks for ground once in this many ticks.
enum { GLANCE_PERIOD = 3 };

static void take_hold(lk_walker *walker, lk_leg *leg, const lk_landing *landing,
                      const lk_hit *hit) {
  leg->hold = anchor_at(walker->step.scene, hit);
  leg->miss = v3_sub(landing->point, hit->point);
  leg->landing_twist = landing->twist;
  leg->unsound = false;
}

static void let_hang(lk_walker *walker, lk_leg *leg) {
  leg->hold = (lk_anchor){.point = leg->motion.home, .normal = walker->body.up};
  leg->miss = v3(0, 0, 0);
  leg->landing_twist = 0;
  leg->unsound = false;
  leg_set_state(leg, LK_FOOT_HANGING);
}

static float arc_height(const lk_walker *walker, const lk_leg *leg) {
  if (walker->options.step_height > 0) {
    return lk_min(walker->options.step_height, 2 * leg->motion.length);
  }
  float length = leg->motion.length;
  float distance = v3_distance(leg->swing.start, leg->hold.point);
  return lk_min(0.045F * length + 0.12F * distance, 0.13F * length);
}

static lk_status launch(lk_walker *walker, lk_leg *leg, const lk_landing *landing,
                        const lk_hit *hit, float delay, float duration, lk_error *error) {
  lk_vec3 start = lk_leg_path(leg);
  leg->swing = (lk_swing){.progress = -delay / duration,
                          .speed = 1 / duration,
                          .start = start,
                          .start_normal = leg->hold.normal,
                          .start_twist = leg->twist,
                          .up = walker->body.up,
                          .push = leg->swing.push};
  leg->stepping = true;
  if (!hit->found) {
    let_hang(walker, leg);
  } else {
    take_hold(walker, leg, landing, hit);
    if (walker->options.climb) {
      leg->swing.up = v3_normalize_or(v3_add(leg->swing.start_normal, hit->normal), hit->normal);
    }
    if (delay <= 0 || leg->state != LK_FOOT_PLANTED) {
      leg_set_state(leg, LK_FOOT_SWINGING);
    }
    leg->swing.height = arc_height(walker, leg);
    LK_TRY(lk_leg_survey_path(walker, leg, error));
  }
  lk_leg_join_path(leg, start, v3(0, 0, 0));
  return LK_OK;
}

lk_status lk_leg_begin_step(lk_walker *walker, lk_leg *leg, float delay, float duration,
                            lk_error *error) {
  lk_landing landing = lk_leg_predict(walker, leg, delay + duration);
  lk_hit hit;
  LK_TRY(lk_leg_find_foothold(walker, leg, &landing, LK_SEARCH_ALL, &hit, error));
  return launch(walker, leg, &landing, &hit, delay, duration, error);
}

static lk_status look_for_ground(lk_walker *walker, lk_leg *leg, lk_error *error) {
  if ((walker->clock.ticks + (uint32_t)(leg - walker->legs)) % GLANCE_PERIOD != 0) {
    return LK_OK;
  }
  float duration = lk_max(walker->options.step_time / 2, WALKER_QUICKEST_SWING);
  lk_landing landing = lk_leg_predict(walker, leg, duration);
  lk_hit hit;
  LK_TRY(lk_leg_find_foothold(walker, leg, &landing, LK_SEARCH_GLANCE, &hit, error));
  return hit.found ? launch(walker, leg, &landing, &hit, 0, duration, error) : LK_OK;
}

// Keeps the foot's place and velocity, and bends the rest of its path to the new foothold.
static lk_status redirect(lk_walker *walker, lk_leg *leg, const lk_landing *landing,
                          const lk_hit *hit, lk_error *error) {
  lk_swing *swing = &leg->swing;
  lk_vec3 point = lk_leg_path(leg);
  lk_vec3 slope = lk_leg_path_slope(leg);
  float moved = v3_distance(hit->point, leg->hold.point);
  take_hold(walker, leg, landing, hit);
  if (moved > SAME_PATH * leg->motion.length) {
    LK_TRY(lk_leg_survey_path(walker, leg, error));
    swing->height = swing->progress < 0.5F ? arc_height(walker, leg) : swing->height;
  }
  lk_leg_join_path(leg, point, slope);
  return LK_OK;
}

lk_status lk_leg_review_step(lk_walker *walker, lk_leg *leg, lk_error *error) {
  lk_swing *swing = &leg->swing;
  if (leg->state == LK_FOOT_HANGING) {
    return look_for_ground(walker, leg, error);
  }
  if (leg->state != LK_FOOT_SWINGING || swing->progress < swing->reviewed + REVIEW_PERIOD ||
      swing->progress > LAST_REVIEW) {
    return LK_OK;
  }
  lk_landing landing = lk_leg_predict(walker, leg, (1 - swing->progress) / swing->speed);
  lk_vec3 change = walker_level(walker, v3_sub(landing.point, v3_add(leg->hold.point, leg->miss)));
  if (v3_length(change) < SAME_PLACE * leg->motion.length &&
      v3_distance(leg->hold.point, landing.hip) < leg->range.limit) {
    return LK_OK;
  }
  lk_hit hit;
  LK_TRY(lk_leg_find_foothold(walker, leg, &landing, LK_SEARCH_ALL, &hit, error));
  if (!hit.found) {
    lk_leg_join_path(leg, lk_leg_path(leg), lk_leg_path_slope(leg));
    return LK_OK;
  }
  return redirect(walker, leg, &landing, &hit, error);
}

lk_status lk_leg_plant(lk_walker *walker, lk_leg *leg, lk_error *error) {
  lk_landing landing = {.point = leg->range.center, .hip = leg->range.hip};
  lk_hit hit = {0};
  if (leg->state != LK_FOOT_OFF) {
    LK_TRY(lk_leg_find_foothold(walker, leg, &landing, LK_SEARCH_ALL, &hit, error));
  }
  leg->swing = (lk_swing){.start = leg->foot};
  leg->stepping = false;
  leg->twist = 0;
  if (hit.found) {
    take_hold(walker, leg, &landing, &hit);
    leg_set_state(leg, LK_FOOT_PLANTED);
  } else if (leg->state != LK_FOOT_OFF) {
    let_hang(walker, leg);
  }
  leg->foot = leg->hold.point;
  return LK_OK;
}

void lk_leg_advance(lk_leg *leg, float seconds) {
  lk_swing *swing = &leg->swing;
  if (leg->state == LK_FOOT_PLANTED) {
    leg->twist += leg->motion.frame_turn * seconds;
  }
  if (!leg->stepping) {
    return;
  }
  swing->progress += swing->speed * seconds;
  if (swing->progress <= 0) {
    return;
  }
  if (leg->state == LK_FOOT_PLANTED) {
    leg_set_state(leg, LK_FOOT_SWINGING);
  }
  float done = smoothstep(lk_min(swing->progress, 1));
  leg->twist = swing->start_twist + (leg->landing_twist - swing->start_twist) * done;
  if (swing->progress >= 1) {
    leg->stepping = false;
    if (leg->state == LK_FOOT_SWINGING) {
      leg->twist += leg->motion.frame_turn * (swing->progress - 1) / swing->speed;
      swing->push = 0;
      leg_set_state(leg, LK_FOOT_PLANTED);
    }
  }
}

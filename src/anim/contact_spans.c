// The decision at each sample, and the spans of contact that follow from it.
#include "anim/contact_state.h"

#define SHORTEST_FLIGHT 0.05F  // seconds: no foot leaves the ground and returns sooner
#define SHORTEST_CONTACT 0.03F // seconds

typedef struct tally {
  int touching, skating, hovering;
} tally;

static float part_margin(const lk_foot_state *foot, lk_foot_part part, int i) {
  return part == LK_WHOLE_FOOT ? lk_max(foot->margin[LK_HEEL][i], foot->margin[LK_TOE][i])
                               : foot->margin[part][i];
}

static lk_foot_part firmer_part(const lk_foot_state *foot, int i) {
  return foot->margin[LK_TOE][i] > foot->margin[LK_HEEL][i] ? LK_TOE : LK_HEEL;
}

static void judge_sample(const lk_contacts *c, const lk_foot_state *foot, int i, tally *counts) {
  bool rests = false;
  bool hovers = false;
  float most_slip = lk_max(SLIP_SPEED, SLIP_SHARE * c->body_speed[i]);
  for (int p = 0; p < LK_SOLE_POINTS; p++) {
    lk_vec3 velocity = ground_relative(c, foot->track[p], i);
    float height = foot->track[p][i].y - foot->level[p][i];
    float most_height = TOUCH_HEIGHT + (TOUCH_LEAD * fabsf(velocity.y)) + c->jitter;
    if (is_at_rest(c, velocity, i)) {
      // A planted foot creeps as its owner shifts weight.
      most_height += TOUCH_HEIGHT;
      rests = true;
      hovers = hovers || height < 2 * most_height;
    }
    foot->margin[p][i] = lk_min(1 - (height / most_height), 1 - (flat_length(velocity) / most_slip));
  }
  bool touches = part_margin(foot, LK_WHOLE_FOOT, i) > 0;
  counts->touching += touches;
  counts->skating += touches && !rests;
  counts->hovering += !touches && hovers;
}

// A point that is put in contact is the one that was nearer to it.
static void set_contact(const lk_foot_state *foot, lk_foot_part part, int i, bool contact) {
  if (part != LK_WHOLE_FOOT) {
    foot->margin[part][i] = contact ? 1 : -1;
  } else if (contact) {
    foot->margin[firmer_part(foot, i)][i] = 1;
  } else {
    foot->margin[LK_HEEL][i] = foot->margin[LK_TOE][i] = -1;
  }
}

// Where, in samples, the margin crosses zero between sample `i` and the one before.
static double crossing(const lk_foot_state *foot, lk_foot_part part, int i) {
  float before = part_margin(foot, part, i - 1);
  float share = before / (before - part_margin(foot, part, i));
  return i - 1 + (double)(share >= 0 && share <= 1 ? share : 0.5F);
}

// The first sample from `i` on, and before `end`, whose state is not `contact`.
static int run_end(const lk_foot_state *foot, lk_foot_part part, int i, int end, bool contact) {
  while (i < end && (part_margin(foot, part, i) > 0) == contact) {
    i++;
  }
  return i;
}

// A run that the clip's end cuts off may be of any length, unless noise could have made it.
static void remove_short_runs(const lk_contacts *c, const lk_foot_state *foot, lk_foot_part part,
                              bool contact, float shortest) {
  int from = run_end(foot, part, c->begin, c->end, !contact);
  while (from < c->end) {
    int to = run_end(foot, part, from, c->end, contact);
    bool starts = from > c->begin;
    bool ends = to < c->end;
    double length =
        (ends ? crossing(foot, part, to) : to - 1) - (starts ? crossing(foot, part, from) : from);
    if ((starts || ends) && length * c->step < (starts && ends ? shortest : c->smoothing)) {
      for (int i = from; i < to; i++) {
        set_contact(foot, part, i, !contact);
      }
    }
    from = run_end(foot, part, to, c->end, !contact);
  }
}

// Makes a loop's margins repeat exactly, or carries the first decision back over a leading pose.
static void extend_margin(const lk_contacts *c, float *margin) {
  int last = c->count - 1;
  for (int i = 0; i < c->first; i++) {
    margin[i] = margin[c->first];
  }
  if (c->findings.loop) {
    margin[last] = margin[0];
    for (int i = 1; i <= c->pad; i++) {
      margin[last + i] = margin[i];
      margin[-i] = margin[last - i];
    }
  }
}

static void extend_margins(const lk_contacts *c, const lk_foot_state *foot) {
  extend_margin(c, foot->margin[LK_HEEL]);
  extend_margin(c, foot->margin[LK_TOE]);
}

static void judge_foot(const lk_contacts *c, const lk_foot_state *foot, tally *counts) {
  for (int i = c->first; i < c->count; i++) {
    judge_sample(c, foot, i, counts);
  }
  extend_margins(c, foot);
  for (lk_foot_part part = LK_HEEL; part <= LK_WHOLE_FOOT; part++) {
    remove_short_runs(c, foot, part, false, SHORTEST_FLIGHT);
  }
  remove_short_runs(c, foot, LK_WHOLE_FOOT, true, SHORTEST_CONTACT);
  extend_margins(c, foot);
}

static void judge_by_height(const lk_contacts *c, const lk_foot_state *foot) {
  float ceiling = c->options.floor + c->options.height;
  for (int i = 0; i < c->count; i++) {
    float margin = ceiling - v3_dot(foot->world[LK_HEEL][i], c->findings.up);
    foot->margin[LK_HEEL][i] = foot->margin[LK_TOE][i] = margin;
  }
}

void lk_contacts_decide(lk_contacts *c) {
  tally counts = {0};
  for (int f = 0; f < c->foot_count; f++) {
    if (c->options.has_height) {
      judge_by_height(c, &c->feet[f]);
    } else {
      judge_foot(c, &c->feet[f], &counts);
    }
  }
  c->findings.skating = (float)counts.skating / (float)int_max(counts.touching, 1);
  c->findings.hovering = (float)counts.hovering / (float)(c->count * c->foot_count);
}

static float time_of(const lk_contacts *c, double sample) {
  return sample >= c->count - 1 ? c->duration : (float)(sample * c->step);
}

lk_contact_sample lk_contacts_sample(const lk_contacts *c, size_t foot, size_t index) {
  const lk_foot_state *state = &c->feet[foot];
  int moving = int_max((int)index, c->first);
  lk_vec3 velocity = ground_relative(c, state->track[LK_HEEL], moving);
  return (lk_contact_sample){.time = time_of(c, (double)index),
                             .position = state->world[LK_HEEL][index],
                             .speed = v3_length(velocity) * c->findings.leg_length,
                             .clearance = clearance_at(state, moving),
                             .contact = part_margin(state, LK_WHOLE_FOOT, (int)index) > 0};
}

void lk_contacts_overrule(lk_contacts *c, size_t foot, size_t index, bool contact) {
  if (contact != (part_margin(&c->feet[foot], LK_WHOLE_FOOT, (int)index) > 0)) {
    set_contact(&c->feet[foot], LK_WHOLE_FOOT, (int)index, contact);
  }
}

bool lk_contacts_next_span(const lk_contacts *c, size_t foot, lk_foot_part part, size_t *cursor,
                           lk_contact_span *out) {
  const lk_foot_state *state = &c->feet[foot];
  int from = run_end(state, part, (int)*cursor, c->count, false);
  if (from >= c->count) {
    return false;
  }
  int to = run_end(state, part, from, c->count, true);
  *out = (lk_contact_span){.from = from > 0 ? time_of(c, crossing(state, part, from)) : 0,
                           .to = to < c->count ? time_of(c, crossing(state, part, to)) : c->duration,
                           .first = firmer_part(state, from),
                           .last = firmer_part(state, to - 1)};
  *cursor = (size_t)to;
  return true;
}

// Spans of contact: joins and drops those that no foot could have made, and reads them out.
#include "anim/contact_state.h"

#define SHORTEST_FLIGHT 0.05F  // seconds: no foot leaves the ground and returns sooner
#define SHORTEST_CONTACT 0.03F // seconds
#define SHORTEST_SLIDE 0.15F // seconds: a swing skims the floor for less

static lk_foot_part firmer_part(const lk_foot_state *foot, int i) {
  return foot->margin[LK_TOE][i] > foot->margin[LK_HEEL][i] ? LK_TOE : LK_HEEL;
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

// Whether the foot took no step between two contacts: it slid along the floor, or rocked above it
// without keeping up with the body. A slide is plain enough to need no contact either side.
static bool is_false_step(const lk_contacts *c, const lk_foot_state *foot, int from, int to) {
  float peak = 0;
  float body_travel = 0;
  lk_vec3 travel = v3(0, 0, 0);
  for (int i = from; i < to; i++) {
    lk_vec3 velocity = ground_relative(c, foot->track[LK_HEEL], i);
    bool is_backward = c->body_speed[i] > SLIP_SPEED && v3_dot(velocity, flat(c->body[i])) < 0;
    travel = v3_add_scaled(travel, velocity, is_backward && c->is_striding ? 0 : c->step);
    body_travel += lk_max(c->body_speed[i], 0.5F * SLIP_SPEED) * c->step;
    peak = lk_max(peak, height_at(foot, i));
  }
  bool is_between = from > c->begin && to < c->end;
  if (peak < 0.25F * SETTLING && !c->is_striding) {
    return is_between || (float)(to - from) * c->step > SHORTEST_SLIDE;
  }
  return is_between && peak < c->touch_height + SETTLING && flat_length(travel) < body_travel;
}

static void remove_false_steps(const lk_contacts *c, const lk_foot_state *foot) {
  int from = run_end(foot, LK_WHOLE_FOOT, c->begin, c->end, true);
  while (from < c->end) {
    int to = run_end(foot, LK_WHOLE_FOOT, from, c->end, false);
    if (is_false_step(c, foot, from, to)) {
      for (int i = from; i < to; i++) {
        set_contact(foot, LK_WHOLE_FOOT, i, true);
      }
    }
    from = run_end(foot, LK_WHOLE_FOOT, to, c->end, true);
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

void lk_contacts_tidy(lk_contacts *c) {
  for (int f = 0; f < c->foot_count && !c->options.has_height; f++) {
    const lk_foot_state *foot = &c->feet[f];
    extend_margins(c, foot);
    remove_short_runs(c, foot, LK_WHOLE_FOOT, false, SHORTEST_FLIGHT);
    remove_short_runs(c, foot, LK_WHOLE_FOOT, true, SHORTEST_CONTACT);
    remove_false_steps(c, foot);
    remove_short_runs(c, foot, LK_HEEL, false, SHORTEST_FLIGHT);
    remove_short_runs(c, foot, LK_TOE, false, SHORTEST_FLIGHT);
    extend_margins(c, foot);
  }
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

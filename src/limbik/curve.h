// A number that changes with time. A curve never changes, so any clip or thread may share it.
#ifndef LIMBIK_CURVE_H
#define LIMBIK_CURVE_H

#include "base.h"

typedef struct lk_curve lk_curve;

// As in glTF. LK_CUBIC is its CUBICSPLINE: a Hermite spline with tangents in units a second.
typedef enum lk_interpolation { LK_LINEAR, LK_STEP, LK_CUBIC } lk_interpolation;

typedef struct lk_key {
  float time, value;             // seconds; any unit
  float in_tangent, out_tangent; // used by LK_CUBIC alone
} lk_key;

// Copies at least one key. Times must not decrease; two keys at one time make a jump.
LK_API lk_status lk_curve_create(const lk_allocator *allocator, const lk_key *keys, size_t count,
                                 lk_interpolation interpolation, lk_curve **out, lk_error *error);
// Holds the first and last values outside the keys.
LK_API float lk_curve_evaluate(const lk_curve *curve, float time);
LK_API const lk_key *lk_curve_keys(const lk_curve *curve, size_t *count);
LK_API lk_interpolation lk_curve_interpolation(const lk_curve *curve);

#endif

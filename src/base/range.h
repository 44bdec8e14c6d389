#ifndef LK_BASE_RANGE_H
#define LK_BASE_RANGE_H

#include "base/error.h"

// Refuses NaN too. `what` names the value in the message.
static inline lk_status lk_check_range(float value, const char *what, float low, float high,
                                       lk_error *error) {
  if (value >= low && value <= high) {
    return LK_OK;
  }
  return LK_FAIL(error, LK_ERROR_ARGUMENT, "%s must be from %g to %g, got %g", what, (double)low,
                 (double)high, (double)value);
}

#endif

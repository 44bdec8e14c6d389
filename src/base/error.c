#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void lk_describe(lk_error *error, lk_status status, const char *format, ...) {
  if (!error) {
    return;
  }
  va_list values;
  va_start(values, format);
  error->status = status;
  (void)vsnprintf(error->message, sizeof error->message, format, values);
  va_end(values);
}

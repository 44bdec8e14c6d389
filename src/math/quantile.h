#ifndef LK_MATH_QUANTILE_H
#define LK_MATH_QUANTILE_H

// The value below which `share` of at least one value lie. Reorders them.
float lk_quantile(float *values, int count, float share);

#endif

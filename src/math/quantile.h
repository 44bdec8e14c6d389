// Ordering numbers: medians and other quantiles, in linear time.
#pragma once

// For qsort.
int lk_compare_floats(const void *first, const void *second);

// The value below which `share` of at least one value lie. Reorders them.
float lk_quantile(float *values, int count, float share);
// Likewise, but half way between the middle two of an even number, so that it has no bias by sign.
float lk_median(float *values, int count);

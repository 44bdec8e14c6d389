// Ordering numbers: medians and other quantiles, in linear time.
#pragma once

// For qsort.
int lk_compare_floats(const void *first, const void *second);

// The value below which `share` of at least one value lie. Reorders them.
float lk_quantile(float *values, int count, float share);
// Likewise, but the smaller in size of the middle two of an even number, so that signs do not
// matter.
float lk_median(float *values, int count);

// Quickselect: Hoare, "Algorithm 65: Find", 1961.
#include "math/quantile.h"

#include <math.h>
#include <stdint.h>

int lk_compare_floats(const void *first, const void *second) {
  float a = *(const float *)first, b = *(const float *)second;
  return (a > b) - (a < b);
}

float lk_quantile(float *values, int count, float share) {
  int place = (int)(share * (float)count);
  int wanted = place < count ? place : count - 1;
  int low = 0;
  int high = count - 1;
  uint32_t seed = 1;
  while (low < high) {
    // A scattered pivot, since motion is periodic and would defeat a regular one.
    seed = (seed * 1664525U) + 1013904223U;
    float pivot = values[low + (int)(((uint64_t)seed * (uint32_t)(high - low + 1)) >> 32)];
    int i = low;
    int j = high;
    while (i <= j) {
      while (values[i] < pivot) {
        i++;
      }
      while (values[j] > pivot) {
        j--;
      }
      if (i <= j) {
        float moved = values[i];
        values[i++] = values[j];
        values[j--] = moved;
      }
    }
    low = j < wanted ? i : low;
    high = wanted < i ? j : high;
  }
  return values[wanted];
}

float lk_median(float *values, int count) {
  float upper = lk_quantile(values, count, 0.5F);
  // That leaves the lower half first.
  float lower = count % 2 != 0 ? upper : lk_quantile(values, count / 2, 1);
  return fabsf(lower) < fabsf(upper) ? lower : upper;
}

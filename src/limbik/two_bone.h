// The two-bone solver on its own, for an engine that keeps its own skeleton.
#ifndef LIMBIK_TWO_BONE_H
#define LIMBIK_TWO_BONE_H

#include "base.h"

// Points and matrices share one space, such as the model's. The matrices may be mirrored, but their
// scale has to be uniform; a chain copes with any. Nothing is checked: where the input is not
// finite or a bone has no length, the corrections are identity and `reached` is false.
typedef struct lk_two_bone_job {
  const float *root, *middle, *tip; // 16 floats each, column-major
  lk_vec3 target;
  lk_vec3 pole; // the point that the middle joint bends towards
  // Unit, in the middle joint's space: a positive turn about it bends the limb when it is straight.
  lk_vec3 middle_axis;
  float soft; // as a chain's; 0 for none

  // Results. Each joint's new local rotation is its old one times its correction.
  lk_quat root_correction, middle_correction;
  bool reached;
} lk_two_bone_job;

// Solves several jobs at a time, in vector lanes, with the same results as one by one.
LK_API void lk_two_bone_solve(lk_two_bone_job *jobs, size_t count);

#endif

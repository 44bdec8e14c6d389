#include "solve/two_bone_job.h"

void lk_two_bone_solve(lk_two_bone_job *jobs, size_t count) {
  LK_KERNEL(count > 1 ? lk_best_isa() : LK_ISA_SCALAR, lk_solve_two_bone_jobs)(jobs, count);
}

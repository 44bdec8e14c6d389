#include "peers/peers.h"

#include <kdl/chainiksolverpos_lma.hpp>

#include <memory>

namespace {

struct Arm {
  hinged_arm problem;
  KDL::Chain chain;
  KDL::JntArray start, solution;
  std::unique_ptr<KDL::ChainIkSolverPos_LMA> solver;
};

KDL::Vector vector(lk_vec3 v) { return {v.x, v.y, v.z}; }

} // namespace

void *kdl_create(const hinged_arm *arm) {
  auto *made = new Arm{*arm, {}, KDL::JntArray(arm->joints), KDL::JntArray(arm->joints), nullptr};
  for (int i = 0; i < arm->joints; i++) {
    KDL::Joint hinge(KDL::Vector::Zero(), vector(arm->axes[i]), KDL::Joint::RotAxis);
    made->chain.addSegment(KDL::Segment(hinge, KDL::Frame(KDL::Vector(0, arm->lengths[i], 0))));
    made->start(i) = arm->start_angles[i];
  }
  Eigen::Matrix<double, 6, 1> position_only;
  position_only << 1, 1, 1, 0, 0, 0;
  made->solver =
      std::make_unique<KDL::ChainIkSolverPos_LMA>(made->chain, position_only, arm->tolerance);
  return made;
}

double kdl_run(void *data) {
  auto &arm = *static_cast<Arm *>(data);
  double reached = 0;
  for (size_t i = 0; i < arm.problem.target_count; i++) {
    KDL::Frame target(vector(arm.problem.targets[i]));
    reached += arm.solver->CartToJnt(arm.start, target, arm.solution) == 0;
  }
  return reached / double(arm.problem.target_count);
}

void kdl_free(void *data) { delete static_cast<Arm *>(data); }

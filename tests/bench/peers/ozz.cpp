#include "peers/peers.h"

#include <ozz/animation/offline/animation_builder.h>
#include <ozz/animation/offline/animation_optimizer.h>
#include <ozz/animation/offline/raw_animation.h>
#include <ozz/animation/offline/raw_skeleton.h>
#include <ozz/animation/offline/skeleton_builder.h>
#include <ozz/animation/runtime/animation.h>
#include <ozz/animation/runtime/ik_aim_job.h>
#include <ozz/animation/runtime/ik_two_bone_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/animation/runtime/sampling_job.h>
#include <ozz/animation/runtime/skeleton.h>
#include <ozz/base/maths/simd_quaternion.h>
#include <ozz/base/maths/soa_transform.h>

#include <cmath>
#include <vector>

namespace {

namespace anim = ozz::animation;
namespace math = ozz::math;

math::SimdFloat4 load(lk_vec3 v) { return math::simd_float4::Load(v.x, v.y, v.z, 0); }

void describe_joint(const character &model, int index, anim::offline::RawSkeleton::Joint *joint) {
  lk_vec3 offset = model.offsets[index];
  joint->transform = math::Transform::identity();
  joint->transform.translation = {offset.x, offset.y, offset.z};
  for (int child = index + 1; child < CHARACTER_JOINTS; child++) {
    if (model.parents[child] == index) {
      joint->children.emplace_back();
      describe_joint(model, child, &joint->children.back());
    }
  }
}

// With ozz's own key reduction at its default tolerance, as its importer would apply.
ozz::unique_ptr<anim::Animation> build_walk(const character &model,
                                            const anim::Skeleton &skeleton) {
  anim::offline::RawAnimation raw, reduced;
  raw.duration = 1;
  raw.tracks.resize(CHARACTER_JOINTS);
  for (int joint = 0; joint < CHARACTER_JOINTS; joint++) {
    for (int key = 0; key < CHARACTER_KEYS; key++) {
      lk_quat q = model.rotations[joint][key];
      lk_vec3 p = joint == 0 ? model.hip_positions[key] : model.offsets[joint];
      raw.tracks[joint].rotations.push_back({model.times[key], {q.x, q.y, q.z, q.w}});
      raw.tracks[joint].translations.push_back({model.times[key], {p.x, p.y, p.z}});
    }
  }
  anim::offline::AnimationOptimizer()(raw, skeleton, &reduced);
  return anim::offline::AnimationBuilder()(reduced);
}

struct Instance {
  character_goals goals;
  float time;
  anim::SamplingJob::Context context{CHARACTER_JOINTS};
  math::SoaTransform locals[(CHARACTER_JOINTS + 3) / 4];
  math::Float4x4 models[CHARACTER_JOINTS];
};

struct Characters {
  ozz::unique_ptr<anim::Skeleton> skeleton;
  ozz::unique_ptr<anim::Animation> walk;
  std::vector<Instance> instances;
  int thighs[2];
  int frames;
};

void correct(Instance &instance, int joint, const math::SimdQuaternion &correction) {
  math::SimdFloat4 *rows = &instance.locals[joint / 4].rotation.x;
  math::SimdQuaternion rotations[4];
  math::Transpose4x4(rows, &rotations[0].xyzw);
  rotations[joint % 4] = rotations[joint % 4] * correction;
  math::Transpose4x4(&rotations[0].xyzw, rows);
}

void refresh(const Characters &all, Instance &instance, int from, int to) {
  anim::LocalToModelJob job;
  job.skeleton = all.skeleton.get();
  job.input = instance.locals;
  job.output = instance.models;
  job.from = from;
  job.to = to;
  job.Run();
}

void place_foot(const Characters &all, Instance &instance, int leg) {
  int thigh = all.thighs[leg], ankle = thigh + 2;
  math::SimdQuaternion turns[3];
  anim::IKTwoBoneJob bend;
  bend.target = load(instance.goals.feet[leg]);
  bend.pole_vector = load(instance.goals.poles[leg]) - instance.models[thigh].cols[3];
  bend.mid_axis = -math::simd_float4::x_axis();
  bend.start_joint = &instance.models[thigh];
  bend.mid_joint = &instance.models[thigh + 1];
  bend.end_joint = &instance.models[ankle];
  bend.start_joint_correction = &turns[0];
  bend.mid_joint_correction = &turns[1];
  bend.Run();
  correct(instance, thigh, turns[0]);
  correct(instance, thigh + 1, turns[1]);
  refresh(all, instance, thigh, ankle);

  anim::IKAimJob aim;
  aim.target = load(instance.goals.aims[leg]);
  aim.forward = math::simd_float4::y_axis();
  aim.up = math::simd_float4::z_axis();
  aim.pole_vector = load(instance.goals.poles[leg]) - instance.models[ankle].cols[3];
  aim.joint = &instance.models[ankle];
  aim.joint_correction = &turns[2];
  aim.Run();
  correct(instance, ankle, turns[2]);
  refresh(all, instance, ankle, ankle + 2);
}

void update(const Characters &all, Instance &instance) {
  instance.time += CHARACTER_DT;
  instance.time -= instance.time >= 1 ? 1.0F : 0.0F;
  anim::SamplingJob sample;
  sample.animation = all.walk.get();
  sample.context = &instance.context;
  sample.ratio = instance.time;
  sample.output = instance.locals;
  sample.Run();
  refresh(all, instance, anim::Skeleton::kNoParent, anim::Skeleton::kMaxJoints);
  place_foot(all, instance, 0);
  place_foot(all, instance, 1);
}

struct Limb {
  math::Float4x4 matrices[3];
  math::SimdFloat4 target, pole;
  math::SimdQuaternion corrections[2];
};

struct Limbs {
  std::vector<Limb> limbs;
  int repeats;
};

} // namespace

void *ozz_characters_create(const character *model, const character_goals *goals, size_t count,
                            int frames) {
  anim::offline::RawSkeleton raw;
  raw.roots.resize(1);
  describe_joint(*model, 0, &raw.roots[0]);
  auto *all = new Characters{anim::offline::SkeletonBuilder()(raw),
                             nullptr,
                             std::vector<Instance>(count),
                             {model->thighs[0], model->thighs[1]},
                             frames};
  all->walk = build_walk(*model, *all->skeleton);
  for (size_t i = 0; i < count; i++) {
    all->instances[i].goals = goals[i];
    all->instances[i].time = goals[i].start_time;
  }
  return all;
}

double ozz_characters_run(void *data) {
  auto &all = *static_cast<Characters *>(data);
  for (int frame = 0; frame < all.frames; frame++) {
    for (Instance &instance : all.instances) {
      update(all, instance);
    }
  }
  double reached = 0, checked = 0;
  for (size_t i = 0; i < all.instances.size() && i < 32; i++, checked++) {
    const Instance &instance = all.instances[i];
    auto miss = instance.models[all.thighs[i % 2] + 2].cols[3] - load(instance.goals.feet[i % 2]);
    reached += math::GetX(math::Length3(miss)) <= CHARACTER_TOLERANCE;
  }
  return reached / checked;
}

void ozz_characters_free(void *data) { delete static_cast<Characters *>(data); }

void *ozz_limbs_create(const limb_problem *problems, size_t count, int repeats) {
  auto *all = new Limbs{std::vector<Limb>(count), repeats};
  for (size_t i = 0; i < count; i++) {
    Limb &limb = all->limbs[i];
    for (int j = 0; j < 12; j++) {
      limb.matrices[j / 4].cols[j % 4] =
          math::simd_float4::LoadPtrU(&problems[i].matrices[j / 4][4 * (j % 4)]);
    }
    limb.target = load(problems[i].target);
    limb.pole = load(problems[i].pole) - limb.matrices[0].cols[3];
  }
  return all;
}

double ozz_limbs_run(void *data) {
  auto &all = *static_cast<Limbs *>(data);
  size_t hits = 0;
  for (int repeat = 0; repeat < all.repeats; repeat++) {
    for (Limb &limb : all.limbs) {
      bool reached = false;
      anim::IKTwoBoneJob job;
      job.target = limb.target;
      job.pole_vector = limb.pole;
      job.mid_axis = -math::simd_float4::x_axis();
      job.start_joint = &limb.matrices[0];
      job.mid_joint = &limb.matrices[1];
      job.end_joint = &limb.matrices[2];
      job.start_joint_correction = &limb.corrections[0];
      job.mid_joint_correction = &limb.corrections[1];
      job.reached = &reached;
      job.Run();
      hits += reached;
    }
  }
  return double(hits) / double(all.limbs.size()) / all.repeats;
}

void ozz_limbs_free(void *data) { delete static_cast<Limbs *>(data); }

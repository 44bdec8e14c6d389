// Creating a spring, checking and changing its options, and its step class.
#include "steps/spring/spring.h"

#include "ik/limits.h"

enum { MAX_COLLIDERS = 4096 };

lk_spring_options lk_spring_defaults(void) { return (lk_spring_options){.weight = 1}; }

static lk_status check_profile(lk_spring_profile profile, const char *what, float high,
                               lk_error *error) {
  for (size_t i = 0; i < profile.count; i++) {
    LK_TRY(lk_check_range(profile.values ? profile.values[i] : NAN, what, 0, high, error));
  }
  return LK_OK;
}

static lk_status check_vectors(lk_spring_vec3_profile profile, const char *what, lk_error *error) {
  for (size_t i = 0; i < profile.count; i++) {
    LK_TRY(lk_check_vector(profile.values ? profile.values[i] : v3(NAN, NAN, NAN), what, error));
  }
  return LK_OK;
}

// The nodes other than the spring's own. One that the spring moved would chase itself.
static lk_status check_sources(const lk_spring *spring, const lk_spring_options *options,
                               lk_error *error) {
  const lk_scene *scene = spring->step.scene;
  // A root that is a fork does not turn, and so may carry colliders.
  lk_node root = spring->options.root, spared = spring->arrays.nodes->turns ? (lk_node){0} : root;
  for (size_t i = 0; i < options->collider_count; i++) {
    const lk_collider *collider = &options->colliders[i];
    LK_TRY(scene_check(scene, collider->node, "a collider's node", error));
    const lk_node ends[] = {collider->node, collider->tail_node};
    for (size_t end = 0; end < LK_COUNT(ends); end++) {
      if (!node_equal(ends[end], spared)) {
        LK_TRY(lk_check_source(scene, ends[end], "a collider's node", root, error));
      }
    }
  }
  if (options->ground) {
    LK_TRY(lk_check_source(scene, options->ground->node, "the ground's node", root, error));
  }
  LK_TRY(lk_check_source(scene, options->center, "center", root, error));
  return lk_check_source(scene, node_of_target(&options->target), "target", root, error);
}

static lk_status check_colliders(const lk_spring_options *options, lk_error *error) {
  size_t most = options->colliders ? MAX_COLLIDERS : 0;
  LK_TRY(lk_check_range((float)options->collider_count, "the number of colliders", 0, (float)most,
                        error));
  for (size_t i = 0; options->colliders && i < options->collider_count; i++) {
    const lk_collider *collider = &options->colliders[i];
    LK_TRY(lk_check_range(collider->radius, "a collider's radius", 0, FLT_MAX, error));
    LK_TRY(lk_check_vector(collider->offset, "a collider's offset", error));
    LK_TRY(lk_check_vector(collider->tail, "a collider's tail", error));
  }
  return LK_OK;
}

static lk_status check_options(const lk_spring *spring, const lk_spring_options *options,
                               lk_error *error) {
  LK_TRY(check_profile(options->stiffness, "stiffness", 100, error));
  LK_TRY(check_profile(options->damping, "damping", 1000, error));
  LK_TRY(check_profile(options->drag, "drag", 1000, error));
  LK_TRY(check_profile(options->radius, "radius", 1000, error));
  LK_TRY(check_vectors(options->gravity, "gravity", error));
  LK_TRY(check_vectors(options->wind, "wind", error));
  LK_TRY(lk_check_range(options->weight, "weight", 0, 1, error));
  LK_TRY(check_colliders(options, error));
  LK_TRY(target_check(spring->step.scene, &options->target, "target", error));
  if (options->target.type != LK_TARGET_NONE && spring->strand_count > 1) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "a spring that branches cannot have a target");
  }
  LK_TRY(lk_ground_check_scene(options->ground, spring->step.scene, error));
  return check_sources(spring, options, error);
}

static lk_status check_idle(const lk_spring *spring, lk_error *error) {
  if (spring->is_probing) {
    return LK_FAIL(error, LK_ERROR_STATE, "the spring is in the middle of an update");
  }
  return LK_OK;
}

lk_status lk_spring_validate(lk_spring *spring, lk_error *error) {
  const lk_scene *scene = spring->step.scene;
  LK_TRY(check_idle(spring, error));
  if (spring->revision == scene->revision) {
    return LK_OK;
  }
  const lk_spring_node *nodes = spring->arrays.nodes;
  for (int32_t i = 0; i < spring->node_count; i++) {
    LK_TRY(scene_check(scene, nodes[i].node, i == 0 ? "root" : "a joint", error));
    if (i > 0) {
      LK_TRY(lk_check_parent(scene, nodes[i].input.slot, nodes[i].parent, "spring", error));
    }
  }
  LK_TRY(check_sources(spring, &spring->options, error));
  for (int32_t i = 0; i < spring->strand_count; i++) {
    lk_strand *strand = &spring->arrays.strands[i];
    strand->has_limits = false;
    for (int32_t node = strand->first_node; node <= strand->last_node; node++) {
      strand->has_limits |= nodes[node].turns && joint_is_limited(scene, nodes[node].input.slot);
    }
  }
  spring->revision = scene->revision;
  return LK_OK;
}

// The entry of a profile at or before `place`, and the share of the way to the next.
static size_t locate(size_t count, float place, float *share) {
  float at = place * (float)(count - 1);
  size_t index = (size_t)at;
  *share = index + 1 < count ? at - (float)index : 0;
  return index < count ? index : count - 1;
}

// These leave `*out` alone for an empty profile.
static void sample(lk_spring_profile profile, float place, float factor, float *out) {
  if (profile.count > 0) {
    float share;
    const float *value = &profile.values[locate(profile.count, place, &share)];
    *out = factor * (value[0] + (value[share > 0] - value[0]) * share);
  }
}

static void sample_vector(lk_spring_vec3_profile profile, float place, lk_vec3 *out) {
  if (profile.count > 0) {
    float share;
    const lk_vec3 *value = &profile.values[locate(profile.count, place, &share)];
    *out = v3_lerp(value[0], value[share > 0], share);
  }
}

// Into the kernel's units.
static void take_profiles(lk_spring *spring, const lk_strand *strand,
                          const lk_spring_options *options) {
  for (int32_t i = strand->first_bone; i < strand->first_bone + strand->bone_count; i++) {
    lk_spring_bone *bone = &spring->arrays.bones[i];
    strand_bone *moving = &spring->arrays.moving[i];
    float frequency = -1;
    sample(options->stiffness, bone->place, 2 * LK_PI / SPRING_RATE, &frequency);
    moving->pull = frequency < 0 ? moving->pull : frequency * frequency * bone->leverage;
    sample(options->damping, bone->place, 2 / SPRING_RATE, &moving->damping);
    sample(options->drag, bone->place, 2 / SPRING_RATE, &moving->drag);
    sample(options->radius, bone->place, 1 / strand->share, &moving->radius);
    sample_vector(options->gravity, bone->place, &bone->gravity);
    sample_vector(options->wind, bone->place, &bone->wind);
    moving->push = wv3_splat(v3_scale(v3_add(bone->gravity, bone->wind),
                                      1 / (strand->share * SPRING_RATE * SPRING_RATE)));
  }
}

static size_t bytes_a_collider(const lk_spring *spring) {
  return (size_t)spring->strand_count * sizeof(strand_collider) + sizeof(lk_collider);
}

static lk_collider *own_colliders(const lk_spring *spring) {
  size_t views = (size_t)spring->strand_count * spring->arrays.collider_capacity;
  return views ? (lk_collider *)(spring->arrays.views + views) : NULL;
}

static void copy_colliders(lk_spring *to, const strand_collider *views,
                           const lk_collider *colliders, size_t count) {
  if (count > 0) {
    memmove(own_colliders(to), colliders, count * sizeof *colliders);
  }
  if (count > 0 && views) {
    memcpy(to->arrays.views, views, count * (size_t)to->strand_count * sizeof *views);
  }
  to->options.colliders = own_colliders(to);
  to->options.collider_count = count;
}

static lk_status reserve_colliders(lk_spring *spring, size_t count, lk_error *error) {
  lk_spring_arrays *arrays = &spring->arrays;
  if (count <= arrays->collider_capacity) {
    return LK_OK;
  }
  strand_collider *old = arrays->views;
  strand_collider *views = lk_allocate(lk_allocator_of(spring), count, bytes_a_collider(spring));
  if (!views) {
    return LK_OUT_OF_MEMORY(error);
  }
  arrays->views = views;
  arrays->collider_capacity = count;
  copy_colliders(spring, old, spring->options.colliders, spring->options.collider_count);
  lk_free(lk_allocator_of(spring), old);
  return LK_OK;
}

// Whether the spring would read other nodes or another ground.
static bool is_rewired(const lk_spring_options *old, const lk_spring_options *options) {
  bool differs = old->collider_count != options->collider_count || old->ground != options->ground ||
                 !node_equal(old->center, options->center) ||
                 old->target.type != options->target.type ||
                 !node_equal(node_of_target(&old->target), node_of_target(&options->target));
  for (size_t i = 0; !differs && i < old->collider_count; i++) {
    differs = !node_equal(old->colliders[i].node, options->colliders[i].node) ||
              !node_equal(old->colliders[i].tail_node, options->colliders[i].tail_node);
  }
  return differs;
}

lk_status lk_spring_set_options(lk_spring *spring, const lk_spring_options *options,
                                lk_error *error) {
  lk_scene *scene = spring->step.scene;
  lk_spring_options *own = &spring->options;
  LK_TRY(check_idle(spring, error));
  LK_TRY(scene_check(scene, own->root, "root", error));
  LK_TRY(check_options(spring, options, error));
  bool is_refitted = is_rewired(own, options);
  LK_TRY(reserve_colliders(spring, options->collider_count, error));
  scene->wiring += is_refitted;
  for (int32_t i = 0; i < spring->strand_count; i++) {
    take_profiles(spring, &spring->arrays.strands[i], options);
    spring->arrays.strands[i].is_refitted |= is_refitted;
  }
  copy_colliders(spring, NULL, options->colliders, options->collider_count);
  lk_retain(options->ground);
  lk_release(own->ground);
  own->ground = options->ground;
  if (!node_equal(own->center, options->center)) {
    own->center = options->center;
    spring->center = lk_spring_center_now(scene, own->center);
  }
  own->target = options->target;
  own->weight = options->weight;
  return LK_OK;
}

lk_status lk_spring_create(lk_scene *scene, const lk_spring_options *options, lk_spring **out,
                           lk_error *error) {
  static const float stiffness = 2, damping = 4;
  lk_spring_options chosen = *options;
  chosen.stiffness = chosen.stiffness.count ? chosen.stiffness : (lk_spring_profile){&stiffness, 1};
  chosen.damping = chosen.damping.count ? chosen.damping : (lk_spring_profile){&damping, 1};
  lk_spring *spring = NULL;
  LK_TRY(lk_spring_lay_out(scene, options, &spring, error));
  lk_status status = lk_spring_set_options(spring, &chosen, error);
  if (status != LK_OK) {
    lk_release(spring);
    return status;
  }
  spring->revision = scene->revision - 1;
  *out = spring;
  return LK_OK;
}

lk_spring_options lk_spring_get_options(const lk_spring *spring) { return spring->options; }

float lk_spring_length(const lk_spring *spring) { return spring->length; }

void lk_spring_reset(lk_spring *spring) {
  for (int32_t i = 0; i < spring->strand_count; i++) {
    spring->arrays.strands[i].is_running = false;
  }
  spring->phase = 0;
}

static void reset(lk_step *step) { lk_spring_reset((lk_spring *)step); }

static void footprint(const lk_step *step, lk_footprint *out) {
  const lk_spring_options *options = &((const lk_spring *)step)->options;
  footprint_writes(out, options->root);
  footprint_reads(out, options->center);
  footprint_reads(out, node_of_target(&options->target));
  footprint_reads(out, options->ground ? options->ground->node : (lk_node){0});
  for (size_t i = 0; i < options->collider_count; i++) {
    footprint_reads(out, options->colliders[i].node);
    footprint_reads(out, options->colliders[i].tail_node);
  }
}

static bool calls_back(const lk_step *step) {
  return ground_calls_back(((const lk_spring *)step)->options.ground);
}

static lk_status clone(lk_step *to, const lk_step *from, lk_cloner *cloner, lk_error *error) {
  (void)cloner, (void)error;
  lk_spring *copy = (lk_spring *)to;
  const lk_spring *spring = (const lk_spring *)from;
  copy->strand_count = spring->strand_count;
  copy->options.ground = spring->options.ground;
  lk_retain(copy->options.ground);
  return LK_OK;
}

static lk_status reserve(lk_step *to, const lk_step *from, lk_error *error) {
  return reserve_colliders((lk_spring *)to, ((const lk_spring *)from)->options.collider_count,
                           error);
}

static void copy_state(lk_step *to, const lk_step *from) {
  lk_spring *copy = (lk_spring *)to;
  const lk_spring *spring = (const lk_spring *)from;
  lk_spring_arrays arrays = copy->arrays;
  lk_ground *ground = copy->options.ground;
  lk_step_copy_bytes(to, from);
  copy->arrays = arrays;
  copy->options.ground = ground;
  copy->revision -= ground != spring->options.ground; // so that its node is checked
  lk_spring_find_arrays(copy);
  copy_colliders(copy, spring->arrays.views, spring->options.colliders,
                 spring->options.collider_count);
}

static void describe_collider(lk_scene *scene, const lk_collider *collider, lk_debug_info *out) {
  if (scene_has(scene, collider->node) &&
      (node_is_none(collider->tail_node) || scene_has(scene, collider->tail_node))) {
    lk_capsule capsule = collider_in_world(scene, collider);
    out->type = LK_DEBUG_CAPSULE;
    out->point = capsule.start;
    out->target = capsule.end;
    out->size = capsule.radius;
  }
}

// The strands, then the colliders.
static bool debug_info(lk_step *step, size_t index, lk_debug_info *out) {
  const lk_spring *spring = (const lk_spring *)step;
  const lk_spring_options *options = &spring->options;
  size_t strands = (size_t)spring->strand_count;
  if (index < strands) {
    const lk_strand *strand = &spring->arrays.strands[index];
    if (lk_debug_set_joints(out, step->scene, spring->arrays.nodes[strand->first_node].node,
                            spring->arrays.nodes[strand->last_node].node)) {
      out->type = LK_DEBUG_BONES;
      out->ground = options->ground;
      out->direction = ground_up(options->ground);
    }
  } else if (index - strands < options->collider_count) {
    describe_collider(step->scene, &options->colliders[index - strands], out);
  }
  return index < strands + options->collider_count;
}

static void destroy(void *object) {
  lk_spring *spring = object;
  lk_free(lk_allocator_of(spring), spring->arrays.views);
  lk_release(spring->options.ground);
  lk_step_destroy(spring);
}

static const lk_step_class spring_step = {.update = lk_spring_step,
                                          .update_batch = lk_spring_batch,
                                          .footprint = footprint,
                                          .calls_back = calls_back,
                                          .clone = clone,
                                          .reserve = reserve,
                                          .copy_state = copy_state,
                                          .reset = reset,
                                          .debug_info = debug_info};
const lk_class lk_spring_class = {"spring", destroy, &spring_step};

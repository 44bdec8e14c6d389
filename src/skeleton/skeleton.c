// Checks and keeps a skeleton record, and builds its reference pose.
#include "skeleton/skeleton.h"

#include "base/range.h"

#include <float.h>

static void destroy_skeleton(void *object) {
  lk_skeleton *skeleton = object;
  const lk_allocator *allocator = lk_allocator_of(skeleton);
  lk_free(allocator, (void *)skeleton->options.legs);
  lk_free(allocator, (void *)skeleton->options.twist_joints);
  lk_free(allocator, (void *)skeleton->options.posed_nodes);
  lk_free(allocator, (void *)skeleton->options.posed_transforms);
  lk_free(allocator, skeleton->originals);
  lk_release(skeleton->reference);
  lk_release(skeleton->scene);
}

static const lk_class skeleton_class = {.name = "skeleton", .destroy = destroy_skeleton};

static lk_status check_optional(const lk_scene *scene, lk_node node, const char *what,
                                lk_error *error) {
  return node_is_none(node) ? LK_OK : scene_check(scene, node, what, error);
}

static lk_status check_roles(const lk_scene *scene, const lk_node *joints, lk_error *error) {
  LK_TRY(scene_check(scene, joints[LK_HIPS], "hips", error));
  for (int role = 0; role < LK_ROLE_COUNT; role++) {
    LK_TRY(check_optional(scene, joints[role], lk_role_names[role], error));
    for (int other = 0; other < role && !node_is_none(joints[role]); other++) {
      if (node_equal(joints[role], joints[other])) {
        return LK_FAIL(error, LK_ERROR_ARGUMENT, "'%s' cannot be both %s and %s",
                       scene_label(scene, node_slot(joints[role])), lk_role_names[other],
                       lk_role_names[role]);
      }
    }
  }
  return LK_OK;
}

static lk_status check_leg(const lk_scene *scene, const lk_skeleton_leg *leg, lk_error *error) {
  LK_TRY(scene_check(scene, leg->hip, "a leg's hip", error));
  LK_TRY(check_optional(scene, leg->knee, "a leg's knee", error));
  LK_TRY(scene_check(scene, leg->ankle, "a leg's ankle", error));
  LK_TRY(check_optional(scene, leg->toe, "a leg's toe", error));
  LK_TRY(check_optional(scene, leg->toe_end, "a leg's toe_end", error));
  LK_TRY(lk_check_vector(leg->knee_direction, "knee_direction", error));
  return lk_check_vector(v3(leg->ankle_height, leg->toe_height, leg->toe_end_height),
                         "a foot's heights", error);
}

static lk_status check(const lk_scene *scene, const lk_skeleton_options *options, lk_error *error) {
  LK_TRY(check_roles(scene, options->joints, error));
  for (size_t i = 0; i < options->leg_count; i++) {
    LK_TRY(check_leg(scene, &options->legs[i], error));
  }
  for (size_t i = 0; i < options->twist_joint_count; i++) {
    LK_TRY(scene_check(scene, options->twist_joints[i], "a twist joint", error));
  }
  for (size_t i = 0; i < options->posed_count; i++) {
    LK_TRY(scene_check(scene, options->posed_nodes[i], "a node of the reference pose", error));
  }
  for (size_t i = 0; i < LK_COUNT(options->elbow_directions); i++) {
    LK_TRY(lk_check_vector(options->elbow_directions[i], "elbow_directions", error));
  }
  LK_TRY(lk_check_direction(options->up, "up", error));
  LK_TRY(lk_check_direction(options->forward, "forward", error));
  if (v3_length(v3_cross(v3_unit_or_zero(options->up), v3_unit_or_zero(options->forward))) <
      1e-3F) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "forward lies along up");
  }
  return lk_check_range(options->floor, "floor", -FLT_MAX, FLT_MAX, error);
}

int32_t lk_skeleton_reference_slot(const lk_skeleton *skeleton, lk_node node) {
  for (int32_t slot = skeleton->reference->topology->slot_count - 1; slot >= 0; slot--) {
    if (node_equal(skeleton->originals[slot], node)) {
      return slot;
    }
  }
  return LK_NO_SLOT;
}

// Copies the node, at rest, and those above it that are not there yet.
static lk_status add_to_reference(lk_skeleton *skeleton, lk_node node, size_t *capacity,
                                  lk_error *error) {
  const lk_scene *scene = skeleton->scene;
  int32_t above = node_is_none(node) ? LK_NO_SLOT : node_slot(node), parent = LK_NO_SLOT;
  size_t first = lk_scene_node_count(skeleton->reference), end = first;
  for (; above != LK_NO_SLOT && parent == LK_NO_SLOT; above = scene_parent(scene, above)) {
    parent = lk_skeleton_reference_slot(skeleton, scene_node(scene, above));
    end += parent == LK_NO_SLOT;
  }
  lk_node *originals = lk_reserve(lk_allocator_of(skeleton), skeleton->originals, capacity, end + 1,
                                  sizeof *originals);
  if (!originals) {
    return LK_OUT_OF_MEMORY(error);
  }
  skeleton->originals = originals;
  for (size_t i = end; i > first; node = scene_node(scene, scene_parent(scene, node_slot(node)))) {
    originals[--i] = node;
  }
  lk_node_options options = {.parent = scene_node(skeleton->reference, parent)};
  for (size_t i = first; i < end; i++) {
    options.transform = blocks_transform(scene->topology->rest, node_slot(originals[i]));
    LK_TRY(lk_node_create(skeleton->reference, &options, &node, error));
    options.parent = node;
  }
  return LK_OK;
}

static lk_status build_reference(lk_skeleton *skeleton, lk_error *error) {
  const lk_skeleton_options *options = &skeleton->options;
  size_t capacity = 0;
  LK_TRY(lk_scene_create(lk_allocator_of(skeleton), &skeleton->reference, error));
  for (int role = 0; role < LK_ROLE_COUNT; role++) {
    LK_TRY(add_to_reference(skeleton, options->joints[role], &capacity, error));
  }
  for (size_t i = 0; i < options->leg_count; i++) {
    const lk_skeleton_leg *leg = &options->legs[i];
    const lk_node nodes[] = {leg->hip, leg->knee, leg->ankle, leg->toe, leg->toe_end};
    for (size_t k = 0; k < LK_COUNT(nodes); k++) {
      LK_TRY(add_to_reference(skeleton, nodes[k], &capacity, error));
    }
  }
  for (size_t i = 0; i < options->posed_count; i++) {
    lk_transform transform = options->posed_transforms[i];
    LK_TRY(lk_check_transform(&transform, error));
    LK_TRY(add_to_reference(skeleton, options->posed_nodes[i], &capacity, error));
    blocks_set_transform(skeleton->reference->local,
                         lk_skeleton_reference_slot(skeleton, options->posed_nodes[i]), transform);
  }
  lk_scene_mark_all_stale(skeleton->reference);
  return LK_OK;
}

static lk_status fill(lk_skeleton *skeleton, const lk_skeleton_options *given, lk_error *error) {
  const lk_allocator *allocator = lk_allocator_of(skeleton);
  lk_skeleton_options *own = &skeleton->options;
  *own = *given;
  own->up = v3_unit_or_zero(given->up);
  own->forward = v3_unit_or_zero(v3_reject(v3_unit_or_zero(given->forward), own->up));
  lk_skeleton_leg *legs = lk_duplicate(allocator, given->legs, given->leg_count, sizeof *legs);
  own->legs = legs;
  own->twist_joints =
      lk_duplicate(allocator, given->twist_joints, given->twist_joint_count, sizeof(lk_node));
  own->posed_nodes =
      lk_duplicate(allocator, given->posed_nodes, given->posed_count, sizeof(lk_node));
  own->posed_transforms =
      lk_duplicate(allocator, given->posed_transforms, given->posed_count, sizeof(lk_transform));
  if (!own->legs || !own->twist_joints || !own->posed_nodes || !own->posed_transforms) {
    return LK_OUT_OF_MEMORY(error);
  }
  for (size_t i = 0; i < own->leg_count; i++) {
    legs[i].knee_direction = v3_normalize_or(legs[i].knee_direction, own->forward);
  }
  for (size_t i = 0; i < LK_COUNT(own->elbow_directions); i++) {
    own->elbow_directions[i] =
        v3_normalize_or(own->elbow_directions[i], v3_scale(own->forward, -1));
  }
  return build_reference(skeleton, error);
}

lk_skeleton_options lk_skeleton_defaults(void) {
  return (lk_skeleton_options){.up = {0, 1, 0}, .forward = {0, 0, 1}};
}

lk_status lk_skeleton_create(lk_scene *scene, const lk_skeleton_options *options, lk_skeleton **out,
                             lk_error *error) {
  LK_TRY(check(scene, options, error));
  lk_skeleton *skeleton =
      lk_object_create(lk_allocator_of(scene), &skeleton_class, sizeof *skeleton);
  if (!skeleton) {
    return LK_OUT_OF_MEMORY(error);
  }
  skeleton->scene = scene;
  lk_retain(scene);
  lk_status status = fill(skeleton, options, error);
  if (status != LK_OK) {
    lk_release(skeleton);
    return status;
  }
  *out = skeleton;
  return LK_OK;
}

const lk_skeleton_options *lk_skeleton_get_options(const lk_skeleton *skeleton) {
  return &skeleton->options;
}

lk_scene *lk_skeleton_scene(const lk_skeleton *skeleton) { return skeleton->scene; }

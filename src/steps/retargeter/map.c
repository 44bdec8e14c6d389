// Checks a retargeter's options, and makes its map.
#include "steps/retargeter/map.h"

#include "base/range.h"

#include <float.h>

static const char *const side_names[] = {"source", "target"};

static void destroy_map(void *object) {
  lk_retarget_map *map = object;
  const lk_allocator *allocator = lk_allocator_of(map);
  for (int side = 0; side < BOTH_BODIES; side++) {
    lk_free(allocator, map->bodies[side].joints);
    lk_free(allocator, map->bodies[side].order);
  }
  lk_free(allocator, map->legs);
  lk_free(allocator, map->twists);
  lk_free(allocator, map->shortcuts);
  lk_release(map->source_lineage);
}

static const lk_class map_class = {.name = "retarget_map", .destroy = destroy_map};

static lk_status check_skeleton(const lk_skeleton *skeleton, int side, const lk_mesh *const *meshes,
                                size_t mesh_count, lk_error *error) {
  for (int32_t i = 0; i < skeleton->reference->topology->slot_count; i++) {
    if (!scene_has(skeleton->scene, skeleton->originals[i])) {
      return LK_FAIL(error, LK_ERROR_ARGUMENT, "a joint of the %s has been destroyed",
                     side_names[side]);
    }
  }
  for (size_t i = 0; i < mesh_count; i++) {
    const lk_skin *skin = lk_mesh_get_data(meshes[i])->skin;
    if (skin && lk_skin_scene(skin)->lineage != skeleton->scene->lineage) {
      return LK_FAIL(error, LK_ERROR_ARGUMENT, "a mesh of the %s belongs to another scene",
                     side_names[side]);
    }
  }
  return LK_OK;
}

static lk_status check_above(const lk_scene *scene, lk_node top, lk_node node, const char *what,
                             lk_error *error) {
  LK_TRY(scene_check(scene, top, what, error));
  LK_TRY(scene_check(scene, node, "a chain's tip", error));
  if (!lk_topology_contains(scene->topology, node_slot(top), node_slot(node))) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "%s '%s' is not above '%s'", what,
                   scene_label(scene, node_slot(top)), scene_label(scene, node_slot(node)));
  }
  return LK_OK;
}

static lk_status check_root(const lk_skeleton *skeleton, lk_node root, const char *what,
                            lk_error *error) {
  lk_node hips = skeleton->options.joints[LK_HIPS];
  if (node_equal(root, hips)) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "%s must be above the hips, not the hips", what);
  }
  return node_is_none(root) ? LK_OK : check_above(skeleton->scene, root, hips, what, error);
}

static lk_status check_options(const lk_retargeter_options *options, lk_error *error) {
  const lk_skeleton *from = options->from, *to = options->to;
  LK_TRY(check_skeleton(from, SOURCE, options->from_meshes, options->from_mesh_count, error));
  LK_TRY(check_skeleton(to, TARGET, options->to_meshes, options->to_mesh_count, error));
  for (size_t i = 0; i < options->chain_count; i++) {
    const lk_retarget_pair *pair = &options->chains[i];
    LK_TRY(check_above(from->scene, pair->from_root, pair->from_tip, "a chain's root", error));
    LK_TRY(check_above(to->scene, pair->to_root, pair->to_tip, "a chain's root", error));
  }
  LK_TRY(check_root(from, options->from_root, "from_root", error));
  LK_TRY(check_root(from, options->from_root_motion, "from_root_motion", error));
  LK_TRY(check_root(to, options->root_motion, "root_motion", error));
  if (!v3_is_zero(options->up) || !v3_is_zero(options->forward)) {
    LK_TRY(lk_check_direction(options->up, "up", error));
    LK_TRY(lk_check_direction(v3_cross(options->up, options->forward), "up x forward", error));
  }
  return lk_check_range(options->floor, "floor", -FLT_MAX, FLT_MAX, error);
}

// Raises `base` until `node` is below it.
static void widen(const lk_scene *scene, lk_node *base, lk_node node) {
  while (!node_is_none(*base) && !node_is_none(node) &&
         !lk_topology_contains(scene->topology, node_slot(*base),
                               scene_parent(scene, node_slot(node)))) {
    *base = lk_node_parent(scene, *base);
  }
}

// The lowest node, from `base` up, that is above all the joints to be used.
static lk_node find_base(const lk_retargeter_options *options, int side, lk_node base) {
  const lk_skeleton *skeleton = side == SOURCE ? options->from : options->to;
  for (int role = 0; role < LK_ROLE_COUNT; role++) {
    widen(skeleton->scene, &base, skeleton->options.joints[role]);
  }
  for (size_t i = 0; i < skeleton->options.leg_count; i++) {
    widen(skeleton->scene, &base, skeleton->options.legs[i].hip);
    widen(skeleton->scene, &base, skeleton->options.legs[i].ankle);
  }
  for (size_t i = 0; i < options->chain_count; i++) {
    const lk_retarget_pair *pair = &options->chains[i];
    widen(skeleton->scene, &base, side == SOURCE ? pair->from_root : pair->to_root);
  }
  widen(skeleton->scene, &base, side == SOURCE ? options->from_root_motion : options->root_motion);
  return base;
}

static void open_body(lk_retarget_map *map, const lk_retargeter_options *options, int side) {
  const lk_skeleton *skeleton = side == SOURCE ? options->from : options->to;
  const lk_skeleton_options *record = &skeleton->options;
  lk_map_axes axes = {record->up, record->forward, record->floor};
  if (side == SOURCE && !v3_is_zero(options->up)) {
    axes.up = v3_unit_or_zero(options->up);
    axes.forward = v3_unit_or_zero(v3_reject(options->forward, axes.up));
  }
  axes.floor = side == SOURCE && options->has_floor ? options->floor : axes.floor;
  lk_map_body *body = &map->bodies[side];
  lk_node base =
      find_base(options, side, side == SOURCE ? options->from_root : record->joints[LK_HIPS]);
  lk_map_open_body(body, skeleton, base, axes, side == SOURCE && options->mirror);
  if (body->is_short_of_memory) {
    return;
  }
  for (size_t i = 0; !map->is_humanoid && i < record->leg_count; i++) {
    const lk_skeleton_leg *leg = &record->legs[i];
    const lk_node nodes[] = {leg->hip, leg->knee, leg->ankle, leg->toe};
    for (size_t k = 0; k < LK_COUNT(nodes); k++) {
      lk_map_add_joint(body, nodes[k]);
    }
  }
  for (size_t i = 0; i < options->chain_count; i++) {
    lk_map_add_joint(body,
                     side == SOURCE ? options->chains[i].from_tip : options->chains[i].to_tip);
  }
  const lk_skeleton_options *target = &options->to->options;
  for (size_t i = 0; side == TARGET && i < target->twist_joint_count; i++) {
    if (scene_has(options->to->scene, target->twist_joints[i])) {
      lk_map_add_joint(body, target->twist_joints[i]);
    }
  }
  map->root_motion[side] =
      lk_map_find_joint(body, side == SOURCE ? options->from_root_motion : options->root_motion);
}

static lk_status check_bodies(const lk_retarget_map *map, lk_error *error) {
  for (int side = 0; side < BOTH_BODIES; side++) {
    const lk_map_body *body = &map->bodies[side];
    if (body->is_short_of_memory) {
      return LK_OUT_OF_MEMORY(error);
    }
    for (int role = 0; role < LK_ROLE_COUNT; role++) {
      const lk_map_joint *joint = &body->joints[body->roles[role]];
      lk_vec3 size = body->joints[joint->parent].size;
      if (!v3_is_finite(
              v3_add(joint->reference.position, v3(1 / size.x, 1 / size.y, 1 / size.z)))) {
        return LK_FAIL(error, LK_ERROR_ARGUMENT, "the %s has a scale of zero, or is too large",
                       side_names[side]);
      }
    }
  }
  return LK_OK;
}

// Works out what the update needs of each target joint, now that it is known what each follows.
static void finish_joints(lk_retarget_map *map) {
  const lk_map_joint *from = map->bodies[SOURCE].joints;
  lk_map_body *to = &map->bodies[TARGET];
  for (int32_t i = 1; i < to->count; i++) {
    lk_map_joint *joint = &to->joints[i];
    lk_place carrier = to->joints[joint->carrier].reference;
    joint->bone = place_inverse_point(carrier, joint->reference.position);
    joint->is_on_hips =
        joint->carrier == to->roles[LK_HIPS] || to->joints[joint->carrier].is_on_hips;
    joint->is_on_hips |= i == to->roles[LK_HIPS];
    joint->is_moved |= i == to->roles[LK_HIPS] || i == map->root_motion[TARGET];
    for (int k = 0; k < 2; k++) {
      lk_quat offset = joint->from[k]
                           ? quat_mul(quat_conjugate(from[joint->from[k]].matched), joint->matched)
                           : quat_mul(quat_conjugate(carrier.rotation), joint->reference.rotation);
      joint->offsets[k] = quat_normalize(offset);
    }
  }
}

static lk_status pair_unlike(lk_retarget_map *map, const lk_retargeter_options *options,
                             lk_error *error) {
  if (!map->is_humanoid && options->chain_count == 0) {
    int side = lk_skeleton_missing_role(options->from) < LK_ROLE_COUNT ? SOURCE : TARGET;
    return LK_FAIL(
        error, LK_ERROR_ARGUMENT, "the %s is no humanoid, since it has no %s; give pairs of chains",
        side_names[side],
        lk_role_name(lk_skeleton_missing_role(side == SOURCE ? options->from : options->to)));
  }
  lk_map_pair_roles(map);
  for (size_t i = 0; i < options->chain_count; i++) {
    lk_map_pair_chain(map, &options->chains[i]);
  }
  lk_map_pair_limbs(map);
  LK_TRY(check_bodies(map, error));
  if (map->is_humanoid) {
    lk_map_share_twist(map, options->to->options.twist_joints,
                       options->to->options.twist_joint_count);
    lk_map_measure_girth(map, SOURCE, options->from_meshes, options->from_mesh_count);
    lk_map_measure_girth(map, TARGET, options->to_meshes, options->to_mesh_count);
  }
  return LK_OK;
}

static lk_status fill(lk_retarget_map *map, const lk_retargeter_options *options, lk_error *error) {
  map->is_humanoid = lk_skeleton_missing_role(options->from) == LK_ROLE_COUNT &&
                     lk_skeleton_missing_role(options->to) == LK_ROLE_COUNT;
  open_body(map, options, SOURCE);
  open_body(map, options, TARGET);
  LK_TRY(check_bodies(map, error));
  map->is_twin = options->chain_count == 0 && lk_map_pair_twins(map, options->mirror);
  if (map->is_twin) {
    lk_map_scale_body(&map->bodies[SOURCE], map->scale);
  }
  // A rig need not be its own mirror image in every joint, so its bones cannot be laid on it.
  if (map->is_twin && !options->mirror) {
    lk_map_match_twins(map);
  } else if (map->is_humanoid) {
    lk_map_match_t_pose(&map->bodies[SOURCE]);
    lk_map_match_t_pose(&map->bodies[TARGET]);
  }
  LK_TRY(map->is_twin ? LK_OK : pair_unlike(map, options, error));
  if (map->root_motion[TARGET] && map->root_motion[SOURCE]) {
    map_follow(map, map->root_motion[TARGET], map->root_motion[SOURCE], NO_BODY_JOINT, 0);
  }
  finish_joints(map);
  lk_map_find_shortcuts(map);
  return check_bodies(map, error);
}

lk_status lk_retarget_map_create(const lk_retargeter_options *options, lk_retarget_map **out,
                                 lk_error *error) {
  LK_TRY(check_options(options, error));
  lk_retarget_map *map = lk_object_create(lk_allocator_of(options->to), &map_class, sizeof *map);
  if (!map) {
    return LK_OUT_OF_MEMORY(error);
  }
  map->source_lineage = options->from->scene->lineage;
  lk_retain(map->source_lineage);
  lk_status status = fill(map, options, error);
  map->bodies[SOURCE].skeleton = map->bodies[TARGET].skeleton = NULL;
  if (status != LK_OK) {
    lk_release(map);
    return status;
  }
  *out = map;
  return LK_OK;
}

// Making, checking, copying and freeing a foot placement.
#include "steps/foot_placement/foot_placement.h"

#include "base/range.h"

#include <float.h>
#include <string.h>

lk_foot_placement_options lk_foot_placement_defaults(void) {
  return (lk_foot_placement_options){
      .settings = {
          .weight = 1, .lock = true, .smoothing = 0.12F, .max_slope = 0.9F, .max_twist = 0.65F}};
}

static lk_status check_settings(const lk_scene *scene, const lk_foot_settings *settings,
                                lk_error *error) {
  LK_TRY(lk_check_range(settings->weight, "weight", 0, 1, error));
  LK_TRY(lk_check_range(settings->smoothing, "smoothing", 0, 60, error));
  LK_TRY(lk_check_range(settings->max_step, "max_step", 0, 1e18F, error));
  LK_TRY(lk_check_range(settings->max_slope, "max_slope", 0, 1.5F, error));
  LK_TRY(lk_check_range(settings->max_distance, "max_distance", 0, 1e18F, error));
  LK_TRY(lk_check_range(settings->max_twist, "max_twist", 0, LK_PI, error));
  return settings->ground ? lk_ground_check_scene(settings->ground, scene, error) : LK_OK;
}

static bool contains(const lk_scene *scene, lk_node above, lk_node node) {
  return lk_topology_contains(scene->topology, node_slot(above), node_slot(node));
}

static lk_status check_below(const lk_scene *scene, lk_node node, const char *what, lk_node above,
                             const char *above_what, lk_error *error) {
  LK_TRY(scene_check(scene, above, above_what, error));
  LK_TRY(scene_check(scene, node, what, error));
  if (node.index == above.index || !contains(scene, above, node)) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "%s '%s' is not below %s '%s'", what,
                   scene_label(scene, node_slot(node)), above_what,
                   scene_label(scene, node_slot(above)));
  }
  return LK_OK;
}

static lk_status check_foot(const lk_scene *scene, lk_node pelvis, const lk_placed_foot *foot,
                            lk_error *error) {
  const lk_node *leg = foot->leg.nodes;
  LK_TRY(check_below(scene, leg[LIMB_KNEE], "knee", leg[LIMB_HIP], "hip", error));
  if (leg[LIMB_HIP].index != pelvis.index) {
    LK_TRY(check_below(scene, leg[LIMB_HIP], "hip", pelvis, "pelvis", error));
  }
  LK_TRY(scene_check(scene, leg[LIMB_ANKLE], "ankle", error));
  if (contains(scene, leg[LIMB_ANKLE], leg[LIMB_KNEE])) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "ankle '%s' must not be the knee, or above it",
                   scene_label(scene, node_slot(leg[LIMB_ANKLE])));
  }
  for (int i = SOLE_TOE; i < foot->sole_count; i++) {
    LK_TRY(check_below(scene, foot->sole[i], "toe", leg[LIMB_ANKLE], "ankle", error));
  }
  return LK_OK;
}

static int32_t find_base(const lk_foot_placement *placement) {
  const lk_scene *scene = placement->step.scene;
  if (!node_is_none(placement->root)) {
    return node_slot(placement->root);
  }
  int32_t base = scene_parent(scene, node_slot(placement->pelvis));
  while (base != LK_NO_SLOT && scene_parent(scene, base) != LK_NO_SLOT) {
    base = scene_parent(scene, base);
  }
  return base;
}

lk_status lk_placement_check_nodes(lk_foot_placement *placement, lk_error *error) {
  const lk_scene *scene = placement->step.scene;
  lk_node pelvis = placement->pelvis, root = placement->root;
  LK_TRY(node_is_none(root) ? scene_check(scene, pelvis, "pelvis", error)
                            : check_below(scene, pelvis, "pelvis", root, "root", error));
  for (size_t i = 0; i < placement->foot_count; i++) {
    lk_limb_joints *leg = &placement->feet[i].leg;
    LK_TRY(check_foot(scene, pelvis, &placement->feet[i], error));
    leg->is_detached = !contains(scene, leg->nodes[LIMB_KNEE], leg->nodes[LIMB_ANKLE]);
  }
  int32_t base = find_base(placement);
  placement->is_running = placement->is_running && base == placement->base;
  placement->base = base;
  placement->revision = scene->revision;
  return LK_OK;
}

float lk_placement_scale(const lk_foot_placement *placement) {
  const lk_matrix *world = scene_world(placement->step.scene, node_slot(placement->pelvis));
  return v3_length(matrix_column(world, 0)) + v3_length(matrix_column(world, 1)) +
         v3_length(matrix_column(world, 2));
}

static lk_status check_options(const lk_scene *scene, const lk_foot_placement_options *options,
                               lk_error *error) {
  LK_TRY(lk_check_range((float)options->foot_count, "the number of feet", 1, LK_MAX_FEET, error));
  for (const lk_foot_options *foot = options->feet; foot < options->feet + options->foot_count;
       foot++) {
    LK_TRY(lk_check_range(foot->ankle_height, "ankle_height", -1e18F, 1e18F, error));
    LK_TRY(lk_check_range(foot->toe_height, "toe_height", -1e18F, 1e18F, error));
    LK_TRY(lk_check_range(foot->toe_end_height, "toe_end_height", -1e18F, 1e18F, error));
  }
  if (options->player && ((const lk_step *)options->player)->scene != scene) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "player belongs to another scene");
  }
  LK_TRY(lk_check_range(options->floor, "floor", -1e18F, 1e18F, error));
  LK_TRY(lk_check_vector(options->up, "up", error));
  LK_TRY(lk_check_vector(options->forward, "forward", error));
  return check_settings(scene, &options->settings, error);
}

// Towards the toes, or else the way that a biped faces whose first foot is its left.
static lk_vec3 knee_direction(const lk_foot_placement *placement,
                              const lk_foot_placement_options *options, size_t index) {
  lk_scene *scene = placement->step.scene;
  const lk_foot_options *feet = options->feet, *foot = &feet[index];
  lk_vec3 forward = v3(0, 0, 1);
  if (!node_is_none(foot->toe)) {
    forward = v3_sub(scene_world_position(scene, node_slot(foot->toe)),
                     scene_world_position(scene, node_slot(foot->ankle)));
  } else if (options->foot_count > 1) {
    forward = v3_cross(v3_sub(scene_world_position(scene, node_slot(feet[0].hip)),
                              scene_world_position(scene, node_slot(feet[1].hip))),
                       placement->up);
  }
  return v3_normalize_or(options->forward, forward);
}

static void add_sole_point(lk_placed_foot *foot, lk_node node, float height) {
  if (!node_is_none(node)) {
    foot->sole[foot->sole_count] = node;
    foot->heights[foot->sole_count++] = height;
  }
}

static size_t name_size(const char *name) { return name ? strlen(name) + 1 : 0; }

static void copy_feet(lk_foot_placement *placement, const lk_foot_options *given) {
  char *name = (char *)placement + placement_size_with_backup(placement->foot_count);
  for (lk_placed_foot *foot = placement->feet; foot < placement->feet + placement->foot_count;
       foot++, given++) {
    foot->leg = (lk_limb_joints){.nodes = {given->hip, given->knee, given->ankle, given->toe}};
    add_sole_point(foot, given->ankle, given->ankle_height);
    add_sole_point(foot, given->toe, given->toe_height);
    add_sole_point(foot, given->toe_end, given->toe_end_height);
    foot->given_contact = -1;
    if (given->curve) {
      memcpy(name, given->curve, name_size(given->curve));
      foot->curve_offset = (size_t)(name - (char *)foot);
      name += name_size(given->curve);
    }
  }
}

static lk_status attach_legs(lk_foot_placement *placement, const lk_foot_placement_options *options,
                             lk_error *error) {
  lk_scene *scene = placement->step.scene;
  const lk_foot_options *feet = options->feet;
  LK_TRY(lk_placement_check_nodes(placement, error));
  for (size_t i = 0; i < placement->foot_count; i++) {
    for (size_t k = 0; k < i; k++) {
      if (contains(scene, feet[k].hip, feet[i].hip) || contains(scene, feet[i].hip, feet[k].hip) ||
          feet[k].ankle.index == feet[i].ankle.index) {
        return LK_FAIL(error, LK_ERROR_ARGUMENT, "feet %zu and %zu are on the same leg", k + 1,
                       i + 1);
      }
    }
    float length =
        lk_limb_attach(&placement->feet[i].leg, scene, knee_direction(placement, options, i));
    if (!(length > 0 && length < FLT_MAX)) {
      return LK_FAIL(error, LK_ERROR_ARGUMENT, "the leg of ankle '%s' has no length",
                     scene_label(scene, node_slot(feet[i].ankle)));
    }
    placement->first_leg_length += length / (float)placement->foot_count;
  }
  placement->first_scale = lk_placement_scale(placement);
  return LK_OK;
}

// Which way is up for the root. One that is tilted already is taken to be off its nearest axis,
// unless that is how it rests.
static lk_vec3 find_root_up(const lk_foot_placement *placement) {
  lk_scene *scene = placement->step.scene;
  lk_vec3 up = placement->up;
  lk_matrix_inverse_vector(scene_world(scene, placement->base), up, &up);
  up = v3_unit_or_zero(up);
  bool is_at_rest = true;
  for (int32_t slot = placement->base; slot != LK_NO_SLOT; slot = scene_parent(scene, slot)) {
    is_at_rest = is_at_rest && quat_distance(blocks_rotation(scene->local, slot),
                                             blocks_rotation(scene->topology->rest, slot)) < 1e-3F;
  }
  return is_at_rest ? up : v3_nearest_axis(up);
}

lk_status lk_foot_placement_create(lk_scene *scene, const lk_foot_placement_options *options,
                                   lk_foot_placement **out, lk_error *error) {
  LK_TRY(check_options(scene, options, error));
  size_t size = placement_size_with_backup(options->foot_count);
  for (size_t i = 0; i < options->foot_count; i++) {
    size += name_size(options->feet[i].curve);
  }
  lk_foot_placement *placement = lk_step_create(scene, &lk_foot_placement_class, size);
  if (!placement) {
    return LK_OUT_OF_MEMORY(error);
  }
  placement->settings = options->settings;
  placement->warp.stride = placement->drive.weight = 1;
  placement->player = options->player;
  lk_retain(placement->settings.ground);
  lk_retain(placement->player);
  placement->planned_dip = -1;
  placement->pelvis = options->pelvis;
  placement->root = options->root;
  placement->given_floor = options->floor;
  placement->up = v3_normalize_or(options->up, ground_up(options->settings.ground));
  placement->foot_count = options->foot_count;
  copy_feet(placement, options->feet);
  lk_status status = attach_legs(placement, options, error);
  if (status == LK_OK) {
    placement->root_up = find_root_up(placement);
    *out = placement;
  } else {
    lk_release(placement);
  }
  return status;
}

lk_foot_settings lk_foot_placement_get_options(const lk_foot_placement *placement) {
  return placement->settings;
}

lk_status lk_foot_placement_set_options(lk_foot_placement *placement,
                                        const lk_foot_settings *settings, lk_error *error) {
  LK_TRY(placement_check_idle(placement, error));
  LK_TRY(check_settings(placement->step.scene, settings, error));
  lk_ground *old = placement->settings.ground;
  placement->step.scene->wiring += settings->ground != old;
  placement->is_running = placement->is_running && !settings->ground == !old;
  placement->settings = *settings;
  lk_retain(settings->ground);
  lk_release(old);
  return LK_OK;
}

lk_foot_warp lk_foot_placement_get_warp(const lk_foot_placement *placement) {
  return placement->warp;
}

lk_status lk_placement_check_warp(const lk_foot_warp *warp, lk_error *error) {
  LK_TRY(lk_check_range(warp->stride, "stride", 0, 10, error));
  LK_TRY(lk_check_range(warp->direction, "direction", -LK_PI, LK_PI, error));
  LK_TRY(lk_check_range(warp->turn, "turn", -1e18F, 1e18F, error));
  LK_TRY(lk_check_range(warp->travel, "travel", -LK_PI, LK_PI, error));
  return lk_check_range(warp->tilt, "tilt", 0, 1, error);
}

lk_status lk_foot_placement_set_warp(lk_foot_placement *placement, const lk_foot_warp *warp,
                                     lk_error *error) {
  LK_TRY(placement_check_idle(placement, error));
  LK_TRY(lk_placement_check_warp(warp, error));
  if (!placement->trunk.is_known && warp_is_on(warp)) {
    return LK_FAIL(error, LK_ERROR_STATE, "warping needs a skeleton");
  }
  placement->warp = *warp;
  return LK_OK;
}

lk_status lk_foot_placement_set_contact(lk_foot_placement *placement, size_t foot,
                                        const float *contact, lk_error *error) {
  if (foot >= placement->foot_count) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "foot must be below %zu, got %zu",
                   placement->foot_count, foot);
  }
  LK_TRY(lk_check_range(contact ? *contact : 0, "contact", 0, 1, error));
  placement->feet[foot].given_contact = contact ? *contact : -1;
  return LK_OK;
}

void lk_foot_placement_reset(lk_foot_placement *placement) { placement->is_running = false; }

lk_sole_state lk_foot_placement_foot(const lk_foot_placement *placement, size_t foot) {
  return foot < placement->foot_count ? placement->feet[foot].state : (lk_sole_state){0};
}

float lk_foot_placement_pelvis_offset(const lk_foot_placement *placement) {
  return placement->pelvis_offset;
}

static lk_status update(lk_step *step, float dt, lk_error *error) {
  return lk_foot_placement_update((lk_foot_placement *)step, dt, error);
}

static bool calls_back(const lk_step *step) {
  return placement_calls_back((const lk_foot_placement *)step);
}

static lk_status clone(lk_step *to, const lk_step *from, lk_cloner *cloner, lk_error *error) {
  const lk_foot_placement *source = (const lk_foot_placement *)from;
  lk_foot_placement *placement = (lk_foot_placement *)to;
  placement->settings.ground = source->settings.ground;
  lk_retain(placement->settings.ground);
  lk_step *player = NULL;
  if (source->player) {
    LK_TRY(lk_cloner_copy(cloner, (lk_step *)source->player, &player, error));
  }
  placement->player = (lk_player *)player;
  return LK_OK;
}

static lk_status reserve(lk_step *to, const lk_step *from, lk_error *error) {
  LK_TRY(placement_check_idle((const lk_foot_placement *)to, error));
  return placement_check_idle((const lk_foot_placement *)from, error);
}

static void copy_state(lk_step *to, const lk_step *from) {
  lk_foot_placement *placement = (lk_foot_placement *)to;
  lk_ground *ground = placement->settings.ground;
  lk_player *player = placement->player;
  lk_step_copy_bytes(to, from);
  placement->is_running = placement->is_running && !placement->settings.ground == !ground;
  placement->settings.ground = ground;
  placement->player = player;
}

static void reset(lk_step *step) { lk_foot_placement_reset((lk_foot_placement *)step); }

static bool debug_info(lk_step *step, size_t index, lk_debug_info *out) {
  lk_foot_placement *placement = (lk_foot_placement *)step;
  if (index >= placement->foot_count) {
    return false;
  }
  const lk_placed_foot *foot = &placement->feet[index];
  if (!lk_debug_set_joints(out, step->scene, foot->leg.nodes[LIMB_HIP],
                           foot->leg.nodes[LIMB_ANKLE])) {
    return true;
  }
  out->type = LK_DEBUG_FOOT;
  out->size = placement->first_leg_length;
  out->direction = out->normal = placement->up;
  out->ground = placement->settings.ground;
  for (int i = SOLE_TOE; i < foot->sole_count; i++) {
    out->toes[i - SOLE_TOE] = foot->sole[i];
  }
  if (placement->is_running) {
    out->carried = node_is_none(placement->root) ? placement->pelvis_offset : 0;
    out->normal = slope_normal(placement->up, foot, 1);
    out->size = foot->pose.reach;
    out->point = foot->state.position;
    out->planted = foot->state.planted;
  }
  return true;
}

static void destroy(void *object) {
  lk_foot_placement *placement = object;
  lk_release(placement->settings.ground);
  lk_release(placement->player);
  lk_step_destroy(placement);
}

static const lk_step_class placement_step = {.update = update,
                                             .calls_back = calls_back,
                                             .clone = clone,
                                             .reserve = reserve,
                                             .copy_state = copy_state,
                                             .reset = reset,
                                             .debug_info = debug_info};
const lk_class lk_foot_placement_class = {"foot_placement", destroy, &placement_step};

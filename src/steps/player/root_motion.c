// Adds up the root motion of a player's clips, with the weights that their curves have.
#include "offline/root_motion/in_place.h"
#include "steps/player/player.h"
#include "steps/player/tuning.h"

enum { MAX_PARTS = 64 };

lk_root_motion_options lk_root_motion_defaults(void) {
  return (lk_root_motion_options){.apply = true, .up = {0, 1, 0}};
}

lk_status lk_player_set_root_motion(lk_player *player, const lk_root_motion_options *options,
                                    lk_error *error) {
  if (options) {
    LK_TRY(lk_check_direction(options->up, "up", error));
    LK_TRY(node_is_none(options->node)
               ? LK_OK
               : scene_check(player->step.scene, options->node, "the root motion's node", error));
    player->root = *options;
  }
  player->has_root_motion = options != NULL;
  player->motion = (lk_root_motion){0};
  return LK_OK;
}

lk_root_motion lk_player_root_motion(const lk_player *player) { return player->motion; }

static bool animates(const lk_binding *binding, lk_node node) {
  const lk_layout *layout = binding->layout;
  for (size_t i = 0; i < layout->track_count; i++) {
    if (layout->tracks[i].block == block_of(node_slot(node)) &&
        layout->tracks[i].lanes >> lane_of(node_slot(node)) & 1) {
      return true;
    }
  }
  return false;
}

lk_status lk_player_bind(const lk_player *player, lk_blend blend, lk_clip *clip, bool may_travel,
                         lk_clip_instance *instance, lk_error *error) {
  const lk_scene *scene = player->step.scene;
  bool moves_root = player->has_root_motion && blend == LK_BLEND_OVERRIDE;
  LK_TRY(moves_root && may_travel ? lk_clip_cached_in_place(clip, player->root.up, &clip, error)
                                  : LK_OK);
  LK_TRY(lk_clip_bind(clip, scene, &instance->binding, error));
  instance->departures = lk_binding_departures(instance->binding, scene);
  instance->path = blend == LK_BLEND_OVERRIDE ? clip->root_path : NULL;
  lk_node node = player->root.node;
  if (!moves_root || !instance->path || !scene_has(scene, node)) {
    return LK_OK;
  }
  lk_node joint = instance->binding->nodes[LK_ROOT_TRACK];
  if (animates(instance->binding, node) ||
      (!node_is_none(joint) &&
       !lk_topology_contains(scene->topology, node_slot(node), node_slot(joint)))) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT,
                   "root motion needs a node above the skeleton that the clip does not animate, "
                   "and '%.100s' is not one; give the skeleton a new parent",
                   scene_label(scene, node_slot(node)));
  }
  return LK_OK;
}

// Part of a frame, in the world as it is at the start of the frame.
typedef struct part {
  float from, to; // seconds ahead
  lk_root_motion motion;
  lk_node joint; // the last that had any motion
  lk_vec3 up;
} part;

static lk_root_motion instance_motion(const lk_player *player, const lk_clip_instance *instance,
                                      part *p) {
  lk_scene *scene = player->step.scene;
  const lk_matrix *space = scene_world(scene, scene_parent(scene, node_slot(p->joint)));
  lk_vec3 point = node_is_none(player->root.node)
                      ? matrix_position(space)
                      : scene_world_position(scene, node_slot(player->root.node));
  lk_moment from = lk_instance_ahead(instance, p->from), to = lk_instance_ahead(instance, p->to);
  lk_root_motion motion =
      lk_root_path_between(instance->path, (float)from.time, (float)to.time, to.laps - from.laps);
  p->up = v3_unit_or_zero(matrix_vector(space, instance->path->up));
  return lk_root_motion_in(instance->path, motion, space, point);
}

static void add_scaled(lk_root_motion *sum, lk_root_motion motion, float factor) {
  sum->travel = v3_add_scaled(sum->travel, motion.travel, factor);
  sum->turn += motion.turn * factor;
}

// A clip hides the motion of the layers below as far as it hides their pose of the root joint.
static void blend_layer(const lk_player *player, const lk_layer *layer, part *p) {
  const lk_root_motion below = p->motion;
  for (size_t i = 0; i < layer->instance_count; i++) {
    const lk_clip_instance *instance = &layer->instances[i];
    float weight = curve_weight(player, layer, i, (p->from + p->to) / 2);
    bool travels =
        instance->path && scene_has(player->step.scene, instance->binding->nodes[LK_ROOT_TRACK]);
    if (weight > 0 && travels) {
      p->joint = instance->binding->nodes[LK_ROOT_TRACK];
      weight *= mask_weight(layer->mask, p->joint);
      add_scaled(&p->motion, instance_motion(player, instance, p), weight);
      add_scaled(&p->motion, below, -weight);
    } else if (weight > 0 && !node_is_none(p->joint) && animates(instance->binding, p->joint)) {
      add_scaled(&p->motion, below, -weight * mask_weight(layer->mask, p->joint));
    }
  }
}

// Under a parent with a scale of zero, the node cannot move.
static void move_node(lk_scene *scene, int32_t slot, lk_root_motion motion, lk_vec3 up) {
  const lk_matrix *parent = scene_world(scene, scene_parent(scene, slot));
  lk_vec3 travel, axis;
  if (!lk_matrix_inverse_vector(parent, motion.travel, &travel) ||
      !lk_matrix_inverse_vector(parent, up, &axis)) {
    return;
  }
  lk_vec3 position = v3_add(blocks_position(scene->local, slot), travel);
  if (v3_is_finite(position)) {
    blocks_set_position(scene->local, slot, position);
  }
  if (motion.turn != 0) {
    float angle = matrix_is_mirrored(parent) ? -motion.turn : motion.turn;
    lk_quat turn = quat_axis_angle(v3_unit_or_zero(axis), angle);
    blocks_set_rotation(scene->local, slot,
                        quat_normalize(quat_mul(turn, blocks_rotation(scene->local, slot))));
  }
  scene_touch(scene, slot);
}

lk_status lk_player_move_root(lk_player *player, float dt, lk_error *error) {
  lk_scene *scene = player->step.scene;
  lk_node node = player->root.node;
  LK_TRY(node_is_none(node) ? LK_OK : scene_check(scene, node, "the root motion's node", error));
  // A long frame is taken in parts, so that it follows fades and blended turns as short ones do.
  int count = (int)lk_clamp(ceilf(dt / PLAYER_MOTION_INTERVAL), 1, MAX_PARTS);
  lk_root_motion total = {0};
  part p = {0};
  for (int i = 1; i <= count; i++) {
    p = (part){.from = p.to, .to = dt * ((float)i / (float)count), .up = p.up};
    for (size_t layer = 0; layer < player->layer_count; layer++) {
      if (player->layers[layer].blend == LK_BLEND_OVERRIDE) {
        blend_layer(player, &player->layers[layer], &p);
      }
    }
    p.motion.travel = turned_about(p.up, total.turn, p.motion.travel);
    add_scaled(&total, p.motion, 1);
  }
  player->motion = v3_is_finite(total.travel) && isfinite(total.turn) ? total : (lk_root_motion){0};
  if (player->root.apply && !node_is_none(node)) {
    move_node(scene, node_slot(node), player->motion, p.up);
  }
  return LK_OK;
}

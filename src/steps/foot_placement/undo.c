// The ground may fail half way through an update, so all that one overwrites is backed up.
#include "steps/foot_placement/foot_placement.h"

#include <string.h>

// The placement, and the joints that an update moves.
typedef struct snapshot {
  lk_placement_backup memory;
  lk_vec3 pelvis;
  size_t count;
  int32_t slots[LK_MAX_FEET * LIMB_JOINTS + TRUNK_JOINTS];
  lk_saved_joint joints[LK_MAX_FEET * LIMB_JOINTS + TRUNK_JOINTS];
} snapshot;

static void *room_for(lk_foot_placement *placement, lk_placement_backup *backup) {
  size_t size = placement_size(placement->foot_count);
  return size <= sizeof *backup ? backup->bytes : (char *)placement + size;
}

// These copy all but the lk_step, whose reference count a callback may change.
void lk_placement_save(lk_foot_placement *placement, lk_placement_backup *backup) {
  memcpy(room_for(placement, backup), &placement->step + 1,
         placement_size(placement->foot_count) - sizeof(lk_step));
}

void lk_placement_revert(lk_foot_placement *placement, lk_placement_backup *backup) {
  memcpy(&placement->step + 1, room_for(placement, backup),
         placement_size(placement->foot_count) - sizeof(lk_step));
}

static void save_nodes(const lk_scene *scene, const lk_node *nodes, int count, snapshot *saved) {
  for (int i = 0; i < count; i++) {
    if (scene_has(scene, nodes[i])) {
      saved->slots[saved->count] = node_slot(nodes[i]);
      joint_save(scene, node_slot(nodes[i]), &saved->joints[saved->count++]);
    }
  }
}

static void back_up(lk_foot_placement *placement, snapshot *saved) {
  const lk_scene *scene = placement->step.scene;
  lk_placement_save(placement, &saved->memory);
  saved->pelvis = blocks_position(scene->local, node_slot(placement->pelvis));
  saved->count = 0;
  save_nodes(scene, placement->trunk.nodes, TRUNK_JOINTS, saved);
  for (size_t i = 0; i < placement->foot_count; i++) {
    save_nodes(scene, placement->feet[i].leg.nodes, LIMB_JOINTS, saved);
  }
}

static void put_back(lk_foot_placement *placement, snapshot *saved) {
  lk_scene *scene = placement->step.scene;
  lk_placement_revert(placement, &saved->memory);
  blocks_set_position(scene->local, node_slot(placement->pelvis), saved->pelvis);
  for (size_t i = 0; i < saved->count; i++) {
    lk_joint_put_back(scene, saved->slots[i], &saved->joints[i]);
  }
  lk_scene_mark_all_stale(scene);
}

lk_status lk_placement_update_after(lk_foot_placement *placement, lk_step *owner,
                                    lk_animate animate, float dt, lk_error *error) {
  lk_scene *scene = placement->step.scene;
  LK_TRY(lk_check_dt(dt, error));
  LK_TRY(placement_check_idle(placement, error));
  if (placement->revision != scene->revision) {
    LK_TRY(lk_placement_check_nodes(placement, error));
  }
  snapshot saved;
  back_up(placement, &saved);
  placement->is_busy = true;
  lk_status status = animate ? animate(owner, dt, error) : LK_OK;
  if (status == LK_OK) {
    lk_placement_begin(placement, dt);
    status = lk_placement_finish(placement, error);
  }
  if (status != LK_OK && check_rays_cast(scene) == LK_OK) {
    put_back(placement, &saved);
  }
  placement->is_busy = false;
  return status;
}

lk_status lk_foot_placement_update(lk_foot_placement *placement, float dt, lk_error *error) {
  if (!is_retry(placement->step.scene) || placement->stage == STAGE_NONE) {
    return lk_placement_update_after(placement, NULL, NULL, dt, error);
  }
  return lk_placement_finish(placement, error);
}

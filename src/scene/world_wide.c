// Refreshes every world matrix: rotations become matrices a block at a time, in lanes.
#include "math/wide_geometry.h"
#include "scene/world_kernel.h"

// Enough for a character. A larger scene may convert a block more than once.
enum { KEPT_BLOCKS = 32 };

typedef struct converted_block {
  _Alignas(32) float rows[12][LK_BLOCK];
} converted_block;

static inline wide_vec3 load_rows(const float rows[][LK_BLOCK], int lane) {
  return (wide_vec3){wide_load(&rows[0][lane]), wide_load(&rows[1][lane]),
                     wide_load(&rows[2][lane])};
}

static inline void store_rows(float rows[][LK_BLOCK], int lane, wide_vec3 value) {
  wide_store(&rows[0][lane], value.x);
  wide_store(&rows[1][lane], value.y);
  wide_store(&rows[2][lane], value.z);
}

static inline void convert(const lk_block *block, converted_block *out) {
  for (int lane = 0; lane < LK_BLOCK; lane += LK_LANES) {
    wide_vec3 v = load_rows(block->rotation, lane), basis[3];
    wide_quat rotation = {v.x, v.y, v.z, wide_load(&block->rotation[3][lane])};
    wquat_basis(rotation, load_rows(block->scale, lane), basis);
    store_rows(&out->rows[0], lane, basis[0]);
    store_rows(&out->rows[3], lane, basis[1]);
    store_rows(&out->rows[6], lane, basis[2]);
    store_rows(&out->rows[9], lane, load_rows(block->position, lane));
  }
}

void LK_WIDE(lk_refresh_matrices)(lk_scene *scene, lk_prefetcher *ahead) {
  lk_prefetcher fetching = *ahead;
  converted_block kept[KEPT_BLOCKS];
  uint32_t kept_block[KEPT_BLOCKS];
  const lk_block *local = scene->local;
  lk_matrix *world = scene->world;
  uint32_t blocks = (uint32_t)lk_block_count((size_t)scene->skeleton->slot_count);
  for (uint32_t block = 0; block < blocks && block < KEPT_BLOCKS; block++) {
    convert(&local[block], &kept[block]);
    kept_block[block] = block;
  }
  const lk_ordered *node = lk_skeleton_order(scene->skeleton);
  for (const lk_ordered *end = node + scene->skeleton->node_count; node < end; node++) {
    uint32_t block = block_of(node->slot), place = block % KEPT_BLOCKS;
    if (blocks > KEPT_BLOCKS && kept_block[place] != block) {
      convert(&local[block], &kept[place]);
      kept_block[place] = block;
    }
    const lk_matrix *parent = node->parent < 0 ? &lk_matrix_identity : &world[node->parent];
    world_from_local(parent, (const float *)&kept[place] + lane_of(node->slot), LK_BLOCK,
                     &world[node->slot]);
    prefetch_lines(&fetching, 2);
  }
  *ahead = fetching;
}

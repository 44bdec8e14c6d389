#include "bench.h"
#include "limbik/player.h"
#include "limbik/skin.h"
#include "math/quat.h"

#include <stdlib.h>

enum { JOINTS = 67, KEYS = 60, UPDATES = 5000 };

static void require(lk_status status) {
  if (status != LK_OK) {
    abort();
  }
}

static lk_vec3 random_vector(float size) {
  return v3(bench_random(-size, size), bench_random(-size, size), bench_random(-size, size));
}

// Every joint turns by a few degrees a key, and the root also moves.
static lk_clip *make_clip(const lk_scene *scene, const lk_node *nodes, bool unlike_times) {
  lk_clip *clip = NULL;
  require(lk_clip_create(scene, NULL, &clip, NULL));
  float times[KEYS];
  lk_quat rotations[KEYS];
  lk_vec3 positions[KEYS];
  for (int joint = 0; joint < JOINTS; joint++) {
    lk_quat rotation = lk_quat_exp(random_vector(0.7F));
    for (int key = 0; key < KEYS; key++) {
      times[key] = ((float)key + (unlike_times ? bench_random(0, 0.9F) : 0)) / 30;
      rotations[key] = rotation = quat_mul(rotation, lk_quat_exp(random_vector(0.06F)));
      positions[key] = random_vector(1);
    }
    lk_track turning = {nodes[joint], LK_ROTATION, LK_LINEAR, KEYS, times, (float *)rotations};
    lk_track moving = {nodes[joint], LK_POSITION, LK_LINEAR, KEYS, times, (float *)positions};
    require(lk_clip_add_track(clip, &turning, NULL));
    require(joint == 0 ? lk_clip_add_track(clip, &moving, NULL) : LK_OK);
  }
  return clip;
}

static void play(lk_player *player, size_t layer, lk_clip *clip, float fade) {
  lk_playback playback = lk_playback_defaults();
  playback.clip = clip;
  require(lk_player_play(player, layer, &playback, fade, NULL));
  lk_release(clip);
}

static double run_player(void *player) {
  for (int i = 0; i < UPDATES; i++) {
    require(lk_player_update(player, 0.0171F, NULL));
  }
  return -1;
}

static void time_player(lk_player *player, const char *title, const char *includes) {
  bench_compare(&(bench_row){.title = title,
                             .includes = includes,
                             .ours = {NULL, run_player, player, (double)UPDATES * JOINTS}});
}

static double run_skin(void *skin) {
  float matrices[JOINTS * 16];
  for (int i = 0; i < UPDATES; i++) {
    require(lk_skin_matrices(skin, lk_skin_scene(skin), matrices, JOINTS, NULL));
    bench_keep(matrices);
  }
  return -1;
}

static void time_skin(lk_scene *scene, const lk_node *nodes) {
  lk_skin *skin = NULL;
  require(lk_skin_create(scene, &(lk_skin_options){.joints = nodes, .joint_count = JOINTS}, &skin,
                         NULL));
  bench_compare(&(bench_row){.title = "Skinning matrices, a joint",
                             .includes = "from world matrices that are up to date",
                             .ours = {NULL, run_skin, skin, (double)UPDATES * JOINTS}});
  lk_release(skin);
}

void bench_suite_clips(void) {
  lk_scene *scene = NULL;
  lk_player *player = NULL;
  lk_node nodes[JOINTS];
  require(lk_scene_create(NULL, &scene, NULL));
  for (int i = 0; i < JOINTS; i++) {
    lk_node_options options = lk_node_defaults();
    options.parent = i > 0 ? nodes[i % 6 ? i - 1 : 0] : options.parent;
    require(lk_node_create(scene, &options, &nodes[i], NULL));
  }
  require(lk_player_create(scene, &player, NULL));
  play(player, 0, make_clip(scene, nodes, false), 0);
  time_player(player, "Playing a clip, a joint", "a player's whole update, for 67 turning joints");
  play(player, 0, make_clip(scene, nodes, true), 0);
  time_player(player, "The same with other key times for each joint", "as above");
  play(player, 0, make_clip(scene, nodes, false), 0);
  play(player, 0, make_clip(scene, nodes, false), 1e6F);
  time_player(player, "A cross-fade, a joint", "sampling two clips, and a true slerp between them");
  play(player, 0, make_clip(scene, nodes, false), 0);
  lk_layer_options options = {.blend = LK_BLEND_ADD_FROM_START, .weight = 0.5F};
  size_t layer = 0;
  require(lk_player_add_layer(player, &options, &layer, NULL));
  play(player, layer, make_clip(scene, nodes, false), 0);
  time_player(player, "An additive layer at half weight, a joint", "the clip below it too");
  time_skin(scene, nodes);
  lk_release(player);
  lk_release(scene);
}

// Solves a chain and loads the walk that check.lua wrote, through the C API alone.
#include <limbik.h>

int main(void) {
  lk_asset *asset = NULL;
  if (lk_asset_load(NULL, "walk.bvh", NULL, &asset, NULL) != LK_OK) {
    return 1;
  }
  lk_scene *scene = lk_asset_scene(asset);
  lk_chain_options options = lk_chain_defaults();
  options.root = lk_scene_find(scene, "LeftUpLeg");
  options.tip = lk_scene_find(scene, "LeftFoot");
  options.target.type = LK_TARGET_POINT;
  options.target.point = (lk_vec3){0.1F, 0.4F, 0.3F};
  lk_chain *leg = NULL;
  lk_solve_result result = {0};
  bool reached = lk_chain_create(scene, &options, &leg, NULL) == LK_OK &&
                 lk_chain_solve(leg, NULL, &result, NULL) == LK_OK && result.reached;
  lk_release(leg);
  lk_release(asset);
  return reached ? 0 : 1;
}

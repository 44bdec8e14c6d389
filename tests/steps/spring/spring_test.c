// Springs through the C API: every SIMD width, and running out of memory.
#include "limbik.h"
#include "scene/scene.h"
#include "support/check.h"

#include <string.h>

enum { STRANDS = 11, BONES = 3, NODES = 1 + STRANDS * (BONES + 1) };

static lk_status add_node(lk_scene *scene, lk_node parent, lk_vec3 position, lk_node *out) {
  lk_node_options options = lk_node_defaults();
  options.parent = parent;
  options.transform.position = position;
  return lk_node_create(scene, &options, out, NULL);
}

// A head of hair that falls on a ball and a floor. Its strands share lanes.
static lk_status make_hair(const lk_allocator *allocator, lk_scene **scene, lk_node *head,
                           lk_spring **spring) {
  lk_ground *ground = NULL;
  lk_status status = lk_scene_create(allocator, scene, NULL);
  THEN(add_node(*scene, (lk_node){0}, v3(0, 0, 0), head));
  for (int i = 0; i < STRANDS; i++) {
    lk_node joint = *head;
    lk_vec3 bone = v3(0.3F * cosf((float)i), 0.01F * (float)i, 0.3F * sinf((float)i));
    for (int k = 0; k <= BONES; k++) {
      THEN(add_node(*scene, joint, bone, &joint));
    }
  }
  THEN(lk_ground_create_plane(allocator, v3(0, -0.6F, 0), v3(0.2F, 1, 0), NULL, &ground, NULL));
  lk_spring_options options = lk_spring_defaults();
  options.root = *head;
  options.ground = ground;
  options.stiffness = (lk_spring_profile){(const float[]){1, 0}, 2};
  options.gravity = (lk_spring_vec3_profile){&(lk_vec3){0, -30, 0}, 1};
  options.colliders = &(lk_collider){*head, {0, -0.4F, 0}, {0.3F, -0.4F, 0}, .radius = 0.35F};
  options.collider_count = 1;
  THEN(lk_spring_create(*scene, &options, spring, NULL));
  lk_release(ground);
  return status;
}

static void every_width_gives_the_same_bits(void) {
  lk_transform poses[LK_ISA_AVX2 + 1][NODES];
  for (int isa = LK_ISA_SCALAR; isa <= (int)lk_best_isa(); isa++) {
    lk_scene *scene = NULL;
    lk_spring *spring = NULL;
    lk_node head;
    CHECK_OK(make_hair(NULL, &scene, &head, &spring));
    scene->isa = (lk_isa)isa;
    for (int frame = 0; frame < 100; frame++) {
      lk_vec3 place = v3(0.3F * sinf(0.2F * (float)frame), 0, 0);
      CHECK_OK(lk_node_set_position(scene, head, LK_LOCAL, place, NULL));
      CHECK_OK(lk_spring_update(spring, 1.0F / 47, NULL));
    }
    CHECK_OK(lk_scene_transforms(scene, poses[isa], NODES, NULL));
    CHECK(poses[isa][1].rotation.w < 0.99F);
    CHECK(memcmp((const char *)poses[isa], (const char *)poses[0], sizeof poses[0]) == 0);
    lk_release(spring);
    lk_release(scene);
  }
}

static lk_status make_and_clone(const lk_allocator *allocator, void *data) {
  (void)data;
  lk_scene *scene = NULL;
  lk_spring *spring = NULL;
  lk_rig *rig = NULL, *copy = NULL;
  lk_node head;
  lk_status status = make_hair(allocator, &scene, &head, &spring);
  THEN(lk_rig_create(scene, &rig, NULL));
  THEN(lk_rig_add(rig, spring, NULL));
  THEN(lk_rig_clone(rig, &copy, NULL));
  THEN(lk_rig_update(copy, 0.02F, NULL));
  lk_release(copy);
  lk_release(rig);
  lk_release(spring);
  lk_release(scene);
  return status;
}

static void running_out_of_memory_leaks_nothing(void) {
  check_every_allocation(make_and_clone, NULL);
}

int main(void) {
  RUN(every_width_gives_the_same_bits);
  RUN(running_out_of_memory_leaks_nothing);
  return check_summary();
}

// The callbacks of grounds that are Lua functions. `user` is the lkb_state.
#pragma once

#include "limbik/ground.h"

lk_status lkb_ask_height(void *user, const lk_ground *ground, lk_scene *scene, lk_hit *hit,
                         lk_error *error);
lk_status lkb_ask_raycast(void *user, const lk_ground *ground, lk_scene *scene, const lk_ray *ray,
                          lk_hit *hit, lk_error *error);
lk_status lkb_ask_raycast_batch(void *user, const lk_ground *ground, const lk_ray *rays,
                                lk_hit *hits, size_t count, lk_error *error);

// A clip made ready for one skeleton. Clips keep their latest bindings, which clones share.
#pragma once

#include "clip/clip.h"
#include "clip/layout.h"

typedef struct lk_binding {
  lk_object object;
  struct lk_binding *next; // in the clip's list
  lk_object *version;      // of the skeleton's topology; held while on that list
  lk_layout *layout;
  size_t track_count, node_count;
  lk_node nodes[]; // for each run of tracks of one node; no node where the scene has none
} lk_binding;

static inline bool starts_later_run(const lk_clip *clip, size_t track) {
  return track > 0 && clip->tracks[track].slot != clip->tracks[track - 1].slot;
}

// The binding is borrowed, until the next call on the clip.
lk_status lk_clip_bind(lk_clip *clip, const lk_scene *scene, lk_binding **out, lk_error *error);
void lk_clip_forget_bindings(lk_clip *clip);
// Makes the binding the store of the clip's keys, unless it has one.
lk_status lk_clip_store_once(lk_clip *clip, lk_binding *binding, lk_error *error);

// The channels that it may take away from the scene's rest pose. The others need no blending.
lk_block_set lk_binding_departures(const lk_binding *binding, const lk_scene *scene);
// Samples straight into the scene, which must still have all of the binding's nodes.
void lk_binding_sample(const lk_binding *binding, float time, lk_scene *scene);

// Keeps a clip's bindings, and samples through them.
#include "clip/binding.h"

#include "clip/sample.h"

enum { MAX_BINDINGS = 32 };

static void destroy_binding(void *object) { lk_release(((lk_binding *)object)->layout); }

static const lk_class binding_class = {.name = "binding", .destroy = destroy_binding};

static void unlist(lk_binding **link) {
  lk_binding *binding = *link;
  *link = binding->next;
  lk_release(binding->version);
  binding->version = NULL;
  lk_release(binding);
}

void lk_clip_forget_bindings(lk_clip *clip) {
  while (clip->bindings) {
    unlist(&clip->bindings);
  }
}

// Drops the bindings to skeletons that nothing else has, and the oldest of too many.
static void prune(lk_clip *clip) {
  size_t kept = 0;
  for (lk_binding **link = &clip->bindings; *link;) {
    if (kept == MAX_BINDINGS || (*link)->version->references == 1) {
      unlist(link);
    } else {
      kept++;
      link = &(*link)->next;
    }
  }
}

static bool same_slots(const lk_binding *a, const lk_binding *b) {
  if (a->track_count != b->track_count) {
    return false;
  }
  for (size_t i = 0; i < a->node_count; i++) {
    if (a->nodes[i].index != b->nodes[i].index ||
        node_is_none(a->nodes[i]) != node_is_none(b->nodes[i])) {
      return false;
    }
  }
  return true;
}

static lk_status find_layout(const lk_clip *clip, const lk_node *nodes, lk_binding *binding,
                             lk_error *error) {
  const lk_binding *other = clip->bindings;
  while (other && !same_slots(binding, other)) {
    other = other->next;
  }
  other = !other && clip->store && same_slots(binding, clip->store) ? clip->store : other;
  if (!other) {
    return lk_layout_create(clip, nodes, &binding->layout, error);
  }
  binding->layout = other->layout;
  lk_retain(binding->layout);
  return LK_OK;
}

// `nodes` has room for one for each track.
static lk_status make_binding(const lk_clip *clip, const lk_scene *scene, lk_node *nodes,
                              lk_binding **out, lk_error *error) {
  LK_TRY(lk_clip_match(clip, scene, nodes, error));
  size_t runs = 0;
  for (size_t i = 0; i < clip->track_count; i++) {
    runs += i == 0 || starts_later_run(clip, i);
  }
  lk_binding *binding = *out = lk_object_create(lk_allocator_of(clip), &binding_class,
                                                sizeof *binding + runs * sizeof(lk_node));
  if (!binding) {
    return LK_OUT_OF_MEMORY(error);
  }
  binding->track_count = clip->track_count;
  for (size_t i = 0; i < clip->track_count; i++) {
    if (i == 0 || starts_later_run(clip, i)) {
      binding->nodes[binding->node_count++] = nodes[i];
    }
  }
  return find_layout(clip, nodes, binding, error);
}

static lk_status add_binding(lk_clip *clip, const lk_scene *scene, lk_error *error) {
  lk_binding *binding = NULL;
  lk_node *nodes = lk_allocate(lk_allocator_of(clip), clip->track_count, sizeof *nodes);
  lk_status status =
      nodes ? make_binding(clip, scene, nodes, &binding, error) : LK_OUT_OF_MEMORY(error);
  lk_free(lk_allocator_of(clip), nodes);
  if (status == LK_OK) {
    status = lk_clip_store_once(clip, binding, error);
  }
  if (status != LK_OK) {
    lk_release(binding);
    return status;
  }
  binding->version = scene->topology->version;
  lk_retain(binding->version);
  prune(clip);
  binding->next = clip->bindings;
  clip->bindings = binding;
  return LK_OK;
}

lk_status lk_clip_bind(lk_clip *clip, const lk_scene *scene, lk_binding **out, lk_error *error) {
  lk_binding **link = &clip->bindings;
  while (*link && (*link)->version != scene->topology->version) {
    link = &(*link)->next;
  }
  lk_binding *found = *link;
  if (!found) {
    LK_TRY(add_binding(clip, scene, error));
  } else if (found != clip->bindings) {
    *link = found->next;
    found->next = clip->bindings;
    clip->bindings = found;
  }
  *out = clip->bindings;
  return LK_OK;
}

lk_block_set lk_binding_departures(const lk_binding *binding, const lk_scene *scene) {
  const lk_layout *layout = binding->layout;
  lk_block_set departs = {{0}};
  for (const lk_key_stream *stream = layout->streams;
       stream < layout->streams + layout->stream_count; stream++) {
    for (const lk_soa_track *track = stream->tracks; track < stream->tracks + stream->track_count;
         track++) {
      const float *rows = block_rows(&scene->topology->rest[track->block], track->channel);
      // The bits have to match, since they are written in place of the clip's.
      if (!stream->is_rest || memcmp((const char *)rest_rows(stream, track), (const char *)rows,
                                     soa_track_size(track)) != 0) {
        departs.bits[track->channel] |= block_set_bit(track->block);
      }
    }
  }
  return departs;
}

void lk_binding_sample(const lk_binding *binding, float time, lk_scene *scene) {
  LK_KERNEL(scene->isa, lk_sample_to_scene)(binding->layout, time, scene->local);
  if ((size_t)scene->topology->node_count <= LK_LARGE_SCENE * binding->node_count) {
    lk_scene_mark_all_stale(scene);
    return;
  }
  for (size_t i = 0; i < binding->node_count; i++) {
    if (scene_has(scene, binding->nodes[i])) {
      scene_touch(scene, node_slot(binding->nodes[i]));
    }
  }
}

lk_status lk_clip_sample(lk_clip *clip, lk_scene *scene, float time, lk_error *error) {
  if (isnan(time)) {
    return LK_FAIL(error, LK_ERROR_ARGUMENT, "time is not a number");
  }
  lk_binding *binding = NULL;
  LK_TRY(lk_clip_bind(clip, scene, &binding, error));
  lk_binding_sample(binding, lk_clamp(time, 0, clip->duration), scene);
  return LK_OK;
}

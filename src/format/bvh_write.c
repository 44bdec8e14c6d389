// BVH has neither scale nor rest rotations. So each joint is written with its axes along the
// world's in the rest pose, and with whatever offset puts it in the right place.
#include "anim/clip.h"
#include "format/bvh_hierarchy.h"
#include "format/bvh_output.h"

#include <string.h>

enum {
  ANGLE_DECIMALS = 4,
  DEEPEST_INDENT = 64,
  LEAST_FRAME_RATE = 20,    // a clip whose keys are sparser is sampled between them too
  MOST_JOINT_FRAMES = 1 << 27 // about what fits in the largest file that can be read
};

typedef struct written_joint {
  lk_quat unrest; // undoes the world rotation that it has at rest
  lk_quat turn;   // from the rest pose, in the world, in this frame
  lk_vec3 offset;
  double angles[3];
  bool moves, is_animated;
} written_joint;

typedef struct writer {
  lk_scene *scene; // a clone
  lk_clip *clip;
  const lk_links *links;
  written_joint *joints; // by slot
  int32_t *order;        // depth first
  size_t count, root_count;
  size_t frame_count;
  double frame_time;
  bool renamed;
  bvh_output out;
} writer;

static lk_status choose_frames(writer *w, float frame_rate) {
  double duration = w->clip ? w->clip->duration : 0, rate = frame_rate;
  if (rate == 0) {
    rate = w->clip ? lk_clip_frame_rate(w->clip) : 0;
    rate = rate > 0 ? rate : 30;
    if (rate < LEAST_FRAME_RATE && w->clip->frame_rate == 0) {
      rate *= ceil(30 / rate);
    }
  }
  double steps = duration > 0 ? fmax(ceil(duration * rate - 0.05), 1) : 0;
  bool overshoots = frame_rate == 0 && steps - duration * rate > 0.05;
  w->frame_time = overshoots ? fmax(duration / steps, 1e-6) : 1 / rate;
  if (!(w->frame_time >= 1e-6 && w->frame_time <= 1e6)) {
    return LK_FAIL(w->out.error, LK_ERROR_ARGUMENT, "a frame rate of %g is out of range", rate);
  }
  if ((steps + 1) * (double)w->count > MOST_JOINT_FRAMES) {
    return LK_FAIL(w->out.error, LK_ERROR_FILE,
                   "%.0f frames of %zu joints are too many for one file: lower the frame rate",
                   steps + 1, w->count);
  }
  w->frame_count = (size_t)steps + 1;
  return LK_OK;
}

// From the parent to the joint, in the world.
static lk_vec3 bone_of(const writer *w, int32_t slot) {
  return matrix_vector(scene_world(w->scene, w->links[slot].parent),
                       blocks_position(w->scene->local, slot));
}

static lk_quat parent_unturn(const writer *w, int32_t slot) {
  int32_t parent = w->links[slot].parent;
  return parent == LK_NO_SLOT ? quat_identity() : quat_conjugate(w->joints[parent].turn);
}

static lk_vec3 position_of(const writer *w, int32_t slot) {
  return quat_rotate(parent_unturn(w, slot), bone_of(w, slot));
}

static void measure_rest(writer *w) {
  lk_scene_reset(w->scene);
  for (int32_t root = w->scene->skeleton->first_created; root != LK_NO_SLOT;
       root = w->links[root].next_created) {
    if (w->links[root].parent != LK_NO_SLOT) {
      continue;
    }
    w->root_count++;
    for (int32_t slot = root; slot != LK_NO_SLOT; slot = links_next(w->links, root, slot)) {
      w->order[w->count++] = slot;
      w->joints[slot].unrest = quat_conjugate(lk_scene_world_rotation(w->scene, slot));
      w->joints[slot].offset = bone_of(w, slot);
    }
  }
  w->joints[w->order[0]].moves = w->root_count == 1;
}

static lk_status pose_frame(writer *w, size_t frame) {
  if (w->clip) {
    float time = (float)((double)frame * w->frame_time);
    bool is_last = frame + 1 == w->frame_count;
    LK_TRY(lk_clip_sample(w->clip, w->scene, is_last ? w->clip->duration : time, w->out.error));
  }
  lk_scene_refresh(w->scene);
  for (size_t i = 0; i < w->count; i++) {
    written_joint *joint = &w->joints[w->order[i]];
    joint->turn =
        quat_normalize(quat_mul(lk_scene_world_rotation(w->scene, w->order[i]), joint->unrest));
  }
  return LK_OK;
}

static lk_status find_moving_joints(writer *w) {
  for (size_t frame = 0; frame < w->frame_count; frame++) {
    LK_TRY(pose_frame(w, frame));
    for (size_t i = 0; i < w->count; i++) {
      written_joint *joint = &w->joints[w->order[i]];
      float drift = v3_distance(position_of(w, w->order[i]), joint->offset);
      joint->moves |= !(drift <= 2e-5F * v3_length(joint->offset));
    }
  }
  return LK_OK;
}

static bool changes_scale(const writer *w, const lk_track *track, int32_t slot) {
  float value[4];
  lk_vec3 rest = blocks_scale(w->scene->skeleton->rest, slot);
  for (size_t key = 0; key < track->key_count; key++) {
    lk_track_evaluate_from(track, key, track->times[key], value);
    if (v3_distance(v3(value[0], value[1], value[2]), rest) > 1e-4F * v3_length(rest)) {
      return true;
    }
  }
  return false;
}

static lk_status survey_clip(writer *w) {
  const lk_clip *clip = w->clip;
  lk_error *error = w->out.error;
  lk_node *nodes = lk_allocate(lk_allocator_of(w->scene), clip->track_count, sizeof *nodes);
  lk_status status = nodes ? lk_clip_match(clip, w->scene, nodes, error) : LK_OUT_OF_MEMORY(error);
  bool scales = false;
  for (size_t i = 0; status == LK_OK && i < clip->track_count; i++) {
    if (!node_is_none(nodes[i])) {
      w->joints[nodes[i].index].is_animated = true;
      scales |= clip->tracks[i].channel == LK_SCALE &&
                changes_scale(w, &clip->tracks[i], node_slot(nodes[i]));
    }
  }
  lk_free(lk_allocator_of(w->scene), nodes);
  if (status == LK_OK && scales) {
    status = lk_bvh_warn(w->out.sink, error,
                         "BVH cannot hold the clip's scaling; only its effect on the joints' "
                         "positions was written");
  }
  if (status == LK_OK && clip->curve_count > 0) {
    status = lk_bvh_warn(w->out.sink, error,
                         "BVH cannot hold curves, so %zu %s left out, such as '%.100s'; "
                         "save as glTF to keep them",
                         clip->curve_count, clip->curve_count == 1 ? "was" : "were",
                         clip->curves[0].name);
  }
  return status;
}

// Whether reading an End Site would give this very node back.
static bool is_end_site(const writer *w, int32_t slot) {
  const lk_links *links = &w->links[slot];
  if (links->parent == LK_NO_SLOT || links->first_child != LK_NO_SLOT || w->joints[slot].moves ||
      w->joints[slot].is_animated || w->links[links->parent].first_child != slot ||
      links->next_sibling != LK_NO_SLOT) {
    return false;
  }
  char *const *names = w->scene->skeleton->names;
  const char *name = names[slot], *parent = names[links->parent];
  return name && parent && strncmp(name, parent, strlen(parent)) == 0 &&
         strcmp(name + strlen(parent), BVH_END_SUFFIX) == 0;
}

static void put_line(writer *w, int depth, const char *text) {
  lk_bvh_put_char(&w->out, '\n');
  for (int i = 0; i < depth && i < DEEPEST_INDENT; i++) {
    lk_bvh_put_char(&w->out, '\t');
  }
  lk_bvh_put(&w->out, text);
}

static void put_vector(writer *w, lk_vec3 v) {
  lk_bvh_put_float(&w->out, v.x);
  lk_bvh_put_char(&w->out, ' ');
  lk_bvh_put_float(&w->out, v.y);
  lk_bvh_put_char(&w->out, ' ');
  lk_bvh_put_float(&w->out, v.z);
}

// Nothing in a name may end its line or open a joint.
static void put_name(writer *w, int32_t slot) {
  const char *name = w->scene->skeleton->names[slot];
  size_t length = name ? strlen(name) : 0;
  if (length == 0 || length > LK_BVH_LONGEST_NAME) {
    w->renamed = true;
    lk_bvh_put(&w->out, "Node");
    lk_bvh_put_fixed(&w->out, slot, 0);
    return;
  }
  for (size_t i = 0; i < length; i++) {
    bool is_outer_space = name[i] == ' ' && (i == 0 || i + 1 == length);
    bool is_unsafe = (uint8_t)name[i] < ' ' || name[i] == '{' || name[i] == '}' || is_outer_space;
    w->renamed |= is_unsafe;
    lk_bvh_put_char(&w->out, (char)(is_unsafe ? '_' : name[i]));
  }
}

static void open_braces(writer *w, int depth, lk_vec3 offset) {
  put_line(w, depth, "{");
  put_line(w, depth + 1, "OFFSET ");
  put_vector(w, offset);
}

static void put_channels(writer *w, int depth, bool moves) {
  put_line(w, depth, moves ? "CHANNELS 6 Xposition Yposition Zposition " : "CHANNELS 3 ");
  lk_bvh_put(&w->out, "Zrotation Xrotation Yrotation");
}

// Leaves the joint's braces open. Other readers need every branch to finish with an End Site.
static void put_joint(writer *w, int32_t slot, int depth) {
  if (is_end_site(w, slot)) {
    put_line(w, depth, "End Site");
    open_braces(w, depth, w->joints[slot].offset);
    return;
  }
  put_line(w, depth, depth == 0 ? "ROOT " : "JOINT ");
  put_name(w, slot);
  open_braces(w, depth, w->joints[slot].offset);
  put_channels(w, depth + 1, w->joints[slot].moves);
  if (w->links[slot].first_child == LK_NO_SLOT) {
    put_line(w, depth + 1, "End Site");
    open_braces(w, depth + 1, v3(0, 0, 0));
    put_line(w, depth + 1, "}");
  }
}

// Few readers take more than one ROOT, so several roots get a parent.
static lk_status put_hierarchy(writer *w) {
  lk_bvh_put(&w->out, "HIERARCHY");
  int depth = w->root_count > 1;
  if (depth > 0) {
    put_line(w, 0, "ROOT SceneRoot");
    open_braces(w, 0, v3(0, 0, 0));
    put_channels(w, 1, true);
  }
  size_t entries = (size_t)depth;
  for (size_t i = 0; i < w->count; i++) {
    int32_t slot = w->order[i];
    int added = w->links[slot].first_child == LK_NO_SLOT && !is_end_site(w, slot) ? 2 : 1;
    entries += (size_t)added;
    if (depth + added > LK_BVH_MOST_DEPTH || entries > LK_BVH_MOST_JOINTS) {
      return LK_FAIL(w->out.error, LK_ERROR_FILE,
                     "the scene is beyond the limits for BVH: %d joints, nested %d deep",
                     LK_BVH_MOST_JOINTS, LK_BVH_MOST_DEPTH);
    }
    put_joint(w, slot, depth++);
    int32_t next_parent = i + 1 < w->count ? w->links[w->order[i + 1]].parent : LK_NO_SLOT;
    for (; slot != next_parent; slot = w->links[slot].parent) {
      put_line(w, --depth, "}");
    }
  }
  if (depth > 0) {
    put_line(w, 0, "}");
  }
  return LK_OK;
}

static void put_frame(writer *w) {
  put_line(w, 0, w->root_count > 1 ? "0 0 0 0 0 0 " : "");
  for (size_t i = 0; i < w->count; i++) {
    int32_t slot = w->order[i];
    written_joint *joint = &w->joints[slot];
    if (is_end_site(w, slot)) {
      continue;
    }
    lk_bvh_put(&w->out, i > 0 ? " " : "");
    if (joint->moves) {
      put_vector(w, position_of(w, slot));
      lk_bvh_put_char(&w->out, ' ');
    }
    lk_bvh_follow_angles(quat_mul(parent_unturn(w, slot), joint->turn), joint->angles);
    for (int axis = 0; axis < 3; axis++) {
      lk_bvh_put(&w->out, axis > 0 ? " " : "");
      lk_bvh_put_fixed(&w->out, joint->angles[axis], ANGLE_DECIMALS);
    }
  }
}

static lk_status put_motion(writer *w) {
  lk_bvh_put(&w->out, "\nMOTION\nFrames: ");
  lk_bvh_put_fixed(&w->out, (double)w->frame_count, 0);
  lk_bvh_put(&w->out, "\nFrame Time: ");
  lk_bvh_put_float(&w->out, w->frame_time);
  for (size_t frame = 0; frame < w->frame_count && w->out.status == LK_OK; frame++) {
    LK_TRY(pose_frame(w, frame));
    put_frame(w);
  }
  lk_bvh_put_char(&w->out, '\n');
  return lk_bvh_flush(&w->out);
}

static lk_status write_file(writer *w, float frame_rate) {
  const lk_skeleton *skeleton = w->scene->skeleton;
  w->links = skeleton->links;
  w->joints = lk_allocate(lk_allocator_of(w->scene), (size_t)skeleton->slot_count, sizeof *w->joints);
  w->order = lk_allocate(lk_allocator_of(w->scene), (size_t)skeleton->node_count, sizeof *w->order);
  if (!w->joints || !w->order) {
    return LK_OUT_OF_MEMORY(w->out.error);
  }
  measure_rest(w);
  LK_TRY(choose_frames(w, frame_rate));
  LK_TRY(w->clip ? survey_clip(w) : LK_OK);
  LK_TRY(find_moving_joints(w));
  LK_TRY(put_hierarchy(w));
  LK_TRY(put_motion(w));
  if (!w->renamed) {
    return LK_OK;
  }
  return lk_bvh_warn(w->out.sink, w->out.error,
                     "BVH cannot hold missing names, braces or line ends, so some joints were "
                     "renamed");
}

lk_status lk_bvh_write(lk_scene *scene, lk_clip *clip, float frame_rate, const lk_bvh_sink *sink,
                       lk_error *error) {
  if (lk_scene_node_count(scene) == 0) {
    return LK_FAIL(error, LK_ERROR_FILE, "a BVH file needs at least one joint");
  }
  writer w = {.clip = clip, .out = {.sink = sink, .error = error}};
  LK_TRY(lk_scene_clone(scene, &w.scene, error));
  lk_status status = write_file(&w, frame_rate);
  lk_free(lk_allocator_of(scene), w.joints);
  lk_free(lk_allocator_of(scene), w.order);
  lk_release(w.scene);
  return status;
}

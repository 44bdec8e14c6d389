// Copying a strand's inputs from the scene into the kernel's records, and its result back.
#include "ik/limits.h"
#include "steps/spring/spring.h"

// In world units. Beyond these, the squares of lengths leave the range of floats.
#define SMALLEST_STRAND 1e-12F
#define LARGEST_STRAND 1e12F

static const wide_plane no_ground = {{0, 0, 0}, -1e6F};

static void set_bone(strand_bone *bone, lk_vec3 span) {
  bone->length = v3_length(span);
  bone->axis = wv3_splat(bone->length > 0 ? v3_scale(span, 1 / bone->length) : v3(0, 1, 0));
}

// Folds scales, mirrors and the nodes that do not turn into the bones. Returns the strand's length.
static float read_bones(lk_spring *spring, const lk_strand *strand, lk_quat base, lk_vec3 scale) {
  const lk_scene *scene = spring->step.scene;
  int32_t bone = strand->first_bone - 1;
  lk_quat passed = base; // the rotation since the last joint that turns
  bool has_passed = true;
  lk_vec3 span = v3(0, 0, 0);
  float length = 0;
  for (int32_t i = strand->first_node; i <= strand->last_node; i++) {
    lk_spring_node *node = &spring->arrays.nodes[i];
    bool is_last = i == strand->last_node;
    if (is_last && !node->turns) {
      break;
    }
    int32_t slot = node->input.slot;
    lk_vec3 signs = v3_signs(scale);
    lk_quat own =
        node->turns ? input_read(scene, &node->input) : blocks_rotation(scene->local, slot);
    own = quat_mirror(own, signs);
    passed = has_passed ? quat_mul(passed, own) : own;
    has_passed = !node->turns;
    scale = v3_mul(scale, blocks_scale(scene->local, slot));
    lk_vec3 offset =
        is_last ? strand->extension : blocks_position(scene->local, node[1].input.slot);
    if (node->turns) {
      spring->arrays.bones[++bone].signs = signs;
      spring->arrays.moving[bone].rotation = (wide_quat){passed.x, passed.y, passed.z, passed.w};
      span = v3_mul(offset, scale);
    } else {
      span = v3_add(span, quat_rotate(passed, v3_mul(offset, scale)));
    }
    if (i + 1 >= strand->last_node || node[1].turns) { // the bone is complete
      set_bone(&spring->arrays.moving[bone], span);
      length += spring->arrays.moving[bone].length;
    }
  }
  return length;
}

static void rotate(wide_vec3 *v, lk_quat turn) { *v = wv3_splat(quat_rotate(turn, as_v3(*v))); }

// Turns all that the strand remembers, so that it does not feel the turn.
static void carry(lk_spring *spring, lk_strand *strand, lk_quat turn) {
  for (int32_t i = 0; i < strand->bone_count; i++) {
    strand_bone *bone = &spring->arrays.moving[strand->first_bone + i];
    bone->direction = wv3_splat(v3_unit_or_zero(quat_rotate(turn, as_v3(bone->direction))));
    rotate(&bone->motion, turn);
    rotate(&bone->pulled_to, turn);
    rotate(&bone->animated, turn);
    rotate(&bone->ground[1].normal, turn);
  }
  strand_collider *views = strand_views(spring, strand);
  for (size_t i = 0; i < spring->options.collider_count; i++) {
    rotate(&views[i].now.start, turn);
    rotate(&views[i].now.span, turn);
  }
  rotate(&strand->header.slip, turn);
  rotate(&strand->header.lag, turn);
  rotate(&strand->header.tie[1], turn);
  strand->velocity = quat_rotate(turn, strand->velocity);
  strand->base = quat_mul(turn, strand->base);
}

// How far the anchor has moved since the last update, apart from what the centre has moved it.
static lk_vec3 felt_shift(const lk_spring_frame *frame, lk_strand *strand, lk_vec3 anchor) {
  const lk_spring_center *last = &frame->last_center, *now = &frame->spring->center;
  lk_vec3 was = v3_sub(strand->anchor, last->position);
  if (!v3_equal(quat_vector(last->rotation), quat_vector(now->rotation)) ||
      last->rotation.w != now->rotation.w) {
    lk_quat turn = quat_normalize(quat_mul(now->rotation, quat_conjugate(last->rotation)));
    carry(frame->spring, strand, turn);
    was = quat_rotate(turn, was);
  }
  return v3_sub(v3_sub(anchor, now->position), was);
}

// Only a change of the anchor's velocity is felt, so steady travel at any speed is like rest.
static void follow_anchor(const lk_spring_frame *frame, lk_strand *strand, lk_vec3 anchor,
                          lk_quat base) {
  strand_header *header = &strand->header;
  lk_vec3 shift = felt_shift(frame, strand, anchor);
  if (frame->substeps < SPRING_SNAP) {
    header->has_jumped = 1;
    return;
  }
  lk_vec3 velocity = v3_scale(shift, header->unit / frame->substeps);
  lk_vec3 kick = v3_sub(velocity, strand->velocity);
  if (v3_dot(kick, kick) < SPRING_TELEPORT * SPRING_TELEPORT) {
    header->slip = wv3_splat(v3_add(as_v3(header->slip), kick));
    header->airspeed = wv3_splat(v3_clamp_length(velocity, SPRING_MAX_AIRSPEED));
  } else {
    carry(frame->spring, strand, quat_normalize(quat_mul(base, quat_conjugate(strand->base))));
    header->has_jumped = 1;
  }
  strand->velocity = v3_is_finite(velocity) ? velocity : v3(0, 0, 0);
}

static void start_at_rest(lk_spring *spring, lk_strand *strand) {
  strand->header = (strand_header){.is_new = 1, .is_starting = 1, .has_jumped = 1};
  strand->velocity = v3(0, 0, 0);
  for (int32_t i = 0; i < strand->bone_count; i++) {
    strand_bone *bone = &spring->arrays.moving[strand->first_bone + i];
    bone->motion = wv3_splat(v3(0, 0, 0));
    bone->tension = 0;
  }
}

// With no last update to come from, the last place is the present one.
static void read_obstacles(lk_spring *spring, lk_strand *strand) {
  const lk_spring_options *options = &spring->options;
  strand_header *header = &strand->header;
  bool has_jumped = header->has_jumped > 0;
  float unit = header->unit;
  strand_collider *views = strand_views(spring, strand);
  for (size_t i = 0; i < options->collider_count; i++) {
    lk_capsule world = collider_in_world(spring->step.scene, &options->colliders[i]);
    lk_vec3 span = v3_scale(v3_sub(world.end, world.start), unit);
    lk_vec3 start = v3_scale(v3_sub(world.start, strand->anchor), unit);
    float square = v3_dot(span, span), inverse = square > FLT_MIN ? 1 / square : 0;
    float nearest = lk_clamp(-v3_dot(start, span) * inverse, 0, 1);
    wide_capsule now = {wv3_splat(start), wv3_splat(span)};
    views[i] = (strand_collider){has_jumped ? now : views[i].now, now, world.radius * unit, inverse,
                                 .distance = v3_length(v3_add_scaled(start, span, nearest))};
  }
  for (int32_t i = 0; options->ground && i < strand->bone_count; i++) {
    const lk_hit *hit = &spring->arrays.bones[strand->first_bone + i].hit;
    wide_plane *ground = spring->arrays.moving[strand->first_bone + i].ground, now = no_ground;
    if (hit->found) {
      now = (wide_plane){wv3_splat(hit->normal),
                         v3_dot(hit->normal, v3_sub(hit->point, strand->anchor)) * unit};
    }
    ground[0] = has_jumped || !hit->found || v3_is_zero(as_v3(ground[1].normal)) ? now : ground[1];
    ground[1] = now;
  }
  if (options->target.type != LK_TARGET_NONE) {
    lk_vec3 tie = v3_sub(target_position(spring->step.scene, &options->target), strand->anchor);
    wide_vec3 now = wv3_splat(v3_scale(tie, unit));
    header->tie[0] = has_jumped ? now : header->tie[1];
    header->tie[1] = now;
  }
}

bool lk_strand_gather(const lk_spring_frame *frame, lk_strand *strand) {
  lk_spring *spring = frame->spring;
  lk_scene *scene = spring->step.scene;
  int32_t slot = spring->arrays.nodes[strand->first_node].input.slot;
  int32_t parent = scene_parent(scene, slot);
  const lk_matrix *above = scene_world(scene, parent);
  lk_vec3 anchor = matrix_point(above, blocks_position(scene->local, slot));
  lk_vec3 scale = matrix_size(above);
  lk_quat base = lk_scene_world_rotation(scene, parent);
  float length =
      read_bones(spring, strand, base, v3_mul(scale, lk_scene_world_signs(scene, parent)));
  if (!(length > SMALLEST_STRAND && length < LARGEST_STRAND && v3_is_finite(anchor))) {
    return false;
  }
  for (int32_t i = 0; i < strand->bone_count; i++) {
    strand_bone *bone = &spring->arrays.moving[strand->first_bone + i];
    bone->length = lk_max(bone->length, SPRING_SHORTEST_BONE * length);
  }
  strand_header *header = &strand->header;
  if (strand->is_running) {
    header->is_new = 0;
    header->has_jumped = strand->is_refitted;
    header->unit = 1 / length;
    follow_anchor(frame, strand, anchor, base);
  } else {
    start_at_rest(spring, strand);
    header->unit = 1 / length;
  }
  header->phase = frame->phase;
  header->end = frame->end;
  strand->is_running = true;
  strand->is_refitted = false;
  strand->anchor = anchor;
  strand->from_root = v3_sub(anchor, frame->root);
  strand->base = base;
  read_obstacles(spring, strand);
  return true;
}

bool lk_strand_limit(const lk_strand_job *job, int32_t bone, lk_quat *turn) {
  const lk_spring_bone *own = &job->spring->arrays.bones[job->strand->first_bone + bone];
  const lk_input *input = &job->spring->arrays.nodes[own->node].input;
  const lk_scene *scene = job->spring->step.scene;
  lk_quat wanted = quat_mirror(*turn, own->signs);
  bool is_hinge = joint_is_hinge(scene, input->slot);
  if (is_hinge) {
    lk_vec3 axis = as_v3(job->spring->arrays.moving[job->strand->first_bone + bone].axis);
    axis = v3_mul(axis, own->signs);
    wanted = lk_hinge_turn(scene, input->slot, axis, quat_rotate(wanted, axis));
  }
  wanted = quat_mul(input->rotation, wanted);
  lk_quat legal = lk_limit_clamp(scene, input->slot, wanted);
  if (!is_hinge && v3_equal(quat_vector(legal), quat_vector(wanted)) && legal.w == wanted.w) {
    return false;
  }
  *turn = quat_mirror(quat_mul(quat_conjugate(input->rotation), legal), own->signs);
  return true;
}

void lk_strand_stop(lk_spring *spring, lk_strand *strand) {
  for (int32_t i = 0; i < strand->bone_count; i++) {
    int32_t node = spring->arrays.bones[strand->first_bone + i].node;
    lk_input_restore(spring->step.scene, &spring->arrays.nodes[node].input);
  }
  strand->is_running = false;
}

void lk_strand_scatter(lk_spring *spring, lk_strand *strand) {
  lk_scene *scene = spring->step.scene;
  int32_t first = strand->first_bone, end = first + strand->bone_count;
  // The last turn alone would not show an overflow, since a limit makes any turn finite.
  float sum = 0;
  for (int32_t i = first; i < end; i++) {
    sum += spring->arrays.moving[i].turn.w;
  }
  if (!isfinite(sum)) {
    lk_strand_stop(spring, strand);
    return;
  }
  for (int32_t i = first; i < end; i++) {
    const lk_spring_bone *bone = &spring->arrays.bones[i];
    lk_input *input = &spring->arrays.nodes[bone->node].input;
    lk_quat turn = quat_mirror(wquat_lane(&spring->arrays.moving[i].turn, 0), bone->signs);
    lk_quat rotation = quat_mul(input->rotation, turn);
    if (spring->options.weight < 1) {
      lk_joint_limit limit = lk_joint_limit_of(scene, input->slot);
      rotation = lk_joint_limit_blend(&limit, input->rotation, rotation, spring->options.weight);
    }
    input_write(scene, input, rotation);
  }
  scene_touch(scene, spring->arrays.nodes[strand->first_node].input.slot);
}

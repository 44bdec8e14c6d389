# Every C source, by folder, from the lowest layer up.
function(limbik_sources part folder)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/${folder}/)
  set(${part}_sources ${${part}_sources} ${ARGN} PARENT_SCOPE)
endfunction()

# A project that adds this one may have variables of the same names.
foreach(part core gltf fbx_module bind api)
  set(${part}_sources "")
endforeach()

limbik_sources(core base bytes.c error.c memory.c object.c)
limbik_sources(core platform c_locale.c cpu.c file_path.c file_posix.c file_windows.c isolate.c library.c pool.c
  terminal.c text.c)
limbik_sources(core math matrix.c quantile.c quat.c)
limbik_sources(core scene checks.c hierarchy.c input.c inverse.c names.c node.c pose.c scene.c topology.c world.c
  world_wide.c)
limbik_sources(core pose blend_wide.c block_range.c mask.c offsets.c offsets_wide.c)
limbik_sources(core clip binding.c clip.c clip_curves.c curve.c detach.c fit.c keys.c layout.c marks.c match.c packed.c
  root_path.c sample_wide.c store.c track.c)
limbik_sources(core mesh geometry.c image.c mesh.c skin.c skin_wide.c)
limbik_sources(core skeleton roles.c search.c skeleton.c)
limbik_sources(core ground ground.c probe.c ray_cache.c)
limbik_sources(core ik bend_wide.c dls.c initial_guess.c limits.c nearest_reachable.c problem.c search.c warm_start.c)
limbik_sources(core ik limb.c limb_joints.c limb_problem.c two_bone_job.c two_bone_wide.c)
limbik_sources(core ik/body arm.c balance.c body.c head.c leg.c limb.c pose.c posture.c sweep_wide.c)
limbik_sources(core steps debug_info.c joints.c solver.c step.c)
limbik_sources(core steps/player beats.c blend_space.c clock.c events.c forecast.c layers.c play.c player.c
  root_motion.c transition.c update.c)
limbik_sources(core steps/chain chain.c general.c hinge.c hinged_wide.c rigid_wide.c side.c solve.c unwind.c)
limbik_sources(core steps/aim aim.c aim_wide.c general.c passes.c rotate_for_target.c)
limbik_sources(core steps/skinning skinning.c)
limbik_sources(core steps/twist twist.c)
limbik_sources(core steps/spring gather.c layout.c spring.c strand_wide.c update.c)
limbik_sources(core steps/spline polyline.c solve.c spline.c)
limbik_sources(core steps/constraint constraint.c update.c)
limbik_sources(core steps/tree solve.c tree.c)
limbik_sources(core steps/full_body full_body.c solve.c)
limbik_sources(core steps/walker body.c clock.c foothold.c gait.c layout.c motion.c options.c pose.c stride.c swing.c
  trajectory.c trigger.c update.c walker.c)
limbik_sources(core steps/foot_placement foot_placement.c height.c landing.c lock.c pelvis.c stairs.c stance.c toes.c trunk.c
  undo.c update.c warp.c)
limbik_sources(core steps/locomotion gait.c locomotion.c root.c update.c)
limbik_sources(core steps/avatar avatar.c calibrate.c feet.c gait.c torso.c trackers.c update.c)
limbik_sources(core steps/retargeter body.c feet.c girth.c hands.c limbs.c map.c pairs.c pose.c reach.c retargeter.c
  shortcuts.c shortcuts_wide.c t_pose.c twins.c write.c)
limbik_sources(core offline recorder.c recorder_finish.c)
limbik_sources(core offline/reduce compress.c frames.c keys.c tolerance.c)
limbik_sources(core offline/contacts cleanup.c climb.c contacts.c curve.c decide.c detector.c floor.c footholds.c
  ground_velocity.c soles.c spans.c stride.c tracks.c)
limbik_sources(core offline/root_motion body.c extract.c in_place.c)
limbik_sources(core rig crowd.c draw.c draw_limit.c jobs.c levels.c rays.c rig.c schedule.c state.c)
limbik_sources(core format absent.c asset.c detect.c load.c meshes.c save.c scratch.c side_files.c uri.c)
limbik_sources(core format/bvh hierarchy.c motion.c output.c plan.c read.c text.c write.c)
limbik_sources(core format/fbx meshes.c read.c records.c truncation.c)

# Optional parts.
limbik_sources(gltf format/gltf glb.c json.c members.c meshopt.c read.c read_accessor.c read_clips.c read_curve_nodes.c
  read_extras.c read_material.c read_meshes.c read_nodes.c read_primitive.c read_views.c source.c write.c write_clips.c
  write_curve_nodes.c write_extras.c write_meshes.c write_nodes.c write_pack.c write_side_files.c write_skins.c
  write_tracks.c writer.c)
limbik_sources(fbx_module format/fbx/module clips.c document.c import.c inherit.c keys.c meshes.c nodes.c takes.c)

# The Lua module. Each bind/api/NAME.c defines lkb_open_NAME, which the module calls as it loads.
limbik_sources(bind bind arguments.c box.c callback.c compat.c embedded.c failure.c floats.c ground_callbacks.c handle.c host.c members.c
  module.c options.c solver.c state.c values.c vectors.c)
limbik_sources(api bind/api aim.c asset.c asset_file.c avatar.c blend_space.c buffer.c chain.c checks.c clip.c
  compress.c constraint.c contacts.c crowd.c curve.c debug_info.c draw.c events.c evidence.c file.c foot_placement.c
  full_body.c gltf_member.c ground.c humanoid.c limit.c locomotion.c mesh.c node.c node_batch.c player.c quat.c
  recorder.c retargeter.c rig.c root_motion.c scene.c skin.c skinning.c spline.c spring.c terminal.c tree.c twist.c
  vec3.c walker.c xxhash.c)

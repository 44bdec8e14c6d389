-- When the baker says that feet are down.
local ik = require("limbik")
local lu = require("luaunit")
local puppet = require("tests.support.puppet")
local support = require("tests.support")

local suite = support.suite()

local function level()
  return 0
end

local function bake(duration, motion, options, bake_options)
  local scene, clip = puppet.make(duration, motion, options)
  return ik.bake_foot_weights(scene, clip, bake_options)
end

local function always(state)
  return function()
    return state
  end
end

local function as_truth(curves)
  return function(side, time)
    return curves[side .. " FootIK Weight"]:evaluate(time) >= 0.5
  end
end

-- A copy of the clip with `edit(x, y, z)` applied to the positions of the first node.
local function with_root(asset, clip, edit)
  local tracks = clip:tracks(asset.scene)
  for _, track in ipairs(tracks) do
    local v = track.values
    for i = 1, track.node == asset.scene:nodes()[1] and track.channel == "position" and #v or 0, 3 do
      v[i], v[i + 1], v[i + 2] = edit(v[i], v[i + 1], v[i + 2])
    end
  end
  return ik.clip({ tracks = tracks })
end

local function resampled(asset, clip, rate)
  local recorder = ik.recorder(asset.scene)
  for frame = 0, math.floor(clip.duration * rate) do
    clip:sample(asset.scene, frame / rate)
    recorder:capture(frame / rate)
  end
  return (recorder:finish({ tolerance = 0, angle_tolerance = 0 }))
end

local function assert_invariant(load, name)
  local asset, clip = load()
  local curves, found = ik.bake_foot_weights(asset, clip)
  local function check(source, other, least, note)
    puppet.assert_agrees(ik.bake_foot_weights(source, other), clip.duration, as_truth(curves), least, name .. note)
  end
  local size = found.leg_length
  for note, transform in pairs({
    [" scaled"] = { scale = { 100, 100, 100 } },
    [" with Z up"] = { rotation = ik.quat.axis_angle({ 1, 0, 0 }, math.pi / 2) },
    [" turned"] = { rotation = ik.quat.axis_angle({ 0, 1, 0 }, 2) },
    [" moved"] = { position = { 40 * size, 7 * size, -90 * size } },
    [" mirrored"] = { scale = { -1, 1, 1 } },
  }) do
    local scene = asset.scene:clone()
    scene:nodes()[1]:set_parent(scene:node(transform), false)
    check(scene, clip, 0.98, note)
  end
  local pinned = with_root(asset, clip, function(_, y)
    return 0, y, 0
  end)
  check(asset, pinned, 0.98, " without root motion")
  for _, rate in ipairs({ 30, 50, 120 }) do
    check(asset, resampled(asset, clip, rate), 0.95, " at " .. rate .. " Hz")
  end
end

function suite.test_contacts_do_not_depend_on_units_axes_place_root_motion_or_rate()
  assert_invariant(function()
    return puppet.walk({ cycles = 2.5, frame_rate = 60 })
  end, "the walk")
end

function suite.test_nor_do_those_of_recordings()
  for _, name in ipairs({
    "bvh/cmu_02_01_walk",
    "bvh/cmu_02_04_jump",
    "bvh/cmu_03_01_uneven",
    "bvh/cmu_09_01_run",
    "contact/dropjump_subject5",
    "contact/run_treadmill_hamner04_5ms",
  }) do
    assert_invariant(function()
      local asset = assert(ik.load(support.corpus(name .. ".bvh")))
      return asset, asset:clip(1)
    end, name)
  end
end

function suite.test_a_walk_lands_on_its_heels_and_leaves_from_its_toes()
  local curves, found = ik.bake_foot_weights(puppet.walk({ cycles = 2 }))
  puppet.assert_agrees(curves, 2, puppet.walk_truth, 0.96)
  for _, event in ipairs(found.events) do
    local due = (event.foot == "Left" and 0 or 0.5) + (event.type == "strike" and 0 or 0.6)
    lu.assertAlmostEquals((event.time - due + 0.5) % 1, 0.5, 0.03)
    lu.assertEquals(event.part, event.type == "strike" and "heel" or "toe")
  end
  lu.assertEquals(#found.events, 8)
  local heel, toe = found.feet[2].heel, found.feet[2].toe
  lu.assertTrue(heel[1].from < toe[2].from and heel[1].to < toe[2].to - 0.05)
end

function suite.test_feet_do_not_slide_while_they_are_said_to_be_down()
  local testing = require("limbik.testing")
  local asset, clip = puppet.walk({ in_place = true })
  ik.bake_foot_weights(asset, clip)
  local motion = testing.run(asset)
  testing.assert_no_slide(motion)
  lu.assertError(testing.assert_no_slide, motion, { ground_velocity = { 0, 0, 0 } })
end

function suite.test_findings()
  local _, found = ik.bake_foot_weights(puppet.walk({ in_place = true, scale = 100 }))
  support.assert_near(found.ground_velocity, { 0, 0, -120 }, 3)
  support.assert_near({ found.leg_length, found.floor, found.feet[1].ankle_height }, { 85, 0, 8 }, 0.5)
  lu.assertEquals({ found.up, found.loop, found.doubt, found.reasons }, { { 0, 1, 0 }, true, 0, {} })
  _, found = ik.bake_foot_weights(puppet.walk({ cycles = 1.3 }))
  lu.assertEquals({ found.ground_velocity, found.loop }, { { 0, 0, 0 }, false })
end

function suite.test_up_comes_from_the_clip_when_the_rest_pose_lies_another_way()
  local asset, clip = puppet.walk()
  local top, tracks = asset.scene:node(), clip:tracks(asset.scene)
  asset.scene:find("Hips"):set_parent(top, false)
  tracks[#tracks + 1] = { node = top, channel = "rotation", times = { 0 }, values = { 0.7071068, 0, 0, 0.7071068 } }
  local curves, found = ik.bake_foot_weights(asset, ik.clip({ tracks = tracks }))
  lu.assertEquals(found.up, { 0, 0, 1 })
  puppet.assert_agrees(curves, 3, puppet.walk_truth, 0.96)
end

function suite.test_sitting_with_the_legs_out_keeps_the_up_axis()
  local _, found = bake(1, function()
    return { 0.12, -0.8 }, { 0, 0.05 }, { 0, 0.05 }
  end)
  lu.assertEquals(found.up, { 0, 1, 0 })
end

function suite.test_stairs_slopes_and_rough_ground()
  for name, ground in pairs({
    upstairs = function(step)
      return 0.17 * step
    end,
    downstairs = function(step)
      return -0.17 * step
    end,
    rough = function(step)
      return 0.08 * math.sin(step * 2.1)
    end,
  }) do
    puppet.assert_agrees(bake(4, puppet.walking(0.35, ground)), 4, puppet.walk_truth, 0.95, name)
  end
end

function suite.test_stairs_climbed_in_place()
  for _, rise in ipairs({ 0.17, -0.17 }) do
    local stairs = puppet.walking(0.3, function(step)
      return rise * step
    end)
    local function in_place(time)
      local parts = { stairs(time) }
      for _, part in ipairs(parts) do
        part[1], part[2] = part[1] - 2 * rise * (time - 0.3), part[2] - 0.6 * (time - 0.3)
      end
      return support.unpack(parts)
    end
    for _, options in ipairs({ {}, { ground_velocity = { 0, -2 * rise, -0.6 } } }) do
      local curves, found = bake(2, in_place, nil, options)
      puppet.assert_agrees(curves, 2, puppet.walk_truth, 0.95)
      support.assert_near(found.ground_velocity, { 0, -2 * rise, -0.6 }, 0.02)
    end
    lu.assertTrue(math.abs(select(2, bake(2, in_place, nil, { ground_velocity = { 0, 3e38, 0 } })).floor) < math.huge)
  end
end

function suite.test_a_ladder_is_climbed_on_bent_legs()
  local climbing = puppet.walking(0, function(step)
    return 0.25 * step
  end)
  puppet.assert_agrees(
    bake(4, function(time)
      local hips, left, right = climbing(time)
      return { hips[1] - 0.28, -0.3 }, left, right
    end),
    4,
    puppet.walk_truth,
    0.88
  )
end

function suite.test_one_sliding_foot_is_no_treadmill()
  for _, hips_speed in ipairs({ 0, -0.9 }) do
    local curves, found = bake(0.6, function(time)
      return { 0.7, hips_speed * (time - 0.6) }, { 0, 0.6 * time }, { math.max(0.2 - 0.4 * time, 0), 0 }
    end)
    lu.assertEquals(found.ground_velocity, { 0, 0, 0 })
    local left, right = curves["Left FootIK Weight"], curves["Right FootIK Weight"]
    lu.assertEquals({ left:evaluate(0.25), right:evaluate(0.25), right:evaluate(0.55) }, { 1, 0, 1 })
  end
end

function suite.test_a_given_floor_has_no_steps()
  local stairs = puppet.walking(0.35, function(step)
    return 0.17 * math.max(step, 0)
  end)
  local _, found = bake(3, stairs, nil, { floor = 0 })
  lu.assertEquals({ #found.feet[1].contacts, #found.feet[2].contacts, found.floor }, { 1, 1, 0 })
end

function suite.test_an_in_place_clip_that_stops()
  local walking = puppet.walking(0.6, level)
  local function stopping(time)
    local hips, left, right = walking(math.min(time, 2.05))
    return { hips[1], 0 }, { left[1], left[2] - hips[2] }, { right[1], right[2] - hips[2] }
  end
  puppet.assert_agrees(bake(3.5, stopping), 3.5, function(side, time)
    return puppet.walk_truth(side, math.min(time, 2.05))
  end, 0.95)
end

function suite.test_a_jump_is_off_the_ground_at_its_top()
  local function jump(time)
    local height = math.max(0.3 - 4.8 * (time - 1) ^ 2, 0)
    return { 0.9 + height, 0 }, { height, 0 }, { height, 0 }
  end
  for _, unplaced in ipairs({ false, true }) do
    puppet.assert_agrees(bake(2, jump, { unplaced = unplaced }), 2, function(_, time)
      return math.abs(time - 1) > 0.25
    end, 0.98)
  end
end

function suite.test_standing_still_and_on_one_leg()
  for _, duration in ipairs({ 0, 1 / 60, 2 }) do
    local curves = bake(duration, function()
      return { 0.9, 0 }, { 0, 0 }, { 0.25, 0 }
    end, { unplaced = true })
    puppet.assert_agrees(curves, duration, function(side)
      return side == "Left"
    end, 1)
    lu.assertEquals(#curves["Left FootIK Weight"]:keys(), duration == 0 and 1 or 2)
  end
end

function suite.test_clips_that_never_touch_the_ground()
  local function hovering(time)
    local sway = 0.05 * math.sin(2 * math.pi * time)
    return { 1.4 + sway, 0 }, { 0.55 + 2 * sway, sway }, { 0.6 - sway, 0 }
  end
  local function falling(time)
    local height = 20 - 3 * time - 4.9 * time * time
    return { height + 0.9, 0 }, { height, 0 }, { height, 0 }
  end
  local function flying(time)
    return { 3.9, 4 * time }, { 3, 4 * time }, { 3, 4 * time }
  end
  for name, motion in pairs({ hovering = hovering, falling = falling, flying = flying }) do
    local curves, found = bake(1, motion)
    puppet.assert_agrees(curves, 1, always(false), 1, name)
    lu.assertEquals(found.reasons[1], "no foot touches the ground")
  end
  for _, motion in ipairs({ falling, hovering }) do
    puppet.assert_agrees(bake(1, motion, { unplaced = true }), 1, always(false), 1)
  end
end

function suite.test_a_foot_that_slides_along_the_floor_stays_down()
  local curves = bake(2, function(time)
    return { 0.85, 0 }, { 0, 0 }, { 0, 0.3 * math.sin(2 * math.pi * time) }
  end)
  puppet.assert_agrees(curves, 2, always(true), 1)
end

function suite.test_a_long_turn_on_tiptoe_is_no_jump()
  local curves = bake(3, function(time)
    local rise = math.sin(math.pi * math.min(math.max(time - 1, 0), 1))
    return { 0.9 + 0.12 * rise, 0 }, { 0.12 * rise, 0 }, { 0.5 * rise, 0 }
  end)
  lu.assertEquals({ #curves["Left FootIK Weight"]:keys(), curves["Right FootIK Weight"]:evaluate(1.5) }, { 2, 0 })
end

function suite.test_a_foot_that_dips_through_the_floor_does_not_lower_it()
  local _, found = bake(2, function(time)
    local dip = math.max(0.1 - math.abs(time - 1), 0)
    return { 0.8, 0 }, { -dip, 0 }, { -dip, 0 }
  end)
  support.assert_near({ found.floor, found.feet[1].ankle_height }, { 0, 0.08 }, 1e-3)
end

function suite.test_noise_makes_no_extra_steps()
  local random = support.random(5)
  local function noisy(motion)
    return function(time)
      local parts = { motion(time) }
      for _, part in ipairs(parts) do
        part[1], part[2] = part[1] + random(-0.01, 0.01), part[2] + random(-0.01, 0.01)
      end
      return support.unpack(parts)
    end
  end
  local curves, found = bake(3.8, noisy(puppet.walking(0.6, level)), { rate = 120 })
  puppet.assert_agrees(curves, 3.8, puppet.walk_truth, 0.93)
  lu.assertEquals({ #found.feet[1].contacts, #found.feet[2].contacts }, { 4, 5 })
  lu.assertStrContains(found.reasons[1], "jitter")
  local function standing()
    return { 0.9, 0 }, { 0, 0 }, { 0, 0 }
  end
  puppet.assert_agrees(bake(5, noisy(standing), { rate = 120 }), 5, always(true), 1)
end

function suite.test_frames_filled_in_between_keys_are_not_noise()
  local function hopping(time)
    local before, share = math.floor(time * 30 + 1e-6), (time * 30 + 1e-6) % 1
    local height = 0.2 - 0.2 * ((1 - share) * math.cos(before * 0.8) + share * math.cos(before * 0.8 + 0.8))
    return { 0.9 + height, 0 }, { height, 0 }, { height, 0 }
  end
  lu.assertNotStrContains(table.concat(select(2, bake(2, hopping)).reasons), "jitter")
end

function suite.test_a_marker_that_drops_out_for_a_frame()
  local walking = puppet.walking(0.6, level)
  local curves, found = bake(2.8, function(time)
    local hips, left, right = walking(time)
    left[1] = math.abs(time - 1.3) < 0.004 and -0.5 or left[1]
    return hips, left, right
  end, { rate = 100 })
  puppet.assert_agrees(curves, 2.8, puppet.walk_truth, 0.96)
  lu.assertEquals(#found.feet[1].contacts, 3)
end

function suite.test_a_leading_pose_is_ignored()
  local walking = puppet.walking(0.6, level)
  for _, held in ipairs({ 0.001, 0.1 }) do
    local curves, found = bake(3, function(time)
      if time < held then
        return { 0.7, 5 }, { -0.25, 5 }, { -0.25, 5 }
      end
      return walking(time + 0.2)
    end)
    puppet.assert_agrees(curves, 3, function(side, time)
      return puppet.walk_truth(side, time + 0.2)
    end, 0.96)
    lu.assertAlmostEquals(found.floor, 0, 0.005)
    lu.assertEquals({ curves["Left FootIK Weight"]:evaluate(0), curves["Right FootIK Weight"]:evaluate(0) }, { 1, 0 })
  end
end

function suite.test_a_loop_has_no_seam_wherever_it_starts()
  local walking = puppet.walking(0.6, level)
  local reference = bake(3, walking)["Left FootIK Weight"]
  for frame = 0, 59, 3 do
    local curves, found = bake(1, function(time)
      return walking(time + frame / 60)
    end)
    local curve = curves["Left FootIK Weight"]
    lu.assertTrue(found.loop)
    lu.assertAlmostEquals(curve:evaluate(0), curve:evaluate(1), 1e-4)
    lu.assertAlmostEquals(curve:evaluate(0), reference:evaluate(1 + frame / 60), 0.02)
  end
end

function suite.test_rigid_legs_stand_while_they_swing_back()
  local scene, tracks = ik.scene(), {}
  local root = scene:node({ name = "root" })
  for i, name in ipairs({ "leg-left", "leg-right" }) do
    local node = scene:node({ name = name, parent = root, position = { 0.3 - 0.2 * i, 0.5, 0 } })
    tracks[i] = { node = node, channel = "rotation", times = {}, values = {} }
    for frame = 0, 30 do
      local half = 0.2 * math.sin(2 * math.pi * frame / 30) * (i == 1 and 1 or -1)
      table.insert(tracks[i].times, frame / 30)
      for _, value in ipairs({ math.sin(half), 0, 0, math.cos(half) }) do
        table.insert(tracks[i].values, value)
      end
    end
  end
  local curves = ik.bake_foot_weights(scene, ik.clip({ tracks = tracks }))
  local left, right = curves["Left FootIK Weight"], curves["Right FootIK Weight"]
  lu.assertEquals({ left:evaluate(0), left:evaluate(0.5), right:evaluate(0), right:evaluate(0.5) }, { 1, 0, 0, 1 })
end

function suite.test_each_foot_of_a_game_cycle_lands_once()
  for file, clips in pairs({
    ["Fox.glb"] = { "Walk", "Run" },
    ["KayKit_Mage.glb"] = { "Walking_A", "Walking_B", "Walking_Backwards", "Running_A", "Jump_Full_Long" },
    ["Kenney_character.glb"] = { "walk" },
    ["Quaternius_Spider.glb"] = { "SpiderArmature|Spider_Walk", "SpiderArmature|Spider_Jump" },
    ["RobotExpressive.glb"] = { "Walking", "Running" },
  }) do
    local asset = assert(ik.load(support.corpus("gltf/" .. file)))
    for _, name in ipairs(clips) do
      local _, found = ik.bake_foot_weights(asset, asset:clip(name))
      lu.assertEquals(#found.events, 2 * #found.feet, name)
    end
  end
end

-- A cycle of `period` seconds in place. Each foot eases back by `stride` for half of it, and returns through the air.
local function eased_cycle(stride, period)
  local function sole(phase)
    return { 0.15 * math.max(-math.sin(2 * math.pi * phase), 0), stride / 2 * math.cos(2 * math.pi * phase) }
  end
  return function(time)
    -- Lingering at each end of the stance, as between flat keys.
    local phase = time / period
    phase = phase - 0.4 * math.sin(4 * math.pi * phase) / (4 * math.pi)
    return { 0.8, 0 }, sole(phase), sole(phase + 0.5)
  end
end

function suite.test_the_grounds_speed_is_the_same_whichever_way_the_body_faces()
  for period = 0.4, 1.2, 0.1 do
    local scene, clip = puppet.make(period, eased_cycle(0.8, period))
    local ahead = select(2, ik.bake_foot_weights(scene, clip)).ground_velocity
    scene:add_root({ rotation = { 0, 1, 0, 0 } })
    local behind = select(2, ik.bake_foot_weights(scene, clip)).ground_velocity
    support.assert_near(behind, { 0, 0, -ahead[3] }, 1e-3)
  end
end

function suite.test_an_uneven_stance_has_the_speed_of_its_stride_and_a_doubt()
  for _, case in ipairs({ { 0.8, 3 }, { 0.6, 1 }, { -0.5, 2 } }) do
    local stride, period = case[1], case[2]
    for _, length in ipairs({ period, period - 1 / 30, 3 * period }) do
      local _, found = bake(length, eased_cycle(stride, period))
      local speed = stride / (period / 2)
      support.assert_near(found.ground_velocity, { 0, 0, -speed }, 0.15 * math.abs(speed))
      lu.assertStrContains(table.concat(found.reasons), "stray from the ground's speed")
    end
  end
end

-- As with an animal whose front feet are keyed to cover far less than its back ones.
function suite.test_feet_with_unlike_strides_have_their_mean_speed()
  local short, long = eased_cycle(0.25, 3), eased_cycle(1, 3)
  local _, found = bake(3, function(time)
    return { 0.7, 0 }, (select(2, short(time))), (select(3, long(time)))
  end)
  support.assert_near(found.ground_velocity, { 0, 0, -0.625 / 1.5 }, 0.1)
end

function suite.test_a_walk_that_stops_has_no_one_speed_and_says_so()
  local walking = puppet.walking(0.6, level)
  local _, found = bake(3.5, function(time)
    local hips, left, right = walking(math.min(time, 2.05))
    return { hips[1], 0 }, { left[1], left[2] - hips[2] }, { right[1], right[2] - hips[2] }
  end)
  lu.assertEquals(found.ground_velocity, { 0, 0, 0 })
  lu.assertStrContains(table.concat(found.reasons), "no steady speed")
end

function suite.test_only_the_gaits_of_game_characters_have_a_ground_speed()
  local mage = assert(ik.load(support.corpus("gltf/KayKit_Mage.glb")))
  for _, clip in ipairs(mage.clips) do
    local speed = ik.vec3(select(2, ik.bake_foot_weights(mage, clip)).ground_velocity):length()
    lu.assertEquals(speed > 0, (clip.name:find("^Walking") or clip.name:find("^Running")) ~= nil, clip.name)
  end
end

support.run(suite)

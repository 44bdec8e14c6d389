-- Foot placement and the removal of sliding, on whole clips.
local ik = require("limbik")
local lu = require("luaunit")
local maths = require("tests.support.maths")
local standing = require("tests.support.standing")
local support = require("tests.support")

local biped = require("lib.biped")

local suite = support.suite()
local near, place = support.assert_near, maths.world_point
local CMU_UNIT = 0.0564

local function walk(options)
  return assert(ik.parse((biped.walk(options))))
end

local function cmu_walk()
  return assert(ik.load(support.corpus("bvh/cmu_02_01_walk.bvh")))
end

-- In metres: steps of 0.13 on treads of 0.42, a landing, and a slope of 14 degrees back down.
local function course(along)
  return math.min(0.13 * math.max(0, math.floor(along / 0.42)), 0.39, 0.39 - 0.25 * (along - 2.1))
end

-- Plays a walk along +Z over the course. Gives the worst gaps, in metres, and the knees' largest change in a frame.
local function cross_course(asset, unit, start, rate, by_script)
  local clip, feet = asset:clip(), ik.find_feet(asset.scene)
  local curves, bake = ik.bake_foot_weights(asset, clip)
  local player = ik.player({ scene = asset.scene, clip = clip, time = 1 / 120, loop = false })
  local function height(_, z)
    return course(z * unit - start) / unit
  end
  local placement = ik.foot_placement({
    scene = asset.scene,
    player = not by_script and player or nil,
    ground = ik.ground.height(height),
  })
  local worst, knees = { planted = 0, sunk = 0, knee = 0, frames = 0 }, {}
  while not player:finished() do
    player:update(1 / rate)
    for i, foot in ipairs(by_script and feet or {}) do
      placement:set_contact(i, curves[foot.name .. " FootIK Weight"]:evaluate(player:time()))
    end
    placement:update(1 / rate)
    for i, foot in ipairs(feet) do
      local x, y, z, _, contact = placement:foot(i)
      if contact == 1 then
        worst.planted, worst.frames = math.max(worst.planted, math.abs(y - height(x, z)) * unit), worst.frames + 1
      end
      local ankle, knee = place(foot.ankle), standing.knee_angle(foot)
      worst.sunk = math.max(worst.sunk, (height(ankle[1], ankle[3]) - ankle[2]) * unit)
      worst.knee, knees[i] = math.max(worst.knee, math.abs(knee - (knees[i] or knee))), knee
      lu.assertTrue(maths.distance({ x, y, z }, ankle) < 0.35 * bake.leg_length)
    end
  end
  lu.assertTrue(worst.frames > 0.7 * clip.duration * rate)
  return worst
end

function suite.test_level_ground_leaves_a_clean_walk_alone()
  local asset = walk({ frame_rate = 60 })
  ik.bake_foot_weights(asset, asset:clip())
  local player = ik.player({ scene = asset.scene, clip = asset:clip() })
  local placement, ankle =
    ik.foot_placement({ player = player, ground = ik.ground.plane(0) }), asset.scene:find("LeftFoot")
  for _ = 1, 170 do
    player:update(1 / 60)
    local animated = place(ankle)
    placement:update(1 / 60)
    near(place(ankle), animated, 0.012)
  end
end

-- The generated walk's ball joint lies on its sole, and its heel 0.06 behind and 0.08 below the ankle.
function suite.test_flat_feet_stand_on_the_treads_wherever_the_stairs_begin()
  for start = 0.3, 0.7, 0.05 do
    local asset = walk({ frame_rate = 60 })
    ik.bake_foot_weights(asset, asset:clip())
    local function height(_, z)
      return 0.13 * math.max(0, math.floor((z - start) / 0.42))
    end
    local player = ik.player({ scene = asset.scene, clip = asset:clip() })
    local rig =
      ik.rig({ steps = { player, ik.foot_placement({ player = player, ground = ik.ground.height(height) }) } })
    for frame = 1, 179 do
      rig:update(1 / 60)
      if frame % 30 == 13 and frame > 30 then
        local ankle = asset.scene:find(frame % 60 == 13 and "LeftFoot" or "RightFoot")
        for _, along in ipairs({ 0, 0.14 }) do
          local point = place(ankle, { 0, -biped.ankle_height, along })
          near({ point[2] }, { height(point[1], point[3]) }, 0.005, ("stairs from %g, frame %d"):format(start, frame))
        end
      end
    end
  end
end

-- Gives a rig that walks up stairs, its placement, player and scene. The ground calls `on_probe` if there is one.
local function stair_walk(on_probe)
  local asset = walk({ frame_rate = 60 })
  ik.bake_foot_weights(asset, asset:clip())
  local player = ik.player({ scene = asset.scene, clip = asset:clip() })
  local ground = ik.ground.height(function(_, z)
    if on_probe then
      on_probe()
    end
    return 0.13 * math.max(0, math.floor((z - 0.5) / 0.42))
  end)
  local placement = ik.foot_placement({ player = player, ground = ground })
  return ik.rig({ steps = { player, placement } }), placement, player, asset.scene
end

local function snapshot(scene, placement)
  return { scene:transforms(), { placement:foot(1) }, { placement:foot(2) }, placement:pelvis_offset() }
end

function suite.test_a_restored_state_replays_a_walk_on_stairs_bit_for_bit()
  local rig, placement, _, scene = stair_walk()
  local states, frames = {}, {}
  for frame = 1, 170 do
    states[frame] = frame % 13 == 1 and rig:save_state() or nil
    rig:update(1 / 60)
    frames[frame] = snapshot(scene, placement)
  end
  lu.assertTrue(placement:pelvis_offset() > 0.5)
  for first = 1, 170, 13 do
    rig:restore_state(states[first])
    for frame = first, math.min(first + 40, 170) do
      rig:update(1 / 60)
      lu.assertEquals(snapshot(scene, placement), frames[frame])
    end
  end
end

function suite.test_a_walk_goes_on_after_failed_updates_as_if_they_had_not_been_tried()
  local probes_left = math.huge
  local _, placement, player, scene = stair_walk(function()
    probes_left = probes_left - 1
    assert(probes_left >= 0, "no ground today")
  end)
  local rig, undisturbed, _, other_scene = stair_walk()
  for frame = 1, 170 do
    player:update(1 / 60)
    local before = snapshot(scene, placement)
    probes_left = frame % 8 -- fails at every stage, and on either foot
    support.assert_error("no ground today", placement.update, placement, 1 / 60)
    lu.assertEquals(snapshot(scene, placement), before)
    probes_left = math.huge
    placement:update(1 / 60)
    rig:update(1 / 60)
    lu.assertEquals(snapshot(scene, placement), snapshot(other_scene, undisturbed))
  end
end

function suite.test_a_trailing_heel_rises_on_a_climb_and_the_toes_stay_down()
  local asset = walk({ frame_rate = 60 })
  ik.bake_foot_weights(asset, asset:clip())
  local player = ik.player({ scene = asset.scene, clip = asset:clip() })
  local placement = ik.foot_placement({ player = player, ground = ik.ground.plane(0, { normal = { 0, 1, -0.3 } }) })
  local ankle, toe = asset.scene:find("LeftFoot"), asset.scene:find("LeftToeBase")
  local function over_slope(point)
    return (point[2] - 0.3 * point[3]) / math.sqrt(1.09)
  end
  local animated
  for _ = 1, 92 do
    player:update(1 / 60)
    animated = place(ankle)[2]
    placement:update(1 / 60)
  end
  lu.assertTrue(over_slope(place(ankle)) > animated + 0.01)
  near({ over_slope(place(toe)), over_slope(place(toe, { 0, 0, 0.06 })) }, { 0, 0 }, 1e-3)
end

function suite.test_a_walk_at_the_wrong_speed_on_a_hill_neither_slides_nor_sinks_nor_pops()
  local testing = require("limbik.testing")
  local asset = walk({ in_place = true, frame_rate = 60 })
  ik.bake_foot_weights(asset, asset:clip())
  local root = asset.scene:node()
  asset.scene:find("Hips"):set_parent(root)
  local player = ik.player({ scene = asset.scene, clip = asset:clip() })
  local ground = ik.ground.plane(0, { normal = { 0, 1, -0.2 } })
  local rig = ik.rig({ steps = { player, ik.foot_placement({ player = player, root = root, ground = ground }) } })
  local motion = testing.run(rig, {
    seconds = 3,
    each = function(time)
      root:set_position(0, 0.2 * 1.35 * time, 1.35 * time)
    end,
  })
  testing.assert_no_slide(motion)
  testing.assert_no_sink(motion)
  testing.assert_no_pops(motion)
end

function suite.test_a_cartoon_run_over_hills_neither_pops_nor_sinks()
  for _, case in ipairs({ { "Running_A", true }, { "Running_A" }, { "Running_B", true }, { "Running_B" } }) do
    local asset, has_root = assert(ik.load(support.corpus("gltf/KayKit_Mage.glb"))), case[2]
    local clip, root = asset:clip(case[1]), asset.scene:node()
    local _, bake = ik.bake_foot_weights(asset, clip)
    local leg, ankle = bake.leg_length, ik.find_feet(asset.scene)[1].ankle
    asset.scene:find("Rig"):set_parent(root)
    local function height(_, z)
      return 0.4 * leg * math.sin(0.8 * z / leg)
    end
    local player = ik.player({ scene = asset.scene, clip = clip })
    local placement =
      ik.foot_placement({ player = player, root = has_root and root, ground = ik.ground.height(height) })
    local shifts = {}
    for frame = 1, 240 do
      local along = -bake.ground_velocity[3] * frame / 60
      root:set_position(0, 0, along)
      player:update(1 / 60)
      local animated = place(ankle)
      root:set_position(0, has_root and height(0, along) or 0, along)
      placement:update(1 / 60)
      shifts[frame] = maths.sub(place(ankle), animated)
      if frame > 8 then
        local x, y, z = placement:foot(1)
        local pop =
          maths.distance(maths.sub(shifts[frame], shifts[frame - 1]), maths.sub(shifts[frame - 1], shifts[frame - 2]))
        lu.assertTrue(pop < 0.12 * leg, pop / leg)
        lu.assertTrue(y > height(x, z) - 0.01 * leg, (height(x, z) - y) / leg)
      end
    end
  end
end

function suite.test_a_walk_crosses_stairs_and_a_slope()
  for _, case in ipairs({ { 1, 30 }, { 1, 60 }, { 100, 144 }, { 1, 60, "by script" } }) do
    local worst = cross_course(walk({ scale = case[1] }), 1 / case[1], 0.5, case[2], case[3])
    lu.assertTrue(worst.planted < 0.005 and worst.sunk == 0, worst.planted)
    lu.assertTrue(worst.knee * case[2] < 1200, worst.knee * case[2])
  end
end

function suite.test_the_cmu_walk_crosses_stairs_and_a_slope()
  local asset = cmu_walk()
  for start = -1.5, -1.1, 0.05 do
    asset.scene:reset()
    local worst = cross_course(asset, CMU_UNIT, start, 60)
    lu.assertTrue(worst.planted < 0.005 and worst.sunk == 0, worst.planted)
    lu.assertTrue(worst.knee < 20, worst.knee)
  end
end

function suite.test_real_rigs_stand_on_a_slope_with_no_options()
  for file, name in pairs({
    ["gltf/KayKit_Mage.glb"] = "Idle",
    ["gltf/RobotExpressive.glb"] = "Idle",
    ["gltf/Fox.glb"] = "Survey",
    ["gltf/derived_Fox_mirrored.glb"] = "Survey",
    ["gltf/Quaternius_Spider.glb"] = "SpiderArmature|Spider_Idle",
    ["bvh/mixamo_freebvh.bvh"] = 1,
    ["bvh/pybvh_zup_mixed_orders.bvh"] = 1,
    ["bvh/humanfoot_uturn.bvh"] = 1,
  }) do
    local asset = assert(ik.load(support.corpus(file)))
    local _, bake = ik.bake_foot_weights(asset, asset:clip(name))
    local is_z_up = bake.up[3] > 0.5
    local normal = maths.unit(is_z_up and { 0.15, 0.1, 1 } or { 0.15, 1, 0.1 })
    local player = ik.player({ scene = asset.scene, clip = asset:clip(name), loop = false })
    local ground = ik.ground.plane(0, { normal = normal, up = is_z_up and "z" or "y" })
    local placement, planted = ik.foot_placement({ player = player, ground = ground }), 0
    for _ = 1, 60 do
      player:update(1 / 30)
      placement:update(1 / 30)
      for i = 1, placement.foot_count do
        local x, y, z, is_planted = placement:foot(i)
        local gap = maths.dot({ x, y, z }, normal) / bake.leg_length
        lu.assertTrue(gap > -0.01 and (gap < 0.01 or not is_planted), file .. ": " .. gap)
        planted = planted + (is_planted and 1 or 0)
      end
    end
    lu.assertTrue(planted > 50, file)
  end
end

function suite.test_clones_in_a_crowd_match_the_original()
  local asset, heights = walk(), {}
  for i = 1, 400 do
    heights[i] = 0.1 * math.sin(i)
  end
  ik.bake_foot_weights(asset, asset:clip())
  local player = ik.player({ scene = asset.scene, clip = asset:clip() })
  local ground = ik.ground.heightfield({ heights = heights, columns = 20, spacing = 0.5, origin = { -5, 0, -2 } })
  local rig = ik.rig({ steps = { player, ik.foot_placement({ player = player, ground = ground }) } })
  rig:update(0.2)
  local copies = { rig:clone(), rig:clone() }
  local crowd = ik.crowd(copies, { threads = 2 })
  for _ = 1, 60 do
    rig:update(1 / 30)
    crowd:update(1 / 30)
  end
  lu.assertEquals(copies[2].scene:transforms(), rig.scene:transforms())
end

local function with_root_speed(asset, factor)
  local tracks = asset:clip():tracks(asset.scene)
  for _, track in ipairs(tracks) do
    for i = 1, track.channel == "position" and not track.node:parent() and #track.values or 0 do
      track.values[i] = track.values[i] * (i % 3 == 2 and 1 or factor)
    end
  end
  return ik.clip({ name = "Walk", tracks = tracks })
end

-- Over the frames that `curves` call planted: how far the slower of ankle and toe moves against a ground that runs
-- along Z. Also the most that a knee's angle, and its speed, change in a frame.
local function measure(scene, clip, curves, rate, ground_speed)
  local found = { slide = 0, knee = 0, jerk = 0 }
  for _, foot in ipairs(ik.find_feet(scene)) do
    local last
    for frame = 1, math.floor(clip.duration * rate + 0.01) do
      clip:sample(scene, frame / rate)
      local now = { place(foot.ankle), place(foot.toe), knee = standing.knee_angle(foot) }
      now.is_planted = curves[foot.name .. " FootIK Weight"]:evaluate(frame / rate) > 0.5
      if last then
        local function moved(i)
          return maths.length({ now[i][1] - last[i][1], 0, now[i][3] - last[i][3] - (ground_speed or 0) / rate })
        end
        now.speed = now.knee - last.knee
        found.slide = found.slide + (now.is_planted and last.is_planted and math.min(moved(1), moved(2)) or 0)
        found.knee = math.max(found.knee, math.abs(now.speed))
        found.jerk = math.max(found.jerk, math.abs(now.speed - (last.speed or now.speed)))
      end
      last = now
    end
  end
  return found
end

local function check_clean_up(asset, rate)
  local curves = ik.bake_foot_weights(asset, asset:clip())
  for _, factor in ipairs({ 1.2, 0.8 }) do
    local sliding, pose = with_root_speed(asset, factor), asset.scene:transforms()
    local cleaned, report = ik.remove_foot_sliding(asset, sliding)
    lu.assertEquals({ asset.scene:transforms(), sliding:curve_names() }, { pose, {} })
    lu.assertTrue(report.after < 0.05 * report.before)

    local path = support.scratch("cleaned.bvh")
    assert(ik.asset({ scene = asset.scene, clips = { cleaned } }):save(path))
    local saved = assert(ik.load(path))
    local before, after = measure(asset.scene, sliding, curves, rate), measure(saved.scene, saved:clip(), curves, rate)
    lu.assertTrue(after.slide < 0.05 * before.slide, after.slide / before.slide)
    lu.assertTrue(after.knee < 1.6 * before.knee and after.jerk < before.knee, after.knee .. ", " .. after.jerk)
  end
end

function suite.test_clean_up_cuts_sliding_by_95_percent_with_no_knee_pop()
  check_clean_up(walk({ frame_rate = 120, cycles = 2 }), 120)
end

function suite.test_clean_up_of_the_cmu_walk()
  check_clean_up(cmu_walk(), 120)
end

function suite.test_an_in_place_loop_keeps_its_ground_speed_and_has_no_seam()
  local asset = walk({ in_place = true, cycles = 1, frame_rate = 60 })
  for _, speed in ipairs({ -biped.speed, -1.35 }) do
    local cleaned =
      ik.remove_foot_sliding(asset, asset:clip(), { ground_velocity = speed == -1.35 and { 0, 0, speed } or nil })
    local curves = {
      ["Left FootIK Weight"] = cleaned:curve("Left FootIK Weight"),
      ["Right FootIK Weight"] = cleaned:curve("Right FootIK Weight"),
    }
    lu.assertTrue(measure(asset.scene, cleaned, curves, 60, speed).slide < 0.02)
    cleaned:sample(asset.scene, 0)
    local first = asset.scene:world_matrices()
    cleaned:sample(asset.scene, cleaned.duration)
    near(asset.scene:world_matrices(), first, 2e-3)
  end
end

function suite.test_clean_up_keeps_curves_and_refuses_bad_input()
  local asset = walk({ cycles = 1 })
  local clip, lifted = asset:clip(), ik.curve({ keys = { { 0, 0 } } })
  clip:set_curve("Left FootIK Weight", lifted)
  clip:set_curve("Noise", lifted)
  local cleaned = ik.remove_foot_sliding(asset.scene, clip)
  lu.assertEquals(cleaned:curve_names(), { "Left FootIK Weight", "Noise", "Right FootIK Weight" })
  near({ cleaned.duration, cleaned:curve("Left FootIK Weight"):evaluate(0.2) }, { clip.duration, 0 })
  support.assert_error("source must be", ik.remove_foot_sliding, clip, clip)
  support.assert_error("more than", ik.remove_foot_sliding, asset, clip, { rate = 1e12 })
  local still = ik.clip({
    tracks = { { node = asset.scene:find("Hips"), channel = "position", times = { 0 }, values = { 0, 1, 0 } } },
  })
  lu.assertEquals(ik.remove_foot_sliding(asset, still).duration, 0)
end

function suite.test_the_scripts()
  local function output(script, ...)
    local status, out, err = support.limbik("run", support.root .. "/scripts/" .. script .. ".lua", ...)
    lu.assertEquals({ status, err }, { 0, "" })
    return out
  end
  lu.assertTrue(tonumber(output("rigs/stairs"):match("within ([%d.]+)%%")) < 0.5)
  lu.assertStrContains(output("rigs/head_tracking"), "looking at the fly")
  local source, result = support.write(support.scratch("walk.bvh"), (biped.walk())), support.scratch("out.glb")
  output("jobs/remove_sliding", source, result)
  lu.assertNotNil(assert(ik.load(result)):clip():curve("Left FootIK Weight"))
end

support.run(suite)

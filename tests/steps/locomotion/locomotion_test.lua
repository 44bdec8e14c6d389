local ik = require("limbik")
local lu = require("luaunit")
local puppet = require("tests.support.puppet")
local support = require("tests.support")

local biped = require("lib.biped")
local suite = support.suite()
local near, fails = support.assert_near, support.assert_error
local Y, LEG = ik.vec3(0, 1, 0), 0.85

local function at(node)
  return ik.vec3(node:world_position())
end

local function flat()
  return 0
end

local function stairs(rise)
  return function(_, z)
    return rise * math.max(0, math.floor((z - 1) / 0.3))
  end
end

-- The generated walk under a root. `options` has those of the walk, `height`, and `clips(asset)`.
local function character(options)
  options = options or {}
  local asset, walk = puppet.walk({ cycles = options.cycles or 1, in_place = options.in_place, scale = options.scale })
  local scene = asset.scene
  local self = { scene = scene, walk = walk, root = scene:node(), height = options.height or flat, heading = 0 }
  self.hips, self.toes = scene:find("Hips"), { scene:find("LeftToeBase"), scene:find("RightToeBase") }
  self.hips:set_parent(self.root)
  self.place = ik.vec3()
  self.legs = ik.locomotion({
    clips = options.clips and options.clips(asset) or { walk },
    root = self.root,
    ground = options.ground or ik.ground.height(self.height),
  })
  return self
end

local function move(self, velocity, turn, dt)
  self.heading = self.heading + turn * dt
  local facing = ik.quat.axis_angle(Y, self.heading)
  self.place = self.place + facing * ik.vec3(velocity) * dt
  self.root:set_position(self.place.x, self.height(self.place.x, self.place.z), self.place.z)
  self.root:set_rotation(facing)
  self.legs:update(dt)
end

-- Judges from the toe joints alone, after the first second: how far one slides while it lies on the ground, as a share
-- of the time; the deepest that one goes; the sharpest change of a toe's velocity in a frame; and the left footprints.
local function go(self, seconds, velocity, turn)
  local seen = { slide = 0, sink = 0, pop = 0, lowest_hips = math.huge, prints = {} }
  local before, moves, still = {}, {}, 0
  for frame = 1, seconds * 60 do
    move(self, velocity, turn or 0, 1 / 60)
    for i, toe in ipairs(self.toes) do
      local point = at(toe)
      local moved, clearance = point - (before[i] or point), point.y - self.height(point.x, point.z)
      if frame > 60 then
        local was_down = before[i].y - self.height(before[i].x, before[i].z) < 0.003
        seen.slide = seen.slide + (was_down and clearance < 0.003 and moved:length() / (seconds - 1) or 0)
        seen.sink, seen.pop = math.max(seen.sink, -clearance), math.max(seen.pop, moved:distance(moves[i]))
        seen.lowest_hips = math.min(seen.lowest_hips, at(self.hips).y - at(self.root).y)
        still = i == 1 and (moved:length() < 1e-3 and clearance < 0.003 and still + 1 or 0) or still
        local last = seen.prints[#seen.prints]
        if i == 1 and still == 3 and not (last and last:distance(point) < 0.02) then
          seen.prints[#seen.prints + 1] = point
        end
      end
      before[i], moves[i] = point, moved
    end
  end
  return seen
end

local function assert_clean(seen, note)
  local report = ("%s: slide %.3f, sink %.3f, pop %.3f"):format(note, seen.slide, seen.sink, seen.pop)
  lu.assertTrue(#seen.prints >= 2 and seen.slide < 0.05 and seen.sink < 0.01 and seen.pop < 0.06, report)
end

local function stride_of(seen)
  return seen.prints[1]:distance(seen.prints[#seen.prints]) / (#seen.prints - 1)
end

function suite.test_a_clip_is_measured_whether_it_travels_or_not()
  near(character().legs:speeds(), { biped.speed }, 0.03)
  near(character({ in_place = true, cycles = 2 }).legs:speeds(), { biped.speed }, 0.03)
  near(character({ scale = 100 }).legs:speeds(), { 100 * biped.speed }, 3)
end

function suite.test_a_take_that_does_not_loop_is_cut_into_a_cycle()
  local self = character({ cycles = 3.3 })
  near(self.legs:speeds(), { biped.speed }, 0.03)
  assert_clean(go(self, 5, { 0, 0, 1.2 }), "cut")
  lu.assertNil(self.walk:curve("Left FootIK Weight"))
end

function suite.test_feet_keep_up_in_any_direction()
  for _, velocity in ipairs({ { 0, 0, 0.4 }, { 0, 0, 1.8 }, { 1, 0, 0 }, { -0.7, 0, 0.7 }, { 0, 0, -1 } }) do
    assert_clean(go(character(), 5, velocity), table.concat(velocity, " "))
  end
  assert_clean(go(character(), 5, { 0, 0, 1.2 }, 1.5), "circling")
  assert_clean(go(character(), 5, { 0, 0, 0 }, -2), "on the spot")
end

function suite.test_cadence_and_stride_share_a_change_of_speed()
  local own = biped.speed * biped.cycle
  near({ stride_of(go(character(), 5, { 0, 0, biped.speed })) }, { own }, 0.05)
  for _, ratio in ipairs({ 0.6, 1.5 }) do
    local stride = stride_of(go(character(), 6, { 0, 0, ratio * biped.speed }))
    near({ math.log(stride / own) / math.log(ratio) }, { 0.5 }, 0.15)
  end
end

function suite.test_backing_does_not_twist_the_hips()
  local self = character()
  go(self, 2, { 0, 0, -1 })
  lu.assertTrue(select(3, self.hips:transform_direction(0, 0, 1)) > 0.95)
end

function suite.test_stairs_are_taken_a_tread_or_two_at_a_time()
  for _, rise in ipairs({ 0.17, -0.17 }) do
    for speed, treads in pairs({ [0.7] = 1, [1.5] = 2 }) do
      local self = character({ height = stairs(rise) })
      go(self, 3, { 0, 0, speed })
      local seen = go(self, 5, { 0, 0, speed })
      near({ stride_of(seen) }, { 2 * treads * math.sqrt(0.3 ^ 2 + rise ^ 2) }, 0.05)
      lu.assertTrue(seen.lowest_hips > 0.65, seen.lowest_hips)
    end
  end
end

function suite.test_a_slope_shortens_the_stride()
  local function slope(_, z)
    return 0.45 * z
  end
  local seen = go(character({ height = slope }), 5, { 0, 0, biped.speed })
  lu.assertTrue(stride_of(seen) / math.sqrt(1 + 0.45 ^ 2) < 0.9 * biped.speed * biped.cycle)
end

function suite.test_a_character_that_stops_comes_to_rest_on_both_feet()
  for frames = 70, 130, 15 do
    local self = character()
    for _ = 1, frames do
      move(self, { 0, 0, 1.2 }, 0, 1 / 60)
    end
    go(self, 3, { 0, 0, 0 })
    local left, right = at(self.toes[1]), at(self.toes[2])
    go(self, 1, { 0, 0, 0 })
    near({ left.y, right.y, left:distance(at(self.toes[1])), right:distance(at(self.toes[2])) }, { 0, 0, 0, 0 }, 5e-3)
    near({ left.z - self.place.z, right.z - self.place.z }, { 0.14, 0.14 }, 0.25)
  end
end

function suite.test_without_an_idle_it_stands_upright_on_flat_feet()
  local self = character()
  go(self, 1.5, { 0, 0, 0 })
  lu.assertAlmostEquals(at(self.scene:find("LeftFoot")).y, biped.ankle_height, 0.003)
  lu.assertAlmostEquals(at(self.scene:find("LeftUpLeg")).y, biped.ankle_height + LEG, 0.02)
end

-- The generated walk with its toes pointed down by `pitch(phase)` radians more, and perhaps with no end joints.
local function pointing_toes(pitch, has_ends)
  return character({
    clips = function(asset)
      local walk, tracks = asset:clip(), {}
      for _, side in ipairs(has_ends and {} or { "Left", "Right" }) do
        asset.scene:find(side .. "ToeBase"):children()[1]:destroy()
      end
      for _, track in ipairs(walk:tracks(asset.scene)) do
        local is_toe = track.node and track.node:name() == "LeftToeBase" and track.channel == "rotation"
        for key, time in ipairs(is_toe and track.times or {}) do
          local pointed = { ik.quat.axis_angle({ 1, 0, 0 }, pitch(time / walk.duration)):unpack() }
          for i = 1, 4 do
            track.values[4 * key - 4 + i] = pointed[i]
          end
        end
        tracks[#tracks + 1] = track.node and track or nil
      end
      return { ik.clip({ tracks = tracks }) }
    end,
  })
end

function suite.test_toes_that_swing_past_the_upright_do_not_snap()
  local self = pointing_toes(function(phase)
    return 1.8 * math.max(0, math.sin(math.pi * (phase - 0.6) / 0.4)) ^ 2 * (phase > 0.6 and 1 or 0)
  end, true)
  local toe, last = self.toes[1], nil
  for _ = 1, 180 do
    move(self, { 0, 0, biped.speed }, 0, 1 / 60)
    local now = ik.quat(toe:rotation())
    -- The clip turns them by 0.23 a frame, and a bend of 0.6 that changed sides would add twice that.
    lu.assertTrue(now:angle(last or now) < 0.7, now:angle(last or now))
    last = now
  end
end

function suite.test_toes_with_no_end_joint_keep_out_of_the_ground()
  local self = pointing_toes(function()
    return 0
  end, false)
  for _ = 1, 180 do
    move(self, { 0, 0, biped.speed }, 0, 1 / 60)
    local _, height = self.toes[1]:transform_point(0, 0, 0.15)
    lu.assertTrue(height > -0.015, height)
  end
end

function suite.test_a_knee_does_not_lock_while_the_pelvis_comes_down()
  local function hills(_, z)
    return 0.4 * math.sin(z)
  end
  for speed, height in pairs({ [3] = stairs(0.17), [5] = hills }) do
    local self, straightest = character({ height = height }), math.huge
    local hip, knee, ankle = self.scene:find("LeftUpLeg"), self.scene:find("LeftLeg"), self.scene:find("LeftFoot")
    for frame = 1, 300 do
      move(self, { 0, 0, speed * math.min(math.max(frame / 60 - 1, 0), 1) }, 0, 1 / 60)
      local bend = (at(knee) - at(hip)):angle(at(ankle) - at(knee))
      straightest = frame > 80 and math.min(straightest, bend) or straightest
    end
    lu.assertTrue(straightest > 0.15, speed .. ": " .. straightest)
  end
end

function suite.test_a_heel_stays_put_as_its_foot_rolls_sideways()
  local self = character()
  local ankle, keys, times = self.scene:find("LeftFoot"), {}, { 0, 0.1, 0.3, 0.4 }
  for i, angle in ipairs({ 0, 0.3, -0.3, 0 }) do
    keys[4 * i - 3], keys[4 * i - 2], keys[4 * i - 1], keys[4 * i] = ik.quat.axis_angle({ 0, 0, 1 }, angle):unpack()
  end
  local rocking = ik.clip({ tracks = { { node = ankle, channel = "rotation", times = times, values = keys } } })
  self.legs.player:add_layer({ clip = rocking, additive = true })
  local last, worst, frames = nil, 0, 0
  for _ = 1, 360 do
    move(self, { 0, 0, biped.speed }, 0, 1 / 60)
    local _, _, sole_z, is_planted = self.legs:foot(1)
    local heel_x = is_planted and sole_z < at(ankle).z and ankle:transform_point(0, -0.08, -0.06)
    if heel_x and last then
      worst, frames = math.max(worst, math.abs(heel_x - last)), frames + 1
    end
    last = heel_x
  end
  -- Were the ankle held, the heel would move 4 mm a frame: 8 cm at 3 radians a second.
  lu.assertTrue(frames > 20 and worst < 0.001, frames .. " frames, " .. worst)
end

function suite.test_a_teleport_does_not_break_the_stride()
  local self, twin = character(), character()
  for frame = 1, 200 do
    self.place = self.place + { frame == 100 and 50 or 0, 0, 0 }
    move(self, { 0, 0, 1.2 }, 0, 1 / 60)
    move(twin, { 0, 0, 1.2 }, 0, 1 / 60)
    near({ (at(self.toes[1]) - self.place):distance(at(twin.toes[1]) - twin.place) }, { 0 }, 0.1 * LEG)
  end
end

function suite.test_a_root_that_rides_a_platform_stands_still()
  local self = character()
  local platform = self.scene:node()
  self.legs:set({ ground = ik.ground.plane(0, { node = platform }) })
  self.root:set_parent(platform)
  local first
  for frame = 1, 120 do
    platform:set_position(frame / 30, 0, 0)
    platform:rotate(0, 1, 0, 0.02)
    self.legs:update(1 / 60)
    local toe = { platform:inverse_transform_point(self.toes[1]:world_position()) }
    first = first or toe
    near(toe, first, 0.01)
  end
end

function suite.test_frames_of_no_time_and_of_a_second()
  local self = character()
  go(self, 1, { 0, 0, 1.2 })
  local toe = at(self.toes[1])
  self.legs:update(0)
  near({ toe:distance(at(self.toes[1])) }, { 0 }, 0.01)
  for _ = 1, 5 do
    move(self, { 0, 0, 1.3 }, 0.5, 1)
    near({ math.min(at(self.toes[1]).y, at(self.toes[2]).y) }, { 0 }, 0.05)
    near({ at(self.hips).y }, { 0.95 }, 0.1)
  end
  assert_clean(go(self, 4, { 0, 0, 1.2 }), "afterwards")
  fails("dt", self.legs.update, self.legs, -1)
end

function suite.test_weight_fades_from_the_pose_that_it_finds()
  local self = character()
  local arm = self.scene:find("LeftArm")
  local raised = ik.quat.axis_angle({ 0, 0, 1 }, 1.5)
  arm:set_rotation(raised)
  local pose = self.scene:transforms()
  self.legs:update(0)
  local hanging = ik.quat(arm:rotation())
  self.legs:set({ weight = 0.5 })
  for _ = 1, 3 do
    self.legs:update(0)
    near({ ik.quat(arm:rotation()):angle(raised) }, { hanging:angle(raised) / 2 }, 1e-3)
  end
  self.legs:set({ weight = 0 })
  self.legs:update(0)
  near(self.scene:transforms(), pose, 1e-5)
end

function suite.test_a_ground_that_fails_changes_nothing()
  local calls_left = math.huge
  local function height()
    calls_left = calls_left - 1
    return calls_left > 0 and 0 or error("no ground")
  end
  local self, twin = character({ ground = ik.ground.height(height) }), character()
  for frame = 1, 60 do
    local pose = self.scene:transforms()
    calls_left = 1 + frame % 8
    fails("no ground", self.legs.update, self.legs, 1 / 60)
    lu.assertEquals(self.scene:transforms(), pose)
    calls_left = math.huge
    move(self, { 0.5, 0, 1 }, 0, 1 / 60)
    move(twin, { 0.5, 0, 1 }, 0, 1 / 60)
  end
  near(self.scene:transforms(), twin.scene:transforms(), 1e-4)
end

function suite.test_clones_saved_states_and_crowds_agree()
  local self = character({ ground = ik.ground.plane(0) })
  local rig = ik.rig({ steps = { self.legs } })
  go(self, 1, { 0, 0, 1.2 })
  local state, clone = rig:save_state(), rig:clone()
  local function finish(runner, scene)
    for _ = 1, 30 do
      runner:update(1 / 60)
    end
    return scene:transforms()
  end
  local expected = finish(rig, self.scene)
  lu.assertEquals(finish(ik.crowd({ clone }), clone.scene), expected)
  rig:restore_state(state)
  lu.assertEquals(finish(rig, self.scene), expected)
  support.assert_no_garbage(function(frame)
    self.root:set_position(0, 0, 1.2 + frame / 60)
    rig:update(1 / 60)
  end)
end

function suite.test_two_clips_at_one_speed_walk_as_one_does()
  local self = character({
    clips = function(asset)
      return { asset:clip(1), asset:clip(1) }
    end,
  })
  assert_clean(go(self, 4, { 0, 0, 1 }), "twins")
end

function suite.test_bad_input_is_named()
  local self = character()
  local function held(name, height)
    local track = { node = self.hips, channel = "position", times = { 0, 1 }, values = { 0, height, 0, 0, height, 0 } }
    return ik.clip({ name = name, tracks = { track } })
  end
  local function make(clips, root)
    return ik.locomotion({ clips = clips, root = root or self.root })
  end
  local standing = held("Stand", 0.98)
  fails("clips is empty", make, {})
  fails("clips[2] must be a clip", make, { self.walk, 3 })
  fails("no clip goes anywhere", make, { standing })
  fails("'Wait' goes nowhere, and there is an idle already", make, { standing, self.walk, held("Wait", 0.98) })
  fails("root", make, { self.walk }, self.scene:node())
  fails("root is missing", ik.locomotion, { clips = { self.walk } })
  self.legs.player:play(standing)
  fails("first two layers", self.legs.update, self.legs, 0)
end

support.run(suite)

local ik = require("limbik")
local lu = require("luaunit")
local maths = require("tests.support.maths")
local support = require("tests.support")

local suite = support.suite()
local near, fails = support.assert_near, support.assert_error

local function key_count(clip, scene)
  local count = 0
  for _, track in ipairs(clip:tracks(scene)) do
    count = count + #track.times
  end
  return count
end

local function world_rotation(node)
  return node and maths.multiply(world_rotation(node:parent()), { node:rotation() }) or { 0, 0, 0, 1 }
end

-- A tail whose joints all bend the same way, so that their errors add up, under a root that moves and swells.
local function tail(size)
  local scene, nodes = ik.scene(), {}
  for i = 1, 10 do
    nodes[i] = scene:node({ parent = nodes[i - 1], position = { 0, 1, 0 } })
  end
  local function pose(time)
    local scale = size * (1 + 0.2 * math.sin(time))
    nodes[1]:set_position(size * time, size * math.sin(3 * time), 0)
    nodes[1]:set_scale(scale, scale, scale)
    for i = 2, #nodes do
      nodes[i]:set_rotation(maths.axis_angle({ 1, 0, math.sin(time) }, 0.3 * math.sin(2 * time)))
    end
  end
  local recorder = ik.recorder(scene)
  for frame = 0, 256 do
    pose(frame / 128)
    recorder:capture(frame / 128)
  end
  return scene, pose, recorder
end

local function deviation(scene, pose, clip)
  local copy, distance, angle = scene:clone(), 0, 0
  local ours, theirs = scene:nodes(), copy:nodes()
  copy:reset()
  for frame = 0, 256 do
    pose(frame / 128)
    clip:sample(copy, frame / 128)
    for i, node in ipairs(ours) do
      distance = math.max(distance, maths.distance({ node:world_position() }, { theirs[i]:world_position() }))
    end
    angle = math.max(angle, maths.turn(world_rotation(ours[#ours]), world_rotation(theirs[#ours])))
  end
  return distance, angle
end

function suite.test_the_stated_error_holds_in_the_world_at_any_size()
  for _, size in ipairs({ 0.01, 100 }) do
    local scene, pose, recorder = tail(size)
    local previous = math.huge
    for _, share in ipairs({ 0.003, 0.1 }) do
      local clip, reported, reported_angle = recorder:finish({ tolerance = share * size, angle_tolerance = 1 })
      local distance, angle = deviation(scene, pose, clip)
      lu.assertTrue(distance <= share * size and distance > 0.3 * share * size)
      near({ reported / size, reported_angle }, { distance / size, angle })
      lu.assertTrue(key_count(clip, scene) < previous / 3)
      previous = key_count(clip, scene)
    end
    lu.assertTrue(deviation(scene, pose, (recorder:finish())) <= 9e-3 * size)
    lu.assertTrue(select(2, deviation(scene, pose, (recorder:finish({ tolerance = 1e9 })))) <= 0.01)
  end
end

function suite.test_a_tolerance_of_zero_keeps_every_pose()
  local scene, pose, recorder = tail(1)
  lu.assertEquals(deviation(scene, pose, (recorder:finish({ tolerance = 0, angle_tolerance = 0 }))), 0)
end

function suite.test_straight_and_still_stretches_need_only_their_ends()
  local scene = ik.scene()
  local mover, posed = scene:node(), scene:node()
  scene:node({ position = { 1, 2, 3 } })
  posed:set_scale(2, 2, 2)
  local recorder = ik.recorder(scene)
  for frame = 0, 100 do
    mover:set_position(math.min(frame, 37), 0, 0)
    recorder:capture(frame / 4)
  end
  local clip = recorder:finish({ name = "Stop", tolerance = 0.01 })
  lu.assertEquals({ clip.name, clip.duration, clip.frame_rate }, { "Stop", 25, 4 })
  local tracks = clip:tracks(scene)
  lu.assertEquals({ #tracks, tracks[1].times, tracks[2].values }, { 2, { 0, 9.25, 25 }, { 2, 2, 2 } })
end

function suite.test_whole_turns_are_not_lost()
  local scene = ik.scene()
  local wheel = scene:node()
  local recorder = ik.recorder(scene)
  for frame = 0, 90 do
    wheel:set_rotation(maths.axis_angle({ 0, 0, 1 }, math.rad(8 * frame)))
    recorder:capture(frame)
  end
  recorder:finish():sample(scene, 30.5)
  support.assert_same_rotation({ wheel:rotation() }, maths.axis_angle({ 0, 0, 1 }, math.rad(244)))
end

function suite.test_mistakes_are_named()
  local scene = ik.scene()
  fails("no nodes", ik.recorder, scene)
  local root, hand = scene:node(), scene:node({ name = "hand" })
  local recorder = ik.recorder(scene)
  fails("nothing has been captured", recorder.finish, recorder)
  fails("time must be from 0", recorder.capture, recorder, -1)
  for _ = 1, 20 do
    scene:node() -- later nodes are left out
  end
  recorder:capture(1)
  fails("after the last capture's 1", recorder.capture, recorder, 1)
  fails("tolerance must be 0 or more", recorder.finish, recorder, { tolerance = -1 })
  hand:set_parent(root)
  fails("hand has changed its parent", recorder.capture, recorder, 2)
  hand:destroy()
  fails("hand has been destroyed", recorder.capture, recorder, 2)
  lu.assertEquals(recorder:finish().duration, 1)
end

function suite.test_a_recorded_rig_is_saved_and_loaded()
  local scene, time = ik.scene(), 0
  local shoulder = scene:node({ name = "shoulder" })
  local hand = scene:node({ name = "hand", parent = scene:node({ parent = shoulder, position = { 0, 1, 0 } }) })
  hand:set_position(0, 1, 0)
  scene:mark_rest()
  local arm = ik.chain({ root = shoulder, tip = hand, pole = { 0, 0, 5 } })
  local function reach(_, dt)
    time = time + dt
    arm:solve(math.cos(time), 1, math.sin(time) / 2)
  end
  local rig = ik.rig({ scene = scene, steps = { reach } })
  fails("seconds must be", ik.record, rig, {})
  fails("too many", ik.record, rig, { seconds = 1e30 })
  local crowded = ik.scene()
  for _ = 1, 20 do
    crowded:node()
  end
  fails("too many", ik.record, ik.rig({ scene = crowded }), { seconds = 2 ^ 53 }) -- times 60 times 20 is no integer
  local clip = ik.record(rig, { seconds = 1.25, rate = 48, name = "Reach", tolerance = 0.002 })
  near({ time, clip.duration, clip.frame_rate }, { 1.25, 1.25, 48 })
  for _, format in ipairs({ "bvh", "glb" }) do
    local loaded =
      assert(ik.parse((assert(ik.asset({ scene = scene, clips = { clip } }):serialize({ format = format })))))
    for at = 0, 1.25, 0.125 do
      loaded:clip(1):sample(loaded.scene, at)
      near({ loaded.scene:find("hand"):world_position() }, { math.cos(at), 1, math.sin(at) / 2 }, 0.0025, format)
    end
  end
end

support.run(suite)

-- Blends are continuous in time, and depend only on what is played.
local ik = require("limbik")
local keys = require("tests.support.keys")
local lu = require("luaunit")
local maths = require("tests.support.maths")
local native = require("limbik.native")
local support = require("tests.support")

local suite = support.suite()
local near, same_rotation = support.assert_near, support.assert_same_rotation

local function about_z(degrees)
  return maths.axis_angle({ 0, 0, 1 }, math.rad(degrees))
end

-- Passes through the rotations at even times, in one second.
local function through(node, rotations)
  local times, values = {}, {}
  for i, rotation in ipairs(rotations) do
    times[i] = (i - 1) / math.max(#rotations - 1, 1)
    for j = 1, 4 do
      values[#values + 1] = rotation[j]
    end
  end
  return ik.clip({ duration = 1, tracks = { { node = node, channel = "rotation", times = times, values = values } } })
end

local function turning(node, from, to)
  local rotations = {}
  for i = 0, 4 do
    rotations[i + 1] = about_z(from + ((to or from) - from) * i / 4)
  end
  return through(node, rotations)
end

local function joint()
  local scene = ik.scene()
  return scene:node(), ik.player({ scene = scene })
end

-- The most degrees that the node turns in one of `frames` frames, at 100 a second.
local function fastest(player, node, frames, before_frame)
  local most = 0
  player:update(0)
  for frame = 1, frames do
    local before = { node:rotation() }
    local _ = before_frame and before_frame(frame)
    player:update(0.01)
    most = math.max(most, math.deg(maths.turn(before, { node:rotation() })))
  end
  return most
end

function suite.test_a_fade_keeps_its_way_round_past_half_a_turn()
  for _, seconds in ipairs({ 0.01, 0.5 }) do
    local node, player = joint()
    player:play(turning(node, -80))
    player:play(turning(node, 90, 150), { fade = 1 })
    for _ = 1, math.floor(0.5 / seconds + 0.5) do
      player:update(seconds)
    end
    same_rotation({ node:rotation() }, about_z(20), 1e-5) -- midway from -80 to 120
  end
end

function suite.test_part_weights_keep_their_way_round_past_half_a_turn()
  for _, kind in ipairs({ "weight", "mask", "start", "rest" }) do
    local node, player = joint()
    local additive = kind == "start" or kind == "rest"
    player:add_layer({
      clip = turning(node, 0, 240),
      loop = false,
      weight = kind ~= "mask" and 0.5 or 1,
      mask = kind == "mask" and { [node] = 0.5 } or nil,
      additive = additive,
      reference = additive and kind or nil,
    })
    lu.assertAlmostEquals(fastest(player, node, 100), 1.2, 1e-2)
    same_rotation({ node:rotation() }, about_z(120), 1e-5)
  end
end

function suite.test_a_spinning_loop_never_flips()
  for _, weight in ipairs({ 0.2, 0.5, 0.75 }) do
    for _, speed in ipairs({ 1, -1 }) do
      local node, player = joint()
      player:play(turning(node, 72))
      player:add_layer({ clip = turning(node, 0, 360), weight = weight, speed = speed })
      lu.assertTrue(fastest(player, node, 450) < 1.6 * 3.6)
    end
  end
end

function suite.test_a_caller_may_wrap_the_time_itself()
  local node, player = joint()
  player:play(turning(node, 72))
  player:add_layer({ clip = turning(node, 0, 360), weight = 0.25, speed = 0 })
  local function set_time(frame)
    player:set({ layer = 2, time = frame % 100 / 100 })
  end
  lu.assertTrue(fastest(player, node, 250, set_time) < 3.6)
end

function suite.test_a_cut_and_a_new_blend_take_the_shorter_way()
  local node, player = joint()
  player:add_layer({ clip = turning(node, 0, 240), weight = 0.5, loop = false })
  player:update(1)
  player:play(turning(node, -40))
  player:update(0)
  same_rotation({ node:rotation() }, about_z(-80), 1e-5)
  player:play(turning(node, 0, 340), { layer = 2, loop = false })
  player:set({ layer = 2, weight = 1 })
  player:update(1)
  player:stop({ layer = 2, fade = 1 })
  player:update(0.5)
  same_rotation({ node:rotation() }, about_z(-30), 1e-5)
end

-- Every joint swings through 300 degrees and back, about an axis of its own.
local function swinging(random, node)
  local start, axis, rotations =
    maths.random_rotation(random), maths.rotate(maths.random_rotation(random), { 1, 0, 0 }), {}
  for i, degrees in ipairs({ 0, 150, 300, 150, 0 }) do
    rotations[i] = maths.multiply(start, maths.axis_angle(axis, math.rad(degrees)))
  end
  return through(node, rotations)
end

-- A flip keeps its size however short the frames are, and smooth motion does not.
function suite.test_no_run_of_fades_and_weights_makes_a_jump()
  for seed = 1, 12 do
    local random = support.random(seed)
    local node, player = joint()
    player:play(swinging(random, node))
    player:add_layer({ clip = swinging(random, node), weight = random(0.1, 0.4) })
    player:add_layer({ clip = swinging(random, node), weight = random(0.6, 0.9), additive = true })
    player:update(0)
    for _ = 1, 8 do
      local layer, choice = math.floor(random(1, 4)), random()
      local before = { node:rotation() }
      if choice < 0.7 then
        player:play(swinging(random, node), { layer = layer, fade = random(0.2, 1) })
      else
        player:stop({ layer = layer, fade = random(0.2, 1) })
      end
      for _ = 1, 300 do
        player:update(0.001)
        local after = { node:rotation() }
        lu.assertTrue(math.deg(maths.turn(before, after)) < 20, "seed " .. seed)
        before = after
      end
    end
  end
end

local function chain(random, count, others)
  local scene, nodes = ik.scene(), {}
  for _ = 1, others or 0 do
    scene:node()
  end
  for i = 1, count do
    nodes[i] = scene:node({ parent = nodes[i - 1], position = { 0, 1, 0 }, rotation = maths.random_rotation(random) })
  end
  return scene, nodes
end

local function random_tracks(random, nodes, spread)
  local tracks = {}
  for _, node in ipairs(nodes) do
    for _, channel in ipairs({ "position", "rotation", "scale" }) do
      if random() < 0.7 then
        tracks[#tracks + 1] = keys.random_track(random, node, channel, "linear", { 0, 0.5, 1 }, spread)
      end
    end
  end
  return tracks
end

local function assert_same_pose(nodes, expected)
  for i, node in ipairs(nodes) do
    near({ node:position() }, { expected[i]:position() }, 2e-5)
    near({ node:scale() }, { expected[i]:scale() }, 2e-5)
    same_rotation({ node:rotation() }, { expected[i]:rotation() }, 2e-4)
  end
end

function suite.test_fading_between_equal_clips_changes_nothing()
  for seed = 1, 24 do
    local players, joints, clips = {}, {}, {}
    for i = 1, 2 do
      local random = support.random(seed)
      local scene, nodes = chain(random, 11)
      joints[i], players[i] =
        nodes, ik.player({ scene = scene, clip = ik.clip({ tracks = random_tracks(random, nodes, 1) }) })
      clips[i] = ik.clip({ tracks = random_tracks(random, nodes, 2.5) })
      players[i]:add_layer({
        clip = clips[i],
        additive = seed % 3 > 0,
        reference = ({ "start", "rest" })[seed % 3],
        weight = seed % 4 > 1 and random() or 1,
        mask = seed % 2 == 0 and { [nodes[3]] = random(), [nodes[8]] = 1 } or nil,
      })
    end
    for frame = 1, 15 do
      if frame % 4 == 0 then
        players[1]:play(clips[1], { layer = 2, fade = 0.4, time = players[1]:time(2) })
      end
      players[1]:update(1 / 16)
      players[2]:update(1 / 16)
      assert_same_pose(joints[1], joints[2])
    end
  end
end

function suite.test_a_long_chain_in_a_large_scene_blends_as_the_formulas_say()
  for _, instruction_set in ipairs({ "scalar", "simd4", "avx2" }) do
    local random = support.random(3)
    local scene, nodes = chain(random, 300, 2003)
    native.set_instruction_set(scene, instruction_set)
    local lower, upper, expected = random_tracks(random, nodes, 0), random_tracks(random, nodes, 0), {}
    for _, node in ipairs(nodes) do
      expected[node] = { position = { node:position() }, rotation = { node:rotation() }, scale = { node:scale() } }
    end
    for layer, tracks in ipairs({ lower, upper }) do
      for _, track in ipairs(tracks) do
        local values, mix = expected[track.node], track.channel == "rotation" and keys.slerp or keys.lerp
        values[track.channel] = mix(values[track.channel], keys.evaluate(track, 0), layer == 1 and 1 or 0.3)
      end
    end
    local player, before = ik.player({ scene = scene, clip = ik.clip({ tracks = lower }) }), nodes[300]:world_position()
    player:add_layer({ clip = ik.clip({ tracks = upper }), weight = 0.3 })
    player:update(0)
    lu.assertNotEquals(nodes[300]:world_position(), before)
    for node, values in pairs(expected) do
      near({ node:position() }, values.position, 1e-5)
      near({ node:scale() }, values.scale, 1e-5)
      same_rotation({ node:rotation() }, values.rotation, 1e-5)
    end
  end
end

-- Such keys are neither stored nor blended, which must not show.
function suite.test_keys_at_the_rest_pose_count_as_any_others()
  local scene, nodes = ik.scene(), {}
  for i = 1, 300 do
    nodes[i] = scene:node({ position = { i, 0, 0 } })
  end
  local function holding(moved)
    local tracks = {}
    for i, node in ipairs(nodes) do
      tracks[i] = { node = node, channel = "position", times = { 0 }, values = { i, i == moved and 8 or 0, 0 } }
    end
    return ik.clip({ duration = 1, tracks = tracks })
  end
  local function heights(player)
    for _, node in ipairs(nodes) do
      node:set_position(0, -1, 0)
    end
    player:update(0)
    local found = {}
    for i, node in ipairs(nodes) do
      found[i] = select(2, node:position()) ~= 0 and select(2, node:position()) or nil
    end
    return found
  end
  local player = ik.player({ scene = scene, clip = holding() })
  player:play(holding(270), { fade = 1 })
  player:update(0.25)
  lu.assertEquals(heights(player), { [270] = 2 })
  player:add_layer({ clip = holding(), weight = 0.5 })
  lu.assertEquals(heights(player), { [270] = 1 })

  nodes[20]:set_position(20, 5, 0)
  nodes[270]:set_position(270, 0, 0)
  scene:mark_rest()
  lu.assertEquals(heights(player), { [270] = 1 })

  local masked = ik.player({ scene = scene })
  masked:add_layer({ clip = holding(), weight = 0.5, mask = { nodes[100] } })
  local found = heights(masked)
  lu.assertEquals({ found[99], found[100] or 0, found[101] }, { -1, 0, -1 })
end

support.run(suite)

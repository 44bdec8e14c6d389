-- A batched ray cast is checked against a plain one over the same terrain.
local ik = require("limbik")
local lu = require("luaunit")
local puppet = require("tests.support.puppet")
local support = require("tests.support")

local suite = support.suite()
local fails = support.assert_error

-- Stairs on a side slope, with a ditch.
local function height(x, z)
  return 0.15 * math.max(0, math.floor((z - 0.5) / 0.3)) + 0.05 * math.sin(x)
end

local function cast(x, y, z, _, _, _, length)
  local floor = height(x, z)
  if y >= floor and y - length <= floor and math.abs(z + 0.5) > 0.1 then
    return x, floor, z, -0.05 * math.cos(x), 1, 0
  end
end

-- `on_call(count)` comes first in each call.
local function batched(on_call)
  return ik.ground.raycast_batch(function(rays, hits, count)
    local _ = on_call and on_call(count)
    for first = 1, 7 * count, 7 do
      if cast(rays:get(first, 7)) then
        hits:set(first, 1, cast(rays:get(first, 7)))
      end
    end
  end)
end

local function placed_walk(scene, clip, root, ground)
  local player = ik.player({ scene = scene, clip = clip })
  return { player, ik.foot_placement({ player = player, root = root, ground = ground }) }
end

local function locomotion(_, clip, root, ground)
  local legs = ik.locomotion({ clips = { clip }, root = root, ground = ground })
  legs.player:watch_events()
  return { legs }
end

-- Each looks at its own foot, so its last step has to wait for the rays.
local function cast_of(count, make_steps, ground_of)
  local asset, clip = puppet.walk({ cycles = 1, in_place = true })
  local scene = asset.scene
  ik.bake_foot_weights(asset, clip)
  local root = scene:add_root({ name = "root" })
  local rigs = {}
  for kind = 1, math.min(count, 2) do
    local steps = make_steps(scene, clip, root, ground_of(kind))
    steps[#steps + 1] = ik.aim({ tip = scene:find("Head"), target = scene:find("LeftFoot") })
    rigs[kind] = ik.rig({ steps = steps }):clone()
  end
  for i = 3, count do
    rigs[i] = rigs[i > count / 2 and 2 or 1]:clone()
  end
  return rigs
end

local function move(rigs, frame)
  for i, rig in ipairs(rigs) do
    local z = frame / 30 * (0.6 + i % 5 * 0.2) - i % 3
    rig.scene:find("root"):set_position(i, height(i, z), z)
  end
end

local function sharing(ground)
  return function()
    return ground
  end
end

local function assert_as_plain(make_steps, ground_of, update)
  local rigs, twins = cast_of(40, make_steps, ground_of), cast_of(40, make_steps, sharing(ik.ground.raycast(cast)))
  update = update(rigs)
  for frame = 1, 45 do
    move(rigs, frame)
    move(twins, frame)
    update()
    for i, twin in ipairs(twins) do
      twin:update(1 / 30)
      if frame % 15 == 0 then
        support.assert_near(rigs[i].scene:world_matrices(), twin.scene:world_matrices(), 0, frame .. ", " .. i)
      end
      if make_steps == locomotion then
        lu.assertEquals(rigs[i]:steps()[1].player:event_count(), twin:steps()[1].player:event_count())
      end
    end
  end
end

local function in_a_crowd(threads)
  return function(rigs)
    local crowd = ik.crowd(rigs, { threads = threads })
    return function()
      crowd:update(1 / 30)
    end
  end
end

function suite.test_a_crowd_gets_the_same_bits_from_a_few_calls_a_frame()
  for threads, make_steps in ipairs({ placed_walk, locomotion }) do
    local calls, rays = 0, 0
    local ground = batched(function(count)
      calls, rays = calls + 1, rays + count
    end)
    assert_as_plain(make_steps, sharing(ground), in_a_crowd(threads + 1))
    lu.assertTrue(calls <= 7 * 45 and rays > 40 * 4 * 45, calls .. " calls")
  end
end

function suite.test_grounds_may_differ_within_a_crowd()
  assert_as_plain(placed_walk, function()
    return batched()
  end, in_a_crowd(1))
end

function suite.test_outside_a_crowd_rays_come_one_at_a_time()
  local ground = batched(function(count)
    lu.assertEquals(count, 1)
  end)
  support.assert_near({ ground:height(0, 1, 5) }, { 0.15, -0.05 / 1.00125, 1 / 1.00125, 0 }, 1e-5)
  lu.assertNil(ground:height(0, -0.5, 5))
  assert_as_plain(locomotion, sharing(ground), function(rigs)
    return function()
      for _, rig in ipairs(rigs) do
        rig:update(1 / 30)
      end
    end
  end)
end

function suite.test_a_function_that_misbehaves_is_named_and_the_crowd_goes_on()
  local mischief
  local rigs = cast_of(
    20,
    placed_walk,
    sharing(batched(function()
      return mischief and mischief()
    end))
  )
  local crowd, x = ik.crowd(rigs, { threads = 2 }), 0
  local cases = {
    ["no physics"] = function()
      error("no physics")
    end,
    ["member 17: its steps or nodes were changed while a batch of rays was cast"] = function()
      rigs[17]:remove(rigs[17]:steps()[3])
      collectgarbage()
    end,
    ["member 3: its rays change each time"] = function()
      local itself = mischief
      x, mischief = x + 0.01, nil
      rigs[3].scene:find("root"):set_position(x, 0, 0)
      rigs[3]:update(0)
      mischief = itself
    end,
  }
  for message, case in pairs(cases) do
    mischief = case
    fails(message, crowd.update, crowd, 0.1)
    mischief = nil
    crowd:update(0.1)
  end
end

support.run(suite)

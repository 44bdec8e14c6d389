-- No order of garbage collection may crash the process or leak.
local ik = require("limbik")
local lu = require("luaunit")
local support = require("tests.support")

local suite = support.suite()

local function when_collected(finalizer)
  if newproxy then
    getmetatable(newproxy(true)).__gc = finalizer
  else
    setmetatable({}, { __gc = finalizer })
  end
end

local function collect()
  for _ = 1, 4 do
    collectgarbage()
  end
end

function suite.test_a_node_outlives_its_scene_variable()
  local node = ik.scene():node({ position = { 1, 2, 3 } })
  collect()
  support.assert_near({ node:world_position() }, { 1, 2, 3 })
end

function suite.test_native_memory_comes_back()
  collect()
  local before = ik.memory()
  local function use()
    local scene = ik.scene()
    scene:node({ name = "a" })
    ik.crowd({ ik.rig({ scene = scene:clone(), steps = { function() end } }) }):update(0)
    lu.assertTrue(ik.memory() > before)
  end
  use()
  collect()
  lu.assertEquals(ik.memory(), before)
end

function suite.test_big_objects_hurry_the_collector()
  -- Lua 5.4's own interpreter starts in the first mode. Earlier Luas have only the second.
  for _, mode in ipairs({ "generational", "incremental" }) do
    pcall(collectgarbage, mode)
    collect()
    local megabyte, most = 2 ^ 20, 0
    for _ = 1, 200 do
      ik.buffer(megabyte / 4)
      most = math.max(most, (ik.memory()))
    end
    lu.assertTrue(most < 20 * megabyte, mode .. ": " .. most)
  end
end

function suite.test_a_resurrected_node_is_an_error()
  local resurrected
  local function abandon()
    local node = ik.scene():node()
    when_collected(function()
      resurrected = node
    end)
  end
  abandon()
  collect()
  lu.assertFalse(resurrected:exists())
  support.assert_error("collected", resurrected.position, resurrected)
end

-- The scene's own finalizer is still to come when a call starts using the scene, and runs inside that call.
function suite.test_a_scene_finalized_during_a_call_stays_valid()
  local resurrected
  local function abandon()
    local node = ik.scene():node()
    for _ = 1, 20000 do
      when_collected(function() end) -- finalizers run newest first, a few to a step
    end
    when_collected(function()
      resurrected = node
    end)
  end
  collect()
  collectgarbage("stop")
  abandon()
  while not resurrected do
    collectgarbage("step", 0)
    collectgarbage("stop")
  end
  local was_pending = resurrected:exists()
  local collecting = setmetatable({}, {
    __index = function()
      return collect() or 1
    end,
  })
  local succeeded = pcall(resurrected.set_position, resurrected, collecting)
  collectgarbage("restart")
  lu.skipIf(not was_pending, "this Lua runs all finalizers in one step")
  lu.assertEquals({ succeeded, resurrected:exists() }, { true, false })
end

function suite.test_reading_an_argument_may_destroy_the_node()
  local node = ik.scene():node()
  local treacherous = setmetatable({}, {
    __index = function()
      return node:exists() and node:destroy() or 1
    end,
  })
  support.assert_error("destroyed", node.set_position, node, treacherous)
end

-- A hook stands in for a finalizer, which may run at any allocation. Shrunken hips make the clip be sampled.
function suite.test_a_root_may_be_added_while_the_soles_are_measured()
  local asset = assert(ik.parse((require("lib.biped").walk({ cycles = 1, in_place = true }))))
  local scene, clip = asset.scene, asset:clip(1)
  ik.bake_foot_weights(asset, clip)
  scene:find("Hips"):set_scale(0.5, 0.5, 0.5)
  local player, added = ik.player({ scene = scene, clip = clip }), nil
  debug.sethook(function()
    if debug.getinfo(2, "f").func == clip.sample and debug.getinfo(3, "S").source:find("soles") then
      added = added or scene:add_root()
    end
  end, "c")
  local succeeded, result = pcall(ik.foot_placement, { player = player })
  debug.sethook()
  lu.assertTrue(succeeded, result)
  lu.assertNotNil(added)
end

function suite.test_endless_recursion_through_an_argument_is_an_error()
  local node, endless = ik.scene():node(), {}
  setmetatable(endless, {
    __index = function()
      node:set_position(endless)
    end,
  })
  support.assert_error("position", node.set_position, node, endless)
end

function suite.test_metatables_are_out_of_reach()
  lu.assertEquals(getmetatable(ik.scene()), "limbik.scene")
end

-- Left for the close of the state, where the sanitizers watch.
when_collected(function()
  ik.scene():node({ name = "late" })
end)

support.run(suite)

-- No order of garbage collection may crash the process or leak.
local ik = require("limbik")
local lu = require("luaunit")
local support = require("support")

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
  local megabyte, most = 2 ^ 20, 0
  for _ = 1, 200 do
    ik.buffer(megabyte / 4)
    most = math.max(most, (ik.memory()))
  end
  lu.assertTrue(most < 20 * megabyte, most)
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
  local outcome
  local function abandon()
    local node = ik.scene():node()
    local rig = ik.rig({ scene = node:scene(), steps = { collect, collect } })
    when_collected(function()
      outcome = { pcall(rig.update, rig, 0) }
    end)
  end
  abandon()
  collect()
  lu.assertStrContains(tostring(outcome[2]), "collected")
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

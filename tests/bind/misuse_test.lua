-- Calls the whole module at random, as a careless script would. Nothing may crash or hang, poses stay finite, errors
-- are the module's own, and a refused call changes no pose. For longer runs, set LIMBIK_MISUSE_SEED (the first) and
-- LIMBIK_MISUSE_SEEDS (how many); LIMBIK_MISUSE_TRACE=1 prints each call before it is made.
local calls = require("tests.support.careless.calls")
local definitions = require("tests.support.definitions")
local ik = require("limbik")
local lu = require("luaunit")
local native = require("limbik.native")
local new_world = require("tests.support.careless.world")
local support = require("tests.support")

local suite = support.suite()

-- With the compiler on, LuaJIT 2.1.0-beta3 can spin in its trace exits after collectgarbage runs in a finalizer.
if package.loaded.jit then
  package.loaded.jit.off()
end

local FIRST_SEED = tonumber(os.getenv("LIMBIK_MISUSE_SEED")) or 1
local SEEDS = tonumber(os.getenv("LIMBIK_MISUSE_SEEDS")) or 20
local TRACE = os.getenv("LIMBIK_MISUSE_TRACE")
local CALLS_A_SEED = 400

local function set_of(words)
  local set = {}
  for word in words:gmatch("%S+") do
    set[word] = true
  end
  return set
end

-- Random paths would be written to, and limbik.testing has a suite of its own.
local LEFT_OUT = set_of("ik.load asset:save motion:time motion:position ik.love_model love_model:draw")
-- These stop at the step or the leg that fails, after those before it have been posed.
local PARTIAL =
  set_of("rig:update crowd:update walker:update walker:teleport ik.record ik.view ik.svg.pose ik.svg.strip")
local SLOW = set_of("ik.view ik.svg.pose ik.svg.strip ik.svg.curves ik.remove_foot_sliding")
local FREQUENT =
  set_of([[rig:update crowd:update walker:update foot_placement:update player:update chain:solve aim:solve
  tree:solve twist:solve node:set_scale node:set_position node:set_limit]])
-- What an error says when the module tripped over an argument that it should have checked.
local SLIPS = { "attempt to [^y]", "bad argument", "stack overflow", "not enough memory" }
-- A line of the module's own Lua. The checkout's folder may be named limbik too, so the files are matched by name.
for _, path in ipairs(native.resources()) do
  SLIPS[#SLIPS + 1] = "limbik/" .. path:gsub("%p", "%%%0") .. ":%d+:"
end

local names = {}
for name in pairs(calls) do
  for _ = 1, FREQUENT[name] and 24 or SLOW[name] and 1 or 4 do
    names[#names + 1] = name
  end
end
table.sort(names)

local function show(value, depth)
  if type(value) ~= "table" or depth == 0 then
    return (tostring(value):gsub("%c", " "):sub(1, 40))
  end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = #parts < 16 and show(key, 0) .. "=" .. show(item, depth - 1) or nil
  end
  return "{" .. table.concat(parts, " ") .. "}"
end

-- Puts rubbish in place of one value, at any depth.
local function spoil(world, values, depth)
  local keys = {}
  for key in pairs(values) do
    keys[#keys + 1] = key ~= "n" and type(key) ~= "userdata" and key or nil
  end
  table.sort(keys, function(a, b)
    return tostring(a) < tostring(b)
  end)
  local key = world:pick(keys) or 1
  local inner = rawget(values, key)
  if type(inner) == "table" and inner ~= world.pool.bake[1] and not getmetatable(inner) and world:chance(0.8) then
    return depth > 0 and spoil(world, inner, depth - 1)
  end
  values[key] = world:rubbish()
end

local function find_function(name, receiver)
  local owner, method = name:match("(.*):(.*)")
  if owner then
    return (native.methods[owner] or receiver)[method]
  end
  local found = ik
  for word in name:gmatch("%.([%w_]+)") do
    found = found[word]
  end
  return found
end

local function prepare(world, name)
  local arguments, owner = calls[name](world), name:match("(.*):")
  local receiver = owner and world:get(owner)
  if world:chance(2 * world.wildness) then
    spoil(world, arguments, 3)
  end
  if owner then
    for i = arguments.n + 1, 1, -1 do
      arguments[i + 1] = arguments[i]
    end
    arguments[1], arguments.n = world:chance(0.02) and world:rubbish() or receiver, arguments.n + 1
  end
  return find_function(name, receiver), arguments
end

local function poses(world)
  local found = {}
  for _, scene in ipairs(world.pool.scene) do
    found[scene] = scene:transforms(ik.buffer(10 * #scene:nodes())):bytes()
  end
  return found
end

local function is_finite(scene)
  local sum = 0
  for _, number in ipairs(scene:transforms()) do
    sum = sum + number
  end
  return sum - sum == 0
end

local function judge_error(message)
  for _, slip in ipairs(SLIPS) do
    if type(message) == "string" and message:find(slip) then
      return message
    end
  end
  return nil
end

-- A finalizer may make a call of its own even while the poses are being read, so calls are counted after that.
local function judge_poses(world, before, calls_before, refusal)
  local after = poses(world)
  refusal = world.calls == calls_before and refusal
  for scene, bytes in pairs(after) do
    if bytes ~= before[scene] and not is_finite(scene) then
      world.is_broken = true
      return "left a pose that is not finite"
    elseif refusal and before[scene] and bytes ~= before[scene] then
      return "changed a pose, though it failed with " .. refusal
    end
  end
  return nil
end

local function call_once(world, report)
  world.calls = world.calls + 1
  local name = world:pick(world:chance(0.5) and names or world.favourites)
  local is_ready, call, arguments = pcall(prepare, world, name)
  if not is_ready then -- making a leg's chain may be refused
    return report(name, judge_error(call))
  end
  if TRACE then
    io.stderr:write(("  "):rep(world.depth), name, " ", show(arguments, 4), "\n")
  end
  local calls_before = world.calls
  local before, thread =
    poses(world), coroutine.create(function()
      return call(support.unpack(arguments, 1, arguments.n))
    end)
  world.depth = world.depth + 1
  local succeeded, result = coroutine.resume(thread)
  world.depth = world.depth - 1
  local must_stay = not (succeeded or PARTIAL[name])
  local fault = not world.is_broken and judge_poses(world, before, calls_before, must_stay and tostring(result))
  report(name, fault or not succeeded and judge_error(result))
  if succeeded then
    world:keep(result, name == "ik.bake_job" and "bake_job" or nil)
  end
  return succeeded and name
end

-- A finalizer can run in the middle of any call that allocates.
local function leave_finalizer(world)
  local function finalize()
    return world.depth == 1 and world.reenter()
  end
  local newproxy = rawget(_G, "newproxy")
  if newproxy then
    getmetatable(newproxy(true)).__gc = finalize
  else
    setmetatable({}, { __gc = finalize })
  end
end

local function run_seed(seed, faults, worked)
  local world, count = new_world(seed), 0
  local function report(name, fault)
    local text = fault and name .. ": " .. fault
    if fault and not faults[text] then
      faults[text], faults[#faults + 1] = true, ("seed %d, call %d, %s"):format(seed, count, text)
    end
  end
  function world.reenter()
    call_once(world, report)
  end
  if TRACE then
    io.stderr:write("seed ", seed, "\n")
  end
  world.wildness = world:pick({ 0.03, 0.1, 0.25, 0.4 })
  -- Some faults need the same few calls to meet many times.
  world.favourites = { "rig:update", "node:set_scale" }
  for i = 3, 12 do
    world.favourites[i] = world:pick(names)
  end
  while count < CALLS_A_SEED and not world.is_broken do
    count = count + 1
    worked[call_once(world, report) or ""] = true
    if world:chance(0.05) then
      leave_finalizer(world)
    elseif world:chance(0.01) then
      collectgarbage()
    end
  end
end

local function largest_gap(a, b)
  local largest = 0
  for i = 1, #a do
    local gap = math.abs(a[i] - b[i])
    largest = gap == gap and math.max(largest, gap) or math.huge
  end
  return largest
end

-- Walks for a few steps, except with a walker, which would come back at another point in its gait.
local function settle(world, pose, step)
  local player = world:get("player")
  local rig = ik.rig({ steps = { player, step } })
  player:set({ time = 0, speed = step == world:get("walker") and 0 or 1 })
  for _ = 1, 70 do
    world.scene:restore_pose(pose)
    rig:update(0.04)
  end
  return world.scene:world_matrices()
end

local function upset(world, step)
  local rig = ik.rig({ steps = { step } })
  for _ = 1, 6 do
    world.wildness = 0.7
    local node, vector, dt = world:pick(world.nodes), world:numbers(3), math.abs(world:number(0, 0.1))
    node = world:chance(0.4) and world:pick({ world.joints.root, world.joints.Hips, world.joints.handle }) or node
    world.wildness = 0
    node[world:pick({ "set_scale", "set_position" })](node, vector)
    pcall(rig.update, rig, dt)
  end
end

function suite.test_every_function_is_tried()
  for name in pairs(definitions.functions) do
    lu.assertTrue(calls[name] ~= nil or LEFT_OUT[name] or name:find("^testing%.") ~= nil, name)
  end
end

function suite.test_only_the_modules_own_lines_count_as_slips()
  lu.assertNil(judge_error("/home/limbik/tests/bind/misuse_test.lua:12: weight must be from 0 to 1"))
  lu.assertNil(judge_error("limbik/tests/bind/misuse_test.lua:12: weight must be from 0 to 1"))
  lu.assertNotNil(judge_error("limbik/options.lua:12: weight must be from 0 to 1"))
end

function suite.test_careless_scripts()
  local faults, worked, refused = {}, {}, {}
  for seed = FIRST_SEED, FIRST_SEED + SEEDS - 1 do
    run_seed(seed, faults, worked)
  end
  lu.assertEquals(table.concat(faults, "\n"), "")
  for name in pairs(calls) do
    refused[#refused + 1] = not worked[name] and name or nil
  end
  -- A run in which little gets past the argument checks shows little.
  lu.assertTrue(SEEDS < 10 or #refused < 10, "never worked: " .. table.concat(refused, " "))
end

-- Some faults need a step's own options, limits and odd transforms to meet, which calls at large seldom bring about.
local function keeps_finite(world, kind)
  local step, set = world:get(kind), kind .. ":set"
  local rig = ik.rig({ steps = { step } })
  local function try(name, receiver)
    local arguments = calls[name](world)
    pcall(find_function(name, receiver), receiver, support.unpack(arguments, 1, arguments.n))
  end
  world.scene:reset()
  for _, node in ipairs(world.nodes) do
    node:set_limit(nil)
    if world:chance(0.4) then
      try("node:set_limit", node)
    end
  end
  for _ = 1, 16 do
    local name = world:pick({ "node:set_scale", "node:set_position", set, set })
    try(name, name == set and step or world:pick(world.nodes))
    pcall(rig.update, rig, world:number(0, 0.1))
  end
  return is_finite(world.scene)
end

function suite.test_each_step_keeps_the_pose_finite()
  local faults = {}
  local kinds =
    "aim avatar chain constraint foot_placement full_body locomotion retargeter spline spring tree twist walker"
  -- In these two a tree's root moves beyond what floats can tell apart, and beyond what they can hold.
  local seeds = { 6486, 14963 }
  for i = 1, SEEDS do
    seeds[#seeds + 1] = FIRST_SEED + i - 1
  end
  for _, seed in ipairs(seeds) do
    local world = new_world(seed)
    world.wildness, world.depth = 0.3, math.huge -- too deep for callbacks to misbehave
    for kind in kinds:gmatch("%S+") do
      faults[#faults + 1] = not keeps_finite(world, kind) and ("seed %d, %s"):format(seed, kind) or nil
    end
  end
  lu.assertEquals(table.concat(faults, "\n"), "")
end

-- Extreme numbers must not linger in what a step remembers.
function suite.test_steps_recover_from_extreme_poses()
  local faults = {}
  for seed = FIRST_SEED, FIRST_SEED + SEEDS - 1 do
    local world = new_world(seed)
    local pose = world.scene:save_pose()
    for _, kind in ipairs({ "foot_placement", "walker", "tree", "chain", "aim", "twist", "spline", "constraint" }) do
      local step = world:get(kind)
      local expected = settle(world, pose, step)
      upset(world, step)
      local was_finite = is_finite(world.scene)
      local succeeded, found = pcall(settle, world, pose, step)
      local gap = succeeded and largest_gap(found, expected)
      -- A foot may stay a tenth of a leg off its home, which turns a straight thigh by up to acos(0.9).
      local allowed = kind == "walker" and 0.45 or 0.05
      if not (was_finite and succeeded and gap < allowed) then
        faults[#faults + 1] = ("seed %d, %s: %s"):format(seed, kind, was_finite and (gap or found) or "not finite")
      end
    end
  end
  lu.assertEquals(table.concat(faults, "\n"), "")
end

support.run(suite)

-- A crowd is checked against twins of its members that are updated in turn on the scalar path.
local characters = require("tests.support.characters")
local ik = require("limbik")
local lu = require("luaunit")
local maths = require("tests.support.maths")
local native = require("limbik.native")
local support = require("tests.support")

local suite = support.suite()
local fails = support.assert_error

-- `build(random)` gives members, their scenes, and optionally a function to call before each frame.
local function assert_as_in_turn(build, options, instruction_set)
  local members, scenes, change = build(support.random(1))
  local twins, twin_scenes, twin_change = build(support.random(1))
  for i, scene in ipairs(scenes) do
    native.set_instruction_set(scene, instruction_set or "avx2")
    native.set_instruction_set(twin_scenes[i], "scalar")
  end
  local crowd = ik.crowd(members, options)
  for frame = 1, 6 do
    if change then
      change(frame)
      twin_change(frame)
    end
    crowd:update(0.1)
    for _, twin in ipairs(twins) do
      if getmetatable(twin) == "limbik.rig" then
        twin:update(0.1)
      else
        twin:solve()
      end
    end
    for i, scene in ipairs(scenes) do
      support.assert_near(
        scene:world_matrices(),
        twin_scenes[i]:world_matrices(),
        0,
        "frame " .. frame .. ", scene " .. i
      )
    end
  end
end

local function rigs(count)
  return function(random)
    local members, scenes = {}, {}
    for i = 1, count do
      members[i] = characters.rig(random)
      scenes[i] = members[i].scene
    end
    return members, scenes
  end
end

function suite.test_rigs_at_every_width()
  for _, instruction_set in ipairs({ "scalar", "simd4", "avx2" }) do
    assert_as_in_turn(rigs(21), nil, instruction_set)
  end
end

function suite.test_rigs_on_any_number_of_threads()
  for _, threads in ipairs({ 2, 5, "auto" }) do
    assert_as_in_turn(rigs(170), { threads = threads })
  end
end

function suite.test_limited_legs_at_every_width()
  local function legs(random)
    local members, scenes = {}, {}
    for i = 1, 27 do
      scenes[i] = ik.scene()
      local hip, foot = characters.limb(scenes[i]:node(), 2, random)
      hip:set_limit(i % 3 > 0 and { type = "cone", axis = "y", swing = 2, twist_min = -2, twist_max = 2 } or nil)
      foot:parent():set_limit({ type = "hinge", axis = "x", min = random(-0.5, 0.3), max = 2.4 })
      members[i] = ik.chain({ root = hip, tip = foot, pole = i % 2 == 0 and { 0, 0, 5 } or nil, soft = i % 4 * 0.05 })
    end
    return members,
      scenes,
      function(frame)
        for i, chain in ipairs(members) do
          chain:set_target(math.sin(i + frame / 20), 1 + math.cos(i), math.floor(frame / 4))
        end
      end
  end
  for _, instruction_set in ipairs({ "simd4", "avx2" }) do
    assert_as_in_turn(legs, nil, instruction_set)
  end
end

-- Limbs hang from one another and reach for one another, in no order, and are rewired as they go.
function suite.test_tangled_chains_of_one_scene()
  assert_as_in_turn(function(random)
    local scene, chains = ik.scene(), {}
    local anchors = { scene:node() }
    local function any(list)
      return list[math.floor(random(1, #list + 1))]
    end
    local limbs = {}
    for i = 1, 90 do
      limbs[i] = { characters.limb(random() < 0.6 and anchors[1] or any(anchors), any({ 2, 2, 3, 8 }), random) }
      anchors[i + 1] = limbs[i][2]
    end
    local function target_for(root)
      local node = any(anchors)
      local above = node
      while above and above ~= root do
        above = above:parent()
      end
      return not above and random() < 0.5 and node or maths.random_direction(random)
    end
    local roots = {}
    for i = 1, 120 do
      local limb = any(limbs)
      roots[i] = limb[1]
      chains[i] = ik.chain({ root = limb[1], tip = limb[2], target = target_for(limb[1]), weight = any({ 1, 1, 0.5 }) })
    end
    chains[#chains + 1] = chains[1]
    return chains,
      { scene },
      function(frame)
        anchors[1]:set_position(0.1 * frame, 0, 0)
        for i = 1, frame % 2 * #roots, 3 do
          chains[i]:set({ target = target_for(roots[i]) })
        end
      end
  end)
end

function suite.test_a_lua_step_sees_and_rewires_other_members_in_turn()
  assert_as_in_turn(function(random)
    local members, scenes = rigs(60)(random)
    for i = 20, 40, 20 do
      members[i]:add(function()
        local before, after = scenes[i - 1]:nodes(), members[i + 1]
        after.scene:find("body"):set_position(before[#before - 1]:world_position())
        after:add(random() < 0.5 and after:steps()[2] or function(rig)
          rig.scene:find("body"):rotate(0, 1, 0, 0.1)
        end)
      end)
    end
    return members, scenes
  end, { threads = 2 })
end

function suite.test_lua_steps_run_on_the_calling_coroutine()
  local members, seen = rigs(70)(support.random(2)), {}
  members[35]:add(function()
    seen[#seen + 1] = coroutine.running()
  end)
  local crowd = ik.crowd(members, { threads = 3 })
  local routine = coroutine.create(function()
    crowd:update(0.1)
  end)
  lu.assertTrue(coroutine.resume(routine))
  lu.assertEquals(seen, { routine })
end

function suite.test_the_first_failing_member_is_named_and_can_be_removed()
  local members, scenes = rigs(70)(support.random(3))
  local crowd = ik.crowd(members, { threads = 2 })
  crowd:update(0.1)
  for _, i in ipairs({ 66, 9 }) do
    scenes[i]:nodes()[3]:destroy()
  end
  lu.assertErrorMsgMatches(".*member 9: step 3: .*destroyed.*", crowd.update, crowd, 0.1)
  crowd:remove(members[9])
  fails("member 65", crowd.update, crowd, 0.1)
  crowd:remove(members[66])
  local player = members[70]:steps()[1]
  local before = player:time()
  crowd:update(0.01)
  lu.assertNotEquals(player:time(), before)
  lu.assertEquals(#crowd:members(), 68)
end

function suite.test_mistakes_are_named()
  local rig, crowd = ik.rig({ scene = ik.scene() }), ik.crowd({})
  crowd:update(0)
  fails("members[2] must be a rig or a step", ik.crowd, { rig, ik.scene() })
  fails("threads must be a whole number from 1 to 256", ik.crowd, {}, { threads = 0 })
  fails("did you mean 'threads'", ik.crowd, {}, { thread = 2 })
  fails("dt must be a finite number", crowd.update, crowd, 0 / 0)
  crowd:add(rig):add(function()
    crowd:remove(rig)
  end)
  fails("in the middle of an update", crowd.update, crowd, 0)
  lu.assertEquals(crowd:members(), { rig })
end

function suite.test_members_keep_their_order_as_they_come_and_go()
  local random, ran, pool = support.random(5), {}, {}
  local function pick(list)
    return math.floor(random(1, #list + 1))
  end
  for i = 1, 12 do
    pool[i] = ik.rig({ scene = ik.scene() })
    pool[i]:add(function(rig)
      ran[#ran + 1] = rig
    end)
  end
  -- Both crowds draw on the same rigs, and may hold one several times.
  local crowds, lists = { ik.crowd({}), ik.crowd({}) }, { {}, {} }
  for turn = 1, 2000 do
    local which = pick(crowds)
    local crowd, list = crowds[which], lists[which]
    if random(0, 16) < #list then
      local rig, first = list[pick(list)], 1
      while list[first] ~= rig do
        first = first + 1
      end
      crowd:remove(table.remove(list, first))
    else
      list[#list + 1] = crowd:add(pool[pick(pool)])
    end
    if turn % 10 == 0 then
      ran = {}
      crowd:update(0)
      local members = crowd:members()
      lu.assertEquals({ #ran, #members }, { #list, #list })
      for i, rig in ipairs(list) do
        lu.assertTrue(ran[i] == rig and members[i] == rig)
      end
    end
  end
end

local function thread_count()
  local file = io.open("/proc/self/status")
  lu.skipIf(not file, "threads are counted through /proc")
  local count = file:read("*a"):match("Threads:%s*(%d+)")
  file:close()
  return tonumber(count)
end

function suite.test_threads_end_when_asked_and_do_not_pile_up()
  collectgarbage()
  collectgarbage()
  local before, most = thread_count(), 0
  local crowd = ik.crowd({}, { threads = 2 })
  crowd:set({ threads = 9 })
  lu.assertTrue(thread_count() >= before + 8)
  crowd:set({ threads = 1 })
  -- The system may go on counting a thread for a moment after it has been joined.
  lu.assertTrue(thread_count() < before + 4)
  for _ = 1, 100 do
    ik.crowd({}, { threads = 4 })
    most = math.max(most, thread_count())
  end
  lu.assertTrue(most < before + 60, most)
end

function suite.test_an_update_makes_no_garbage()
  local members = rigs(70)(support.random(4))
  members[30]:add(function() end)
  local crowd = ik.crowd(members, { threads = 2 })
  support.assert_no_garbage(function()
    crowd:update(1 / 60)
  end)
end

support.run(suite)

-- A spring against closed forms, and its options.
local ik = require("limbik")
local lu = require("luaunit")
local maths = require("tests.support.maths")
local strands = require("tests.support.strands")
local support = require("tests.support")

local suite = support.suite()
local near, fails, run, points = support.assert_near, support.assert_error, strands.run, strands.points
local DOWN, X, G = { 0, -1, 0 }, { 1, 0, 0 }, 9.81

local function spring_of(bones, reach, options)
  local joints, base = strands.straight(bones, reach)
  options.root = joints[1]
  return ik.spring(options), joints, base
end

local function tip(joints)
  return maths.world_point(joints[#joints])
end

-- Pushes a hanging spring aside and lets go. Gives the first period, the rate of decay and the mean period.
local function swing(bones, options, push, rate)
  local damping = options.damping or 0
  options.damping, options.wind = 4, { push, 0, 0 }
  local spring, joints = spring_of(bones, DOWN, options)
  run(spring, 6, 60)
  spring:set({ damping = damping, wind = { 0, 0, 0 } })
  local last, crossings, speeds = tip(joints)[1], {}, {}
  for frame = 1, 9 * rate do
    spring:update(1 / rate)
    local x = tip(joints)[1]
    if last > 0 and x <= 0 then
      crossings[#crossings + 1], speeds[#speeds + 1] = (frame - 1 + last / (last - x)) / rate, last - x
    end
    last = x
  end
  local time = crossings[#crossings] - crossings[1]
  return crossings[2] - crossings[1], math.log(speeds[1] / speeds[#speeds]) / time, time / (#crossings - 1)
end

function suite.test_a_pendulum_has_its_period_at_any_frame_rate()
  for _, rate in ipairs({ 30, 47, 240 }) do
    near({ (swing(1, { stiffness = 0, gravity = { 0, -G, 0 } }, 0.2, rate)) }, { 2 * math.pi / math.sqrt(G) }, 0.002)
  end
end

function suite.test_a_wide_swing_is_slower_by_the_elliptic_integral()
  local a, b = 1, math.cos(math.pi / 8) -- from 45 degrees, by the arithmetic-geometric mean
  for _ = 1, 5 do
    a, b = (a + b) / 2, math.sqrt(a * b)
  end
  near({ (swing(1, { stiffness = 0, gravity = { 0, -G, 0 } }, G, 60)) }, { 2 * math.pi / math.sqrt(G) / a }, 0.015)
end

function suite.test_a_hanging_chain_has_bernoullis_period()
  local first_zero_of_j0 = 2.404826
  local _, _, period = swing(24, { stiffness = 0, gravity = { 0, -G, 0 } }, 0.2, 60)
  near({ period }, { 4 * math.pi / (first_zero_of_j0 * math.sqrt(G)) }, 0.01)
end

function suite.test_stiffness_is_the_frequency_and_damping_the_decay_for_any_number_of_bones()
  for _, bones in ipairs({ 1, 3, 20 }) do
    near({ select(3, swing(bones, { stiffness = 1.25 }, 0.3, 60)) }, { 0.8 }, 0.004)
  end
  near({ (select(2, swing(1, { stiffness = 0.5, damping = 0.4 }, 1, 60))) }, { 0.4 }, 0.03)
end

function suite.test_a_tied_rope_hangs_in_a_catenary()
  local function sinh(x)
    return (math.exp(x) - math.exp(-x)) / 2
  end
  for _, span in ipairs({ 0.4, 0.7, 0.98 }) do
    local spring, joints = spring_of(40, X, { stiffness = 0, gravity = { 0, -G, 0 }, target = { span, 0, 0 } })
    run(spring, 10, 60)
    local low, high = 0.01, 10
    for _ = 1, 50 do
      local a = (low + high) / 2
      low, high = 2 * a * sinh(span / (2 * a)) > 1 and a or low, 2 * a * sinh(span / (2 * a)) > 1 and high or a
    end
    for i, point in ipairs(points(joints)) do
      local arc = (i - 1) / 40 - 0.5
      local x = span / 2 + low * math.log(arc / low + math.sqrt(1 + (arc / low) ^ 2))
      near(point, { x, math.sqrt(low ^ 2 + arc ^ 2) - math.sqrt(low ^ 2 + 0.25), 0 }, 0.001)
    end
  end
end

function suite.test_a_tied_end_follows_its_node_and_points_at_one_out_of_reach()
  local spring, joints, base = spring_of(12, X, { stiffness = 0, gravity = { 0, -G, 0 } })
  local hand = base:scene():node({ position = { 0.7, 0, 0 } })
  spring:set({ target = hand })
  run(spring, 2, 60)
  run(spring, 2, 144, function(time)
    near(tip(joints), { hand:position() }, 0.003)
    hand:set_position(0.7, 0.1 * (1 - math.cos(4 * time)), 0)
  end)
  hand:set_position(0, 0, 3)
  run(spring, 4, 60)
  near(tip(joints), { 0, 0, 1 }, 0.003)
end

function suite.test_each_bone_of_a_rope_lies_along_the_load_below_it()
  local options = { stiffness = 0, gravity = { 0, -G, 0 }, wind = { { 0, 0, 0 }, { 0, 0, 12 } } }
  local spring, joints = spring_of(7, X, options)
  run(spring, 12, 60)
  local found, load = points(joints), { 0, 0, 0 }
  for i = 7, 1, -1 do
    load = maths.add(load, maths.scale({ 0, -G, 2 * (i - 1) }, i == 7 and 0.5 or 1))
    near(maths.unit(maths.sub(found[i + 1], found[i])), maths.unit(load), 0.002)
  end
end

function suite.test_drag_trails_a_travelling_rope_and_center_hides_the_travel()
  local spring, joints, base = spring_of(5, DOWN, { stiffness = 0, gravity = { 0, -G, 0 }, drag = 1.5 })
  local function travel(time)
    base:set_position(2 * time, 0, 0)
  end
  run(spring, 8, 60, travel)
  near(maths.sub(tip(joints), { 16, 0, 0 }), maths.unit({ -2 * 1.5 * 2, -G, 0 }), 0.002)
  spring:set({ center = base })
  spring:reset()
  for frame = 1, 60 do
    base:set_position(math.sin(frame / 7), 0, 0)
    base:set_rotation(maths.axis_angle(DOWN, frame / 7))
    spring:update(1 / 60)
    near(tip(joints), maths.add({ base:position() }, DOWN), 1e-4)
  end
end

function suite.test_it_follows_the_animated_pose_and_never_its_own_output()
  local spring, joints = spring_of(4, X, { gravity = { 0, -30, 0 } })
  run(spring, 1, 60)
  local sagged = points(joints)
  lu.assertTrue(sagged[5][2] < -0.1)
  for _ = 1, 5 do
    spring:update(0)
  end
  lu.assertEquals(points(joints), sagged)
  spring:set({ gravity = { 0, 0, 0 } })
  joints[3]:set_rotation(maths.axis_angle({ 0, 0, 1 }, math.pi / 2))
  run(spring, 6, 60)
  near(tip(joints), { 0.5, 0.5, 0 }, 1e-4)
end

function suite.test_weight_is_a_share_of_each_turn()
  local spring, joints = spring_of(1, X, { stiffness = 0, gravity = { 0, -G, 0 }, weight = 0.5 })
  run(spring, 10, 60)
  near(tip(joints), maths.unit({ 1, -1, 0 }), 0.002)
  spring:set({ weight = 0 })
  spring:update(1 / 60)
  lu.assertEquals({ joints[1]:rotation() }, { 0, 0, 0, 1 })
end

function suite.test_a_subtree_swings_every_branch_but_not_its_forks()
  local trunk = strands.straight(2, X)
  local scene, leaves = trunk[1]:scene(), {}
  for i = 1, 3 do
    local branch = scene:node({ parent = trunk[3], position = { 0, 0, 0.1 * i } })
    leaves[i] = scene:node({ parent = branch, position = { 0.2 * i, 0, 0 } })
  end
  local spring = ik.spring({ root = trunk[1], stiffness = 0, gravity = { 0, -G, 0 } })
  near({ spring:length() }, { 1.9 })
  run(spring, 10, 60)
  lu.assertEquals({ trunk[3]:rotation() }, { 0, 0, 0, 1 })
  for i, leaf in ipairs(leaves) do
    near(maths.world_point(leaf), { 0, -1 - 0.2 * i, 0.1 * i }, 0.002)
  end
end

function suite.test_extend_turns_the_last_joint_and_a_list_skips_nodes()
  local joints = strands.straight(3, X)
  joints[2]:set_rotation(maths.axis_angle({ 0, 0, 1 }, math.pi / 2))
  local bent, listed = { joints[2]:rotation() }, { joints[1], joints[3], joints[4] }
  local spring = ik.spring({ joints = listed, extend = 1.5, stiffness = 0, gravity = { 0, -G, 0 } })
  run(spring, 10, 60)
  lu.assertEquals({ joints[2]:rotation() }, bent)
  near(maths.world_point(joints[4], { 0.5, 0, 0 }), { 0, -(math.sqrt(2) + 1) / 3 - 0.5, 0 }, 0.002)
end

function suite.test_bones_without_length_and_a_scale_of_zero_are_harmless()
  local joints, base = strands.straight(4, X)
  joints[2]:set_position(0, 0, 0)
  joints[4]:set_position(0, 0, 0)
  local spring = ik.spring({ root = joints[1], stiffness = 0, gravity = { 0, -G, 0 } })
  base:set_scale(0, 0, 0)
  run(spring, 0.1, 60)
  base:set_scale(1, 1, 1)
  run(spring, 10, 60)
  near(tip(joints), { 0, -0.5, 0 }, 0.002)
end

function suite.test_a_force_that_overflows_leaves_the_pose_even_if_the_last_joint_has_a_limit()
  local spring, joints = spring_of(3, X, { gravity = { 0, 0, 3e38 } })
  joints[3]:set_limit({ type = "hinge", axis = "z", min = -1, max = 1 })
  run(spring, 0.1, 60)
  near(tip(joints), X, 1e-6)
end

function suite.test_a_rope_lies_on_every_kind_of_ground()
  local function height(x)
    return -0.3 - 0.5 * x
  end
  local field = { heights = { height(-2), height(2), height(-2), height(2) }, columns = 2 }
  field.spacing, field.origin = 4, { -2, 0, -2 }
  local function cast(x, _, z)
    return x, height(x), z, { 0.5, 1, 0 }
  end
  local plane = ik.ground.plane(-0.3, { normal = { 0.5, 1, 0 } })
  for _, ground in ipairs({ plane, ik.ground.heightfield(field), ik.ground.height(height), ik.ground.raycast(cast) }) do
    local spring, joints = spring_of(10, X, { stiffness = 0, gravity = { 0, -G, 0 }, radius = 0.04, ground = ground })
    run(spring, 8, 60)
    for i = 6, 11 do
      local point = maths.world_point(joints[i])
      near({ (point[2] - height(point[1])) / math.sqrt(1.25) }, { 0.04 }, 0.0015)
    end
  end
end

function suite.test_a_capsule_between_two_nodes_holds_a_bone_up()
  local joints, base = strands.straight(1, X)
  local scene = base:scene()
  local from = scene:node({ position = { 0.8, -0.6, -1 }, scale = { 2, 2, 2 } })
  local collider = { node = from, tail = scene:node({ position = { 0.8, -0.6, 1 } }), radius = 0.1 }
  local spring = ik.spring({ root = joints[1], stiffness = 0, gravity = { 0, -G, 0 }, colliders = { collider } })
  run(spring, 5, 60)
  local angle = math.asin(0.6) - 2 * math.asin(0.1)
  near(tip(joints), { math.cos(angle), -math.sin(angle), 0 }, 0.002)
  local _, with = ik.debug_lines(spring)
  local _, without = ik.debug_lines(spring, nil, { targets = false })
  lu.assertTrue(with > without and without > 0)
end

function suite.test_mistakes_are_named_and_change_nothing()
  local spring, joints, base = spring_of(3, X, { gravity = { 0, -G, 0 } })
  local twin, twin_joints = spring_of(3, X, { gravity = { 0, -G, 0 } })
  for message, changes in pairs({
    ["stiffness must be from 0 to 100, got -1"] = { stiffness = { 1, -1 } },
    ["damping must be a finite number"] = { damping = 0 / 0 },
    ["wind"] = { wind = { 0, 0 / 0, 0 } },
    ["got an empty list"] = { drag = {} },
    ["radius must be 0 or more"] = { colliders = { { node = base, radius = -1 } } },
    ["a collider's node 'joint 2' is node 'joint 1' or lies below it"] = {
      colliders = { { node = joints[2], radius = 1 } },
    },
    ["target 'joint 4' is node"] = { target = joints[4] },
    ["center 'joint 1' is node"] = { center = joints[1] },
    ["cannot be changed"] = { tip = joints[2] },
  }) do
    changes.gravity = X
    fails(message, spring.set, spring, changes)
  end
  fails("dt must be", spring.update, spring, -1)
  fails("tip 'base' is not below 'joint 1'", ik.spring, { root = joints[1], tip = base })
  fails("no bone to swing from 'joint 4'", ik.spring, { root = joints[4] })
  fails("root, the first joint", ik.spring, {})

  local ball = base:scene():node({ position = { 9, 9, 9 } })
  spring:set({ colliders = { { node = ball, radius = 1 } } })
  ball:destroy()
  fails("a collider's node has been destroyed", spring.update, spring, 0.01)
  spring:set({ colliders = {}, ground = ik.ground.height(function()
    spring:update(0.01)
  end) })
  fails("in the middle of an update", spring.update, spring, 0.01)
  spring:set({ ground = false })
  run(spring, 0.2, 60)
  run(twin, 0.2, 60)
  lu.assertEquals(points(joints), points(twin_joints))
  joints[3]:set_parent(base)
  fails("'joint 3' has another parent", spring.update, spring, 0.01)
end

function suite.test_clones_and_saved_states_go_on_alike_and_frames_allocate_nothing()
  local spring, joints, base = spring_of(5, X, { gravity = { 0, -40, 0 }, ground = ik.ground.plane(-0.3) })
  spring:set({ colliders = { { node = base, offset = { 0.6, -0.3, 0.05 }, radius = 0.2 } } })
  local rig = ik.rig({ steps = { spring } })
  run(rig, 0.1, 70)
  local state, copy = rig:save_state(), rig:clone()
  run(rig, 0.3, 70)
  local expected = points(joints)
  run(copy, 0.3, 70)
  lu.assertEquals(maths.world_point(copy.scene:find("joint 6")), expected[6])
  spring:set({ stiffness = 9, colliders = { { node = base, radius = 0.1 }, { node = base, radius = 0.3 } } })
  rig:restore_state(state)
  run(rig, 0.3, 70)
  lu.assertEquals(points(joints), expected)
  local gust = { wind = { 0, 0, 0 } }
  support.assert_no_garbage(function(frame)
    gust.wind[3] = frame
    spring:set(gust)
    rig:update(1 / 60)
  end)
end

support.run(suite)

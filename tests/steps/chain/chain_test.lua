local chains = require("tests.support.chains")
local ik = require("limbik")
local lu = require("luaunit")
local maths = require("tests.support.maths")
local support = require("tests.support")

local suite = support.suite()
local X, Y, Z = chains.X, chains.Y, chains.Z
local below, near = chains.assert_below, support.assert_near

local IDENTITY = { 0, 0, 0, 1 }

local function turns_from_rest(nodes)
  local turns = {}
  for i, q in ipairs(chains.rotations(nodes)) do
    turns[i] = maths.turn(q, IDENTITY)
  end
  return turns
end

function suite.test_targets_in_every_form()
  local nodes, scene = chains.build({ 1, 1 })
  local chain = chains.over(nodes, { target = { 0, 1, 1 } })
  for _, target in ipairs({
    { 1, 1, 0 },
    { x = 1, y = 1, z = 0 },
    ik.vec3(1, 1, 0),
    scene:node({ position = { 1, 1, 0 } }),
  }) do
    lu.assertTrue(chain:solve(target))
    near(chains.tip(nodes), { 1, 1, 0 })
    chain:solve()
    near(chains.tip(nodes), { 0, 1, 1 })
  end
  chain:set_target(0, 0, 3)
  lu.assertEquals({ chain:solve() }, { chain:result() })
  lu.assertEquals({ chain:target(), chain:joints(), chain:pole() }, { { 0, 0, 3 }, nodes })
  near({ chain:length() }, { 2 })
  chain:set({ target = false })
  support.assert_error("has no target", chain.solve, chain)
end

function suite.test_the_solvers_differ()
  local middles = {}
  for i, solver in ipairs(chains.SOLVERS) do
    local nodes = chains.build(chains.repeated(1, 8))
    chains.over(nodes, { solver = solver }):solve(3, 5, 2)
    middles[i] = maths.world_point(nodes[6])
    for j = 1, i - 1 do
      lu.assertTrue(maths.distance(middles[i], middles[j]) > 0.02, solver)
    end
  end
end

function suite.test_a_pose_on_target_is_left_alone()
  local random = support.random(1)
  for round = 1, 60 do
    local count = round % 3 + 2
    local rotations = { maths.random_rotation(random), maths.axis_angle(X, random(0.05, 2)) }
    local limits = round % 5 == 0 and { nil, chains.hinge(X, -1, 1) } or nil
    local nodes = chains.build(chains.repeated(1, count), { rotations = rotations, limits = limits })
    local pole = round % 2 == 0 and count == 2 and maths.world_point(nodes[2]) or nil
    local before, chain =
      chains.rotations(nodes), chains.over(nodes, { solver = chains.SOLVERS[round % 4 + 1], pole = pole })
    local reached, _, iterations = chain:solve(chains.tip(nodes))
    lu.assertEquals({ reached, iterations, chains.rotations(nodes) }, { true, 0, before }, "round " .. round)
  end
end

function suite.test_weight_takes_its_share_of_each_turn_and_stays_there()
  for _, options in ipairs({ {}, { solver = "dls" }, { start = "rest" } }) do
    local nodes = chains.build({ 1, 1, 1 })
    local chain = chains.over(nodes, options)
    chain:solve(1, 1, 1)
    local whole = turns_from_rest(nodes)
    chain:set({ weight = 0.25 })
    for _ = 1, 5 do
      local reached, distance = chain:solve(1, 1, 1)
      near(turns_from_rest(nodes), { whole[1] / 4, whole[2] / 4, whole[3] / 4, 0 })
      lu.assertFalse(reached)
      near({ distance }, { maths.distance(chains.tip(nodes), { 1, 1, 1 }) })
    end
  end
end

function suite.test_start_modes()
  local function elbow_side(start)
    local nodes = chains.build({ 1, 1 }, { rotations = { nil, maths.axis_angle(X, 1) } })
    local chain = chains.over(nodes, { start = start })
    nodes[2]:set_rotation(maths.axis_angle(X, -1))
    chain:solve(0, 1.5, 0)
    return maths.world_point(nodes[2])[3]
  end
  near({ elbow_side("input"), elbow_side("last"), elbow_side("rest") }, { 0.66144, 0.66144, -0.66144 })

  local nodes = chains.build({ 1, 1 })
  local chain = chains.over(nodes, { start = "last", weight = 0.5 })
  lu.assertFalse(chain:solve(1, 1, 0))
  for _ = 1, 30 do
    chain:solve(1, 1, 0)
  end
  near(chains.tip(nodes), { 1, 1, 0 }, 2e-4)
end

function suite.test_rotation_weight_takes_its_share_and_lets_go()
  for _, scale in ipairs({ { 1, 1, 1 }, { -1, 1, 1 }, { 2, -1, 0.5 } }) do
    local nodes, scene = chains.build({ 1, 1 }, { parent = { scale = scale } })
    local target = scene:node({ position = { 0.5, 1, 0.5 }, rotation = maths.axis_angle({ 1, 2, 3 }, 1) })
    local chain = chains.over(nodes, { target = target })
    local function miss(share)
      chain:set({ rotation_weight = share })
      lu.assertTrue(chain:solve())
      return maths.turn({ nodes[3]:world_rotation() }, { target:rotation() })
    end
    local whole = miss(0)
    near({ miss(1), miss(0.25), miss(0.25), miss(0) }, { 0, 0.75 * whole, 0.75 * whole, whole })
  end
end

function suite.test_a_pole_draws_a_chain_of_any_length_to_its_side()
  local random = support.random(2)
  for round = 1, 80 do
    local count = math.floor(random(2, 12))
    local bend = maths.axis_angle(maths.random_direction(random), round % 3 == 0 and 0 or 0.1)
    local shape =
      { rotations = chains.repeated(bend, count), parent = { scale = { round % 5 == 0 and -1 or 1, 1, 1 } } }
    local nodes = chains.build(chains.repeated(1, count), shape)
    local line, pole = maths.random_direction(random), maths.random_direction(random)
    local options = { solver = chains.SOLVERS[round % 4 + 1], pole = pole }
    options.stiffness = round % 7 == 0 and chains.repeated(0.3, count) or nil
    lu.assertTrue(chains.over(nodes, options):solve(maths.scale(line, count * random(0.3, 0.95))))
    local centre = { 0, 0, 0 }
    for _, point in ipairs(chains.points(nodes)) do
      centre = maths.add(centre, point)
    end
    below(maths.angle(maths.cross(line, centre), maths.cross(line, pole)), 2e-3, "round " .. round)
  end
end

function suite.test_twist_turns_the_limb_about_its_line()
  for _, limits in ipairs({ {}, { nil, chains.hinge(X, 0, 3) } }) do
    local nodes = chains.build({ 1, 1 }, { limits = limits })
    local chain = chains.over(nodes, { pole = Z, twist = math.pi / 2 })
    chain:solve(0, 1.5, 0)
    chain:solve(0, 1.5, 0)
    near(maths.world_point(nodes[2]), { 0.66144, 0.75, 0 }, 2e-4)
  end
end

function suite.test_soft_reach_takes_the_snap_out_of_the_knee()
  for _, solver in ipairs({ "two_bone", "dls" }) do
    local function knee_gain(soft)
      local nodes = chains.build({ 1, 1 })
      local chain = chains.over(nodes, { solver = solver, soft = soft, pole = X })
      lu.assertTrue(chain:solve(0, 1.59, 0))
      return chains.follow_path(chain, nodes, 1000, function(t)
        return { 0, 1.5 + t, 0 }
      end)
    end
    lu.assertTrue(knee_gain(0) > 10)
    below(knee_gain(0.2), 1.01)
  end
end

function suite.test_stretch_does_not_overflow_a_position()
  local scene = ik.scene()
  local root = scene:node({ scale = { 1e-38, 1e-38, 1e-38 } })
  local middle = scene:node({ parent = root, position = { 3e38, 0, 0 } })
  local tip = scene:node({ parent = middle, position = { 0, 3e38, 0 } })
  ik.chain({ root = root, tip = tip, stretch = 1 }):solve({ 0, 100, 0 })
  lu.assertTrue(middle:position() < math.huge)
end

function suite.test_stretch_is_bounded_and_undone()
  local nodes = chains.build({ 1, 2 })
  local chain = chains.over(nodes, { stretch = 0.5 })
  local rest = chains.offsets_and_scales(nodes)
  for _ = 1, 3 do
    lu.assertTrue(chain:solve(3.6, 0, 0))
    near(maths.world_point(nodes[2]), { 1.2, 0, 0 }, 1e-3)
  end
  near({ (select(2, chain:solve(10, 0, 0))) }, { 5.5 })
  chain:solve(2, 0, 0)
  lu.assertEquals(chains.offsets_and_scales(nodes), rest)
  chain:set({ soft = 0.1 })
  lu.assertTrue(chain:solve(3, 0, 0))
  lu.assertTrue(maths.turn({ nodes[2]:rotation() }, IDENTITY) > 0.3)
  chain:set({ stretch = 0 })
  chain:solve(10, 0, 0)
  lu.assertEquals(chains.offsets_and_scales(nodes), rest)
end

function suite.test_two_bones_with_helpers()
  local helper = maths.axis_angle(Y, 0.4)
  for _, middle in ipairs({ 3, 2, false }) do
    local nodes = chains.build({ 0.6, 0.4, 0.3, 0.7 }, { rotations = { nil, helper, nil, helper } })
    local before = chains.rotations(nodes)
    local chain = chains.over(nodes, { solver = "two_bone", middle = middle and nodes[middle], pole = Z })
    lu.assertTrue(chain:solve(1.2, 0.9, 0))
    near(chains.tip(nodes), { 1.2, 0.9, 0 }, 2e-4)
    for i = 2, 4 do
      lu.assertEquals(maths.turn({ nodes[i]:rotation() }, before[i]) > 0, i == (middle or 3))
    end
    lu.assertTrue(maths.world_point(nodes[middle or 3])[3] > 0.4)
  end
end

function suite.test_stiff_joints_turn_less()
  for _, solver in ipairs(chains.SOLVERS) do
    for joint = 1, 4 do
      local last = math.huge
      for _, stiffness in ipairs({ 0, 0.6, 0.9, 1 }) do
        local nodes, list = chains.build(chains.repeated(1, 4)), chains.repeated(0, 4)
        list[joint] = stiffness
        lu.assertTrue(chains.over(nodes, { solver = solver, stiffness = list }):solve(1.5, 2, 1.5))
        local turn = turns_from_rest(nodes)[joint]
        lu.assertTrue(turn < last, ("%s, joint %d at %g"):format(solver, joint, stiffness))
        last = turn
      end
      lu.assertEquals(last, 0)
    end
  end
end

function suite.test_nothing_leaves_the_plane()
  local random = support.random(3)
  for round = 1, 24 do
    local turn = round % 2 == 0 and IDENTITY or maths.random_rotation(random)
    local normal, count = maths.rotate(turn, Z), round % 3 + 2
    local limits = round > 16 and { chains.cone(2, 0.3), chains.hinge(Z, -2.5, 2.5) } or nil
    local nodes =
      chains.build(chains.repeated(1, count), { parent = { rotation = turn, scale = { -1, 1, 3 } }, limits = limits })
    local chain = chains.over(nodes, { plane = normal, solver = chains.SOLVERS[round % 4 + 1] })
    chain:set({ start = round % 5 == 0 and "last" or "input" })
    for step = 1, 20 do
      local angle, radius, off = step == 1 and math.pi or random(-4, 4), random(0.1, count), random(-1, 1)
      chain:set({ pole = step % 2 == 0 and maths.random_direction(random) })
      local _, distance = chain:solve(maths.rotate(turn, { radius * math.sin(angle), radius * math.cos(angle), off }))
      for _, q in ipairs(chains.rotations(nodes)) do
        near({ q[1], q[2] }, { 0, 0 }, turn == IDENTITY and 0 or 1e-5)
      end
      if limits then
        chains.assert_legal(nodes, limits)
      else
        near({ distance }, { math.abs(off) }, 4e-4)
      end
    end
  end
end

function suite.test_a_pole_picks_the_side_in_a_plane()
  local nodes = chains.build({ 1, 1 })
  local chain = chains.over(nodes, { plane = Z })
  for _, side in ipairs({ 1, -1, 1 }) do
    chain:set({ pole = { side, 0, 9 } })
    chain:solve(0, 1.5, 0)
    near(maths.world_point(nodes[2]), { 0.66144 * side, 0.75, 0 }, 2e-4)
  end
end

function suite.test_a_target_on_the_chain_itself_is_not_chased()
  local nodes, scene = chains.build({ 1, 1 })
  local chain = chains.over(nodes, { target = scene:node({ parent = nodes[2], position = { 0.5, 0, 0 } }) })
  for _ = 1, 3 do
    chain:solve()
    near(chains.tip(nodes), { 0.5, 1, 0 })
  end
end

function suite.test_bad_input_changes_nothing()
  local nodes, scene = chains.build({ 1, 1, 1 })
  local chain = chains.over(nodes)
  chain:solve(1, 1, 0)
  local before = chains.rotations(nodes)
  local gone = scene:node({})
  gone:destroy()
  support.assert_error("target.y must be a finite number", chain.solve, chain, 0, 0 / 0, 0)
  support.assert_error("target.x must be a finite number", chain.solve, chain, { math.huge, 0, 0 })
  support.assert_error("destroyed", chain.solve, chain, gone)
  support.assert_error("another scene", chain.solve, chain, ik.scene():node({}))
  for message, options in pairs({
    ["weight must be from 0 to 1, got 2"] = { weight = 2 },
    ["did you mean 'fabrik'"] = { solver = "fabric", weight = 0.5 },
    ["did you mean 'iterations'"] = { iteratons = 3 },
    ["iterations must be a whole number"] = { iterations = 0 },
    ["tolerance must be greater than 0"] = { tolerance = -1 },
    ["each of the 3 joints"] = { stiffness = { 0, 0 }, weight = 0.5 },
    ["stiffness must be from 0 to 1"] = { stiffness = { 0, 2, 0 } },
    ["plane must be a normal"] = { plane = { 0, 0, 0 } },
    ["between root and tip"] = { middle = nodes[4] },
    ["cannot be changed"] = { tip = nodes[2] },
    ["stretch must be"] = { stretch = -1 },
  }) do
    support.assert_error(message, chain.set, chain, options)
  end
  support.assert_error("is not below root", ik.chain, { root = nodes[3], tip = nodes[1] })
  support.assert_error("is not below root", ik.chain, { root = nodes[1], tip = nodes[1] })
  support.assert_error("needs a tip", ik.chain, { root = nodes[1] })
  support.assert_error("needs a joint between", ik.chain, { root = nodes[1], tip = nodes[2], solver = "two_bone" })
  lu.assertEquals(chains.rotations(nodes), before)
  lu.assertTrue(chain:solve(0, 1, 1))
end

function suite.test_extreme_values_stay_finite()
  for _, solver in ipairs(chains.SOLVERS) do
    local nodes = chains.build({ 1e-3, 1e-3 }, { parent = {} })
    local chain = chains.over(nodes, { solver = solver, pole = { 0, 3e38, 1e38 } })
    near({ select(2, chain:solve(1e38, 0, 0)) / 1e38 }, { 1 })
    near(chains.tip(nodes), { 2e-3, 0, 0 }, 1e-7)
    local before = chains.rotations(nodes)
    nodes[1]:parent():set_scale(1, 0, 1)
    support.assert_error("scale of zero", chain.solve, chain, 1, 1, 1)
    lu.assertEquals(chains.rotations(nodes), before)
    nodes[1]:parent():set_scale(1, 1, 1)
    nodes[2]:set_scale(0, 0, 0)
    lu.assertTrue(chain:solve(0, 0, 1e-3))
    chains.assert_unit_rotations(nodes)
  end
end

function suite.test_a_refused_solve_neither_restores_nor_unwinds()
  for _, start in ipairs({ "input", "last" }) do
    local nodes = chains.build({ 1, 1, 1 }, { parent = {} })
    local chain = chains.over(nodes, { solver = "fabrik", start = start, pole = nodes[2] })
    chain:solve(1, 1, 1)
    local before = chains.rotations(nodes)
    nodes[1]:parent():set_scale(1, 0, 1)
    support.assert_error("scale of zero", chain.solve, chain, 2, 1, 0)
    lu.assertEquals(chains.rotations(nodes), before)
  end
end

function suite.test_a_changed_hierarchy_is_an_error()
  local nodes, scene = chains.build({ 1, 1, 1 })
  local pole = scene:node({})
  local chain = chains.over(nodes, { pole = pole })
  nodes[3]:set_parent(nodes[1])
  support.assert_error("another parent", chain.solve, chain, 1, 1, 0)
  nodes[3]:set_parent(nodes[2])
  pole:destroy()
  support.assert_error("pole has been destroyed", chain.solve, chain, 1, 1, 0)
  chain:set({ pole = false })
  lu.assertTrue(chain:solve(1, 1, 0))
  nodes[2]:destroy()
  support.assert_error("tip has been destroyed", chain.solve, chain, 1, 1, 0)
  support.assert_error("tip has been destroyed", chain.joints, chain)
end

function suite.test_a_frame_makes_no_garbage()
  for _, rig in ipairs({ { bones = { 1, 1 } }, { bones = chains.repeated(0.02, 100) }, chains.LIMITED.arm }) do
    local nodes, scene = chains.build(rig.bones, rig)
    local target, settings = scene:node({}), { weight = 0.9 }
    local chain = chains.over(nodes, { target = target, rotation_weight = 1 })
    support.assert_no_garbage(function(frame)
      target:set_position(0.3, 0.2, frame / 100)
      chain:set(settings)
      chain:solve()
      chain:solve(0.1, frame / 100, 0)
      nodes[#nodes]:world_position()
    end)
  end
end

function suite.test_lanes_give_the_same_bits_as_one_at_a_time()
  local function build(instruction_set)
    local random, scene, members = support.random(4), ik.scene(), {}
    require("limbik.native").set_instruction_set(scene, instruction_set)
    for i = 1, 150 do
      local count, rotations = ({ 2, 2, 3, 8 })[math.floor(random(1, 5))], {}
      for joint = 1, i % 3 == 0 and 0 or count do
        rotations[joint] = maths.random_rotation(random, 1.5)
      end
      local bones = chains.repeated(1 / count, count)
      bones[1] = i % 17 == 0 and 0 or random(0.2, 1.2)
      local parent = { scale = i % 13 == 0 and { 1, 2, 1 } or nil, rotation = maths.random_rotation(random) }
      members[i] = chains.over(chains.build(bones, { scene = scene, rotations = rotations, parent = parent }), {
        solver = i % 2 == 0 and "auto" or i % 6 == 1 and "ccd" or "fabrik",
        target = scene:node({}),
        pole = random() < 0.4 and maths.random_direction(random) or nil,
        weight = random() < 0.2 and math.max(random(-0.3, 1), 0) or 1,
        rotation_weight = random() < 0.2 and 1 or 0,
        twist = random() < 0.1 and 1 or 0,
        soft = random() < 0.2 and 0.2 or 0,
        start = ({ "input", "rest", "last" })[math.floor(random(1, 4))],
      })
    end
    return members, random
  end
  local function play(instruction_set, in_crowd)
    local members, random = build(instruction_set)
    local crowd, results = ik.crowd(members), {}
    for frame = 1, 4 do
      for i, chain in ipairs(members) do
        if (i + frame) % 4 > 0 then
          chain:target():set_position(maths.scale(maths.random_direction(random), random(0, 1.8)))
        end
        if not in_crowd then
          chain:solve()
        end
      end
      if in_crowd then
        crowd:update(0)
      end
    end
    for i, chain in ipairs(members) do
      results[i] = { chains.rotations(chain:joints()), chain:result() }
    end
    return results
  end
  local expected = play("scalar", false)
  for _, instruction_set in ipairs({ "scalar", "simd4", "avx2" }) do
    for i, result in ipairs(play(instruction_set, true)) do
      lu.assertEquals(result, expected[i], instruction_set .. " " .. i)
    end
  end
end

support.run(suite)

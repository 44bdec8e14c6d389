-- Faults that IK libraries are known for, each on every solver.
local chains = require("tests.support.chains")
local lu = require("luaunit")
local maths = require("tests.support.maths")
local support = require("tests.support")

local suite = support.suite()
local X, Y, Z = chains.X, chains.Y, chains.Z
local below, near = chains.assert_below, support.assert_near

local function for_each_solver(bones, test)
  for _, solver in ipairs({ "auto", "ccd", "fabrik", "dls", #bones == 2 and "two_bone" or nil }) do
    test(function(options, shape)
      local nodes, scene = chains.build(bones, shape)
      local chain = chains.over(nodes, options)
      chain:set({ solver = solver })
      return chain, nodes, scene
    end, solver)
  end
end

function suite.test_target_on_the_chains_own_line()
  for_each_solver({ 1, 1, 1 }, function(make, solver)
    for _, y in ipairs({ 2.5, -2.5 }) do
      local chain, nodes = make()
      local again, same = make()
      lu.assertTrue(chain:solve(0, y, 0) and again:solve(0, y, 0))
      near(chains.tip(nodes), { 0, y, 0 }, 3e-4, solver)
      lu.assertEquals(chains.rotations(nodes), chains.rotations(same))
    end
  end)
  for_each_solver({ 1, 1 }, function(make, solver)
    local chain, nodes = make({ pole = { 0, 0, 5 } })
    lu.assertTrue(chain:solve(0, 1.5, 0))
    near(maths.world_point(nodes[2]), { 0, 0.75, 0.66144 }, 2e-4, solver)
  end)
end

function suite.test_rounding_at_the_edge_of_reach()
  for_each_solver({ 0.3, 0.4 }, function(make, solver)
    local chain, nodes = make()
    for _, edge in ipairs({ { 0.7, 2 ^ -24 }, { 0.1, 2 ^ -27 }, { 0, 0 } }) do
      for steps = -4, 4 do
        for _, direction in ipairs({ X, Y, maths.unit({ 1, -2, 3 }) }) do
          local distance = edge[1] + steps * edge[2]
          local _, short = chain:solve(maths.scale(direction, distance))
          near(
            { maths.length(chains.tip(nodes)), short },
            { math.max(edge[1], 0.1), 0.1 - math.min(edge[1], 0.1) },
            7e-5,
            solver
          )
          chains.assert_unit_rotations(nodes)
        end
      end
    end
  end)
end

function suite.test_out_of_reach_settles()
  for_each_solver({ 1, 1, 1 }, function(make, solver)
    for _, start in ipairs({ "input", "rest", "last" }) do
      local chain, nodes = make({ start = start })
      chain:solve(10, 0, 0)
      local first = chains.rotations(nodes)
      for _ = 1, 300 do
        local reached, distance = chain:solve(10, 0, 0)
        lu.assertFalse(reached)
        near({ distance }, { 7 }, 3e-4, solver)
      end
      near(chains.tip(nodes), { 3, 0, 0 }, 3e-4, solver)
      lu.assertEquals(chains.rotations(nodes), first)
    end
  end)
end

function suite.test_bones_of_no_length()
  for _, bones in ipairs({ { 1, 0, 1 }, { 0, 1, 1 }, { 1, 1, 0 }, { 0, 0, 1, 0, 1, 0 } }) do
    for_each_solver(bones, function(make, solver)
      local chain, nodes = make()
      lu.assertTrue(chain:solve(1, 1, 0))
      near(chains.tip(nodes), { 1, 1, 0 }, 2e-4, solver)
    end)
  end
  for_each_solver({ 0, 0 }, function(make)
    local chain, nodes = make()
    lu.assertEquals({ chain:solve(0, 3, 4) }, { false, 5, 0 })
    chains.assert_unit_rotations(nodes)
  end)
end

function suite.test_bones_do_not_grow()
  local random = support.random(1)
  for_each_solver({ 1, 1, 1 }, function(make, solver)
    local chain, nodes = make({ start = "last" })
    for _ = 1, solver == "dls" and 10000 or 100000 do
      chain:solve(random(-2, 2), random(-2, 2), random(-2, 2))
    end
    local points = chains.points(nodes)
    for i = 1, 3 do
      near({ maths.distance(points[i], points[i + 1]) }, { 1 }, 1e-6, solver)
    end
    chains.assert_unit_rotations(nodes)
  end)
end

function suite.test_non_uniform_scale()
  for_each_solver({ 1, 1 }, function(make, solver)
    local chain, nodes = make(nil, { parent = { scale = { 2, 1, 1 } } })
    lu.assertTrue(chain:solve(2, 1, 0))
    near(chains.tip(nodes), { 2, 1, 0 }, 2e-4, solver)

    -- Its reach is an ellipse, whose nearest point is not the one in line with the root.
    local nearest = math.huge
    for angle = 0, math.pi / 2, 1e-3 do
      nearest = math.min(nearest, maths.distance({ 4 * math.cos(angle), 2 * math.sin(angle), 0 }, { 5, 5, 0 }))
    end
    near(
      { select(2, chain:solve(5, 5, 0)), maths.distance(chains.tip(nodes), { 5, 5, 0 }) },
      { nearest, nearest },
      2e-4
    )
  end)
end

function suite.test_both_halves_of_a_limit_are_used()
  local hinge = chains.hinge(Z, -math.pi / 2, math.pi / 2)
  for_each_solver({ 1 }, function(make, solver)
    for _, rest in ipairs({ { 0, 0, 0, 1 }, maths.axis_angle({ 1, 2, 3 }, 2) }) do
      local chain, nodes = make(nil, { rotations = { rest }, limits = { hinge } })
      for _, case in ipairs({ { { 1, 1, 0 }, -45 }, { { -1, 1, 0 }, 45 }, { { 1, -1, 0 }, -90 } }) do
        chain:solve(maths.rotate(rest, case[1]))
        local expected = maths.multiply(rest, maths.axis_angle(Z, math.rad(case[2])))
        support.assert_same_rotation({ nodes[1]:rotation() }, expected, 5e-5, solver)
      end
    end
  end)
end

function suite.test_elbow_follows_a_circling_pole_evenly()
  for_each_solver({ 1, 1 }, function(make, solver)
    local chain, nodes = make()
    local last
    for step = 0, 3600 do
      local side = maths.rotate(maths.axis_angle({ 1, 1, 0 }, math.rad(step / 10)), Z)
      chain:set({ pole = side })
      chain:solve(1, 1, 0)
      local elbow = { nodes[2]:world_position() }
      below(maths.distance(elbow, maths.add({ 0.5, 0.5, 0 }, maths.scale(side, math.sqrt(0.5)))), 2e-4, solver)
      below(maths.distance(elbow, last or elbow), 0.0013, solver)
      last = elbow
    end
  end)
end

function suite.test_a_pole_on_the_line_counts_as_none()
  for_each_solver({ 1, 1 }, function(make, solver)
    local bent = { rotations = { nil, maths.axis_angle(X, 0.7) } }
    local plain, expected = make(nil, bent)
    plain:solve(1, 1, 0)
    for _, pole in ipairs({ { 3, 3, 0 }, { 1, 1, 0 }, { 0, 0, 0 } }) do
      local chain, nodes = make({ pole = pole }, bent)
      lu.assertTrue(chain:solve(1, 1, 0))
      near(chains.tip(nodes), { 1, 1, 0 }, 2e-4, solver)
      if solver == "auto" then
        near(maths.world_point(nodes[2]), maths.world_point(expected[2]))
      end
    end
  end)
end

function suite.test_no_roll_at_a_half_turn()
  for_each_solver({ 1, 1 }, function(make, solver)
    for _, case in ipairs({ { Z, X }, { Z, Z }, { X, Z }, { { 3, 0, 4 }, X } }) do
      local chain, nodes = make()
      local last
      for degrees = 0, 720 do
        local turn = maths.axis_angle(case[1], math.rad(degrees))
        chain:set({ pole = maths.rotate(turn, case[2]) })
        lu.assertTrue(chain:solve(maths.rotate(turn, { 0, 1.9, 0 })))
        local now = { { nodes[1]:world_rotation() }, { nodes[2]:world_rotation() } }
        below(math.deg(chains.greatest(maths.turn, now, last or now)), 1.1, solver)
        last = now
      end
    end
  end)
end

function suite.test_a_hinged_elbow_turns_about_its_hinge_alone()
  for_each_solver({ 1, 1 }, function(make, solver)
    for _, range in ipairs({ { 0, 2.5 }, { -2.5, 0 }, { -math.pi, math.pi } }) do
      local chain, nodes = make({ pole = { 5, 0, 0 } }, { limits = { nil, chains.hinge(X, range[1], range[2]) } })
      lu.assertTrue(chain:solve(0, 1.5, 0))
      near(maths.world_point(nodes[2]), { 0.66144, 0.75, 0 }, 2e-4, solver)
      local bend = maths.axis_angle(X, math.rad(range[2] > 0 and 82.82 or -82.82))
      support.assert_same_rotation({ nodes[2]:rotation() }, bend, 1e-4, solver)
    end
  end)
end

function suite.test_target_rotation_and_a_weight_of_zero()
  for_each_solver({ 1, 1 }, function(make, solver)
    local chain, nodes, scene = make({ rotation_weight = 1 }, { rotations = { maths.axis_angle(Z, 0.3) } })
    local before, turn = chains.rotations(nodes), maths.axis_angle(X, math.rad(30))
    local target = scene:node({ position = { 1, 1, 0 }, rotation = turn })
    lu.assertTrue(chain:solve(target))
    local q = chains.rotations(nodes)
    below(math.deg(maths.turn(maths.multiply(maths.multiply(q[1], q[2]), q[3]), turn)), 0.01, solver)
    chain:set({ weight = 0 })
    local reached, distance = chain:solve(target)
    lu.assertFalse(reached)
    near({ distance }, { maths.distance(chains.tip(nodes), { 1, 1, 0 }) })
    lu.assertEquals(chains.rotations(nodes), before)
  end)
end

function suite.test_no_frame_of_lag()
  for_each_solver({ 1, 1 }, function(make, solver)
    local chain, nodes, scene = make(nil, { parent = {} })
    local body = nodes[1]:parent()
    local other = scene:node({ parent = body, position = { 0.5, 0, 0 } })
    local target = scene:node({ parent = other, position = { 0, 1, 0.3 } })
    chain:set({ target = target })
    for frame = 1, 30 do
      body:set_position(3 * frame / 60, 0, 0)
      other:rotate(Z, 3 / 60)
      chain:solve()
      near(chains.tip(nodes), maths.world_point(target), 2e-4, solver)
    end
  end)
end

function suite.test_a_knee_locked_backwards_does_not_wring_the_leg()
  for _, bones in ipairs({ { 1, 1 }, { 1, 1, 0.2 } }) do
    for_each_solver(bones, function(make, solver)
      local chain, nodes = make({ pole = { 0, 1, -5 } })
      for bend = 0.6, -0.1, -0.02 do
        nodes[2]:set_rotation(maths.axis_angle(X, bend))
        lu.assertTrue(chain:solve(0, 1.9, 0))
        below(maths.angle(maths.rotate({ nodes[1]:rotation() }, X), X), 1e-3, solver)
      end
    end)
  end
end

function suite.test_a_scale_that_overflows_only_once_a_joint_turns_is_refused()
  local nodes = chains.build({ { 0, -0.4, 0 }, { 0, -0.4, 0 } })
  nodes[1]:set_scale(3e38, 0.03, 0.3)
  local chain = chains.over(nodes)
  support.assert_error("one that overflows", chain.solve, chain, 0.01, -0.01, 0)
end

support.run(suite)

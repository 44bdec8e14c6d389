local ik = require("limbik")
local lu = require("luaunit")
local maths = require("tests.support.maths")
local standing = require("tests.support.standing")
local support = require("tests.support")

local suite = support.suite()
local near, fails, place = support.assert_near, support.assert_error, maths.world_point
local X, Y, Z = { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }
local ANKLE = standing.ankle_height

local function left_step(height)
  return ik.ground.height(function(x)
    return x > 0 and height or 0
  end)
end

local function run(body, seconds, rate, before, after)
  for frame = 1, math.floor(seconds * rate + 0.5) do
    if before then
      before(frame / rate)
    end
    body.placement:update(1 / rate)
    if after then
      after(frame / rate)
    end
  end
end

local function is_planted(body, foot)
  return (select(4, body.placement:foot(foot)))
end

local function heading(node)
  local forward = maths.sub(place(node, Z), place(node))
  return maths.atan2(forward[1], forward[3])
end

function suite.test_level_ground_leaves_a_standing_pose_alone()
  for _, bend in ipairs({ 0, 0.6 }) do
    local body = standing.build({ bend = bend })
    local pose = body.scene:transforms()
    run(body, 0.5, 60)
    near(body.scene:transforms(), pose, 1e-3)
    near({ body.placement:pelvis_offset() }, { 0 })
    lu.assertTrue(is_planted(body, 1))
  end
end

function suite.test_a_step_up_bends_a_straight_knee_forwards_and_a_step_down_lowers_the_pelvis()
  for _, toes in ipairs({ true, false }) do
    for _, height in ipairs({ 0.2, -0.2 }) do
      local body = standing.build({ ground = left_step(height), toes = toes })
      run(body, 1, 60)
      near(place(body.feet[1].ankle), { 0.1, height + ANKLE, 0 }, 1e-4)
      near(place(body.feet[2].ankle), { -0.1, ANKLE, 0 }, 1e-4)
      near({ body.placement:pelvis_offset() }, { math.min(height, 0) }, 1e-4)
      near({ place(body.feet[height > 0 and 1 or 2].knee)[3] }, { 0.3 }, 1e-3)
    end
  end
end

function suite.test_heights_agree_at_any_frame_rate()
  local function heights(rate)
    local step, found = 0, {}
    local body = standing.build({
      bend = 0.4,
      ground = ik.ground.height(function(x)
        return x > 0 and step or 0
      end),
    })
    body.placement:update(0)
    step = 0.2
    for _ = 1, rate == 30 and 6 or 12 do
      run(body, rate == 30 and 1 / 6 or 1 / 12, rate)
      body.placement:update(0)
      found[#found + 1] = place(body.feet[1].ankle)[2]
    end
    return found
  end
  local reference = heights(240)
  lu.assertTrue(reference[1] > ANKLE + 0.05 and reference[1] < ANKLE + 0.19, "the foot is still on its way")
  near({ reference[12] }, { ANKLE + 0.2 }, 1e-4)
  near(heights(60), reference, 1e-3)
  near(heights(144), reference, 1e-3)
  near({ heights(30)[1] }, { reference[2] }, 1e-3)
end

function suite.test_no_time_and_a_long_time()
  for _, dt in ipairs({ 0, 1e-30, 0.5, 1e30 }) do
    local body = standing.build({ ground = left_step(0.2) })
    for _ = 1, 3 do
      body.placement:update(dt)
      near({ place(body.feet[1].ankle)[2], place(body.feet[2].ankle)[2] }, { ANKLE + 0.2, ANKLE }, 1e-4)
    end
  end
end

function suite.test_a_sole_lies_flat_on_a_slope_facing_up_or_down()
  for _, toes in ipairs({ true, false }) do
    for _, rise in ipairs({ math.tan(math.rad(30)), -math.tan(math.rad(30)) }) do
      local ground = ik.ground.height(function(_, z)
        return rise * z
      end)
      local body = standing.build({ ground = ground, toes = toes, bend = 0.3 })
      run(body, 0.1, 60, nil, function()
        local ankle = body.feet[1].ankle
        near({ place(ankle)[2] - rise * place(ankle)[3] }, { 0.09238 }, 1e-4)
        for _, along in ipairs({ -0.06, standing.toe_length }) do
          local point = place(ankle, { 0, -ANKLE, along })
          near({ point[2] }, { rise * point[3] }, 1e-3)
        end
      end)
    end
  end
end

function suite.test_a_sole_stays_level_on_a_face_too_steep()
  local body = standing.build({ ground = ik.ground.plane(0, { normal = { 0, 1, 1 } }), max_slope = 0.5 })
  body.placement:update(0)
  support.assert_same_rotation({ body.feet[1].ankle:world_rotation() }, { 0, 0, 0, 1 })
end

function suite.test_ground_beyond_a_step_is_ignored()
  for _, height in ipairs({ 3, -3, false }) do
    local body = standing.build({
      ground = ik.ground.height(function(x)
        return x < 0 and 0 or height or nil
      end),
    })
    run(body, 0.3, 60)
    near(place(body.feet[1].ankle), { 0.1, ANKLE, 0 }, 1e-4)
    lu.assertEquals({ is_planted(body, 1), is_planted(body, 2) }, { false, true })
  end
end

function suite.test_without_a_root_the_character_is_carried_to_the_ground()
  local body = standing.build({ root = false, ground = ik.ground.plane(40) })
  body.placement:update(0)
  near(place(body.pelvis), { 0, 41 + ANKLE, 0 }, 1e-4)
end

function suite.test_a_carried_character_stays_on_top_of_a_cliff_that_one_foot_is_over()
  for _, top in ipairs({ 0, 7 }) do
    local ground = ik.ground.height(function(x)
      return x > 0 and top - 5 or top
    end)
    local body = standing.build({ root = false, ground = ground })
    run(body, 0.5, 60, nil, function()
      near({ place(body.feet[1].ankle)[2], place(body.feet[2].ankle)[2] }, { top + ANKLE, top + ANKLE }, 1e-3)
    end)
  end
end

function suite.test_a_carried_character_comes_down_from_a_ledge_in_one_piece()
  local level = 0
  local ground = ik.ground.height(function()
    return level
  end)
  local body = standing.build({ root = false, bend = 0.4, ground = ground })
  run(body, 0.1, 60)
  level = -3
  local last = 0
  run(body, 0.6, 60, nil, function()
    local offset = body.placement:pelvis_offset()
    lu.assertTrue(offset <= last + 1e-4 and offset > last - 0.25)
    near({ place(body.feet[1].ankle)[2] }, { offset + ANKLE }, 1e-3)
    lu.assertTrue(not is_planted(body, 1) or offset < -2.999)
    last = offset
  end)
  lu.assertTrue(is_planted(body, 1))
end

function suite.test_feet_stay_on_a_fast_lift()
  for _, speed in ipairs({ 6, -6 }) do
    local body = standing.build({ root = false, bend = 0.4 })
    local lift = body.scene:node()
    body.placement:set({ ground = ik.ground.plane(0, { node = lift }) })
    run(body, 0.5, 60, function(time)
      lift:set_position(0, speed * time, 0)
    end, function(time)
      near(
        { place(body.feet[1].ankle)[2], body.placement:pelvis_offset() },
        { speed * time + ANKLE, speed * time },
        2e-3
      )
    end)
  end
end

function suite.test_a_ray_cast_ground()
  local body = standing.build({
    ground = ik.ground.raycast(function(x, y, z, _, down, _, length)
      local floor = x > 0 and -0.3 or 0
      if down == -1 and y >= floor and y - length <= floor then
        return x, floor, z, 0, 1, 0
      end
    end),
  })
  body.placement:update(0)
  near(place(body.feet[1].ankle), { 0.1, ANKLE - 0.3, 0 }, 1e-4)
end

function suite.test_it_does_not_feed_on_its_own_output()
  local body = standing.build({ ground = left_step(-0.2), weight = 0.5, bend = 0.2 })
  local animated = body.scene:transforms()
  body.placement:update(1 / 60)
  local first = body.scene:transforms()
  near({ place(body.feet[1].ankle)[2] }, { ANKLE - 0.1 }, 1e-3)
  run(body, 5, 60)
  near(body.scene:transforms(), first, 1e-4)
  body.placement:set({ weight = 0 })
  body.placement:update(1 / 60)
  lu.assertEquals(body.scene:transforms(), animated)
end

function suite.test_a_script_may_move_the_pelvis_from_where_it_finds_it()
  local body = standing.build({ ground = ik.ground.plane(-0.2), lock = false })
  run(body, 1, 60, function()
    local x, y, z = body.pelvis:position()
    body.pelvis:set_position(x + 0.001, y, z)
  end)
  near({ body.placement:pelvis_offset(), (body.pelvis:position()) }, { -0.2, 0.06 }, 1e-4)
end

function suite.test_feet_that_are_not_children_of_their_legs()
  local body = standing.build({ detached = true, bend = 0.5, ground = left_step(0.2) })
  run(body, 1, 60)
  for i, foot in ipairs(body.feet) do
    near(place(foot.ankle), { i == 1 and 0.1 or -0.1, ANKLE + (i == 1 and 0.2 or 0), 0 }, 1e-4)
    near(place(foot.knee, { 0, -0.5, 0 }), place(foot.ankle), 1e-4)
  end
end

function suite.test_a_foot_without_toes_keeps_the_rise_of_its_heel()
  local body = standing.build({ toes = false, bend = 0.5 })
  body.placement:update(0)
  body.pelvis:set_position(0, select(2, body.pelvis:position()) + 0.05, 0)
  run(body, 1, 60)
  near(place(body.feet[1].ankle), { 0.1, ANKLE + 0.05, 0 }, 1e-4)
  lu.assertFalse(is_planted(body, 1))
end

function suite.test_an_end_bone_that_points_up_is_not_taken_for_a_toe()
  local body = standing.build({ toes = false, bend = 0.5 })
  local ankle = body.feet[1].ankle
  body.scene:node({ name = "LeftFoot_end", parent = ankle, position = { 0, 0.3, 0 } })
  ankle:rotate(X, 0.5)
  local placement = ik.foot_placement({ root = body.root, ground = ik.ground.plane(0) })
  placement:update(0)
  near(place(ankle), { 0.1, ANKLE, 0 }, 1e-4)
end

function suite.test_legs_that_hang_from_the_spine_take_the_pelvis_down_too()
  local body = standing.build()
  local pelvis = body.scene:node({ name = "Pelvis", parent = body.root, position = { 0, 1, 0 } })
  body.scene:node({ name = "Chest", parent = body.pelvis, position = { 0, 0.3, 0 } })
  body.pelvis:set_parent(pelvis, true)
  body.scene:mark_rest()
  ik.foot_placement({ root = body.root, ground = ik.ground.plane(-0.2) }):update(0)
  near(place(pelvis), { 0, 0.8, 0 }, 1e-4)
end

function suite.test_scaled_mirrored_and_z_up_characters()
  for _, scale in ipairs({ { 100, 100, 100 }, { -1, 1, 1 }, { 0.01, 0.01, -0.01 }, { 2, 1, 0.7 } }) do
    local size = math.abs(scale[2])
    local body = standing.build({ bend = 0.3 })
    body.root:set_scale(scale)
    body.root:set_rotation(maths.axis_angle(X, math.pi / 2))
    local function height(x)
      return x > 0 and 0.2 * size or -0.1 * size
    end
    local placement = ik.foot_placement({ root = body.root, ground = ik.ground.height(height, { up = "z" }) })
    placement:update(0)
    for _, foot in ipairs(body.feet) do
      local ankle = place(foot.ankle)
      near({ ankle[2], ankle[3] }, { 0, height(ankle[1]) + ANKLE * size }, 1e-4 * size)
    end
  end
end

function suite.test_a_character_may_grow_and_vanish()
  local body = standing.build({ ground = left_step(0.2), lock = false })
  for _, size in ipairs({ 3, 0, 2 }) do
    body.root:set_scale(size, size, size)
    run(body, 1, 30)
    near({ place(body.feet[1].ankle)[2] }, { size > 0 and 0.2 + ANKLE * size or 0 }, 1e-4)
  end
end

function suite.test_heights_from_a_foot_of_absurd_size_are_forgotten()
  local body = standing.build({ ground = left_step(0.2), lock = false })
  for _, size in ipairs({ 1, 1e30, 1 }) do
    body.feet[2].ankle:set_scale(1, size, 1)
    run(body, 0.5, 30)
  end
  near({ place(body.feet[1].ankle)[2], place(body.feet[2].ankle)[2] }, { 0.2 + ANKLE, ANKLE }, 1e-4)
end

function suite.test_a_knee_keeps_to_its_hinge()
  local body = standing.build({ ground = left_step(0.2) })
  body.feet[1].knee:set_limit({ type = "hinge", axis = X, min = -2, max = 0 })
  body.placement:update(0)
  near(place(body.feet[1].knee), { 0.1, ANKLE + 0.6, -0.3 }, 1e-3)
end

function suite.test_a_planted_foot_stays_until_it_lifts_and_then_eases_back()
  local body = standing.build({ bend = 0.8 })
  body.placement:update(0)
  local last, fastest = 0, 0
  run(body, 1, 120, function(time)
    body.root:set_position(0, 0, 0.4 * math.min(time, 0.5))
    body.placement:set_contact(1, time <= 0.5 and 1 or 0)
  end, function(time)
    local z = place(body.feet[1].ankle)[3]
    near({ z }, { time <= 0.5 and 0 or z }, 1e-4)
    last, fastest = z, math.max(fastest, math.abs(z - last) * 120)
  end)
  near({ last, place(body.feet[2].ankle)[3] }, { 0.2, 0 }, 1e-4)
  lu.assertTrue(fastest < 2, fastest)
end

function suite.test_overreached_feet_step_in_turn_without_a_pop_or_crossing()
  for _, velocity in ipairs({ { 0, 0, 0.5 }, { 0.3, 0, 0 } }) do
    local body, last, steps = standing.build({ bend = 0.5 }), {}, 0
    run(body, 4, 120, function(time)
      body.root:set_position(maths.scale(velocity, time))
    end, function()
      for i, foot in ipairs(body.feet) do
        local ankle, planted = place(foot.ankle), is_planted(body, i)
        local before = last[i] or { ankle = ankle }
        lu.assertTrue(maths.distance(ankle, before.ankle) * 120 < (planted and before.planted and 0.01 or 4))
        steps = steps + (before.planted and not planted and 1 or 0)
        last[i] = { ankle = ankle, planted = planted }
      end
      lu.assertTrue(last[1].ankle[1] > last[2].ankle[1] + 0.03)
      lu.assertTrue(math.min(last[1].ankle[2], last[2].ankle[2]) < ANKLE + 1e-3)
    end)
    lu.assertTrue(steps >= 6, steps)
  end
end

function suite.test_turning_on_the_spot_replants_before_the_legs_wring_and_a_teleport_drops_the_locks()
  for _, rate in ipairs({ 30, 60, 240 }) do
    local body, held, most_twist = standing.build({ bend = 0.3 }), 0, 0
    run(body, 3, rate, function(time)
      body.root:set_rotation(maths.axis_angle(Y, math.pi * time))
    end, function(time)
      for i, foot in ipairs(body.feet) do
        most_twist =
          math.max(most_twist, math.abs((heading(foot.ankle) - math.pi * time + math.pi) % (2 * math.pi) - math.pi))
        lu.assertTrue(body.root:inverse_transform_point(place(foot.ankle)) * (i == 1 and 1 or -1) > 0.03)
        held = held + (is_planted(body, i) and 1 or 0)
      end
    end)
    lu.assertTrue(most_twist > math.rad(20) and most_twist < math.rad(45), math.deg(most_twist))
    lu.assertTrue(held > 1.5 * rate, held)
    body.root:set_position(100, 0, 0)
    body.placement:update(1 / rate)
    near(place(body.feet[1].ankle), { 99.9, ANKLE, 0 }, 1e-4)
    near(place(body.feet[2].ankle), { 100.1, ANKLE, 0 }, 1e-4)
  end
end

function suite.test_feet_ride_a_moving_platform()
  local body = standing.build({ bend = 0.3 })
  local platform = body.scene:node()
  body.root:set_parent(platform)
  body.placement:set({ ground = ik.ground.plane(0, { node = platform }) })
  body.placement:update(0)
  run(body, 2, 60, function(time)
    platform:set_position(3 * time, 0.8 * time, 0)
    platform:set_rotation(maths.axis_angle(Y, time))
  end, function(time)
    near({ platform:inverse_transform_point(place(body.feet[1].ankle)) }, { 0.1, ANKLE, 0 }, 1e-3)
    near({ heading(body.feet[1].ankle), body.placement:pelvis_offset() }, { time, 0 }, 1e-3)
    lu.assertTrue(is_planted(body, 1))
  end)
end

function suite.test_a_jump_takes_the_feet_along()
  local body = standing.build({ bend = 0.5 })
  body.placement:update(0)
  run(body, 1.2, 60, function(time)
    local height = math.max(0, 4 * time - 5 * time * time)
    body.root:set_position(0, height, 0)
    body.placement:set_contact(1, height > 0 and 0 or 1)
    body.placement:set_contact(2, height > 0 and 0 or 1)
  end, function()
    near({ place(body.feet[1].ankle)[2] - place(body.root)[2], body.placement:pelvis_offset() }, { ANKLE, 0 }, 0.01)
  end)
end

-- Smooth hills hold no step to rise for, however far a fast foot looks ahead, and the pelvis must keep up with them.
function suite.test_a_sprint_over_hills_neither_kicks_nor_sinks()
  local function height(_, z)
    return 0.4 * (1 - math.cos(0.8 * z))
  end
  for _, has_root in ipairs({ true, false }) do
    local options = { bend = 0.8, ground = ik.ground.height(height) }
    if not has_root then
      options.root = false
    end
    local body = standing.build(options)
    body.placement:update(0)
    body.placement:set_contact(1, 0)
    body.placement:set_contact(2, 0)
    local level, foot, pelvis = place(body.pelvis)[2], 0, 0
    run(body, 3, 60, function(time)
      body.root:set_position(0, has_root and height(0, 9 * time) or 0, 9 * time)
    end, function(time)
      local ground = height(0, 9 * time)
      foot = math.max(foot, math.abs(place(body.feet[1].ankle)[2] - ANKLE - ground))
      pelvis = math.max(pelvis, math.abs(place(body.pelvis)[2] - level - ground))
    end)
    near({ foot, pelvis }, { 0, 0 }, 0.15)
  end
end

function suite.test_bad_input_is_refused()
  local body = standing.build()
  local placement, left = body.placement, body.feet[1]
  fails("player or its scene", ik.foot_placement, {})
  fails("did you mean 'ground'", ik.foot_placement, { scene = body.scene, grund = 1 })
  fails("weight must be", ik.foot_placement, { scene = body.scene, weight = 2 })
  fails(
    "give the ground or the placement an up",
    ik.foot_placement,
    { scene = body.scene, ground = ik.ground.plane(0, { up = "z" }) }
  )
  fails("root belongs to another scene", ik.foot_placement, { scene = body.scene, root = ik.scene():node() })
  fails("is not below pelvis", ik.foot_placement, { scene = body.scene, pelvis = left.hip })
  fails("no node named 'paw'", ik.foot_placement, { scene = body.scene, feet = { "paw" } })
  fails("cannot tell", ik.foot_placement, { scene = ik.scene() })
  local unbaked =
    ik.clip({ name = "Idle", tracks = { { node = body.root, channel = "position", times = { 0 }, values = Y } } })
  fails(
    "no curve 'Left FootIK Weight'",
    ik.foot_placement,
    { player = ik.player({ scene = body.scene, clip = unbaked }) }
  )
  fails("dt", placement.update, placement, -1)
  fails("foot must be", placement.foot, placement, 3)
  fails("contact must be from 0 to 1", placement.set_contact, placement, 1, 1.5)
  fails("max_twist must be from 0 to", placement.set, placement, { max_twist = 45 })
  left.toe:destroy()
  fails("toe has been destroyed", placement.update, placement, 0)
end

function suite.test_a_failing_ground_leaves_the_pose_and_the_next_update_works()
  local body, trouble
  body = standing.build({
    ground = ik.ground.height(function(x)
      return trouble and x < 0 and trouble() or x > 0 and -0.2 or 0
    end),
  })
  body.placement:update(0)
  local pose = body.scene:transforms()
  for message, action in pairs({
    ["no ground today"] = function()
      error("no ground today")
    end,
    ["from its own ground"] = function()
      body.placement:update(0)
    end,
    ["cannot be used from"] = function()
      body.placement:set({ ground = false })
    end,
    callback = function()
      body.feet[1].knee:destroy()
    end,
  }) do
    trouble = action
    fails(message, body.placement.update, body.placement, 0.1)
    lu.assertEquals(body.scene:transforms(), pose)
  end
  trouble = nil
  collectgarbage()
  body.placement:update(0.1)
  near(body.scene:transforms(), pose)
end

function suite.test_wild_input_gives_finite_poses()
  local random = support.random(5)
  for _ = 1, 30 do
    local size = 10 ^ random(-2, 30)
    local body = standing.build({
      bend = random(0, 2.8),
      toes = random() < 0.7,
      detached = random() < 0.3,
      smoothing = random() < 0.3 and 0 or random(0, 1),
      ground = ik.ground.height(function()
        return random() < 0.9 and random(-0.3, 0.3) * (random() < 0.1 and size or 1) or nil
      end),
    })
    for _ = 1, 40 do
      local node = body.scene:nodes()[math.floor(random(1, 9))]
      node:set_rotation(maths.random_rotation(random))
      body.root:set_position(maths.scale(maths.random_direction(random), random() < 0.1 and size or 0.2))
      body.placement:set_contact(random() < 0.5 and 1 or 2, random() < 0.3 and 0 or random())
      body.placement:update(random() < 0.2 and 0 or 10 ^ random(-9, 0))
      for _, value in ipairs(body.scene:transforms()) do
        assert(math.abs(value) < math.huge)
      end
    end
  end
end

function suite.test_an_update_makes_no_garbage()
  local body = standing.build({ ground = left_step(0.1) })
  support.assert_no_garbage(function(i)
    body.root:set_position(0, 0, i / 100)
    body.placement:set_contact(1, i % 20 < 12 and 1 or 0)
    body.placement:update(1 / 60)
    body.placement:foot(1)
  end)
end

support.run(suite)

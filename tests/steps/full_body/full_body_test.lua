-- What a full body does with its targets. full_body_step_test.lua has rigs of other kinds, and the step's manners.
local ik = require("limbik")
local lu = require("luaunit")
local person = require("tests.support.person")
local support = require("tests.support")

local suite = support.suite()

local V, turn = ik.vec3, ik.quat.axis_angle
local X, Y, Z = V(1, 0, 0), V(0, 1, 0), V(0, 0, 1)
local at, within = person.at, person.assert_within

local function solved(targets, options)
  local joints, human = person.make(options)
  targets.humanoid = human
  local body = ik.full_body(targets)
  body:update(0)
  return joints, body
end

local function assert_stands(joints)
  local centre = person.centre_of_mass(joints)
  within(centre.z, -0.03, 0.16, "balance, forwards")
  within(centre.x, -0.135, 0.135, "balance, sideways")
  for side, x in pairs({ left_ = 0.1, right_ = -0.1 }) do
    within(at(joints[side .. "toes"]):distance(V(x, 0.01, 0.14)), 0, 1e-3, "toes")
    local hip, knee, ankle =
      at(joints[side .. "upper_leg"]), at(joints[side .. "lower_leg"]), at(joints[side .. "foot"])
    within((knee - hip):cross(ankle - knee).x, -1e-3, 1, "the knee's bend")
  end
end

function suite.test_an_arm_reaches_alone_while_it_can()
  local joints = solved({ left_hand = { 0.25, 1.3, 0.4 } })
  within(at(joints.left_hand):distance(V(0.25, 1.3, 0.4)), 0, 1e-4)
  within(at(joints.head):distance(V(0, 1.58, 0)), 0, 1e-4)
  within(at(joints.right_hand):distance(V(-0.74, 1.43, 0)), 0, 1e-4)
  within(at(joints.left_lower_arm).y, 1.1, 1.3, "the elbow hangs")
end

function suite.test_hips_go_back_and_knees_bend_for_the_floor()
  local joints, body = solved({ left_hand = { 0.15, 0.12, 0.4 } })
  assert_stands(joints)
  within(body:distance("left_hand"), 0, 1e-3)
  within(at(joints.left_hand):distance(V(0.15, 0.12, 0.4)), 0, 1e-3)
  within(at(joints.hips).z, -0.35, -0.05)
  within(at(joints.hips).y, 0.4, 0.8)
  within(at(joints.right_upper_arm).y - at(joints.right_hand).y, 0.3, person.ARM, "the free arm hangs")
  within(at(joints.right_hand).y, 0.1, 1, "and stays off the floor")
end

function suite.test_heels_lift_for_a_shelf_and_not_before()
  local joints = solved({ left_hand = { 0.2, 1.9, 0.2 } })
  within(at(joints.left_foot).y, 0.0799, 0.0801)
  joints = solved({ left_hand = { 0.2, 2.12, 0.2 } })
  assert_stands(joints)
  within(at(joints.left_foot).y, 0.1, 0.2)
  within(at(joints.left_hand).y, 2.07, 2.121)
  within(person.rotation(joints.left_toes):angle(), 0, 1e-3, "toes stay flat")
end

function suite.test_it_stands_whatever_the_hands_are_after()
  local random, joints, body = support.random(1), solved({})
  for _ = 1, 300 do
    for _, part in ipairs({ "left_hand", "right_hand" }) do
      body:set_target(part, random(-1.5, 1.5), random(0, 2.5), random(-1.5, 1.5))
    end
    body:update(0)
    assert_stands(joints)
    within(person.rotation(joints.hips):angle(person.rotation(joints.chest)), 0, 1.7, "the spine's bend")
  end
end

function suite.test_without_balance_it_leans_further()
  local kept = solved({ left_hand = { 0.1, 1.1, 1.3 } })
  local free = solved({ left_hand = { 0.1, 1.1, 1.3 }, balance = 0 })
  within(at(free.left_hand).z - at(kept.left_hand).z, 0.1, 1)
end

function suite.test_weight_goes_onto_the_foot_that_stays_down()
  local joints = solved({ left_foot = { 0.15, 0.4, 0.3 } })
  within(at(joints.left_foot):distance(V(0.15, 0.4, 0.3)), 0, 1e-3)
  within(person.centre_of_mass(joints).x, -0.14, -0.06)
  within(at(joints.right_toes):distance(V(-0.1, 0.01, 0.14)), 0, 1e-3)
end

function suite.test_each_part_takes_a_nodes_place_and_rotation()
  local moves = {
    head = { V(0.05, -0.15, 0.15), turn(Y, 0.6) },
    hips = { V(0.05, -0.25, -0.1), turn(Y, 0.4) * turn(X, 0.3) },
    left_hand = { V(-0.4, -0.2, 0.35), turn(Y, -1.3) * turn(X, 0.5) },
    right_foot = { V(-0.1, 0.2, 0.2), turn(Y, -0.4) },
  }
  for part, move in pairs(moves) do
    local joints, human = person.make({ random = support.random(2) })
    local position, rotation = at(joints[part]) + move[1], move[2] * person.rotation(joints[part])
    local target = human.scene:node({ position = position, rotation = rotation })
    ik.full_body({ humanoid = human, [part] = target }):update(0)
    within(at(joints[part]):distance(position), 0, 2e-3, part)
    within(person.rotation(joints[part]):angle(rotation), 0, 2e-3, part)
  end
end

function suite.test_targets_at_the_animated_joints_change_nothing()
  local asset = assert(ik.parse((require("lib.biped").walk())))
  local human, joints = assert(ik.humanoid(asset)), asset.scene:nodes()
  local body = ik.full_body({ humanoid = human })
  for time = 0, 1, 0.13 do
    asset:clip(1):sample(asset.scene, time)
    local before = person.snapshot(joints)
    for _, part in ipairs({ "head", "hips", "left_hand", "right_hand", "left_foot", "right_foot" }) do
      body:set_target(part, person.marker(human:joint(part)))
    end
    body:update(0)
    within(person.difference(before, person.snapshot(joints)), 0, 1e-3)
  end
end

function suite.test_elbows_and_knees_face_their_hints()
  local joints = solved({ left_hand = { 0.19, 1.43, 0.4 }, left_elbow = { 2, 1.43, 0.2 } })
  within(at(joints.left_lower_arm).y - at(joints.left_upper_arm).y, -0.01, 0.01)
  within(at(joints.left_lower_arm).x, 0.33, 0.42)
  joints = solved({ hips = { 0, 0.7, 0 }, right_knee = { -5.1, 0.4, 5 } })
  local knee = at(joints.right_lower_leg) - at(joints.right_upper_leg)
  within(-knee.x / knee.z, 0.85, 1.15)
end

function suite.test_the_eyes_look_and_the_spine_helps()
  for _, point in ipairs({ V(3, 1.6, 10), V(10, 3, 0), V(-10, -3, -2) }) do
    local joints = solved({ look = point })
    within((person.rotation(joints.head) * Z):angle(point - at(joints.head)), 0, 0.02)
    within(person.rotation(joints.head):angle(person.rotation(joints.chest)), 0, 1.4)
    assert_stands(joints)
  end
end

function suite.test_hands_and_elbows_stay_out_of_the_torso()
  local random, joints, body = support.random(3), solved({})
  local function outside(node)
    local x, y, z = joints.spine:inverse_transform_point(at(node))
    return y < -0.1 or y > 0.3 or (x / 0.14) ^ 2 + (z / 0.1) ^ 2 >= 1
  end
  for _ = 1, 300 do
    body:set_target("left_hand", random(-0.25, 0.15), random(1, 1.35), random(0, 0.3))
    body:update(0)
    lu.assertTrue(outside(joints.left_hand))
    lu.assertTrue(outside(joints.left_lower_arm))
  end
end

function suite.test_the_forearm_shares_the_wrists_twist_up_to_a_limit()
  local function twisted(angle, options)
    local joints, human = person.make(options)
    local target = human.scene:node({ position = at(joints.left_hand), rotation = turn(X, angle) })
    ik.full_body({ humanoid = human, left_hand = target }):update(0)
    return joints
  end
  local joints = twisted(1.2)
  within(person.rotation(joints.left_lower_arm):angle(turn(X, 0.6)), 0, 0.2)
  joints = twisted(1.2, { twists = true })
  within(person.rotation(joints.left_twist):angle(turn(X, 0.9)), 0, 0.1)
  within(ik.quat(joints.left_lower_arm:rotation()):angle(), 0, 0.01)
  within(person.rotation(twisted(2.8).left_hand):angle(), 0, 2.5)
end

function suite.test_a_prop_on_the_forearm_takes_no_twist()
  local joints, human = person.make()
  local scroll = human.scene:node({ parent = joints.left_lower_arm, name = "Scroll", position = { 0.1, 0, 0 } })
  local target = human.scene:node({ position = at(joints.left_hand), rotation = turn(X, 1.2) })
  ik.full_body({ humanoid = assert(ik.humanoid(human.scene)), left_hand = target }):update(0)
  within(ik.quat(scroll:rotation()):angle(), 0, 0)
end

function suite.test_a_target_out_of_reach_does_not_drag_a_higher_one()
  for _, far in ipairs({ V(1.3, 1.2, 0.3), V(0.8, 0.1, 0.6), V(30, 2, 5) }) do
    for _, sides in ipairs({ { "left_hand", "right_hand", 1 }, { "right_hand", "left_hand", -1 } }) do
      local near = V(-0.6 * sides[3], 1.3, 0.25)
      local joints, body = solved({ [sides[1]] = V(far.x * sides[3], far.y, far.z) })
      body:set_effector(sides[2], { target = near, priority = 1 })
      body:update(0)
      within(at(joints[sides[2]]):distance(near), 0, 0.005)
      assert_stands(joints)
    end
  end
  local joints, body = solved({ left_hand = { 0.2, 0, 0.9 } })
  body:set_effector("head", { target = { 0, 1.5, 0.1 }, priority = 1 })
  body:update(0)
  within(at(joints.head):distance(V(0, 1.5, 0.1)), 0, 0.01)
end

function suite.test_a_hand_keeps_hold_of_what_the_other_carries()
  local joints, human = person.make()
  local grip = human.scene:node({ parent = joints.right_hand, position = { -0.2, 0, 0.03 } })
  local stock = human.scene:node({ parent = joints.chest, position = { -0.1, 0.05, 0.22 }, rotation = turn(Y, 1.9) })
  local body = ik.full_body({ humanoid = human, left_hand = grip, right_hand = stock, look = { 5, 0, -1 } })
  for _ = 1, 2 do
    body:update(0)
    within(at(joints.right_hand):distance(at(stock)), 0, 1e-3)
    within(at(joints.left_hand):distance(at(grip)), 0, 1e-3)
  end
end

-- A jump would stay as large when the steps are made smaller.
local function assert_glides(joints, body, distance, move)
  local last
  for i = 0, 400 do
    move(i / 400)
    body:update(0)
    local now = person.snapshot(joints)
    local step, role = person.difference(last or now, now)
    within(step, 0, 25 * distance / 400, role)
    last = now
  end
end

function suite.test_gliding_targets_make_no_pop()
  local random, joints, body = support.random(4), solved({})
  for _, part in ipairs({ "left_hand", "right_hand", "left_hand", "right_hand", "head", "left_foot", "look" }) do
    for _ = 1, 3 do
      local from = V(random(-1, 1), random(0, 2.3), random(-1, 1))
      local to = V(random(-1, 1), random(0, 2.3), random(0.2, 1))
      assert_glides(joints, body, from:distance(to), function(t)
        body:set_target(part, from:lerp(to, t))
      end)
    end
    body:set_target(part, nil)
  end
end

function suite.test_fading_weights_and_spinning_targets_make_no_pop()
  local joints, body = solved({ left_hand = { 0.1, 0.2, 0.4 }, look = { -2, 0, 1 }, right_knee = { -1, 0, 1 } })
  assert_glides(joints, body, 0.6, function(t)
    body:set({ weight = t })
  end)
  local target = joints.root:scene():node({ position = { -0.3, 1.2, 0.3 } })
  joints.tip = target:scene():node({ parent = joints.right_hand, position = { -0.1, 0.1, 0 } })
  body:set({ left_hand = false, right_hand = target })
  for _, axis in ipairs({ X, Y, Z }) do
    assert_glides(joints, body, 0.6, function(t)
      target:set_rotation(turn(axis, 2 * math.pi * t))
    end)
  end
end

function suite.test_real_characters_reach_the_floor()
  for _, name in ipairs({ "ue_style_m2m_male.glb", "vrm0_godette.vrm", "mannequiny.glb" }) do
    local human = assert(ik.humanoid(assert(ik.load(support.corpus("characters/" .. name)))))
    local hand, toes = human:joint("right_hand"), human:joint("right_toes")
    local before, ankle = at(toes), at(human:joint("right_foot"))
    local target = before:lerp(at(human:joint("hips")), 0.3) + (before - ankle)
    ik.full_body({ humanoid = human, right_hand = target }):update(0)
    within(at(hand):distance(target), 0, 0.01, name)
    within(at(toes):distance(before), 0, 1e-3, name)
  end
end

support.run(suite)

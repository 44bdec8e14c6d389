local ik = require("limbik")
local lu = require("luaunit")
local person = require("tests.support.person")
local support = require("tests.support")

local biped = require("lib.biped")
local suite = support.suite()
local at, within, fails = person.at, person.assert_within, support.assert_error
local V, Y, DT = ik.vec3, ik.vec3(0, 1, 0), 1 / 60
local THREE, SIX = { "head", "left_hand", "right_hand" }, { "hips", "left_foot", "right_foot" }

-- A person with hanging arms, whose devices are all below one node, `player`, as under a play area.
local function make(options, more, build)
  local joints, human = person.make(build)
  local player, devices = human.scene:node({ name = "player" }), {}
  options = options or {}
  for _, roles in ipairs({ THREE, more or {} }) do
    for _, role in ipairs(roles) do
      devices[role] = person.marker(joints[role])
      devices[role]:set_parent(player)
      options[role] = devices[role]
    end
  end
  for side, x in pairs({ left_hand = 1, right_hand = -1 }) do
    devices[side]:set_position(0.25 * x, 0.92, 0.08)
    devices[side]:set_rotation(ik.quat.euler(0, 0, -1.4 * x) * person.rotation(joints[side]))
  end
  devices.head:set_position(0, 1.57, 0)
  options.humanoid = human
  local avatar = ik.avatar(options)
  avatar:update(DT)
  return avatar, joints, devices, player
end

-- Gives the furthest that any joint moved in a frame.
local function run(avatar, joints, seconds, move)
  local last, longest = person.snapshot(joints), 0
  for frame = 1, math.floor(seconds / DT + 0.5) do
    if move then
      move(frame * DT)
    end
    avatar:update(DT)
    local now = person.snapshot(joints)
    longest, last = math.max(longest, (person.difference(last, now))), now
  end
  return longest
end

local function facing(joints)
  return (at(joints.left_upper_leg) - at(joints.right_upper_leg)):cross(Y):normalized()
end

local function smooth(time, seconds)
  return (1 - math.cos(math.pi * math.min(time / seconds, 1))) / 2
end

function suite.test_every_tracked_joint_is_at_its_device_whatever_the_rigs_axes()
  for seed = 1, 4 do
    local avatar, joints, devices, player = make(nil, SIX, { random = support.random(seed), twists = seed > 2 })
    player:set_position(3, 0, -2)
    player:rotate(Y, seed)
    devices.head:set_position(0.05, 1.35, 0.12)
    devices.hips:set_position(0, 0.78, -0.05)
    devices.left_foot:set_position(0.15, 0.3, 0.2)
    run(avatar, joints, 0.5)
    for role, device in pairs(devices) do
      within(at(joints[role]):distance(at(device)), 0, role == "head" and 1e-5 or 0.015, role)
      within(person.rotation(joints[role]):angle(person.rotation(device)), 0, 0.01, role)
    end
  end
end

function suite.test_a_glance_and_a_sway_move_no_foot()
  local avatar, joints, devices = make()
  local left, rest = at(joints.left_toes), person.rotation(devices.head)
  within(left.y, 0.005, 0.015)
  run(avatar, joints, 4, function(time)
    devices.head:set_position(0.025 * math.sin(2 * time), 1.57, 0)
    devices.head:set_rotation(ik.quat.axis_angle(Y, 0.7 * math.sin(1.5 * time)) * rest)
    within(at(joints.left_toes):distance(left), 0, 0.002)
  end)
end

function suite.test_a_crouch_bends_the_knees_and_puts_the_hips_back()
  local avatar, joints, devices, player = make()
  local toes = at(joints.left_toes)
  run(avatar, joints, 2, function(time)
    player:set_position(V(0, -0.55, 0.22) * smooth(time, 1))
  end)
  within(at(joints.head):distance(at(devices.head)), 0, 1e-5)
  within(at(joints.left_toes):distance(toes), 0, 0.01)
  within(at(joints.hips).z, -0.3, -0.03)
  within(at(joints.left_lower_leg).z, 0.1, 0.45)
  within(person.centre_of_mass(joints).z, -0.06, 0.16)
end

function suite.test_feet_spread_on_bent_knees_but_only_as_they_step()
  local avatar, joints, _, player = make(nil, { "hips" })
  local function width()
    return at(joints.left_foot).x - at(joints.right_foot).x
  end
  local upright = width()
  run(avatar, joints, 2, function(time)
    player:set_position(0, -0.15 * smooth(time, 1), 0)
  end)
  within(width() - upright, -0.01, 0.01)
  run(avatar, joints, 4, function(time)
    player:set_position(smooth(time, 2), -0.15, 0)
  end)
  within(width() - upright, 0.08, 0.25)
end

function suite.test_a_turn_on_the_spot_brings_the_feet_round()
  local avatar, joints, _, player = make()
  local longest = run(avatar, joints, 5, function(time)
    player:set_rotation(ik.quat.axis_angle(Y, math.pi * smooth(time, 2)))
  end)
  within(facing(joints).z, -1, -0.99)
  within((at(joints.left_toes) - at(joints.left_foot)).z, -0.15, -0.11)
  within(at(joints.left_foot).x, -0.2, -0.03)
  within(longest, 0, 0.05)
end

-- Gives the share of the way that the slower toe slid, and the furthest that a toe or an ankle sank.
local function walk(avatar, joints, player, velocity, height)
  local slid, sunk, last = 0, 0, person.snapshot(joints)
  run(avatar, joints, 6, function(time)
    local place = velocity * (time - 0.5 * (1 - math.exp(-2 * time)))
    player:set_position(place.x, height(place.x, place.z) - 0.04 * smooth(time, 1), place.z)
    local now, slowest = person.snapshot(joints), math.huge
    for _, role in ipairs({ "left_toes", "right_toes", "left_foot", "right_foot" }) do
      slowest = math.min(slowest, now[role]:distance(last[role]))
      sunk = math.max(sunk, height(now[role].x, now[role].z) - now[role].y)
    end
    slid, last = slid + slowest, now
  end)
  return slid / (6 * velocity:length()), sunk
end

function suite.test_planted_feet_stay_put_in_any_direction_and_on_a_slope()
  for _, case in ipairs({ { V(0, 0, 1), 0 }, { V(0, 0, -0.6), 0 }, { V(0.5, 0, 0), 0 }, { V(0, 0, 0.7), 0.2 } }) do
    local function height(_, z)
      return case[2] * z
    end
    local avatar, joints, _, player = make({ ground = ik.ground.height(height) })
    local slid, sunk = walk(avatar, joints, player, case[1], height)
    within(slid, 0, 0.1, tostring(case[1]))
    within(sunk, 0, 0.01)
    within(facing(joints).z, 0.95, 1)
  end
end

function suite.test_it_steps_in_time_with_a_recording_and_with_clips()
  for _, has_clips in ipairs({ false, true }) do
    local recording, puppet = assert(ik.parse((biped.walk({ cycles = 6 })))), assert(ik.parse((biped.walk())))
    local truth, human = assert(ik.humanoid(recording)), assert(ik.humanoid(puppet))
    local options = { humanoid = human }
    if has_clips then
      options.clips, options.root = { puppet:clip(1) }, puppet.scene:node()
      human:joint("hips"):set_parent(options.root)
    end
    for _, role in ipairs(THREE) do
      options[role] = puppet.scene:node()
    end
    local avatar, sum, widest = ik.avatar(options), 0, 0
    for frame = 1, 300 do
      recording:clip(1):sample(recording.scene, frame * DT)
      for _, role in ipairs(THREE) do
        options[role]:set_position(at(truth:joint(role)))
        options[role]:set_rotation(person.rotation(truth:joint(role)))
      end
      avatar:update(DT)
      local foot = at(human:joint("left_foot"))
      sum = sum + (frame > 180 and foot:distance(at(truth:joint("left_foot"))) or 0)
      widest = math.max(widest, foot.z - at(human:joint("right_foot")).z)
      within(at(human:joint("head")):distance(at(options.head)), 0, 1e-4)
    end
    within(widest, 0.4, 1.1)
    if has_clips then
      within(at(options.root):distance(at(options.head) - Y * at(options.head).y), 0, 0.2)
    else
      within(sum / 120, 0, 0.16) -- half a cycle out, it would be 0.4
    end
  end
end

function suite.test_a_controller_that_is_lost_or_put_down_is_let_go_of_and_taken_up_gently()
  local avatar, joints, devices = make()
  local hand = devices.left_hand
  hand:set_position(0.3, 1.4, 0.45)
  run(avatar, joints, 0.2)
  avatar:set({ left_hand = false })
  within(run(avatar, joints, 0.15), 0, 0.06)
  hand:set_position(0.5, 1.2, 0.2)
  avatar:set({ left_hand = hand })
  within(run(avatar, joints, 1), 0, 0.06)
  within(at(joints.left_hand):distance(at(hand)), 0, 0.001)
  hand:set_position(0.6, 0.03, 0.5)
  within(run(avatar, joints, 2), 0, 0.06)
  within(at(joints.left_hand).y, 0.85, 1)
  within(at(joints.hips).y, 0.95, 1)
  devices.head:destroy()
  within(run(avatar, joints, 0.2), 0, 0.001)
end

function suite.test_a_teleport_and_a_snap_turn_take_the_feet_along()
  local avatar, joints, _, player = make()
  local foot = at(joints.left_foot)
  player:set_position(30, 0, 5)
  avatar:update(DT)
  within(at(joints.left_foot):distance(foot + { 30, 0, 5 }), 0, 0.001)
  player:rotate(Y, math.pi / 4)
  avatar:update(DT)
  within(at(joints.left_foot):distance(player:transform_point(foot)), 0, 0.001)
end

function suite.test_a_platform_carries_it_without_a_step()
  local joints, human = person.make()
  local lift = human.scene:node()
  local head = human.scene:node({ parent = lift, position = { 0, 1.57, 0 } })
  local avatar = ik.avatar({ humanoid = human, head = head, ground = ik.ground.plane(0, { node = lift }) })
  avatar:update(DT)
  local toes = at(joints.left_toes)
  run(avatar, joints, 2, function(time)
    within(at(joints.left_toes):distance(toes + at(lift)), 0, 0.002)
    lift:set_position(time, 0.5 * time, 0)
  end)
end

function suite.test_mirrored_scaled_and_z_up_bodies_do_the_same()
  local poses = {}
  for i, scale in ipairs({ V(1, 1, 1), V(-100, 100, 100) }) do
    local joints, human = person.make()
    local world = human.scene:node({ scale = scale, rotation = ik.quat.euler((i - 1) * math.pi / 2, 0, 0) })
    joints.root:set_parent(world)
    local head = human.scene:node({ parent = world, position = { 0, 1.5, 0 } })
    local avatar = ik.avatar({ humanoid = human, head = head })
    run(avatar, joints, 3, function(time)
      head:set_position(V(0.5, 0, 1) * smooth(time, 1.5) + Y * 1.5)
    end)
    poses[i] = {}
    for role, joint in pairs(joints) do
      poses[i][role] = V(world:inverse_transform_point(at(joint)))
    end
  end
  within(person.difference(poses[1], poses[2]), 0, 0.06)
end

function suite.test_calibration_fits_the_body_to_a_player_and_to_devices_in_any_axes()
  local joints, human = person.make({ random = support.random(2) })
  local random, size, turn = support.random(5), 1.1, ik.quat.axis_angle(Y, 2)
  local standing, options = person.snapshot(joints), { humanoid = human }
  local player = human.scene:node({ position = { 1, 0, 2 }, rotation = turn })
  local sits = { head = V(0, 0.09, 0.11), left_hand = V(0.09, 0, 0), right_hand = V(-0.09, 0, 0), hips = V(0, 0, 0.15) }
  local rotations = {}
  for role, offset in pairs(sits) do
    local place = (standing[role] + offset * person.LEG) * size
    local axes = ik.quat.euler(random(-3, 3), random(-1, 1), random(-3, 3))
    options[role] = human.scene:node({ parent = player, position = place, rotation = axes })
    rotations[role] = person.rotation(joints[role])
  end
  local avatar = ik.avatar(options)
  within(avatar:calibrate(), size - 1e-4, size + 1e-4)
  avatar:update(DT)
  for role in pairs(sits) do
    within(at(joints[role]):distance(player:transform_point(standing[role] * size)), 0, 0.015, role)
    within(person.rotation(joints[role]):angle(turn * rotations[role]), 0, 0.01, role)
  end
  within(avatar:calibrate(), 1 - 1e-4, 1 + 1e-4)
  options.left_hand:set_position(options.right_hand:position())
  fails("arms straight out", avatar.calibrate, avatar)
end

function suite.test_bad_input_changes_nothing()
  local is_broken, avatar = false, nil
  local ground = ik.ground.height(function()
    return is_broken and avatar:reset() or is_broken and avatar:update(0) or 0
  end)
  local joints, _, player
  avatar, joints, _, player = make({ ground = ground })
  local pose = player:scene():transforms()
  fails("left_hand 'LeftHand' is node 'Hips' or lies below it", avatar.set, avatar, { left_hand = joints.left_hand })
  fails("another up", avatar.set, avatar, { ground = ik.ground.plane(0, { up = "z" }), weight = 0 })
  fails("need a new avatar", avatar.set, avatar, { clips = {} })
  fails("go together", ik.avatar, { clips = {} })
  is_broken = true
  fails("from its own ground", avatar.update, avatar, DT)
  lu.assertEquals(player:scene():transforms(), pose)
end

function suite.test_no_weight_gives_the_pose_back()
  local rest = person.snapshot((person.make()))
  local avatar, joints = make()
  avatar:set({ weight = 0 })
  avatar:update(DT)
  lu.assertEquals(person.difference(rest, person.snapshot(joints)), 0)
end

function suite.test_clones_and_saved_states_go_on_alike_and_frames_allocate_nothing()
  local avatar, _, _, player = make()
  local function stroll(rig)
    local node = rig.scene:find("player")
    node:rotate(0, 1, 0, 0.01)
    node:set_position(node:transform_point(0, 0, 0.015))
  end
  local rig = ik.rig({ steps = { stroll, avatar } })
  run(rig, {}, 0.7)
  local state, copy = rig:save_state(), rig:clone()
  run(rig, {}, 1)
  local expected = player:scene():transforms()
  run(copy, {}, 1)
  rig:restore_state(state)
  run(rig, {}, 1)
  lu.assertEquals({ copy.scene:transforms(), player:scene():transforms() }, { expected, expected })
  support.assert_no_garbage(function()
    rig:update(DT)
    rig:save_state(state)
  end)
end

support.run(suite)

local ik = require("limbik")
local lu = require("luaunit")
local maths = require("tests.support.maths")
local native = require("limbik.native")
local people = require("tests.support.people")
local skeleton = require("limbik.skeleton")
local support = require("tests.support")

local suite = support.suite()

local LIMBS = { "upper_leg", "lower_leg", "foot", "upper_arm", "lower_arm", "hand" }

local function at(node)
  return ik.vec3(node:world_position())
end

local function random_axes(seed)
  local random = support.random(seed)
  return function()
    return maths.random_rotation(random, 3)
  end
end

local function turn(node, axis, angle)
  node:set_world_rotation(ik.quat.axis_angle(axis, angle) * ik.quat(node:world_rotation()))
end

-- Arms down, the left leg drawn up, and the whole body in the air.
local function jump(roles)
  turn(roles.left_upper_leg, { 1, 0, 0 }, -1.2)
  turn(roles.left_lower_leg, { 1, 0, 0 }, 1.5)
  turn(roles.right_upper_arm, { 0, 0, 1 }, 1)
  roles.hips:set_world_position(0, 1.4, 0)
end

local function reference_of(subject)
  local found = assert(skeleton.detect("test", subject))
  found.scene:reset()
  for _, posed in ipairs(found.pose) do
    posed.node:set_position(posed.position)
    posed.node:set_rotation(posed.rotation)
  end
  return found
end

local function assert_stands_as_built(found, roles, tolerance)
  local _, built = people.build("xsens")
  for role, node in pairs(built) do
    lu.assertTrue(at(roles[role]):distance(at(node)) < tolerance, role)
  end
  support.assert_near({ found.floor, found.legs[1].ankle_height }, { 0, 0.09 }, tolerance)
end

function suite.test_conventions()
  for convention in pairs(people.CONVENTIONS) do
    local scene, roles = people.build(convention, { turn = random_axes(1) })
    local human = assert(ik.humanoid(scene))
    for role, node in pairs(roles) do
      lu.assertEquals(tostring(human:joint(role)), tostring(node), convention .. " " .. role)
    end
    lu.assertIs(human.scene, scene)
    lu.assertEquals(skeleton.detect("test", scene).pose, {}, "a rest pose that stands is left alone")
  end
end

function suite.test_no_names_other_axes_and_units()
  for convention in pairs(people.CONVENTIONS) do
    local scene, roles, top = people.build(convention, { nameless = true, turn = random_axes(2) })
    top:set_rotation(ik.quat.axis_angle({ 1, 0, 0 }, math.pi / 2))
    top:set_scale(100, 100, 100)
    scene:mark_rest()
    local found = assert(skeleton.detect("test", scene))
    for _, part in ipairs(LIMBS) do
      lu.assertTrue(found.joints["left_" .. part] == roles["left_" .. part], convention .. " " .. part)
    end
    support.assert_near({ found.up.z, found.forward.y, found.legs[2].ankle_height }, { 1, -1, 9 }, 1e-3)
    lu.assertTrue(found.confidence < 0.7)
    lu.assertStrContains(found.reasons[1], "by shape alone")
  end
end

-- A skirt to the floor, plaits as long as arms, a tail and a sword, none of them named.
function suite.test_decoys_without_names()
  for convention in pairs(people.CONVENTIONS) do
    local scene, roles = people.build(convention, { nameless = true, turn = random_axes(6) })
    for _, x in ipairs({ 1, -1 }) do
      people.hang(roles.hips, { 0.15 * x, 0.95, 0.1 }, { 0.3 * x, 0.03, 0.25 }, 5)
      people.hang(roles.hips, { 0.15 * x, 0.95, -0.1 }, { 0.3 * x, 0.03, -0.25 }, 5)
      people.hang(roles.head, { 0.1 * x, 1.7, 0 }, { 0.2 * x, 1.1, -0.1 }, 5)
    end
    people.hang(roles.hips, { 0, 0.9, -0.1 }, { 0, 0.4, -0.7 }, 5)
    people.hang(roles.right_hand, { -0.75, 1.45, 0.05 }, { -0.75, 1.45, 1 }, 1)
    scene:mark_rest()
    local human = assert(ik.humanoid(scene))
    for _, part in ipairs(LIMBS) do
      for _, role in ipairs({ "left_" .. part, "right_" .. part }) do
        lu.assertTrue(at(human:joint(role)):distance(at(roles[role])) < 1e-4, convention .. " " .. role)
      end
    end
  end
end

function suite.test_fingers_by_their_places()
  local scene, roles = people.build("xsens", { turn = random_axes(7) })
  local knuckles = { ring = -0.01, index = 0.03, little = -0.03, middle = 0.01 }
  for _, z in pairs(knuckles) do
    people.hang(roles.left_hand, { 0.81, 1.45, z }, { 0.87, 1.45, z }, 2)
  end
  people.hang(roles.left_hand, { 0.74, 1.44, 0.03 }, { 0.79, 1.44, 0.08 }, 2)
  scene:mark_rest()
  local human = assert(ik.humanoid(scene))
  for finger, z in pairs(knuckles) do
    support.assert_near({ human:joint("left_" .. finger .. "_intermediate"):world_position() }, { 0.84, 1.45, z })
  end
  support.assert_near({ human:joint("left_thumb_distal"):world_position() }, { 0.79, 1.44, 0.08 })
end

function suite.test_up_forward_and_height_are_those_of_the_rest_pose()
  local asset = assert(ik.parse((require("lib.biped").walk({ cycles = 1 }))))
  local crown = 0
  for _, node in ipairs(asset.scene:nodes()) do
    crown = math.max(crown, at(node).y)
  end
  asset.scene:add_root({ rotation = { 0, 1, 0, 0 }, scale = { 2, 2, 2 } })
  asset:clip():sample(asset.scene, 0.3)
  local human = assert(ik.humanoid(asset))
  support.assert_near({ human.up:unpack() }, { 0, 1, 0 })
  support.assert_near({ human.forward:unpack() }, { 0, 0, -1 })
  support.assert_near({ human.height }, { 2 * crown }, 0.02)
end

function suite.test_height_is_to_the_top_of_the_mesh()
  local asset, top = assert(ik.load(support.corpus("characters/ue_style_m2m_male.glb"))), 0
  for _, mesh in ipairs(asset.meshes) do
    local xyz = mesh:skinned_positions()
    for i = 2, #xyz, 3 do
      top = math.max(top, xyz[i])
    end
  end
  support.assert_near({ ik.humanoid(asset).height }, { top }, 0.01 * top)
end

function suite.test_fingers_on_the_forearm_lower_the_confidence()
  local scene, roles = people.build("xsens")
  for side, x in pairs({ left_ = 1, right_ = -1 }) do
    roles[side .. "hand"]:destroy()
    for z = -1, 1 do
      people.hang(roles[side .. "lower_arm"], { 0.72 * x, 1.45, 0 }, { 0.87 * x, 1.45, 0.03 * z }, 2)
    end
  end
  scene:mark_rest()
  local human = assert(ik.humanoid(scene))
  support.assert_near({ human:joint("left_hand"):world_position() }, { 0.72, 1.45, 0 })
  lu.assertStrContains(table.concat(human.reasons), "stands in for the hand")
end

function suite.test_a_rest_pose_in_mid_jump_is_straightened()
  local scene, roles = people.build("xsens", { turn = random_axes(3) })
  jump(roles)
  scene:mark_rest()
  assert_stands_as_built(reference_of(scene), roles, 0.03)
end

function suite.test_bind_matrices_give_the_pose_exactly()
  local scene, roles = people.build("xsens", { turn = random_axes(4) })
  local joints = scene:nodes()
  table.remove(joints, 1)
  local asset = ik.asset({ scene = scene, skins = { ik.skin({ joints = joints }) } })
  jump(roles)
  turn(roles.hips, { 1, 0, 0 }, math.pi / 2)
  scene:mark_rest()
  assert_stands_as_built(reference_of(asset), roles, 1e-4)
  lu.assertStrContains(table.concat(assert(ik.humanoid(scene:clone())).reasons), "bind pose")
end

-- The mesh was modelled at an angle, and its node is turned to make up for that.
function suite.test_a_bind_pose_in_a_tilted_mesh_is_placed_by_its_root_bone()
  local scene, roles, top = people.build("xsens", { turn = random_axes(8) })
  top:set_rotation(ik.quat.axis_angle({ 1, 0, 0 }, 0.6))
  scene:mark_rest()
  local asset = ik.asset({ scene = scene, skins = { ik.skin({ joints = scene:nodes() }) } })
  top:set_rotation(ik.quat())
  jump(roles)
  scene:mark_rest()
  assert_stands_as_built(reference_of(asset), roles, 1e-4)
end

-- Every bone along +X at rest, and a clip that stands with its knees a little bent.
function suite.test_clips_show_how_a_bundle_of_lines_stands()
  local source, roles = people.build("xsens")
  local scene, copies, tracks = ik.scene(), {}, {}
  for _, side in ipairs({ "left_", "right_" }) do
    turn(roles[side .. "upper_leg"], { 1, 0, 0 }, -0.2)
    turn(roles[side .. "lower_leg"], { 1, 0, 0 }, 0.4)
    turn(roles[side .. "foot"], { 1, 0, 0 }, -0.2)
  end
  roles.hips:set_position(0, 1 + 0.09 - at(roles.left_foot).y, 0)
  for _, node in ipairs(source:nodes()) do
    local copy, child = scene:node({ name = node:name(), parent = copies[node:parent()] }), node:children()[1]
    copy:set_world_position(at(node))
    copy:set_world_rotation(child and ik.quat.between({ 1, 0, 0 }, at(child) - at(node)) or ik.quat())
    copies[node], tracks[#tracks + 1] =
      copy, { node = copy, channel = "rotation", times = { 0 }, values = { copy:rotation() } }
  end
  copies[roles.hips]:parent():set_rotation(ik.quat())
  tracks[#tracks + 1] =
    { node = copies[roles.hips], channel = "position", times = { 0 }, values = { copies[roles.hips]:position() } }
  for _, copy in pairs(copies) do
    copy:set_rotation(ik.quat())
  end
  scene:mark_rest()
  local found = reference_of(ik.asset({ scene = scene, clips = { ik.clip({ tracks = tracks }) } }))
  support.assert_near({ found.up.y, found.floor, found.legs[1].ankle_height }, { 1, 0, 0.09 }, 1e-3)
  support.assert_near({ (at(found.joints.left_upper_leg) - at(found.joints.left_foot)):unpack() }, { 0, 0.86, 0 }, 0.01)
  lu.assertTrue(found.legs[1].knee_direction:dot(found.forward) > 0.99)
end

function suite.test_clips_show_which_way_a_head_with_a_false_end_marker_is_up()
  for angle, expected in pairs({ [0.6] = 0, [1.5] = 1.5 }) do
    local scene, roles = people.build("xsens")
    local track = { node = roles.head, channel = "rotation", times = { 0 } }
    track.values = maths.axis_angle({ 0, 0, 1 }, angle)
    reference_of(ik.asset({ scene = scene, clips = { ik.clip({ tracks = { track } }) } }))
    support.assert_near({ roles.head:rotation() }, maths.axis_angle({ 0, 0, 1 }, expected))
  end
end

function suite.test_corrections()
  local scene, roles = people.build("smpl")
  local human = assert(ik.humanoid(scene, { joints = { left_hand = "L_Hand", neck = false, jaw = roles.head } }))
  lu.assertEquals({ human:joint("left_hand"):name(), human:joint("left_lower_arm"):name() }, { "L_Hand", "L_Elbow" })
  lu.assertEquals({ human:joint("jaw"):name(), human:joint("neck"), human:joint("head") }, { "Head" })
  support.assert_error("did you mean 'left_hand'", ik.humanoid, scene, { joints = { left_hnad = "L_Hand" } })
  support.assert_error("no node named 'Palm'", ik.humanoid, scene, { joints = { left_hand = "Palm" } })
  support.assert_error("cannot be both", ik.humanoid, scene, { joints = { neck = "Head", head = "Head" } })
  support.assert_error("must be below", ik.humanoid, scene, { joints = { left_lower_arm = "R_Elbow" } })
end

function suite.test_a_head_may_be_a_node_with_no_parent()
  local asset = assert(ik.parse((require("lib.biped").walk({ cycles = 1 }))))
  local head = asset.scene:node({ position = { 0, 1.6, 0 } })
  lu.assertIs(assert(ik.humanoid(asset, { joints = { head = head } })):joint("head"), head)
end

function suite.test_several_characters_and_crowds_of_props()
  local scene, roles, top = people.build("unreal")
  for i = 1, 3000 do
    scene:node({ parent = scene:node({ name = "foot_l", parent = i % 2 == 0 and top or nil }) })
  end
  lu.assertTrue(#native.creature_nodes(scene) < 60)
  lu.assertIs(assert(ik.humanoid(scene)):joint("left_foot"), roles.left_foot)
  local _, others, other_top = people.build("unreal", { scene = scene })
  other_top:set_position(3, 0, 0)
  scene:mark_rest()
  lu.assertIs(assert(ik.humanoid(scene, { root = other_top })):joint("left_foot"), others.left_foot)
end

function suite.test_props_in_groups_are_not_looked_at()
  local scene, roles = people.build("smpl")
  local count = #scene:nodes()
  for group = 1, 100 do
    local parent = scene:node({ position = { group, 0, 0 } })
    for i = 1, 10 do
      people.hang(parent, { group, 0, 5 + i % 2 }, { group, 1, 5 + i % 2 }, 2)
    end
  end
  lu.assertEquals(#native.creature_nodes(scene), count)
  lu.assertIs(assert(ik.humanoid(scene, { joints = { neck = "Neck" } })):joint("left_foot"), roles.left_foot)
end

function suite.test_two_characters_are_never_mixed_up()
  local scene, roles = people.build("xsens")
  local skin = ik.skin({ joints = scene:nodes() })
  select(3, people.build("unreal", { scene = scene })):set_position(0, 2, 0)
  scene:mark_rest()
  lu.assertStrContains(select(2, ik.humanoid(scene)), "several characters")
  -- If only one has a skin, that is the one.
  local human = assert(ik.humanoid(ik.asset({ scene = scene, skins = { skin } })))
  for role, node in pairs(roles) do
    lu.assertIs(human:joint(role), node, role)
  end
end

function suite.test_refusals_have_reasons()
  local scene, roles = people.build("xsens")
  roles.left_lower_arm:destroy()
  lu.assertEquals({ ik.humanoid(scene) }, { nil, "it has no left arm with an elbow and a wrist" })
  lu.assertStrContains(select(2, ik.humanoid(ik.scene())), "cannot tell which joints are feet")
end

function suite.test_limits_are_in_the_rigs_own_axes()
  for _, is_jumping in ipairs({ false, true }) do
    local scene, roles = people.build("xsens", { turn = random_axes(5) })
    local standing = scene:save_pose()
    if is_jumping then
      jump(roles)
      scene:mark_rest()
    end
    assert(ik.humanoid(scene)):set_limits()
    scene:restore_pose(standing)
    -- Turning only the knee, the ankle can go behind it, and not ahead. With an elbow it is the other way round.
    for _, case in ipairs({ { "lower_leg", "foot", -0.42 }, { "lower_arm", "hand", 0.26 } }) do
      local middle, tip = roles["left_" .. case[1]], roles["left_" .. case[2]]
      local chain = ik.chain({ root = middle, tip = tip })
      chain:solve(at(middle) + ik.vec3(0, 0, case[3]))
      support.assert_near({ (at(tip) - at(middle)):unpack() }, { 0, 0, case[3] }, 0.01)
      chain:solve(at(middle) - ik.vec3(0, 0, case[3]))
      lu.assertTrue((at(tip) - at(middle)).z * case[3] > -0.01)
    end
  end
end

-- How far `tip` gets along a direction when only `root` turns it that way, as a share of the distance between them.
local function reach(root, tip, direction)
  local pose, length = root:scene():save_pose(), at(root):distance(at(tip))
  ik.chain({ root = root, tip = tip }):solve(at(root) + ik.vec3(direction) * length)
  local share = (at(tip) - at(root)):dot(direction) / length
  root:scene():restore_pose(pose)
  return share
end

function suite.test_limits_are_lopsided_as_a_persons_are_also_in_a_mirror()
  for _, mirror in ipairs({ 1, -1 }) do
    local scene, roles, top = people.build("biped", { turn = random_axes(9) })
    top:set_scale(mirror, 1, 1)
    scene:mark_rest()
    assert(ik.humanoid(scene)):set_limits()
    for _, side in ipairs({ "left_", "right_" }) do
      local hip, knee = roles[side .. "upper_leg"], roles[side .. "lower_leg"]
      local raised = ik.vec3(0, 1, 2):normalized()
      lu.assertTrue(reach(hip, knee, raised) > 0.999, "a knee comes up in front")
      lu.assertTrue(reach(hip, knee, { 0, raised.y, -raised.z }) < 0.9, "and not behind")
      local knuckle, middle = roles[side .. "index_proximal"], roles[side .. "index_intermediate"]
      lu.assertTrue(reach(knuckle, middle, { 0, -1, 0 }) > 0.99, "a finger curls toward the palm")
      lu.assertTrue(reach(knuckle, middle, { 0, 1, 0 }) < 0.8, "and not backward")
      local foot, toes = roles[side .. "foot"], roles[side .. "toes"]
      lu.assertTrue(reach(foot, toes, { 0, -1, 0 }) > 0.99, "toes point")
      lu.assertTrue(reach(foot, toes, { 0, 1, 0 }) < 0.5, "and do not touch the shin")
    end
  end
end

-- The map makes a joint of the thumb the hand, which nothing else would.
function suite.test_vrm_maps()
  local scene, roles = people.build("biped", { nameless = true })
  local text = ik.asset({ scene = scene }):serialize({ format = "gltf" })
  lu.skipIf(not text, "this build has no glTF")
  local old, new, order = {}, {}, {}
  for i, node in ipairs(scene:nodes()) do
    order[node] = i - 1
  end
  roles.left_hand, roles.left_thumb_metacarpal = roles.left_thumb_metacarpal, roles.left_thumb_proximal
  roles.left_thumb_proximal = nil
  for role, node in pairs(roles) do
    local bone = role:gsub("_(%l)", string.upper)
    new[#new + 1] = ('"%s":{"node":%d}'):format(bone, order[node])
    bone = bone:gsub("Thumb(%a+)", { Metacarpal = "ThumbProximal", Proximal = "ThumbIntermediate" })
    old[#old + 1] = ('{"bone":"%s","node":%d}'):format(bone, order[node])
  end
  local function with(extension, bones)
    local member = ('{"extensions":{"%s":{"humanoid":{"humanBones":%s},"x":[null,true,"a",{}]}},'):format(
      extension,
      bones
    )
    return assert(ik.parse(member .. text:sub(2)))
  end
  local list, map = "[" .. table.concat(old, ",") .. "]", "{" .. table.concat(new, ",") .. "}"
  for extension, bones in pairs({ VRM = list, VRMC_vrm = map, VRMC_vrm_animation = map }) do
    local asset = with(extension, bones)
    local human = assert(ik.humanoid(asset))
    for role, node in pairs(roles) do
      lu.assertIs(human:joint(role), asset.scene:nodes()[order[node] + 1], role)
    end
    lu.assertEquals(native.gltf_member(asset, "extensions", extension, "x"), { false, true, "a", {} })
  end
  for _, broken in ipairs({ "7", '[1,{"bone":3,"node":"x"}]', '{"hips":{"node":1e99}}' }) do
    lu.assertStrContains(assert(ik.humanoid(with("VRM", broken))).reasons[1], "by shape alone")
  end
end

function suite.test_real_creatures()
  for file, expected in pairs({
    ["characters/rokoko_dance.bvh"] = { 2, "LeftFoot" },
    ["creatures/dog_mocap_walkrun.bvh"] = { 4, "b_LeftHand", "it stands on 4 legs" },
    ["creatures/m2m_spider.glb"] = { 8, "leg_a_tip_l", "it stands on 8 legs" },
    ["creatures/m2m_kaiju.glb"] = { 2, "Back_Leg_Foot_L", "its back is level, not upright" },
    ["creatures/Quaternius_Horse.glb"] = { 4, "IKFrontLeg.L", "it stands on 4 legs" },
  }) do
    local found = assert(skeleton.detect("test", assert(ik.load(support.corpus(file))).scene))
    lu.assertEquals({ #found.legs, found.legs[1].ankle:name(), found.why_not_humanoid }, expected)
    support.assert_near({ found.up.y, found.floor }, { 1, 0 })
  end
end

function suite.test_a_horses_hooves_stay_on_its_legs_under_a_walker()
  local scene = assert(ik.load(support.corpus("creatures/Quaternius_Horse.glb"))).scene
  local legs, body = ik.find_legs(scene)
  local walker = ik.walker({ body = body, legs = legs, ground = ik.ground.plane(0) })
  local start = at(body)
  for frame = 1, 120 do
    body:set_world_position(start + ik.vec3(0, 0, frame / 40))
    walker:update(1 / 60)
    lu.assertTrue(at(scene:find("IKBackLeg.R")):distance(at(scene:find("BackLowerLeg.R_end"))) < 0.01)
  end
end

support.run(suite)

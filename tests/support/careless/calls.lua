-- Plausible arguments, `self` aside, for each function of the module, by its name in the reference. `w` is a world.
local gltf = require("tests.support.gltf")

local calls = {}

local function define(names, arguments)
  for name in names:gmatch("%S+") do
    calls[name] = arguments
  end
end

local function nothing() end

-- An argument is described by a function of the world, a list of choices, a table of options, or a name of these.
local named = {}

local function draw(w, shape)
  if type(shape) == "function" then
    return shape(w)
  elseif type(shape) == "string" then
    return named[shape] and draw(w, named[shape]) or w:get(shape)
  elseif #shape > 0 then
    return w:pick(shape)
  end
  local keys, options = {}, {}
  for key in pairs(shape) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  for _, key in ipairs(keys) do
    local required = key:match("^(.*)_$") -- the others are mostly left out
    if required or w:chance(0.3) then
      options[required or key] = draw(w, shape[key])
    end
  end
  return options
end

local function takes(names, ...)
  local shapes = { ... }
  define(names, function(w)
    local arguments = { n = #shapes }
    for i, shape in ipairs(shapes) do
      arguments[i] = draw(w, shape)
    end
    return arguments
  end)
end

local function method(name, ...)
  local a, b, c = ...
  return function(w)
    return w[name](w, a, b, c)
  end
end

local function list(...)
  local shapes = { ... }
  return function(w)
    local values = {}
    for i, shape in ipairs(shapes) do
      values[i] = draw(w, shape)
    end
    return values
  end
end

local function either(...)
  local shapes = { ... }
  return function(w)
    return draw(w, w:pick(shapes))
  end
end

local function with(base, more)
  for key, value in pairs(base) do
    more[key] = value
  end
  return more
end

local function joint(name)
  return method("node", name)
end

local function by_node(w)
  return { [w:node("Chest")] = w:number() }
end

local function sloping(_, x, z)
  return 0.1 * x - 0.2 * z
end

local function ray_hit(w, x, _, z)
  return x, 0, z, w:vector(), w:maybe(w:node(), 0.1)
end

local function ray_hits(w, rays, hits, count)
  for first = 1, 7 * count, 7 do
    hits:set(first, w:maybe(1, 0.9) or 0, rays:get(first), w:number(-1, 1), rays:get(first + 2))
  end
end

named.share, named.signed, named.dt = method("number"), method("number", -3, 3), method("number", 0, 0.1)
named.vector, named.rotation, named.target = method("vector"), method("numbers", 4), method("target")
named.step, named.flag, named.index = method("step"), { true, false }, { 1, 2 }
named.name, named.out = { "Walk", "Hips", "Left FootIK Weight" }, either(nothing, list(), "buffer")
named.listener, named.subject = method("callback", nothing), either("scene", "rig", "asset", "step")

local start, up = { "input", "rest", "last" }, { "y", "z" }
local solving = { weight = "share", start = start, iterations = { 1, 5, 30 }, tolerance = "dt" }
local effector = { target = "target", pole = "target", weight = "share", rotation_weight = "share" }
local chain = with(with(solving, with(effector, {})), {
  solver = { "auto", "ccd", "fabrik", "two_bone", "dls" },
  twist = "signed",
  soft = "share",
  stretch = "share",
})
local aim = with(solving, {
  target = "target",
  pole = "target",
  forward = "vector",
  offset = "vector",
  up = "vector",
  world_up = "vector",
})
local tree = with(solving, { move_root = "flag", stiffness = by_node })
local placement = { ground = "ground", weight = "share", lock = "flag", smoothing = "share", max_step = "share" }
with({ max_slope = "share", max_distance = "share", max_twist = "share" }, placement)
with({ stride = "share", direction = "share", turn = "signed", travel = "share", tilt = "share" }, placement)
local walker = {
  ground = "ground",
  gait = either({ "auto", "walk", "plain", "wave" }, { phases_ = list("share", "share"), duty = "share" }),
  step_distance = "share",
  step_height = "share",
  step_time = "share",
  max_slope = "share",
  climb = "flag",
  body_motion = either("flag", { height = "flag", tilt = "share", bob = "dt", sway = "dt", response = "share" }),
  on_lift = "listener",
  on_land = "listener",
}
local playing, reducing = { time = "share", speed = "signed", loop = "flag" }, { tolerance = "dt", name = "name" }

local function foot(side)
  return either(joint(side .. "Foot"), { ankle_ = joint(side .. "Foot"), toe = "node", ankle_height = "dt" })
end
local feet = list(foot("Left"), foot("Right"))

local function leg(side)
  local function leg_chain(w)
    return require("limbik").chain({ root = w:node(side .. "UpLeg"), tip = w:node(side .. "Foot") })
  end
  return { chain_ = leg_chain, home = "target", foot = joint(side .. "Foot"), ankle_height = "dt", knee = "vector" }
end

takes([[ik.scene ik.memory scene:nodes scene:clone scene:mark_rest scene:reset node:position node:rotation node:scale
  node:world_position node:world_rotation node:version node:name node:scene node:parent node:children node:destroy
  node:exists node:limit vec3:unpack vec3:length vec3:normalized quat:unpack quat:inverse buffer:pointer buffer:bytes
  chain:result chain:target chain:pole chain:joints chain:length aim:result twist:solve tree:solve tree:joints
  rig:steps rig:clone crowd:members clip:curve_names curve:keys skin:joints walker:teleport foot_placement:reset
  foot_placement:pelvis_offset bake_job:cancel aim:target aim:pole aim:joints]])
takes(
  [[ik.vec3 node:set_position node:set_scale node:set_world_position node:transform_point node:transform_vector
  node:transform_direction node:inverse_transform_point node:inverse_transform_vector node:inverse_transform_direction
  vec3:dot vec3:cross vec3:distance vec3:angle]],
  "vector"
)
takes("ik.quat node:set_rotation node:set_world_rotation quat:angle", "rotation")
takes("ik.quat.axis_angle node:rotate vec3:lerp", "vector", "signed")
takes("ik.quat.between ik.quat.look", "vector", "vector")
takes("ik.quat.euler", "vector", { "xyz", "zxy" })
takes("quat:euler quat:angle_2d", { "xyz", "zxy" })
takes("quat:slerp", "rotation", "signed")
takes("ik.buffer bake_job:step", { 1, 16, 600 })
takes("buffer:get buffer:set", "index", "index")
takes("scene:node", { name = "name", parent = "node", position = "vector", rotation = "rotation", scale = "vector" })
takes("scene:add_root", { name = "name", position = "vector", rotation = "rotation", scale = "vector" })
takes("scene:find clip:curve clip:remove_curve", "name")
takes("scene:save_pose scene:restore_pose", "pose")
takes("rig:save_state rig:restore_state", "rig_state")
takes("rig:reset retargeter:reset")
takes("scene:transforms scene:world_matrices node:world_matrix skin:inverse_bind_matrices", "out")
takes("scene:set_transforms", either("buffer", method("numbers", 400)))
takes("node:set_parent", "node", "flag")
takes("ik.skeleton", {
  names_ = list("name", "name"),
  parents_ = list({ 0, 2 }, { 0, 1 }),
  transforms = method("numbers", 20),
})
takes(
  "node:set_limit",
  either(
    { type_ = { "hinge" }, axis_ = "vector", min = method("number", -2, 0), max = "share" },
    { type_ = { "cone" }, axis_ = "vector", swing = "share", twist_min = "signed", twist_max = "share" }
  )
)

takes("ik.rotate_for_target", joint("Chest"), joint("LeftHand"), "target")
takes("ik.chain", with(chain, { root_ = either(joint("LeftArm"), joint("Hips")), tip_ = joint("LeftHand") }))
takes("chain:set", either(chain, { plane = "vector", middle = "node", stiffness = list("share", "share") }))
takes("chain:solve chain:set_target aim:solve aim:set_target", "target")
takes("ik.aim", with(aim, { root = joint("Spine"), tip_ = joint("Head") }))
takes("aim:set", either(aim, { stiffness_ = list("share", "share", "share") }))
takes("ik.twist", {
  tip_ = joint("Head"),
  joints_ = list(joint("Chest"), joint("Neck")),
  shares = list("share", "share"),
  weight = "share",
})
takes("twist:set", { weight = "share" })
local effectors = list(with(effector, { tip_ = joint("LeftHand") }), with(effector, { tip_ = joint("RightFoot") }))
takes("ik.tree", with(tree, { root_ = joint("Hips"), effectors_ = effectors }))
takes("tree:set", tree)
takes("tree:set_effector", "index", effector)
takes("tree:set_target", "index", "target")

takes("ik.rig", { scene = "scene", steps_ = either(list("step"), list("step", "listener", "step")) })
takes("ik.crowd", either(list("rig", "rig", "step"), list("chain", "aim", "chain", "aim")), { threads = { 1, 2 } })
takes("rig:add rig:remove", either("step", "listener"))
takes("crowd:set", { threads = { 1, 2 } })
takes("crowd:add crowd:remove", either("step", "rig"))
takes("rig:update crowd:update player:update walker:update foot_placement:update", "dt")
takes(
  [[tree:result walker:foot walker:state foot_placement:foot player:clip player:time player:weight player:finished
  asset:clip]],
  "index"
)

local lying = { up = up, node = "node" }
takes("ik.ground.plane", either("signed", "vector"), with(lying, { normal = "vector" }))
takes("ik.ground.height", method("callback", sloping), lying)
takes("ik.ground.raycast", method("callback", ray_hit), { up = up })
takes("ik.ground.raycast_batch", method("callback", ray_hits), { up = up })
takes(
  "ik.ground.heightfield",
  with(lying, { heights_ = method("numbers", 9), columns_ = { 3 }, spacing = "share", origin = "vector" })
)
takes("ground:height", "signed", "signed", "signed")
takes(
  "ik.walker",
  with(walker, { body_ = joint("Hips"), legs_ = list(leg("Left"), leg("Right")), up = "vector", forward = "vector" })
)
takes("walker:set", walker)
takes("walker:enable_leg", "index", "flag")
takes("ik.find_legs", "scene", { feet = feet, up = "vector" })
takes("ik.humanoid", either("asset", "scene"), { joints = { left_hand = "node", head = "name" }, root = "node" })
takes("humanoid:set_limits")
takes("humanoid:joint", { "hips", "left_foot", "jaw" })
takes(
  "ik.foot_placement",
  with(placement, { player = "player", root = joint("root"), pelvis_ = joint("Hips"), feet = feet, up = "vector" })
)
local character = either("asset", "scene", "humanoid")
local pairing = {
  chains = either(list(), list({ from_ = joint("Head"), to_ = list(joint("Hips"), "node") })),
  mirror = "boolean",
  plant_feet = "boolean",
  fit_hands = "boolean",
  root_motion = either(joint("root"), "boolean"),
  up = "vector",
  forward = "vector",
  floor = "signed",
}
takes("ik.retarget", character, "clip", character, with(pairing, { name = "name", loop = "boolean" }))
local function twin(w)
  return w.scene:clone()
end
takes(
  "ik.retargeter",
  with(pairing, { from_ = character, to_ = either(twin, character), from_root = joint("root"), weight = "share" })
)
takes("retargeter:update", "dt")
takes("retargeter:set", { source = "scene", weight = "share", plant_feet = "boolean", fit_hands = "boolean" })
local part = { "left_hand", "right_hand", "head", "hips", "left_foot", "left_elbow", "right_knee", "look" }
local full_body = { weight = "share", balance = "share", up = "vector", left_hand = "target", look = "target" }
takes("ik.full_body", with(full_body, { humanoid_ = "humanoid" }))
takes("full_body:set", full_body)
takes("full_body:set_target", part, "target")
takes(
  "full_body:set_effector",
  part,
  { target = "target", weight = "share", rotation_weight = "share", priority = "index" }
)
takes("full_body:distance", part)
takes("full_body:update", "dt")
local colliders = list({ node_ = joint("Hips"), radius_ = "share", offset = "vector", tail = "target" })
local spring = { stiffness = either("share", list("share", "share")), damping = "share", drag = "share" }
spring = with(spring, { gravity = "vector", wind = "vector", radius = "share", colliders = colliders })
spring = with(spring, { ground = "ground", center = joint("root"), target = "target", weight = "share" })
takes("ik.spring", with(spring, { root_ = joint("RightArm"), tip = joint("RightHand"), extend = "share" }))
takes("spring:set", spring)
takes("spring:update", "dt")
takes("spring:reset spring:length")
takes("ik.vrm_springs", "asset")
takes("ik.compress", either("scene", "asset"), "clip", { tolerance = "share", quantize = "boolean" })
takes("ik.skinning", { skin_ = "skin", scene = "scene", out = "buffer", first = "index" })
takes("skinning:set", { out_ = "buffer", first = "index" })
takes("skinning:update", "dt")
takes("ik.node_batch", list("node", "node"))
takes("node_batch:set_positions", method("numbers", 6))
takes("node_batch:set_rotations", method("numbers", 8))
takes("node_batch:world_positions", "buffer")
local spline = { points = list("vector", "target", joint("handle")), follow = joint("handle") }
spline = with(spline, { stretch = "share", weight = "share" })
takes("ik.spline", with(spline, { root_ = joint("Spine"), tip_ = joint("Head") }))
takes("spline:set", spline)
local axes, source = { true, false, "y", "xz" }, either(joint("Head"), { node_ = "node", weight = "share" })
local constraint = { source = source, sources = list(source, source), position = axes, rotation = axes, scale = axes }
constraint = with(constraint, { keep_offset = "boolean", fade = "share", response = "share", weight = "share" })
takes("ik.constraint", with(constraint, { node_ = joint("LeftHand") }))
takes("constraint:set", constraint)
takes("constraint:set_source_weight", "index", "share")
local avatar = { ground = "ground", weight = "share", left_hand = joint("handle"), hips = "node", left_foot = "node" }
takes("ik.avatar", with(avatar, { humanoid_ = "humanoid", head_ = joint("headset") }))
takes("avatar:set", with(avatar, { head = joint("headset") }))
takes("spline:update constraint:update avatar:update", "dt")
takes("spline:reset constraint:reset avatar:reset avatar:calibrate")
takes("foot_placement:set", placement)
local locomotion = { ground = "ground", weight = "share", tilt = "share" }
takes("ik.locomotion", with(locomotion, { root_ = joint("root"), clips_ = list("clip"), asset = "asset" }))
takes("locomotion:set", locomotion)
takes("locomotion:update", "dt")
takes("locomotion:foot", "index")
takes("locomotion:reset locomotion:speeds")
takes("foot_placement:set_contact", "index", "share")

local key = list("share", "signed")
local track = { node_ = "node", interpolation = { "step" }, times_ = list({ 0 }, "share") }
local moving = with(track, { channel_ = { "position", "scale" }, values_ = method("numbers", 6) })
local turning = with(track, { channel_ = { "rotation" }, values_ = method("numbers", 8) })
local curving = with(moving, {})
curving.interpolation, curving.interpolation_, curving.values_ = nil, { "cubic" }, method("numbers", 18)
takes("ik.clip", { tracks_ = list(either(moving, curving), turning), name = "name", duration = "share" })
takes("ik.curve", { keys_ = list(key, key), interpolation = { "step", "cubic" } })
takes("clip:sample", "scene", "share")
takes("clip:tracks clip:fits ik.recorder ik.find_feet", "scene")
takes("clip:set_curve", "name", "curve")
takes("curve:evaluate recorder:capture", "share")
takes("ik.skin", { joints_ = list("node"), inverse_bind_matrices = method("numbers", 16), name = "name" })
takes("skin:matrices mesh:matrices mesh:skinned_positions", "out", "scene")
takes("mesh:vertices", "out")
takes("mesh:indices", "out", { "float", "uint32" })
takes("mesh:attribute", { "position", "normal", "color", "joints", "weights" }, "out")
named.place, named.playable = either("signed", list("signed", "signed")), either("clip", "blend_space")
local placed = { clip_ = "clip", position_ = "place" }
takes("ik.blend_space", { clips_ = list(placed, placed), contacts = list("name"), in_place = "flag", up = up })
takes("blend_space:weights", "place", "out")
takes("blend_space:cycle_time blend_space:velocity", "place")
takes("clip:in_place", { joint = "node", up = up, turn = "flag", vertical = "flag", steady = "flag" })
takes("clip:travelling", { velocity = "vector", turn_rate = "signed", up = up })
takes("clip:root_motion", "signed", "signed")
takes("player:set_parameter", "place", { 2 })
takes("player:phase player:event", "index")
takes("player:root_motion player:event_count clip:marks")
takes("player:remove_layer", "index", { transition = "share" })
takes(
  "player:watch_events",
  { feet = list({ name_ = { "Left" }, curve = "name", ankle = "node" }), capacity = "index" }
)
takes("clip:set_marks", list({ time_ = "dt", name_ = "name" }))
named.mask = either(by_node, list("node"))
named.root_motion = either(joint("root"), "flag", { node = "node", apply = "flag", up = up })
local plain = { scene_ = "scene", clip = "playable", root_motion = "root_motion" }
takes("ik.player", either(plain, with(playing, { scene_ = "scene", clip_ = "clip" })))
takes("player:play", "playable", with(playing, { fade = "share", transition = "share", layer = "index" }))
takes("player:stop", { fade = "share", transition = "share", layer = "index" })
takes(
  "player:set",
  with(playing, { layer = "index", weight = "share", mask = "mask", root_motion = "root_motion", transition = "share" })
)

takes("player:curve", "name", "signed", "node")
takes("player:add_layer", with(playing, { weight = "share", mask = "mask", additive = "flag", clip_ = "playable" }))
takes("recorder:finish", with(reducing, { angle_tolerance = "dt" }))
takes("ik.record", "rig", with(reducing, { seconds_ = "dt", rate = { 30 } }))

local function side_file(_, name)
  return name == "arm.bin" and gltf.pack({ 0, 1, 0, 0, 0, 2, 4, 6 }) or nil
end
local function text(w)
  return w:chance(0.5) and w.bvh or gltf.arm():text("arm.bin")
end
takes("ik.parse", text, { name = "name", read_file_ = method("callback", side_file) })
takes("ik.asset", { scene_ = "scene", clips = list("clip"), skins = list("skin") })
takes("asset:add_clip asset:remove_clip", "clip")
takes("asset:serialize", { format = { "glb", "gltf", "bvh" }, clip = "clip", rate = { 10 }, curve_nodes = "boolean" })

local judging = { feet = feet, up = "vector", ground_velocity = "vector", loop = "flag", rate = { 10, 30 } }
local baking = { floor = "signed", ramp = "share", hard = "flag", heel_toe = "flag", height = "share" }
with(with(judging, { predicate = "listener", normalize_time = "flag" }), baking)
takes("ik.bake_foot_weights ik.bake_job", either("asset", "scene"), "clip", baking)
takes("ik.remove_foot_sliding", "scene", "clip", with(judging, { max_distance = "share", max_twist = "share" }))
takes("ik.export_bakes", "bake", { "json", "csv", "lua" })
takes(
  "ik.bake_unity_meta",
  { "missing.fbx", "tests/fuzz/bvh/two_roots.bvh" },
  { "  clipAnimations: []\n" },
  { add_clips = "boolean" }
)
takes("ik.export_unity_meta", "bake", { "ModelImporter:\n  animations:\n    clipAnimations: []\n" })

local viewing = { clip = "clip", seconds_ = { 0.05 }, up = up, title = "name" }
takes("ik.view ik.svg.pose", "subject", viewing)
takes("ik.svg.strip", "subject", with(viewing, { frames_ = "index", yaw = "signed", width = { 300 } }))
takes("ik.svg.curves", either("clip", "curve"), { width = { 300 } })
takes("ik.debug_lines", either("subject", "node"), "out", { axes = "flag", scale = "share" })

return calls

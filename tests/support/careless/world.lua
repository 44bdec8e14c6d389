-- A pool of live objects of every type, and the values that a careless script might pass in their place.
local biped = require("lib.biped")
local gltf = require("tests.support.gltf")
local ik = require("limbik")
local support = require("tests.support")

local World = {}
World.__index = World

local MAX_OF_A_KIND = 4
local NAN, WALK = 0 / 0, biped.walk({ cycles = 1, frame_rate = 8 })
local STOCKY = WALK:gsub("(JOINT Chest%s*{%s*OFFSET %S+) %S+", "%1 0.1")
local ODD_NUMBERS = { 0, -0.0, -1, 1, 0.5, 2, 1e-7, 1e-20, 1e-42, 1e7, -1e12, 1e19, 1e30, -3e38, 3e38 }
local BAD_NUMBERS = { NAN, math.huge, -math.huge, 1e300, 2 ^ 53 }

function World:chance(share)
  return self.random() < share
end

function World:pick(list)
  return list[math.floor(self.random(1, #list + 1))]
end

function World:maybe(value, share)
  if self:chance(share or 0.3) then
    return value
  end
  return nil
end

function World:number(low, high)
  return self:chance(self.wildness) and self:pick(ODD_NUMBERS) or self.random(low or 0, high or 1)
end

function World:numbers(count, low, high)
  local list, factor = {}, self:chance(self.wildness) and self:pick(ODD_NUMBERS) or 1
  for i = 1, count do
    list[i] = factor * self.random(low or -1, high or 1)
  end
  if count > 0 and self:chance(self.wildness) then
    list[math.floor(self.random(1, count + 1))] = self:pick(ODD_NUMBERS)
  end
  return list
end

function World:vector()
  return self:chance(0.2) and self:pick({ { 1, 0, 0 }, { 0, 1, 0 }, { 0, -1, 0 }, { 0, 0, 1 } }) or self:numbers(3)
end

-- Mostly of the scene that everything was made for.
function World:node(name)
  if name and not self:chance(self.wildness) then
    return self.joints[name]
  end
  return self:chance(0.9) and self:pick(self.nodes) or self:pick(self:get("scene"):nodes()) or self.nodes[1]
end

function World:target()
  return self:chance(0.5) and self:node() or self:vector()
end

function World:get(kind)
  return kind == "node" and self:node() or self:pick(self.pool[kind] or {})
end

function World:step()
  return self:get(self:pick({
    "retargeter",
    "chain",
    "aim",
    "twist",
    "tree",
    "full_body",
    "spring",
    "spline",
    "constraint",
    "avatar",
    "skinning",
    "player",
    "walker",
    "foot_placement",
    "locomotion",
  }))
end

-- The first of each kind stays; the others come and go.
function World:keep(value, kind)
  kind = kind or type(value) == "userdata" and tostring(getmetatable(value)):match("^limbik%.(.*)")
  if kind and kind ~= "node" then
    local list = self.pool[kind] or {}
    list[#list < MAX_OF_A_KIND and #list + 1 or math.floor(self.random(2, #list + 1))] = value
    self.pool[kind] = list
    self.kinds[#self.kinds + 1] = #list == 1 and kind or nil
  end
  if kind == "rig" then
    self:keep(value.scene ~= self.scene and value.scene or nil)
    self:keep(self:pick(value:steps()))
  end
  return value
end

function World:rubbish()
  if self:chance(0.4) then
    return self:chance(0.2) and self:node() or self:get(self:pick(self.kinds))
  elseif self:chance(0.4) then
    return self:pick(self:chance(0.5) and ODD_NUMBERS or BAD_NUMBERS)
  end
  local cycle, raising = {}, setmetatable({}, { __index = self:callback(self.rubbish) })
  cycle[1] = cycle
  local values = { true, false, "", "1", "Hips", "a\0b", {}, { {} }, { 1, 2 }, { 0, NAN, 0 }, { x = 1 }, { "a" } }
  local more = { cycle, raising, self:callback(self.rubbish), coroutine.create(function() end), { self:node() } }
  return self:maybe(self:pick(self:chance(0.7) and values or more), 0.9)
end

-- A function that mostly gives what `answer` does, but may raise, yield, give rubbish or use the module.
function World:callback(answer)
  return function(...)
    if self.depth < 3 and self:chance(self.wildness / 8) then
      self:pick({
        function()
          error(self:pick({ "careless", { "careless" } }), 0)
        end,
        coroutine.yield,
        collectgarbage,
        self.reenter,
        self.reenter,
        self.reenter,
      })()
      if self:chance(0.3) then
        return self:rubbish(), self:rubbish()
      end
    end
    return answer(self, ...)
  end
end

function World:ground()
  if self.seed % 3 == 0 then
    return ik.ground.raycast_batch(self:callback(function(_, rays, hits, count)
      for first = 1, 7 * count, 7 do
        local x, _, z = rays:get(first, 3)
        hits:set(first, 1, x, 0.1 * math.sin(x + z), z)
      end
    end))
  end
  return ik.ground.height(self:callback(function(_, x, z)
    return 0.1 * math.sin(x + z)
  end))
end

local function add_steps(self, clip)
  local joints, scene = self.joints, self.scene
  local ground = self:keep(self:ground())
  local player = ik.player({ scene = scene, clip = clip })
  local clips = { { clip = clip, position = 1 }, { clip = clip, position = 2 } }
  player:add_layer({ clip = self:keep(ik.blend_space({ clips = clips })), weight = 0 })
  player:watch_events()
  clip:set_marks({ { time = 0, name = "start" } })
  player:update(0.01)
  local steps = {
    player,
    self:callback(function() end),
    ik.foot_placement({ player = player, root = self:maybe(joints.root, 0.5), ground = ground }),
    ik.locomotion({ clips = { clip }, root = joints.root, ground = ground }),
    ik.walker({ body = joints.Hips, legs = ik.find_legs(scene), ground = ground, on_land = self:callback(type) }),
    ik.tree({ root = joints.Spine, effectors = { { tip = joints.RightHand, target = joints.handle } } }),
    ik.full_body({ humanoid = self:get("humanoid"), left_hand = joints.handle }),
    ik.chain({ root = joints.LeftArm, tip = joints.LeftHand, target = joints.handle }),
    ik.aim({ root = joints.Chest, tip = joints.Head, target = joints.handle }),
    ik.spring({ root = joints.RightArm, ground = ground, colliders = { { node = joints.Hips, radius = 0.2 } } }),
    ik.spline({ root = joints.RightUpLeg, tip = joints.RightFoot, points = { joints.Hips, joints.handle } }),
    ik.constraint({ node = joints.RightHand, source = joints.handle, response = 0.1 }),
    ik.avatar({
      humanoid = self:get("humanoid"),
      ground = ground,
      head = joints.headset,
      left_hand = joints.glove,
      right_hand = joints.handle,
    }),
    ik.twist({ tip = joints.LeftHand, joints = { joints.LeftForeArm } }),
  }
  for _, step in ipairs(steps) do
    self:keep(step)
  end
  steps[#steps + 1] = self:keep(ik.retargeter({ from = ik.parse(STOCKY), to = scene }))
  local rig = self:keep(ik.rig({ steps = steps }))
  self:keep(rig:save_state())
  self:keep(ik.crowd({ self:get("foot_placement"), self:get("locomotion"), rig }))
end

-- `wildness`, once the caller raises it from 0, is the share of values that are odd.
local function new(seed)
  local self =
    setmetatable({ random = support.random(seed), wildness = 0, depth = 0, calls = 0, pool = {}, kinds = {} }, World)
  self.seed = seed
  local asset = self:keep(assert(ik.parse(WALK)))
  local scene, clip = self:keep(asset.scene), self:keep(asset:clip(1))
  scene:find("Hips"):set_parent(scene:node({ name = "root" }))
  scene:node({ name = "handle", position = { 0.2, 1.2, 0.3 } })
  scene:node({ name = "glove", position = { -0.7, 1.3, 0 } })
  scene:node({ name = "headset", position = { 0, 1.5, 0 } })
  self.scene, self.nodes, self.joints, self.bvh = scene, scene:nodes(), {}, WALK
  for _, node in ipairs(self.nodes) do
    self.joints[node:name() or ""] = node
  end
  self:keep(select(2, ik.bake_foot_weights(asset, clip)), "bake")
  self:keep(ik.bake_job(asset, clip), "bake_job")
  self:keep(clip:curve("Left FootIK Weight"))
  self:keep(assert(ik.humanoid(asset)))
  add_steps(self, clip)
  for _, value in ipairs({ ik.vec3(1, 2, 3), ik.quat(), ik.buffer(800), scene:save_pose(), ik.recorder(scene) }) do
    self:keep(value)
  end
  local dressed = ik.parse(gltf.sleeve():glb()) -- nil in a build without glTF
  self:keep(dressed and dressed.meshes[1])
  local skin = self:keep(ik.skin({ joints = { self.joints.Hips, self.joints.Head } }))
  self:keep(ik.skinning({ skin = skin, out = self:get("buffer") }))
  self:keep(ik.node_batch({ self.joints.handle, self.joints.root }))
  return self
end

return new

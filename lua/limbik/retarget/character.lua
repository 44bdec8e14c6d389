-- One side of a retargeting: an asset, a scene or a humanoid, with what the detector says of it.
local ik = require("limbik")
local lists = require("limbik.lists")
local native = require("limbik.native")
local nodes = require("limbik.skeleton.nodes")
local options = require("limbik.options")
local skeleton = require("limbik.skeleton")

local NEAR_FLOOR = 0.2 -- of the way up to the hips: a node that is lower may be a root bone

---@class limbik.Character
---@field record limbik.Humanoid Of any creature.
---@field scene limbik.Scene
---@field hips limbik.Node
---@field legs limbik.SkeletonLeg[]
---@field up limbik.Vec3
---@field forward limbik.Vec3
---@field floor number
---@field meshes limbik.Mesh[]
---@field clips limbik.Clip[]
---@field why_not_humanoid? string
local Character = {}
Character.__index = Character

---@param caller string
---@param name string Of the argument.
---@param subject limbik.Asset|limbik.Scene|limbik.Humanoid
---@return limbik.Character
function Character.new(caller, name, subject)
  local record = options.argument(caller, name, subject, "asset|scene|humanoid")
  local found
  if options.is(subject, "humanoid") then
    found = native.description_of(record)
  else
    found, record = skeleton.detect(caller, subject --[[@as limbik.Scene]])
  end
  found = options.expect(found, caller, "%s is no character: %s", name, tostring(record))
  local asset = native.asset_of(found.scene)
  asset = asset and asset.scene == found.scene and asset or { meshes = {}, clips = {} }
  local self = { record = record, scene = found.scene, hips = found.joints.hips, legs = found.legs }
  self.up, self.forward, self.floor = ik.vec3(found.up), ik.vec3(found.forward), found.floor
  self.meshes, self.clips, self.why_not_humanoid = asset.meshes, asset.clips, found.why_not_humanoid
  return setmetatable(self, Character)
end

-- A node of the character's scene, given as one or by name.
---@param caller string
---@param what string
---@param given any
---@return limbik.Node
function Character:node(caller, what, given)
  local node = options.argument(caller, what, given, "node|string")
  node = type(node) == "string" and self.scene:find(node) or node
  options.expect(type(node) ~= "string", caller, "%s: the scene has no node named '%s'", what, tostring(node))
  options.expect(node:exists() and node:scene() == self.scene, caller, "%s is no node of that character", what)
  return node
end

-- The nodes above the hips that rest near the floor, from the lowest in the hierarchy up.
---@return limbik.Node[]
function Character:roots()
  local rest, copies = nodes.clone(self.scene)
  rest:reset()
  local function height(node)
    return nodes.position(copies[node]):dot(self.up) - self.floor
  end
  local roots, node = {}, self.hips:parent()
  while node do
    roots[#roots + 1] = math.abs(height(node)) < NEAR_FLOOR * math.abs(height(self.hips)) and node or nil
    node = node:parent()
  end
  return roots
end

-- The bone that takes the travel. The topmost node is none, since a game moves the character by that.
---@return limbik.Node?
function Character:root_bone()
  return lists.find(self:roots(), function(node)
    return node:parent()
  end)
end

-- The topmost node, by which a game moves the character, unless it is the hips or a clip animates it.
---@return limbik.Node?
function Character:game_root()
  local top = self.hips
  while top:parent() do
    top = top:parent() --[[@as limbik.Node]]
  end
  local is_animated = lists.find(self.clips, function(clip)
    return native.clip_moves(clip, top)
  end)
  return top ~= self.hips and not is_animated and top or nil
end

return Character

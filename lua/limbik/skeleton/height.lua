-- How tall a body stands in its reference pose.
local lists = require("limbik.lists")
local native = require("limbik.native")
local nodes = require("limbik.skeleton.nodes")
local options = require("limbik.options")

-- Rigid meshes are left out if there is a skinned one, since they are mostly props.
---@param scene limbik.Scene
---@return limbik.Mesh[]
local function body_meshes(scene)
  local asset = native.asset_of(scene)
  local meshes = lists.map(asset and asset.meshes or {}, function(mesh)
    return mesh.node and mesh
  end)
  local skinned = lists.map(meshes, function(mesh)
    return mesh.skin and mesh
  end)
  return skinned[1] and skinned or meshes
end

---@param body limbik.Description
---@return number
return function(body)
  options.expect(body.joints.hips:exists(), "height", "the joint for hips has been destroyed")
  local scene, copies = nodes.clone(body.scene)
  scene:reset()
  for _, posed in ipairs(body.pose) do
    local copy = copies[posed.node]
    if copy then
      copy:set_position(posed.position)
      copy:set_rotation(posed.rotation)
    end
  end
  local top, up = body.floor, body.up
  for _, joint in ipairs(nodes.subtree(copies[body.joints.hips])) do
    top = math.max(top, nodes.position(joint):dot(up))
  end
  for _, mesh in ipairs(body_meshes(body.scene)) do
    local xyz = mesh:skinned_positions(nil, scene)
    for i = 1, #xyz, 3 do
      top = math.max(top, xyz[i] * up.x + xyz[i + 1] * up.y + xyz[i + 2] * up.z)
    end
  end
  return top - body.floor
end

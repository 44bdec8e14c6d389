-- The detector: works out what the joints of any creature are, and fills the C record with that.
--
-- It works on a copy of the character's joints, in three stages. What needs only legs stops after the first.
--
--   creature.lua   The legs, and the stance: the rest pose, the bind pose or the clips' mean, whichever stands best.
--                  search_area > joints, names > symmetry > stances > legs (named_legs, figure, support, hooves, sides)
--   roles.lua      The other joints: from vrm, or else arms (figure, long_bones), fingers and trunk.
--   reference.lua  Up, forward, the floor and the reference pose: axes, habits, straighten, floor.
--
-- feet.lua, walker_legs.lua, foot_placement.lua and limits.lua are views of the result.
local creatures = require("limbik.skeleton.creature")
local feet = require("limbik.skeleton.feet")
local lists = require("limbik.lists")
local make_reference = require("limbik.skeleton.reference")
local names = require("limbik.skeleton.names")
local native = require("limbik.native")
local nodes = require("limbik.skeleton.nodes")
local options = require("limbik.options")
local roles_of = require("limbik.skeleton.roles")

local skeleton = {}

-- Each sign of doubt takes this share off the confidence.
local DOUBTS = { legs = 0.2, arms = 0.15, wrist = 0.15, head = 0.05, pose = 0.3, clips = 0.1 }

---@class limbik.SkeletonLeg: limbik.Foot
---@field toe_end? limbik.Node
---@field ankle_height number Above the floor, in the reference pose, like the other two.
---@field toe_height? number
---@field toe_end_height? number
---@field knee_direction? limbik.Vec3 The way that it points as it bends.

---@class limbik.PosedNode A local transform.
---@field node limbik.Node
---@field position limbik.Vector
---@field rotation limbik.Rotation
---@field scale limbik.Vector

---@class limbik.Description The C record's fields, and how they were found.
---@field scene limbik.Scene
---@field joints table<string, limbik.Node> By role.
---@field legs limbik.SkeletonLeg[] Left before right, front to back.
---@field twist_joints? limbik.Node[] Found only for a record.
---@field pose limbik.PosedNode[] The reference pose, where it differs from the rest pose.
---@field up limbik.Vec3
---@field forward limbik.Vec3
---@field floor number
---@field left_elbow_direction? limbik.Vec3
---@field right_elbow_direction? limbik.Vec3
---@field why_not_humanoid? string
---@field confidence number
---@field reasons string[]

---@param caller string
---@param scene limbik.Scene
---@param given any
---@return limbik.CreatureRequest
local function check_request(caller, scene, given)
  local request, kinds = options.check(caller, given, { joints = "table", root = "node" }), {}
  for _, role in ipairs(request.joints and native.roles() or {}) do
    kinds[role] = "node|string|boolean"
  end
  request.joints = request.joints and options.check(caller, request.joints, kinds)
  for role, value in pairs(request.joints or {}) do
    options.expect(value ~= true, caller, "joints.%s must be a node, its name or false", role)
  end
  options.expect(not request.root or request.root:scene() == scene, caller, "root belongs to another scene")
  return request
end

-- The joints that the list's own scene has away from their rest pose.
---@param list limbik.Joints
---@return limbik.PosedNode[]
local function posed_nodes(list)
  local posed = list.copy:transforms()
  local pose = list.copy:save_pose()
  list.copy:reset()
  local rest = list.copy:transforms()
  list.copy:restore_pose(pose)
  return lists.map(list, function(joint, i)
    local copy = joint.copy
    for k = 10 * i - 9, 10 * i do
      if posed[k] ~= rest[k] then
        return {
          node = joint.node,
          position = { copy:position() },
          rotation = { copy:rotation() },
          scale = { copy:scale() },
        }
      end
    end
  end)
end

---@param creature limbik.Creature
---@param by_shape table<string, boolean>
---@param reference limbik.Reference
---@return number confidence, string[] reasons
local function judge(creature, by_shape, reference)
  local confidence, reasons = 1, {}
  local function note(holds, doubt, reason)
    if holds then
      confidence, reasons[#reasons + 1] = confidence * (1 - doubt), reason
    end
  end
  local first, given = creature.legs[1], creature.given
  local has_named_legs = first.ankle.is.foot or first.hip and first.hip.is.leg or given.left_foot
  note(creature.has_map, 0, "the roles are those of the file's VRM map")
  note(not creature.has_map and has_named_legs and not by_shape.arms, 0, "the limbs were found by name")
  note(not has_named_legs, DOUBTS.legs, "the legs were found by shape alone")
  note(by_shape.arms, DOUBTS.arms, "no joint is named as a hand, so the arms were found by shape")
  note(by_shape.wrist, DOUBTS.wrist, "the fingers hang from the forearm, so one of them stands in for the hand")
  note(by_shape.head, DOUBTS.head, "no joint is named as a head")
  note(creature.stance == "bind", 0, "the rest pose does not stand, so the skin's bind pose was used")
  note(creature.stance == "clips", DOUBTS.clips, "the rest pose does not stand, so the clips' mean pose was used")
  note(
    reference.needs_repair and not reference.samples[1],
    DOUBTS.pose,
    "the rest pose does not stand, and there is no skin or clip to show how it would"
  )
  return confidence, reasons
end

---@param creature limbik.Creature
---@param reference limbik.Reference
---@return limbik.SkeletonLeg[]
local function describe_legs(creature, reference)
  local legs = feet.of(creature) --[[@as limbik.SkeletonLeg[] ]]
  for i, leg in ipairs(legs) do
    leg.hip, leg.knee_direction = leg.hip or leg.ankle, reference.bends[creature.legs[i].knee]
    for k, part in ipairs({ "ankle", "toe", "toe_end" }) do
      local joint = reference.soles[i][k]
      leg[part] = joint and joint.node
      leg[part .. "_height"] = joint and joint.position:dot(reference.axes.up) - reference.floor
    end
  end
  return legs
end

-- The second and third stages.
---@param caller string
---@param creature limbik.Creature
---@return limbik.Description? description Nil if the legs have no node above them all.
---@return limbik.Joints list In the reference pose.
function skeleton.describe(caller, creature)
  local list = creature.list
  local roles, why, by_shape = roles_of.name(caller, creature)
  if not roles.hips then
    return nil, list
  end
  local reference = make_reference(creature, roles, not why)
  local found = { scene = list.scene, joints = {}, legs = describe_legs(creature, reference), pose = posed_nodes(list) }
  found.up, found.forward, found.floor, found.why_not_humanoid =
    reference.axes.up, reference.axes.forward, reference.floor, why
  found.confidence, found.reasons = judge(creature, by_shape, reference)
  found.left_elbow_direction = reference.bends[roles.left_lower_arm]
  found.right_elbow_direction = reference.bends[roles.right_lower_arm]
  for role, joint in pairs(roles) do
    found.joints[role] = joint.node
  end
  return found, list
end

-- Describes the creature in an asset or a scene. Raises an error for bad options.
---@param caller string For messages.
---@param subject limbik.Asset|limbik.Scene
---@param given? limbik.HumanoidOptions
---@return limbik.Description? description Nil if there is no creature with legs.
---@return limbik.Humanoid|string record Or else why not. A creature's has the roles of its trunk alone.
function skeleton.detect(caller, subject, given)
  local scene = options.is(subject, "asset") and subject.scene or subject --[[@as limbik.Scene]]
  local creature, reason = creatures.find(caller, scene, check_request(caller, scene, given))
  if not creature then
    local advice = "Give 'root', or name left_foot and right_foot in the option 'joints'"
    return nil, (assert(reason):gsub("Name them in the option 'feet'.*", advice))
  end
  local found = skeleton.describe(caller, creature)
  if not found then
    return nil, "its legs have no node above them all"
  end
  found.twist_joints = lists.map(nodes.subtree(found.joints.hips), function(node)
    return names.is_twist_helper(node:name() or "") and node
  end)
  return found, native.skeleton_record(scene, found)
end

return skeleton

-- The reference pose: the creature's stance, turned upright, straightened where it must be, and stood on its floor.
-- A model that stands properly at rest is left exactly as it is.
local floors = require("limbik.skeleton.floor")
local habits = require("limbik.skeleton.habits")
local joints = require("limbik.skeleton.joints")
local leg = require("limbik.skeleton.leg")
local lists = require("limbik.lists")
local model_axes = require("limbik.skeleton.axes")
local posing = require("limbik.skeleton.posing")
local straighten = require("limbik.skeleton.straighten")
local vectors = require("limbik.vectors")

local position, direction = posing.position, posing.direction

-- In radians.
local SPLAYED, BENT = 0.15, 0.7 -- a leg that is further from upright; a joint or a back that is bent more
local TIPPED = 0.4 -- a foot that the clips plant so unlike the stance is not flat in it
local BROKEN_NECK = 1.2 -- nobody holds a head so far from its neck for a whole clip
local CLEAR_BEND, SLIGHT_BEND = 0.25, 0.02 -- from which a pose shows how a person's joint bends, and an animal's
local NO_SHIFT = 1e-5 -- leg lengths

local SIDES = { "left_", "right_" }

---@class limbik.Reference What is known so far, as each stage adds to it.
---@field creature limbik.Creature
---@field roles table<string, limbik.Joint>
---@field is_person boolean
---@field limbs limbik.Joint[][] The three joints of each leg that has them, and then of each arm.
---@field soles limbik.Joint[][] By leg.
---@field flat { own_up: limbik.Vec3?, height: number?, lowest: number? }[] By leg, as from `habits.flat_foot`.
---@field samples limbik.Sample[]
---@field hinges table<limbik.Joint, limbik.Vec3> By knee and elbow, as from `habits.hinge`.
---@field clearance? number Of the soles' lowest joints above the floor, if the stance stands on one.
---@field needs_repair boolean The stance is some moment of a motion, and not a model's own pose.
---@field attach fun() Puts feet that are not below their legs back on them.
---@field axes limbik.Axes
---@field rest_floor? number
---@field floor number
---@field bends table<limbik.Joint, limbik.Vec3> The way that each knee and elbow points.

---@param roles table<string, limbik.Joint>
---@return limbik.Vec3
local function back_of(roles)
  local hips = position(roles.left_upper_leg):lerp(position(roles.right_upper_leg), 0.5)
  return position(roles.left_upper_arm):lerp(position(roles.right_upper_arm), 0.5) - hips
end

-- Lists the limbs, and reads their poses in the clips.
---@param draft limbik.Reference
local function gather(draft)
  local creature, roles, wanted = draft.creature, draft.roles, {}
  for i, found in ipairs(creature.legs) do
    draft.soles[i] = leg.sole(found, creature.floor and creature.up)
    draft.limbs[#draft.limbs + 1] = found.hip and found.knee and { found.hip, found.knee, found.ankle }
    lists.append(wanted, { found.ankle, found.hip })
    wanted[#wanted + 1] = found.knee
  end
  for _, side in ipairs(draft.is_person and SIDES or {}) do
    draft.limbs[#draft.limbs + 1] = { roles[side .. "upper_arm"], roles[side .. "lower_arm"], roles[side .. "hand"] }
    lists.append(wanted, draft.limbs[#draft.limbs])
  end
  lists.append(wanted, draft.is_person and roles.head and { roles.head, roles.head.parent } or {})
  draft.samples = habits.samples(creature.list, wanted)
end

-- Notes what the stance shows, before anything is turned.
---@param draft limbik.Reference
local function read_stance(draft)
  local creature, followers = draft.creature, {}
  local is_own_pose = creature.is_symmetric and creature.stance ~= "clips"
  draft.clearance = is_own_pose and creature.floor and floors.lowest(creature.legs, creature.up) - creature.floor or nil
  local is_bowed = draft.is_person and not draft.clearance and back_of(draft.roles):angle(creature.up) > BENT
  draft.needs_repair = not is_own_pose or is_bowed
  for _, three in ipairs(draft.limbs) do
    local first, second = direction(three[1], three[2]), direction(three[2], three[3])
    local shows_bend = first:angle(second) > (draft.is_person and CLEAR_BEND or SLIGHT_BEND)
    draft.hinges[three[2]] = draft.samples[1] and habits.hinge(draft.samples, three[1], three[2], three[3])
      or shows_bend and posing.rotation(three[1]):inverse() * first:cross(second):normalized()
      or nil
  end
  for i, found in ipairs(creature.legs) do
    draft.flat[i] = { own_up = draft.clearance and posing.rotation(found.ankle):inverse() * creature.up }
    local leader = found.knee or found.hip or draft.roles.hips
    followers[#followers + 1] = not joints.contains(leader, found.ankle) and posing.hold(found.ankle, leader) or nil
  end
  function draft.attach()
    for _, follow in ipairs(followers) do
      follow()
    end
  end
end

-- Reads the axes and the floor from the rest pose, and leaves all but the body itself at rest.
---@param draft limbik.Reference
local function read_rest(draft)
  local creature, hips = draft.creature, draft.roles.hips
  local list, is_posed = creature.list, creature.stance ~= "rest"
  local restore_hips = posing.hold(hips)
  local stance = lists.map(is_posed and joints.below(list, hips) or {}, function(joint)
    return { node = joint.copy, position = { joint.copy:position() }, rotation = { joint.copy:rotation() } }
  end)
  if is_posed then
    joints.reset(list)
  end
  draft.axes = model_axes.of(creature, hips, draft.samples)
  draft.rest_floor = floors.under_legs(creature.legs, draft.axes.up)
    or model_axes.above_origin(hips, leg.length(creature.legs[1])) == draft.axes.up and 0
    or nil
  if is_posed then
    restore_hips()
    for _, saved in ipairs(stance) do
      saved.node:set_position(saved.position)
      saved.node:set_rotation(saved.rotation)
    end
    draft.attach()
    joints.measure(list)
  end
end

-- Turns the whole body to stand along the model's axes.
---@param draft limbik.Reference
local function turn_upright(draft)
  local creature, roles, axes = draft.creature, draft.roles, draft.axes
  local left, up = model_axes.across(creature.legs), creature.up
  if draft.needs_repair and draft.is_person then
    -- A back that is bent at rest tells less of the pelvis than its first bones do.
    local waist = creature.stance == "rest" and (roles.chest or roles.spine)
    up = waist and direction(roles.hips, waist) or back_of(roles)
  end
  if draft.needs_repair then
    posing.turn(roles.hips, vectors.rotation(left, up, axes.left, axes.up))
  elseif creature.stance ~= "rest" or not vectors.agree(up, axes.up) then
    posing.turn(roles.hips, vectors.rotation(up, model_axes.snapped(left), axes.up, axes.left))
  end
end

-- Whether an arm is in a T or an A, or hangs.
---@param three limbik.Joint[]
---@param axes limbik.Axes
---@return boolean
local function is_plain_arm(three, axes)
  local upper, lower = direction(three[1], three[2]), direction(three[2], three[3])
  local most = math.sin(BENT)
  return upper:angle(lower) < 2 * BENT and upper:dot(axes.up) < most and math.abs(upper:dot(axes.forward)) < most
end

---@param draft limbik.Reference
---@param i integer Which leg.
local function straighten_leg(draft, i)
  local axes, three, flat = draft.axes, draft.limbs[i], draft.flat[i]
  local is_twisted = draft.needs_repair or direction(three[1], three[2]):angle(direction(three[2], three[3])) > BENT
  local is_modelled = draft.clearance and three[1].is_skinned
  local is_moved = (is_twisted or direction(three[1], three[3]):angle(-axes.up) > SPLAYED) and not is_modelled
  if is_moved then
    straighten.limb(three, is_twisted and draft.hinges[three[2]] or nil, -axes.up, axes.forward, draft.attach)
    draft.attach()
  end
  local is_tipped = flat.own_up and axes.up:angle(posing.rotation(three[3]) * flat.own_up) > TIPPED
  if is_tipped or is_moved and (is_twisted or draft.clearance) then
    straighten.foot(draft.soles[i], flat.own_up, axes)
  end
end

-- Without a mesh, only an end marker shows which way a head is up, and exporters make those up.
---@param draft limbik.Reference
local function straighten_head(draft)
  local head = draft.roles.head
  if head and head.parent and draft.samples[1] and not head.is_skinned then
    local usual = posing.rotation(head.parent) * habits.carriage(draft.samples, head) --[[@as limbik.Quat]]
    if usual:angle(posing.rotation(head)) > BROKEN_NECK then
      head.copy:set_world_rotation(usual)
    end
  end
end

---@param draft limbik.Reference
local function straighten_body(draft)
  local roles, axes = draft.roles, draft.axes
  if draft.is_person then
    if draft.needs_repair then
      straighten.spine(roles, axes)
    end
    straighten_head(draft)
    local has_odd_arms = draft.needs_repair or not is_plain_arm(draft.limbs[3], axes)
    for i, side in ipairs(SIDES) do
      if has_odd_arms then
        straighten.arm(roles, side, draft.hinges[roles[side .. "lower_arm"]], axes)
      end
      straighten_leg(draft, i)
    end
  elseif draft.needs_repair then
    straighten.creature(draft.creature.list, roles, axes)
    draft.attach()
  end
end

-- Finds the floor, and moves the body up or down to it.
---@param draft limbik.Reference
local function stand_on_floor(draft)
  local creature, hips, up = draft.creature, draft.roles.hips, draft.axes.up
  local length, has_toes = leg.length(creature.legs[1]), draft.soles[1][2] ~= nil
  local lowest, planted, touched = 0, 0, math.huge ---@type number, number?, number
  for i, sole in ipairs(draft.soles) do
    local height, flat = floors.lowest_of(sole, up), draft.flat[i]
    local below_ankle = sole[1].position:dot(up) - height
    lowest = lowest + height / #draft.soles
    planted = planted and flat.height and planted + (flat.height - below_ankle) / #draft.soles
    touched = math.min(touched, (flat.lowest or math.huge) - below_ankle)
  end
  local function floor_under(level)
    return floors.under_leg({ hip = level, ankle = level, toe = has_toes and level or nil }, length)
  end
  -- Feet that spend most of a clip on stairs, or drift upward, may still have stood on zero.
  if planted and not select(2, floor_under(planted)) and select(2, floor_under(touched)) then
    planted = touched
  end
  local floor, clearance = draft.rest_floor or 0, draft.clearance or floors.usual_clearance(has_toes, length)
  local level = not draft.clearance and (planted or not draft.rest_floor and lowest)
  if level then
    floor = floor_under(level)
    clearance = level - floor
  end
  local shift = up * (floor + clearance - lowest)
  if creature.stance ~= "rest" then
    shift = shift + vectors.horizontal((hips.parent and hips.parent.position or up) - hips.position, up)
  end
  if shift:length() > NO_SHIFT * math.max(length, math.abs(lowest)) then
    hips.copy:set_world_position(hips.position + shift)
    for _, sole in ipairs(draft.soles) do
      if not joints.contains(hips, sole[1]) then
        sole[1].copy:set_world_position(sole[1].position + shift)
      end
    end
  end
  draft.floor = floor
end

-- Twins bend alike, though the clips may use one more than the other.
---@param draft limbik.Reference
local function find_bends(draft)
  local axes, own = draft.axes, {}
  for i, three in ipairs(draft.limbs) do
    local hinge, along = draft.hinges[three[2]], direction(three[1], three[3])
    local usual = draft.is_person and i > 2 and -axes.forward or axes.forward
    own[three[2]] = (hinge and along:cross(posing.rotation(three[1]) * hinge) or usual):normalized()
  end
  for _, three in ipairs(draft.limbs) do
    local middle = three[2]
    local mean = own[middle] + vectors.reflected(own[middle.twin or false] or own[middle] * 0, axes.left)
    draft.bends[middle] = vectors.horizontal(mean, direction(three[1], three[3])):normalized()
  end
end

-- Leaves the list in the reference pose.
---@param creature limbik.Creature
---@param roles table<string, limbik.Joint>
---@param is_person boolean
---@return limbik.Reference
return function(creature, roles, is_person)
  local draft = { creature = creature, roles = roles, is_person = is_person }
  draft.limbs, draft.soles, draft.flat, draft.hinges, draft.bends = {}, {}, {}, {}, {}
  gather(draft)
  read_stance(draft)
  read_rest(draft)
  for i, found in ipairs(draft.clearance and {} or creature.legs) do
    local flat = draft.flat[i]
    flat.own_up, flat.height, flat.lowest = habits.flat_foot(draft.samples, creature.legs, found.ankle, draft.axes.up)
  end
  local before = posing.rotation(roles.hips)
  turn_upright(draft)
  if posing.rotation(roles.hips) ~= before then
    draft.attach()
  end
  straighten_body(draft)
  joints.measure(creature.list)
  stand_on_floor(draft)
  joints.measure(creature.list)
  find_bends(draft)
  return draft
end

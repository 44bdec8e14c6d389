-- Works out how far above the ground a foot's joints are when it stands flat. A rest or bind pose that stands on the
-- floor settles it. Most motion capture has none, and then the clip's own stance phases do.
local creatures = require("limbik.skeleton.creature")
local floors = require("limbik.skeleton.floor")
local ik = require("limbik")
local joints = require("limbik.skeleton.joints")
local lists = require("limbik.lists")
local native = require("limbik.native")
local nodes = require("limbik.skeleton.nodes")
local skeleton = require("limbik.skeleton")

local SAMPLES = 120
local GOLDEN_RATIO = 0.618034 -- spreads the samples so that they never fall in step with a gait
local FULL_CONTACT = 0.99
local FLAT_FROM, FLAT_TO = 0.15, 0.4 -- the quantiles of the heel's rise between which a foot is flat
local MIN_UPRIGHT = 0.1 -- leg lengths by which a standing leg's hip is above its ankle
local MAX_TOE_SLOPE = 0.7 -- the sine of the steepest rise that a bone of the foot may have
local MAX_TOE_LENGTH = 0.35 -- leg lengths, from the ball to the end of the toes
local JOINTS = { "ankle", "toe", "toe_end" }

---@class limbik.LegHeights the heights of one leg's joints above the base, in one pose
---@field hip number
---@field knee? number
---@field ankle number
---@field toe? number
---@field toe_end? number

-- A spider's hips are hardly above its feet, but its knees are.
---@param heights limbik.LegHeights
---@return number
local function rise_of(heights)
  return math.max(heights.hip, (heights.hip + heights.knee) / 2) - heights.ankle
end

-- The mean of the samples in which the foot is flat. Ordered by how far the heel is raised, those come after the few
-- heel strikes and before the many push-offs.
---@param samples limbik.LegHeights[]
---@return limbik.LegHeights
local function flat_heights(samples)
  table.sort(samples, function(a, b)
    return a.ankle - (a.toe or 0) < b.ankle - (b.toe or 0)
  end)
  local first, last, mean = math.ceil(FLAT_FROM * #samples), math.ceil(FLAT_TO * #samples), {}
  for i = first, last do
    for joint, height in pairs(samples[i]) do
      mean[joint] = (mean[joint] or 0) + height / (last - first + 1)
    end
  end
  return mean
end

-- The heights of a foot while the clip has it planted and flat; nil if it never does.
---@param clip limbik.Clip
---@param scene limbik.Scene
---@param leg limbik.PlacedLeg
---@param measure fun(leg: limbik.PlacedLeg, copy_of: fun(node: limbik.Node): limbik.Node): limbik.LegHeights
---@return limbik.LegHeights?
local function heights_in_clip(clip, scene, leg, measure)
  local curve, samples = clip:curve(leg.curve), {}
  scene = scene:clone()
  scene:reset()
  local function copy_of(node)
    return native.counterpart(node, scene)
  end
  for i = 1, SAMPLES do
    local time = clip.duration * (i * GOLDEN_RATIO % 1)
    if curve and curve:evaluate(time) > FULL_CONTACT then
      clip:sample(scene, time)
      samples[#samples + 1] = measure(leg, copy_of)
    end
  end
  return samples[1] and flat_heights(samples)
end

-- An exporter's end bone may point straight up from the foot, or far beyond it, and is then no part of the sole.
---@param leg limbik.PlacedLeg
---@param heights limbik.LegHeights
local function drop_false_toes(leg, heights)
  for i = #JOINTS, 2, -1 do
    local joint, above = JOINTS[i], JOINTS[i - 1]
    local bone = leg[joint] and nodes.position(leg[joint]):distance(nodes.position(leg[above]))
    local is_long = bone and i > 2 and bone > MAX_TOE_LENGTH * nodes.leg_length(leg)
    if is_long or bone and heights[joint] - heights[above] > MAX_TOE_SLOPE * bone then
      leg[joint], heights[joint], leg.toe_end, heights.toe_end = nil, nil, nil, nil
    end
  end
end

-- Fills in the heights that each leg lacks.
---@param caller string
---@param legs limbik.PlacedLeg[]
---@param pelvis limbik.Node
---@param base? limbik.Node the node at the height of the animation's floor
---@param up limbik.Vec3
---@param clip? limbik.Clip
---@return boolean hangs whether the legs point down
---@return number floor its height above the base
return function(caller, legs, pelvis, base, up, clip)
  local top = pelvis ---@type limbik.Node?
  local feet = lists.map(legs, function(leg)
    top = nodes.common_ancestor(nodes.common_ancestor(top, leg.hip), leg.ankle)
    return { name = leg.name, hip = leg.hip, knee = leg.knee, ankle = leg.ankle }
  end)
  local scene = pelvis:scene()
  local creature = creatures.expect(caller, scene, { feet = feet, root = top })
  local list, rest = creature.list, ik.scene()
  if not skeleton.describe(caller, creature) then
    joints.reset(list)
  end
  local function standing(node)
    return list.of[node] and list.of[node].copy or node
  end
  -- Listed before any copy is made, so that each copy has them all.
  local lineage = { pelvis }
  for _, node in ipairs(lineage) do
    lineage[#lineage + 1] = node:parent()
  end
  -- Measures a leg in some copy's pose, with the character turned and scaled as a script has it now.
  local function measure(leg, copy_of)
    for _, node in ipairs(copy_of and lineage or {}) do
      copy_of(node):set_scale(node:scale())
      if
        base
        and nodes.contains(node, base)
        and ik.quat(node:rotation()) ~= ik.quat(native.copy_at_rest(node, rest):rotation())
      then
        copy_of(node):set_rotation(node:rotation())
      end
    end
    local function height(of)
      return up:dot(nodes.position(copy_of and copy_of(of) or of))
    end
    local floor, heights = base and height(base) or 0, {}
    for _, joint in ipairs({ "hip", "knee", "ankle", "toe", "toe_end" }) do
      heights[joint] = leg[joint] and height(leg[joint]) - floor
    end
    return heights
  end
  local hang, mean_floor = 0, 0
  for _, leg in ipairs(legs) do
    local length, heights = nodes.leg_length(leg), measure(leg, standing)
    local is_upright = rise_of(heights) > MIN_UPRIGHT * length
    if not (is_upright and creature.stance ~= "clips" and select(2, floors.under_leg(heights, length))) then
      heights = clip and heights_in_clip(clip, scene, leg, measure) or is_upright and heights or measure(leg)
    end
    drop_false_toes(leg, heights)
    hang = hang + rise_of(heights) / math.max(length, 1e-30) / #legs

    local floor = floors.under_leg(heights, length)
    floor = leg.ankle_height and heights.ankle - leg.ankle_height or floor
    mean_floor = mean_floor + floor / #legs
    leg.ankle_height = heights.ankle - floor
    leg.toe_height = leg.toe_height or leg.toe and heights.toe - floor
    leg.toe_end_height = leg.toe_end and leg.toe_height + heights.toe_end - heights.toe
  end
  return hang > MIN_UPRIGHT, mean_floor
end

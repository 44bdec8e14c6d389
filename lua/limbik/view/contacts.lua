-- Finds a take's feet, when each is planted, and what they stand on.
local ik = require("limbik")
local jobs = require("limbik.bake.job")
local subjects = require("limbik.view.subject")

---@class limbik.FootTrack
---@field name string
---@field joints integer[] the ankle or tip, then any toes
---@field planted? fun(frame: integer): any
---@field mark? fun(frame: limbik.Frame): limbik.Mark for a foot of a walker or a foot placement
---@field ankle_height? number for a foot of a clip
---@field curve? string the name of its weight curve
---@field detected? limbik.Curve over times from 0 to 1, for a clip that has no weight curve for this foot

---@class limbik.Footing
---@field feet limbik.FootTrack[]
---@field up number[]
---@field ground_velocity number[]
---@field floor? number
---@field ground? limbik.Ground

local contacts = {}

-- A baked weight passes this as the foot lands and as it lifts.
local PLANTED_WEIGHT = 0.5

---@param take limbik.Take
---@param curve limbik.Curve
---@param scale? number from seconds to the curve's times
---@return fun(frame: integer): boolean
function contacts.planted_by(take, curve, scale)
  return function(frame)
    return curve:evaluate(take:time(frame) * (scale or 1)) >= PLANTED_WEIGHT
  end
end

---@param take limbik.Take
---@param footing limbik.Footing
local function add_marked_feet(take, footing)
  for _, first in ipairs(take.frame(1).marks) do
    local joint = take.index[first.tip]
    if first.type == "foot" and joint then
      local function mark(frame)
        for _, other in ipairs(frame.marks) do
          if other.type == "foot" and other.tip == first.tip then
            return other
          end
        end
        return { point = first.point }
      end
      local name = take.names[joint] ~= "" and take.names[joint] or "Foot " .. #footing.feet + 1
      local joints = { joint, take.index[first.toe], take.index[first.toe_end] }
      local track = { name = name, joints = joints, mark = mark }
      function track.planted(frame)
        return mark(take.frame(frame)).planted
      end
      footing.feet[#footing.feet + 1] = track
      footing.up, footing.ground = first.up, footing.ground or first.ground
    end
  end
end

---@param take limbik.Take
---@param foot limbik.Foot
---@return integer[]
local function joints_of(take, foot)
  local joints = { take.index[foot.ankle] }
  for _, node in ipairs(foot.toe and { foot.toe, foot.toe:children()[1] } or {}) do
    joints[#joints + 1] = take.index[node]
  end
  return joints
end

---@param take limbik.Take
---@param footing limbik.Footing
local function add_found_feet(take, footing)
  local subject, clip, player = take.subject, take.clip, subjects.player(take.subject)
  local feet, studied = ik.find_feet(subject.scene), clip or player and player:clip()
  local baked, curves, bake = false, nil, nil
  if studied and feet[1] then
    -- With normalised times the clip is left as it is. One that cannot be baked can still be shown.
    baked, curves, bake =
      pcall(jobs.bake_at_rest, "view", subject.asset or subject.scene, studied, { normalize_time = true })
  end
  if baked and bake then
    footing.up = bake.up
  end
  if baked and bake and clip then
    footing.floor, footing.ground_velocity = bake.floor, bake.ground_velocity
  end
  for i, foot in ipairs(feet) do
    local track = { name = foot.name, joints = joints_of(take, foot), curve = foot.name .. " FootIK Weight" }
    track.ankle_height = baked and bake and bake.feet[i].ankle_height or nil
    if clip and clip:curve(track.curve) then
      track.planted = contacts.planted_by(take, assert(clip:curve(track.curve)))
    elseif clip and baked and curves then
      track.detected = curves[track.curve]
      track.planted = contacts.planted_by(take, track.detected, clip.duration > 0 and 1 / clip.duration or 0)
    end
    for _, played in ipairs(take.curves) do
      if played.name == track.curve then
        function track.planted(frame)
          return (played.values[frame] or 0) >= PLANTED_WEIGHT
        end
      end
    end
    footing.feet[#footing.feet + 1] = take.index[foot.ankle] and track or nil
  end
end

---@param take limbik.Take
---@return limbik.Footing
function contacts.of(take)
  local footing = { feet = {}, up = { 0, 1, 0 }, ground_velocity = { 0, 0, 0 } }
  add_marked_feet(take, footing)
  if not footing.feet[1] then
    add_found_feet(take, footing)
  end
  return footing
end

return contacts

-- Assertions on feet: sliding and sinking.
local contacts = require("limbik.view.contacts")
local ik = require("limbik")
local motion = require("limbik.view.motion")
local native = require("limbik.native")
local options = require("limbik.options")
local skeleton = require("limbik.view.skeleton")
local verdict = require("limbik.testing.verdict")

local feet = {}

local DEFAULT_SHARE = 0.005 -- of the body's size
local FOOT_OPTIONS = { ankle = "node|string", toe = "node|string", planted = "function|curve" }

---@param check limbik.Check
---@param name string
---@param given any
---@param known limbik.FootTrack[]
---@return limbik.FootTrack
local function given_foot(check, name, given, known)
  local take = check.take
  local foot = type(given) == "table" and options.check(check.caller, given, FOOT_OPTIONS) or { ankle = given }
  local track = { name = name, joints = { motion.joint(take, check.caller, name, foot.ankle) } }
  for _, other in ipairs(known) do
    if other.joints[1] == track.joints[1] then
      track.joints, track.planted, track.mark = other.joints, other.planted, other.mark
    end
  end
  if foot.toe then
    track.joints = { track.joints[1], motion.joint(take, check.caller, name .. ".toe", foot.toe) }
  end
  if type(foot.planted) == "function" then
    track.planted = function(frame)
      return foot.planted(take:time(frame), frame)
    end
  elseif foot.planted then
    track.planted = contacts.planted_by(take, foot.planted)
  end
  return track
end

---@param check limbik.Check
---@return limbik.FootTrack[] tracks, limbik.Footing footing
local function chosen_feet(check)
  local footing = contacts.of(check.take)
  local tracks = check.options.feet and {} or footing.feet
  for i, given in ipairs(check.options.feet or {}) do
    tracks[i] = given_foot(check, ("feet[%d]"):format(i), given, footing.feet)
  end
  check:require(tracks[1], "found no feet; name them with the option feet")
  return tracks, footing
end

-- Where a joint is on the ground that it stands on, which may be a platform or a treadmill.
---@param check limbik.Check
---@param footing limbik.Footing
---@return fun(frame: integer, pose: number[], joint: integer): limbik.Vec3
local function ground_space(check, footing)
  local take, platform = check.take, check.options.platform
  local carrier = platform and motion.joint(take, check.caller, "platform", platform)
  local velocity = ik.vec3(check.options.ground_velocity or footing.ground_velocity)
  return function(frame, pose, joint)
    local point = ik.vec3(motion.position(pose, joint)) - velocity * take:time(frame)
    if not carrier then
      return point
    end
    return ik.quat(motion.rotation(pose, carrier)):inverse() * (point - ik.vec3(motion.position(pose, carrier))) --[[@as limbik.Vec3]]
  end
end

---@param value any
---@param given? table
function feet.assert_no_slide(value, given)
  local allowed = { tolerance = "nonnegative", feet = "table", up = "vector", ground_velocity = "vector" }
  allowed.platform = "node|string"
  local check = verdict.check("assert_no_slide", value, given, allowed)
  local take, tracks, footing = check.take, chosen_feet(check)
  local tolerance = check.options.tolerance or DEFAULT_SHARE * skeleton.of(take).size
  local up, place_of, stood = ik.vec3(check.options.up or footing.up):normalized(), ground_space(check, footing), false
  for _, track in ipairs(tracks) do
    check:require(
      track.planted,
      ("cannot tell when %s is planted; give it planted"):format(motion.label(take, track.joints[1]))
    )
    local slide, last = ik.vec3(), nil
    for frame = check.first, check.last do
      local places, pose = track.planted(frame) and {} or nil, take.frame(frame).pose
      -- A foot that rolls from heel to toe always has one joint that stays.
      local least
      for i, joint in ipairs(places and track.joints or {}) do
        places[i] = place_of(frame, pose, joint)
        local move = places[i] - (last or places)[i]
        move = move - up * move:dot(up)
        least = least and least:length() < move:length() and least or move
      end
      slide = places and last and slide + least or ik.vec3()
      check:measure(frame, track.joints[1], slide:length(), tolerance, "slides by")
      stood, last = stood or places and last, places
    end
  end
  check:require(stood, "no foot is planted for two frames running")
  check:conclude()
end

---@param value any
---@param given? table
function feet.assert_no_sink(value, given)
  local allowed = { tolerance = "nonnegative", feet = "table", ground = "ground|number" }
  local check = verdict.check("assert_no_sink", value, given, allowed)
  local take, tracks, footing = check.take, chosen_feet(check)
  local size, ground = skeleton.of(take).size, check.options.ground
  local tolerance, up, measured = check.options.tolerance or DEFAULT_SHARE * size, footing.up, false
  if type(ground) == "number" then
    ground = ik.ground.plane(ik.vec3(up) * ground, { normal = up })
  elseif ground and not footing.ground then
    up = { native.ground_up(ground) }
  end
  for index = check.first, check.last do
    local frame = take.frame(index)
    for _, track in ipairs(tracks) do
      for i, joint in ipairs(track.joints) do
        local height
        if ground then
          height = native.clearance(ground, take.subject.scene, up, size / 2, motion.position(frame.pose, joint))
        elseif i == 1 and track.mark then
          height = track.mark(frame).clearance
        end
        measured = measured or height
        check:measure(index, joint, -(height or 0), tolerance, "sinks by")
      end
    end
  end
  check:require(measured, "found no ground under the feet; give one with the option ground")
  check:conclude()
end

return feet

-- A take, with all that a page or a picture needs to know to show it well.
local contacts = require("limbik.view.contacts")
local figure = require("limbik.view.figure")
local ik = require("limbik")
local motion = require("limbik.view.motion")
local options = require("limbik.options")
local subjects = require("limbik.view.subject")
local terrain = require("limbik.view.terrain")

---@class limbik.Shot
---@field name string
---@field take limbik.Take
---@field figure limbik.Figure
---@field footing limbik.Footing
---@field up limbik.Vec3
---@field front limbik.Vec3 level, the way that the figure faces at first
---@field yaw number from there round to where it is best seen from
---@field pitch number
---@field floor number
---@field trails integer[] the joints that leave one: feet, and the tips of chains
---@field before? { figure: limbik.Figure, pose: fun(frame: integer): number[] }

local shot = {}

local FLOOR_SAMPLES = 60
-- A body is best seen from near its side; a bare chain is often built in the plane that faces front.
local BODY_YAW, PLAIN_YAW = 1, 0.4
local LOW_PITCH, HIGH_PITCH = 0.28, 0.5 -- many legs hide each other from low down

---@param take limbik.Take
---@param shown limbik.Figure
---@param up limbik.Vec3
---@param frame integer
---@return limbik.Vec3 front, number yaw
function shot.front(take, shown, up, frame)
  local pose, sums, counts = take.frame(frame).pose, {}, {}
  for joint, look in ipairs(shown.joints) do
    if not look.hidden then
      sums[look.side] = (sums[look.side] or ik.vec3()) + { motion.position(pose, joint) }
      counts[look.side] = (counts[look.side] or 0) + 1
    end
  end
  local left = sums.Left and sums.Right and sums.Left / counts.Left - sums.Right / counts.Right or ik.vec3()
  local front = left:cross(up)
  if front:length() > 0.01 * shown.size then
    return front:normalized(), BODY_YAW
  end
  return select(2, terrain.axes(up)), PLAIN_YAW
end

-- Under the lowest joint, or through the origin if that is not far below.
---@param take limbik.Take
---@param shown limbik.Figure
---@param up limbik.Vec3
---@return number
local function floor_of(take, shown, up)
  local lowest, sole = math.huge, nil
  for index = 1, take.count, math.ceil(take.count / FLOOR_SAMPLES) do
    local frame = take.frame(index)
    for joint, look in ipairs(shown.joints) do
      lowest = look.hidden and lowest or math.min(lowest, up:dot({ motion.position(frame.pose, joint) }))
    end
    for _, mark in ipairs(frame.marks) do
      sole = mark.planted and math.min(sole or math.huge, up:dot(mark.point)) or sole
    end
  end
  local is_near_origin = lowest > -0.03 * shown.size and lowest < 0.5 * shown.size
  return sole or (is_near_origin or lowest == math.huge) and 0 or lowest - 0.02 * shown.size
end

---@param take limbik.Take
---@param footing limbik.Footing
---@return integer[]
local function trails_of(take, footing)
  local trails = {}
  for i, foot in ipairs(footing.feet) do
    trails[i] = foot.joints[1]
  end
  for _, mark in ipairs(take.frame(1).marks) do
    trails[#trails + 1] = mark.type == "goal" and take.index[mark.tip] or nil
  end
  return trails
end

---@param take limbik.Take
---@param other limbik.Take
---@return fun(frame: integer): number[]
local function poses_in_step(take, other)
  return function(frame)
    return other.frame(motion.frame_at(other, take:time(frame))).pose
  end
end

-- The pose before IK. Where the IK itself carries the body over hills, it is carried along, to stay comparable.
---@param frame limbik.Frame
---@return number[]
local function as_animated(frame)
  local shift, pose = { 0, 0, 0, 0, 0, 0, 0 }, {}
  for _, mark in ipairs(frame.before and frame.marks or {}) do
    for axis = 1, (mark.carried or 0) ~= 0 and 3 or 0 do
      shift[axis] = mark.up[axis] * mark.carried
    end
  end
  for i, value in ipairs(frame.before or frame.pose) do
    pose[i] = value + shift[(i - 1) % motion.STRIDE + 1]
  end
  return pose
end

---@param take limbik.Take
---@param settings { name?: string, up?: number[], before?: limbik.Take, figure?: limbik.Figure }
---@return limbik.Shot
function shot.of(take, settings)
  local shown, footing, before = settings.figure or figure.of(take), contacts.of(take), settings.before
  local up = ik.vec3(footing.up)
  if settings.up then
    up = ik.vec3(settings.up):normalized()
  end
  local made = { name = settings.name or "", take = take, figure = shown, footing = footing, up = up }
  made.trails, made.pitch = trails_of(take, footing), #footing.feet > 4 and HIGH_PITCH or LOW_PITCH
  -- Not the first frame, which in a recording is often a pose added for calibration.
  made.front, made.yaw = shot.front(take, shown, up, math.min(3, take.count))
  made.floor = up:dot(footing.up) > 0.999 and footing.floor or floor_of(take, shown, up)
  if before then
    local is_same = before.subject.scene == take.subject.scene
    made.before = { figure = is_same and shown or figure.of(before), pose = poses_in_step(take, before) }
  elseif take.frame(take.count).before then
    made.before = { figure = shown }
    function made.before.pose(index)
      return as_animated(take.frame(index))
    end
  end
  return made
end

-- The options that pages and pictures share, with these added.
---@param more table<string, limbik.Kind>
---@return table<string, limbik.Kind>
function shot.options(more)
  more.clip, more.before, more.up = "clip|string|count", "asset|clip", "direction"
  more.seconds, more.rate, more.title = "positive", "positive", "string"
  return more
end

---@param caller string
---@param subject limbik.Subject
---@param wanted any
---@return limbik.Clip[]
local function clips_of(caller, subject, wanted)
  if wanted and subject.update then
    options.fail(caller, "a clip is shown on a scene or an asset, not on a rig")
  elseif wanted and subject.asset and options.type_of(wanted) ~= "clip" then
    return { subject.asset:clip(wanted) }
  end
  return wanted and { options.argument(caller, "clip", wanted, "clip") } or subject.asset and subject.asset.clips or {}
end

---@param subject limbik.Subject
---@param before limbik.Asset|limbik.Clip
---@param clip? limbik.Clip
---@return limbik.Take?
local function before_take(subject, before, clip)
  if options.type_of(before) == "clip" then
    return motion.of_clip(subject, before --[[@as limbik.Clip]])
  end
  local clips, match = before.clips, nil
  for place, own in ipairs(subject.asset and subject.asset.clips or {}) do
    match = own == clip and #clips == #subject.asset.clips and clips[place] or match
  end
  for _, other in ipairs(clips) do
    match = clip and clip.name and other.name == clip.name and other or match
  end
  match = match or #clips == 1 and clips[1] or nil
  return match and motion.of_clip(subjects.of("view", before), match)
end

-- A shot for each clip, up to `most`; or one, of a rig run for `given.seconds`, or else of the present pose.
---@param caller string
---@param value any
---@param given table checked against `shot.options`
---@param most number
---@return limbik.Shot[]
function shot.list(caller, value, given, most)
  local subject = motion.is_take(value) and value.subject or subjects.of(caller, value)
  local before = given.before or subject.before and options.argument(caller, "before", subject.before, "asset|clip")
  local shots = {}
  local function add(take, name)
    local settings = { name = name, up = given.up, figure = shots[1] and shots[1].figure }
    settings.before = before and before_take(subject, before, take.clip)
    shots[#shots + 1] = shot.of(take, settings)
  end
  if motion.is_take(value) then
    add(value)
    return shots
  end
  for i, clip in ipairs(clips_of(caller, subject, given.clip or subject.clip)) do
    if i <= most then
      add(motion.of_clip(subject, clip, given.rate), clip.name ~= "" and clip.name or "Clip " .. i)
    end
  end
  if subject.update and given.seconds then
    add(motion.record(caller, subject, { seconds = given.seconds, rate = given.rate or 60, is_shown = true }))
  elseif not shots[1] then
    add(motion.of_pose(subject, true))
  end
  return shots
end

return shot

-- ik.record: runs a rig and keeps its motion as a clip.
local options = require("limbik.options")

local MAX_POSES = 2 ^ 26 -- frames times nodes: about 3 GB
local MIN_NODES = 16 -- what a frame counts for, however small the scene

local allowed = {
  seconds = "nonnegative",
  rate = "positive",
  name = "string",
  tolerance = "nonnegative",
  angle_tolerance = "nonnegative",
}

---@param ik limbik
return function(ik)
  ---@param rig limbik.Rig
  ---@param given limbik.RecordOptions
  ---@return limbik.Clip, number, number
  function ik.record(rig, given)
    local scene = options.argument("record", "rig", rig, "rig").scene
    local settings = options.check("record", given, allowed)
    local seconds = options.argument("record", "seconds", settings.seconds, "nonnegative")
    -- Equal steps that end exactly on time.
    local steps = math.ceil(seconds * (settings.rate or 60) * (1 - 1e-6))
    local node_count = #scene:nodes()
    local fits = steps <= MAX_POSES / math.max(node_count, MIN_NODES) -- a product could wrap round
    options.expect(fits, "record", "%g frames of %d nodes are too many; lower seconds or rate", steps, node_count)
    local recorder = ik.recorder(scene)
    for step = 0, steps do
      rig:update(step > 0 and seconds / steps or 0)
      recorder:capture(step > 0 and seconds * step / steps or 0)
    end
    settings.seconds, settings.rate = nil, nil -- what is left is for the recorder
    return recorder:finish(settings)
  end
end

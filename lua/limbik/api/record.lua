local options = require("limbik.options")

local MOST_POSES = 2 ^ 26 -- frames times nodes: about 3 GB

local allowed = {
  duration = "nonnegative",
  frame_rate = "positive",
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
    local duration = options.argument("record", "duration", settings.duration, "nonnegative")
    -- Equal steps that end exactly at the duration.
    local steps = math.ceil(duration * (settings.frame_rate or 60) * (1 - 1e-6))
    local node_count = #scene:nodes()
    if steps * math.max(node_count, 16.0) > MOST_POSES then
      options.fail("record", "%g frames of %d nodes are too many; lower duration or frame_rate", steps, node_count)
    end
    local recorder = ik.recorder(scene)
    for step = 0, steps do
      rig:update(step > 0 and duration / steps or 0)
      recorder:capture(step > 0 and duration * step / steps or 0)
    end
    return recorder:finish({
      name = settings.name,
      tolerance = settings.tolerance,
      angle_tolerance = settings.angle_tolerance,
    })
  end
end

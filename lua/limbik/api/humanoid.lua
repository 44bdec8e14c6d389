-- ik.humanoid, and those members of a humanoid that read the detector's description.
local native = require("limbik.native")

---@param ik limbik
return function(ik)
  function ik.humanoid(subject, options)
    require("limbik.options").argument("humanoid", "the character", subject, "asset|scene")
    local found, record = require("limbik.skeleton").detect("humanoid", subject, options)
    if not found or found.why_not_humanoid then
      return nil, found and found.why_not_humanoid or record --[[@as string]]
    end
    return record --[[@as limbik.Humanoid]]
  end

  ---@param caller string
  ---@param human any
  ---@return limbik.Description
  local function description_of(caller, human)
    return native.description_of(require("limbik.options").argument(caller, "self", human, "humanoid"))
  end

  function native.properties.humanoid.confidence(human)
    return description_of("confidence", human).confidence
  end

  for _, axis in ipairs({ "up", "forward" }) do
    native.properties.humanoid[axis] = function(human)
      return ik.vec3(description_of(axis, human)[axis])
    end
  end

  function native.properties.humanoid.height(human)
    return require("limbik.skeleton.height")(description_of("height", human))
  end

  function native.properties.humanoid.reasons(human)
    return require("limbik.lists").append({}, description_of("reasons", human).reasons)
  end

  function native.methods.humanoid.set_limits(human)
    local found = description_of("set_limits", human)
    for role, node in pairs(found.joints) do
      require("limbik.options").expect(node:exists(), "set_limits", "the joint for %s has been destroyed", role)
    end
    require("limbik.skeleton.limits")(found)
  end
end

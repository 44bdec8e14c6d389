-- A straight chain of unit bones and its targets, for the suites that call a solver from Lua.
local ik = require("limbik")

local straight = {}

-- Where the tip is when each joint has turned by up to a right angle.
function straight.targets(bones, count)
  local targets = {}
  for i = 1, count do
    local tip = ik.vec3()
    for _ = 1, bones do
      local height, heading = 2 * math.random() - 1, 2 * math.pi * math.random()
      local radius = math.sqrt(1 - height * height)
      local axis = { radius * math.cos(heading), height, radius * math.sin(heading) }
      tip = ik.quat.axis_angle(axis, math.random() * math.pi / 2) * (tip + { 0, 1, 0 })
    end
    targets[i] = { tip:unpack() }
  end
  return targets
end

-- Gives the chain and its tip.
function straight.chain(solver, bones)
  local scene = ik.scene()
  local root = scene:node()
  local tip = root
  for _ = 1, bones do
    tip = scene:node({ parent = tip, position = { 0, 1, 0 } })
  end
  return ik.chain({ root = root, tip = tip, solver = solver, start = "rest", tolerance = 1e-3 * bones }), tip
end

return straight

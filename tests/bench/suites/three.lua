-- Runs when LIMBIK_THREE names a folder in which `npm install three` was run, or the project's root is one.
local ik = require("limbik")
local lfs = require("lfs")

local TARGETS = 300
local here = debug.getinfo(1, "S").source:match("^@(.*)/")

local function quote(word)
  return "'" .. word:gsub("'", "'\\''") .. "'"
end

-- Where the tip is when each joint has turned by up to a right angle.
local function random_target(bones)
  local turn, tip = ik.quat(), ik.vec3()
  for _ = 1, bones do
    local axis = { math.random() - 0.5, math.random() - 0.5, math.random() - 0.5 }
    turn = turn * ik.quat.axis_angle(axis, math.random() * math.pi / 2)
    tip = tip + turn * { 0, 1, 0 }
  end
  return tip
end

local function our_pass(bones, targets)
  local scene = ik.scene()
  local root = scene:node()
  local tip = root
  for _ = 1, bones do
    tip = scene:node({ parent = tip, position = { 0, 1, 0 } })
  end
  local chain = ik.chain({ root = root, tip = tip, solver = "ccd", start = "rest", tolerance = 1e-3 * bones })
  return function()
    local reached = 0
    for _, target in ipairs(targets) do
      reached = reached + (chain:solve(target) and 1 or 0)
      tip:world_position()
    end
    return reached / #targets
  end
end

return function(compare)
  local folder = os.getenv("LIMBIK_THREE") or here .. "/../../.."
  if not lfs.attributes(folder .. "/node_modules/three") then
    return
  end
  math.randomseed(1)
  for _, bones in ipairs({ 3, 8, 32 }) do
    local targets, words = {}, { "node", quote(here .. "/../peers/three.mjs"), quote(folder), bones }
    for i = 1, TARGETS do
      targets[i] = random_target(bones)
      words[#words + 1] = ("%.6f %.6f %.6f"):format(targets[i]:unpack())
    end
    local node = assert(io.popen(table.concat(words, " ")))
    local seconds, share = node:read("*n", "*n")
    node:close()
    compare({
      title = ("CCD from a script, %d bones"):format(bones),
      includes = "reset, up to 20 sweeps, world matrices; three.js takes no tolerance",
      ours = { run = our_pass(bones, targets), operations = TARGETS },
      other = {
        name = "three.js",
        run = function()
          return share
        end,
        seconds = assert(seconds, "three.mjs failed"),
        operations = TARGETS,
      },
    })
  end
end

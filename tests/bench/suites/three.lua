-- Runs when LIMBIK_THREE names a folder in which `npm install three` was run, or the project's root is one.
local lfs = require("lfs")
local straight = require("straight")

local TARGETS = 300
local here = debug.getinfo(1, "S").source:match("^@(.*)/")

local function quote(word)
  return "'" .. word:gsub("'", "'\\''") .. "'"
end

local function our_pass(bones, targets)
  local chain, tip = straight.chain("ccd", bones)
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
    local targets = straight.targets(bones, TARGETS)
    local words = { "node", quote(here .. "/../peers/three.mjs"), quote(folder), bones }
    for _, target in ipairs(targets) do
      words[#words + 1] = table.concat(target, " ")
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

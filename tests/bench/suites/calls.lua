local floor = require("floor")
local ik = require("limbik")

local CALLS = 100000

local function getting(object)
  return function()
    for _ = 1, CALLS do
      object:position()
    end
  end
end

local function setting(object)
  return function()
    for i = 1, CALLS do
      object:set_position(i * 0.5, 1.5, 2.5)
    end
  end
end

return function(compare)
  local node = ik.scene():node()
  for _, row in ipairs({ { "A getter from Lua", getting }, { "A setter from Lua", setting } }) do
    compare({
      title = row[1],
      includes = "the loop, the method lookup, the type check and three numbers",
      ours = { run = row[2](node), operations = CALLS },
      other = { name = "a bare checked call", run = row[2](floor), operations = CALLS },
      wanted = 1 / 1.3,
    })
  end
end

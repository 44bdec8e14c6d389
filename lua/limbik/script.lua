-- Runs a user's script as the `lua` command does.
local script = {}

local unpack = table.unpack or unpack

-- The message, with the part of the traceback that lies in the user's code.
---@param problem any
---@return string
function script.traceback(problem)
  local lines = {}
  for line in debug.traceback("", 2):gmatch("\t[^\n]*") do
    if line:find("^\t%[C%]: in %a* ?'xpcall'") then
      break
    end
    lines[#lines + 1] = line
  end
  return tostring(problem) .. "\nstack traceback:\n" .. table.concat(lines, "\n")
end

-- Sets the global `arg`, and lets the script require the files beside it.
---@param path string "-" for standard input
---@param arguments string[]
---@return boolean ok
---@return any result what the script returned, or its error with a traceback
function script.run(path, arguments)
  local chunk, problem = loadfile(path ~= "-" and path or nil)
  if not chunk then
    return false, problem
  end
  local folder = path:match("^(.*)[/\\]") or "."
  package.path = ("%s/?.lua;%s/?/init.lua;%s"):format(folder, folder, package.path)
  local before = _G.arg or {}
  _G.arg = { [-2] = before[-2] or before[0], [-1] = "run", [0] = path, unpack(arguments) }
  -- Not a tail call, or LuaJIT would lose the name at which the traceback stops.
  local ok, result = xpcall(function()
    return chunk(unpack(arguments))
  end, script.traceback)
  return ok, result
end

return script

#!/usr/bin/env lua
-- The limbik command as LuaRocks installs it, run by the rock's own interpreter.
require("limbik")

-- Workers are started by the path at 0, which must be the wrapper that LuaRocks puts in the tree's bin folder.
local words = { [0] = arg[0]:gsub("[/\\]lib[/\\]luarocks[/\\].*", "/bin/limbik"), ... }
_G.arg = words
local status = require("limbik.cli")(words)
if not io.stdout:flush() then
  io.stderr:write("limbik: cannot write to standard output\n")
  status = status ~= 0 and status or 1
end
os.exit(status)

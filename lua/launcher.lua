#!/usr/bin/env lua
-- The limbik command as LuaRocks installs it, run by the rock's own interpreter.
local tree = arg[0]:match("^(.*)[/\\]lib[/\\]luarocks[/\\]")
if tree then
  -- After `--deps-mode none`, the wrapper that LuaRocks writes leaves its own tree off the path.
  local extension = package.config:sub(1, 1) == "/" and "so" or "dll"
  package.cpath = ("%s/lib/lua/%s/?.%s;%s"):format(tree, _VERSION:match("%d%.%d"), extension, package.cpath)
end
require("limbik")

-- Workers are started by the path at 0, which must be that wrapper.
local words = { [0] = tree and tree .. "/bin/limbik" or arg[0], ... }
_G.arg = words
local status = require("limbik.cli")(words)
if not io.stdout:flush() then
  io.stderr:write("limbik: cannot write to standard output\n")
  status = status ~= 0 and status or 1
end
os.exit(status)

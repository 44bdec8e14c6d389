-- Writes a walk as walk.bvh, solves a chain, and bakes the file. With an argument, asks for limbik.testing first.
local testing = ... and require("limbik.testing")
local ik = require("limbik")

local file = assert(io.open("walk.bvh", "w+b"))
assert(file:write((dofile("biped.lua").walk())) and file:seek("set"))
local asset = dofile("job.lua")(ik, file:read("*a"))
file:close()
assert(asset:save("baked.glb"))
assert(assert(ik.load("baked.glb")):clip(1):curve("Left FootIK Weight"), "the curves were not saved")
if testing then
  testing.assert_position(ik.scene():node(), { 0, 0, 0 })
end
return asset

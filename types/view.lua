---@meta

---@class limbik
local ik = {}

---A scene that a script of its own moves. Steps anywhere in the table are drawn and tested too.
---@class limbik.Stage
---@field scene? limbik.Scene Default: that of the steps.
---@field update? fun(self: limbik.Stage, dt: number) Default: update each step in turn.

---@alias limbik.Viewable limbik.Rig|limbik.Step|limbik.Scene|limbik.Asset|limbik.Stage|limbik.Step[]

---@class limbik.DrawOptions
---@field bones? boolean Default true.
---@field targets? boolean With poles and lines of sight. Default true.
---@field limits? boolean Default true.
---@field feet? boolean Default true.
---@field axes? boolean Each joint's own. Default false.
---@field scale? number Of the markers, which follow the rig's size. Default 1.

---Coloured line segments, nine numbers each: two world points, then red, green and blue from 0 to 1.
---@param subject limbik.Scene|limbik.Node|limbik.Rig|limbik.Step A node gives its own bone, limit and axes.
---@param out? limbik.Floats Reused without garbage. What lies past the last line is left as it was.
---@param options? limbik.DrawOptions
---@return limbik.Floats lines
---@return integer count
function ik.debug_lines(subject, out, options) end

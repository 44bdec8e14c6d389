---@meta

---@class limbik
local ik = {}

---@class limbik.HumanoidOptions
---@field joints? table<string, limbik.Node|string|false> Corrections by role: a node, its name, or false for none.
---@field root? limbik.Node Above the character, in a scene that holds several.

---What the joints of a person's skeleton are.
---@class limbik.Humanoid
---@field scene limbik.Scene
---@field up limbik.Vec3 In the world of the rest pose, as are the next two.
---@field forward limbik.Vec3
---@field height number From its floor to the top of its skin, or else to its highest joint.
---@field confidence number From 0 to 1.
---@field reasons string[] What the detector went by.
local Humanoid = {}

---@param character limbik.Asset|limbik.Scene
---@param options? limbik.HumanoidOptions
---@return limbik.Humanoid? human
---@return string? why When it is no humanoid.
function ik.humanoid(character, options) end

---@param role string A humanoid bone of VRM 1.0 in snake case, such as "left_lower_arm".
---@return limbik.Node?
function Humanoid:joint(role) end

---Gives the spine, the neck, the limbs and the fingers the limits of a person's joints, in place of any that they had.
function Humanoid:set_limits() end

---@meta

---@class limbik
local ik = {}

---What feet stand on. A ground never changes, and may be shared.
---@class limbik.Ground
local Ground = {}

---@class limbik.GroundOptions
---@field up? limbik.Direction The axis along which heights run. Default "y".
---@field node? limbik.Node The ground lies in this node's space, and carries feet as the node moves.

---@class limbik.PlaneOptions: limbik.GroundOptions
---@field normal? limbik.Direction Default: up.

---@class limbik.HeightfieldOptions: limbik.GroundOptions
---@field heights number[][]|number[]|limbik.Buffer A list of rows along X, or all rows end to end.
---@field columns? integer Samples in a row, when the rows are end to end.
---@field rows? integer Default: as many as `heights` holds.
---@field spacing? number|number[] Between samples, or between columns and between rows. Default 1.
---@field origin? limbik.Vector Where the first sample would be at a height of 0.

---@class limbik.grounds
ik.ground = {}

---An endless plane.
---@param height? number|limbik.Vector Its height, or a point on it. Default 0.
---@param options? limbik.PlaneOptions
---@return limbik.Ground
function ik.ground.plane(height, options) end

---A ground given by a function. It returns the height, or nil over a hole; then, if it likes, the
---normal, and the node of a moving platform.
---@param height fun(x: number, z: number): number?, ...
---@param options? limbik.GroundOptions
---@return limbik.Ground
function ik.ground.height(height, options) end

---Heights on a grid, joined bilinearly and queried without calling Lua.
---@param options limbik.HeightfieldOptions
---@return limbik.Ground
function ik.ground.heightfield(options) end

---A ground given by an engine's physics. The function returns the point hit, or nil; then, if it
---likes, the normal, and the node of a moving platform.
---@param cast fun(x: number, y: number, z: number, dx: number, dy: number, dz: number, length: number): ...
---@param options? { up?: limbik.Direction }
---@return limbik.Ground
function ik.ground.raycast(cast, options) end

---A ray cast that is given all of a crowd's rays at once, so that the crowd can use its threads.
---Seven numbers make a ray (origin, direction, length), and seven a hit (1, point, normal).
---@param cast fun(rays: limbik.Buffer, hits: limbik.Buffer, count: integer)
---@param options? { up?: limbik.Direction }
---@return limbik.Ground
function ik.ground.raycast_batch(cast, options) end

---The height and normal of the ground at a place in the world; nil where there is none.
---@param x number Y, when X is up.
---@param z number Y, when Z is up.
---@param from? number The height to look down from. Required for a ray cast.
---@return number? height, number nx, number ny, number nz
function Ground:height(x, z, from) end

---@meta

---@class limbik
local ik = {}

---One drawn primitive of an asset: triangles with one material. It never changes.
---@class limbik.Mesh
---@field name? string
---@field node? limbik.Node Holds the mesh, and moves a rigid one. Nil once destroyed.
---@field skin? limbik.Skin Nil for a rigid mesh.
---@field vertex_count integer
---@field index_count integer Three for each triangle.
---@field influences integer Joints and weights for each vertex: a multiple of 4, or 0 if rigid.
---@field base_color number[] Linear RGBA.
---@field image? string The bytes of the base colour's image file.
---@field image_type? string Such as "image/png".
---@field alpha_mode "opaque"|"mask"|"blend"
---@field alpha_cutoff number Below which "mask" hides the surface.
local Mesh = {}

---One attribute of every vertex, or nil if the mesh has none. Joints count from 0 in the skin's list.
---@generic T
---@param name "position"|"normal"|"texcoord"|"color"|"joints"|"weights"
---@param out? T A table or buffer to fill.
---@return T|number[]|nil
function Mesh:attribute(name, out) end

---Three vertices for each triangle, counted from 0.
---@generic T
---@param out? T A table or buffer to fill.
---@param type? "float"|"uint32" How a buffer or ByteData holds them. Default "float".
---@return T|number[]
function Mesh:indices(out, type) end

---20 numbers a vertex: position 3, normal 3, texture coordinates 2, colour 4, the 4 strongest joints, their weights.
---@generic T
---@param out? T A table or buffer to fill.
---@return T|number[]
function Mesh:vertices(out) end

---The skin's matrices, or a rigid mesh's one world matrix: 16 numbers each, column-major.
---@generic T
---@param out? T A table or buffer to fill.
---@param scene? limbik.Scene A clone of the asset's scene, to take the pose from.
---@return T|number[]
function Mesh:matrices(out, scene) end

---Where each vertex is now, in the world: 3 numbers a vertex.
---@generic T
---@param out? T A table or buffer to fill.
---@param scene? limbik.Scene A clone of the asset's scene, to take the pose from.
---@return T|number[]
function Mesh:skinned_positions(out, scene) end

---An asset's meshes on the GPU, in LÖVE.
---@class limbik.LoveModel
local LoveModel = {}

---Needs LÖVE 11 or later, and a window or canvas with a depth buffer.
---@param asset limbik.Asset
---@return limbik.LoveModel
function ik.love_model(asset) end

---@class limbik.LoveDrawOptions
---@field scene? limbik.Scene A clone of the asset's scene, to take the pose from.
---@field meshes? limbik.Mesh[] Those to draw. Default: all whose nodes exist.
---@field eye? number[]|limbik.Vec3 Default: far enough from `target` to show all of the model.
---@field target? number[]|limbik.Vec3 Default: the middle of the model as it was made.
---@field up? number[]|limbik.Vec3|string Default "y".
---@field fov? number Radians, from bottom to top. Default 0.6.
---@field view_projection? number[] A camera of your own: 16 numbers, column-major, as in OpenGL.
---@field light? number[]|limbik.Vec3|string The direction to the light. Default: above the eye.

---Draws the present pose.
---@param options? limbik.LoveDrawOptions
---@return number[] view_projection The camera that it used.
function LoveModel:draw(options) end

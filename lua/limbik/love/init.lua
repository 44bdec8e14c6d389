-- An asset's meshes as LÖVE meshes, skinned on the GPU.
local camera = require("limbik.love.camera")
local ik = require("limbik")
local lists = require("limbik.lists")
local native = require("limbik.native")
local options = require("limbik.options")

-- That of `mesh:vertices`. LÖVE would take an attribute named VertexColor for sRGB.
local VERTEX_FORMAT = {
  { "VertexPosition", "float", 3 },
  { "VertexNormal", "float", 3 },
  { "VertexTexCoord", "float", 2 },
  { "VertexTint", "float", 4 },
  { "VertexJoints", "float", 4 },
  { "VertexWeights", "float", 4 },
}
local VERTEX_BYTES, INDEX_BYTES = 80, 4
local FOV, VIEW_FROM = 0.6, { 0.45, 0.25, 0.86 } -- radians; the unit vector to the default camera
local DRAW_OPTIONS = {
  scene = "scene",
  meshes = "table",
  eye = "vector",
  target = "vector",
  up = "direction",
  fov = "positive",
  view_projection = "table",
  light = "direction",
}

-- The joint matrices of one skin, or of one rigid mesh, as a texture.
---@class limbik.LovePalette
---@field pixels any
---@field texture any

---@class limbik.LovePart
---@field mesh limbik.Mesh
---@field drawable any
---@field palette limbik.LovePalette
---@field color number[]
---@field cutoff number
---@field is_blended boolean

---@class limbik.LoveModel
---@field package parts limbik.LovePart[]
---@field package shader any
---@field package center limbik.Vec3
---@field package radius number
local Model = {}
Model.__index = Model

-- False for a format that LÖVE cannot decode, such as WebP.
---@param bytes string
---@return any
local function new_image(bytes)
  local ok, image = pcall(love.graphics.newImage, love.filesystem.newFileData(bytes, "image"), { mipmaps = true })
  if ok then
    image:setWrap("repeat")
    image:setMipmapFilter("linear")
  end
  return ok and image
end

---@param mesh limbik.Mesh
---@param images table<string, any> By their bytes, since meshes share them.
---@return any
local function new_drawable(mesh, images)
  local vertices = mesh:vertices(love.data.newByteData(VERTEX_BYTES * mesh.vertex_count))
  local drawable = love.graphics.newMesh(VERTEX_FORMAT, vertices, "triangles", "static")
  drawable:setVertexMap(mesh:indices(love.data.newByteData(INDEX_BYTES * mesh.index_count), "uint32"), "uint32")
  local bytes = mesh.image
  if bytes then
    images[bytes] = images[bytes] or new_image(bytes)
    drawable:setTexture(images[bytes] or nil)
  end
  return drawable
end

---@param mesh limbik.Mesh
---@return limbik.LovePalette
local function new_palette(mesh)
  local pixels = love.image.newImageData(4, #mesh:matrices() / 16, "rgba32f")
  local texture = love.graphics.newImage(pixels, { linear = true })
  texture:setFilter("nearest")
  return { pixels = pixels, texture = texture }
end

---@param asset limbik.Asset
---@return limbik.LoveModel
local function new(asset)
  local meshes = lists.map(options.argument("love_model", "asset", asset, "asset").meshes, function(mesh)
    return mesh.node and mesh
  end)
  options.expect(love and love.graphics, "love_model", "it needs LÖVE, with love.graphics")
  local reasons = table.concat(asset.warnings, "; ")
  options.expect(meshes[1], "love_model", "the asset has no meshes%s%s", reasons ~= "" and ": " or "", reasons)
  local self = setmetatable({ parts = {} }, Model)
  self.shader = love.graphics.newShader(native.resource("love/skinning.glsl"))
  self.center, self.radius = camera.bounds(meshes)
  local images, palettes, opaque_count = {}, {}, 0
  for _, mesh in ipairs(meshes) do
    local owner, is_blended = mesh.skin or mesh, mesh.alpha_mode == "blend"
    palettes[owner] = palettes[owner] or new_palette(mesh)
    opaque_count = opaque_count + (is_blended and 0 or 1)
    -- Blended surfaces come last, over what is behind them.
    table.insert(self.parts, is_blended and #self.parts + 1 or opaque_count, {
      mesh = mesh,
      drawable = new_drawable(mesh, images),
      palette = palettes[owner],
      color = mesh.base_color,
      cutoff = mesh.alpha_mode == "mask" and mesh.alpha_cutoff or is_blended and 1 / 255 or 0,
      is_blended = is_blended,
    })
  end
  return self
end

---@param self limbik.LoveModel
---@param given table
---@return number[] view_projection
local function send_camera(self, given)
  local target, up, fov = ik.vec3(given.target or self.center), ik.vec3(given.up or { 0, 1, 0 }), given.fov or FOV
  local eye = given.eye and ik.vec3(given.eye) or target + ik.vec3(VIEW_FROM) * (self.radius / math.sin(fov / 2))
  local canvas, width, height = love.graphics.getCanvas(), love.graphics.getDimensions()
  if canvas then
    width, height = canvas:getDimensions()
  end
  local matrix = given.view_projection or camera.view_projection(eye, target, up, fov, width / height)
  matrix = options.expect(matrix, "draw", "the camera has no direction: eye is on target, or looks along up")
  self.shader:send("view_projection", "column", matrix)
  local light = given.light and ik.vec3(given.light) or (eye - target):normalized() + up:normalized() * 0.8
  self.shader:send("to_light", { light:normalized():unpack() })
  return matrix
end

---@param self limbik.LoveModel
---@param meshes? limbik.Mesh[]
---@return limbik.LovePart[]
local function shown_parts(self, meshes)
  local is_listed = {}
  for i, mesh in ipairs(meshes or {}) do
    is_listed[options.argument("draw", ("meshes[%d]"):format(i), mesh, "mesh")] = true
  end
  return lists.map(self.parts, function(part)
    return (is_listed[part.mesh] or not meshes) and part.mesh.node and part
  end)
end

---@diagnostic disable-next-line: duplicate-set-field -- lua/types/mesh.lua describes it
function Model:draw(user_options)
  options.expect(getmetatable(self) == Model, "draw", "self must be a model; call it as model:draw()")
  local given = options.check("draw", user_options, DRAW_OPTIONS)
  local view_projection, parts, is_posed = send_camera(self, given), shown_parts(self, given.meshes), {}
  for _, part in ipairs(parts) do
    if not is_posed[part.palette] then
      part.palette.texture:replacePixels(part.mesh:matrices(part.palette.pixels, given.scene))
      is_posed[part.palette] = true
    end
  end
  local graphics, shader = love.graphics, self.shader
  graphics.push("all")
  graphics.setShader(shader)
  graphics.setDepthMode("lequal", true)
  for _, part in ipairs(parts) do
    shader:send("palette", part.palette.texture)
    shader:send("base_color", part.color)
    shader:send("alpha_cutoff", part.cutoff)
    shader:send("is_blended", part.is_blended)
    graphics.draw(part.drawable)
  end
  graphics.pop()
  return view_projection
end

return { new = new, Model = Model }

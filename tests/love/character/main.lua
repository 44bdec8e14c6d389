-- Runs the manual's main.lua on a generated character, and checks what is drawn. LIMBIK_ROOT names the checkout.
-- luacheck: std +love
local root = os.getenv("LIMBIK_ROOT")
package.path = root .. "/?.lua;" .. package.path
package.loaded.luaunit = {} -- the fixtures need none of it
local gltf = require("tests.support.gltf")
local ik = require("limbik")

-- The sleeve's triangle, red below its middle and green above, and behind it a blue one that is drawn later.
local function hero()
  local file, sleeve = gltf.sleeve()
  local pixels = love.image.newImageData(64, 64)
  pixels:mapPixel(function(_, y)
    return y < 32 and 0 or 1, y < 32 and 1 or 0, 0, 1
  end)
  local image = file:add("images", { bufferView = file:view(pixels:encode("png"):getString()) })
  local texture = { index = file:add("textures", { source = image }) }
  sleeve.attributes.TEXCOORD_0 = file:accessor("VEC2", { 0, 1, 1, 0.5, 0, 0 })
  sleeve.material = file:add("materials", { pbrMetallicRoughness = { baseColorTexture = texture } })
  local wall = {
    attributes = { POSITION = file:accessor("VEC3", { -1, 0, -1, 2, 0, -1, 0, 3, -1 }) },
    material = file:add("materials", { pbrMetallicRoughness = { baseColorFactor = { 0, 0, 1, 1 } } }),
  }
  file.json.scenes[1].nodes[3] = file:add("nodes", { mesh = file:add("meshes", { primitives = { wall } }) })
  return file:glb()
end

local function color_at(picture, x, y)
  local red, green, blue = picture:getPixel(x, y)
  return red > 0.4 and "red" or green > 0.4 and "green" or blue > 0.4 and "blue" or "black"
end

local function on_screen(draw)
  local picture
  love.graphics.clear()
  draw()
  love.graphics.captureScreenshot(function(image)
    picture = image
  end)
  love.graphics.present()
  return picture
end

local function on_canvas(draw)
  local canvas = love.graphics.newCanvas(800, 600)
  love.graphics.setCanvas({ canvas, depth = true })
  love.graphics.clear()
  draw()
  love.graphics.setCanvas()
  return canvas:newImageData()
end

local function count_red(picture)
  local count = 0
  for i = 0, 800 * 600 - 1, 7 do
    count = count + (color_at(picture, i % 800, math.floor(i / 800)) == "red" and 1 or 0)
  end
  return count
end

local function check_the_manual()
  local page = assert(io.open(root .. "/docs/meshes.md")):read("*a")
  local code = page:match("```lua engine\n(.-)```")
  assert(select(2, code:gsub("\n", "")) < 15, "the example has grown")
  assert(love.filesystem.write("hero.glb", hero()))
  assert(loadstring(code))()
  assert(count_red(on_screen(love.draw)) > 100, "the character is not in view")
  love.update(0.95)
  assert(count_red(on_screen(love.draw)) == 0, "the clip did not carry the character away")
end

-- From 3 away with a right angle of view, a unit in the plane z = 0 is 100 pixels.
local function check_the_picture(capture)
  local asset = assert(ik.parse(hero()))
  local model, clone = ik.love_model(asset), asset.scene:clone()
  local function expect(scene, wanted, meshes)
    local picture = capture(function()
      local view = { eye = { 0, 1, 3 }, target = { 0, 1, 0 }, fov = math.pi / 2, scene = scene, meshes = meshes }
      assert(math.abs(model:draw(view)[16] - 3) < 1e-6, "the origin is not 3 in front of the camera")
    end)
    for point, color in pairs(wanted) do
      local found = color_at(picture, 400 + 100 * point[1], 300 - 100 * (point[2] - 1))
      assert(found == color, ("%s and not %s at %g, %g"):format(found, color, point[1], point[2]))
    end
  end
  asset.scene:find("elbow"):set_rotation(0, 0, math.sqrt(0.5), math.sqrt(0.5))
  expect(clone, { [{ 0.2, 0.6 }] = "red", [{ 0.2, 1.4 }] = "green", [{ -0.2, 0.9 }] = "blue", [{ 3, 3 }] = "black" })
  expect(nil, { [{ -0.7, 1 }] = "green", [{ 0.7, 1 }] = "blue" })
  expect(nil, { [{ -0.7, 1 }] = "black", [{ 0.7, 1 }] = "blue" }, { asset.meshes[2] })
  asset.meshes[2].node:destroy()
  expect(nil, { [{ -0.7, 1 }] = "green", [{ 0.7, 1 }] = "black" })
  model = ik.love_model(asset)
  expect(nil, { [{ -0.7, 1 }] = "green", [{ 0.7, 1 }] = "black" })
end

function love.run()
  check_the_manual()
  check_the_picture(on_screen)
  check_the_picture(on_canvas)
  print("drawn")
  os.exit(0)
end

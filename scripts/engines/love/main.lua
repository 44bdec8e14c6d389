-- Steer a skinned character over hills and stairs. From the project's root:
--   cmake -B build-luajit -DLIMBIK_LUA=luajit && cmake --build build-luajit --target limbik_module
--   love scripts/engines/love [CHARACTER.glb]
local source = love.filesystem.getSource()
local module_file = love.system.getOS() == "Windows" and "?.dll" or "?.so"
-- Beside the game, in the project's build, or in the tree that this example is installed in.
for _, folder in ipairs({ "/", "/../../../build-luajit/", "/../../../../../lib/lua/5.1/" }) do
  package.cpath = package.cpath .. ";" .. source .. folder .. module_file
end
package.path = package.path .. ";" .. source .. "/../../rigs/?.lua"

local camera = require("camera")
local ik = require("limbik")
local new_character = require("character")
local new_game = require("game")
local scenery = require("scenery")

local HELP = "W, S: walk      A, D: turn      Q, E: strafe      Shift: run      Drop a GLB here to play it"
local held, problem = {}, ""
local game, model ---@type table, limbik.LoveModel

-- A file that cannot be played leaves the last character in the game.
---@param read fun(): string
local function play(read)
  local ok, message = pcall(function()
    local character = new_character(read())
    game, model = new_game(character), ik.love_model(character.asset)
  end)
  problem = ok and "" or "That file cannot be played: " .. tostring(message)
end

---@param path string
local function play_file(path)
  play(function()
    local file = assert(io.open(path, "rb"))
    return file:read("*a"), file:close()
  end)
end

---@param arguments string[]
function love.load(arguments)
  play(require("lib.mannequin"))
  assert(game, problem)
  if arguments[1] then
    play_file(arguments[1])
  end
  love.update(0)
end

---@param file table
function love.filedropped(file)
  play_file(file:getFilename())
end

---@param key string
function love.keypressed(key)
  held[key] = 1
  if key == "escape" then
    love.event.quit()
  end
end

---@param key string
function love.keyreleased(key)
  held[key] = nil
end

---@param dt number
function love.update(dt)
  game.ahead = (held.w or held.up or 0) - (held.s or held.down or 0)
  game.steering = (held.a or held.left or 0) - (held.d or held.right or 0)
  game.aside = (held.q or 0) - (held.e or 0)
  game.is_running = (held.lshift or held.rshift) ~= nil
  game.rig:update(math.min(dt, 0.1))
  camera.follow(game.root, dt)
end

function love.draw()
  scenery.draw(game.root)
  model:draw({ view_projection = camera.matrix, light = { -0.5, 1, -0.4 } })
  love.graphics.print(HELP .. "\n" .. problem, 16, 14)
end

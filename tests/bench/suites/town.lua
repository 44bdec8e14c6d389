-- A game's frame from Lua, for a thousand copies of the first character.
local ik = require("limbik")
local subject_of = require("subject")

local COUNT, FRAMES, ROW, CHANGE_EVERY = 1000, 3, 32, 120
local sin, cos = math.sin, math.cos

-- A height and a normal, for legs of about `size`.
local function hill(size, x, z)
  x, z = 0.7 * x / size, 0.9 * z / size
  return size * (0.3 * sin(x) + 0.2 * sin(z)), -0.21 * cos(x), -0.18 * cos(z)
end

local grounds = {}

function grounds.heightfield(size)
  local heights = {}
  for i = 0, 400 * 400 - 1 do
    heights[i + 1] = hill(size, (i % 400 / 2 - 10) * size, (math.floor(i / 400) / 2 - 10) * size)
  end
  local origin = { -10 * size, 0, -10 * size }
  return ik.ground.heightfield({ heights = heights, columns = 400, spacing = size / 2, origin = origin })
end

function grounds.raycast(size)
  return ik.ground.raycast(function(x, _, z)
    local y, nx, nz = hill(size, x, z)
    return x, y, z, nx, 1, nz
  end)
end

function grounds.raycast_batch(size)
  return ik.ground.raycast_batch(function(rays, hits, count)
    for first = 1, 7 * count, 7 do
      local x, _, z = rays:get(first, 3)
      local y, nx, nz = hill(size, x, z)
      hits:set(first, 1, x, y, z, nx, 1, nz)
    end
  end)
end

local function town(subject, root, ground, threads)
  local scene, size = subject.scene, subject.leg_length
  local player = ik.player({ scene = scene, clip = subject.clips[1] })
  local original = ik.rig({
    steps = {
      player,
      ik.foot_placement({ player = player, root = root, ground = grounds[ground](size) }),
      ik.aim({ root = subject.neck[1], tip = subject.neck[3], target = { 40 * size, 0, 300 * size } }),
      ik.skinning({ skin = subject.skin }),
    },
  })
  local floats, rigs, players, roots = 16 * #subject.skin:joints(), {}, {}, {}
  local matrices = ik.buffer(floats * COUNT)
  for i = 1, COUNT do
    rigs[i] = original:clone()
    players[i], roots[i] = rigs[i]:steps()[1], rigs[i].scene:find("mover")
    players[i]:update(i * 0.618 % 3)
    rigs[i]:steps()[4]:set({ out = matrices, first = 1 + floats * (i - 1) })
  end
  local crowd, movers, places, frame = ik.crowd(rigs, { threads = threads }), ik.node_batch(roots), {}, 0
  local fade = { fade = 0.25 }
  local function run()
    for _ = 1, FRAMES do
      frame = frame + 1
      for i = frame % CHANGE_EVERY + 1, COUNT, CHANGE_EVERY do
        players[i]:play(subject.clips[(math.floor(frame / CHANGE_EVERY) + i) % 2 + 1], fade)
      end
      for i = 1, COUNT do
        local x, z = i % ROW * 3 * size, (math.floor(i / ROW) * 3 + frame / 50 % 80) * size
        places[3 * i - 2], places[3 * i - 1], places[3 * i] = x, hill(size, x, z), z
      end
      movers:set_positions(places)
      crowd:update(1 / 60)
    end
  end
  return { name = ("%s, %d thread(s)"):format(ground, threads), run = run, operations = COUNT * FRAMES }
end

return function(compare, _, files)
  local subject, asset = subject_of(files[1])
  ik.bake_foot_weights(asset, subject.clips[1])
  ik.bake_foot_weights(asset, subject.clips[2])
  local root = subject.scene:add_root({ name = "mover" })
  for _, row in ipairs({
    { "heightfield", 2, "heightfield", 1 },
    { "raycast_batch", 1, "raycast", 1 },
    { "raycast_batch", 2, "raycast", 2 },
    { "raycast_batch", 2, "raycast_batch", 1, wanted = 1.6 },
  }) do
    compare({
      title = ("%s: 1,000 from Lua, %s, %d thread(s)"):format(subject.name, row[1], row[2]),
      includes = "moving the roots, cross-fades, foot placement, a look-at and skinning matrices",
      ours = town(subject, root, row[1], row[2]),
      other = town(subject, root, row[3], row[4]),
      wanted = row.wanted,
    })
    collectgarbage()
  end
end

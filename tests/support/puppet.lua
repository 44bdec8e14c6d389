-- A biped of joints without rotations, as motion capture gives it, moved by functions whose contacts are known.
local ik = require("limbik")
local lu = require("luaunit")

local puppet = {}

local V = ik.vec3
local BONE, ANKLE_HEIGHT, HIP_HEIGHT = 0.45, 0.08, 0.9
local SIDES = { Left = 0.1, Right = -0.1 }

-- `motion(time)` gives the hips and the left and right soles, each as { y, z }; 0.9, 0 and 0 is standing.
-- With `unplaced`, the rest pose has its hips at the origin, as in most BVH files.
function puppet.make(duration, motion, options)
  options = options or {}
  local scene, tracks, rate = ik.scene(), {}, options.rate or 60
  local function joint(name, parent, position)
    local node = scene:node({ name = name, parent = parent, position = position })
    tracks[#tracks + 1] = { node = node, channel = "position", times = {}, values = {} }
    return node
  end
  local root = joint("Hips", nil, { 0, options.unplaced and 0 or 2 * BONE + ANKLE_HEIGHT, 0 })
  for _, side in ipairs({ "Left", "Right" }) do
    local thigh = scene:node({ name = side .. "UpLeg", parent = root, position = { SIDES[side], 0, 0 } })
    local foot = joint(side .. "Foot", joint(side .. "Leg", thigh, { 0, -BONE, 0 }), { 0, -BONE, 0 })
    scene:node({ name = side .. "Toe", parent = foot, position = { 0, -0.06, 0.14 } })
  end
  for frame = 0, math.floor(duration * rate + 0.5) do
    local hips, left, right = motion(frame / rate)
    local positions = { V(0, hips[1], hips[2]) }
    for _, sole in ipairs({ left, right }) do
      local line = V(0, sole[1] + ANKLE_HEIGHT, sole[2]) - positions[1]
      local bulge = V(0, line.z, -line.y):normalized() * math.sqrt(math.max(BONE ^ 2 - line:dot(line) / 4, 0))
      positions[#positions + 1] = line / 2 + bulge
      positions[#positions + 1] = line / 2 - bulge
    end
    for i, track in ipairs(tracks) do
      track.times[frame + 1] = frame / rate
      track.values[3 * frame + 1], track.values[3 * frame + 2], track.values[3 * frame + 3] = positions[i]:unpack()
    end
  end
  return scene, ik.clip({ name = "Take", tracks = tracks })
end

-- Steps of half a second and of `length`, on ground of height `ground(step)`. The left foot lands on whole seconds,
-- and each foot stays for 0.6 of one.
function puppet.walking(length, ground)
  local function sole(time, delay)
    local cycle = math.floor(time - delay)
    local step, swing = 2 * (cycle + delay), math.max((time - delay - cycle - 0.6) / 0.4, 0)
    local from, to = ground(step), ground(step + 2)
    local lift = (0.1 + math.abs(to - from) / 2) * math.sin(math.pi * swing)
    local share = swing * swing * (3 - 2 * swing)
    return { from + (to - from) * share + lift, (step + 2 * share) * length }
  end
  return function(time)
    local step = 2 * time - 0.6
    local whole = math.floor(step)
    local height = ground(whole) + (ground(whole + 1) - ground(whole)) * (step - whole)
    return { height + HIP_HEIGHT - 0.08, step * length }, sole(time, 0), sole(time, 0.5)
  end
end

-- Whether the feet of `puppet.walking`, and of the generated walk, are down.
function puppet.walk_truth(side, time)
  return (time - (side == "Left" and 0 or 0.5)) % 1 < 0.6
end

-- The share of times at which the weights say what `truth(side, time)` does.
function puppet.agreement(curves, duration, truth)
  local agreed, count = 0, 500
  for side in pairs(SIDES) do
    for i = 1, count do
      local time = duration * (i - 0.5) / count
      agreed = agreed + ((curves[side .. " FootIK Weight"]:evaluate(time) >= 0.5) == truth(side, time) and 1 or 0)
    end
  end
  return agreed / (2 * count)
end

function puppet.assert_agrees(curves, duration, truth, least, note)
  local share = puppet.agreement(curves, duration, truth)
  lu.assertTrue(share >= least, ("%s agrees on %.3f, not %.2f"):format(note or "it", share, least))
end

-- The generated walk, which has heels, toes and rotations.
function puppet.walk(options)
  local asset = assert(ik.parse((require("lib.biped").walk(options)), { name = "walk.bvh" }))
  return asset, asset:clip(1)
end

return puppet

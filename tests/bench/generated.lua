-- A 67-joint character with three clips, as exporters leave them: every channel has a track, most
-- are constant but for float noise, and each joint has lost different keys.
local ik = require("limbik")

local function limb(parent, names, first_offset, offset)
  for i, name in ipairs(names) do
    parent = parent:scene():node({ parent = parent, name = name, position = i == 1 and first_offset or offset })
  end
  return parent
end

local function skeleton()
  local scene, up = ik.scene(), { 0, 0.11, 0 }
  local hips = scene:node({ name = "Hips", position = { 0, 0.97, 0 } })
  local chest = limb(hips, { "Spine", "Spine1", "Spine2" }, up, up)
  local head = limb(chest, { "Neck", "Head" }, up, up)
  limb(head, { "HeadTop_End" }, up)
  for _, side in ipairs({ "Left", "Right" }) do
    local out = side == "Left" and 1 or -1
    local function named(prefix, ...)
      local names = { ... }
      for i, name in ipairs(names) do
        names[i] = side .. prefix .. name
      end
      return names
    end
    limb(head, named("", "Eye"), { 0.03 * out, 0.1, 0.08 })
    local hand = limb(
      chest,
      named("", "Shoulder", "Arm", "ForeArm", "Hand"),
      { 0.06 * out, 0.1, 0 },
      { 0.23 * out, 0, 0 }
    )
    for i, finger in ipairs({ "Thumb", "Index", "Middle", "Ring", "Pinky" }) do
      limb(hand, named("Hand" .. finger, 1, 2, 3, 4), { 0.08 * out, 0, 0.06 - 0.02 * i }, { 0.03 * out, 0, 0 })
    end
    local ankle = limb(hips, named("", "UpLeg", "Leg", "Foot"), { 0.1 * out, -0.03, 0 }, { 0, -0.43, 0 })
    limb(ankle, named("", "ToeBase", "Toe_End"), { 0, -0.06, 0.13 }, { 0, 0, 0.07 })
  end
  return scene
end

-- `value(phase)` gives the numbers of a key.
local function track(node, channel, frames, value)
  local times, values = {}, {}
  for frame = 0, frames do
    if frame % frames == 0 or math.random() < 0.7 then
      times[#times + 1] = frame / 30
      for _, number in ipairs({ value(2 * math.pi * frame / frames) }) do
        values[#values + 1] = number + 2e-7 * (math.random() - 0.5)
      end
    end
  end
  return { node = node, channel = channel, times = times, values = values }
end

local function clip(scene, frames)
  local tracks = {}
  for _, node in ipairs(scene:nodes()) do
    local name, lead = node:name(), 2 * math.pi * math.random()
    local axis, middle = { math.random() - 0.5, math.random() - 0.5, math.random() - 0.5 }, 0
    local swing = name:find("End$") and 0 or name == "Hips" and 0.05 or 0.05 + 0.25 * math.random()
    if name:find("Leg$") then
      axis, middle, swing = { 1, 0, 0 }, name:find("Up") and -0.3 or 0.7, 0.4
    end
    local x, y, z = node:position()
    tracks[#tracks + 1] = track(node, "position", frames, function(phase)
      return x, y + (name == "Hips" and 0.02 * math.sin(2 * phase) - 0.05 or 0), z
    end)
    tracks[#tracks + 1] = track(node, "rotation", frames, function(phase)
      return ik.quat.axis_angle(axis, middle + swing * math.sin(phase + lead)):unpack()
    end)
    tracks[#tracks + 1] = track(node, "scale", frames, function()
      return 1, 1, 1
    end)
  end
  return ik.clip({ tracks = tracks })
end

return function()
  math.randomseed(1)
  local scene = skeleton()
  return ik.asset({ scene = scene, clips = { clip(scene, 32), clip(scene, 22), clip(scene, 60) } })
end

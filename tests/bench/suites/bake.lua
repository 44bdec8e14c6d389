local biped = require("lib.biped")
local ik = require("limbik")

local JOINTS, RATE = 31, 60

-- The generated walk, with turning fingers added to make up the joints, repeated for `seconds`.
local function long_clip(seconds)
  local asset = assert(ik.parse((biped.walk({ cycles = 1, frame_rate = RATE, in_place = true }))))
  local scene = asset.scene
  local tracks, parent, spine = asset:clip(1):tracks(scene), scene:find("LeftHand"), nil
  local turning = 0
  for _, track in ipairs(tracks) do
    turning = turning + (track.channel == "rotation" and 1 or 0)
    spine = track.node:name() == "Spine" and track.channel == "rotation" and track or spine
  end
  for _ = turning + 1, JOINTS do
    parent = scene:node({ parent = parent, position = { 0, -0.01, 0 } })
    tracks[#tracks + 1] = { node = parent, channel = "rotation", times = spine.times, values = spine.values }
  end
  local times = {}
  for frame = 0, seconds * RATE do
    times[frame + 1] = frame / RATE
  end
  local repeated, spine_cycle = {}, spine.values
  for _, track in ipairs(tracks) do
    -- Tracks that do not move the feet share their numbers, or an hour of them would fill a gigabyte.
    local name = track.node:name() or ""
    local is_of_legs = name == "Hips" or name:find("Leg$") or name:find("Foot$") or track.channel ~= "rotation"
    local cycle, width = is_of_legs and track.values or spine_cycle, #track.values / #track.times
    if #track.times > RATE then
      if not repeated[cycle] then
        repeated[cycle] = {}
        for i = 0, #times * width - 1 do
          repeated[cycle][i + 1] = cycle[i % (RATE * width) + 1]
        end
      end
      track.times, track.values = times, repeated[cycle]
    end
  end
  return scene, ik.clip({ tracks = tracks })
end

local function walk(seconds)
  local scene, clip = long_clip(seconds)
  collectgarbage() -- the lists of numbers, before the clip is laid out beside them
  return {
    operations = seconds * RATE + 1,
    run = function()
      ik.bake_foot_weights(scene, clip)
    end,
  }
end

return function(compare, figure)
  local includes = "finding the feet, sampling 31 joints, detection, curves and events; a frame"
  local minute = walk(60)
  compare({ title = "Baking 3 seconds at 60 Hz", includes = includes, ours = walk(3) })
  minute.name = "a minute"
  compare({ title = "Baking an hour at 60 Hz", includes = includes, ours = walk(3600), other = minute, wanted = 0.7 })
  local best = math.huge
  for _ = 1, 10 do
    local start = os.clock()
    minute.run()
    best = math.min(best, os.clock() - start)
  end
  figure("Baking a minute at 60 Hz", minute.operations / best, "frames a second", "at least 500,000")
end

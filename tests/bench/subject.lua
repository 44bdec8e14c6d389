-- The characters to time: each humanoid file on the command line, or else a generated one.
local generated = require("generated")
local ik = require("limbik")

-- The first clip whose name has the word, or else the one at that place, or else the last.
local function pick_clip(asset, word, place)
  for _, clip in ipairs(asset.clips) do
    if (clip.name or ""):lower():find(word) then
      return clip
    end
  end
  return assert(asset.clips[math.min(place, #asset.clips)], "the file has no clip")
end

-- Gives what subject.c reads, and the asset.
return function(file)
  local asset = file and assert(ik.load(file)) or generated()
  local human = assert(ik.humanoid(asset))
  local function leg(side)
    return { human:joint(side .. "_upper_leg"), human:joint(side .. "_lower_leg"), human:joint(side .. "_foot") }
  end
  local left, head = leg("left"), human:joint("head")
  local leg_length = (ik.vec3(left[1]:world_position()) - ik.vec3(left[3]:world_position())):length()
  return {
    name = file and file:match("[^/\\]*$") or "Generated",
    scene = asset.scene,
    skin = asset.skins[1] or ik.skin({ joints = asset.scene:nodes() }),
    clips = { pick_clip(asset, "walk", 1), pick_clip(asset, "run", 2), pick_clip(asset, "idle", 3) },
    left = left,
    right = leg("right"),
    waist = human:joint("spine"),
    neck = { head:parent():parent(), head:parent(), head },
    leg_length = leg_length,
    millimetre = leg_length > 10 and 0.1 or 0.001, -- files are in centimetres or metres
  },
    asset
end

local biped = require("lib.biped")
local ik = require("limbik")

local FRAMES = 600

return function(compare)
  local asset, heights = assert(ik.parse((biped.walk({ cycles = 10 })))), {}
  ik.bake_foot_weights(asset, asset:clip())
  for i = 1, 40 * 40 do
    heights[i] = 0.1 * math.sin(i)
  end
  local ground = ik.ground.heightfield({ heights = heights, columns = 40, spacing = 0.5, origin = { -10, 0, -2 } })
  local player = ik.player({ scene = asset.scene, clip = asset:clip() })
  local rig = ik.rig({ steps = { player, ik.foot_placement({ player = player, ground = ground }) } })
  local function walk()
    for _ = 1, FRAMES do
      rig:update(1 / 60)
    end
  end
  compare({
    title = "A frame of a walk with foot placement",
    includes = "one rig:update from Lua: sampling, heightfield queries, locks, pelvis and two legs",
    ours = { run = walk, operations = FRAMES },
  })
end

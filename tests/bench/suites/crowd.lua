local ik = require("limbik")

local CHAINS, FRAMES = 4096, 8

-- The targets hang from one node, so that moving them all is a single call.
local function build_arms(are_limited)
  local scene, chains = ik.scene(), {}
  local carrier = scene:node()
  math.randomseed(1)
  for i = 1, CHAINS do
    local x, z = i % 64 * 3, math.floor(i / 64) * 3
    local root = scene:node({ position = { x, 0, z } })
    local elbow = scene:node({ parent = root, position = { 0, 1, 0 }, rotation = ik.quat.axis_angle({ 1, 0, 0 }, 0.5) })
    local hand = scene:node({ parent = elbow, position = { 0, 1, 0 } })
    if are_limited then
      root:set_limit({ type = "cone", axis = "y", swing = 2.5, twist_min = -2, twist_max = 2 })
      elbow:set_limit({ type = "hinge", axis = "x", min = -0.4, max = 2.4 })
    end
    local spot = { x + math.random() - 0.5, 0.5 + math.random(), z + math.random() - 0.5 }
    chains[i] = ik.chain({ root = root, tip = hand, target = scene:node({ parent = carrier, position = spot }) })
  end
  return chains, carrier, scene
end

local function side(name, solve_all, are_limited)
  local chains, carrier = build_arms(are_limited)
  local solve, time = solve_all(chains), 0
  local function run()
    for _ = 1, FRAMES do
      time = time + 0.1
      carrier:set_position(0.3 * math.sin(time), 0, 0.3 * math.cos(time))
      solve()
    end
    local reached = 0
    for i = 1, 32 do
      reached = reached + (chains[i]:result() and 1 or 0)
    end
    return reached / 32
  end
  return { name = name, run = run, operations = CHAINS * FRAMES }
end

local function in_a_crowd(chains)
  local crowd = ik.crowd(chains)
  return function()
    crowd:update(1 / 60)
  end
end

local function in_a_loop(chains)
  return function()
    for i = 1, CHAINS do
      chains[i]:solve()
    end
  end
end

return function(compare)
  compare({
    title = "A crowd of 4,096 two-bone chains",
    includes = "moving the target nodes, their world matrices, solving and writing rotations",
    ours = side(nil, in_a_crowd),
    other = side("a Lua loop of chain:solve()", in_a_loop),
    wanted = 3,
  })
  compare({
    title = "The same with a cone and a hinge on each",
    includes = "the same",
    ours = side(nil, in_a_crowd, true),
    other = side("a Lua loop of chain:solve()", in_a_loop, true),
  })
end

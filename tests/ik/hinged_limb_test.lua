-- The closed form for a hinged knee, against a search over the knee's whole range.
local ik = require("limbik")
local lu = require("luaunit")
local maths = require("tests.support.maths")
local support = require("tests.support")

local suite = support.suite()
local near, place = support.assert_near, maths.world_point
local X = { 1, 0, 0 }

-- A hip at the origin. `shape` has the bones `upper` and `lower`, the knee's `limit`, and its `rest` rotation.
local function build(shape)
  local scene = ik.scene()
  local leg = { scene = scene, pelvis = scene:node() }
  leg.hip = scene:node({ parent = leg.pelvis, scale = shape.scale })
  leg.knee = scene:node({ parent = leg.hip, position = shape.upper, rotation = shape.rest })
  leg.ankle = scene:node({ parent = leg.knee, position = shape.lower })
  leg.knee:set_limit(shape.limit)
  return leg
end

local function random_shape(random)
  local min = random(-3, 2.5)
  return {
    upper = maths.scale(maths.random_direction(random), random(0.3, 0.6)),
    lower = maths.scale(maths.random_direction(random), random(0.3, 0.6)),
    rest = maths.random_rotation(random),
    scale = random() < 0.3 and { -1, 1, 1 } or nil,
    limit = { type = "hinge", axis = maths.random_direction(random), min = min, max = min + random(0.2, 3.7) },
  }
end

local function human(axis)
  return {
    upper = { 0, -0.5, 0 },
    lower = { 0, -0.5, 0 },
    limit = { type = "hinge", axis = maths.unit(axis), min = -0.05, max = 2.5 },
  }
end

-- A free hip can point the limb anywhere, so all that counts is how long the knee can make it.
local function least_residual(shape, distance)
  local limit, shortest, longest = shape.limit, math.huge, 0
  for i = 0, 1000 do
    local turn = maths.axis_angle(limit.axis, limit.min + (limit.max - limit.min) * i / 1000)
    local length = maths.length(maths.add(shape.upper, maths.rotate(maths.multiply(shape.rest, turn), shape.lower)))
    shortest, longest = math.min(shortest, length), math.max(longest, length)
  end
  return math.max(shortest - distance, distance - longest, 0)
end

local function assert_legal(leg, shape)
  local limit = shape.limit
  local turn = maths.multiply(maths.conjugate(shape.rest or { 0, 0, 0, 1 }), { leg.knee:rotation() })
  near(maths.rotate(turn, limit.axis), limit.axis, 1e-5)
  local angle = 2 * maths.atan2(maths.dot(turn, limit.axis), turn[4])
  lu.assertTrue((angle - limit.min + 1e-4) % (2 * math.pi) <= limit.max - limit.min + 2e-4)
end

function suite.test_any_hinge_comes_as_near_as_it_can_in_one_iteration()
  local random = support.random(1)
  for _ = 1, 200 do
    local shape = random_shape(random)
    local leg, distance = build(shape), random(0.05, 1.2)
    local target, pole = maths.scale(maths.random_direction(random), distance), maths.random_direction(random)
    ik.chain({ root = leg.hip, tip = leg.ankle, pole = pole, iterations = 1 }):solve(target)
    near({ maths.distance(place(leg.ankle), target) }, { least_residual(shape, distance) }, 3e-5)
    if math.sin(maths.angle(target, place(leg.knee))) > 0.005 then -- a straight limb faces no way
      near({ maths.angle(maths.cross(target, place(leg.knee)), maths.cross(target, pole)) }, { 0 }, 1e-3)
    end
    assert_legal(leg, shape)
  end
end

local function stride(frame)
  local t = frame * math.pi / 300
  return { 0.2 * math.sin(2 * t), -0.75 + 0.25 * math.cos(3 * t), 0.5 * math.sin(t) }
end

function suite.test_a_moving_target_gets_the_same_pose_as_a_still_one()
  for _, axis in ipairs({ X, { 1, 0.3, 0.2 } }) do
    local moving, still = build(human(axis)), build(human(axis))
    local chain = ik.chain({ root = moving.hip, tip = moving.ankle })
    for frame = 1, 600 do
      chain:solve(stride(frame))
      still.scene:reset()
      ik.chain({ root = still.hip, tip = still.ankle }):solve(stride(frame))
      near(place(moving.knee), place(still.knee), 1e-5)
    end
  end
end

function suite.test_the_knee_does_not_leap_as_the_hips_limit_comes_and_goes_or_the_target_crosses_the_pole()
  local cone = { type = "cone", axis = { 0, -1, 0 }, swing = 0.9, twist_min = -0.3, twist_max = 0.3 }
  for _, case in ipairs({ { limit = cone, pole = { 0.5, -0.5, 1 } }, { pole = maths.scale(stride(200), 2) } }) do
    local leg, last = build(human(X)), nil
    leg.hip:set_limit(case.limit)
    local chain = ik.chain({ root = leg.hip, tip = leg.ankle, pole = case.pole })
    for frame = 1, 1200 do
      chain:solve(maths.scale(stride(frame), 0.85))
      local knee = place(leg.knee)
      lu.assertTrue(maths.distance(knee, last or knee) < 0.05, frame)
      last = knee
    end
  end
end

-- A stretch too small to matter keeps a chain from the kernel.
function suite.test_the_kernel_and_the_general_solver_agree_and_hand_over_to_each_other()
  local random = support.random(2)
  for round = 1, 40 do
    local shape = round % 2 == 0 and random_shape(random) or human({ 1, random(-0.3, 0.3), random(-0.3, 0.3) })
    local cone = { type = "cone", axis = { 0, -1, 0 }, swing = random(1, 3), twist_min = -2, twist_max = 1 }
    local soft, pole, legs, chains = round % 3 == 0 and 0.1 or 0, round % 4 > 0 and { 0.3, -0.5, 2 } or nil, {}, {}
    for i, stretch in ipairs({ 0, 1e-12 }) do
      legs[i] = build(shape)
      legs[i].hip:set_limit(round % 5 < 2 and cone or nil)
      chains[i] = ik.chain({ root = legs[i].hip, tip = legs[i].ankle, soft = soft, pole = pole, stretch = stretch })
    end
    local start, misses = random(0, 600), 0
    for frame = 1, 120 do
      local target, distances = stride(start + 2 * frame + math.floor(frame / 50) * 170), {}
      for i, leg in ipairs(legs) do
        leg.knee:set_rotation(maths.multiply(shape.rest or { 0, 0, 0, 1 }, maths.axis_angle(X, frame / 200)))
        distances[i] = select(2, chains[i]:solve(target))
      end
      local where = ("round %d, frame %d"):format(round, frame)
      near({ distances[1] }, { maths.distance(place(legs[1].ankle), target) }, 1e-5, where)
      -- Against the cone, many rolls are equally near, and rounding soon drifts among them.
      misses = (frame % 50 == 0 and 0 or misses) + (legs[1].hip:limit() and distances[2] > 1e-3 and 1 or 0)
      if misses <= 3 then
        near(place(legs[1].knee), place(legs[2].knee), 1e-3, where)
      end
    end
  end
end

function suite.test_foot_placement_is_exact_with_a_slanted_hinge()
  local shape = human({ 1, 0.3, 0.2 })
  for _, height in ipairs({ 0.1, 0.3, 0.5 }) do
    local leg = build(shape)
    local other = { hip = leg.scene:node({ parent = leg.pelvis, position = { -1, 0, 0 } }) }
    other.knee = leg.scene:node({ parent = other.hip, position = shape.upper })
    other.ankle = leg.scene:node({ parent = other.knee, position = shape.lower })
    leg.pelvis:set_parent(leg.scene:node())
    leg.pelvis:set_position(0, 1, 0)
    leg.knee:set_rotation(maths.axis_angle({ 0, 0, 1 }, 0.01)) -- off the hinge, as motion capture is
    local animated = place(leg.ankle)
    ik.foot_placement({
      root = leg.pelvis:parent(),
      pelvis = leg.pelvis,
      feet = { { hip = leg.hip, knee = leg.knee, ankle = leg.ankle, ankle_height = 0 }, other },
      ground = ik.ground.height(function(x)
        return x > -0.5 and height or 0
      end),
    }):update(0)
    near(place(leg.ankle), { animated[1], height, 0 }, 1e-4)
    assert_legal(leg, shape)
  end
end

support.run(suite)

-- Stairs, ledges, platforms and walls, and the body's own motion over them.
local ik = require("limbik")
local lu = require("luaunit")
local maths = require("support.maths")
local support = require("support")
local walking = require("support.walking")

local creatures = require("lib.creatures")

local suite = support.suite()
local near, clean = support.assert_near, walking.assert_clean

local function stairs(rise, run)
  return function(_, z)
    return rise * math.max(math.floor((z - 1) / run), 0)
  end, function(_, z)
    return rise * math.max((z - 1) / run - 0.5, 0)
  end
end

function suite.test_stairs_up_and_down()
  for _, rise in ipairs({ 0.17, -0.17 }) do
    for _, rate in ipairs({ 30, 240 }) do
      local creature, terrain, ride = walking.upright(2, 0.7), stairs(rise, 0.3)
      creature.ride = ride
      walking.start(creature, terrain)
      clean(walking.walk(creature, walking.straight(0.8, 5, 0.5), 6, rate), rise .. " at " .. rate, { foot_speed = 8 })
    end
  end
end

function suite.test_foot_heights_on_a_step_agree_at_any_frame_rate()
  local function heights(rate)
    local creature, list = walking.upright(2, 0.75), {}
    creature.ride = walking.flat
    walking.start(creature, function(_, z)
      return z > 0.9 and 0.2 or 0
    end)
    for _ = 1, 6 do
      walking.walk(creature, walking.straight(0.8, 2), 0.5, rate)
      list[#list + 1], list[#list + 2] = walking.tip(creature, 1)[2], walking.tip(creature, 2)[2]
    end
    return list
  end
  local expected = heights(60)
  lu.assertAlmostEquals(expected[#expected], 0.2, 1e-4)
  for _, rate in ipairs({ 2, 30, 144, 240 }) do
    near(heights(rate), expected, 1e-3, rate .. " Hz")
  end
end

function suite.test_a_foot_lifts_over_a_log()
  for i = 0, 5 do
    local creature = walking.upright(4, 0.7)
    creature.ride = walking.flat
    walking.start(creature, function(_, z)
      return math.abs(z - 1.5 - 0.13 * i) < 0.06 and 0.2 or 0
    end)
    -- A foot that met the log would be lifted onto it in one frame, at 48 units a second.
    clean(walking.walk(creature, walking.straight(1, 4, 0.5), 3.5, 240), "log " .. i)
  end
end

function suite.test_feet_step_across_a_gap_and_off_steep_ground()
  local function gap(_, z)
    return (z < 2 or z > 2.25) and 0 or nil
  end
  local function spikes(_, z)
    return math.max(0, 0.2 - 2.5 * math.abs(z % 0.7 - 0.35))
  end
  for _, terrain in ipairs({ gap, spikes }) do
    local creature = walking.radial(6)
    creature.ride = walking.flat
    walking.start(creature, terrain, {
      on_land = function(_, _, y)
        lu.assertEquals(y, 0)
      end,
    })
    clean(walking.walk(creature, walking.straight(0.8, 5, 0.5), 5, 60))
  end
end

function suite.test_feet_hang_over_a_ledge_and_recover()
  for _, beyond in ipairs({ false, -5 }) do
    local creature = walking.upright(4, 0.7)
    creature.ride = walking.flat
    local walker = walking.start(creature, function(_, z)
      return z < 1 and 0 or beyond or nil
    end)
    local function path(time)
      return 0, 0.6 * (math.min(time, 2) - math.max(0, math.min(time - 4, 2))), 0
    end
    clean(walking.walk(creature, path, 4, 60), nil, { lifted = 1 })
    lu.assertEquals({ walker:state(1), walker:state(2), walker:state(3) }, { "hanging", "hanging", "planted" })
    clean(walking.walk(creature, path, 4, 60), nil, { lifted = 1 })
    lu.assertEquals(walking.feet_down(creature), 4)
  end
end

function suite.test_feet_leave_with_a_jump_and_land_again()
  local creature = walking.radial(4)
  local walker = walking.start(creature, walking.flat)
  creature.ride = function()
    return math.max(0, 8 * creature.time * (1 - creature.time))
  end
  clean(walking.walk(creature, walking.straight(1, 1), 0.5, 60), nil, { lifted = 1 })
  lu.assertEquals(walker:state(1), "hanging")
  clean(walking.walk(creature, walking.straight(1, 1), 2, 60), nil, { lifted = 1 })
  lu.assertEquals(walking.feet_down(creature), 4)
end

function suite.test_a_planted_foot_notices_that_its_ground_has_changed()
  local creature, level = walking.radial(4), 0
  creature.ride = walking.flat
  walking.start(creature, function()
    return level
  end)
  level = 0.1
  walking.walk(creature, walking.straight(0, 0), 2, 60)
  for leg = 1, 4 do
    lu.assertAlmostEquals(walking.tip(creature, leg)[2], 0.1, 1e-3)
  end
end

local function deck_grounds(deck)
  return {
    ik.ground.plane(0, { node = deck }),
    ik.ground.height(function()
      return select(2, deck:position()), deck
    end),
  }
end

function suite.test_a_platform_carries_feet_and_strides_are_measured_over_it()
  for kind = 1, 2 do
    local rider, walker_on_land = walking.radial(4), walking.radial(4)
    local deck = rider.scene:node({})
    rider.body:set_parent(deck)
    local walker = ik.walker({ body = rider.body, legs = rider.legs, ground = deck_grounds(deck)[kind] })
    walking.start(walker_on_land, walking.flat)
    local path, stood = walking.straight(0.8, 2), {}
    walking.walk(walker_on_land, path, 4, 60, function(time)
      deck:set_position(5 * time, math.sin(time), 0)
      deck:set_rotation(maths.axis_angle({ 0, 1, 0 }, time))
      rider.body:set_position(walker_on_land.body:position())
      walker:update(1 / 60)
      for leg = 1, 4 do
        local on_deck = { deck:inverse_transform_point(walking.tip(rider, leg)) }
        near(on_deck, walking.tip(walker_on_land, leg), 0.05)
        stood[leg] = walker:state(leg) == "planted" and (stood[leg] or on_deck) or nil
        near(on_deck, stood[leg] or on_deck, 1e-3)
      end
    end)
  end
end

function suite.test_walking_onto_a_conveyor_and_riding_it_up()
  local creature = walking.radial(6)
  local deck = creature.scene:node({})
  local ground = ik.ground.height(function(_, z)
    if z > 2 then
      return select(2, deck:position()), deck
    end
    return 0
  end)
  local walker = ik.walker({ body = creature.body, legs = creature.legs, ground = ground, body_motion = true })
  creature.walker = walker
  for frame = 1, 8 * 60 do
    local time = frame / 60
    deck:set_position(0.3 * time, 2 * math.max(time - 5, 0) ^ 2, 0)
    creature.body:set_position(0.3 * math.max(time - 4, 0), 0, math.min(time, 4))
    walker:update(1 / 60)
    lu.assertTrue(walking.feet_down(creature) >= (time > 6 and 6 or 3), time)
  end
  lu.assertAlmostEquals(select(2, creature.body:position()), 18.6, 0.01)
end

-- The inside of the room |x|, |y|, |z| < 3, or the outside of that block.
local function cube(inside, counter)
  return ik.ground.raycast(function(x, y, z, dx, dy, dz, length)
    counter.casts = counter.casts + 1
    local origin, direction = { x, y, z }, { dx, dy, dz }
    for axis = 1, 3 do
      local face = (direction[axis] > 0) == inside and 3 or -3
      local distance = (face - origin[axis]) / direction[axis]
      local point, normal = maths.add(origin, maths.scale(direction, distance)), { 0, 0, 0 }
      normal[axis] = direction[axis] > 0 and -1 or 1
      local extent = math.max(math.abs(point[1]), math.abs(point[2]), math.abs(point[3]))
      if distance >= 0 and distance <= length and extent < 3 + 1e-9 then
        return point, normal
      end
    end
  end)
end

function suite.test_a_spider_walks_round_the_inside_and_the_outside_of_a_cube()
  for _, inside in ipairs({ true, false }) do
    local spider, counter = creatures.spider(), { casts = 0 }
    local body, visited, frames = spider.body, {}, 28 * 30
    body:set_position(0, inside and -2.55 or 3.45, 0)
    local walker =
      ik.walker({ body = body, legs = spider.legs, ground = cube(inside, counter), climb = true, body_motion = true })
    for frame = 1, frames do
      body:set_position(body:transform_point(0, 0, 1 / 30))
      walker:update(1 / 30)
      local down, place = 0, { body:position() }
      for leg = 1, 8 do
        local x, y, z, planted = walker:foot(leg)
        local clearance = (math.max(math.abs(x), math.abs(y), math.abs(z)) - 3) * (inside and -1 or 1)
        lu.assertTrue(clearance > -0.01 and (not planted or clearance < 1e-4), ("%g at %d"):format(clearance, frame))
        down = down + (planted and 1 or 0)
      end
      lu.assertTrue(down >= 4, "frame " .. frame)
      lu.assertTrue((math.max(math.abs(place[2]), math.abs(place[3])) - 3) * (inside and -1 or 1) > 0.05)
      local _, up_y, up_z = body:transform_direction(0, 1, 0)
      if math.max(math.abs(up_y), math.abs(up_z)) > 0.99 then
        visited[math.floor(maths.atan2(up_z, up_y) / (math.pi / 2) + 0.5) % 4 + 1] = true
      end
    end
    lu.assertEquals(visited, { true, true, true, true })
    lu.assertTrue(counter.casts / frames < 40)
  end
end

function suite.test_a_climber_takes_up_from_a_body_that_the_script_turns()
  local spider = creatures.spider()
  spider.body:set_position(0, -2.55, 0)
  local ground = cube(true, { casts = 0 })
  local walker = ik.walker({ body = spider.body, legs = spider.legs, ground = ground, climb = true })
  spider.body:set_rotation(maths.axis_angle({ 1, 0, 0 }, -math.pi / 2))
  for frame = 1, 120 do
    spider.body:set_position(0, -1 + frame / 60, 2.55)
    walker:update(1 / 60)
    for leg = 1, 8 do
      local _, _, z, planted = walker:foot(leg)
      lu.assertTrue(planted and math.abs(z - 3) < 1e-5 or walker:state(leg) == "swinging" and z <= 3)
    end
  end
  lu.assertTrue(select(2, walker:foot(1)) > 1.3)
end

function suite.test_a_ray_cast_is_asked_a_few_times_a_frame()
  local spider, counter = creatures.spider(), { casts = 0 }
  spider.body:set_position(0, 3.45, -2)
  local walker = ik.walker({ body = spider.body, legs = spider.legs, ground = cube(false, counter) })
  for frame = 1, 240 do
    spider.body:set_position(0, 3.45, -2 + frame / 60)
    walker:update(1 / 60)
  end
  lu.assertTrue(counter.casts / 240 < 8, counter.casts / 240)
end

function suite.test_a_low_roof_is_not_taken_for_the_ground()
  local creature = walking.upright(4, 0.7)
  local tunnel = ik.ground.raycast(function(x, y, z)
    return x, y > 0.8 and 0.8 or 0, z
  end)
  walking.start(creature, walking.flat, { ground = tunnel })
  clean(walking.walk(creature, walking.straight(1, 2), 2, 60))
end

function suite.test_the_body_is_left_alone_unless_asked()
  local creature = walking.radial(4)
  walking.start(creature, walking.hills(1))
  walking.walk(creature, walking.straight(1, 1), 1, 30, function()
    local version = creature.body:version()
    creature.walker:update(0.01)
    lu.assertEquals(creature.body:version(), version)
  end)
end

local function on_ramp(motion)
  local creature = walking.radial(6)
  local ground = ik.ground.plane(20, { normal = { 0, 1, -0.3 } })
  creature.walker = ik.walker({ body = creature.body, legs = creature.legs, ground = ground, body_motion = motion })
  return creature
end

function suite.test_the_body_rides_a_slope_without_lag_whether_placed_or_nudged()
  for _, nudged in ipairs({ false, true }) do
    local creature = on_ramp({ bob = 0, sway = 0 })
    for frame = 1, 180 do
      local x, y, z = creature.body:position()
      creature.body:set_position(x, nudged and y or 0, z + 1.5 / 60)
      creature.walker:update(1 / 60)
      near({ creature.body:position() }, { 0, 20.6 + 0.3 * frame / 40, frame / 40 }, 0.02)
    end
    near({ creature.body:transform_direction(0, 1, 0) }, maths.unit({ 0, 1, -0.3 }), 0.015)
  end
end

local function walk_a_person(terrain, speed, seconds, each)
  local person = creatures.biped()
  local ground = ik.ground.height(terrain)
  local walker = ik.walker({ body = person.body, legs = person.legs, ground = ground, body_motion = true })
  local rig = ik.rig({ steps = { creatures.circle(person.body, speed, 1e6), walker } })
  for _ = 1, seconds * 60 do
    rig:update(1 / 60)
    each(person, walker)
  end
  local x, y, z = person.body:position()
  lu.assertAlmostEquals(y - terrain(x, z), 0.95, 0.05)
end

function suite.test_a_person_takes_stairs_up_and_down_on_whole_feet()
  local function terrain(_, z)
    return 0.17 * math.max(0, math.min(math.floor((z - 0.7) / 0.3), 6, math.floor((5.2 - z) / 0.3)))
  end
  for _, speed in ipairs({ 0.6, 0.9, 1.2 }) do
    walk_a_person(terrain, speed, math.ceil(7 / speed), function(person, walker)
      lu.assertTrue(walker:state(1) == "planted" or walker:state(2) == "planted", speed)
      local x, y, z = person.scene:find("LeftLeg4"):world_position()
      lu.assertTrue(walker:state(1) ~= "planted" or y > terrain(x, z) - 1e-3, speed)
    end)
  end
end

function suite.test_the_body_follows_its_feet_off_a_high_ledge()
  local hung = false
  walk_a_person(
    function(_, z)
      return z > 1 and -3 or 0
    end,
    1,
    4,
    function(_, walker)
      hung = hung or walker:state(1) == "hanging"
    end
  )
  lu.assertTrue(hung)
end

function suite.test_the_body_settles_on_new_ground_without_overshoot()
  local creature = walking.radial(4)
  local deck = creature.scene:node({})
  local ground = ik.ground.plane(0, { node = deck })
  local walker = ik.walker({ body = creature.body, legs = creature.legs, ground = ground })
  creature.body:set_position(0, 0.4, 0)
  walker:set({ body_motion = { response = 0.5 } })
  for frame = 1, 90 do
    walker:update(1 / 60)
    local phase = 4 * frame / 60 / 0.5
    lu.assertAlmostEquals(select(2, creature.body:position()), 0.6 - 0.2 * (1 + phase) * math.exp(-phase), 1e-3)
  end
end

function suite.test_a_person_bobs_and_sways_on_feet_that_roll()
  local person = creatures.biped()
  local walker = ik.walker({ body = person.body, legs = person.legs, body_motion = true })
  local toe, planted_at = person.scene:find("LeftLeg4"), nil
  local steer, low, high, lean, heel = creatures.circle(person.body, 1, 3), math.huge, 0, 0, 0
  local rig = ik.rig({ steps = { steer, walker } })
  for frame = 1, 240 do
    rig:update(1 / 60)
    local place, planted = { toe:world_position() }, walker:state(1) == "planted"
    lu.assertTrue(place[2] > -1e-3)
    planted_at = planted and (planted_at or place[2] < 1e-4 and place) or nil
    near(place, planted_at or place, 1e-3)
    heel = math.max(heel, planted and select(2, toe:parent():world_position()) or 0)
    if frame > 120 then
      local _, y = person.body:position()
      low, high = math.min(low, y), math.max(high, y)
      local up = { person.body:transform_direction(0, 1, 0) }
      lean = math.max(lean, maths.angle(up, { 0, 1, 0 }))
    end
  end
  lu.assertTrue(high - low > 0.005 and high - low < 0.08, high - low)
  lu.assertTrue(heel > 0.1, heel)
  lu.assertTrue(lean > 0.005 and lean < 0.06, lean)
end

support.run(suite)

-- What a crowd's threads rely on, for every kind of step: an update never calls the allocator, which need not be
-- thread-safe (LuaJIT's is not), and writes nothing that clones share. ThreadSanitizer runs this suite too.
local ik = require("limbik")
local lfs = require("lfs")
local lu = require("luaunit")
local puppet = require("tests.support.puppet")
local support = require("tests.support")

local suite = support.suite()
local DT, FRAMES = 1 / 30, 45

local function hills()
  local heights = {}
  for i = 0, 80 do
    heights[i + 1] = 0.1 * math.sin(i % 9) * math.cos(math.floor(i / 9))
  end
  return ik.ground.heightfield({ heights = heights, columns = 9, spacing = 1, origin = { -4, 0, -4 } })
end

-- Each makes a step for a character `c`, under the name of its folder in src/steps.
local makers = {
  aim = function(c)
    return ik.aim({ root = c.Chest, tip = c.Head, target = c.handle })
  end,
  avatar = function(c)
    local human = ik.humanoid(c.asset)
    return ik.avatar({
      humanoid = human,
      ground = c.ground,
      head = c.headset,
      left_hand = c.glove,
      right_hand = c.handle,
    })
  end,
  chain = function(c)
    c.RightForeArm:set_limit({ type = "hinge", axis = "y", min = 0, max = 2.5 })
    return ik.chain({ root = c.RightArm, tip = c.RightHand, target = c.handle })
  end,
  constraint = function(c)
    return ik.constraint({ node = c.RightHand, source = c.handle, response = 0.1 })
  end,
  foot_placement = function(c)
    local player = ik.player({ scene = c.scene, clip = c.clip })
    return player, ik.foot_placement({ player = player, root = c.root, ground = c.ground })
  end,
  full_body = function(c)
    return ik.full_body({ humanoid = ik.humanoid(c.asset), right_hand = c.handle })
  end,
  locomotion = function(c)
    return ik.locomotion({ clips = { c.clip }, root = c.root, ground = c.ground })
  end,
  player = function(c)
    local player = ik.player({ scene = c.scene, clip = c.clip })
    player:play(ik.compress(c.asset, c.clip), { fade = 0.3, time = 0.4 })
    local gaits = ik.blend_space({ clips = { { clip = c.clip, position = 1 }, { clip = c.clip, position = 2 } } })
    player:add_layer({ clip = gaits, weight = 0.5 })
    player:watch_events()
    return player
  end,
  retargeter = function(c)
    return ik.retargeter({ from = puppet.walk({ cycles = 1 }), to = c.asset })
  end,
  skinning = function(c)
    return ik.skinning({ skin = ik.skin({ joints = { c.Hips, c.Head } }), out = ik.buffer(32) })
  end,
  spline = function(c)
    return ik.spline({ root = c.Spine, tip = c.Head, points = { c.Hips, c.headset } })
  end,
  spring = function(c)
    return ik.spring({ root = c.RightArm, ground = c.ground, colliders = { { node = c.Hips, radius = 0.2 } } })
  end,
  tree = function(c)
    local effectors = { { tip = c.RightHand, target = c.handle }, { tip = c.LeftHand, target = c.glove } }
    return ik.tree({ root = c.Spine, effectors = effectors })
  end,
  twist = function(c)
    return ik.twist({ tip = c.LeftHand, joints = { c.LeftForeArm } })
  end,
  walker = function(c)
    return ik.walker({ body = c.Hips, legs = ik.find_legs(c.scene), ground = c.ground })
  end,
}

local function rig_of(make_steps)
  local asset, clip = puppet.walk({ cycles = 1, in_place = true })
  ik.bake_foot_weights(asset, clip)
  local scene = asset.scene
  local root = scene:add_root({ name = "root" })
  local area = scene:node({ name = "area" })
  for name, position in pairs({ handle = { -0.4, 1.2, 0.3 }, glove = { 0.4, 1.2, 0.3 }, headset = { 0, 1.5, 0 } }) do
    scene:node({ name = name, position = position, parent = area })
  end
  local character = setmetatable({ asset = asset, scene = scene, clip = clip, root = root, ground = hills() }, {
    __index = function(_, name)
      return (assert(scene:find(name), name))
    end,
  })
  return ik.rig({ steps = { make_steps(character) } })
end

-- The character stands, walks off at `speed`, and stops.
local function move(rig, frame, speed)
  local z = speed * DT * math.min(math.max(frame - 5, 0), 20)
  rig.scene:find("root"):set_position(0, 0, z)
  rig.scene:find("area"):set_position(0, 0, z)
end

local function assert_never_allocates(rig, label)
  for frame = 1, FRAMES do
    move(rig, frame, 1)
    local _, before = ik.memory()
    rig:update(DT)
    lu.assertEquals(select(2, ik.memory()) - before, 0, ("%s, frame %d"):format(label, frame))
  end
end

function suite.test_every_kind_of_step_is_here()
  for name in lfs.dir("src/steps") do
    lu.assertTrue(name:find(".", 1, true) ~= nil or makers[name] ~= nil, name)
  end
end

function suite.test_no_update_allocates_from_the_first_on()
  for name, make_steps in pairs(makers) do
    local rig = rig_of(make_steps)
    local fresh = rig:clone()
    rig:update(DT)
    local idle, restored = rig:clone(), rig:clone()
    assert_never_allocates(rig_of(make_steps), name)
    assert_never_allocates(fresh, name .. ", cloned when new")
    assert_never_allocates(idle, name .. ", cloned at rest")
    restored:restore_state(restored:save_state())
    assert_never_allocates(restored, name .. ", restored")
  end
end

function suite.test_a_locomotion_may_be_given_an_idle_that_moves_more_joints()
  local rig = rig_of(function(c)
    local legs, tracks, joint = makers.locomotion(c), c.clip:tracks(c.scene), c.Head
    for _ = 1, 64 do
      joint = c.scene:node({ parent = joint })
    end
    tracks[#tracks + 1] = { node = joint, channel = "position", times = { 0, 1 }, values = { 0, 0, 0, 0, 1, 0 } }
    legs.player:play(ik.clip({ tracks = tracks }), { layer = 2 })
    return legs
  end)
  assert_never_allocates(rig:clone(), "the clone")
  assert_never_allocates(rig, "the original")
end

function suite.test_threads_give_the_bits_of_one_rig_at_a_time()
  for name, make_steps in pairs(makers) do
    local original, rigs, twins = rig_of(make_steps), {}, {}
    for i = 1, 48 do
      rigs[i], twins[i] = original:clone(), original:clone()
      if name == "skinning" then
        rigs[i]:steps()[1]:set({ out = ik.buffer(32) })
      end
    end
    local crowd = ik.crowd(rigs, { threads = 3 })
    for frame = 1, 12 do
      for i, twin in ipairs(twins) do
        move(rigs[i], frame, i / 20)
        move(twin, frame, i / 20)
        twin:update(DT)
      end
      crowd:update(DT)
    end
    for i, twin in ipairs(twins) do
      support.assert_near(rigs[i].scene:transforms(), twin.scene:transforms(), 0, name .. " " .. i)
    end
  end
end

support.run(suite)

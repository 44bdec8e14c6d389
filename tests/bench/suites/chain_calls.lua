-- Chains called from Lua, beside CCD and FABRIK written in Lua: flat arrays, local functions and no garbage.
local straight = require("straight")

local sqrt = math.sqrt
local TARGETS, ITERATIONS = 200, 20

local function multiply(ax, ay, az, aw, bx, by, bz, bw)
  return aw * bx + ax * bw + ay * bz - az * by,
    aw * by + ay * bw + az * bx - ax * bz,
    aw * bz + az * bw + ax * by - ay * bx,
    aw * bw - ax * bx - ay * by - az * bz
end

local function rotate(qx, qy, qz, qw, x, y, z)
  local tx, ty, tz = 2 * (qy * z - qz * y), 2 * (qz * x - qx * z), 2 * (qx * y - qy * x)
  return x + qw * tx + qy * tz - qz * ty, y + qw * ty + qz * tx - qx * tz, z + qw * tz + qx * ty - qy * tx
end

local function between(ax, ay, az, bx, by, bz)
  local x, y, z = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
  local w = sqrt((ax * ax + ay * ay + az * az) * (bx * bx + by * by + bz * bz)) + ax * bx + ay * by + az * bz
  if w < 1e-9 then
    return 1, 0, 0, 0
  end
  local factor = 1 / sqrt(x * x + y * y + z * z + w * w)
  return x * factor, y * factor, z * factor, w * factor
end

-- The solvers of tests/bench/textbook.c, on one straight chain of unit bones.
local function textbook(bones)
  local X, Y, Z = {}, {}, {} -- world positions
  local LX, LY, LZ, LW, WX, WY, WZ, WW = {}, {}, {}, {}, { [0] = 0 }, { [0] = 0 }, { [0] = 0 }, { [0] = 1 }
  local tip, solvers = bones + 1, {}

  local function place()
    local x, y, z, qx, qy, qz, qw = 0, 0, 0, 0, 0, 0, 1
    for i = 1, bones do
      qx, qy, qz, qw = multiply(qx, qy, qz, qw, LX[i], LY[i], LZ[i], LW[i])
      X[i], Y[i], Z[i], WX[i], WY[i], WZ[i], WW[i] = x, y, z, qx, qy, qz, qw
      local dx, dy, dz = rotate(qx, qy, qz, qw, 0, 1, 0)
      x, y, z = x + dx, y + dy, z + dz
    end
    X[tip], Y[tip], Z[tip] = x, y, z
  end

  local function reset()
    for i = 1, bones do
      LX[i], LY[i], LZ[i], LW[i] = 0, 0, 0, 1
    end
    place()
  end

  local function is_on(x, y, z)
    local dx, dy, dz = X[tip] - x, Y[tip] - y, Z[tip] - z
    return sqrt(dx * dx + dy * dy + dz * dz) <= 1e-3 * bones
  end

  local function drag(first, last, step, x, y, z)
    X[first], Y[first], Z[first] = x, y, z
    for i = first + step, last, step do
      local dx, dy, dz = X[i] - x, Y[i] - y, Z[i] - z
      local factor = 1 / sqrt(dx * dx + dy * dy + dz * dz + 1e-18)
      x, y, z = x + dx * factor, y + dy * factor, z + dz * factor
      X[i], Y[i], Z[i] = x, y, z
    end
  end

  function solvers.fabrik(x, y, z)
    reset()
    for _ = 1, ITERATIONS do
      if is_on(x, y, z) then
        break
      end
      drag(tip, 1, -1, x, y, z)
      drag(1, tip, 1, 0, 0, 0)
    end
    local ax, ay, az, aw = 0, 0, 0, 1
    for i = 1, bones do
      local qx, qy, qz, qw = multiply(ax, ay, az, aw, LX[i], LY[i], LZ[i], LW[i])
      local bx, by, bz = rotate(qx, qy, qz, qw, 0, 1, 0)
      local tx, ty, tz, tw = between(bx, by, bz, X[i + 1] - X[i], Y[i + 1] - Y[i], Z[i + 1] - Z[i])
      qx, qy, qz, qw = multiply(tx, ty, tz, tw, qx, qy, qz, qw)
      LX[i], LY[i], LZ[i], LW[i] = multiply(-ax, -ay, -az, aw, qx, qy, qz, qw)
      ax, ay, az, aw = qx, qy, qz, qw
    end
    return is_on(x, y, z)
  end

  function solvers.ccd(x, y, z)
    reset()
    for _ = 1, ITERATIONS do
      if is_on(x, y, z) then
        break
      end
      local ex, ey, ez = X[tip], Y[tip], Z[tip]
      for i = bones, 1, -1 do
        local px, py, pz = X[i], Y[i], Z[i]
        local tx, ty, tz, tw = between(ex - px, ey - py, ez - pz, x - px, y - py, z - pz)
        local qx, qy, qz, qw = multiply(tx, ty, tz, tw, WX[i], WY[i], WZ[i], WW[i])
        qx, qy, qz, qw = multiply(-WX[i - 1], -WY[i - 1], -WZ[i - 1], WW[i - 1], qx, qy, qz, qw)
        local factor = 1 / sqrt(qx * qx + qy * qy + qz * qz + qw * qw)
        LX[i], LY[i], LZ[i], LW[i] = qx * factor, qy * factor, qz * factor, qw * factor
        ex, ey, ez = rotate(tx, ty, tz, tw, ex - px, ey - py, ez - pz)
        ex, ey, ez = ex + px, ey + py, ez + pz
      end
      place()
    end
    return is_on(x, y, z)
  end

  return solvers
end

local function ours(solver, bones)
  local chain = straight.chain(solver, bones)
  return function(x, y, z)
    return chain:solve(x, y, z)
  end
end

local function side(name, solve, targets, repeats)
  local function run()
    local reached = 0
    for _ = 1, repeats do
      for i = 1, TARGETS do
        local target = targets[i]
        if solve(target[1], target[2], target[3]) then
          reached = reached + 1
        end
      end
    end
    return reached / (TARGETS * repeats)
  end
  return { name = name, run = run, operations = TARGETS * repeats }
end

return function(compare)
  math.randomseed(1)
  for _, solver in ipairs({ "ccd", "fabrik" }) do
    for _, bones in ipairs({ 3, 8, 32 }) do
      local targets = straight.targets(bones, TARGETS)
      compare({
        title = ("%s from Lua, %d bones, general targets"):format(solver:upper(), bones),
        includes = "the call, and from the rest pose to local rotations; tolerance 1e-3, at most 20 iterations",
        ours = side(nil, ours(solver, bones), targets, 10),
        other = side("textbook Lua", textbook(bones)[solver], targets, 1),
        wanted = solver == "fabrik" and bones == 8 and 15 or nil,
      })
    end
  end
end

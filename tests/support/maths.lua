-- Double-precision maths on plain lists, for working out what the module should give.
local maths = {}

function maths.add(a, b)
  return { a[1] + b[1], a[2] + b[2], a[3] + b[3] }
end

function maths.sub(a, b)
  return { a[1] - b[1], a[2] - b[2], a[3] - b[3] }
end

function maths.scale(v, factor)
  return { v[1] * factor, v[2] * factor, v[3] * factor }
end

function maths.dot(a, b)
  return a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
end

function maths.cross(a, b)
  return { a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1] }
end

function maths.length(v)
  return math.sqrt(maths.dot(v, v))
end

function maths.distance(a, b)
  return maths.length(maths.sub(a, b))
end

function maths.unit(v)
  return maths.scale(v, 1 / maths.length(v))
end

maths.atan2 = math.atan2 or math.atan

function maths.angle(a, b)
  return maths.atan2(maths.length(maths.cross(a, b)), maths.dot(a, b))
end

function maths.axis_angle(axis, angle)
  local q = maths.scale(maths.unit(axis), math.sin(angle / 2))
  q[4] = math.cos(angle / 2)
  return q
end

function maths.conjugate(q)
  return { -q[1], -q[2], -q[3], q[4] }
end

function maths.multiply(a, b)
  local q = maths.add(maths.add(maths.scale(b, a[4]), maths.scale(a, b[4])), maths.cross(a, b))
  q[4] = a[4] * b[4] - maths.dot(a, b)
  return q
end

function maths.rotate(q, v)
  local turned = maths.multiply(maths.multiply(q, { v[1], v[2], v[3], 0 }), maths.conjugate(q))
  return { turned[1], turned[2], turned[3] }
end

-- The angle between two rotations.
function maths.turn(a, b)
  local between = maths.multiply(maths.conjugate(a), b)
  return 2 * maths.atan2(maths.length(between), math.abs(between[4]))
end

function maths.random_direction(random)
  local height, heading = random(-1, 1), random(0, 2 * math.pi)
  local radius = math.sqrt(1 - height * height)
  return { radius * math.sin(heading), height, radius * math.cos(heading) }
end

function maths.random_rotation(random, largest_angle)
  return maths.axis_angle(maths.random_direction(random), random(0, largest_angle or math.pi))
end

-- Where a point of the node's space, by default its origin, is in the world, from local values alone.
function maths.world_point(node, point)
  point = point or { 0, 0, 0 }
  while node do
    local x, y, z = node:scale()
    local turned = maths.rotate({ node:rotation() }, { point[1] * x, point[2] * y, point[3] * z })
    point, node = maths.add(turned, { node:position() }), node:parent()
  end
  return point
end

return maths

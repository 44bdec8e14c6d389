-- Sets up the retargeter, for ik.retargeter and for ik.retarget.
local Character = require("limbik.retarget.character")
local ik = require("limbik")
local native = require("limbik.native")
local options = require("limbik.options")

local step = {}

-- Those that both functions take.
step.OPTIONS = {
  chains = "table",
  mirror = "boolean",
  plant_feet = "boolean",
  fit_hands = "boolean",
  root_motion = "node|string|boolean",
  up = "direction",
  forward = "direction",
  floor = "number",
}
local LIVE_OPTIONS =
  { from = "any", to = "any", source = "scene", from_root = "node|string|boolean", weight = "fraction" }

-- Appends the root and the tip of a chain, which may be given as one joint.
---@param caller string
---@param what string
---@param character limbik.Character
---@param chain any
---@param list limbik.Node[]
local function add_chain(caller, what, character, chain, list)
  chain = type(options.argument(caller, what, chain, "table|node|string")) == "table" and chain or { chain }
  options.expect(#chain == 1 or #chain == 2, caller, "%s must be { root, tip }, or one joint", what)
  list[#list + 1] = character:node(caller, what, chain[1])
  list[#list + 1] = character:node(caller, what, chain[#chain])
end

-- Makes the step. `given` holds checked options, and is changed.
---@param caller string
---@param from limbik.Character
---@param to limbik.Character
---@param given table
---@return limbik.Retargeter
function step.assemble(caller, from, to, given)
  given.from, given.to, given.from_meshes, given.to_meshes = from.record, to.record, from.meshes, to.meshes
  given.from_chains, given.to_chains = {}, {}
  for i, entry in ipairs(given.chains or {}) do
    local what = ("chains[%d]"):format(i)
    local pair = options.check(caller, options.argument(caller, what, entry, "table"), { from = "any", to = "any" })
    add_chain(caller, what .. ".from", from, pair.from, given.from_chains)
    add_chain(caller, what .. ".to", to, pair.to, given.to_chains)
  end
  if given.up or given.forward then
    given.up = given.up or from.up
    given.forward = given.forward or ik.quat.between(from.up, given.up) * from.forward
  end
  given.root_motion = given.root_motion == true and to:root_bone() or given.root_motion ~= true and given.root_motion
  given.root_motion = given.root_motion and to:node(caller, "root_motion", given.root_motion) or nil
  local retargeter, problem = native.retargeter(given)
  local why = not given.chains and (from.why_not_humanoid or to.why_not_humanoid)
  if not retargeter and why and problem and problem:find("no humanoid") then
    problem = ("the %s is no humanoid: %s; pair its joints in chains"):format(
      from.why_not_humanoid and "source" or "target",
      why
    )
  end
  return (options.expect(retargeter, caller, "%s", problem or ""))
end

---@param user_options limbik.RetargeterOptions
---@return limbik.Retargeter
function step.create(user_options)
  local caller = "retargeter"
  local given = options.check(caller, user_options, step.OPTIONS, LIVE_OPTIONS)
  local from, to = Character.new(caller, "from", given.from), Character.new(caller, "to", given.to)
  if given.from_root == nil then
    given.from_root = from:game_root()
  else
    given.from_root = given.from_root and from:node(caller, "from_root", given.from_root) or nil
  end
  return (step.assemble(caller, from, to, given))
end

return step

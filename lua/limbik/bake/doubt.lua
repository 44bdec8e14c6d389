-- How far a bake should be trusted, and why not.

-- Each sign of trouble counts for nothing up to `from`, and for `most` at `to`.
---@type { measure: string, from: number, to: number, most: number, says: string }[]
local signs = {
  {
    measure = "skating",
    from = 0.3,
    to = 0.8,
    most = 0.7,
    says = "the feet slide for %.0f%% of their time on the ground",
  },
  {
    measure = "hovering",
    from = 0.05,
    to = 0.3,
    most = 0.8,
    says = "feet rest just above the ground %.0f%% of the time",
  },
  { measure = "fallen", from = 0.5, to = 1, most = 0.6, says = "the body is not upright for %.0f%% of the clip" },
  { measure = "noise", from = 0.003, to = 0.02, most = 0.7, says = "the feet jitter by %.1f%% of a leg's length" },
  {
    measure = "looseness",
    from = 0.015,
    to = 0.1,
    most = 0.5,
    says = "planted feet float by %.0f%% of a leg's length",
  },
  {
    measure = "terrain",
    from = 0.1,
    to = 0.5,
    most = 0.3,
    says = "footholds differ in height by %.0f%% of a leg's length",
  },
}

---@param findings limbik.NativeFindings
---@param feet limbik.BakedFoot[]
---@return number doubt From 0 to 1.
---@return string[] reasons
return function(findings, feet)
  local trust, reasons = 1, {}
  ---@param doubt number
  ---@param reason string
  local function note(doubt, reason)
    trust = trust * (1 - doubt)
    reasons[#reasons + 1] = reason
  end
  local idle = {}
  for _, foot in ipairs(feet) do
    idle[#idle + 1] = #foot.contacts == 0 and foot.name or nil
  end
  if #idle == #feet then
    note(0.6, "no foot touches the ground")
  elseif #idle > 0 then
    note(0.4, "never on the ground: " .. table.concat(idle, ", "))
  end
  for _, sign in ipairs(signs) do
    local value = findings[sign.measure]
    if value > sign.from then
      note(sign.most * math.min((value - sign.from) / (sign.to - sign.from), 1), sign.says:format(100 * value))
    end
  end
  return 1 - trust, reasons
end

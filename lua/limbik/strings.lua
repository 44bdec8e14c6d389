-- Small helpers for text that more than one output needs.
local strings = {}

local SEQUENCES = {
  "^[\194-\223][\128-\191]",
  "^\224[\160-\191][\128-\191]",
  "^[\225-\236\238\239][\128-\191][\128-\191]",
  "^\237[\128-\159][\128-\191]",
  "^\240[\144-\191][\128-\191][\128-\191]",
  "^[\241-\243][\128-\191][\128-\191][\128-\191]",
  "^\244[\128-\143][\128-\191][\128-\191]",
}

-- The well-formed UTF-8 character of two or more bytes that `bytes` begins with, if there is one.
---@param bytes string
---@return string?
function strings.leading_utf8(bytes)
  for _, sequence in ipairs(SEQUENCES) do
    local valid = bytes:match(sequence)
    if valid then
      return valid
    end
  end
end

-- "1 clip", "2 clips".
---@param count integer
---@param noun string
---@return string
function strings.counted(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

return strings

-- Makes any bytes safe as text in HTML, SVG, XML and JSON.
local markup = {}

local REPLACEMENT = "\239\191\189"
local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;", ["'"] = "&#39;" }
local TAIL = "[\128-\191]"
-- Well-formed UTF-8, without U+FFFE and U+FFFF, which XML forbids.
local SEQUENCES = {
  "^[\194-\223]" .. TAIL,
  "^\224[\160-\191]" .. TAIL,
  "^[\225-\236\238]" .. TAIL .. TAIL,
  "^\237[\128-\159]" .. TAIL,
  "^\239[\128-\190]" .. TAIL,
  "^\239\191[\128-\189]",
  "^\240[\144-\191]" .. TAIL .. TAIL,
  "^[\241-\243]" .. TAIL .. TAIL .. TAIL,
  "^\244[\128-\143]" .. TAIL .. TAIL,
}

---@param bytes string one byte above 127, and the continuation bytes after it
---@return string
local function repair(bytes)
  for _, sequence in ipairs(SEQUENCES) do
    local valid = bytes:match(sequence)
    if valid then
      return valid .. REPLACEMENT:rep(#bytes - #valid)
    end
  end
  return REPLACEMENT:rep(#bytes)
end

---@param text string
---@return string
local function printable(text)
  return (text:gsub("[\128-\255]" .. TAIL .. "*", repair):gsub("[^\t\n -\255]", REPLACEMENT))
end

-- For element content and quoted attributes.
---@param text string
---@return string
function markup.text(text)
  return (printable(text):gsub("[&<>\"']", ENTITIES))
end

---@param value number
---@return string
function markup.number(value)
  return math.abs(value) < math.huge and ("%.9g"):format(value):gsub(",", ".") or "0"
end

---@param byte string
---@return string
local function json_escape(byte)
  return ("\\u%04x"):format(byte:byte())
end

-- Safe inside a script element. An empty table is a list.
---@param value table|string|number|boolean
---@return string
function markup.json(value)
  if type(value) == "string" then
    return '"' .. (value:find("[^ -~]") and printable(value) or value):gsub('[\t\n"\\<]', json_escape) .. '"'
  elseif type(value) ~= "table" then
    return type(value) == "number" and markup.number(value) or tostring(value)
  end
  local parts, is_list = {}, value[1] ~= nil or next(value) == nil
  for key, item in (is_list and ipairs or pairs)(value) do
    parts[#parts + 1] = is_list and markup.json(item) or ('"%s":'):format(key) .. markup.json(item)
  end
  if is_list then
    return "[" .. table.concat(parts, ",") .. "]"
  end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end

return markup

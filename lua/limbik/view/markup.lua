-- Makes any bytes safe as text in HTML, SVG, XML and JSON.
local strings = require("limbik.strings")

local markup = {}

local REPLACEMENT = "\239\191\189"
local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;", ["'"] = "&#39;" }
local NOT_IN_XML = "^\239\191[\190\191]" -- U+FFFE and U+FFFF

---@param bytes string one byte above 127, and the continuation bytes after it
---@return string
local function repair(bytes)
  local valid = not bytes:find(NOT_IN_XML) and strings.leading_utf8(bytes) or ""
  return valid .. REPLACEMENT:rep(#bytes - #valid)
end

---@param text string
---@return string
local function printable(text)
  return (text:gsub("[\128-\255][\128-\191]*", repair):gsub("[^\t\n -\255]", REPLACEMENT))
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

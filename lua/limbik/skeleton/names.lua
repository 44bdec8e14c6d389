-- What a joint's name says about it.
local names = {}

---@class limbik.Meaning
---@field side? "Left"|"Right"
---@field stem string The name without its side.
---@field foot? boolean
---@field toe? boolean
---@field heel? boolean
---@field hand? boolean
---@field jaw? boolean
---@field face? boolean A lid, a brow or a lip.
---@field leg? boolean
---@field arm? boolean
---@field link? boolean It joins a limb to the trunk, as a collarbone does.
---@field upper? boolean A thigh or an upper arm.
---@field shoulder? boolean A collarbone to some, and an upper arm to others.
---@field knee? boolean Or an elbow.
---@field finger? boolean
---@field thumb? boolean And so for the other fingers.
---@field palm? boolean A bone between the wrist and a knuckle.
---@field body? boolean
---@field hips? boolean
---@field axial? boolean It is on the line from the tail to the head.
---@field neck? boolean
---@field head? boolean
---@field tail? boolean
---@field front? boolean
---@field back? boolean
---@field deforms? boolean
---@field marker? boolean It only marks where its parent's bone ends.
---@field control? boolean It is a handle for the animator, or a helper.
---@field loose? boolean Cloth, a tail or a prop: it may hang to the floor, but is no leg.

local vocabulary = {
  foot = "foot ankle paw hoof talus talocrural pied fuss pie",
  toe = "toe toes toebase ball",
  heel = "heel",
  hand = "hand wrist fist palm",
  leg = "leg thigh femur upleg upperleg lowerleg shin calf knee tibia foreleg hindleg frontleg backleg",
  arm = "arm upperarm lowerarm forearm elbow humerus shoulder shldr radius",
  link = "clavicle clav collar collarbone scapula pelvis buttock anchor",
  upper = "thigh femur upleg upperleg legupper uparm upperarm humerus shldr",
  knee = "knee shin calf tibia lowerleg leglower forearm lowerarm loarm lowarm elbow radius",
  shoulder = "shoulder",
  finger = "finger digit thumb index pointer pinky pinkie",
  thumb = "thumb",
  index = "index pointer",
  middle = "middle mid",
  ring = "ring",
  little = "little pinky pinkie small",
  palm = "metacarpal carpal meta palm inhand",
  body = "hips hip pelvis body torso",
  hips = "hips hip pelvis",
  axial = "spine abdomen chest neck head tail",
  neck = "neck",
  head = "head",
  eye = "eye",
  jaw = "jaw",
  face = "lid eyelid brow eyebrow lash blink lip",
  tail = "tail",
  front = "front fore anterior foreleg frontleg",
  back = "back hind rear posterior hindleg backleg",
  deforms = "def deform",
  marker = "end nub tip site leaf null",
  control = "ik fk ctrl ctl control controller pole target goal effector roll pivot handle mch wgt vis tweak twist "
    .. "helper socket slot handslot share collider col dummy att attachment marker platform geo mesh",
  loose = "tail skirt dress cape cloak coat cloth sleeve hair ponytail wing fin ear antenna breast bust weapon sword",
}

---@type table<string, string[]>
local meanings_of = {}
for meaning, words in pairs(vocabulary) do
  for word in words:gmatch("%S+") do
    meanings_of[word] = meanings_of[word] or {}
    table.insert(meanings_of[word], meaning)
  end
end

local sides = { l = "Left", left = "Left", lt = "Left", r = "Right", right = "Right", rt = "Right" }
for left, right in ("gauche droit gauche droite links rechts izq der "):gmatch("(%a+) (%a+) ") do
  sides[left], sides[right] = "Left", "Right"
end
-- A quadruped's corners, which count only when no other word gives a side.
local corners = { fl = "l front", lf = "l front", fr = "r front", rf = "r front", bl = "l back", lb = "l back" }
for _, code in ipairs({ "br", "rb", "rr", "rh", "hr", "rl", "lh", "hl" }) do
  corners[code] = (code:find("l") and "l" or "r") .. " back"
end

-- The standard bones of MikuMikuDance, in order of replacement.
local japanese = {}
for kanji, english in
  (
    "ＩＫ ik,捩 twist,左 left,右 right,足首 ankle,足先 toe,つま先 toe,ひざ knee,足 leg,手首 wrist,ひじ elbow,腕 arm,肩 clavicle,"
    .. "親指 thumb,人指 index,中指 middle,薬指 ring,小指 little,下半身 hips,上半身 spine,首 neck,頭 head,目 eye,髪 hair,"
    .. "スカート skirt,袖 sleeve,先 end,"
  ):gmatch("([^ ]+) ([a-z]+),")
do
  japanese[#japanese + 1] = { kanji, " " .. english .. " " }
end

-- The end of a name, without its namespace, as English words in lower case: "rig:LeftUpLeg" as "left up leg".
---@param name string
---@return string
function names.spaced(name)
  name = name:sub(-200):gsub("^.*[:|]", "")
  name = name:gsub("FBXASC%d%d%d", " ") -- what FBX makes of a dot or a space
  for _, pair in ipairs(name:find("[\128-\255]") and japanese or {}) do
    name = name:gsub(pair[1], pair[2])
  end
  return name:gsub("(%l)(%u)", "%1 %2"):gsub("(%u)(%u%l)", "%1 %2"):lower()
end

-- Only a name tells a joint that shares a limb's twist from a prop or a sleeve. A scroll or a bedroll is no roll.
---@param name string
---@return boolean
function names.is_twist_helper(name)
  name = names.spaced(name)
  return (name:find("twist") or name:find("%f[%a]roll%f[%A]") or name:find("armroll") or name:find("legroll")) ~= nil
end

-- Splits a side from the word that it is run into, as in "lfoot", "lefthand" or "footr".
---@param word string
---@return string word
---@return string? side
local function split_side(word)
  if not meanings_of[word] then
    for affix, side in pairs(sides) do
      if word:sub(1, #affix) == affix and meanings_of[word:sub(#affix + 1)] then
        return word:sub(#affix + 1), side
      elseif word:sub(-#affix) == affix and meanings_of[word:sub(1, -#affix - 1)] then
        return word:sub(1, -#affix - 1), side
      end
    end
  end
  return word, sides[word]
end

---@param text string
---@param meaning table<string, any>
local function read_words(text, meaning)
  local before = ""
  for whole in text:gmatch("[a-z]+") do
    local word, side = split_side(whole)
    meaning.side = meaning.side or side
    -- Such as "upper" and "arm".
    for _, key in ipairs(meanings_of[before .. word] or {}) do
      meaning[key] = true
    end
    for _, key in ipairs(meanings_of[word] or {}) do
      meaning[key] = true
    end
    before = word
  end
end

-- Every clip of a file asks about the same names.
local MAX_KNOWN = 1000
---@type table<string, limbik.Meaning>, integer
local known, known_count = {}, 0

---@param name string?
---@return limbik.Meaning meaning Shared: do not change it.
function names.meaning(name)
  name = name or ""
  local meaning = known[name]
  if not meaning then
    meaning = { stem = "" }
    local text = names.spaced(name)
    read_words(text, meaning)
    for word in (meaning.side and "" or text):gmatch("[a-z]+") do
      read_words(corners[word] or "", meaning)
    end
    meaning.stem = text:gsub("[a-z]+", function(word)
      return sides[word] and "" or (split_side(word))
    end)
    meaning.axial = meaning.axial and not meaning.side
    meaning.upper = meaning.upper or meaning.arm and not (meaning.knee or meaning.shoulder)
    -- MikuMikuDance has a second leg, whose names end in D, to deform the mesh.
    meaning.deforms = meaning.deforms or name:find("[\128-\255]D$") ~= nil
    if known_count == MAX_KNOWN then
      known, known_count = {}, 0
    end
    known[name], known_count = meaning, known_count + 1
  end
  return meaning
end

-- The usual name of a foot's contact curve.
---@param foot string
---@return string
function names.weight_curve(foot)
  return foot .. " FootIK Weight"
end

return names

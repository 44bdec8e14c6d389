-- `limbik info`: describes a file, as text or as JSON.
local common = require("limbik.cli.common")
local encode = require("limbik.export.encode")
local ik = require("limbik")
local joints = require("limbik.skeleton.joints")
local leg = require("limbik.skeleton.leg")
local lists = require("limbik.lists")
local native = require("limbik.native")
local strings = require("limbik.strings")

local REPORT_VERSION = 1
local DEEPEST_INDENT = 40
local WIDEST_NAME = 48
-- The order of the JSON's keys.
local FIELDS = strings.words([[
  format version file file_format joints clips skins feet no_feet humanoid no_humanoid warnings
  confidence reasons up forward height roles role joint
  name parent duration frame_rate curves hip knee ankle toe]])

-- Plain data, in which a joint is its position in `joints`, since names may be missing or repeated.
---@param path string
---@param asset limbik.Asset
---@return table
local function describe(path, asset)
  local report = { format = "limbik-info", version = REPORT_VERSION, file = path, file_format = asset.format }
  report.joints, report.clips, report.skins, report.feet, report.warnings = {}, {}, {}, {}, asset.warnings
  local nodes = asset.scene:nodes()
  local positions = lists.positions(nodes)
  local function index_of(node)
    return positions[node]
  end
  for i, node in ipairs(nodes) do
    report.joints[i] = { name = node:name(), parent = index_of(node:parent()) }
  end
  for i, clip in ipairs(asset.clips) do
    report.clips[i] =
      { name = clip.name, duration = clip.duration, frame_rate = clip.frame_rate, curves = clip:curve_names() }
  end
  for i, skin in ipairs(asset.skins) do
    report.skins[i] = { name = skin.name, joints = lists.map(skin:joints(), index_of) }
  end
  local feet, reason = ik.find_feet(asset.scene)
  report.no_feet = reason
  for i, foot in ipairs(feet) do
    report.feet[i] = leg.map(foot, index_of)
  end
  local human, why = ik.humanoid(asset)
  report.no_humanoid = #feet > 0 and why or nil
  report.humanoid = human
    and {
      confidence = human.confidence,
      reasons = human.reasons,
      up = { human.up:unpack() },
      forward = { human.forward:unpack() },
      height = human.height,
      roles = lists.map(native.roles(), function(role)
        return human:joint(role) and { role = role, joint = index_of(human:joint(role)) }
      end),
    }
  return report
end

---@param list { name: string? }[]
---@param index integer
---@return string
local function label(list, index)
  local name = list[index].name
  return name and name ~= "" and name or ("(unnamed %d)"):format(index)
end

---@param report table
---@param scene limbik.Scene
---@return string[]
local function tree_lines(report, scene)
  local depths = {}
  return lists.map(joints.of(scene, scene:nodes()), function(joint)
    depths[joint] = (depths[joint.parent] or -1) + 1
    return ("  "):rep(math.min(depths[joint], DEEPEST_INDENT)) .. label(report.joints, joint.index)
  end)
end

---@param clips table[]
---@return string[]
local function clip_lines(clips)
  local lines, width = {}, 0
  for i = 1, #clips do
    width = math.min(math.max(width, #label(clips, i)), WIDEST_NAME)
  end
  for i, clip in ipairs(clips) do
    local name = label(clips, i)
    local rate = clip.frame_rate > 0 and ("%.4g frames a second"):format(clip.frame_rate) or "one pose"
    local curves = #clip.curves > 0 and "; curves: " .. table.concat(clip.curves, ", ") or ""
    lines[i] = ("%2d  %s%s  %7.3f s, %s%s"):format(i, name, (" "):rep(width - #name), clip.duration, rate, curves)
  end
  return lines
end

---@param report table
---@return string[]
local function foot_lines(report)
  local lines = { report.no_feet }
  for i, foot in ipairs(report.feet) do
    local parts = {}
    for _, part in ipairs(leg.PARTS) do
      parts[#parts + 1] = foot[part] and part .. " " .. label(report.joints, foot[part]) or nil
    end
    lines[i] = foot.name .. ": " .. table.concat(parts, ", ")
  end
  return lines
end

-- A role on the left shares its line with its twin on the right.
---@param report table
---@return string[]
local function humanoid_lines(report)
  local human, labels, parts = report.humanoid, {}, {}
  if not human then
    return { report.no_humanoid and "No: " .. report.no_humanoid }
  end
  for _, entry in ipairs(human.roles) do
    local part = entry.role:gsub("^left_", ""):gsub("^right_", "")
    parts[#parts + 1] = not labels[part] and part or nil
    labels[part] = labels[part] or part == entry.role and {} or { "-", "-" }
    labels[part][entry.role:find("^right_") and 2 or 1] = label(report.joints, entry.joint)
  end
  local lines = lists.map(parts, function(part)
    return ("%-20s %s"):format(part, table.concat(labels[part], ", "))
  end)
  local function direction(v)
    return ("(%.3g, %.3g, %.3g)"):format(v[1] + 0, v[2] + 0, v[3] + 0) -- adding 0 turns -0 into 0
  end
  local stance = "%.4g tall along %s, and facing %s"
  table.insert(lines, 1, stance:format(human.height, direction(human.up), direction(human.forward)))
  table.insert(lines, 1, ("Confidence %.2f: %s"):format(human.confidence, table.concat(human.reasons, "; ")))
  return lines
end

---@param report table
---@param scene limbik.Scene
local function print_report(report, scene)
  ---@param title string
  ---@param lines string[]
  local function section(title, lines)
    io.write(#lines > 0 and "\n" .. title .. "\n" or "")
    for _, line in ipairs(lines) do
      io.write("  ", strings.printable(line), "\n")
    end
  end
  local counts = strings.counted(#report.joints, "joint") .. ", " .. strings.counted(#report.clips, "clip")
  io.write(strings.printable(report.file), " (", report.file_format, "): ", counts, "\n")
  section("Joints", tree_lines(report, scene))
  local skins = lists.map(report.skins, function(skin, i)
    return label(report.skins, i) .. ": " .. strings.counted(#skin.joints, "joint")
  end)
  section("Skins", skins)
  section("Clips", clip_lines(report.clips))
  section("Feet", foot_lines(report))
  section("Humanoid", humanoid_lines(report))
  section("Warnings", report.warnings)
end

---@type limbik.Command
return {
  summary = "List a file's joints, clips, feet, humanoid roles and warnings.",

  configure = function(command)
    command:argument("file", "A BVH, glTF, GLB or FBX file.")
    command:flag("--json", "Print JSON.")
    command:flag("--allow-outside", common.ALLOW_OUTSIDE)
  end,

  run = function(args)
    local asset, problem = ik.load(args.file, { allow_outside = args.allow_outside })
    asset = common.check(asset, strings.printable(problem or ""))
    local report = describe(args.file, asset)
    if args.json then
      io.write(encode.data(report, "json", FIELDS))
    else
      print_report(report, asset.scene)
    end
    return 0
  end,
}

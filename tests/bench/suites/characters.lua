local ik = require("limbik")
local subject_of = require("subject")
local subjects = require("subjects")

local function memory()
  collectgarbage()
  collectgarbage()
  return ik.memory()
end

local function report_memory(subject, asset, figure)
  local before, small, theirs = memory(), {}, 0
  for i, clip in ipairs(asset.clips) do
    small[i] = ik.compress(asset, clip, { tolerance = subject.millimetre })
    small[i]:sample(asset.scene:clone(), 0)
  end
  local ours = memory() - before
  for _, clip in ipairs(asset.clips) do
    theirs = theirs + (subjects.peer_bytes(subject, clip) or 0)
  end
  local wanted = theirs > 0 and ("ozz's %.1f%s"):format(theirs / 1024, ours > theirs and ", short" or "") or nil
  figure(("%s: memory of its %d clips, compressed to 1 mm"):format(subject.name, #small), ours / 1024, "KB", wanted)
end

return function(_, figure, files)
  for i = 1, math.max(#files, 1) do
    local subject, asset = subject_of(files[i])
    report_memory(subject, asset, figure)
    subjects.time(subject, i == 1)
  end
end

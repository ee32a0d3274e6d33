-- Evidence that is remembered, so that one judge can ask what another found. Use it in the main script only:
-- each call of `parallel` has a memory of its own.
local list = require("referee.list")

local verdict = {}

---@type table<string, "pass"|"fail"|"open"|"skip"|"blocked">
local said = {}
---@type table<string, true> Parts, and their criteria.
local failed = {}

---@param name string A part, or a criterion.
---@return string[]
local function parts_of(name)
  return list.filter(judged_parts(), function(part) return part == name or part:sub(1, #name + 1) == name .. "." end)
end

---@param part string
function verdict.pass(part)
  if not said[part] or said[part] == "skip" or said[part] == "blocked" then
    said[part] = "pass"
    pass(part)
  end
end

---@param part string
---@param message string
---@param details? Details
function verdict.fail(part, message, details)
  said[part], failed[part], failed[part:match("^[^.]*")] = "fail", true, true
  fail(part, message, details)
end

---Passes or fails. The message is formatted with `...` only where it is needed.
---@param holds any
---@param part string
---@param details Details
---@param message string
---@param ... any
---@return boolean held
function verdict.check(holds, part, details, message, ...)
  if holds then
    verdict.pass(part)
  else
    verdict.fail(part, select("#", ...) > 0 and message:format(...) or message, details)
  end
  return not not holds
end

---Leaves a part, or a criterion, to a person, whatever passed. A failure stands.
---@param name string
---@param message string
---@param details? Details
function verdict.doubt(name, message, details)
  for _, part in ipairs(parts_of(name)) do
    said[part] = said[part] == "fail" and "fail" or "open"
  end
  unjudged(name, message, details)
end

---Says that a part does not apply to a program that is right. It is never for a part that a fault has hidden.
---@param part string
function verdict.skip(part)
  said[part] = said[part] or "skip"
  skip(part)
end

---Whether a part, or any part of a criterion, has failed.
---@param name string
---@return boolean
function verdict.failed(name) return failed[name] == true end

---Whether a part has evidence for it, and neither a failure nor a doubt.
---@param part string
---@return boolean
function verdict.passed(part) return said[part] == "pass" end

---The parts that have no evidence yet.
---@param names? string[] Parts or criteria. All that the script judges, if left out.
---@return string[]
function verdict.open(names)
  return list.filter(names and list.flat(names, parts_of) or judged_parts(), function(part) return not said[part] end)
end

---Gives nothing for those of the parts that have no evidence, because the program's own fault keeps them out of reach.
---They are no longer open, but later evidence still counts.
---@param names? string[] As for `open`.
---@param by string The part or criterion that the fault is charged to, or "completes".
---@param message string
---@param details? Details
function verdict.block(names, by, message, details)
  for _, part in ipairs(verdict.open(names)) do
    said[part] = "blocked"
    blocked(part, by, message, details)
  end
end

---Leaves to a person those of the parts that have no evidence, as one finding.
---@param names? string[] As for `open`.
---@param message string
---@param details? Details
function verdict.leave(names, message, details)
  for _, part in ipairs(verdict.open(names)) do
    verdict.doubt(part, message, details)
  end
end

return verdict

-- Records evidence about screens, and settles the parts that got none.

local M = {}

local judged, doubted, anything_failed = {}, {}, false

---@param part string
function M.pass(part)
  if not judged[part] then
    judged[part] = "pass"
    pass(part)
  end
end

--- `details` are those of `fail`, with a screen for `earlier`.
---@param part string
---@param screen Screen
---@param message string
---@param details table?
function M.fail(part, screen, message, details)
  details = details or {}
  details.at, details.earlier = screen.mark, details.earlier and details.earlier.mark
  judged[part], anything_failed = "fail", true
  screen.game.fault = screen.game.fault or { screen = screen, message = message }
  fail(part, message, details)
end

---@param holds any
---@param part string
---@param screen Screen
---@param message string
---@param details table?
function M.check(holds, part, screen, message, details)
  if holds then
    M.pass(part)
  else
    M.fail(part, screen, message, details)
  end
end

---@param part string
---@return boolean
function M.failed(part)
  return judged[part] == "fail"
end

--- The part was put to the test, but the screen did not show how it went.
---@param part string
function M.doubt(part)
  doubted[part] = true
end

--- One failed part has made the criterion's others meaningless, so it stands for them all.
---@param criterion string
---@param parts string[]
function M.hide(criterion, parts)
  for _, part in ipairs(parts) do
    judged[criterion .. "." .. part] = judged[criterion .. "." .. part] or "skip"
  end
  skip(criterion)
end

--- Deals with a criterion's parts that got no evidence. A few that a mistake charged elsewhere has hidden
--- are left out. When most were never seen, nobody can say what the criterion is worth.
---@param criterion string
---@param parts string[]
---@param trouble Screen? where a run broke or could not be followed
function M.settle(criterion, parts, trouble)
  local open = {}
  for _, part in ipairs(parts) do
    if not judged[criterion .. "." .. part] then
      table.insert(open, criterion .. "." .. part)
    end
  end
  local hidden = #open <= #parts / 2 + 1 and #open < #parts and (anything_failed or trouble and trouble.game:broke())
  for _, part in ipairs(open) do
    if hidden and not doubted[part] then
      skip(part)
    elseif trouble and trouble.game.stuck == trouble then
      unjudged(part, "The program asked something that the handout does not have.", { at = trouble.mark, stuck = true })
    else
      local message = "No game got far enough to show this. Mend the other mistakes first, and check again."
      unjudged(part, message, { at = trouble and trouble.mark })
    end
  end
end

return M

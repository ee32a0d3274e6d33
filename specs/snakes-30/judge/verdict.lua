-- Records evidence, and remembers what failed, so that one mistake is not charged again elsewhere.
local Game = require("play.game")
local messages = require("read.messages")

local verdict = {}

local passed, failed, shown_plainly = {}, {}, {}

---@param part string
function verdict.pass(part)
  if not passed[part] then pass(part) end
  passed[part] = true
end

---A mistake that ordinary play has shown is not reported from a steered game, whose replay is long.
---@param part string
---@param message string
---@param details table?
function verdict.fail(part, message, details)
  failed[part] = true
  local mistake = part .. " " .. (details and details.kind or "")
  local steered = details and details.at and Game.steered_marks[details.at]
  if steered and shown_plainly[mistake] then return end
  shown_plainly[mistake] = not steered
  fail(part, message, details)
end

---@param part string
---@return boolean
function verdict.passed(part)
  return passed[part] == true
end

---@param ... string parts
---@return boolean whether any of them has failed
function verdict.failed(...)
  for _, part in ipairs({ ... }) do
    if failed[part] then return true end
  end
  return false
end

---@param turn Turn
---@param earlier Turn?
---@param kind string?
---@return table the details of a finding about this turn
function verdict.at(turn, earlier, kind)
  return { at = turn.step.mark, earlier = earlier and earlier.step.mark, kind = kind }
end

---Judges one of the handout's texts: wrong words cost more than wrong punctuation.
---@param criterion string
---@param occasion string when the text is due, as the start of a sentence
---@param expected string
---@param heard Message?
---@param at table
function verdict.text(criterion, occasion, expected, heard, at)
  local words, punctuation = criterion .. ".words", criterion .. ".punctuation"
  local details = { at = at, expected = expected, printed = heard and heard.line }
  if not heard then
    verdict.fail(words, ("%s, the program must print `%s`. It did not."):format(occasion, expected),
      { at = at, kind = "missing" })
  elseif heard.level == messages.MEANT then
    verdict.fail(words, occasion .. ", the program must use the handout's own words.", details)
  elseif heard.level == messages.WORDS then
    verdict.pass(words)
    local problem = heard.line:find(expected, 1, true) and "the text is right, but something else is joined to it"
      or "the words are right, but the punctuation, spaces or capitals are not"
    verdict.fail(punctuation, ("%s, %s."):format(occasion, problem), details)
  else
    verdict.pass(words)
    verdict.pass(punctuation)
  end
end

return verdict

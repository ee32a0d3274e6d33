-- `jumps`: each chute and ladder leads from its start to its end, and no other square leads anywhere.

local assignment = require("assignment")
local verdicts = require("judge.verdicts")
local words = require("judge.words")

local M = {}

---@param jump Jump
---@return string
local function name(jump)
  return jump.kind .. "-" .. jump.start
end

M.PARTS = { "backwards", "starts-only" }
for _, jump in ipairs(assignment.JUMPS) do
  table.insert(M.PARTS, name(jump))
end

---@param turn Turn
---@return string
local function complaint(turn)
  local jump = turn.rule.jump
  local message = "%s, landing on %s. The %s %s starts there and leads to %s, but %s."
  local start, finish = words.square(jump.start), words.square(jump.finish)
  return message:format(words.roll(turn), start, jump.kind, jump.symbol, finish, words.result(turn))
end

--- Judges the forward landings on each jump, and returns whether any jump works.
---@param turns Turn[]
---@return boolean
local function judge_forwards(turns)
  local any_works = false
  for _, turn in ipairs(turns) do
    local jump = turn.rule and turn.rule.kind == "move" and turn.direction ~= "backward" and turn.rule.jump
    if jump and turn.fault == "jump" then
      verdicts.fail("jumps." .. name(jump), turn.after, complaint(turn))
    elseif jump and turn.right then
      any_works = true
      verdicts.pass("jumps." .. name(jump))
    elseif jump and not turn.to then
      verdicts.doubt("jumps." .. name(jump))
    end
  end
  return any_works
end

---@param turns Turn[]
function M.judge(turns)
  -- A program with no jumps at all earns nothing for having no false ones.
  local any_works = judge_forwards(turns)
  for _, turn in ipairs(turns) do
    local rule = turn.rule and turn.rule.kind == "move" and turn.rule
    if turn.fault == "false jump" then
      local message = "%s, landing on %s, but %s. No chute or ladder starts on that square, so the piece stays there."
      verdicts.fail(
        "jumps.starts-only",
        turn.after,
        message:format(words.roll(turn), words.square(rule.landing), words.result(turn))
      )
    elseif rule and not rule.jump and turn.right and any_works and assignment.SYMBOL_AT[turn.to] then
      verdicts.pass("jumps.starts-only")
    elseif rule and rule.jump and turn.direction == "backward" and not verdicts.failed("jumps." .. name(rule.jump)) then
      if turn.fault == "jump" then
        verdicts.fail("jumps.backwards", turn.after, complaint(turn) .. " It works after a backward roll too.")
      elseif turn.right then
        verdicts.pass("jumps.backwards")
      end
    end
  end
end

return M

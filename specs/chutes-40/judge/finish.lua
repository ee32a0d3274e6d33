-- `finish`: a roll past the end loses the turn, and an exact roll wins and ends the game.

local assignment = require("assignment")
local screens = require("read.screen")
local verdicts = require("judge.verdicts")
local words = require("judge.words")

local M = {}

M.PARTS = { "overshoot", "win" }

local WINNER = regex([[(?i)\bplayer\W*\b([a-d])\b|\b([a-d])\W+(?:won|wins)\b]])

--- The part that a wrong turn breaks, and why.
---@param turn Turn
---@return string part
---@return string message
local function complaint(turn)
  local rule, roll, result = turn.rule, words.roll(turn), words.result(turn)
  if rule.kind == "overshoot" then
    local message = "%s, which is past the last square, %d. The piece must stay %s and lose the turn, but %s."
    return "overshoot", message:format(roll, assignment.LAST, words.place(turn.from), result)
  elseif rule.kind == "win" then
    local instead = turn.to and turn.to ~= assignment.LAST and result or "the game went on"
    return "win", ("%s, exactly to the last square. That wins and ends the game, but %s."):format(roll, instead)
  elseif turn.ended then
    local message = "%s, which leads to square %d, and the game ended. Only reaching square %d wins."
    return "win", message:format(roll, rule.target, assignment.LAST)
  end
  local message = "%s, which leads to square %d, but the roll was refused as past the end. The last square is %d."
  return "overshoot", message:format(roll, rule.target, assignment.LAST)
end

--- The piece that the winner's line names, if it names one and that is not the winner. Only a letter next to
--- "player" or "won" counts, because "a" is also a word.
---@param turn Turn
---@return string?
function M.false_winner(turn)
  local named
  for _, line in ipairs(turn.after.lines) do
    local found = screens.is_win(line) and WINNER:match(line)
    local piece = found and (found[1] or found[2]):lower()
    if piece == turn.piece then
      return nil
    end
    named = piece or named
  end
  return named
end

---@param turns Turn[]
function M.judge(turns)
  for _, turn in ipairs(turns) do
    local kind = turn.rule and turn.rule.kind
    if turn.fault == "finish" then
      local part, message = complaint(turn)
      verdicts.fail("finish." .. part, turn.after, message)
    elseif turn.right and kind == "win" and M.false_winner(turn) then
      local message = "%s, exactly to the last square, but the program said that player %s won."
      verdicts.fail("finish.win", turn.after, message:format(words.roll(turn), M.false_winner(turn)), { kind = "who" })
    elseif turn.right and (kind == "overshoot" or kind == "win") then
      verdicts.pass("finish." .. kind)
    end
  end
end

return M

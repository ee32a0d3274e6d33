-- `keys`: each C plays exactly one turn, and nothing else does; E ends the game.
local turn_line = require("judge.turn_line")
local verdict = require("judge.verdict")

local keys = {}

---@param step Step a C that printed no turn
---@param next_turn Turn
local function judge_idle(step, next_turn)
  local before = next_turn.before
  -- If a player was passed over, the turn was played, and only its line is at fault.
  if before and before.player == next_turn.player or not before and next_turn.player == 2 then
    turn_line.unreadable(step)
  else
    verdict.fail("keys.continue", ("This %s played no turn. Each C must play one."):format(step.key),
      { at = step.mark, kind = "none" })
  end
end

---@param game Game
local function judge_game(game)
  local played = 0
  for _, step in ipairs(game.steps) do
    local count = #step.turns
    played = played + count
    if step.role == "setup" and count > 0 then
      verdict.fail("keys.waits", "A turn was played before any key. The game must wait for C before each turn, "
        .. "the first one too.", { at = step.mark })
    elseif step.role == "continue" and count == 1 then
      verdict.pass("keys.continue")
    elseif step.role == "continue" and count > 1 then
      verdict.fail("keys.continue", ("One %s played %d turns. Each C must play one turn, for one player.")
        :format(step.key, count), { at = step.mark, kind = "many" })
    elseif step.role == "continue" and game.turns[played + 1] then
      judge_idle(step, game.turns[played + 1])
    end
  end
  if game.presses > 0 then verdict.pass("keys.waits") end
end

---@param games Game[]
function keys.judge(games)
  local program = games[1].program
  if program.continue ~= "C" then
    local first = games[1].turns[1]
    verdict.fail("keys.continue", ("A capital C plays no turn. It must; this program wants `%s`.")
      :format(program.continue),
      { at = first and first.step.mark, kind = "key" })
  end
  for _, game in ipairs(games) do judge_game(game) end
end

---@param quits Quit[]
function keys.judge_end(quits)
  for _, quit in ipairs(quits) do
    local step = quit.step
    if #step.turns > 0 then
      verdict.fail("keys.end", step.key .. " played a turn. It must end the game at once.",
        { at = step.mark, kind = "turn" })
    elseif quit.ended then
      verdict.pass("keys.end")
    else
      verdict.fail("keys.end", "The game went on after E. E must end it.",
        { at = quit.game.steps[#quit.game.steps].mark })
    end
  end
end

return keys

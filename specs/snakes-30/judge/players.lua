-- `start` and `turn-order`: players 1 and 2 begin on square 1, and take turns.
local handout = require("handout")
local verdict = require("judge.verdict")

local players = {}

---Whether the turn starts where the other player stopped, as when both share one variable.
---@param turn Turn
---@return boolean
function players.takes_over(turn)
  return turn.before ~= nil and turn.from == turn.before.to and turn.from ~= handout.FIRST
end

---@param turn Turn a player's first
local function judge_start(turn)
  if turn.from == handout.FIRST then
    verdict.pass("start.square")
  elseif not turn.unsure and not players.takes_over(turn) then
    verdict.fail("start.square", ("Player %d's first turn starts on square %d. Both players must start on square 1.")
      :format(turn.player, turn.from), verdict.at(turn))
  end
  if turn.before then return end
  -- Counting players from 0 is a fault of their numbers.
  if turn.player <= 1 then
    verdict.pass("start.first")
  elseif not turn.unsure then
    verdict.fail("start.first", ("Player %d plays the first turn. Player 1 must."):format(turn.player),
      verdict.at(turn))
  end
end

---@param turn Turn
local function judge_order(turn)
  if turn.player == 1 or turn.player == 2 then
    verdict.pass("turn-order.numbers")
  else
    verdict.fail("turn-order.numbers", ("This turn belongs to player %d. The game has two players, numbered 1 and 2.")
      :format(turn.player), verdict.at(turn))
  end
  if not turn.before then return end
  if turn.player ~= turn.before.player then
    verdict.pass("turn-order.alternate")
  elseif not turn.unsure then
    verdict.fail("turn-order.alternate", ("Player %d plays twice in a row. The players must take turns.")
      :format(turn.player), verdict.at(turn, turn.before))
  end
end

---@param games Game[]
function players.judge(games)
  for _, game in ipairs(games) do
    for _, turn in ipairs(game.turns) do
      if not turn.own then judge_start(turn) end
      judge_order(turn)
    end
  end
end

return players

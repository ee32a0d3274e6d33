-- `moves`: a turn starts where that player's last one ended, and goes as far as the die says.
local handout = require("handout")
local players = require("judge.players")
local verdict = require("judge.verdict")

local moves = {}

---Whether a wrong start follows from a mistake that is charged elsewhere.
---@param turn Turn
---@return boolean
local function excused(turn)
  local own, before = turn.own, turn.before
  if turn.unsure or own.to >= handout.LAST or turn.from == handout.destination(own.landing, own.kind) then
    return true
  end
  if not verdict.failed("turn-order.alternate") then return false end
  -- The turn may be the other player's, under a wrong number.
  return turn.from == (before.before and before.before.to or handout.FIRST) or turn.from == before.to
end

---@param turn Turn
local function judge_start(turn)
  local own = turn.own
  if own and turn.from == own.to then
    verdict.pass("moves.start")
  elseif own and not excused(turn) then
    verdict.fail("moves.start", ("Player %d's last turn ended on square %d, but this one starts on square %d. "
      .. "A turn must start where that player's last one ended."):format(turn.player, own.to, turn.from),
      verdict.at(turn, own))
  elseif not own and not turn.unsure and players.takes_over(turn) then
    verdict.fail("moves.start", ("Player %d starts on square %d, where the other player stopped. "
      .. "Each player needs a position of their own."):format(turn.player, turn.from), verdict.at(turn, turn.before))
  end
end

---@param turn Turn
---@param slips Slips
local function judge_sum(turn, slips)
  if turn.to == turn.landing then return verdict.pass("moves.sum") end
  local message = ("Player %d is on square %d, rolls %d and lands on a normal square (N), so the turn must end on "
    .. "square %d. It ends on %d."):format(turn.player, turn.from, turn.die, turn.landing, turn.to)
  if slips.unmarked then message = message .. " If that was a snake or a ladder, the line must show S or L." end
  verdict.fail("moves.sum", message, verdict.at(turn))
end

---@param games Game[]
---@param slips Slips
function moves.judge(games, slips)
  for _, game in ipairs(games) do
    for _, turn in ipairs(game.turns) do
      judge_start(turn)
      -- A move that is said to win is judged by `win`.
      local wins_early = turn.to < turn.landing and turn == game.turns[#game.turns] and turn.step.said.winner
      if turn.kind == "N" and turn.landing < handout.LAST and not wins_early then judge_sum(turn, slips) end
    end
    if game.program.layout.misplaced_start and game.turns[1] then
      verdict.fail("moves.start", "The field after the player must be the square where the turn starts. "
        .. "In the first turn that is square 1.", verdict.at(game.turns[1], nil, "field"))
    end
  end
end

return moves

-- Whose turn comes next. A wrong answer is the fault of the order of play, of the number of players, or
-- of a rule that should cost the turn, and it is charged to one of them.

local assignment = require("assignment")
local verdicts = require("judge.verdicts")
local words = require("judge.words")

local M = {}

local LOST_TURN = { blocked = "collision.turn", overshoot = "finish.overshoot" }

--- Whether the round was merely too short or too long, as it would be with another number of players.
---@param turn Turn
---@return boolean
local function miscounts(turn)
  local number, players = assignment.number(turn.piece), turn.game.players
  local too_short = turn.next == "a" and number > 1 and number < players
  return too_short or number >= players and assignment.number(turn.next) == number + 1
end

---@param turn Turn
---@return string
local function complaint(turn)
  local due = assignment.after(turn.piece, turn.game.players)
  local message = "%s. With %d players, %s is next, but the program gave the turn to %s."
  return message:format(words.roll(turn), turn.game.players, due, turn.next)
end

---@param games Game[]
---@param turns Turn[]
function M.judge(games, turns)
  for _, game in ipairs(games) do
    local first = game.menus[1]
    if first and first.piece ~= "a" then
      verdicts.fail("moves.order", first, ("Player %s had the first turn. Player a starts."):format(first.piece))
    end
  end

  local out_of_order, miscounted, not_lost = {}, {}, {}
  for _, turn in ipairs(turns) do
    local in_the_game = assignment.number(turn.piece) <= turn.game.players
    local due = assignment.after(turn.piece, turn.game.players)
    if turn.next == due or not turn.next and turn.right then
      verdicts.pass("moves.order")
      verdicts.pass("player-count.pieces")
    elseif turn.next and in_the_game and turn.right ~= false then
      local loses_turn = turn.rule and LOST_TURN[turn.rule.kind]
      table.insert(loses_turn and not_lost or miscounts(turn) and miscounted or out_of_order, turn)
    end
  end

  for _, turn in ipairs(out_of_order) do
    verdicts.fail("moves.order", turn.after, complaint(turn) .. " Players take turns in the order a, b, c, d.")
  end
  for _, turn in ipairs(#out_of_order == 0 and miscounted or {}) do
    verdicts.fail("player-count.pieces", turn.after, complaint(turn) .. " As many pieces play as the user asked for.")
  end
  for _, turn in ipairs(#out_of_order + #miscounted == 0 and not_lost or {}) do
    local rule = turn.rule.kind == "blocked" and "Landing on another piece" or "A roll past the end"
    local message = ("%s %s costs that one turn, and play goes on in order."):format(complaint(turn), rule)
    verdicts.fail(LOST_TURN[turn.rule.kind], turn.after, message, { kind = "order" })
  end
end

return M

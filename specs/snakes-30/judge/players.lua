-- `start` and `turn-order`: players 1 and 2 begin on square 1, and take turns.
local handout = require("handout")
local list = require("referee.list")
local rule = require("judge.rule")

local players = {}

---Whether the turn starts where the other player stopped, as when both share one variable.
---@param turn Turn
---@return boolean
function players.takes_over(turn)
  return turn.before ~= nil and turn.from == turn.before.to and turn.from ~= handout.FIRST
end

---@param turns Turn[]
function players.judge(turns)
  local firsts = list.filter(turns, function(turn) return not turn.own and not players.takes_over(turn) end)
  rule.hold("start.square", firsts, function(turn)
    local message = "Player %d's first turn starts on square %d. Both players must start on square 1."
    return turn.from ~= handout.FIRST and not turn.unsure and message:format(turn.player, turn.from)
  end)
  -- Counting players from 0, or from 2, is a fault of their numbers.
  local _, lowest = list.best(turns, function(turn) return -turn.player end)
  rule.hold("start.first", list.filter(turns, function(turn) return turn.index == 1 end), function(turn)
    local is_wrong = turn.player > math.max(-lowest, 0) and not turn.unsure
    return is_wrong and ("Player %d plays the first turn. Player 1 must."):format(turn.player)
  end)
  rule.hold("turn-order.numbers", turns, function(turn)
    local message = "This turn belongs to player %d. The game has two players, numbered 1 and 2."
    return turn.player ~= 1 and turn.player ~= 2 and message:format(turn.player)
  end)
  rule.hold("turn-order.alternate", list.filter(turns, function(turn) return turn.before end), function(turn)
    if turn.player ~= turn.before.player or turn.unsure then return false end
    local message = "Player %d plays twice in a row. The players must take turns."
    return message:format(turn.player), { earlier = turn.before.press.mark }
  end)
end

return players

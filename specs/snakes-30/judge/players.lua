-- `start` and `turn-order`: players 1 and 2 begin on square 1, and take turns.
local handout = require("handout")
local list = require("referee.list")
local rule = require("judge.rule")

local players = {}

---The second player's first turns, if they start where the first player stopped, as when both share one variable.
---@param turns Turn[]
---@return table<Turn, true>
function players.takeovers(turns)
  local firsts = list.filter(turns, function(turn) return turn.before and not turn.own end)
  local taken = list.filter(
    firsts,
    function(turn) return turn.from == turn.before.to and turn.from ~= handout.FIRST end
  )
  -- One who always starts on the same wrong square meets the other there now and then.
  return list.set(2 * #taken > #firsts and taken or {})
end

---@param turns Turn[]
function players.judge(turns)
  local takeovers = players.takeovers(turns)
  local firsts = list.filter(turns, function(turn) return not turn.own and not takeovers[turn] end)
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

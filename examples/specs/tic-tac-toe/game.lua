-- Finds the way through the program's own questions, and plays moves.
local Session = require("referee.session")
local list = require("referee.list")
local screen = require("screen")
local way_in = require("referee.way_in")

local game = { DRAW = { 2, 1, 5, 8, 6, 4, 7, 3, 9 } }

---@param session Session
---@param squares integer[]
---@return Reply[]
local function replies(session, squares)
  return list.map(squares, function(square)
    local silence = { lines = {}, screens = {}, mark = session.reply.mark }
    return session:waits() and session:type(square) or silence
  end)
end

---@type Guide
local guide = {
  trial = function(session)
    local marks = list.map(replies(session, list.slice(game.DRAW, 1, 8)), screen.marks)
    local rises = list.count(list.range(2, 8), function(turn) return marks[turn] > marks[turn - 1] end)
    session.cautious = true
    return rises * (screen.marks(replies(session, { game.DRAW[1] })[1]) > marks[8] and 0.9 or 1) / 7
  end,
}
game.way, game.trial = way_in.find(guide)

---@param squares integer[]
---@param risk? string|false Who pays for a crash.
---@return Reply[]
function game.play(squares, risk)
  local session <close> = Session.open(guide, game.way)
  session.cautious = true
  session:risk(risk)
  return replies(session, squares)
end

return game

-- Finds the way through the program's own questions, and plays moves.
local Session = require("referee.session")
local list = require("referee.list")
local screen = require("screen")
local tries = require("referee.tries")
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
    local marks = list.map(replies(session, { 2, 1 }), screen.marks)
    session.cautious = true
    local was_swallowed = screen.marks(replies(session, { 2 })[1]) > marks[2]
    session.cautious = false
    list.extend(marks, list.map(replies(session, list.slice(game.DRAW, 3, 8)), screen.marks))
    local rises = list.count(list.range(2, 8), function(turn) return marks[turn] > marks[turn - 1] end)
    return rises / 7 * (was_swallowed and 0.2 or 1)
  end,
  -- A guessed number would be a move. So a question is the game's own at first, unless it offers answers.
  tries = function(asked, all)
    local is_other = asked.pauses or asked.choices[2] or asked.options[2] or all[1].source == "person"
    return is_other and all or list.distinct(list.joined({ tries.PLAY }, all))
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

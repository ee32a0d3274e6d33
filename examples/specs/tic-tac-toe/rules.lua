local Session = require("referee.session")
local list = require("referee.list")
local screen = require("screen")
local text = require("referee.text")
local verdict = require("referee.verdict")
local way_in = require("referee.way_in")

local DRAW = { 2, 1, 5, 8, 6, 4, 7, 3, 9 }
local LINES = { "123", "456", "789", "147", "258", "369", "159", "357" }

---@alias Move { square: integer, board: string, before: string, lines: string[], at: Mark, is_new: boolean }

---Types each square, and records the board that follows. A board that is not drawn again has not changed.
---@param session Session
---@param squares integer[]
---@return Move[]
local function record(session, squares)
  local board = "........."
  return list.map(squares, function(square)
    local reply = session:waits() and session:type(square) or { lines = {}, mark = session.reply.mark }
    local before = board
    board = screen.board(reply.lines) or board
    trace(reply.mark, reply.lines[#reply.lines] or "", "the board is now " .. board)
    local is_new = #board:gsub("%.", "") > #before:gsub("%.", "")
    return { square = square, board = board, before = before, lines = reply.lines, at = reply.mark, is_new = is_new }
  end)
end

---@param move Move
---@return string? mark What it put into the square that was typed, if that is all that changed.
local function placed(move)
  local mark = move.board:sub(move.square, move.square)
  local expected = move.before:sub(1, move.square - 1) .. mark .. move.before:sub(move.square + 1)
  return move.is_new and move.board == expected and mark or nil
end

-- 1. Find the way in. The game has been reached when each move adds one mark.
---@type Guide
local guide = {
  trial = function(session)
    local is_empty = not (screen.board(session.reply.lines) or ""):find("[XO].*%.")
    return is_empty and list.count(record(session, list.slice(DRAW, 1, 7)), function(move)
      return move.is_new and #move.board:gsub("%.", "") == #move.before:gsub("%.", "") + 1
    end) / 7 or 0
  end,
}
local way, trial = way_in.find(guide)
if trial.score < 0.4 then
  local message, details = way_in.obstacle(trial.session)
  return verdict.leave(nil, message or "No board could be read.", details or { at = trial.session.reply.mark })
end

---@param squares integer[]
---@param risk? string The part that pays for a crash.
---@return Move[]
local function play(squares, risk)
  local session <close> = Session.open(guide, way)
  session.cautious = true
  session:risk(risk)
  return record(session, squares)
end

-- 2. A drawn game shows the board, the turns, and that nothing ends too soon. Many a last board is never drawn.
local drawn = play(DRAW)
for turn, move in ipairs(list.slice(drawn, 1, 8)) do
  local at, mark, due = { at = move.at }, placed(move), turn % 2 == 1 and "X" or "O"
  if not verdict.check(move.is_new, "ending.goes-on", at, "Nobody has won, but move %d is not played.", turn) then break end
  if verdict.check(mark, "board", at, "The move to square %d is not shown there.", move.square) then
    verdict.check(mark == due, "turns", at, "Move %d is %s's, but it shows %s.", turn, due, mark)
  end
end
local fault = list.find({ "ending.goes-on", "board", "turns" }, verdict.failed)

-- 3. With a refused move slipped in, the game must come to the same board.
for part, squares in pairs({ ["refusals.taken"] = { 2 }, ["refusals.range"] = { 0, 10 } }) do
  for _, square in ipairs(squares) do
    local last = play({ 2, square, 1, 5 }, part)[4]
    local message = "After the move %d, which is not allowed, the game does not go on as before."
    verdict.check(last.board == drawn[3].board, part, { at = last.at }, message, square)
  end
end
if fault then return verdict.block(nil, fault, "No game can be played to its end.") end

---The moves of a game in which one player fills the line, then a move too many. The other's squares make no line.
---@param line string
---@param winner "X"|"O"
---@return integer[]
local function winning(line, winner)
  local own = text.numbers((line:gsub(".", "%0 ")))
  local rest = list.filter({ 2, 4, 9, 3, 8, 6, 1, 7, 5 }, function(square) return not list.has(own, square) end)
  local game = { rest[1], own[1], rest[2], own[2], rest[3], own[3], rest[4] }
  return winner == "O" and game or list.slice(game, 2)
end

-- 4. Every line wins for both players. The words are free, so experiments name them: what a win says, and no
-- ordinary move does, is its announcement.
local ordinary = list.set(list.flat(list.slice(drawn, 1, 8), function(move) return list.map(move.lines, text.shape) end))
---@param move Move
---@return string
local function news(move)
  return table.concat(list.filter(screen.messages(move.lines), function(line) return not ordinary[text.shape(line)] end))
end
local said = {}
for _, line in ipairs(LINES) do
  for _, winner in ipairs({ "X", "O" }) do
    local moves = play(winning(line, winner), false)
    local win, extra = moves[#moves - 1], moves[#moves]
    local message = "%s has the squares %s, but the game takes another move."
    if verdict.check(not placed(extra), "ending.wins", { at = extra.at }, message, winner, line) then
      said[winner] = said[winner] or { text = news(win), at = win.at }
    end
  end
end
if not (said.X and said.O) then return verdict.block(nil, "ending.wins", "No win was seen for both players.") end

---@param mark string
---@param message string
---@return boolean
local function names(mark, message) return message:find("%f[%w]" .. mark .. "%f[%W]") ~= nil end
local is_swapped = names("O", said.X.text) and not names("X", said.X.text) and names("X", said.O.text)
local is_named = said.X.text ~= said.O.text and not is_swapped
verdict.check(is_named, "result.winner", { at = said.X.at }, "X has won, but is not named as the winner.")
local tie = news(drawn[9])
local is_told = tie ~= "" and tie ~= said.X.text and tie ~= said.O.text
verdict.check(is_told, "result.draw", { at = drawn[9].at }, "The board is full, but no draw is announced.")

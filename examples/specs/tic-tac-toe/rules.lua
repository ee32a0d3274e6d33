local game = require("game")
local layout = require("referee.layout")
local list = require("referee.list")
local screen = require("screen")
local text = require("referee.text")
local verdict = require("referee.verdict")
local way_in = require("referee.way_in")

local DRAW, play = game.DRAW, game.play
local LINES = { "123", "456", "789", "147", "258", "369", "159", "357" }

-- Learn the layout: nine games of one move each show where each square is drawn.
local firsts = list.map(list.range(1, 9), function(square) return play({ square })[1] end)
local learnt = layout.learn(list.map(firsts, function(reply) return reply.lines end), screen.MARKS)
if #list.keys(learnt.cells) < 6 then
  local message, details = way_in.obstacle(game.trial.session)
  if game.trial.score > 0 or not message then
    message, details = "No board could be read.", { at = firsts[1].mark }
  end
  return verdict.leave(nil, message, details)
end
for square = 1, 9 do
  local cell, last = learnt.cells[square], learnt.cells[square - 1] or { row = -1 }
  local is_placed = cell
    and (square % 3 == 1 and cell.row > last.row or cell.row == last.row and cell.column > last.column)
  local marked = (screen.board(learnt, firsts[square].lines) or ""):gsub("%.", "")
  is_placed = is_placed and #marked < 2
  verdict.check(is_placed, "board", { at = firsts[square].mark }, "The move %d must show in its square alone.", square)
end
if #list.keys(learnt.cells) < 9 then
  return verdict.block(nil, "board", "The game cannot be followed on this board.")
end

---The board after each move. One that is not drawn again has not changed.
---@param moves Reply[]
---@return string[]
local function boards(moves)
  local board = "........."
  return list.map(moves, function(move)
    board = screen.board(learnt, move.lines) or board
    trace(move.mark, move.lines[#move.lines] or "", "the board is now " .. board)
    return board
  end)
end

-- A drawn game shows the turns, and that nothing ends too soon.
local drawn = play(DRAW)
local shown = boards(drawn)
for turn, square in ipairs(list.slice(DRAW, 1, 8)) do
  local at, mark, due = { at = drawn[turn].mark }, shown[turn]:sub(square, square), turn % 2 == 1 and "X" or "O"
  if not verdict.check(mark ~= ".", "ending.goes-on", at, "Nobody has won, but move %d is not played.", turn) then
    break
  end
  verdict.check(mark == due, "turns", at, "Move %d is %s's, but it shows %s.", turn, due, mark)
end

-- With a move slipped in that is not allowed, the game must come to the same board.
local undisturbed = boards(play({ 2, 5, 7, 9 }))[4]
for _, square in ipairs({ 0, 2, 5, 10 }) do
  local part = square % 10 == 0 and "refusals.range" or "refusals.taken"
  local moves = play({ 2, 5, square, 7, square, square, 9 }, part)
  local message = "After the move %d, which is not allowed, the game does not go on as before."
  verdict.check(boards(moves)[7] == undisturbed, part, { at = moves[7].mark }, message, square)
end

-- Every line wins, for the player who starts and for the other. The loser's squares make no line.
local wins = {}
for _, line in ipairs(LINES) do
  local own = text.numbers((line:gsub(".", "%0 ")))
  local rest = list.filter({ 2, 4, 9, 3, 8, 6, 1, 7, 5 }, function(square) return not list.has(own, square) end)
  for skipped = 0, 1 do
    local moves = play(list.slice({ rest[1], own[1], rest[2], own[2], rest[3], own[3], rest[4] }, 1 + skipped), false)
    local seen = boards(moves)
    local won, after = seen[#seen - 1], seen[#seen]
    local winner = won:sub(own[1], own[1])
    if winner ~= "." and won:sub(own[2], own[2]) == winner then
      local goes_on = after:sub(rest[4], rest[4]) ~= "." and after:sub(own[3], own[3]) == winner
      local message = "%s has the squares %s, but the game takes another move."
      if verdict.check(not goes_on, "ending.wins", { at = moves[#moves].mark }, message, winner, line) then
        wins[winner] = wins[winner] or moves[#moves - 1]
        verdict.check(
          won:sub(own[3], own[3]) == winner,
          "board",
          { at = wins[winner].mark },
          "The last move is not shown."
        )
      end
    end
  end
end
local is_full = not shown[9]:find("%.") or verdict.failed("board")
verdict.check(is_full, "ending.goes-on", { at = drawn[9].mark }, "Nobody has won, but the last move is not played.")
local fault = list.find({ "turns", "ending" }, verdict.failed)
if fault and not (wins.X and wins.O and is_full) then
  return verdict.block(nil, fault, "Not every kind of ending can be reached.")
end

-- The words are free, so experiments name them: an announcement is what no ordinary move says.
if not (wins.X and wins.O) then return verdict.leave(nil, "No game was won.", { at = drawn[9].mark }) end
local ordinary = list.flat(list.slice(drawn, 1, 8), function(move) return move.lines end)
local x, o, at = screen.news(wins.X.lines, ordinary), screen.news(wins.O.lines, ordinary), { at = wins.X.mark }
local is_swapped = text.has_word(x, "O") and not text.has_word(x, "X") and text.has_word(o, "X")
verdict.check(x ~= o and not is_swapped, "result.winner", at, "X has won, but is not named.")
local won = list.joined(ordinary, wins.X.lines, wins.O.lines)
local tie = screen.news(drawn[9].lines, won)
if verdict.check(tie ~= "", "result.draw", { at = drawn[9].mark }, "No draw is announced.") then
  local last = play({ 1, 2, 3, 4, 5, 6, 8, 7, 9 })[9]
  local is_tie = screen.news(last.lines, won):find(tie, 1, true)
  verdict.check(
    not is_tie,
    "result.winner",
    { at = last.mark },
    "X has won with the last move, but a draw is announced."
  )
end

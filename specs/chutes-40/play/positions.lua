-- Follows the pieces from board to board. The program's own board is believed over the rules, so that
-- the turns after a wrong move are judged from where the piece really is. A move that no board shows is
-- taken on trust, and counts as seen only once the piece turns up where the rules put it.

local assignment = require("assignment")

local M = {}

local OFF_BOARD = assignment.OFF_BOARD

---@class Game
---@field at table<string, integer> each piece's square
---@field unseen table<string, Turn[]> for a piece whose square is in doubt, its moves since it was last seen

---@class Turn
---@field to integer? where the piece was seen afterwards
---@field trusted_to integer? where the rules put it, if it was not seen
---@field likely_roll integer? the roll that explains the move, where none was printed
---@field vanished boolean? the board should have shown the piece, and did not
---@field shoved { piece: string, from: integer, to: integer? }? another piece that moved or vanished

--- The pieces that a cell shows.
---@param game Game
---@param cell string
---@return string[]
function M.pieces_in(game, cell)
  for piece, label in pairs(game.labels) do
    if cell == label then
      return { piece }
    end
  end
  local pieces = {}
  for piece in (cell:lower():match("^%A*([a-d]+)%A*$") or ""):gmatch(".") do
    pieces[#pieces + 1] = piece
  end
  return pieces
end

--- The squares on which each piece is drawn.
---@param screen Screen
---@return table<string, table<integer, boolean>>
function M.drawn(screen)
  if not screen.drawn then
    screen.drawn = { a = {}, b = {}, c = {}, d = {} }
    for square, cell in pairs(screen.board and screen.board.marks or {}) do
      for _, piece in ipairs(M.pieces_in(screen.game, cell)) do
        screen.drawn[piece][square] = true
      end
    end
  end
  return screen.drawn
end

---@param game Game
function M.start(game)
  game.at, game.unseen = { a = OFF_BOARD, b = OFF_BOARD, c = OFF_BOARD, d = OFF_BOARD }, {}
end

--- A piece that wrongly starts on the board may hide the others, or they may rightly be off it, as after
--- `int positions[4] = {-1}`. So their squares are in doubt until they are seen.
---@param game Game
function M.read_first_board(game)
  for _, squares in pairs(game.habits.board_lies and {} or M.drawn(game.screen)) do
    game.start_square = game.start_square or next(squares)
  end
  for number = 1, game.start_square and game.players or 0 do
    local piece = assignment.PIECES[number]
    game.at[piece] = game.start_square
    game.unseen[piece] = not M.drawn(game.screen)[piece][game.start_square] and {} or nil
  end
end

--- Notes where everyone stands before a turn.
---@param game Game
---@param turn Turn
function M.before(game, turn)
  turn.from, turn.others, turn.sure = game.at[turn.piece], {}, next(game.unseen) == nil
  for _, piece in ipairs(assignment.PIECES) do
    if piece ~= turn.piece and game.at[piece] ~= OFF_BOARD then
      turn.others[game.at[piece]] = piece
    end
  end
end

--- Where a piece is. One that is never rubbed out is drawn in many places: then the new one counts.
---@param turn Turn
---@param piece string
---@param expected integer
---@return integer?
local function sighting(turn, piece, expected)
  local now, before = M.drawn(turn.after)[piece], M.drawn(turn.before)[piece]
  if now[expected] then
    return expected
  end
  local only, count = nil, 0
  for square in pairs(now) do
    if not before[square] and turn.before.board then
      return square
    end
    only, count = square, count + 1
  end
  return count == 1 and only or nil
end

--- Records that a piece was seen. If that is where it was thought to be, its unseen moves were right.
---@param game Game
---@param piece string
---@param square integer
local function confirm(game, piece, square)
  for _, turn in ipairs(square == game.at[piece] and game.unseen[piece] or {}) do
    turn.to = turn.trusted_to
  end
  game.at[piece], game.unseen[piece] = square, nil
end

--- Whether a piece on this square could be missing from the board for a good reason.
---@param game Game
---@param board Board
---@param piece string
---@return boolean
local function out_of_sight(game, board, piece)
  local square = game.at[piece]
  for _, other in ipairs(assignment.PIECES) do
    if other ~= piece and game.at[other] == square then
      return true
    end
  end
  return square == OFF_BOARD or board.shows ~= nil and not board.shows[square]
end

---@param game Game
---@param turn Turn
---@param board Board?
local function follow_mover(game, turn, board)
  local piece = turn.piece
  local outcome = assignment.outcome(turn.from, turn.roll or 0, turn.others)
  game.at[piece] = math.max(turn.refused and turn.from or outcome.to, OFF_BOARD)
  local seen = board and sighting(turn, piece, game.at[piece])
  if turn.refused or turn.ended and outcome.kind == "win" then
    seen = game.at[piece]
  end
  if seen then
    turn.to = seen
    confirm(game, piece, seen)
    return
  end

  game.unseen[piece] = game.unseen[piece] or {}
  local missed = board and not out_of_sight(game, board, piece)
  if missed and outcome.kind == "blocked" and turn.sure then
    -- It has left its square, so it must be under the piece that was in the way.
    turn.to, game.at[piece] = outcome.target, outcome.target
  else
    turn.vanished, turn.trusted_to = missed, game.at[piece]
    table.insert(game.unseen[piece], turn)
  end
end

---@param game Game
---@param turn Turn
---@param board Board
---@param piece string
local function follow_bystander(game, turn, board, piece)
  local from = game.at[piece]
  local seen = sighting(turn, piece, from)
  local gone = not seen and not out_of_sight(game, board, piece)
  if not game.unseen[piece] and (gone or seen and seen ~= from) then
    turn.shoved = { piece = piece, from = from, to = seen }
  end
  if seen then
    confirm(game, piece, seen)
  elseif from ~= OFF_BOARD then
    game.unseen[piece] = game.unseen[piece] or {}
  end
end

--- Of two pieces on one square, either may be rubbed out when the other leaves.
---@param game Game
local function doubt_shared_squares(game)
  local standing = {}
  for _, piece in ipairs(assignment.PIECES) do
    local other = standing[game.at[piece]]
    if other and game.at[piece] ~= OFF_BOARD then
      game.unseen[piece], game.unseen[other] = game.unseen[piece] or {}, game.unseen[other] or {}
    end
    standing[game.at[piece]] = piece
  end
end

--- Reads where everyone stands after a turn.
---@param game Game
---@param turn Turn
function M.after(game, turn)
  if turn.cut_short then
    return
  end
  local board = not game.habits.board_lies and turn.after.board or nil
  follow_mover(game, turn, board)
  for _, piece in ipairs(board and assignment.PIECES or {}) do
    if piece ~= turn.piece then
      follow_bystander(game, turn, board, piece)
    end
  end
  doubt_shared_squares(game)
  for roll = 1, not turn.roll and turn.to ~= turn.from and 6 or 0 do
    if assignment.outcome(turn.from, roll, turn.others).to == turn.to then
      turn.likely_roll = roll
    end
  end
end

return M

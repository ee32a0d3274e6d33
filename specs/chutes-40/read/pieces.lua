-- Follows the pieces from board to board. The board is believed over the rules, so that the turns after a wrong move
-- are judged from where the piece really is. A move that no board shows is taken on trust, and counts once the piece
-- turns up, or wins, where the rules put it.
local assignment = require("assignment")
local board = require("read.board")
local list = require("referee.list")
local model = require("explain.model")
local screens = require("read.screen")

---@class Turn
---@field to? integer Where the piece was afterwards, if that is known.
---@field trusted? integer Where the rules put it, if the next board did not show it.
---@field vanished? boolean That board should have shown it.
---@field refuted? boolean It later proved not to be there.
---@field shoved? { piece: string, from: integer, to?: integer } Another piece that moved or vanished.

---@class Pieces
---@field at table<string, integer>
---@field unseen table<string, Turn[]> For a piece whose square is in doubt, its moves since it was last seen.
---@field names table<string, string> The game's.
---@field started_on? integer The square of a piece on the first board.
---@field model Model
---@field blind? boolean
local Pieces = {}
Pieces.__index = Pieces

local OFF_BOARD = assignment.OFF_BOARD

---A piece that wrongly starts on the board may hide the others, so then they are in doubt.
---@param game Game
---@return Pieces
function Pieces.new(game)
  local at, first = { a = OFF_BOARD, b = OFF_BOARD, c = OFF_BOARD, d = OFF_BOARD }, game.menus[1]
  local self = { at = at, unseen = {}, names = game.names, model = game.habits.model, blind = game.habits.blind }
  setmetatable(self, Pieces)
  for _, piece in ipairs(self.blind and {} or assignment.PIECES) do
    at[piece] = self:drawn(first, piece)[1] or OFF_BOARD
    self.started_on = self.started_on or self:drawn(first, piece)[1]
  end
  for _, piece in ipairs(self.started_on and list.slice(assignment.PIECES, 1, game.players) or {}) do
    self.unseen[piece] = at[piece] == OFF_BOARD and {} or nil
  end
  return self
end

---The squares on which a piece is drawn.
---@param screen Screen
---@param piece string
---@return integer[]
function Pieces:drawn(screen, piece)
  local squares = screen.board and screen.board.squares or {}
  return squares[piece] or squares[piece:upper()] or squares[self.names[piece]] or {}
end

---A piece that is never rubbed out is drawn in many places. Then a new one counts.
---@private
---@param turn Turn
---@param piece string
---@param expected integer
---@return integer?
function Pieces:sighting(turn, piece, expected)
  local now, before = self:drawn(turn.after, piece), self:drawn(turn.before, piece)
  if #now < 2 then return now[1] or expected == OFF_BOARD and OFF_BOARD or nil end
  return turn.before.board and list.find(now, function(square) return not list.has(before, square) end)
    or list.has(now, expected) and expected
    or nil
end

---Settles a piece's unseen moves, now that it has proved to be where the rules put it, or not to be.
---@private
---@param piece string
---@param agrees boolean
function Pieces:settle(piece, agrees)
  local turns = self.unseen[piece] or {}
  for index, turn in ipairs(turns) do
    turn.to = agrees and turn.trusted or nil
    turn.refuted = not agrees and index == 1 and (#turns == 1 or turn.vanished and turn.trusted == turn.from)
  end
  self.unseen[piece] = nil
end

---The roll is the printed number that explains the move. Where none is printed, it is the one face that does.
---@param turn Turn
---@param printed integer[]
---@param seen? integer
---@return integer?
local function roll_in(turn, printed, seen)
  if #printed == 1 then return printed[1] end
  local fitting = list.filter(
    #printed > 0 and printed or list.range(1, 6),
    function(roll) return assignment.outcome(turn.from, turn.from + roll, turn.others).to == seen end
  )
  return (#printed > 0 or #fitting == 1) and fitting[1] or printed[#printed]
end

---@private
---@param turn Turn
---@param is_shown boolean
function Pieces:follow_mover(turn, is_shown)
  local piece, printed = turn.piece, turn.prompt and { turn.roll } or screens.rolls(turn.after)
  local winning = turn.ended and printed[2] and assignment.LAST or nil
  turn.roll = roll_in(turn, printed, winning or is_shown and self:sighting(turn, piece, turn.from) or nil)
  local rule = model.outcome(turn, self.model)
  local expected = math.max(rule and not turn.refused and rule.to or turn.from, OFF_BOARD)
  local seen = is_shown and self:sighting(turn, piece, expected) or nil
  local wins = rule ~= nil and rule.kind == "win"
  if wins and turn.ended or turn.refused then seen = expected end
  if seen or wins or turn.ended then self:settle(piece, seen == expected) end
  self.at[piece], turn.to = seen or expected, seen
  if not seen then
    turn.trusted, turn.vanished = expected, is_shown and not turn.others[expected]
    self.unseen[piece] = list.extend(self.unseen[piece] or {}, { turn })
  end
end

---@private
---@param turn Turn
---@param piece string
function Pieces:follow_bystander(turn, piece)
  local from = self.at[piece]
  local seen = self:sighting(turn, piece, from)
  local is_covered = not seen and assignment.others(self.at, piece)[from]
  if seen ~= from and not is_covered and not self.unseen[piece] then
    turn.shoved = { piece = piece, from = from, to = seen }
  end
  if seen and seen ~= OFF_BOARD then
    self:settle(piece, seen == from)
    self.at[piece] = seen
  elseif not seen then
    self.unseen[piece] = self.unseen[piece] or {}
  end
end

---Reads where everyone stands after a turn.
---@param turn Turn
function Pieces:follow(turn)
  local piece = turn.piece
  turn.from, turn.others, turn.sure = self.at[piece], assignment.others(self.at, piece), next(self.unseen) == nil
  turn.trusted, turn.vanished, turn.refuted, turn.shoved = nil, nil, nil, nil
  local is_shown = not self.blind and board.is_whole(turn.after.board)
  self:follow_mover(turn, is_shown)
  for _, other in ipairs(assignment.PIECES) do
    if is_shown and other ~= piece then self:follow_bystander(turn, other) end
  end
  -- Of two pieces on one square, either may be rubbed out when the other leaves.
  for _, other in ipairs(assignment.PIECES) do
    if assignment.others(self.at, other)[self.at[other]] then self.unseen[other] = self.unseen[other] or {} end
  end
end

return Pieces

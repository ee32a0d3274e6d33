-- `board`: drawn before each turn, 8 by 5, with the pieces and symbols in place.
local assignment = require("assignment")
local board = require("read.board")
local list = require("referee.list")
local say = require("judge.say")
local text = require("referee.text")
local verdict = require("referee.verdict")

local boards = {}

---@type fun(row: string): string
local redrawn = text.remembering(function(row) return board.draw_row(board.row(row) or {}, row) end)

---@param screen Screen
---@param drawn Board
local function judge_shape(screen, drawn)
  local odd = list.find(
    drawn.rows,
    function(row) return row ~= redrawn(row) or #board.row(row) ~= assignment.COLUMNS end
  )
  if #drawn.rows ~= assignment.ROWS or #drawn.cells ~= assignment.LAST + 1 then
    say.fail("board.shape", screen, "The board has %d squares in %d rows, not 5 rows of 8.", #drawn.cells, #drawn.rows)
  elseif odd then
    local details = { at = screen.mark, expected = redrawn(odd), printed = odd }
    verdict.fail("board.shape", "A row of the board must be 8 cells between bars, each 3 characters wide.", details)
  else
    local message = "There are lines between the rows of the board. It has its 5 rows alone."
    say.check(drawn.last - drawn.first < assignment.ROWS, "board.shape", screen, message)
  end
end

---@param cell? string
---@return string
local function content(cell) return (cell or "") == "" and "nothing" or text.quoted(cell or "") end

---Holds the cells that have no piece to the empty board. One that was right at the start was not restored.
---@param game Game
---@param screen Screen
---@param excused table<integer, boolean>
local function judge_cells(game, screen, excused)
  local first = game.menus[1].board
  local pieces = list.set(list.flat(assignment.PIECES, function(piece) return game.pieces:drawn(screen, piece) end))
  local square = list.find(screen.board.marks, function(square) return not (pieces[square] or excused[square]) end)
  if not square then return verdict.pass("board.symbols") end
  local part, rule = "board.symbols", "A chute or ladder has its symbol on both its squares, and the others are empty."
  if first and not list.has(first.marks, square) then
    part, rule = "board.restored", "A square that a piece leaves looks again as it did at the start."
  end
  local shown, due = content(screen.board.cells[square + 1]), content(assignment.SYMBOL_AT[square])
  say.fail(part, screen, "On %s the board shows %s, where it should show %s. %s", say.square(square), shown, due, rule)
end

---A piece is missing only where no wrong move can have cost it.
---@param turn Turn
---@return string? piece
---@return integer? square
local function missing(turn)
  local lost, rule = turn.shoved, turn.sure and turn.from >= 0 and turn.rule
  local is_ordinary = rule and rule.kind == "move" and not rule.jump and not turn.refuted and not lost
  if turn.vanished and (turn.to or is_ordinary) then return turn.piece, turn.trusted end
  if lost and not lost.to and turn.right then return lost.piece, lost.from end
end

---@param game Game
---@param renamed table<string, string>
local function judge_pieces(game, renamed)
  local is_upset = false
  for _, turn in ipairs(game.turns) do
    local piece, after, lost, square = turn.piece, turn.after, missing(turn)
    local drawn = turn.ended and {} or game.pieces:drawn(after, piece)
    if lost and square and not (is_upset or turn.ended) then
      say.fail("board.pieces", after, "Piece %s is on %s, but the board does not show it.", lost, say.square(square))
    elseif list.has(drawn, turn.to) then
      local cell, message =
        after.board.cells[turn.to + 1], "The board draws piece %s as %s. The pieces are a, b, c and d."
      verdict.pass("board.pieces")
      if not cell:find(piece) then
        renamed[piece] = cell
        say.fail("player-count.pieces", after, message, piece, cell)
      end
      if turn.from >= 0 and turn.to ~= turn.from then
        message = "Piece %s moved from square %d to square %d, but it is still drawn where it was."
        say.check(not list.has(drawn, turn.from), "board.restored", after, message, piece, turn.from, turn.to)
      end
    end
    is_upset = is_upset or turn.right == false
  end
end

---@param games Game[]
---@param record Record
---@param misdrawn? Turn It shows that pieces are not drawn where they are.
---@return table<string, string> renamed The pieces that are not drawn as their letters.
function boards.judge(games, record, misdrawn)
  -- A board that draws a wrong jump where it really is, is not charged again.
  local excused = list.set(
    list.flat(
      record.charged,
      function(wrong)
        return wrong.part:find("^jumps") and { wrong.rule.landing, wrong.rule.target, wrong.turn.to } or {}
      end
    )
  )
  local renamed = {}
  for _, game in ipairs(games) do
    for index, screen in ipairs(game.menus) do
      local message =
        "No board was printed before player %s's turn. Print it before every turn, with | around its cells."
      if not screen.again then say.check(screen.board, "board.drawn", screen, message, screen.piece) end
      -- With no stop for the mode, the first row runs on from that question.
      if screen.board and (index > 1 or game.mode) then judge_shape(screen, screen.board) end
      if board.is_whole(screen.board) and (index == 1 or not misdrawn) then judge_cells(game, screen, excused) end
    end
    local last = game.turns[#game.turns]
    if last and last.right and last.ended and params.last_board == (last.after.board and "never" or "always") then
      say.fail(
        "board.drawn",
        last.after,
        "The board must %sbe printed after the win.",
        last.after.board and "not " or ""
      )
    end
    if not misdrawn then judge_pieces(game, renamed) end
  end
  if misdrawn and not (verdict.failed("board.symbols") or verdict.failed("board.shape")) then
    local message = "%s, so the piece is on %s, but the board does not show it there. "
      .. "The game did end on the right turn, so look at how the board is printed."
    say.fail("board.pieces", misdrawn.after, message, say.roll(misdrawn), say.square(misdrawn.trusted))
  end
  return renamed
end

return boards

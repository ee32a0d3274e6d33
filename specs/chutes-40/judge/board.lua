-- `board`: drawn before each turn, 8 by 5, with the pieces and symbols in place.
local assignment = require("assignment")
local board = require("read.board")
local list = require("referee.list")
local text = require("referee.text")
local verdict = require("referee.verdict")
local words = require("judge.words")

local boards = {}

---@type fun(row: string): string
local redrawn = text.remembering(function(row) return board.draw_row(board.row(row) or {}, row) end)

---@param screen Screen
local function judge_shape(screen)
  local drawn, details = screen.board, { at = screen.mark } ---@cast drawn Board
  local odd = list.find(
    drawn.rows,
    function(row) return row ~= redrawn(row) or #board.row(row) ~= assignment.COLUMNS end
  )
  if #drawn.rows ~= assignment.ROWS or #drawn.cells ~= assignment.LAST + 1 then
    local message = "The board has %d squares in %d rows. It should have 5 rows of 8."
    verdict.fail("board.shape", message:format(#drawn.cells, #drawn.rows), details)
  elseif odd then
    details.expected, details.printed = redrawn(odd), odd
    verdict.fail("board.shape", "A row of the board must be 8 cells between bars, each 3 characters wide.", details)
  else
    local message = "There are lines between the rows of the board. It has its 5 rows alone."
    verdict.check(drawn.last - drawn.first < assignment.ROWS, "board.shape", details, message)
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
  local shown, due = content(screen.board.cells[square + 1]), content(assignment.SYMBOL_AT[square])
  local message = ("On %s the board shows %s, where it should show %s. "):format(words.square(square), shown, due)
  if first and not list.has(first.marks, square) then
    verdict.fail(
      "board.restored",
      message .. "A square that a piece leaves looks again as it did at the start.",
      { at = screen.mark }
    )
  else
    verdict.fail(
      "board.symbols",
      message .. "A chute or ladder has its symbol on both its squares.",
      { at = screen.mark }
    )
  end
end

---@param turn Turn
---@param renamed table<string, string>
---@param is_upset boolean An earlier move went wrong, which may have cost a piece.
local function judge_pieces(turn, renamed, is_upset)
  local piece, details, lost = turn.piece, { at = turn.after.mark }, turn.shoved
  local drawn, message = turn.game.pieces:drawn(turn.after, piece), "Piece %s is on %s, but the board does not show it."
  local is_ordinary = turn.sure and turn.rule and turn.rule.kind == "move" and not turn.rule.jump and turn.from >= 0
  if not is_upset and turn.vanished and (turn.to or is_ordinary and not turn.refuted and not lost) then
    verdict.fail("board.pieces", message:format(piece, words.square(turn.trusted)), details)
  elseif not is_upset and lost and not lost.to and turn.right then
    verdict.fail("board.pieces", message:format(lost.piece, words.square(lost.from)), details)
  elseif list.has(drawn, turn.to) then
    verdict.pass("board.pieces")
    local cell = turn.after.board.cells[turn.to + 1]
    if not cell:find(piece) then
      renamed[piece], message =
        cell, "The board draws player %d's piece as %s. The pieces are a, b, c and d, in that order."
      verdict.fail(
        "player-count.pieces",
        message:format(assignment.NUMBER[piece], cell),
        { at = turn.after.mark, kind = "letter" }
      )
    end
    if turn.from >= 0 and turn.to ~= turn.from then
      message = "Piece %s moved from square %d to square %d, but it is still drawn where it was."
      verdict.check(not list.has(drawn, turn.from), "board.restored", details, message, piece, turn.from, turn.to)
    end
  end
end

---The squares of the jumps that are wrong. A board that draws them where they really are is not charged again.
---@param record Record
---@return table<integer, boolean>
local function astray(record)
  return list.set(
    list.flat(
      record.charged,
      function(turn) return turn.part:find("^jumps") and { turn.rule.landing, turn.rule.target, turn.to } or {} end
    )
  )
end

---@param games Game[]
---@param record Record
---@param misdrawn? Turn It shows that pieces are not drawn where they are.
---@return table<string, string> renamed The pieces that are not drawn as their letters.
function boards.judge(games, record, misdrawn)
  local excused, renamed = astray(record), {}
  for _, game in ipairs(games) do
    for index, screen in ipairs(game.menus) do
      local message =
        "No board was printed before player %s's turn. Print it before every turn, with | around its cells."
      if not screen.again then
        verdict.check(screen.board, "board.drawn", { at = screen.mark }, message, screen.piece)
      end
      -- With no stop for the mode, the first row runs on from that question.
      if screen.board and (index > 1 or game.mode) then judge_shape(screen) end
      if board.is_whole(screen.board) and (index == 1 or not misdrawn) then judge_cells(game, screen, excused) end
    end
    local is_upset = false
    for _, turn in ipairs(game.turns) do
      if turn.right and turn.ended and params.last_board == (turn.after.board and "never" or "always") then
        local message = ("The board must %sbe printed after the win."):format(turn.after.board and "not " or "")
        verdict.fail("board.drawn", message, { at = turn.after.mark, kind = "last" })
      elseif turn.after.board and not (turn.ended or misdrawn) then
        judge_pieces(turn, renamed, is_upset)
      end
      is_upset = is_upset or turn.right == false
    end
  end
  if misdrawn and not (verdict.failed("board.symbols") or verdict.failed("board.shape")) then
    local message = "%s, so the piece is on %s, but the board does not show it there. "
      .. "The game did end on the right turn, so look at how the board is printed."
    verdict.fail(
      "board.pieces",
      message:format(words.roll(misdrawn), words.square(misdrawn.trusted)),
      { at = misdrawn.after.mark }
    )
  end
  return renamed
end

return boards

-- `board`: drawn before each turn, 8 by 5, with the pieces and symbols in place.

local assignment = require("assignment")
local boards = require("read.board")
local positions = require("play.positions")
local text = require("read.text")
local verdicts = require("judge.verdicts")
local words = require("judge.words")

local M = {}

M.PARTS = { "drawn", "shape", "symbols", "pieces", "restored" }

local WIDE, NARROW = "   ", " "

--- The row as it should be drawn, if it is not.
local redrawn = text.remembered(function(row)
  local cells = boards.cells(row)
  local wide = boards.draw_row(cells, WIDE)
  local fits = row == wide or params.empty_cell == "either" and row == boards.draw_row(cells, NARROW)
  return not fits and wide
end)

---@param screen Screen
local function judge_shape(screen)
  local board = screen.board
  local columns = #boards.cells(board.rows[1])
  if #board.rows ~= assignment.ROWS or columns ~= assignment.COLUMNS then
    local message = "The board has %d rows of %d squares. It should have 5 rows of 8."
    return verdicts.fail("board.shape", screen, message:format(#board.rows, columns))
  end
  for index, row in ipairs(board.rows) do
    if redrawn(row) then
      local message =
        "Row %d of the board is not drawn as in the handout: 8 cells between bars, each 3 characters wide."
      return verdicts.fail("board.shape", screen, message:format(index - 1), { expected = redrawn(row), printed = row })
    elseif
      index > 1 and (screen.blank_above[board.first + index - 1] or screen.lines[board.first + index - 1] ~= row)
    then
      return verdicts.fail(
        "board.shape",
        screen,
        "There are lines between the rows of the board. It has its 5 rows alone."
      )
    end
  end
  verdicts.pass("board.shape")
end

---@param cell string?
---@return string
local function content(cell)
  return (cell or "") == "" and "nothing" or "'" .. cell .. "'"
end

--- Holds the cells that have no piece to the empty board. One that was right at the start was not restored.
---@param screen Screen
---@param first Board? the game's first board
---@param astray table<integer, boolean>
local function judge_cells(screen, first, astray)
  local game = screen.game
  for square, cell in pairs(screen.board.marks) do
    if #positions.pieces_in(game, cell) == 0 and not astray[square] then
      local message = ("On %s the board shows %s, where it should show %s."):format(
        words.square(square),
        content(cell),
        content(assignment.SYMBOL_AT[square])
      )
      if not first or first.marks[square] then
        return verdicts.fail(
          "board.symbols",
          screen,
          message .. " A chute or ladder has its symbol on both its squares."
        )
      end
      message = message .. " When a piece leaves a square, it looks again as it did at the start."
      return verdicts.fail("board.restored", screen, message, { earlier = game.menus[1] })
    end
  end
  verdicts.pass("board.symbols")
end

---@param turn Turn
local function judge_pieces(turn)
  local piece, drawn = turn.piece, positions.drawn(turn.after)[turn.piece]
  -- A first move that never shows is charged to `moves`.
  local unexplained = turn.to or turn.direction ~= "start" and not turn.fault and not turn.astray
  local missing = turn.vanished and turn.sure and not turn.slips and unexplained
  local lost = turn.shoved and not turn.shoved.to and turn.right and turn.rule.kind ~= "blocked" and turn.shoved
  if missing or lost then
    local message = "Piece %s is on %s, but the board does not show it."
    local square = words.square(lost and lost.from or turn.trusted_to)
    verdicts.fail("board.pieces", turn.after, message:format(lost and lost.piece or piece, square))
  elseif turn.to and drawn[turn.to] then
    verdicts.pass("board.pieces")
    if turn.to ~= turn.from and turn.from ~= assignment.OFF_BOARD then
      local message = "Piece %s moved from square %d to square %d, but is still drawn on square %d too."
      if drawn[turn.from] then
        verdicts.fail(
          "board.restored",
          turn.after,
          message:format(piece, turn.from, turn.to, turn.from),
          { earlier = turn.before }
        )
      else
        verdicts.pass("board.restored")
      end
    end
  end
end

--- Whether the winner's screen has a board is free, unless the `last_board` parameter says.
---@param turn Turn
local function judge_last_board(turn)
  if params.last_board == (turn.after.board and "never" or "always") then
    local message = turn.after.board and "The board was printed again after the win. It is printed before turns only."
      or "The board was not printed after the win. Show the winner on the last square."
    verdicts.fail("board.drawn", turn.after, message, { kind = "last" })
  end
end

---@param games Game[]
---@param blamed Blame
---@param misdrawn Turn? shows that pieces are never drawn where they are
function M.judge(games, blamed, misdrawn)
  local ever_drawn = false
  for _, game in ipairs(games) do
    for index, screen in ipairs(game.menus) do
      if not screen.board then
        local message =
          "No board was printed before player %s's turn. Print it before every turn, with | around its cells."
        verdicts.fail("board.drawn", screen, message:format(screen.piece))
      else
        ever_drawn = true
        verdicts.pass("board.drawn")
        -- With no stop for the mode, the first row runs on from that question.
        if index > 1 or game.mode then
          judge_shape(screen)
        end
        if index == 1 or not misdrawn then
          judge_cells(screen, index > 1 and game.menus[1].board or nil, blamed.astray)
        end
      end
    end
  end
  if not ever_drawn then
    verdicts.hide("board", M.PARTS)
  end
  for _, turn in ipairs(blamed.turns) do
    if turn.right and turn.ended then
      judge_last_board(turn)
    elseif turn.after.board and not misdrawn then
      judge_pieces(turn)
    end
  end
  -- A board that is upside down, say, has been charged for its symbols.
  if misdrawn and not verdicts.failed("board.symbols") then
    local message = "%s, so the piece is on %s, but the board does not show it there. "
      .. "The game did end on the right turn, so look at how the board is printed."
    verdicts.fail(
      "board.pieces",
      misdrawn.after,
      message:format(words.roll(misdrawn), words.square(misdrawn.trusted_to))
    )
  end
end

return M

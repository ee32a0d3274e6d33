-- Finds a drawn board among lines, whatever its borders, its size and the width of its cells.
local assignment = require("assignment")
local grid = require("referee.grid")
local list = require("referee.list")
local text = require("referee.text")

local board = {}

---@class Board
---@field first integer Its first line.
---@field last integer
---@field rows string[] As printed.
---@field cells string[] In reading order, so that square 0 is the first.
---@field marks integer[] The squares that differ from an empty board.
---@field squares table<string, integer[]> Where each character is among them.

local COLUMNS, SQUARES = assignment.COLUMNS, assignment.LAST + 1
-- A ladder or a die that is drawn in a message is smaller than this.
local FEWEST_CELLS, FEWEST_ROWS = 5, 3
local RULE = regex([[^[\s|+\p{So}]*([-=_─═]{3}[-=_\s|+\p{So}]*)$]])

---The cells of a row, and in `before` any text that runs into it. A rule between rows has no cells.
---@type fun(line: string): { [integer]: string, before?: string }?
board.row = text.remembering(function(line)
  if RULE:test(line) then return {} end
  local cells, is_ruled = grid.cells((line:gsub("||+", "|")))
  local before = is_ruled and (line:find("^|") or #cells > COLUMNS + 1) and table.remove(cells, 1)
  if #cells ~= COLUMNS and cells[#cells] == "" then cells[#cells] = nil end
  local fits = list.all(cells, function(cell) return #cell <= (is_ruled and 8 or 2) end)
  if not fits or #cells < (is_ruled and FEWEST_CELLS or COLUMNS) then return nil end
  return { before = before and #before > 3 and before or nil, table.unpack(cells) }
end)

---The rows that end at this line. Above 40 cells, another width is a picture and five more rows are another board.
---@param lines string[]
---@param last integer
---@return Board
local function ending_at(lines, last)
  local found = { first = last, last = last, rows = {}, cells = {}, marks = {}, squares = {} }
  for index = last, math.max(1, last - 4 * assignment.ROWS), -1 do
    local row = board.row(lines[index])
    if not row then break end
    local is_full = #row > 0 and #found.cells == SQUARES
    if is_full and (#row ~= #board.row(found.rows[1]) or board.row(lines[index - 4] or "")) then break end
    if #row > 0 then
      table.insert(found.rows, 1, lines[index])
      found.first, found.cells = index, list.extend(list.slice(row, 1), found.cells)
    end
  end
  return found
end

---The last of the drawings that are nearest to a board in size.
---@param lines string[] With no blank lines.
---@return Board?
function board.find(lines)
  local drawings, last = {}, #lines
  while last >= FEWEST_ROWS do
    local drawing = #(board.row(lines[last]) or {}) > 0 and ending_at(lines, last)
    if drawing and #drawing.rows >= FEWEST_ROWS then drawings[#drawings + 1] = drawing end
    last = (drawing and drawing.first or last) - 1
  end
  local found = list.best(drawings, function(drawing) return -math.abs(#drawing.cells - SQUARES) end)
  if not found then return nil end
  for square = 0, #found.cells >= SQUARES and assignment.LAST or -1 do
    local cell = found.cells[square + 1]
    if cell ~= (assignment.SYMBOL_AT[square] or "") then
      found.marks[#found.marks + 1] = square
      for character in cell:gmatch(".") do
        found.squares[character] = list.extend(found.squares[character] or {}, { square })
      end
    end
  end
  return found
end

---@param drawn? Board
---@return boolean
function board.is_whole(drawn) return drawn ~= nil and #drawn.cells >= SQUARES end

---Draws a row as the handout does. An empty cell is as narrow as in `printed`, where that is allowed.
---@param cells string[]
---@param printed? string
---@return string
function board.draw_row(cells, printed)
  local empty = params.empty_cell == "either" and (printed or ""):find("| |", 1, true) and " " or "   "
  local drawn = list.map(cells, function(cell) return cell == "" and empty or " " .. cell .. " " end)
  return "|" .. table.concat(drawn, "|") .. "|"
end

return board

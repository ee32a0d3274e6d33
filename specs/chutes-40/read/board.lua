-- Finds a drawn board among lines, whatever its borders and the width of its cells.

local assignment = require("assignment")
local text = require("read.text")

local M = {}

local COLUMNS, ROWS = assignment.COLUMNS, assignment.ROWS
-- A row has at least this many cells and a board this many rows, so that a ladder drawn in a message is neither.
local FEWEST_CELLS, FEWEST_ROWS = 5, 3
local WIDEST_CELL = 8

---@class Board
---@field first integer its first line
---@field last integer its last line
---@field rows string[] the rows as printed
---@field marks table<integer, string> by square, the cells that differ from an empty board
---@field shows table<integer, boolean>? the squares that have a cell, when some have none

--- Whether a line is a horizontal border.
---@type fun(line: string): boolean
local is_border = text.cue([[^[\s|+]*([-=_─═][\s|+\p{So}]*){8,}$]])

--- The trimmed cells of a row, and in `before` any text that runs into it. False for other lines.
---@type fun(line: string): false|{ [integer]: string, before: string? }
M.cells = text.remembered(function(line)
  local barred = line:gsub("│", "|"):gsub("║", "|"):gsub("%]%s*%[", "|"):gsub("[%[%]]", "|"):gsub("||+", "|")
  local first = barred:find("|", 1, true)
  if not first or is_border(line) then
    return false
  end
  local cells = {}
  for cell in (barred:sub(first + 1) .. "|"):gmatch("([^|]*)|") do
    if #cell > WIDEST_CELL then
      return false
    end
    cells[#cells + 1] = cell:match("^%s*(.-)%s*$")
  end
  -- Text outside the outer bars is a cell only in a row that would be short without it.
  local left, right = barred:sub(1, first - 1), table.remove(cells)
  if #left > WIDEST_CELL then
    cells.before = left
  elseif #cells < COLUMNS and left ~= "" then
    table.insert(cells, 1, left:match("^%s*(.-)%s*$"))
  end
  if #cells == COLUMNS - 1 then
    cells[COLUMNS] = right
  end
  return #cells >= FEWEST_CELLS and cells
end)

--- Forty cells are read in order, however they are cut into rows. Otherwise a row is taken to be 8 squares.
---@param rows string[]
---@return table<integer, string> marks
---@return table<integer, boolean>? shows
local function read_squares(rows)
  local total = 0
  for _, row in ipairs(rows) do
    total = total + #M.cells(row)
  end
  local whole = total == COLUMNS * ROWS
  local marks, shows, row_start = {}, not whole and {} or nil, 0
  for _, row in ipairs(rows) do
    local cells = M.cells(row)
    local width = whole and #cells or COLUMNS
    for column = 1, math.min(width, #cells, assignment.LAST + 1 - row_start) do
      local square = row_start + column - 1
      if cells[column] ~= (assignment.SYMBOL_AT[square] or "") then
        marks[square] = cells[column]
      end
      if shows then
        shows[square] = true
      end
    end
    row_start = row_start + width
  end
  return marks, shows
end

--- The rows that end at this line, up to a whole board's worth of cells.
---@param lines string[]
---@param last integer
---@return string[] rows
---@return integer first
local function rows_up_to(lines, last)
  local rows, first, total = {}, last, 0
  for index = last, 1, -1 do
    local cells = M.cells(lines[index])
    -- Above a whole board, a row of another width belongs to a picture in a message.
    if cells and total == COLUMNS * ROWS and #cells ~= #M.cells(rows[1]) then
      break
    elseif cells then
      table.insert(rows, 1, lines[index])
      first, total = index, total + #cells
    end
    -- One more row than fits is a board too tall; a whole board more is the board drawn twice.
    local drawn_twice = total == COLUMNS * ROWS and M.cells(lines[index - ROWS] or "")
    if drawn_twice or #rows > 2 * ROWS or not (cells or is_border(lines[index])) then
      break
    end
  end
  return rows, first
end

--- The last board in these lines.
---@param lines string[] with no blank lines
---@return Board?
function M.find(lines)
  for last = #lines, FEWEST_ROWS, -1 do
    if M.cells(lines[last]) then
      local rows, first = rows_up_to(lines, last)
      if #rows >= FEWEST_ROWS then
        local marks, shows = read_squares(rows)
        return { first = first, last = last, rows = rows, marks = marks, shows = shows }
      end
    end
  end
  return nil
end

--- Draws a row as the handout does.
---@param cells string[]
---@param empty string what stands between the bars of an empty cell
---@return string
function M.draw_row(cells, empty)
  local drawn = {}
  for column = 1, COLUMNS do
    local cell = cells[column] or ""
    drawn[column] = cell == "" and empty or " " .. cell .. " "
  end
  return "|" .. table.concat(drawn, "|") .. "|"
end

return M

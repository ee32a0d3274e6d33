-- Finds ruled grids among a screen's lines.
local list = require("referee.list")
local text = require("referee.text")

local grid = {}

local BAR, BRACKETED = regex("[|│┃║]"), regex([=[[\[(]([^\[\]()]*)[\])]]=])

---The trimmed cells of a row, between bars, in brackets, or else between spaces. Labels beside the row are among them.
---@param line string
---@return string[] cells
---@return boolean is_ruled
function grid.cells(line)
  local barred = BAR:replace(line, "|")
  if barred:find("|") then return list.map(text.lines(barred:gsub("|", "\n") .. "\n"), text.trim), true end
  local bracketed = list.map(BRACKETED:all(line), function(cell) return text.trim(cell[1]) end)
  if #bracketed > 1 then return bracketed, true end
  return text.said(text.lines((line:gsub("%s+", "\n")))), false
end

---The cells of a row of this width, without its outer borders and a label before it.
---@param line string
---@param columns integer
---@param is_cell fun(cell: string): any
---@return string[]?
local function row_of(line, columns, is_cell)
  local cells = grid.cells(line)
  if #cells > columns and cells[#cells] == "" then cells[#cells] = nil end
  if #cells == columns + 1 then table.remove(cells, 1) end
  -- A label before a row that has no outer border stands in its first cell.
  if #cells == columns and not is_cell(cells[1]) then cells[1] = cells[1]:match("^%w%p?%s+(.*)") or cells[1] end
  return #cells == columns and list.all(cells, is_cell) and cells or nil
end

---Every grid of this size, each as its cells in reading order. Rules between the rows are passed over.
---@param lines string[]
---@param rows integer
---@param columns integer
---@param is_cell fun(cell: string): any
---@return string[][]
function grid.all(lines, rows, columns, is_cell)
  local grids, block = {}, {}
  for index = 1, #lines + 1 do
    local row = lines[index] and row_of(lines[index], columns, is_cell)
    block[#block + 1] = row
    if not row and (not lines[index] or lines[index]:find("%w")) then
      -- Rows too many at the top are headings, and spacers are rows of nothing.
      local filled = list.filter(block, function(cells) return table.concat(cells):find("[^_]") end)
      block = #block >= 2 * rows and #filled >= rows and filled or block
      for last = #block % rows + rows, #block, rows do
        grids[#grids + 1] = list.joined(table.unpack(block, last - rows + 1, last))
      end
      block = {}
    end
  end
  return grids
end

return grid

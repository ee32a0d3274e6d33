-- Finds the drawings of the board by their numbers, and reads the text of each square.
local Frame = require("read.frame")
local list = require("referee.list")
local text = require("referee.text")

---What one drawing cannot tell. `learn` finds it by trying.
---@class Style
---@field above? integer How many lines of a cell stand above its number. Without it, a ruled line decides.
---@field lead? integer As in a Frame.

---@alias Block { origin: integer, step: integer, size: integer } Row r has its numbers on line origin + r * step.
---@alias Row { cells: table<integer, string>, crooked?: string, torn: integer } Drawings that have it alike share it.

---@class Drawing
---@field size integer
---@field rows Row[] From the row of square 1 on.
---@field first integer Its first line on the screen.
---@field last integer
---@field height integer Lines a row.
---@field pitch? integer The width of a cell, where no bars show it.
---@field extra_row boolean The numbers go on past the last square.
---@field crooked? string A line that is out of line.

---Reads the drawings of one game.
---@class Grid
---@field private style Style
---@field private size? integer
---@field private frame? Frame
---@field private filler table<string, string>
---@field private rows table<string, Row>
local Grid = {}
Grid.__index = Grid

local SIZES = { 10, 8, 12, 9, 11, 7, 6, 5, 13, 14, 15, 16, 20 }
local TALLEST_ROW = 6

---For each size, the row that a line has most numbers of, and how clearly. A label, as in `S1`, counts for little.
---@type fun(line: string): table<integer, { row: integer, weight: number }>|false
local rows_shown = text.remembering(function(line)
  local values, weights = {}, {}
  for letter, digits in line:gmatch("(%a?)(%d+)") do
    local value = #digits < 4 and tonumber(digits) or 0
    values[#values + 1] = not weights[value] and value or nil
    weights[value] = math.max(weights[value] or 0, letter == "" and 1 or 0.3)
  end
  return #values > 1
    and setmetatable({}, {
      __index = function(known, size)
        local sums, best = {}, { row = -1, weight = 0 }
        for _, value in ipairs(values) do
          local row = (value - 1) // size
          sums[row] = (sums[row] or 0) + weights[value]
          if sums[row] > best.weight then
            best.row, best.weight = row, sums[row]
          end
        end
        known[size] = best
        return best
      end,
    })
end)

---@param lines string[]
---@param block Block
---@param row integer
---@return number weight
local function weight_of(lines, block, row)
  local line = lines[block.origin + block.step * row]
  local shown = line and rows_shown(line)
  return shown and shown[block.size].row == row and shown[block.size].weight or 0
end

---@param lines string[]
---@param block Block
---@param from integer
---@return boolean
local function is_whole(lines, block, from)
  local clear, numbers = 0, 0
  for row = 0, block.size - 1 do
    local at = block.origin + block.step * row
    if at < from or not lines[at] or lines[at] == "" then return false end
    local weight = weight_of(lines, block, row)
    clear, numbers = clear + (weight >= 2 and 1 or 0), numbers + weight
  end
  -- Marks and pieces may stand in place of half the numbers. With fewer, only the margins are numbered.
  -- A part of a larger grid can look like a small one, so that needs more.
  return clear >= 0.65 * block.size and numbers >= (block.size < 8 and 0.7 or 0.36) * block.size ^ 2
end

---The first grid from this line on. Any two clear rows say where all the others must be.
---@param lines string[]
---@param from integer
---@param size? integer The likeliest size.
---@return Block?
function Grid.find(lines, from, size)
  for index = size and 0 or 1, #lines - from >= 4 and #SIZES or -1 do
    local tried, clear, numbered = SIZES[index] or size, {}, 0
    for at = from, #lines do
      local shown = rows_shown(lines[at])
      numbered = numbered + (shown and 1 or 0)
      if shown and shown[tried].weight >= 3 then
        local row = shown[tried].row
        for earlier = #clear, math.max(1, #clear - 2), -1 do
          local apart, rows = at - clear[earlier].at, row - clear[earlier].row
          if rows ~= 0 and apart % rows == 0 and apart // math.abs(rows) <= TALLEST_ROW then
            local block = { origin = at - apart // rows * row, step = apart // rows, size = tried }
            if is_whole(lines, block, from) then return block end
          end
        end
        clear[#clear + 1] = { at = at, row = row }
      end
    end
    if numbered < 4 then break end
  end
end

---@param block? Block
---@return integer top The first line with a row's numbers.
---@return integer bottom
function Grid.span(block)
  local near, far = block and block.origin or -1, block and block.origin + block.step * (block.size - 1) or -1
  return math.min(near, far), math.max(near, far)
end

---Whether a line is a border: mostly one sign, again and again, with no wide gaps as between cells.
---@type fun(line: string): boolean
local is_rule = text.remembering(function(line)
  local signs = {}
  for sign in ((line:find("%w") or line:find("[^%s|]  +[^%s|]")) and "" or Frame.flat(line)):gmatch("[^%s|]") do
    signs[#signs + 1] = sign
  end
  return select(2, list.commonest(signs)) > math.max(10, 0.4 * #Frame.flat(line))
end)

---@param style Style
---@param size? integer The size that was asked for.
---@return Grid
function Grid.new(style, size) return setmetatable({ style = style, size = size, rows = {}, filler = {} }, Grid) end

---@private
---@param parts string[] The row's lines, from the top.
---@param numbered string The one with its numbers.
---@param index integer From 0.
---@return Row
function Grid:cut_row(parts, numbered, index)
  local frame, row, texts = self.frame, { cells = {}, torn = 0 }, {}
  ---@cast frame -?
  for _, line in ipairs(parts) do
    local cells, is_straight = frame:cut(Frame.flat(line), line == numbered and index or nil)
    -- Terminals disagree on the width of a picture that is made of several characters.
    if not is_straight and not line:find("\u{FE0F}") and not line:find("\u{200D}") then row.crooked = line end
    for place, cell in ipairs(cells) do
      cells[place] = next(self.filler) and cell:gsub("[^%w ]", self.filler) or cell
      texts[place] = (texts[place] or "") .. " " .. cells[place]
      local is_torn = not frame.bars and cells[place]:find("^%S") and (cells[place - 1] or ""):find("%S$")
      row.torn = row.torn + (is_torn and 1 or 0)
    end
  end
  for square = index * frame.size + 1, (index + 1) * frame.size do
    local cell = (texts[frame:place(square) + 1] or ""):gsub("  +", " ")
    row.cells[square] = Frame.restored(text.trim(cell))
  end
  return row
end

---@private
---@param lines string[]
---@param block Block
---@return Drawing
function Grid:cut(lines, block)
  local size, height, frame = block.size, math.abs(block.step), self.frame
  ---@cast frame -?
  local above, rule = 0, nil
  for up = 1, height - 1 do
    local line = lines[block.origin + 2 * block.step - up]
    if not rule and is_rule(line) then
      above, rule = up - 1, line
    end
  end
  above = math.min(self.style.above or above, height - 1)
  local drawing = { size = size, rows = {}, first = block.origin, last = block.origin, height = height }
  for index = 0, size - 1 do
    local at, parts = block.origin + block.step * index, {}
    for line_at = at - above, at - above + height - 1 do
      ---@type string|false, boolean
      local line, is_outer = lines[line_at], index == 0 or index == size - 1
      -- What stands where the outermost row has nothing to show is no part of the grid.
      if line and line_at ~= at and is_outer then
        local inner = lines[line_at + (index == 0 and block.step or -block.step)] or ""
        local is_like_inner = frame.bars and line:find("[|\226]") or #line > 4 * size and #line == #inner
        line = (is_like_inner or not line:find("%l%l%l+[ :]+%w") and not line:find(" = ")) and line
      end
      if line and (frame.bars or not is_rule(line)) then
        parts[#parts + 1] = line
        drawing.first, drawing.last = math.min(drawing.first, line_at), math.max(drawing.last, line_at)
      end
    end
    local key = index .. table.concat(parts, "\n")
    self.rows[key] = self.rows[key] or self:cut_row(parts, lines[at], index)
    drawing.rows[index + 1], drawing.crooked = self.rows[key], drawing.crooked or self.rows[key].crooked
  end
  local width = frame.bars and frame.bars[#frame.bars]
  if rule and width and math.abs(#Frame.flat(rule) - width) > 1.5 * width / size then drawing.crooked = rule end
  drawing.pitch, drawing.extra_row = frame.pitch, weight_of(lines, block, size) >= 0.8 * size
  return drawing
end

---Fits a frame, and takes a sign that nearly every cell has, such as a bracket, for part of it.
---@private
---@param lines string[]
---@param block Block
---@return Drawing?
function Grid:fit(lines, block)
  local flats = list.map(
    list.range(0, block.size - 1),
    function(row) return Frame.flat(lines[block.origin + block.step * row]) end
  )
  local frame, old = Frame.fit(flats, self.style.lead or 0), self.frame
  local function where(of) return table.concat(of.bars or { of.anchor, of.pitch }, " ") end
  if not frame or old and old.size == frame.size and where(old) == where(frame) then return nil end
  self.frame, self.rows, self.filler = frame, {}, {}
  local signs = {}
  for _, row in ipairs(self:cut(lines, block).rows) do
    for _, cell in next, row.cells do
      local own = {}
      for sign in Frame.flat(cell):gmatch("[^%w ]") do
        signs[sign], own[sign] = (signs[sign] or 0) + (own[sign] and 0 or 1), true
        self.filler[sign] = signs[sign] > 0.8 * block.size ^ 2 and " " or nil
      end
    end
  end
  self.rows = next(self.filler) and {} or self.rows
  return self:cut(lines, block)
end

---@param lines string[]
---@return Drawing[]
function Grid:drawings(lines)
  local drawings, block = {}, Grid.find(lines, 1, self.size)
  while block do
    local drawing = self.frame and self.frame.size == block.size and self:cut(lines, block) or nil
    -- All the cells may have grown together, which is still a straight grid.
    drawing = (not drawing or drawing.crooked) and self:fit(lines, block) or drawing
    drawings[#drawings + 1], self.size = drawing, block.size
    block = drawing and Grid.find(lines, drawing.last + 1, self.size)
  end
  return drawings
end

---@param drawing Drawing
---@param square integer
---@return string? text Nothing, for a square that is not on the board.
function Grid.cell(drawing, square)
  local row = drawing.rows[(square - 1) // drawing.size + 1]
  return row and row.cells[square]
end

return Grid

-- Reads the text of each square in the drawings of the board.
local Frame = require("read.frame")
local list = require("referee.list")
local locate = require("read.locate")
local text = require("referee.text")

---What one drawing cannot tell. `learn` finds it by trying.
---@class Style
---@field above? integer How many lines of a cell stand above its number. Without it, a ruled line decides.
---@field lead? integer As in a Frame.
---@field cutters? table<integer, Cutter> By size, those with bars, which serve for the next game too.

---How the lines of a grid are cut into cells.
---@alias Cutter { frame: Frame, filler: table<string, string>, cleaned: fun(raw: string): string }

---@alias Row { cells: table<integer, string>, crooked?: string, torn: integer } Drawings that have it alike share it.

---@class Drawing
---@field size integer
---@field rows Row[] From the row of square 1 on.
---@field first integer Its first line on the screen.
---@field last integer
---@field height integer Lines a row.
---@field pitch? integer The width of a cell, where no bars show it.
---@field lacks? integer The first square of a row that is not drawn.
---@field extra_row boolean The numbers go on past the last square.
---@field crooked? string A line that is out of line.

---Reads the drawings of one game.
---@class Grid
---@field private style Style
---@field private size? integer
---@field private cutter? Cutter
---@field private block? Block Where the last drawing stood.
---@field private numbered table<string, integer> The row that each line has been seen to number.
---@field private rows table<string, Row>
local Grid = {}
Grid.__index = Grid

---The text of a square that is not drawn.
Grid.UNDRAWN = "?"

---@param style Style
---@param size? integer The size that was asked for.
---@return Grid
function Grid.new(style, size)
  style.cutters = style.cutters or {}
  return setmetatable({ style = style, size = size, cutter = style.cutters[size], rows = {}, numbered = {} }, Grid)
end

---@param frame Frame
---@param filler table<string, string> Signs that are part of the frame, each with a space to stand for it.
---@return Cutter
local function cutter_of(frame, filler)
  local cleaned = text.remembering(
    function(raw) return Frame.restored(text.trim((raw:gsub("[^%w ]", filler):gsub("  +", " ")))) end
  )
  return { frame = frame, filler = filler, cleaned = cleaned }
end

---@private
---@param parts string[] The row's lines, from the top.
---@param numbered string The one with its numbers.
---@param index integer From 0.
---@return Row
function Grid:cut_row(parts, numbered, index)
  local frame, filler, cleaned = self.cutter.frame, self.cutter.filler, self.cutter.cleaned
  local row, texts = { cells = {}, torn = 0 }, {}
  local function is_ink(sign) return sign ~= "" and sign ~= " " and not filler[sign] end
  for _, line in ipairs(parts) do
    local cells, is_straight = frame:cut(Frame.flat(line), line == numbered and index or nil)
    -- Terminals disagree on the width of a picture that is made of several characters.
    if not is_straight and not line:find("\u{FE0F}") and not line:find("\u{200D}") then row.crooked = line end
    for place = 1, #cells do
      local cell = cells[place]
      texts[place] = texts[place] and texts[place] .. " " .. cell or cell
      if frame.pitch and place > 1 and cells[place - 1]:byte(-1) ~= 32 then
        row.torn = row.torn + (is_ink(cell:sub(1, 1)) and is_ink(cells[place - 1]:sub(-1)) and 1 or 0)
      end
    end
  end
  local size, rises = frame.size, frame.rises[index % 2]
  for along = 1, size do
    row.cells[index * size + along] =
      cleaned(texts[rises and along or size + 1 - along] or parts[1] and "" or Grid.UNDRAWN)
  end
  if parts[1] then self.numbered[numbered] = index end
  return row
end

---The lines of a row. What stands where an outermost row has nothing to show is no part of the grid.
---@private
---@param lines string[]
---@param block Block
---@param index integer From 0.
---@param above integer
---@return integer[] places
function Grid:lines_of(lines, block, index, above)
  local at, bars = block.origin + block.step * index, self.cutter.frame.bars
  if locate.is_left_out(lines, block, index) then return {} end
  local inwards = index == 0 and block.step or index == block.size - 1 and -block.step
  return list.filter(list.range(at - above, at - above + math.abs(block.step) - 1), function(place)
    local line = lines[place]
    if place == at or not line then return line end
    if not bars and locate.is_rule(line) then return false end
    if not inwards or bars and line:find("[|\226]") then return true end
    local is_like_inner = #line > 4 * block.size and #line == #(lines[place + inwards] or "")
    return is_like_inner or not line:find("%l%l%l+[ :]+%w") and not line:find(" = ")
  end)
end

---@private
---@param lines string[]
---@param block Block
---@return Drawing
function Grid:cut(lines, block)
  local size, height, frame = block.size, math.abs(block.step), self.cutter.frame
  local above, rule = 0, nil
  for up = 1, height - 1 do
    local line = lines[block.origin + 2 * block.step - up]
    if not rule and locate.is_rule(line) then
      above, rule = up - 1, line
    end
  end
  above = math.min(self.style.above or above, height - 1)
  local top, bottom = locate.span(block)
  local drawing = { size = size, rows = {}, first = top + height, last = bottom - height, height = height }
  for index = 0, size - 1 do
    local at, is_outer = block.origin + block.step * index, index == 0 or index == size - 1
    local key = not is_outer and table.concat(lines, "\n", at - above, at - above + height - 1)
    if not self.rows[key] then
      local places = self:lines_of(lines, block, index, above)
      local parts = list.map(places, function(place) return lines[place] end)
      key = key or index .. table.concat(parts, "\n")
      self.rows[key] = self.rows[key] or self:cut_row(parts, lines[at] or "", index)
      drawing.first, drawing.last =
        math.min(drawing.first, places[1] or #lines), math.max(drawing.last, places[#places] or 1)
      drawing.lacks = drawing.lacks or not parts[1] and index * size + 1 or nil
    end
    drawing.rows[index + 1], drawing.crooked = self.rows[key], drawing.crooked or self.rows[key].crooked
  end
  local width = frame.bars and frame.bars[#frame.bars]
  if rule and width and math.abs(#Frame.flat(rule) - width) > 1.5 * width / size then drawing.crooked = rule end
  drawing.pitch, drawing.extra_row = frame.pitch, locate.has_extra_row(lines, block)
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
    function(row) return Frame.flat(lines[block.origin + block.step * row] or "") end
  )
  local frame, old = Frame.fit(flats, self.style.lead or 0), self.cutter and self.cutter.frame
  local function where(of) return table.concat(of.bars or { of.anchor, of.pitch }, " ") end
  if not frame or old and old.size == frame.size and where(old) == where(frame) then return nil end
  self.cutter, self.rows = cutter_of(frame, {}), {}
  local signs, filler = {}, {}
  for _, row in ipairs(self:cut(lines, block).rows) do
    for _, cell in next, row.cells do
      local own = {}
      for sign in Frame.flat(cell):gmatch("[^%w ]") do
        signs[sign], own[sign] = (signs[sign] or 0) + (own[sign] and 0 or 1), true
        filler[sign] = signs[sign] > 0.8 * block.size ^ 2 and " " or nil
      end
    end
  end
  if next(filler) then
    self.cutter, self.rows = cutter_of(frame, filler), {}
  end
  self.style.cutters[block.size] = frame.bars and self.cutter
  return self:cut(lines, block)
end

---Most lines of a drawing were in the one before, which saves searching for it.
---@private
---@param lines string[]
---@param from integer
---@return Block?
function Grid:recall(lines, from)
  local numbered, last = self.numbered, self.block
  for at = from, last and #lines or 0 do
    if last and numbered[lines[at]] then
      local block, known = { origin = at - last.step * numbered[lines[at]], step = last.step, size = last.size }, 0
      for row = 0, last.size - 1 do
        known = known + (numbered[lines[block.origin + last.step * row]] == row and 1 or 0)
      end
      local top, bottom = locate.span(block)
      return known > last.size / 2 and top >= from and bottom <= #lines and block or nil
    end
  end
end

---@param lines string[]
---@return Drawing[]
function Grid:drawings(lines)
  local drawings, from = {}, 1
  while true do
    local block = self:recall(lines, from) or locate.grid(lines, from, self.size)
    local drawing = block and self.cutter and self.cutter.frame.size == block.size and self:cut(lines, block)
    -- All the cells may have grown together, which is still a straight grid.
    drawing = block and (not drawing or drawing.crooked) and self:fit(lines, block) or drawing
    if not drawing then return drawings end
    drawings[#drawings + 1], self.block, self.size, from = drawing, block, drawing.size, drawing.last + 1
  end
end

---@param drawing Drawing
---@param square integer
---@return string? text Nothing, for a square that is not on the board.
function Grid.cell(drawing, square)
  local row = drawing.rows[(square - 1) // drawing.size + 1]
  return row and row.cells[square]
end

return Grid

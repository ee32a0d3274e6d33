-- Finds the drawings of the board in a reply, and reads the text of each square.

local Frame = require("read.frame")
local line = require("read.line")

---@class Style what a drawing alone cannot tell
---@field above integer how many lines of a cell stand above its number, where no border shows it
---@field lead number see Frame:cut_at_pitch

---@class Row shared by all the drawings in which it looks the same
---@field cells table<integer, string> by square
---@field first integer its lowest square
---@field crooked? string a line of it that does not line up
---@field guessed? boolean some of its text may be in the wrong cell

---@class Drawing
---@field size integer
---@field rows Row[] from the row of square 1 on
---@field first integer its first line in the reply
---@field last integer its last line
---@field height integer lines a row
---@field bordered boolean
---@field ruled boolean borders part the rows
---@field extra_row boolean
---@field crooked? string
---@field guessed? boolean

---@class Reader reads the drawings of one game
---@field style Style
---@field sizes integer[] the sizes to look for
---@field frame? Frame
---@field rows table the rows read so far, by each of their lines in turn and then by index
local Reader = {}
Reader.__index = Reader

local SIZES = { 10, 8, 12, 9, 11, 7, 6, 5, 13, 14, 15, 16, 20 }
local TALLEST_ROW = 6
local CLEAR_ROW = 2.5

---@param style Style
---@param expected? integer the size that was asked for
---@return Reader
function Reader.new(style, expected)
  return setmetatable({ style = style, sizes = { expected or SIZES[1], table.unpack(SIZES) }, rows = {} }, Reader)
end

---@class Block where the lines with the rows' numbers are
---@field origin integer the line of row 0
---@field step integer from one row's line to the next's
---@field size integer
---@field numbered Line[] those that clearly show their row

---@param lines Line[]
---@param origin integer
---@param step integer
---@param size integer
---@return Block?
local function block_at(lines, origin, step, size)
  local numbered = {}
  for row = 0, size - 1 do
    local parsed = lines[origin + step * row]
    if not parsed or #parsed.words == 0 then
      return nil
    end
    local run = line.run(parsed, size)
    if run and run.row == row and #run.numbers >= 2 then
      numbered[#numbered + 1] = parsed
    end
  end
  return #numbered >= 0.6 * size and { origin = origin, step = step, size = size, numbered = numbered } or nil
end

---Any two clear rows say where all the others must be.
---@param lines Line[]
---@param from integer
---@param size integer
---@return Block?
local function next_block(lines, from, size)
  local clear = {}
  for at = from, #lines do
    local run = #lines[at].numbers >= 3 and line.run(lines[at], size)
    if run and run.weight >= CLEAR_ROW then
      for i = #clear, math.max(1, #clear - 2), -1 do
        local apart, rows = at - clear[i].at, run.row - clear[i].row
        if rows ~= 0 and apart % rows == 0 and apart // math.abs(rows) <= TALLEST_ROW then
          local step = apart // rows
          local origin = at - step * run.row
          local block = math.min(origin, origin + step * (size - 1)) >= from and block_at(lines, origin, step, size)
          if block then
            return block
          end
        end
      end
      clear[#clear + 1] = { at = at, row = run.row }
    end
  end
end

---@param lines Line[]
---@param block Block
---@return integer above
---@return boolean ruled
function Reader:lines_above(lines, block)
  local height, inner = math.abs(block.step), block.origin + block.step * 2
  for up = 1, height - 1 do
    if lines[inner - up].rule then
      return up - 1, true
    end
  end
  return math.min(self.style.above, height - 1), false
end

---Whether a line is a sentence that stands where the outermost row has nothing to show.
---@param lines Line[]
---@param block Block
---@param row integer
---@param offset integer from the row's numbers
---@return boolean
local function is_outside(lines, block, row, offset)
  if row > 0 and row < block.size - 1 then
    return false
  end
  local text = lines[block.origin + block.step * row + offset].text
  for inner = 1, block.size - 2 do
    if #lines[block.origin + block.step * inner + offset].words > 0 then
      return text:find("%l%l+ %l%l+") ~= nil
    end
  end
  return (text:find("%a%a%a%a") or text:find("[:=] ")) ~= nil
end

---@param parts Line[] the lines of the row, from the top
---@param numbered Line the one with its numbers
---@param index integer
---@return Row
function Reader:cut_row(parts, numbered, index)
  local frame, row = self.frame, { cells = {}, first = index * self.frame.size + 1 }
  local run = line.run(numbered, frame.size)
  local texts = {}
  for _, parsed in ipairs(parts) do
    local numbers = parsed == numbered and run and run.row == index and run.numbers or {}
    local cells, aligned, guessed = frame:cut(parsed, numbers, self.style.lead)
    row.guessed = row.guessed or guessed
    row.crooked = row.crooked or (not aligned and parsed.text or nil)
    for place = 1, frame.size do
      texts[place] = texts[place] and cells[place] and texts[place] .. " " .. cells[place]
        or texts[place]
        or cells[place]
    end
  end
  for square = row.first, row.first + frame.size - 1 do
    row.cells[square] = texts[frame:place(square) + 1] or ""
  end
  return row
end

---@param lines Line[]
---@param block Block
---@return boolean more the numbers go on past the last square, in one more row
local function has_extra_row(lines, block)
  local beyond, last, count = lines[block.origin + block.step * block.size], block.size * block.size, 0
  for _, number in ipairs(beyond and beyond.numbers or {}) do
    count = count + (number.value > last and number.value <= last + block.size and 1 or 0)
  end
  return count >= 0.8 * block.size
end

---@param lines Line[]
---@param block Block
---@return Drawing
function Reader:cut(lines, block)
  local height = math.abs(block.step)
  local above, ruled = self:lines_above(lines, block)
  local drawing = {
    size = block.size,
    rows = {},
    first = block.origin,
    last = block.origin,
    height = height,
    ruled = ruled,
    extra_row = has_extra_row(lines, block),
    bordered = self.frame.bars ~= nil,
  }
  for index = 0, block.size - 1 do
    local at, parts, known = block.origin + block.step * index, {}, self.rows
    for offset = -above, height - 1 - above do
      local parsed = lines[at + offset]
      local inside = parsed
        and (
          offset == 0
          or drawing.bordered and #parsed.bars >= block.size - 1
          or not drawing.bordered and not is_outside(lines, block, index, offset)
        )
      if inside and not parsed.rule then
        known[parsed.text] = known[parsed.text] or {}
        parts[#parts + 1], known = parsed, known[parsed.text]
        drawing.first, drawing.last = math.min(drawing.first, at + offset), math.max(drawing.last, at + offset)
      end
    end
    local row = known[index] or self:cut_row(parts, lines[at], index)
    known[index], drawing.rows[index + 1] = row, row
    drawing.crooked, drawing.guessed = drawing.crooked or row.crooked, drawing.guessed or row.guessed
  end
  return drawing
end

---@param lines Line[]
---@param block Block
---@return Drawing?
function Reader:read(lines, block)
  local drawing = self.frame and self:cut(lines, block)
  if drawing and not drawing.crooked then
    return drawing
  end
  -- All the cells may have grown together, which is still a straight grid.
  local frame, old = Frame.fit(block.numbered, block.size), self.frame
  if
    not frame
    or (
      old
      and frame.pitch == old.pitch
      and frame.anchor == old.anchor
      and table.concat(frame.bars or {}, " ") == table.concat(old.bars or {}, " ")
    )
  then
    return drawing
  end
  self.frame, self.rows, self.sizes = frame, {}, { block.size }
  return self:cut(lines, block)
end

---@param texts string[] the lines of a reply
---@return Drawing[]
function Reader:drawings(texts)
  local lines, drawings, numbered = {}, {}, 0
  for at = 1, #texts do
    lines[at] = line.parse(texts[at])
    numbered = numbered + (#lines[at].numbers >= 3 and 1 or 0)
  end
  for _, size in ipairs(numbered >= 3 and self.sizes or {}) do
    local block = next_block(lines, 1, size)
    while block do
      local drawing = self:read(lines, block)
      drawings[#drawings + 1] = drawing
      block = drawing and next_block(lines, drawing.last + 1, size)
    end
    if #drawings > 0 then
      break
    end
  end
  return drawings
end

return Reader

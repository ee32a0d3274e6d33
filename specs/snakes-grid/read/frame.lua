-- Where the cells of a grid lie across the screen: between upright borders, or at an even pitch.

local Tally = require("tally")
local line = require("read.line")

---@class Frame
---@field size integer
---@field steps table<integer, integer> for even (0) and odd (1) rows: 1 if the numbers rise to the right
---@field bars? integer[] the columns of the borders, where there are any
---@field first_gap? integer how many borders stand left of the first cell
---@field stride? integer how many borders stand between two cells
---@field pitch? integer without borders: the width of a cell
---@field anchor? integer without borders: where a two-digit number ends in the first cell
local Frame = {}
Frame.__index = Frame

---@param bars integer[]
---@param column integer
---@return integer
local function bars_before(bars, column)
  local count = 0
  while bars[count + 1] and bars[count + 1] < column do
    count = count + 1
  end
  return count
end

---@param square integer
---@return integer place from 0, at the left
function Frame:place(square)
  local along = (square - 1) % self.size
  return self.steps[(square - 1) // self.size % 2] == 1 and along or self.size - 1 - along
end

---@param lines Line[]
---@param size integer
---@return table<integer, integer>
local function directions(lines, size)
  local votes = { [0] = 0, 0 }
  for _, parsed in ipairs(lines) do
    local run = line.run(parsed, size)
    votes[run.row % 2] = votes[run.row % 2] + run.step * (#run.numbers - 1)
  end
  return { [0] = votes[0] < 0 and -1 or 1, votes[1] < 0 and -1 or 1 }
end

---@param lines Line[]
---@return boolean fits
function Frame:fit_borders(lines)
  local patterns, example, bordered = Tally.new(), {}, 0
  for _, parsed in ipairs(lines) do
    if #parsed.bars >= self.size - 1 then
      local pattern = table.concat(parsed.bars, " ")
      -- A ladder may be drawn with bars too, so the lines with the fewest show the true borders.
      patterns:add(pattern, 0.125 ^ math.min(#parsed.bars - self.size, 100))
      example[pattern], bordered = parsed, bordered + 1
    end
  end
  if bordered * 2 <= #lines then
    return false
  end
  local model = example[patterns:best()]
  self.bars, self.stride = model.bars, #model.bars >= 2 * self.size - 2 and 2 or 1
  local gaps = Tally.new()
  for _, number in ipairs(line.run(model, self.size).numbers) do
    gaps:add(bars_before(self.bars, number.from) - self.stride * self:place(number.value))
  end
  self.first_gap = gaps:best()
  return true
end

---@param lines Line[]
---@return boolean fits
function Frame:fit_pitch(lines)
  local pitches, anchors, two_digits = Tally.new(), Tally.new(), {}
  for _, parsed in ipairs(lines) do
    local previous
    for _, number in ipairs(line.run(parsed, self.size).numbers) do
      if previous and math.abs(number.value - previous.value) == 1 then
        pitches:add(number.to - previous.to)
      end
      if number.value >= 10 and number.value < 100 then
        two_digits[#two_digits + 1] = number
      end
      previous = number
    end
  end
  self.pitch = pitches:best()
  for _, number in ipairs(self.pitch and two_digits or {}) do
    anchors:add(number.to - self.pitch * self:place(number.value))
  end
  self.anchor = anchors:best()
  return self.anchor ~= nil and self.pitch >= 2
end

---@param lines Line[] those that hold the numbers of a row
---@param size integer
---@return Frame?
function Frame.fit(lines, size)
  local frame = setmetatable({ size = size, steps = directions(lines, size) }, Frame)
  return (frame:fit_borders(lines) or frame:fit_pitch(lines)) and frame or nil
end

---@param parsed Line
---@return string[] cells by place, from 1
---@return boolean aligned
function Frame:cut_at_borders(parsed)
  local own, aligned, cells = {}, true, {}
  for _, column in ipairs(parsed.bars) do
    own[column] = true
  end
  for _, column in ipairs(self.bars) do
    aligned = aligned and own[column] or false
  end
  if not aligned and #parsed.bars < self.size - 1 then
    return cells, true
  end
  local bars = aligned and self.bars or parsed.bars
  for _, word in ipairs(parsed.words) do
    local place = (bars_before(bars, word.from) - self.first_gap) // self.stride + 1
    cells[place] = cells[place] and cells[place] .. " " .. word.text or word.text
  end
  return cells, aligned
end

---A mark may push its own number aside within the cell, so only numbers between plain neighbours count.
---@param parsed Line
---@param numbers Number[]
---@return boolean
function Frame:numbers_line_up(parsed, numbers)
  for i, number in ipairs(numbers) do
    local place, left, right = self:place(number.value), numbers[i - 1], numbers[i + 1]
    local plain_left = left and left.alone and left.word == number.word - 1
    local plain_right = right and right.alone and right.word == number.word + 1
    local at_the_end = place == self.size - 1 and number.word == #parsed.words
    if number.alone and plain_left and (plain_right or at_the_end) and self:place(left.value) == place - 1 then
      local anchor = self.anchor + self.pitch * place
      if number.to ~= anchor and number.from ~= anchor - 1 then
        return false
      end
    end
  end
  return true
end

---@param parsed Line
---@param numbers Number[]
---@return boolean
function Frame:has_a_word_a_cell(parsed, numbers)
  for _, number in ipairs(numbers) do
    if number.alone and number.word ~= self:place(number.value) + 1 then
      return false
    end
  end
  return #parsed.words == self.size
end

---Where the numbers of a line end, or would end. A crooked line is followed by its own numbers.
---@param numbers Number[] none for a line that is straight
---@return integer[] by place, from 1
function Frame:anchors(numbers)
  local anchors = {}
  for _, number in ipairs(numbers) do
    anchors[self:place(number.value) + 1] = number.to
  end
  for place = 1, self.size do
    anchors[place] = anchors[place] or (place == 1 and self.anchor or anchors[place - 1] + self.pitch)
  end
  return anchors
end

---@param parsed Line
---@param numbers Number[] the row's numbers, if this line holds them
---@param lead number from 0 to 1: how much of the space between two numbers belongs to the second
---@return string[] cells by place, from 1
---@return boolean aligned
---@return boolean? guessed the line is crooked, and a word may have been put in the wrong cell
function Frame:cut_at_pitch(parsed, numbers, lead)
  local aligned, cells = self:numbers_line_up(parsed, numbers), {}
  if self:has_a_word_a_cell(parsed, numbers) then
    for place, word in ipairs(parsed.words) do
      cells[place] = word.text
    end
    return cells, aligned
  end
  local anchors = self:anchors(aligned and {} or numbers)
  local before = 1 + math.floor(lead * (self.pitch - 2))
  ---@param column number
  ---@return integer
  local function place_of(column)
    local place = 1
    while place < self.size and column >= anchors[place + 1] - before do
      place = place + 1
    end
    local inside = column > anchors[1] - self.pitch and column < anchors[self.size] + self.pitch - 1
    return inside and place or 0
  end
  ---@param place integer
  ---@param text string
  local function put(place, text)
    cells[place] = cells[place] and cells[place] .. " " .. text or text
  end
  for _, word in ipairs(parsed.words) do
    local first, last = place_of(word.from), place_of(word.to)
    if first == last or first == 0 or last == 0 or #word.text ~= word.to - word.from + 1 then
      put(first == last and first or place_of((word.from + word.to) / 2), word.text)
    elseif word.from > anchors[first] or word.to < anchors[last] - 1 then
      put(word.from > anchors[first] and word.to >= anchors[last] - 1 and last or first, word.text)
    else
      -- Full cells have run together.
      for place = first, last do
        local from = place == first and word.from or anchors[place] - before
        local to = place == last and word.to or anchors[place + 1] - before - 1
        put(place, word.text:sub(from - word.from + 1, math.max(0, to - word.from + 1)))
      end
    end
  end
  return cells, aligned, not aligned
end

---@param parsed Line
---@param numbers Number[]
---@param lead number
---@return string[] cells by place, from 1; empty ones are missing
---@return boolean aligned
---@return boolean? guessed
function Frame:cut(parsed, numbers, lead)
  if self.bars then
    return self:cut_at_borders(parsed)
  end
  return self:cut_at_pitch(parsed, numbers, lead)
end

return Frame

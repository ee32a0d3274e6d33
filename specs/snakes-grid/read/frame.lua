-- Where the cells of a grid lie across the screen: between upright bars, or at an even pitch.
local list = require("referee.list")
local text = require("referee.text")

---@class Frame
---@field size integer
---@field rises table<integer, boolean> For even (0) and odd (1) rows: whether the numbers rise to the right.
---@field bars? integer[] The columns of the bars, where there are any.
---@field skip? integer How many bars stand left of the first cell.
---@field stride? integer How many bars stand between two cells.
---@field pitch? integer Without bars: the width of a cell.
---@field anchor? integer Without bars: where a number of two digits ends in the first cell.
---@field lead? integer Without bars: how many columns of a cell stand before such a number.
---@field edge? string Without bars: a sign that stands before every line.
local Frame = {}
Frame.__index = Frame

---@alias Spot { value: integer, from: integer, to: integer, is_alone: boolean } A square's number, and its columns.

local originals, coded = { ["\1"] = "" }, 0
local codes = setmetatable({ ["│"] = "|", ["┃"] = "|", ["║"] = "|" }, {
  __index = function(known, sign)
    coded = math.min(coded + 1, 127)
    local byte, width = string.char(128 + coded), columns(sign)
    originals[byte], known[sign] = sign, width == 0 and "" or byte .. ("\1"):rep(width - 1)
    return known[sign]
  end,
})

---A line with one byte for each column of the screen.
---@type fun(line: string): string
Frame.flat = text.remembering(function(line)
  local flat, added = line:gsub("[\194-\244][\128-\191]*", codes), 0
  return (
    flat:gsub("()\t", function(at)
      local width = 8 - (at + added - 1) % 8
      added = added + width - 1
      return (" "):rep(width)
    end)
  )
end)

---@param flat string
---@return string
function Frame.restored(flat) return (flat:gsub("[\1\128-\255]", originals)) end

---@param flat string
---@return integer[]
local function bars_in(flat)
  local bars = {}
  for column in flat:gmatch("()|") do
    bars[#bars + 1] = column
  end
  return bars
end

---The numbers that a line shows, without those that are a label, as in `P1`, or that come twice.
---@type fun(flat: string): Spot[]
local numbers_in = text.remembering(function(flat)
  local spots, times = {}, {}
  for before, from, digits, after in flat:gmatch("(%a?)()(%d+)()") do
    if before == "" and #digits < 4 then
      local value = tonumber(digits) or 0
      spots[#spots + 1] = { value = value, from = from, to = after - 1, is_alone = not flat:find("^%a", after) }
      times[value] = (times[value] or 0) + 1
    end
  end
  return list.filter(spots, function(spot) return times[spot.value] == 1 end)
end)

---@param flat string
---@param row integer From 0.
---@param size integer
---@return Spot[] spots Those of the row's squares.
local function spots_in(flat, row, size)
  return list.filter(numbers_in(flat), function(spot) return (spot.value - 1) // size == row end)
end

---@param square integer
---@return integer place From 0, at the left.
function Frame:place(square)
  local along = (square - 1) % self.size
  return self.rises[(square - 1) // self.size % 2] and along or self.size - 1 - along
end

---@private
---@param flats string[]
---@param spots Spot[][]
---@return boolean fits
function Frame:fit_bars(flats, spots)
  local all = list.map(flats, bars_in)
  local barred = list.filter(all, function(bars) return #bars >= self.size - 1 end)
  if #barred < 0.8 * #flats then return false end
  -- A ladder may be drawn with bars too, so the lines with the fewest show the true ones.
  local fewest = #list.best(barred, function(bars) return -#bars end)
  local usual = list.map(barred, function(bars) return #bars == fewest and table.concat(bars, " ") or nil end)
  self.bars, self.stride = text.numbers(list.commonest(usual) or ""), fewest >= 2 * self.size - 2 and 2 or 1
  self.skip = list.commonest(list.flat(all, function(bars, row)
    return list.map(#bars == fewest and spots[row] or {}, function(spot)
      return list.count(bars, function(bar) return bar < spot.from end) - self.stride * self:place(spot.value)
    end)
  end))
  -- Where more than space stands between one cell and the next, the bars are inside the cells.
  local function has_gap_filled(flat)
    local left = self.skip + 1
    return self.bars[left + 1] and flat:sub(self.bars[left] + 1, self.bars[left + 1] - 1):find("%S")
  end
  return self.skip ~= nil
    and (self.stride == 1 or fewest <= 2 * self.size + 2 and self.skip > 0 and not list.find(flats, has_gap_filled))
end

---@private
---@param flats string[]
---@param spots Spot[][]
---@return boolean fits
function Frame:fit_pitch(flats, spots)
  local all = list.joined(table.unpack(spots))
  -- A mark may push its number aside, so the numbers that stand alone show best where the cells are.
  local alone = list.filter(all, function(spot) return spot.is_alone end)
  all = #alone > 2 * self.size and alone or all
  local pitch = list.commonest(list.map(all, function(spot, index)
    local left = all[index - 1]
    return left and math.abs(left.value - spot.value) == 1 and spot.to > left.to and spot.to - left.to or nil
  end))
  self.anchor = list.commonest(
    list.map(
      pitch and all or {},
      function(spot) return #tostring(spot.value) == 2 and spot.to - pitch * self:place(spot.value) or nil end
    )
  )
  local edge = flats[1]:match("^%s*[^%s%w]")
  self.edge = edge and list.all(flats, function(flat) return flat:sub(1, #edge) == edge end) and edge or nil
  self.bars, self.pitch, self.lead = nil, pitch, math.min(self.lead, (pitch or 2) - 2)
  return self.anchor ~= nil
end

---@param flats string[] The lines with the numbers, from the row of square 1 on.
---@param lead integer
---@return Frame?
function Frame.fit(flats, lead)
  local size, votes = #flats, { [0] = 0, 0 }
  local spots = list.map(flats, function(flat, index) return spots_in(flat, index - 1, size) end)
  for index, own in ipairs(spots) do
    for at = 2, #own do
      votes[(index - 1) % 2] = votes[(index - 1) % 2] + (own[at].value > own[at - 1].value and 1 or -1)
    end
  end
  local frame = setmetatable({ size = size, lead = lead, rises = { [0] = votes[0] >= 0, votes[1] >= 0 } }, Frame)
  return (frame:fit_bars(flats, spots) or frame:fit_pitch(flats, spots)) and frame or nil
end

---@private
---@param flat string
---@return string[] cells
---@return boolean is_straight
function Frame:cut_at_bars(flat)
  local is_straight = true
  for _, column in ipairs(self.bars) do
    is_straight = is_straight and flat:byte(column) == 124
  end
  local bars, cells = is_straight and self.bars or bars_in(flat), {}
  if #bars < self.size - 1 then return cells, true end
  for place = 0, self.size - 1 do
    local left = self.skip + self.stride * place
    cells[place + 1] = flat:sub((bars[left] or (left < 1 and 0 or #flat)) + 1, (bars[left + 1] or #flat + 1) - 1)
  end
  return cells, is_straight
end

---A mark may push a number aside within its cell, so only a number that is alone there must stand in line.
---@private
---@param flat string
---@param spots Spot[]
---@return string[] cells
---@return boolean is_straight
function Frame:cut_at_pitch(flat, spots)
  local pitch, lead, own, is_straight = self.pitch or 0, self.lead, {}, true
  for _, spot in ipairs(spots) do
    local place = self:place(spot.value)
    local anchor = self.anchor + pitch * place
    if spot.to ~= anchor and spot.from ~= anchor - 1 then
      local start = anchor - 1 - lead
      local rest = flat:sub(math.max(start, 1), spot.from - 1) .. flat:sub(spot.to + 1, start + pitch - 1)
      is_straight = is_straight and rest:find("%S") ~= nil
    end
    own[place + 1] = spot.to - 1 - lead
  end
  local cells, first = {}, self.edge and #self.edge + 1 or 1
  local start = not is_straight and own[1] or self.anchor - 1 - lead
  for place = 1, self.size do
    local following = not is_straight and own[place + 1] or start + pitch
    cells[place], start = flat:sub(start > first and start or first, following > 0 and following - 1 or 0), following
  end
  return cells, is_straight
end

---@param flat string
---@param row? integer The row whose numbers are on this line, if any are.
---@return string[] cells From the left. There are none in a line that lacks the bars.
---@return boolean is_straight
function Frame:cut(flat, row)
  if self.bars then return self:cut_at_bars(flat) end
  if self.edge and flat:sub(-1) == self.edge:sub(-1) then flat = flat:sub(1, -2) end
  return self:cut_at_pitch(flat, row and spots_in(flat, row, self.size) or {})
end

return Frame

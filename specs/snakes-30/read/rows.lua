-- Gathers the numbers around each roll of the die, so that a turn may spread over several lines.
local Line = require("read.line")
local Recap = require("referee.recap")
local list = require("referee.list")
local names = require("read.names")

---@class Row
---@field line Line The line with the anchor.
---@field values table<string, integer|string> By column: a side and a key. The sides are `=` for this line, `<` and
---`>` for lines above and below, and `^` for those that closed the turn before. A type's key starts with `T:`.
---@field columns string[] In the order printed.

---Reads one game, reply by reply.
---@class Rows
---@field style Style
---@field private recap Recap
---@field private carried Line[]
---@field private parting table
---@field private has_begun? boolean
local Rows = {}
Rows.__index = Rows

---@class Style
---@field keys "fine"|"coarse"
---@field glued? boolean The fields run together.
---@field names? table<string, string> The words that stand for the players' numbers.

local MOST_LINES, REACH = 3000, 10

---@param style Style
---@param habit table As for `Recap.new`.
---@return Rows
function Rows.new(style, habit)
  return setmetatable({ style = style, recap = Recap.new(habit), carried = {}, parting = { count = 0 } }, Rows)
end

---The lines of a reply that could be part of a turn.
---@param reply string[]
---@return Line[]
function Rows:lines(reply)
  local lines, style = {}, self.style
  for index = 1, math.min(#reply, MOST_LINES) do
    local line = style.glued and Line.parted(reply[index], self.parting) or Line.of(reply[index])
    if line.numbers[1] or line.kind then lines[#lines + 1] = line end
  end
  lines = #lines < 2 and lines or list.filter(lines, function(_, index) return not Line.is_drawn(lines, index) end)
  return style.names and list.map(lines, function(line) return names.replaced(line.text, style.names) end) or lines
end

---Leaves out what only repeats an earlier turn. A line with few numbers is too often the same by chance.
---@generic T: { line: Line }
---@param found T[]
---@param expected integer How many turns the input usually plays.
---@return T[]
function Rows:fresh(found, expected)
  local first = found[1] --[[@as { line: Line }?]]
  if not first or #first.line.numbers < 3 then return found end
  local keys = list.map(found, function(row) return table.concat(row.line.numbers, " ") end)
  -- A game that plays itself has no earlier turns to repeat.
  local least = not self.has_begun and #keys > 4 and #keys or expected
  self.has_begun = true
  return list.map(self.recap:new_among(keys, least), function(index) return found[index] end)
end

---@param row Row
---@param side string
---@param lines Line[]
---@param keys string
local function add(row, side, lines, keys)
  local function put(column, value)
    -- Two lines alike are two columns, as in a list of the players.
    while row.values[column] do
      column = column .. "'"
    end
    row.values[column], row.columns[#row.columns + 1] = value, column
  end
  for _, line in ipairs(lines) do
    for index, key in ipairs(line.keys[keys]) do
      put(side .. key, line.numbers[index])
    end
    if line.kind and side ~= "^" then put(side .. "T:" .. (side == "=" and "" or line.shape:sub(1, 8)), line.kind) end
  end
end

---@param lines Line[] One reply's.
---@param anchor string The key of a number that each turn has once.
---@return Row[]
function Rows:around(lines, anchor)
  local keys = self.style.keys
  local places = list.map(lines, function(line, place) return list.has(line.keys[keys], anchor) and place or nil end)
  if #places == 0 then
    self.carried = self.carried[1] and self.carried or list.slice(lines, #lines - REACH)
    return {}
  end
  -- A later turn of the same reply begins with lines like those that the first began with.
  local starts, lead = { math.max(1, places[1] - REACH) }, list.slice(lines, places[1] - REACH, places[1] - 1)
  for index = 2, #places do
    local left, first = list.tally(list.map(lead, function(line) return line.shape end)), places[index]
    while first - 1 > places[index - 1] and (left[lines[first - 1].shape] or 0) > 0 do
      first = first - 1
      left[lines[first].shape] = left[lines[first].shape] - 1
    end
    starts[index] = first
  end
  return list.map(places, function(place, index)
    local row = { line = lines[place], values = {}, columns = {} }
    local below = list.slice(lines, place + 1, math.min(place + REACH, (starts[index + 1] or #lines + 1) - 1))
    add(row, "^", self.carried, keys)
    add(row, "<", list.slice(lines, starts[index], place - 1), keys)
    add(row, "=", { row.line }, keys)
    add(row, ">", below, keys)
    self.carried = below
    return row
  end)
end

return Rows

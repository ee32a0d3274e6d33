-- Gathers the numbers around each roll of the die, so that a turn may spread over several lines.
local messages = require("read.messages")
local tokens = require("read.tokens")

local rows = {}

---@class Row
---@field line Line the line with the die
---@field die integer
---@field values table<string, integer> by column: "=", "<" or ">" for this line, one above or one below, and a key
---@field columns string[] in the order printed
---@field kind string?

local MOST_LINES = 3000
local MOST_NUMBERS = 9
local REACH = 8

---The lines of a reply that could be part of a turn.
---@param reply string[]
---@param glued boolean
---@return Line[]
function rows.lines(reply, glued)
  local lines = {}
  for index = 1, math.min(#reply, MOST_LINES) do
    local line = tokens.line(messages.after_menu(reply[index]), glued)
    if #line.numbers <= MOST_NUMBERS and (#line.numbers > 0 or line.kind) then lines[#lines + 1] = line end
  end
  return lines
end

---@param row Row
---@param side string
---@param line Line
local function add(row, side, line)
  for index, key in ipairs(line.keys) do
    local column = side .. key
    if not row.values[column] then row.columns[#row.columns + 1] = column end
    -- Of two lines alike, the one nearer to the die belongs to this turn.
    if side == "<" or not row.values[column] then row.values[column] = line.numbers[index] end
  end
  if side ~= "<" then row.kind = row.kind or line.kind end
end

---@param lines Line[]
---@param die string the key of the die
---@param alone boolean whether a turn is one line
---@return Row[]
function rows.around(lines, die, alone)
  local found, places = {}, {}
  for place, line in ipairs(lines) do
    for index, key in ipairs(line.keys) do
      if key == die then
        places[#places + 1] = place
        found[#places] = { line = line, die = line.numbers[index], values = {}, columns = {} }
      end
    end
  end
  local reach = alone and 0 or REACH
  for index, place in ipairs(places) do
    local first = math.max(place - reach, (places[index - 1] or 0) + 1)
    local last = math.min(place + reach, (places[index + 1] or #lines + 1) - 1)
    for near = first, last do
      add(found[index], near < place and "<" or near > place and ">" or "=", lines[near])
    end
  end
  return found
end

return rows

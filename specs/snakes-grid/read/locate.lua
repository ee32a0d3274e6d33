-- Finds a drawing of the board on a screen, by its numbers.
local Frame = require("read.frame")
local list = require("referee.list")
local text = require("referee.text")

local locate = {}

---@alias Block { origin: integer, step: integer, size: integer } Row r has its numbers on line origin + r * step.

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
    local is_outer = row == 0 or row == block.size - 1
    if not is_outer and (at < from or (lines[at] or "") == "") then return false end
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
function locate.grid(lines, from, size)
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
function locate.span(block)
  local near, far = block and block.origin or -1, block and block.origin + block.step * (block.size - 1) or -1
  return math.min(near, far), math.max(near, far)
end

---Whether a line is a border: mostly one sign, again and again, with no wide gaps as between cells.
---@type fun(line: string): boolean
locate.is_rule = text.remembering(function(line)
  local signs = {}
  for sign in ((line:find("%w") or line:find("[^%s|]  +[^%s|]")) and "" or Frame.flat(line)):gmatch("[^%s|]") do
    signs[#signs + 1] = sign
  end
  return select(2, list.commonest(signs)) > math.max(10, 0.4 * #Frame.flat(line))
end)

---@param line string
---@return boolean
local function is_prose(line) return line:find("%l%l%l[ :]+%l%l") ~= nil end

---Whether a screen may hold a grid of some other make.
---@param lines string[]
---@return boolean
function locate.is_picture(lines)
  return #lines >= 8 and list.count(lines, function(line) return #line >= 8 and not is_prose(line) end) >= 6
end

---A loop that is one short leaves the first or the last row out, and other text stands in its place.
---@param lines string[]
---@param block Block
---@param row integer
---@return boolean
function locate.is_left_out(lines, block, row)
  if row > 0 and row < block.size - 1 or weight_of(lines, block, row) >= 2 then return false end
  local at = block.origin + block.step * row
  local line, inner = lines[at] or "", lines[row == 0 and at + block.step or at - block.step]
  return is_prose(line) or locate.is_rule(line) or #Frame.flat(line) < #Frame.flat(inner) / 2
end

---@param lines string[]
---@param block Block
---@return boolean # The numbers go on past the last square.
function locate.has_extra_row(lines, block) return weight_of(lines, block, block.size) >= 0.8 * block.size end

return locate

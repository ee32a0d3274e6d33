-- Learns by experiment where a drawing has its cells, whatever stands around them, and then reads it.
local list = require("referee.list")

local layout = {}

---Plain data. Rows are counted from the first row that has a cell.
---@class Layout
---@field cells table<integer, { row: integer, column: integer, blank: string }> Those that were found.
---@field frame { row: integer, column: integer, sign: string }[] What never changed, up to the last cell.

local SAME_FRAME = 0.9

---@param lines string[]
---@return string[][]
local function signs(lines)
  return list.map(lines, function(line)
    local row = {}
    for sign in line:gmatch(utf8.charpattern) do
      row[#row + 1] = sign
    end
    return row
  end)
end

---@param screen string[][]
---@param row integer
---@param column integer
---@return string
local function sign_at(screen, row, column) return screen[row] and screen[row][column] or " " end

---@param screens string[][][]
---@param row integer
---@param column integer
---@return string[]
local function signs_at(screens, row, column)
  return list.map(screens, function(screen) return sign_at(screen, row, column) end)
end

---@param screens string[][][]
---@param own string[][]
---@param marks string[]
---@return { row: integer, column: integer, blank: string }?
local function mark_of(screens, own, marks)
  for row, line in ipairs(own) do
    for column, sign in ipairs(line) do
      local all = list.has(marks, sign) and signs_at(screens, row, column)
      local blank = all and list.commonest(all)
      if blank and not list.has(marks, blank) then return { row = row, column = column, blank = blank } end
    end
  end
end

---A cell is where one screen has a mark and most others have none.
---@param screens string[][] For each cell, the lines of a screen on which it alone is marked.
---@param marks string[] One character each.
---@return Layout
function layout.learn(screens, marks)
  local drawn, cells, frame = list.map(screens, signs), {}, {}
  local top, bottom, right = math.maxinteger, 0, 0
  for index, own in ipairs(drawn) do
    local cell = mark_of(drawn, own, marks)
    if cell then
      cells[index], top = cell, math.min(top, cell.row)
      bottom, right = math.max(bottom, cell.row), math.max(right, cell.column)
    end
  end
  for row = top, bottom do
    for column = 1, right do
      local seen = list.distinct(signs_at(drawn, row, column))
      frame[#frame + 1] = #seen == 1 and { row = row - top, column = column, sign = seen[1] } or nil
    end
  end
  for _, cell in pairs(cells) do
    cell.row = cell.row - top
  end
  return { cells = cells, frame = frame }
end

---Every such drawing among the lines: the mark in each of its cells, or "" for none.
---@param learnt Layout
---@param lines string[]
---@param marks string[]
---@return table<integer, string>[]
function layout.read(learnt, lines, marks)
  -- A frame is mostly spaces, which a blank line has too.
  local screen, rules = signs(lines), list.filter(learnt.frame, function(at) return at.sign ~= " " end)
  return list.map(list.range(1, #screen), function(top)
    local drawing = {}
    for index, cell in pairs(learnt.cells) do
      local sign = sign_at(screen, top + cell.row, cell.column)
      if not screen[top + cell.row] or sign ~= cell.blank and not list.has(marks, sign) then return nil end
      drawing[index] = sign == cell.blank and "" or sign
    end
    local function is_kept(frame)
      local same = list.count(frame, function(at) return sign_at(screen, top + at.row, at.column) == at.sign end)
      return same >= SAME_FRAME * #frame
    end
    return is_kept(learnt.frame) and is_kept(rules) and drawing or nil
  end)
end

return layout

-- One line of output, taken apart into words, numbers and upright borders, each with its columns.

local line = {}

---@class Word
---@field text string
---@field from integer its first column
---@field to integer its last column

---@class Number
---@field value integer
---@field from integer
---@field to integer
---@field word integer the index of the word that holds it
---@field alone boolean it is the whole word

---@class Line
---@field text string
---@field words Word[]
---@field numbers Number[]
---@field bars integer[] the columns of its upright borders
---@field rule boolean it is a border between two rows
---@field runs table<integer, Run|false> by board size

---@class Run the numbers of a line that could be one row of a board
---@field row integer from 0
---@field numbers Number[] from left to right
---@field step integer 1 if they rise, -1 if they fall
---@field weight number

local TAB = 8
local ROW_LENGTHS = { 8, 10, 12 }
local UPRIGHT =
  { ["│"] = "|", ["┃"] = "|", ["║"] = "|", ["┆"] = "|", ["┊"] = "|", ["╎"] = "|", ["¦"] = "|" }
local WIDE_CHARACTER = "[\xC2-\xF4][\x80-\xBF]*"
local BOX_DRAWING = "\xE2[\x94\x95][\x80-\xBF]"
-- A number that is part of a word may be a label, such as S3, so it says less about the row.
local ATTACHED_WEIGHT = 0.45
local MOST_REMEMBERED = 600

local remembered, remembered_count = {}, 0

---@param text string
---@return integer
local function width(text)
  return text:find("[\x80-\xFF]") and columns(text) or #text
end

---@param text string
---@return string
local function without_tabs(text)
  if not text:find("\t", 1, true) then
    return text
  end
  return (text:gsub("([^\t]*)\t", function(before)
    return before .. (" "):rep(TAB - width(before) % TAB)
  end))
end

---@param text string
---@return boolean
local function is_rule(text)
  local plain = text:gsub(BOX_DRAWING, "-")
  if plain:find("[^-+=|*#~.:' ]") then
    return false
  end
  local ink = plain:gsub("[ |]", "")
  return #ink >= 8 and #ink >= 0.45 * #plain:match("^ *(.*)")
end

---Borders may be drawn with a sign such as * or #. Then it stands at both ends, and parts the line into a row's cells.
---@param text string
---@return string
local function with_usual_borders(text)
  local indent, sign, second = text:match("^( *)([*#:!+=])(.)")
  if not sign or text:find("|", 1, true) or text:sub(-1) ~= sign then
    return text
  end
  local border = second == sign and text:sub(-2, -2) == sign and sign .. sign or sign
  local bar, span = ("|"):rep(#border), #text - #indent - #border
  for _, size in ipairs(ROW_LENGTHS) do
    local pitch, cells = span // size, {}
    for at = #indent + 1, span % size == 0 and pitch > #border + 1 and #text - pitch or 0, math.max(pitch, 1) do
      cells[#cells + 1] = text:sub(at, at + #border - 1) == border and text:sub(at + #border, at + pitch - 1) or nil
    end
    if #cells == size then
      return indent .. bar .. table.concat(cells, bar) .. bar
    end
  end
  -- A crooked row.
  local barred, count = text:gsub(border:gsub(".", "%%%0"), bar)
  return (count == 9 or count == 11 or count == 13) and text:find("%d%D+%d+%D+%d") and barred or text
end

---@param parsed Line
---@param text string
---@param from integer
---@return integer to
local function add_word(parsed, text, from)
  local word = { text = text, from = from, to = from + width(text) - 1 }
  parsed.words[#parsed.words + 1] = word
  for at, digits in text:gmatch("()(%d+)") do
    if #digits <= 3 then
      local first = at == 1 and from or from + width(text:sub(1, at - 1))
      parsed.numbers[#parsed.numbers + 1] = {
        value = tonumber(digits),
        from = first,
        to = first + #digits - 1,
        word = #parsed.words,
        alone = digits == text,
      }
    end
  end
  return word.to
end

---@param text string
---@return Line
function line.parse(text)
  if remembered[text] then
    return remembered[text]
  end
  if remembered_count >= MOST_REMEMBERED then
    remembered, remembered_count = {}, 0
  end
  local plain = without_tabs(text):gsub(WIDE_CHARACTER, UPRIGHT):gsub("[][_]", " ")
  local parsed = { text = text, words = {}, numbers = {}, bars = {}, runs = {}, rule = is_rule(plain) }
  plain = parsed.rule and plain or with_usual_borders(plain)
  local column = 0
  for gap, word in plain:gmatch("([ |]*)([^ |]*)") do
    for at in gap:gmatch("()|") do
      parsed.bars[#parsed.bars + 1] = column + at
    end
    column = column + #gap
    if word ~= "" then
      column = add_word(parsed, word, column + 1)
    end
  end
  remembered[text], remembered_count = parsed, remembered_count + 1
  return parsed
end

---The heaviest choice of the numbers that keeps rising, or falling.
---@param numbers Number[]
---@param step integer
---@return Number[]
---@return number weight
local function ordered(numbers, step)
  local weights, before, last = {}, {}, 1
  for i, number in ipairs(numbers) do
    local best = 0
    for j = 1, i - 1 do
      if weights[j] > best and (number.value - numbers[j].value) * step > 0 then
        best, before[i] = weights[j], j
      end
    end
    weights[i] = best + (number.alone and 1 or ATTACHED_WEIGHT)
    last = weights[i] > weights[last] and i or last
  end
  local chosen, at = {}, last
  while at do
    table.insert(chosen, 1, numbers[at])
    at = before[at]
  end
  return chosen, weights[last]
end

---Whether the numbers count straight through what would be the end of a row.
---@param numbers Number[]
---@param size integer
---@return boolean
local function crosses_rows(numbers, size)
  for i = 3, #numbers do
    local a, b, c = numbers[i - 2].value, numbers[i - 1].value, numbers[i].value
    if
      math.abs(b - a) == 1
      and c - b == b - a
      and math.min(a, c) > 0
      and (a - 1) // size ~= (c - 1) // size
    then
      return true
    end
  end
  return false
end

---@param parsed Line
---@param size integer
---@return Run|false
local function find_run(parsed, size)
  if #parsed.numbers > 5 * size or crosses_rows(parsed.numbers, size) then
    return false
  end
  local by_row, best = {}, false
  for _, number in ipairs(parsed.numbers) do
    local row = (number.value - 1) // size
    by_row[row] = by_row[row] or {}
    table.insert(by_row[row], number)
  end
  for row = 0, size - 1 do
    if by_row[row] then
      for step = 1, -1, -2 do
        local numbers, weight = ordered(by_row[row], step)
        if not best or weight > best.weight then
          best = { row = row, numbers = numbers, step = step, weight = weight }
        end
      end
    end
  end
  return best
end

---@param parsed Line
---@param size integer
---@return Run|false
function line.run(parsed, size)
  if parsed.runs[size] == nil then
    parsed.runs[size] = find_run(parsed, size)
  end
  return parsed.runs[size]
end

return line

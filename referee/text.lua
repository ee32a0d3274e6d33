-- Lines, words and numbers.
local list = require("referee.list")

local text = {}

local WORD = regex([[\p{L}[\p{L}\p{M}]*]])
-- A letter that stands alone is a piece or a type more often than a word.
local VARYING = regex([[-?[0-9]+|(?-u:\b[A-Za-z]\b)]])
local ACCENTED = regex([=[[\p{Latin}--a-zA-Z]]=])
local MOST_REMEMBERED, NONE = 4000, {}

---Remembers what a pure function gave for each text. Programs print the same lines again and again.
---@generic T
---@param read fun(line: string): T
---@return fun(line: string): T
function text.remembering(read)
  local known, count = {}, 0
  return function(line)
    local found = known[line]
    if found == nil then
      if count == MOST_REMEMBERED then
        known, count = {}, 0
      end
      found = read(line)
      known[line], count = found == nil and NONE or found, count + 1
    end
    if found == NONE then return nil end
    return found
  end
end

---With no empty last line.
---@param printed string
---@return string[]
function text.lines(printed)
  local lines = {}
  for line in (printed:gsub("\n$", "") .. "\n"):gmatch("(.-)\n") do
    lines[#lines + 1] = line
  end
  return printed == "" and {} or lines
end

---@param line string
---@return string
function text.trim(line) return line:match("^%s*(.*%S)") or "" end

---The lines that are not blank, trimmed.
---@param lines string[]
---@return string[]
function text.said(lines)
  return list.map(lines, function(line) return line:find("%S") and text.trim(line) or nil end)
end

---The runs of letters, in any script.
---@param line string
---@return string[]
function text.words(line)
  return list.map(WORD:all(line), function(word) return word[0] end)
end

---Whether a word or a letter stands by itself in a line, in either case. The d of "you'd" does not.
---@param line string
---@param word string In ASCII letters or digits.
---@return boolean
function text.has_word(line, word)
  local said = line:lower():gsub("’", "'"):gsub("(%w)'%a+", "%1")
  return ACCENTED:replace(said, "xx"):find("%f[%w]" .. word:lower() .. "%f[%W]") ~= nil
end

---The whole numbers. A minus sign counts only where it cannot be a dash or part of a rule.
---@param line string
---@return integer[]
function text.numbers(line)
  local numbers = {}
  for from, digits in line:gmatch("()(%d+)") do
    local is_negative = line:sub(from - 1, from - 1) == "-" and not line:sub(1, from - 2):sub(-1):find("[%w-]")
    numbers[#numbers + 1] = (math.tointeger(tonumber(digits:sub(1, 18))) or 0) * (is_negative and -1 or 1)
  end
  return numbers
end

---What lines have in common that one statement printed: numbers and lone letters become `#`, and spacing is even.
---@type fun(line: string): string
text.shape = text.remembering(function(line) return (text.trim(VARYING:replace(line, "#")):gsub("%s+", " ")) end)

---`1 turn`, `2 turns`.
---@param count integer
---@param noun string
---@return string
function text.counted(count, noun) return ("%d %s%s"):format(count, noun, count == 1 and "" or "s") end

---`a`, `a and b`, `a, b and c`.
---@param items (string|integer)[]
---@return string
function text.listed(items)
  return #items < 2 and table.concat(items) or table.concat(items, ", ", 1, #items - 1) .. " and " .. items[#items]
end

---A program's line, short enough for a message, in quotation marks.
---@param line string
---@return string
function text.quoted(line)
  local cut = utf8.len(line) and utf8.offset(line, 61)
  return "“" .. (cut and cut <= #line and line:sub(1, cut - 1) .. "…" or line) .. "”"
end

return text

-- Takes a line apart into its numbers and its square type, whatever stands between them.
local tokens = {}

---@class Line
---@field text string
---@field numbers integer[]
---@field keys string[] for each number, a name for its place that is the same in every turn
---@field shape string the line with # for a number and T for a square type
---@field bare boolean it has fields and no labels
---@field kind string? N, S or L, if it names one type

local LONGEST_LINE = 400
local HUGE = 999999999
local KINDS = {
  n = "N", normal = "N",
  s = "S", snake = "S", serpiente = "S",
  l = "L", ladder = "L", escalera = "L",
}

---@param text string
---@param at integer where the digits start
---@return boolean
local function negative(text, at)
  local before = text:sub(1, at - 1)
  return before:find("[%s:]%-$") ~= nil or before:find("^[^-]*%a%-$") ~= nil
end

---@param text string
---@return (integer|string)[] numbers, and words in lower case
local function split(text)
  -- Arrows, box drawing, emoji and unreadable bytes separate fields, as punctuation does.
  text = text:lower():gsub("[\226\239\240][\128-\191]+", " "):gsub("'s%f[%A]", "")
  local signed = text:find("%-%d")
  local found = {}
  for at, digits, word in text:gmatch("()(%d*)([%a\128-\255]*)") do
    if digits ~= "" then
      local number = #digits > 9 and HUGE or tonumber(digits)
      found[#found + 1] = signed and negative(text, at) and -number or number
    end
    if word ~= "" then found[#found + 1] = word end
  end
  return found
end

---The fields of a line that has no labels, without any remark that follows them.
---@param all (integer|string)[]
---@return (integer|string)[]?
local function bare_fields(all)
  local fields, words = {}, 0
  for index, token in ipairs(all) do
    if type(token) == "string" then
      if words > 0 or index > 5 and not KINDS[token] then return index > 4 and fields or nil end
      if index <= 3 and not KINDS[token] then return nil end
      words = 1
    end
    fields[index] = token
  end
  return fields
end

---@param all (integer|string)[]
---@return string? kind a letter counts before a word; a legend names several types, and so none
local function kind_among(all)
  local letter, word
  for _, token in ipairs(all) do
    local kind = KINDS[token]
    if kind and #token == 1 then
      letter = (letter == nil or letter == kind) and kind
    elseif kind then
      word = (word == nil or word == kind) and kind
    end
  end
  return letter or letter == nil and word or nil
end

---@param text string
---@param all (integer|string)[]
---@return Line
local function describe(text, all)
  local fields = bare_fields(all)
  local line = { text = text, numbers = {}, keys = {}, bare = fields ~= nil, kind = kind_among(fields or all) }
  local shape = ""
  for index, token in ipairs(fields or all) do
    if type(token) == "string" then
      shape = shape .. ((fields or KINDS[token]) and "T" or " " .. token)
    else
      local count = #line.numbers + 1
      line.numbers[count] = token
      -- "Player 1 rolls" and "Player 1 moves" differ only after their first number.
      local after = count == 1 and type(all[index + 1]) == "string" and not KINDS[all[index + 1]] and all[index + 1]
      line.keys[count] = shape .. "#" .. (after or "")
      shape = shape .. "#"
    end
  end
  line.shape = shape
  if fields then
    for index in ipairs(line.numbers) do line.keys[index] = index .. " of " .. #line.numbers end
  end
  return line
end

---Parts "1125N17" into player, square, die, type and final square. A turn number is dropped.
---@param text string
---@return (integer|string)[]?
local function unglue(text)
  local head, letter, tail = text:match("^%s*(%d[%d ]*)(%a?)%s*(%-?%d%d?)%s*$")
  local digits = head and head:gsub(" ", "")
  if not digits or letter == "" or #digits < 3 or #digits > 8 then return nil end
  local die, to = tonumber(digits:sub(-1)), tonumber(tail)
  local player, from = tonumber(digits:sub(-3, -3)), tonumber(digits:sub(-2, -2))
  local long = tonumber(digits:sub(-3, -2))
  if #digits > 3 and math.abs(long + die - to) < math.abs(from + die - to) then
    player, from = tonumber(digits:sub(-4, -4)), long
  end
  return { player, from, die, letter:lower(), to }
end

local known = { [false] = {}, [true] = {} }

---@param text string
---@param glued boolean whether this program runs its fields together
---@return Line
function tokens.line(text, glued)
  local line = known[glued][text]
  if not line then
    line = describe(text, #text > LONGEST_LINE and {} or glued and unglue(text) or split(text))
    known[glued][text] = line
  end
  return line
end

---Whether a line counts up or down square by square, as a row of a drawn board does: "1 2 3 S 5".
---@param line Line
---@return boolean
function tokens.counts_squares(line)
  local numbers, index = line.numbers, 0
  local step = #numbers > 1 and numbers[2] < numbers[1] and -1 or 1
  local origin
  for place, token in line.shape:gmatch("()([#T])") do
    if token == "#" then
      index = index + 1
      origin = origin or numbers[index] - step * place
      if numbers[index] ~= origin + step * place then return false end
    end
  end
  return true
end

return tokens

-- Takes a line apart into its numbers and its square type, whatever stands between them.
local handout = require("handout")
local list = require("referee.list")
local text = require("referee.text")
local texts = require("read.texts")

local Line = {}

---@class Line
---@field text string
---@field numbers integer[]
---@field keys { fine: string[], coarse: string[] } Names for each number's place: by all words before it, or by one.
---@field shape string Its words, with # for a number and T for a type.
---@field bare boolean It has fields and no labels.
---@field kind? string N, S or L, if it names one type.
---@field low? integer Where it counts square by square, as a row of a drawn board does: its lowest square.
---@field width integer How many cells it has.

---@alias Token integer|string

local LONGEST_LINE, MOST_NUMBERS, HUGE = 400, 9, 999999999
local KINDS = { n = "N", normal = "N", s = "S", snake = "S", serpiente = "S", l = "L", ladder = "L", escalera = "L" }

---@param printed string
---@return Token[] # Numbers, and words in lower case.
local function split(printed)
  -- Arrows, box drawing, emoji and unreadable bytes separate fields, as punctuation does.
  printed = printed:lower():gsub("[\194\226\227\239\240][\128-\191]+", " "):gsub("'s%f[%A]", "")
  local tokens = {}
  for at, digits, word in printed:gmatch("()(%d*)([%a\128-\255]*)") do
    if digits ~= "" then
      local before = printed:sub(at - 1, at - 1) == "-" and " " .. printed:sub(1, at - 2)
      local is_negative = before and (before:find("[^%w-]$") or before:find("^[^-]*%d[nsl]$"))
      tokens[#tokens + 1] = (#digits > 9 and HUGE or tonumber(digits)) * (is_negative and -1 or 1)
    end
    if word ~= "" then tokens[#tokens + 1] = word end
  end
  return tokens
end

---The fields of a line that has no labels, without any remark after them. One of them may be words.
---@param tokens Token[]
---@return Token[]?
local function bare_fields(tokens)
  local fields, word = {}, nil
  for _, token in ipairs(tokens) do
    if type(token) == "number" then
      fields[#fields + 1] = token
    elseif word and word == #fields and #fields > 2 then
      fields[word] = KINDS[token] and token or fields[word]
    elseif word or not KINDS[token] and (#fields < 3 or #fields > 4) then
      return #fields > 3 and fields or nil
    else
      word, fields[#fields + 1] = #fields + 1, token
    end
  end
  return fields
end

---A letter counts before a word. A legend or a picture names several types, and so none.
---@param tokens Token[]
---@return string?
local function kind_among(tokens)
  local named = list.filter(tokens, function(token) return KINDS[token] end)
  local letters = list.filter(named, function(token) return #token == 1 end)
  local kinds = list.distinct(list.map(#letters > 0 and letters or named, function(token) return KINDS[token] end))
  return #kinds == 1 and #letters < 3 and kinds[1] or nil
end

---@param printed string
---@return integer? low
---@return integer width
local function counted(printed)
  local cells = {}
  for cell in printed:gmatch("%w+") do
    cells[#cells + 1] = #cell < 5 and tonumber(cell:match("^(%d+)%a?$") or "") or cell
  end
  for _, step in ipairs(#cells > 2 and { 1, -1 } or {}) do
    local origins = list.map(
      cells,
      function(cell, place) return type(cell) == "number" and cell - step * place or nil end
    )
    local origin, times = list.commonest(origins)
    if 2 * times > math.max(#origins, #cells / 2) then return origin + math.min(step, step * #cells), #cells end
  end
  return nil, #cells
end

---@type fun(printed: string): Line
Line.of = text.remembering(function(printed)
  local all = #printed > LONGEST_LINE and {} or split(texts.without(printed))
  local fields = bare_fields(all)
  local tokens, numbers, fine, coarse, shape, word = fields or all, {}, {}, {}, "", ""
  for index, token in ipairs(tokens) do
    if type(token) == "string" then
      word = (fields or KINDS[token]) and "T" or " " .. token
      shape = shape .. word
    else
      local count, following = #numbers + 1, tokens[index + 1]
      -- "Player 1 rolls" and "Player 1 moves" differ only after their first number.
      local after = count == 1 and type(following) == "string" and not KINDS[following] and following or ""
      numbers[count], fine[count], coarse[count] = token, shape .. "#" .. after, word .. "#" .. count
      shape = shape .. "#"
    end
  end
  if fields then fine = list.map(numbers, function(_, index) return index .. shape end) end
  local is_picture, low, width = #numbers > MOST_NUMBERS, counted(printed)
  local kind, from, die, to = not is_picture and kind_among(tokens) or nil, table.unpack(numbers, #numbers - 2)
  -- A turn's numbers may count up by chance, as in `7 1 9 3 N 12`.
  local counts_on = list.all(numbers, function(number, index) return math.abs(number - numbers[1]) == index - 1 end)
  local is_move = fields
    and kind
    and #numbers > 3
    and #numbers < 6
    and not counts_on
    and to == handout.destination(from + die, kind)
  return {
    text = printed,
    numbers = is_picture and {} or numbers,
    keys = is_picture and { fine = {}, coarse = {} } or { fine = fine, coarse = fields and fine or coarse },
    shape = shape,
    bare = fields ~= nil,
    kind = kind,
    low = not is_move and low or nil,
    width = width,
  }
end)

---Whether a line is a row of a drawn board: a row near it counts on from it.
---@param lines Line[]
---@param index integer
---@return boolean
function Line.is_drawn(lines, index)
  local line = lines[index]
  for gap = -2, line.low and 2 or -3 do
    local near = lines[index + gap]
    if gap ~= 0 and near and near.low and math.abs(near.low - line.low) == math.abs(gap) * line.width then
      return true
    end
  end
  return false
end

---Parts fields that run together, as in `31125N17`. What went before tells where the square begins.
---@param printed string
---@param game { count: integer, [integer]: integer } How many turns were parted, and where each player stands.
---@return Line
function Line.parted(printed, game)
  local head, letter, to = texts.without(printed):match("^%s*(%d[%d ]*)(%a)%s*(%-?%d%d?)%s*$")
  local digits = head and head:gsub(" ", "") or ""
  if #digits < 3 or #digits > 8 or head:find("%d +%d+ +%d+ ") then return Line.of(printed) end
  local splits = list.map({ "^(%d*)(%d)(%d)(%d)$", "^(%d*)(%d)([1-9]%d)(%d)$" }, function(pattern)
    local number, player, from, die = digits:match(pattern)
    return number and { number = number, player = tonumber(player), from = tonumber(from), die = die }
  end)
  local best = list.best(
    splits,
    function(way)
      return (way.player <= 2 and 2 or 0)
        + (way.from == (game[way.player] or 1) and 2 or 0)
        + ((tonumber(way.number) or 0) <= game.count + 2 and 2 or 0)
        - math.abs(way.from + tonumber(way.die) - tonumber(to)) / 10
    end
  )
  if not best then return Line.of(printed) end
  game.count, game[best.player] = game.count + 1, tonumber(to)
  local spaced = Line.of(table.concat({ best.number, best.player, best.from, best.die, letter, to }, " "))
  return setmetatable({ text = printed }, { __index = spaced })
end

return Line

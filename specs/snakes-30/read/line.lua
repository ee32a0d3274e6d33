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
---@field width? integer How many cells such a row has.

---@alias Token integer|string

local LONGEST_LINE, MOST_NUMBERS, HUGE = 400, 9, 999999999
local KINDS = { n = "N", normal = "N", s = "S", snake = "S", serpiente = "S", l = "L", ladder = "L", escalera = "L" }

---@param printed string
---@return Token[] # The sign of each number, and words in lower case.
local function split(printed)
  -- Arrows, box drawing, emoji and unreadable bytes separate fields, as punctuation does.
  printed = printed:lower():gsub("[\194\226\227\239\240][\128-\191]+", " "):gsub("'s%f[%A]", "")
  local tokens = {}
  for at, digits, word in printed:gmatch("()(%d*)([%a\128-\255]*)") do
    if digits ~= "" then
      local before = printed:sub(at - 1, at - 1) == "-" and " " .. printed:sub(1, at - 2)
      local is_negative = before and (before:find("[^%w-]$") or before:find("^[^-]*%d[nsl]$"))
      tokens[#tokens + 1] = is_negative and -1 or 1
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
  local origins, width, numbers, words = { [1] = {}, [-1] = {} }, 0, 0, 0
  local best, best_step, most = 0, 1, 0
  for cell in printed:gmatch("%w+") do
    local number = #cell < 5 and tonumber(cell:match("^(%d+)%a?$") or "")
    width, numbers = width + 1, numbers + (number and 1 or 0)
    words = words + (cell:find("%a%a%a") and 1 or 0)
    for step = 1, number and -1 or 2, -2 do
      local origin = number - step * width
      local times = (origins[step][origin] or 0) + 1
      origins[step][origin] = times
      if times > most then
        best, best_step, most = origin, step, times
      end
    end
  end
  -- In a sentence, two numbers may stand as far apart as they differ.
  local is_counted = width > 2 and most > words and 2 * most > math.max(numbers, width / 2)
  return is_counted and best + math.min(best_step, best_step * width) or nil, width
end

---All that lines share which differ only in their numbers. It is given one in which each number is 1.
---@type fun(printed: string): { signs: integer[], keys: table, shape: string, bare: boolean, kind?: string }
local form_of = text.remembering(function(printed)
  local all = split(printed)
  local fields = bare_fields(all)
  local tokens, signs, fine, coarse, shape, word = fields or all, {}, {}, {}, "", ""
  for index, token in ipairs(tokens) do
    if type(token) == "string" then
      word = (fields or KINDS[token]) and "T" or " " .. token
      shape = shape .. word
    else
      local count, following = #signs + 1, tokens[index + 1]
      -- "Player 1 rolls" and "Player 1 moves" differ only after their first number.
      local after = count == 1 and type(following) == "string" and not KINDS[following] and following or ""
      signs[count], fine[count], coarse[count] = token, shape .. "#" .. after, word .. "#" .. count
      shape = shape .. "#"
    end
  end
  if #signs > MOST_NUMBERS then
    return { signs = {}, keys = { fine = {}, coarse = {} }, shape = shape, bare = fields ~= nil }
  end
  if fields then fine = list.map(signs, function(_, index) return index .. shape end) end
  local keys = { fine = fine, coarse = fields and fine or coarse }
  return { signs = signs, keys = keys, shape = shape, bare = fields ~= nil, kind = kind_among(tokens) }
end)

---A turn's numbers may count up by chance, as in `7 1 9 3 N 12`.
---@param line Line
---@return boolean
local function is_move(line)
  local numbers = line.numbers
  if not (line.bare and line.kind and #numbers > 3 and #numbers < 6) then return false end
  local from, die, to = table.unpack(numbers, #numbers - 2)
  return to == handout.destination(from + die, line.kind)
    and not list.all(numbers, function(number, index) return math.abs(number - numbers[1]) == index - 1 end)
end

---@type fun(printed: string): Line
Line.of = text.remembering(function(printed)
  local own = #printed > LONGEST_LINE and "" or texts.without(printed)
  local form, numbers, digits = form_of((own:gsub("%d+", "1"))), {}, own:gmatch("%d+")
  for index, sign in ipairs(form.signs) do
    local found = digits()
    numbers[index] = (#found > 9 and HUGE or tonumber(found)) * sign
  end
  local line =
    { text = printed, numbers = numbers, keys = form.keys, shape = form.shape, bare = form.bare, kind = form.kind }
  if not is_move(line) then
    line.low, line.width = counted(printed)
  end
  return line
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

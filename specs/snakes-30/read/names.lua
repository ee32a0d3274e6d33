-- Finds the words that stand for the players, such as Red and Blue, or X and O: they take turns.
local Line = require("read.line")
local list = require("referee.list")

local names = {}

local WORD, ALMOST_ALWAYS, FEWEST_PAIRS = "[%a\128-\255]+", 0.85, 20

---@param lines Line[]
---@return string[]
local function words_in(lines)
  local words = {}
  for _, line in ipairs(lines) do
    for word in (line.numbers[1] and line.text or ""):gmatch(WORD) do
      words[#words + 1] = word
    end
  end
  return words
end

---@param games Line[][][] The replies of each game, the opening first.
---@return table<string, string>? # The number that each word stands for.
function names.among(games)
  local changes, pairs_seen, openers, seconds = {}, 0, {}, {}
  for _, replies in ipairs(games) do
    local turns = list.filter(list.map(list.slice(replies, 2), words_in), function(words) return words[1] end)
    list.extend(openers, turns[1] or {})
    list.extend(seconds, turns[2] or {})
    for index = 2, #turns do
      local before, now = list.set(turns[index - 1]), list.set(turns[index])
      pairs_seen = pairs_seen + 1
      for _, word in ipairs(list.distinct(list.joined(turns[index - 1], turns[index]))) do
        changes[word] = (changes[word] or 0) + (before[word] ~= now[word] and 1 or 0)
      end
    end
  end
  local function takes_turns(word) return changes[word] and changes[word] >= ALMOST_ALWAYS * pairs_seen end
  local first = list.commonest(list.filter(openers, takes_turns))
  local second = list.commonest(list.filter(seconds, function(word) return word ~= first and takes_turns(word) end))
  return pairs_seen >= FEWEST_PAIRS and first and second and { [first] = " 1 ", [second] = " 2 " } or nil
end

---The line, read with the players' numbers in place of their names.
---@param printed string
---@param numbers table<string, string>
---@return Line
function names.replaced(printed, numbers)
  return setmetatable({ text = printed }, { __index = Line.of((printed:gsub(WORD, numbers))) })
end

return names

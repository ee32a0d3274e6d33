-- Guesses what a question of the set-up asks for. A guess only orders the tries: the game that follows confirms it.
local list = require("referee.list")
local text = require("referee.text")

local topics = {}

---@alias Role "size"|"players"|"snakes"|"ladders"

local NAMED = regex([[(?xi) (?<snakes>snake) | (?<ladders>ladder)
  | (?<players>players|player\(s|people|persons|participants|of\ you
    | (many|of)\ player\s*[^\s0-9] | player\ (count|num))
  | (?<size>size|dimension|width|height|rows|columns|how\ (big|large)|[0-9]\s*(x|×|\*|by)\s*[0-9]) ]])
local BOARD = regex([[(?i)\b(board|grid|map|small|large)\b]])
local TITLE = regex([[(?i)snakes?\s*(and|&|n)\s*ladders?]])
local COUNTING = regex([[(?i)how m|number|amount|quantity|count|no\.|#]])
local WORDS = { two = 2, three = 3, four = 4, five = 5, six = 6 }

---@param said string
---@return Role[]
local function named_in(said)
  local plain = COUNTING:test(said) and said or TITLE:replace(said, "")
  return list.distinct(list.map(NAMED:all(plain), function(found)
    return list.find({ "snakes", "ladders", "players", "size" }, function(role) return found[role] end)
  end))
end

---The last sentence that names anything decides, and what is in brackets only where nothing else does.
---@param said string
---@return Role[]
local function asked_in(said)
  for _, plain in ipairs({ said:gsub("%b()", ""):gsub("e%.g%..*", ""), said }) do
    local sentences = text.lines((plain:gsub("(%w%w%w)[.!?] ", "%1\n")))
    for index = #sentences, 1, -1 do
      local roles = named_in(sentences[index])
      if roles[1] then return roles end
    end
  end
  local numbers = list.set(text.numbers(said))
  return (BOARD:test(said) or numbers[8] and numbers[10] and numbers[12]) and { "size" } or {}
end

---Whether a question shows by an example, such as `10 4 6`, that it wants the size and both counts on one line.
---@param asked Question
---@return boolean
function topics.wants_three(asked)
  local size, count = asked.said:match("%f[%d](%d%d?) (%d%d?) %d%d?%f[%D]")
  return list.has({ "8", "10", "12" }, size) and tonumber(count) <= tonumber(size)
end

---@param asked Question
---@return Role[] roles In the order in which the question names them.
function topics.of(asked)
  if #asked.choices > 1 then
    -- A menu is about one thing where most of its choices are. Otherwise it leads to several settings.
    local role, times = list.commonest(list.map(asked.choices, function(choice) return asked_in(choice.label)[1] end))
    if times > #asked.choices / 2 and times > 1 then return { role } end
    if times > 0 then return {} end
  end
  local roles, lines = asked_in(asked.said), text.said(text.lines(asked.screen))
  if not roles[2] and topics.wants_three(asked) then return { "size", "snakes", "ladders" } end
  if roles[1] or #asked.choices > 1 or #text.words(asked.said) > 4 then return roles end
  return asked_in(lines[#lines - 1] or "")
end

---The numbers in a choice's label, those in words too.
---@param label string
---@return integer[]
function topics.numbers(label)
  return text.numbers((label:lower():gsub("%a+", function(word) return WORDS[word] end)))
end

return topics

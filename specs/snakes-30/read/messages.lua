-- Recognises the handout's six texts, and how nearly each was printed.
local texts = require("handout").texts

local messages = { MEANT = 1, WORDS = 2, EXACT = 3 }

---@class Message
---@field level integer MEANT: other words; WORDS: other punctuation, spaces or capitals; or EXACT
---@field line string
---@field player integer? the winner that it names

---@alias Said table<string, Message> by the text's name

local LONGEST_LINE = 400

-- A line means a text if it fits one pattern in each list.
local MEANINGS = {
  menu = { { "%f[%w]c%f[%W]", "continu" }, { "%f[%w]e%f[%W]", "%f[%w]c%f[%W].*continu", "continu.*%f[%w]c%f[%W]",
    "continu.*%f[%a]end", "continu.*termin", "continu.*salir", "continu.*exit", "continu.*quit" } },
  invalid = { { "invalid", "inv\u{e1}lid", "not a valid", "not valid", "no v[a\195]", "incorrect", "wrong",
    "unknown", "unrecogni", "try again" } },
  over = { { "game%W*over", "game is over", "end of %a* ?game", "game %a* ?ended", "game %a* ?finished", "the end",
    "fin del", "juego %a* ?termin", "juego %a* ?finaliz" } },
  limit = { { "max", "m\u{e1}x", "limit", "l\u{ed}mit", "out of", "no more" }, { "turn", "move", "round", "ronda" } },
  winner = { { "winner", "%f[%a]wins?%f[%A]", "%f[%a]won%f[%A]", "victor", "%f[%a]gan[ao\195]" } },
  thanks = { { "thank", "gracias", "bye" } },
}
local NO_WINNER = { "%f[%a]no%f[%A]", "nobody", "without", "nadie", "%f[%a]sin%f[%A]" }

---@param text string
---@param patterns string[]
---@return boolean
local function fits_any(text, patterns)
  for _, pattern in ipairs(patterns) do
    if text:find(pattern) then return true end
  end
  return false
end

---@param lower string
---@param name string
---@return boolean
local function means(lower, name)
  for _, patterns in ipairs(MEANINGS[name]) do
    if not fits_any(lower, patterns) then return false end
  end
  return name ~= "winner" or not fits_any(lower, NO_WINNER)
end

---@param text string
---@return string
local function letters(text)
  return (text:lower():gsub("%W", ""))
end

---Whether the text stands in the line with nothing stuck to it. Only the game-over text must start its line.
---@param line string
---@param text string
---@return boolean
local function stands_in(line, text)
  if text ~= texts.over then line = line:gsub(texts.over:gsub("%p", "%%%0"), " ") end
  local from, to = line:find(text, 1, true)
  if not from or line:find("^[%p%l]", to + 1) then return false end
  return not line:sub(1, from - 1):find(text == texts.over and "%S" or "%p$")
end

---@param line string
---@return Said
local function classify(line)
  local said, lower, bare = {}, line:lower(), letters(line)
  local player = tonumber(lower:match("player%W*(%d%d?)%W*is") or lower:match("%d%d?") or "")
  for name, text in pairs(texts) do
    text = text:format(player or 1)
    local level = means(lower, name) and messages.MEANT
    if bare:find(letters(text), 1, true) then level = stands_in(line, text) and messages.EXACT or messages.WORDS end
    said[name] = level and { level = level, line = line, player = player } or nil
  end
  -- The complaint about a key holds all the words of the menu.
  if said.invalid then said.menu = nil end
  return said
end

local known = {}

---@param line string
---@return Said
function messages.on(line)
  if #line > LONGEST_LINE or not line:find("%a%A?%a") then return {} end
  known[line] = known[line] or classify(line)
  return known[line]
end

---The nearest match for each text.
---@param lines string[]
---@param chatter table<string, boolean>? lines that only seem to mean a text, with their digits removed
---@return Said
function messages.among(lines, chatter)
  local said = {}
  for index, line in ipairs(lines) do
    -- The handout breaks the complaint about a key here.
    if (lines[index + 1] or ""):find("^%s*or E to end") then line = line .. " " .. lines[index + 1]:match("%S.*") end
    for name, message in pairs(messages.on(line)) do
      local idle = chatter and message.level == messages.MEANT and chatter[line:gsub("%d", "")]
      if not idle and message.level > (said[name] and said[name].level or 0) then said[name] = message end
    end
  end
  return said
end

---Whether a text was printed in the handout's own words.
---@param message Message?
---@return boolean
function messages.certain(message)
  return message ~= nil and message.level >= messages.WORDS
end

---The line without a menu that was printed in front of it with no line break.
---@param line string
---@return string
function messages.after_menu(line)
  return line:match("end the game%p?%s*(%d.*)") or line
end

return messages

-- Recognises the handout's six texts, and how nearly each was printed.
local handout = require("handout")
local text = require("referee.text")

local texts = {}

---@alias Said table<string, Sighting> By the text's name.

local LONGEST_LINE, NOTHING = 400, {}
local RANKS = { words = 1, punctuation = 2, exact = 3 }
-- A text in other words costs as much as a missing one, so these decide little more than the finding's message.
local MEANINGS = {
  menu = regex([[\bc\b.*(\be\b|continu)|\be\b.*\bc\b|continu.*\b(c\b|e\b|end|termin|salir|exit|quit)]]),
  invalid = regex([[inv[aá]lid|not (a )?valid|no (es )?v[aá]lid|incorrect|wrong|unknown|unrecogni|try again]]),
  over = regex([[game\W*(is )?over|end of (the )?game|game (has |is )?(ended|finished)|fin del|juego \w* ?(term|fin)]]),
  limit = regex([[(m[aá]x|l[ií]mit|out of|no more|acaba).*(turn|move|round|ronda)|(turn|move|round).*(limit|max)]]),
  winner = regex([[(?-u:\b(winner|wins?|won)\b)|victor|(?-u:\b)gan[aoó]|vence]]),
  thanks = regex([[thank|gracias|bye]]),
}
local NO_WINNER = regex([[(?-u)\b(no|nobody|without|nadie|sin)\b]])

---@param line string
---@return string
local function letters(line) return (line:lower():gsub("%W", "")) end

local letters_of = text.remembering(letters)

---Whether a text stands in the line with nothing stuck to it. Only the game-over text must start its line.
---@param line string
---@param wanted string
---@return boolean
local function stands_in(line, wanted)
  local over = handout.texts.over
  line = wanted ~= over and line:gsub(over:gsub("%p", "%%%0"), " ") or line
  local from, to = line:find(wanted, 1, true)
  if not from or line:find("^[%p%l]", to + 1) then return false end
  return not line:sub(1, from - 1):find(wanted == over and "%S" or "[%p%w]$")
end

---@type fun(line: string): Said
texts.on = text.remembering(function(line)
  if #line > LONGEST_LINE or not line:find("%a%A?%a") then return NOTHING end
  local said, lower, bare = {}, line:lower(), letters(line)
  local player = tonumber(lower:match("player%W*(%d%d?)%W*is") or lower:match("%d%d?") or "")
  for name, template in next, handout.texts do
    local wanted = template:gsub("{}", player or 1)
    local grade = MEANINGS[name]:test(lower) and not (name == "winner" and NO_WINNER:test(lower)) and "words"
    if bare:find(letters_of(wanted), 1, true) then grade = stands_in(line, wanted) and "exact" or "punctuation" end
    said[name] = grade and { grade = grade, line = line, values = { player } } or nil
  end
  -- The complaint about a key holds all the words of the menu.
  said.menu = not said.invalid and said.menu or nil
  return said
end)

---Whether a text was printed in the handout's own words.
---@param seen? Sighting
---@return boolean
function texts.certain(seen) return seen ~= nil and seen.grade ~= "words" end

---The nearest match for each text.
---@param lines string[]
---@param chatter? table<string, true> The shapes of lines that only seem to mean a text.
---@return Said
function texts.among(lines, chatter)
  local said = {}
  for index, line in ipairs(lines) do
    -- The original handout breaks the complaint about a key here.
    local rest = line:sub(-4) == "turn" and (lines[index + 1] or ""):match("^%s*(or E to end.*)")
    for name, seen in next, texts.on(rest and line .. " " .. rest or line) do
      local is_idle = chatter and seen.grade == "words" and name ~= "menu" and chatter[text.shape(line)]
      if not is_idle and RANKS[seen.grade] > (said[name] and RANKS[said[name].grade] or 0) then said[name] = seen end
    end
  end
  return said
end

---The line without any of the handout's texts that share it for want of a line break.
---@param line string
---@return string
function texts.without(line)
  if not line:find("%a%a") then return line end
  line = line:match("end the game%p?%s*(%d.*)") or line
  for _, opening in ipairs({ "Press C to", "%-*%s*GAME OVER", "Player %S+ is the winner", "The maximum number" }) do
    line = line:match("^(%s*%d.-)%s*" .. opening) or line
  end
  return line
end

return texts

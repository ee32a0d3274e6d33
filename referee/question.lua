-- Reads what a screen asks, by its form and in any language. What it reads only orders the tries.
local list = require("referee.list")
local text = require("referee.text")

local question = {}

---@class Question
---@field screen string
---@field line string The last line that says something, or "" after silence.
---@field said string That line, with the line above where that is part of the question.
---@field id string The same whenever this question is asked, whatever numbers and names are in it.
---@field asks boolean It has the form of a question. A line that only tells something has not.
---@field pauses boolean It seems to want Enter alone.
---@field choices { key: string, label: string }[] Those of the menu nearest to the prompt.
---@field options string[] Answers that it spells out, as in `(y/n)` or `'roll'`.
---@field low? integer The limits that it states.
---@field high? integer

local ASKS = regex([=[[?？¿]|[:：>»]\s*$|[^=]=\s*$|[(\[（][^()\[\]]*\p{L}\s*/\s*\p{L}[^()\[\]]*[)\]）]\W*$]=])
local HEADING = regex([=[[?？]\W*$]=])
local ENTER = regex([=[(?xi) [\[<('"](enter|return|intro)[\]>)'"] | (\w\W+|^\W*)(ENTER|(?-i:Enter|Return))('\w+)?\W*$
  | \w\W+(enter|return|intro|entr[ée]e|invio)\b(\s+(key|to|para|pour|per|um|untuk|when|for)\b|'|\W*$)
  | \b(any|a)\ key | \b(una|cualquier|qualquer)\ tecla | une\ touche | taste\b | 回车 | 任意键 ]=])
local ALTERNATIVES = regex([[\p{L}+(\s*[/|]\s*\p{L}+)+|[(\[（]\p{L}+(,\s*\p{L}+)*,?\s+\p{L}{1,4}\s+\p{L}+[)\]）] ?]])
local QUOTED = regex([=[['"“«\[<](\p{L}{1,12}|[0-9])['"”»\]>]]=])
local LONE_KEY = regex([[\p{L}{3} ([b-df-hj-np-tvwz]) \p{L}]])
local NUMBERED = regex([[^\W*([0-9])\s+(\p{L}.*)$|^\W*(\p{L}[^0-9]*?)[\s.:_-]{2,}([0-9])\W*$]])
local RANGE = regex([[([0-9]+)\s*(?:-|–|~|\.\.+|\s\p{L}{1,4}\s|到|至)\s*([0-9]+)]])
local AT_MOST = regex([[(?i)(?:\bm[aá][xk]\w*|up to|at most|hasta|até|<=|≤|最多)\D{0,12}([0-9]+)]])
local AT_LEAST = regex([[(?i)(?:\bm[ií]n\w*|at least|>=|≥|至少)\D{0,12}([0-9]+)]])
-- A menu may stand this many lines above its prompt, and have this many.
local MENU_GAP, MENU_LINES = 3, 12

---Choices that are told apart only by counting, as in `1 yes, 2 no` or `1 pour oui ou 2 pour non`.
---@param line string
---@return { key: string, label: string }[]
local function counted_out(line)
  local found, first = {}, tonumber(line:match("%d"))
  for key, label in line:gmatch("%f[%w](%d) +([%a\128-\255]%D*)") do
    local last = found[#found]
    local is_parted = not last or last.label:find("[,;/] *$") or last.label:match("%S+") == label:match("%S+")
    if first > 1 or tonumber(key) ~= first + #found or not is_parted then return {} end
    found[#found + 1] = { key = key, label = label }
  end
  return found[2] and ASKS:test(line) and found or {}
end

---@type fun(line: string): { key: string, label: string }[]
local choices_in = text.remembering(function(line)
  local found, bare = choices(line), NUMBERED:match(line)
  if #found == 0 then found = counted_out(line) end
  if #found == 0 and bare then return { { key = bare[1] or bare[4], label = bare[2] or bare[3] } } end
  -- A row of a board has numbers and marks, but no words.
  return list.filter(found, function(choice) return #found < 7 and choice.label:find("[^%s%p]") end)
end)

---@param lines string[]
---@return { key: string, label: string }[]
local function nearest_menu(lines)
  local menu, gap = {}, 0
  for index = #lines, math.max(1, #lines - MENU_LINES), -1 do
    local found = choices_in(lines[index])
    gap = #found > 0 and 0 or gap + 1
    if gap > (#menu > 1 and 0 or MENU_GAP) then break end
    menu = list.joined(found, menu)
  end
  return list.distinct(menu, function(choice) return choice.key end)
end

---@param said string
---@return string[]
local function options_in(said)
  local alternatives = list.flat(ALTERNATIVES:all(said), function(found) return text.words(found[0]) end)
  -- In `tapez l pour lancer (q pour quitter)`, the key that plays stands outside the brackets.
  local letters = list.map(
    alternatives[1] and LONE_KEY:all((said:gsub("%b()", ""))) or {},
    function(found) return found[1] end
  )
  return list.joined(letters, alternatives, list.map(QUOTED:all(said), function(found) return found[1] end))
end

---@param said string
---@return integer? low
---@return integer? high
local function limits_in(said)
  local ranges = RANGE:all(said)
  local numbers = #ranges > 0 and text.numbers((ranges[#ranges][0]:gsub("%-", " "))) or {}
  if #numbers == 2 and numbers[1] < numbers[2] and not said:find("%d, *%d") then return numbers[1], numbers[2] end
  local low, high = AT_LEAST:match(said), AT_MOST:match(said)
  return low and text.numbers(low[1])[1], high and text.numbers(high[1])[1]
end

---The last line that says something, and whether the cursor still stands on it.
---@param screen string
---@return string line
---@return boolean is_prompt
function question.last_line(screen)
  local last = #screen
  while last > 0 and screen:byte(last) <= 32 do
    last = last - 1
  end
  local first = last
  while first > 0 and screen:byte(first) ~= 10 do
    first = first - 1
  end
  return text.trim(screen:sub(first + 1, last)), last > 0 and not screen:find("\n", last, true)
end

---@param screen string
---@param names? string[] Names that were typed, which a question may use.
---@return Question
function question.read(screen, names)
  local lines = text.said(text.lines(screen))
  local line, is_prompt = question.last_line(screen)
  local above, menu = lines[#lines - 1] or "", nearest_menu(lines)
  -- A line that spells out other answers has nothing to do with what looks like a menu above it.
  local spelt = list.set(text.words((line:lower():match("[(%[]%a/%a[)%]]") or "")))
  if next(spelt) and not list.find(menu, function(choice) return spelt[choice.key:lower()] end) then
    menu = choices_in(line)
  end
  local is_bare = #text.words(line) == 0 and not line:find("%d") and #menu < 2
  local said = (is_bare or HEADING:test(above) and not HEADING:test(line)) and text.trim(above .. " " .. line) or line
  local id = said
  for _, name in ipairs(names or {}) do
    id = id:gsub("%f[%w]" .. name:gsub("%p", "%%%0") .. "%f[%W]", "0")
  end
  -- A lone letter may be a piece on a board, which changes from turn to turn.
  local labels = list.map(menu, function(choice)
    return (list.find(text.words(choice.label), function(word) return #word > 1 end))
  end)
  local pauses = ENTER:test(line)
  local low, high = limits_in(said)
  return {
    screen = screen,
    line = line,
    said = said,
    -- A list of numbers, such as the free squares, changes in length too.
    id = text.shape(id):gsub("#[#, ]*#", "#") .. "\n" .. (labels[2] and table.concat(labels, " ") or ""),
    asks = is_prompt or pauses or ASKS:test(said) or #menu > 1 and #choices_in(line) > 0,
    pauses = pauses or line:find("%.%.%.$") ~= nil,
    choices = menu,
    options = options_in(said),
    low = low,
    high = high,
  }
end

---False only for an answer that starts with a number outside the limits which the question states.
---@param asked Question
---@param answer string
---@return boolean
function question.allows(asked, answer)
  local number = tonumber(answer:match("^%-?%d+") or "")
  return not number or number >= (asked.low or number) and number <= (asked.high or number)
end

return question

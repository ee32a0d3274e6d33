-- Works out what the screen asks. The wording that it knows is in the [[answers]] of spec.toml.

local questions = {}

---@class Question
---@field name string an entry of [[answers]], or "person"
---@field say string
---@field line string the line that asks
---@field options? { key: string, value?: integer }[] where a number is picked from a menu
---@field menu { key: string, label: string }[] the choices at the foot of the screen
---@field topics? string[] where it wants several numbers on one line, named "several": what they are, in order
---@field again? boolean the last answer was turned down
---@field guessed? boolean only a word or two says what it is about
---@field silent? boolean the program printed nothing, and wants more

local YES_OR_NO = { "decline", "again", "agree" }
local TYPED = { "computers", "file", "name", "symbol", "size", "both", "snakes", "ladders", "players" }
local SETTINGS = { "set-size", "set-both", "set-snakes", "set-ladders", "set-players", "settings" }
local STARTING = { "new-game", "back" }
local PLAYING = { "roll", "roll-choice", "pause" }
local EXTRAS = { "plain", "human", "looks" }
local GROUPS = { YES_OR_NO, TYPED, SETTINGS, STARTING, PLAYING, EXTRAS }

local COUNT_WORDS = { one = 1, two = 2, three = 3, four = 4, five = 5, six = 6 }
local SIZE_WORDS = { small = 8, medium = 10, large = 12, big = 12 }
local SIZE_BY_SQUARES = { [64] = 8, [100] = 10, [144] = 12, [8] = 8, [10] = 10, [12] = 12 }
local TOPIC_WORDS = { size = "size", players = "players", snakes = "snakes", ladders = "ladders" }
local NO_NEW_BOARD = regex("(?i)same|save|load|resume|replay")
local MENU_LINES = 16

---@param run userdata
---@param names string[] the only entries to try
---@return Question?
local function suggest(run, names)
  local values = {}
  for _, group in ipairs(GROUPS) do
    for _, name in ipairs(group) do
      values[name] = false
    end
  end
  for _, name in ipairs(names) do
    values[name] = nil
  end
  local name, say = run:suggest(values)
  return name and { name = name, say = say } or nil
end

---The choices of the last menu, if nothing but a prompt follows it.
---@param lines string[]
---@return { key: string, label: string }[]
function questions.menu(lines)
  local menu, skipped = {}, 0
  for at = #lines, math.max(1, #lines - MENU_LINES), -1 do
    -- "1.8x8" is a choice, not a decimal.
    local found = choices((lines[at]:gsub("%f[%w](%w[.:])(%d%d?%s*[xX*\xC3])", "%1 %2")))
    for i = #found, 1, -1 do
      table.insert(menu, 1, found[i])
    end
    skipped = skipped + (#found == 0 and lines[at]:find("%a") and 1 or 0)
    if skipped > 2 or (#menu > 1 and #found == 0 and lines[at]:find("%a")) then
      break
    end
  end
  return menu
end

---@param label string in lower case
---@return integer?
local function size_in(label)
  local side = label:gsub("×", "x"):match("(%d%d?)%s*[x*b]y?%s*%1")
  return tonumber(side) or SIZE_WORDS[label:match("^%a+")] or SIZE_BY_SQUARES[tonumber(label:match("^%d+"))]
end

---@param label string in lower case
---@return integer?
local function count_in(label)
  return tonumber(label:match("%f[%d]%d%d?%f[%D]")) or COUNT_WORDS[label:match("^%a+")]
end

---@param label string in lower case
---@return integer?
local function players_in(label)
  -- "Player 2 (b)" is a line of the standings.
  local counts = label:find("player") and not label:find("player%s*#?%d")
  return counts and not label:find("computer") and not label:find("%f[%a]vs") and count_in(label) or nil
end

---@param menu { key: string, label: string }[]
---@param value_in fun(label: string): integer?
---@return { key: string, value: integer }[]? options nil unless the menu offers different values
local function options(menu, value_in)
  local found, differ = {}, false
  for _, choice in ipairs(menu) do
    local value = value_in(choice.label:lower())
    if value then
      found[#found + 1], differ = { key = choice.key, value = value }, differ or (found[1] and found[1].value ~= value)
    end
  end
  return differ and found or nil
end

---@param line string
---@param menu { key: string, label: string }[]
---@return { yes: string, no: string }?
local function yes_and_no(line, menu)
  local keys = {}
  for _, choice in ipairs(menu) do
    local word = choice.label:lower():match("^%a+") or ""
    keys[word] = keys[word] or choice.key
  end
  if keys.yes and keys.no then
    return keys
  end
  for _, pattern in ipairs({ "%f[%w]([Yy][Ee]?[Ss]?)%W+o?r?%W*([Nn][Oo]?)%f[%W]", "%f[%w](1)%s*/%s*(0)%f[%W]" }) do
    local yes, no = line:match(pattern)
    if yes then
      -- In "[Y/n]" the capital only shows the default.
      local mixed = (yes == yes:upper()) ~= (no == no:upper())
      return { yes = mixed and yes:lower() or yes, no = mixed and no:lower() or no }
    end
  end
end

---"Enter size, players, snakes and ladders". A limit such as "at most size / 2 snakes" asks for no more than one.
---@param line string
---@return Question?
local function several_at_once(line)
  local asked, topics, at = line:lower():gsub("%b()", " "):gsub("%b[]", " "), {}, {}
  for topic, word in pairs(TOPIC_WORDS) do
    at[topic] = asked:find(word)
    topics[#topics + 1] = at[topic] and topic or nil
  end
  table.sort(topics, function(a, b)
    return at[a] < at[b]
  end)
  for index = 2, #topics do
    local between = asked:sub(at[topics[index - 1]], at[topics[index]])
    if between:find("[.!?:]") or between:find(" for ") or between:find(" on ") or between:find(" per ") then
      return nil
    end
  end
  local only_counts = #topics == 2 and at.snakes and at.ladders
  local listed = #topics > 2 or asked:find(",") or asked:find(" and ")
  return #topics >= 2 and listed and not only_counts and { name = "several", say = "", topics = topics } or nil
end

---@param run userdata
---@param line string
---@param menu { key: string, label: string }[]
---@return Question?
local function typed_question(run, line, menu)
  local sizes, players = options(menu, size_in), options(menu, players_in)
  local question = suggest(run, TYPED)
  local several = question and question.name ~= "person" and #menu < 2 and several_at_once(line)
  if several then
    return several
  end
  local ends_in_menu = #menu > 1 and line:find(menu[#menu].label, 1, true)
  -- "Pick a letter" below a list of sizes asks for no symbol.
  local picks = ends_in_menu or players or (sizes and question and question.name == "symbol")
  if question and (question.name == "person" or (question.name ~= "size" and not picks)) then
    local counted = question.name ~= "name" and question.name ~= "symbol" and not sizes
    question.options = counted and #menu > 1 and #menu[1].label < 24 and options(menu, count_in) or nil
    return question
  end
  if sizes or players then
    return { name = sizes and "size" or "players", say = "", options = sizes or players }
  end
  if question and ends_in_menu and not line:find("%f[%d]8%D+10%D+12") then
    question.options = options(menu, count_in)
    return question.options and question or nil
  end
  return question
end

---@param run userdata
---@param lines string[] what is on the screen below the last drawing
---@param stage "menu"|"drawn"|"playing" "drawn" once answers have led to a grid, "playing" once moves have been made
---@param settings string[] the entries for settings that are still to be visited
---@return Question?
function questions.read(run, lines, stage, settings)
  local line, menu = questions.line(lines), questions.menu(lines)
  local keys = yes_and_no(line, menu)
  local question
  if keys then
    -- "Play again, or n to quit?" offers a new game. One on the same board shows nothing.
    local again = not NO_NEW_BOARD:test(line) and suggest(run, { "again" })
    question = again or suggest(run, YES_OR_NO) or { name = "decline" }
    if question.name ~= "person" then
      question.say = question.name == "decline" and keys.no or keys.yes
      question.name = question.name == "agree" and line:lower():find("roll") and "roll" or question.name
    end
  elseif stage == "playing" then
    question = suggest(run, PLAYING) or suggest(run, STARTING)
  else
    -- Lists and standings below a grid can look like a menu.
    question = (stage == "drawn" and suggest(run, { "roll", "roll-choice" }))
      or typed_question(run, line, menu)
      or (#settings > 0 and suggest(run, settings))
      or suggest(run, { "roll" })
      or suggest(run, { "new-game" })
      or suggest(run, { "roll-choice" })
      or suggest(run, { "back" })
      or suggest(run, { "pause" })
      or suggest(run, EXTRAS)
  end
  if question then
    question.name = question.name == "roll-choice" and "roll" or question.name
    question.line, question.menu = line, menu
  end
  return question or nil
end

---@param lines string[]
---@return string line the last that has a word in it
function questions.line(lines)
  for at = #lines, 1, -1 do
    if lines[at]:find("%a") then
      return lines[at]
    end
  end
  return ""
end

return questions

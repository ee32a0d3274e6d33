-- Makes what it can of a question that no entry of [[answers]] fits.

local NAMES = require("read.events").NAMES
local questions = require("play.questions")

local guesses = {}

local COMMANDS = { ["new-game"] = { "start", "play", "new", "begin", "again" }, roll = { "roll", "throw", "go" } }
local COMMAND_FORMS = { "['\"<[(]()W()['\">%])]", "%f[%a]()W()%s*[/|,]", "[/|,]%s*()W()%f[%A]", "%f[%a]()W() or " }
local KEY_AFTER_START = regex([[(?i)^\W*(start|play|new|begin)\b[a-z ]*[^\w\s]\W*(?<key>\w)\W*$]])
local PLAYERS = regex("player|people|person|participant|contestant|competitor|gamer|of you")
local ASIDE = regex([[(?ix) quit | exit | leave | bye | give\ up | load | resume | continue | rule | help | instruction
  | how\ to | about | score | leader | winner | \bstat | history | record | rank | fame | credit | save | main\ menu]])
local NEAR_LINES = 16

---@param line string in lower case
---@return boolean
local function names_a_player(line)
  for _, name in ipairs(NAMES) do
    if line:find("%f[%a]" .. name:lower() .. "%f[%A]") then
      return true
    end
  end
  return line:find("player%s*#?%d") ~= nil
end

---@param line string in lower case
---@param game Game
---@return string? name
local function likely_topic(line, game)
  local given, snakes, ladders = game.setup.given, line:find("snake"), line:find("ladder")
  if game.playing or game.drawing then
    return not game.won_at and names_a_player(line) and "roll" or nil
  elseif names_a_player(line) then
    return "name"
  elseif not given.size and (line:find("%f[%d]8%D+10%D+12") or line:find("64%D+100%D+144")) then
    return "size"
  elseif snakes and not ladders and not given.snakes then
    return "snakes"
  elseif ladders and not snakes and not given.ladders then
    return "ladders"
  elseif not given.players and PLAYERS:test(line) then
    return "players"
  elseif not given.size and not snakes and (line:find("board") or line:find("%f[%a]map") or line:find("grid")) then
    return "size"
  end
end

---A prompt may list words to type: "'start' or 'quit'", "roll/save/quit".
---@param line string
---@param name "new-game"|"roll"
---@return Question?
local function command(line, name)
  for _, word in ipairs(COMMANDS[name]) do
    for _, form in ipairs(COMMAND_FORMS) do
      local from, to = line:lower():match((form:gsub("W", word)))
      if from then
        return { name = name, say = line:sub(from, to - 1), line = line, menu = {} }
      end
    end
  end
end

---A menu may put each key after its label: "start game: 1".
---@param lines string[]
---@return Question?
local function key_after_label(lines)
  for at = math.max(1, #lines - NEAR_LINES), #lines do
    local found = KEY_AFTER_START:match(lines[at])
    if found then
      return { name = "new-game", say = found.key, line = questions.line(lines), menu = {}, guessed = true }
    end
  end
end

---@param label string
---@return boolean aside the choice neither sets a game up nor plays it
function guesses.is_aside(label)
  return ASIDE:test(label)
end

---Where all the other choices lead aside, the one that is left must start the game, or go on with it.
---@param line string
---@param menu { key: string, label: string }[]
---@param game Game
---@return Question?
local function by_elimination(line, menu, game)
  local left = {}
  for _, choice in ipairs(menu) do
    left[#left + 1] = not guesses.is_aside(choice.label) and choice or nil
  end
  local name = (game.playing or game.drawing) and not game.won_at and "roll" or "new-game"
  if #menu > 1 and #left == 1 then
    return { name = name, say = left[1].key, line = line, menu = menu }
  end
end

---A question that no entry fits is taken to be about the setting that it names, if that is still to be made.
---@param lines string[]
---@param game Game
---@return Question?
function guesses.question(lines, game)
  local line = questions.line(lines)
  local listed = command(line, "new-game") or key_after_label(lines)
  if listed and not (game.playing and command(line, "roll")) then
    return listed
  end
  -- The last line may only say what answers are allowed.
  local above = lines[#lines - 1] and lines[#lines - 1]:match("^.*[?:]$") or ""
  -- "Enter N for the board (N = 8, 10, 12)" has one letter twice, and is no menu.
  local menu = questions.menu(lines)
  local is_menu = #menu > 1 and menu[1].key ~= menu[#menu].key
  local name = not is_menu and (likely_topic(line:lower(), game) or likely_topic(above:lower(), game))
  return name and { name = name, say = "", line = line, menu = {}, guessed = true } or by_elimination(line, menu, game)
end

return guesses

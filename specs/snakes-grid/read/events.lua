-- Turns a reply into what it tells of the game: whose turn it is, dice, positions, jumps and drawings.

local dice = require("read.dice")

local events = {}

---@class Event
---@field type "input"|"turn"|"roll"|"remark"|"position"|"jump"|"list"|"drawing"|"win"
---@field reply Reply
---@field player? string "Player 2", or a name
---@field faces? integer[] of a roll
---@field total? integer of a roll
---@field square? integer of a position
---@field now? boolean a position is worded as the starter code has it
---@field kind? "snake"|"ladder" of a jump
---@field from? integer of a jump
---@field to? integer of a jump
---@field text? string a jump's sentence
---@field exact? boolean a jump is worded as the handout says; a roll is in the past tense
---@field quotes? boolean a jump is worded as the handout says, or nearly
---@field shape? string a roll's line without its names and numbers
---@field jumps? Jump[] of a list
---@field drawing? Drawing

---What is typed when names are asked for. None is a word, and no initial is a likely mark for a snake or a ladder.
events.NAMES = { "Ada", "Kim", "Zoe", "Moe", "Jud", "Gus", "Wyn", "Nia" }

events.SENTENCES = {
  snake = "Oh no! You have landed on a snake and fallen back from square %s to square %s",
  ladder = "Hooray! You have landed on a ladder and climbed from square %s up to square %s!",
}

local COLOURS = { "Red", "Blue", "Green", "Yellow", "Computer" }
local POSITIONS = {
  "now%s+[aoi][tn]%s+%a*%s*#?(%-?%d+)",
  "%f[%a]moves?d?%f[%A][^.!]-%f[%a]to%s+%a*%s*#?(%d+)",
  "%f[%a]advance[^.!]-%f[%a]to%s+%a*%s*#?(%d+)",
  "%f[%a]land%a*%s+[ao][tn]%s+%a*%s*#?(%d+)",
  "%f[%a]stay%a*%s+[ao][tn]%s+%a*%s*#?(%d+)",
  "%f[%a]remain%a*%s+[ao][tn]%s+%a*%s*#?(%d+)",
  "new position%D-(%d+)",
}
local HAPPENING = { "%f[%a]you", "%f[%a]land", "oh no", "hooray", "!", "%f[%a]fell", "%f[%a]climbed", "%f[%a]slid" }
local ANNOUNCING = regex([[\bturn\b|roll|press|throw|\bto (play|move)\W*($|[.!:-])]])
local NEARLY = 0.7
local MOST_REMEMBERED = 5000

local remembered, remembered_count = {}, 0

---@param lower string
---@return string[] players those that the line names
---@return string rest the line without them
local function take_players(lower)
  local found = {}
  for _, name in ipairs(events.NAMES) do
    local rest, count = lower:gsub("%f[%a]" .. name:lower() .. "%f[%A]", " ")
    lower, found[#found + 1] = rest, count > 0 and name or nil
  end
  local named = #found > 0
  for _, pattern in ipairs({ "%f[%a](player[%s#_]*(%w))%f[%W]", "%f[%w](p(%d))%f[%W]" }) do
    lower = lower:gsub(pattern, function(whole, id)
      if whole == "players" then
        return nil
      end
      local player = named and found[1] or "Player " .. id:upper()
      found[#found + 1] = player ~= found[1] and player or nil
      return " "
    end)
  end
  for _, colour in ipairs(#found == 0 and COLOURS or {}) do
    found[#found + 1] = lower:find("%f[%a]" .. colour:lower() .. "%f[%A]") and colour or nil
  end
  return found, lower
end

---@param text string
---@return integer[][] the pairs in "45->12, 33 to 4, (20, 3)"
local function number_pairs(text)
  local numbers, found = {}, {}
  for digits in text:gsub("%f[%w]%a%d+", " "):gsub("%d+%s*[:)]%s*%f[^%s:)]", " "):gmatch("%d+") do
    numbers[#numbers + 1] = #digits <= 3 and tonumber(digits) or 0
  end
  for i = 1, #numbers % 2 == 0 and #numbers or 0, 2 do
    found[#found + 1] = { numbers[i], numbers[i + 1] }
  end
  return found
end

---@param rest string
---@return "snake"|"ladder"|nil
local function kind_named(rest)
  local snake, ladder = rest:find("snake", 1, true), rest:find("ladder", 1, true)
  return snake and not ladder and "snake" or ladder and not snake and "ladder" or nil
end

---@param rest string
---@param named boolean it names a player
---@return boolean
local function tells_of_a_jump(rest, named)
  for _, pattern in ipairs(HAPPENING) do
    named = named or rest:find(pattern) ~= nil
  end
  return named and not rest:find("=[^>]") and not rest:find("%f[%a]if%f[%A]") and not rest:find("?", 1, true)
end

---@class Meaning what one line says, wherever it stands
---@field player? string
---@field announces? boolean it says whose turn it is
---@field heading? boolean it holds little but a player's name
---@field roll? Roll
---@field shape? string
---@field happened? boolean it tells of a roll that was made, not of the rules
---@field square? integer
---@field now? boolean
---@field kind? "snake"|"ladder"
---@field jump? integer[] the numbers in a sentence about a jump
---@field listed? integer[][]
---@field win? boolean

---@param text string
---@return Meaning
local function interpret(text)
  -- "(R)oll" is a word.
  local players, rest = take_players((text:lower():gsub("[(%[](%a)[)%]](%a)", "%1%2")))
  local meaning = { player = #players == 1 and players[1] or nil, kind = kind_named(rest) }
  local subject = #players == 0 and text:match("^%W*(%u%w*)%s+is now at")
  meaning.player = meaning.player or subject or nil
  local wins = rest:find("%f[%a]wins%f[^%a:]") or rest:find("%f[%a]won%f[^%a']") or rest:find("winner")
  meaning.win = rest:find("game over") ~= nil or (wins ~= nil and (#players == 1 or rest:find("you") ~= nil))
  local jump_at = meaning.kind and tells_of_a_jump(rest, #players > 0) and rest:find(meaning.kind, 1, true)
  if jump_at then
    local numbers = {}
    for digits in rest:gsub("roll%a*[%s%da+=,nd]+", " "):gmatch("%-?%f[%d]%d%d?%d?%f[%D]") do
      numbers[#numbers + 1] = math.abs(tonumber(digits))
    end
    meaning.jump = numbers
  end
  for _, pattern in ipairs(POSITIONS) do
    local digits = (not jump_at or pattern == POSITIONS[1]) and rest:match(pattern)
    meaning.square = meaning.square or (digits and #digits <= 4 and tonumber(digits) or nil)
  end
  meaning.now = rest:find(POSITIONS[1]) ~= nil
  meaning.roll = dice.read(jump_at and rest:sub(1, jump_at) or rest)
  meaning.shape = meaning.roll and rest:gsub("%d+", "#"):gsub("[^%a#]+", " ")
  meaning.happened = (rest:find("rolled") or rest:find("threw") or rest:find("rolls%W+%d")) ~= nil
  meaning.announces = ANNOUNCING:test(rest)
  local unnumbered = rest:gsub("round[%s#]*%d+", "")
  meaning.heading = #unnumbered:gsub("%A", "") <= 8 and not unnumbered:find("%d")
  if not (jump_at or meaning.roll or meaning.square or meaning.player) then
    meaning.listed = number_pairs(rest)
  end
  return meaning
end

---@param text string
---@return Meaning
local function meaning_of(text)
  if not remembered[text] then
    if remembered_count >= MOST_REMEMBERED then
      remembered, remembered_count = {}, 0
    end
    remembered[text], remembered_count =
      #text <= 400 and text:find("%w") and interpret(text) or {}, remembered_count + 1
  end
  return remembered[text]
end

---Runs of spaces and a final full stop are free, and a sentence may be broken over lines.
---@param lines string[]
---@param at integer
---@param kind "snake"|"ladder"
---@return integer? from
---@return integer? to
local function exact_sentence(lines, at, kind)
  local pattern = events.SENTENCES[kind]:format("(%d%d?%d?)", "(%d%d?%d?)") .. "%.? "
  for reach = 0, 1 do
    local near = table.concat(lines, " ", math.max(1, at - reach), math.min(#lines, at + reach))
    local from, to = (near:gsub("%s+", " ") .. " "):match(pattern)
    if from or (reach == 0 and near:find("^%W*[OH].*%d.*%d")) then
      return tonumber(from), tonumber(to)
    end
  end
end

---@param lines string[]
---@param at integer
---@param meaning Meaning
---@return Event
local function jump_event(lines, at, meaning)
  local from, to = exact_sentence(lines, at, meaning.kind)
  local numbers = meaning.jump
  return {
    type = "jump",
    kind = meaning.kind,
    text = lines[at]:match("^%s*(.*)"),
    exact = from ~= nil,
    quotes = from ~= nil or likeness(lines[at]:lower(), events.SENTENCES[meaning.kind]:lower()) >= NEARLY,
    from = from or numbers[#numbers - 1],
    to = to or numbers[#numbers],
  }
end

---@param lines string[]
---@param at integer
---@param state { listing?: string, announced?: boolean } what earlier lines of the reply said
---@param add fun(event: Event)
local function read_line(lines, at, state, add)
  local meaning = meaning_of(lines[at])
  if meaning.player and (meaning.announces or (meaning.heading and not state.announced)) then
    state.announced = state.announced or meaning.announces
    add({ type = "turn", player = meaning.player })
  end
  if meaning.roll then
    add({
      type = meaning.roll.remark and "remark" or "roll",
      faces = meaning.roll.faces,
      total = meaning.roll.total,
      shape = not meaning.roll.remark and meaning.shape or nil,
      player = meaning.player,
      exact = meaning.happened and not meaning.roll.remark,
    })
  end
  if meaning.jump then
    add(jump_event(lines, at, meaning))
  end
  if meaning.square then
    add({ type = "position", square = meaning.square, player = meaning.player, now = meaning.now })
  end
  if meaning.win then
    add({ type = "win" })
  end
  state.listing = meaning.listed and (meaning.kind or (#meaning.listed > 0 and state.listing)) or nil
  if state.listing and #meaning.listed > 0 then
    add({ type = "list", kind = state.listing, jumps = meaning.listed })
  end
end

---@param reply Reply
---@param reader Reader
---@return Event[]
function events.read(reply, reader)
  local found, state, lines = {}, {}, reply.lines
  ---@param event Event
  local function add(event)
    event.reply, found[#found + 1] = reply, event
  end
  if reply.rolls then
    add({ type = "input" })
  end
  local at = 1
  for _, drawing in ipairs(reader:drawings(lines)) do
    for before = at, drawing.first - 1 do
      read_line(lines, before, state, add)
    end
    add({ type = "drawing", drawing = drawing })
    at = drawing.last + 1
  end
  for after = at, #lines do
    read_line(lines, after, state, add)
  end
  return found
end

return events

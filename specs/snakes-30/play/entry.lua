-- Finds out how to play this program: the way through its own questions, its key for a turn, and its turn line.
local Line = require("read.line")
local Session = require("referee.session")
local Turns = require("read.turns")
local handout = require("handout")
local layout = require("read.layout")
local list = require("referee.list")
local question = require("referee.question")
local resemblance = require("read.resemblance")
local steer = require("referee.steer")
local text = require("referee.text")
local texts = require("read.texts")
local tries = require("referee.tries")
local way_in = require("referee.way_in")

local entry = {}

---@class Program
---@field guide Guide
---@field way Way
---@field trial Trial
---@field key string The key that plays a turn.
---@field layout? Layout Nothing, where no turn can be read.
---@field warms_up? boolean The first key only leads on to the set-up or the menu.
---@field builds_late? boolean The first key may make the board, so its chance must be left alone.
---@field chatter table<string, true> The shapes of lines after which a game went on.
---@field prompts table<string, true> The ends of screens at which the key has played a turn.
---@field chokes? boolean A key after the end makes it hang or flood.
---@field is_guesswork boolean Numbers were guessed, and the game that they set up is not like the handout's.
---@field stalls integer How many runs hung or flooded, which is slow.
---@field turns_played integer

---@class Sitting: Session
---@field key? string
---@field has_ended? boolean
---@field is_quitting? boolean
---@field prompts? table<string, true>
---@field builds_late? boolean

local TRIAL_KEYS, TELLING_KEYS, SAMPLE_GAMES, SAMPLE_KEYS, MOST_STALLS = 14, 4, 8, 40, 2
local LIKE_ENOUGH = 0.85
local launches = {}

---@param index integer
---@return StartOptions
function entry.launch(index)
  launches[index] = launches[index] or steer.launch(index)
  return launches[index]
end

---What tells one prompt from another: the last line, and the one above where it has no words.
---@param lines string[]
---@return string
function entry.prompt(lines)
  local last = lines[#lines] or ""
  return text.shape(last) .. (last:find("[%w\128-\255]") and "" or text.shape(lines[#lines - 1] or ""))
end

---Whether a reply could tell a move. This needs no layout, so the search for a way in is quick.
---@param reply Reply
---@param before? Reply
---@return boolean
local function moves(reply, before)
  local function numbers(lines)
    return list.flat(lines, function(line) return Line.of(line).numbers end)
  end
  local printed = numbers(reply.lines)
  local is_new = not before or table.concat(printed, " ") ~= table.concat(numbers(before.lines), " ")
  return #printed > 1 and is_new or #printed == 1 and printed[1] > 999
end

---@param session Session
---@return boolean
function entry.shows_menu(session)
  return list.find(session.replies, function(reply) return texts.among(reply.lines).menu end) ~= nil
end

---@param screen string
---@param session Sitting
---@return boolean?
local function ready(screen, session)
  if session.prompts and session.prompts[entry.prompt(session.run.lines)] then return true end
  local line = question.last_line(screen)
  local said = texts.on(line)
  if texts.certain(said.menu) or texts.certain(said.invalid) then return true end
  -- A set-up that follows the first key need not have the form of a question.
  if #session.replies == 2 and not said.menu and not said.invalid and line:find("%a%a") and not line:find("%d") then
    local _, hints = answers_for(screen)
    if not moves(session.reply) and hints[1] and session.values[hints[1].name] then return false end
  end
end

---@param session Sitting
---@return any
local function over(session)
  local said, is_opening = texts.among(session.reply.lines), #session.replies == 1
  if not session.run.waiting then return session.has_ended or session.is_quitting or said.winner or said.limit end
  if is_opening then return texts.certain(said.over) and texts.certain(said.winner or said.limit) end
  local first = session.steps[1]
  local is_back = #session.replies > 3 and first and first.try.text and first.reply == 1 and #first.asked.choices > 1
  return session.has_ended
    or said.over
    or said.thanks
    or texts.certain(said.winner)
    or texts.certain(said.limit)
    or is_back and question.read(session.run.text).id == first.asked.id
end

---Where the game's own key comes among the tries. Once the game has begun, a prompt that spells out no answers is
---the game's own. Before the menu, even silence may want a number.
---@param asked Question
---@param top Try The likeliest other try.
---@param session Sitting
---@return integer? place Nothing, to leave it where it is.
local function place_of_play(asked, top, session)
  local count, said = #session.replies, texts.on(asked.line)
  local has_moved = count > 1 and moves(session.reply, count > 2 and session.replies[count - 1] or nil)
  local is_offered = top.source == "screen" or top.source == "hint" and not top.role
  if said.menu then return 1 end
  if count > 2 or has_moved or count == 2 and session.way.settled then
    -- Labelled fields look like a menu.
    local is_menu_only = not asked.pauses and not asked.options[1] and asked.choices[1]
    return (not is_offered or is_menu_only and has_moved) and 1 or nil
  end
  local has_menu = entry.shows_menu(session)
  if top.source == "hint" then return (asked.asks or not has_menu or count > 1) and 2 or 1 end
  if is_offered then return nil end
  return has_menu and 1 or session.steps[1] and 2 or nil
end

---@param asked Question
---@param all Try[]
---@param session Sitting
---@return Try[]
local function ordered(asked, all, session)
  if all[1].source == "person" then return all end
  local others = list.filter(all, function(try) return try ~= tries.PLAY end)
  local _, place = list.find(all, function(try) return try == tries.PLAY end)
  place = place or #all
  -- Most numbers of a set-up are 3, and a game with a wrong 3 can still be played and mended.
  local three, index = list.find(others, function(try) return try.role and try.text == "3" end)
  if three and others[1].source == "guess" and asked.line ~= "" then
    table.insert(others, 1, table.remove(others, index))
  end
  local due = place_of_play(asked, others[1], session)
  table.insert(others, due == 2 and place > 2 and others[1].source == "hint" and place or due or place, tries.PLAY)
  return others
end

---@param session Sitting
---@param most integer
---@param is_varied? boolean Whether to vary the dice, even in a program that never seeds.
local function play(session, most, is_varied)
  local idle = 0
  while session:waits() and #session.replies <= most and idle < 2 do
    local before = session.reply
    local reply = session:type(session.key or "C", is_varied and #session.replies > 1 and steer.fair() or nil)
    idle = moves(reply, before) and 0 or idle + 1
    if #session.replies > TELLING_KEYS and over(session) then break end
  end
end

---Finds the key that plays a turn: C, or else c, or else one that the screen offers.
---@param session Sitting
---@return integer idle How many replies were spent on it.
local function find_key(session)
  local function plays(key)
    for attempt = 1, 2 do
      local before = session.reply
      local reply = session:waits() and session:type(key)
      -- A complaint may have numbers too, but then the next is the same.
      if reply and moves(reply, before) and (attempt == 2 or not texts.among(reply.lines).invalid) then return true end
    end
  end
  local asked = question.read(session.run.text)
  local offered = list.joined(list.map(asked.choices, function(choice) return choice.key end), asked.options)
  for _, key in ipairs(list.distinct(list.joined({ "C", "c" }, list.slice(offered, 1, 1), { "" }))) do
    if plays(key) then
      session.key = key
      return #session.replies - 2
    end
  end
  return #session.replies
end

---@param reply Reply
---@return boolean
local function plays_itself(reply)
  local numbered = list.filter(
    reply.lines,
    function(line) return Line.of(line).numbers[1] and not Line.of(line).low end
  )
  return reply.ending ~= "flood"
    and #list.distinct(numbered) > 5
    and (reply.ending or texts.among(reply.lines).winner) ~= nil
end

---@param session Sitting
---@return number
local function trial(session)
  local function world()
    local log = session.run:world()
    return log.draws + log.entropy_reads + log.clock_reads + log.seedings
  end
  local opening, at_start = session.reply, world()
  local idle = find_key(session)
  -- A game that plays itself is the way in of last resort.
  if not session.key then return plays_itself(opening) and 0.2 or 0 end
  local after_first = world()
  play(session, idle + 3)
  session.builds_late = after_first - at_start > world() - after_first
  play(session, idle + TRIAL_KEYS)
  local replies, first = session.replies, session.replies[2]
  local count = list.count(
    list.range(idle + 2, idle + 1 + TELLING_KEYS),
    function(index) return replies[index] and moves(replies[index], index > 2 and replies[index - 1] or nil) end
  )
  -- A short game is a game. Whether other answers make it longer is for `worth` to say.
  local is_short = session.run.ending == "exit" and over(session) and not plays_itself(session.reply)
  count = is_short and count == #replies - 1 - idle and TELLING_KEYS or count
  -- An answer that the game refused, or a key that a question swallowed, shows that there is a better way.
  local is_refused = list.find(
    replies,
    function(reply) return #reply.screens > 1 and texts.certain(texts.among(reply.screens[#reply.screens]).invalid) end
  )
  local is_held_up = session:waits() and not over(session) and #replies <= idle + TRIAL_KEYS
  local is_swallowed = is_held_up
    or idle == 1 and #first.screens == 1
    or list.find(list.range(idle + 3, #replies - 2), function(at) return not moves(replies[at], replies[at - 1]) end)
  local worth = session.key:upper() == "C" and 1 or 0.7
  return count / TELLING_KEYS * worth * (is_refused and 0.8 or 1) * (is_swallowed and 0.8 or 1)
end

---@type Guide
local guide = {
  keys = { "C", "E" },
  trial = trial,
  ready = ready,
  over = over,
  tries = ordered,
  launch = entry.launch,
  opens_alike = true,
  roles = { "size", "snakes", "ladders", "penalty", "reward", "players", "turns", "manual", "faces" },
  values = {
    size = handout.LAST,
    snakes = handout.EACH_KIND,
    ladders = handout.EACH_KIND,
    penalty = handout.JUMP,
    reward = handout.JUMP,
    players = 2,
    turns = { 100, 50, 30, 20, 10 },
    faces = handout.FACES,
    dice = 1,
    rows = 5,
    columns = 6,
    manual = "M",
    -- Players who are named after their numbers can be told apart in any turn line.
    name = { "1", "2", "3", "4" },
  },
}

---@type table<Way, { layout?: Layout, games: Turn[][], warms_up: boolean, worth?: number }>
local studies = {}

---Plays a few games, and learns from them how this program prints a turn.
---@param way Way
---@param key? string
local function study(way, key)
  local samples, stalls, leads_on = {}, 0, false
  for index = 1, SAMPLE_GAMES do
    local session <close> = Session.open(guide, way, { launch = entry.launch(index), risk = false }) --[[@as Sitting]]
    session.key = key
    play(session, SAMPLE_KEYS, true)
    samples[index] = list.map(session.replies, function(reply) return reply.lines end)
    local first = session.replies[2] or { screens = {}, lines = {} }
    leads_on = leads_on
      or #first.screens > 1
      or texts.certain(texts.among(first.lines).menu) and not texts.certain(texts.among(samples[index][1]).menu)
    stalls = stalls + ((session.run.ending == "hang" or session.run.ending == "flood") and 1 or 0)
    if stalls == MOST_STALLS then break end
  end
  local found, warms_up = layout.learn(samples), leads_on
  local games = list.map(found and samples or {}, function(sample)
    local turns = Turns.new(found --[[@as Layout]])
    for index, lines in ipairs(sample) do
      turns:read(lines, index == 1 and "opening" or "turn")
      warms_up = warms_up and (index > 2 or #turns.all == 0)
    end
    return turns.all
  end)
  studies[way] = { layout = found, games = games, warms_up = found ~= nil and warms_up }
end

---@param tried Trial
---@return Step[] The questions at which a number was guessed.
local function guesses(tried)
  return list.filter(
    tried.answers,
    function(step) return step.try.source == "guess" and step.try.role and step.try.role ~= "name" end
  )
end

---How like the handout's game the program's is, when its questions are answered in this way.
---@param way Way
---@param tried Trial
---@return number
function guide.worth(way, tried)
  study(way, (tried.session --[[@as Sitting]]).key)
  -- A guessed number that shows in nothing else is most likely a count of snakes or ladders.
  local odd = list.count(guesses(tried), function(step) return step.try.text ~= "3" end)
  studies[way].worth = math.max(0, resemblance(studies[way].games) - odd / 1000)
  return studies[way].worth
end

---@return Program
function entry.find()
  local way, tried = way_in.find(guide)
  local session = tried.session --[[@as Sitting]]
  if not studies[way] then study(way, session.key) end
  return {
    guide = guide,
    way = way,
    trial = tried,
    key = session.key or "C",
    layout = studies[way].layout,
    warms_up = studies[way].warms_up,
    builds_late = session.builds_late,
    is_guesswork = guesses(tried)[1] ~= nil and (studies[way].worth or 0) < LIKE_ENOUGH,
    chatter = {},
    prompts = {},
    stalls = 0,
    turns_played = 0,
  }
end

return entry

-- Tells the search for a way in what this game looks like, and what to say at a set-up.
local Line = require("read.line")
local handout = require("handout")
local list = require("referee.list")
local question = require("referee.question")
local steer = require("referee.steer")
local text = require("referee.text")
local texts = require("read.texts")
local tries = require("referee.tries")

---@class SnakesGuide: Guide
local guide = {
  keys = { "C", "E" },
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

---@class Sitting: Session
---@field key? string
---@field has_ended? boolean
---@field is_quitting? boolean
---@field prompts? table<string, true>
---@field builds_late? boolean

local TRIAL_KEYS, TELLING_KEYS = 14, 4
local launches = {}

---@param index integer
---@return StartOptions
function guide.launch(index)
  launches[index] = launches[index] or steer.launch(index)
  return launches[index]
end

---What tells one prompt from another: the last line, and the one above where it has no words.
---@param lines string[]
---@return string
function guide.prompt(lines)
  local last = lines[#lines] or ""
  return text.shape(last) .. (last:find("[%w\128-\255]") and "" or text.shape(lines[#lines - 1] or ""))
end

---Whether a reply could tell a move. This needs no layout, so the search for a way in is quick.
---@param session Session
---@param index? integer The last reply, if left out.
---@return boolean
function guide.moves(session, index)
  index = index or #session.replies
  -- A menu that comes round again has numbers too.
  local opening = list.set(session.replies[1].lines)
  local function numbers(reply)
    return list.flat(reply.lines, function(line) return opening[line] and {} or Line.of(line).numbers end)
  end
  local printed = numbers(session.replies[index])
  local is_new = table.concat(printed, " ") ~= table.concat(numbers(session.replies[math.max(index - 1, 1)]), " ")
  return #printed > 1 and is_new or #printed == 1 and printed[1] > 999
end

---@param session Session
---@return integer? index The reply in which the handout's menu first came, where that was among the first few.
local function late_menu(session)
  local _, index = list.find(session.replies, function(reply) return texts.certain(texts.among(reply.lines).menu) end)
  return index and index > 1 and index <= 2 * TELLING_KEYS and index or nil
end

---@param session Session
---@return boolean
function guide.shows_menu(session)
  return list.find(session.replies, function(reply) return texts.among(reply.lines).menu end) ~= nil
end

---@param screen string
---@param session Sitting
---@return boolean?
function guide.ready(screen, session)
  if session.prompts and session.prompts[guide.prompt(session.run.lines)] then return true end
  local line = question.last_line(screen)
  local said, read = texts.on(line), Line.of(line)
  if texts.certain(said.menu) or texts.certain(said.invalid) then return true end
  if #session.replies > 1 and read.kind and read.numbers[4] and not line:find("?", 1, true) then return true end
  -- A set-up that follows the first key need not have the form of a question.
  if #session.replies == 2 and not said.menu and not said.invalid and line:find("%a%a") and not line:find("%d") then
    local _, hints = answers_for(screen)
    if not guide.moves(session) and hints[1] and session.values[hints[1].name] then return false end
  end
end

---@param session Sitting
---@return any
function guide.over(session)
  local said, is_opening = texts.among(session.reply.lines), #session.replies == 1
  if not session.run.waiting then return session.has_ended or session.is_quitting or said.winner or said.limit end
  if is_opening then return texts.certain(said.over) and texts.certain(said.winner or said.limit) end
  local first = session.steps[1]
  local is_back = #session.replies > 3 and first and first.try.text and first.reply == 1 and #first.asked.choices > 1
  is_back = is_back and text.shape(question.last_line(session.run.text)) == text.shape(first.asked.line)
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
  local has_moved = count > 1 and guide.moves(session)
  local is_offered = top.source == "screen" or top.source == "hint" and not top.role
  if said.menu then return 1 end
  -- A new question that comes in place of the move would swallow the next key.
  local is_instead = session.reply.typed == "C" and not session:last_answer() and not has_moved and not said.invalid
  if count > 2 and is_instead and asked.asks and guide.moves(session, count - 1) then return nil end
  if count > 2 or has_moved or count == 2 and session.way.settled then
    -- Labelled fields look like a menu.
    local is_menu_only = not asked.pauses and not asked.options[1] and asked.choices[1]
    return (not is_offered or is_menu_only and has_moved) and 1 or nil
  end
  local has_menu = guide.shows_menu(session)
  if top.source == "hint" then return (asked.asks or not has_menu or count > 1) and 2 or 1 end
  if is_offered then return nil end
  return has_menu and 1 or session.steps[1] and 2 or nil
end

---@param asked Question
---@param all Try[]
---@param session Sitting
---@return Try[]
function guide.tries(asked, all, session)
  if all[1].source == "person" then return all end
  -- A pause after a move asks for no setting, whatever words it has.
  if asked.pauses and guide.moves(session) then all = list.filter(all, function(try) return not try.role end) end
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
---@param steers? Steer[] By key. They vary the dice, even in a program that never seeds.
function guide.play(session, most, steers)
  local idle = 0
  while session:waits() and #session.replies <= most and idle < 2 do
    session:type(session.key or "C", steers and steers[#session.replies - 1])
    idle = guide.moves(session) and 0 or idle + 1
    if #session.replies > TELLING_KEYS and guide.over(session) then break end
  end
end

---Finds the key that plays a turn: C, or else c, or else one that the screen offers.
---@param session Sitting
---@return integer idle How many replies were spent on it.
local function find_key(session)
  local function plays(key)
    for attempt = 1, 2 do
      local reply = session:waits() and session:type(key)
      -- A complaint may have numbers too, but then the next is the same.
      if reply and guide.moves(session) and (attempt == 2 or not texts.among(reply.lines).invalid) then return true end
    end
  end
  local asked = question.read(session.run.text)
  local offered = list.joined(list.map(asked.choices, function(choice) return choice.key end), asked.options)
  list.extend(offered, list.filter(text.words(asked.said), function(word) return word:find("^%u$") end))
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
function guide.trial(session)
  local function world()
    local log = session.run:world()
    return log.draws + log.entropy_reads + log.clock_reads + log.seedings
  end
  local opening, at_start = session.reply, world()
  local idle = find_key(session)
  -- A game that plays itself is the way in of last resort.
  if not session.key then return plays_itself(opening) and 0.2 or 0 end
  local after_first = world()
  guide.play(session, idle + 3)
  session.builds_late = after_first - at_start > world() - after_first
  guide.play(session, idle + TRIAL_KEYS)
  local replies, first, menu = session.replies, session.replies[2], late_menu(session)
  -- The numbers of a question before the menu are no move.
  local count = list.count(
    list.range(math.max(idle + 2, menu or 0), idle + 1 + TELLING_KEYS),
    function(index) return replies[index] and guide.moves(session, index) end
  )
  -- A short game is a game. Whether other answers make it longer is for `worth` to say.
  local is_short = session.run.ending == "exit"
    and (count > 1 or guide.over(session))
    and not plays_itself(session.reply)
  count = is_short and count == #replies - 1 - idle and TELLING_KEYS or count
  -- An answer that the game refused, or a key that a question swallowed, shows that there is a better way.
  local is_refused = list.find(
    replies,
    function(reply) return #reply.screens > 1 and texts.certain(texts.among(reply.screens[#reply.screens]).invalid) end
  )
  local waits = list.set(list.map(session.steps, function(step) return not step.try.text and step.asked.id or nil end))
  local is_mixed = list.find(session.steps, function(step) return step.try.text and waits[step.asked.id] end)
  local is_held_up = session:waits() and not guide.over(session) and #replies <= idle + TRIAL_KEYS
  local is_swallowed = is_held_up
    or idle == 1 and #first.screens == 1
    or menu and #replies[menu].screens == 1
    or list.find(list.range(idle + 3, #replies - 2), function(at) return not guide.moves(session, at) end)
  local worth = session.key:upper() == "C" and 1 or 0.75
  return count / TELLING_KEYS * worth * ((is_refused or is_mixed) and 0.8 or 1) * (is_swallowed and 0.8 or 1)
end

return guide

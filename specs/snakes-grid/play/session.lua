-- One launch of the program: it gets through the menus, rolls on request, and records all that is printed.

local Reader = require("read.grid")
local Setup = require("play.setup")
local events = require("read.events")
local guesses = require("play.guesses")
local questions = require("play.questions")

---@class Reply what the program printed after one input
---@field lines string[]
---@field mark userdata
---@field coloured boolean
---@field rolls? boolean the input asked for a roll
---@field paused? boolean the input ended a pause
---@field push? Push what steered the roll
---@field before_play? boolean
---@field sets_up? boolean it asks for a name or a symbol, so a player in it is not about to roll
---@field below? integer the first line below its last drawing

---@class Game
---@field setup Setup
---@field replies Reply[]
---@field events Event[]
---@field drawing? Drawing the latest
---@field started? boolean it got as far as the first roll
---@field playing? boolean
---@field rolls integer
---@field won_at? integer the number of replies when a win was announced
---@field over? boolean
---@field stuck? userdata the screen that nothing answered
---@field launch? table the options of `start`
---@field plain? boolean its dice may repeat those of another game
---@field signs? Sign[] where they are not those of other games
---@field ending? string how the run ended, if it did

---@class Session
---@field run userdata
---@field habits Habits
---@field game Game
---@field reader Reader
---@field question? Question the one on the screen
---@field scenery table<string, boolean> sentences that were there before any move, such as a legend
local Session = {}
Session.__index = Session

local OTHER_KEYS = { "", "r", "1", "y", "R", "roll", " " }
local COMPLAINTS = { "valid", "again", "wrong", "error", "too ", "sorry", "oops", "not allowed", "cannot", "can't" }
-- The next question may state its limits in these words too.
local LIMITS = { "must", "between", "range", "only", "max", "at most", "at least", "up to", "%d+ to %d+", "%d+%-%d+" }
local NUMBERS = { size = true, players = true, snakes = true, ladders = true, both = true, several = true }
local LONGEST_LINE = 1500
local MOST_LINES = 4000
local MOST_SETUP_INPUTS = 80
local MOST_INPUTS_A_ROLL = 12
local REPLIES_AFTER_A_WIN = 6

---No game needs more than this, and a flood must not fill the script's memory.
---@param run userdata
---@return string[]
local function readable_lines(run)
  if #run.text <= LONGEST_LINE then
    return run.lines
  end
  local lines = {}
  for at = 1, math.min(#run.lines, run.ending == "flood" and MOST_LINES // 10 or MOST_LINES) do
    lines[at] = #run.lines[at] <= LONGEST_LINE and run.lines[at] or ""
  end
  return lines
end

---Rules say "land on 100 to win" too, so it takes a named player, the starter's line, or a roll and a grid.
---@param found Event[] those of one reply
---@return boolean
local function tells_of_a_move(found)
  local rolled, drawn = false, false
  for _, event in ipairs(found) do
    local placed = event.type == "position" and event.square > 1
    if (event.player and (event.exact or placed)) or (placed and event.now) then
      return true
    end
    rolled, drawn = rolled or event.exact, drawn or event.drawing ~= nil
  end
  return rolled and drawn or false
end

---Before play, rules and legends talk of dice and snakes too, so only drawings, lists and names count.
---@param game Game
---@param reply Reply
---@param reader Reader
---@param scenery table<string, boolean>
---@return boolean moved the reply tells of a move, or shows a change on the grid
local function take_events(game, reply, reader, scenery)
  local found, moved = events.read(reply, reader), false
  local told = reply.before_play and tells_of_a_move(found)
  for _, event in ipairs(found) do
    local of_play = event.type == "roll" or event.type == "jump" or event.type == "position" or event.type == "win"
    if of_play and reply.before_play and not told then
      scenery[event.text or ""] = true
    elseif not (event.text and scenery[event.text]) then
      game.events[#game.events + 1], moved = event, moved or of_play
      game.won_at = game.won_at or (event.type == "win" and #game.replies or nil)
    end
    if event.drawing then
      for index, row in ipairs(game.drawing and game.drawing.rows or {}) do
        moved = moved or (row ~= event.drawing.rows[index] and not reply.before_play)
      end
      game.drawing, reply.below = event.drawing, event.drawing.last + 1
    end
  end
  return moved
end

---Reads a recorded game again, as another style of grid would have it.
---@param game Game
---@param style Style
function Session.reread(game, style)
  local reader, scenery = Reader.new(style, game.drawing and game.drawing.size), {}
  game.events, game.drawing = {}, nil
  for _, reply in ipairs(game.replies) do
    take_events(game, reply, reader, scenery)
  end
end

---@param habits Habits
---@param wish Wish
---@param launch table the options of `start`
---@return Session
function Session.start(habits, wish, launch)
  local session = setmetatable({ run = start(launch), habits = habits }, Session)
  session:new_game(wish)
  session:record({})
  return session
end

---@param wish Wish
function Session:new_game(wish)
  self.game = { setup = Setup.new(wish), replies = {}, events = {}, rolls = 0 }
  self.reader, self.scenery, self.question = Reader.new(self.habits.style, wish.size), {}, nil
end

---Asks for another game, from the screen that ended the last.
---@param wish Wish
---@return Game
function Session:play_again(wish)
  for _ = 1, REPLIES_AFTER_A_WIN do
    if self.question and self.question.name == "pause" then
      self:step()
    end
  end
  local ended = self.game.replies[#self.game.replies]
  self:new_game(wish)
  -- The last move and its drawing belong to the game before.
  self.question = self.run.waiting
      and self:read_question(table.move(ended.lines, ended.below or 1, #ended.lines, 1, {}))
    or nil
  if self.question and self.question.name ~= "roll" then
    self:set_up()
  else
    self.game.stuck = self.run.waiting and not self.question and self.run:mark() or nil
  end
  return self.game
end

function Session:__close()
  self.run:close()
end

---The last question again, if that was for a number and the program now says one of these things.
---@param lines string[]
---@param patterns string[]
---@return Question?
function Session:refusal(lines, patterns)
  local last, text = self.game.setup.last, table.concat(lines, " "):lower()
  for _, pattern in ipairs(last and NUMBERS[last.name] and patterns or {}) do
    if text:find(pattern) then
      return setmetatable({ again = true, silent = false }, { __index = last })
    end
  end
end

---A question that no entry fits, by what was asked and answered before it.
---@param lines string[]
---@return Question?
function Session:infer_question(lines)
  local game, setup = self.game, self.game.setup
  if game.playing then
    return guesses.question(lines, game)
  end
  -- Lawful answers led to no such question, so after an impossible one any words are a refusal.
  local refusing = setup:awaits_refusal() and { "" } or LIMITS
  return self:refusal(lines, COMPLAINTS)
    or setup:follow_up(lines)
    or guesses.question(lines, game)
    or self:refusal(lines, refusing)
end

---The same few prompts come again and again, so each is worked out once.
---@param lines string[] those below the last drawing
---@return Question?
function Session:read_question(lines)
  local game, known = self.game, self.habits.questions
  local settings = self.habits.explores and not game.playing and game.setup:settings_to_visit() or {}
  local stage = game.playing and "playing" or game.drawing and next(game.setup.given) and "drawn" or "menu"
  local key = stage .. table.concat(settings) .. table.concat(lines, "\n")
  if game.playing then
    key = "playing " .. questions.line(lines)
    for at = math.max(1, #lines - 8), #lines - 1 do
      key = lines[at]:find("^%W*%w%s*[].):-]") and key .. lines[at] or key
    end
  end
  if known[key] == nil then
    known[key] = questions.read(self.run, lines, stage, settings) or false
  end
  return known[key] or self:infer_question(lines)
end

---@param reply table what is known of the input that led to it
---@return boolean moved
function Session:record(reply)
  local run, game, previous = self.run, self.game, self.question
  reply.lines, reply.mark, reply.coloured = readable_lines(run), run:mark(), run.coloured
  reply.before_play = not (game.playing or reply.rolls or (reply.paused and game.drawing))
  game.replies[#game.replies + 1] = reply
  local moved = take_events(game, reply, self.reader, self.scenery)
  game.playing, game.ending = game.playing or moved, run.ending
  local lines = table.move(reply.lines, reply.below or 1, #reply.lines, 1, {})
  if not run.waiting then
    self.question = nil
  elseif previous and not run.text:find("%S") then
    self.question = setmetatable(
      { silent = true },
      { __index = previous.silent and getmetatable(previous).__index or previous }
    )
  else
    self.question = self:read_question(questions.line(lines) == "" and reply.lines or lines)
  end
  if reply.before_play and not moved then
    local text = table.move(reply.lines, 1, reply.below and game.drawing.first - 1 or #reply.lines, 1, {})
    text[#text + 1] = reply.below and questions.line(lines) or nil
    game.setup:listen(text, self.question)
    reply.sets_up = self.question and (self.question.name == "name" or self.question.name == "symbol") or nil
  end
  -- Thousands of screens would fill the script's memory, and their marks hold them anyway.
  local earlier = game.replies[#game.replies - 2]
  if earlier and not earlier.before_play and not game.plain then
    earlier.lines = nil
  end
  game.started = game.started or game.playing or (self.question ~= nil and self:asks_for_a_roll())
  return moved
end

---@return boolean
function Session:asks_for_a_roll()
  local name = self.question.name
  local in_sight = self.game.playing or self.game.drawing ~= nil
  return name == "roll" or (self.habits.pauses_roll and in_sight and (name == "pause" or name == "person")) or false
end

---Drops the last reply, because its input did nothing.
function Session:forget_reply()
  local recorded = self.game.events
  local reply = table.remove(self.game.replies)
  while #recorded > 0 and recorded[#recorded].reply == reply do
    recorded[#recorded] = nil
  end
end

---Presses the key that the prompt names, and other likely keys if that does nothing.
---@param push? Push
function Session:press(push)
  local question, learned = self.question, self.habits.keys
  local rolls, name = self:asks_for_a_roll(), question.name
  for try = 0, #OTHER_KEYS do
    local text = OTHER_KEYS[try] or learned[name] or question.say
    self.run:type(text, push and push.steer)
    local moved = self:record({ rolls = rolls, paused = name == "pause", push = push })
    local after = self.question
    local repeated = after and after.line == question.line and not self.game.playing and name == "roll"
    if moved or not (after and (after.silent or repeated)) then
      learned[name] = try > 1 and text or learned[name]
      return
    end
    self:forget_reply()
  end
  self.question = nil
end

---Answers one question.
---@param push? Push
---@return boolean answered
function Session:step(push)
  local question, game = self.question, self.game
  if question and question.name == "person" then
    local rolls = self:asks_for_a_roll()
    game.setup:answer(question, self.run)
    self.run:answer()
    self:record({ rolls = rolls, paused = true })
  elseif question and (question.name == "roll" or question.name == "pause") then
    self:press(push)
  else
    local text = question and (game.playing and question.say or game.setup:answer(question, self.run))
    if not text then
      game.stuck = self.run.waiting and not game.won_at and self.run:mark() or nil
      return false
    end
    self.run:type(text)
    self:record({})
  end
  return true
end

---@return boolean started
function Session:set_up()
  for _ = 1, MOST_SETUP_INPUTS do
    if self.game.started or not self:step() then
      return self.game.started or false
    end
  end
  self.game.stuck = self.run:mark()
  return false
end

---@return boolean
function Session:is_over()
  local game, name = self.game, self.question and self.question.name
  game.over = game.over
    or not self.run.waiting
    or (game.playing and (name == "again" or name == "new-game" or name == "back"))
    or (game.won_at ~= nil and (not name or #game.replies > game.won_at + REPLIES_AFTER_A_WIN))
  return game.over
end

---Gets through pauses and side questions.
---@return boolean reached false once the game is over or cannot be followed
function Session:reach_roll()
  for _ = 1, MOST_INPUTS_A_ROLL do
    if self:is_over() then
      return false
    elseif self.question and self:asks_for_a_roll() then
      return true
    elseif not self:step() then
      return false
    end
  end
  return false
end

---@param push? Push
---@return boolean rolled
function Session:roll(push)
  if not (self:reach_roll() and self:step(push)) then
    return false
  end
  self.game.rolls = self.game.rolls + 1
  return true
end

return Session

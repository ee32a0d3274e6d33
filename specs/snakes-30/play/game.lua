-- One run of the program, with a record of every key and turn.
local Session = require("referee.session")
local Turns = require("read.turns")
local guide = require("play.guide")
local handout = require("handout")
local list = require("referee.list")
local text = require("referee.text")
local texts = require("read.texts")

---One key, and all that followed it.
---@class Press
---@field role "opening"|"turn"|"end"|"invalid"|"after" What the key was for. "after" follows E.
---@field key? string
---@field steer? Steer
---@field index integer
---@field lines string[]
---@field said Said
---@field turns Turn[]
---@field mark Mark
---@field answered? Step The first of the program's own questions in it.
---@field is_steered? boolean It, or a key before it, came with a change to the world.
---@field goes_on? boolean A turn followed.
---@field is_unread? boolean It seems to tell a move, and no turn was read in it.

---@alias Steering fun(game: Game): Steer? The change to the world that goes with the next key.

---@class Game
---@field program Program
---@field launch StartOptions
---@field session Sitting
---@field reader? Turns
---@field presses Press[]
---@field turns Turn[]
---@field finisher? Turn The first turn that reached the end, or after which a winner was named.
---@field announced? boolean The last turn was followed by a closing line.
---@field is_over? boolean It ended by itself, with no crash.
---@field broke? boolean It crashed, hung or flooded.
---@field is_excused? boolean It broke down on a key after the end.
---@field is_shortened? boolean The set-up asked for a low turn limit.
---@field ignored_limit? integer It was given this limit, and went on for longer.
---@field draws integer How often it called `rand` before the first key.
---@field private unsure_until integer
local Game = {}
Game.__index = Game

-- A program may want a key or two after the end. After this many idle ones, the game is over.
local IDLE_KEYS = 3
-- How far back a game's lines are kept, unless they say something. Memory is bounded, and boards are drawn large.
local KEPT_PRESSES = 5

---@param press Press
local function explain(press)
  for _, line in ipairs(press.lines) do
    local turn = list.find(press.turns, function(turn) return turn.line.text == line end)
    local meaning = turn
      and ("player %d goes from %d by %d to %d (%s)"):format(turn.player, turn.from, turn.die, turn.to, turn.kind)
    local name, seen = next(texts.on(line))
    if turn or seen then trace(press.mark, line, meaning or ("the %s text (%s)"):format(name, seen and seen.grade)) end
  end
end

---@private
---@param role string
---@param lines string[]
---@param steer? Steer
---@return Press
function Game:record(role, lines, steer)
  local session, chatter, before = self.session, self.program.chatter, self.presses[#self.presses]
  local press = { role = role, key = session.reply.typed, steer = steer, index = #self.presses + 1, lines = lines }
  press.mark, press.said = session.reply.mark, texts.among(lines, chatter)
  press.is_steered = steer ~= nil or before and before.is_steered
  for index = #session.steps, 1, -1 do
    if session.steps[index].reply < #session.replies then break end
    press.answered = session.steps[index].try.text and session.steps[index] or press.answered
  end
  press.turns = self.reader and self.reader:read(lines, (role == "opening" or role == "turn") and role or "other") or {}
  self.presses[press.index] = press
  for _, turn in ipairs(press.turns) do
    if turn.before and turn.before.press ~= press then turn.before.press.goes_on = true end
    turn.press, turn.unsure = press, turn.index <= self.unsure_until
    local is_named = turn == press.turns[#press.turns] and role == "turn" and texts.certain(press.said.winner)
    self.finisher = self.finisher or (turn.to >= handout.LAST or is_named) and turn or nil
  end
  if role == "turn" and not press.turns[1] then
    self.unsure_until = #self.turns + 2
    press.is_unread = not (self.announced or self.finisher) and guide.moves(session)
  end
  if press.turns[1] and before and before.role == "turn" and before.turns[1] and next(before.said) then
    for _, line in ipairs(before.turns[#before.turns].to < handout.LAST - 1 and before.lines or {}) do
      chatter[text.shape(line)] = true
    end
  end
  local closes = role ~= "opening" and (press.said.over or press.said.winner or press.said.limit or press.said.thanks)
  self.announced = closes ~= nil and closes ~= false or not press.turns[1] and self.announced
  if tracing then explain(press) end
  return press
end

---Starts the program, and goes the way in.
---@param program Program
---@param launch StartOptions
---@param values? table<string, RoleValue> Other answers to its set-up.
---@return Game
function Game.open(program, launch, values)
  local session = Session.open(guide, program.way, { launch = launch, values = values }) --[[@as Sitting]]
  local reader, lines = program.layout and Turns.new(program.layout), session.reply.lines
  local self =
    { program = program, launch = launch, session = session, reader = reader, presses = {}, unsure_until = 0 }
  if program.warms_up and session:waits() then lines = list.joined(lines, session:type(program.key).lines) end
  self.turns, self.draws = reader and reader.all or {}, session.run:world().draws
  setmetatable(self, Game):record("opening", lines)
  return self
end

---@param role string
---@param key string
---@param steer? Steer
---@return Press
function Game:press(role, key, steer)
  local session, prompts = self.session, self.program.prompts
  local prompt = self.turns[1] and not self.announced and guide.prompt(session.run.lines)
  session.prompts = prompts
  local press = self:record(role, session:type(key, steer).lines, steer)
  if prompt and role == "turn" and press.turns[1] then prompts[prompt] = true end
  local old = self.presses[press.index - KEPT_PRESSES]
  if old and old.index > 2 and not self.finisher then
    old.lines, session.replies[old.index].lines, session.replies[old.index].screens = {}, {}, {}
  end
  return press
end

---Whether a turn is the first of another game, which the program began after the end of this one.
---@private
---@param turn Turn
---@param role string
---@return boolean
function Game:begins_again(turn, role)
  local first = self.turns[1]
  local was_elsewhere = turn.own and turn.own.to ~= turn.from
  return turn.from == first.from and turn.player == first.player and (was_elsewhere or role == "after") or false
end

---Types C after a closing line. It may be no valid answer to what is asked then, so a breakdown is free.
---@param role "turn"|"after"
---@param steer? Steer
---@return Press? # Nothing, where the key led to another game, or must not be tried.
function Game:press_after_end(role, steer)
  local program, session, count, finisher = self.program, self.session, #self.turns, self.finisher
  if program.chokes then return nil end
  session:risk(false)
  session.has_ended = true
  local press = self:press(role, program.key, steer)
  local first = press.turns[1]
  session.has_ended = not first
  session:risk(nil)
  self.is_excused = self:broke_down()
  program.chokes = self.is_excused and not first and session.run.ending ~= "crash"
  if not (program.chokes or first and self:begins_again(first, role)) then return press end
  self.presses[press.index], self.finisher = nil, finisher
  for index = #self.turns, count + 1, -1 do
    self.turns[index] = nil
  end
end

---@return boolean
function Game:broke_down() return (self.session.run.ending or "exit") ~= "exit" and not self.is_excused end

---Types C until the game ends, or has this many turns.
---@param most integer
---@param steering? Steering
---@return Game
function Game:play(most, steering)
  local session, idle = self.session, 0
  while session:waits() and #self.turns < most and idle < IDLE_KEYS do
    local is_first = #self.presses == 1 and self.program.builds_late
    local steer = steering and not is_first and steering(self) or nil
    local press
    if self.announced or self.finisher and self.presses[#self.presses].answered then
      press = self:press_after_end("turn", steer)
    else
      press = self:press("turn", self.program.key, steer)
    end
    idle = not press and IDLE_KEYS or press and press.turns[1] and 0 or idle + 1
  end
  -- A guessed answer that ended the program says nothing about its game.
  local has_ended = session.run.ending == "exit" and (self.finisher ~= nil or not session.derailed)
  self.is_over = has_ended or (idle == IDLE_KEYS or session.stuck and self.announced) and not self:broke_down()
  return self
end

---@return Game
function Game:close()
  local program, session = self.program, self.session
  self.broke = self:broke_down()
  program.turns_played = program.turns_played + #self.turns
  program.stalls = program.stalls + (self.broke and session.run.ending ~= "crash" and 1 or 0)
  -- Hundreds of games are kept, and memory is bounded.
  if not session:close().stuck then
    session.replies, session.steps = {}, {}
  end
  return self
end

---What was printed from a turn or a key on.
---@param from Turn|Press
---@return string[]
function Game:lines_from(from)
  local press = from.press or from
  local lines = list.flat(list.slice(self.presses, press.index), function(later) return later.lines end)
  local before = from.before and from.before.press == press and from.before.line.text
  local _, place = list.find(lines, function(line) return line == before end)
  return place and list.slice(lines, place + 1) or lines
end

---@return string rolls To compare games by.
function Game:dice()
  return table.concat(list.map(self.turns, function(turn) return turn.die end), " ")
end

---Where to point a finding about a turn.
---@param turn Turn
---@param kind? string
---@param earlier? Turn
---@return Details
function Game.at(turn, kind, earlier)
  return { at = turn.press.mark, kind = kind, earlier = earlier and earlier.press.mark }
end

return Game

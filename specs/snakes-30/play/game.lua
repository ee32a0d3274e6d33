-- One run of the program, with a record of every key and turn.
local messages = require("read.messages")
local turns = require("read.turns")
local typing = require("play.typing")

---@class Step
---@field role "setup"|"continue"|"end"|"invalid"|"after" what the key was for; "after" follows an ending
---@field key string? none for the opening screen
---@field index integer
---@field lines string[]
---@field said Said
---@field turns Turn[]
---@field mark table

---@class Game
---@field program Program
---@field launch table the options of `start`
---@field run table
---@field steps Step[]
---@field turns Turn[]
---@field latest table<integer, Turn> each player's last turn
---@field presses integer how often C was typed
---@field announced boolean the program has said that the game is over
---@field over boolean it ended by itself, with no crash
---@field failed boolean it crashed, hung or flooded
---@field excused boolean? it broke down on a key after the end
---@field unsure_until integer the last turn that may follow an unseen one
---@field shortened boolean? the set-up asked for a low turn limit
---@field setup_draws integer how often it called `rand` before the first key
---@field steered boolean? a key came with a change to the world
local Game = {
  ---@type table<table, boolean> the marks of steered games
  steered_marks = {},
}
Game.__index = Game

-- A program may want a key or two after the end. After this many idle ones, the game is over.
local IDLE_KEYS = 3

---@param role string
---@param key string?
---@param lines string[]
---@return Step
function Game:record(role, key, lines)
  local layout = self.program.layout
  local step = { role = role, key = key, index = #self.steps + 1, lines = lines, mark = self.run:mark() }
  self.steps[step.index] = step
  Game.steered_marks[step.mark] = self.steered
  step.said = messages.among(lines)
  step.turns = layout and turns.read(layout, lines, self) or {}
  for _, turn in ipairs(step.turns) do
    turn.step, turn.unsure = step, turn.index <= self.unsure_until
  end
  if role == "continue" and #step.turns == 0 then self.unsure_until = #self.turns + 2 end
  for _, name in ipairs(role ~= "setup" and { "over", "winner", "limit" } or {}) do
    self.announced = self.announced or messages.certain(step.said[name])
  end
  return step
end

---Starts the program, and answers its set-up questions.
---@param program Program
---@param launch table
---@param answers table<string, string>? other answers, by name
---@return Game
function Game.open(program, launch, answers)
  local self = setmetatable({
    program = program, launch = launch, run = start(launch), steps = {}, turns = {}, latest = {},
    presses = 0, unsure_until = 0, announced = false, over = false,
  }, Game)
  self:record("setup", nil, self.run.lines)
  for _, answer in ipairs(program.setup) do
    if self.run.waiting then self:press("setup", answers and answers[answer.name] or answer.text) end
  end
  self.setup_draws = self.run:world().draws
  return self
end

---@param role string
---@param key string
---@param steer table?
---@return Step
function Game:press(role, key, steer)
  self.steered = self.steered or steer and true
  if role ~= "setup" then return self:record(role, key, typing.press(self.run, key, steer)) end
  self.run:type(key)
  return self:record(role, key, self.run.lines)
end

---Types C after the end. It may be no valid answer to what is asked then, so a breakdown is free.
---@param role string
---@param steer table?
---@return Step? none, where no key is wanted, or the key began a second game
function Game:press_after_end(role, steer)
  local program = self.program
  if program.chokes_after_end then return nil end
  self.run:risk(false)
  local step = self:press(role, program.continue, steer)
  local first = step.turns[1]
  self.excused = self:broke_down()
  program.chokes_after_end = self.excused and not first and self.run.ending ~= "crash"
  local second_game =
    first and first.from == 1 and first.index > 2 or not first and step.said.menu and not step.said.over
  if not second_game and not program.chokes_after_end then return step end
  self.steps[step.index] = nil
  for _, turn in ipairs(step.turns) do self.turns[turn.index] = nil end
end

---@return boolean
function Game:running()
  return self.run.waiting and not self.announced
end

---@return boolean
function Game:broke_down()
  return self.run.ending ~= nil and self.run.ending ~= "exit" and not self.excused
end

---Types C until the game ends, or has this many turns.
---@param most integer
---@param steering Steering?
---@return Game
function Game:play(most, steering)
  local idle, late = 0, 0
  while self.run.waiting and #self.turns < most and idle < IDLE_KEYS and late <= IDLE_KEYS do
    local steer, step = steering and steering(self)
    if self.announced then
      late, step = late + 1, self:press_after_end("continue", steer)
    else
      step = self:press("continue", self.program.continue, steer)
    end
    self.presses = self.presses + 1
    idle = not step and IDLE_KEYS or #step.turns == 0 and idle + 1 or 0
  end
  self.over = self.run.ending == "exit" or idle == IDLE_KEYS and not self:broke_down()
  return self
end

---@return Game
function Game:close()
  local program, ending = self.program, self.run.ending
  program.turns_played = program.turns_played + #self.turns
  if self:broke_down() and ending ~= "crash" then program.stalls = program.stalls + 1 end
  self.failed = self:broke_down()
  self.run:close()
  return self
end

---@param step Step
---@return string[] what this step and all later ones printed
function Game:lines_since(step)
  local lines = {}
  for index = step.index, #self.steps do
    local more = self.steps[index].lines
    table.move(more, 1, #more, #lines + 1, lines)
  end
  return lines
end

---@param count integer?
---@return string the first rolls, to compare games by
function Game:dice(count)
  local dice = {}
  for index = 1, math.min(count or #self.turns, #self.turns) do dice[index] = self.turns[index].die end
  return table.concat(dice, " ")
end

return Game

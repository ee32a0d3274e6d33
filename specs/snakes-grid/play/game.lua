-- One game: set up as wished, played step by step, and recorded.
local Grid = require("read.grid")
local Record = require("read.record")
local Session = require("referee.session")
local guide = require("play.guide")
local line = require("read.line")
local list = require("referee.list")
local steer = require("referee.steer")

---@class Game
---@field wish Wish
---@field launch StartOptions
---@field given table<Role, Given>
---@field tape Tape Its screens, while there is no reading to follow them with.
---@field record Record
---@field opening Line[] What was printed before the first move.
---@field at Mark Its last screen.
---@field ending? string As `run.ending`.
---@field is_over? boolean The program itself has ended the game.
---@field is_endless? boolean The winner goes on taking turns.
---@field session Session Until the game is closed.
---@field private grid Grid
---@field private reading? Reading
local Game = {}
Game.__index = Game

local MOST_IDLE, MOST_OVERTIME = 12, 400

---@private
---@param session Session
---@param wish Wish
---@param launch StartOptions
---@param reading? Reading
---@return Game
function Game.new(session, wish, launch, reading)
  local self = { session = session, wish = wish, launch = launch, reading = reading, opening = {} }
  self.tape, self.given = { size = wish.size, screens = {} }, guide.seat(session).given
  self.record, self.grid = reading and Record.new(reading, wish.size), reading and Grid.new(reading.style, wish.size)
  setmetatable(self, Game):listen()
  return self
end

---@param way Way
---@param wish Wish
---@param options { launch: StartOptions, reading?: Reading, risk?: string|false, habits?: table } The habits are
---those of earlier games with this wish, which saves working out the answers again.
---@return Game
function Game.open(way, wish, options)
  local wishing = setmetatable({ wish = wish, opens_alike = true }, { __index = guide })
  way.habits = options.habits
  local session = Session.open(wishing, way, { launch = options.launch, risk = options.risk })
  return Game.new(session, wish, options.launch, options.reading)
end

---@param screen Screen
function Game:hear(screen)
  if #self.record.moves == 0 then
    list.extend(self.opening, list.filter(screen.items, function(item) return item.text end))
  end
  self.record:hear(screen)
end

---@private
---@param push? Push
---@return Screen[] screens
function Game:listen(push)
  local session = self.session
  local seat = guide.seat(session)
  local screens = seat.screens
  seat.screens = {}
  for _, screen in ipairs(screens) do
    screen.push, self.at = push, screen.mark
    if self.reading then
      screen.items = line.items(screen.lines, self.grid:drawings(screen.lines))
      self:hear(screen)
    else
      table.insert(self.tape.screens, screen)
    end
  end
  self.ending = not session.derailed and session.run.ending or nil
  self.is_over = seat.over
    or self.ending == "exit"
    or session.run.ending == "exit" and self.record and self.record.finished
  return screens
end

---@param push? Push
---@return Screen[] screens
function Game:step(push)
  guide.step(self.session, push and push.steer)
  return self:listen(push)
end

---Plays with fair dice, before anything is known of how the program reports.
---@param most integer
---@return Seen
function Game:explore(most)
  local count = guide.counter(self.wish.size)
  local seen = count(self.tape.screens)
  for _ = 1, 3 * most do
    if seen.moves >= most or not guide.goes_on(self.session) then break end
    count(self:step(seen.moves > 1 and { steer = steer.fair() } or nil))
  end
  return seen
end

---Plays on until somebody finishes. The first move is left to the launch, as the board may be made just before it.
---@param most integer How many moves.
---@param choose? fun(record: Record): Push|false|nil What to give the dice: false stops, and nil is a fair roll.
function Game:play(most, choose)
  local record, idle = self.record, 0
  while guide.goes_on(self.session) and not record.finished and #record.moves < most and idle < MOST_IDLE do
    local moves = #record.moves
    local push = moves > 0 and choose and choose(record)
    if push == false and moves > 0 and choose then break end
    self:step(push or moves > 0 and { steer = steer.fair() } or nil)
    idle = #record.moves > moves and 0 or idle + 1
  end
  if self.is_over then record:flush() end
end

---Plays to the program's own end of the game, and asks for another.
---@return Game?
function Game:again()
  local record, overtime = self.record, 0
  local winner = record and record.finished and record.moves[#record.moves]
  for _ = 1, MOST_OVERTIME do
    if not guide.goes_on(self.session) then break end
    for _, screen in ipairs(self:step({ steer = steer.fair() })) do
      -- Play for second place may list the winner among the others, and a new game takes every piece back.
      local told = list.filter(screen.items, function(item) return item.square end)
      if winner and told[1] and list.all(told, function(item) return (item.who or item.subject) == winner.who end) then
        overtime = told[1].square >= winner.last and overtime + 1 or 0
      end
    end
  end
  self.is_endless = overtime >= 10 and guide.goes_on(self.session)
  local seat = guide.seat(self.session)
  if not (seat.over and self.session:waits()) then return nil end
  seat.over, seat.started, seat.has_moved, seat.turns = false, false, false, 0
  return Game.new(self.session, self.wish, self.launch, self.reading)
end

---@return Mark # The screen that shows its board.
function Game:shown() return self.record.board and self.record.board.at or self.at end

function Game:close()
  self.session:close()
  self.session, self.grid = nil, nil
end
Game.__close = Game.close

return Game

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
---@field is_steered? boolean
---@field session Session Until the game is closed.
---@field private grid Grid
---@field private reading? Reading
local Game = {}
Game.__index = Game

local MOST_IDLE = 12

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
---@param launch StartOptions
---@param reading? Reading
---@param risk? string|false
---@return Game
function Game.open(way, wish, launch, reading, risk)
  local values =
    { size = wish.size, players = wish.players, snakes = wish.snakes, ladders = wish.ladders, bad = wish.bad }
  return Game.new(Session.open(guide, way, { launch = launch, values = values, risk = risk }), wish, launch, reading)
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
  self.is_over = seat.over or self.ending == "exit"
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
---@return integer moves About how many were seen.
function Game:explore(most)
  local count = guide.counter(self.wish.size)
  local seen = count(self.tape.screens)
  for _ = 1, 3 * most do
    if seen.moves >= most or not guide.goes_on(self.session) then break end
    count(self:step(seen.moves > 1 and { steer = steer.fair() } or nil))
  end
  return seen.moves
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
    self.is_steered = self.is_steered or push and true
    self:step(push or moves > 0 and { steer = steer.fair() } or nil)
    idle = #record.moves > moves and 0 or idle + 1
  end
  if self.is_over then record:flush() end
end

---Plays to the program's own end of the game, and asks for another.
---@return Game?
function Game:again()
  for _ = 1, 400 do
    if not guide.goes_on(self.session) then break end
    self:step({ steer = steer.fair() })
  end
  local seat = guide.seat(self.session)
  if not (seat.over and self.session:waits()) then return nil end
  seat.over, seat.started, seat.has_moved, seat.turns = false, false, false, 0
  return Game.new(self.session, self.wish, self.launch, self.reading)
end

function Game:close()
  self.session:close()
  self.session, self.grid = nil, nil
end
Game.__close = Game.close

return Game

-- Steers the dice. A key sets all the chance that the program draws on, and play shows which total each key gives.

local chatter = require("model.chatter")

---@class Push what is done to the world at one roll
---@field key integer
---@field steer table
---@field total? integer what the key is known to give; without it the roll is fair

---@class Steering
---@field reach "nothing"|"rand"|"all" what the program's dice draw on
---@field keys table<integer, integer> by total
---@field works? boolean
local Steering = {}
Steering.__index = Steering

local LOWEST, HIGHEST = 2, 11 -- a 12 would upset the order of turns
local ONE_DIE_WITHIN = 6
local MOST_ROLLS = 250
local TRIAL = { 5, 8, 3, 9, 6, 7, 4, 10, 7, 5, 9, 6 }

---@param before table `run:world()` at the first roll
---@param after table the same at the end of the game
---@return Steering
function Steering.new(before, after)
  local reseeds = after.seedings > before.seedings or after.entropy_reads > before.entropy_reads
  local draws = after.draws > before.draws
  local reach = (reseeds or (not draws and after.clock_reads > before.clock_reads)) and "all"
    or draws and "rand"
    or "nothing"
  return setmetatable({ reach = reach, keys = {} }, Steering)
end

---@param total? integer nil for a fair roll
---@return Push?
function Steering:push(total)
  if self.reach == "nothing" then
    return nil
  end
  local key = self.keys[total or false] or math.random(1, 999999999)
  local steer = self.reach == "rand" and { rand = key } or { rand = key, seed = key, clock = 1000000000 + key }
  return { key = key, steer = steer, total = self.keys[total or false] and total }
end

---@param game Game
---@param visit fun(push: Push, total: integer, move: Move)
local function each_steered_move(game, visit)
  local reply
  for _, move in ipairs(game.moves) do
    local step = move.from and move.landing and not move.odd and move.landing - move.from
    if move.reply.push and move.reply ~= reply and step and game.last - move.from > 12 then
      visit(move.reply.push, step, move)
    end
    reply = move.reply
  end
end

---@param game Game
function Steering:learn(game)
  each_steered_move(game, function(push, total, move)
    self.keys[total] = self.keys[total] or (move.witnessed and push.key or nil)
  end)
end

---@return boolean
function Steering:has_every_key()
  for total = LOWEST, HIGHEST do
    if not self.keys[total] then
      return false
    end
  end
  return true
end

---Rolls keys that were seen before. `check_trial` then says whether they gave the same again.
---@param session Session
function Steering:trial(session)
  for _, total in ipairs(TRIAL) do
    session:roll(self:push(self.keys[total] and total or total % 4 + 3))
  end
end

---@param game Game
---@param habits Habits
function Steering:check_trial(game, habits)
  local right, wrong = 0, 0
  each_steered_move(game, function(push, total)
    right, wrong = right + (push.total == total and 1 or 0), wrong + (push.total and push.total ~= total and 1 or 0)
  end)
  self.works = right >= 5 and wrong <= 1
  local first = game.moves[1]
  local start = self.works
    and first.landing
    and first.reply.push
    and first.reply.push.total
    and first.landing - first.reply.push.total
  habits.start = habits.start or ((start == 0 or start == 1) and start or nil)
end

---Plays on for as long as `choose` names a total, or "fair". Positions are only predicted: the game is read later.
---@param session Session
---@param choose fun(from: integer, everyone: integer[]): integer|"fair"|nil
function Steering:drive(session, choose)
  local game, start = session.game, session.habits.start or 0
  local at, order, read, said = {}, {}, 0, {}
  local announced, by_name, mover
  for roll = 0, MOST_ROLLS do
    if not session:reach_roll() then
      return
    end
    for index = read + 1, #game.events do
      local event = game.events[index]
      announced = event.type == "turn" and not event.reply.sets_up and event.player or announced
      -- Standings repeat the squares of those who did not move.
      local repeated = event.square and event.player and (said[event.player] or start) == event.square
      local who = by_name and event.player or not repeated and mover
      if event.square and event.player then
        said[event.player] = event.square
      end
      if who and at[who] and (event.square or event.to) and not chatter.holds(event, session.habits.chatter) then
        at[who] = event.square or event.to
      end
    end
    -- Some programs say whose turn it is only after the key is pressed.
    by_name = by_name or (roll == 0 and announced ~= nil)
    read, mover = #game.events, by_name and announced or roll % (game.setup.given.players or 3)
    order[#order + 1] = not at[mover] and mover or nil
    at[mover] = at[mover] or start
    local everyone = { #order < (game.setup.given.players or 3) and roll < 3 and start or nil }
    for _, player in ipairs(order) do
      everyone[#everyone + 1] = at[player]
    end
    local total = choose(at[mover], everyone)
    if not total then
      return
    end
    session:roll(self:push(total ~= "fair" and total or nil))
    at[mover] = at[mover] + (total ~= "fair" and total or 7)
  end
end

---The longest step towards a square that stays clear of known jumps, and leaves room for another roll.
---@param board Board
---@param from integer
---@param goal integer
---@return integer?
function Steering:stride(board, from, goal)
  local risky
  for total = math.min(HIGHEST, goal - LOWEST - from, board.last - ONE_DIE_WITHIN - 1 - from), LOWEST, -1 do
    local jump, marked = board.landed[from + total], board.marks and board.marks[from + total]
    if self.keys[total] and (jump == false or (jump == nil and not marked)) then
      return total
    end
    risky = risky or (self.keys[total] and not jump and total) or nil
  end
  return risky
end

---Lands on as many of the squares as one game can.
---@param session Session
---@param board Board
---@param squares integer[] in rising order
function Steering:visit(session, board, squares)
  local left = table.move(squares, 1, #squares, 1, {})
  self:drive(session, function(from, everyone)
    local hindmost = math.min(table.unpack(everyone))
    if #left == 0 or hindmost + LOWEST > left[#left] or board.last - hindmost <= ONE_DIE_WITHIN then
      return nil
    elseif board.last - from <= ONE_DIE_WITHIN then
      return self.keys[LOWEST] and LOWEST or "fair"
    end
    for index, square in ipairs(left) do
      if square - from <= HIGHEST and square - from >= LOWEST and self.keys[square - from] then
        return table.remove(left, index) - from
      elseif square - from > HIGHEST then
        return self:stride(board, from, square) or "fair"
      end
    end
    return self:stride(board, from, from + 5) or "fair"
  end)
end

---Brings each piece to a given distance from the finish, and lets it roll fairly from there.
---@param session Session
---@param board Board
---@param distance integer
function Steering:approach(session, board, distance)
  local goal, fair = board.last - distance, 0
  self:drive(session, function(from)
    if from >= goal - 1 then
      fair = fair + 1
      return fair <= 6 and "fair" or nil
    end
    return goal - from <= HIGHEST and self.keys[goal - from] and goal - from or self:stride(board, from, goal) or "fair"
  end)
end

return Steering

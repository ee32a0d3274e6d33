-- Chooses the dice. Fair play shows which total each state of chance gives, and a state is then used again.
local list = require("referee.list")
local moves = require("explain.moves")

---@class Aim
---@field private steers table<integer, Steer[]> By the total that each gave.
---@field private used integer
local Aim = {}
Aim.__index = Aim

---@return Aim
function Aim.new() return setmetatable({ steers = {}, used = 0 }, Aim) end

---How far a move went, where that is the roll of two dice under any likely idea of where one die begins.
---@param move Move
---@param made table<string, true>
---@return integer?
function Aim.open_step(move, made)
  local is_open = move.from and move.from < math.min(move.last - 12, 88) and moves.is_sure(move, made)
  local account = is_open and moves.account(move, made)
  return account and account.landing and account.landing - move.from or nil
end

---@param all Move[]
---@param made table<string, true>
function Aim:learn(all, made)
  for _, move in ipairs(all) do
    local step = move.push and not move.push.total and not move.guessed and Aim.open_step(move, made)
    if step and step >= 1 and step <= 12 then
      self.steers[step] = self.steers[step] or {}
      table.insert(self.steers[step], move.push.steer)
    end
  end
end

---@return integer[]
function Aim:totals() return list.keys(self.steers) end

---The states take turns, so that a single die that is drawn afresh does not always show the same.
---@param total integer
---@return Push?
function Aim:push(total)
  local steers = self.steers[total]
  self.used = self.used + 1
  return steers and { steer = steers[self.used % #steers + 1], total = total }
end

---The first total of the shortest way to land on a wanted square.
---@param from integer
---@param last integer
---@param wanted table<integer, any>
---@param leads table<integer, integer> Where the jumps are known to lead.
---@return integer?
function Aim:route(from, last, wanted, leads)
  local queue, first, steers = { from }, { [from] = 0 }, self.steers
  for _, square in ipairs(queue) do
    local opening, nearest = square ~= from and first[square], nil
    for total = square < last - 6 and math.min(12, last - square) or 0, 1, -1 do
      local landing = square + total
      if wanted[landing] then
        nearest = steers[total] and (opening or total) or nearest
      -- A double six would keep the turn, and leave the other players behind.
      elseif not first[leads[landing] or landing] and steers[total] and total < 12 then
        queue[#queue + 1], first[leads[landing] or landing] = leads[landing] or landing, opening or total
      end
    end
    if nearest then return nearest end
  end
end

---The player who moves next, and that piece's square.
---@param record Record
---@return integer square
---@return string? who
function Aim.mover(record)
  local who = record:next()
  return who and record.squares[who] or record.reading.start or 1, who
end

return Aim

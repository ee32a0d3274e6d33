-- Tells new moves from lines that only repeat earlier ones.
local list = require("referee.list")

---The moves of one game so far. Each is known by a key that a repeat of it has too.
---@class Recap
---@field private told table<string, true>
---@field private habit { seen?: boolean, last?: boolean }
local Recap = {}
Recap.__index = Recap

---@param habit table Starts empty, and is shared by the games of one program.
---@return Recap
function Recap.new(habit) return setmetatable({ told = {}, habit = habit }, Recap) end

---Which of one reply's lines are new moves. A move may by chance equal an earlier one, so a program's lines are
---all taken as new until it has shown old ones beside a new one.
---@param keys string[] In the order in which they were printed.
---@param least integer How many moves are expected.
---@return integer[] indices
function Recap:new_among(keys, least)
  local habit, all = self.habit, list.range(1, #keys)
  local fresh = list.filter(all, function(index)
    local is_new = not self.told[keys[index]]
    self.told[keys[index]] = true
    return is_new
  end)
  if #keys <= least then return all end
  if #fresh >= math.max(least, 1) and #fresh < #keys then
    habit.seen, habit.last = true, fresh[1] ~= 1
  end
  if #fresh >= least then return fresh end
  -- A summary at the end of the game may be the first recap.
  if not habit.seen then return #keys > 2 * least and fresh or all end
  return habit.last and list.slice(all, #keys - least + 1) or list.slice(all, 1, least)
end

return Recap

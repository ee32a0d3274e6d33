-- Counts votes. Ties go to the value that was seen first, so that a report never depends on table order.

---@class Tally
---@field values any[] in the order first seen
---@field counts table<any, number>
local Tally = {}
Tally.__index = Tally

---@return Tally
function Tally.new()
  return setmetatable({ values = {}, counts = {} }, Tally)
end

---@param value any
---@param votes? number 1 if left out
function Tally:add(value, votes)
  if not self.counts[value] then
    self.values[#self.values + 1] = value
  end
  self.counts[value] = (self.counts[value] or 0) + (votes or 1)
end

---@return any winner nil if nothing has a vote
---@return number votes
function Tally:best()
  local winner, most = nil, 0
  for _, value in ipairs(self.values) do
    if self.counts[value] > most then
      winner, most = value, self.counts[value]
    end
  end
  return winner, most
end

return Tally

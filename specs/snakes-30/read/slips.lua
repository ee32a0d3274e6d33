-- A program that miscounts does so on snakes and ladders too. Its slips on normal squares are
-- learnt here, so that they cost `moves` and not `jumps`, `board` or `win` as well.
local handout = require("handout")

---@class Slips
---@field sizes table<integer, boolean> how far from square + die a turn on N has ended
---@field unmarked boolean every slip is a jump that was shown as N
---@field common boolean so many turns slip that the board cannot be learnt without them
---@field shifted boolean the type shown is that of the square where the slip leads
local Slips = {}
Slips.__index = Slips

---How far a turn ended from where it should.
---@param turn Turn
---@return integer
local function slip(turn)
  return math.min(turn.to, handout.LAST) - handout.destination(turn.landing, turn.kind)
end

---Whether a turn that breaks a rule is one more case of a known slip.
---@param turn Turn
---@return boolean
function Slips:explain(turn)
  if self.unmarked then return math.abs(turn.to - turn.landing) == handout.JUMP end
  for size in pairs(self.sizes) do
    if handout.destination(turn.landing + size, turn.kind) == math.min(turn.to, handout.LAST) then return true end
  end
  return false
end

---What a turn says about the board.
---@param turn Turn
---@return integer? square, string? kind
function Slips:sighting(turn)
  -- A move that was stopped at an end of the board does not show how far it went.
  if turn.vague or self.shifted and not handout.visible(turn.to) then
    return nil
  elseif self.unmarked and slip(turn) ~= 0 and turn.to ~= turn.landing then
    return turn.landing, turn.to < turn.landing and "S" or "L"
  elseif self.shifted then
    return turn.to - handout.jumps[turn.kind], turn.kind
  elseif self.common or slip(turn) == 0 or not self:explain(turn) then
    return turn.landing, turn.kind
  end
end

---@param games Game[]
---@return integer
function Slips:contradictions(games)
  local count = 0
  for _, game in ipairs(games) do
    local kinds = {}
    for _, turn in ipairs(game.turns) do
      local square, kind = self:sighting(turn)
      if square and handout.visible(square) then
        count = count + ((kinds[square] or kind) ~= kind and 1 or 0)
        kinds[square] = kind
      end
    end
  end
  return count
end

---@param games Game[]
---@return Slips
function Slips.of(games)
  local self = setmetatable({ sizes = {}, shifted = false }, Slips)
  local normal, slipped, jumped = 0, 0, 0
  for _, game in ipairs(games) do
    for _, turn in ipairs(game.turns) do
      if turn.kind == "N" and turn.landing < handout.LAST and turn.to > handout.FIRST and turn.to < handout.LAST then
        normal = normal + 1
        if slip(turn) ~= 0 and turn ~= game.turns[#game.turns] then
          self.sizes[slip(turn)] = true
          slipped = slipped + 1
          jumped = jumped + (math.abs(slip(turn)) == handout.JUMP and 1 or 0)
        end
      end
    end
  end
  self.unmarked = slipped > 0 and jumped == slipped
  self.common = slipped > normal / 10
  if self.common and not self.unmarked then
    local unshifted = self:contradictions(games)
    self.shifted = true
    self.shifted = self:contradictions(games) < unshifted
  end
  return self
end

return Slips

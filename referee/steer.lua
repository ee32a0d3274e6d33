-- Varies a program's dice, and learns to choose them.
local list = require("referee.list")

local steer = {}

local EPOCH, YEARS = 1500000000, 300000000

---@return integer
local function any_clock() return EPOCH + math.random(0, YEARS) end

---A launch that a real machine could make: another time and other entropy, and `rand` as it is before `srand`.
---@param seed integer
---@return StartOptions
function steer.launch(seed) return { seed = seed, clock = any_clock(), wide_clock = true } end

---Sets every source of chance at random. The dice are fair, and the same whenever this value is used again.
---@return Steer
function steer.fair()
  return { rand = math.random(1, 0x7fffffff), clock = any_clock(), seed = math.random(1, 0x7fffffff) }
end

---The same, but the next draws of `rand` give these faces, by remainder and by scaling alike.
---@param faces integer[] From 1.
---@param sides? integer 6, if left out.
---@return Steer
function steer.rolling(faces, sides)
  sides = sides or 6
  local world = steer.fair()
  world.draws = list.map(faces, function(face)
    local middle = rand_max * (2 * face - 1) // (2 * sides)
    return middle - middle % sides + face - 1
  end)
  return world
end

---Which steer gives each outcome. A steer counts only if it gave its outcome twice.
---@generic Outcome
---@param uses { steer: Steer, outcome: Outcome }[] Each steer should have been used in different places.
---@return table<Outcome, Steer>? control Nothing, unless nearly every repeat agreed.
function steer.control(uses)
  local gave, control, agreed, differed = {}, {}, 0, 0
  for _, use in ipairs(uses) do
    if gave[use.steer] == use.outcome then
      agreed, control[use.outcome] = agreed + 1, control[use.outcome] or use.steer
    elseif gave[use.steer] then
      differed = differed + 1
    end
    gave[use.steer] = gave[use.steer] or use.outcome
  end
  return #list.keys(control) > 1 and agreed >= 10 and agreed >= 9 * differed and control or nil
end

return steer

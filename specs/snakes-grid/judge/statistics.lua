-- The two tests behind statistical verdicts. docs/assignments/snakes-grid.md has the arithmetic.

local statistics = {}

-- A fair source strays this far, on one side, less than once in e^20 (485 million) samples.
local SURPRISE = 20

---@param share number
---@param chance number
---@return number
local function divergence_term(share, chance)
  return share > 0 and share * math.log(share / chance) or 0
end

---Chernoff's bound.
---@param hits integer
---@param tries integer
---@param chance number
---@return boolean
function statistics.is_implausible(hits, tries, chance)
  local share = hits / math.max(tries, 1)
  return tries * (divergence_term(share, chance) + divergence_term(1 - share, 1 - chance)) > SURPRISE
end

---@param dice 1|2
---@param total integer
---@return number
function statistics.chance_of(dice, total)
  if dice == 1 then
    return total >= 1 and total <= 6 and 1 / 6 or 0
  end
  return math.max(0, 6 - math.abs(total - 7)) / 36
end

-- Under the rule that is being doubted, nothing counts as rarer than this, so that one misread move decides nothing.
local RAREST = 1e-4

---@param believed number[] the chance of each outcome under one rule
---@param doubted number[] under another
---@return number log_odds for the first rule
function statistics.log_odds(believed, doubted)
  local sum = 0
  for i, chance in ipairs(believed) do
    sum = sum + math.log(chance / math.max(doubted[i], RAREST))
  end
  return sum
end

return statistics

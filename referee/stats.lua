-- Tests for verdicts that rest on chance. Each wrongs a fair program less than once in ten million tries.
local stats = {}

-- A fair source strays this far, on one side, less than once in e^20 (485 million) samples.
local SURPRISE = 20

---@param share number
---@param chance number
---@return number
local function divergence(share, chance) return share > 0 and share * math.log(share / chance) or 0 end

---How unlikely so many hits are for this chance. A fair source gives more than s less than twice in e^s samples.
---@param hits integer
---@param tries integer
---@param chance number
---@return number
function stats.surprise(hits, tries, chance)
  local share = hits / math.max(tries, 1)
  return tries * (divergence(share, chance) + divergence(1 - share, 1 - chance))
end

---Whether so many hits are too many or too few for this chance, by Chernoff's bound.
---@param hits integer
---@param tries integer
---@param chance number
---@return boolean
function stats.is_implausible(hits, tries, chance) return stats.surprise(hits, tries, chance) > SURPRISE end

---How many tries it takes to meet something of this chance. Fewer are no ground for saying that it never happens.
---@param chance number
---@param miss? number The accepted chance of missing it. As for `is_implausible`, if left out.
---@return integer
function stats.tries_to_meet(chance, miss)
  return math.ceil((miss and math.log(miss) or -SURPRISE) / math.log(1 - chance))
end

---The chance of a total with one six-sided die, or two.
---@param dice 1|2
---@param total integer
---@return number
function stats.chance_of(dice, total)
  if dice == 1 then return total >= 1 and total <= 6 and 1 / 6 or 0 end
  return math.max(0, 6 - math.abs(total - 7)) / 36
end

return stats

-- Names the dice among a program's numbers. Whatever their words, they are what adds up to the length of the move.
local list = require("referee.list")
local moves = require("explain.moves")

local dice = {}

---One field that holds the roll, or two that hold a die each.
---@class Formula
---@field [integer] string
---@field is_face? boolean One field, where the usual move has two: it is the single die.
---@field has_nought? boolean A die can show 0, so that a 0 is not the lack of a second die.

local MOST_FORMULAS, FEWEST_HITS, SHARE = 6, 3, 0.6

---@param formula Formula
---@param fields table<string, integer>
---@return integer?
function dice.total(formula, fields)
  local a, b = fields[formula[1]], formula[2] and fields[formula[2]]
  return a and (formula[2] and b and a + b or not formula[2] and a) or nil
end

---@param all Move[]
---@param field string
---@return integer[] values In order.
local function values_of(all, field)
  return list.keys(list.set(list.map(all, function(move) return move.fields[field] end)))
end

---@param all Move[]
---@return { formula: Formula, hits: Move[] }[]
local function candidates(all)
  local found, known = {}, {}
  local function hit(move, a, b)
    local name = b and a .. "\n" .. b or a
    if not known[name] then
      known[name] = { formula = { a, b }, hits = {} }
      found[#found + 1] = known[name]
    end
    table.insert(known[name].hits, move)
  end
  for _, move in ipairs(all) do
    local step, fields = moves.length(move), move.fields
    local small = list.filter(list.keys(fields), function(field) return fields[field] >= 0 and fields[field] <= 14 end)
    for index, a in ipairs(small) do
      if fields[a] == step then hit(move, a) end
      for other = index + 1, #small do
        if fields[a] + fields[small[other]] == step then hit(move, a, small[other]) end
      end
    end
  end
  return found
end

---The formula that gives most of these moves. Two dice are preferred to their total, which says less.
---@param all Move[]
---@return Formula?
local function best_formula(all)
  local best, worth = list.best(candidates(all), function(candidate)
    local formula, hits = candidate.formula, candidate.hits
    if #hits < math.max(FEWEST_HITS, 0.1 * #all) then return 0 end
    local due = list.count(all, function(move)
      local total = dice.total(formula, move.fields)
      return total and (total > 14 or move.from + total <= move.last)
    end)
    -- Any number that is mostly 0 adds up with a single die.
    local varies = list.all(formula, function(field) return #values_of(hits, field) >= 1 + #formula end)
    return varies and #hits >= SHARE * due and #hits * #formula or 0
  end)
  return worth > 0 and best and best.formula or nil
end

---Two numbers of one line that show each face and no other, in most moves, are dice, even if the piece ignores them.
---@param all Move[]
---@return Formula?
local function idle_pair(all)
  local faces = list.filter(list.keys(all[1] and all[1].fields or {}), function(field)
    local is_usual = list.count(all, function(move) return move.fields[field] end) > 0.6 * #all
    return is_usual and table.concat(values_of(all, field)) == "123456"
  end)
  local differ = #faces == 2
    and list.find(all, function(move) return move.fields[faces[1]] ~= move.fields[faces[2]] end)
  return differ and faces[1]:match("[^\t']*") == faces[2]:match("[^\t']*") and faces or nil
end

---@param all Move[] Read with every number kept.
---@return Formula[] formulas The first whose fields a move has gives its roll.
---@return table<string, "first"|"second"> shapes
function dice.name(all)
  local formulas, shapes, left = {}, {}, list.filter(all, function(move) return move.from and moves.length(move) end)
  local formula = best_formula(left)
  formula = not (formula and formula[2]) and idle_pair(left) or formula
  while formula and #formulas < MOST_FORMULAS do
    local values = values_of(left, formula[1])
    formula.is_face = formulas[1] and formulas[1][2] and not formula[2] and values[#values] <= 6
    formula.has_nought, formulas[#formulas + 1] = values[1] == 0, formula
    for index, field in ipairs(formula) do
      shapes[field:match("[^\t]*")] = shapes[field:match("[^\t]*")] or index == 1 and "first" or "second"
    end
    left = list.filter(left, function(move) return not dice.total(formula, move.fields) end)
    formula = best_formula(left)
  end
  return formulas, shapes
end

return dice

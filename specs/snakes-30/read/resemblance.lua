-- How like the handout's game some games are. It guides the answers to a set-up, and is no verdict.
local handout = require("handout")
local list = require("referee.list")

local USUAL_TURNS, UNSEEN = 8, 0.02

---@param games Turn[][]
---@param kind string
---@return number From 0 to 3: there are some of the kind, they lead 3 squares, and there are 3 of them.
local function jumps(games, kind)
  local kinds, is_fixed, is_right, most = {}, true, true, 0
  for _, turns in ipairs(games) do
    local own = {}
    for _, turn in ipairs(list.filter(turns, function(turn) return handout.visible(turn.landing) end)) do
      is_fixed, kinds[turn.landing] = is_fixed and (kinds[turn.landing] or turn.kind) == turn.kind, turn.kind
      own[turn.landing] = turn.kind == kind or nil
      is_right = is_right
        and (turn.kind ~= kind or math.min(turn.to, handout.LAST) == handout.destination(turn.landing, kind))
    end
    most = math.max(most, #list.keys(own))
  end
  local count = list.count(list.keys(kinds), function(square) return kinds[square] == kind end)
  local off = is_fixed and math.abs(count - handout.EACH_KIND) or math.max(0, most - handout.EACH_KIND)
  -- One may well lie on a square that these few games missed.
  off = is_fixed and count == handout.EACH_KIND - 1 and UNSEEN or off
  return most == 0 and 0 or 1 + (is_right and 1 or 0) + 1 / (1 + off)
end

---@param games Turn[][]
---@return number From 0 to 1. Every step towards the handout's game must raise it.
return function(games)
  local turns = list.flat(games, function(game) return game end)
  if #turns == 0 then return 0 end
  local function highest(field)
    return (select(2, list.best(turns, function(turn) return turn[field] end)))
  end
  -- A low turn limit also keeps a longer board's games below 30, so they must come near it too.
  -- A ladder to the end says nothing of the board's length.
  local ends_at_last = highest("from") < handout.LAST and highest("landing") >= handout.LAST - 2
  local points = (highest("player") == 2 and 6 or 0)
    + (ends_at_last and 6 or 0)
    + 6 * math.max(0, math.min(1, highest("landing") / (handout.LAST - 1)))
    + 6 * math.min(1, #turns / #games / USUAL_TURNS)
    + (highest("die") == handout.FACES and 2 or 0)
    + jumps(games, "S")
    + jumps(games, "L")
  return points / 32
end

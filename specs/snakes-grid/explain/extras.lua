-- Task 4 invites rules of the student's own: bonus squares, lost turns, pieces that knock each other back. Such a rule
-- shows as a rare line after which the game goes oddly. The moves that it disturbs are no evidence for or against.
local list = require("referee.list")
local moves = require("explain.moves")

local extras = {}

local MOSTLY, MOST_DISTURBED = 0.75, 0.75

---@alias Place { moves: Move[], index: integer } A move within its game.

---The moves that the handout's game does not have: a piece goes astray, or the wrong player is next.
---@param games Move[][]
---@return table<Move, "surely"|"perhaps">
function extras.oddities(games)
  local odd, silent = {}, moves.unsaid(list.joined(table.unpack(games)))
  for _, game in ipairs(games) do
    -- Once a piece is near the finish, a turn that is lost may leave no trace.
    local _, near = list.find(game, function(move) return (move.to or 0) >= move.last - 11 end)
    local early = list.slice(game, 2, near)
    local successor =
      moves.successors(list.map(early, function(move, index) return { move = game[index], next = move } end))
    for index, move in ipairs(game) do
      local before = game[index - 1]
      local is_due = not before or move.who == successor[before.who] or moves.is_twelve(before)
      odd[move] = not moves.account(move, silent) and "surely"
        or not is_due and (index <= #early + 1 and "surely" or "perhaps")
        or nil
    end
  end
  return odd
end

---A line acts at once, or by the time that everyone has moved again.
---@param place Place
---@param is_delayed boolean
---@return Move[]
local function reach(place, is_delayed)
  local last, moved = place.index, {}
  repeat
    last = last + 1
    local move, before = place.moves[last], place.moves[last - 1]
    local is_round = not move or moved[move.who] and move.who ~= before.who
    moved[move and move.who or ""] = true
  until is_round or not is_delayed
  return list.slice(place.moves, place.index, last)
end

---A line that the dice or a jump bring on belongs to the handout's rules, however wrongly.
---@param places Place[]
---@param all Move[]
---@return boolean
local function is_by_the_handout(places, all)
  local own = list.map(places, function(place) return place.moves[place.index] end)
  local function roll(move) return table.concat(move.faces or { moves.length(move) }, " ") end
  local rolls, twelves = list.set(list.map(own, roll)), list.count(own, moves.is_twelve)
  return list.count(own, function(move) return move.sentences[1] end) >= MOSTLY * #own
    or #own >= MOSTLY * list.count(all, function(move) return rolls[roll(move)] end)
    or twelves > 1 and twelves >= MOSTLY * list.count(all, moves.is_twelve)
end

---Sets `is_disturbed` on the moves that a rule of the program's own has touched.
---@param games Move[][]
function extras.excuse(games)
  local all, places, disturbed = list.joined(table.unpack(games)), {}, {}
  for _, game in ipairs(games) do
    for index, move in ipairs(game) do
      for shape in pairs(move.asides) do
        places[shape] = list.extend(places[shape] or {}, { { moves = game, index = index } })
      end
    end
  end
  local odd = next(places) and extras.oddities(games) or {}
  local function has_oddity(some)
    return list.find(some, function(move) return odd[move] end)
  end
  for _, own in pairs(next(odd) and places or {}) do
    for _, is_delayed in ipairs({ false, true }) do
      local reaches = list.map(own, function(place) return reach(place, is_delayed) end)
      -- A game may end before the line has had its effect.
      local calm = list.count(
        reaches,
        function(some, index) return not has_oddity(some) and some[#some] ~= own[index].moves[#own[index].moves] end
      )
      local hits = list.count(reaches, function(some)
        return list.find(some, function(move) return odd[move] == "surely" end)
      end)
      if hits >= math.max(#own / 10, MOSTLY * (hits + calm)) and not is_by_the_handout(own, all) then
        list.extend(disturbed, list.joined(table.unpack(reaches)))
        break
      end
    end
  end
  -- Where nearly all would be excused, the game is odd with those lines and without them.
  local excused = list.set(#list.distinct(disturbed) <= MOST_DISTURBED * #all and disturbed or {})
  for _, move in ipairs(all) do
    move.is_disturbed = excused[move]
  end
end

return extras

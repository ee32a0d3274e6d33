-- Games in power mode that reach every square, chute, ladder, collision and ending on purpose. Each is short and
-- tests one thing, so that a finding is short too and one fault cannot hide another.
local Game = require("play.game")
local assignment = require("assignment")
local list = require("referee.list")
local model = require("explain.model")

local routes = {}

---Each piece's squares to aim at, in order. It walks to a far one over ordinary squares, and with nothing to do it
---shuffles along out of the way.
---@alias Route { players?: integer, a?: integer[], b?: integer[], c?: integer[], d?: integer[] }

local LAST, MOST_TURNS_AN_AIM = assignment.LAST, 12
local ROLLS = { 1, 2, 3, 4, 5, 6, -6, -5, -4, -3, -2, -1 }

-- Piece a wins on ordinary squares, with no 6, no backward roll and nothing in its way.
routes.PLAIN_WIN = { a = { 1, 5, 10, 15, 20, 25, 29, 34, 39 }, b = { 0, 2, 7, 8, 9, 13, 14, 16 } }

---The squares before this one on which no jump starts.
---@param known Model
---@param square integer
---@return integer[]
local function stops_before(known, square)
  return list.filter(
    list.range(0, square - 1),
    function(stop) return not (known.jumps[stop] or assignment.JUMP_AT[stop]) end
  )
end

local STOPS = stops_before(model.HANDOUT, LAST)

---@type Route[]
routes.ALL = {
  -- Each chute and ladder, and a step off its end.
  { a = { 3, 18 } },
  { a = { 11, 5 } },
  { a = { 12, 31 } },
  { a = { 26, 37 } },
  { a = { 27, 10 } },
  { a = { 36, 20 } },
  -- The same from behind, and every backward roll.
  { a = { 9, 3, 11, 15, 12, 27 } },
  { a = { 29, 26, 37, 36 } },
  { a = { 23, 22, 20, 17, 13, 8, 2, 0 }, b = { 34, 33, 31, 28, 24, 19, 13 } },
  -- Every other square, with b on the heels of a.
  { a = list.slice(STOPS, 2), b = list.slice(STOPS, 1, #STOPS - 1) },
  -- Collisions: from off the board, on square 0, backwards, and of every piece with every other.
  { a = { 1, 5, 5, 9, 7 }, b = { 1, 2, 5, 7, 8 } },
  { a = { 0, 1 }, b = { 0, 2 } },
  { players = 4, a = { 0, 1, 2, 5, 9, 10 }, b = { 1, 2, 5, 0, 7, 9 }, c = { 2, 5, 0, 1, 8 }, d = { 5, 0, 1, 2, 6, 9 } },
  { players = 3, a = { 1, 5, 7 }, b = { 2, 4, 8 }, c = { 4, 5, 7 } },
  -- The other piece is at the end of a chute or a ladder.
  { a = { 1, 5, 3, 7 }, b = { 3, 18 } },
  { a = { 1, 2, 3, 5 }, b = { 0, 3, 18 } },
  { a = { 5, 8, 11, 9 }, b = { 1, 4, 7 } },
  { players = 3, a = { 5, 9, 10, 12, 13 }, b = { 4, 8, 12, 31 }, c = { 2, 7, 12, 12 } },
  -- Rolls past the end, by one and by five, and a win for each piece.
  { a = { 34, 40, 38, 40, 44, 39 } },
  { b = { 33, 39 } },
  { players = 3, c = { 12, 35, 41, 39 } },
  { players = 4, d = { 3, 26, 40, 37, 39 }, b = { 5, 11 }, c = { 12, 36 } },
}

-- A chute and two ladders, on forward rolls.
routes.CIRCUIT = { a = { 12, 36, 25, 27 }, b = { 8, 11, 8, 11 } }

---At jumps that are not the handout's, b goes first and a follows it.
---@param known Model
---@return Route[]
function routes.meetings(known)
  local own = list.filter(
    list.keys(known.jumps),
    function(start) return not known.jumps[start].symbol and start > 1 end
  )
  return list.map(list.slice(own, 1, 3), function(start)
    local stops, a, b = stops_before(known, start), {}, { start }
    for index = #stops, 2, -3 do
      table.insert(a, 1, stops[index - 1])
      table.insert(b, 1, stops[index])
    end
    return { a = list.extend(a, { stops[#stops - 2] or stops[1], start }), b = b }
  end)
end

---A lap in which a takes a chute and b a ladder that work, and each walks back to its start.
---@param record Record
---@param jumps Turn[]
---@return Route
function routes.lap(record, jumps)
  local backs = list.find(record.turns, function(turn) return turn.right and turn.roll < 0 and not turn.trusted end)
  if not backs or record.model.strides["typed backward"] ~= nil then return routes.CIRCUIT end
  local lap = { a = {}, b = {} }
  for _, turn in ipairs(jumps) do
    local start, jump = turn.rule.landing, turn.rule.jump or assignment.JUMP_AT[turn.rule.landing]
    local piece, stops = jump.kind == "chute" and "a" or "b", stops_before(record.model, start)
    local length = math.abs(jump.finish - start)
    if stops[2] and length < (lap[piece].length or LAST) then
      lap[piece] = { stops[#stops - 1], start, length = length }
    end
  end
  return lap
end

---The roll that lands on the aim, or else the one that gets nearest before it on an ordinary, free square.
---@param game Game
---@param aim? integer
---@return integer? roll
---@return boolean? arrives
local function roll_towards(game, aim)
  local piece, at = game.current, game.pieces.at ---@cast piece string
  local turn, quiet, nearest = { from = at[piece], prompt = true, others = assignment.others(at, piece) }, nil, nil
  aim = aim ~= turn.from and aim or nil
  for _, roll in ipairs(ROLLS) do
    turn.roll = roll
    local rule = model.outcome(turn, game.habits.model)
    if rule and rule.landing == aim then return roll, true end
    if rule and rule.kind == "move" and rule.to < LAST - 1 and not (rule.jump or assignment.SYMBOL_AT[rule.to]) then
      if not aim then return roll, true end
      local left = (aim - rule.to) * (aim > turn.from and 1 or -1)
      if left > 0 and left < (nearest or math.abs(aim - turn.from)) then
        quiet, nearest = roll, left
      end
    end
  end
  if quiet or not aim then return quiet, false end
  return roll_towards(game, nil)
end

---@param game Game
---@param route Route
local function follow(game, route)
  local done, spent, idle = { a = 0, b = 0, c = 0, d = 0 }, {}, 0
  local left = #list.flat(assignment.PIECES, function(piece) return route[piece] or {} end)
  while game.current and left > 0 and idle <= #assignment.PIECES do
    local piece = game.current ---@cast piece string
    local aim = route[piece] and route[piece][done[piece] + 1]
    local roll, arrives = roll_towards(game, aim)
    spent[piece], idle = (spent[piece] or 0) + 1, aim and 0 or idle + 1
    if not roll or aim and spent[piece] > MOST_TURNS_AN_AIM then return end
    game:play_turn(roll)
    if aim and arrives then
      left, done[piece], spent[piece] = left - 1, done[piece] + 1, 0
    end
  end
end

---If the boards did not show where a went, it then walks to the finish: a win on the expected turn proves its moves.
---@param habits Habits
---@param route Route
---@param launch? StartOptions
---@return Game
function routes.play(habits, route, launch)
  return Game.play(habits, { players = route.players or 2, mode = habits.power_key, launch = launch }, function(game)
    follow(game, route)
    if game.pieces.unseen.a then follow(game, { a = { LAST } }) end
  end)
end

---The same moves, lap after lap.
---@param lap Route
---@param laps integer
---@return Route
function routes.repeated(lap, laps)
  local rounds = list.range(1, laps)
  return { a = list.flat(rounds, function() return lap.a end), b = list.flat(rounds, function() return lap.b end) }
end

return routes

-- Plays whole games: along a route in power mode, or wherever the dice lead.

local Game = require("play.game")
local assignment = require("assignment")

local M = {}

local FACES = 6
local LAST = assignment.LAST
-- No square is further away than this many turns, unless the program ignores the rolls.
local MOST_TURNS_A_LEG = 9
local MOST_TURNS = 1300

--- Each piece's squares to aim at, in order. A square within reach takes one turn, and a farther one is
--- walked to over ordinary squares. A piece with nothing to do shuffles along out of the way.
---@alias Route { players: integer, a: integer[]?, b: integer[]?, c: integer[]?, d: integer[]? }

--- The first of these rolls that leads to an ordinary, free square.
---@param game Game
---@param rolls integer[]
---@return integer?
local function quiet_roll(game, rolls)
  local taken = {}
  for _, piece in ipairs(assignment.PIECES) do
    taken[game.at[piece]] = true
  end
  for _, roll in ipairs(rolls) do
    local square = game.at[game.current] + roll
    if square >= 0 and square < LAST - 1 and not (assignment.SYMBOL_AT[square] or taken[square]) then
      return roll
    end
  end
  return nil
end

---@param game Game
---@param aim integer?
---@return integer? roll
---@return boolean? arrives
local function roll_towards(game, aim)
  local distance = aim and aim - game.at[game.current] or 0
  if distance == 0 then
    return quiet_roll(game, { 1, 2, 3, 4, 5, 6, -6, -5, -4, -3, -2, -1 }), true
  elseif math.abs(distance) <= FACES then
    return distance, true
  end
  return quiet_roll(game, distance > 0 and { 6, 5, 4, 3, 2, 1 } or { -6, -5, -4, -3, -2, -1 })
end

--- Plays until every piece has aimed at all its squares.
---@param game Game
---@param route Route
local function follow(game, route)
  local left, done, spent = 0, {}, {}
  for _, piece in ipairs(assignment.PIECES) do
    left, done[piece], spent[piece] = left + #(route[piece] or {}), 0, 0
  end
  local idle = 0
  while game.current and left > 0 and #game.turns < MOST_TURNS and idle <= #assignment.PIECES do
    local piece = game.current
    local aim = route[piece] and route[piece][done[piece] + 1]
    local roll, arrives = roll_towards(game, aim)
    spent[piece], idle = spent[piece] + 1, aim and 0 or idle + 1
    if not roll or aim and spent[piece] > MOST_TURNS_A_LEG then
      return
    end
    game:play_turn(roll)
    if aim and arrives then
      left, done[piece], spent[piece] = left - 1, done[piece] + 1, 0
    end
  end
end

--- Plays a route in power mode. If the boards did not show where piece a went, it then walks to the
--- finish: a win on the expected turn proves the moves before it.
---@param habits Habits
---@param route Route
---@param launch table?
---@return Game
function M.route(habits, route, launch)
  local game = Game.open(habits, launch):set_up(route.players, habits.power_key)
  follow(game, route)
  if game.unseen.a then
    follow(game, { a = { LAST } })
  end
  return game:close()
end

---@class DiceGame
---@field players integer
---@field mode string
---@field turns integer the most to play
---@field launch table?
---@field rand integer? sets the generator at the first roll, so that games differ whatever the seeding

--- Rolls until the game ends, or for so many turns. It stops at once if the program asks for a roll.
---@param habits Habits
---@param plan DiceGame
---@return Game
function M.dice(habits, plan)
  local game = Game.open(habits, plan.launch):set_up(plan.players, plan.mode)
  while game.current and #game.turns < plan.turns and not game.typed do
    game:play_turn(nil, #game.turns == 0 and plan.rand and { rand = plan.rand } or nil)
  end
  return game:close()
end

return M

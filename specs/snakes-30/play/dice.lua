-- Varies the program's dice, and chooses their faces where that is found to work.
local Game = require("play.game")
local handout = require("handout")

local dice = {}

---@alias Steering fun(game: Game): table? the change to the world that goes with the next C

---@class Control
---@field steers table<integer, table> for each face, a change to the world that rolls it
---@field lag integer 1 if the program rolls before it waits for the key, else 0

local EPOCH, YEARS = 1500000000, 300000000
local TRIAL_STEERS, TRIAL_GAMES, DRAWS_A_TURN, SECOND_STRIDE = 36, 12, 8, 11

---@return integer
local function any_state()
  return math.random(1, 0x7fffffff)
end

---@return integer
function dice.any_clock()
  return EPOCH + math.random(0, YEARS)
end

---The start of a game that differs from others, even in a program that never seeds.
---@param seed integer
---@return table
function dice.launch(seed)
  return { seed = seed, clock = dice.any_clock(), rand = any_state(), wide_clock = true }
end

---@return table
local function any_world()
  return { rand = any_state(), clock = dice.any_clock(), seed = any_state() }
end

---Fair dice that do not depend on the launch. The first key is left alone: it may build the board.
---@type Steering
function dice.shuffle(game)
  return game.presses > 0 and any_world() or nil
end

---Fixes every source of chance for one turn. Its draws give one face by remainder and by scaling.
---@param index integer
---@return table
local function trial_steer(index)
  local steer, face = any_world(), index % handout.FACES
  local middle = rand_max * (2 * face + 1) // (2 * handout.FACES)
  local draw = index <= handout.FACES and middle - middle % handout.FACES + face or math.random(0, rand_max)
  steer.draws = {}
  for place = 1, DRAWS_A_TURN do steer.draws[place] = draw end
  return steer
end

---@param typed { steer: table, game: Game, step: integer }[]
---@param lag integer
---@return Control? none, unless nearly every steer gave the same face each time
local function control_from(typed, lag)
  local faces, steers, agreed, differed, count = {}, {}, 0, 0, 0
  for _, use in ipairs(typed) do
    local step = use.game.steps[use.step + lag]
    local face = step and step.turns[1] and not step.turns[1].vague and step.turns[1].die
    if face and faces[use.steer] == face then
      agreed, count = agreed + 1, count + (steers[face] and 0 or 1)
      steers[face] = steers[face] or use.steer
    elseif face and faces[use.steer] then
      differed = differed + 1
    end
    faces[use.steer] = faces[use.steer] or face
  end
  return count > 1 and agreed >= 10 and agreed >= 9 * differed and { steers = steers, lag = lag } or nil
end

---Tries each steer twice, in different games, to see whether it decides the die.
---@param program Program
---@param launches table[]
---@return Control?
function dice.control(program, launches)
  local steers, typed = {}, {}
  for index = 1, TRIAL_STEERS do steers[index] = trial_steer(index) end
  ---@type Steering
  local function next_steer(game)
    if game.presses == 0 then return nil end
    -- In the same order twice, a steer would seem to decide the die that the one before it did.
    local stride = #typed < TRIAL_STEERS and 1 or SECOND_STRIDE
    local steer = steers[#typed * stride % TRIAL_STEERS + 1]
    typed[#typed + 1] = { steer = steer, game = game, step = #game.steps + 1 }
    return steer
  end
  for index = 1, TRIAL_GAMES do
    if #typed >= 2 * TRIAL_STEERS + index then break end
    Game.open(program, launches[(index - 1) % #launches + 1]):play(TRIAL_STEERS - index, next_steer):close()
  end
  return control_from(typed, 0) or control_from(typed, 1)
end

---Rolls, in every turn, the face that is worth most.
---@param control Control
---@param worth fun(landing: integer, game: Game, index: integer): number index is the turn's place in the game
---@return Steering
function dice.steering(control, worth)
  ---@param game Game
  ---@param index integer
  ---@return table
  local function best_steer(game, index)
    local own = game.turns[index - 2]
    local best, most = nil, -math.huge
    for face, steer in pairs(control.steers) do
      local value = worth((own and own.to or handout.FIRST) + face, game, index)
      if value > most then best, most = steer, value end
    end
    return best
  end
  return function(game)
    if game.presses == 0 and control.lag == 0 then return nil end
    local index = #game.turns + 1 + control.lag
    local steer = best_steer(game, index)
    -- Where one C moves both players, the second draw is the other player's.
    if #game.steps[#game.steps].turns ~= 2 then return steer end
    local draws = { steer.draws[1], best_steer(game, index + 1).draws[1] }
    return { rand = steer.rand, clock = steer.clock, seed = steer.seed, draws = draws }
  end
end

return dice

-- Plays games with the program's own dice, and chooses their faces where that is found to work.
local Game = require("play.game")
local guide = require("play.guide")
local handout = require("handout")
local list = require("referee.list")
local steer = require("referee.steer")

local dice = { LONGEST_GAME = 120 }

---@class Control
---@field steers table<integer, Steer> By the face that each rolls.
---@field lag integer 1 if the program rolls before it waits for the key, else 0.

-- A hang costs seconds, so after a few the games start only in ways that are known to work.
local WARY_STALLS, MOST_STALLS, TURNS_A_GAME = 2, 5, 40
local TRIAL_STEERS, TRIAL_GAMES, DRAWS_A_TURN, SECOND_STRIDE = 36, 12, 8, 11

---The launches of games that ran to their end, or else of those that ran at all.
---@param games Game[]
---@return StartOptions[]
function dice.sound_launches(games)
  local started = list.filter(games, function(game) return game.turns[1] end)
  local sound = list.filter(started, function(game) return not game.broke end)
  return list.distinct(list.map(sound[1] and sound or started, function(game) return game.launch end))
end

---Whether more games would take too long: the program hangs often, or its games do not end.
---@param program Program
---@param games integer How many games of usual length there is time for.
---@return boolean
function dice.is_spent(program, games)
  return program.stalls >= MOST_STALLS or program.turns_played > games * TURNS_A_GAME
end

---@param program Program
---@param count integer
---@return Game[]
function dice.games(program, count)
  local games, seen, repeats = {}, {}, 0
  while #games < count and not dice.is_spent(program, count) do
    local sound = program.stalls >= WARY_STALLS and dice.sound_launches(games) or {}
    -- One launch alone would make any board seem fixed.
    local launch = sound[2] and sound[#games % #sound + 1] or guide.launch(#games + 1)
    -- A program that never seeds plays one game, unless its generator is stirred.
    local game = Game.open(program, launch):play(dice.LONGEST_GAME, (sound[2] or repeats > 1) and steer.fair or nil)
    local rolls = game:close():dice()
    games[#games + 1], repeats = game, repeats + (seen[rolls] and #game.turns > 3 and 1 or 0)
    seen[rolls] = true
  end
  return games
end

---Tries each of many steers twice, in different games, to see whether it decides the die.
---@param program Program
---@param launches StartOptions[]
---@param is_even boolean All of a steer's draws are the same, so it matters little how many a turn takes.
---@return Control?
local function control_by(program, launches, is_even)
  local steers = list.map(list.range(1, TRIAL_STEERS), function(index)
    local world = steer.rolling({ (index - 1) % handout.FACES + 1 })
    local draw = index <= handout.FACES and world.draws[1] or math.random(0, rand_max)
    world.draws = list.map(
      list.range(1, DRAWS_A_TURN),
      function() return is_even and draw or math.random(0, rand_max) end
    )
    return world
  end)
  local typed = {}
  local function next_steer(game)
    -- In the same order twice, a steer would seem to decide the die that the one before it did.
    local world = steers[#typed * (#typed < TRIAL_STEERS and 1 or SECOND_STRIDE) % TRIAL_STEERS + 1]
    typed[#typed + 1] = { steer = world, game = game, press = #game.presses + 1 }
    return world
  end
  for index = 1, TRIAL_GAMES do
    if #typed >= 2 * TRIAL_STEERS + index or program.stalls >= 2 * MOST_STALLS then break end
    Game.open(program, launches[(index - 1) % #launches + 1]):play(TRIAL_STEERS - index, next_steer):close()
  end
  for lag = 0, 1 do
    local found = steer.control(list.map(typed, function(use)
      local press = use.game.presses[use.press + lag]
      local turn = press and press.turns[1]
      local is_clear = turn and (not turn.unprinted.die or handout.visible(turn.to))
      return is_clear and { steer = use.steer, outcome = turn.die } or nil
    end))
    if found then return { steers = found, lag = lag } end
  end
end

---@param program Program
---@param launches StartOptions[]
---@return Control?
function dice.control(program, launches)
  local control = control_by(program, launches, true)
  -- Two dice with the same draw never make the 3 that leads back to a snake.
  return control and not control.steers[handout.JUMP] and control_by(program, launches, false) or control
end

---Rolls, in every turn, the face that is worth most.
---@param control Control
---@param worth fun(landing: integer, game: Game, index: integer): number `index` is the turn's place in the game.
---@return Steering
function dice.steering(control, worth)
  local faces = list.keys(control.steers)
  local function best_steer(game, index)
    local last, own = game.turns[index - 1], game.turns[index - 2]
    -- Where the players share a position, or one plays every turn, each turn goes on from the last.
    if last and own and last.from == own.to and not (own.before and own.before.to == own.to) then own = last end
    local square = own and own.to or game.turns[1] and game.turns[1].from or handout.FIRST
    return control.steers[list.best(faces, function(face) return worth(square + face, game, index) end)]
  end
  return function(game)
    local index = #game.turns + 1 + control.lag
    local world = best_steer(game, index)
    if game.program.layout.stride == 1 then return world end
    -- Where one C moves both players, the second draw is the other player's.
    local draws = { world.draws[1], best_steer(game, index + 1).draws[1] }
    return { rand = world.rand, clock = world.clock, seed = world.seed, draws = draws }
  end
end

return dice

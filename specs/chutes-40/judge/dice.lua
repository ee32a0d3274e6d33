-- `modes`, and the die: D rolls from the seed 10, P has that seed and takes typed rolls, and any other key rolls
-- from the clock.
local Game = require("play.game")
local assignment = require("assignment")
local list = require("referee.list")
local routes = require("play.routes")
local say = require("judge.say")
local stats = require("referee.stats")
local text = require("referee.text")
local verdict = require("referee.verdict")

local dice = {}

local REGULAR_KEYS = { "r", "x", "N", "7", "q" }
-- Long enough for a chute and a ladder, whose messages may upset the generator.
local DEBUG_TURNS = 15
-- Even with only 100 seeds to pick from, so many games are the same once in 100 million checks.
local REGULAR_GAMES, REGULAR_TURNS = 5, 5
-- Messages that are the same in so many debug games come from the seeded generator.
local GAMES_TO_TRUST_MESSAGES = 40
-- With no power mode to steer by, so many games of chance reach every square and ending.
local GAMES_OF_CHANCE, TURNS_A_GAME = 30, 70
local ENOUGH_ROLLS = stats.tries_to_meet(1 / 6)

---@param game Game
---@return integer[]
function dice.rolls(game)
  return list.map(game.typed and {} or game.turns, function(turn) return turn.roll end)
end

---The rolls of these games. Games that open alike count once.
---@param games Game[]
---@return integer[]
local function fresh_rolls(games)
  local openings = list.distinct(games, function(game) return table.concat(list.slice(dice.rolls(game), 1, 6), " ") end)
  return list.flat(openings, dice.rolls)
end

---Plays games whose dice have nothing to do with each other, and judges the die on them.
---@param habits Habits
---@param debug Game
---@return Game[]
function dice.judge_die(habits, debug)
  local games = {}
  while #games < GAMES_OF_CHANCE and not (habits.power_key and #fresh_rolls(games) >= ENOUGH_ROLLS) do
    local launch = { seed = #games + 1, wide_clock = true }
    local plan = { players = math.min(2 + #games % 6, 4), mode = habits.dice_key, launch = launch }
    games[#games + 1] = Game.rolling(habits, plan, TURNS_A_GAME, { rand = math.random(1 << 30) })
  end
  for _, game in ipairs(list.joined({ debug }, games)) do
    local rolls = dice.rolls(game)
    local odd = list.find(game.turns, function(turn) return turn.roll and (turn.roll < 1 or turn.roll > 6) end)
    if odd and not game.typed then
      say.fail("moves.die", odd.after, "The program rolled %d. A roll is from 1 to 6.", odd.roll)
    elseif #rolls >= DEBUG_TURNS and #list.distinct(rolls) == 1 then
      local message = "All %d rolls of this game were %d. Seed the generator once, and draw a new number for each roll."
      say.fail("moves.die", game.screen, message, #rolls, rolls[1])
    end
  end
  local rolls = fresh_rolls(games)
  local missing = list.filter(list.range(1, 6), function(face) return not list.has(rolls, face) end)
  if #missing == 0 or #rolls >= ENOUGH_ROLLS and not verdict.failed("moves.die") then
    local message = "In %d rolls the die never showed %s. A roll can be any number from 1 to 6."
    say.check(#missing == 0, "moves.die", games[1].screen, message, #rolls, text.listed(missing))
  end
  return games
end

---The first turn in which two games differ, in their rolls or in all that they print.
---@param one Game
---@param other Game
---@param in_words? boolean
---@return Turn?
local function difference(one, other, in_words)
  local turn = list.find(other.turns, function(turn, index)
    local same = one.turns[index] or turn
    return same.roll ~= turn.roll or in_words and table.concat(same.after.said) ~= table.concat(turn.after.said)
  end)
  return turn
end

---Whether the key led to a game of the right sort, with the right seed. Fails the part if not.
---@param name "debug"|"power"|"regular"
---@param game Game
---@param uses_rand? boolean The dice are the C library's, so the program has to call `srand`.
---@return boolean
local function entered(name, game, uses_rand)
  local seeds, instead = game.world.seeds, nil
  if not game.menus[1] then
    instead = game.mode and not (game:broke() or game.session.stuck or game.session.derailed) and "began no game"
  elseif game.turns[1] and game.typed ~= (name == "power") then
    instead = game.typed and "asked for the roll" or "rolled by itself"
  elseif game.turns[1] and name ~= "regular" and seeds[#seeds] ~= assignment.SEED and (seeds[1] or uses_rand) then
    instead = not seeds[1] and "never called srand"
      or list.has(seeds, assignment.SEED) and "called srand again after srand(10)"
      or ("called srand(%d)"):format(seeds[#seeds])
  end
  if instead then
    local seed = name == "regular" and "takes its seed from the clock" or "sets the seed once, with srand(10)"
    local message = "After the mode %s the program %s. That key means %s mode, which %s."
    say.fail(
      "modes." .. name,
      game.turns[1] and game.turns[1].after or game.screen,
      message,
      game.mode,
      instead,
      name,
      seed
    )
  end
  return not instead and game.turns[1] ~= nil
end

---@alias Player fun(mode: string, turns: integer): Game Plays a game at a time of its own.

---A generator of the program's own shows its seed only in the messages, and only if they follow it in debug mode.
---@param habits Habits
---@param play Player
---@param debug Game
local function judge_own_power_seed(habits, play, debug)
  local laps = routes.repeated(routes.CIRCUIT, 4)
  local turn = difference(routes.play(habits, laps, { seed = 1 }), routes.play(habits, laps, { seed = 2 }), true)
  for _ = 1, turn and GAMES_TO_TRUST_MESSAGES or 0 do
    if difference(debug, play("d", DEBUG_TURNS), true) then return end
  end
  local message = "The same power game printed other messages at another time. Power mode has the seed 10 too."
  if turn then say.fail("modes.power", turn.after, message) end
end

---@param play Player
---@param key string
local function judge_regular(play, key)
  local first = play(key, REGULAR_TURNS)
  if not entered("regular", first) then return end
  for _ = 2, REGULAR_GAMES do
    if difference(first, play(key, REGULAR_TURNS)) then return verdict.pass("modes.regular") end
  end
  local rolls = dice.rolls(first)
  if #list.distinct(rolls) < 2 then return end
  local message = "In mode %s, %d games at different times all rolled %s. Any key but D and P seeds from the clock."
  say.fail("modes.regular", first.screen, message, key, REGULAR_GAMES, text.listed(rolls))
end

---@param habits Habits
---@param debug Game
---@return Game[] played
function dice.judge_modes(habits, debug)
  local games = {}
  if debug.menus[1] and not debug.mode then
    local message =
      "The game began without waiting for the mode. Perhaps the Enter after the count is read as the mode."
    say.fail("modes.debug", debug.menus[1], message)
    return games
  end
  ---@type Player
  local function play(mode, turns)
    games[#games + 1] = Game.rolling(habits, { players = 2, mode = mode, launch = { seed = 1000 + #games } }, turns)
    return games[#games]
  end
  for _, key in ipairs(REGULAR_KEYS) do
    judge_regular(play, key)
  end
  local uses_rand = debug.world.draws >= math.max(#debug.turns, 1) or debug.world.seedings + games[1].world.seedings > 0
  for _, key in ipairs(entered("debug", debug, uses_rand) and { "d", "D" } or {}) do
    local game = play(key, DEBUG_TURNS)
    if entered("debug", game, uses_rand) and #dice.rolls(game) > 0 then
      local turn = difference(debug, game)
      local message =
        "This roll in mode %s differs from an earlier game's in mode d. With the seed 10 they are the same."
      say.check(not turn, "modes.debug", turn and turn.after or game.screen, message, key)
    end
  end
  for _, key in ipairs({ "p", "P" }) do
    if entered("power", play(key, 1), uses_rand) then verdict.pass("modes.power") end
  end
  if verdict.passed("modes.power") and habits.power_key and not uses_rand then
    judge_own_power_seed(habits, play, debug)
  end
  return games
end

return dice

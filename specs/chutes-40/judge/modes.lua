-- `modes`: D rolls from the seed 10, P takes typed rolls and has that seed too, and any other key rolls
-- from the clock.

local assignment = require("assignment")
local drive = require("play.drive")
local moves = require("judge.moves")
local routes = require("play.routes")
local text = require("read.text")
local verdicts = require("judge.verdicts")

local M = {}

M.PARTS = { "debug", "power", "regular" }

local REGULAR_KEYS = { "r", "x", "N", "7", "q" }
-- Long enough for a chute and a ladder, whose messages may upset the generator.
local DEBUG_TURNS = 15
-- Regular mode fails when all these games have the same rolls. Even with only 100 seeds to pick from, a
-- correct program does that once in 100 million checks for each key.
local REGULAR_GAMES, REGULAR_TURNS = 5, 5
-- Messages that are the same in this many debug games come from the seeded generator.
local GAMES_TO_TRUST_MESSAGES = 40

---@class Trials
---@field habits Habits
---@field games Game[] all that were played

--- Plays a game at a time of its own.
---@param trials Trials
---@param mode string
---@param turns integer
---@return Game
local function play(trials, mode, turns)
  local game =
    drive.dice(trials.habits, { players = 2, mode = mode, turns = turns, launch = { seed = 1000 + #trials.games } })
  table.insert(trials.games, game)
  return game
end

--- The first turn in which two games differ in this respect.
---@param one Game
---@param other Game
---@param respect fun(turn: Turn): any
---@return integer?
local function first_difference(one, other, respect)
  for index = 1, math.min(#one.turns, #other.turns) do
    if respect(one.turns[index]) ~= respect(other.turns[index]) then
      return index
    end
  end
  return nil
end

---@param turn Turn
---@return integer?
local function roll_of(turn)
  return turn.roll or turn.likely_roll
end

---@param turn Turn
---@return string
local function story_of(turn)
  return table.concat(turn.story, "\n")
end

--- Whether the key led to a game of the right sort. Fails the part if it led to anything else.
---@param part string
---@param game Game
---@param key string
---@return boolean
local function entered(part, game, key)
  local turn, message = game.turns[1], nil
  if not turn and game.mode and not game:broke() and not game.stuck then
    message = ("After the mode %s, no game began. It should start %s mode."):format(key, part)
  elseif turn and not turn.cut_short and game.typed ~= (part == "power") then
    local instead = game.typed and "asked for the roll" or "rolled by itself"
    message = ("After the mode %s, the program %s. That key means %s mode."):format(key, instead, part)
  end
  if message then
    verdicts.fail(
      "modes." .. part,
      game.mode and turn and (turn.prompt or turn.after) or game.menus[1] or game.screen,
      message
    )
  end
  return not message and turn ~= nil and game.typed == (part == "power")
end

--- Holds a game to `srand(10)`.
---@param part string
---@param game Game
---@param uses_rand boolean the program's dice are the C library's, so it has to call srand
---@return boolean
local function seeded_with_ten(part, game, uses_rand)
  local seeds = game.world.seeds
  local last = seeds[#seeds]
  if last == assignment.SEED or not last and not uses_rand then
    return true
  end
  local instead = not last and "never called srand"
    or text.find(seeds, { assignment.SEED }) and "called srand again after srand(10)"
    or ("called srand(%d)"):format(last)
  local message = "In mode %s the program %s. That mode sets the seed once, with srand(10)."
  verdicts.fail("modes." .. part, game.screen, message:format(game.mode, instead))
  return false
end

---@param trials Trials
---@param sample Game a debug game, at yet another time
---@param uses_rand boolean
local function judge_debug(trials, sample, uses_rand)
  if not (entered("debug", sample, "d") and seeded_with_ten("debug", sample, uses_rand)) then
    return
  end
  for _, key in ipairs({ "d", "D" }) do
    local game = play(trials, key, DEBUG_TURNS)
    if entered("debug", game, key) and seeded_with_ten("debug", game, uses_rand) then
      local index = first_difference(sample, game, roll_of)
      if index then
        local message = "Roll %d in mode %s is not what it was in an earlier game in mode d. "
          .. "With the seed 10, every debug game is the same."
        verdicts.fail(
          "modes.debug",
          game.turns[index].after,
          message:format(index, key),
          { earlier = sample.turns[index].after }
        )
      elseif #moves.rolls(game) > 0 then
        verdicts.pass("modes.debug")
      end
    end
  end
end

--- A program with a generator of its own shows its seed only in its messages. They prove nothing if they
--- are free of the seed in debug mode too.
---@param trials Trials
---@param sample Game
local function judge_own_power_seed(trials, sample)
  local one = drive.route(trials.habits, routes.laps(6), { seed = 1 })
  local other = drive.route(trials.habits, routes.laps(6), { seed = 2 })
  local index = first_difference(one, other, story_of)
  for _ = 1, index and GAMES_TO_TRUST_MESSAGES or 0 do
    if first_difference(sample, play(trials, "d", DEBUG_TURNS), story_of) then
      return
    end
  end
  if index then
    local message =
      "The same power game printed other messages at another time. Power mode sets the seed to 10, as debug mode does."
    verdicts.fail("modes.power", other.turns[index].after, message, { earlier = one.turns[index].after })
  end
end

---@param trials Trials
---@param sample Game
---@param uses_rand boolean
local function judge_power(trials, sample, uses_rand)
  for _, key in ipairs({ "p", "P" }) do
    local game = play(trials, key, 1)
    if entered("power", game, key) and seeded_with_ten("power", game, uses_rand) then
      verdicts.pass("modes.power")
    end
  end
  if trials.habits.power_key and not uses_rand and not verdicts.failed("modes.power") then
    judge_own_power_seed(trials, sample)
  end
end

---@param trials Trials
---@param key string
local function judge_regular(trials, key)
  local first = play(trials, key, REGULAR_TURNS)
  if not entered("regular", first, key) then
    return
  end
  local game
  for _ = 2, REGULAR_GAMES do
    game = play(trials, key, REGULAR_TURNS)
    if first_difference(first, game, roll_of) then
      return verdicts.pass("modes.regular")
    end
  end
  local rolls = moves.rolls(game)
  if #rolls > 1 and not moves.stuck(rolls) then
    local message =
      "In mode %s, %d games at different times all rolled %s. Any key but D and P takes its seed from the clock."
    verdicts.fail(
      "modes.regular",
      game.screen,
      message:format(key, REGULAR_GAMES, table.concat(rolls, ", ")),
      { earlier = first.screen }
    )
  end
end

--- Returns the games that it played.
---@param habits Habits
---@param sample Game
---@param regular Game any game in the mode that rolls
---@return Game[]
function M.judge(habits, sample, regular)
  if regular.menus[1] and not regular.mode then
    local message =
      "The game began without waiting for the mode. Perhaps the Enter after the count is read as the mode."
    verdicts.fail("modes.debug", regular.menus[1], message)
    verdicts.hide("modes", M.PARTS)
    return {}
  end
  local trials = { habits = habits, games = {} }
  local draws_dice = #sample.turns > 0 and sample.world.draws >= #sample.turns
  local uses_rand = draws_dice or sample.world.seedings + regular.world.seedings > 0
  judge_debug(trials, sample, uses_rand)
  judge_power(trials, sample, uses_rand)
  for _, key in ipairs(REGULAR_KEYS) do
    judge_regular(trials, key)
  end
  return trials.games
end

return M

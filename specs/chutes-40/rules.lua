-- The referee of chutes-40. `play` records games, `read` makes sense of their screens, and `judge` has a
-- module for each criterion.

local blame = require("judge.blame")
local board = require("judge.board")
local collision = require("judge.collision")
local drive = require("play.drive")
local finish = require("judge.finish")
local jumps = require("judge.jumps")
local menu = require("judge.menu")
local messages = require("judge.messages")
local modes = require("judge.modes")
local moves = require("judge.moves")
local order = require("judge.order")
local players = require("judge.players")
local routes = require("play.routes")
local sample = require("judge.sample")
local survey = require("play.survey")
local text = require("read.text")
local verdicts = require("judge.verdicts")
local wording = require("judge.wording")

local PARTS = {
  wording = wording.PARTS,
  ["player-count"] = players.PARTS,
  modes = modes.PARTS,
  menu = menu.PARTS,
  board = board.PARTS,
  moves = moves.PARTS,
  jumps = jumps.PARTS,
  ["jump-messages"] = messages.PARTS,
  collision = collision.PARTS,
  finish = finish.PARTS,
}

-- With no power mode to steer by, this many games of chance reach every square and ending.
local GAMES_OF_CHANCE, TURNS_A_GAME = 30, 60
-- Longer and longer searches for a second message.
local LAPS = { 6, 30, 140 }

---@param games Game[]
---@return Turn[]
local function turns_of(games)
  local turns = {}
  for _, game in ipairs(games) do
    text.extend(turns, game.turns)
  end
  return turns
end

--- Plays games that follow the dice, until they have shown enough.
---@param habits Habits
---@return Game[]
local function play_by_chance(habits)
  local games = {}
  for seed = 1, GAMES_OF_CHANCE do
    games[seed] = drive.dice(habits, {
      players = 2 + (seed + 1) % 3,
      mode = habits.dice_key,
      turns = TURNS_A_GAME,
      launch = { seed = seed, wide_clock = true },
      rand = math.random(1 << 30),
    })
    if habits.steerable and select(2, moves.tally(games)) >= moves.ENOUGH_ROLLS then
      break
    end
  end
  return games
end

--- Plays the routes, and then laps for as long as a kind of jump has shown only one message.
---@param habits Habits
---@param games Game[] those played so far, to which these are added
local function play_routes(habits, games)
  for _, route in ipairs(routes.ALL) do
    table.insert(games, drive.route(habits, route))
  end
  for _, laps in ipairs(wanted("jump-messages") and LAPS or {}) do
    table.insert(games, drive.route(habits, routes.laps(laps)))
    if not messages.wants_more(blame.assign(turns_of(games)).turns) then
      break
    end
  end
end

--- Plays and judges a program that can take a turn, and returns its games.
---@param found Survey
---@param games Game[]
local function judge_play(found, games)
  local habits = found.habits
  local by_chance = play_by_chance(habits)
  if habits.power_key then
    play_routes(habits, games)
  end
  text.extend(games, modes.judge(habits, games[1], by_chance[1]))
  text.extend(games, by_chance)

  local blamed = blame.assign(turns_of(games))
  menu.judge(habits, blamed.turns)
  board.judge(games, blamed, found.misdrawn)
  collision.judge(blamed.turns)
  moves.judge(games, blamed.turns)
  moves.judge_die(games, by_chance)
  order.judge(games, blamed.turns)
  jumps.judge(blamed.turns)
  messages.judge(blamed)
  finish.judge(blamed.turns)
end

--- Where a run first broke or could not be followed.
---@param games Game[]
---@return Screen?
local function first_trouble(games)
  for _, game in ipairs(games) do
    if game.stuck or game:broke() then
      return game.stuck or game.screen
    end
  end
  return nil
end

local found = survey.make()
local debug_game = sample.play(found.habits)
local games = { debug_game }
-- Asking again means something only in a program that starts a game after a right count.
if found.playable or found.first.menus[1] then
  text.extend(games, players.try_counts(found.habits))
end
if found.playable then
  judge_play(found, games)
elseif found.first.menus[1] then
  menu.judge(found.habits, {})
  blame.assign(turns_of(games))
end
players.judge(games)
wording.judge(games, players.judge_letters(turns_of(games)))
sample.judge(debug_game)
for criterion, parts in pairs(PARTS) do
  verdicts.settle(criterion, parts, first_trouble(games))
end

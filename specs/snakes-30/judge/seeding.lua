-- `seeding`, which is advice: the dice are seeded once, not never and not before every roll.
local Game = require("play.game")
local dice = require("play.dice")
local die = require("judge.die")
local verdict = require("judge.verdict")

local seeding = {}

local LAUNCHES, TURNS, FEWEST_TURNS = 4, 12, 4

---@param program Program
---@param launch table
---@param steering Steering?
---@return Game, integer seedings how often it called `srand` after its first turn
local function play(program, launch, steering)
  -- The state that `rand` starts with is left as a real launch has it.
  local game = Game.open(program, { seed = launch.seed, clock = launch.clock, wide_clock = true }):play(1, steering)
  local before = game.run:world().seedings
  local seedings = game:play(TURNS, steering).run:world().seedings - before
  return game:close(), seedings
end

---@param program Program
---@param launches table[]
local function judge_clock(program, launches)
  local second, games = { clock = dice.any_clock() }, {}
  for index = 1, math.min(2, #launches) do
    games[index] = play(program, launches[index], function() return second end)
  end
  games = die.different(games)
  if die.unbroken_repeats(games) >= die.TOO_MANY_REPEATS and not verdict.failed("die.faces") then
    verdict.fail("seeding", "Keys that are typed within one second all roll the same number. Seed the generator once, "
      .. "at the start, and not before each roll.", verdict.at(games[1].turns[#games[1].turns], nil, "often"))
  end
end

---@param program Program
---@param launches table[]
function seeding.judge(program, launches)
  local games = {}
  for index = 1, math.min(LAUNCHES, #launches) do
    local game, seedings = play(program, launches[index])
    if #game.turns >= FEWEST_TURNS then
      if seedings > 1 and seedings >= #game.turns // 2 then
        return verdict.fail("seeding",
          ("The program called srand %d more times in %d turns. Call it once, at the start: "
          .. "keys that are typed within one second may all roll the same number."):format(seedings, #game.turns),
          verdict.at(game.turns[#game.turns], nil, "often"))
      end
      games[#games + 1] = game
    end
  end
  if #games < LAUNCHES then return skip("seeding") end
  if #die.different(games) == 1 then
    return verdict.fail("seeding", ("Every launch rolls the same dice: %s. Seed the generator once, at the start, from "
      .. "the clock."):format(games[1]:dice()), verdict.at(games[1].turns[#games[1].turns], nil, "never"))
  end
  verdict.pass("seeding")
  judge_clock(program, launches)
end

return seeding

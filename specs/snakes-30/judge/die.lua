-- `die`, and the advice on `seeding`. docs/assignments/snakes-30.md has the arithmetic.
local Game = require("play.game")
local handout = require("handout")
local list = require("referee.list")
local rule = require("judge.rule")
local steer = require("referee.steer")
local verdict = require("referee.verdict")

local die = {}

local TOO_MANY_REPEATS, ENOUGH_CHANGES, LAUNCHES, TURNS, FEWEST_TURNS = 9, 80, 4, 12, 4

---A game that is played again is no new evidence.
---@param games Game[]
---@return Turn[]
local function different_turns(games)
  return list.flat(list.distinct(games, Game.dice), function(game) return game.turns end)
end

---Whether key after key rolled what the key before it did.
---@param turns Turn[]
---@return boolean
local function is_stuck(turns)
  local later = list.filter(turns, function(turn) return turn.before and turn.before.press ~= turn.press end)
  return #later >= TOO_MANY_REPEATS and list.all(later, function(turn) return turn.die == turn.before.die end)
end

---@param all Turn[]
---@param played Game[] Games with dice that were not chosen.
function die.judge(all, played)
  local function is_shown(turn) return not turn.unprinted.die or handout.visible(turn.to) end
  rule.hold(
    "die.range",
    list.filter(all, is_shown),
    function(turn)
      return (turn.die < 1 or turn.die > handout.FACES) and ("The die shows %d. It must show 1 to 6."):format(turn.die)
    end
  )
  local turns = different_turns(played)
  local seen = list.set(list.map(turns, function(turn) return turn.die end))
  local absent = list.filter(list.range(1, handout.FACES), function(face) return not seen[face] end)
  local changes = list.count(turns, function(turn) return turn.before and turn.before.die ~= turn.die end)
  local message = ("The die never showed %s in %d rolls. "):format(table.concat(absent, " or "), #turns)
  local at = { at = turns[math.min(#turns, TOO_MANY_REPEATS)].press.mark }
  if is_stuck(turns) then
    verdict.fail("die.faces", "Every turn of a game rolls the same number. Each turn must roll the die anew.", at)
  elseif #absent == 0 or changes >= ENOUGH_CHANGES then
    verdict.check(#absent == 0, "die.faces", at, message .. "Every face from 1 to 6 must come up.")
  elseif
    not rule.block({ "die.faces" }, { "completes", "keys.continue" }, message .. "It could not roll more.", played)
  then
    verdict.doubt("die.faces", message .. "That may be chance, and the program could not be led to play other games.")
  end
end

---@param program Program
---@param launches StartOptions[]
function die.judge_seeding(program, launches)
  local games = list.map(list.slice(launches, 1, LAUNCHES), function(launch)
    local game = Game.open(program, launch):play(1)
    local before = game.session.run:world().seedings
    local seedings = game:play(TURNS):close().session.run:world().seedings - before
    if seedings > 1 and seedings >= #game.turns // 2 then
      local message = "The program called srand %d more times in %d turns. Call it once, at the start: keys that are "
        .. "typed within one second may all roll the same number."
      verdict.fail("seeding", message:format(seedings, #game.turns), Game.at(game.turns[#game.turns], "often"))
    end
    return #game.turns >= FEWEST_TURNS and game or nil
  end)
  if #games < LAUNCHES or verdict.failed("seeding") then return end
  local same = "Every launch rolls the same dice: %s. Seed the generator once, at the start, from the clock."
  local at = Game.at(games[1].turns[#games[1].turns], "never")
  verdict.check(#list.distinct(games, Game.dice) > 1, "seeding", at, same, games[1]:dice())
  local second = { clock = steer.fair().clock }
  local turns = different_turns(list.map(list.slice(launches, 1, 2), function(launch)
    return Game.open(program, launch):play(TURNS, function() return second end):close()
  end))
  if is_stuck(turns) and not verdict.failed("die.faces") then
    local message = "Keys that are typed within one second all roll the same number. Seed the generator once, at the "
      .. "start, and not before each roll."
    verdict.fail("seeding", message, Game.at(turns[#turns], "often"))
  end
end

return die

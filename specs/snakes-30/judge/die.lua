-- `die`: 1 to 6, with every face. docs/assignments/snakes-30.md has the arithmetic.
local handout = require("handout")
local verdict = require("judge.verdict")

local die = { TOO_MANY_REPEATS = 9 }

local ENOUGH_CHANGES = 80

---How often a key rolled what the key before it did, if that happened every time.
---@param games Game[]
---@return integer
function die.unbroken_repeats(games)
  local repeats = 0
  for _, game in ipairs(games) do
    for _, turn in ipairs(game.turns) do
      if turn.before and turn.before.die ~= turn.die then return 0 end
      if turn.before and turn.before.step ~= turn.step then repeats = repeats + 1 end
    end
  end
  return repeats
end

---A game that is played again is no new evidence.
---@param games Game[]
---@return Game[]
function die.different(games)
  local list, seen = {}, {}
  for _, game in ipairs(games) do
    local rolls = game:dice()
    if not seen[rolls] and #game.turns > 0 then list[#list + 1] = game end
    seen[rolls] = true
  end
  return list
end

---@param games Game[] different games, with dice that were not chosen
local function judge_faces(games)
  local seen, rolls, changes, absent = {}, 0, 0, {}
  for _, game in ipairs(games) do
    for _, turn in ipairs(game.turns) do
      seen[turn.die], rolls = true, rolls + 1
      changes = changes + (turn.before and turn.before.die ~= turn.die and 1 or 0)
    end
  end
  for face = 1, handout.FACES do absent[#absent + 1] = not seen[face] and face or nil end
  local last = games[1].turns[#games[1].turns]
  local message = ("The die never showed %s in %d rolls."):format(table.concat(absent, " or "), rolls)
  if die.unbroken_repeats(games) >= die.TOO_MANY_REPEATS then
    verdict.fail("die.faces", ("Every turn of this game rolls %d. Each turn must roll the die anew."):format(last.die),
      verdict.at(last))
  elseif #absent == 0 then
    verdict.pass("die.faces")
  elseif changes >= ENOUGH_CHANGES then
    verdict.fail("die.faces", message .. " Every face from 1 to 6 must come up.", verdict.at(last))
  else
    unjudged("die.faces", message .. " That may be chance, and the program could not be led to play other games.")
  end
end

---@param all Game[]
---@param ordinary Game[]
function die.judge(all, ordinary)
  for _, game in ipairs(all) do
    for _, turn in ipairs(game.turns) do
      if turn.die >= 1 and turn.die <= handout.FACES then
        verdict.pass("die.range")
      else
        verdict.fail("die.range", ("The die shows %d. It must show 1 to 6."):format(turn.die), verdict.at(turn))
      end
    end
  end
  judge_faces(die.different(ordinary))
end

return die

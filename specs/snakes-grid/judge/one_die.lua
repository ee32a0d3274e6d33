-- Task 1.3: one die within 6 squares of the finish, and only there.

local OVERSHOOTS = require("model.moves").OVERSHOOTS
local statistics = require("judge.statistics")
local two_dice = require("judge.two_dice")
local words = require("judge.words")

local one_die = {}

local WITHIN = 6
local FARTHEST = 12
local ODDS_TO_FAIL = math.log(1e8)
local ODDS_TO_STOP = math.log(1e3)
local ODDS_TO_PASS = math.log(20)

---@class Sighting a roll near the finish
---@field steered? integer it shows the dice that it prints, but says nothing of their odds
---@field move Move
---@field last integer

---@class Verdict
---@field wrong? Move the roll that shows the wrong number of dice best
---@field counted? boolean it rests on printed dice, not on odds
---@field odds number log odds that the number of dice is right
---@field seen integer

---@param sighting Sighting
---@param dice 1|2
---@param overshoot function
---@return number
local function chance(sighting, dice, overshoot)
  local move, last = sighting.move, sighting.last
  if move.total then
    return statistics.chance_of(dice, move.total)
  end
  local sum = 0
  for roll = 1, 12 do
    local landing = move.from + roll <= last and move.from + roll or overshoot(move.from, roll, last)
    sum = sum + (landing == math.min(move.landing, last) and statistics.chance_of(dice, roll) or 0)
  end
  return sum
end

---@param sightings Sighting[]
---@param dice 1|2
---@param overshoot function
---@return number[]
local function chances(sightings, dice, overshoot)
  local list = {}
  for index, sighting in ipairs(sightings) do
    list[index] = chance(sighting, dice, overshoot)
  end
  return list
end

---@param games Game[]
---@return Sighting[][] by distance
---@return function overshoot the rule that the program seems to follow
local function gather(games)
  local by_distance, overshoot = {}, OVERSHOOTS.win
  for distance = 1, FARTHEST do
    by_distance[distance] = {}
  end
  for _, game in ipairs(games) do
    for _, move in ipairs(game.moves) do
      local sightings = move.from and by_distance[game.last - move.from]
      if sightings and (move.total or (move.rolls and not move.odd)) then
        local steered = move.reply.push and move.reply.push.total
        sightings[#sightings + 1] = { move = move, last = game.last, steered = steered }
        local step = move.landing and move.landing - move.from or 1
        overshoot = step < 0 and OVERSHOOTS.bounce
          or (step == 0 and overshoot == OVERSHOOTS.win and OVERSHOOTS.stay)
          or overshoot
      end
    end
  end
  return by_distance, overshoot
end

---@param move Move
---@param shows_faces boolean
---@return 1|2|nil
local function dice_printed(move, shows_faces)
  if #move.faces == 2 then
    return math.min(move.faces[1], move.faces[2]) == 0 and math.max(move.faces[1], move.faces[2]) > 0 and 1 or 2
  end
  return (move.total or 0) > 6 and 2 or two_dice.is_single(move, shows_faces) and 1 or nil
end

---@param all Sighting[]
---@param right 1|2
---@param overshoot function
---@param shows_faces boolean
---@return Verdict
local function weigh(all, right, overshoot, shows_faces)
  local verdict, sightings, any_printed = {}, {}, false
  for _, sighting in ipairs(all) do
    sightings[#sightings + 1] = not sighting.steered and sighting or nil
    local move = sighting.move
    local dice = dice_printed(move, shows_faces)
    any_printed = any_printed or move.total ~= nil
    -- A second die that is shown may have gone unused, if the move cannot tell; and a 0 is no die at all.
    local unsure = dice == 2
      and right == 1
      and #move.faces == 2
      and not (move.landing and move.landing - move.from == move.total)
    if dice == right then
      verdict.odds = math.huge
    elseif dice and not unsure and not (dice == 1 and #move.faces == 2) then
      verdict.counted = true
      verdict.wrong = (not verdict.wrong or move.ended.mark.inputs < verdict.wrong.ended.mark.inputs) and move
        or verdict.wrong
    end
  end
  verdict.seen = #sightings
  if verdict.odds or verdict.wrong or (shows_faces and right == 1 and any_printed) then
    verdict.odds = verdict.odds or 0
    return verdict
  end
  local theirs, ours = chances(sightings, 3 - right, overshoot), chances(sightings, right, overshoot)
  local against = math.huge
  for _, rule in pairs(OVERSHOOTS) do
    against = math.min(against, statistics.log_odds(theirs, chances(sightings, right, rule)))
  end
  verdict.odds = statistics.log_odds(ours, theirs)
  local clearest = 1
  for index = 1, #sightings do
    clearest = theirs[index] * ours[clearest] > theirs[clearest] * ours[index] and index or clearest
  end
  verdict.wrong = against > ODDS_TO_FAIL and sightings[clearest].move or nil
  return verdict
end

---@param games Game[]
---@param rolls Rolls
---@return Verdict[] by distance
function one_die.verdicts(games, rolls)
  local by_distance, overshoot = gather(games)
  local verdicts = {}
  for distance, sightings in ipairs(by_distance) do
    verdicts[distance] = weigh(sightings, distance <= WITHIN and 1 or 2, overshoot, rolls.shows_faces)
  end
  return verdicts
end

---@param verdict Verdict
---@return boolean
local function is_settled(verdict)
  return verdict.wrong ~= nil or verdict.odds >= ODDS_TO_STOP
end

---@param verdicts Verdict[]
---@return integer? distance one from which more rolls must be seen
function one_die.in_doubt(verdicts)
  for _, distance in ipairs({ WITHIN, WITHIN + 1, WITHIN - 1, WITHIN + 2 }) do
    if not is_settled(verdicts[distance]) then
      return distance
    end
  end
end

---@param distance integer
---@return string
local function part_for(distance)
  return distance < WITHIN and "one-die.near" or distance > WITHIN + 1 and "one-die.far" or "one-die.edge"
end

---@param verdict Verdict
---@param distance integer
local function report(verdict, distance)
  local move = verdict.wrong
  local rule = distance <= WITHIN and "two dice. Within 6 squares of the finish a player rolls one."
    or "one die. More than 6 squares from the finish a player rolls two."
  local basis = verdict.counted and "That is " or ("The %d rolls from that distance show "):format(verdict.seen)
  fail(
    part_for(distance),
    ("%s was on square %d, %s from the finish, and %s. %s%s"):format(
      words.player(move),
      move.from,
      words.count(distance, "square"),
      words.roll(move),
      basis,
      rule
    ),
    words.details(move)
  )
end

---@param games Game[]
---@param rolls Rolls
function one_die.judge(games, rolls)
  if rolls.always_one then
    skip("one-die")
    return fail(
      "one-die.near",
      "One die is rolled all through the game, so nothing changes within 6 squares of the finish.",
      { at = rolls.all[1].ended.mark }
    )
  end
  local verdicts = one_die.verdicts(games, rolls)
  for distance, verdict in ipairs(verdicts) do
    if verdict.wrong then
      report(verdict, distance)
    elseif verdict.odds >= ODDS_TO_PASS then
      pass(part_for(distance))
    elseif part_for(distance) == "one-die.edge" then
      unjudged(
        "one-die.edge",
        ("Too few rolls from %d squares away were seen to tell how many dice they take."):format(distance)
      )
    end
  end
  for _, move in ipairs(two_dice.switches_too_soon(rolls) and rolls.single or {}) do
    fail(
      "one-die.far",
      (
        "%s was on square %d, more than 12 squares from the finish, and %s. That is one die. "
        .. "More than 6 squares from the finish a player rolls two."
      ):format(words.player(move), move.from, words.roll(move)),
      words.details(move, "soon")
    )
  end
end

return one_die

-- Task 1.1: a player rolls two dice.

local statistics = require("judge.statistics")
local words = require("judge.words")

local two_dice = {}

-- The spread is tested on the first rolls only, so that the sample's size never depends on what was rolled.
local SMALLEST_SAMPLE, USUAL_SAMPLE, LARGEST_SAMPLE = 40, 400, 1000
local SAMPLES = { SMALLEST_SAMPLE, 150, USUAL_SAMPLE, LARGEST_SAMPLE }
-- No mistaken idea of "near the finish" reaches back this far.
local EARLY = 30
local GROUPS = {
  { name = "2, 3, 11 or 12", 2, 3, 11, 12 },
  { name = "6, 7 or 8", 6, 7, 8 },
  { name = "3, 5, 7, 9 or 11", 3, 5, 7, 9, 11 },
}
for total = 2, 12 do
  GROUPS[#GROUPS + 1] = { name = tostring(total), total }
end

---@class Rolls those made from more than 12 squares away
---@field all Move[]
---@field fair Move[] those that were not steered, each with `value`
---@field unread integer
---@field single Move[] those that were clearly made with one die
---@field shows_faces boolean both dice are printed
---@field always_one boolean

---@param move Move
---@param shows_faces boolean
---@return boolean
function two_dice.is_single(move, shows_faces)
  return shows_faces and #move.faces == 1 and move.total <= 6 or false
end

---@param games Game[]
---@return Rolls
function two_dice.rolls(games)
  local rolls, with_faces, early, high = { all = {}, fair = {}, unread = 0, single = {} }, 0, 0, 0
  for _, game in ipairs(games) do
    for _, move in ipairs(game.moves) do
      -- Without dice, the first step depends on a starting square that we may not know.
      if move.from and game.last - move.from > 12 and (move.total or move.previous) then
        move.value = move.total or (move.rolls and move.landing - move.from)
        rolls.all[#rolls.all + 1] = move
        local fair = not game.plain and not (move.reply.push and move.reply.push.total)
        rolls.fair[#rolls.fair + 1] = fair and move.value and move or nil
        rolls.unread = rolls.unread + (fair and not move.value and not move.odd and 1 or 0)
        early, with_faces =
          early + (move.from < EARLY and 1 or 0), with_faces + (move.from < EARLY and #move.faces == 2 and 1 or 0)
        high = high + ((move.value or 0) > 6 and 1 or 0)
      end
    end
  end
  rolls.shows_faces = with_faces > 0.8 * early
  rolls.always_one = #rolls.all >= SMALLEST_SAMPLE and high < 0.1 * #rolls.all and not rolls.shows_faces
  for _, move in ipairs(rolls.all) do
    rolls.single[#rolls.single + 1] = (
      two_dice.is_single(move, rolls.shows_faces) or (move.value == 1 and #move.faces < 2)
    )
        and move
      or nil
  end
  return rolls
end

---@param rolls Rolls
---@return boolean enough
function two_dice.has_seen_enough(rolls)
  local seen, missing = {}, false
  for _, move in ipairs(rolls.fair) do
    seen[move.value] = true
  end
  for total = 2, 12 do
    missing = missing or not seen[total]
  end
  return #rolls.fair >= (rolls.always_one and SMALLEST_SAMPLE or missing and LARGEST_SAMPLE or USUAL_SAMPLE)
end

---@param rolls Rolls
---@return boolean late_only one die is used far from the finish, but never early in the game
function two_dice.switches_too_soon(rolls)
  for _, move in ipairs(rolls.single) do
    if move.from < EARLY then
      return false
    end
  end
  return #rolls.single > 0
end

---@param sample Move[]
---@param count integer
---@return string? fault
local function uneven_faces(sample, count)
  local faces, doubles = { 0, 0, 0, 0, 0, 0 }, 0
  for index = 1, count do
    local first, second = table.unpack(sample[index].faces)
    if not (faces[first] and faces[second]) then
      return nil
    end
    faces[first] = faces[first] + 1
    faces[second] = faces[second] + 1
    doubles = doubles + (first == second and 1 or 0)
  end
  if statistics.is_implausible(doubles, count, 1 / 6) then
    return ("In %d rolls the two dice were equal %s. Two dice that are rolled apart are equal about %d times."):format(
      count,
      words.count(doubles, "time"),
      count // 6
    )
  end
  for face = 6, 1, -1 do
    if statistics.is_implausible(faces[face], 2 * count, 1 / 6) then
      return ("Among %d dice, a %d came up %s. A fair die shows it about %d times."):format(
        2 * count,
        face,
        words.count(faces[face], "time"),
        count // 3
      )
    end
  end
end

---@param sample Move[]
---@param count integer
---@return string? fault
local function uneven_totals(sample, count)
  local totals = {}
  for index = 1, count do
    totals[sample[index].value] = (totals[sample[index].value] or 0) + 1
  end
  for _, group in ipairs(GROUPS) do
    local hits, chance = 0, 0
    for _, total in ipairs(group) do
      hits, chance = hits + (totals[total] or 0), chance + statistics.chance_of(2, total)
    end
    if statistics.is_implausible(hits, count, chance) then
      return ("In %d rolls, a total of %s came up %s. Two fair dice give it about %.0f times."):format(
        count,
        group.name,
        words.count(hits, "time"),
        chance * count
      )
    end
  end
end

---@param rolls Rolls
---@param repeats boolean every launch has the same dice, so that more games are no more evidence
local function judge_spread(rolls, repeats)
  local sample, too_soon = {}, two_dice.switches_too_soon(rolls)
  for _, move in ipairs(rolls.fair) do
    sample[#sample + 1] = (not too_soon or move.from < EARLY) and move or nil
  end
  if #sample < SMALLEST_SAMPLE or rolls.unread > 0.1 * #sample then
    return unjudged("two-dice.spread", "Too few rolls could be read to tell how they are spread.")
  end
  local judged
  for _, count in ipairs(repeats and { SMALLEST_SAMPLE } or SAMPLES) do
    if count > #sample then
      break
    end
    judged = count
    local fault = uneven_faces(sample, count) or uneven_totals(sample, count)
    if fault and rolls.unread > 0.01 * #sample then
      return unjudged("two-dice.spread", fault .. " But some rolls could not be read.", { at = sample[1].ended.mark })
    elseif fault then
      return fail("two-dice.spread", fault, { at = sample[1].ended.mark })
    end
  end
  pass("two-dice.spread")
  note("two-dice", ("The spread was judged on %d rolls."):format(judged))
end

---@param rolls Rolls
---@param blurred boolean a short jump with no sentence may look like a roll
local function judge_range(rolls, blurred)
  for _, move in ipairs(rolls.all) do
    local low, high = math.min(6, table.unpack(move.faces)), math.max(1, table.unpack(move.faces))
    local what = words.player(move) .. " " .. (move.value and words.roll(move) or "")
    if #move.faces == 2 and (low < 1 or high > 6) then
      fail("two-dice.range", what .. ". A die shows 1 to 6.", { at = move.ended.mark, kind = "face" })
    elseif move.value and (move.value < 1 or move.value > 12) then
      fail("two-dice.range", what .. ". Two dice add up to between 2 and 12.", { at = move.ended.mark, kind = "total" })
    elseif move.value then
      pass("two-dice.range")
    end
  end
  for _, move in ipairs((blurred or two_dice.switches_too_soon(rolls)) and {} or rolls.single) do
    fail(
      "two-dice.range",
      ("%s %s, far from the finish. That takes one die, and a player must roll two."):format(
        words.player(move),
        words.roll(move)
      ),
      words.details(move, "single")
    )
  end
end

---@param game Game
---@param habits Habits
local function judge_moves(game, habits)
  for _, move in ipairs(game.moves) do
    if move.odd and #move.sentences == 0 and move.to and not move.unannounced then
      local expected = move.total
        and move.from + move.total <= game.last
        and ("should land on square %d"):format(move.from + move.total)
      fail(
        "two-dice.moves",
        move.total
            and ("%s was on square %d and %s, so %s, but ended on square %d."):format(
              words.player(move),
              move.from,
              words.roll(move),
              expected or "should stay, win or bounce back",
              move.to
            )
          or ("%s went from square %d to square %d with no snake or ladder. No roll of two dice does that."):format(
            words.player(move),
            move.from,
            move.to
          ),
        words.details(move)
      )
    elseif move.rolls and (habits.positions or move.drawn or not habits.dice or #move.sentences > 0) then
      pass("two-dice.moves")
    end
  end
end

---@param games Game[]
---@param habits Habits
---@param rolls Rolls
---@param repeats boolean
function two_dice.judge(games, habits, rolls, repeats)
  if rolls.always_one then
    local message = (
      "In %d rolls far from the finish, a player hardly ever moved more than 6 squares. That is one die, and "
      .. "a player must roll two."
    ):format(#rolls.all)
    skip("two-dice")
    return fail("two-dice.two", message, { at = rolls.all[1].ended.mark })
  end
  for _, move in ipairs(rolls.all) do
    if (move.value or 0) > 6 then
      pass("two-dice.two")
      break
    end
  end
  judge_range(rolls, not habits.dice and (habits.unannounced.snake or habits.unannounced.ladder))
  judge_spread(rolls, repeats)
  for _, game in ipairs(games) do
    judge_moves(game, habits)
  end
end

return two_dice

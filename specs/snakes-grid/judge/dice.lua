-- Task 1.1: two dice, and a piece that moves by them.
local Aim = require("play.aim")
local Program = require("play.program")
local list = require("referee.list")
local moves = require("explain.moves")
local stats = require("referee.stats")
local verdict = require("referee.verdict")

local dice = {}

local FEWEST, USUAL, MOST, SUSPICIOUS = 40, 180, 1000, 5
-- What cannot be judged while pieces move for reasons that are not understood.
local BY_MOVES = { "double-six", "one-die", "players", "shared-square", "display.players", "jump-messages" }
local GROUPS = { { 2, 3, 11, 12 }, { 6, 7, 8 }, { 2, 4, 6, 8, 10, 12 }, { 2, 3, 4, 5, 6 } }

---@alias Roll { total: integer, move: Move }

---The rolls that nobody chose, from far enough away. Where every launch has the same dice, one game has them all.
---@param program Program
---@return Roll[]
local function fair_rolls(program)
  local rolls, openings, made = {}, {}, program.explanation.made
  for _, game in ipairs(program.games) do
    local own = list.map(game.record.moves, function(move)
      local step = Aim.open_step(move, made)
      local is_fair = not program.aim or move.push and not move.push.total
      return step and is_fair and { total = move.total or step, move = move } or nil
    end)
    local totals = table.concat(list.map(own, function(roll) return roll.total end), " ")
    local opening = table.concat(list.map(list.slice(own, 3, 12), function(roll) return roll.total end), " ")
    if
      #own < 12
      or not list.find(openings, function(earlier) return earlier:find(opening, 1, true) end)
      or #rolls < FEWEST
    then
      list.extend(rolls, own)
    end
    openings[#openings + 1] = totals
  end
  return rolls
end

---The count that is least like two dice's.
---@param rolls Roll[]
---@return { hits: integer, tries: integer, chance: number, what: string }
local function oddest(rolls)
  local times, counts = list.tally(list.map(rolls, function(roll) return roll.total end)), {}
  for _, group in ipairs(list.joined(list.map(list.range(2, 12), function(total) return { total } end), GROUPS)) do
    local count = { hits = 0, tries = #rolls, chance = 0, what = "totals of " .. table.concat(group, " or ") }
    for _, total in ipairs(group) do
      count.hits, count.chance = count.hits + (times[total] or 0), count.chance + stats.chance_of(2, total)
    end
    counts[#counts + 1] = count
  end
  local shown = list.map(
    rolls,
    function(roll) return roll.move.faces and roll.move.faces[2] and roll.move.faces or nil end
  )
  local doubles = list.count(shown, function(faces) return faces[1] == faces[2] end)
  counts[#counts + 1] = { hits = doubles, tries = #shown, chance = 1 / 6, what = "doubles" }
  for face = 1, 6 do
    for die = 1, 2 do
      local hits = list.count(shown, function(faces) return faces[die] == face end)
      counts[#counts + 1] = { hits = hits, tries = #shown, chance = 1 / 6, what = ("a %d on die %d"):format(face, die) }
    end
  end
  local function surprise(count) return stats.surprise(count.hits, count.tries, count.chance) end
  return list.best(counts, surprise) or counts[1]
end

---Plays until the dice are clearly right or clearly wrong.
---@param program Program
function dice.sample(program)
  local known = -1
  for index = 1, 60 do
    local rolls = fair_rolls(program)
    local odd = oddest(rolls)
    local is_clear = stats.is_implausible(odd.hits, odd.tries, odd.chance)
    local is_fine = #rolls >= USUAL
      and stats.surprise(odd.hits, odd.tries, odd.chance) < SUSPICIOUS
      and #list.distinct(rolls, function(roll) return roll.total end) >= 11
    if is_clear or is_fine or #rolls >= MOST or #rolls == known and index > 4 then break end
    known = #rolls
    program:play(Program.wish(program.games[1].wish.size, 6, 1 + index % 4), 90, function(record)
      local move = record.moves[#record.moves]
      if (move.to or 0) > move.last - 12 then return false end
    end)
  end
end

---@param move Move
---@return Details
local function details_of(move) return { at = move.at, earlier = move.previous and move.previous.at } end

---Moves that no roll explains. A few may be the work of an extra, such as a bonus square.
---@param program Program
local function judge_moves(program)
  local explanation, count = program.explanation, #program:moves()
  local rolled = list.filter(explanation.strays, function(move) return move.total and not move.sentences[1] end)
  -- Strays that go with the doubles come from the rule for a double six, and from no extra.
  local doubles = list.filter(
    rolled,
    function(move) return move.total == 12 or move.faces and move.faces[1] == move.faces[2] end
  )
  local wrong = (explanation.witnesses.misstep or #doubles >= math.max(4, 0.7 * #rolled) and doubles or {})[1]
  if wrong then
    local message = "%s was on square %d and rolled %d, but went to square %d."
    local landing = wrong.sentences[1] and wrong.sentences[1].from or wrong.to
    verdict.fail("two-dice.moves", message:format(wrong.who, wrong.from, wrong.total or 0, landing), details_of(wrong))
  elseif #explanation.strays >= math.max(5, 0.015 * count) then
    local message = "Some moves fit no roll of the dice. They may be the work of an extra feature."
    verdict.doubt("two-dice.moves", message, details_of(explanation.strays[1]))
    verdict.leave(BY_MOVES, message, details_of(explanation.strays[1]))
    program.has_strays = true
  else
    verdict.pass("two-dice.moves")
  end
end

---@param program Program
---@return boolean has_two
function dice.judge(program)
  local rolls = fair_rolls(program)
  if #rolls < FEWEST then return true end
  local at = { at = rolls[#rolls].move.at }
  local totals = list.distinct(rolls, function(roll) return roll.total end)
  local is_one = #totals > 3
    and not list.find(rolls, function(roll) return roll.total > 6 or (roll.move.faces or {})[2] end)
  local message = "In %d rolls far from the finish, no move was longer than 6. Roll two dice."
  if not verdict.check(not is_one, "two-dice.two", at, message, #rolls) then
    verdict.block({ "two-dice", "double-six", "one-die" }, "two-dice", "It cannot be tried until two dice are rolled.")
    return false
  end
  -- A double six and the roll that it earns may be made as one long move. Then no move is 12 or 13.
  local long = list.filter(program:moves(), function(move) return not move.faces and (moves.length(move) or 0) > 13 end)
  if
    long[2]
    and #long < #program:moves() / 10
    and not list.find(rolls, function(roll) return roll.total // 2 == 6 end)
  then
    verdict.doubt("double-six.again", "A double six seems to be added to the next roll.", details_of(long[1]))
    rolls = list.filter(rolls, function(roll) return roll.total < 12 end)
  end
  local odd = oddest(rolls)
  local outside = list.filter(rolls, function(roll)
    local faces = roll.move.faces or {}
    return roll.total < 2 or roll.total > 12 or list.find(faces, function(face) return face < 1 or face > 6 end)
  end)
  if #outside >= 3 then
    local roll = outside[1]
    local shown = table.concat(roll.move.faces or { roll.total }, " and ")
    verdict.fail("two-dice.range", ("A roll came to %s. Each die shows 1 to 6."):format(shown), details_of(roll.move))
    verdict.block({ "two-dice.spread" }, "two-dice", "The spread counts once each die shows 1 to 6.")
  else
    verdict.pass("two-dice.range")
    message = "In %d rolls there were %d with %s. Two dice give about %.0f."
    local is_odd = stats.is_implausible(odd.hits, odd.tries, odd.chance)
    verdict.check(not is_odd, "two-dice.spread", at, message, odd.tries, odd.hits, odd.what, odd.tries * odd.chance)
  end
  judge_moves(program)
  return true
end

return dice

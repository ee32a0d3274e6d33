-- Task 1.3: one die near the finish, and only there. Each move is weighed: is it likelier with one die, or with two?
local list = require("referee.list")
local moves = require("explain.moves")
local plan = require("play.plan")
local stats = require("referee.stats")
local verdict = require("referee.verdict")

local one_die = {}

-- Odds, as logarithms. One move counts for at most a thousand to one, so that no single misreading can fail a program.
local MOST_A_MOVE, TO_PASS, TO_FAIL = math.log(1e3), math.log(30), math.log(1e7)
local SIZES, MOST_STEERED, MOST_FAIR = { 8, 10, 12 }, 10, 40

---Where a piece ends when its roll is too high, under each rule that is free.
---@type (fun(move: Move, total: integer, landing: integer): boolean)[]
local OVERSHOOTS = {
  function(move, _, landing) return landing == move.from end,
  function(move, _, landing) return landing >= move.last end,
  function(move, total, landing) return landing == 2 * move.last - move.from - total end,
}

---@alias Ending { move: Move, landing: integer }
---@alias Zone { name: string, size: integer, wrong: number, witness?: Move } `wrong`: the odds against the right dice.

---@param ending Ending
---@param overshoot fun(move: Move, total: integer, landing: integer): boolean
---@param is_aimed boolean The totals of pushes can be trusted.
---@return number one The chance of this move with one die.
---@return number two
local function chances(ending, overshoot, is_aimed)
  local move, one, two = ending.move, 0, 0
  local function gives(total)
    if move.from + total <= move.last then return move.from + total == ending.landing end
    return overshoot(move, total, ending.landing)
  end
  local faces, aimed = move.faces or {}, is_aimed and move.push and move.push.total
  -- A program may print two dice and move by one of them.
  if faces[2] then return (gives(faces[1]) or gives(faces[2])) and 1 or 0, gives(move.total) and 1 or 0 end
  if faces[1] then return 1, 0 end
  for total = 1, 12 do
    if move.total == total or not move.total and gives(total) then
      one, two =
        one + stats.chance_of(1, total), two + (aimed and (total == aimed and 1 or 0) or stats.chance_of(2, total))
    end
  end
  return one, two
end

---@param distance integer
---@return string
local function zone_of(distance)
  return distance < 6 and "near" or distance < 8 and tostring(distance) or "far " .. (distance + 11) // 12
end

---@param move Move
---@return boolean
local function has_fallen_back(move)
  local earlier = move.last - (move.from or move.last) > 7 and move.previous
  while earlier and move.last - (earlier.from or 0) > 6 do
    earlier = earlier.previous
  end
  return not not earlier
end

---@param program Program
---@return Zone[]
local function zones_of(program)
  local made, zones, by_name = program.explanation.made, {}, {}
  local endings = list.map(program:moves(), function(move)
    local is_due = move.from
      and move.from < move.last
      and (move.from >= move.last - 12 or move.from > 57 or has_fallen_back(move))
    local is_shown = not move.guessed and (move.told or move.total) and moves.is_sure(move, made)
    local account = is_due and is_shown and program:account(move)
    return account
        and account.landing
        and (move.total or account.landing >= move.from)
        and { move = move, landing = account.landing }
      or nil
  end)
  local near = list.filter(endings, function(ending) return ending.move.from >= ending.move.last - 12 end)
  local overshoot = list.best(OVERSHOOTS, function(rule)
    local sum = 0
    for _, ending in ipairs(near) do
      local one, two = chances(ending, rule, false)
      sum = sum + math.log(one + two + 1e-3)
    end
    return sum
  end) or OVERSHOOTS[1]
  for _, ending in ipairs(endings) do
    local move, one, two = ending.move, chances(ending, overshoot, program.aim ~= nil)
    if made.misstep and move.faces then
      one, two = 2 - #move.faces, #move.faces - 1
    end
    local name, size =
      has_fallen_back(move) and "far back" or zone_of(move.last - move.from), math.tointeger(move.last ^ 0.5)
    local odds = one == two and 0 or math.max(-MOST_A_MOVE, math.min(MOST_A_MOVE, math.log(two) - math.log(one)))
    odds = move.last - move.from > 6 and -odds or odds
    local zone = by_name[name .. size] or { name = name, size = size, wrong = 0 }
    zones[#zones + 1], by_name[name .. size] = not by_name[name .. size] and zone or nil, zone
    zone.wrong, zone.witness = zone.wrong + odds, zone.witness or odds > 1 and move or nil
  end
  return zones
end

---@param zones Zone[]
---@param name string
---@param size? integer
---@return number
local function odds_of(zones, name, size)
  local sum = 0
  for _, zone in ipairs(zones) do
    sum = sum + (zone.name:find(name) == 1 and (size or zone.size) == zone.size and zone.wrong or 0)
  end
  return sum
end

---Plays endings until each distance is settled: on each size where the dice can be chosen, or where it looks wrong.
---@param program Program
function one_die.sample(program)
  plan.setback(program)
  for _, size in ipairs(SIZES) do
    local is_made = list.find(program.games, function(game) return game.record.size == size end)
    for _ = 1, not is_made and 0 or program.aim and MOST_STEERED or MOST_FAIR do
      local zones = zones_of(program)
      local open = list.filter({ "7", "6", "near" }, function(name)
        local own, all = odds_of(zones, name, size), odds_of(zones, name)
        if all > TO_FAIL and own >= 0 and name ~= "near" or own > TO_FAIL then return false end
        return own > 0 or (program.aim and own or all) > -TO_PASS
      end)
      if not open[1] then break end
      plan.ending(program, size, list.map(open, function(name) return tonumber(name) or 5 end))
    end
  end
end

---@param program Program
function one_die.judge(program)
  local zones = zones_of(program)
  local works = list.find(zones, function(zone) return zone.name == "near" and zone.wrong < -TO_PASS end)
  for _, zone in ipairs(zones) do
    local move = zone.witness
    local is_wrong = zone.wrong > TO_FAIL or zone.wrong > 0 and odds_of(zones, zone.name) > TO_FAIL
    if move and is_wrong then
      -- One die on some boards only is a mistake in where it begins.
      local part = zone.name:find("far") and "far" or zone.name == "near" and not works and "near" or "edge"
      local distance = move.last - move.from
      local message = "On the %dx%d board, %s was %d from the last square and rolled %s."
      message = message:format(zone.size, zone.size, move.who, distance, distance > 6 and "one die" or "two dice")
      verdict.fail("one-die." .. part, message, { at = move.at })
    end
  end
  if works or odds_of(zones, "near") < -TO_PASS then verdict.pass("one-die.near") end
  if odds_of(zones, "6") < -TO_PASS and odds_of(zones, "7") < -TO_PASS then verdict.pass("one-die.edge") end
  if odds_of(zones, "far") < -TO_PASS then verdict.pass("one-die.far") end
end

return one_die

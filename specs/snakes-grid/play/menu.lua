-- What to try at a program's menu: each setting, in each of the forms in which programs take it.
local line = require("read.line")
local list = require("referee.list")
local question = require("referee.question")
local topics = require("read.topics")

local menu = {}

---@class Wish
---@field size integer
---@field players integer
---@field snakes integer
---@field ladders integer
---@field bad? { role: Role, value: integer, id: string } An impossible answer, to give once at this question.

---@class Setting: Try
---@field sets table<Role, integer>
---@field rest? Role[] What else the question names. The one number may be for them too, or they are read next.
---@field is_bad? boolean

local LEAST = { players = 3, snakes = 1, ladders = 1 }
local OWN = { name = line.NAMES, symbol = { "@", "&", "%", "$", "X", "Y", "Z", "W" } }
local YES_OR_NO = { decline = true, again = true, agree = true }

---@param asked Question
---@param role Role
---@param value integer
---@return string? key
---@return integer value
local function by_label(asked, role, value)
  local choice, nearness = list.best(asked.choices, function(choice)
    local numbers = topics.numbers(choice.label)
    if role == "size" then return (list.has(numbers, value) or list.has(numbers, value * value)) and 0 or -math.huge end
    return numbers[1] and -math.abs(numbers[1] - value) or -math.huge
  end)
  if not choice or #asked.choices < 2 then return nil, value end
  return choice.key, nearness == 0 and value or topics.numbers(choice.label)[1]
end

---@alias Writer fun(asked: Question, role: Role, value: integer, way: GridWay): string?, integer?

---@type { name: string, role?: Role, write: Writer }[]
local FORMS = {
  { name = "named", role = "size", write = function(_, _, value, way) return (way.size_names or {})[value] end },
  { name = "label", write = by_label },
  {
    name = "place",
    role = "size",
    write = function(asked, _, value)
      local choice = asked.choices[(value - 6) / 2]
      local is_numbered = asked.high == 3 or asked.said:find("%f[%d]1%D.*%f[%d]2%D.*%f[%d]3%f[%D]")
      return #asked.choices > 2 and choice and choice.key or is_numbered and tostring((value - 6) // 2) or nil
    end,
  },
  {
    name = "plain",
    write = function(asked, role, value)
      local only = asked.said:match("%f[%d](%d+)%-%1%f[%D]")
      local high, low = asked.high or tonumber(only), asked.low or 1
      value = role == "size" and value or math.max(math.min(value, high or value), low, 1)
      return tostring(value), value
    end,
  },
  { name = "by", role = "size", write = function(_, _, value) return value .. "x" .. value end },
  { name = "twice", role = "size", write = function(_, _, value) return value .. " " .. value end },
}

---A count that is refused is tried lower and lower.
---@param role Role
---@param wish Wish
---@param refusals integer
---@return integer
local function lowered(role, wish, refusals) return math.max(wish[role] - refusals, LEAST[role] or wish[role]) end

---@param asked Question
---@param roles Role[]
---@param seat Seat
---@param way GridWay
---@return Setting[]
local function settings(asked, roles, seat, way)
  local role, wish, found = roles[1], seat.wish, {}
  local source = ((way.roles or {})[asked.id] or topics.wants_three(asked)) and "guess" or "hint"
  local bad = wish.bad and not seat.bad and wish.bad.id == asked.id and wish.bad or nil
  local function add(name, typed, sets, is_bad)
    local key, rest = role .. " " .. name, name ~= "joined" and roles[2] and list.slice(roles, 2) or nil
    local try = { key = key, text = typed, role = role, value = sets[role], source = source, listed = true }
    try.sets, try.rest, try.is_bad = sets, rest, is_bad
    found[#found + 1] = try
  end
  for _, form in ipairs(FORMS) do
    if (form.role or role) == role and form.write(asked, role, wish[role], way) then
      local odd = bad and (form.name == "by" and "9x9" or tostring(bad.value))
      if bad and bad.role == role then add(form.name, odd, { [role] = bad.value }, true) end
      local last
      for refusals = 0, wish[role] + 1 do
        -- Two players are too few, but they show the rest of the game.
        local value = refusals > wish[role] and role == "players" and 2 or lowered(role, wish, refusals)
        local typed, taken = form.write(asked, role, value, way)
        if typed ~= last then add(form.name, typed, { [role] = taken or value }) end
        last = typed
      end
    end
    for refusals = bad and -1 or 0, form.name == "plain" and roles[2] and wish.size or -2 do
      local sets = {}
      local values = list.map(roles, function(one)
        sets[one] = refusals < 0 and bad and bad.role == one and bad.value or lowered(one, wish, math.max(refusals, 0))
        return sets[one]
      end)
      add("joined", table.concat(values, " "), sets, refusals < 0)
    end
  end
  return found
end

---A question that names a setting again, as in `How many snakes on this 8x8 board?`, asks for the other.
---@param asked Question
---@param seat Seat
---@param session Session
---@return Role[]
local function roles_at(asked, seat, session)
  local last = session:last_answer()
  if asked.line == "" then
    return last and last
      .try--[[@as Setting]]
      .rest or {}
  end
  -- Whatever a new question in the middle of a game names, it sets nothing.
  if not seat.roles[asked.id] and seat.started and (seat.has_moved or seat.turns > 4) then return {} end
  if not seat.roles[asked.id] then
    local named = topics.of(asked)
    local new = list.filter(named, function(role) return not seat.given[role] or seat.given[role].is_shared end)
    local first, role = session.way.first[asked.id], last and last.try.role
    local is_refusal = role
      and (first and first:find(role, 1, true) == 1 or not first and session.way.settled and list.has(named, role))
    seat.roles[asked.id] = is_refusal and not new[2] and { role } or new[1] and new or list.slice(named, 1, 1)
  end
  return seat.roles[asked.id]
end

---A yes or a no, as the question spells it.
---@param asked Question
---@param initial string
---@return string?
local function spelt(asked, initial)
  local function means(word) return word:lower():find(initial == "y" and "^ye?s?$" or "^no?$") end
  local choice = list.find(asked.choices, function(choice) return means(choice.label:match("^%a*")) end)
  local is_open = #asked.choices == 0 and #asked.options == 0 and not asked.pauses and asked.said:find("%?")
  return choice and choice.key or list.find(asked.options, means) or is_open and initial or nil
end

---@param asked Question
---@param offered Try[] The library's tries.
---@param session Session
---@param seat Seat
---@return Try[]
function menu.tries(asked, offered, session, seat)
  local _, hints = answers_for(asked.screen)
  local hinted = list.set(list.map(hints, function(hint) return hint.name end))
  local times = list.count(session.steps, function(step) return step.asked.id == asked.id end)
  times = hinted.symbol and times or #session.names
  local own = list.find({ "name", "symbol" }, function(name) return hinted[name] end)
  local others = list.map(offered, function(try)
    local typed, choice = try.text, list.find(asked.choices, function(choice) return choice.key == try.text end)
    local hint = try.source == "hint" and list.find(hints, function(hint) return (hint.key or hint.say) == typed end)
    if try.role == "name" or hint and hint.name == "symbol" then
      local names = OWN[try.role or "symbol"]
      times, typed = times + 1, names[times % #names + 1]
    elseif hint and YES_OR_NO[hint.name] then
      typed = spelt(asked, hint.say or "")
    end
    -- A game on the same board, by choice, is no new game.
    if not typed or choice and choice.label:lower():find("same") or try.role and try.role ~= "name" then return nil end
    return typed == try.text and try or { key = try.key, text = typed, role = try.role, source = try.source }
  end)
  -- An extra rule may move pieces in ways of its own, so what is offered before the grid is first declined.
  local no, at = list.find(others, function(try) return try.source == "screen" and try.text:find("^[Nn]%a?%a?%a?$") end)
  if no and asked.options[2] and others[1].source == "screen" and not seat.started then
    table.insert(others, 1, table.remove(others, at))
  end
  local is_aside = own
    or hinted.computers
    or hinted.file
    or spelt(asked, "n") and (asked.options[1] or asked.choices[1])
  local is_play = hinted.roll or hinted["roll-choice"] or asked.pauses
  local way = session.way --[[@as GridWay]]
  local assigned = (way.roles or {})[asked.id]
  local roles = assigned or roles_at(asked, seat, session)
  if not assigned and (is_aside or is_play and (seat.started or asked.pauses and not asked.said:find("%d"))) then
    return others
  end
  local is_number = not seat.started and not asked.choices[2] and not asked.options[1]
  local _, place = list.find(
    others,
    function(try) return try.source ~= "person" and (roles[1] or try.source == "guess") end
  )
  -- A question that nothing names gets a 3 first: that is enough players, and neither too many snakes nor none.
  -- Where that is refused, it may want the size.
  local found = roles[1] and settings(asked, roles, seat, way)
    or list.map(
      is_number and { "3", "8" } or {},
      function(typed)
        return question.allows(asked, typed) and { key = "=" .. typed, text = typed, source = "guess" } or nil
      end
    )
  return list.joined(list.slice(others, 1, (place or #others + 1) - 1), found, list.slice(others, place or #others + 1))
end

return menu

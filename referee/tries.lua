-- What to try at a question, the likeliest first.
local list = require("referee.list")
local text = require("referee.text")

local tries = {}

---@class Try
---@field key string Names it within its question. A role keeps its key whatever its value.
---@field text? string What to type. Without it, the question is the game's own and the referee goes on.
---@field role? string What the number or the name stands for.
---@field value? integer|string The role's value, which a menu may have another key for.
---@field listed? boolean The question wants several values, and this is the one that is due.
---@field source "person"|"hint"|"screen"|"guess"

---An integer is kept within the question's limits, or picked from its menu. A string is typed as it is.
---The later values of a list are tried when the question comes again.
---@alias RoleValue integer|string|(integer|string)[]

---@type Try
tries.PLAY = { key = "play", source = "guess" }
tries.NAMES = { "Ada", "Kim", "Zoe", "Max", "Joy", "Gus", "Ivy", "Rex" }

local SUM = regex([=[([0-9]{1,4})\s*([-+x*×])\s*([0-9]{1,4})\s*[=?？]]=])
local BETWEEN_ITEMS = regex([[\s*[,;]\s*|\s+(?i:and|y|e|et|und|&)\s+]])
local MOST_WORDS, MOST_OWN_WORDS, PAUSES_IN_A_ROW, SPREAD, FEWEST_IN_A_ROW = 6, 16, 3, 8, 4

---@param source "person"|"hint"|"screen"|"guess"
---@param texts (string|integer)[]
---@return Try[]
local function typing(source, texts)
  return list.flat(texts, function(typed)
    local try = { key = "=" .. typed, text = tostring(typed), source = source }
    -- A second pause looks like a refusal of the first one's Enter.
    return list.map(list.range(1, typed == "" and PAUSES_IN_A_ROW or 1), function() return try end)
  end)
end

---@param asked Question
---@param value integer|string
---@return string text
---@return integer|string value
local function fitted(asked, value)
  if type(value) == "string" then return value, value end
  local function number(choice) return text.numbers(choice.label)[1] end
  local numbered = list.filter(asked.choices, number)
  local choice = #numbered > 1 and list.best(numbered, function(choice) return -math.abs(number(choice) - value) end)
  if choice then return choice.key, number(choice) end
  value = math.max(math.min(value, asked.high or value), asked.low or value)
  return tostring(value), value
end

---A try for each of a role's values.
---@param asked Question
---@param session Session
---@param role string
---@param source "hint"|"guess"
---@return Try[]
function tries.of_role(asked, session, role, source)
  local values = session.values[role]
  if role == "name" then
    values = list.slice(values or tries.NAMES --[[@as table]], #session.names + 1)
  end
  return list.map(type(values) == "table" and values or { values }, function(wished)
    local typed, value = fitted(asked, wished --[[@as integer|string]])
    return { key = "role " .. role, text = typed, role = role, value = value, source = source }
  end)
end

---@type fun(item: string): Hint[]
local hints_for = text.remembering(function(item) return (select(2, answers_for(item .. ":"))) end)

---The role that each item of a list names, or false.
---@param items string[]
---@param session Session
---@return (string|false)[]
local function roles_named(items, session)
  return list.map(#items > 1 and items or {}, function(item)
    local hint = not item:find("%d") and list.find(hints_for(item), function(hint) return session.values[hint.name] end)
    return hint and hint.name or false
  end)
end

---The roles that a question lists: between commas, or as several words in a row.
---@param said string
---@param session Session
---@return string[]
local function roles_listed(said, session)
  local longest, row, words = {}, {}, text.lines((said:gsub("%s+", "\n")))
  for _, role in ipairs(roles_named(#words >= FEWEST_IN_A_ROW and words or {}, session)) do
    row = role and not list.has(row, role) and list.joined(row, { role }) or { role or nil }
    longest = #row > #longest and row or longest
  end
  local items = roles_named(text.lines(BETWEEN_ITEMS:replace(said:gsub("%b()", ""), "\n")), session)
  items = list.filter(items, function(role) return role end)
  return #longest >= FEWEST_IN_A_ROW and #longest > #items and longest or items
end

---One question may want several values, as in `Enter tiles, snakes and turns:`. The later reads are silent.
---@param asked Question
---@param session Session
---@return Try[]
local function listed(asked, session)
  local said, silences = asked.said:match("^(.-)(\t*)$")
  local roles = session.guide.values and roles_listed(said, session) or {}
  local due = #roles > 1 and roles[#silences + 1]
  local found = due and tries.of_role(asked, session, due, "hint") or {}
  for _, try in ipairs(found) do
    try.listed = true
  end
  return found
end

---@param asked Question
---@param session Session
---@return Try[] person
---@return Try[] hinted
local function advised(asked, session)
  local person, hints = answers_for(asked.screen)
  local hinted = list.flat(hints, function(hint)
    if session.values[hint.name] or hint.name == "name" then return tries.of_role(asked, session, hint.name, "hint") end
    return typing("hint", { hint.key or hint.say })
  end)
  -- A person's answers go to the same question one after another, and the last one stays.
  return list.map(person, function(said) return { key = "person", text = said, source = "person" } end),
    list.joined(listed(asked, session), hinted)
end

---@param asked Question
---@return Try[]
local function offered(asked)
  local keys = list.map(asked.choices, function(choice) return choice.key end)
  local sum = SUM:match(asked.said)
  if sum then
    local a, b = tonumber(sum[1]), tonumber(sum[3])
    keys[#keys + 1] = tostring(({ ["+"] = a + b, ["-"] = a - b })[sum[2]] or a * b)
  end
  return typing("screen", list.joined(asked.pauses and { "" } or {}, asked.options, keys))
end

---Roles that have not been given come first, and of those the ones that the question's limits allow.
---@param asked Question
---@param session Session
---@return Try[]
local function roles(asked, session)
  local ranks = { {}, {}, {} }
  for _, role in ipairs(session.guide.roles or {}) do
    local found, wished = tries.of_role(asked, session, role, "guess"), session.values[role]
    local fits = found[1] and found[1].value == (type(wished) == "table" and wished[1] or wished)
    list.extend(ranks[session.given[role] and 3 or fits and 1 or 2], found)
  end
  return list.joined(table.unpack(ranks))
end

---Commands are often the first words of the lines above the prompt, or among its own.
---@param asked Question
---@return string[]
local function words_on(asked)
  local lines = text.said(text.lines(asked.screen))
  local firsts = list.map(
    list.slice(lines, #lines - MOST_WORDS, #lines - 1),
    function(line) return #text.words(line) <= MOST_WORDS and text.words(line)[1] or nil end
  )
  local own = text.words(asked.said)
  return list.joined(firsts, list.slice(own, #own - MOST_OWN_WORDS + 1))
end

---A letter that stands alone in the question may be a key. But numbers come first, because a letter sends a careless
---read of a number into an endless loop.
---@param asked Question
---@param session Session
---@return Try[]
local function guesses(asked, session)
  local stated = list.filter(text.numbers(asked.said), function(number) return number >= 0 end)
  local other_case = list.map(asked.options, function(key) return key == key:lower() and key:upper() or key:lower() end)
  -- Several questions alike may each want another number.
  local spread = list.map(
    asked.low and asked.high and list.range(1, SPREAD - 1) or {},
    function(step) return asked.low + (asked.high - asked.low) * step // SPREAD end
  )
  return list.joined(
    typing("guess", other_case),
    roles(asked, session),
    typing("guess", list.joined({ asked.low or 1 }, stated, { 1, 2 })),
    { tries.PLAY },
    typing("guess", spread),
    typing("guess", list.joined({ "" }, list.filter(text.words(asked.said), function(word) return #word == 1 end))),
    tries.of_role(asked, session, "name", "guess"),
    typing("guess", list.joined({ "y", "n", 3, 0, 4, 5, "Y", "N" }, words_on(asked)))
  )
end

---Whether the question shows one of the keys with which the referee itself plays.
---@param asked Question
---@param keys string[]
---@return boolean
local function shows_own_key(asked, keys)
  local shown = list.joined(list.map(asked.choices, function(choice) return choice.key end), asked.options)
  local capitals = list.set(text.words(asked.said))
  -- Any letter may be the yes of some language, so among a question's options only the first key counts.
  local is_offered = keys[1] and list.find(shown, function(other) return other:upper() == keys[1]:upper() end)
  local named = list.filter(shown[1] and list.slice(keys, 1, 1) or keys, function(key) return capitals[key:upper()] end)
  return (is_offered or named[1]) ~= nil
end

---Keeps, of the tries with one key, those that stand together at its first place.
---@param all Try[]
---@return Try[]
local function without_repeats(all)
  local sources, last = {}, nil
  return list.filter(all, function(try)
    local is_run = last ~= nil and last.key == try.key and (try == last and try.text == "" or try.key:find("^[rp][oe]"))
    local is_kept = not sources[try.key] or is_run and sources[try.key] == try.source
    sources[try.key], last = sources[try.key] or try.source, is_kept and try or nil
    return is_kept
  end)
end

---@param asked Question
---@param session Session
---@param left Try[] What is left to try of the question before, where this one may be its refusal.
---@return Try[]
function tries.at(asked, session, left)
  local person, hinted = advised(asked, session)
  local is_likely_play = shows_own_key(asked, session.guide.keys or {})
    or not asked.asks and (#session.replies > 1 or #hinted == 0)
  local play = is_likely_play and { tries.PLAY } or {}
  local all = without_repeats(list.joined(person, play, hinted, offered(asked), left, guesses(asked, session)))
  return session.guide.tries and session.guide.tries(asked, all, session) or all
end

return tries

-- Names the questions that no word has named, in any language: one answer is changed, and the game shows what it set.
local Game = require("play.game")
local guide = require("play.guide")
local list = require("referee.list")
local locate = require("read.locate")
local question = require("referee.question")
local text = require("referee.text")
local topics = require("read.topics")

local settings = {}

local MOST_WORDS, TWINS = 24, 0.6
local WORD = regex([[[\p{L}\p{N}]+]])

---@class GridWay: Way
---@field roles? table<string, Role[]> What experiments have shown each question to ask for.
---@field size_names? table<integer, string> What to type for each size.
---@field redraw? { prompt: string, key: string } How to ask for a grid that is not drawn unasked.
---@field is_unsure? boolean A question was taken for a count only because nothing else was left.
---@field unexplored? Step A question that may have settings behind an answer that was not found.

---@alias Effect { tries: Try[], seen: Seen, draws: integer }

---The start of a game in which one question is answered in another way.
---@param way GridWay
---@param id string
---@param key string A role, or `=` and what to type.
---@param value? integer The role's.
---@return Effect? effect Nothing, where no game began.
local function effect_of(way, id, key, value)
  local first, wish = way.first[id], { size = 8, players = 3, snakes = 3, ladders = 3 }
  way.first[id], way.roles[id], wish[key] = key, { value and key }, value
  local game <close> = Game.open(way, wish, { launch = { seed = 1 }, risk = false })
  local draws, seen = game.session.run:world().draws, game:explore(value and 9 or 2)
  way.first[id], way.roles[id] = first, nil
  local tries = list.map(game.session.steps, function(step) return step.asked.id == id and step.try or nil end)
  return seen.moves > 1 and tries[1] and { tries = tries, seen = seen, draws = draws } or nil
end

---@param asked Question
---@return string[]
local function words_of(asked)
  local words = list.map(WORD:all(asked.screen), function(word) return word[0] end)
  return list.slice(words, #words - MOST_WORDS)
end

---@param asked Question
---@return string[]
local function keys_of(asked)
  return list.joined(list.map(asked.choices, function(choice) return choice.key end), asked.options)
end

---The size's question is the one whose answers give different grids: its keys, the usual numbers, or else its words.
---@param way GridWay
---@param open Step[]
local function find_size(way, open)
  local function usual(asked) return keys_of(asked)[1] and keys_of(asked) or { "8", "10", "12", "1", "2", "3" } end
  for _, answers_to in ipairs({ usual, words_of }) do
    for _, step in ipairs(open) do
      local asked, names = step.asked, {}
      for _, answer in ipairs(list.distinct(answers_to(asked))) do
        local is_due = question.allows(asked, answer) and not (names[8] and names[10] and names[12])
        local effect = is_due and effect_of(way, asked.id, "=" .. answer)
        local size = effect and not effect.tries[2] and effect.seen.size
        if size then names[size] = names[size] or answer end
      end
      if #list.keys(names) > 1 then
        way.size_names, way.roles[asked.id], way.first[asked.id] = names, { "size" }, "size named"
        return
      end
    end
  end
end

---One more player shows in the turns. One more snake or ladder takes more draws, or shows on the grid.
---@param way GridWay
---@param open Step[]
---@param given table<Role, Given>
local function find_counts(way, open, given)
  local counts, has_players = {}, given.players ~= nil
  local function assign(asked, roles, try)
    way.roles[asked.id], way.first[asked.id] = roles, try.key:gsub("^%a+", roles[1])
  end
  for _, step in ipairs(open) do
    local asked, high = step.asked, math.min(step.asked.high or 4, 4)
    -- The question is asked as for a count that no other question has, so that its value alone changes.
    local role = has_players and (given.snakes and "ladders" or "snakes") or "players"
    local effects = list.map(high > 2 and { high - 1, high } or {}, function(value)
      local effect = effect_of(way, asked.id, role, value)
      return effect and effect.tries[#effect.tries].role == role and effect or nil
    end)
    local function value(effect) return effect.tries[#effect.tries].value end
    local one, other = effects[1], effects[2]
    other = other and value(other) == value(one) and effect_of(way, asked.id, role, 2) or other
    local added = other and (value(other) or value(one)) - value(one) or 0
    if added ~= 0 and not has_players and #other.seen.players - #one.seen.players == added then
      has_players = true
      assign(asked, { "players" }, other.tries[#other.tries])
    elseif added ~= 0 then
      local evidence = (other.draws ~= one.draws and 2 or 0) + (other.seen.signs ~= one.seen.signs and 1 or 0)
      counts[#counts + 1] = { asked = asked, try = other.tries[#other.tries], evidence = evidence }
    end
  end
  local roles = list.filter({ "snakes", "ladders" }, function(role) return not given[role] end)
  counts = list.filter(counts, function(count) return count.evidence > 0 or not count.asked.choices[2] and roles[2] end)
  while #counts > #roles do
    table.remove(counts, (list.best(list.range(1, #counts), function(index) return -counts[index].evidence end)))
  end
  -- An answer that changes nothing is surely a count if it is asked for just as the other is.
  local are_twins = counts[2] and likeness(counts[1].asked.said, counts[2].asked.said) >= TWINS
  for index, count in ipairs(counts) do
    assign(count.asked, #counts == 1 and roles or { roles[index] }, count.try)
    way.is_unsure = way.is_unsure or count.evidence == 0 and not are_twins
  end
end

---Where play shows no grid, one of the keys that a turn offers may draw it.
---@param way GridWay
---@param turns Step[]
local function find_redraw(way, turns)
  local function draws()
    local game <close> = Game.open(way, guide.wish, { launch = { seed = 1 }, risk = false })
    game:explore(9)
    local late = list.slice(game.tape.screens, #game.tape.screens - 4)
    return list.find(late, function(screen) return locate.grid(screen.lines, 1) end)
  end
  local keys = list.flat(turns, function(step)
    local letters = list.filter(words_of(step.asked), function(word) return word:find("^%a$") end)
    return list.map(
      list.distinct(list.joined(keys_of(step.asked), letters)),
      function(key) return key ~= step.try.text and { prompt = text.shape(step.asked.line), key = key } or nil end
    )
  end)
  for _, redraw in ipairs(keys[1] and not draws() and keys or {}) do
    way.redraw = redraw
    if draws() then return end
  end
  way.redraw = nil
end

---@param way GridWay
---@param trial Trial
function settings.find(way, trial)
  local given, last, steps, turns = guide.seat(trial.session).given, {}, guide.questions(trial)
  for _, step in ipairs(trial.answers) do
    last[step.asked.id] = step.try
  end
  local function open()
    return list.filter(steps, function(step)
      local try = last[step.asked.id]
      return not (try.role or try.source == "person" or step.asked.pauses or way.roles[step.asked.id])
    end)
  end
  way.roles = {}
  if not given.size then find_size(way, open()) end
  if not (given.snakes and given.ladders and given.players) then
    local function is_number(step)
      local try = last[step.asked.id]
      return try.source ~= "hint" and (tonumber(try.text) or step.asked.choices[2])
    end
    find_counts(way, list.filter(open(), is_number), given)
  end
  find_redraw(way, turns)
  -- A setting that was not made may be behind a question that names it, or behind any menu if none was.
  local made =
    list.set(list.joined(list.keys(given), list.flat(list.keys(way.roles), function(id) return way.roles[id] end)))
  way.unexplored = list.find(steps, function(step)
    local asked, try = step.asked, last[step.asked.id]
    if step.reply > 1 or asked.pauses then return false end
    if asked.choices[3] and not (made.size or made.snakes or made.ladders) then return true end
    local role = try.source ~= "hint" and topics.of(asked)[1]
    -- A size that is taken and changes nothing has been explored.
    local is_ignored = role == "size" and (tonumber(try.text) or asked.choices[2])
    return role and role ~= "players" and not made[role] and not is_ignored
  end)
end

return settings

-- Names the questions that no word has named, in any language: one answer is changed, and the game shows what it set.
local Game = require("play.game")
local Grid = require("read.grid")
local guide = require("play.guide")
local list = require("referee.list")
local text = require("referee.text")
local topics = require("read.topics")

local settings = {}

local MOST_WORDS = 24

---@class GridWay: Way
---@field roles? table<string, Role[]> What experiments have shown each question to ask for.
---@field size_names? table<integer, string> What to type for each size, where that is none of the usual forms.
---@field is_unsure? boolean A question was taken for a count only because nothing else was left.
---@field unexplored? Step A question that may have settings behind an answer that was not found.

---@alias Effect { try: Try, size?: integer, players: integer, marks: integer, draws: integer }

---@param screens Screen[]
---@return integer signs How many the first grid has, besides digits.
local function marks_in(screens)
  for _, screen in ipairs(screens) do
    local top, bottom = Grid.span(Grid.find(screen.lines, 1))
    if top > 0 then return #table.concat(list.slice(screen.lines, top - 2, bottom + 2)):gsub("[%d%s]", "") end
  end
  return 0
end

---The start of a game in which this question is taken to ask for this role.
---@param way GridWay
---@param id string
---@param role Role
---@param value integer
---@return Effect? effect Nothing, where no game began.
local function effect_of(way, id, role, value)
  local first, wish = way.first[id], { size = 8, players = 3, snakes = 3, ladders = 3 }
  way.first[id], way.roles[id], wish[role] = role, { role }, value
  local game <close> = Game.open(way, wish, { seed = 1 }, nil, false)
  local draws, has_begun = game.session.run:world().draws, game:explore(role == "size" and 2 or 9) > 1
  way.first[id], way.roles[id] = first, nil
  local seen = guide.counter(wish.size)(game.tape.screens)
  local steps = list.filter(game.session.steps, function(step) return step.asked.id == id end)
  local try = has_begun and steps[1] and steps[#steps].try
  local marks = marks_in(game.tape.screens)
  return try
      and try.role == role
      and { try = try, size = seen.size, players = #list.keys(seen.players), marks = marks, draws = draws }
    or nil
end

---@param way GridWay
---@param id string
---@param roles Role[]
---@param try Try
local function assign(way, id, roles, try)
  way.roles[id], way.first[id] = roles, try.key:gsub("^%a+", roles[1])
end

---@param way GridWay
---@param open Step[]
---@return boolean found
local function find_size(way, open)
  for index, step in ipairs(open) do
    local small = effect_of(way, step.asked.id, "size", 8)
    local larger = small and effect_of(way, step.asked.id, "size", 10)
    if small and larger and small.size and larger.size and small.size ~= larger.size then
      table.remove(open, index)
      assign(way, step.asked.id, { "size" }, small.try)
      return true
    end
  end
  return false
end

---The size of the grid after this answer, if the question takes it.
---@param way GridWay
---@param id string
---@param answer string
---@return integer?
local function size_after(way, id, answer)
  local first = way.first[id]
  way.first[id], way.roles[id] = "=" .. answer, {}
  local game <close> = Game.open(way, { size = 8, players = 3, snakes = 3, ladders = 3 }, { seed = 1 }, nil, false)
  local is_taken = list.count(game.session.steps, function(step) return step.asked.id == id end) == 1
  local size = is_taken and game:explore(2) > 1 and guide.counter(8)(game.tape.screens).size or nil
  way.first[id], way.roles[id] = first, nil
  return size
end

---Sizes may have names, in any language. Each word and key of a question is typed, and the grid shows what it means.
---@param way GridWay
---@param step Step
---@return boolean found
local function find_named_sizes(way, step)
  local asked, names = step.asked, {}
  local keys, words = list.map(asked.choices, function(choice) return choice.key end), text.words(asked.screen)
  for _, answer in ipairs(list.distinct(list.joined(keys, asked.options, list.slice(words, #words - MOST_WORDS)))) do
    local size = size_after(way, asked.id, answer) or 0
    names[size] = names[size] or answer
  end
  names[0] = nil
  if #list.keys(names) < 2 then return false end
  way.size_names, way.roles[asked.id], way.first[asked.id] = names, { "size" }, "size named"
  return true
end

---@param fewer Effect
---@param more Effect
---@return boolean
local function sets_players(fewer, more)
  local added = more.try.value - fewer.try.value
  return added ~= 0 and more.players - fewer.players == added and more.players >= more.try.value
end

---One more player shows in the turns. One more snake or ladder shows on the grid, or at least takes more draws.
---@param way GridWay
---@param open Step[]
---@param given table<Role, Given>
local function find_counts(way, open, given)
  local counts, has_players = {}, given.players ~= nil
  for _, step in ipairs(open) do
    local id, high = step.asked.id, step.asked.high or 4
    -- The question is asked as for a count that no other question has, so that its value alone changes.
    local role = has_players and (given.snakes and "ladders" or "snakes") or "players"
    local fewer = high > 2 and effect_of(way, id, role, math.min(high, 4) - 1)
    local more = fewer and effect_of(way, id, role, math.min(high, 4))
    more = fewer and more and more.try.value == fewer.try.value and effect_of(way, id, role, 2) or more
    if fewer and more and not has_players and sets_players(fewer, more) then
      has_players = true
      assign(way, id, { "players" }, more.try)
    elseif fewer and more and more.try.value ~= fewer.try.value then
      local evidence = more.marks ~= fewer.marks and 2 or more.draws ~= fewer.draws and 1 or 0
      counts[#counts + 1] = { id = id, try = more.try, evidence = evidence, is_menu = step.asked.choices[2] }
    end
  end
  local roles = list.filter({ "snakes", "ladders" }, function(role) return not given[role] end)
  counts = list.filter(counts, function(count) return count.evidence > 0 or not count.is_menu and #roles == 2 end)
  while #counts > #roles do
    table.remove(counts, (list.best(list.range(1, #counts), function(index) return -counts[index].evidence end)))
  end
  for index, count in ipairs(counts) do
    assign(way, count.id, #counts == 1 and roles or { roles[index] }, count.try)
    way.is_unsure = way.is_unsure or count.evidence == 0
  end
end

---@param way GridWay
---@param trial Trial
function settings.find(way, trial)
  local given, last = guide.seat(trial.session).given, {}
  way.roles = {}
  for _, step in ipairs(trial.answers) do
    last[step.asked.id] = step
  end
  local asked = list.distinct(trial.answers, function(step) return step.asked.id end)
  local open = list.filter(asked, function(step)
    local try = last[step.asked.id].try
    local is_number = tonumber(try.text or "") or step.asked.choices[2] and not step.asked.pauses
    return step.reply <= 2 and not try.role and try.source ~= "person" and try.source ~= "hint" and is_number
  end)
  local unnamed = list.filter(
    asked,
    function(step) return step.reply == 1 and not last[step.asked.id].try.role and not step.asked.pauses end
  )
  local has_size = given.size
    or find_size(way, open)
    or list.find(unnamed, function(step) return find_named_sizes(way, step) end)
  open = list.filter(open, function(step) return not way.roles[step.asked.id] end)
  if not (given.snakes and given.ladders) or not given.players then find_counts(way, open, given) end
  local refused = guide.seat(trial.session).refused
    or not has_size
      and list.find(
        unnamed,
        function(step)
          return not tonumber(last[step.asked.id].try.text)
            and not step.asked.choices[2]
            and topics.of(step.asked)[1] == "size"
        end
      )
  if refused and not way.roles[refused.asked.id] then
    way.unexplored = refused
  elseif not (next(way.roles) or given.size or given.snakes or given.ladders) then
    way.unexplored = list.find(asked, function(step) return step.reply == 1 and step.asked.choices[3] end)
  end
end

return settings

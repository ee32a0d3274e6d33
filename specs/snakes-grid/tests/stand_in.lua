-- A beginner's game, to stand in for a program. It draws its grid only after a move, with marks in place of numbers.
local guide = require("play.guide")
local line = require("read.line")
local list = require("referee.list")
local plain = require("play.plain")
local settings = require("play.settings")
local test = require("referee.test")
local text = require("referee.text")
local way_in = require("referee.way_in")

---@class Habits
---@field questions? string[] For the size, the snakes and the ladders.
---@field sizes? table<string, integer> The words that it takes for the size, in place of numbers.
---@field rules? fun(ask: function): Habits Asks about extra rules, and gives them.
---@field counts? fun(snakes: integer, ladders: integer): integer, integer
---@field land? fun(square: integer, last: integer, say: function): integer? Where a piece ends up, if it moves at all.
---@field again? fun(a: integer, b: integer, say: function): any Whether a player has another turn without a double six.
---@field draws? "once"|"never"|"when asked"
---@field is_endless? boolean

local padded = text.remembering(function(cell) return ("%-10s"):format(cell) end)

---@param size integer
---@param leads table<integer, integer>
---@param at integer[]
---@return string
local function grid(size, leads, at)
  local pieces, cells = {}, {}
  for player, square in ipairs(at) do
    pieces[square] = (pieces[square] or "") .. "#P" .. player
  end
  for first = size * size - size + 1, 1, -size do
    for square = first, first + size - 1 do
      local to = leads[square]
      cells[#cells + 1] = padded(pieces[square] or to and (to < square and "S>" or "L>") .. to or square)
    end
    cells[#cells + 1] = "\n"
  end
  return table.concat(cells)
end

---@param habits Habits
---@param say function
---@param ask function
local function game(habits, say, ask)
  local answers = list.map(
    habits.questions or { "Size: ", "Snakes (1-8): ", "Ladders (1-8): " },
    function(prompt, index)
      local number
      repeat
        local typed = ask(prompt)
        number = (index == 1 and habits.sizes or { [typed] = math.tointeger(tonumber(typed)) })[typed]
      until number and list.has(index == 1 and { 8, 10, 12 } or list.range(1, 8), number)
      return number
    end
  )
  local size, snakes, ladders = table.unpack(answers)
  local last, leads, at, player = size * size, {}, { 0, 0, 0 }, 1
  habits = habits.rules and habits.rules(ask) or habits
  if habits.counts then
    snakes, ladders = habits.counts(snakes, ladders)
  end
  for index = 1, snakes + ladders do
    local low, high = 3 * index, 3 * index + 10
    leads[index <= snakes and high or low] = index <= snakes and low or high
  end
  say(habits.draws == "once" and grid(size, leads, at) or "")
  repeat
    while ask(("Player %d, press Enter to roll%s: "):format(player, habits.draws and " or b to look" or "")) == "b" do
      say(habits.draws == "when asked" and grid(size, leads, at) or "")
    end
    local a, b = math.random(6), last - at[player] > 6 and math.random(6) or 0
    local square = at[player] + a + b
    say(("You rolled %d and %d.\n"):format(a, b))
    if leads[square] then
      say(line.SENTENCES[leads[square] < square and "snake" or "ladder"]:format(square, leads[square]) .. "\n")
    end
    local rest = leads[square] or square <= last and (not habits.land and square or habits.land(square, last, say))
    at[player] = rest or at[player]
    say(
      ("Player %d is now at square %d.\n"):format(player, at[player]) .. (habits.draws and "" or grid(size, leads, at))
    )
    player = (a + b == 12 or habits.again and habits.again(a, b, say)) and player or player % 3 + 1
  until rest == last and not habits.is_endless
end

---@param habits Habits
---@return Program
return function(habits)
  test.program(function(say, ask) game(habits, say, ask) end)
  local way, trial = way_in.find(guide)
  settings.find(way --[[@as GridWay]], trial)
  return plain.survey(way --[[@as GridWay]], trial)
end

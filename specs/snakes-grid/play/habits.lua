-- What the handout leaves free, as this program has chosen it. It is learned from a few whole games.

local Session = require("play.session")
local model = require("model.game")
local cells = require("model.cells")
local chatter = require("model.chatter")
local pieces = require("model.pieces")

local habits = {}

---@class Habits
---@field style Style
---@field questions table<string, Question|false> those already worked out
---@field keys table<string, string> what to press, where the prompt's own word did not work
---@field explores? boolean its settings must be looked for in the menu
---@field pauses_roll? boolean no prompt names the roll
---@field dice? boolean it prints the dice
---@field positions? boolean it prints position lines
---@field rounds? boolean it does not draw the grid after every move
---@field start? integer 0 or 1
---@field signs Sign[]
---@field chatter Chatter
---@field unannounced table<string, boolean> the kinds of jump that happen with no sentence
---@field one_sentence? boolean it prints the same sentence for snakes and ladders
---@field misquotes? boolean its sentences give false numbers
---@field strays? boolean its pieces do not move by the dice

---@return Habits
function habits.new()
  return {
    style = { above = 0, lead = 0 },
    questions = {},
    keys = {},
    signs = {},
    chatter = { quoted = {}, shapes = {} },
    unannounced = {},
  }
end

---@param games Game[]
---@param type string
---@return integer
local function count_events(games, type)
  local count = 0
  for _, game in ipairs(games) do
    for _, event in ipairs(game.events) do
      count = count + (event.type == type and 1 or 0)
    end
  end
  return count
end

---@param games Game[]
---@param holds fun(move: Move): any
---@return integer
local function count_moves(games, holds)
  local count = 0
  for _, game in ipairs(games) do
    for _, move in ipairs(game.moves) do
      count = count + (holds(move) and 1 or 0)
    end
  end
  return count
end

---@param move Move
---@return boolean?
local function is_odd(move)
  return move.odd
end

---How many jumps and pieces are found in their own squares.
---@param game Game
---@return integer
local function style_score(game)
  local score = 0
  for _, event in ipairs(game.marks and game.events or {}) do
    score = score + (event.from and game.marks[event.from] and 3 or 0)
  end
  for _, event in ipairs(game.marks and game.drawings or {}) do
    local changes = cells.changes(game, event.drawing)
    for _, square in ipairs(event.taken or {}) do
      score = score + (changes[square] and 1 or 0)
    end
  end
  return score
end

---Without borders, only play shows which number a mark belongs to.
---@param known Habits
---@param games Game[]
local function learn_style(known, games)
  local drawing, best, most = games[1].drawing, known.style, -1
  if not drawing or (drawing.bordered and (drawing.ruled or drawing.height == 1)) then
    return
  end
  for above = 0, drawing.ruled and 0 or math.min(drawing.height - 1, 2) do
    for _, lead in ipairs(drawing.bordered and { 0 } or { 0, 0.5, 1 }) do
      local style, score = { above = above, lead = lead }, 0
      for index = 1, math.min(2, #games) do
        Session.reread(games[index], style)
        model.sketch(games[index], known)
        score = score + style_score(games[index])
      end
      if score > most then
        best, most = style, score
      end
    end
  end
  known.style = best
  for _, game in ipairs(games) do
    Session.reread(game, best)
  end
end

---@param known Habits
---@param game Game sketched
---@return Sign[]
function habits.signs_in(known, game)
  if not game.bare then
    return {}
  end
  return known.positions and pieces.learn_from_positions(game) or pieces.learn_from_motion(game)
end

---@param known Habits
---@param games Game[]
---@return integer odd how many moves no roll explains
local function read_all(known, games)
  for _, game in ipairs(games) do
    model.read(game, known)
  end
  return count_moves(games, is_odd)
end

---@param known Habits
---@param games Game[]
local function learn_signs_and_start(known, games)
  known.start, known.signs = nil, {}
  for _, game in ipairs(games) do
    model.sketch(game, known)
    local signs = habits.signs_in(known, game)
    known.signs = #signs > #known.signs and signs or known.signs
  end
  local odd = {}
  for square = 0, 1 do
    known.start = square
    odd[square] = read_all(known, games)
  end
  known.start = odd[0] < odd[1] and 0 or odd[1] < odd[0] and 1 or nil
  read_all(known, games)
end

---@param known Habits
---@param games Game[] whole games, with dice that were left alone
function habits.learn(known, games)
  local positions, rolls = count_events(games, "position"), count_events(games, "roll")
  local turns = math.max(count_events(games, "input"), 1)
  known.positions, known.dice = positions >= 0.5 * turns, rolls >= 0.4 * turns
  known.rounds = count_events(games, "drawing") < 0.7 * turns
  chatter.learn_sentences(known.chatter, games)
  learn_style(known, games)
  learn_signs_and_start(known, games)
  local function reread()
    read_all(known, games)
  end
  if known.dice and chatter.learn_dice(known.chatter, games, reread) then
    learn_signs_and_start(known, games)
  end
  if chatter.learn_mentions(known.chatter, games) then
    learn_signs_and_start(known, games)
  end
  local told = count_moves(games, function(move)
    return move.total
  end)
  local pairs_told = count_moves(games, function(move)
    return #move.faces == 2 and math.max(table.unpack(move.faces)) <= 6
  end)
  if known.dice and count_moves(games, is_odd) > told / 2 and pairs_told < 0.6 * told then
    -- Those numbers were not the dice.
    known.dice = false
    learn_signs_and_start(known, games)
  end
end

---Some mistakes change how the rest must be read, so that they cost once.
---@param known Habits
---@param games Game[]
function habits.learn_mistakes(known, games)
  local plain = count_moves(games, function(move)
    return #move.sentences == 0 and move.from
  end)
  local strays, told = 0, {}
  for kind, direction in pairs({ snake = -1, ladder = 1 }) do
    told[kind] = count_moves(games, function(move)
      return move.sentences[1] and move.sentences[1].kind == kind
    end)
    local silent = count_moves(games, function(move)
      local away = move.odd and #move.sentences == 0 and move.to and move.to - (move.landing or move.from + 7)
      return away and away * direction > 0
    end)
    known.unannounced[kind] = told[kind] == 0 and silent >= 2 and silent < 0.3 * plain
    strays = strays + (known.unannounced[kind] and 0 or silent)
  end
  known.strays = strays > 0.02 * plain
  local rising = count_moves(games, function(move)
    return move.sentences[1] and move.to and move.landing and move.to > move.landing
  end)
  local all = told.snake + told.ladder
  known.one_sentence = all >= 10
    and math.min(told.snake, told.ladder) == 0
    and rising > 0.15 * all
    and rising < 0.85 * all
  known.misquotes = not known.strays
    and count_moves(games, function(move)
        local first, last = move.sentences[1], move.sentences[#move.sentences]
        return first and (move.odd or (move.to and last.to ~= move.to and move.to ~= move.landing))
      end)
      > 0.03 * all
end

return habits

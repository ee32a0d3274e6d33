-- Makes sense of one recorded game: its board, its moves, and where the players were at each drawing.

local Tally = require("tally")
local cells = require("model.cells")
local chatter = require("model.chatter")
local moves = require("model.moves")
local pieces = require("model.pieces")
local turns = require("model.turns")

local model = {}

---@class Game
---@field size integer
---@field last integer the last square
---@field told Event[] its events, without the chatter
---@field moves Move[]
---@field presses Move[] the same, with the key presses that printed no move
---@field players string[] in the order of their first moves
---@field drawings Event[] each with `index`, `taken` and `states`

---@alias State table<string, integer|false> each player's square: false if unknown, missing before the first move

---@param state State
---@param players string[]
---@param player? string
---@param square? integer
---@return State
local function changed(state, players, player, square)
  local copy = {}
  for _, other in ipairs(players) do
    copy[other] = state[other]
  end
  if player then
    copy[player] = square or false
  end
  return copy
end

---A drawing may show the game as it stands, or as it will stand by the end of the same reply.
---@param game Game
---@param event Event
---@param state State as the moves that ended before the drawing left it
---@param next_move integer
---@param next_drawing? Event
local function find_states(game, event, state, next_move, next_drawing)
  event.states, event.taken = { state }, nil
  for index = next_move, math.min(#game.moves, next_move + 5) do
    local move = game.moves[index]
    local drawn_later = index > next_move and next_drawing and move.first > next_drawing.index
    if drawn_later or (move.first > event.index and move.reply ~= event.reply) then
      break
    end
    if move.landing and move.landing ~= move.to then
      table.insert(event.states, changed(state, game.players, move.player, move.landing))
    end
    state = changed(state, game.players, move.player, move.to)
    table.insert(event.states, state)
  end
  for _, possible in ipairs(event.states) do
    for _, player in ipairs(game.players) do
      if possible[player] then
        event.taken = event.taken or {}
        table.insert(event.taken, possible[player])
      end
    end
  end
end

---@param game Game
---@param recorded Event[]
---@param habits Habits
---@param signs? Sign[] to find the pieces on the grid by
local function follow(game, recorded, habits, signs)
  game.drawings = {}
  for index, event in ipairs(recorded) do
    event.index = index
    game.drawings[#game.drawings + 1] = event.drawing and event.drawing.size == game.size and event or nil
  end
  game.presses = turns.group(recorded, habits)
  game.moves = moves.resolve(game.presses, game, habits, signs and function(grouped)
    pieces.locate(game, signs, grouped)
  end)
  local players = Tally.new()
  for _, move in ipairs(game.moves) do
    if move.player then
      players:add(move.player)
    end
  end
  game.players = players.values
  local state, next_move, final = {}, 1, game.moves[#game.moves]
  for index, event in ipairs(game.drawings) do
    while game.moves[next_move] and game.moves[next_move].last < event.index do
      local move = game.moves[next_move]
      state, next_move = changed(state, game.players, move.player, move.to), next_move + 1
    end
    if final and final.wins and event.reply.mark.inputs > final.ended.mark.inputs then
      game.drawings = table.move(game.drawings, 1, index - 1, 1, {})
      break
    end
    find_states(game, event, state, next_move, game.drawings[index + 1])
    event.upcoming = game.moves[next_move]
  end
end

---The first reading, from the text alone.
---@param game Game
---@param habits Habits
function model.sketch(game, habits)
  game.size = game.drawing and game.drawing.size or game.setup.given.size or 10
  game.last = game.size * game.size
  game.bare, game.marks, game.changed = nil, nil, nil
  game.told = chatter.without(game.events, habits.chatter)
  follow(game, game.told, habits)
  if #game.drawings > 0 then
    cells.find_marks(game, game.drawings)
  end
end

---The full reading, with the pieces on the grid.
---@param game Game
---@param habits Habits
function model.read(game, habits)
  model.sketch(game, habits)
  local signs = game.signs or habits.signs
  if not game.bare or #signs == 0 or #game.moves == 0 and habits.positions then
    return
  end
  if habits.positions or habits.dice or habits.rounds then
    local agree = habits.positions
    for _, move in ipairs(game.moves) do
      agree = agree and not move.odd and (#move.sentences == 0 or move.after) and #move.said + #move.sentences > 0
    end
    if not (agree and habits.dice) then
      follow(game, game.told, habits, signs)
    end
  else
    follow(game, pieces.as_positions(game, signs), habits)
  end
end

return model

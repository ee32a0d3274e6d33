-- Plays the games that chance seldom gives: one that nobody wins, and one won on its last turn.
local Game = require("play.game")
local dice = require("play.dice")
local handout = require("handout")
local ordinary = require("play.ordinary")

local stall = {}

local ATTEMPTS, LOW_LIMIT, LONGEST_REPLAYED = 6, "6", 300
-- A player who can stay out this long has found a loop through a snake.
local FOR_EVER = 2 * handout.LAST

---The most turns that any program with a limit may play.
---@return integer
function stall.allowed()
  -- Counting from 0, or by rounds, may add a round.
  return params.longest_limit + 2
end

---For each square, how many turns a player there can play without winning.
---@param board Board
---@param control Control
---@return table<integer, integer>
local function endurance(board, control)
  local turns = {}
  for _ = 1, FOR_EVER do
    local longer = {}
    for square = handout.FIRST, handout.LAST - 1 do
      longer[square] = 0
      for face in pairs(control.steers) do
        local to = board:leads_to(square + face)
        if to < handout.LAST then longer[square] = math.max(longer[square], 1 + (turns[to] or 0)) end
      end
    end
    turns = longer
  end
  return turns
end

---For each number of turns, the squares from which a player can win in exactly that many.
---@param board Board
---@param control Control
---@param most integer
---@return table<integer, table<integer, boolean>>
local function finishes(board, control, most)
  local squares = { [0] = { [handout.LAST] = true } }
  for turns = 1, most do
    squares[turns] = {}
    for square = handout.FIRST, handout.LAST - 1 do
      for face in pairs(control.steers) do
        if squares[turns - 1][math.min(board:leads_to(square + face), handout.LAST)] then
          squares[turns][square] = true
        end
      end
    end
  end
  return squares
end

---Keeps both players from the end, except that the one who plays turn `winning` wins with it.
---@param board Board
---@param control Control
---@param winning integer?
---@return Steering
local function stalling(board, control, winning)
  local turns = endurance(board, control)
  local wins = finishes(board, control, (winning or 0) // 2)
  return dice.steering(control, function(landing, _, index)
    local to = math.min(board:leads_to(landing), handout.LAST)
    local on_time = winning and (winning - index) % 2 == 0 and wins[(winning - index) // 2]
    if on_time and on_time[to] then return math.huge end
    return (turns[to] or -1) - to / 100
  end)
end

---@param game Game
---@return boolean
local function nobody_won(game)
  local last = game.turns[#game.turns]
  return last ~= nil and not game.failed and (not game.over or last.to < handout.LAST)
end

---@param program Program
---@param launches table[]
---@param found Survey
---@param control Control
---@param games Game[] takes the games played
---@return boolean whether one of them ran out of turns, or never did
local function steer_to_limit(program, launches, found, control, games)
  for attempt = 1, ATTEMPTS do
    local board = found.boards[(attempt - 1) % #found.boards + 1]
    local launch = found.fixed and launches[(attempt - 1) % #launches + 1] or board.games[1].launch
    local game = Game.open(program, launch):play(stall.allowed() + 1, stalling(board, control)):close()
    games[#games + 1] = game
    if game.failed and #game.turns > ordinary.LONGEST_GAME then return false end
    if nobody_won(game) and not game.steps[#game.steps].said.winner or #game.turns > 2 * FOR_EVER then
      if #game.turns <= LONGEST_REPLAYED then
        games[#games + 1] = Game.open(program, launch):play(#game.turns + 2,
          stalling(board, control, #game.turns)):close()
      end
      return true
    end
  end
  return false
end

---@param program Program
---@param played Game[] ordinary games
---@param found Survey
---@param control Control?
---@return Game[]
function stall.games(program, played, found, control)
  local games, launches = {}, ordinary.sound_launches(played)
  if control and #found.boards > 0 and steer_to_limit(program, launches, found, control, games) then return games end
  for _, game in ipairs(played) do
    if #game.turns >= ordinary.LONGEST_GAME and not game.over and not game.failed then
      games[#games + 1] = Game.open(program, game.launch):play(stall.allowed() + 1):close()
      return games
    end
  end
  for _, answer in ipairs(program.setup) do
    if answer.name == "turns" then
      local game = Game.open(program, launches[1], { turns = LOW_LIMIT }):play(ordinary.LONGEST_GAME):close()
      game.shortened = #game.turns <= 2 * tonumber(LOW_LIMIT) + 2
      games[#games + 1] = game
      break
    end
  end
  return games
end

return stall

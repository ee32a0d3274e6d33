-- Plays the games that chance seldom gives: one that nobody wins, and one that is won on its last turn.
local Board = require("read.board")
local Game = require("play.game")
local dice = require("play.dice")
local handout = require("handout")
local list = require("referee.list")
local text = require("referee.text")

-- Counting from 0, or by rounds, may add a round to a limit.
local stall = { ALLOWED = params.longest_limit + 2 }

local LAST = handout.LAST
local ATTEMPTS, LOW_LIMIT, LONGEST_REPLAYED = 6, 4, 300
-- A player who can stay out this long has found a loop through a snake.
local FOR_EVER = 2 * LAST

---For each number of turns, the squares from which a player can be in a wanted state after exactly that many.
---@param board Board
---@param control Control
---@param wanted integer[] Squares.
---@param most integer
---@return table<integer, table<integer, true>>
local function leading_to(board, control, wanted, most)
  local squares, faces = { [0] = list.set(wanted) }, list.keys(control.steers)
  for turns = 1, most do
    squares[turns] = list.set(list.filter(list.range(0, LAST - 1), function(square)
      return list.find(
        faces,
        function(face) return squares[turns - 1][math.min(board:leads_to(square + face), LAST)] end
      )
    end))
  end
  return squares
end

---Keeps both players from the end, except that the one who plays turn `winning` wins with it.
---@param board Board
---@param control Control
---@param winning? integer
---@return Steering
local function stalling(board, control, winning)
  local endurance, wins = {}, leading_to(board, control, { LAST }, (winning or 0) // 2)
  for turns, squares in ipairs(leading_to(board, control, list.range(0, LAST - 1), FOR_EVER)) do
    for square in next, squares do
      endurance[square] = turns
    end
  end
  return dice.steering(control, function(landing, _, index)
    local to = math.min(board:leads_to(landing), LAST)
    local on_time = winning and (winning - index) % 2 == 0 and wins[(winning - index) // 2]
    return on_time and on_time[to] and math.huge or (to < LAST and (endurance[to] or 0) or -1) - to / 100
  end)
end

---@param program Program
---@param launches StartOptions[]
---@param survey Survey
---@param control Control
---@param unknown Board
---@return Game[]
local function steered(program, launches, survey, control, unknown)
  local games = {}
  for attempt = 1, ATTEMPTS do
    local board = survey.boards[(attempt - 1) % math.max(#survey.boards, 1) + 1] or unknown
    local launch = not survey.is_fixed and board.games[1] and board.games[1].launch or launches[attempt] or launches[1]
    local game = Game.open(program, launch):play(stall.ALLOWED + 1, stalling(board, control)):close()
    games[#games + 1] = game
    local has_run_out = game.turns[1]
      and game.is_over
      and not game.finisher
      and not game.presses[#game.presses].said.winner
    if has_run_out and #game.turns <= LONGEST_REPLAYED then
      games[#games + 1] =
        Game.open(program, launch):play(#game.turns + 2, stalling(board, control, #game.turns)):close()
    end
    if has_run_out or #game.turns > 2 * FOR_EVER or game.broke and #game.turns > 2 * LAST then break end
  end
  return games
end

---Whether the set-up answered a limit with a number of its own, as one does that finds the limit too low.
---@param game Game
---@param usual Game
---@param limit integer
---@return boolean
local function names_another(game, usual, limit)
  local known = list.set(list.flat(usual.presses[1].lines, text.numbers))
  local printed = list.flat(game.presses[1].lines, text.numbers)
  return list.find(printed, function(number) return number > 2 * limit and not known[number] end) ~= nil
end

---The question at which the program asks for its turn limit.
---@param program Program
---@return Step?
function stall.question(program)
  return (list.find(program.trial.answers, function(step) return step.try.role == "turns" end))
end

---@param program Program
---@param played Game[] Games with the program's own dice.
---@param survey Survey
---@param control? Control
---@return Game[]
function stall.games(program, played, survey, control)
  local launches = dice.sound_launches(played)
  local games = control and steered(program, launches, survey, control, Board.of(survey.mistakes, {})) or {}
  local endless = list.find(played, function(game) return #game.turns >= dice.LONGEST_GAME and not game.is_over end)
  if endless and not list.find(games, function(game) return #game.turns > dice.LONGEST_GAME end) then
    games[#games + 1] = Game.open(program, endless.launch):play(stall.ALLOWED + 1):close()
  end
  -- Chance may end a game before even a low limit does, so it gets several tries.
  for _, launch in ipairs(stall.question(program) and list.slice(launches, 1, ATTEMPTS) or {}) do
    local game = Game.open(program, launch, { turns = { LOW_LIMIT, 10, 20 } }):play(dice.LONGEST_GAME):close()
    local limit = math.tointeger(game.session.given.turns) or 0
    local is_longer = #game.turns > 2 * limit + 2
    game.ignored_limit = is_longer and not names_another(game, played[1], limit) and limit or nil
    games[#games + 1], game.is_shortened = game, not is_longer and not game.finisher
    if game.is_shortened or game.ignored_limit then break end
  end
  return games
end

return stall

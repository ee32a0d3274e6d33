-- Uncovers whole boards, by holding the set-up still and varying the dice.
local Board = require("read.board")
local Game = require("play.game")
local dice = require("play.dice")
local guide = require("play.guide")
local handout = require("handout")
local list = require("referee.list")
local shortage = require("read.shortage")
local steer = require("referee.steer")

---@class Survey
---@field boards Board[] Each seen as fully as play allows. None, if no board could be held still.
---@field is_fixed? boolean Every game has the same board.
---@field is_cut? boolean The program's hangs or endless games stopped the count before it was sure.
---@field games Game[]
---@field private program Program
---@field mistakes Mistakes
---@field private control? Control
---@field private hold Hold
local Survey = {}
Survey.__index = Survey

---@alias Hold fun(launch: StartOptions, board: Board): StartOptions, Steering? Another game on the launch's board.

local LONGEST_GAME, TRIAL_GAMES, CONFIRMING_GAMES = 60, 6, 16
local FEWEST_BOARDS, MOST_BOARDS, MOST_GAMES = 8, 500, 700
-- Games in a row that show no new square, before the rest count as out of reach.
local PATIENCE = { steered = 4, random = 30 }

---Lands on the nearest square not yet seen, and hurries on when there is none in reach.
---@param control Control
---@param board Board
---@return Steering
local function exploring(control, board)
  local visits, counted = {}, 0
  return dice.steering(control, function(landing, game)
    while game.turns[counted + 1] do
      counted = counted + 1
      visits[game.turns[counted].landing] = (visits[game.turns[counted].landing] or 0) + 1
    end
    if handout.visible(landing) and not board.kinds[landing] and not visits[landing] then return 100 - landing end
    return board:leads_to(landing) - 3 * (visits[landing] or 0) + 2 * math.random()
  end)
end

---The ways to keep a board and change the dice, by what each is drawn from.
---@param control? Control
---@return Hold[]
local function holds(control)
  if control then return {
    function(launch, board) return launch, exploring(control, board) end,
  } end
  return {
    function(launch) return launch, steer.fair end,
    function(launch) return { seed = math.random(1 << 30), clock = launch.clock } end,
    function(launch) return { seed = launch.seed, clock = steer.fair().clock } end,
  }
end

---Plays one more game on a board, if there is time and it still seems to be one board.
---@private
---@param launch StartOptions
---@param board Board
---@return Game?
function Survey:play(launch, board)
  if board.mixed or dice.is_spent(self.program, params.games + MOST_GAMES) then return nil end
  local held, steering = self.hold(launch, board)
  local game = Game.open(self.program, held):play(LONGEST_GAME, steering):close()
  self.games[#self.games + 1] = game
  board:add(game)
  return game
end

---Whether the hold gives new games on one board. Steered games may repeat, but their dice can be changed at will.
---@private
---@param launch StartOptions
---@return boolean
function Survey:holds_still(launch)
  local board = Board.of(self.mistakes, {})
  local games = list.map(list.range(1, TRIAL_GAMES), function() return self:play(launch, board) end)
  return not board.mixed and (self.control ~= nil or #list.distinct(games, Game.dice) > 2)
end

---@private
---@param launch StartOptions
---@param board Board
---@return Board
function Survey:uncover(launch, board)
  local idle, unseen = 0, #board:squares(nil)
  while unseen > 0 and idle < (self.control and PATIENCE.steered or PATIENCE.random) do
    local game, before = self:play(launch, board), unseen
    if not game or not game.turns[1] then break end
    unseen = #board:squares(nil)
    idle = unseen < before and 0 or idle + (game.broke and 2 or 1)
  end
  return board
end

---Uncovers the boards that are wanted, and more while a shortage is neither proven nor explained.
---@private
---@param launches StartOptions[]
---@param played Game[]
---@return Board[]
function Survey:count(launches, played)
  local boards, wanted = {}, self.control and params.boards or FEWEST_BOARDS
  local by_launch = list.grouped(played, function(game) return game.launch end)
  local function is_open()
    local snakes, ladders = shortage.of(boards, "S"), shortage.of(boards, "L")
    return (snakes.open or ladders.open) and not (snakes.proven or ladders.proven)
  end
  for index = 1, MOST_BOARDS do
    if dice.is_spent(self.program, params.games + MOST_GAMES) then
      self.is_cut = shortage.of(boards, "S").boards < FEWEST_BOARDS or is_open()
      break
    end
    local launch = launches[index] or guide.launch(params.games + index)
    local board = self:uncover(launch, Board.of(self.mistakes, self.control and by_launch[launch] or {}))
    local is_wrong = board:is_short() or board:has_surplus()
    -- A board that would fail is played again, to be sure that its games did share it.
    for _ = 1, is_wrong and CONFIRMING_GAMES or 0 do
      self:play(launch, board)
    end
    if board.mixed then return {} end
    boards[#boards + 1] = board
    if is_wrong or #boards >= wanted and #boards % FEWEST_BOARDS == 0 and not is_open() then break end
  end
  return boards
end

---@param program Program
---@param played Game[] Games with the program's own dice.
---@param mistakes Mistakes
---@param control? Control
---@return Survey
function Survey.take(program, played, mistakes, control)
  local self = setmetatable({ program = program, mistakes = mistakes, control = control, games = {} }, Survey)
  local launches, pooled = dice.sound_launches(played), Board.of(mistakes, played)
  self.hold = holds(control)[1]
  self.is_fixed = not self:uncover(launches[#launches], pooled).mixed
  self.boards = { self.is_fixed and pooled or nil }
  self.is_cut = not launches[2]
  for _, hold in ipairs(holds(control)) do
    self.hold = hold
    if not self.boards[1] and not self.is_cut and self:holds_still(launches[1]) then
      self.boards = self:count(launches, played)
    end
  end
  return self
end

return Survey

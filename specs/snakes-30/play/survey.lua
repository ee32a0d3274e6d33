-- Uncovers whole boards, by holding the set-up still and varying the dice.
local Board = require("read.board")
local Game = require("play.game")
local dice = require("play.dice")
local handout = require("handout")
local ordinary = require("play.ordinary")
local shortage = require("read.shortage")

local survey = {}

---@class Survey
---@field boards Board[] each seen as fully as play allows; none, if no board could be held still
---@field fixed boolean every game has the same board
---@field games Game[]

---@alias Hold fun(launch: table, board: Board): table, Steering? another game on the launch's board

local LONGEST_GAME, TRIAL_GAMES, CONFIRMING_GAMES = 60, 6, 16
local FEWEST_BOARDS, MOST_BOARDS, MOST_GAMES = 8, 500, 700
-- Games in a row that show no new square, before the rest count as out of reach.
local PATIENCE = { steered = 4, random = 30 }

---Lands on the nearest square not yet seen, and hurries on when there is none in reach.
---@param control Control
---@param board Board
---@return Steering
local function exploring(control, board)
  return dice.steering(control, function(landing, game)
    local new = handout.visible(landing) and not board.kinds[landing]
    local visits = 0
    for _, turn in ipairs(game.turns) do visits = visits + (turn.landing == landing and 1 or 0) end
    if new and visits == 0 then return 100 - landing end
    return board:leads_to(landing) - 3 * visits + 2 * math.random()
  end)
end

---The ways to keep a board and change the dice, by what each is drawn from.
---@param control Control?
---@return Hold[]
local function holds(control)
  if control then return { function(launch, board) return launch, exploring(control, board) end } end
  return {
    function(launch) return launch, dice.shuffle end,
    function(launch) return { seed = math.random(1 << 30), clock = launch.clock, rand = launch.rand } end,
    function(launch) return { seed = launch.seed, clock = dice.any_clock(), rand = launch.rand } end,
  }
end

---@class Surveyor
---@field program Program
---@field slips Slips
---@field games Game[]
---@field hold Hold
---@field steered boolean
local Surveyor = {}
Surveyor.__index = Surveyor

---@param launch table
---@param board Board
---@return Game
function Surveyor:play(launch, board)
  local held, steering = self.hold(launch, board)
  local game = Game.open(self.program, held):play(LONGEST_GAME, steering):close()
  self.games[#self.games + 1] = game
  board:add(game)
  return game
end

---@return boolean
function Surveyor:spent()
  return ordinary.spent(self.program, params.games + MOST_GAMES)
end

---Whether the hold gives new games on one board.
---@param launch table
---@return boolean
function Surveyor:holds_still(launch)
  local board, seen, different = Board.of(self.slips, {}), {}, 0
  for _ = 1, TRIAL_GAMES do
    local rolls = self:play(launch, board):dice()
    different, seen[rolls] = different + (seen[rolls] and 0 or 1), true
    if board.mixed or self:spent() then return false end
  end
  -- Steered games repeat once the whole board is known, but their dice can be changed at will.
  return self.steered or different > 2
end

---@param launch table
---@param board Board
function Surveyor:uncover(launch, board)
  local idle, patience = 0, self.steered and PATIENCE.steered or PATIENCE.random
  while #board:squares(nil) > 0 and idle < patience and not board.mixed and not self:spent() do
    local unseen = #board:squares(nil)
    local game = self:play(launch, board)
    idle = #board:squares(nil) < unseen and 0 or idle + (game.failed and 2 or 1)
  end
end

---A board that would fail is played again, to be sure that its games did share it.
---@param launch table
---@param board Board
function Surveyor:confirm(launch, board)
  for _ = 1, CONFIRMING_GAMES do
    if not board.mixed and not self:spent() then self:play(launch, board) end
  end
end

---@param boards Board[]
---@return boolean
local function undecided(boards)
  local snakes, ladders = shortage.of(boards, "S"), shortage.of(boards, "L")
  return (snakes.open or ladders.open) and not (snakes.proven or ladders.proven)
end

---Uncovers the boards that are wanted, and more while a shortage is neither proven nor explained.
---@param launches table[]
---@param wanted integer
---@return Board[]
function Surveyor:boards(launches, wanted)
  local boards, confirmed = {}, false
  while #boards < MOST_BOARDS and not self:spent() do
    if #boards >= wanted and #boards % FEWEST_BOARDS == 0 and not undecided(boards) then break end
    local launch = launches[#boards + 1] or dice.launch(#boards + 1)
    local board = Board.of(self.slips, {})
    self:uncover(launch, board)
    if not confirmed and not board:adds_up() then
      confirmed = true
      self:confirm(launch, board)
    end
    if board.mixed then return {} end
    boards[#boards + 1] = board
    if shortage.beyond_doubt(board) then break end
  end
  return boards
end

---@param program Program
---@param games Game[] ordinary games
---@param slips Slips
---@param control Control?
---@return Survey
function survey.take(program, games, slips, control)
  local launches, pooled = ordinary.sound_launches(games), Board.of(slips, games)
  local surveyor = setmetatable({ program = program, slips = slips, games = {}, steered = control ~= nil }, Surveyor)
  local result = { boards = {}, fixed = false, games = surveyor.games }
  if not pooled.mixed then
    surveyor.hold = holds(control)[1]
    surveyor:uncover(launches[#launches], pooled)
    result.fixed = not pooled.mixed
    result.boards[1] = result.fixed and pooled or nil
  end
  for _, hold in ipairs(holds(control)) do
    surveyor.hold = hold
    if #result.boards == 0 and surveyor:holds_still(launches[1]) then
      result.boards = surveyor:boards(launches, control and params.boards or FEWEST_BOARDS)
    end
  end
  return result
end

return survey

-- All that has been learnt of the program, and the games that it was learnt from.
local Aim = require("play.aim")
local Board = require("explain.board")
local Game = require("play.game")
local Record = require("read.record")
local extras = require("explain.extras")
local learn = require("read.learn")
local list = require("referee.list")
local moves = require("explain.moves")
local steer = require("referee.steer")

---@class Program
---@field way GridWay
---@field reading Reading
---@field explanation Explanation
---@field games Game[] Those that came to a move. The survey's are first.
---@field failed Game[] Those that did not.
---@field boards Board[]
---@field aim? Aim Where the dice can be chosen.
---@field stalls integer How many games have hung. Each takes long, so few are risked.
---@field mixes_sentences? boolean It has one sentence for both kinds, or each for the other.
---@field has_strays? boolean Too many moves fit no roll for the others to be trusted.
---@field is_swapped? boolean The question that was taken for the snakes' is the ladders'.
---@field endless? Mark The winner is still taking turns here.
---@field idle? Kind A kind of jump that is drawn, but never taken.
---@field private legend Legend
---@field private launches integer
---@field private habits table<string, table> By wish.
local Program = {}
Program.__index = Program

local SURVEY =
  { { 10, 6, 5 }, { 8, 5, 6 }, { 12, 8, 7 }, { 10, 3, 4 }, { 12, 4, 6 }, { 8, 4, 3 }, { 10, 7, 6 }, { 8, 6, 4 } }
local SURVEY_MOVES, LONGEST_GAME, MOST_KEPT, MOST_STALLS = 220, 110, 150, 2

---@param way Way
---@return Program
function Program.new(way)
  local self = { way = way, games = {}, failed = {}, boards = {}, habits = {}, launches = 0, stalls = 0 }
  self.legend = { lessons = {}, landings = 0 }
  return setmetatable(self, Program)
end

---@param size integer
---@param snakes integer
---@param ladders integer
---@return Wish
function Program.wish(size, snakes, ladders) return { size = size, players = 3, snakes = snakes, ladders = ladders } end

---@param wish Wish
---@param launch? StartOptions That of an earlier game, to have its board again.
---@param risk? string|false
---@return Game
function Program:open(wish, launch, risk)
  self.launches = self.launches + 1
  launch = launch or steer.launch(self.launches)
  local name = table.concat({ wish.size, wish.players, wish.snakes, wish.ladders, wish.bad and self.launches }, " ")
  self.habits[name] = self.habits[name] or {}
  return Game.open(self.way, wish, { launch = launch, reading = self.reading, risk = risk, habits = self.habits[name] })
end

---@param move Move
---@return Account?
function Program:account(move)
  local account = moves.account(move, self.explanation.made)
  for _, jump in ipairs(self.mixes_sentences and account and account.jumps or {}) do
    jump.kind = jump.to and (jump.to < jump.from and "snake" or "ladder") or jump.kind
  end
  return account
end

---@return Move[]
function Program:moves()
  return list.flat(self.games, function(game) return game.record.moves end)
end

---@private
---@return Move[][]
function Program:moves_by_game()
  return list.map(self.games, function(game) return game.record.moves end)
end

---Explains all the moves so far.
function Program:explain()
  extras.excuse(self:moves_by_game())
  self.explanation = moves.explain(self:moves())
end

---@return integer odd How many moves the handout's game does not have.
---@return integer all
function Program:oddness()
  local odd, all = extras.oddities(self:moves_by_game()), self:moves()
  return list.count(all, function(move) return odd[move] == "surely" end), #all
end

---Whether more games like this can be risked.
---@param wish Wish
---@return boolean
function Program:can_play(wish)
  return self.stalls < MOST_STALLS
    or not list.find(
        self.failed,
        function(game) return game.wish.size == wish.size and game.wish.snakes <= wish.snakes end
      )
      and self.stalls < 2 * MOST_STALLS
end

---@param game Game
---@return Board
function Program:board_of(game) return Board.new(game, self.legend) end

---@param board Board
---@param game Game
---@param is_final? boolean
function Program:study(board, game, is_final)
  if is_final then board:read_marks() end
  board:hear(game.record, function(move) return self:account(move) end, is_final)
end

---@param game Game
---@param board? Board Where the game was on a board that is known already.
---@return Board?
function Program:keep(game, board)
  self.stalls = self.stalls + ((game.ending == "hang" or game.ending == "budget") and 1 or 0)
  table.insert(#game.record.moves == 0 and self.failed or #self.games < MOST_KEPT and self.games or {}, game)
  if #game.record.moves == 0 then return nil end
  board = board or self:board_of(game)
  self.boards[#self.boards + 1] = board.game == game and board or nil
  self:study(board, game, true)
  if #self.games == MOST_KEPT and self.games[MOST_KEPT] ~= game then
    game.record.looks, game.record.moves = {}, {}
  end
  return board
end

---Plays a game, and keeps it.
---@param wish Wish
---@param most integer
---@param choose? fun(record: Record, board: Board): Push|false|nil
---@param board? Board To play on it again.
---@return Board?
function Program:play(wish, most, choose, board)
  if not self:can_play(wish) then return nil end
  local game <close> = self:open(wish, board and board.game.launch)
  game:play(1)
  if #game.record.moves > 0 then
    -- A board that is made again is the same only if the launch alone decides it.
    local drawn = self:board_of(game)
    board = board and board:repeats(drawn) ~= false and board or drawn
    game:play(most, choose and function(record)
      self:study(board, game)
      return choose(record, board)
    end)
  end
  return self:keep(game, board)
end

---@param all Move[]
---@return boolean
local function mixes_sentences(all)
  local ways = list.tally(list.map(all, function(move)
    local jump = (moves.account(move, {}) or { jumps = {} }).jumps[1]
    return jump and jump.to and jump.kind .. (jump.to < jump.from and " down" or " up")
  end))
  local down, up = ways["ladder down"] or 0, ways["snake up"] or 0
  return down > 2 and not ways["snake down"]
    or up > 2 and not ways["ladder up"] and (down > 0 or ways["snake down"] ~= nil)
end

---Plays whole games with fair dice, and learns from them how to read the program.
---@param risk? false Nobody pays for a crash.
---@return Program self
function Program:survey(risk)
  local games, seen = {}, 0
  for index, asked in ipairs(SURVEY) do
    if index > 3 and seen >= SURVEY_MOVES or self.stalls >= MOST_STALLS then break end
    local game <close> = self:open(Program.wish(table.unpack(asked)), nil, risk)
    games[index], seen = game, seen + game:explore(LONGEST_GAME).moves
    self.stalls = self.stalls + (game.ending == "hang" and 1 or 0)
  end
  local tapes = list.map(games, function(game) return game.tape end)
  table.sort(tapes, function(a, b) return #a.screens > 20 and #b.screens <= 20 end)
  self.reading, self.stalls = learn.reading(tapes), 0
  for _, game in ipairs(games) do
    game.record = Record.new(self.reading, game.wish.size)
    for _, screen in ipairs(game.tape.screens) do
      game:hear(screen)
    end
    game.record:flush()
    game.tape = nil
  end
  self.games = games
  self:explain()
  self.mixes_sentences, self.games = mixes_sentences(self:moves()), {}
  for _, game in ipairs(games) do
    self:keep(game)
  end
  return self
end

---Uses states of chance again, in other places. They steer the dice if nearly all give the same totals.
function Program:find_aim()
  local aim, made = Aim.new(), self.explanation.made
  aim:learn(self:moves(), made)
  local totals = aim:totals()
  if #totals < 5 then return end
  local function choose(record) return aim:push(totals[#record.moves % #totals + 1]) end
  local board = self:play(Program.wish(12, 2, 2), 13, choose) or self:play(Program.wish(10, 2, 2), 13, choose)
  local pushed = list.filter(board and board.game.record.moves or {}, function(move) return move.push end)
  local steps = list.map(pushed, function(move)
    local step = Aim.open_step(move, made)
    return step and step == move.push.total
  end)
  local agreed = list.count(steps, function(agrees) return agrees end)
  if agreed < 5 or agreed < 0.75 * list.count(pushed, function(move) return Aim.open_step(move, made) end) then
    return
  end
  local starts = list.map(
    pushed,
    function(move) return not move.previous and move.to and move.to - move.push.total or nil end
  )
  self.aim = aim
  self.reading.start = self.reading.start or list.find(starts, function(start) return start == 0 or start == 1 end)
end

return Program

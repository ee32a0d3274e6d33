-- All the games played with one program, and the boards that they were played on.

local Board = require("model.board")
local Legend = require("model.legend")
local Session = require("play.session")
local Steering = require("play.steering")
local habits = require("play.habits")
local model = require("model.game")

---@class Campaign
---@field habits Habits
---@field legend Legend
---@field steering Steering
---@field games Game[] those that started
---@field failed Game[] those that did not
---@field boards Board[]
---@field launches Board[] of plain launches with one wish
---@field seed integer the last one used
---@field hangs integer
---@field rolls integer
local Campaign = {
  -- How many full boards one campaign has room for.
  BOARDS = 29,
}
Campaign.__index = Campaign

local SURVEY = { size = 10, players = 3, snakes = 7, ladders = 6 }
local SETTINGS = 4
local SURVEY_GAMES = 3
local LONGEST_GAME = 160
local SHORT_GAME = 45
local MOST_HANGS = 3
local MOST_VISITS = 7
-- All that is seen is kept until the end, within the memory that a script has.
local MOST_ROLLS = 5800
local RESERVE = 1500
local EVENTS_A_ROLL = 5

---@return Campaign
function Campaign.new()
  return setmetatable({
    habits = habits.new(),
    legend = Legend.new(),
    games = {},
    failed = {},
    boards = {},
    launches = {},
    seed = 0,
    hangs = 0,
    rolls = 0,
  }, Campaign)
end

---@return table launch the options of a run that differs from all before it, even if the program never seeds
function Campaign:fresh_launch()
  self.seed = self.seed + 1
  return { seed = self.seed, rand = math.random(1, 999999999), wide_clock = true }
end

---@param sparing? boolean leave the reserve for later steps
---@return boolean spent more play would only cost time
function Campaign:is_spent(sparing)
  return self.hangs >= MOST_HANGS or self.rolls > MOST_ROLLS + (sparing and 0 or RESERVE)
end

---@param session Session
---@param steering? Steering
---@param most? integer
function Campaign.play_fairly(session, steering, most)
  for _ = 1, most or LONGEST_GAME do
    if not session:roll(steering and steering:push()) then
      return
    end
  end
end

---@param game Game
---@param board? Board the layout that it should have
---@return Board
function Campaign:file(game, board)
  local own = Board.new(game)
  if game.marks then
    own:take_marks(game)
  end
  if not board or board.size ~= own.size or board:same_marks(own) == false then
    board, self.boards[#self.boards + 1] = own, own
  end
  self.games[#self.games + 1] = game
  board:add(game, self.habits, self.legend)
  return board
end

---Plays one game, and reads it.
---@param wish Wish
---@param play fun(session: Session)
---@param board? Board one to play on again
---@return Board? board nil if the game did not start
---@return Game
function Campaign:play(wish, play, board)
  if self.hangs > 0 and not board then
    wish = setmetatable({ snakes = math.min(wish.snakes, 4), ladders = math.min(wish.ladders, 4) }, { __index = wish })
  end
  local launch = board and board.launch or self:fresh_launch()
  local session <close> = Session.start(self.habits, board and board.wish or wish, launch)
  local game, started = session.game, session:set_up()
  if started then
    play(session)
  end
  -- A program may make many moves, or play a whole game, on one input.
  self.rolls = self.rolls + math.max(#game.replies, #game.events // EVENTS_A_ROLL)
  for _, reply in ipairs(game.replies) do
    reply.lines = nil
  end
  self.hangs = self.hangs + ((game.ending == "hang" or game.ending == "flood" or game.ending == "budget") and 1 or 0)
  if not started then
    self.failed[#self.failed + 1] = game
    return nil, game
  end
  model.read(game, self.habits)
  board = self:file(game, board)
  board.launch, board.wish = launch, game.setup.wish
  return board, game
end

---@param wish Wish
---@param whole boolean play it to the end
---@return Board?
function Campaign:fair_game(wish, whole)
  local board, game = self:play(wish, function(session)
    Campaign.play_fairly(session, self.steering, not whole and SHORT_GAME or nil)
  end)
  if board then
    self.steering:learn(game)
  end
  return board
end

---@param seed integer
---@return Game
function Campaign:survey_game(seed)
  local launch = { seed = seed, wide_clock = true }
  local session <close> = Session.start(self.habits, SURVEY, launch)
  session.game.plain, session.game.launch = true, launch
  if session:set_up() then
    local before = session.run:world()
    Campaign.play_fairly(session, nil, seed > 1 and SHORT_GAME or nil)
    self.steering = Steering.new(before, session.run:world())
  end
  return session.game
end

---@param game Game
---@return integer count -1 if the game did not start
local function settings_made(game)
  local count = 0
  for _ in pairs(game.setup.given) do
    count = count + 1
  end
  return game.started and count or -1
end

---@return Game
function Campaign:find_the_way()
  local known, game = self.habits, self:survey_game(1)
  if settings_made(game) < SETTINGS and (game.setup.guessed or game.stuck) then
    known.explores = true
    local explored = self:survey_game(1)
    known.explores = settings_made(explored) > settings_made(game)
    game = known.explores and explored or game
  end
  if game.rolls == 0 and (game.playing or game.drawing) then
    known.pauses_roll = true
    game = self:survey_game(1)
  end
  return game
end

---@param game Game
---@return string squares where its first moves landed
local function opening(game)
  local squares = {}
  for index = 1, math.min(6, #game.moves) do
    squares[index] = tostring(game.moves[index].total or game.moves[index].landing)
  end
  return table.concat(squares, " ")
end

---Plays a few games, to learn the program's ways.
---@return boolean playable
function Campaign:survey()
  local games = {}
  for seed = 1, SURVEY_GAMES do
    local game = seed == 1 and self:find_the_way() or self:survey_game(seed)
    table.insert(game.playing and games or self.failed, game)
    if not game.playing and game.ending ~= "crash" then
      break
    end
  end
  self.seed = SURVEY_GAMES
  if #games == 0 then
    return false
  end
  habits.learn(self.habits, games)
  habits.learn_mistakes(self.habits, games)
  for index, game in ipairs(games) do
    local board = self:file(game)
    self.launches[index], board.launch, board.wish = board, game.launch, SURVEY
  end
  local varied = #games == SURVEY_GAMES
    and opening(games[1]) ~= opening(games[2])
    and opening(games[2]) ~= opening(games[3])
  for _, game in ipairs(games) do
    game.plain = not varied
  end
  return true
end

---Reads all the boards again, now that more is known of the program's mistakes.
function Campaign:reconsider()
  habits.learn_mistakes(self.habits, self.games)
  self.legend = Legend.new()
  for _, board in ipairs(self.boards) do
    local games = board.games
    board.games, board.landed = {}, {}
    for _, game in ipairs(games) do
      board:add(game, self.habits, self.legend)
    end
  end
end

function Campaign:try_steering()
  if self.steering.reach ~= "nothing" then
    local board, game = self:play({ size = 12, players = 3, snakes = 2, ladders = 2 }, function(session)
      self.steering:trial(session)
    end)
    if board then
      self.steering:check_trial(game, self.habits)
    end
    for _, reply in ipairs(self.steering.works and {} or game.replies) do
      reply.push = nil
    end
  end
end

---Sets a game up, and plays only until the grid has been drawn.
---@param wish Wish
---@return Board?
function Campaign:look_at(wish)
  return (
    self:play(wish, function(session)
      if not session.game.drawing then
        Campaign.play_fairly(session, self.steering, 8)
      end
    end)
  )
end

---@param board Board
---@param thorough boolean land on every square, whatever the grid says
---@return integer[] squares those worth landing on next
function Campaign:worth_visiting(board, thorough)
  local layout, squares = board:layout(self.legend), {}
  local marked = self.legend:marks_all("snake") and self.legend:marks_all("ladder")
  if not thorough and (#layout.open > 0 or board:is_complete(layout)) then
    return (marked or #layout.open == 0) and layout.open or self:worth_visiting(board, true)
  end
  for square = 2, board.last - 1 do
    local possible = thorough or not marked or not board.marks or board.marks[square] ~= false
    squares[#squares + 1] = possible and board.landed[square] == nil and square or nil
  end
  return squares
end

---Finds as much of a layout as the program lets us: by the grid, and by playing it again under other dice.
---@param board? Board
---@param thorough? boolean
---@return Board?
function Campaign:explore(board, thorough)
  local before
  for _ = 1, board and (self.steering.works and MOST_VISITS or self.steering.reach == "nothing" and 1 or 3) or 0 do
    local squares = self:worth_visiting(board, thorough or false)
    local left = table.concat(squares, " ")
    if #squares == 0 or (left == before and self.steering.works) or self:is_spent() then
      break
    end
    before = left
    local played = self:play(board.wish, function(session)
      if self.steering.works then
        self.steering:visit(session, board, squares)
      else
        Campaign.play_fairly(session, self.steering)
      end
    end, board)
    if played ~= board then
      return played
    end
  end
  return board
end

return Campaign

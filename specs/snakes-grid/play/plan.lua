-- The games that are played on purpose: to see every jump, to crowd a square, and to finish.
local Aim = require("play.aim")
local Program = require("play.program")
local list = require("referee.list")

local plan = {}

local MOVES_A_BOARD, MOST_REPLAYS, MOST_CHECKED = 60, 4, 4

---Steers whoever is next to a wanted square. One who has none left to reach dawdles.
---@param aim Aim
---@param record Record
---@param wanted table<integer, any>
---@param leads table<integer, integer>
---@return Push|false
local function towards(aim, record, wanted, leads)
  local last = record.size * record.size
  local total = next(wanted) and aim:route(Aim.mover(record), last, wanted, leads)
  local has_hope = total
    or next(wanted)
      and (
        #record.players < 3 and #record.moves < 4
        or list.find(record.players, function(who)
          return record.squares[who] and aim:route(record.squares[who] --[[@as integer]], last, wanted, leads)
        end)
      )
  return has_hope and aim:push(total or aim:totals()[1]) or false
end

---@param program Program
---@param record Record
---@param board Board
---@param wanted fun(board: Board): integer[]
---@return Push|false|nil
local function sweeping(program, record, board, wanted)
  local squares = list.set(wanted(board))
  if not next(squares) then return false end
  if not program.aim then return nil end
  -- The last move has not been studied yet.
  squares[record.moves[#record.moves].to or 0] = nil
  return towards(program.aim, record, squares, board:layout().leads)
end

---@param board Board
---@return boolean
local function has_as_asked(board)
  local snakes, ladders, found = board.game.given.snakes, board.game.given.ladders, board:layout().count
  return snakes and ladders and found.snake == snakes.value and found.ladder == ladders.value or false
end

---Plays a new board until all its jumps are known, by their marks or by landing on them.
---@param program Program
---@param wish Wish
---@param is_thorough boolean Go on when as many jumps as were asked for have been found.
---@return Board?
local function examine(program, wish, is_thorough)
  local board
  local function wanted(on)
    local known = on:layout()
    if not has_as_asked(on) then
      -- One mark may lie over another, so a count that seems wrong is checked on every marked square.
      return list.joined(list.keys(known.open), is_thorough and list.keys(known.covered) or {})
    end
    return (is_thorough or list.find(known.jumps, function(jump) return not jump.to end)) and list.keys(known.open)
      or {}
  end
  local function choose(record, on) return sweeping(program, record, on, wanted) end
  for _ = 1, program.aim and MOST_REPLAYS or 1 do
    local landed = board and #list.keys(board.landed)
    board = program:play(wish, 150, choose, board)
    if not board or not wanted(board)[1] or #list.keys(board.landed) == landed then break end
  end
  return board
end

---Plays a known board again, until a piece has landed on each of these squares.
---@param program Program
---@param board Board
---@param squares integer[]
function plan.visit(program, board, squares)
  local function left()
    return list.filter(squares, function(square) return board.landed[square] == nil end)
  end
  program:play(board.game.wish, 150, function(record, on) return sweeping(program, record, on, left) end, board)
end

---The fullest boards that the handout allows. Small ones have the most conflicts and the least to draw.
---@param program Program
---@param count integer
---@return Board[] launches The first few, which had the same answers.
function plan.boards(program, count)
  local launches, checked, budget, is_fixed = {}, 0, MOVES_A_BOARD * count, false
  for index = 1, math.max(count, 3) do
    local size = index % 10 == 5 and 10 or index % 10 == 8 and 12 or 8
    if not list.find(program.games, function(game) return game.wish.size == size end) then
      size = program.games[1].wish.size
    end
    -- A program that has one board for each set of answers is given other answers.
    local wish = Program.wish(size, size - (is_fixed and index % 4 or 0), size - (is_fixed and index // 4 % 4 or 0))
    wish = program:can_play(wish) and wish or Program.wish(size, 4, 4)
    local games = #program.games
    local board = examine(program, wish, checked < MOST_CHECKED)
    checked = checked + (board and (index < 3 or not has_as_asked(board)) and 1 or 0)
    launches[#launches + 1] = index <= 3 and board or nil
    is_fixed = is_fixed or #launches == 2 and launches[1]:repeats(launches[2]) and true or false
    for _, game in ipairs(list.slice(program.games, games + 1)) do
      budget = budget - #game.record.moves
    end
    if budget < 0 and index >= 3 then break end
  end
  return launches
end

---Boards with few jumps, until one has shown as many as were asked for. Chance alone can find all of a few.
---@param program Program
function plan.sparse_boards(program)
  local exact = 0
  for index = 1, program.aim and 3 or 16 do
    local board = examine(program, Program.wish(8, 1 + index % 2, 3 - index % 2 - (index > 2 and 1 or 0)), index < 3)
    exact = exact + (board and has_as_asked(board) and 1 or 0)
    if exact >= 2 then break end
  end
end

---Two rounds apart show each piece alone. After that, each player follows the one before.
---@param program Program
function plan.crowds(program)
  local aim = program.aim
  for index = 1, aim and 3 or 12 do
    local wish = Program.wish(program.games[1].wish.size, 2, 2)
    wish.players = index % 3 == 0 and 6 or 3
    program:play(wish, aim and 6 * wish.players or 2 * wish.players, aim and function(record, board)
      local from, count, leads = Aim.mover(record), #record.moves, board:layout().leads
      local gap = (record.moves[count].to or 0) - from
      local total = count < wish.players and 3 + count or gap >= 2 and math.min(gap, 11) or gap == 0 and 5 or 2
      return aim:push(leads[from + total] and total ~= gap and total + 1 or total)
    end)
  end
end

---Brings each player to rest a few squares from the finish, and rolls low from there, so that the game lasts.
---@param program Program
---@param size integer
---@param distances integer[] One for each player.
function plan.ending(program, size, distances)
  local aim = program.aim
  -- The ladders of a board that is known shorten the way.
  local known = aim
    and list.find(program.boards, function(board)
      local layout = board:layout()
      local function is_taken(distance) return layout.leads[size * size - distance] end
      local is_full = board.size == size and layout.count.ladder >= size and not next(layout.open)
      return is_full and not list.find({ 3, 4, 5, 6, 7 }, is_taken)
    end)
  program:play(
    known and known.game.wish or Program.wish(size, 1 + #program.games % 2, 3),
    aim and 80 or 120,
    aim
      and function(record, board)
        local last, from, who = record.size * record.size, Aim.mover(record)
        local _, index = list.find(record.players, function(player) return player == who end)
        local goal = last - distances[((index or 1) - 1) % #distances + 1]
        local total = from < goal and aim:route(from, last, { [goal] = true }, board:layout().leads)
        return aim:push(total or math.max(aim:totals()[1], 2) + (last - from > 5 and #record.moves % 2 or 0))
      end,
    known
  )
end

---Walks the first player from near the finish into a snake that leads far back, and rolls on from there.
---@param program Program
function plan.setback(program)
  local aim = program.aim
  for _, board in ipairs(aim and program.boards or {}) do
    local last, known = board.size * board.size, board:layout()
    local snake = list.find(known.jumps, function(jump)
      local is_clear = not known.leads[jump.from - 1] and not known.open[jump.from - 1]
      return is_clear and jump.from >= last - 5 and jump.from < last and (jump.to or last) < last - 16
    end)
    if aim and snake then
      local rolls_after
      program:play(board.game.wish, 90, function(record)
        local from, who = Aim.mover(record)
        if who ~= record.players[1] then return aim:push(3) end
        -- A state that gives two ones gives a one with a single die too.
        rolls_after = rolls_after and rolls_after + 1 or from == snake.from - 1 and 0 or nil
        if rolls_after then return rolls_after < 5 and aim:push(rolls_after == 0 and 2 or 4) end
        return towards(aim, record, { [snake.from - 1] = true }, known.leads)
      end, board)
      if rolls_after then return end
    end
  end
end

---Double sixes: alone, twice running, and after other doubles that come by chance.
---@param program Program
function plan.sixes(program)
  local aim = program.aim
  if not (aim and aim:push(12)) then return end
  for _ = 1, 2 do
    program:play(
      Program.wish(program.games[1].wish.size, 4, 4),
      16,
      function(record)
        return #record.moves % 4 == 1 and aim:push(12)
          or #record.moves == 6 and aim:push(12)
          or aim:push(2 + #record.moves % 3)
      end
    )
  end
end

---Finishes a game, and begins another without leaving the program.
---@param program Program
---@return Board? first Nothing, where no game could be finished.
---@return Board? second Nothing, where no other is offered.
function plan.second_game(program)
  local aim, finished = program.aim, nil
  for _ = 1, 3 do
    local size = list.find(program.games, function(game) return game.wish.size == 8 end) and 8
      or program.games[1].wish.size
    local game <close> = program:open(Program.wish(size, 6, 6))
    game:play(1)
    local first = program:board_of(game)
    game:play(200, aim and function(record)
      program:study(first, game)
      local known = first:layout()
      local push = #record.moves < 40 and #known.jumps < 8 and towards(aim, record, known.open, known.leads)
      return push or towards(aim, record, { [record.size ^ 2] = true }, known.leads) or nil
    end)
    program:study(first, game, true)
    local other, second = game:again(), nil
    if game.is_endless then
      program.endless = game.at
      return nil
    elseif other then
      other:play(1)
      second = #other.record.moves > 0 and program:board_of(other) or nil
    end
    if other and second then
      other:play(60, function(record)
        program:study(second, other)
        if first:repeats(second) ~= nil then return false end
        local known = second:layout()
        local starts = list.map(first:layout().jumps, function(jump) return known.open[jump.from] and jump.from end)
        return aim and towards(aim, record, list.set(starts), known.leads)
      end)
      if first:repeats(second) ~= nil then return first, second end
    end
    finished = finished or game.is_over and first or nil
    if game.ending and not other then break end
  end
  return finished, nil
end

return plan

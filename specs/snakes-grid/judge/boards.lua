-- Tasks 3.2 and 3.3: each game has a new board, of the size and with the numbers that were asked for.
local line = require("read.line")
local list = require("referee.list")
local plan = require("play.plan")
local text = require("referee.text")
local verdict = require("referee.verdict")

local boards = {}

---@param game Game
---@return Mark
local function shown_at(game) return game.record.board and game.record.board.at or game.at end

---@param first Board
---@param second Board
---@param part string
---@param message string
local function judge_repeat(first, second, part, message)
  local same = first:repeats(second)
  if same ~= nil then
    verdict.check(not same, part, { at = shown_at(second.game), earlier = shown_at(first.game) }, message, same)
  end
end

---@param program Program
---@param launches Board[] Of launches at different times, with the same answers.
function boards.judge_new(program, launches)
  for index = 2, #launches do
    local message = "The program was started twice, at different times, and had the same %s both times."
    judge_repeat(launches[index - 1], launches[index], "new-board.launch", message)
  end
  local first, second = plan.second_game(program)
  if first and second then
    local message = "A second game, without leaving the program, had the same %s as the first."
    judge_repeat(first, second, "new-board.second-game", message)
  elseif first and verdict.failed("new-board.launch") then
    verdict.block({ "new-board.second-game" }, "new-board", "The only way to another game is another launch.")
  elseif first then
    verdict.skip("new-board.second-game")
  end
end

---@param game Game
---@return boolean
local function ends_early(game)
  local record = game.record
  local _, farthest = list.best(record.moves, function(move) return move.to or move.last end)
  return game.is_over == true and farthest < record.size * record.size - 12
end

---@param program Program
---@param size integer
---@return string? fault
---@return Mark? at
local function fault_of_size(program, size)
  local function asking(game) return game.wish.size == size end
  local games, refused = list.filter(program.games, asking), list.find(program.failed, asking)
  local game, has_grid = games[1], list.find(program.games, function(one) return one.record.board end)
  if not game then
    return refused and (refused.ending or "exit") == "exit" and "no game began" or nil, refused and refused.at
  end
  local board = game.record.board
  if game.record.size ~= size then
    return ("the grid was %dx%d"):format(game.record.size, game.record.size), shown_at(game)
  end
  if has_grid and not list.find(games, function(one) return one.record.board end) then
    return "no such grid was drawn", game.at
  end
  if board and board.drawing.extra_row then return ("the grid went on past square %d"):format(size * size), board.at end
  local beyond = list.find(games, function(one) return one.record.beyond end)
  if beyond then return ("a player moved on after reaching square %d"):format(size * size), beyond.record.beyond end
  if list.find(games, ends_early) then
    program:play(game.wish, 150)
    local early = list.filter(list.filter(program.games, asking), ends_early)
    if #early > 1 then return ("the game ended with nobody near square %d"):format(size * size), early[1].at end
  end
end

---@param program Program
function boards.judge_size(program)
  local first = program.games[1]
  if
    not verdict.check(
      first.given.size,
      "board-size.asked",
      { at = shown_at(first) },
      "No question sets the size of the board."
    )
  then
    return verdict.block({ "board-size" }, "board-size", "No size can be chosen.")
  end
  for _, size in ipairs({ 8, 10, 12 }) do
    local fault, at = fault_of_size(program, size)
    if fault or list.find(program.games, function(game) return game.wish.size == size end) then
      verdict.check(
        not fault,
        "board-size.size-" .. size,
        { at = at },
        "After asking for %dx%d, %s.",
        size,
        size,
        fault
      )
    end
  end
end

---@alias Count { board: Board, known: Known, asked: table<Kind, integer> }

---Whether a count is a limit that the program has printed: it never goes beyond it, and does go the other way.
---@param count Count
---@param kind Kind
---@param all Count[]
---@return boolean
local function is_stated_limit(count, kind, all)
  local found, way = count.known.count[kind], count.known.count[kind] < count.asked[kind] and 1 or -1
  local function beyond(other)
    return other.board.size == count.board.size and way * (other.known.count[kind] - found) > 0
  end
  return list.find(count.board.game.opening, function(said) return list.has(said.numbers, found) end) ~= nil
    and not list.find(all, beyond)
    and list.find(all, function(other) return other.known.count[kind] ~= found and other.known.unseen == 0 end) ~= nil
end

---@param all Count[]
---@param kind Kind
---@param is_unsure? boolean
local function judge_count(all, kind, is_unsure)
  local part, more, fewer, seeming, exact = "counts." .. kind .. "s", {}, {}, {}, 0
  for _, count in ipairs(all) do
    local known, asked = count.known, count.asked[kind]
    local least, most = known.count[kind], known.count[kind] + known.unseen
    if least == asked then
      exact = exact + 1
    elseif (least > asked or most < asked) and not is_stated_limit(count, kind, all) then
      local hidden = #list.keys(known.covered) - #known.jumps + (known.below and kind == "ladder" and 1 or 0)
      hidden = hidden + list.count(known.jumps, function(jump) return not jump.is_drawn end)
      table.insert(least > asked and more or most + hidden < asked and fewer or seeming, count)
    end
  end
  -- A jump that is lost under another has been charged under `placement`, unless no board is ever full.
  local is_covered = exact > 0
    and list.find(
      { "head-on-top", "foot-on-tail", "shared" },
      function(rule) return verdict.failed("placement." .. rule) end
    )
  local is_short = #fewer > 1 or #fewer + #seeming > math.max(5, 3 * exact)
  local wrong = more[2] and more[1] or is_short and not is_covered and (fewer[1] or seeming[1])
  if not wrong then return exact > 0 and verdict.pass(part) end
  local starts = list.map(wrong.known.jumps, function(jump) return jump.kind == kind and jump.from or nil end)
  local message = ("After asking for %s, the %dx%d board had %s%d%s."):format(
    text.counted(wrong.asked[kind], kind),
    wrong.board.size,
    wrong.board.size,
    wrong.known.unseen > 0 and "at least " or "",
    #starts,
    starts[1] and ", starting on " .. text.listed(starts) or ""
  )
  local report = is_unsure and verdict.doubt or verdict.fail
  report(part, message, { at = shown_at(wrong.board.game) })
end

---Where the total is right and the split is not, a snake leads up and is announced as a ladder, or the reverse.
---@param all Count[]
---@return boolean
local function judge_turned(all)
  local seen = list.filter(all, function(count) return count.known.unseen == 0 end)
  local turned = list.filter(seen, function(count)
    local found, asked = count.known.count, count.asked
    return found.snake + found.ladder == asked.snake + asked.ladder and found.snake ~= asked.snake
  end)
  local is_swap = list.all(turned, function(count) return count.known.count.snake == count.asked.ladder end)
  if #turned < math.max(3, #seen / 4) or is_swap then return false end
  local found, asked = turned[1].known.count, turned[1].asked
  local message =
    "After asking for %d snakes and %d ladders, %d led down and %d up. A snake leads down, and a ladder up."
  message = message:format(asked.snake, asked.ladder, found.snake, found.ladder)
  verdict.fail(
    found.snake < asked.snake and "placement.snakes-down" or "placement.ladders-up",
    message,
    { at = shown_at(turned[1].board.game) }
  )
  return true
end

---@param program Program
function boards.judge_counts(program)
  local given = program.games[1].given
  local is_guess = list.find({ "snakes", "ladders" }, function(role) return given[role] and given[role].is_guess end)
    ~= nil
  ---@param read fun(snakes: integer, ladders: integer, found: table<Kind, integer>): integer, integer
  ---@return Count[]
  local function counts(read)
    return list.map(program.boards, function(board)
      local own, known = board.game.given, board:layout()
      local snakes, ladders =
        read(own.snakes and own.snakes.value or 0, own.ladders and own.ladders.value or 0, known.count)
      return { board = board, known = known, asked = { snake = snakes, ladder = ladders } }
    end)
  end
  -- Questions that were guessed may be the other way round, and one number may be for both kinds together.
  local readings = { counts(function(snakes, ladders) return snakes, ladders end) }
  readings[#readings + 1] = is_guess and counts(function(snakes, ladders) return ladders, snakes end) or nil
  if list.find({ "snakes", "ladders" }, function(role) return given[role] and given[role].is_shared end) then
    readings[#readings + 1] = counts(function(both, _, found) return found.snake, both - found.snake end)
  end
  local all = list.best(readings, function(reading)
    return list.count(reading, function(count) return count.known.count.ladder == count.asked.ladder end)
  end) --[[@as Count[] ]]
  program.is_swapped = is_guess and all == readings[2]
  local is_turned = given.snakes and given.ladders and judge_turned(all)
  for _, kind in ipairs(line.KINDS) do
    local part, at = "counts." .. kind .. "s", { at = shown_at(program.games[1]) }
    if not given[kind .. "s"] then
      verdict.fail(part, ("The game began with no question about the number of %ss."):format(kind), at)
    elseif is_turned then
      verdict.pass(part)
    elseif not program.idle or list.find(all, function(count) return count.known.count[kind] > 0 end) then
      judge_count(all, kind, program.way.is_unsure)
    end
  end
end

return boards

-- Tasks 3.2 and 3.3: each game has a new board, of the size that was asked for.
local list = require("referee.list")
local verdict = require("referee.verdict")

local boards = {}

---@param first Board
---@param second Board
---@param part string
---@param message string
local function judge_repeat(first, second, part, message)
  local same = first:repeats(second)
  if same ~= nil then
    verdict.check(not same, part, { at = second.game:shown(), earlier = first.game:shown() }, message, same)
  end
end

---@param launches Board[] Of launches at different times, with the same answers.
---@param first? Board Of a game that was finished.
---@param second? Board Of the next in the same launch.
function boards.judge_new(launches, first, second)
  for index = 2, #launches do
    local message = "The program was started twice, at different times, and had the same %s both times."
    judge_repeat(launches[index - 1], launches[index], "new-board.launch", message)
  end
  if first and second then
    local message = "A second game, without leaving the program, had the same %s as the first."
    judge_repeat(first, second, "new-board.second-game", message)
  elseif first and verdict.failed("new-board.launch") then
    verdict.block({ "new-board.second-game" }, "new-board", "The only way to another game is another launch.")
  elseif first then
    verdict.skip("new-board.second-game")
  end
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
    return ("the grid was %dx%d"):format(game.record.size, game.record.size), game:shown()
  end
  if has_grid and not list.find(games, function(one) return one.record.board end) then
    return "no such grid was drawn", game.at
  end
  if board and board.drawing.extra_row then return ("the grid went on past square %d"):format(size * size), board.at end
end

---@param program Program
function boards.judge_size(program)
  local first = program.games[1]
  local message = "No question sets the size of the board."
  if not verdict.check(first.given.size, "board-size.asked", { at = first:shown() }, message) then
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

return boards

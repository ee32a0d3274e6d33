-- Task 3.3: the board has the size that was asked for, on the screen and in play.

local words = require("judge.words")

local size = {}

size.OFFERED = { 8, 10, 12 }

---@param game Game
---@return string? fault if the game does not end at the last square of its grid
---@return Move? move
function size.wrong_finish(game)
  local final, farthest, known = game.moves[#game.moves], 0, true
  for _, move in ipairs(game.moves) do
    farthest, known = math.max(farthest, move.to or 0, move.landing or 0), known and (move.to ~= nil or move == final)
  end
  if final and final.from and final.from >= game.last and final.to and final.to > final.from then
    return ("%s went on from square %d to square %d"):format(words.player(final), final.from, final.to), final
  elseif final and final.wins and game.won_at and known and final.to and farthest < game.last - 12 then
    return ("the game was won with nobody past square %d"):format(farthest), final
  end
end

---@param game Game
local function judge_game(game)
  local wished, setup = game.setup.wish.size, game.setup
  local part, at =
    "board-size.size-" .. wished, (game.drawings[1] and game.drawings[1].reply or game.replies[#game.replies]).mark
  local fault, move = size.wrong_finish(game)
  local final = game.moves[#game.moves]
  if not setup.given.size then
    local message = "The game began with no question about the size of the board."
    if setup.guessed then
      return unjudged("board-size", message, { at = at })
    end
    skip("board-size")
    return fail("board-size.asked", message, { at = at })
  end
  pass("board-size.asked")
  if setup.given.size ~= wished and game.size ~= wished then
    fail(part, ("The program would not make a board of %s."):format(words.size(wished)), { at = at })
  elseif game.size ~= wished then
    fail(part, ("After asking for %s, the grid was %s."):format(words.size(wished), words.size(game.size)), { at = at })
  elseif game.drawing and game.drawing.extra_row then
    fail(part, ("The %s grid has too many rows: it goes on past square %d."):format(words.size(wished), game.last), {
      at = at,
      kind = "rows",
    })
  elseif fault then
    fail(
      part,
      ("The %s board ends on square %d, but %s."):format(words.size(wished), game.last, fault),
      { at = move.ended.mark, kind = "finish" }
    )
  elseif game.drawing or (final and final.wins and final.to == game.last) then
    pass(part)
  end
end

---@param games Game[]
function size.judge(games)
  for _, game in ipairs(games) do
    judge_game(game)
  end
end

return size

-- Tells a program that has been misread from one that is wrong.

local legibility = {}

local MOST_ODD, MOST_REPEATS, FEWEST_MOVES = 0.15, 0.25, 40

---One mistake spoils either the moves or the turns. Where both make no sense, rolls went to the wrong players.
---@param games Game[]
---@return Move? misread an example, if what was read cannot be believed
function legibility.doubt(games)
  local moves, odd, repeats, example = 0, 0, 0, nil
  for _, game in ipairs(games) do
    for index = 2, #game.players > 1 and #game.moves or 0 do
      local before, move = game.moves[index - 1], game.moves[index]
      moves, odd = moves + 1, odd + (move.odd and 1 or 0)
      repeats = repeats + (move.player and move.player == before.player and 1 or 0)
      example = example or (move.odd and move) or nil
    end
  end
  return moves >= FEWEST_MOVES and odd > MOST_ODD * moves and repeats > MOST_REPEATS * moves and example or nil
end

return legibility

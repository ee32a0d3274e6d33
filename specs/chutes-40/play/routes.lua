-- Games for power mode that reach every square, chute, ladder, collision and ending on purpose. Each is
-- short and tests one thing, so that a finding is short too and one fault cannot hide another.

local assignment = require("assignment")

local M = {}

--- Piece a wins on ordinary squares with no 6, no backward roll and nothing in its way.
---@type Route
M.PLAIN_WIN = { players = 2, a = { 1, 5, 10, 15, 20, 25, 29, 34, 39 }, b = { 0, 2, 7, 8, 9, 13, 14, 16 } }

---@type Route[]
M.ALL = {
  -- Each chute and ladder, and a step off its end.
  { players = 2, a = { 3, 18 } },
  { players = 2, a = { 11, 5 } },
  { players = 2, a = { 12, 31 } },
  { players = 2, a = { 26, 37 } },
  { players = 2, a = { 27, 10 } },
  { players = 2, a = { 36, 20 } },
  -- The same from behind, and every backward roll.
  { players = 2, a = { 9, 3, 11, 15, 12, 27 } },
  { players = 2, a = { 29, 26, 37, 36 } },
  { players = 2, a = { 23, 22, 20, 17, 13, 8, 2, 0 }, b = { 34, 33, 31, 28, 24, 19, 13 } },

  -- Collisions: from off the board, on square 0, and backwards.
  { players = 2, a = { 1, 5, 5, 9, 7 }, b = { 1, 2, 5, 7, 8 } },
  { players = 2, a = { 0, 1 }, b = { 0, 2 } },
  -- Every piece lands on every other.
  {
    players = 4,
    a = { 0, 1, 2, 5, 9, 10 },
    b = { 1, 2, 5, 0, 7, 9 },
    c = { 2, 5, 0, 1, 8, 9 },
    d = { 5, 0, 1, 2, 6, 9 },
  },
  { players = 3, a = { 1, 5, 7 }, b = { 2, 4, 8 }, c = { 4, 5, 7 } },
  -- The other piece is at the end of a chute, of a ladder, and of a chute again.
  { players = 2, a = { 1, 5, 3, 7 }, b = { 3, 18 } },
  { players = 2, a = { 1, 2, 3, 5 }, b = { 0, 3, 18 } },
  { players = 2, a = { 5, 8, 11, 9 }, b = { 1, 4, 7 } },
  { players = 3, a = { 5, 9, 10, 12, 13 }, b = { 4, 8, 12, 31 }, c = { 2, 7, 12, 12 } },

  -- Rolls past the end, by one and by five, and a win for each piece.
  { players = 2, a = { 34, 40, 38, 40, 44, 39 } },
  { players = 2, b = { 33, 39 } },
  { players = 3, c = { 12, 35, 41, 39 } },
  { players = 4, d = { 3, 26, 40, 37, 39 }, b = { 5, 11 }, c = { 12, 36 } },
}

--- Piece a stops on every square that is not the start of a jump, with b on its heels.
local tour = { players = 2, a = {}, b = {} }
for square = 0, assignment.LAST - 1 do
  if not assignment.JUMP_AT[square] then
    table.insert(tour.a, square)
    table.insert(tour.b, square)
  end
end
table.remove(tour.a, 1)
table.remove(tour.b)
table.insert(M.ALL, tour)

--- Piece a takes one chute and two ladders from the same squares, lap after lap, on forward rolls.
---@param laps integer
---@return Route
function M.laps(laps)
  local route = { players = 2, a = {}, b = {} }
  for _ = 1, laps do
    table.move({ 12, 36, 25, 27 }, 1, 4, #route.a + 1, route.a)
    table.move({ 8, 11 }, 1, 2, #route.b + 1, route.b)
    table.move({ 8, 11 }, 1, 2, #route.b + 1, route.b)
  end
  return route
end

return M

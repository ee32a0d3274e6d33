-- Phrases that findings share.

local assignment = require("assignment")

local M = {}

--- "on square 8", or "off the board".
---@param square integer
---@return string
function M.place(square)
  return square == assignment.OFF_BOARD and "off the board" or "on square " .. square
end

--- "square 11 (row 1, column 3)", as the handout names squares.
---@param square integer
---@return string
function M.square(square)
  return ("square %d (row %d, column %d)"):format(square, square // assignment.COLUMNS, square % assignment.COLUMNS)
end

--- "Player a was on square 8 and rolled 3"
---@param turn Turn
---@return string
function M.roll(turn)
  local rolled = turn.roll and "rolled " .. turn.roll or "rolled"
  return ("Player %s was %s and %s"):format(turn.piece, M.place(turn.from), rolled)
end

--- What came of a turn: "it stayed on square 8".
---@param turn Turn
---@return string
function M.result(turn)
  if turn.ended then
    return "the game ended"
  elseif turn.refused then
    return "the program asked for another roll"
  elseif not turn.to then
    return "it is nowhere on the next board"
  end
  return (turn.to == turn.from and "it stayed " or "the next board shows it ") .. M.place(turn.to)
end

return M

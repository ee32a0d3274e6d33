-- Phrases that findings share.
local assignment = require("assignment")

local words = {}

---Whether a word or a letter stands by itself in these lines, in either case. The d of "you'd" does not.
---@param lines string[]
---@param word string
---@return boolean
function words.has(lines, word)
  local said = table.concat(lines, " "):lower():gsub("’", "'"):gsub("(%w)'%a+", "%1")
  return said:find("%f[%w]" .. word:lower() .. "%f[%W]") ~= nil
end

---@param square integer
---@return string # "on square 8", or "off the board".
function words.place(square) return square == assignment.OFF_BOARD and "off the board" or "on square " .. square end

---@param square integer
---@return string # "square 11 (row 1, column 3)".
function words.square(square)
  return ("square %d (row %d, column %d)"):format(square, square // assignment.COLUMNS, square % assignment.COLUMNS)
end

---@param turn Turn
---@return string # "Player a was on square 8 and rolled 3".
function words.roll(turn)
  return ("Player %s was %s and rolled%s"):format(
    turn.piece,
    words.place(turn.from),
    turn.roll and " " .. turn.roll or ""
  )
end

---@param turn Turn
---@return string # What came of it: "it stayed on square 8".
function words.result(turn)
  if turn.ended then return "the game ended" end
  if turn.refused then return "the program asked for another roll" end
  if turn.shoved and turn.to == turn.from then return ("piece %s left its square"):format(turn.shoved.piece) end
  if not turn.to then return turn.vanished and "it is nowhere on the next board" or "it later turned up elsewhere" end
  return (turn.to == turn.from and "it stayed " or "the next board shows it ") .. words.place(turn.to)
end

return words

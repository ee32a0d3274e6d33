-- Findings, and the phrases that they share.
local assignment = require("assignment")
local verdict = require("referee.verdict")

local say = {}

---Passes a part, or fails it at a screen. Findings from one template count as one mistake.
---@param holds any
---@param part string
---@param screen Screen
---@param template string
---@param ... any
---@return boolean held
function say.check(holds, part, screen, template, ...)
  return verdict.check(holds, part, { at = screen.mark, kind = template }, template, ...)
end

---@param part string
---@param screen Screen
---@param template string
---@param ... any
function say.fail(part, screen, template, ...) say.check(false, part, screen, template, ...) end

---@param square integer
---@return string # "on square 8", or "off the board".
function say.place(square) return square == assignment.OFF_BOARD and "off the board" or "on square " .. square end

---@param square integer
---@return string # "square 11 (row 1, column 3)".
function say.square(square)
  return ("square %d (row %d, column %d)"):format(square, square // assignment.COLUMNS, square % assignment.COLUMNS)
end

---@param turn Turn
---@return string # "Player a was on square 8 and rolled 3".
function say.roll(turn)
  return ("Player %s was %s and rolled%s"):format(
    turn.piece,
    say.place(turn.from),
    turn.roll and " " .. turn.roll or ""
  )
end

---@param turn Turn
---@return string # What came of it: "it stayed on square 8".
function say.result(turn)
  if turn.ended then return "the game ended" end
  if turn.refused then return "the program asked for another roll" end
  if turn.shoved and turn.to == turn.from then return ("piece %s left its square"):format(turn.shoved.piece) end
  if not turn.to then return turn.vanished and "it is nowhere on the next board" or "it later turned up elsewhere" end
  return (turn.to == turn.from and "it stayed " or "the next board shows it ") .. say.place(turn.to)
end

return say

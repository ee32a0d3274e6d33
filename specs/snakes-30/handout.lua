-- The handout's numbers, texts and rule of movement.
local handout = { FIRST = 1, LAST = 30, JUMP = 3, EACH_KIND = 3, FACES = 6 }

-- From here, a six and a ladder can win.
handout.WITHIN_REACH = handout.LAST - handout.FACES - handout.JUMP

handout.texts = {
  menu = "Press C to continue next turn, or E to end the game:",
  invalid = "Invalid option, please press C to continue next turn or E to end the game",
  over = "-- GAME OVER --",
  limit = "The maximum number of turns has been reached...",
  winner = "Player {} is the winner!!!",
  thanks = "Thanks for playing!!!",
}

handout.jumps = { N = 0, S = -handout.JUMP, L = handout.JUMP }
handout.names = { N = "normal square", S = "snake", L = "ladder" }

---The square where a turn must end.
---@param landing integer The square that the die leads to.
---@param kind string N, S or L.
---@return integer
function handout.destination(landing, kind)
  return math.max(handout.FIRST, math.min(handout.LAST, landing + handout.jumps[kind]))
end

---Whether a square's type shows in play. Nobody lands on the first, and the last one wins.
---@param square integer
---@return boolean
function handout.visible(square) return square > handout.FIRST and square < handout.LAST end

return handout

-- Phrases that several findings use.

local words = {}

---@param move Move
---@return string
function words.player(move)
  return move.player or "The player"
end

---@param move Move
---@return string such as "rolled 3 and 4", or "moved 7 squares" where no dice were printed
function words.roll(move)
  if #move.faces == 2 then
    return ("rolled %d and %d"):format(move.faces[1], move.faces[2])
  elseif move.total then
    return ("rolled %d"):format(move.total)
  end
  return move.landing == move.from and "did not move"
    or ("went from square %d to square %d"):format(move.from, move.landing)
end

---@param count integer
---@param noun string
---@return string
function words.count(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

---@param size integer
---@return string
function words.size(size)
  return ("%dx%d"):format(size, size)
end

---@param move Move
---@param kind? string
---@return table details that show the move, and the same player's move before it
function words.details(move, kind)
  return { at = move.ended.mark, earlier = move.previous and move.previous.ended.mark, kind = kind }
end

return words

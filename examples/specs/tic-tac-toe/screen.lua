-- Reads marks and boards. It plays nothing, so it is tested on stored screens.
local layout = require("referee.layout")
local list = require("referee.list")
local text = require("referee.text")

local screen = { MARKS = { "X", "O", "x", "o" } }

---How many marks there are that are no part of a word. It needs no knowledge of the board's layout.
---@param reply { lines: string[] }
---@return integer
function screen.marks(reply)
  local words = list.flat(reply.lines, text.words)
  return #table.concat(list.filter(words, function(word) return word:find("^[XOxo]+$") end))
end

---The fullest board, as nine of `X`, `O` and `.`. An empty one beside it is a key to the squares, or the next game's.
---@param learnt Layout
---@param lines string[]
---@return string?
function screen.board(learnt, lines)
  local boards = list.map(layout.read(learnt, lines, screen.MARKS), function(cells)
    return table.concat(list.map(list.range(1, 9), function(square) return (cells[square] or ""):match(".") or "." end))
  end)
  local fullest = list.best(boards, function(board) return #board:gsub("%.", "") end)
  return fullest and fullest:upper()
end

---What the lines say in words that none of the usual ones does.
---@param lines string[]
---@param usual string[]
---@return string
function screen.news(lines, usual)
  local known = list.set(list.map(usual, text.shape))
  local function is_news(line)
    return not known[text.shape(line)] and #table.concat(text.words(line)) > screen.marks({ lines = { line } })
  end
  return table.concat(list.filter(lines, is_news), " ")
end

return screen

-- Reads boards and messages. It plays nothing, so it is tested on stored screens.
local grid = require("referee.grid")
local list = require("referee.list")

local screen = {}

---@param cell string
---@return boolean
local function is_cell(cell) return (utf8.len(cell) or 2) <= 1 or not cell:find("%w") end

---The fullest board, as nine of `X`, `O` and `.`. An empty one beside it is a key to the squares, or the next game's.
---@param lines string[]
---@return string?
function screen.board(lines)
  local boards = list.map(grid.all(lines, 3, 3, is_cell), function(cells)
    return table.concat(list.map(cells, function(cell) return cell:upper():match("^[XO]$") or "." end))
  end)
  return (list.best(boards, function(board) return #board:gsub("%.", "") end))
end

---The lines that have words.
---@param lines string[]
---@return string[]
function screen.messages(lines)
  return list.filter(lines, function(line) return line:gsub("\226[\148\149].", ""):find("[%a\128-\255][%a\128-\255]") end)
end

return screen

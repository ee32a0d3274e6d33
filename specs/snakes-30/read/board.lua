-- What games have shown of one board.
local handout = require("handout")

---@class Board
---@field slips Slips
---@field kinds table<integer, string> by square
---@field turns table<integer, Turn> the turn that first showed each square
---@field games Game[]
---@field mixed boolean two games disagree, so this is not one board
local Board = {}
Board.__index = Board

---@param slips Slips
---@param games Game[]
---@return Board
function Board.of(slips, games)
  local self = setmetatable({ slips = slips, kinds = {}, turns = {}, games = {}, mixed = false }, Board)
  for _, game in ipairs(games) do self:add(game) end
  return self
end

---Only a game's first visit to a square counts: a change within a game is a fault of its own.
---@param game Game
function Board:add(game)
  self.games[#self.games + 1] = game
  local visited = {}
  for _, turn in ipairs(game.turns) do
    local square, kind = self.slips:sighting(turn)
    if square and not visited[square] and (handout.visible(square) or square == handout.LAST and kind ~= "N") then
      visited[square] = true
      if not self.kinds[square] then
        self.kinds[square], self.turns[square] = kind, turn
      elseif self.kinds[square] ~= kind and handout.visible(square) then
        self.mixed = true
      end
    end
  end
end

---@param kind string? none, for the squares that no turn has landed on
---@return integer[] squares without the first and the last
function Board:squares(kind)
  local squares = {}
  for square = handout.FIRST + 1, handout.LAST - 1 do
    if self.kinds[square] == kind then squares[#squares + 1] = square end
  end
  return squares
end

---How many of a kind have yet to be seen. One that showed on the last square counts.
---@param kind string
---@return integer
function Board:lacks(kind)
  return math.max(0, handout.EACH_KIND - #self:squares(kind) - (self.kinds[handout.LAST] == kind and 1 or 0))
end

---Whether exactly three snakes and three ladders have been seen.
---@return boolean
function Board:adds_up()
  return self:lacks("S") + self:lacks("L") == 0
    and math.max(#self:squares("S"), #self:squares("L")) <= handout.EACH_KIND
end

---Where this program puts a player who lands on a square. One not seen yet is taken to be normal.
---@param landing integer
---@return integer
function Board:leads_to(landing)
  local turn = self.turns[landing]
  if turn and turn.landing == landing then return math.max(turn.to, handout.FIRST) end
  return handout.destination(landing, self.kinds[landing] or "N")
end

return Board

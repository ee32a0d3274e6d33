-- What games have shown of one board.
local handout = require("handout")

---@class Board
---@field mistakes Mistakes
---@field kinds table<integer, string> By square.
---@field turns table<integer, Turn> The turn that first showed each square.
---@field games Game[]
---@field mixed? boolean Two games disagree, so this is not one board.
local Board = {}
Board.__index = Board

---@param mistakes Mistakes
---@param games Game[]
---@return Board
function Board.of(mistakes, games)
  local self = setmetatable({ mistakes = mistakes, kinds = {}, turns = {}, games = {} }, Board)
  for _, game in ipairs(games) do
    self:add(game)
  end
  return self
end

---Only a game's first visit to a square counts: a change within a game is a fault of its own.
---@param game Game
function Board:add(game)
  self.games[#self.games + 1] = game
  local visited = {}
  for _, turn in ipairs(game.turns) do
    local square, kind = self.mistakes:sighting(turn)
    if square and not visited[square] then
      visited[square] = true
      self.mixed = self.mixed or handout.visible(square) and (self.kinds[square] or kind) ~= kind
      self.kinds[square], self.turns[square] = self.kinds[square] or kind, self.turns[square] or turn
    end
    if turn.to >= handout.LAST then break end
  end
end

---@param kind? string Left out, for the squares that no turn has landed on.
---@return integer[] squares From 2 to 29.
function Board:squares(kind)
  local squares = {}
  for square = handout.FIRST + 1, handout.LAST - 1 do
    squares[#squares + 1] = self.kinds[square] == kind and square or nil
  end
  return squares
end

---How many of a kind have yet to be seen. One that showed on the first or the last square counts.
---@param kind string
---@return integer
function Board:lacks(kind)
  local at_ends = (self.kinds[handout.FIRST] == kind and 1 or 0) + (self.kinds[handout.LAST] == kind and 1 or 0)
  return math.max(0, handout.EACH_KIND - #self:squares(kind) - at_ends)
end

---Whether more is missing than squares 1 and 30 and the unseen ones could hold.
---@return boolean
function Board:is_short() return self:lacks("S") + self:lacks("L") > 2 + #self:squares(nil) end

---@return boolean
function Board:has_surplus() return math.max(#self:squares("S"), #self:squares("L")) > handout.EACH_KIND end

---Where this program puts a player who lands on a square. One not seen yet is taken to be normal.
---@param landing integer
---@return integer
function Board:leads_to(landing)
  local turn = self.turns[landing]
  if turn and turn.landing == landing and landing < handout.LAST then return math.max(turn.to, handout.FIRST) end
  return landing >= handout.LAST and handout.LAST or handout.destination(landing, self.kinds[landing] or "N")
end

return Board

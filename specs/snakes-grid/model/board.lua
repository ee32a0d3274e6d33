-- One layout of snakes and ladders, pooled from the sentences, the grid and any printed list.

---@class Jump
---@field kind "snake"|"ladder"
---@field from integer
---@field to? integer
---@field at userdata the turn or drawing that shows it
---@field source "play"|"grid"|"list"

---@class Board
---@field size integer
---@field last integer
---@field games Game[] all played on this layout
---@field asked { snake?: integer, ladder?: integer }
---@field one_number? boolean
---@field marks? table<integer, string|false>
---@field squares_marked table<string, integer[]>
---@field drawn_at? userdata
---@field listed { snake: Jump[], ladder: Jump[] }
---@field launch? table the options of `start` that give it
---@field wish? Wish
---@field landed table<integer, Jump|false> what landing on each square did
local Board = {}
Board.__index = Board

Board.KINDS = { "snake", "ladder" }

---@param game Game
---@return Board
function Board.new(game)
  local given = game.setup.given
  return setmetatable({
    size = game.size,
    last = game.last,
    games = {},
    asked = { snake = given.snakes, ladder = given.ladders },
    one_number = game.setup.one_number,
    squares_marked = {},
    listed = { snake = {}, ladder = {} },
    landed = {},
  }, Board)
end

---@param game Game
function Board:take_marks(game)
  self.marks, self.drawn_at = self.marks or {}, self.drawn_at or game.drawings[1].reply.mark
  for square = 1, self.last do
    local mark = game.marks[square]
    if self.marks[square] == nil and mark ~= nil then
      self.marks[square] = mark
      if mark then
        self.squares_marked[mark] = self.squares_marked[mark] or {}
        table.insert(self.squares_marked[mark], square)
      end
    end
  end
end

---@param game Game
function Board:take_list(game)
  local first
  for _, event in ipairs(game.events) do
    if event.type == "list" and event.reply == (first or event.reply) then
      first = event.reply
      for _, pair in ipairs(event.jumps) do
        local list, repeated = self.listed[event.kind], false
        for _, jump in ipairs(list) do
          repeated = repeated or (jump.from == pair[1] and jump.to == pair[2])
        end
        list[#list + 1] = not repeated
            and { kind = event.kind, from = pair[1], to = pair[2], at = first.mark, source = "list" }
          or nil
      end
    end
  end
end

---The jumps that a move took, with the squares that the piece really had.
---@param move Move
---@param habits Habits
---@return Jump[]
local function jumps_of(move, habits)
  local jumps, from = {}, move.landing
  if #move.sentences == 0 then
    local kind = from and move.odd and move.to and (move.to < from and "snake" or "ladder")
    jumps[1] = kind and habits.unannounced[kind] and { kind = kind, from = from, to = move.to } or nil
  elseif habits.strays and move.odd then
    -- The piece does not move by the dice, so only the sentence can say where it landed.
    jumps[1] = move.sentences[1].from and { kind = move.sentences[1].kind, from = move.sentences[1].from, to = move.to }
  elseif
    move.from and (move.witnessed or (not move.odd and not habits.misquotes) or (move.total and not habits.strays))
  then
    for index, sentence in ipairs(move.sentences) do
      local to = sentence.to
      if index == #move.sentences then
        -- A piece that never left the start still tells where the jump should lead.
        to = move.to ~= from and (move.to or (not habits.misquotes and to))
          or (move.to == from and not habits.misquotes and to)
          or nil
      end
      local kind = habits.one_sentence and from and to and (to < from and "snake" or "ladder") or sentence.kind
      jumps[#jumps + 1], from = from and { kind = kind, from = from, to = to }, to
    end
  end
  return jumps
end

---@param game Game
---@param habits Habits
---@param legend Legend
function Board:add(game, habits, legend)
  self.games[#self.games + 1] = game
  if game.marks then
    self:take_marks(game)
  end
  if #self.listed.snake + #self.listed.ladder == 0 then
    self:take_list(game)
  end
  for _, move in ipairs(game.moves) do
    for _, jump in ipairs(jumps_of(move, habits)) do
      if not self.landed[jump.from] and jump.from >= 1 and jump.from <= self.last then
        jump.at, jump.source, self.landed[jump.from] = move.ended.mark, "play", jump
        legend:learn(self, jump.from, jump)
      end
    end
    -- A piece that bounces back need not take the jump that it lands on.
    local square, roll = move.landing, move.total or (move.reply.push and move.reply.push.total)
    local direct = square
      and move.from
      and square > move.from
      and (square < self.last - 11 or square - move.from == roll)
    local sure = move.total or not (habits.unannounced.snake or habits.unannounced.ladder)
    if
      direct
      and sure
      and square < self.last
      and square == move.to
      and #move.sentences == 0
      and self.landed[square] == nil
    then
      self.landed[square] = false
      legend:learn(self, square, false)
    end
  end
end

---@class Layout
---@field jumps Jump[]
---@field least { snake: integer, ladder: integer } how many there are for certain
---@field most { snake: integer, ladder: integer } how many there could be
---@field whole integer how many have both ends known
---@field open integer[] marked squares that may be starts with an unknown end
---@field unvisited integer[] all other squares that nobody has landed on

---@param square integer
---@param legend Legend
---@return Jump?
function Board:read_mark(square, legend)
  local mark = self.marks and self.marks[square]
  local kind = mark and self.landed[square] == nil and legend:meaning(mark)
  if kind and kind ~= "none" then
    return { kind = kind, from = square, to = legend:destination(self, square), at = self.drawn_at, source = "grid" }
  end
end

---@param square integer one that nobody has landed on, and whose mark is no start's
---@param kind string
---@param legend Legend
---@return boolean
function Board:could_start(square, kind, legend)
  local mark = self.marks and self.marks[square]
  if mark == nil or not legend:marks_all(kind) then
    return true
  end
  -- One snake may end on another's head, and cover its mark.
  return mark and (legend:meaning(mark) == nil or legend:ends(mark, kind))
end

---@param legend Legend
---@return Layout
function Board:layout(legend)
  local layout = {
    jumps = {},
    least = { snake = 0, ladder = 0 },
    most = { snake = 0, ladder = 0 },
    whole = 0,
    open = {},
    unvisited = {},
  }
  ---@param jump Jump
  local function add(jump)
    layout.jumps[#layout.jumps + 1], layout.whole = jump, layout.whole + (jump.to and 1 or 0)
    layout.least[jump.kind], layout.most[jump.kind] = layout.least[jump.kind] + 1, layout.most[jump.kind] + 1
  end
  local listed = legend:trusts_lists() and #self.listed.snake > 0 and #self.listed.ladder > 0
  for _, kind in ipairs(listed and Board.KINDS or {}) do
    for _, jump in ipairs(self.listed[kind]) do
      local played = self.landed[jump.from]
      add(played and played.to == jump.to and played or jump)
    end
  end
  for square = 1, listed and 0 or self.last do
    local jump, mark = self.landed[square] or self:read_mark(square, legend), self.marks and self.marks[square]
    if jump then
      add(jump)
    end
    if self.landed[square] == nil and not (jump and jump.to) then
      table.insert(mark and legend:meaning(mark) ~= "none" and layout.open or layout.unvisited, square)
      for _, kind in ipairs(jump and {} or Board.KINDS) do
        layout.most[kind] = layout.most[kind] + (self:could_start(square, kind, legend) and 1 or 0)
      end
    end
  end
  return layout
end

---@return integer count how many jumps were asked for, or about as many as a board may have
function Board:expected()
  return self.asked.snake and self.asked.ladder and self.asked.snake + self.asked.ladder or self.size
end

---@param layout Layout
---@return boolean
function Board:is_complete(layout)
  return layout.whole >= self:expected()
    or (self.one_number and layout.whole == self.asked.snake and #layout.open == 0)
    or false
end

---@param other Board
---@return boolean? same nil if too little is known of both
function Board:same_marks(other)
  if not (self.marks and other.marks) then
    return nil
  end
  local shared = 0
  for square = 2, self.last do
    local mine, theirs = self.marks[square], other.marks[square]
    if mine ~= nil and theirs ~= nil and mine ~= theirs then
      return false
    end
    shared = shared + (mine and theirs and 1 or 0)
  end
  return shared >= 3 or nil
end

return Board

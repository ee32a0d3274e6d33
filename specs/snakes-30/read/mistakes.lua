-- Holds the moves against the handout's, and against those of programs with a few named mistakes.
local explain = require("referee.explain")
local handout = require("handout")
local list = require("referee.list")

---@class Mistakes
---@field understood boolean The moves are explained. Otherwise they were misread, and nothing may be charged.
---@field witnesses table<string, Turn[]> By mistake, the turns that show it. `slip` has those that have no name.
---@field made table<string, true> The mistakes in counting that touch so many turns that the jumps have them too.
---@field offset integer How far a program that miscounts is off.
---@field typed "landing"|"from"|"moved" The square whose type a turn shows.
local Mistakes = {}
Mistakes.__index = Mistakes

local destination, LAST = handout.destination, handout.LAST
local RARE = 0.03
local IN_COUNTING, IN_JUMPING = { "unmarked", "miscount", "other-roll" }, { "floor", "chain", "S", "L" }

---Whether a program that counts in this way could play the turn.
---@param turn Turn
---@param made table<string, true>
---@param offset integer
---@return boolean
local function counts(turn, made, offset)
  local to, landing = math.min(turn.to, LAST), turn.landing
  if turn.kind == "N" and to == landing then return true end
  if to == destination(landing, turn.kind) or made.miscount and to == destination(landing + offset, turn.kind) then
    return true
  elseif made.unmarked and (to == destination(landing, "S") or to == destination(landing, "L") or to == landing) then
    return true
  end
  return made["other-roll"] and to >= destination(turn.from, turn.kind) and to <= destination(turn.from + 7, turn.kind)
end

---Whether the turn may have been stopped, or turned back, at the end of the board with nothing to show it.
---@param turn Turn
---@return boolean
local function is_veiled(turn) return turn.unprinted.die and turn.from + handout.FACES > LAST end

---Whether the turns that were read may be only some of those printed, such as one player's.
---@param games Game[]
---@param layout Layout
---@return boolean
local function is_partial(games, layout)
  local turns, unread, chained = 0, 0, 0
  for _, game in ipairs(games) do
    turns = turns + #game.turns
    unread = unread + list.count(game.presses, function(press) return press.is_unread end)
    chained = chained + list.count(game.turns, function(turn) return turn.before and turn.from == turn.before.to end)
  end
  return unread > turns / 4 or not layout.player and chained > turns / 2
end

---The turns that the rules of movement decide. What happens at the end of the board is a matter of winning.
---@param games Game[]
---@return Turn[]
function Mistakes.moves_of(games)
  local moves = {}
  for _, game in ipairs(games) do
    for _, turn in ipairs(game.turns) do
      local wins_early = turn == game.finisher and turn.to < LAST
      if turn.landing < LAST and not wins_early and not is_veiled(turn) then moves[#moves + 1] = turn end
      if turn.to >= LAST then break end
    end
  end
  return moves
end

---@param games Game[]
---@param layout Layout
---@return Mistakes
function Mistakes.of(games, layout)
  local moves = list.distinct(
    Mistakes.moves_of(games),
    function(turn) return ((turn.from * 64 + turn.die) * 4096 + turn.to) * 8 + handout.jumps[turn.kind] end
  )
  local plain = list.filter(moves, function(turn) return turn.kind == "N" end)
  local jumps = list.filter(moves, function(turn) return turn.kind ~= "N" end)
  local slips = list.map(plain, function(turn) return turn.to ~= turn.landing and turn.to - turn.landing or nil end)
  local offset = list.commonest(slips) or 0
  local counting = explain.fewest(plain, IN_COUNTING, function(turn, made) return counts(turn, made, offset) end)
  local self = setmetatable({ witnesses = counting.witnesses, made = {}, offset = offset, typed = "landing" }, Mistakes)
  for name, witnesses in pairs(counting.witnesses) do
    self.made[name] = #witnesses >= (name == "unmarked" and 3 or #plain / 4) or nil
  end

  local works =
    list.set(list.map(jumps, function(turn) return counts(turn, self.made, offset) and turn.kind or nil end))
  local jumping = explain.fewest(jumps, IN_JUMPING, function(turn, made)
    local due = turn.landing + handout.jumps[turn.kind]
    return made[turn.kind]
      or counts(turn, self.made, offset)
      or made.floor and due < handout.FIRST
      or made.chain and works[turn.kind] and (turn.to - due) % handout.JUMP == 0
      -- A ladder to the end of the board is a win like any other.
      or due >= LAST and turn.to < LAST and works.L
  end)
  for name, witnesses in pairs(jumping.witnesses) do
    -- Any jump fits the mistakes S and L. In prose, one that hardly ever shows is more likely our misreading.
    local is_stray = handout.jumps[name] and not layout.alone and #witnesses < RARE * #jumps
    self.witnesses[name] = not is_stray and witnesses or nil
  end
  -- The handout's own line cannot be misread, so there even a turn that nothing explains is the program's mistake.
  self.understood = #moves > 0
    and (layout.standard or counting.understood and #plain > #jumps / 2 and not is_partial(games, layout))
  if layout.alone and counting.strays[1] then self.witnesses.slip = counting.strays end
  self:place_types(games)
  return self
end

---What a turn says about the board.
---@param turn Turn
---@return integer? square
---@return string? kind
function Mistakes:sighting(turn)
  local is_stopped = not handout.visible(turn.to)
  if self.typed == "from" then return turn.from, turn.kind end
  -- A move that was stopped at an end of the board does not show how far it went.
  if is_stopped and (self.typed == "moved" or turn.unprinted.die) or is_veiled(turn) then return nil end
  if turn.unprinted.kind and turn.unprinted.to and turn.to == turn.landing and not turn.press.goes_on then
    return nil
  end
  if self.typed == "moved" then return turn.to - handout.jumps[turn.kind], turn.kind end
  if self.made.unmarked and turn.landing < LAST then
    return turn.landing, turn.to < turn.landing and "S" or turn.to > turn.landing and "L" or "N"
  end
  if turn.kind ~= "N" or turn.to == turn.landing or next(self.made) then return turn.landing, turn.kind end
end

---The turns that find a square with another type than it had earlier in their game.
---@param games Game[]
---@return { turn: Turn, earlier: Turn, square: integer }[]
---@return integer revisits
function Mistakes:contradictions(games)
  local found, revisits = {}, 0
  for _, game in ipairs(games) do
    local firsts, kinds = {}, {}
    for _, turn in ipairs(game.turns) do
      local square, kind = self:sighting(turn)
      if square and kinds[square] then
        revisits = revisits + 1
        found[#found + 1] = kinds[square] ~= kind and { turn = turn, earlier = firsts[square], square = square } or nil
      elseif square and handout.visible(square) then
        firsts[square], kinds[square] = turn, kind
      end
      if turn.to >= LAST then break end
    end
  end
  return found, revisits
end

---A board that seems to change may stand still, if the type is that of another square.
---@private
---@param games Game[]
function Mistakes:place_types(games)
  local count = #self:contradictions(games)
  for _, typed in ipairs(count > 0 and { next(self.made) and "moved" or "landing", "from" } or {}) do
    self.typed = typed
    if #self:contradictions(games) * 10 < count and (typed ~= "from" or count >= 3) then return end
  end
  self.typed = "landing"
end

return Mistakes

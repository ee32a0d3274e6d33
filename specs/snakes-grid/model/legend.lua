-- Learns from play what the marks on the grid mean, so that later boards can be read without playing them.

local Tally = require("tally")

---@class Legend
---@field outcomes table<string, table<string, integer>> by shape of mark: how often it was a snake, a ladder or none
---@field destinations table<string, integer|false> by shape: how often its number was the end; false once it was not
---@field partners table<string, Tally> by mark: the marks at the other end
---@field end_kinds table<string, table<string, boolean>> by shape: the kinds of jump that have ended on it
---@field marked table<string, { yes: integer, no: integer }> by kind: whether its starts had a mark
---@field listed integer how often a printed list held a jump that was taken
---@field unlisted integer
local Legend = {}
Legend.__index = Legend

local ENOUGH = 4

---@param mark string
---@return string
local function shape(mark)
  return (mark:gsub("%d+", "#"))
end

---@return Legend
function Legend.new()
  return setmetatable({
    outcomes = {},
    destinations = {},
    partners = {},
    end_kinds = {},
    listed = 0,
    unlisted = 0,
    marked = { snake = { yes = 0, no = 0 }, ladder = { yes = 0, no = 0 } },
  }, Legend)
end

---@param board Board
---@param square integer
---@param jump Jump|false what landing there did
function Legend:learn(board, square, jump)
  local mark = board.marks and board.marks[square]
  if jump and #board.listed[jump.kind] > 0 then
    local holds = false
    for _, listed in ipairs(board.listed[jump.kind]) do
      holds = holds or (listed.from == jump.from and listed.to == jump.to)
    end
    self.listed, self.unlisted = self.listed + (holds and 1 or 0), self.unlisted + (holds and 0 or 1)
  end
  if jump and mark ~= nil then
    local marked = self.marked[jump.kind]
    marked[mark and "yes" or "no"] = marked[mark and "yes" or "no"] + 1
  end
  if not mark then
    return
  end
  local form, outcome = shape(mark), jump and jump.kind or "none"
  self.outcomes[form] = self.outcomes[form] or { snake = 0, ladder = 0, none = 0 }
  self.outcomes[form][outcome] = self.outcomes[form][outcome] + 1
  if jump and jump.to then
    local agrees = tonumber(mark:match("(%d+)%D*$")) == jump.to and self.destinations[form] ~= false
    self.destinations[form] = agrees and (self.destinations[form] or 0) + 1
    self.partners[mark] = self.partners[mark] or Tally.new()
    self.partners[mark]:add(board.marks[jump.to] or "")
    local end_form = shape(board.marks[jump.to] or "")
    self.end_kinds[end_form] = self.end_kinds[end_form] or {}
    self.end_kinds[end_form][jump.kind] = true
  end
end

---@param mark string
---@return "snake"|"ladder"|"none"|nil what always happens on such a mark; nil if that is not known
function Legend:meaning(mark)
  local seen = self.outcomes[shape(mark)]
  local total = seen and seen.snake + seen.ladder + seen.none or 0
  for _, outcome in ipairs(total >= ENOUGH and { "snake", "ladder", "none" } or {}) do
    if seen[outcome] == total then
      return outcome
    end
  end
end

---@param board Board
---@param square integer one with the mark of a start
---@return integer? destination
function Legend:destination(board, square)
  local mark = board.marks[square]
  if (self.destinations[shape(mark)] or 0) >= ENOUGH then
    local number = mark:match("(%d+)%D*$")
    return number and #number <= 3 and tonumber(number) or nil
  end
  local partners = self.partners[mark]
  local partner = partners and #partners.values == 1 and partners.counts[partners.values[1]] >= 2 and partners.values[1]
  local starts, ends = board.squares_marked[mark], partner and board.squares_marked[partner]
  return ends and #starts == 1 and #ends == 1 and ends[1] or nil
end

---@param kind string
---@return boolean marks every start of this kind has had a mark
function Legend:marks_all(kind)
  return self.marked[kind].no == 0 and self.marked[kind].yes >= ENOUGH
end

---@param mark string
---@param kind string
---@return boolean ends a jump of this kind has ended on such a mark
function Legend:ends(mark, kind)
  return (self.end_kinds[shape(mark)] or {})[kind] or false
end

---@return boolean
function Legend:trusts_lists()
  return self.unlisted == 0 and self.listed >= ENOUGH
end

return Legend

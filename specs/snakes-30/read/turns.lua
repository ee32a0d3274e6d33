-- Reads the turns of one game, by the program's layout.
local Rows = require("read.rows")
local handout = require("handout")
local list = require("referee.list")
local text = require("referee.text")

---@class Turn
---@field number? integer
---@field player integer
---@field from integer
---@field die integer
---@field kind string N, S or L.
---@field to integer
---@field landing integer The square that the die leads to.
---@field line Line The line with the die.
---@field unprinted table<string, true> The fields that had to be worked out.
---@field index integer Its place in the game.
---@field before? Turn
---@field own? Turn The same player's last turn.
---@field press Press
---@field unsure? boolean A turn may have gone by unseen just before.

---@class Turns
---@field all Turn[]
---@field latest table<integer, Turn> By player.
---@field private layout Layout
---@field private rows Rows
local Turns = {}
Turns.__index = Turns

local HIGHEST_PLAYER, LEAST_RATE, CLEAR_LEAD = 6, 0.55, 0.15

---@param layout Layout
---@return Turns
function Turns.new(layout)
  return setmetatable({ layout = layout, rows = Rows.new(layout.style, layout.habit), all = {}, latest = {} }, Turns)
end

---The fields of a line with no labels. One of another shape, as a winning turn's often is, must follow on.
---@private
---@param line Line
---@return table?
function Turns:on_line(line)
  local layout, numbers = self.layout, line.numbers
  if not line.bare then return nil end
  layout.places = layout.places
    or list.map(
      { "number", "player", "from", "die", "to" },
      function(field) return tonumber((layout[field] or ""):match("%d+")) or 0 end
    )
  local number, player, from, die, to = table.unpack(layout.places)
  local found = { line = line, kind = line.kind, number = numbers[number], player = numbers[player] }
  found.from, found.die, found.to = numbers[from], numbers[die], numbers[to]
  if math.abs(found.player or 0) > HIGHEST_PLAYER then return nil end
  if line.shape == layout.shape then return found end
  local function repeats(turn) return line.text:find(text.trim(turn.line.text), 2, true) end
  -- A list of the moves puts a number or a sign before each.
  if list.find(self.all, repeats) then return nil end
  local own = self.latest[found.player]
  found.to = found.to and layout.in_order and numbers[#numbers] or found.to
  local follows = found.from == (own and own.to or self.all[1] and self.all[1].from or handout.FIRST)
  local is_next = not found.number or math.abs(found.number - (own and own.number or 0) - 1) <= 1
  return follows and is_next and found.die and found.die <= handout.FACES and (own or line.kind) and found or nil
end

---Of the columns that hold final squares, the last, unless an earlier one is clearly better.
---@private
---@param row Row
---@param turn Turn
---@return integer?
function Turns:final_square(row, turn)
  local finals, to, best = self.layout.finals, nil, LEAST_RATE + CLEAR_LEAD
  for _, column in ipairs(row.columns) do
    local value, rate = row.values[column], finals[column .. turn.player] or finals[column]
    if column == self.layout.to and (rate or 1) > LEAST_RATE / 2 then rate = math.max(rate or 1, LEAST_RATE) end
    if rate and rate >= math.max(best - CLEAR_LEAD, LEAST_RATE) then
      to, best = value, math.max(rate, to and best or 0)
    elseif not rate and type(value) == "number" and column:find("^[=>]") and (to or turn.landing) == turn.landing then
      -- Words that the samples did not have tell of a rare jump, or of the win.
      local is_end = value >= handout.LAST and turn.landing + handout.JUMP >= handout.LAST and not to
      local is_jump = turn.kind and value == handout.destination(turn.landing, turn.kind)
        or not turn.kind and value > handout.JUMP and math.abs(value - turn.landing) == handout.JUMP
      to = column ~= self.layout.from and column ~= self.layout.die and (is_end or is_jump) and value or to
    end
  end
  return to --[[@as integer?]]
end

---@private
---@param row Row
---@return table
function Turns:in_row(row)
  local layout, values = self.layout, row.values
  local found = { line = row.line, row = row, player = values[layout.player], from = values[layout.from] }
  found.die, found.to = values[layout.die], not layout.die and values[layout.to] or nil
  for _, column in ipairs(row.columns) do
    if layout.kinds[column] and (found.kind or "N") == "N" then found.kind = values[column] end
  end
  return found
end

---Works out the fields that were not printed, and adds the turn to the game.
---@private
---@param turn table
---@return Turn
function Turns:add(turn)
  local before, unprinted = self.all[#self.all], {}
  unprinted.player, unprinted.from, unprinted.die = not turn.player, not turn.from, not turn.die
  turn.player = turn.player or before and before.player % 2 + 1 or 1
  local own = self.latest[turn.player]
  if own and own.unprinted.to and turn.from then
    own.to = turn.from
    if own.unprinted.kind then own.kind = own.to < own.landing and "S" or own.to > own.landing and "L" or "N" end
  end
  turn.from = turn.from or own and own.to or self.layout.start
  turn.die = turn.die or math.max(1, math.min(turn.to, handout.LAST) - handout.jumps[turn.kind or "N"] - turn.from)
  turn.landing = turn.from + turn.die
  turn.to, turn.row = turn.to or turn.row and self:final_square(turn.row, turn), nil
  if unprinted.from and own and turn.kind and turn.to == handout.destination(own.landing + turn.die, turn.kind) then
    -- The jump was shown but not kept, unless the end of the board hides the difference.
    turn.from = handout.visible(turn.to) and own.landing or turn.from
    turn.landing = turn.from + turn.die
  end
  unprinted.kind, unprinted.to = not turn.kind, not turn.to
  local jump = turn.to and turn.landing < handout.LAST and turn.to - turn.landing or 0
  turn.kind = turn.kind or jump < 0 and "S" or jump > 0 and "L" or "N"
  turn.to = turn.to or handout.destination(turn.landing, turn.kind)
  turn.unprinted, turn.index, turn.before, turn.own = unprinted, #self.all + 1, before, own
  self.all[turn.index], self.latest[turn.player] = turn, turn
  return turn
end

---Reads the next reply.
---@param reply string[]
---@param input "opening"|"turn"|"other" What it follows.
---@return Turn[] The new turns.
function Turns:read(reply, input)
  local layout, lines = self.layout, self.rows:lines(reply)
  local found = layout.alone and list.map(lines, function(line) return self:on_line(line) end)
    or list.map(self.rows:around(lines, layout.anchor), function(row) return self:in_row(row) end)
  if input == "opening" and layout.example then return {} end
  if #found > layout.stride and layout.alone then
    -- Pieces and marks may hide that a line is a row of a drawn board.
    local usual = list.filter(found, function(turn) return turn.line.shape == layout.shape end)
    found = list.filter(found, function(turn)
      local own = self.all[layout.stride + 1] and self.latest[turn.player]
      if not turn.line.low then return true end
      return (turn.line.shape == layout.shape or #usual < layout.stride) and (not own or turn.from == own.to)
    end)
  end
  return list.map(
    self.rows:fresh(found, input == "turn" and layout.stride or 0),
    function(turn) return self:add(turn) end
  )
end

---The turns of a whole game in which only the key for a turn was typed.
---@param layout Layout
---@param sample Sample
---@return Turn[]
function Turns.of(layout, sample)
  local turns = Turns.new(layout)
  for index, lines in ipairs(sample) do
    turns:read(lines, index == 1 and "opening" or "turn")
  end
  return turns.all
end

return Turns

-- Reads the turns in a reply, by the program's layout.
local handout = require("handout")
local rows = require("read.rows")
local tokens = require("read.tokens")

local turns = {}

---@class Turn
---@field number integer?
---@field player integer
---@field from integer
---@field die integer
---@field kind string N, S or L
---@field to integer
---@field landing integer from + die
---@field line Line
---@field missing string? a field that was not printed, and has been worked out
---@field vague boolean? the square that it landed on cannot be told
---@field index integer its place in the game
---@field step Step
---@field before Turn? the turn before it
---@field own Turn? the same player's last turn
---@field unsure boolean a turn may have gone by unseen since then

local HIGHEST_PLAYER = 4

---Tells a turn from a row of a drawn board, which also has numbers and a letter.
---@param layout Layout
---@param row Row
---@return boolean
local function is_turn(layout, row)
  local line = row.line
  if not line.bare or not layout.alone then return true end
  local landing = (row.values[layout.from] or 0) + row.die
  if (row.values[layout.player] or 0) > HIGHEST_PLAYER then return false end
  if layout.standard and tokens.counts_squares(line) then
    return line.kind == "N" and line.shape == layout.shape and landing == line.numbers[#line.numbers]
  end
  -- Past the end the type is free, so it may be any character or none.
  return line.shape == layout.shape or landing >= handout.LAST and row.die <= handout.FACES
end

---@param layout Layout
---@param row Row
---@param landing integer
---@return integer?
local function final_square(layout, row, landing)
  local to
  for _, column in ipairs(row.columns) do
    local value = row.values[column]
    local new_wording = not layout.alone and not layout.seen[column] and not column:find("^<")
    if layout.to[column] or new_wording and math.abs(value - landing) == handout.JUMP then to = value end
  end
  return to
end

---The roll that explains a turn which does not show it.
---@param from integer
---@param row Row its `die` is the final square
---@return integer
local function implied_die(from, row)
  local die = math.min(row.die, handout.LAST) - handout.jumps[row.kind or "N"] - from
  return row.die >= handout.LAST and math.max(die, 1) or die
end

---@param layout Layout
---@param row Row
---@param game { turns: Turn[], latest: table<integer, Turn> }
---@return Turn
local function turn_of(layout, row, game)
  local values, index = row.values, #game.turns + 1
  local turn = { index = index, line = row.line, die = row.die, number = values[layout.number] }
  turn.player = values[layout.player] or (index - 1) % 2 + 1
  turn.before, turn.own = game.turns[index - 1], game.latest[turn.player]
  turn.from = values[layout.from] or turn.own and turn.own.to or handout.FIRST
  if layout.no_die then
    turn.die, turn.vague = implied_die(turn.from, row), row.die <= handout.FIRST or row.die >= handout.LAST
  end
  turn.landing = turn.from + turn.die
  local to = final_square(layout, row, turn.landing)
  local jump = to and turn.landing < handout.LAST and to - turn.landing or 0
  turn.kind = row.kind or jump < 0 and "S" or jump > 0 and "L" or "N"
  turn.to = to or handout.destination(turn.landing, turn.kind)
  turn.missing = not values[layout.player] and "the player's number"
    or not values[layout.from] and not layout.misplaced_start and "the square where the player stands"
    or not row.kind and turn.landing < handout.LAST and "the type of the square (N, S or L)"
    or layout.no_die and "the die"
    or not to and "the final square"
    or nil
  return turn
end

---Adds the turns of a reply to the game.
---@param layout Layout
---@param reply string[]
---@param game { turns: Turn[], latest: table<integer, Turn> }
---@return Turn[]
function turns.read(layout, reply, game)
  local found = {}
  for _, row in ipairs(rows.around(rows.lines(reply, layout.glued), layout.die, layout.alone)) do
    if is_turn(layout, row) then
      local turn = turn_of(layout, row, game)
      game.turns[turn.index], game.latest[turn.player] = turn, turn
      found[#found + 1] = turn
    end
  end
  return found
end

return turns

-- How a program counts its moves. One that always goes a square too far has a fault in `moves`, and is then steered
-- and judged by where it really lands.
local assignment = require("assignment")
local explain = require("referee.explain")
local list = require("referee.list")

local strides = {}

---By kind of move, the name of its stride, or false where none explains it. The handout's is left out.
---@alias Strides table<string, string|false>

---@type table<string, fun(from: integer, roll: integer): integer>
local LANDING = {
  ["one too far"] = function(from, roll) return from + roll + 1 end,
  ["one short"] = function(from, roll) return from + roll - 1 end,
  ["two too far"] = function(from, roll) return from + roll + 2 end,
  ["twice the roll"] = function(from, roll) return from + 2 * roll end,
  ["the wrong way"] = function(from, roll) return from - roll end,
  ["from the start"] = function(_, roll) return roll - 1 end,
  ["not at all"] = function(from) return from end,
}
local NAMES = list.keys(LANDING)

---@param from integer
---@param roll integer
---@return "start"|"forward"|"backward"
function strides.direction(from, roll)
  return from == assignment.OFF_BOARD and "start" or roll > 0 and "forward" or "backward"
end

---@param turn { from: integer, roll: integer, prompt: any }
---@return string
function strides.kind(turn) return (turn.prompt and "typed " or "rolled ") .. strides.direction(turn.from, turn.roll) end

---What the rules make of a turn at these strides. Nothing, for a roll that they do not cover.
---@param turn { from: integer, roll?: integer, prompt: any, others: table<integer, string> }
---@param known Strides
---@return Outcome?
function strides.outcome(turn, known)
  local from, roll = turn.from, turn.roll
  if not roll or from + roll < 0 or not turn.prompt and (roll < 1 or roll > 6) then return nil end
  local landing = LANDING[known[strides.kind(turn)]]
  return assignment.outcome(from, landing and landing(from, roll) or from + roll, turn.others)
end

---@param turns Turn[]
---@return Strides
---@return Turn[] witnesses The ordinary moves that went wrong at a stride of the program's own.
function strides.measure(turns)
  local moves, known, witnesses = {}, {}, {}
  for _, turn in ipairs(turns) do
    local book = turn.sure and turn.to and strides.outcome(turn, {})
    if book and book.kind == "move" and not book.jump then
      moves[strides.kind(turn)] = list.extend(moves[strides.kind(turn)] or {}, { turn })
    end
  end
  for kind, all in pairs(moves) do
    local distinct = list.distinct(all, function(turn) return turn.from * 100 + turn.roll end)
    local found = explain.fewest(
      distinct,
      NAMES,
      function(turn, made) return strides.outcome(turn, { [kind] = next(made) }).to == turn.to end,
      { most = 1, support = 2, share = 0.6 }
    )
    -- A few moves that all meet a false chute are no stride.
    if found.understood or #distinct < 4 then
      known[kind] = next(found.made)
    else
      known[kind] = false
    end
    for _, turn in ipairs(known[kind] ~= nil and distinct or {}) do
      witnesses[#witnesses + 1] = turn.to ~= turn.from + turn.roll and turn or nil
    end
  end
  return known, witnesses
end

return strides

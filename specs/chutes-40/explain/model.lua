-- The game that a program really plays: how far its rolls go, and where its chutes and ladders are. Each difference
-- from the handout is charged once, and everything else is then steered and judged by the program's own game.
local assignment = require("assignment")
local explain = require("referee.explain")
local list = require("referee.list")

local model = {}

---@class Model
---@field strides table<string, string|false> By kind of move, its wrong stride, or false where none explains it.
---@field jumps table<integer, Jump> By their start squares.

---@alias Move { from: integer, roll?: integer, prompt: any, others: table<integer, string> }
---@alias Witness { part: string, turn: Turn, rule: Outcome } A turn that shows a difference, and what was due in it.

---@type Model
model.HANDOUT = { strides = {}, jumps = assignment.JUMP_AT }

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
-- A few moves that all meet a false chute are no stride.
local FEWEST_MOVES = 4

---@param move Move
---@return "start"|"forward"|"backward"
function model.direction(move)
  return move.from == assignment.OFF_BOARD and "start" or move.roll > 0 and "forward" or "backward"
end

---@param move Move
---@return string
function model.kind(move) return (move.prompt and "typed " or "rolled ") .. model.direction(move) end

---What this game makes of a roll. Nothing, for one that the rules do not cover.
---@param move Move
---@param known Model
---@return Outcome?
function model.outcome(move, known)
  local from, roll = move.from, move.roll
  if not roll or from + roll < 0 or not move.prompt and (roll < 1 or roll > 6) then return nil end
  local landing = next(known.strides) and LANDING[known.strides[model.kind(move)]]
  return assignment.outcome(from, landing and landing(from, roll) or from + roll, move.others, known.jumps)
end

---@param turns Turn[]
---@param known Model
---@param witnesses Witness[]
local function measure_strides(turns, known, witnesses)
  local by_kind = list.grouped(turns, function(turn)
    local rule = model.outcome(turn, model.HANDOUT)
    return rule and rule.kind == "move" and not rule.jump and model.kind(turn) or nil
  end)
  for kind, all in pairs(by_kind) do
    local moves = list.distinct(all, function(turn) return turn.from * 100 + turn.roll end)
    local found = explain.fewest(moves, list.keys(LANDING), function(turn, made)
      local tried = { strides = { [kind] = next(made) }, jumps = assignment.JUMP_AT }
      return model.outcome(turn, tried).to == turn.to
    end, { most = 1, support = 2, share = 0.6 })
    known.strides[kind] = (found.understood or #moves < FEWEST_MOVES) and next(found.made)
    for _, turn in ipairs(known.strides[kind] ~= nil and moves or {}) do
      local witness =
        { part = "moves." .. model.direction(turn), turn = turn, rule = model.outcome(turn, model.HANDOUT) }
      witnesses[#witnesses + 1] = turn.to ~= witness.rule.to and witness or nil
    end
  end
end

---A square is a jump of the program's own if it sends every piece that lands on it to one place.
---@param turns Turn[]
---@param known Model
---@param witnesses Witness[]
local function measure_jumps(turns, known, witnesses)
  local by_book = { strides = known.strides, jumps = assignment.JUMP_AT }
  local by_square = list.grouped(turns, function(turn)
    local rule = known.strides[model.kind(turn)] ~= false and model.outcome(turn, by_book)
    local is_plain = rule and rule.kind == "move" and turn.roll > 0 and turn.to ~= turn.from and not turn.ended
    return rule and is_plain and rule.landing or nil
  end)
  for square, all in pairs(by_square) do
    local to, rule = all[1].to, model.outcome(all[1], by_book) ---@cast rule Outcome
    if to ~= rule.to and list.all(all, function(turn) return turn.to == to end) then
      local part, back = rule.jump and rule.jump.part or "jumps.starts-only", assignment.JUMP_AT[to]
      local meant = rule.jump
        or back and back.finish == square and back
        or { kind = to > square and "chute" or "ladder" }
      known.jumps[square] = to ~= square and { kind = meant.kind, start = square, finish = to, part = part } or nil
      witnesses[#witnesses + 1] = { part = part, turn = all[1], rule = rule }
    end
  end
end

---@param turns Turn[]
---@return Model known The handout's own table, where nothing differs.
---@return Witness[]
function model.measure(turns)
  local known, witnesses = { strides = {}, jumps = {} }, {}
  for _, jump in ipairs(assignment.JUMPS) do
    known.jumps[jump.start] = jump
  end
  local seen = list.filter(turns, function(turn) return turn.sure and turn.to and turn.roll end)
  measure_strides(seen, known, witnesses)
  measure_jumps(seen, known, witnesses)
  return witnesses[1] and known or model.HANDOUT, witnesses
end

return model

-- `turn-line`: the fields, in order, one space apart.
local handout = require("handout")
local list = require("referee.list")
local rule = require("judge.rule")
local text = require("referee.text")
local texts = require("read.texts")
local verdict = require("referee.verdict")

local turn_line = { FIELDS = "player, square, die, type, final square" }

local NAMES = {
  { "player", "the player's number" },
  { "from", "the square where the player stands" },
  { "die", "the die" },
  { "kind", "the type of the square (N, S or L)" },
  { "to", "the final square" },
}

---@param turn Turn
---@param number? integer The turn number that is due.
---@return Details
local function diff(turn, number)
  local line = ("%d %d %d %s %d"):format(turn.player, turn.from, turn.die, turn.kind, turn.to)
  number = number or turn.number
  return { expected = number and number .. " " .. line or line, printed = turn.line.text }
end

---@param turn Turn
---@param layout Layout
---@return string?
local function wrong_fields(turn, layout)
  local line = turn.line
  for _, name in ipairs(NAMES) do
    if turn.unprinted[name[1]] and not (name[1] == "from" and layout.false_start) then
      return ("The turn line lacks %s. Its fields are: %s."):format(name[2], turn_line.FIELDS)
    end
  end
  if layout.style.names then return "The turn line must show the player as a number: 1 or 2." end
  if not layout.alone then return nil end
  if #line.numbers > 5 or #line.numbers > 4 and not turn.number then
    return ("The turn line has a field too many. Its fields are: %s."):format(turn_line.FIELDS)
  elseif not line.text:find("%f[%a]" .. turn.kind .. "%f[%A]") then
    return "The type of the square must be one capital letter: N, S or L."
  elseif params.turn_line == (turn.number and "five" or "six") then
    return ("In this course the turn line has %s fields."):format(params.turn_line)
  end
end

---@param line Line
---@return boolean
local function is_spaced(line)
  local fields, count = text.trim(texts.without(line.text)):gsub("%-?%d+%f[%s\0]", "0"):gsub("%f[%S]%a+%f[%s\0]", "0")
  return fields:gsub("0 ", "") == "0" and count < 2 and #fields == 2 * #line.shape - 1
end

---The turn number, where there is one, counts moves or rounds.
---@param game Game
---@return Turn? first The first turn whose number does neither.
local function misnumbered(game)
  local moves, rounds = true, true
  for _, turn in ipairs(game.turns) do
    if not turn.number or turn.unsure or turn.player > 2 then return nil end
    moves, rounds = moves and turn.number == turn.index, rounds and turn.number == (turn.index + 1) // 2
    if not moves and not rounds then return turn end
  end
end

---@param games Game[]
---@param turns Turn[]
function turn_line.judge(games, turns)
  local layout = games[1].program.layout --[[@as Layout]]
  -- What a turn shows at the end of the board is free, or a matter of winning.
  local shown = list.distinct(
    list.filter(turns, function(turn) return math.max(turn.landing, turn.to) < handout.LAST end),
    function(turn) return turn.line.shape .. turn.kind .. #turn.line.text end
  )
  rule.hold("turn-line.fields", shown, function(turn) return wrong_fields(turn, layout), diff(turn) end)
  rule.hold(
    "turn-line.order",
    shown,
    function(turn)
      return not layout.in_order and ("The fields must come in this order: %s."):format(turn_line.FIELDS), diff(turn)
    end
  )
  rule.hold("turn-line.spacing", shown, function(turn)
    if layout.alone and is_spaced(turn.line) then return false end
    return layout.alone and "The fields of a turn must be exactly one space apart, with nothing else on their line."
      or "A turn must be one line with only its fields, one space apart: no labels and no other words.",
      diff(turn)
  end)
  if not layout.number then return verdict.skip("turn-line.number") end
  verdict.pass("turn-line.number")
  -- Rounds that are counted at player 1's turn go wrong when the players do.
  local is_disordered = verdict.failed("start.first") or verdict.failed("turn-order.alternate")
  rule.hold("turn-line.number", list.map(games, misnumbered), function(turn)
    local is_round = is_disordered and turn.number >= 1 and turn.number <= turn.index
    local message = "A number in front of the five fields must count the turns, or the rounds, from 1."
    return not is_round and message, diff(turn, turn.index)
  end)
end

return turn_line

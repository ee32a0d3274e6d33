-- `turn-line`: the fields, in order, one space apart.
local handout = require("handout")
local verdict = require("judge.verdict")

local turn_line = {}

local FIELDS = "player, square, die, type, final square"

---@param turn Turn
---@param number integer?
---@return string
local function written(turn, number)
  local line = ("%d %d %d %s %d"):format(turn.player, turn.from, turn.die, turn.kind, turn.to)
  return number and number .. " " .. line or line
end

---@param turn Turn
---@param part string
---@param message string
---@param number integer? the turn number to show in the expected line
local function fail_line(turn, part, message, number)
  local details = { at = turn.step.mark, expected = written(turn, number or turn.number), printed = turn.line.text }
  verdict.fail("turn-line." .. part, message, details)
end

---@param turn Turn
---@param layout Layout
---@return string? what is wrong with the fields
local function wrong_fields(turn, layout)
  local line = turn.line
  if turn.missing then return ("The turn line lacks %s. Its fields are: %s."):format(turn.missing, FIELDS) end
  if line.bare and not layout.standard and layout.in_order and #line.numbers > 4 then
    return ("The turn line has a field too many. Its fields are: %s."):format(FIELDS)
  elseif line.bare and line.kind and turn.landing < handout.LAST and not line.text:find(turn.kind .. "%f[%A]") then
    return "The type of the square must be one capital letter: N, S or L."
  elseif layout.standard and params.turn_line == (turn.number and "five" or "six") then
    return ("In this course the turn line has %s fields."):format(params.turn_line)
  end
end

---@param turn Turn
---@param layout Layout
local function judge_line(turn, layout)
  local text = turn.line.text:match("^%s*(.*)$")
  local problem = wrong_fields(turn, layout)
  if problem then fail_line(turn, "fields", problem) else verdict.pass("turn-line.fields") end
  if layout.in_order then
    verdict.pass("turn-line.order")
  else
    fail_line(turn, "order", ("The fields of a turn must come in this order: %s."):format(FIELDS))
  end
  -- Past the end the type is free, and may be blank.
  if turn.landing >= handout.LAST and not turn.line.kind then return end
  -- A menu or a closing line that shares the line is judged with its own text.
  local fields = next(turn.step.said) and text:match("the game%p?%s*(%d.*)") or text
  if layout.alone and turn.line.bare and fields:gsub("%-?%d+", "0"):gsub("%a+", "0"):gsub("0 ", "") == "0"
    and select(2, fields:gsub("%S+", "")) == #turn.line.shape then
    verdict.pass("turn-line.spacing")
  else
    fail_line(turn, "spacing", turn.line.bare and "The fields of a turn must be on one line, exactly one space apart."
      or "A turn must be one line with only its fields, one space apart: no labels and no other words.")
  end
end

---The turn number, where there is one, counts moves or rounds.
---@param game Game
local function judge_numbers(game)
  local moves, rounds = true, true
  for _, turn in ipairs(game.turns) do
    if not turn.number or turn.unsure then return end
    local round = (turn.index + 1) // 2
    local expected = moves and turn.index or round
    moves, rounds = moves and turn.number == turn.index, rounds and turn.number == round
    if moves or rounds then
      verdict.pass("turn-line.number")
    elseif verdict.failed("start.first", "turn-order.alternate") or turn.player > 2 then
      return
    else
      return fail_line(turn, "number",
        "A number in front of the five fields must count the turns, or the rounds, from 1.",
        expected)
    end
  end
end

---@param games Game[]
function turn_line.judge(games)
  for _, game in ipairs(games) do
    for _, turn in ipairs(game.turns) do judge_line(turn, game.program.layout) end
    judge_numbers(game)
  end
  skip("turn-line.number")
end

---@param step Step one that printed no turn that can be read
function turn_line.unreadable(step)
  verdict.fail("turn-line.fields",
    ("After %s there is no line with the fields of the turn: %s. For example: `1 1 5 S 3`.")
    :format(step.key, FIELDS), { at = step.mark, kind = "unreadable" })
end

return turn_line

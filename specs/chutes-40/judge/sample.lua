-- `sample`: the handout's debug game, line by line. A program whose messages draw more or fewer numbers than the
-- sample's rightly plays another game, so the lines are worked out from its own rolls.
local assignment = require("assignment")
local board = require("read.board")
local dice = require("judge.dice")
local list = require("referee.list")
local verdict = require("referee.verdict")

local sample = {}

local TEXTS = assignment.TEXTS
local ROLLS, MOST_DRAWS_A_MESSAGE = "6 4 3 6 3 1 3 4 1 6 4 4 5 6 4", 8
local LEGEND = regex([[^1, ?2(, ?| )3 go up, and #, \$, and [%^] go down$]])
local CORRECTED_LEGEND = "1, 2, 3 go up, and #, $, and % go down"

---Whether the rolls are `rand() % 6 + 1` after `srand(10)`, apart from numbers drawn in turns that have a message.
---@param game Game
---@return boolean
local function follows_the_generator(game)
  local states = { assignment.SEED }
  for _, turn in ipairs(game.turns) do
    local messages = turn.rule and (turn.rule.jump and 1 or 0) + (turn.rule.blocker and 1 or 0) or 0
    local following = {}
    for _, state in ipairs(states) do
      for drawn = 0, messages * MOST_DRAWS_A_MESSAGE do
        state = (state * 214013 + 2531011) & 0xffffffff
        if drawn == 0 and (state >> 16 & 0x7fff) % 6 + 1 ~= turn.roll then break end
        following[#following + 1] = state
      end
    end
    states = list.distinct(following)
  end
  return states[1] ~= nil
end

---@param screen Screen
---@param wanted string[]
---@return boolean
local function hold(screen, wanted)
  local details =
    { at = screen.mark, expected = table.concat(wanted, "\n"), printed = table.concat(screen.lines, "\n") }
  if details.expected ~= details.printed then
    verdict.fail("sample", "These lines of the debug game differ from the handout's sample.", details)
  elseif screen.piece and not screen.gaps[screen.header] then
    verdict.fail("sample", "The sample has a blank line under the board.", { at = screen.mark })
  end
  return not verdict.failed("sample")
end

---The handout's copy of the sample has lost its line breaks, so the legend may stand beside the title.
---@param screen Screen
---@return string[]
local function opening(screen)
  local beside = (screen.lines[1] or ""):match("^" .. TEXTS.title:gsub("%p", "%%%0") .. " (.*)")
  local legend = params.legend == "corrected" and CORRECTED_LEGEND or TEXTS.legend
  if params.legend == "either" and LEGEND:test(beside or screen.lines[2] or "") then
    legend = beside or screen.lines[2]
  end
  return beside and { TEXTS.title .. " " .. legend, TEXTS.count } or { TEXTS.title, legend, TEXTS.count }
end

---@param at table<string, integer>
---@param screen Screen
---@return string[]
local function rows_of(at, screen)
  local pieces = assignment.others(at, "")
  return list.map(list.range(0, assignment.ROWS - 1), function(row)
    local squares = list.range(row * assignment.COLUMNS, (row + 1) * assignment.COLUMNS - 1)
    local cells = list.map(squares, function(square) return pieces[square] or assignment.SYMBOL_AT[square] or "" end)
    return board.draw_row(cells, screen.board and screen.board.rows[1])
  end)
end

---Plays the turn by the handout, and gives the lines that it prints.
---@param at table<string, integer>
---@param piece string
---@param turn Turn
---@return string[]
local function lines_of(at, piece, turn)
  local after = turn.after
  local rule = assignment.outcome(at[piece], at[piece] + (turn.roll or 0), assignment.others(at, piece))
  local lines = { TEXTS.rolled:format(turn.roll or "X"), rule.kind == "overshoot" and TEXTS.overshoot or nil }
  if rule.jump or rule.blocker then
    list.extend(lines, list.slice(after.lines, 2, math.max(after.board and after.board.first - 1 or 2, 2)))
  end
  at[piece] = rule.to
  local rows, won = rows_of(at, after), { TEXTS.won:format(piece) }
  if rule.kind ~= "win" then
    return list.joined(lines, rows, { TEXTS.header:format(assignment.after(piece, 2)) }, TEXTS.menu)
  end
  local is_board_first = after.board and after.board.first == 2
  lines = list.joined(lines, is_board_first and rows or {}, won, after.board and not is_board_first and rows or {})
  -- A request for a key before the window closes is free.
  lines[#lines + 1] = turn.game.screen ~= after and after.lines[#lines + 1] or nil
  return lines
end

---@param game Game
function sample.judge(game)
  local first, at = game.menus[1], { a = -1, b = -1, c = -1, d = -1 }
  local own_question = list.find(game.session.steps, function(step) return step.try.text end)
  if own_question then
    return verdict.fail(
      "sample",
      "The program stops for a question that the sample does not have.",
      { at = own_question.mark }
    )
  elseif not (first and game.counts[1] and game.modes[1]) then
    transcript("debug-sample", "sample")
    return
  end
  local holds = hold(game.counts[1].asked, opening(game.counts[1].asked))
    and hold(game.modes[1].asked, list.joined(TEXTS.modes, { TEXTS.mode }))
    and hold(first, list.joined(rows_of(at, first), { TEXTS.header:format("a") }, TEXTS.menu))
  for index, turn in ipairs(game.turns) do
    holds = holds and hold(turn.after, lines_of(at, assignment.PIECES[2 - index % 2], turn))
  end
  local last, details = game.turns[#game.turns], { at = game.screen.mark }
  if
    not (holds and verdict.check(last and last.ended, "sample", details, "The debug game did not come to its end."))
  then
    return
  end
  if params.message_draws == "one" then
    local message =
      "The rolls differ from the sample's. Roll with rand() % 6 + 1, and draw one number for each message."
    verdict.check(table.concat(dice.rolls(game), " ") == ROLLS, "sample", details, message)
  elseif not follows_the_generator(game) then
    -- The transcript sets the generator before each roll, so only the die's formula can fail it.
    transcript("debug-sample", "sample")
  end
end

return sample

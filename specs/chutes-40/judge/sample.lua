-- `sample`: the handout's debug game, line by line.
--
-- The stored transcript holds it. But a program whose messages draw more or fewer numbers than the
-- sample's rightly plays another game, which no transcript can foresee, and that game is held here instead.

local assignment = require("assignment")
local drive = require("play.drive")
local moves = require("judge.moves")
local text = require("read.text")
local verdicts = require("judge.verdicts")

local M = {}

local TEXTS = assignment.TEXTS
local SAMPLE_ROLLS = { 6, 4, 3, 6, 3, 1, 3, 4, 1, 6, 4, 4, 5, 6, 4 }
local MOST_TURNS, MOST_DRAWS_A_MESSAGE = 200, 8
local LEGEND = regex([[^1, ?2(, ?| )3 go up, and #, \$, and [%^] go down$]])
local CORRECTED_LEGEND = "1, 2, 3 go up, and #, $, and % go down"

---@param habits Habits
---@return Game
function M.play(habits)
  return drive.dice(habits, { players = 2, mode = "d", turns = MOST_TURNS })
end

--- The faces that `rand() % 6 + 1` shows after `srand(10)` under Visual Studio.
---@param count integer
---@return integer[]
local function faces_from_the_seed(count)
  local faces, state = {}, assignment.SEED
  for index = 1, count do
    state = (state * 214013 + 2531011) & 0xffffffff
    faces[index] = (state >> 16 & 0x7fff) % 6 + 1
  end
  return faces
end

--- Whether the rolls are the handout's generator's, apart from numbers drawn in turns that have a message.
---@param game Game
---@return boolean
local function follows_the_generator(game)
  local faces = faces_from_the_seed(#game.turns * (2 * MOST_DRAWS_A_MESSAGE + 1))
  local places = { true }
  for _, turn in ipairs(game.turns) do
    local book = turn.by_the_book
    local messages = book and (book.jump and 1 or 0) + (book.blocker and 1 or 0) or 0
    local following = {}
    for place in pairs(places) do
      for drawn = 0, faces[place] == turn.roll and messages * MOST_DRAWS_A_MESSAGE or -1 do
        following[place + 1 + drawn] = true
      end
    end
    places = following
  end
  return #game.turns > 0 and next(places) ~= nil
end

--- The lines above the first prompt, with a title and a legend on one line taken apart: the handout's copy of
--- the sample has lost its line breaks.
---@param game Game
---@return string[] lines
---@return boolean joined
local function opening(game)
  local lines = text.extend({}, (game.questions.count or game.screen).lines)
  local legend = lines[1] and lines[1]:sub(1, #TEXTS.title + 1) == TEXTS.title .. " " and lines[1]:sub(#TEXTS.title + 2)
  if legend then
    lines[1] = legend
    table.insert(lines, 1, TEXTS.title)
  end
  return lines, legend and true or false
end

--- The legend that this program should have printed.
---@param printed string?
---@return string
local function legend_for(printed)
  if params.legend == "either" and LEGEND:test(printed or "") then
    return printed
  end
  return params.legend == "corrected" and CORRECTED_LEGEND or TEXTS.legend
end

---@param screen Screen
---@param wanted string[]
---@param lines string[]? the screen's, unless given
---@return boolean
local function hold(screen, wanted, lines)
  local expected, printed = table.concat(wanted, "\n"), table.concat(lines or screen.lines, "\n")
  local message = "These lines of the debug game differ from the handout's sample."
  verdicts.check(expected == printed, "sample", screen, message, { expected = expected, printed = printed })
  return expected == printed
end

--- A screen with nothing but what the handout has. Other criteria have judged each of these lines.
---@param screen Screen
---@param turn Turn? the turn that led to it
---@return string[]
local function bare(screen, turn)
  local lines, rows = {}, screen.board and screen.board.rows or {}
  local rule = turn and turn.by_the_book
  if rule then
    lines[1] = TEXTS.rolled:format(turn.roll)
    lines[2] = rule.kind == "overshoot" and TEXTS.overshoot or nil
    text.extend(lines, (rule.jump or rule.blocker) and turn.story or {})
  end
  if not (rule and rule.kind == "win") then
    return text.extend(text.extend(lines, rows), { TEXTS.header:format(screen.piece), table.unpack(TEXTS.menu) })
  end
  local won = { TEXTS.won:format(turn.piece) }
  local board_first = screen.board and screen.board.first == 2
  text.extend(text.extend(lines, board_first and rows or won), board_first and won or rows)
  lines[#lines + 1] = screen.paused and screen.lines[#lines + 1] or nil
  return lines
end

---@param game Game
---@return boolean
local function hold_opening(game)
  local lines = opening(game)
  return hold(game.questions.count or game.screen, { TEXTS.title, legend_for(lines[2]), TEXTS.count }, lines)
end

---@param game Game
local function hold_line_by_line(game)
  local first = game.menus[1]
  local holds = hold_opening(game) and hold(game.questions.mode, TEXTS.mode) and hold(first, bare(first))
  for _, turn in ipairs(game.turns) do
    holds = holds and hold(turn.after, bare(turn.after, turn))
  end
  if holds and not game.turns[#game.turns].ended then
    verdicts.fail("sample", game.screen, "The debug game did not come to its end.")
  end
end

--- To be called last, when the other criteria have had their say about this game.
---@param game Game
function M.judge(game)
  local rolls = moves.rolls(game)
  local same_course = table.concat(rolls, " ") == table.concat(SAMPLE_ROLLS, " ", 1, math.min(#rolls, #SAMPLE_ROLLS))
  local _, joined = opening(game)
  local own_course = params.message_draws == "any" and not same_course or joined and same_course
  own_course = own_course and game.mode and follows_the_generator(game)
  if not own_course and not transcript("debug-sample", "sample") then
    return
  elseif game.fault then
    -- The transcript lets spacing and blank lines pass, and keeps the dice in step by itself.
    verdicts.fail("sample", game.fault.screen, "The sample game shows this too: " .. game.fault.message)
  elseif own_course then
    hold_line_by_line(game)
  elseif hold_opening(game) and params.message_draws == "one" and not same_course then
    verdicts.fail("sample", game.screen, "The rolls differ from the sample's. Draw one random number a message.")
  end
end

return M

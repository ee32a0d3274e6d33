-- `wording`: the handout's texts, to the character, and the blank line under the board.

local assignment = require("assignment")
local boards = require("read.board")
local finish = require("judge.finish")
local text = require("read.text")
local verdicts = require("judge.verdicts")
local words = require("judge.words")

local M = {}

M.PARTS = {
  "count",
  "wrong-count",
  "mode",
  "blank-line",
  "menu",
  "invalid-option",
  "rolled",
  "power-roll",
  "overshoot",
  "won",
  "quitting",
}

local TEXTS = assignment.TEXTS
-- Lines less like the wanted text than this are not shown as an attempt at it.
local FAINTEST_LIKENESS = 0.3

--- The lines of a screen that are most like the wanted ones.
---@param screen Screen
---@param wanted string[]
---@return string?
local function nearest(screen, wanted)
  local lines = {}
  for _, line in ipairs(screen.lines) do
    lines[#lines + 1] = not boards.cells(line) and line or nil
  end
  local expected, best, best_likeness = table.concat(wanted, "\n"):lower(), nil, FAINTEST_LIKENESS
  for first = 1, math.max(1, #lines - #wanted + 1) do
    local attempt = table.concat(text.slice(lines, first, first + #wanted - 1), "\n")
    local alike = likeness(expected, attempt:sub(1, 4 * #expected):lower())
    if alike >= best_likeness then
      best, best_likeness = attempt, alike
    end
  end
  return best
end

--- Holds a screen to a text.
---@param part string
---@param screen Screen
---@param wanted string[]
---@param when string starts the sentence of a finding
---@return boolean
local function hold(part, screen, wanted, when)
  if text.find(screen.lines, wanted) or text.find(screen.story, wanted) then
    verdicts.pass("wording." .. part)
    return true
  end
  local printed = nearest(screen, wanted)
  local message = when .. (printed and ", the text differs from the handout's." or ", the handout's text is missing.")
  local details = { expected = table.concat(wanted, "\n"), printed = printed or "" }
  verdicts.fail("wording." .. part, screen, message .. " It must match to the character.", details)
  return false
end

--- Holds a screen to a text that ends in a prompt.
---@param part string
---@param screen Screen
---@param wanted string[]
---@param when string
local function hold_prompt(part, screen, wanted, when)
  if hold(part, screen, wanted, when) and params.prompt_break == "never" and screen.line_broken then
    verdicts.fail(
      "wording." .. part,
      screen,
      when .. ", the answer belongs on the line of the prompt, with no line break."
    )
  end
end

--- Fails a text that is printed when its event has not happened.
---@param part string
---@param screen Screen
---@param line string
---@param when string
local function forbid(part, screen, line, when)
  if text.find(screen.lines, { line }) then
    verdicts.fail(
      "wording." .. part,
      screen,
      ('%s, but the program printed "%s"'):format(when, line),
      { kind = "misplaced" }
    )
  end
end

---@param screen Screen
---@param renamed table<string, string>
local function judge_menu(screen, renamed)
  local name = screen.label == screen.piece and screen.piece or renamed[screen.piece] or screen.piece
  local when = ("At the start of player %s's turn"):format(screen.piece)
  hold("menu", screen, text.extend({ TEXTS.header:format(name) }, TEXTS.menu), when)
end

---@param screen Screen
local function judge_blank_line(screen)
  local below = screen.board.last + 1
  local blank = false
  for index = below, screen.header or below do
    blank = blank or screen.blank_above[index]
  end
  local message = "There must be a blank line between the board and the line that says whose turn it is."
  verdicts.check(blank, "wording.blank-line", screen, message)
end

--- `Roll: N` is on the screen either as the prompt with the typed number, or printed afterwards.
---@param turn Turn
local function judge_power_roll(turn)
  local prompted = turn.prompt.lines[#turn.prompt.lines] == TEXTS.power_prompt
  local wanted, when = { TEXTS.power_roll:format(turn.roll) }, ("For a power roll of %d"):format(turn.roll)
  local printed = text.find(turn.after.story, wanted) or text.find(turn.after.lines, wanted)
  local tried_afterwards = #turn.prompt.lines == 0 or (turn.story[1] or ""):find("^%s*[Rr]oll")
  local form = params.power_roll
  if form == "either" then
    form = (printed or tried_afterwards and not prompted) and "afterwards" or "prompt"
  end
  if form == "prompt" then
    hold_prompt("power-roll", turn.prompt, { TEXTS.power_prompt }, "Asking for a power roll")
  elseif not turn.refused then
    hold("power-roll", turn.after, wanted, when)
  end
end

---@param turn Turn
---@param renamed table<string, string>
local function judge_turn(turn, renamed)
  local roll = turn.roll or turn.likely_roll
  if turn.prompt and not turn.cut_short then
    judge_power_roll(turn)
  elseif not turn.game.typed and (roll or turn.after.board) then
    hold("rolled", turn.after, { roll and TEXTS.rolled:format(roll) or "Rolled a X" }, "After a roll")
  end

  local kind = turn.right and turn.rule.kind
  if kind == "overshoot" then
    hold("overshoot", turn.after, { TEXTS.overshoot }, "After a roll past the end")
  elseif kind and #turn.story > 0 then
    forbid("overshoot", turn.after, TEXTS.overshoot, words.roll(turn) .. ", which is not past the end")
  end
  if kind == "win" then
    local exact = text.find(turn.after.lines, { TEXTS.won:format(turn.piece) })
    local winner = exact and turn.piece or finish.false_winner(turn) or renamed[turn.piece] or turn.piece
    hold("won", turn.after, { TEXTS.won:format(winner) }, ("When player %s won"):format(turn.piece))
  end
end

---@param games Game[]
---@param renamed table<string, string> pieces that the board does not draw as their letters
function M.judge(games, renamed)
  for _, game in ipairs(games) do
    if game.questions.count then
      hold_prompt("count", game.questions.count, { TEXTS.count }, "Asking for the number of players")
    end
    if game.questions.mode then
      hold_prompt("mode", game.questions.mode, TEXTS.mode, "Asking for the mode")
    end
    for _, screen in ipairs(game.menus) do
      if not (game.turns[1] and game.turns[1].without_menu) then
        judge_menu(screen, renamed)
      end
      if screen.board and screen.board.last < #screen.lines then
        judge_blank_line(screen)
      end
    end
    for _, turn in ipairs(game.turns) do
      judge_turn(turn, renamed)
    end
  end
end

---@param screen Screen what followed a count that was refused
---@param count string
function M.judge_wrong_count(screen, count)
  hold_prompt("wrong-count", screen, { TEXTS.wrong_count }, ("After the count %s"):format(count))
end

--- A slip in the menu's own lines has been charged already.
---@param screen Screen what followed a key that was refused
---@param key string
function M.judge_invalid_option(screen, key)
  local menu_is_exact = text.find(screen.game.menus[1].lines, TEXTS.menu)
  local wanted = menu_is_exact and TEXTS.invalid or { TEXTS.invalid[1] }
  hold("invalid-option", screen, wanted, ("After the key %s at the menu"):format(key))
end

---@param screen Screen what followed a Q that ended the game
function M.judge_quitting(screen)
  hold("quitting", screen, { TEXTS.quitting }, "On quitting")
  for _, piece in ipairs(assignment.PIECES) do
    forbid("won", screen, TEXTS.won:format(piece), "The player quit and nobody won")
  end
end

return M

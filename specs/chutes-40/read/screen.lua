-- Reads what followed one input. It reads through a wrong text, so that this costs `wording` and nothing else.
local Wording = require("referee.wording")
local assignment = require("assignment")
local board = require("read.board")
local list = require("referee.list")
local text = require("referee.text")

local screens = {}

---@class Screen
---@field lines string[] Those that are not blank.
---@field gaps table<integer, boolean> Which of them follow a blank line.
---@field board? Board
---@field header? integer The line that says whose turn it is.
---@field label? string What that line calls the player.
---@field said string[] The lines outside the board.
---@field has_menu boolean It ends in the handout's menu.
---@field ending string The shape of its last line.
---@field mark Mark The game adds this and the rest.
---@field line_broken boolean The cursor is on a fresh line.
---@field piece? string Whose turn it is.
---@field again? any It has the menu alone, so the same player is asked again.

local TEXTS = assignment.TEXTS
local MOST_LINES, LONGEST_LINE, MENU_LINES = 120, 300, 4
local MENU = regex([[(?i)(^|\n)\W*r\W\s?oll\W+(or\W+)?q\W\s?uit\W*(\n.{0,40})?\s*$]])
local WINNER = regex([[(?i)\bplayer\W*\b([a-d])\b.*\b(?:won|win)|\b([a-d])\W+(?:won|wins)\b|winner\b.*\b([a-d])\W*$]])

local HEADER = Wording.new(TEXTS.header:format("{}"), regex([[(?i)player|\bturn\b]]))
local ROLLED = Wording.new(TEXTS.rolled:format("{}"), regex([[(?i)(roll|\bdi[ec]|\bthr[eo]w).*[0-9]|[0-9].*roll]]))
local QUESTIONS = {
  { asks = "count", wording = Wording.new(TEXTS.count) },
  { asks = "count", wording = Wording.new(TEXTS.wrong_count) },
  { asks = "mode", wording = Wording.new(TEXTS.mode) },
  { asks = "roll", wording = Wording.new(TEXTS.power) },
}
screens.ROLLED = ROLLED
screens.WON = Wording.new(TEXTS.won:format("{}"))
screens.QUITTING = Wording.new(TEXTS.quitting)
screens.OVERSHOOT = Wording.new(TEXTS.overshoot)
screens.INVALID = Wording.new(TEXTS.invalid)

---Which of the handout's prompts a line is, give or take punctuation.
---@type fun(line: string): "count"|"mode"|"roll"|nil
screens.prompt = text.remembering(function(line)
  local found = list.find(QUESTIONS, function(question) return screens.has_words(question.wording, { line }) end)
  return found and not line:find("^%W*[Rr]%Woll") and found.asks or nil
end)

---Whether one of the lines is this text, give or take punctuation.
---@param wording Wording
---@param lines string[]
---@return boolean
function screens.has_words(wording, lines)
  local seen = wording:among(lines)
  return seen ~= nil and seen.grade ~= "words"
end

---@param printed string
---@return boolean
function screens.ends_in_menu(printed) return MENU:test((printed:sub(-120):gsub("[\128-\255]", ""))) end

---The player that a line names, if it could be a header, and whether it has the handout's words.
---@type fun(line: string): { label: string, is_sure: boolean }?
local header_on = text.remembering(function(line)
  local seen = not screens.WON.on(line) and not ROLLED.on(line) and HEADER.on(line)
  local label = seen and line:gsub("'s", ""):gsub("%(%a%)%a", ""):match(".*%f[%w](%w)%f[%W]")
  return seen and label and { label = label, is_sure = seen.grade ~= "words" } or nil
end)

---In other words than the handout's, a header is believed only where no message could be taken for it.
---@param lines string[]
---@param top integer
---@return integer?
local function find_header(lines, top)
  local loose
  for index = #lines, 1, -1 do
    local header = not board.row(lines[index]) and header_on(lines[index])
    if header and header.is_sure then return index end
    loose = loose or header and index >= top and index or nil
  end
  return loose
end

---@param printed string[]
---@return Screen
function screens.read(printed)
  local lines, gaps = {}, {}
  for index, line in ipairs(printed) do
    if math.min(index, #printed - index) <= MOST_LINES // 2 and line:find("%S") then
      lines[#lines + 1] = line:sub(1, LONGEST_LINE)
      gaps[#lines] = index > 1 and not printed[index - 1]:find("%S")
    end
  end
  local drawn = board.find(lines)
  local header = find_header(lines, drawn and drawn.last or #lines - MENU_LINES + 1)
  local said = list.map(lines, function(line)
    local row = board.row(line)
    if row and #row == (drawn and #board.row(drawn.rows[1]) or assignment.COLUMNS) then return row.before end
    return line
  end)
  return {
    lines = lines,
    gaps = gaps,
    board = drawn,
    header = header,
    label = header and header_on(lines[header]).label,
    said = said,
    has_menu = screens.ends_in_menu(table.concat(lines, "\n", math.max(1, #lines - MENU_LINES + 1))),
    ending = drawn and drawn.last == #lines and "|" or text.shape(lines[#lines] or ""),
  }
end

---The numbers that may be the roll: those of the lines that are most like the handout's. A recap adds to them.
---@param screen Screen
---@return integer[]
function screens.rolls(screen)
  local closest = ROLLED:among(screen.said)
  if not closest then return {} end
  return list.flat(screen.said, function(line)
    local seen = ROLLED.on(line)
    return seen and seen.grade == closest.grade and text.numbers(line) or {}
  end)
end

---The piece that is said to have won. Only a letter beside "player" or "won" counts, since "a" is also a word.
---@param screen Screen
---@param due string It is preferred, where a table of results names several.
---@return string?
function screens.winner(screen, due)
  local named = list.map(screen.said, function(line)
    local found = WINNER:match(line)
    return found and (found[1] or found[2] or found[3]):lower()
  end)
  return list.has(named, due) and due or named[1]
end

---Whether a key played a turn.
---@param before Screen
---@param after Screen
---@return boolean
function screens.played(before, after)
  local moved = before.board and after.board and table.concat(before.board.rows) ~= table.concat(after.board.rows)
  local passed_on = before.label and after.label and before.label ~= after.label
  return moved or passed_on or #screens.rolls(after) > #screens.rolls(before)
end

return screens

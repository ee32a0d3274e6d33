-- Reads what was printed between two inputs. It goes by the sense of the lines, not their exact words,
-- so that a wrong text costs `wording` and the game can still be followed.

local boards = require("read.board")
local text = require("read.text")

local M = {}

-- More lines than this between two inputs are a flood. Its start and its end are read.
local MOST_LINES, LONGEST_LINE = 120, 300
-- Every screen is kept until the end, so a very talkative program gets fewer turns.
local MOST_BYTES_KEPT, BYTES_A_LINE = 12 << 20, 64
local MENU_LINES = 4

local names_rolling = text.cue([[\br[)\]>]?oll\b]])
local names_quitting = text.cue([[\b(q[)\]>]?uit|e[)\]>]?xit|q)\b]])
local wants_any_key = text.cue([[\bany key\b]])
local wants_enter = text.cue([[\b(enter|return)( key)?\W? to \w]])
local wants_a_value = text.cue([[\b(number|value|how|(and|then) (press|hit)|(enter|type|input) (an?|your|the))\b]])
local is_mode_question = text.cue([[\bmode\b|\bd\W?ebug\b|\bp\W?ower\b]])
local is_count_question = text.cue([[\bplayers\b|how many|\bcount\b|2\D{1,5}4|invalid|again|wrong|error]])
local is_clear_header = text.cue([[current\s*player|\w's turn|(--|==|\*\*).*\b(player|turn)\b]])
local is_loose_header = text.cue([[player|\bturn\b]])

---@type fun(line: string): boolean
M.is_win = text.cue([[\b(won|wins?|winner)\b]])
---@type fun(line: string): boolean
M.is_overshoot = text.cue([[\bexact|\b(past|passed|beyond|over)\b.*\b(end|board|last)\b]])

---@class Screen
---@field lines string[] the lines that are not blank
---@field blank_above table<integer, boolean> which of them follow a blank line
---@field board Board?
---@field header integer? the line that says whose turn it is
---@field label string? what that line calls the player
---@field has_menu boolean it ends with a choice between rolling and quitting
---@field story string[] the lines above the board, the header and the menu
---@field mark table set by the game: where this is in its run
---@field game Game set by the game
---@field paused boolean set by the game: a key had to be pressed to go on
---@field line_broken boolean set by the game: the cursor is on a fresh line

local bytes_kept = 0

--- One copy of a line, however often it is printed.
local kept = text.remembered(function(line)
  bytes_kept = bytes_kept + 3 * (#line + BYTES_A_LINE)
  return line
end)

--- Whether there is room to read more turns.
---@return boolean
function M.has_room()
  return bytes_kept < MOST_BYTES_KEPT
end

--- The last word of one letter or digit.
local label_in = text.remembered(function(line)
  return line:gsub("'s", ""):match(".*%f[%w](%w)%f[%W]")
end)

--- Below a board any line about a player will do. Elsewhere a message could be mistaken for it.
---@param lines string[]
---@param board Board?
---@return integer?
local function find_header(lines, board)
  for index = #lines, board and board.first - 1 or #lines - MENU_LINES, -1 do
    local line = lines[index] or ""
    local below_board = board and index > board.last
    if (is_clear_header(line) or below_board and is_loose_header(line)) and not M.is_win(line) then
      if label_in(line) and not names_rolling(line) then
        return index
      end
    end
  end
  return nil
end

--- The first line of a menu at the end of the screen.
---@param lines string[]
---@param top integer the first line that could be part of it
---@return integer?
local function find_menu(lines, top)
  local rolls, quits = false, false
  for index = #lines, math.max(top, #lines - MENU_LINES + 1), -1 do
    rolls, quits = rolls or names_rolling(lines[index]), quits or names_quitting(lines[index])
    if rolls and quits then
      return index
    end
  end
  return nil
end

--- What was said above the board, up to a line. A picture in a message counts, unless it is as wide as the board.
---@param lines string[]
---@param board Board?
---@param last integer
---@return string[]
local function story_in(lines, board, last)
  local story, width = {}, board and #boards.cells(board.rows[1])
  for index = 1, math.min(board and board.first or last, last) do
    local cells = boards.cells(lines[index])
    if cells and #cells == (width or #cells) then
      story[#story + 1] = cells.before
    else
      story[#story + 1] = lines[index]
    end
  end
  return story
end

---@param printed string[]
---@return Screen
function M.read(printed)
  if #printed > MOST_LINES then
    local half = MOST_LINES // 2
    printed = text.extend(text.slice(printed, 1, half), text.slice(printed, #printed - half, #printed))
  end
  local lines, blank_above = {}, {}
  for index, line in ipairs(printed) do
    if line:find("%S") then
      lines[#lines + 1] = kept(line:sub(1, LONGEST_LINE))
      blank_above[#lines] = index > 1 and not printed[index - 1]:find("%S")
    end
  end

  bytes_kept = bytes_kept + #lines * BYTES_A_LINE

  local board = boards.find(lines)
  local header = find_header(lines, board)
  local menu = find_menu(lines, math.max(board and board.last or 0, header or 0) + 1)
  local story = story_in(lines, board, (header or menu or #lines + 1) - 1)
  return {
    lines = lines,
    blank_above = blank_above,
    board = board,
    header = header,
    label = header and label_in(lines[header]),
    has_menu = menu ~= nil,
    story = story,
  }
end

--- Whether these lines end by asking for a key before going on. "Type your roll and press Enter to move" asks
--- for more than that.
---@param printed string[]
---@return boolean
function M.pauses(printed)
  local last = (printed[#printed] or ""):sub(-LONGEST_LINE)
  return (wants_any_key(last) or wants_enter(last) and not wants_a_value(last)) and not is_mode_question(last)
end

--- How the screen ends, in a form that is the same for every turn of a game.
---@param screen Screen
---@return string
function M.ending(screen)
  local on_board = screen.board and screen.board.last == #screen.lines
  return on_board and "|" or text.shape(screen.lines[#screen.lines] or "")
end

--- Whether the screen ends by asking for a number to roll, with no menu.
---@param screen Screen
---@return boolean
function M.asks_for_roll(screen)
  local last = screen.lines[#screen.lines] or ""
  return not screen.has_menu and names_rolling(last) and not last:find("[Rr][)%]>]")
end

--- What a screen before the first turn asks, where its words tell.
---@param screen Screen
---@return "count"|"mode"|"turn"|nil
function M.question(screen)
  if screen.has_menu or screen.header then
    return "turn"
  end
  for index = #screen.lines, screen.board and screen.board.last + 1 or 1, -1 do
    if is_mode_question(screen.lines[index]) then
      return "mode"
    elseif is_count_question(screen.lines[index]) then
      return "count"
    end
  end
  return screen.board and "turn" or nil
end

--- The number in "Rolled a 4", "You threw: 4" or "Die 4".
local ROLL = regex([[(?i)(?:roll|\bdi[ec]|\bthr[eo]w)\D*?(-?[0-9]{1,9})]])
local roll_in = text.remembered(function(line)
  local found = ROLL:match(line)
  return found and tonumber(found[1])
end)

--- The die that a story reports: the first number after a word for rolling, or else the only number in its
--- first line.
---@param story string[]
---@return integer? roll
---@return integer? line
function M.roll(story)
  for index, line in ipairs(story) do
    if roll_in(line) then
      return roll_in(line), index
    end
  end
  local digit = (story[1] or ""):match("^%D*([1-6])%D*$")
  return digit and tonumber(digit), digit and 1
end

return M

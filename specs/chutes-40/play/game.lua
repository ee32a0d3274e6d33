-- One run of the program: the questions before the game, and its turns. It records what happened and
-- judges nothing.

local assignment = require("assignment")
local positions = require("play.positions")
local screens = require("read.screen")
local text = require("read.text")

local MOST_QUESTIONS = 12
-- Enter ends most pauses, but one that reads with `cin >> c` needs a character.
local PAUSE_KEYS = { "", "", "c" }

--- What the survey learned about how to play this program.
---@class Habits
---@field roll_key string
---@field dice_key string a mode in which the program rolls
---@field power_key string? a mode in which rolls are typed
---@field steerable boolean? typed rolls took a piece to the finish
---@field board_lies boolean? pieces are not drawn where they are
---@field header_lies boolean? the player who is named is not the one who moves
---@field after_count string? how the screen ends once a count is accepted

---@class Turn
---@field game Game
---@field piece string
---@field from integer
---@field others table<integer, string> the other pieces, by square
---@field sure boolean every position was known beforehand
---@field before Screen
---@field prompt Screen? where a power roll was asked for
---@field after Screen
---@field roll integer? as typed or printed
---@field story string[] what was said, apart from the roll
---@field ended boolean? the game ended
---@field cut_short boolean? the program crashed or hung, or could not be followed
---@field next string? the piece that was named next

---@class Game
---@field run table
---@field habits Habits
---@field screen Screen the latest
---@field questions { count: Screen?, mode: Screen? }
---@field refused { count: integer, screen: Screen }[] counts that were asked for again
---@field wrong_counts string[]? counts that were typed on purpose, before a right one
---@field after_count Screen? what followed a right count
---@field players integer? the count that was accepted
---@field mode string? the key that was typed for the mode
---@field menus Screen[] the screen before each turn
---@field turns Turn[]
---@field current string? whose turn it is; nil when no turn can be played
---@field labels table<string, string> what the program calls a piece, where that is not its letter
---@field typed boolean? rolls are typed, as the first turn showed
---@field stuck Screen? a question that nothing answered
local Game = {}
Game.__index = Game

--- Starts a run, and plays up to its first question.
---@param habits Habits
---@param launch table? options of `start`
---@return Game
function Game.open(habits, launch)
  local game =
    { run = start(launch), habits = habits, questions = {}, refused = {}, menus = {}, turns = {}, labels = {} }
  positions.start(game)
  setmetatable(game, Game):look()
  return game
end

--- Reads the screen, going on through any "Press Enter to continue".
---@return Screen
function Game:look()
  local run = self.run
  local printed, mark = run.lines, run:mark()
  local paused = screens.pauses(printed)
  local pausing = paused
  for _, key in ipairs(PAUSE_KEYS) do
    if not (pausing and run.waiting) then
      break
    end
    run:type(key)
    pausing = #run.lines == 0 or screens.pauses(run.lines)
    printed, mark = text.extend(text.extend({}, printed), run.lines), run:mark()
  end
  local screen = screens.read(printed)
  screen.game, screen.mark, screen.paused, screen.line_broken = self, mark, paused, run.text:sub(-1) == "\n"
  self.screen = screen
  return screen
end

---@param line string|integer
---@param steer table?
---@return Screen
function Game:send(line, steer)
  self.run:type(tostring(line), steer)
  return self:look()
end

--- Whether the run ended in a crash, a hang or a flood, or never started.
---@return boolean
function Game:broke()
  return not self.run.waiting and self.run.ending ~= "exit"
end

--- Answers what a person has supplied answers for, and returns what is asked then. A question whose words
--- tell nothing is taken to be the next in the handout's order.
---@return "count"|"mode"|"turn"|nil
function Game:question()
  for _ = 1, MOST_QUESTIONS do
    if not (self.run.waiting and self.run:answer()) then
      break
    end
    self:look()
  end
  if not self.run.waiting then
    return nil
  end
  return screens.question(self.screen) or (not self.players and "count") or (not self.mode and "mode") or nil
end

---@param mode string
function Game:answer_mode(mode)
  self.questions.mode, self.mode = self.screen, mode
  self:send(mode)
end

--- Answers the questions up to the first turn. A count that is refused is replaced by another.
---@param players integer
---@param mode string
---@return Game
function Game:set_up(players, mode)
  for _ = 1, MOST_QUESTIONS do
    local question = self:question()
    if question == "turn" then
      self.players, self.menu_ending = self.players or players, screens.ending(self.screen)
      self:begin_turn("a")
      positions.read_first_board(self)
      break
    elseif question == "count" and #self.refused < 2 then
      if self.players then
        table.insert(self.refused, { count = self.players, screen = self.screen })
      end
      self.questions.count = self.questions.count or self.screen
      self.players = self.players and (self.players - 1) % 3 + 2 or players
      self.after_count = self:send(self.players)
    elseif
      question == "mode" and not (self.mode and screens.ending(self.screen) == screens.ending(self.questions.mode))
    then
      self:answer_mode(mode)
    else
      self.stuck = self.run.waiting and not question and self.screen or nil
      break
    end
  end
  return self
end

--- The piece that a header's label stands for. A label that is no piece's letter is a name for the one whose
--- turn it should be.
---@param label string
---@param due string
---@return string
function Game:piece_called(label, due)
  for piece, known in pairs(self.labels) do
    if known == label then
      return piece
    end
  end
  local piece = label:lower():match("[a-d]") or due
  self.labels[piece] = piece ~= label and label or self.labels[piece]
  return piece
end

--- Takes the screen as the start of a turn.
---@param due string whose turn it should be
---@return string? named the piece that the screen names, if that can be trusted
function Game:begin_turn(due)
  local label = not self.habits.header_lies and self.screen.label
  local named = label and self:piece_called(label, due) or nil
  self.current = named or due
  self.screen.piece = self.current
  table.insert(self.menus, self.screen)
  return named
end

--- Whether the program is waiting at a turn's menu.
---@return boolean
function Game:at_menu()
  local screen = self.screen
  return self.run.waiting and (screen.has_menu or #screen.lines > 0 and screens.ending(screen) == self.menu_ending)
end

--- Whether the game is over. A program may still wait for a key before it closes, so the test is that
--- the key for rolling starts no turn.
---@return boolean
function Game:has_ended()
  if not self.run.waiting or self:at_menu() then
    return not self.run.waiting
  end
  self.run:risk(false)
  local reply = self:send(self.habits.roll_key)
  return not (self:at_menu() or self.run.waiting and screens.asks_for_roll(reply))
end

--- Presses the key for rolling, and types the number if one is asked for.
---@param turn Turn
---@param number integer
---@param steer table?
function Game:roll(turn, number, steer)
  local power = (self.mode or ""):lower() == "p"
  turn.without_menu = power and screens.asks_for_roll(self.screen)
  if not turn.without_menu then
    self:send(self.habits.roll_key, steer)
  end
  -- The student's own prompt may speak of rolling and quitting, but it is not the menu that this game showed.
  local own_prompt = power and not self.screen.board and screens.ending(self.screen) ~= self.menu_ending
  local asks = turn.without_menu or self.run.waiting and (own_prompt or not self:at_menu())
  if self.typed == nil then
    self.typed = asks
  end
  if self.typed and asks then
    turn.prompt, turn.roll = self.screen, number
    self:send(number)
  end
  turn.after, turn.story = self.screen, text.extend({}, self.screen.story)
  local printed, line = screens.roll(turn.story)
  if printed and not self.typed then
    turn.roll = printed
    table.remove(turn.story, line)
  end
end

--- Notes how a turn ended that did not lead to the next menu.
---@param turn Turn
function Game:note_ending(turn)
  local announced = false
  for _, line in ipairs(turn.after.lines) do
    announced = announced or screens.is_win(line)
  end
  local at_finish = not turn.roll or turn.from + turn.roll >= assignment.LAST
  if not self.run.waiting then
    turn.cut_short = self:broke() and not (announced and at_finish)
    turn.ended = not turn.cut_short
  elseif turn.prompt and #turn.after.lines > 0 and screens.ending(turn.after) == screens.ending(turn.prompt) then
    turn.refused = true
  elseif announced or at_finish then
    turn.ended = self:has_ended()
  else
    turn.cut_short, self.stuck = true, turn.after
  end
end

--- Plays the current piece's turn.
---@param number integer? the roll to type, if the program asks for one
---@param steer table?
---@return Turn
function Game:play_turn(number, steer)
  local turn = { game = self, piece = self.current, before = self.screen }
  positions.before(self, turn)
  self:roll(turn, number or 1, steer)
  if self:at_menu() then
    turn.next = self:begin_turn(assignment.after(turn.piece, self.players))
  else
    self.current = nil
    self:note_ending(turn)
  end
  positions.after(self, turn)
  if self.at[turn.piece] >= assignment.LAST or not screens.has_room() then
    self.current = nil
  end
  table.insert(self.turns, turn)
  return turn
end

--- Ends the run, and keeps what it asked of the world.
---@return Game
function Game:close()
  self.world = self.run:world()
  self.run:close()
  return self
end

return Game

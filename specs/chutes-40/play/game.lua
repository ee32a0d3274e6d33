-- One run of the program: the two questions, and the turns. It records what happened and judges nothing.
local Pieces = require("read.pieces")
local Session = require("referee.session")
local assignment = require("assignment")
local guide = require("play.guide")
local list = require("referee.list")
local question = require("referee.question")
local screens = require("read.screen")

---@class Turn
---@field game Game
---@field piece string
---@field from integer
---@field others table<integer, string> The other pieces, by square.
---@field sure boolean Every piece's square was known beforehand.
---@field before Screen
---@field prompt? Screen Where a power roll was asked for.
---@field after Screen
---@field roll? integer
---@field ended? boolean
---@field refused? boolean Another number was asked for.

---@class Plan
---@field players integer
---@field mode string
---@field other_modes? string[] Tried in turn, if the mode is asked for again.
---@field wrong_counts? integer[] Typed before the right one.
---@field launch? StartOptions

---@class Game
---@field session Session
---@field habits Habits
---@field screen Screen The latest.
---@field counts { count: integer, asked: Screen, reply: Screen, refused: boolean }[]
---@field modes { asked: Screen }[]
---@field players integer
---@field mode? string
---@field menus Screen[] The screen before each turn.
---@field turns Turn[]
---@field pieces Pieces
---@field names table<string, string> What the program calls a piece, where that is not its letter.
---@field current? string Whose turn it is, while one can be played.
---@field typed? boolean The first roll was asked for.
---@field may_end? boolean An exit would be no surprise now.
---@field lost? boolean It stopped at a screen that makes no sense.
---@field world WorldLog
local Game = {}
Game.__index = Game

local MODES = regex([[(?i)\bd\W?ebug|\bp\W?ower|\bmode\b]])
local MOST_REPLAYS = 3
-- Every screen is kept until the end, so a very talkative program gets fewer turns.
local room, BYTES_A_LINE = 24 << 20, 100

---@param habits Habits
---@param session Session
---@return Game
function Game.new(habits, session)
  local self = { habits = habits, session = session, counts = {}, modes = {}, menus = {}, turns = {}, names = {} }
  session.game = setmetatable(self, Game)
  self:look()
  return self
end

---Sets a game up and lets `script` play it. It starts again if an answer to a new question ends the program.
---@param habits Habits
---@param plan Plan
---@param script? fun(game: Game)
---@return Game
function Game.play(habits, plan, script)
  local game
  for _ = 1, MOST_REPLAYS do
    local session <close> = Session.open(guide, habits.way, { launch = plan.launch })
    game = Game.new(habits, session):set_up(plan)
    if script and game.current then script(game) end
    game.world = session.run:world()
    if not session.derailed then break end
  end
  return game
end

---A game in which the program rolls, for so many turns at most.
---@param habits Habits
---@param plan Plan
---@param turns integer
---@param steer? Steer For the first roll.
---@return Game
function Game.rolling(habits, plan, turns, steer)
  return Game.play(habits, plan, function(game) game:roll_for(turns, steer) end)
end

---@private
---@return Screen
function Game:look()
  local reply, printed = self.session.reply, self.session.run.text
  self.screen = screens.read(reply.lines)
  self.screen.mark, self.screen.line_broken = reply.mark, printed:sub(-1) == "\n"
  room = room - 3 * #printed - BYTES_A_LINE * #reply.lines
  return self.screen
end

---@param line string|integer
---@param steer? Steer
---@return Screen
function Game:send(line, steer)
  self.session:type(line, steer)
  return self:look()
end

---Types something after which the program may ask again in any words, so that only a pause is answered.
---@param line string|integer
---@return Screen
function Game:provoke(line)
  local screen = self:send_cautiously(line)
  local asked = self.session:waits() and not screen.has_menu and question.read(self.session.run.text)
  if not (asked and asked.pauses and asked.asks) then return screen end
  self.session:type("")
  self.session.reply.lines = list.joined(screen.lines, self.session.reply.lines)
  return self:look()
end

---Only the questions that the way in has met are answered.
---@param line string|integer
---@param steer? Steer
---@return Screen
function Game:send_cautiously(line, steer)
  self.session.cautious = true
  self:send(line, steer)
  self.session.cautious = nil
  return self.screen
end

---Whether the run ended in a crash, a hang or a flood, or never started.
---@return boolean
function Game:broke() return (self.session.run.ending or "exit") ~= "exit" end

---What is asked before the first turn. A question whose words tell nothing is the next in the handout's order.
---@private
---@param may_refuse? boolean The last count was a wrong one.
---@return "count"|"mode"|"turn"|nil
function Game:asks(may_refuse)
  local screen, has_count = self.screen, self.counts[1] ~= nil
  if not self.session:waits() then return nil end
  local prompt = screens.prompt(screen.lines[#screen.lines] or "")
  if prompt then
    return prompt == "roll" and "turn" or prompt --[[@as "count"|"mode"]]
  end
  if screen.has_menu or screen.board and (self.mode or screen.label) then return "turn" end
  if has_count and screen.ending == self.counts[1].asked.ending and not MODES:test(self.session.run.text) then
    return "count"
  end
  if self.mode and screen.ending == self.modes[1].asked.ending and not screen.label then return "mode" end
  if has_count and not self.mode and MODES:test(self.session.run.text) then return "mode" end
  if not has_count or may_refuse and screen.ending ~= self.habits.after_count then return "count" end
  return self.mode and "turn" or "mode"
end

---Answers the questions up to the first turn. A count that is refused is followed by another.
---@param plan Plan
---@return Game
function Game:set_up(plan)
  local wrong, modes = plan.wrong_counts or {}, list.joined({ plan.mode }, plan.other_modes or {})
  local counts = list.joined(wrong, { plan.players, (plan.players - 1) % 3 + 2, plan.players % 3 + 2 })
  local asks = self:asks()
  while asks == "count" and counts[#self.counts + 1] or asks == "mode" and modes[#self.modes + 1] do
    if asks == "mode" then
      self.mode, self.modes[#self.modes + 1] = modes[#self.modes + 1], { asked = self.screen }
      self:send(self.mode)
      asks = self:asks()
    else
      local try, is_wrong = { count = counts[#self.counts + 1], asked = self.screen }, #self.counts < #wrong
      self.players, self.counts[#self.counts + 1] = try.count, try
      if wrong[1] then self.session:risk("player-count.refuses") end
      try.reply = is_wrong and self:provoke(try.count) or self:send(try.count)
      asks = self:asks(is_wrong)
      try.refused = asks == "count"
      if is_wrong and not try.refused then return self end
    end
  end
  if asks ~= "turn" then return self end
  if wrong[1] then self.session:risk(nil) end
  self.players = self.players or plan.players
  self:begin_turn("a")
  self.pieces = Pieces.new(self)
  return self
end

---@private
---@param due string
function Game:begin_turn(due)
  local label = not self.habits.misnames and self.screen.label or due
  if not assignment.NUMBER[label:lower()] then self.names[due] = self.names[due] or label end
  self.current = assignment.NUMBER[label:lower()] and label:lower() or due
  self.screen.piece, self.menus[#self.menus + 1] = self.current, self.screen
end

---@return boolean
function Game:at_menu()
  local screen, first = self.screen, self.menus[1]
  local is_alike = not first.has_menu and (screen.ending == first.ending or screen.label ~= nil and screen.board ~= nil)
  return self.session:waits() and (screen.has_menu or is_alike)
end

---A program may wait for a key before it closes, or offer a new game. So the test is that R plays no turn of this one.
---@return boolean
function Game:has_ended()
  local screen = self.screen
  if self:at_menu() then return false end
  if not self.session:waits() or screens.prompt(screen.lines[#screen.lines] or "") then return true end
  self.session:risk(false)
  local drawn = self:send_cautiously(self.habits.roll_key).board
  return not self:at_menu() or drawn ~= nil and #drawn.marks == 0
end

---Presses R, and types the number if one is asked for.
---@private
---@param turn Turn
---@param number integer
---@param steer? Steer
function Game:roll(turn, number, steer)
  local is_power, screen = (self.mode or ""):lower() == "p", self.screen
  ---@return boolean
  local function prompts()
    return screens.prompt(screen.lines[#screen.lines] or "") == "roll" or screen.ending == self.habits.power_prompt
  end
  if screen.has_menu or not (screen.board and prompts() and self.habits.power_prompt ~= self.menus[1].ending) then
    screen = (is_power and self.typed ~= false and self.send_cautiously or self.send)(self, self.habits.roll_key, steer)
  end
  local is_next_turn = screen.has_menu or self:at_menu() and screen ~= turn.before and (screen.board or screen.label)
  local asks = self.session:waits() and not is_next_turn and (prompts() or is_power and self.typed ~= false)
  local has_rolled = not prompts() and screens.has_words(screens.ROLLED, screen.said)
  if self.typed == nil then self.typed = asks and not has_rolled end
  if asks and self.typed then
    turn.prompt, turn.roll = screen, number
    self:send(number)
  end
  turn.after = self.screen
end

---Plays the current piece's turn. One that a crash or a question cuts short is not recorded.
---@param number? integer The roll to type, if the program asks for one.
---@param steer? Steer
function Game:play_turn(number, steer)
  local piece, at, session = self.current, self.pieces.at, self.session ---@cast piece string
  local turn = { game = self, piece = piece, before = self.screen }
  self.current, self.may_end = nil, at[piece] + (number or 6) >= assignment.LAST
  self:roll(turn, number or 1, steer)
  local is_won = screens.WON:among(turn.after.said) ~= nil
  if self:at_menu() then
    turn.after.again = self.menus[1].label and not (turn.after.label or turn.after.board)
    self:begin_turn(turn.after.again and piece or assignment.after(piece, self.players))
  elseif session.derailed or session.stuck or self:broke() and not is_won then
    return
  elseif turn.prompt and session:waits() and not is_won and turn.after.ending == turn.prompt.ending then
    turn.refused = true
  elseif session:waits() and not (is_won or self.may_end) then
    self.lost = true
    return
  else
    turn.ended = self:has_ended()
  end
  self.pieces:follow(turn)
  self.turns[#self.turns + 1] = turn
  if at[piece] >= assignment.LAST or room < 0 then self.current = nil end
end

---Follows the pieces again, with what has been learnt of the program since.
function Game:reread()
  self.pieces = Pieces.new(self)
  for _, turn in ipairs(self.turns) do
    self.pieces:follow(turn)
  end
end

---Rolls until the game ends, or has so many turns. It stops at once if the program asks for a number.
---@param turns integer
---@param steer? Steer For the first roll.
function Game:roll_for(turns, steer)
  while self.current and #self.turns < turns and not self.typed do
    self:play_turn(nil, #self.turns == 0 and steer or nil)
  end
end

return Game

-- Finds the way in, the keys that work, and whether the screen can be believed. With that, a fault in one of them
-- costs its own criterion and the rest is still judged.
local Game = require("play.game")
local assignment = require("assignment")
local guide = require("play.guide")
local list = require("referee.list")
local model = require("explain.model")
local question = require("referee.question")
local routes = require("play.routes")
local screens = require("read.screen")
local way_in = require("referee.way_in")

local survey = {}

---@class Habits
---@field way Way
---@field roll_key string
---@field dice_key string A mode in which the program rolls.
---@field power_key? string A mode in which rolls are typed.
---@field power_prompt? string The shape of the line that asks for them.
---@field after_count? string The shape of the last line once a count is accepted.
---@field model Model
---@field blind? boolean The pieces are not drawn where they are.
---@field misnames? boolean The player who is named is not the one who moves.

-- Enough to meet a question that comes only now and then.
local TRIAL_TURNS = 14

---Tries keys at the first menu until one plays a turn.
---@param game Game
---@return boolean found
local function find_roll_key(game)
  local offered = list.map(question.read(game.session.run.text).choices, function(choice) return choice.key end)
  for _, key in ipairs({ "r", "R", offered[1] }) do
    game.habits.roll_key, game.turns, game.menus, game.current = key, {}, { game.menus[1] }, game.menus[1].piece
    game:play_turn()
    if game.typed or screens.played(game.menus[1], game.screen) then return true end
    game.lost, game.typed, game.pieces.unseen = nil, nil, {}
    if not game.session:waits() then break end
  end
  game.current, game.turns = nil, {}
  return false
end

---A game of three shows that it was our count which the program took, and not a guess of the library's.
---@param players integer
---@return fun(session: Session): number
local function trial_with(players)
  return function(session)
    local game = Game.new({ way = session.way, roll_key = "r", dice_key = "r", model = model.HANDOUT }, session)
    game:set_up({ players = players, mode = "r", other_modes = { "d", "D" } })
    if not game.current then return 0 end
    if not find_roll_key(game) then return (game.menus[1].board or game.menus[1].has_menu) and 0.05 or 0 end
    -- A program with no regular mode asks for each roll.
    while game.current and #game.turns < TRIAL_TURNS do
      game:play_turn(game.typed and #game.turns % 6 + 1 or nil)
    end
    local is_over = game.turns[1] and game.turns[#game.turns].ended and game.may_end
    local shown = list.distinct(list.map(game.turns, function(turn) return turn.to and turn.piece end))
    local labels = list.distinct(list.map(game.menus, function(menu) return menu.label end))
    -- A piece on the first board may mean that guesses have played a turn.
    local is_fresh = not game.pieces.started_on or not list.find(session.steps, function(step) return step.try.text end)
    local is_ours = #labels == players or #labels == 0 and (#shown == players or #shown == 0)
    local marks = list.count({ #game.counts == 1, #game.modes == 1, is_ours, is_fresh }, function(is) return is end)
    return (1 + marks + 4 * (is_over and 1 or #game.turns / TRIAL_TURNS)) / 9
  end
end

---@return Habits
---@return Game trial
---@return boolean is_playable Some key plays a turn.
function survey.find_keys()
  local way, trial
  for _, players in ipairs({ 3, 2 }) do
    guide.trial = trial_with(players)
    way, trial = way_in.find(guide)
    if trial.score > 0 or trial.session.run.waiting then break end
  end
  local game = trial.session.game ---@cast game Game
  local habits, playable = game.habits, trial.score > 0.1
  local shoves = list.count(game.turns, function(turn) return turn.shoved and turn.shoved.to end)
  habits.way, habits.misnames = way, shoves > #game.turns / 3
  habits.dice_key, habits.roll_key = game.typed and "d" or game.mode or "r", playable and habits.roll_key or "r"
  habits.after_count = game.counts[1] and game.counts[#game.counts].reply.ending
  for _, key in ipairs(playable and game.mode and { "p", "P" } or {}) do
    local power = Game.play(habits, { players = 2, mode = key }, Game.play_turn)
    if power.typed then
      local prompt = power.turns[1] and power.turns[1].prompt
      habits.power_key, habits.power_prompt = key, prompt and prompt.ending:find("%a") and prompt.ending or nil
      break
    end
  end
  return habits, game, playable
end

---Plays to a win without looking at the board. If the win comes on the expected turn the moves were right, and a
---board that disagrees with them is not believed again. Otherwise the boards show the stride to steer by.
---@param habits Habits
---@return Game game
---@return Turn? misdrawn
function survey.test_board(habits)
  habits.blind = true
  local game = routes.play(habits, routes.PLAIN_WIN)
  local last = game.turns[#game.turns]
  local is_proved = last and last.ended and last.to == assignment.LAST
  local misdrawn = list.filter(game.turns, function(turn)
    local drawn = game.pieces:drawn(turn.after, "a")
    return turn.piece == "a" and turn.after.board and not turn.ended and not list.has(drawn, turn.trusted)
  end)
  habits.blind = is_proved and #misdrawn > 1 or nil
  if habits.blind then return game, misdrawn[1] end
  game = routes.play(habits, routes.PLAIN_WIN)
  habits.model = { strides = model.measure(game.turns).strides, jumps = assignment.JUMP_AT }
  -- Where the typed number does not decide the move, there is nothing to steer with.
  if habits.model.strides["typed forward"] == false then habits.power_key = nil end
  if not next(habits.model.strides) then habits.model = model.HANDOUT end
  return game, nil
end

return survey

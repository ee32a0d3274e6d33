-- Finds out how this program can be played: which keys work, and whether its screen can be believed.
-- With that, a fault in one of them costs its own criterion and the rest is still judged.

local Game = require("play.game")
local assignment = require("assignment")
local drive = require("play.drive")
local positions = require("play.positions")
local routes = require("play.routes")
local screens = require("read.screen")

local M = {}

--- Whether a key played a turn: a die was shown, a piece moved, or another player is named.
---@param before Screen
---@param after Screen
---@return boolean
function M.played(before, after)
  local moved = before.board and after.board and table.concat(before.board.rows) ~= table.concat(after.board.rows)
  local passed_on = before.label and after.label and before.label ~= after.label
  return moved or passed_on or (after.board or after.header) ~= nil and screens.roll(after.story) ~= nil
end

--- Looks for a mode and a key with which the program rolls a die.
---@return Habits? habits
---@return Game first the first game tried
local function find_dice()
  local first
  for _, mode in ipairs({ "r", "d", "D" }) do
    for _, key in ipairs({ "r", "R" }) do
      local habits = { roll_key = key, dice_key = mode }
      local game = drive.dice(habits, { players = 2, mode = mode, turns = 1 })
      local turn = game.turns[1]
      first = first or game
      if turn and not game.typed and (turn.roll or M.played(turn.before, turn.after)) then
        habits.after_count = game.after_count and screens.ending(game.after_count)
        return habits, first
      elseif not turn and not game.mode then
        return nil, first
      end
    end
  end
  return nil, first
end

---@param habits Habits
---@return string?
local function find_power_key(habits)
  for _, key in ipairs({ "p", "P" }) do
    habits.power_key = key
    local game = Game.open(habits):set_up(2, key)
    if game.current then
      game:play_turn(1)
    end
    if game:close().typed then
      return key
    end
  end
  return nil
end

--- Plays to a win without looking at the board or the header. If the win comes on the expected turn the
--- moves were right, and then whichever of the two disagrees with them is what is wrong.
---@param habits Habits
---@return Turn? misdrawn the first turn after which a board that cannot be believed was wrong
local function test_the_screen(habits)
  local blindfolded =
    { roll_key = habits.roll_key, power_key = habits.power_key, board_lies = true, header_lies = true }
  local game = drive.route(blindfolded, routes.PLAIN_WIN)
  local last = game.turns[#game.turns]
  habits.steerable = last ~= nil and last.ended and last.to == assignment.LAST
  if not habits.steerable then
    return nil
  end
  local misdrawn, misnamed = {}, 0
  for _, turn in ipairs(game.turns) do
    local square = turn.trusted_to
    local cell = turn.after.board and turn.after.board.marks[square]
    local renamed = cell and cell == turn.before.label
    if square and turn.after.board and not (renamed or positions.drawn(turn.after)[turn.piece][square]) then
      table.insert(misdrawn, turn)
    end
    local named = (turn.before.label or ""):lower():match("[a-d]")
    misnamed = misnamed + (named and named ~= turn.piece and 1 or 0)
  end
  habits.board_lies = #misdrawn > #game.turns / 2 and misnamed == 0
  habits.header_lies = misnamed > 0 and #misdrawn == 0
  return habits.board_lies and misdrawn[1] or nil
end

---@class Survey
---@field habits Habits
---@field playable boolean some key plays a turn
---@field first Game
---@field misdrawn Turn?

--- Finds the keys that work.
---@return Survey
function M.find_keys()
  local habits, first = find_dice()
  if habits then
    habits.power_key = find_power_key(habits)
  end
  return { habits = habits or first.habits, playable = habits ~= nil, first = first }
end

--- Finds the keys that work, and tests the screen.
---@return Survey
function M.make()
  local found = M.find_keys()
  found.misdrawn = found.habits.power_key and test_the_screen(found.habits)
  return found
end

return M

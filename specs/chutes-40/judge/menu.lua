-- `menu`: R rolls and Q quits, in either case, and any other key asks the same player again.

local Game = require("play.game")
local assignment = require("assignment")
local survey = require("play.survey")
local text = require("read.text")
local verdicts = require("judge.verdicts")
local wording = require("judge.wording")

local M = {}

M.PARTS = { "roll", "quit", "other-keys" }

--- Each key is tried after so many turns: once directly, and once after keys that are not on the menu.
local TRIALS = {
  { key = "r", turns = 0, wrong_keys = { "x" } },
  { key = "R", turns = 1, wrong_keys = { "7", "?", "S" } },
  { key = "q", turns = 0, wrong_keys = { "d", "p" } },
  { key = "Q", turns = 2, wrong_keys = { "Z" } },
}

--- A game that stands at a menu after so many turns, or nil if it does not get there.
---@param habits Habits
---@param turns integer
---@return Game?
local function reach_menu(habits, turns)
  local game = Game.open(habits):set_up(3, habits.dice_key)
  while game.current and #game.turns < turns do
    game:play_turn()
  end
  if not game.current then
    game:close()
    return nil
  end
  return game
end

--- Presses R or Q. Returns what it printed, and what went wrong, if anything did.
---@param game Game
---@param key string
---@return Screen reply
---@return string? instead
local function press(game, key)
  local menu, reply = game.menus[#game.menus], game:send(key)
  local played = survey.played(menu, reply)
  if game:broke() then
    return reply, nil
  elseif key:lower() == "q" then
    return reply, not game:has_ended() and "the game went on" or nil
  elseif not played then
    return reply, game.run.waiting and "no turn was played" or "the program ended"
  end
  return reply, nil
end

---@param habits Habits
---@param trial table
---@return boolean works
local function try_directly(habits, trial)
  local game = reach_menu(habits, trial.turns)
  if not game then
    return false
  end
  local quits = trial.key:lower() == "q"
  local reply, instead = press(game, trial.key)
  if not quits and not instead and text.find(reply.lines, { assignment.TEXTS.invalid[1] }) then
    verdicts.fail(
      "menu.roll",
      reply,
      ('The key %s played the turn, but "Invalid option" was printed too. '):format(trial.key)
        .. "Perhaps the Enter after the key is read as another key.",
      { kind = "also invalid" }
    )
  end
  if instead then
    local message = "After the key %s at the menu, %s. It should %s, as a small letter and as a capital."
    verdicts.fail(
      quits and "menu.quit" or "menu.roll",
      reply,
      message:format(trial.key, instead, quits and "end the game" or "roll")
    )
  elseif not game:broke() or #reply.lines > 0 then
    verdicts.pass(quits and "menu.quit" or "menu.roll")
    if quits then
      wording.judge_quitting(reply)
    end
  end
  game:close()
  return not instead
end

--- Presses keys that are not on the menu. Returns whether the same player is still being asked.
---@param game Game
---@param keys string[]
---@return boolean
local function press_wrong_keys(game, keys)
  local menu = game.screen
  for _, key in ipairs(keys) do
    local reply = game:send(key)
    local ended = not game.run.waiting or text.find(reply.lines, { assignment.TEXTS.quitting })
    if game:broke() then
      return false
    elseif ended or survey.played(menu, reply) then
      local message = "After the key %s at player %s's menu, %s. Any key but R and Q must ask the same player again."
      local instead = ended and "the program ended" or "the turn was over"
      verdicts.fail("menu.other-keys", reply, message:format(key, game.current, instead), { earlier = menu })
      return false
    end
    wording.judge_invalid_option(reply, key)
  end
  return true
end

---@param habits Habits
---@param trial table
---@param works boolean the trial's key works when it is pressed directly
local function try_after_wrong_keys(habits, trial, works)
  local game = reach_menu(habits, trial.turns)
  if not game then
    return
  end
  game.run:risk("menu.other-keys")
  if press_wrong_keys(game, trial.wrong_keys) and works then
    game.run:risk(false)
    local reply, instead = press(game, trial.key)
    local message = "After a wrong key and then %s, %s. The menu must work as usual when it is asked again."
    verdicts.check(not instead, "menu.other-keys", reply, message:format(trial.key, instead), { kind = "afterwards" })
  end
  game:close()
end

---@param habits Habits
---@param turns Turn[]
function M.judge(habits, turns)
  for _, trial in ipairs(TRIALS) do
    try_after_wrong_keys(habits, trial, try_directly(habits, trial))
  end
  for _, turn in ipairs(turns) do
    if turn.without_menu then
      local message = "In power mode the program asked for a number with no menu. R comes first, and then the number."
      verdicts.fail("menu.roll", turn.before, message, { kind = "no menu" })
    end
  end
end

return M

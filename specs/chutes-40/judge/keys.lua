-- `player-count` and `menu`: which answers are taken, and which are asked for again.
local Game = require("play.game")
local assignment = require("assignment")
local list = require("referee.list")
local say = require("judge.say")
local screens = require("read.screen")
local texts = require("judge.texts")
local verdict = require("referee.verdict")

local keys = {}

-- Each list is typed in one run. A round with three players then shows that the last count is the one used.
local WRONG_COUNTS = { { 1 }, { 5 }, { 0, -1, 9, 100, 23 } }
-- Each key is tried after so many turns: once directly, and once after keys that are not on the menu.
local TRIALS = {
  { key = "r", turns = 0, wrong_keys = { "x" } },
  { key = "R", turns = 1, wrong_keys = { "7", "?", "S" } },
  { key = "q", turns = 1, wrong_keys = { "d", "p" } },
  { key = "Q", turns = 2, wrong_keys = { "Z" } },
}

---@param habits Habits
---@return Game[]
function keys.try_wrong_counts(habits)
  return list.map(
    WRONG_COUNTS,
    function(counts) return Game.rolling(habits, { players = 3, mode = habits.dice_key, wrong_counts = counts }, 3) end
  )
end

---@param game Game
function keys.judge_counts(game)
  for _, try in ipairs(game.counts) do
    local is_last = try.reply == game.screen
    local has_ended = is_last and not game.session.run.waiting
    if is_last and (game:broke() or game.session.derailed or game.session.stuck) then return end
    if try.count < 2 or try.count > 4 then
      local message = "After the count %d the program %s. With fewer than 2 or more than 4 players it must ask again."
      say.check(try.refused, "player-count.refuses", try.reply, message, try.count, has_ended and "ended" or "went on")
      if try.refused then texts.judge_prompt("wrong-count", try.reply, { assignment.TEXTS.wrong_count }) end
    elseif try.refused or has_ended or game.menus[1] then
      local message, instead = "The count %d is allowed, but the program %s.", has_ended and "ended" or "asked again"
      say.check(not (try.refused or has_ended), "player-count.accepts", try.reply, message, try.count, instead)
    end
  end
  if game.menus[1] and not game.counts[1] then
    say.fail("player-count.accepts", game.menus[1], "The program did not ask how many players there are.")
  end
end

---Presses R or Q.
---@param game Game
---@param key string
---@return Screen reply
---@return string|false instead What went wrong.
local function press(game, key)
  game.may_end = key:lower() == "q"
  local menu, reply = game.menus[#game.menus], game:send(key)
  if game:broke() then return reply, false end
  if key:lower() == "q" then return reply, not game:has_ended() and "the game went on" end
  if screens.played(menu, reply) then return reply, false end
  return reply, game.session.run.waiting and "no turn was played" or "the program ended"
end

---@param game Game
---@param key string
---@return boolean works
local function judge_key(game, key)
  local quits = key:lower() == "q"
  local part, reply, instead = quits and "menu.quit" or "menu.roll", press(game, key)
  if game:broke() and #reply.lines == 0 or game.session.derailed then return false end
  local message = "After the key %s at the menu, %s. It should %s, as a small letter and as a capital."
  say.check(not instead, part, reply, message, key, instead, quits and "end the game" or "roll")
  if quits and (not instead or screens.QUITTING:among(reply.said)) then texts.judge_quitting(reply) end
  if not instead and screens.has_words(screens.INVALID, reply.said) then
    message = 'The key %s worked, but "Invalid option" was printed too. Perhaps an Enter is read as another key.'
    say.fail("menu.roll", reply, message, key)
  end
  return not instead
end

---@param game Game
---@param wrong_keys string[]
---@param key? string One that works when it is pressed directly.
local function judge_wrong_keys(game, wrong_keys, key)
  local menu = game.screen
  game.session:risk("menu.other-keys")
  for _, wrong in ipairs(wrong_keys) do
    local reply = game:provoke(wrong)
    if game:broke() or game.session.derailed then return end
    local has_ended = not game.session.run.waiting or screens.has_words(screens.QUITTING, reply.said)
    local is_asked_again = not (has_ended or screens.played(menu, reply))
    texts.judge_invalid(reply, menu, is_asked_again)
    if not is_asked_again then
      local message = "After the key %s at player %s's menu, %s. Any key but R and Q must ask the same player again."
      message = message:format(wrong, game.current, has_ended and "the program ended" or "the turn was over")
      return verdict.fail("menu.other-keys", message, { at = reply.mark, earlier = menu.mark })
    end
  end
  if not key then return end
  game.session:risk(false)
  local reply, instead = press(game, key)
  local message = "After a wrong key and then %s, %s. The menu must work as usual when it is asked again."
  if game.session.derailed then return end
  say.check(not instead, "menu.other-keys", reply, message, key, instead)
end

---@param habits Habits
---@param games Game[]
function keys.judge_menu(habits, games)
  local plan = { players = 3, mode = habits.dice_key }
  for _, trial in ipairs(TRIALS) do
    local works
    Game.play(habits, plan, function(game)
      game:roll_for(trial.turns)
      works = game.current and judge_key(game, trial.key)
    end)
    Game.play(habits, plan, function(game)
      game:roll_for(trial.turns)
      if game.current then judge_wrong_keys(game, trial.wrong_keys, works and trial.key or nil) end
    end)
  end
  for _, game in ipairs(games) do
    if game.turns[1] and game.turns[1].prompt == game.menus[1] then
      local message = "In power mode the program asked for a number with no menu. R comes first, and then the number."
      say.fail("menu.roll", game.menus[1], message)
    end
  end
end

return keys

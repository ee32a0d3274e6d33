-- The referee of chutes-40. `play` records games, `read` turns their screens into moves, `explain` finds the fewest
-- mistakes behind the wrong ones, and `judge` gives the verdicts.
local Game = require("play.game")
local boards = require("judge.board")
local dice = require("judge.dice")
local explained = require("explain.turns")
local keys = require("judge.keys")
local list = require("referee.list")
local messages = require("judge.messages")
local routes = require("play.routes")
local sample = require("judge.sample")
local survey = require("play.survey")
local texts = require("judge.texts")
local turns = require("judge.turns")
local unseen = require("judge.unseen")

local found = survey.find_keys()
local habits, games, misdrawn = found.habits, {}, nil
if habits.power_key then
  games[1], misdrawn = survey.test_board(habits)
end

-- The sample: two players, debug mode, R until somebody wins.
local debug = Game.play(
  habits,
  { players = 2, mode = "d" },
  function(game) game:roll_for(found.playable and 200 or 1) end
)
table.insert(games, 1, debug)

-- Setting up: the count, the mode and the die.
if found.trial.menus[1] then list.extend(games, keys.try_wrong_counts(habits)) end
if found.playable then
  list.extend(games, dice.judge_die(habits, debug))
  list.extend(games, dice.judge_modes(habits, debug))
end

-- Every rule of a turn, steered in power mode, and then more jumps for as long as their messages look alike.
for _, route in ipairs(habits.power_key and routes.ALL or {}) do
  games[#games + 1] = routes.play(habits, route)
end
local record = explained.record(games)
for _, laps in ipairs(habits.power_key and wanted("jump-messages") and messages.LAPS or {}) do
  if not messages.wants_more(record) then break end
  games[#games + 1] = routes.play(habits, routes.repeated(messages.lap(record), laps))
  record = explained.record(games)
end

local renamed = boards.judge(games, record, misdrawn)
if record.understood then
  turns.judge(games, record)
  messages.judge(record)
end
if found.playable then turns.judge_order(games) end
if found.trial.menus[1] then keys.judge_menu(habits, games) end
for _, game in ipairs(games) do
  if found.trial.menus[1] or not game.session.run.waiting then keys.judge_counts(game) end
  texts.judge(game, renamed)
  if tracing then explained.trace(game) end
end
sample.judge(debug)

unseen.no_game(found.trial)
unseen.settle(games, record.understood)

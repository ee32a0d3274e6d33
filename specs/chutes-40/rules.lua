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

local habits, trial, is_playable = survey.find_keys()

-- The sample: two players, debug mode, R until somebody wins.
local debug = Game.rolling(habits, { players = 2, mode = "d" }, is_playable and 200 or 1)
local games, misdrawn = { debug }, nil
if habits.power_key then
  games[2], misdrawn = survey.test_board(habits)
end

-- Setting up: the count, the mode and the die.
if trial.menus[1] then list.extend(games, keys.try_wrong_counts(habits)) end
if is_playable then list.extend(games, list.joined(dice.judge_die(habits, debug), dice.judge_modes(habits, debug))) end

---@param more Route[]
---@return Record
local function steered(more)
  for _, route in ipairs(habits.power_key and more or {}) do
    games[#games + 1] = routes.play(habits, route)
  end
  return explained.record(games)
end

-- Every rule of a turn, steered in power mode. Then the jumps that proved to be elsewhere, and more jumps for as long
-- as their messages look alike.
local record = steered(routes.ALL)
local meetings = routes.meetings(record.model)
record = meetings[1] and steered(meetings) or record
for _, laps in ipairs(habits.power_key and wanted("jump-messages") and messages.LAPS or {}) do
  if not (record.understood and messages.wants_more(record)) then break end
  record = steered({ routes.repeated(routes.lap(record, messages.jumps_in(record)), laps) })
end

local renamed = boards.judge(games, record, misdrawn)
if record.understood then
  turns.judge(games, record)
  messages.judge(record)
  turns.judge_order(games)
end
if trial.menus[1] then keys.judge_menu(habits, games) end
for _, game in ipairs(games) do
  if trial.menus[1] or not game.session.run.waiting then keys.judge_counts(game) end
  texts.judge(game, renamed)
  if tracing then explained.trace(game) end
end
sample.judge(debug)
unseen.settle(trial, games, record.understood)

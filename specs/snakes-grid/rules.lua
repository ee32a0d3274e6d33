-- The referee of snakes-grid: find a way in, record games, learn to read them, explain the moves, and judge.
local boards = require("judge.boards")
local counts = require("judge.counts")
local dice = require("judge.dice")
local display = require("judge.display")
local finish = require("judge.finish")
local guide = require("play.guide")
local limits = require("judge.limits")
local list = require("referee.list")
local one_die = require("judge.one_die")
local placement = require("judge.placement")
local plain = require("play.plain")
local plan = require("play.plan")
local sentences = require("judge.sentences")
local settings = require("play.settings")
local turns = require("judge.turns")
local unseen = require("judge.unseen")
local way_in = require("referee.way_in")

---@param ... string Criteria.
---@return boolean
local function any_wanted(...) return list.find({ ... }, wanted) ~= nil end

local way, trial = way_in.find(guide)
---@cast way GridWay
for _, step in ipairs(list.distinct(trial.answers, function(step) return step.asked.id end)) do
  if step.reply == 1 then note("menu", "A screen of the menu.", { at = step.mark, kind = step.asked.id }) end
end
if trial.score == 0 then return unseen.no_game(way, trial) end

settings.find(way, trial)
local program = plain.survey(way, trial)
if not program.games[1] then return unseen.no_moves(program, trial) end
note("extra", "The end of a game, where an extra feature may show.", { at = program.games[1].at })
if not program.explanation.understood then
  display.judge_alignment(program)
  return unseen.misread(program)
end

-- Experiments.
if any_wanted("two-dice", "double-six", "one-die") then dice.sample(program) end
program:find_aim()
local launches = {}
if any_wanted("jumps-shown", "jump-messages", "new-board", "counts", "placement", "input-limits") then
  launches = plan.boards(program, params.boards --[[@as integer]])
  plan.sparse_boards(program)
end
if wanted("double-six") then plan.sixes(program) end
if any_wanted("shared-square", "display", "players") then plan.crowds(program) end
local first, second
if any_wanted("new-board", "one-die") then
  first, second = plan.second_game(program)
end
if wanted("two-dice") then dice.sample(program) end
program:explain()

-- Task 1 and task 2.
local has_two_dice = dice.judge(program)
if has_two_dice and not program.has_strays and wanted("one-die") then
  one_die.sample(program)
  program:explain()
  one_die.judge(program)
end
finish.judge(program)
if not program.has_strays then turns.judge(program, has_two_dice) end

-- The grid.
display.judge_alignment(program)
if display.judge_presence(program) and not program.has_strays then display.judge_pieces(program) end
display.judge_marks(program)

-- Task 3.
if not program.has_strays then sentences.judge(program) end
placement.judge(program)
if way.unexplored then
  unseen.settings(way.unexplored)
else
  counts.judge(program)
  boards.judge_size(program)
  if wanted("input-limits") then limits.judge(program) end
end
boards.judge_new(launches, first, second)

unseen.rest(program)

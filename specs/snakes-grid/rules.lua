-- The referee of snakes-grid: find a way in, record games, learn to read them, explain the moves, and judge.
local Program = require("play.program")
local boards = require("judge.boards")
local dice = require("judge.dice")
local display = require("judge.display")
local guide = require("play.guide")
local limits = require("judge.limits")
local list = require("referee.list")
local moves = require("explain.moves")
local one_die = require("judge.one_die")
local placement = require("judge.placement")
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
local program = Program.new(way)
program:survey()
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
program.explanation = moves.explain(program:moves())

-- Task 1 and task 2.
local has_two_dice = dice.judge(program)
if has_two_dice and not program.has_strays and wanted("one-die") then
  one_die.sample(program)
  one_die.judge(program)
end
if not program.has_strays then turns.judge(program, has_two_dice) end

-- The grid.
display.judge_alignment(program)
if not program.has_strays then display.judge_pieces(program) end
display.judge_marks(program)

-- Task 3.
if not program.has_strays then sentences.judge(program) end
placement.judge(program)
if way.unexplored then
  unseen.settings(way.unexplored)
else
  boards.judge_counts(program)
  boards.judge_size(program)
  if wanted("input-limits") then limits.judge(program) end
end
if wanted("new-board") then boards.judge_new(program, launches) end

unseen.rest(program)

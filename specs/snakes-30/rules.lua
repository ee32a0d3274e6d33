-- The referee for snakes-30. play/ drives the program, read/ makes sense of what it prints, and
-- judge/ holds that against the handout. A judge may ask what an earlier one failed, so order matters.
local Slips = require("read.slips")
local dice = require("play.dice")
local endings = require("read.endings")
local keys = require("play.keys")
local ordinary = require("play.ordinary")
local scout = require("play.scout")
local stall = require("play.stall")
local survey = require("play.survey")
local verdict = require("judge.verdict")

local judge = {}
for _, name in ipairs({
  "board", "closing", "coverage", "die", "invalid_key", "jumps", "keys", "menu", "moves", "players", "seeding",
  "turn_line", "unplayable", "win",
}) do
  judge[name] = require("judge." .. name)
end

---@param ... Game[]
---@return Game[]
local function joined(...)
  local all = {}
  for _, games in ipairs({ ... }) do table.move(games, 1, #games, #all + 1, all) end
  return all
end

---Everything that follows from typing C.
---@param program Program
---@param played Game[]
---@param launches table[]
local function judge_turns(program, played, launches)
  local slips = Slips.of(played)
  local control = dice.control(program, launches)
  local found = survey.take(program, played, slips, control)
  local games = joined(played, found.games, stall.games(program, played, found, control))
  local ends = endings.of(games)

  judge.players.judge(games)
  judge.keys.judge(games)
  judge.turn_line.judge(games)
  judge.moves.judge(games, slips)
  judge.die.judge(games, played)
  judge.win.judge(ends, slips)
  judge.board.judge(games, slips, found)
  judge.jumps.judge(games, slips, found)
  judge.closing.judge_endings(ends)
  judge.coverage.note(ends, control ~= nil)
  if wanted("seeding") then judge.seeding.judge(program, launches) end
end

---Everything that follows from the other keys.
---@param program Program
---@param played Game[]
---@param launches table[]
local function judge_keys(program, played, launches)
  local interrupted = keys.interruptions(program, launches)
  if played[1].presses == 0 and played[1].over then judge.unplayable.no_keys(played[1]) end
  judge.invalid_key.judge(interrupted, played)
  local quits = keys.quits(program, launches, not verdict.failed("invalid-key.unchanged"))
  judge.keys.judge_end(quits)
  judge.closing.judge_quits(quits)
  judge.menu.judge(joined(played, interrupted))
end

local program = scout.program()
if program.stuck then return judge.unplayable.stuck(program.stuck) end
judge.coverage.note_setup(program)

local played = ordinary.games(program, program.layout and params.games or 1)
local launches = ordinary.sound_launches(played)
if #launches > 0 then
  judge_turns(program, played, launches)
else
  judge.unplayable.no_turns(played[1])
  launches = { played[1].launch }
end
judge_keys(program, played, launches)
judge.closing.finish()

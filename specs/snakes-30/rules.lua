-- The referee for snakes-30. play/ drives the program, read/ makes sense of what it prints, and judge/ holds that
-- against the handout. A judge may ask what an earlier one failed, so their order matters.
local Mistakes = require("read.mistakes")
local Survey = require("play.survey")
local board = require("judge.board")
local closing = require("judge.closing")
local dice = require("play.dice")
local die = require("judge.die")
local endings = require("read.endings")
local entry = require("play.entry")
local interrupt = require("play.keys")
local keys = require("judge.keys")
local list = require("referee.list")
local moves = require("judge.moves")
local players = require("judge.players")
local rule = require("judge.rule")
local stall = require("play.stall")
local turn_line = require("judge.turn_line")
local verdict = require("referee.verdict")
local way_in = require("referee.way_in")
local win = require("judge.win")

-- The faults that can keep other rules out of reach, the likeliest cause first.
local CAUSES = {
  board = { "completes", "moves", "win.ends" },
  jumps = { "jumps.snakes", "jumps.ladders", "board", "moves", "completes" },
  win = { "win", "completes", "turn-limit", "moves", "die" },
}
local ANY_CAUSE = { "keys", "completes", "turn-order", "turn-line.fields" }
local UNREAD = "What the program prints after C could not be read as turns, so the rules of the game were not checked."

---Everything that follows from typing C.
---@param program Program
---@param played Game[] Games with the program's own dice.
---@return Game[]? games Nothing, where the turns were not understood.
local function judge_turns(program, played)
  local launches, layout = dice.sound_launches(played), program.layout
  local mistakes = layout and launches[1] and Mistakes.of(played, layout)
  if not (layout and mistakes and mistakes.understood) then return nil end
  local control = dice.control(program, launches)
  local survey = Survey.take(program, played, mistakes, control)
  local games = list.joined(played, survey.games, stall.games(program, played, survey, control))
  local turns, ends = list.flat(games, function(game) return game.turns end), endings.of(games)
  mistakes = Mistakes.of(games, layout)

  players.judge(turns)
  keys.judge_turns(games)
  turn_line.judge(games, turns)
  moves.judge(games, turns, mistakes)
  die.judge(turns, played)
  win.judge(ends, mistakes)
  board.judge(games, mistakes, survey)
  closing.judge_endings(ends, games, control ~= nil)
  if wanted("seeding") then die.judge_seeding(program, launches) end

  local kinds = list.tally(list.map(ends, function(ending) return ending.kind end))
  local seen =
    "%d turns in %d games were checked. %d games were won and %d ran out of turns. The dice could %sbe steered."
  note("moves", seen:format(#turns, #games, kinds.win or 0, kinds.limit or 0, control and "" or "not "))
  return games
end

---Everything that follows from the other keys.
---@param played Game[]
---@return Game[]
local function judge_keys(played)
  local twin = interrupt.twin(played)
  keys.judge_menu(twin)
  local interruptions = interrupt.interruptions(twin)
  for _, tried in ipairs(interruptions) do
    keys.judge_invalid(tried)
    keys.judge_menu(tried.game)
  end
  local quits = interrupt.quits(twin, verdict.passed("invalid-key.unchanged"))
  keys.judge_end(quits)
  closing.judge_quits(quits)
  closing.finish()
  return list.map(list.joined(interruptions, quits), function(tried) return tried.game end)
end

---Says why no turn was understood: the program has none, or we could not read them.
---@param game Game
local function judge_unread(game)
  local press = game.presses[2] or game.presses[1]
  local at, has_numbers = { at = press.mark }, table.concat(press.lines):find("%d") ~= nil
  if game.broke and not game.turns[1] then return end
  if game.program.trial.score == 0 and not (has_numbers and press.key) then
    local message = press.key and "Typing C played no turn." or "The program ended without waiting for any key."
    return verdict.fail("keys.continue", message, at)
  end
  if not (game.program.layout and game.program.layout.standard) and game.presses[1].said.menu then
    local message = "After C there is no line with the fields of the turn: %s. For example: `1 1 5 S 3`."
    verdict.fail("turn-line.fields", message:format(turn_line.FIELDS), at)
    verdict.block({ "turn-line" }, "turn-line.fields", "This counts once the line has its fields.")
  end
  local rules = { "board", "jumps", "start", "turn-order", "turn-line", "moves", "die", "win", "turn-limit" }
  verdict.leave(list.joined(rules, { "keys.continue", "keys.waits", "invalid-key.unchanged" }), UNREAD, at)
end

local program = entry.find()
local obstacle, details = entry.obstacle(program)
if obstacle then
  rule.waive({ "seeding" })
  return verdict.leave(nil, obstacle, details)
end

local played = dice.games(program, program.layout and math.tointeger(params.games) or 1)
local games = judge_turns(program, played)
if not games then judge_unread(played[1]) end
games = list.joined(games or played, judge_keys(played))

-- What the program's own fault keeps out of reach earns nothing. Anything else that was not seen goes to a person.
rule.waive({ "seeding" })
local unreached = "No game got far enough to show this."
for criterion, causes in pairs(CAUSES) do
  rule.block({ criterion }, causes, unreached, games)
end
local stuck = list.find(played, function(game) return game.session.stuck and not game.is_over end)
if stuck then
  local message, where = way_in.obstacle(stuck.session)
  verdict.leave(nil, message or UNREAD, where)
end
rule.block(nil, ANY_CAUSE, unreached, games)

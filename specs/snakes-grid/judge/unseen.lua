-- The rules that were never seen. Those that the program's own fault hid earn nothing, and the rest go to a person.
local Game = require("play.game")
local Program = require("play.program")
local list = require("referee.list")
local verdict = require("referee.verdict")
local way_in = require("referee.way_in")

local unseen = {}

local SCORED = {
  "two-dice",
  "double-six",
  "one-die",
  "players",
  "shared-square",
  "jumps-shown",
  "jump-messages",
  "new-board",
  "board-size",
  "counts",
  "placement",
  "input-limits",
  "display",
}
local OF_THE_GRID = { "shared-square", "jumps-shown", "display" }
local OF_THE_JUMPS = { "jump-messages", "jumps-shown", "placement", "counts", "new-board" }
---Each fault, with the criteria that it can keep out of reach.
local HIDES = {
  { "jump-messages", OF_THE_JUMPS },
  { "counts", OF_THE_JUMPS },
  { "new-board", { "placement", "counts" } },
  { "jumps-shown", { "counts", "placement", "new-board" } },
  { "display.players", { "shared-square" } },
  { "players", { "shared-square", "double-six", "players" } },
  { "two-dice", { "two-dice", "double-six", "one-die", "shared-square", "new-board" } },
  { "double-six", { "players", "shared-square" } },
  { "one-die", { "one-die", "new-board" } },
  { "board-size", SCORED },
}
local BROKEN = "The program crashes or hangs before this can be tried. Mend that first."

---@param game Game
---@return boolean
local function is_broken(game) return (game.ending or "exit") ~= "exit" end

---@param way Way
---@param trial Trial
function unseen.no_game(way, trial)
  local session = trial.session
  local step, ending = session.derailed, session.run.ending
  if not step and ending == "exit" and not trial.answers[1] then
    verdict.fail(
      "players.three",
      "The program ended without reading anything, and played no game.",
      { at = session.reply.mark }
    )
    return verdict.block(SCORED, "players", "The program plays no game.")
  end
  -- An answer that the handout itself asks for is no guess, so the program pays for breaking on it.
  local is_due = step and (step.try.role and step.try.source == "hint" or step.asked.pauses)
  if ending and ending ~= "exit" and (is_due or not step) then
    if step then way.survived[step.asked.id .. step.try.key] = true end
    local game <close> = Game.open(way, Program.wish(8, 4, 2), { seed = 1 })
    game:explore(5)
    if is_broken(game) then return verdict.block(SCORED, "completes", BROKEN) end
  end
  local message, details = way_in.obstacle(session)
  verdict.leave(SCORED, message or "No move of a game could be seen.", details or { at = session.reply.mark })
end

---@param program Program
---@param trial Trial
function unseen.no_moves(program, trial)
  if list.all(program.failed, is_broken) then return verdict.block(SCORED, "completes", BROKEN) end
  local message = "The moves could not be followed: there is no line like the starter's, and no piece on the grid."
  verdict.leave(SCORED, message, { at = trial.session.reply.mark })
end

---@param program Program
function unseen.misread(program)
  local move = program.explanation.strays[1]
  local message = "The moves could not be followed: many of them, such as this one, fit no roll of the dice."
  verdict.leave(SCORED, message, { at = move.at, earlier = move.previous and move.previous.at })
end

---@param menu Step
function unseen.settings(menu)
  local message = "The settings could not be made. They may be behind another answer to this question."
  verdict.leave({ "board-size", "counts", "input-limits" }, message, { at = menu.mark, stuck = menu.mark })
end

---@param program Program
function unseen.rest(program)
  local first = program.games[1]
  if not list.find(program.games, function(game) return game.record.board end) then
    local at = first.record.moves[1].at
    verdict.leave(OF_THE_GRID, "No grid of numbered squares could be read on the screen.", { at = at })
  end
  if list.count(list.joined(program.games, program.failed), is_broken) > 0 then
    verdict.block(SCORED, "completes", BROKEN)
  end
  for _, hides in ipairs(HIDES) do
    if verdict.failed(hides[1]) then
      verdict.block(hides[2], hides[1]:match("[^.]*"), "Another mistake keeps this from being tried. Mend that first.")
    end
  end
  verdict.leave(SCORED, "No game that could be played showed this.", { at = first.at })
end

return unseen

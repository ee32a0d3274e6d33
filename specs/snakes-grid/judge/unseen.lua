-- The rules that were never seen. Those that the program's own fault hid earn nothing, and the rest go to a person.
local Game = require("play.game")
local Program = require("play.program")
local list = require("referee.list")
local verdict = require("referee.verdict")
local way_in = require("referee.way_in")

local unseen = {}

local OF_THE_JUMPS = { "jump-messages", "jumps-shown", "placement", "counts", "new-board" }
---Each fault, with the criteria that it can keep out of reach. A wrong size can hide any.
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
  { "board-size" },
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
    return verdict.block(nil, "players", "The program plays no game.")
  end
  -- An answer that the handout itself asks for is no guess, so the program pays for breaking on it.
  local is_due = step and (step.try.role and step.try.source == "hint" or step.asked.pauses)
  if ending and ending ~= "exit" and (is_due or not step) then
    if step then way.survived[step.asked.id .. step.try.key] = true end
    local game <close> = Game.open(way, Program.wish(8, 4, 2), { launch = { seed = 1 } })
    game:explore(5)
    if is_broken(game) then return verdict.block(nil, "completes", BROKEN) end
  end
  local message, details = way_in.obstacle(session)
  verdict.leave(nil, message or "No move of a game could be seen.", details or { at = session.reply.mark })
end

---@param program Program
---@param trial Trial
function unseen.no_moves(program, trial)
  if list.all(program.failed, is_broken) then return verdict.block(nil, "completes", BROKEN) end
  local message = "The moves could not be followed: there is no line like the starter's, and no piece on the grid."
  verdict.leave(nil, message, { at = trial.session.reply.mark })
end

---@param program Program
function unseen.misread(program)
  local move = program.explanation.strays[1]
  local message = "The moves could not be followed: many of them, such as this one, fit no roll of the dice."
  verdict.leave(nil, message, { at = move.at, earlier = move.previous and move.previous.at })
end

---@param menu Step
function unseen.settings(menu)
  local message = "The settings could not be made. They may be behind another answer to this question."
  verdict.leave({ "board-size", "counts", "input-limits" }, message, { at = menu.mark, stuck = menu.mark })
end

---@param program Program
function unseen.rest(program)
  if list.count(list.joined(program.games, program.failed), is_broken) > 0 then
    verdict.block(nil, "completes", BROKEN)
  end
  for _, hides in ipairs(HIDES) do
    if verdict.failed(hides[1]) then
      verdict.block(hides[2], hides[1]:match("[^.]*"), "Another mistake keeps this from being tried. Mend that first.")
    end
  end
  verdict.leave(nil, "No game that could be played showed this.", { at = program.games[1].at })
end

return unseen

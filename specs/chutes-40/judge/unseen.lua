-- Settles the parts that got no evidence. What the program's own fault hides earns nothing, and what the referee
-- could not follow goes to a person.
local list = require("referee.list")
local verdict = require("referee.verdict")
local way_in = require("referee.way_in")

local unseen = {}

-- The faults that hide some parts in particular, and then those that may hide any.
local HIDES = {
  { by = "modes", parts = { "modes", "wording.mode" } },
  { by = "player-count", parts = { "player-count", "wording.count", "wording.wrong-count" } },
  { by = "menu", parts = { "menu", "wording.invalid-option", "wording.quitting" } },
  { by = "modes.power", parts = { "wording.power-roll", "moves.backward", "jumps.backwards" } },
  { by = "board", parts = { "board", "wording.blank-line" } },
  { by = "moves.backward", parts = { "jumps.backwards" } },
  { by = "finish", parts = { "finish", "wording.overshoot", "wording.won" } },
  { by = "collision", parts = { "collision" } },
  { by = "jump-messages", parts = { "jump-messages" } },
}
local HIDES_ANY = { "finish.win", "menu.roll", "board.drawn", "board.pieces", "modes", "moves", "jumps", "board" }
list.extend(HIDES_ANY, { "finish", "collision", "player-count" })
local HIDDEN = "This could not be tried, because of the fault under `%s`. Mend that first."

---For a program that showed no menu, and did not break.
---@param trial Game
local function settle_no_game(trial)
  local message, details = way_in.obstacle(trial.session)
  if trial.session.run.waiting or message and not trial.counts[1] then
    details = details or { at = trial.screen.mark, stuck = true }
    return verdict.leave(nil, message or "The program never showed a board or a menu.", details)
  end
  verdict.fail("menu.roll", "The program ended before any turn could be played.", { at = trial.screen.mark })
end

---@param trial Game
---@param games Game[]
---@param understood boolean
function unseen.settle(trial, games, understood)
  if not (trial.menus[1] or trial:broke() or trial.session.stuck or trial.session.derailed) then
    settle_no_game(trial)
  end
  local broken = list.find(games, function(game) return game:broke() and not game.session.derailed end)
  for _, fault in ipairs(HIDES) do
    if verdict.failed(fault.by) then verdict.block(fault.parts, fault.by, HIDDEN:format(fault.by:match("[^.]*"))) end
  end
  local stuck = list.find(games, function(game) return game.session.stuck or game.session.derailed or game.lost end)
  if stuck and not broken then
    local message, details = way_in.obstacle(stuck.session)
    if stuck.lost or not message then
      message, details =
        "The program stopped at this screen, which is not the handout's.", { at = stuck.screen.mark, stuck = true }
    end
    return verdict.leave(nil, message, details)
  end
  local by = broken and "completes"
    or list.find(HIDES_ANY, function(name) return verdict.failed(name) and (understood or name:find("^board")) end)
  if by then verdict.block(nil, by, HIDDEN:format(by:match("[^.]*"))) end
  verdict.leave(nil, "The boards and rolls of this game could not be made sense of.", { at = games[1].screen.mark })
end

return unseen

-- What can be said of a program whose turns cannot be reached or read, or that takes no keys.
local turn_line = require("judge.turn_line")
local verdict = require("judge.verdict")

local unplayable = {}

local OF_TURNS = { "board", "jumps", "start", "turn-order", "turn-line", "moves", "die", "win", "turn-limit" }
local OF_KEYS = { "keys", "menu", "invalid-key", "game-over", "quit" }
-- One part of each criterion. The others are then skipped, so that it scores nothing.
local FIRST_PARTS = {
  board = "snakes", jumps = "snakes", start = "square", ["turn-order"] = "alternate", ["turn-line"] = "fields",
  moves = "sum", die = "range", win = "ends", ["turn-limit"] = "exists",
  keys = "continue", ["invalid-key"] = "words", ["game-over"] = "quit", quit = "words",
}

---@param criterion string
---@param message string
---@param at table
local function fail_whole(criterion, message, at)
  verdict.fail(criterion .. "." .. FIRST_PARTS[criterion], message, { at = at, kind = "absent" })
  skip(criterion)
end

---@param at table the question
function unplayable.stuck(at)
  local message =
    "The game never started: the program asks something that the handout does not, and no answer is known."
  for _, criteria in ipairs({ OF_TURNS, OF_KEYS }) do
    for _, criterion in ipairs(criteria) do unjudged(criterion, message, { at = at, stuck = true }) end
  end
  skip("seeding")
end

---@param game Game one in which no turn could be read
function unplayable.no_turns(game)
  local step = game.steps[math.min(#game.program.setup + 2, #game.steps)]
  local numbers = step.role == "continue" and table.concat(step.lines):find("%d")
  if numbers and not game.failed then turn_line.unreadable(step) end
  for _, criterion in ipairs({ "keys", table.unpack(OF_TURNS) }) do
    if game.failed then
      unjudged(criterion, "The program broke down before it played a turn.", { at = step.mark })
    elseif not numbers then
      fail_whole(criterion,
        step.role == "continue" and "Typing C played no turn." or "The program ended without playing a turn.",
        step.mark)
    elseif criterion == "turn-line" then
      skip(criterion)
    else
      unjudged(criterion == "keys" and "keys.continue" or criterion,
        "The turn lines could not be read, so this could not be checked.", { at = step.mark })
    end
  end
  skip("keys.waits")
  skip("seeding")
end

---@param game Game one that ended without waiting for a key
function unplayable.no_keys(game)
  for _, criterion in ipairs({ "keys", "invalid-key", "quit", #game.turns == 0 and "game-over" or nil }) do
    fail_whole(criterion, "The program ended without waiting for any key.", game.steps[#game.steps].mark)
  end
end

return unplayable

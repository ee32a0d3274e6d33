-- The runs that are played on the sanitized build. They go where an index is most likely to leave its array.

local Game = require("play.game")
local drive = require("play.drive")
local survey = require("play.survey")

--- Every chute and ladder, collisions, and rolls past the end, with the fewest and the most players.
---@type Route[]
local ROUTES = {
  { players = 2, a = { 0, 11, 12, 36, 27, 12, 34, 40, 38, 44, 39 }, b = { 0, 3, 26, 41 } },
  { players = 4, a = { 1, 3, 11 }, b = { 1, 2, 0 }, c = { 2, 5, 12, 26 }, d = { 5, 4, 12, 38, 40, 43, 39 } },
}

--- Rolls that back off the top of the board, by one square and by more, and come back. The handout leaves
--- open what they do, so they are typed blindly.
local BACKWARD_GAMES = {
  { players = 2, rolls = { 1, 2, -1, -3, -1, -2, 3, 6, -6, -5, 5, 2 } },
  { players = 4, rolls = { -1, -2, -4, -6, 1, 2, 3, 5, -6, -5, -4, -6, 6, 6, 6, 6 } },
}

local found = survey.find_keys()
local habits = found.habits
if not found.playable then
  return unjudged(
    "memory",
    "No turn could be played, so nothing shows whether the game stays inside its arrays.",
    { at = found.first.screen.mark }
  )
end

for players = 2, 4 do
  if players == 3 or not habits.power_key then
    drive.dice(habits, { players = players, mode = habits.dice_key, turns = 200, launch = { seed = players } })
  end
end

for _, route in ipairs(habits.power_key and ROUTES or {}) do
  drive.route(habits, route)
end

for _, plan in ipairs(habits.power_key and BACKWARD_GAMES or {}) do
  local game = Game.open(habits):set_up(plan.players, habits.power_key)
  game.run:risk("memory")
  for _, roll in ipairs(game.current and plan.rolls or {}) do
    if game:at_menu() then
      game:send(habits.roll_key)
    end
    game:send(roll)
  end
  game:close()
end

-- A wrong count, a wrong key, and quitting. What a program that accepts the count then does is charged
-- to `player-count`.
local game = Game.open(habits)
game.run:risk(false)
if game:question() == "count" then
  game:send(1)
end
if game:question() == "count" and game:set_up(4, "d").current then
  for _, key in ipairs({ "x", habits.roll_key, "q" }) do
    game:send(key)
  end
end
game:close()

-- The runs that are played on the sanitized build. They go where an index is most likely to leave its array.
local Game = require("play.game")
local routes = require("play.routes")
local survey = require("play.survey")
local way_in = require("referee.way_in")

-- Every chute and ladder, collisions, and rolls past the end, with the fewest and the most players.
local ROUTES = {
  { a = { 0, 11, 12, 36, 27, 12, 34, 40, 38, 44, 39 }, b = { 0, 3, 26, 41 } },
  { players = 4, a = { 1, 3, 11 }, b = { 1, 2, 0 }, c = { 2, 5, 12, 26 }, d = { 5, 4, 12, 38, 40, 43, 39 } },
}
-- Rolls that back off the top of the board and come back. What they do is open, so they are typed blindly.
local BACKING_OFF = {
  [2] = { 1, 2, -1, -3, -1, -2, 3, 6, -6, -5, 5, 2 },
  [4] = { -1, -2, -4, -6, 1, 2, 3, 5, -6, -5, -4, -6, 6, 6, 6, 6 },
}

local habits, trial, is_playable = survey.find_keys()
if not is_playable then
  local message, details = way_in.obstacle(trial.session)
  if message and not trial.menus[1] then return unjudged("memory", message, details) end
  local by = trial:broke() and "completes" or "menu"
  return blocked("memory", by, "No turn could be played, so nothing shows that the game stays inside its arrays.")
end

for _, players in ipairs(habits.power_key and { 3 } or { 2, 3, 4 }) do
  Game.rolling(habits, { players = players, mode = habits.dice_key, launch = { seed = players } }, 200)
end

for _, route in ipairs(habits.power_key and ROUTES or {}) do
  routes.play(habits, route)
end

for players, rolls in pairs(habits.power_key and BACKING_OFF or {}) do
  Game.play(habits, { players = players, mode = habits.power_key }, function(game)
    for _, roll in ipairs(rolls) do
      -- Below square 0 any crash counts. A loop elsewhere is charged under `completes`.
      game.session:risk(roll < 0 and "memory" or nil)
      if game:at_menu() then game:send_cautiously(habits.roll_key) end
      game:send(roll)
    end
  end)
end

-- A wrong count, a wrong key, and quitting. A count that is wrongly accepted is charged to `player-count`.
Game.play(habits, { players = 4, mode = habits.dice_key, wrong_counts = { 1 } }, function(game)
  game:provoke("x")
  game:send(habits.roll_key)
  game:send("q")
end)

-- The runs on the sanitized build. They are played live, because the sanitizer changes the dice.
local Game = require("play.game")
local entry = require("play.entry")
local guide = require("play.guide")
local way_in = require("referee.way_in")

-- Finding the way in plays some whole games.
local program = entry.find()
local obstacle, details = way_in.obstacle(program.trial.session)
if obstacle and program.trial.score == 0 then return unjudged("memory", obstacle, details) end

for _, key in ipairs({ "X", "E" }) do
  local game = Game.open(program, guide.launch(1)):play(2)
  game:press("invalid", key)
  game:play(#game.turns + 2):close()
end

-- The runs on the sanitized build. They are played live, because the sanitizer changes the dice.
local Game = require("play.game")
local entry = require("play.entry")
local guide = require("play.guide")

-- Finding the way in plays some whole games.
local program = entry.find()
local obstacle, details = entry.obstacle(program)
if obstacle then return unjudged("memory", obstacle, details) end

for _, key in ipairs({ "X", "E" }) do
  local game = Game.open(program, guide.launch(1)):play(2)
  game:press("invalid", key)
  game:play(#game.turns + 2):close()
end

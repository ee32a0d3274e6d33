-- The runs on the sanitized build. They are played live, because the sanitizer changes the dice.
local keys = require("play.keys")
local ordinary = require("play.ordinary")
local scout = require("play.scout")

local WHOLE_GAMES = 10

local program = scout.program()
if program.stuck then return unjudged("memory", "The game never started.", { at = program.stuck, stuck = true }) end

local games = ordinary.games(program, WHOLE_GAMES)
keys.interrupt(program, games[1].launch, 1, { "X" })
keys.quit(program, games[1].launch, 2, "E")

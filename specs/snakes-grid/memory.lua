-- The runs that are played on the sanitized build: whole games on the fullest board of each size, and a second game.
local Program = require("play.program")
local guide = require("play.guide")
local settings = require("play.settings")
local way_in = require("referee.way_in")

local way, trial = way_in.find(guide)
if trial.score == 0 then return end
settings.find(way --[[@as GridWay]], trial)
local program = Program.new(way)
for _, size in ipairs({ 8, 10, 12, 12 }) do
  local game <close> = program:open(Program.wish(size, size, size))
  game:explore(200)
  local second = size == 8 and game:again()
  if second then second:explore(10) end
end

-- A small game for the tests: each `c` prints the next step.
local list = require("referee.list")

local game = {}

game.guide = {
  keys = { "c" },
  values = { size = 30, crew = 2 },
  roles = { "size" },
  trial = function(session)
    return list.count(list.range(1, 6), function(step)
      local printed = session:waits() and table.concat(session:type("c").lines)
      return printed and printed:find("Step " .. step .. " of 30")
    end) / 6
  end,
}

function game.play(say, ask, extras)
  extras = extras or {}
  say("Press C to go on\n")
  for step = 1, 100 do
    while ask() ~= "c" do
      say("No such key\n")
    end
    if extras[step] then extras[step]() end
    say(("Step %d of %s\n"):format(step, extras.size or 30))
  end
end

return game

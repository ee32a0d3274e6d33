local list = require("referee.list")
local steer = require("referee.steer")
local test = require("referee.test")

local function uses(outcome)
  local steers = list.map(list.range(1, 12), function() return {} end)
  return list.map(list.range(0, 23), function(use) return { steer = steers[use % 12 + 1], outcome = outcome(use) } end)
end

return {
  ["a steer rolls its face by remainder and by scaling"] = function()
    for face, draw in ipairs(steer.rolling(list.range(1, 6)).draws) do
      test.equal({ draw % 6 + 1, draw * 6 // (rand_max + 1) + 1 }, { face, face })
    end
  end,

  ["steers control only what comes out the same twice"] = function()
    test.equal(#list.keys(steer.control(uses(function(use) return use % 6 + 1 end))), 6)
    test.equal(steer.control(uses(function(use) return use % 5 end)), nil)
  end,
}

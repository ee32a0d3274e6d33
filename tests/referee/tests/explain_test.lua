local explain = require("referee.explain")
local list = require("referee.list")
local test = require("referee.test")

-- The handout's events are even. One mistake allows threes, and the other anything odd below 10.
local function fits(event, made) return event % 2 == 0 or made.three and event == 3 or made.small and event < 10 end

local function explained(events)
  local found = explain.fewest(events, { "three", "small" }, fits)
  return { list.keys(found.made), found.understood }
end

return {
  ["a right record needs no mistake"] = function() test.equal(explained({ 2, 4 }), { {}, true }) end,

  ["of two mistakes that explain as much, the earlier is charged"] = function()
    test.equal(explained({ 2, 3 }), { { "three" }, true })
  end,

  ["one mistake that explains all is charged alone"] = function()
    test.equal(explained({ 3, 5 }), { { "small" }, true })
  end,

  ["what nothing explains is not understood"] = function() test.equal(explained({ 2, 11, 13 }), { {}, false }) end,
}

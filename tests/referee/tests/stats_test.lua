local stats = require("referee.stats")
local test = require("referee.test")

return {
  ["the expected count is no surprise"] = function() test.equal(stats.surprise(10, 60, 1 / 6) < 1e-9, true) end,

  ["a face may stay away for a hundred rolls, but not for two hundred"] = function()
    test.equal({ stats.is_implausible(0, 100, 1 / 6), stats.is_implausible(0, 200, 1 / 6) }, { false, true })
  end,
}

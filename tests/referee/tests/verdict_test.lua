local test = require("referee.test")
local verdict = require("referee.verdict")

return {
  ["only parts with no evidence are blocked, and the rest are left to a person"] = function()
    local said = test.verdicts({ "die", "end.win", "end.quit", "menu" }, function()
      verdict.fail("die", "It is stuck.")
      verdict.pass("end.quit")
      verdict.block({ "end" }, "die", "Nobody wins.")
      verdict.leave(nil, "Not seen.")
    end)
    test.equal(said, { die = "fail", ["end.win"] = "blocked", ["end.quit"] = "pass", menu = "unjudged" })
  end,

  ["a failure stands, for its criterion too"] = function()
    test.verdicts({ "board.shape" }, function()
      verdict.check(false, "board.shape", {}, "It has %d rows.", 4)
      verdict.pass("board.shape")
      verdict.doubt("board", "Not sure.")
      test.equal({ verdict.failed("board"), verdict.passed("board.shape") }, { true, false })
    end)
  end,
}

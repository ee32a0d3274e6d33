local Wording = require("referee.wording")
local test = require("referee.test")

local WON = Wording.new("Player {} won.", regex("(?i)champion"))

local function grade(line) return (WON.on(line) or {}).grade end

return {
  ["a text is graded by what differs"] = function()
    test.equal(WON.on("Player b won.").values, { "b" })
    test.equal({ grade("Player b won."), grade("player B won!") }, { "exact", "punctuation" })
    test.equal({ grade("Player b has won the game"), grade("b is the champion") }, { "words", "words" })
    test.equal(grade("Rolled a 4"), nil)
  end,

  ["the closest line is found"] = function()
    test.equal(WON:among({ "A champion!", "Player a won.", "player a won" }).line, "Player a won.")
  end,

  ["a slip in punctuation keeps the points for the words"] = function()
    local parts = { words = "won.words", punctuation = "won.marks" }
    local said = test.verdicts(
      { "won.words", "won.marks" },
      function() WON:judge(WON.on("Player a won"), parts, "The winner's line", {}) end
    )
    test.equal(said, { ["won.words"] = "pass", ["won.marks"] = "fail" })
  end,

  ["lines in between are free, and the order is not"] = function()
    local said, messages = test.verdicts({ "between", "order", "absent" }, function()
      Wording.hold({ "(R)oll", "(H)elp", "(Q)uit" }, { "(R)oll", "(Q)uit" }, "between", "The menu", {})
      Wording.hold({ "(Q)uit", "(R)oll" }, { "(R)oll", "(Q)uit" }, "order", "The menu", {})
      Wording.hold({ "12345" }, { "Quitting..." }, "absent", "The farewell", {})
    end)
    test.equal(said, { between = "pass", order = "fail", absent = "fail" })
    test.equal(messages.absent, "The farewell is missing.")
  end,
}

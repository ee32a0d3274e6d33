local screen = require("screen")
local test = require("referee.test")

return {
  ["the board is told from a key to its squares"] = function()
    test.equal(screen.board(test.screen("key-and-board")), "X...O....")
  end,

  ["cells may stand between spaces"] = function() test.equal(screen.board({ "x . .", ". . .", ". . o" }), "X.......O") end,
}

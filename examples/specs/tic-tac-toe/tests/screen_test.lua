local layout = require("referee.layout")
local list = require("referee.list")
local screen = require("screen")
local test = require("referee.test")

local function first_move(square)
  local cells = list.map(list.range(1, 9), function(other) return other == square and "X" or " " end)
  local row = " %s | %s | %s"
  local rule = "---+---+---"
  return {
    row:format(table.unpack(cells, 1)),
    rule,
    row:format(table.unpack(cells, 4)),
    rule,
    row:format(table.unpack(cells, 7)),
  }
end

return {
  ["the board is told from a key to its squares"] = function()
    local learnt = layout.learn(list.map(list.range(1, 9), first_move), screen.MARKS)
    test.equal(screen.board(learnt, test.screen("key-and-board")), "X...O....")
  end,

  ["letters in words are no marks"] = function() test.equal(screen.marks({ lines = { "XO.", "Next box, O?" } }), 3) end,
}

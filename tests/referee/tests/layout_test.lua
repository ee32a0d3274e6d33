local layout = require("referee.layout")
local test = require("referee.test")

local MARKS = { "X", "O" }
local learnt = layout.learn({
  { "X moved", "«X:2»  moves 1", "«3:4»" },
  { "X moved", "«1:X»  moves 1", "«3:4»" },
  { "X moved", "«1:2»  moves 1", "«X:4»" },
  { "X moved", "«1:2»  moves 1", "«3:X»" },
}, MARKS)

return {
  ["a drawing is read wherever it stands, and whatever stands beside it"] = function()
    test.equal(layout.read(learnt, { "", "O moved", "«X:2»  moves 12", "«3:O»" }, MARKS), { { "X", "", "", "O" } })
  end,

  ["marks in another frame are no drawing"] = function()
    test.equal(layout.read(learnt, { " X X ", " O O " }, MARKS), {})
  end,

  ["a blank line above a drawing is not its first row"] = function()
    local left, right, empty = " X      |", "        |      X", "        |"
    local wide = layout.learn({ { left, empty }, { right, empty }, { empty, left }, { empty, right } }, MARKS)
    test.equal(layout.read(wide, { "", left, empty }, MARKS), { { "X", "", "", "" } })
  end,

  ["a cell that never shows its mark is not found"] = function()
    test.equal(layout.learn({ { "X.." }, { "..." }, { "..X" } }, MARKS).cells[2], nil)
  end,
}

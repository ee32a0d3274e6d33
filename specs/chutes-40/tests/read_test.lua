local assignment = require("assignment")
local list = require("referee.list")
local model = require("explain.model")
local screens = require("read.screen")
local test = require("referee.test")

local function summary(name)
  local screen = screens.read(test.screen(name))
  return { screen.board.squares, screen.label, screens.rolls(screen), screen.has_menu }
end

-- Typed rolls from each square of the first rows, in a program where `lands` says where they end.
local function turns(lands)
  return list.flat(list.range(0, 25), function(from)
    return list.map(
      { 1, 4 },
      function(roll)
        return { from = from, roll = roll, prompt = true, others = {}, sure = true, to = lands(from + roll) }
      end
    )
  end)
end

local function jumped(square) return assignment.outcome(0, square, {}).to end

local function parts(witnesses)
  return list.distinct(list.map(witnesses, function(witness) return witness.part end))
end

return {
  ["the handout's screen gives the pieces, the player and the roll"] = function()
    test.equal(summary("turn"), { { a = { 5 }, b = { 17 } }, "b", { 6 }, true })
  end,
  ["other words, narrow cells and a picture are read through"] = function()
    test.equal(summary("reworded"), { { a = { 3 } }, "C", { 4 }, true })
  end,
  ["the article a is no winner"] = function()
    test.equal(screens.winner(screens.read({ "What a game! Player b won." }), "a"), "b")
  end,
  ["right moves show no difference from the handout"] = function()
    test.equal(select(2, model.measure(turns(jumped))), {})
  end,
  ["a wrong stride is one mistake, and the jumps are judged through it"] = function()
    local known, witnesses = model.measure(turns(function(square) return jumped(square + 1) end))
    test.equal({ known.strides, parts(witnesses) }, { { ["typed forward"] = "one too far" }, { "moves.forward" } })
  end,
  ["a chute that ends elsewhere is charged alone"] = function()
    local known, witnesses = model.measure(turns(function(square) return square == 12 and 31 or jumped(square) end))
    test.equal({ known.jumps[12].finish, parts(witnesses) }, { 31, { "jumps.chute-12" } })
  end,
}

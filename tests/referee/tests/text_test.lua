local list = require("referee.list")
local test = require("referee.test")
local text = require("referee.text")

return {
  ["a dash is not a minus sign"] = function() test.equal(text.numbers("at -2, dice 1-6, ---3"), { -2, 1, 6, 3 }) end,

  ["a huge number does not raise an error"] = function() test.equal(#text.numbers(("9"):rep(400)), 1) end,

  ["lines from one statement have one shape"] = function()
    test.equal(text.shape(" Player a  rolls 12"), text.shape("Player b rolls 3"))
  end,

  ["words are found in any script"] = function() test.equal(text.words("¿Año 2? да"), { "Año", "да" }) end,

  ["a letter counts only where it stands by itself"] = function()
    local lines = { "[D] is here", "d's square", "you'd stay", "déjà vu", "撞到d了" }
    test.equal(list.map(lines, function(line) return text.has_word(line, "d") end), { true, true, false, false, true })
  end,

  ["groups leave out the items with no key"] = function()
    test.equal(list.grouped({ 1, 2, 3, 4 }, function(n) return n > 1 and n % 2 end), { [0] = { 2, 4 }, [1] = { 3 } })
  end,

  ["a long line is cut between characters"] = function()
    test.equal(text.quoted(("é"):rep(70)), "“" .. ("é"):rep(60) .. "…”")
  end,

  ["lines keep blanks between them, and none at the end"] = function()
    test.equal({ text.lines("a\n\nb\n"), text.lines("") }, { { "a", "", "b" }, {} })
  end,

  ["lists keep their order, and ties go to the first"] = function()
    test.equal(list.distinct({ 3, 1, 3, 2, 1 }), { 3, 1, 2 })
    test.equal(list.best({ "ab", "cd", "e" }, function(word) return #word end), "ab")
    test.equal(list.slice({ 1, 2, 3 }, -4, 2), { 1, 2 })
  end,
}

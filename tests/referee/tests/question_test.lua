local list = require("referee.list")
local question = require("referee.question")
local test = require("referee.test")

local function keys(screen)
  return list.map(question.read(screen).choices, function(choice) return choice.key end)
end

return {
  ["the menu nearest to the prompt is read"] = function()
    test.equal(keys("S = snake\nL = ladder\n\nWelcome to the game\n1. Play\n2. Quit\n> "), { "1", "2" })
    test.equal(keys("Jouer ...... 1\nQuitter .... 2\nChoix : "), { "1", "2" })
  end,

  ["a yes or no is not answered from what stands above it"] = function()
    test.equal(keys("My game (c) 2024\nReady? (j/n): "), {})
    test.equal(keys("a) 8 by 8\nb) 10 by 10\nSize (a/b): "), { "a", "b" })
  end,

  ["choices may be told apart by counting alone"] = function()
    test.equal(keys("Modo (1 automatico, 2 manual): "), { "1", "2" })
    test.equal(keys("Tapez 0 pour non ou 1 pour oui : "), { "0", "1" })
    test.equal(keys("Player 1 is on 2 now: "), {})
  end,

  ["a number outside the stated limits is not allowed, and a word may be"] = function()
    local asked = question.read("Nombre de joueurs (entre 2 et 5) :")
    local allowed = list.filter({ "8", "8x8", "3", "a" }, function(answer) return question.allows(asked, answer) end)
    test.equal(allowed, { "3", "a" })
  end,

  ["a question is the same whatever stands on the board above it"] = function()
    local function id(board) return question.read(board .. "\nJoueur 2 (O), votre case : ").id end
    test.equal(id("| 1 | X | 3 |\n| 4 | O | 6 |"), id("| 1 | 2 | 3 |\n| 4 | 5 | 6 |"))
  end,

  ["limits are read, but a list is not a range"] = function()
    local asked = question.read("Jugadores (entre 2 y 4): ")
    test.equal({ asked.low, asked.high }, { 2, 4 })
    test.equal(question.read("Size (8, 10 or 12): ").low, nil)
  end,

  ["a question is the same whatever its numbers and names"] = function()
    test.equal(question.read("Turn 3: Ada, roll? ", { "Ada" }).id, question.read("Turn 14: Kim, roll? ", { "Kim" }).id)
  end,

  ["a line that only tells something does not ask"] = function()
    test.equal({ question.read("1 1 5 S 3\n").asks, question.read("Weiter? (j/n)\n").asks }, { false, true })
  end,

  ["the verb enter is not the key"] = function()
    test.equal({ question.read("Enter your name: ").pauses, question.read("Hit ENTER").pauses }, { false, true })
  end,
}

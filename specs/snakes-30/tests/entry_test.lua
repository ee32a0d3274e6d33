local Game = require("play.game")
local entry = require("play.entry")
local list = require("referee.list")
local players = require("judge.players")
local test = require("referee.test")

local MENU = "Press C to continue next turn, or E to end the game:\n"
local INVALID = "Invalid option, please press C to continue next turn or E to end the game\n"

-- A right game on a new board, with the given settings.
local function game(say, ask, last, snakes, limit)
  local board, at = {}, { 1, 1 }
  for placed = 1, snakes + 3 do
    board[math.random(4, 26)] = placed <= snakes and "S" or "L"
  end
  say(MENU)
  for turn = 0, limit - 1 do
    while ask():upper() ~= "C" do
      say(INVALID)
    end
    local player, die = turn % 2 + 1, math.random(6)
    local from, kind = at[player], board[at[player] + die] or "N"
    at[player] = math.min(last, from + die + ({ N = 0, S = -3, L = 3 })[kind])
    say(("%d %d %d %s %d\n"):format(player, from, die, kind, at[player]))
    if at[player] == last then return say(("Player %d is the winner!!!\n"):format(player)) end
  end
end

local function answers_to(program)
  test.program(program)
  local found = entry.find()
  test.equal({ found.key, found.is_guesswork }, { "C", false })
  return list.map(found.trial.answers, function(step) return step.try.text end)
end

return {
  ["numbers that no hint names are tuned to the handout's game"] = function()
    local answers = answers_to(function(say, ask)
      local snakes, limit, last = ask("Ular? "), ask("Batas? "), ask("Kotak? ")
      game(say, ask, math.tointeger(last), math.tointeger(snakes), math.tointeger(limit))
    end)
    test.equal({ answers[1], tonumber(answers[2]) >= 30, answers[3] }, { "3", true, "30" })
  end,

  ["a game that is over at once is not preferred for showing no flaw"] = function()
    local answers = answers_to(function(say, ask)
      local limit = math.tointeger(ask("Max turns? "))
      game(function(printed) say(printed:find("^%d") and printed .. INVALID or printed) end, ask, 30, 3, limit)
    end)
    assert(tonumber(answers[1]) >= 30, answers[1])
  end,

  ["a pause that first comes late is passed, though a hint fits its words"] = function()
    local is_late = false
    test.program(function(say, ask)
      game(function(printed)
        say(printed)
        if is_late and printed:find("^%d") then test.equal(ask("Hit Enter to get back up...\n"), "") end
      end, ask, 30, 3, 100)
    end)
    local program = entry.find()
    is_late = true
    local played = Game.open(program, {}):play(6)
    test.equal({ #played.turns, #played.presses }, { 6, 7 })
  end,

  ["a question that comes late, in place of a move, is answered"] = function()
    local asks_in = math.huge
    test.program(function(say, ask)
      game(function(printed)
        asks_in = asks_in - 1
        if asks_in == 0 then ask("Adınız: ") end
        say(printed)
      end, ask, 30, 3, 100)
    end)
    local program = entry.find()
    asks_in = 5
    local played = Game.open(program, {}):play(6)
    test.equal({ #played.turns, #played.presses }, { 6, 7 })
  end,

  ["values that a question lists without commas are given in its order"] = function()
    local answers = answers_to(function(say, ask)
      local mode, limit, last, snakes = ask("Format: <A|M> <turns> <tiles> <snakes> <ladders>\n"), ask(), ask(), ask()
      if mode == "M" and ask() == "3" then
        game(say, ask, math.tointeger(last), math.tointeger(snakes), math.tointeger(limit))
      end
    end)
    test.equal(answers, { "M", "100", "30", "3", "3" })
  end,

  ["a silent set-up that breaks on every try goes to a person"] = function()
    test.program(function(_, ask) error(ask()) end)
    assert(entry.obstacle(entry.find()))
  end,

  ["a menu that has a choice c does not take the game's key"] = function()
    local answers = answers_to(function(say, ask)
      say("Mod:\n  a - Scurt\n  b - Mediu\n  c - Lung\n")
      local last
      repeat
        last = ({ a = 20, b = 30, c = 50 })[ask("Alege ? ")]
      until last
      game(say, ask, last, 3, 200)
    end)
    test.equal(answers, { "b" })
  end,

  ["a key of the program's own is taken from its prompt"] = function()
    test.program(function(say, ask)
      for turn = 1, 20 do
        while ask("Escribe T para tirar o S para salir: ") ~= "T" do
          say("No.\n")
        end
        say(("%d %d %d N %d\n"):format(2 - turn % 2, turn, 2, turn + 2))
      end
    end)
    test.equal(entry.find().key, "T")
  end,

  ["a second player who always starts on 2 has not taken the first one's square"] = function()
    local function second(stopped, from) return { from = from, before = { to = stopped } } end
    test.equal(next(players.takeovers({ second(2, 2), second(5, 2), second(7, 2) })), nil)
    test.equal(#list.keys(players.takeovers({ second(2, 2), second(5, 5), second(7, 7) })), 3)
  end,
}

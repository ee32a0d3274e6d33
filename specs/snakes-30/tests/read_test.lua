local Line = require("read.line")
local Mistakes = require("read.mistakes")
local Turns = require("read.turns")
local handout = require("handout")
local layout = require("read.layout")
local list = require("referee.list")
local test = require("referee.test")
local text = require("referee.text")
local texts = require("read.texts")

local BOARD = { [5] = "L", [12] = "L", [20] = "L", [9] = "S", [16] = "S", [24] = "S" }

-- Eight games, each as its replies and as the turns that were played.
local function games(tell, jumps)
  local samples, played = {}, {}
  for game = 1, 8 do
    local at, replies, turns = { 1, 1 }, { { handout.texts.menu } }, {}
    while math.max(at[1], at[2]) < 30 do
      local turn = { number = #turns + 1, player = #turns % 2 + 1, die = math.random(6), at = at }
      turn.from = at[turn.player]
      turn.kind = BOARD[turn.from + turn.die] or "N"
      turn.to = math.min(30, turn.from + turn.die + (jumps or handout.jumps)[turn.kind])
      at[turn.player] = turn.to
      local template = type(tell) == "function" and tell(turn) or tell
      turns[#turns + 1], replies[#replies + 1] = turn, text.lines((template:gsub("{(%a+)}", turn)))
    end
    samples[game], played[game] = replies, turns
  end
  return samples, played
end

local function fields(turn) return { turn.player, turn.from, turn.die, turn.kind, turn.to } end

local function reads(tell, jumps)
  local samples, played = games(tell, jumps)
  local found = assert(layout.learn(samples), "no layout")
  for index, sample in ipairs(samples) do
    test.equal(list.map(Turns.of(found, sample), fields), list.map(played[index], fields))
  end
  return found, samples
end

local function grades(line)
  local found = {}
  for name, seen in pairs(texts.on(line)) do
    found[name] = seen.grade
  end
  return found
end

return {
  ["sentences whose numbers count up by chance are no rows of a board"] = function()
    test.equal({ Line.of("Player 1 rolled a 4").low, Line.of("START 2 3 Ada 5").low }, { nil, 1 })
    reads("Turn {number} - Player {player} is on tile {from}\nPlayer {player} rolled a {die}\nType {kind}\nNow on {to}")
  end,

  ["the handout's line stays that when one square is counted from 0"] = function()
    local function told(turn) return ("{player} %d {die} {kind} {to}"):format(turn.from - 1) end
    assert(layout.learn((games(told))).standard)
  end,

  ["a row of a board that could be a player's next move is none"] = function()
    reads("{player} {from} {die} {kind} {to}\n| 1 | 2 | 3 | 4 L | 5 | 6 |")
    local turns = Turns.new((reads("{player} {from} {die} {kind} {to}")))
    for _, line in ipairs({ "1 1 1 N 2", "2 1 3 N 4" }) do
      turns:read({ line }, "turn")
    end
    test.equal(#turns:read({ "2 4 2 N 6", "| 1 | 2 | 3 | 4 L | 5 | 6 |" }, "turn"), 1)
  end,

  ["words that take turns are the players"] = function()
    for _, template in ipairs({ "%s @{from} +{die} <{kind}> @{to}", "%s {from} {die} {kind} {to}" }) do
      assert(reads(function(turn) return template:format(({ "Red", "Blue" })[turn.player]) end).style.names)
    end
  end,

  ["a die is not taken for the player"] = function()
    local function both(turn) return ("From {from} by {die} {kind} to {to} // %d"):format(turn.die % 6 + 1) end
    test.equal(layout.learn((games(both))).player, nil)
  end,

  ["the final square is read where the next turn does not start from it"] = function()
    local function shared(turn)
      turn.at[3 - turn.player] = turn.to
      return "Jugador: {player}\nDesde: {from}\nDado: {die}\nTipo: {kind}\nHasta: {to}"
    end
    reads(shared)
  end,

  ["a turn whose numbers count up by chance is no row of a board"] = function()
    test.equal({ Line.of("7 1 9 3 N 12").low, Line.of("[ 1@][ 2 ][ 3 ][ 4 ][ 5S][ 6 ]").low }, { nil, 1 })
  end,

  ["a numbered list of all moves after the end is no turn"] = function()
    local samples, played = games("{player} {from} {die} {kind} {to}")
    for _, replies in ipairs(samples) do
      local moves = list.map(
        list.slice(replies, 2),
        function(lines, index) return ("#%d: %s"):format(index, lines[1]) end
      )
      list.extend(replies[#replies], moves)
    end
    test.equal(list.map(Turns.of(layout.learn(samples), samples[1]), fields), list.map(played[1], fields))
  end,

  ["the handout's line is standard, with or without a number"] = function()
    assert(reads("{player} {from} {die} {kind} {to}").standard)
    assert(reads("{number} {player} {from} {die} {kind} {to}").standard)
  end,

  ["fields are found in any order"] = function()
    test.equal(reads("{player} {number} {die} {from} {to} {kind}").in_order, false)
  end,

  ["fields that run together are parted, also where the jumps are wrong"] = function()
    reads("{number}{player}{from}{die}{kind}{to}", { N = 0, S = -6, L = 9 })
  end,

  ["a turn may be prose whose words depend on the square"] = function()
    local remarks = { N = "", S = "\nBitten on the way! Down to {to}.", L = "\nLucky, up you go to {to}." }
    reads(
      function(turn)
        return "Player {player} rolls {die}, from {from} to "
          .. math.min(30, turn.from + turn.die)
          .. remarks[turn.kind]
      end
    )
  end,

  ["the final square may stand in a list of the players"] = function()
    reads(function(turn) return ("Player {player} rolls {die}\nRed: %d  Blue: %d"):format(table.unpack(turn.at)) end)
  end,

  ["a line that announces the next player is not taken for the mover"] = function()
    local samples = games(function(turn) return "Die {die}: {from} to {to}\nNext is player " .. 3 - turn.player end)
    for _, sample in ipairs(samples) do
      sample[1] = { "Next is player 1" }
    end
    test.equal(Turns.of(layout.learn(samples), samples[1])[1].player, 1)
  end,

  ["a drawn board is no turn"] = function()
    local found = reads("{number} {player} {from} {die} {kind} {to}")
    test.equal(list.map(Turns.of(found, { {}, test.screen("turn-with-picture") }), fields), { { 1, 1, 4, "L", 8 } })
  end,

  ["labelled lines are read past a drawn board"] = function()
    local remarks = { N = "", S = "Una serpiente (S), bajas 3\n", L = "Una escalera (L), avanzas 3\n" }
    local found = reads(
      function(turn)
        return "Turno {number}: jugador {player}\nCasilla actual: {from}\nDado: {die}\n"
          .. remarks[turn.kind]
          .. "Casilla final: {to}"
      end
    )
    test.equal(list.map(Turns.of(found, { {}, test.screen("labelled-with-picture") }), fields), { { 1, 1, 4, "L", 8 } })
  end,

  ["numbers that do not behave as a game's are no reading"] = function()
    test.equal(layout.learn((games(function() return "Score " .. math.random(99) .. ", luck {die}" end))), nil)
  end,

  ["a minus sign is told from a dash"] = function()
    test.equal({ Line.of("|1|1|1|S|-1|").numbers[4], Line.of("1-1-5-S-3").numbers[4] }, { -1, 3 })
  end,

  ["a snake of the wrong length is one mistake"] = function()
    local found, samples = reads("{player} {from} {die} {kind} {to}", { N = 0, S = -2, L = 3 })
    local played = list.map(samples, function(sample) return { turns = Turns.of(found, sample) } end)
    test.equal(list.keys(Mistakes.of(played, found).witnesses), { "S" })
  end,

  ["texts are graded by how nearly they were printed"] = function()
    test.equal(grades("-- GAME OVER --"), { over = "exact" })
    test.equal(grades("Player #2 is the winner!!!"), { winner = "punctuation" })
    test.equal(grades("Opción inválida, presione C para continuar"), { invalid = "words" })
    test.equal(grades("No winner yet."), {})
  end,
}

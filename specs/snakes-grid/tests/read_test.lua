local Grid = require("read.grid")
local Record = require("read.record")
local cell = require("read.cell")
local dice = require("read.dice")
local learn = require("read.learn")
local line = require("read.line")
local list = require("referee.list")
local moves = require("explain.moves")
local test = require("referee.test")
local text = require("referee.text")

local LEADS = { [7] = 31, [18] = 44, [26] = 52, [39] = 9, [58] = 21, [67] = 35, [74] = 48 }

local function drawn(name, style) return Grid.new(style or {}):drawings(test.screen(name))[1] end

local function marks(drawing)
  return list.map({ 59, 5, 14, 33 }, function(square) return cell.mark(Grid.cell(drawing, square), square) end)
end

-- Four games of three players, as the screens that `tell` prints, and the moves that were made.
local function games(tell)
  local tapes, made = {}, {}
  for game = 1, 4 do
    local at, screens, player = { 0, 0, 0 }, {}, 1
    while math.max(table.unpack(at)) < 85 do
      local move = { player = player, a = math.random(6), b = math.random(6) }
      move.landing = at[player] + move.a + move.b
      move.to = LEADS[move.landing] or move.landing
      local sentence = line.SENTENCES[move.to < move.landing and "snake" or "ladder"]:format(move.landing, move.to)
      move.sentence = LEADS[move.landing] and sentence or ""
      screens[#screens + 1] = { lines = text.lines((tell:gsub("{(%a+)}", move))), mark = { inputs = #screens } }
      at[player], made[#made + 1] = move.to, move
      player = move.a + move.b == 12 and player or player % 3 + 1
    end
    tapes[game] = { size = 10, screens = screens }
  end
  return tapes, made
end

local function follows(tell)
  local tapes, made = games(tell)
  local reading = learn.reading(tapes)
  local read = list.flat(tapes, function(tape) return learn.replay(reading, tape).moves end)
  return read, made
end

local function reads(tell)
  local read, made = follows(tell)
  test.equal(
    list.map(read, function(move) return { move.who, move.total, move.to } end),
    list.map(made, function(move) return { "Player " .. move.player, move.a + move.b, move.to } end)
  )
  test.equal(moves.explain(read).made, {})
end

return {
  ["a grid is read between its bars"] = function()
    local drawing = drawn("barred")
    test.equal({ drawing.size, drawing.crooked, marks(drawing) }, { 8, nil, { "S12", "L30", "P1", "" } })
  end,
  ["a grid needs no borders"] = function()
    test.equal(marks(drawn("borderless", { lead = 1 })), { "S12", "L30", "P1", "" })
  end,
  ["cells that end in one column line up, wherever their numbers stand"] = function()
    local drawing = drawn("right-aligned", { lead = 7 })
    test.equal({ drawing.crooked, marks(drawing) }, { nil, { "S12", "L30", "P1", "" } })
  end,
  ["a cell that is too wide makes its line crooked"] = function()
    test.equal(drawn("crooked").crooked:find("P2 |", 1, true) ~= nil, true)
  end,
  ["words in the outermost rows are marks, and not text beside the grid"] = function()
    local drawing = drawn("numbers-in-border", { lead = 5, above = 0 })
    test.equal({ Grid.cell(drawing, 59):match("Snake"), Grid.cell(drawing, 5):match("Ladder") }, { "Snake", "Ladder" })
  end,
  ["bars may stand inside the cells"] = function()
    test.equal(marks(drawn("bars-in-cells", { lead = 2 })), { "S12", "L30", "P1", "" })
  end,
  ["text in the place of a row that is left out is no part of the grid"] = function()
    local drawing = drawn("no-top-row")
    test.equal({ drawing.size, drawing.lacks, drawing.first }, { 8, 57, 2 })
  end,
  ["a first move may end on square 1"] = function()
    local record = Record.new(learn.reading((games("{a} {b}\n{sentence}\nPlayer {player} is now at square {to}."))), 10)
    local lines = { "6 3", line.SENTENCES.snake:format(9, 1), "Player 1 is now at square 1." }
    record:hear({ lines = lines, items = line.items(lines, {}), mark = { inputs = 1 } })
    test.equal(record.squares, { ["Player 1"] = 1 })
    test.equal(#record.moves, 1)
  end,
  ["a snake may lead back to the same square, out of turn too"] = function()
    local record = Record.new(learn.reading((games("{a} {b}\n{sentence}\nPlayer {player} is now at square {to}."))), 10)
    for index, roll in ipairs({ "6 3", "3 2" }) do
      local lines = { roll, line.SENTENCES.snake:format(9, 4), "Player 1 is now at square 4." }
      record:hear({ lines = lines, items = line.items(lines, {}), mark = { inputs = index } })
    end
    test.equal(list.map(record.moves, function(move) return move.who end), { "Player 1", "Player 1" })
  end,
  ["a number that is mostly 0 is no second die"] = function()
    local all = list.map(list.range(1, 12), function(index)
      local fields = { die = index % 6 + 1, tenths = math.max(index - 9, 0) }
      return { from = 10, said = 10 + fields.die, last = 100, sentences = {}, fields = fields }
    end)
    test.equal(dice.name(all)[1][2], nil)
  end,
  ["a sentence may have runs of spaces and a full stop, but no other change"] = function()
    local sentence = line.SENTENCES.snake:format(40, 3)
    local forms = { sentence, sentence:gsub(" ", "  ") .. ".", (sentence:gsub("!", ",")) }
    test.equal(list.map(forms, function(form) return line.read(form).sentence.exact end), { true, true, false })
  end,
  ["the dice are the numbers that add up to the move, in any words"] = function()
    reads("Ronda 7 de 9\nDados: {a} y {b}\n{sentence}\nPlayer {player} is now at square {to}.")
  end,
  ["the square may be told before the sentence and after it"] = function()
    reads("{a}+{b}\nPlayer {player} is now at square {landing}.\n{sentence}\nPlayer {player} is now at square {to}.")
  end,
  ["a sentence with a false number is explained as that"] = function()
    local tell = "{a} {b}\n{sentence}\nPlayer {player} is now at square {to}."
    local read = follows(tell)
    for _, move in ipairs(list.filter(read, function(move) return move.sentences[1] end)) do
      move.sentences[1] = { kind = move.sentences[1].kind, from = move.from, to = move.to }
    end
    test.equal(moves.explain(read).made, { ["false start"] = true })
  end,
  ["a roll of nothing is still a move"] = function()
    local reading = learn.reading((games("Dice {a} {b}\n{sentence}\nPlayer {player} is now at square {to}.")))
    local record = Record.new(reading, 10)
    for index, move in ipairs({ { 1, 3, 2, 5 }, { 2, 1, 1, 2 }, { 3, 2, 1, 3 }, { 1, 0, 0, 5 } }) do
      local player, a, b, to = table.unpack(move)
      local lines = { ("Dice %d %d"):format(a, b), ("Player %d is now at square %d."):format(player, to) }
      record:hear({ lines = lines, items = line.items(lines, {}), mark = { inputs = index } })
    end
    test.equal(#record.moves, 4)
  end,
}

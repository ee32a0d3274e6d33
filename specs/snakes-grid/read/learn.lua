-- Learns how a program reports its game. Each way of reading is tried on the same recorded games, and the one that
-- explains most of them is kept.
local Grid = require("read.grid")
local Record = require("read.record")
local cell = require("read.cell")
local dice = require("read.dice")
local line = require("read.line")
local list = require("referee.list")
local moves = require("explain.moves")

local learn = {}

---@class Reading
---@field style Style
---@field recaps table<string|false, true> Places, as `Record.each` names them, where lines only ever repeat.
---@field signs string[] What the pieces look like.
---@field keys table<string, string> As `cell.keys` gives them.
---@field source string What tells the squares: "line" for the starter's, "grid", or the shape of another line.
---@field index? integer Which number of that line.
---@field in_rounds? boolean The grid is drawn once a round.
---@field dice? Formula[]
---@field rolling table<string, "first"|"second"> The shapes of the lines with dice.
---@field announcing table<string, { kind?: Kind }> The shapes of the program's own lines for a jump.
---@field whose table<string|false, string> Whose move follows the naming of a player, where that can be trusted.
---@field start? integer
---@field usual? table<string, boolean> The shapes of the lines that many moves have.
---@field is_final? boolean

---@alias Tape { size: integer, screens: Screen[] } One game, as it was printed.
---@alias Attempt { reading: Reading, moves: Move[], misfits: integer, worth: number }

---@param tape Tape
---@param style Style
---@param most? integer How many screens.
---@return (Line|Drawing)[] items Those of all the screens.
local function parse(tape, style, most)
  local grid = Grid.new(style, tape.size)
  return list.flat(list.slice(tape.screens, 1, most), function(screen)
    screen.items = line.items(screen.lines, grid:drawings(screen.lines))
    return screen.items
  end)
end

---How well the grid, read in this style, agrees with the text: a jump starts on a mark, and a move changes its square.
---@param tapes Tape[]
---@param style Style
---@return number
local function agreement(tapes, style)
  local agreed = 0
  for _, tape in ipairs(list.slice(tapes, 1, 2)) do
    local first, squares, rows = nil, {}, {}
    for _, item in ipairs(parse(tape, style, 40)) do
      first = first or item.rows and item
      squares[#squares + 1] = item.square
      local start = first and item.sentence and Grid.cell(first, item.sentence.from)
      agreed = agreed + (start and cell.mark(start, item.sentence.from) ~= "" and 1 or 0)
      for _, row in ipairs(item.rows or {}) do
        agreed, rows[row] = agreed - (rows[row] and 0 or row.torn + (row.crooked and 0.1 or 0)), true
      end
      for _, square in ipairs(item.rows and squares or {}) do
        agreed = agreed
          + (
            Grid.cell(item --[[@as Drawing]], square) ~= Grid.cell(first, square) and 1 or 0
          )
      end
      squares = item.rows and {} or squares
    end
  end
  return agreed
end

---@param tapes Tape[]
---@return Style
local function style_of(tapes)
  local drawing = list.find(parse(tapes[1], {}, 40), function(item) return item.rows end)
  local style = {}
  if drawing and drawing.pitch then
    local leads = list.range(0, drawing.pitch - 2)
    local worths = list.map(leads, function(lead) return agreement(tapes, { lead = lead }) end)
    local most = math.max(table.unpack(worths))
    local best = list.filter(leads, function(_, index) return worths[index] == most end)
    -- Where several fit, leave most room on the side of the number on which things are drawn.
    style.lead = best[1] <= 1 and best[1] or best[#best] == leads[#leads] and best[#best] or best[(#best + 1) // 2]
  end
  local others = list.map(
    list.range(1, drawing and drawing.height or 0),
    function(height) return { lead = style.lead, above = height - 1 } end
  )
  return #others > 1 and list.best({ style, table.unpack(others) }, function(one) return agreement(tapes, one) end)
    or style
end

---@param tapes Tape[]
---@return table<string, true>
local function recaps_in(tapes)
  local repeats, is_fresh = {}, {}
  for _, tape in ipairs(tapes) do
    local told = {}
    for _, screen in ipairs(tape.screens) do
      Record.each(screen, function(item, place)
        if place and told[item.bare] then repeats[place] = (repeats[place] or 0) + 1 end
        if place and not told[item.bare] then is_fresh[place] = true end
        told[item.bare or ""] = true
      end)
    end
  end
  return list.set(
    list.filter(list.keys(repeats), function(place) return repeats[place] >= 4 and not is_fresh[place] end)
  )
end

---The pieces are what most often turns up on an empty square.
---@param games (Line|Drawing)[][]
---@return string[] signs
---@return boolean in_rounds Several turn up at once.
local function signs_in(games)
  local seen, changed = {}, 0
  for _, items in ipairs(games) do
    local drawings = list.filter(items, function(item) return item.rows end) --[[@as Drawing[] ]]
    for index = 2, #drawings do
      local first, old, new, before = drawings[1], drawings[index - 1], drawings[index], #seen
      for _, square in ipairs(new.size == first.size and old.size == first.size and cell.differing(new, old) or {}) do
        local bare = Grid.cell(first, square) or ""
        local added = Grid.cell(old, square) == bare and cell.added(Grid.cell(new, square) or "", bare)
        seen[#seen + 1] = added and added ~= "" and square > 1 and added or nil
      end
      changed = changed + (#seen > before and 1 or 0)
    end
  end
  local times, _, most = list.tally(seen), list.commonest(seen)
  local signs = list.filter(list.keys(times), function(sign) return times[sign] >= math.max(5, 0.4 * most) end)
  return signs, #seen > 1.8 * changed
end

---@param reading Reading
---@param tape Tape
---@return Record
function learn.replay(reading, tape)
  local record = Record.new(reading, tape.size)
  for _, screen in ipairs(tape.screens) do
    record:hear(screen)
  end
  record:flush()
  return record
end

---@param reading Reading
---@param tapes Tape[]
---@return Attempt
local function attempt(reading, tapes)
  local all = list.flat(tapes, function(tape) return learn.replay(reading, tape).moves end)
  local misfits = list.count(all, function(move) return not moves.account(move, {}) end)
  local steps = list.distinct(list.map(all, function(move) return move.from and move.to and move.to - move.from end))
  -- A counter climbs like a piece, but by the same step every time.
  local is_absurd = #steps < 5 and reading.source ~= "line"
  local told = list.count(all, function(move) return move.told end)
  return { reading = reading, moves = all, misfits = misfits, worth = is_absurd and 0 or told - 2 * misfits }
end

---@param reading Reading
---@param changes table
---@return Reading
local function with(reading, changes) return setmetatable(changes, { __index = reading }) end

---@param all Move[]
---@return table<string, string>
local function whose_in(all)
  local whose, cued = {}, list.filter(all, function(move) return move.cue end)
  for _, move in ipairs(cued) do
    whose[move.cue] = whose[move.cue]
      or list.commonest(list.map(cued, function(other) return other.cue == move.cue and other.who or nil end))
  end
  local right = list.count(cued, function(move) return whose[move.cue] == move.who end)
  local is_plain = list.all(list.keys(whose), function(cue) return whose[cue] == cue or not whose[whose[cue]] end)
  return is_plain and right > 0.9 * #all and whose or {}
end

---Names the dice by the moves that a source gives, and then reads the games again with them.
---@param reading Reading
---@param tapes Tape[]
---@return Attempt
local function with_dice(reading, tapes)
  local plain = attempt(reading, tapes)
  if #plain.moves < 4 then return plain end
  local formulas, rolling = dice.name(plain.moves)
  local named = with(reading, { dice = formulas, rolling = rolling })
  named.whose = reading.in_rounds and reading.whose or whose_in(plain.moves)
  local starts = list.map(plain.moves, function(move)
    local total = formulas[1] and dice.total(formulas[1], move.fields)
    return not move.previous and (move.from or total and move.to and move.to - total) or nil
  end)
  named.start = list.commonest(list.filter(starts, function(start) return start == 0 or start == 1 end))
  return attempt(named, tapes)
end

---A line is the program's own sentence for a jump if taking it so explains moves that nothing else does.
---@param best Attempt
---@param tapes Tape[]
---@param lines Line[]
---@return Attempt
local function with_sentences(best, tapes, lines)
  local times = list.tally(list.map(lines, function(read) return read.shape end))
  local rare = list.filter(
    list.distinct(lines, function(read) return read.shape end),
    function(read)
      return not read.sentence and not read.square and times[read.shape] >= 2 and times[read.shape] < 0.3 * #best.moves
    end
  )
  local is_lacking = next(moves.unsaid(best.moves))
  for _, read in ipairs(list.slice(rare, 1, 24)) do
    if best.misfits < 2 then break end
    local kinds = list.filter(line.KINDS, function(kind) return read.text:lower():find(kind) end)
    local announcing = setmetatable(
      { [read.shape] = { kind = #kinds == 1 and kinds[1] or nil } },
      { __index = best.reading.announcing }
    )
    -- Beside both of the handout's sentences, a line that names neither kind is an extra's, such as a portal's.
    local is_due = kinds[1] or read.numbers[2] and is_lacking
    local tried = is_due and attempt(with(best.reading, { announcing = announcing }), tapes)
    if tried and best.misfits - tried.misfits >= math.max(2, times[read.shape] / 3) then best = tried end
  end
  return best
end

---@param cues string[]
---@param signs string[]
---@return table<string, string>[] pairings Every way to give each named player a piece.
local function pairings(cues, signs)
  if #cues == 0 then return { {} } end
  return list.flat(signs, function(sign)
    local rest = pairings(list.slice(cues, 2), list.filter(signs, function(other) return other ~= sign end))
    for _, whose in ipairs(rest) do
      whose[cues[1]] = sign
    end
    return rest
  end)
end

---Without the starter's line: the grid, or any number that takes as many values as a square does.
---@param base Reading
---@param lines Line[]
---@param in_rounds boolean
---@return Reading[]
local function other_sources(base, lines, in_rounds)
  local cues = list.distinct(list.map(lines, function(read) return read.who end))
  local sources = list.map(
    in_rounds and #cues <= 4 and #base.signs <= 4 and pairings(cues, base.signs) or {},
    function(whose) return with(base, { source = "grid", in_rounds = true, whose = whose }) end
  )
  sources[#sources + 1] = not in_rounds and with(base, { source = "grid" }) or nil
  local times, seen = {}, {}
  for _, read in ipairs(lines) do
    for index, number in ipairs(read.numbers) do
      local field = index .. read.shape
      local is_new = number > 12 and number <= 160 and not read.sentence and not seen[number .. " " .. field]
      times[field], seen[number .. " " .. field] = (times[field] or 0) + (is_new and 1 or 0), true
      if is_new and times[field] == 30 and #sources < 32 then
        sources[#sources + 1] = with(base, { source = read.shape, index = index })
      end
    end
  end
  return sources
end

---@param tapes Tape[]
---@return Reading
function learn.reading(tapes)
  local style = style_of(tapes)
  local games = list.map(tapes, function(tape) return parse(tape, style) end)
  local lines = list.filter(list.joined(table.unpack(games)), function(item) return item.text end)
  local signs, in_rounds = signs_in(games)
  local base = { style = style, recaps = recaps_in(tapes), signs = signs, keys = cell.keys(signs), source = "line" }
  base.rolling, base.announcing, base.whose = {}, {}, {}
  local numbered = list.filter(lines, function(read) return read.numbers[1] end)
  local best = with_sentences(with_dice(base, tapes), tapes, numbered)
  local screens = #list.flat(tapes, function(tape) return tape.screens end)
  if #best.moves < screens / 8 or not moves.explain(best.moves).understood then
    local others = list.map(other_sources(base, lines, in_rounds), function(source) return with_dice(source, tapes) end)
    local other = list.best(others, function(tried) return tried.worth end)
    other = other and with_sentences(other, tapes, numbered)
    best = other and other.worth > best.worth and other or best
  end
  local times = list.tally(list.map(lines, function(read) return read.shape end))
  local usual = list.set(list.filter(list.keys(times), function(shape) return times[shape] > #best.moves / 4 end))
  return with(best.reading, { is_final = true, usual = usual, dice = best.reading.dice or {} })
end

return learn

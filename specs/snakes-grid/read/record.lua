-- Follows one game, screen by screen, and gathers its moves and drawings.
local Grid = require("read.grid")
local cell = require("read.cell")
local list = require("referee.list")
local locate = require("read.locate")
local moves = require("explain.moves")

---@alias Push { steer: Steer, total?: integer } The state of chance at an input, and the total that it gives.
---@alias Screen { lines: string[], items: (Line|Drawing)[], mark: Mark, coloured: boolean, push?: Push }
---@alias Look { drawing: Drawing, at: Mark, moves: integer, coloured: boolean } A drawing, after so many moves.

---@class Throw
---@field fields table<string, integer>
---@field sentences Sentence[]
---@field asides table<string, true>
---@field cue? string
---@field push? Push
---@field screen Screen
---@field stayed? boolean After the roll, its player was shown on the same square as before.

---@class Record
---@field reading Reading
---@field size integer
---@field moves Move[]
---@field looks Look[]
---@field players string[] In the order of their first moves.
---@field squares table<string, integer|false> Where each player is, or false where that was lost sight of.
---@field bare table<integer, string> The text of each square when it is empty.
---@field board? Look The drawing that play began on.
---@field other_grid? Mark A screen with two grids that differ, such as one of the jumps and one of the pieces.
---@field picture? { at: Mark, moves: integer } The last screen that may have had a grid that could not be read.
---@field finished? boolean Somebody has reached the last square.
---@field beyond? Mark That player moved on all the same.
---@field private cue? string The player who was named last.
---@field private called? string The same, when the last input was typed.
---@field private throw? Throw What has been printed of a move whose square is still to come.
---@field private latest table<string, Move>
---@field private told table<string, true>
---@field private screen Screen
---@field private spent? Push
---@field private drawn_after? integer
local Record = {}
Record.__index = Record

local is_twelve = moves.is_twelve

---@param reading Reading
---@param size integer What was asked for. A drawing corrects it.
---@return Record
function Record.new(reading, size)
  local self = { reading = reading, size = size, moves = {}, looks = {}, players = {}, squares = {}, bare = {} }
  self.latest, self.told = {}, {}
  return setmetatable(self, Record)
end

---@param reading Reading
---@param fields table<string, integer>
---@return integer? total
---@return integer[]? faces
local function roll_in(reading, fields)
  for _, formula in ipairs(reading.dice or {}) do
    local a, b = fields[formula[1]], fields[formula[2] or formula[1]]
    if a and b and formula[2] then return a + b, b == 0 and not formula.has_nought and { a } or { a, b } end
    if a and b then return a, formula.is_face and { a } or nil end
  end
end

---Who seems to be next: the player who was named, where that can be trusted, or else the next in turn.
---@param cue? string
---@return string? who Nothing, for one who has not moved yet.
function Record:next(cue)
  local last, named = self.moves[#self.moves], self.reading.whose[cue or self.cue or false]
  if named or not last or is_twelve(last) then return named or last and last.who end
  local _, index = list.find(self.players, function(who) return who == last.who end)
  return self.players[index + 1] or (#self.players >= 3 or last.previous) and self.players[1] or nil
end

---@private
---@return Throw
function Record:open()
  self.throw = self.throw
    or { fields = {}, sentences = {}, asides = {}, cue = self.called, push = self.screen.push, screen = self.screen }
  return self.throw
end

---Where the last move left a doubt, this one shows which square the piece was on.
---@param move Move
---@param landing? integer
local function settle_start(move, landing)
  local previous = move.previous
  if
    not (previous and previous.maybe)
    or previous.sentences[1] and next(move.asides)
    or moves.reaches(move, landing, {})
  then
    return
  end
  for _, square in ipairs(previous.maybe) do
    move.from = square
    if moves.reaches(move, landing, {}) then
      previous.revised = previous.sentences[1] and { to = previous.to, told = previous.told, by = move } or nil
      previous.to, previous.told = square, true
      return
    end
  end
  move.from = previous.to
end

---@private
---@param move Move
---@param square? integer
---@param is_told? boolean
function Record:rest(move, square, is_told)
  move.to, move.told, move.said = square, is_told, move.said or is_told and square or nil
  move.maybe = move.sentences[1] and { move.sentences[1].from } or move.maybe
  self.squares[move.who], self.finished = square or false, square and square >= move.last
end

---Makes a move of the open throw.
---@private
---@param who string
---@param square? integer
---@return Move
function Record:close(who, square)
  local throw, reading, from = self:open(), self.reading, self.squares[who]
  local move = { who = who, from = from or from == nil and reading.start or nil, last = self.size * self.size }
  move.sentences, move.fields, move.cue, move.at = throw.sentences, throw.fields, throw.cue, self.screen.mark
  move.asides, move.total, move.faces = throw.asides, roll_in(reading, throw.fields)
  local push = (move.total or move.sentences[1]) and throw.push or self.screen.push
  move.push, move.previous = push ~= self.spent and push or nil, self.latest[who]
  settle_start(move, move.sentences[1] and move.sentences[1].from or square)
  self.players[#self.players + 1] = not move.previous and who or nil
  self.moves[#self.moves + 1], self.latest[who], self.throw, self.spent = move, move, nil, push
  self:rest(move, square, square ~= nil)
  return move
end

---Ends a throw whose square was never told. It is a move only where a program has reason to leave the square out.
function Record:flush()
  local throw, last = self.throw, self.size * self.size
  local who = throw and not self.finished and self:next(throw.cue)
  if throw and who then
    local from, total = self.squares[who] or self.reading.start, roll_in(self.reading, throw.fields)
    local landing, sentence = from and total and from + total, throw.sentences[#throw.sentences]
    if throw.stayed and not sentence then
      self:close(who, from).at = throw.screen.mark
    elseif sentence or landing and (landing >= last or total == 12) or self.reading.in_rounds then
      local move = self:close(who)
      move.guessed, move.at = not self.reading.whose[throw.cue or false], throw.screen.mark
      -- A roll that is too high may bounce, and a double six may be thrown away.
      move.maybe = landing and { landing > last and 2 * last - landing or from }
      self:rest(move, sentence and sentence.to or landing and (landing <= last and landing or from))
    end
  end
  self.throw = nil
end

---Whether the open throw holds more than stray numbers.
---@private
---@return boolean
function Record:is_thrown()
  return self.throw ~= nil and (self.throw.sentences[1] or roll_in(self.reading, self.throw.fields)) ~= nil
end

---The program says, or draws, that a player is on a square.
---@private
---@param who string
---@param square integer
function Record:place(who, square)
  local last, own, was, throw = self.moves[#self.moves], self.latest[who], self.squares[who], self.throw
  local sentence = throw and throw.sentences[#throw.sentences]
  local is_same_move = own and own == last and own.at == self.screen.mark and not self:is_thrown()
  ---Whether the line is surely about the one who threw, and no list of all the players.
  local function is_thrower()
    if not (throw and self:is_thrown() and throw.screen == self.screen) then return false end
    local function tells(item) return item.square and (item.who or item.subject) or nil end
    local told = list.distinct(list.map(self.screen.items, tells))
    return #told == 1 and told[1] == who
  end
  if self.finished and not is_same_move then
    self.beyond = self.beyond or was and own == last and square > was and self.screen.mark or nil
  elseif self.reading.in_rounds and own and list.has(list.slice(self.moves, (self.drawn_after or 0) + 1), own) then
    self:rest(own, square, true)
  elseif is_same_move and (square == was or own.total or not is_twelve(own)) then
    self:rest(own, square, true)
  elseif was == nil and square <= 1 and not (sentence and sentence.to == square or is_thrower()) then
    self.squares[who] = square
  elseif square ~= was then
    if sentence and throw and throw.screen ~= self.screen and square ~= sentence.to and square ~= sentence.from then
      self:flush()
    end
    self:close(who, square)
  elseif throw and (self:next(throw.cue) == who or is_thrower()) then
    local total = roll_in(self.reading, throw.fields)
    local has_stayed = sentence and sentence.to == square or total and (total == 0 or square + total > self.size ^ 2)
    -- Otherwise this may be a list of the players, with the move still to come, or a silent snake that led back here.
    throw.stayed = total ~= nil
    if has_stayed then self:close(who, square) end
  end
end

---A sentence follows the square that it starts on, or comes before the one that it leads to.
---@private
---@param sentence Sentence
---@param is_repeat boolean
function Record:jump(sentence, is_repeat)
  local last, throw = self.moves[#self.moves], self.throw
  local is_near = last and last.at == self.screen.mark
  local continues = last and last.to == sentence.from and (is_near or not last.sentences[1])
  if continues or is_near and not last.sentences[1] and (last.to == sentence.to or not is_twelve(last)) then
    if not self:is_thrown() and (not is_repeat or continues or last.to == sentence.to) then
      last.sentences[#last.sentences + 1] = sentence
      return self:rest(
        last,
        sentence.to,
        last.to == sentence.to and last.from ~= nil and not moves.reaches(last, last.to, {})
      )
    end
  end
  local earlier = throw and throw.sentences[#throw.sentences]
  if earlier and earlier.to == sentence.to then return end
  if earlier and throw and throw.screen ~= self.screen and earlier.to ~= sentence.from then self:flush() end
  if not self:is_thrown() and self.throw then
    self.throw.cue, self.throw.push, self.throw.screen = self.called, self.screen.push, self.screen
  end
  table.insert(self:open().sentences, sentence)
end

---Keeps a line's numbers for the move to come: all of them while the dice are still to be named.
---@private
---@param line Line
---@param shape string
function Record:note(line, shape)
  local reading, throw = self.reading, self.throw
  if reading.dice and not reading.rolling[shape] then return end
  if reading.dice and throw then
    local is_anew = throw.screen ~= self.screen and reading.rolling[shape] == "first" and self:is_thrown()
    if is_anew or throw.fields[shape .. "\t1"] then self:flush() end
  end
  throw = self:open()
  if not reading.dice and throw.screen ~= self.screen then
    throw.cue, throw.screen = self.called, self.screen
  end
  for index, number in ipairs(line.numbers) do
    throw.fields[shape .. "\t" .. index] = number
  end
end

---What each square has on it, beyond what it has when empty.
---@param drawing Drawing
---@return table<integer, string> by_square
---@return integer[] squares
function Record:pieces(drawing)
  local pieces, squares = {}, {}
  for _, square in ipairs(cell.differing(drawing, self.board.drawing)) do
    local shown, bare = Grid.cell(drawing, square) or "", self.bare[square]
    local added = cell.added(shown, bare)
    -- What a square loses for good was a piece that stood there from the first drawing on.
    if added == "" and shown ~= "" or tonumber(shown) == square then
      self.bare[square] = shown
    elseif square > 1 and added ~= "" then
      pieces[square], squares[#squares + 1] = added, square
    end
  end
  return pieces, squares
end

---Takes the players' squares from a drawing. A piece that is not to be seen may be under a shared sign.
---@private
---@param drawing Drawing
function Record:locate(drawing)
  local pieces, squares = self:pieces(drawing)
  if self.reading.in_rounds and self.throw then self:flush() end
  for _, sign in ipairs(self.reading.signs) do
    local key, was = self.reading.keys[sign], self.squares[sign]
    local found = list.filter(squares, function(square) return pieces[square] == sign end)
    found = found[1] and found or list.filter(squares, function(square) return pieces[square]:find(key, 1, true) end)
    if #found == 0 and was and was > 1 and not pieces[was] then
      found = list.filter(squares, function(square) return not self.reading.keys[pieces[square]] end)
      if #found ~= 1 then
        self.squares[sign], self.throw = false, nil
      end
    end
    if #found == 1 then self:place(sign, found[1]) end
  end
  self.drawn_after = #self.moves
end

---@private
---@param drawing Drawing
function Record:see(drawing)
  local look = { drawing = drawing, at = self.screen.mark, coloured = self.screen.coloured }
  if self.board and drawing.size == self.size then
    if self.reading.source == "grid" then self:locate(drawing) end
    if self.reading.source ~= "grid" and #self.looks % 8 == 1 then self:pieces(drawing) end
  end
  local function is_new() return drawing.size ~= self.size or #cell.differing(drawing, self.board.drawing) > 4 end
  if not self.board or #self.moves == 0 and is_new() then
    self.board, self.size, self.looks = look, drawing.size, {}
    for square = 1, drawing.size * drawing.size do
      local shown = Grid.cell(drawing, square) or ""
      self.bare[square] = shown
      -- A piece that has moved before the first drawing is part of it, until it moves again.
      if square > 1 and self.reading.source == "grid" and self.reading.keys[cell.mark(shown, square)] then
        self.squares[cell.mark(shown, square)], self.throw = false, nil
      end
    end
  end
  local before = self.looks[#self.looks]
  if before and before.at == look.at and before.moves == #self.moves and drawing.size == self.size then
    self.other_grid = self.other_grid or #cell.differing(drawing, before.drawing) > 6 and look.at or nil
  end
  look.moves = #self.moves
  self.looks[#self.looks + 1] = drawing.size == self.size and not self.finished and look or nil
end

---@private
---@param line Line
---@param shape string As the line's, but marked where the line before has the same.
---@param is_repeat boolean
---@return string? meaning
function Record:read(line, shape, is_repeat)
  local reading, numbers = self.reading, line.numbers
  local own, sentence = reading.announcing[line.shape], line.sentence
  local square = reading.source == "line" and line.square or reading.source == line.shape and numbers[reading.index]
  if own and not sentence then
    sentence =
      { kind = own.kind, from = numbers[#numbers - 1], to = numbers[#numbers], text = line.text, exact = false }
  end
  self.cue = not square and line.who or self.cue
  if not sentence and numbers[1] and not self.finished then self:note(line, shape) end
  if sentence then self:jump(sentence, is_repeat) end
  local who = square and (line.who or line.subject or self.cue)
  if who then
    self:place(who, square --[[@as integer]])
  end
  if reading.usual and not (square or sentence or reading.usual[line.shape] or reading.rolling[shape]) then
    local owner = self:is_thrown() and self.throw or self.moves[#self.moves]
    if owner and not self.finished then owner.asides[line.shape] = true end
  end
  if not tracing then return nil end
  return who and ("%s is on square %d"):format(who, square)
    or sentence and ("a %s to square %d"):format(sentence.kind or "jump", sentence.to)
    or reading.rolling[shape] and "a roll"
    or nil
end

---Calls `visit` for each of a screen's lines that has numbers, with the name of its place under the heading above it.
---@param screen Screen
---@param visit fun(item: Line|Drawing, place?: string, before?: Line|Drawing)
function Record.each(screen, visit)
  local heading = ""
  for index, item in ipairs(screen.items) do
    local is_heading = item.rows or not item.numbers[1] or item.text:byte(-1) == 58
    heading = is_heading and (item.shape or "") or heading
    visit(
      item,
      not is_heading and heading .. "\n" .. (item.sentence and "" or item.shape) or nil,
      screen.items[index - 1]
    )
  end
end

---@param screen Screen
function Record:hear(screen)
  local reading, moved = self.reading, #self.moves
  self.screen, self.called = screen, self.cue
  Record.each(screen, function(item, place, before)
    if item.rows then
      self:see(item --[[@as Drawing]])
      if tracing and reading.is_final then trace(screen.mark, screen.lines[item.first], "the first line of a grid") end
      return
    end
    ---@type boolean, string?
    local is_repeat, meaning = self.told[item.bare] ~= nil, "a repeat of an earlier line"
    self.told[item.bare] = true
    local is_current = item.square and item.square == self.squares[item.who or item.subject or ""]
    if is_current or not (is_repeat and reading.recaps[place or false]) then
      meaning = self:read(
        item --[[@as Line]],
        before and before.shape == item.shape and item.shape .. "'" or item.shape,
        is_repeat
      )
    end
    if tracing and reading.is_final and meaning then trace(screen.mark, item.text, meaning) end
  end)
  local is_drawn = self.looks[1] and self.looks[#self.looks].at == screen.mark
  if reading.is_final and not is_drawn and not self.finished and locate.is_picture(screen.lines) then
    self.picture = { at = screen.mark, moves = #self.moves }
  end
  if not reading.dice and #self.moves > moved and not self:is_thrown() then self.throw = nil end
  if self.throw and self.throw.cue ~= self.cue and next(reading.whose) and (reading.in_rounds or self:is_thrown()) then
    self:flush()
  end
end

return Record

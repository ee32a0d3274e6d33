-- What is known of a board's snakes and ladders. Landing on squares shows what a program's marks mean, and
-- from then on a mark that has never misled is taken at its word.
local cell = require("read.cell")
local list = require("referee.list")
local moves = require("explain.moves")
local text = require("referee.text")

---What the marks of one form, such as `S#`, have turned out to mean.
---@class Lesson
---@field landings table<string, integer> How often a snake, a ladder or "none" started on one.
---@field meaning? Kind|"none" What it is believed to mean.
---@field numbered integer|false How often its number was where the jump led. False once it was not.
---@field paired integer|false The same for the mark of the form `partner` with the same label.
---@field partner? string

---@alias Legend { lessons: table<string, Lesson>, landings: integer } It is shared by all of a program's boards.

---@class Known
---@field jumps Jump[]
---@field leads table<integer, integer>
---@field open table<integer, true> Squares that may have a jump, or have one whose end is not known.
---@field unseen integer How many squares may have a jump that is not in `jumps`.
---@field below? boolean So may one of the first squares, which two dice never reach.
---@field covered table<integer, true> Marked squares that were never landed on.
---@field count table<Kind, integer>

---@class Board
---@field size integer
---@field game Game The first that was played on it.
---@field marks? table<integer, string> For each square, "" where it has none.
---@field landed table<integer, Jump|false>
---@field private doubted table<integer, true> Squares on which an extra may have kept a jump from being taken.
---@field private squares table<string, integer|false> The square with each mark, or false where several have it.
---@field private legend Legend
---@field private lessons Lesson[] For each square.
---@field private known? Known
---@field private known_at? integer After how many of the legend's landings that was worked out.
---@field private heard table<Record, integer>
local Board = {}
Board.__index = Board

local BELIEVED, BELIEVED_BLANK = 2, 60

---@type fun(mark: string): string
local form_of = text.remembering(function(mark) return (mark:gsub("%d+", "#")) end)

---@param game Game
---@param legend Legend
---@return Board
function Board.new(game, legend)
  local self = { size = game.record.size, game = game, landed = {}, legend = legend, lessons = {}, heard = {} }
  self.doubted = {}
  setmetatable(self, Board):read_marks()
  return self
end

---Is called again after play, when the pieces have left the squares that they hid.
function Board:read_marks()
  local record, lessons = self.game.record, self.legend.lessons
  if not record.board then return end
  if record.looks[1] then record:pieces(record.looks[#record.looks].drawing) end
  self.marks, self.squares, self.known = {}, {}, nil
  for square, bare in ipairs(record.bare) do
    local mark = cell.mark(bare, square)
    local form = mark == "" and mark or form_of(mark)
    lessons[form] = lessons[form] or { landings = {}, numbered = 0, paired = 0 }
    self.marks[square], self.lessons[square] = mark, lessons[form]
    self.squares[mark] = self.squares[mark] == nil and square
  end
end

---The one square with this form of mark and the same label, if the mark itself is unique too.
---@private
---@param square integer
---@param form string
---@return integer?
function Board:partner(square, form)
  local own = self.marks[square]
  local wanted = form:gsub("#", own:match("%d+") or "#")
  return wanted ~= own and self.squares[own] and self.squares[wanted] or nil
end

---@private
---@param square integer
---@param jump Jump|false
function Board:land(square, jump)
  local known, mark = self.landed[square], self.marks and self.marks[square]
  if known and (known.to or not jump) or known == jump then return end
  self.landed[square], self.legend.landings = jump, self.legend.landings + 1
  if not mark then return end
  local lesson, kind = self.lessons[square], jump and jump.kind or "none"
  lesson.landings[kind] = (lesson.landings[kind] or 0) + 1
  local is_steady = not next(lesson.landings, (next(lesson.landings)))
  lesson.meaning = is_steady and lesson.landings[kind] >= (mark == "" and BELIEVED_BLANK or BELIEVED) and kind or nil
  if not (jump and jump.to and self.marks[jump.to]) then return end
  lesson.numbered = lesson.numbered and tonumber(mark:match("(%d+)%D*$")) == jump.to and lesson.numbered + 1
  local form = form_of(self.marks[jump.to])
  lesson.partner = lesson.partner or self:partner(square, form) == jump.to and form or nil
  local partner = lesson.partner and self:partner(square, lesson.partner)
  if partner then lesson.paired = lesson.paired and partner == jump.to and lesson.paired + 1 end
end

---Takes in the moves that a game on this board has had since the last call.
---@param record Record
---@param account fun(move: Move): Account?
---@param is_final? boolean Otherwise a sentence may still follow the last move.
function Board:hear(record, account, is_final)
  for index = (self.heard[record] or 0) + 1, #record.moves do
    local move = record.moves[index]
    if index == #record.moves and not is_final and not move.sentences[1] then break end
    local told, roll = account(move), move.total or move.push and move.push.total
    self.heard[record] = index
    for _, jump in ipairs(told and told.jumps or {}) do
      self:land(jump.from, jump)
    end
    if next(move.asides) and not move.sentences[1] and move.from then
      self.doubted[move.from + (moves.length(move) or 0)], self.known = true, nil
    end
    -- A piece that bounces back need not take a jump.
    local is_plain = told and told.landing and not move.sentences[1] and not told.mistake and move.told
    local is_direct = move.from and (move.from < move.last - 11 or roll and move.from + roll == move.to)
    if is_plain and is_direct and moves.reaches(move, move.to, { range = true, misstep = true }) then
      self:land(move.to, false)
    end
  end
end

---@private
---@param square integer
---@param kind Kind
---@return Jump
function Board:drawn(square, kind)
  local mark, lesson = self.marks[square], self.lessons[square]
  local to = (lesson.numbered or 0) > BELIEVED and tonumber(mark:match("(%d+)%D*$"))
    or (lesson.paired or 0) >= BELIEVED and self:partner(square, lesson.partner)
  return { kind = kind, from = square, to = to or nil, at = self.game.record.board.at, is_drawn = true }
end

---@return Known known It is kept until more is learnt, so it must not be changed.
function Board:layout()
  if self.known and self.known_at == self.legend.landings then return self.known end
  local known = { jumps = {}, leads = {}, open = {}, unseen = 0, covered = {}, count = { snake = 0, ladder = 0 } }
  local unreached, landed, lessons = (self.game.record.reading.start or 1) + 1, self.landed, self.lessons
  local blank = self.legend.lessons[""]
  for square = 1, self.size * self.size do
    local jump, lesson = landed[square], lessons[square]
    if jump == nil and not (lesson and lesson == blank and lesson.meaning == "none") then
      local meaning = lesson and (square > 1 or lesson.meaning == "none") and lesson.meaning
      jump = meaning and meaning ~= "none" and self:drawn(square, meaning --[[@as Kind]]) or false
      if square > unreached then
        known.open[square] = not self.doubted[square] and (not meaning or jump and not jump.to) or nil
        known.covered[square], known.unseen = meaning and true or nil, known.unseen + (meaning and 0 or 1)
      else
        known.below = known.below or not meaning
      end
    elseif jump == false and self.doubted[square] and lesson and lesson ~= blank and not lesson.meaning then
      known.unseen = known.unseen + 1
    end
    if jump then
      known.jumps[#known.jumps + 1], known.leads[square] = jump, jump.to
      known.count[jump.kind] = known.count[jump.kind] + 1
    end
  end
  self.known, self.known_at = known, self.legend.landings
  return known
end

---What two boards have in common.
---@param other Board
---@return string|false|nil same False if nothing, and nil if too little is known.
function Board:repeats(other)
  local own, theirs, same, differs = self:layout(), other:layout(), {}, false
  for _, kind in ipairs({ "snake", "ladder" }) do
    local common, is_apart = 0, false
    for _, jump in ipairs(list.filter(own.jumps, function(jump) return jump.kind == kind end)) do
      local twin = list.find(theirs.jumps, function(one) return one.from == jump.from and one.kind == kind end)
      local is_twin = twin and (twin.to or jump.to) == (jump.to or twin.to)
      common, is_apart = common + (is_twin and 1 or 0), is_apart or not is_twin and not theirs.open[jump.from]
    end
    same[#same + 1], differs = common >= 3 and not is_apart and kind .. "s" or nil, differs or is_apart
  end
  local marks = self.marks and other.marks and list.count(self.marks, function(mark) return mark ~= "" end) > 5
  if marks and not differs and table.concat(self.marks, " ", 13) == table.concat(other.marks, " ", 13) then
    return #own.jumps > 2 and "snakes and ladders" or nil
  end
  if same[1] then return table.concat(same, " and ") end
  if differs then return false end
end

return Board

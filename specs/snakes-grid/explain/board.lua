-- What is known of a board's snakes and ladders. Landing on squares shows what a program's marks mean, and
-- from then on a mark that has never misled is taken at its word.
local cell = require("read.cell")
local list = require("referee.list")
local moves = require("explain.moves")
local text = require("referee.text")

---What the marks of one form, such as `S#`, have turned out to mean.
---@class Lesson
---@field landings table<string, integer> How often a snake, a ladder or "none" started on one.
---@field numbered integer|false How often its number was where the jump led. False once it was not.
---@field paired integer|false The same for the mark of the form `partner` with the same label.
---@field partner? string

---@alias Legend table<string, Lesson>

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
---@field private squares table<string, integer[]> By their marks.
---@field private legend Legend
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
  local self = setmetatable({ size = game.record.size, game = game, landed = {}, legend = legend, heard = {} }, Board)
  self:read_marks()
  return self
end

---Is called again after play, when the pieces have left the squares that they hid.
function Board:read_marks()
  local record = self.game.record
  if not record.board then return end
  if record.looks[1] then record:pieces(record.looks[#record.looks].drawing) end
  self.marks = list.map(record.bare, function(bare, square) return cell.mark(bare, square) end)
  self.squares = list.grouped(list.range(1, #self.marks), function(square) return self.marks[square] end)
end

---@private
---@param mark string
---@return Lesson
function Board:lesson(mark)
  local form = form_of(mark)
  self.legend[form] = self.legend[form] or { landings = {}, numbered = 0, paired = 0 }
  return self.legend[form]
end

---@param square integer
---@return Kind|"none"|nil
function Board:meaning(square)
  local mark = self.marks and self.marks[square]
  local landings = mark and self:lesson(mark).landings or {}
  local kind, times = next(landings)
  return kind and not next(landings, kind) and times >= (mark == "" and BELIEVED_BLANK or BELIEVED) and kind or nil
end

---The one square with this form of mark and the same label, if the mark itself is unique too.
---@private
---@param square integer
---@param form string
---@return integer?
function Board:partner(square, form)
  local own = self.marks[square]
  local wanted = form:gsub("#", own:match("%d+") or "#")
  local found = wanted ~= own and self.squares[wanted] or {}
  return #found == 1 and #self.squares[own] == 1 and found[1] or nil
end

---@private
---@param square integer
---@param jump Jump|false
function Board:land(square, jump)
  local known, mark = self.landed[square], self.marks and self.marks[square]
  if known and (known.to or not jump) or known == jump then return end
  self.landed[square] = jump
  if not mark then return end
  local lesson, kind = self:lesson(mark), jump and jump.kind or "none"
  lesson.landings[kind] = (lesson.landings[kind] or 0) + 1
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
  local mark, lesson = self.marks[square], self:lesson(self.marks[square])
  local to = (lesson.numbered or 0) > BELIEVED and tonumber(mark:match("(%d+)%D*$"))
    or (lesson.paired or 0) >= BELIEVED and self:partner(square, lesson.partner)
  return { kind = kind, from = square, to = to or nil, at = self.game.record.board.at, is_drawn = true }
end

---@return Known
function Board:layout()
  local layout = { jumps = {}, leads = {}, open = {}, unseen = 0, covered = {}, count = { snake = 0, ladder = 0 } }
  local unreached = (self.game.record.reading.start or 1) + 1
  for square = 1, self.size * self.size do
    local jump = self.landed[square]
    local meaning = jump == nil and self:meaning(square)
    if (meaning == "snake" or meaning == "ladder") and square > 1 then
      jump = self:drawn(square, meaning --[[@as Kind]])
    end
    if jump then
      layout.jumps[#layout.jumps + 1], layout.leads[square] = jump, jump.to
      layout.count[jump.kind] = layout.count[jump.kind] + 1
    end
    local is_unseen = meaning == nil or square == 1 and meaning ~= "none" and meaning ~= false
    layout.open[square] = square > unreached and (is_unseen or jump and jump.is_drawn and not jump.to) or nil
    layout.covered[square] = square > unreached and meaning and self.marks[square] ~= "" or nil
    layout.unseen = layout.unseen + (is_unseen and square > unreached and 1 or 0)
    layout.below = layout.below or is_unseen and square <= unreached
  end
  return layout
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

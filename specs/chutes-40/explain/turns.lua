-- Holds each turn against the rules, and finds the fewest mistakes that explain the wrong ones. A chute with a wrong
-- end also meets the wrong pieces and goes wrong backwards, and all that is one mistake.
local assignment = require("assignment")
local explain = require("referee.explain")
local list = require("referee.list")
local screens = require("read.screen")
local strides = require("explain.strides")
local text = require("referee.text")
local words = require("judge.words")

local explained = {}

---@class Turn
---@field rule? Outcome What should have happened, at the program's own stride.
---@field right? boolean Whether it did. Nil where that cannot be told.
---@field part string The part that it is evidence for or against.
---@field message string[] What was said, without the lines that ordinary moves print too.
---@field early boolean Only ordinary moves came before it, so no recap can repeat a message.

---@class Record
---@field turns Turn[] Those that are known to be right or wrong.
---@field strides Strides
---@field miscounted Turn[] Moves that show a wrong stride.
---@field charged Turn[] The wrong turns that no simpler mistake explains.
---@field bumps table<string, boolean> The shapes of a collision's lines: true for those that name the other piece.
---@field understood boolean

local MOST_MISTAKES = 24

---@param turn Turn
---@param rule Outcome
---@return boolean?
local function is_right(turn, rule)
  local ends_rightly = (turn.ended == true) == (rule.kind == "win")
  local is_moved = turn.refused or turn.shoved and rule.kind == "collision"
  if turn.to == rule.to and ends_rightly and not is_moved then return true end
  local is_refuted = turn.refuted and (rule.jump or rule.kind ~= "move")
  if turn.sure and (turn.to or not ends_rightly or is_refuted) then return false end
  return nil
end

---@param turn Turn
---@return string
local function part_tested(turn)
  local rule, direction = turn.rule, strides.direction(turn.from, turn.roll) ---@cast rule Outcome
  if rule.kind == "collision" then return rule.jump and "collision.after-jump" or "collision.turn" end
  if rule.kind ~= "move" then return "finish." .. rule.kind end
  return rule.jump and (direction == "backward" and "jumps.backwards" or rule.jump.part) or "moves." .. direction
end

---Tells messages from what a program says in any turn, by comparing with the moves that need none.
---@param turns Turn[]
---@return table<string, boolean> bumps
local function read_messages(turns)
  local chatter, bumps = {}, {}
  for _, turn in ipairs(turns) do
    local is_quiet = turn.early and turn.right and turn.rule.kind == "move" and not assignment.SYMBOL_AT[turn.rule.to]
    for _, line in ipairs(is_quiet and turn.after.said or {}) do
      chatter[text.shape(line)] = true
    end
  end
  for _, turn in ipairs(turns) do
    local blocker = not turn.rule.jump and turn.rule.blocker
    turn.message = list.filter(turn.after.said, function(line) return not chatter[text.shape(line)] end)
    for _, line in ipairs(blocker and turn.early and turn.message or {}) do
      bumps[text.shape(line)] = bumps[text.shape(line)] ~= false and words.has({ line }, blocker)
    end
  end
  return bumps
end

---Whether a square sends every piece that lands on it to one other place.
---@param turn Turn
---@param turns Turn[]
---@return boolean
local function leaps(turn, turns)
  return turn.to ~= turn.from
    and not list.find(
      turns,
      function(other)
        return other.rule.landing == turn.rule.landing
          and other.rule.kind == "move"
          and other.roll * turn.roll > 0
          and other.to ~= turn.to
          and other.to ~= other.from
      end
    )
end

---A move may go wrong through a rule that should not have come into it.
---@param turn Turn
---@param record Record
---@return string
local function part_broken(turn, record)
  if turn.rule.kind ~= "move" then return turn.part end
  local stayed, is_ordinary = turn.to == turn.from, not turn.rule.jump
  if stayed and list.find(turn.message, function(line) return record.bumps[text.shape(line)] end) then
    return "collision.turn"
  elseif stayed and screens.OVERSHOOT:among(turn.message) then
    return "finish.overshoot"
  elseif is_ordinary and turn.ended then
    return turn.roll > 0 and "finish.win" or turn.part
  end
  local is_jump = turn.roll > 0 or #turn.message > 0 or assignment.SYMBOL_AT[turn.rule.landing]
  return is_ordinary and is_jump and leaps(turn, record.turns) and "jumps.starts-only" or turn.part
end

---The mistake that a wrong turn shows, and then the simpler ones that would spoil it too.
---@param turn Turn
---@return string[]
local function suspects(turn)
  local move = strides.kind(turn) .. (turn.from == assignment.OFF_BOARD and "" or math.max(turn.roll, 0))
  local square, jump = "square " .. turn.rule.landing, turn.rule.jump
  local own = turn.part:find("^moves") and move or turn.part == "jumps.starts-only" and square or turn.part
  local simpler = { move, square, jump and jump.part }
  if turn.part == "collision.after-jump" then simpler[#simpler + 1] = "collision.turn" end
  if turn.roll < 0 and jump then simpler[#simpler + 1] = "jumps.backwards" end
  return list.joined({ own, turn.ended and "finish.win" or nil }, simpler)
end

---@param games Game[]
---@return Record
function explained.record(games)
  local record = { turns = {} }
  record.strides, record.miscounted = strides.measure(list.flat(games, function(game) return game.turns end))
  for _, game in ipairs(games) do
    local early = true
    game.habits.strides = record.strides
    if next(record.strides) and game.turns[1] then game:reread() end
    for _, turn in ipairs(game.turns) do
      local rule = strides.outcome(turn, record.strides)
      turn.rule, turn.right, turn.early = rule, nil, early
      if rule and record.strides[strides.kind(turn)] ~= false then
        turn.right, turn.part = is_right(turn, rule), part_tested(turn)
      end
      record.turns[#record.turns + 1] = turn.right ~= nil and turn or nil
      early = early and rule ~= nil and rule.kind == "move" and not rule.jump
    end
  end
  record.bumps = read_messages(record.turns)

  local wrong, blame = list.filter(record.turns, function(turn) return not turn.right end), {}
  for _, turn in ipairs(wrong) do
    turn.part = part_broken(turn, record)
    blame[turn] = suspects(turn)
  end
  local mistakes = list.distinct(list.map(wrong, function(turn) return blame[turn][1] end))
  local found = explain.fewest(wrong, mistakes, function(turn, made)
    return list.find(blame[turn], function(mistake) return made[mistake] end)
  end, { most = MOST_MISTAKES })
  record.charged = list.filter(wrong, function(turn) return found.made[blame[turn][1]] end)
  local forward = record.strides["typed forward"] == false
    or record.strides["rolled forward"] == false
      and not list.find(record.turns, function(turn) return turn.prompt end)
  record.understood = not forward and (#wrong == 0 or found.understood)
  return record
end

---Says how each line of a game was read.
---@param game Game
function explained.trace(game)
  for _, turn in ipairs(game.turns) do
    local after, verdict = turn.after, turn.right and "right" or turn.right == false and "wrong" or "not judged"
    for index, line in ipairs(after.lines) do
      local meaning = after.board
          and index == after.board.first
          and ("%s; %s: %s"):format(words.roll(turn), words.result(turn), verdict)
        or not list.has(after.said, line) and "a row of the board"
        or index == after.header and "the turn of " .. (after.piece or after.label)
        or list.has(turn.message or {}, line) and "a message"
        or "said in any turn"
      trace(after.mark, line, meaning)
    end
  end
end

return explained

-- Holds each turn against the program's own game, and finds the fewest mistakes that explain the wrong ones. A program
-- that never looks for other pieces does not look after a jump either, and that is one mistake.
local assignment = require("assignment")
local explain = require("referee.explain")
local list = require("referee.list")
local model = require("explain.model")
local say = require("judge.say")
local screens = require("read.screen")
local text = require("referee.text")

local explained = {}

---@class Turn
---@field rule? Outcome What should have happened, in the program's own game.
---@field right? boolean Whether it did. Nil where that cannot be told.
---@field part string The part that it is evidence for or against.
---@field message string[] What was said, without the lines that ordinary moves print too.
---@field early boolean Only ordinary moves came before it, so no recap can repeat a message.

---@class Record
---@field turns Turn[] Those that are known to be right or wrong.
---@field model Model
---@field charged Witness[] The wrong turns that no simpler mistake explains.
---@field bumps table<string, boolean> The shapes of a collision's lines: true for those that name the other piece.
---@field understood boolean

-- Jumps that all work both ways make 12. More than this is a board that was misread.
local MOST_JUMPS, MOST_MISTAKES = 14, 12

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
---@param rule Outcome
---@return string
local function part_tested(turn, rule)
  if rule.kind == "collision" then return rule.jump and "collision.after-jump" or "collision.turn" end
  if rule.kind ~= "move" then return "finish." .. rule.kind end
  return rule.jump and (turn.roll < 0 and "jumps.backwards" or rule.jump.part) or "moves." .. model.direction(turn)
end

---@param rule? Outcome
---@return boolean?
local function is_ordinary(rule)
  return rule and rule.kind == "move" and not rule.jump and not assignment.JUMP_AT[rule.landing]
end

---Tells messages from what a program says in any turn, by comparing with the moves that need none.
---@param turns Turn[]
---@return table<string, boolean> bumps
local function read_messages(turns)
  local chatter, bumps = {}, {}
  for _, turn in ipairs(turns) do
    local is_quiet = turn.early and turn.right and is_ordinary(turn.rule) and not assignment.SYMBOL_AT[turn.to]
    for _, line in ipairs(is_quiet and turn.after.said or {}) do
      chatter[text.shape(line)] = true
    end
  end
  for _, turn in ipairs(turns) do
    local blocker = not turn.rule.jump and turn.rule.blocker or ""
    turn.message = list.filter(turn.after.said, function(line) return not chatter[text.shape(line)] end)
    for _, line in ipairs(blocker ~= "" and turn.early and turn.message or {}) do
      bumps[text.shape(line)] = bumps[text.shape(line)] ~= false and text.has_word(line, blocker)
    end
  end
  return bumps
end

---A move may go wrong through a rule that should not have come into it.
---@param turn Turn
---@param bumps table<string, boolean>
---@return string
local function part_broken(turn, bumps)
  local stayed = turn.to == turn.from
  if turn.rule.kind ~= "move" then return turn.part end
  if stayed and list.find(turn.message, function(line) return bumps[text.shape(line)] end) then
    return "collision.turn"
  end
  if stayed and screens.OVERSHOOT:among(turn.message) then return "finish.overshoot" end
  if turn.rule.jump or turn.roll < 0 and not assignment.SYMBOL_AT[turn.rule.landing] then return turn.part end
  return turn.ended and turn.roll > 0 and "finish.win"
    or turn.roll < 0 and not stayed and "jumps.backwards"
    or turn.part
end

---The mistake that a wrong turn shows, and then the simpler ones that would spoil it too.
---@param turn Turn
---@return string[]
local function suspects(turn)
  local move, jump = model.kind(turn) .. (turn.from >= 0 and math.max(turn.roll, 0) or ""), turn.rule.jump
  return list.joined(
    { turn.part:find("^moves") and move or turn.part, move, jump and jump.part },
    { turn.ended and "finish.win" or nil },
    { turn.part == "collision.after-jump" and "collision.turn" or nil },
    { turn.roll < 0 and jump and "jumps.backwards" or nil }
  )
end

---It leaves what it has learnt in the games' habits, for later games to steer by.
---@param games Game[]
---@return Record
function explained.record(games)
  local known, charged = model.measure(list.flat(games, function(game) return game.turns end))
  local turns, blame = {}, {}
  for _, game in ipairs(games) do
    local early = true
    game.habits.model = known
    if game.turns[1] and game.pieces.model ~= known then game:reread() end
    for _, turn in ipairs(game.turns) do
      local rule = model.outcome(turn, known)
      turn.rule, turn.right, turn.early, early = rule, nil, early, early and is_ordinary(rule) or false
      if rule and known.strides[model.kind(turn)] ~= false then
        turn.right, turn.part = is_right(turn, rule), part_tested(turn, rule)
      end
      turns[#turns + 1] = turn.right ~= nil and turn or nil
    end
  end
  local bumps, wrong = read_messages(turns), list.filter(turns, function(turn) return not turn.right end)
  for _, turn in ipairs(wrong) do
    turn.part = part_broken(turn, bumps)
    blame[turn] = suspects(turn)
  end
  local mistakes = list.distinct(list.map(wrong, function(turn) return blame[turn][1] end))
  local found = explain.fewest(wrong, mistakes, function(turn, made)
    return list.find(blame[turn], function(mistake) return made[mistake] end)
  end, { most = MOST_MISTAKES })
  for _, turn in ipairs(wrong) do
    charged[#charged + 1] = found.made[blame[turn][1]] and { part = turn.part, turn = turn, rule = turn.rule } or nil
  end
  -- Wrong moves of one kind are the program's fault only if those of the other kind could be read.
  local is_followed = known.strides["typed forward"] ~= false and known.strides["rolled forward"] ~= false
    or list.find(turns, function(turn) return turn.right and turn.part == "moves.forward" end) ~= nil
  local understood = is_followed and #list.keys(known.jumps) <= MOST_JUMPS and (#wrong == 0 or found.understood)
  return { turns = turns, model = known, charged = charged, bumps = bumps, understood = understood }
end

---Says how each line of a game was read.
---@param game Game
function explained.trace(game)
  for _, turn in ipairs(game.turns) do
    local after, verdict = turn.after, turn.right and "right" or turn.right == false and "wrong" or "not judged"
    local move = ("%s; %s: %s"):format(say.roll(turn), say.result(turn), verdict)
    for index, line in ipairs(after.lines) do
      local meaning = not list.has(after.said, line) and "a row of the board"
        or index == after.header and "the turn of " .. (after.piece or after.label)
        or list.has(turn.message or {}, line) and "a message"
      trace(after.mark, line, index == (after.board or {}).first and move or meaning or "said in any turn")
    end
  end
end

return explained

-- `jump-messages`: every chute and ladder prints a message, picked from at least two of each kind.

local assignment = require("assignment")
local blame = require("judge.blame")
local text = require("read.text")
local verdicts = require("judge.verdicts")
local words = require("judge.words")

local M = {}

M.PARTS = { "chute", "ladder", "chute-variety", "ladder-variety" }

local KINDS = { "chute", "ladder" }
local OTHER_KIND = { chute = "ladder", ladder = "chute" }
--- A second message that comes one time in ten is missed in this many tries less than once in a million
--- checks: 0.9^135.
local ENOUGH_REPEATS = 135

--- Whether the program took the piece along the jump that it landed on, or said that it did.
---@param turn Turn
---@return boolean
local function jumped(turn)
  local rule = turn.rule
  if not (rule and rule.jump and rule.kind == "move") then
    return false
  end
  return turn.right or turn.fault == "jump" and (#turn.message > 0 or turn.to ~= rule.landing and turn.to ~= turn.from)
end

---@class Variety
---@field varies boolean the same piece got two messages for the same move
---@field repeats integer how often a move was made again
---@field texts table<string, boolean>
---@field first Turn? with `again`, the earliest move that was made twice in one game
---@field again Turn?

--- A message may name the piece and its squares, so only turns that agree in those are compared.
---@param turns Turn[]
---@param kind string
---@return Variety
local function variety(turns, kind)
  local found, earlier = { varies = false, repeats = 0, texts = {} }, {}
  for _, turn in ipairs(turns) do
    if jumped(turn) and turn.rule.jump.kind == kind and #turn.message > 0 then
      local move, message = ("%s %d %d"):format(turn.piece, turn.from, turn.roll), table.concat(turn.message, "\n")
      local before = earlier[move]
      if before then
        found.repeats = found.repeats + 1
        found.varies = found.varies or message ~= table.concat(before.message, "\n")
        if not found.again or before.game == turn.game and found.first.game ~= found.again.game then
          found.first, found.again = before, turn
        end
      end
      earlier[move], found.texts[message] = turn, true
    end
  end
  return found
end

--- How many different messages there are for chutes and ladders together.
---@param chutes Variety
---@param ladders Variety
---@return integer
local function count_texts(chutes, ladders)
  local count = 0
  for _ in pairs(chutes.texts) do
    count = count + 1
  end
  for message in pairs(ladders.texts) do
    count = count + (chutes.texts[message] and 0 or 1)
  end
  return count
end

--- Whether more jumps could still show a message that has not been seen.
---@param turns Turn[]
---@return boolean
function M.wants_more(turns)
  local chutes, ladders = variety(turns, "chute"), variety(turns, "ladder")
  local function lacking(found)
    return next(found.texts) ~= nil and not found.varies
  end
  return lacking(chutes) or lacking(ladders) or chutes.varies and ladders.varies and count_texts(chutes, ladders) < 4
end

---@param turns Turn[]
local function judge_variety(turns)
  local found = { chute = variety(turns, "chute"), ladder = variety(turns, "ladder") }
  for _, kind in ipairs(KINDS) do
    local part, seen = ("jump-messages.%s-variety"):format(kind), found[kind]
    if seen.varies then
      verdicts.pass(part)
    elseif seen.repeats >= ENOUGH_REPEATS and not verdicts.failed("jump-messages." .. kind) then
      local message = "The same player took the same %s again %d times, and its message never changed. "
        .. "Pick at random from at least two messages for a %s."
      verdicts.fail(part, seen.again.after, message:format(kind, seen.repeats, kind), { earlier = seen.first.after })
    end
  end
  local chutes, ladders = found.chute, found.ladder
  local count = count_texts(chutes, ladders)
  if chutes.varies and ladders.varies and count < 4 and math.min(chutes.repeats, ladders.repeats) >= ENOUGH_REPEATS then
    local message = "Chutes and ladders share their messages, and have %d between them. Each needs two of its own."
    verdicts.fail(
      "jump-messages.ladder-variety",
      ladders.again.after,
      message:format(count),
      { earlier = chutes.first.after }
    )
  end
end

--- Fails a jump that is taken for the other kind: it has two messages or more, all of them the other kind's,
--- and its two fellows have none of those.
---@param turns Turn[]
---@param jump Jump
local function judge_kind(turns, jump)
  local own, fellows, other_kind, first = {}, {}, {}, nil
  for _, turn in ipairs(turns) do
    local taken = jumped(turn) and #turn.message > 0 and turn.rule.jump
    if taken then
      local group = taken == jump and own or taken.kind == jump.kind and fellows or other_kind
      group[text.shape(table.concat(turn.message, "\n"))] = true
      first = first or taken == jump and turn or nil
    end
  end
  local mistaken = next(fellows) ~= nil and next(own, (next(own))) ~= nil
  for message in pairs(own) do
    mistaken = mistaken and other_kind[message]
  end
  for message in pairs(fellows) do
    mistaken = mistaken and not other_kind[message]
  end
  if mistaken then
    local message = "%s, landing on the %s %s, but got the message of a %s."
    message = message:format(words.roll(first), jump.kind, jump.symbol, OTHER_KIND[jump.kind])
    verdicts.fail("jump-messages." .. jump.kind, first.after, message, { kind = "other kind" })
  end
end

--- Any text will do for a message, so messages that always name the other kind get a note and cost nothing.
---@param turns Turn[]
local function note_swapped(turns)
  local first
  for _, turn in ipairs(turns) do
    if jumped(turn) then
      local kind = turn.rule.jump.kind
      if text.has_word(turn.message, kind) or not text.has_word(turn.message, OTHER_KIND[kind]) then
        return
      end
      first = first or turn
    end
  end
  if first then
    local message = "Every chute speaks of a ladder, and every ladder of a chute. Are the two mixed up?"
    note("jump-messages", message, { at = first.after.mark })
  end
end

--- The end of a chute or ladder is an ordinary square, and prints nothing.
---@param turns Turn[]
local function judge_ends(turns)
  local jump_shapes = blame.shapes(turns, jumped)
  for _, turn in ipairs(turns) do
    local on_an_end = turn.right and turn.rule.kind == "move" and not turn.rule.jump and assignment.SYMBOL_AT[turn.to]
    if on_an_end and #blame.without(turn.message, jump_shapes) < #turn.message then
      local message =
        "%s, landing on %s, and got the message of a chute or ladder. None starts there: it is the end of one."
      verdicts.fail(
        "jumps.starts-only",
        turn.after,
        message:format(words.roll(turn), words.square(turn.to)),
        { kind = "message" }
      )
    end
  end
end

---@param blamed Blame
function M.judge(blamed)
  for _, turn in ipairs(blamed.turns) do
    local blocked = turn.right and turn.rule.jump and turn.rule.kind == "blocked"
    if blocked or jumped(turn) then
      local jump = turn.rule.jump
      if #(blocked and blame.without(turn.message, blamed.bumps) or turn.message) > 0 then
        verdicts.pass("jump-messages." .. jump.kind)
      else
        local message = "%s, landing on the %s %s, but no message of a %s was printed. Say what happened every time%s."
        local even = blocked and ", also when another piece is at its end" or ""
        verdicts.fail(
          "jump-messages." .. jump.kind,
          turn.after,
          message:format(words.roll(turn), jump.kind, jump.symbol, jump.kind, even)
        )
      end
    end
  end
  judge_variety(blamed.turns)
  for _, jump in ipairs(assignment.JUMPS) do
    judge_kind(blamed.turns, jump)
  end
  note_swapped(blamed.turns)
  judge_ends(blamed.turns)
end

return M

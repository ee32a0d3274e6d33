-- `jump-messages`: every chute and ladder prints a message, picked from at least two of each kind.
local assignment = require("assignment")
local list = require("referee.list")
local say = require("judge.say")
local stats = require("referee.stats")
local text = require("referee.text")

local messages = {}

local OTHER = { chute = "ladder", ladder = "chute" }
-- A second message that comes one time in ten is missed in so many tries once in a million checks.
local ENOUGH_REPEATS = stats.tries_to_meet(0.1, 1e-6)
-- Longer and longer searches for it.
messages.LAPS = { 4, 24, ENOUGH_REPEATS }

---@param turn Turn
---@return Jump
local function jump_of(turn) return turn.rule.jump or assignment.JUMP_AT[turn.rule.landing] end

---@param turn Turn
---@return string?
local function said(turn) return turn.message[1] and table.concat(turn.message, "\n") end

---The turns in which the program took one of the handout's jumps, or spoke of one of its own.
---@param record Record
---@param kind? string
---@return Turn[]
function messages.jumps_in(record, kind)
  return list.filter(record.turns, function(turn)
    local jump = turn.rule.kind == "move" and jump_of(turn)
    if not jump or jump.kind ~= (kind or jump.kind) then return false end
    return turn.right and turn.rule.jump and assignment.JUMP_AT[jump.start] or turn.message[1] and turn.to ~= turn.from
  end)
end

---A message may name the piece and its squares, so only turns that agree in those are compared.
---@param turns Turn[]
---@return boolean varies
---@return Turn[] repeats
local function variety(turns)
  local earlier, varies = {}, false
  local repeats = list.filter(list.filter(turns, said), function(turn)
    local move = ("%s %d %d"):format(turn.piece, turn.from, turn.roll)
    local before = earlier[move]
    earlier[move], varies = said(turn), varies or before ~= nil and before ~= said(turn)
    return before
  end)
  return varies, repeats
end

---Whether more jumps could still show a message that has not been seen.
---@param record Record
---@return boolean
function messages.wants_more(record)
  local chutes, ladders = messages.jumps_in(record, "chute"), messages.jumps_in(record, "ladder")
  local chutes_vary, ladders_vary = variety(chutes), variety(ladders)
  if chutes_vary and ladders_vary then return #list.distinct(list.map(list.joined(chutes, ladders), said)) < 4 end
  return not chutes_vary and list.find(chutes, said) ~= nil or not ladders_vary and list.find(ladders, said) ~= nil
end

---@param record Record
local function judge_variety(record)
  local fewest, last = math.huge, nil
  for _, kind in ipairs({ "chute", "ladder" }) do
    local varies, repeats = variety(messages.jumps_in(record, kind))
    fewest, last = math.min(fewest, varies and #repeats or 0), repeats[1]
    if varies or #repeats >= ENOUGH_REPEATS then
      local message = "A player took the same %s %d more times, and its message never changed. Pick one at random."
      say.check(varies, ("jump-messages.%s-variety"):format(kind), last.after, message, kind, #repeats)
    end
  end
  local count = #list.distinct(list.map(messages.jumps_in(record), said))
  if last and count < 4 and fewest >= ENOUGH_REPEATS then
    local message = "Chutes and ladders share their messages, and have %d between them. Each needs two of its own."
    say.fail("jump-messages.ladder-variety", last.after, message, count)
  end
end

---Fails a jump that has two messages or more, all of them the other kind's, while its fellows have none of those.
---@param told Turn[]
---@param jump Jump
local function judge_kind(told, jump)
  local shape = function(turn) return text.shape(said(turn) or "") end
  local by = list.grouped(told, function(turn) return turn.rule.jump == jump and "own" or jump_of(turn).kind end)
  local own, fellows, others = by.own or {}, by[jump.kind], list.set(list.map(by[OTHER[jump.kind]] or {}, shape))
  local is_borrowed = function(turn) return others[shape(turn)] end
  if
    #list.distinct(own, shape) > 1
    and list.all(own, is_borrowed)
    and fellows
    and not list.find(fellows, is_borrowed)
  then
    local message = "%s, landing on the %s %s, but got the message of a %s."
    say.fail(
      "jump-messages." .. jump.kind,
      own[1].after,
      message,
      say.roll(own[1]),
      jump.kind,
      jump.symbol,
      OTHER[jump.kind]
    )
  end
end

---The end of a jump is an ordinary square. A picture that only happens to be alike is not there every time.
---@param stops Turn[] The ordinary moves onto one end.
---@param shapes table<string, true> Those of the jumps' messages.
local function judge_end(stops, shapes)
  local is_told = list.all(stops, function(turn)
    return list.find(turn.message, function(line) return shapes[text.shape(line)] end)
  end)
  if #stops > 1 and is_told and list.find(stops, function(turn) return turn.early end) then
    local message = "%s, landing on %s, and got the message of a chute or ladder. None starts there: one ends there."
    say.fail("jumps.starts-only", stops[1].after, message, say.roll(stops[1]), say.square(stops[1].to))
  end
end

---@param record Record
function messages.judge(record)
  local taken = messages.jumps_in(record)
  local right = list.grouped(
    record.turns,
    function(turn) return turn.right and turn.part:find("^moves") and turn.to end
  )
  local stopped = list.filter(
    record.turns,
    function(turn) return turn.right and turn.part == "collision.after-jump" end
  )
  for _, turn in ipairs(list.joined(taken, stopped)) do
    local jump, blocker = jump_of(turn), turn.rule.blocker
    local is_told = list.find(
      turn.message,
      function(line) return not blocker or record.bumps[text.shape(line)] == nil end
    )
    local message = "%s, landing on a %s, but no message was printed for it. Say what happened every time%s."
    local even = blocker and ", also when another piece is at its end" or ""
    if is_told or assignment.JUMP_AT[jump.start] then
      say.check(is_told, "jump-messages." .. jump.kind, turn.after, message, say.roll(turn), jump.kind, even)
    end
  end
  judge_variety(record)
  local told = list.filter(taken, said)
  local shapes = list.set(list.flat(told, function(turn) return list.map(turn.message, text.shape) end))
  for _, jump in ipairs(assignment.JUMPS) do
    judge_kind(told, jump)
    judge_end(right[jump.finish] or {}, shapes)
  end
  -- Any text will do for a message, so this costs nothing.
  local is_swapped = list.all(told, function(turn)
    local message, kind = said(turn) or "", jump_of(turn).kind
    return text.has_word(message, OTHER[kind]) and not text.has_word(message, kind)
  end)
  local message = "Every chute speaks of a ladder, and every ladder of a chute. Are the two mixed up?"
  if told[1] and is_swapped then note("jump-messages", message, { at = told[1].after.mark }) end
end

return messages

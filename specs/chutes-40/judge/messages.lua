-- `jump-messages`: every chute and ladder prints a message, picked from at least two of each kind.
local assignment = require("assignment")
local list = require("referee.list")
local routes = require("play.routes")
local stats = require("referee.stats")
local text = require("referee.text")
local verdict = require("referee.verdict")
local words = require("judge.words")

local messages = {}

local OTHER = { chute = "ladder", ladder = "chute" }
-- A second message that comes one time in ten is missed in so many tries once in a million checks.
local ENOUGH_REPEATS = stats.tries_to_meet(0.1, 1e-6)
-- Longer and longer searches for it.
messages.LAPS = { 6, 24, ENOUGH_REPEATS }

---The turns in which the program took a piece along a jump, or said that it did.
---@param record Record
---@param kind? string
---@return Turn[]
local function jumps_in(record, kind)
  return list.filter(record.turns, function(turn)
    local rule = turn.rule ---@cast rule Outcome
    if not (rule.jump and rule.kind == "move" and rule.jump.kind == (kind or rule.jump.kind)) then return false end
    return turn.right
      or turn.part:find("^jumps") and (#turn.message > 0 or turn.to ~= rule.landing and turn.to ~= turn.from)
  end)
end

---@param turn Turn
---@return string?
local function said(turn) return turn.message[1] and table.concat(turn.message, "\n") end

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
  local chutes, ladders = jumps_in(record, "chute"), jumps_in(record, "ladder")
  local chutes_vary, ladders_vary = variety(chutes), variety(ladders)
  if chutes_vary and ladders_vary then return #list.distinct(list.map(jumps_in(record), said)) < 4 end
  return not chutes_vary and list.find(chutes, said) ~= nil or not ladders_vary and list.find(ladders, said) ~= nil
end

---A lap in which a takes a chute and b a ladder that work, and each walks back to its start.
---@param record Record
---@return Route
function messages.lap(record)
  if
    record.strides["typed backward"] ~= nil
    or not list.find(record.turns, function(turn) return turn.right and turn.roll < 0 and not turn.trusted end)
  then
    return routes.CIRCUIT
  end
  local function aims(kind)
    local taken = list.set(list.map(jumps_in(record, kind), function(turn) return turn.rule.jump end))
    local jump = list.find(assignment.JUMPS, function(jump) return taken[jump] end)
    return jump and { jump.start - 3, jump.start } or {}
  end
  return { a = aims("chute"), b = aims("ladder") }
end

---@param record Record
local function judge_variety(record)
  local fewest, last = math.huge, nil
  for _, kind in ipairs({ "chute", "ladder" }) do
    local part, varies, repeats = ("jump-messages.%s-variety"):format(kind), variety(jumps_in(record, kind))
    fewest, last = math.min(fewest, varies and #repeats or 0), repeats[1]
    if varies or #repeats >= ENOUGH_REPEATS then
      local message =
        "The same player took the same %s again %d times, and its message never changed. Pick one of two or more at random."
      verdict.check(varies, part, { at = last.after.mark }, message, kind, #repeats)
    end
  end
  local count = #list.distinct(list.map(jumps_in(record), said))
  if last and count < 4 and fewest >= ENOUGH_REPEATS then
    local message = "Chutes and ladders share their messages, and have %d between them. Each needs two of its own."
    verdict.fail("jump-messages.ladder-variety", message:format(count), { at = last.after.mark })
  end
end

---Fails a jump that has two messages or more, all of them the other kind's, while its fellows have none of those.
---@param record Record
---@param jump Jump
local function judge_kind(record, jump)
  local function shape(turn) return said(turn) and text.shape(said(turn) or "") end
  local others = list.set(list.map(jumps_in(record, OTHER[jump.kind]), shape))
  local own, fellows = {}, {}
  for _, turn in ipairs(list.filter(jumps_in(record, jump.kind), said)) do
    table.insert(turn.rule.jump == jump and own or fellows, turn)
  end
  local function is_borrowed(turn) return others[shape(turn)] end
  if
    #list.distinct(own, shape) > 1
    and list.all(own, is_borrowed)
    and fellows[1]
    and not list.find(fellows, is_borrowed)
  then
    local message = ("%s, landing on the %s %s, but got the message of a %s."):format(
      words.roll(own[1]),
      jump.kind,
      jump.symbol,
      OTHER[jump.kind]
    )
    verdict.fail("jump-messages." .. jump.kind, message, { at = own[1].after.mark, kind = "other kind" })
  end
end

---The end of a chute or ladder is an ordinary square. A picture that only happens to be alike is not there every time.
---@param record Record
---@param jump Jump
local function judge_end(record, jump)
  local shapes = list.set(list.flat(jumps_in(record), function(turn) return list.map(turn.message, text.shape) end))
  local stops = list.filter(
    record.turns,
    function(turn) return turn.right and turn.part:find("^moves") and turn.to == jump.finish end
  )
  local told = list.filter(stops, function(turn)
    return list.find(turn.message, function(line) return shapes[text.shape(line)] end)
  end)
  if #stops > 1 and #told == #stops and list.find(stops, function(turn) return turn.early end) then
    local message =
      "%s, landing on %s, and got the message of a chute or ladder. None starts there: it is the end of one."
    verdict.fail(
      "jumps.starts-only",
      message:format(words.roll(told[1]), words.square(jump.finish)),
      { at = told[1].after.mark }
    )
  end
end

---@param record Record
function messages.judge(record)
  local taken = jumps_in(record)
  local stopped = list.filter(
    record.turns,
    function(turn) return turn.right and turn.part == "collision.after-jump" end
  )
  for _, turn in ipairs(list.joined(taken, stopped)) do
    local jump = turn.rule.jump ---@cast jump Jump
    local is_told = list.find(
      turn.message,
      function(line) return not turn.rule.blocker or record.bumps[text.shape(line)] == nil end
    )
    local message = "%s, landing on the %s %s, but no message was printed for it. Say what happened every time%s."
    local even = turn.rule.blocker and ", also when another piece is at its end" or ""
    verdict.check(
      is_told,
      "jump-messages." .. jump.kind,
      { at = turn.after.mark },
      message,
      words.roll(turn),
      jump.kind,
      jump.symbol,
      even
    )
  end
  judge_variety(record)
  for _, jump in ipairs(assignment.JUMPS) do
    judge_kind(record, jump)
    judge_end(record, jump)
  end
  -- Any text will do for a message, so this costs nothing.
  local is_swapped = taken[1]
    and list.all(
      taken,
      function(turn)
        return words.has(turn.message, OTHER[turn.rule.jump.kind]) and not words.has(turn.message, turn.rule.jump.kind)
      end
    )
  local message = "Every chute speaks of a ladder, and every ladder of a chute. Are the two mixed up?"
  if is_swapped then note("jump-messages", message, { at = taken[1].after.mark }) end
end

return messages

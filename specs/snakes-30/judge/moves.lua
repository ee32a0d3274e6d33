-- `moves` and `jumps`: a turn starts where the last one ended, goes as far as the die says, and jumps 3 once.
local Mistakes = require("read.mistakes")
local handout = require("handout")
local list = require("referee.list")
local players = require("judge.players")
local rule = require("judge.rule")
local verdict = require("referee.verdict")

local moves = {}

local PARTS = { S = "jumps.snakes", L = "jumps.ladders" }
local CHARGES = {
  { "unmarked", "moves.sum", "If that was a snake or a ladder, the line must show S or L." },
  { "miscount", "moves.sum", "" },
  { "other-roll", "moves.sum", "The die that is shown must be the one that moves the player." },
  { "slip", "moves.sum", "" },
  { "floor", "jumps.floor", "A snake never leads below square 1." },
  { "chain", "jumps.once", "A turn has one jump, even if that ends on another snake or ladder." },
  { "S", PARTS.S, "A snake moves a player back 3." },
  { "L", PARTS.L, "A ladder moves a player forward 3." },
}

---@param turn Turn
---@return string
local function story(turn)
  local due = handout.destination(turn.landing, turn.kind)
  local message = "Player %d is on square %d, rolls %d and lands on a %s (%s), so the turn must end on %d. "
    .. "It ends on %d. "
  return message:format(turn.player, turn.from, turn.die, handout.names[turn.kind], turn.kind, due, turn.to)
end

---@param turn Turn
---@param takeovers table<Turn, true>
---@return string|false?
---@return Details?
local function wrong_start(turn, takeovers)
  local own, before = turn.own, turn.before
  if turn.unsure or not before or own and turn.from == own.to then return false end
  if not own then
    local message = "Player %d starts on square %d, where the other player stopped. Each needs a position of their own."
    return takeovers[turn] and message:format(turn.player, turn.from), { earlier = before.press.mark }
  end
  -- The last turn's line was wrong and is charged for that, or this turn is the other player's under a wrong number.
  if own.to >= handout.LAST or own.landing >= handout.LAST or own.to < handout.FIRST then return false end
  if turn.from == handout.destination(own.landing, own.kind) and not own.unprinted.to then return false end
  local other = before.before and before.before.to or handout.FIRST
  if verdict.failed("turn-order.alternate") and (turn.from == other or turn.from == before.to) then return false end
  local message = "Player %d's last turn ended on square %d, but this one starts on square %d. "
    .. "A turn must start where that player's last one ended."
  return message:format(turn.player, own.to, turn.from), { earlier = own.press.mark }
end

---@param turns Turn[] The moves.
---@param mistakes Mistakes
local function judge_jumps(turns, mistakes)
  local jumped = {}
  for _, turn in ipairs(turns) do
    local _, kind = mistakes:sighting(turn)
    kind = kind or turn.kind
    local is_stopped = turn.landing + handout.jumps[kind] < handout.FIRST
    local part = is_stopped and kind == "S" and "jumps.floor" or PARTS[kind] or "moves.sum"
    jumped[part] = jumped[part] or turn
  end
  for part, turn in pairs(jumped) do
    if mistakes.typed == "from" and (part == PARTS.S or part == PARTS.L) then
      local message = "The type shown, and the jump, are those of square %d, which the player leaves. They must be "
        .. "those of square %d, which the die leads to."
      verdict.fail(part, message:format(turn.from, turn.landing), { at = turn.press.mark })
    elseif part ~= "jumps.floor" or not verdict.failed(PARTS.S) then
      verdict.pass(part)
    end
  end
  if verdict.passed(PARTS.S) or verdict.passed(PARTS.L) then verdict.pass("jumps.once") end
  -- It takes a snake on square 2 or 3 to meet the edge of the board.
  if verdict.passed(PARTS.S) then rule.waive({ "jumps.floor" }) end
end

---@param games Game[]
---@param turns Turn[]
---@param mistakes Mistakes
function moves.judge(games, turns, mistakes)
  local layout, first = games[1].program.layout, turns[1]
  local later, takeovers = list.filter(turns, function(turn) return turn.index > 1 end), players.takeovers(turns)
  rule.hold("moves.start", later, function(turn) return wrong_start(turn, takeovers) end)
  if layout and layout.false_start then
    local message = "The field after the player must be the square where the turn starts. In the first turn that is 1."
    verdict.fail("moves.start", message, { at = first.press.mark, kind = "field" })
  end
  for _, charge in ipairs(CHARGES) do
    local name, part, advice = table.unpack(charge)
    -- Squares that are counted from 0 are a fault of the start.
    local witnesses = list.filter(
      mistakes.witnesses[name] or {},
      function(turn) return name ~= "floor" or turn.to ~= first.from end
    )
    rule.hold(part, witnesses, function(turn) return (story(turn) .. advice):gsub(" $", ""), { kind = name } end)
  end
  judge_jumps(Mistakes.moves_of(games), mistakes)
end

return moves

-- Task 3.3, "check the answers": an impossible answer is asked for again, or corrected.
local Program = require("play.program")
local guide = require("play.guide")
local list = require("referee.list")
local text = require("referee.text")
local verdict = require("referee.verdict")

local limits = {}

local PROBES = {
  { part = "input-limits.size", role = "size", value = 9, what = "the size of the board" },
  { part = "input-limits.players", role = "players", value = 0, what = "the number of players" },
  { part = "input-limits.negative", role = "snakes", value = -1, what = "the number of snakes" },
  { part = "input-limits.too-many", role = "snakes", value = 1000, what = "the number of snakes" },
}
local ADVICE = regex("(?i)recommend|suggest")
local MOVES = 9

---What is wrong with the game that began after an impossible answer was not asked for again.
---@param program Program
---@param game Game
---@param bad { role: Role, value: integer }
---@param asked Question
---@return string?
local function fault_of(program, game, bad, asked)
  local record, usual = game.record, program.games[1]
  local low, high = asked.low or 0, not ADVICE:test(asked.said) and asked.high or math.huge
  if bad.role == "size" then
    if not record.board then return usual.record.board and "the game began with no proper board" or nil end
    local is_offered = list.has({ 8, 10, 12 }, record.size)
      or record.size >= math.max(low, 4) and record.size <= (asked.high or 0)
    return not is_offered and ("the game began on a board of %dx%d"):format(record.size, record.size) or nil
  elseif bad.role == "players" then
    local is_few = #record.players < math.max(1, math.min(low, 2)) or #record.players < 2 and game.wish.bad.value < low
    return is_few
        and #usual.record.players > 1
        and ("the game began with %s"):format(text.counted(#record.players, "player"))
      or nil
  end
  -- A line that every game has reports the number as a fact. A line that only this game has objects to it.
  local shapes = list.set(list.map(usual.opening, function(said) return said.shape end))
  if list.find(game.opening, function(said) return shapes[said.shape] and list.has(said.numbers, bad.value) end) then
    if not list.find(usual.opening, function(said) return list.has(said.numbers, bad.value) end) then
      return ("the game went on with %d snakes"):format(bad.value)
    end
  end
  local known = record.board and program:board_of(game):layout()
  if known and known.count.snake > high then
    return ("the board had %d snakes, although the limit is %d"):format(known.count.snake, high)
  elseif
    known
    and low > 0
    and known.count.snake == 0
    and known.unseen <= 2
    and verdict.passed("jumps-shown.snakes")
  then
    return ("the game began with no snakes, although the least allowed is %d"):format(low)
  end
end

---@param program Program
---@param probe { part: string, role: Role, value: integer, what: string }
---@param given Given
local function try(program, probe, given)
  local asked, wish = given.step.asked, Program.wish(program.games[1].wish.size, 3, 3)
  local offers_it = probe.role == "size" and (asked.low or 99) <= probe.value and probe.value <= (asked.high or 0)
  wish.bad = { role = probe.role, value = offers_it and asked.high + 1 or probe.value, id = asked.id }
  -- A crash or a hang is charged to the part by the harness.
  local game <close> = program:open(wish, nil, probe.part)
  local seat = guide.seat(game.session)
  game:play(1)
  if not seat.bad then return end
  local is_refused = (seat.given[probe.role] or {}).step ~= seat.bad or game.ending == "exit" and not game.record.board
  if not is_refused then game:play(MOVES) end
  if game.session.stuck and not is_refused and not game.record.board then
    local message = "After an impossible answer, the next question could not be answered."
    return verdict.doubt(probe.part, message, { at = game.at, stuck = game.session.stuck.mark })
  end
  local fault = not is_refused and (game.ending or "exit") == "exit" and fault_of(program, game, wish.bad, asked)
  local message = "After the answer %s for %s, %s. Ask again, or correct the answer."
  verdict.check(not fault, probe.part, { at = game.at }, message, text.quoted(seat.bad.try.text), probe.what, fault)
end

---@param program Program
function limits.judge(program)
  local given = program.games[1].given
  for _, probe in ipairs(PROBES) do
    probe.role = probe.role == "snakes" and program.is_swapped and "ladders" or probe.role
    local own = given[probe.role]
    if own then
      try(program, probe, own)
    elseif not given.size and not given.snakes and not given.players then
      verdict.fail(
        probe.part,
        "The program asks for no size and no numbers, so it checks none.",
        { at = program.games[1].at }
      )
    else
      -- The handout has no question about the players, and a missing one about the board is charged where it belongs.
      verdict.skip(probe.part)
    end
  end
end

return limits

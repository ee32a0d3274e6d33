-- Tasks 1.2 and 2.1: three players take turns, and only a double six earns another.
local Aim = require("play.aim")
local list = require("referee.list")
local moves = require("explain.moves")
local text = require("referee.text")
local verdict = require("referee.verdict")

local turns = {}

local WITNESSES = 2

---Two moves that follow each other. Near the finish a lost turn may leave no trace, so those are left out.
---@alias Handover { move: Move, next: Move, is_six?: boolean, sixes: integer }

---@param program Program
---@param move Move
---@return boolean?
local function is_double_six(program, move)
  if move.faces then return move.faces[1] == 6 and move.faces[2] == 6 end
  local total = move.total or Aim.open_step(move, program.explanation.made)
  if not total or verdict.failed("two-dice.range") and total >= 10 then return nil end
  if total <= 12 then return total == 12 end
end

---@param program Program
---@param record Record
---@return Handover[]
local function handovers(program, record)
  local found, squares, sixes = {}, {}, 0
  for index = 1, #record.moves - 1 do
    local move, following = record.moves[index], record.moves[index + 1]
    local is_six = is_double_six(program, move)
    squares[move.who], sixes = move.to or move.last, is_six and sixes + 1 or 0
    local is_clear = not list.find(
      record.players,
      function(who) return (squares[who] or 0) >= move.last - 11 and (who ~= move.who or is_six) end
    )
    if
      is_clear
      and not (move.guessed or following.guessed or following.is_disturbed)
      and program:account(move)
      and program:account(following)
    then
      found[#found + 1] = { move = move, next = following, is_six = is_six, sixes = sixes }
    end
  end
  return found
end

---@param all Handover[]
local function judge_double_six(all)
  -- A third double six in a row may cost the turn, as in many homes.
  local sixes = list.filter(all, function(one) return one.is_six and one.sixes < 3 end)
  local lost = list.filter(sixes, function(one) return one.next.who ~= one.move.who end)
  if #lost >= WITNESSES then
    local message = "%s rolled a double six, but %s moved next."
    verdict.fail("double-six.again", message:format(lost[1].move.who, lost[1].next.who), { at = lost[1].next.at })
  elseif #sixes > 2 * #lost then
    verdict.pass("double-six.again")
  end
  local others = list.filter(all, function(one) return one.is_six == false end)
  local kept = list.filter(others, function(one) return one.next.who == one.move.who end)
  if #kept > WITNESSES then
    local move = kept[1].move
    local roll = table.concat(move.faces or { move.total or "no double six" }, " and ")
    verdict.fail(
      "double-six.only",
      ("%s rolled %s, and had another turn."):format(move.who, roll),
      { at = kept[1].next.at }
    )
  elseif #others > 30 then
    verdict.pass("double-six.only")
  end
end

---@param program Program
---@param by_game Handover[][]
local function judge_order(program, by_game)
  local wrong, passed = {}, 0
  for index, all in ipairs(by_game) do
    local changes = list.filter(all, function(one) return one.next.who ~= one.move.who end)
    local game = program.games[index]
    local successors = moves.successors(changes)
    for _, one in ipairs(changes) do
      local usual = successors[one.move.who]
      local message = "After %s, the turn went to %s. At other times it went to %s."
      wrong[#wrong + 1] = usual ~= one.next.who and { message:format(one.move.who, one.next.who, usual), one.next.at }
        or nil
    end
    local asked, moved = game.given.players, #game.record.players
    if
      asked
      and asked.value <= (asked.step.asked.high or 0)
      and moved > 2
      and moved < asked.value
      and #changes > 2 * asked.value
    then
      local message = ("Of %d players, only %d took turns."):format(asked.value, moved)
      verdict.fail("players.order", message, { at = game.at, kind = "left out" })
    end
    passed = passed + #changes
  end
  -- Dice that can show nothing make a move that leaves no trace.
  if #wrong > (verdict.failed("two-dice.range") and passed / 10 or WITNESSES) then
    verdict.fail("players.order", wrong[1][1], { at = wrong[1][2] })
  elseif passed > 30 then
    verdict.pass("players.order")
  end
end

---@param program Program
---@param has_two_dice boolean
function turns.judge(program, has_two_dice)
  local by_game = list.map(program.games, function(game) return handovers(program, game.record) end)
  if has_two_dice then judge_double_six(list.flat(by_game, function(all) return all end)) end
  judge_order(program, by_game)
  local long = list.filter(program.games, function(game) return #game.record.moves >= 12 and game.wish.players == 3 end)
  local most = list.best(long, function(game) return #game.record.players end)
  if most and #most.record.players == 1 and verdict.failed("double-six.only") then
    return verdict.block({ "players" }, "double-six", "The first player never gives up the turn.")
  end
  if most then
    local players = most.record.players
    local message = "Only %s took turns (%s). At least three must be able to play."
    verdict.check(
      #players >= 3,
      "players.three",
      { at = most.at },
      message,
      text.counted(#players, "player"),
      text.listed(players)
    )
  end
end

return turns

-- `board`: three snakes and three ladders, which stay where they are through a game.
local Board = require("read.board")
local Game = require("play.game")
local handout = require("handout")
local list = require("referee.list")
local rule = require("judge.rule")
local shortage = require("read.shortage")
local text = require("referee.text")
local verdict = require("referee.verdict")

local board = {}

local PARTS = { S = "board.snakes", L = "board.ladders" }
-- One landing in ten is on a snake, so this many turns do not miss them by chance.
local TURNS_TO_MEET, FEWEST_GAMES = 500, 8
-- Faults that may keep play from some squares.
local HINDRANCES = { "completes", "moves", "die", "jumps", "win.ends", "keys.continue" }

---@param seen Board
---@param kind string
---@return string As in "2 snakes (on 5, 17)".
local function tally(seen, kind)
  local squares = seen:squares(kind)
  return text.counted(#squares, handout.names[kind])
    .. (squares[1] and (" (on %s)"):format(table.concat(squares, ", ")) or "")
end

---@param seen Board
---@param kind string
---@param reason string
local function fail_shortage(seen, kind, reason)
  local presses = seen.games[1].presses
  local message = ("Play on one board met only %s. There must be 3. %s"):format(tally(seen, kind), reason)
  verdict.fail(PARTS[kind], message, { at = presses[#presses].mark, kind = "shortage" })
end

---A jump that an end of the board cuts short cannot be placed in a program that miscounts, or that hides its winning
---turns. Any other square would have shown, so one near that end which never did holds such a jump.
---@param seen Board
---@param kind string
---@return integer
local function cut_short(seen, kind)
  local is_hidden = verdict.failed("moves.sum") or kind == "L" and verdict.failed("win.square")
  return list.count(
    is_hidden and seen:squares(nil) or {},
    function(square) return not handout.visible(square + handout.jumps[kind]) end
  )
end

---@param survey Survey
---@param kind string
---@param games Game[]
local function judge_count(survey, kind, games)
  local part, first = PARTS[kind], survey.boards[1]
  local short = list.find(survey.boards, function(seen) return seen:lacks(kind) > 0 and seen:is_short() end)
  local weighed = shortage.of(survey.boards, kind)
  if short then
    fail_shortage(short, kind, "The squares that were not seen are too few to hold all that is missing.")
  elseif weighed.proven then
    local reason = "%d of %d boards were short, which is too many for the rest to be on squares 1 and 30. Can two be "
      .. "put on one square?"
    fail_shortage(weighed.short[1], kind, reason:format(#weighed.short, weighed.boards))
  elseif survey.is_fixed and first:lacks(kind) > cut_short(first, kind) then
    local unseen = first:squares(nil)
    local message = ("Play met only %s. The rest may be on a square whose type was never shown: %s or 30."):format(
      tally(first, kind),
      table.concat(list.joined({ handout.FIRST }, unseen), ", ")
    )
    if not (unseen[1] and rule.block({ part }, HINDRANCES, message, games)) then verdict.leave({ part }, message) end
  elseif survey.is_cut then
    local message = ("Only %s could be counted, which is too few."):format(text.counted(weighed.boards, "board"))
    if not rule.block({ part }, HINDRANCES, message, games) then verdict.leave({ part }, message) end
  else
    verdict.pass(part)
  end
end

---Where no board could be held still, it can only be seen that there are some of the kind.
---@param games Game[]
---@param boards Board[] One for each game.
---@param kind string
local function judge_presence(games, boards, kind)
  local different = list.distinct(games, Game.dice)
  local turns = #list.flat(different, function(game) return game.turns end)
  if list.find(boards, function(seen) return seen:squares(kind)[1] end) then
    if #different >= FEWEST_GAMES then verdict.pass(PARTS[kind]) end
  elseif turns >= TURNS_TO_MEET then
    verdict.fail(PARTS[kind], ("None of %d turns landed on a %s. There must be 3."):format(turns, handout.names[kind]))
  end
end

---@param survey Survey
---@return string
local function coverage(survey)
  local unseen, all = #list.flat(survey.boards, function(seen) return seen:squares(nil) end), 28 * #survey.boards
  if survey.is_fixed then
    return ("Every game had the same board. Play landed on %d of the 28 squares from 2 to 29."):format(all - unseen)
  elseif all > 0 then
    local message = "The board changes between games. %d boards were held still, and play landed on %d of their %d "
      .. "squares from 2 to 29."
    return message:format(#survey.boards, all - unseen, all)
  end
  return "The board changes between games and could not be held still, so it was only checked that no game has more "
    .. "than 3 snakes or 3 ladders."
end

---@param games Game[]
---@param mistakes Mistakes
---@param survey Survey
function board.judge(games, mistakes, survey)
  local changes, revisits = mistakes:contradictions(games)
  if changes[1] then
    local change = changes[1]
    local message = "Square %d has another type here than earlier in this game. A square must keep its type."
    verdict.fail("board.stable", message:format(change.square), Game.at(change.turn, nil, change.earlier))
    return verdict.block({ "board" }, "board.stable", "A board that changes during a game cannot be counted.")
  end
  if revisits > 0 or survey.is_fixed then verdict.pass("board.stable") end
  note("board", coverage(survey))
  local single = list.map(survey.is_fixed and {} or games, function(game) return Board.of(mistakes, { game }) end)
  for kind, part in pairs(PARTS) do
    local crowded = list.find(
      list.joined(single, survey.boards),
      function(seen) return #seen:squares(kind) > handout.EACH_KIND end
    )
    if crowded then
      local last = crowded.turns[crowded:squares(kind)[handout.EACH_KIND + 1]]
      verdict.fail(
        part,
        ("Play on one board met %s. There must be exactly 3."):format(tally(crowded, kind)),
        Game.at(last)
      )
    elseif survey.boards[1] then
      judge_count(survey, kind, games)
    elseif not survey.is_cut then
      judge_presence(games, single, kind)
    end
  end
end

return board

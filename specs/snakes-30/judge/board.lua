-- `board`: three snakes and three ladders, which stay where they are through a game.
local Board = require("read.board")
local handout = require("handout")
local shortage = require("read.shortage")
local verdict = require("judge.verdict")

local board = {}

local PARTS = { S = "board.snakes", L = "board.ladders" }

---@param game Game
---@param slips Slips
local function judge_stable(game, slips)
  local first = {}
  for _, turn in ipairs(game.turns) do
    local square, kind = slips:sighting(turn)
    local seen = square and first[square]
    if seen and seen.kind == kind then
      verdict.pass("board.stable")
    elseif seen then
      return verdict.fail("board.stable", ("Square %d is a %s here, but earlier in this game it was a %s. "
        .. "A square must keep its type."):format(square, handout.names[kind], handout.names[seen.kind]),
        verdict.at(turn, seen.turn))
    elseif square and handout.visible(square) then
      first[square] = { kind = kind, turn = turn }
    end
  end
end

---@param seen Board
---@param kind string
---@return string such as "2 snakes (on 5, 17)"
local function tally(seen, kind)
  local squares = seen:squares(kind)
  local places = #squares > 0 and (" (on %s)"):format(table.concat(squares, ", ")) or ""
  return ("%d %s%s%s"):format(#squares, handout.names[kind], #squares == 1 and "" or "s", places)
end

---@param seen Board
---@param kind string
local function judge_surplus(seen, kind)
  local squares = seen:squares(kind)
  if #squares <= handout.EACH_KIND then return end
  local latest = seen.turns[squares[1]]
  for _, square in ipairs(squares) do
    if seen.turns[square].index > latest.index then latest = seen.turns[square] end
  end
  verdict.fail(PARTS[kind], ("Play on one board met %s. There must be exactly 3."):format(tally(seen, kind)),
    verdict.at(latest, nil, "surplus"))
end

---@param seen Board
---@param kind string
---@param reason string
local function fail_shortage(seen, kind, reason)
  local game = seen.games[1]
  verdict.fail(PARTS[kind], ("Play on one board met only %s. There must be 3. %s"):format(tally(seen, kind), reason),
    { at = game.steps[#game.steps].mark, kind = "shortage" })
end

---@param found Survey
---@param kind string
local function judge_count(found, kind)
  for _, seen in ipairs(found.boards) do
    judge_surplus(seen, kind)
    if seen:lacks(kind) > 0 and shortage.beyond_doubt(seen) then
      return fail_shortage(seen, kind, "The squares that were not seen are too few to hold all that is missing.")
    end
  end
  local weighed = shortage.of(found.boards, kind)
  if weighed.proven then
    fail_shortage(weighed.short[1], kind, ("%d of %d boards were short, which is too many for the rest to be on "
      .. "squares 1 and 30. Can two be put on one square?"):format(#weighed.short, weighed.boards))
  elseif found.fixed and found.boards[1]:lacks(kind) > 0 then
    local unseen = found.boards[1]:squares(nil)
    -- A mistake that is charged elsewhere may keep play from some squares.
    local hindered = verdict.failed("moves.start", "die.range", "die.faces", "win.ends", "win.square",
      "turn-line.fields")
    if #unseen > 0 and hindered or verdict.failed("moves.sum") then return skip(PARTS[kind]) end
    table.insert(unseen, 1, handout.FIRST)
    unjudged(PARTS[kind], ("Play met only %s. The rest may be on a square whose type was never shown: %s or 30.")
      :format(tally(found.boards[1], kind), table.concat(unseen, ", ")))
  else
    verdict.pass(PARTS[kind])
  end
end

---Counts game by game, where no board could be held still.
---@param games Game[]
---@param kind string
local function judge_presence(games, kind)
  local turns = 0
  for _, game in ipairs(games) do
    for _, turn in ipairs(game.turns) do
      if turn.kind == kind then return verdict.pass(PARTS[kind]) end
      turns = turns + 1
    end
  end
  -- One landing in ten is on a snake, so 1,000 turns do not miss them by chance.
  if turns < 1000 then return end
  verdict.fail(PARTS[kind], ("None of %d turns landed on a %s. There must be 3."):format(turns, handout.names[kind]))
end

---@param found Survey
local function note_coverage(found)
  local seen, visible = 0, handout.LAST - shortage.HIDDEN_SQUARES
  for _, one in ipairs(found.boards) do seen = seen + visible - #one:squares(nil) end
  if found.fixed then
    note("board", ("Every game had the same board. Play landed on %d of the %d squares from 2 to 29.")
      :format(seen, visible))
  elseif #found.boards > 0 then
    note("board", ("The board changes between games. %d boards were held still, and play landed on %d of their %d "
      .. "squares from 2 to 29."):format(#found.boards, seen, visible * #found.boards))
  else
    note("board", "The board changes between games and could not be held still, so it was only checked that no "
      .. "game has more than 3 snakes or 3 ladders.")
  end
end

---@param games Game[]
---@param slips Slips
---@param found Survey
function board.judge(games, slips, found)
  for _, game in ipairs(games) do judge_stable(game, slips) end
  note_coverage(found)
  for kind, part in pairs(PARTS) do
    if #found.boards > 0 then judge_count(found, kind) else judge_presence(games, kind) end
    for _, game in ipairs(found.fixed and {} or games) do judge_surplus(Board.of(slips, { game }), kind) end
    if verdict.failed("board.stable") then skip(part) end
  end
  -- A program that plays one game only may never land on a square twice.
  skip("board.stable")
end

return board

-- `win`: the game ends on reaching 30, shows that square, and names the winner.
local Game = require("play.game")
local handout = require("handout")
local list = require("referee.list")
local rule = require("judge.rule")
local texts = require("read.texts")
local verdict = require("referee.verdict")

local win = {}

local LAST = handout.LAST
-- Player 1 needs five rolls without a ladder.
local SHORTEST_WIN = 9

---@param turn Turn
---@return string
local function story(turn) return ("Player %d is on %d and rolls %d"):format(turn.player, turn.from, turn.die) end

---A move that reaches the end must win, unless a snake lies on the last square.
---@param endings Ending[]
---@param mistakes Mistakes
local function judge_reaching(endings, mistakes)
  local short = list.flat(endings, function(ending)
    return list.filter(ending.game.turns, function(turn)
      local climbs = turn.kind == "L" and not mistakes.made.unmarked
      if turn.to >= LAST or turn.landing + (climbs and handout.JUMP or 0) < LAST then return false end
      local is_bitten = (turn.kind == "S" or turn.unprinted.kind or mistakes.made.unmarked)
        and turn.to == LAST - handout.JUMP
      local is_charged = turn.landing < LAST and verdict.failed("jumps.ladders")
        or mistakes.typed == "from" and turn.kind == "S"
        or mistakes.made.miscount
        or mistakes.made["other-roll"]
      return turn ~= ending.turn
        and not texts.certain(turn.press.said.winner)
        and turn.from < LAST
        and not is_bitten
        and not is_charged
    end)
  end)
  rule.hold("win.ends", short, function(turn)
    local message = "%s, but ends on %d. Reaching or passing square 30 must win: no exact roll is needed."
    return message:format(story(turn), turn.to), { kind = "short" }
  end)
end

---@param ending Ending
---@return boolean Whether the game stopped at the right turn.
local function judge_stop(ending)
  local turn, turns = ending.turn, ending.game.turns
  if
    turn
    and turn.to < LAST
    and turn.landing < LAST
    and not (turn.kind == "L" and turn.landing + handout.JUMP >= LAST)
  then
    local message = "%s, and is named the winner on square %d. The board has 30 squares, and only the last one wins."
    verdict.fail("win.ends", message:format(story(turn), turn.to), Game.at(turn, "soon"))
  elseif turn and turns[turn.index + 1] then
    local message = "Player %d reached square %d, but another turn is played. Reaching 30 must end the game."
    verdict.fail("win.ends", message:format(turn.player, turn.to), Game.at(turns[turn.index + 1], "late", turn))
  elseif ending.kind == "early" then
    local message = "The game stopped after %d turns, though nobody had reached square 30 and other games last longer."
    verdict.fail("win.ends", message:format(#turns), { at = ending.at, kind = "stopped" })
  elseif ending.kind == "win" then
    verdict.pass("win.ends")
  end
  return ending.kind == "win" and turn ~= nil and math.max(turn.to, turn.landing) >= LAST
end

---@param wins Ending[]
local function judge_squares(wins)
  local turns = list.map(wins, function(ending) return ending.turn end)
  local counts = list.tally(list.map(turns, function(turn) return turn.to end))
  local wanted = tonumber(params.winning_square)
    or (counts[LAST + 1] or 0) > 4 * (counts[LAST] or 0) and LAST + 1
    or LAST
  local allowed = params.winning_square == "either" and "30 (or 31, if it always does)" or params.winning_square
  local layout = wins[1] and wins[1].game.program.layout
  rule.hold("win.square", turns, function(turn)
    local shown = turn.unprinted.to and layout and layout.to and "no final square"
      or turn.to ~= wanted and "the final square as " .. turn.to
    return shown and ("%s, and the line shows %s. A winning turn must show %s."):format(story(turn), shown, allowed)
  end)
  for _, ending in ipairs(wins) do
    local first = list.find(
      ending.lines,
      function(line) return line == ending.turn.line.text or texts.certain(texts.on(line).winner) end
    )
    if first and first ~= ending.turn.line.text then
      local message = "The winner is named before the winning turn is shown. The turn's line must come first."
      return verdict.fail("win.square", message, Game.at(ending.turn, "sequence"))
    end
  end
end

---@param ending Ending
local function judge_winner(ending)
  local seen, turn = ending.said.winner, ending.turn
  local winner, named = ending.unshown or turn and turn.player, seen and math.tointeger(seen.values[1])
  if not seen and ending.game.broke then return end
  rule.text("winner", ending.said, "The winner's line", ending.at, named or winner)
  -- A wrong number on every turn line is charged there, and so is a game that went on for the other player to win.
  local is_renumbered = (
    verdict.failed("start.first")
    or verdict.failed("turn-order")
    or turn and turn.unprinted.player
  )
    and turn
    and named == (turn.index - 1) % 2 + 1
  if named == winner or is_renumbered then
    verdict.pass("win.winner")
  elseif named and (texts.certain(seen) or named <= 2) and not (turn and ending.game.turns[turn.index + 1]) then
    local message = "Player %d reached the end, but the program names player %d as the winner."
    verdict.fail("win.winner", message:format(winner, named), { at = ending.at })
  end
end

---@param said Said
---@param occasion string
---@param at Mark
function win.judge_no_winner(said, occasion, at)
  if not texts.certain(said.winner) or verdict.failed("win.ends") then return end
  local message = occasion .. ", and nobody had reached square 30, but the program names a winner."
  verdict.fail("win.winner", message, { at = at, kind = "false" })
end

---@param endings Ending[]
---@param mistakes Mistakes
function win.judge(endings, mistakes)
  if list.all(endings, function(ending) return ending.kind == "limit" and #ending.game.turns < SHORTEST_WIN end) then
    local message = "Every game stops after %d turns, which is too few for anybody to reach square 30."
    verdict.fail("win.ends", message:format(#endings[1].game.turns), { at = endings[1].at, kind = "stopped" })
  end
  judge_reaching(endings, mistakes)
  judge_squares(list.filter(endings, judge_stop))
  for _, ending in ipairs(endings) do
    if ending.unshown then
      local message = "Player %d wins, but the line of the winning turn is missing. It must be printed, with 30 as its "
        .. "final square."
      verdict.fail("win.square", message:format(ending.unshown), { at = ending.at, kind = "unshown" })
    end
    if ending.kind == "win" then
      judge_winner(ending)
    elseif ending.kind == "limit" and not ending.turn and ending.said.limit then
      win.judge_no_winner(ending.said, "The turns ran out", ending.at)
    end
  end
end

return win

-- `win`: the game ends on reaching 30, shows that square, and names the winner.
local handout = require("handout")
local messages = require("read.messages")
local verdict = require("judge.verdict")

local win = {}

---@param turn Turn
---@return string
local function story(turn)
  return ("Player %d is on square %d and rolls %d"):format(turn.player, turn.from, turn.die)
end

---A roll that reaches the end must win, unless a snake lies on the last square.
---@param ending Ending
---@param slips Slips
local function judge_reaching(ending, slips)
  for _, turn in ipairs(ending.game.turns) do
    local bitten = turn.kind == "S" and turn.to == handout.LAST - handout.JUMP
    if turn.landing >= handout.LAST and turn.to < handout.LAST and turn ~= ending.turn and not bitten
      and not slips:explain(turn) then
      return verdict.fail("win.ends",
        ("%s, but ends on %d. Reaching or passing square 30 must win: no exact roll is needed.")
        :format(story(turn), turn.to), verdict.at(turn, nil, "short"))
    end
  end
end

---@param ending Ending
---@return boolean whether the game stopped at the right turn
local function judge_stop(ending)
  local turn, turns = ending.turn, ending.game.turns
  local last = turns[#turns]
  if turn and turn ~= last then
    verdict.fail("win.ends", ("Player %d reached square %d, but another turn is played. Reaching 30 must end the game.")
      :format(turn.player, turn.to), verdict.at(turns[turn.index + 1], turn, "late"))
  elseif ending.kind == "early" then
    verdict.fail("win.ends",
      ("The game stopped after %d turns, though nobody had reached square 30 and other games go on "
      .. "for longer."):format(#turns), { at = ending.at, kind = "stopped" })
  elseif turn and math.max(turn.to, turn.landing) < handout.LAST then
    verdict.fail("win.ends", ("%s, and wins on square %d. The board has 30 squares, and only the last one wins.")
      :format(story(turn), turn.to), { at = ending.at, kind = "soon" })
  elseif ending.kind == "win" then
    verdict.pass("win.ends")
    return true
  end
  return false
end

---@param turn Turn
---@param first Turn the first winning turn of all, which shows the program's choice of 30 or 31
local function judge_square(turn, first)
  local wanted = tonumber(params.winning_square) or first.to == handout.LAST + 1 and first.to or handout.LAST
  if turn.to == wanted then return verdict.pass("win.square") end
  local rule = params.winning_square == "either" and "30 (or 31, if it always does)" or params.winning_square
  local other = turn.to == handout.LAST and first.to ~= turn.to and " Another game's winning turn shows 31." or ""
  verdict.fail("win.square", ("%s, and the line shows the final square as %d. A winning turn must show %s.%s")
    :format(story(turn), turn.to, rule, other), verdict.at(turn))
end

---@param ending Ending
local function judge_sequence(ending)
  for _, line in ipairs(ending.lines) do
    if line:find(ending.turn.line.text, 1, true) then return end
    if messages.certain(messages.on(line).winner) then
      return verdict.fail("win.square", "The winner is named before the winning turn is shown. The turn's line must "
        .. "come first.", verdict.at(ending.turn, nil, "sequence"))
    end
  end
end

---@param ending Ending
---@param winner integer
local function judge_winner(ending, winner)
  local heard, turn = ending.said.winner, ending.turn
  local named = heard and heard.player
  -- A wrong number on every turn line is charged there.
  local renumbered = verdict.failed("start.first", "turn-order.numbers", "turn-order.alternate")
    and turn and named == (turn.index - 1) % 2 + 1
  local expected = handout.texts.winner:format(named or winner)
  verdict.text("win", ("When player %d wins"):format(winner), expected, heard, ending.at)
  if named == winner or renumbered then
    verdict.pass("win.winner")
  elseif named and (messages.certain(heard) or named <= 2) then
    verdict.fail("win.winner", ("Player %d reached the end, but the program names player %d as the winner.")
      :format(winner, named), { at = ending.at })
  elseif not heard then
    verdict.fail("win.winner", ("Player %d reached the end, but no winner is named."):format(winner),
      { at = ending.at, kind = "none" })
  end
end

---@param said Said
---@param occasion string
---@param at table
function win.judge_no_winner(said, occasion, at)
  if messages.certain(said.winner) then
    verdict.fail("win.winner", ("%s, and nobody had reached square 30, but the program names a winner.")
      :format(occasion),
      { at = at, kind = "false" })
  end
end

---The winning turn that best shows whether the program prints 30 or 31.
---@param endings Ending[]
---@return Turn?
local function model_win(endings)
  local counts, examples = { [handout.LAST] = 0, [handout.LAST + 1] = 0 }, {}
  for _, ending in ipairs(endings) do
    local turn = ending.kind == "win" and ending.turn
    if turn and counts[turn.to] then counts[turn.to], examples[turn.to] = counts[turn.to] + 1, turn end
  end
  return examples[counts[handout.LAST + 1] > 4 * counts[handout.LAST] and handout.LAST + 1 or handout.LAST]
end

---@param endings Ending[]
---@param slips Slips
function win.judge(endings, slips)
  local model = model_win(endings)
  for _, ending in ipairs(endings) do
    judge_reaching(ending, slips)
    local turn, last = ending.turn, ending.game.turns[#ending.game.turns]
    if judge_stop(ending) and turn then judge_square(turn, model or turn) end
    if ending.unshown then
      verdict.fail("win.square",
        ("Player %d wins, but the line of the winning turn is missing or incomplete. It must be "
        .. "printed, with 30 as its final square."):format(ending.unshown), { at = ending.at, kind = "unshown" })
      judge_winner(ending, ending.unshown)
    elseif ending.kind == "win" and turn == last then
      judge_sequence(ending)
      judge_winner(ending, turn.player)
    elseif ending.kind == "win" and ending.said.winner then
      judge_winner(ending, ending.said.winner.player or turn.player)
    elseif ending.kind == "limit" and not turn and ending.said.limit then
      win.judge_no_winner(ending.said, "The turns ran out", ending.at)
    end
  end
  if verdict.failed("win.ends", "win.words") then skip("win") end
  skip("win.punctuation")
end

return win

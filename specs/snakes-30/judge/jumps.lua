-- `jumps`: back 3 or forward 3, once a turn, and never below square 1.
local Board = require("read.board")
local handout = require("handout")
local verdict = require("judge.verdict")

local jumps = {}

local PARTS = { S = "jumps.snakes", L = "jumps.ladders" }
local RULES = { S = "A snake moves a player back 3", L = "A ladder moves a player forward 3" }

---@param turn Turn
---@return boolean
local function is_jump(turn)
  return turn.kind ~= "N" and turn.landing >= handout.FIRST and turn.landing < handout.LAST
end

---@param turn Turn
---@return boolean
local function is_right(turn)
  return math.min(turn.to, handout.LAST) == handout.destination(turn.landing, turn.kind)
end

---Whether the turn ends where a second jump would take it, in a program whose jumps otherwise work.
---@param turn Turn
---@param board Board
---@return boolean
local function jumped_again(turn, board)
  local first = handout.destination(turn.landing, turn.kind)
  return verdict.passed(PARTS[turn.kind]) and board.kinds[first] ~= "N" and (turn.to - first) % handout.JUMP == 0
end

---@param turn Turn
---@param board Board
---@param game Game
local function judge_wrong(turn, board, game)
  local right = handout.destination(turn.landing, turn.kind)
  local story = ("Player %d is on square %d, rolls %d and lands on the %s on square %d.")
    :format(turn.player, turn.from, turn.die, handout.names[turn.kind], turn.landing)
  if turn.to < handout.FIRST and turn.landing - handout.JUMP < handout.FIRST then
    -- Squares that are counted from 0 are a fault of the start.
    if turn.to < game.turns[1].from then
      verdict.fail("jumps.floor", ("%s The turn ends on %d, which is off the board. It must stop on square 1.")
        :format(story, turn.to), verdict.at(turn))
    end
  elseif right == handout.LAST and verdict.failed("win.ends", "win.square") then
    return
  elseif jumped_again(turn, board) then
    verdict.fail("jumps.once", ("%s The turn must end on %d, even if that is a snake or a ladder too: "
      .. "a turn has one jump. It ends on %d."):format(story, right, turn.to), verdict.at(turn))
  else
    verdict.fail(PARTS[turn.kind], ("%s %s, so the turn must end on %d. It ends on %d.")
      :format(story, RULES[turn.kind], right, turn.to), verdict.at(turn))
  end
end

---@param turn Turn
---@param board Board
local function credit(turn, board)
  if turn.landing + handout.jumps[turn.kind] < handout.FIRST then return verdict.pass("jumps.floor") end
  verdict.pass(PARTS[turn.kind])
  if (board.kinds[turn.to] or "N") ~= "N" then verdict.pass("jumps.once") end
end

---A kind of jump that never came up: the board has none, or play could not reach one.
---@param kind string
---@param slips Slips
local function judge_unseen(kind, slips)
  if slips.unmarked then
    verdict.pass(PARTS[kind])
  elseif not verdict.failed("board.snakes", "board.ladders") then
    unjudged(PARTS[kind], ("No turn landed on a %s, and the dice could not be led to one."):format(handout.names[kind]))
  elseif verdict.failed("board.snakes") and verdict.failed("board.ladders") and not verdict.passed("jumps.ladders")
    and not verdict.passed("jumps.snakes") then
    verdict.fail(PARTS[kind], ("No turn in any game met a %s. %s."):format(handout.names[kind], RULES[kind]))
  else
    skip(PARTS[kind])
  end
end

---@param games Game[]
---@param slips Slips
---@param found Survey
function jumps.judge(games, slips, found)
  local boards, wrong, met = {}, {}, {}
  for _, board in ipairs(found.boards) do
    for _, game in ipairs(board.games) do boards[game] = board end
  end
  for _, game in ipairs(games) do
    local board = found.fixed and found.boards[1] or boards[game] or Board.of(slips, { game })
    for _, turn in ipairs(game.turns) do
      if is_jump(turn) then
        met[turn.kind] = true
        if is_right(turn) or slips:explain(turn) then
          credit(turn, board)
        else
          wrong[#wrong + 1] = { turn, board, game }
        end
      end
    end
  end
  for _, case in ipairs(wrong) do judge_wrong(table.unpack(case)) end
  for kind, part in pairs(PARTS) do
    -- Where every jump of a kind was charged to another part, this one has no evidence of its own.
    if met[kind] then skip(part) else judge_unseen(kind, slips) end
  end
  -- These two need a board that has such a square.
  skip("jumps.once")
  skip("jumps.floor")
end

return jumps

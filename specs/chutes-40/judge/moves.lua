-- `moves`: pieces start off the board and move by the roll, and the die has the faces 1 to 6.

local verdicts = require("judge.verdicts")
local words = require("judge.words")

local M = {}

M.PARTS = { "start", "forward", "backward", "order", "die" }

--- A fair die misses a face in this many rolls about twice in a billion checks: 6 × (5/6)^120.
M.ENOUGH_ROLLS = 120
--- A fair die shows one face this many times running about once in 80 billion games: 6^-14.
local LONGEST_STREAK = 15

local RULES = {
  start = "Pieces start off the board, so a first roll of 1 leads to square 0.",
  forward = "A piece moves forward by exactly its roll.",
  backward = "In power mode a negative roll moves the piece backwards.",
}

---@param turn Turn
---@param seen_later boolean pieces that are missing from a board do turn up where they should
local function judge_move(turn, seen_later)
  local book, part = turn.by_the_book, "moves." .. turn.direction
  local ordinary = book.kind == "move" and not book.jump
  local explained = seen_later or turn.astray or #turn.message > 0 and verdicts.failed("collision.turn")
  local never_entered = turn.vanished and not turn.to and turn.direction == "start" and not explained
  local off_stride = turn.slips and turn.to and turn.to ~= book.landing
  if turn.fault == "move" or ordinary and turn.sure and (off_stride or never_entered) then
    local message = "%s, so the piece should be on %s, but %s. %s"
    message = message:format(words.roll(turn), words.square(book.landing), words.result(turn), RULES[turn.direction])
    verdicts.fail(part, turn.after, message, { earlier = turn.direction ~= "start" and turn.before or nil })
  elseif ordinary and turn.to == book.landing then
    verdicts.pass(part)
  elseif ordinary and not turn.to then
    verdicts.doubt(part)
  end
end

---@param games Game[]
---@param turns Turn[]
function M.judge(games, turns)
  for _, game in ipairs(games) do
    if game.start_square then
      local message = "The first board already has a piece on %s. %s"
      verdicts.fail("moves.start", game.menus[1], message:format(words.square(game.start_square), RULES.start))
    end
  end
  local seen_later = false
  for _, turn in ipairs(turns) do
    seen_later = seen_later or turn.vanished and turn.to ~= nil
  end
  for _, turn in ipairs(turns) do
    if turn.direction then
      judge_move(turn, seen_later)
    end
    if turn.shoved and turn.shoved.to and turn.right and turn.rule.kind ~= "blocked" then
      local message = "It was player %s's turn, but piece %s moved too, to square %d. A roll moves one piece."
      message = message:format(turn.piece, turn.shoved.piece, turn.shoved.to)
      verdicts.fail("moves.order", turn.after, message, { earlier = turn.before, kind = "other piece" })
    end
  end
end

--- The rolls that the program made in a game, in order.
---@param game Game
---@return integer[]
function M.rolls(game)
  local rolls = {}
  for _, turn in ipairs(game.typed and {} or game.turns) do
    rolls[#rolls + 1] = turn.roll or turn.likely_roll
  end
  return rolls
end

--- Whether a game's die is stuck on one face.
---@param rolls integer[]
---@return boolean
function M.stuck(rolls)
  return #rolls > 1 and math.min(table.unpack(rolls)) == math.max(table.unpack(rolls))
end

--- The faces seen, and in how many rolls. Games that open with the same rolls count once.
---@param games Game[]
---@return table<integer, boolean> faces
---@return integer rolls
function M.tally(games)
  local faces, total, longest = {}, 0, {}
  for _, game in ipairs(games) do
    local rolls = M.rolls(game)
    local opening = table.concat(rolls, " ", 1, math.min(#rolls, 6))
    total = total + math.max(0, #rolls - (longest[opening] or 0))
    longest[opening] = math.max(#rolls, longest[opening] or 0)
    for _, roll in ipairs(rolls) do
      faces[roll] = true
    end
  end
  return faces, total
end

---@param games Game[] all games
---@param free_games Game[] those whose dice have nothing to do with each other
function M.judge_die(games, free_games)
  for _, game in ipairs(games) do
    for _, turn in ipairs(game.typed and {} or game.turns) do
      if turn.roll and (turn.roll < 1 or turn.roll > 6) then
        verdicts.fail("moves.die", turn.after, ("The program rolled %d. A roll is from 1 to 6."):format(turn.roll))
      end
    end
    local rolls = M.rolls(game)
    if #rolls >= LONGEST_STREAK and M.stuck(rolls) and not verdicts.failed("moves.die") then
      local message = "All %d rolls of this game were %d. Seed the generator once, not before every roll."
      verdicts.fail("moves.die", game.turns[#game.turns].after, message:format(#rolls, rolls[1]))
    end
  end

  local faces, total = M.tally(free_games)
  local missing = {}
  for face = 1, 6 do
    missing[#missing + 1] = not faces[face] and face or nil
  end
  if #missing == 0 then
    verdicts.pass("moves.die")
  elseif total >= M.ENOUGH_ROLLS and not verdicts.failed("moves.die") then
    local message = "In %d rolls the die never showed %s. A roll can be any number from 1 to 6."
    verdicts.fail("moves.die", free_games[1].screen, message:format(total, table.concat(missing, " or ")))
  end
end

return M

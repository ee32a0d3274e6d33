-- `moves`, `jumps`, `collision` and `finish`: where a roll takes a piece, and who plays next.
local assignment = require("assignment")
local list = require("referee.list")
local strides = require("explain.strides")
local text = require("referee.text")
local verdict = require("referee.verdict")
local words = require("judge.words")

local turns = {}

local WINNER = regex([[(?i)\bplayer\W*\b([a-d])\b.*\b(?:won|win)|\b([a-d])\W+(?:won|wins)\b|winner\b.*\b([a-d])\W*$]])
local RULES = {
  ["moves.start"] = "Pieces start off the board, so a first roll of 1 leads to square 0.",
  ["moves.forward"] = "A piece moves forward by exactly its roll.",
  ["moves.backward"] = "In power mode a negative roll moves the piece backwards.",
  ["jumps.backwards"] = "Chutes and ladders work after a backward roll too.",
  ["jumps.starts-only"] = "No chute or ladder starts on that square.",
  ["collision.turn"] = "A turn is lost when another piece is in the way, and only then. Nobody moves.",
  ["collision.after-jump"] = "Look for another piece after the chute or ladder.",
  ["finish.overshoot"] = "A roll past square 39 changes nothing, and any other roll counts.",
  ["finish.win"] = "Reaching square 39 wins and ends the game, and nothing else does.",
}

---@param rule Outcome
---@param from integer
---@return string
local function due(rule, from)
  local stay, jump = "so the piece must stay " .. words.place(from), rule.jump
  if rule.kind == "overshoot" then return "That is past the last square, " .. stay end
  local way = jump and ("The %s %s on %s leads"):format(jump.kind, jump.symbol, words.square(jump.start))
    or "That leads"
  local blocker = rule.blocker and (", where %s stands, %s"):format(rule.blocker, stay) or ""
  return ("%s to %s%s"):format(way, words.square(rule.target), blocker)
end

---@param part string
---@param turn Turn
---@param rule Outcome
local function charge(part, turn, rule)
  local went_on = rule.kind == "win" and (turn.to or rule.to) == rule.to
  local result = went_on and "the game went on" or words.result(turn)
  local advice = RULES[part] or "Every piece that lands there must follow it."
  local message = ("%s. %s, but %s. %s"):format(words.roll(turn), due(rule, turn.from), result, advice)
  verdict.fail(part, message, { at = turn.after.mark, earlier = turn.before.mark })
end

---The piece that the winner's line names. Only a letter beside "player" or "won" counts, since "a" is also a word.
---@param turn Turn
---@return string?
function turns.winner(turn)
  local named = list.map(turn.after.said, function(line)
    local found = WINNER:match(line)
    return found and (found[1] or found[2] or found[3]):lower()
  end)
  return list.has(named, turn.piece) and turn.piece or named[1]
end

---@param record Record
local function judge_names(record)
  local collisions = list.filter(record.turns, function(turn) return turn.rule.blocker end)
  local kept = list.filter(collisions, function(turn) return turn.right end)
  for _, turn in ipairs(#kept > 0 and kept or collisions) do
    local blocker = turn.rule.blocker --[[@as string]]
    local named = words.has(turn.message, blocker)
      or words.has(turn.message, turn.game.pieces.names[blocker] or blocker)
    local message = "%s, and piece %s was in the way. No message says so: it needs the letter %s, by itself."
    verdict.check(named, "collision.names", { at = turn.after.mark }, message, words.roll(turn), blocker, blocker)
  end
  local stays = list.filter(record.turns, function(turn) return turn.right and turn.rule.kind == "overshoot" end)
  local bumped = list.filter(stays, function(turn)
    return list.find(
      turn.message,
      function(line) return record.bumps[text.shape(line)] and words.has({ line }, turn.piece) end
    )
  end)
  if #stays > 0 and #bumped == #stays and not verdict.failed("finish.overshoot") then
    local message = "%s, which is past the end, and was told that it is in its own way. Look only for other pieces."
    verdict.fail("collision.names", message:format(words.roll(stays[1])), { at = stays[1].after.mark, kind = "itself" })
  end
end

---@param games Game[]
---@param record Record
function turns.judge(games, record)
  for _, game in ipairs(games) do
    local square = game.menus[1] and game.pieces.started_on
    if square then
      local message = ("The first board already has a piece on %s. %s"):format(
        words.square(square),
        RULES["moves.start"]
      )
      verdict.fail("moves.start", message, { at = game.menus[1].mark })
    end
  end
  for _, turn in ipairs(record.miscounted) do
    charge("moves." .. strides.direction(turn.from, turn.roll), turn, strides.outcome(turn, {}) --[[@as Outcome]])
  end
  for _, turn in ipairs(record.charged) do
    charge(turn.part, turn, turn.rule)
  end
  -- A program with no jumps at all earns nothing for having no false ones.
  local has_jumps = list.find(record.turns, function(turn) return turn.right and turn.part:find("^jumps") end)
  for _, turn in ipairs(record.turns) do
    local winner = turn.right and turn.ended and turns.winner(turn) or turn.piece
    if winner ~= turn.piece then
      local message = "%s, exactly to the last square, but the program said that player %s won."
      verdict.fail("finish.win", message:format(words.roll(turn), winner), { at = turn.after.mark, kind = "who" })
    elseif turn.right then
      verdict.pass(turn.part)
      if has_jumps and turn.part:find("^moves") and assignment.SYMBOL_AT[turn.to] then
        verdict.pass("jumps.starts-only")
      end
    end
  end
  judge_names(record)
end

---Which rule a wrong next player breaks: the order of play, the number of players, or the loss of a turn.
---@param turn Turn
---@return string part
local function order_broken(turn)
  local number, next, players = assignment.NUMBER[turn.piece], assignment.NUMBER[turn.after.piece], turn.game.players
  local kind = turn.rule and turn.rule.kind
  if next == 1 and number > 1 and number < players or number >= players and next == number + 1 then
    return "player-count.pieces"
  end
  return kind == "collision" and "collision.turn" or kind == "overshoot" and "finish.overshoot" or "moves.order"
end

---@param games Game[]
function turns.judge_order(games)
  local wrong = {}
  for _, game in ipairs(games) do
    local first = game.menus[1]
    if first and first.piece ~= "a" then
      verdict.fail(
        "moves.order",
        ("Player %s had the first turn. Player a starts."):format(first.piece),
        { at = first.mark }
      )
    end
    for _, turn in ipairs(game.turns) do
      local next, shoved = turn.after.piece, turn.shoved
      if
        shoved
        and shoved.to
        and turn.rule
        and not turn.rule.blocker
        and (turn.right or not turn.to or turn.to == turn.from)
      then
        local message =
          "It was player %s's turn, but piece %s moved to square %d. A roll moves that player's piece alone."
        verdict.fail(
          "moves.order",
          message:format(turn.piece, shoved.piece, shoved.to),
          { at = turn.after.mark, kind = "piece" }
        )
      elseif next == assignment.after(turn.piece, game.players) then
        if turn.after.label or turn.right then verdict.pass("moves.order") end
        if turn.after.label or turn.right then verdict.pass("player-count.pieces") end
      elseif next and turn.right ~= false and assignment.NUMBER[turn.piece] <= game.players then
        wrong[#wrong + 1] = turn
      end
    end
  end
  local broken = list.set(list.map(wrong, order_broken))
  local root = broken["moves.order"] and "moves.order" or broken["player-count.pieces"] and "player-count.pieces"
  for _, turn in ipairs(wrong) do
    local part, players = order_broken(turn), turn.game.players
    local message = "%s. With %d players, %s is next whatever came of that roll, but the program gave the turn to %s."
    message = message:format(words.roll(turn), players, assignment.after(turn.piece, players), turn.after.piece)
    if part == (root or part) then verdict.fail(part, message, { at = turn.after.mark, kind = "order" }) end
  end
end

return turns

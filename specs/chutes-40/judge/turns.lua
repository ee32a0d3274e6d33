-- `moves`, `jumps`, `collision` and `finish`: where a roll takes a piece, and who plays next.
local assignment = require("assignment")
local list = require("referee.list")
local say = require("judge.say")
local screens = require("read.screen")
local text = require("referee.text")
local verdict = require("referee.verdict")

local turns = {}

local RULES = {
  ["moves.start"] = "Pieces start off the board, so a first roll of 1 leads to square 0.",
  ["moves.forward"] = "A piece moves forward by exactly its roll.",
  ["moves.backward"] = "In power mode a negative roll moves the piece backwards.",
  ["jumps.backwards"] = "Chutes and ladders work the same after a backward roll.",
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
  local stay, jump = "so the piece must stay " .. say.place(from), rule.jump
  if rule.kind == "overshoot" then return "That is past the last square, " .. stay end
  local way = jump and ("The %s on %s"):format(jump.kind, say.square(jump.start)) or "That"
  local blocker = rule.blocker and (", where %s stands, %s"):format(rule.blocker, stay) or ""
  return ("%s leads to %s%s"):format(way, say.square(rule.target), blocker)
end

---@param witness Witness
local function charge(witness)
  local turn, rule = witness.turn, witness.rule
  local result = rule.kind == "win" and (turn.to or rule.to) == rule.to and "the game went on" or say.result(turn)
  local advice = RULES[witness.part] or "Every piece that lands there must follow it."
  local message = ("%s. %s, but %s. %s"):format(say.roll(turn), due(rule, turn.from), result, advice)
  verdict.fail(witness.part, message, { at = turn.after.mark, earlier = turn.before.mark })
end

---@param record Record
local function judge_names(record)
  local collisions = list.filter(record.turns, function(turn) return turn.rule.blocker end)
  local kept = list.filter(collisions, function(turn) return turn.right end)
  for _, turn in ipairs(#kept > 0 and kept or collisions) do
    local blocker, said = turn.rule.blocker or "", table.concat(turn.message, " ")
    local named = text.has_word(said, blocker) or text.has_word(said, turn.game.names[blocker] or blocker)
    local message = "%s, and piece %s was in the way. No message says so: it needs the letter %s, by itself."
    say.check(named, "collision.names", turn.after, message, say.roll(turn), blocker, blocker)
  end
  local stays = list.filter(record.turns, function(turn) return turn.right and turn.rule.kind == "overshoot" end)
  local meets_itself = list.all(stays, function(turn)
    local bump = list.find(turn.message, function(line) return record.bumps[text.shape(line)] end)
    return bump and text.has_word(bump, turn.piece)
  end)
  if stays[1] and meets_itself and not verdict.failed("finish.overshoot") then
    local message = "%s, which is past the end, and was told that it is in its own way. Look only for other pieces."
    say.fail("collision.names", stays[1].after, message, say.roll(stays[1]))
  end
end

---@param games Game[]
---@param record Record
function turns.judge(games, record)
  for _, game in ipairs(list.filter(games, function(game) return game.pieces and game.pieces.started_on end)) do
    local message = "The first board already has a piece on %s. " .. RULES["moves.start"]
    say.fail("moves.start", game.menus[1], message, say.square(game.pieces.started_on))
  end
  list.map(record.charged, charge)
  -- A program with no jumps at all earns nothing for having no false ones.
  local has_jumps = list.find(record.turns, function(turn) return turn.right and turn.part:find("^jumps") end)
  for _, turn in ipairs(list.filter(record.turns, function(turn) return turn.right end)) do
    local winner = turn.ended and screens.winner(turn.after, turn.piece) or turn.piece
    local message = "%s, exactly to the last square, but the program said that player %s won."
    say.check(winner == turn.piece, turn.part, turn.after, message, turn.ended and say.roll(turn), winner)
    if has_jumps and turn.part:find("^moves") and assignment.SYMBOL_AT[turn.to] then
      verdict.pass("jumps.starts-only")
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
      say.fail("moves.order", first, "Player %s had the first turn. Player a starts.", first.piece)
    end
    for _, turn in ipairs(game.turns) do
      local next, shoved = turn.after.piece, turn.rule and not turn.rule.blocker and turn.shoved
      if shoved and shoved.to and (turn.right or (turn.to or turn.from) == turn.from) then
        local message =
          "It was player %s's turn, but piece %s moved to square %d. A roll moves that player's piece alone."
        say.fail("moves.order", turn.after, message, turn.piece, shoved.piece, shoved.to)
      elseif next ~= assignment.after(turn.piece, game.players) then
        wrong[#wrong + 1] = next and turn.right ~= false and assignment.NUMBER[turn.piece] <= game.players and turn
          or nil
      elseif turn.after.label or turn.right then
        verdict.pass("moves.order")
        verdict.pass("player-count.pieces")
      end
    end
  end
  local root = list.find(
    { "moves.order", "player-count.pieces" },
    function(part) return list.has(list.map(wrong, order_broken), part) end
  )
  for _, turn in ipairs(list.filter(wrong, function(turn) return not root or order_broken(turn) == root end)) do
    local players, next = turn.game.players, assignment.after(turn.piece, turn.game.players)
    local message = "%s. With %d players, %s is next whatever came of that roll, but the program gave the turn to %s."
    say.fail(order_broken(turn), turn.after, message, say.roll(turn), players, next, turn.after.piece)
  end
end

return turns

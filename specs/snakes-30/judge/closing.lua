-- `game-over`, `quit` and `turn-limit`: the lines that close a game.
local Game = require("play.game")
local handout = require("handout")
local list = require("referee.list")
local rule = require("judge.rule")
local stall = require("play.stall")
local texts = require("read.texts")
local verdict = require("referee.verdict")
local win = require("judge.win")

local closing = {}

local OCCASIONS = { win = "After a win", quit = "After E", limit = "When the turns run out" }
-- Faults that take away the loop through a snake, or end the game before the limit.
local HINDRANCES = { "jumps.snakes", "board", "moves", "die", "win.ends", "turn-order", "completes" }

---@param kind string "win", "quit" or "limit".
---@param said Said
---@param game Game
local function judge_game_over(kind, said, game)
  local at = game.presses[#game.presses].mark
  -- A crash, or a game that never stops, is charged for that alone.
  if not said.over and (game.broke or kind == "win" and not game.is_over) then return end
  local message = "%s, the program must print `%s`. It did not."
  if verdict.check(said.over, "game-over." .. kind, { at = at }, message, OCCASIONS[kind], handout.texts.over) then
    rule.text("over", said, "The game-over line", at)
  end
end

---@param said Said
---@param occasion string
---@param at Mark
local function judge_no_limit_line(said, occasion, at)
  if not texts.certain(said.limit) then return end
  local message = occasion .. ", but the program says that the maximum number of turns was reached."
  verdict.fail("turn-limit.exists", message, { at = at, kind = "false" })
end

---A closing line in a game that then goes on, though nobody is near the end.
---@param game Game
local function judge_false_ending(game)
  for _, turn in ipairs(game.turns) do
    local before = turn.before
    if before and before.to >= handout.WITHIN_REACH and before == game.finisher then return end
    local said = before and before.press ~= turn.press and before.press.role == "turn" and before.press.said or {}
    if texts.certain(said.limit) then
      local message = "The program said that the turns had run out, but plays another."
      return verdict.fail("turn-limit.exists", message, Game.at(turn, "ignored", before))
    elseif texts.certain(said.over) and before and before.to < handout.WITHIN_REACH then
      local message = "The program printed its game-over line, but the game goes on."
      return verdict.fail("game-over.words", message, Game.at(turn, "early", before))
    end
  end
end

---@param ending Ending
local function judge_limit(ending)
  local game, at = ending.game, ending.at
  if ending.kind == "limit" then
    verdict.pass("turn-limit.exists")
    rule.text("limit", ending.said, "The line for the turn limit", at)
  elseif
    ending.kind == "win"
    and not ending.at_limit
    and not game.turns[(ending.turn or { index = #game.turns }).index + 1]
  then
    judge_no_limit_line(
      ending.said,
      ("This game was won after %d turns, and others last longer"):format(#game.turns),
      at
    )
  elseif #game.turns > stall.ALLOWED then
    local message = "The game is still going after %d turns. It must have a maximum number of turns, of %d at most."
    verdict.fail("turn-limit.exists", message:format(#game.turns, params.longest_limit), { at = at })
  end
end

---@param endings Ending[]
---@param games Game[]
---@param is_steered boolean
function closing.judge_endings(endings, games, is_steered)
  for _, ending in ipairs(endings) do
    judge_false_ending(ending.game)
    judge_limit(ending)
    if ending.kind == "win" or ending.kind == "limit" then judge_game_over(ending.kind, ending.said, ending.game) end
  end
  local deaf = list.find(games, function(game) return game.ignored_limit end)
  if deaf and verdict.open({ "turn-limit.exists" })[1] and stall.question(deaf.program).try.source == "hint" then
    local message =
      "The program was given a limit of %d turns, but played %d, and no game was seen to run out of turns."
    verdict.fail("turn-limit.exists", message:format(deaf.ignored_limit, #deaf.turns), Game.at(deaf.turns[#deaf.turns]))
  end
  rule.block({ "turn-limit" }, { "turn-limit.exists" }, "The line counts once the game ends at a limit.")
  if is_steered then rule.block({ "turn-limit" }, HINDRANCES, "No game could be kept going until the limit.", games) end
  local message = "No game ran out of turns, and the dice could not be steered into a loop through a snake. A person "
    .. "must look for the limit in the source."
  verdict.leave({ "turn-limit" }, message)
end

---@param quits Interruption[]
function closing.judge_quits(quits)
  for _, quit in ipairs(quits) do
    local game, press = quit.game, quit.presses[1]
    local said = texts.among(game:lines_from(press), game.program.chatter)
    if said.thanks or quit.has_ended and not game.broke then
      rule.text("thanks", said, "The thanks after E", press.mark)
    end
    if quit.has_ended then
      judge_game_over("quit", said, game)
      judge_no_limit_line(said, "E ended the game", press.mark)
      if not press.turns[1] then win.judge_no_winner(said, "E ended the game", press.mark) end
    end
  end
end

---`game-over` is judged on the endings that were seen.
function closing.finish()
  local kinds = { "game-over.win", "game-over.quit", "game-over.limit" }
  if #verdict.open(kinds) == #kinds then return end
  rule.waive(kinds)
  rule.block({ "game-over" }, { "game-over" }, "The words count once the line is printed.")
end

return closing

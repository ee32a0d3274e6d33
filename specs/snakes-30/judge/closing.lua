-- `game-over`, `quit` and `turn-limit`: the lines that close a game.
local handout = require("handout")
local messages = require("read.messages")
local stall = require("play.stall")
local verdict = require("judge.verdict")
local win = require("judge.win")

local closing = {}

local texts = handout.texts
local OCCASIONS = { win = "After a win", quit = "After E", limit = "When the turns run out" }

---@param kind string win, quit or limit
---@param said Said
---@param at table
local function judge_game_over(kind, said, at)
  if said.over then
    verdict.pass("game-over." .. kind)
    verdict.text("game-over", OCCASIONS[kind], texts.over, said.over, at)
  else
    verdict.fail("game-over." .. kind, ("%s, the program must print `%s`. It did not.")
      :format(OCCASIONS[kind], texts.over),
      { at = at })
  end
end

---@param said Said
---@param occasion string
---@param at table
local function judge_no_limit_line(said, occasion, at)
  if messages.certain(said.limit) then
    verdict.fail("turn-limit.exists",
      occasion .. ", but the program says that the maximum number of turns was reached.",
      { at = at, kind = "false" })
  end
end

---A closing line in a game that then goes on.
---@param game Game
local function judge_false_endings(game)
  for _, turn in ipairs(game.turns) do
    local before = turn.before
    if before and before.to >= handout.LAST then return end
    local said = before and before.step ~= turn.step and before.step.role == "continue" and before.step.said or {}
    if messages.certain(said.limit) then
      return verdict.fail("turn-limit.exists", "The program said that the turns had run out, but plays another.",
        verdict.at(turn, before, "ignored"))
    elseif messages.certain(said.winner) then
      return verdict.fail("win.ends", "The program named a winner, but plays another turn.",
        verdict.at(turn, before, "late"))
    elseif said.over and said.over.level == messages.EXACT then
      return verdict.fail("game-over.words", "The program printed its game-over line, but the game goes on.",
        verdict.at(turn, before, "early"))
    end
  end
end

---@param endings Ending[]
function closing.judge_endings(endings)
  for _, ending in ipairs(endings) do
    local game, said, at = ending.game, ending.said, ending.at
    judge_false_endings(game)
    if ending.kind == "win" or ending.kind == "limit" then judge_game_over(ending.kind, said, at) end
    if ending.kind == "limit" then
      verdict.pass("turn-limit.exists")
      verdict.text("turn-limit", OCCASIONS.limit, texts.limit, said.limit, at)
    elseif ending.kind == "win" and not ending.at_limit then
      judge_no_limit_line(said, ("This game was won after %d turns, and others go on for longer"):format(#game.turns),
        at)
    elseif #game.turns > stall.allowed() then
      verdict.fail("turn-limit.exists", ("The game is still going after %d turns in which nobody won. It must have a "
        .. "maximum number of turns, of %d at most."):format(#game.turns, params.longest_limit), { at = at })
    end
  end
  if verdict.failed("turn-limit.exists") or verdict.passed("turn-limit.exists") then
    skip("turn-limit")
  else
    unjudged("turn-limit", "No game ran out of turns, and the dice could not be steered into a loop through a snake. "
      .. "A person must look for the limit in the source.")
  end
end

---@param quits Quit[]
function closing.judge_quits(quits)
  local any_ended = false
  for _, quit in ipairs(quits) do any_ended = any_ended or quit.ended end
  for _, quit in ipairs(quits) do
    local game = quit.game
    local said, at = messages.among(game:lines_since(quit.step)), game.steps[#game.steps].mark
    if quit.ended and not game.failed then
      verdict.text("quit", OCCASIONS.quit, texts.thanks, said.thanks, at)
      judge_game_over("quit", said, at)
      judge_no_limit_line(said, "E ended the game", at)
      if #quit.step.turns == 0 then win.judge_no_winner(said, "E ended the game", at) end
    elseif said.thanks or not any_ended and not game.failed then
      verdict.text("quit", OCCASIONS.quit, texts.thanks, said.thanks, quit.step.mark)
    end
  end
  skip("quit.punctuation")
end

---`game-over` is judged on the endings that were seen.
function closing.finish()
  for kind in pairs(OCCASIONS) do
    if verdict.passed("game-over." .. kind) or verdict.failed("game-over." .. kind) then return skip("game-over") end
  end
end

return closing

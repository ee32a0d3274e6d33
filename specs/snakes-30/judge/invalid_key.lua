-- `invalid-key`: its text, and a game that goes on unchanged.
local handout = require("handout")
local messages = require("read.messages")
local verdict = require("judge.verdict")

local invalid_key = {}

local UNCHANGED = "invalid-key.unchanged"

---What differs from an undisturbed game. A rule that fails there too is not held against this one.
---@param turn Turn
---@return string?
local function change_in(turn)
  local before, own = turn.before, turn.own
  if verdict.failed("start.first", "turn-order.alternate", "turn-order.numbers", "turn-line.fields") then return nil end
  local player = before and 3 - before.player or 1
  if turn.player ~= player then return ("it is player %d's turn, but player %d moves"):format(player, turn.player) end
  local square = own and own.to or handout.FIRST
  if turn.from ~= square and not verdict.failed("start.square", "moves.start", "moves.sum", "jumps.snakes",
    "jumps.ladders", "jumps.floor") then
    return ("player %d should be on square %d, but starts from %d"):format(player, square, turn.from)
  end
  if turn.number and turn.number ~= turn.index and turn.number ~= (turn.index + 1) // 2
    and not verdict.failed("turn-line.number") then
    return ("the turn is numbered %d, though it is turn %d"):format(turn.number, turn.index)
  end
end

---@param game Game
---@param step Step the last invalid key
---@param count integer how many were typed in a row
local function judge_aftermath(game, step, count)
  local typed = count == 1 and ("the key `%s`"):format(step.key) or ("%d invalid keys in a row"):format(count)
  local function fail_with(what, at, kind)
    verdict.fail(UNCHANGED, ("After %s, %s. An invalid key must change nothing."):format(typed, what),
      { at = at, kind = kind })
  end
  local following = game.steps[step.index + 1]
  if #step.turns > 0 then return fail_with("a turn was played", step.mark, "turn") end
  if not following then return game.failed or fail_with("the game ended", step.mark, "end") end
  if not game.program.layout then return skip(UNCHANGED) end
  if #following.turns == 0 and not game.failed and not verdict.failed("keys.continue", "turn-line.fields") then
    return fail_with("C played no turn", following.mark, "idle")
  end
  for _, turn in ipairs(game.turns) do
    local change = turn.step.index > step.index and change_in(turn)
    if change then return fail_with(change, turn.step.mark, "change") end
  end
  verdict.pass(UNCHANGED)
end

---@param game Game
local function judge_interruption(game)
  local last, count = nil, 0
  for _, step in ipairs(game.steps) do
    if step.role == "invalid" then
      last, count = step, count + 1
      -- Giving up after many keys, or crashing, is one mistake and not also a missing text.
      local gave_up = step == game.steps[#game.steps] and (count > 1 or game.failed)
      if step.said.invalid and count <= 2 or not step.said.invalid and not gave_up then
        verdict.text("invalid-key", ("After the key `%s`"):format(step.key), handout.texts.invalid, step.said.invalid,
          step.mark)
      end
    end
  end
  if last then judge_aftermath(game, last, count) end
end

---@param game Game one in which only C was typed
local function judge_false_alarm(game)
  for _, turn in ipairs(game.turns) do
    if turn.step.role == "continue" and messages.certain(turn.step.said.invalid) then
      return verdict.fail(UNCHANGED,
        ("`%s` is a valid key, but the program calls it invalid. Is the line break after it "
        .. "read as a key?"):format(turn.step.key), verdict.at(turn, nil, "valid"))
    end
  end
end

---@param interrupted Game[]
---@param plain Game[]
function invalid_key.judge(interrupted, plain)
  for _, game in ipairs(interrupted) do judge_interruption(game) end
  for _, game in ipairs(plain) do judge_false_alarm(game) end
  skip("invalid-key.punctuation")
end

return invalid_key

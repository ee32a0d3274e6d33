-- `collision`: a piece that would land on another, after any jump, stays where it is, and the other is named.

local text = require("read.text")
local verdicts = require("judge.verdicts")
local words = require("judge.words")

local M = {}

M.PARTS = { "turn", "after-jump", "names" }

---@param turn Turn
---@return string
local function situation(turn)
  local rule = turn.rule
  local way = rule.jump and (", and the %s leads"):format(rule.jump.kind) or ", which leads"
  return ("%s%s to square %d, where %s stands"):format(words.roll(turn), way, rule.target, rule.blocker)
end

--- What is wrong with a turn that should have been lost to a collision.
---@param turn Turn
---@return string?
local function complaint(turn)
  if turn.fault == "collision" then
    local result = turn.to == turn.rule.target and "it left its square" or words.result(turn)
    return ("%s. The piece must stay %s, but %s."):format(situation(turn), words.place(turn.from), result)
  elseif turn.shoved and turn.sure then
    return ("%s. The turn is lost and nobody moves, but %s left its square."):format(situation(turn), turn.shoved.piece)
  end
  return nil
end

---@param turn Turn
local function judge_name(turn)
  local blocker = turn.rule.blocker
  if text.has_word(turn.message, blocker) or text.has_word(turn.message, (turn.game.labels[blocker] or blocker)) then
    verdicts.pass("collision.names")
  else
    local message = "%s. The program must say which player is in the way, but no message has the letter %s."
    verdicts.fail("collision.names", turn.after, message:format(situation(turn), blocker))
  end
end

--- The shapes of the lines that, whenever they are printed in a collision, name the piece in the way.
---@param turns Turn[]
---@return table<string, boolean>
local function naming_shapes(turns)
  local shapes = {}
  for _, turn in ipairs(turns) do
    local blocker = turn.right and turn.rule.blocker
    for _, line in ipairs(blocker and blocker ~= "a" and turn.message or {}) do
      local shape = text.shape(line)
      shapes[shape] = shapes[shape] ~= false and text.has_word({ line }, blocker)
    end
  end
  return shapes
end

--- A piece that stays after a roll past the end has not landed on itself. One that wrongly moves may meet others.
---@param turns Turn[]
local function judge_overshoots(turns)
  for _, turn in ipairs(turns) do
    if turn.fault == "finish" then
      return
    end
  end
  local naming = naming_shapes(turns)
  for _, turn in ipairs(turns) do
    for _, line in ipairs(turn.right and turn.rule.kind == "overshoot" and turn.message or {}) do
      if naming[text.shape(line)] then
        local message = '%s, which is past the end, and the program also printed "%s". Nobody is in the way: '
          .. "compare the square with those of the other pieces only."
        verdicts.fail("collision.names", turn.after, message:format(words.roll(turn), line), { kind = "itself" })
      end
    end
  end
end

---@param turns Turn[]
function M.judge(turns)
  judge_overshoots(turns)
  local kept, broken = { plain = {}, jump = {} }, { plain = {}, jump = {} }
  for _, turn in ipairs(turns) do
    if turn.rule and turn.rule.kind == "blocked" and (turn.right or turn.fault == "collision") then
      table.insert((complaint(turn) and broken or kept)[turn.rule.jump and "jump" or "plain"], turn)
    elseif turn.fault == "collision" then
      local message = "%s. Square %d is free, but the turn was lost as if another piece stood there."
      local details = { earlier = turn.before, kind = "free square" }
      verdicts.fail("collision.turn", turn.after, message:format(words.roll(turn), turn.rule.target), details)
    end
  end

  for _, turn in ipairs(broken.plain) do
    verdicts.fail("collision.turn", turn.after, complaint(turn), { earlier = turn.before })
  end
  -- A fault that shows only now and then, with or without a jump, is one fault.
  for _, turn in ipairs((#broken.plain == 0 or #kept.jump == 0) and broken.jump or {}) do
    local message = complaint(turn) .. " Look for another piece after the chute or ladder."
    verdicts.fail("collision.after-jump", turn.after, message, { earlier = turn.before })
  end
  for part, noticed in pairs({ turn = kept.plain, ["after-jump"] = kept.jump }) do
    for _, turn in ipairs(noticed) do
      verdicts.pass("collision." .. part)
      judge_name(turn)
    end
  end
  for _, turn in ipairs(#kept.plain == 0 and broken.plain or {}) do
    judge_name(turn)
  end
end

return M

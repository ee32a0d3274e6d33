-- Makes a way that leads to the game shorter, and its game more like the handout's.
local list = require("referee.list")
local trials = require("referee.trials")

local refine = {}

local ODD_NUMBER = 739
local MOST_RIVALS, TUNING_ROUNDS, FAR_OFF, CLEAR_GAIN, FIT_SHARE = 8, 4, 0.6, 0.1, 0.7
-- Games that are far from the handout's differ this much by chance. Following that would spoil right answers.
local NEAR, NOISE = 0.8, 0.03

---What was typed last when a question came again: as it was, in a refusal that ends alike, or in silence.
---One that comes turn after turn may be the game's own, and have refused every guess.
---@param trial Trial
---@param step Step
---@return string[]
local function later_keys(trial, step)
  local asked, last = step.asked, {}
  for _, other in ipairs(list.filter(trial.answers, function(other) return other.reply == step.reply end)) do
    if other.asked.id == asked.id then last[1] = other.try.key end
    if other.asked.line == asked.line or other.asked.id:match("^(.-)\t+$") == asked.id then last[2] = other.try.key end
  end
  local turns =
    list.distinct(list.map(trial.answers, function(other) return other.asked.id == asked.id and other.reply or nil end))
  local keys = list.joined(#turns > 2 and not asked.pauses and step.try.source ~= "person" and { "play" } or {}, last)
  return list.filter(list.distinct(keys), function(key) return key ~= step.try.key end)
end

---Leaves out refused answers and detours, where the game is seen as well without them.
---@param guide Guide
---@param best Trial
---@return Trial
function refine.shortened(guide, best)
  for _, step in ipairs(trials.questions(best)) do
    for _, key in ipairs(later_keys(best, step)) do
      local trial = trials.run(guide, trials.way_with(best, key, step), best.launch)
      best = trial.score >= best.score and #trial.answers < #best.answers and trial or best
    end
  end
  return best
end

---Gives a name wherever the game prints a guessed answer back, so that two players are not both called `1`.
---A number is tried first, because a letter sends a careless read of a number into an endless loop.
---@param guide Guide
---@param best Trial
---@return Trial
function refine.named(guide, best)
  ---@param step Step
  ---@param key string
  ---@return Trial?
  local function echoing(step, key)
    local trial = trials.run(guide, trials.way_with(best, key, step), best.launch)
    local answer = list.find(trial.answers, function(other) return other.asked.id == step.asked.id end)
    local echoes = answer
      and list.count(
        trial.session.replies,
        function(reply) return table.concat(reply.lines, "\n"):find(answer.try.text, 1, true) end
      )
    return trial.score >= best.score and #trial.answers <= #best.answers and (echoes or 0) > 1 and trial or nil
  end
  for _, step in ipairs(trials.questions(best)) do
    local asked, is_guess = step.asked, step.try.source == "guess" and step.try.role ~= "name"
    local is_open = not asked.high and not asked.pauses and #asked.choices < 2
    if (is_guess or step.try.source == "screen") and is_open and echoing(step, "=" .. ODD_NUMBER) then
      best = echoing(step, "role name") or best
    end
  end
  return best
end

---Whether a hint has named the number, and no other question was taken to ask for the same.
---@param trial Trial
---@param step Step
---@return boolean
local function is_hinted(trial, step)
  local taken = step.try
  local function asks_the_same(other) return other.try.role == taken.role and other.asked.id ~= step.asked.id end
  return taken.source == "hint" and taken.role ~= nil and not list.find(trial.answers, asks_the_same)
end

---The other answers that may set up another game. A hinted number is not second-guessed unless the game is far off,
---because another value could hide a mistake.
---@param trial Trial
---@param step Step
---@param worth number
---@return Try[]
local function rivals(trial, step, worth)
  local taken, is_named = step.try, is_hinted(trial, step) and worth > FAR_OFF
  local open = list.filter(step.others, function(other)
    if taken.source == "person" or other.text == taken.text then return false end
    if is_named then return other.source == "hint" and other.key ~= taken.key and not taken.listed end
    return other.source ~= "guess" or other.role and tonumber(taken.text or "") and #step.asked.choices < 2
  end)
  -- A way holds keys, so of a role's values only the first can be tried.
  open = list.distinct(open, function(other) return other.key end)
  return list.slice(list.distinct(open, function(other) return other.text or other end), 1, MOST_RIVALS)
end

---@param trial Trial
---@return string
local function typed(trial)
  return table.concat(list.map(trial.answers, function(step) return step.try.text end), "\n")
end

---Changes one answer at a time, and keeps each change after which whole games are more like the handout's.
---@param guide Guide
---@param best Trial
---@return Trial
function refine.tuned(guide, best)
  if not (guide.worth and best.answers[1]) then return best end
  local worth, stalls, weighed = guide.worth(trials.settled(best), best), 0, { [typed(best)] = true }
  local as_hinted
  ---@param key string
  ---@param step Step
  ---@param other? Step
  local function weigh(key, step, other)
    if worth >= 1 or stalls >= trials.MOST_STALLS then return end
    local trial = trials.run(guide, trials.way_with(best, key, step, other), best.launch)
    -- A game that is over at once looks flawless in a trial, so one that looks worse may still be the better.
    local is_fit = trial.score >= FIT_SHARE * best.score and not weighed[typed(trial)]
    local found = is_fit and guide.worth(trials.settled(trial), trial) or 0
    stalls, weighed[typed(trial)] = stalls + trials.stall(trial), true
    if found > worth + (trial.score < best.score and CLEAR_GAIN or worth < NEAR and NOISE or 0) then
      as_hinted = as_hinted or is_hinted(best, step) and best or nil
      best, worth = trial, found
    end
  end
  for _ = 1, TUNING_ROUNDS do
    local before = worth
    for _, asked in ipairs(trials.questions(best)) do
      local step = list.find(best.answers, function(step) return step.asked.id == asked.asked.id end)
      for _, rival in ipairs(step and rivals(best, step, worth) or {}) do
        weigh(rival.key, step or asked)
      end
    end
    -- Two low numbers, such as a length and a limit, may each hide the gain from raising the other.
    local guessed = list.filter(trials.questions(best), function(step) return step.try.source == "guess" end)
    for index, step in ipairs(guide.roles and guessed or {}) do
      for _, other in ipairs(list.slice(guessed, index + 1)) do
        if worth < FAR_OFF then weigh("role " .. guide.roles[1], step, other) end
      end
    end
    if worth < before + NOISE then break end
  end
  -- Where nothing leads near the handout's game, the fault is more likely the program's than the hints'.
  return worth < NEAR and as_hinted or best
end

return refine

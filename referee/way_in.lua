-- Finds the way through a program's own questions to the handout's game, by trying.
local Session = require("referee.session")
local list = require("referee.list")
local text = require("referee.text")

local way_in = {}

---One run of the search.
---@class Trial
---@field way Way
---@field score number
---@field session Session
---@field answers Step[] The steps at which something was typed.
---@field mixed string[] The questions that were answered with guesses, and then found to be the game's own.

---A way that is still to be tried.
---@class Lead
---@field from Trial
---@field cost number How far down its question's tries it lies.
---@field first? { id: string, key: string }
---@field bar? string

local MOST_TRIALS, MOST_STALLS, LAUNCHES = 160, 10, 3
local ODD_NUMBER, GLIMPSE = 739, 0.5
-- A guess that cuts the game short, or that the game took for a move, must be bettered, however well it went.
local DOUBTED = 0.9
-- A number that a hint has named is doubted only after this many tries at each of the other questions.
local TRUST_IN_HINTS = 6
local MOST_RIVALS, TUNING_ROUNDS, FAR_OFF, CLEAR_GAIN = 8, 4, 0.6, 0.1
-- Games that are far from the handout's differ this much by chance. Following that would spoil right answers.
local NEAR, NOISE = 0.8, 0.03
-- A flood is stopped at once. A silent loop takes a while to tell from work.
local STALL = { hang = 1, flood = 0.3, limit = 1, budget = MOST_STALLS }

---@generic T: table
---@param map T
---@return T
local function copy(map)
  local copied = {}
  for key, value in pairs(map) do
    copied[key] = value
  end
  return copied
end

---@param from? Way
---@return Way
local function fork(from)
  return {
    first = copy(from and from.first or {}),
    barred = copy(from and from.barred or {}),
    survived = {},
    prompts = {},
  }
end

---@param guide Guide
---@param way Way
---@param launch StartOptions
---@return Trial
local function try(guide, way, launch)
  local session <close> = Session.open(guide, way, { launch = launch, risk = false })
  local score = guide.trial(session)
  local answers = list.filter(session.steps, function(step) return step.try.text end)
  local answered = list.set(list.map(answers, function(step)
    local is_offered = step.asked.pauses and step.try.text == "" or step.try.source == "screen" and step.reply > 1
    return not is_offered and step.asked.id or nil
  end))
  local mixed = list.distinct(list.map(session.steps, function(step)
    local id = step.asked.id:gsub("\t+$", "")
    return not step.try.text and answered[id] and id or nil
  end))
  score = (session.derailed or session.stuck or #mixed > 0) and score * DOUBTED or score
  return { way = way, score = score, session = session, answers = answers, mixed = mixed }
end

---A program that breaks on one launch in ten must not be searched on that one.
---@param guide Guide
---@return Trial
---@return StartOptions
local function first_trial(guide)
  local best, kept
  for seed = 1, LAUNCHES do
    local launch = guide.launch and guide.launch(seed) or { seed = seed }
    local trial = try(guide, fork(), launch)
    if not best or trial.score > best.score then
      best, kept = trial, launch
    end
    if (trial.session.run.ending or "exit") == "exit" or trial.score >= 1 then break end
  end
  return best, kept
end

---@param trial Trial
---@param cost number
---@return Lead[]
local function around_last_answer(trial, cost)
  local step = trial.session.derailed
  if not step or #step.keys < 2 or step.try.source == "person" then return {} end
  return { { from = trial, cost = cost, bar = step.asked.id .. step.try.key } }
end

---Each other try at each question of a trial. A person's answer is not second-guessed.
---@param trial Trial
---@return Lead[]
local function leads_from(trial)
  local steps = list.distinct(trial.session.steps, function(step) return step.asked.id end)
  local leads = around_last_answer(trial, 0)
  for _, id in ipairs(trial.mixed) do
    leads[#leads + 1] = { from = trial, cost = 0, first = { id = id, key = "play" } }
  end
  for _, step in ipairs(steps) do
    -- Where an answer ended the program, barring one after another tries them all, as far as the game's own key.
    local _, play = list.find(step.keys, function(key) return key == "play" end)
    local skipped = step == trial.session.derailed and trial.score == 0 and (play or #step.keys) or 1
    local trust = step.try.source == "hint" and step.try.role and TRUST_IN_HINTS or 0
    for rank, key in ipairs(step.try.source ~= "person" and list.slice(step.keys, skipped + 1) or {}) do
      leads[#leads + 1] = { from = trial, cost = trust + rank, first = { id = step.asked.id, key = key } }
    end
  end
  return leads
end

---@param lead Lead
---@return Way
local function way_of(lead)
  local way = fork(lead.from.way)
  if lead.first then way.first[lead.first.id] = lead.first.key end
  if lead.bar then way.barred[lead.bar] = true end
  return way
end

---Follows the leads of the best trial so far and, until the game shows at all, of any that met a new question.
---@param guide Guide
---@param best Trial
---@param launch StartOptions
---@return Trial best Where none saw the game, the first of those that got furthest.
local function search(guide, best, launch)
  local met, stalls = {}, 0
  ---@param trial Trial
  ---@return boolean
  local function meets_new(trial)
    local new = list.filter(trial.session.steps, function(step) return not met[step.asked.id] end)
    for _, step in ipairs(new) do
      met[step.asked.id] = true
    end
    return #new > 0
  end
  meets_new(best)
  local leads = leads_from(best)
  for _ = 1, MOST_TRIALS do
    if best.score >= 1 or #leads == 0 or stalls >= MOST_STALLS then break end
    local cheapest = list.best(list.range(1, #leads), function(index) return -leads[index].cost end)
    local lead = table.remove(leads, cheapest)
    local trial = try(guide, way_of(lead), launch)
    local is_new = meets_new(trial)
    stalls = stalls + (STALL[trial.session.run.ending] or 0)
    if trial.score > best.score then
      -- A glimpse of the game may be a blind alley, so the earlier leads are kept.
      best, leads = trial, list.joined(leads_from(trial), best.score > 0 and trial.score < GLIMPSE and leads or {})
    elseif trial.score == best.score and (is_new or lead.cost == 0 and #trial.mixed < #lead.from.mixed) then
      leads = list.joined(leads_from(trial), leads)
    else
      list.extend(leads, around_last_answer(trial, lead.cost + 1))
    end
  end
  return best
end

---@param trial Trial
---@param step Step
---@param key string
---@return Way
local function way_with(trial, step, key)
  return way_of({ from = trial, cost = 0, first = { id = step.asked.id, key = key } })
end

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
---@param launch StartOptions
---@return Trial
local function shortened(guide, best, launch)
  for _, step in ipairs(list.distinct(best.answers, function(step) return step.asked.id end)) do
    for _, key in ipairs(later_keys(best, step)) do
      local trial = try(guide, way_with(best, step, key), launch)
      best = trial.score >= best.score and #trial.answers < #best.answers and trial or best
    end
  end
  return best
end

---Gives a name wherever the game prints a guessed answer back, so that two players are not both called `1`.
---A number is tried first, because a letter sends a careless read of a number into an endless loop.
---@param guide Guide
---@param best Trial
---@param launch StartOptions
---@return Trial
local function named(guide, best, launch)
  ---@param step Step
  ---@param key string
  ---@return Trial?
  local function echoing(step, key)
    local trial = try(guide, way_with(best, step, key), launch)
    local answer = list.find(trial.answers, function(other) return other.asked.id == step.asked.id end)
    local echoes = answer
      and list.count(
        trial.session.replies,
        function(reply) return table.concat(reply.lines, "\n"):find(answer.try.text, 1, true) end
      )
    return trial.score >= best.score and #trial.answers <= #best.answers and (echoes or 0) > 1 and trial or nil
  end
  for _, step in ipairs(list.distinct(best.answers, function(step) return step.asked.id end)) do
    local asked, is_guess = step.asked, step.try.source == "guess" and step.try.role ~= "name"
    local is_open = not asked.high and not asked.pauses and #asked.choices < 2
    if (is_guess or step.try.source == "screen") and is_open and echoing(step, "=" .. ODD_NUMBER) then
      best = echoing(step, "role name") or best
    end
  end
  return best
end

---Fixes what the trial did, so that later games do the same whatever their values.
---@param trial Trial
---@return Way
local function settled(trial)
  local way, answered = trial.way, {}
  for _, step in ipairs(trial.answers) do
    answered[text.shape(step.asked.line)] = true
  end
  for _, step in ipairs(list.distinct(trial.session.steps, function(step) return step.asked.id end)) do
    local shape = text.shape(step.asked.line)
    way.first[step.asked.id] = step.try.key
    way.prompts[shape] = not answered[shape] and shape:find("[%a\128-\255][%a\128-\255]") and true or nil
  end
  way.settled = true
  return way
end

---The other answers that may set up another game. A number that a hint has named is not second-guessed, because
---another value could hide a mistake, unless two questions were taken to ask for it or the game is far off.
---@param trial Trial
---@param step Step
---@param worth number
---@return Try[]
local function rivals(trial, step, worth)
  local taken = step.try
  local function asks_the_same(other) return other.try.role == taken.role and other.asked.id ~= step.asked.id end
  local is_named = taken.source == "hint" and taken.role and worth > FAR_OFF
  is_named = is_named and not list.find(trial.answers, asks_the_same)
  local open = list.filter(step.others, function(other)
    if taken.source == "person" or other.text == taken.text then return false end
    if is_named then return other.source == "hint" and other.key ~= taken.key end
    return other.source ~= "guess" or other.role and tonumber(taken.text or "") and #step.asked.choices < 2
  end)
  -- A way holds keys, so of a role's values only the first can be tried.
  open = list.distinct(open, function(other) return other.key end)
  return list.slice(list.distinct(open, function(other) return other.text or other end), 1, MOST_RIVALS)
end

---Changes one answer at a time, and keeps each change after which whole games are more like the handout's.
---@param guide Guide
---@param best Trial
---@param launch StartOptions
---@return Trial
local function tuned(guide, best, launch)
  ---@param trial Trial
  ---@return string
  local function typed(trial)
    return table.concat(list.map(trial.answers, function(step) return step.try.text end), "\n")
  end
  if not best.answers[1] then return best end
  local worth, stalls, weighed = guide.worth(settled(best), best), 0, { [typed(best)] = true }
  for _ = 1, TUNING_ROUNDS do
    local before = worth
    for _, id in ipairs(list.distinct(list.map(best.answers, function(step) return step.asked.id end))) do
      local step = list.find(best.answers, function(step) return step.asked.id == id end)
      for _, rival in ipairs(step and rivals(best, step, worth) or {}) do
        if not step or worth >= 1 or stalls >= MOST_STALLS then break end
        local trial = try(guide, way_with(best, step, rival.key), launch)
        local is_fit = trial.score >= DOUBTED * best.score and not weighed[typed(trial)]
        local found = is_fit and guide.worth(settled(trial), trial) or 0
        stalls, weighed[typed(trial)] = stalls + (STALL[trial.session.run.ending] or 0), true
        if found > worth + (trial.score < best.score and CLEAR_GAIN or worth < NEAR and NOISE or 0) then
          best, worth = trial, found
        end
      end
    end
    if worth < before + NOISE then break end
  end
  return best
end

---@param step Step
---@return string
local function told(step)
  local typed = step.try.text == "" and "Enter" or ("`%s`"):format(step.try.text)
  return step.asked.line == "" and typed or ("%s at %s"):format(typed, text.quoted(step.asked.said))
end

---Searches, within a fixed number of runs, and says in the report which way was taken.
---@param guide Guide
---@return Way way
---@return Trial trial The run that went that way. With a score of 0, the game was never seen.
function way_in.find(guide)
  local first, launch = first_trial(guide)
  local best = search(guide, first, launch)
  if best.score > 0 then
    best = named(guide, shortened(guide, best, launch), launch)
    best = guide.worth and tuned(guide, best, launch) or best
    local shown = list.distinct(best.answers, function(step) return step.asked.id .. step.try.key end)
    local steps = list.map(list.slice(shown, 1, 16), told)
    if #steps > 0 then notice(("The program's questions were answered so: %s."):format(table.concat(steps, "; "))) end
  end
  return settled(best), best
end

local ENDINGS = {
  exit = "ended",
  crash = "crashed",
  hang = "hung",
  flood = "printed without end",
  limit = "passed a limit",
  budget = "had used up its time",
}

---Why a session did not get to the game, or on with it: a finding for `unjudged`.
---@param session Session
---@return string? message Nothing, where no question of the program's own was in the way.
---@return Details? details
function way_in.obstacle(session)
  local answers = list.filter(session.steps, function(step) return step.try.text end)
  local step = session.derailed or session.stuck or answers[#answers]
  if not step then return nil end
  local at, asked = session.replies[step.reply].mark, text.quoted(text.trim(step.asked.said))
  if session.derailed then
    local message = "The program %s after the answer %s. No other answer that was tried led to the game either."
    return message:format(ENDINGS[session.run.ending], told(step)), { at = at, stuck = step.mark }
  end
  local question = list.find(session.steps, function(other) return other.asked.line == step.asked.line end) or step
  local message = "The program asks %s, and no answer that was tried led on to the game."
  return message:format(asked), { at = at, stuck = question.mark }
end

return way_in

-- Finds the way through a program's own questions to the handout's game, by trying.
local list = require("referee.list")
local refine = require("referee.refine")
local text = require("referee.text")
local trials = require("referee.trials")

local way_in = {}

---A way that is still to be tried.
---@class Lead
---@field from Trial
---@field cost number How far down its question's tries it lies.
---@field first? { id: string, key: string }
---@field bar? string

local MOST_TRIALS, LAUNCHES, GLIMPSE = 160, 3, 0.5
-- A number that a hint has named is doubted only after this many tries at each of the other questions.
local TRUST_IN_HINTS = 6

---A program that breaks on one launch in ten must not be searched on that one.
---@param guide Guide
---@return Trial
local function first_trial(guide)
  local best
  for seed = 1, LAUNCHES do
    local launch = guide.launch and guide.launch(seed) or { seed = seed }
    local trial = trials.run(guide, trials.fork(), launch)
    if not best or trial.score > best.score then best = trial end
    if (trial.session.run.ending or "exit") == "exit" or trial.score >= 1 then break end
  end
  return best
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
  local way = trials.fork(lead.from.way)
  if lead.first then way.first[lead.first.id] = lead.first.key end
  if lead.bar then way.barred[lead.bar] = true end
  return way
end

---Follows the leads of the best trial so far and, until the game shows at all, of any that met a new question.
---@param guide Guide
---@param best Trial
---@return Trial best Where none saw the game, the first of those that got furthest.
local function search(guide, best)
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
    if best.score >= 1 or #leads == 0 or stalls >= trials.MOST_STALLS then break end
    local cheapest = list.best(list.range(1, #leads), function(index) return -leads[index].cost end)
    local lead = table.remove(leads, cheapest)
    local trial = trials.run(guide, way_of(lead), best.launch)
    local is_new = meets_new(trial)
    stalls = stalls + trials.stall(trial)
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
  local best = search(guide, first_trial(guide))
  if best.score > 0 then
    best = refine.tuned(guide, refine.named(guide, refine.shortened(guide, best)))
    local shown = list.distinct(best.answers, function(step) return step.asked.id .. step.try.key end)
    local steps = list.map(list.slice(shown, 1, 16), told)
    if #steps > 0 then notice(("The program's questions were answered so: %s."):format(table.concat(steps, "; "))) end
  end
  return trials.settled(best), best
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

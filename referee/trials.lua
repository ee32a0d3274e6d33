-- One run of the search for a way in, and the ways that can be made from it.
local Session = require("referee.session")
local list = require("referee.list")
local text = require("referee.text")

---One run of the search.
---@class Trial
---@field way Way
---@field launch StartOptions
---@field score number
---@field session Session
---@field answers Step[] The steps at which something was typed.
---@field mixed string[] The questions that were answered with guesses, and then found to be the game's own.

-- A guess that cuts the game short, or that the game took for a move, must be bettered, however well it went.
local trials = { DOUBTED = 0.9, MOST_STALLS = 10 }

-- A flood is stopped at once. A silent loop takes a while to tell from work.
local STALL = { hang = 1, flood = 0.3, limit = 1, budget = trials.MOST_STALLS }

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
function trials.fork(from)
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
function trials.run(guide, way, launch)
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
  score = (session.derailed or session.stuck or #mixed > 0) and score * trials.DOUBTED or score
  return { way = way, launch = launch, score = score, session = session, answers = answers, mixed = mixed }
end

---The trial's way, with another try first at some of its questions.
---@param trial Trial
---@param key string
---@param ... Step
---@return Way
function trials.way_with(trial, key, ...)
  local way = trials.fork(trial.way)
  for _, step in ipairs({ ... }) do
    way.first[step.asked.id] = key
  end
  return way
end

---How much the trial counts against `MOST_STALLS`.
---@param trial Trial
---@return number
function trials.stall(trial) return STALL[trial.session.run.ending] or 0 end

---The first answer to each question.
---@param trial Trial
---@return Step[]
function trials.questions(trial)
  return list.distinct(trial.answers, function(step) return step.asked.id end)
end

---Fixes what the trial did, so that later games do the same whatever their values.
---@param trial Trial
---@return Way
function trials.settled(trial)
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

return trials

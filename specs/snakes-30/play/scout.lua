-- Finds out how to play this program: its set-up questions, its key for a turn, and its turn line.
local dice = require("play.dice")
local layout = require("read.layout")
local messages = require("read.messages")
local setup = require("play.setup")
local turns = require("read.turns")
local typing = require("play.typing")

local scout = {}

---@class Program
---@field setup Answer[] the answers to its set-up questions
---@field continue string the key that plays a turn
---@field layout Layout? none, if no turn can be read
---@field stuck table? the mark of a question that nothing answers
---@field chokes_after_end boolean? a C after the end makes it hang or flood
---@field turns_played integer
---@field stalls integer how many runs hung or flooded, which is slow

---@class Trial: Program
---@field sample Sample
---@field opening string[] the screen before the first key
---@field mark table
---@field menu boolean a menu was shown before the first key
---@field ending string?

local SAMPLE_KEYS, SAMPLE_GAMES, MOST_STALLS = 24, 6, 3

local last_line = typing.last_line

---@param key string
---@param past_menu boolean
---@param manual string?
---@param seed integer
---@return Trial
local function try(key, past_menu, manual, seed)
  local run <close> = start(dice.launch(seed))
  -- These keys are guesses. A real crash shows again in the games that follow.
  run:risk(false)
  local trial = { continue = key, turns_played = 0, stalls = 0 }
  trial.setup, trial.menu = setup.answer(run, past_menu, manual)
  trial.opening, trial.mark, trial.sample = run.lines, run:mark(), { run.lines }
  while run.waiting and #trial.sample <= SAMPLE_KEYS do
    local lines = typing.press(run, key)
    trial.sample[#trial.sample + 1] = lines
    local said = messages.among(lines)
    if #trial.sample > 2 and (messages.certain(said.winner) or messages.certain(said.limit)) then break end
  end
  trial.ending = run.ending
  return trial
end

---Plays with this key until the layout is certain, or there is no hope of one.
---@param key string
---@param past_menu boolean
---@param manual string?
---@return Trial
local function sample_games(key, past_menu, manual)
  local samples, best, stalls = {}, nil, 0
  for seed = 1, SAMPLE_GAMES do
    local trial = try(key, past_menu, manual, seed)
    local broke = trial.ending ~= nil and trial.ending ~= "exit"
    samples[seed] = trial.sample
    if not best or #trial.sample > #best.sample then best = trial end
    stalls = stalls + (broke and trial.ending ~= "crash" and 1 or 0)
    if seed == 1 and not broke then
      trial.layout = layout.learn(samples)
      if trial.layout and trial.layout.standard and trial.layout.borne_out then return trial end
    end
    if stalls == MOST_STALLS or stalls > 0 and #trial.sample == 2 then break end
  end
  best.layout, best.stalls = layout.learn(samples), stalls
  return best
end

---Whether the first key played the game, and was not swallowed as the answer to a question.
---@param trial Trial
---@return boolean
local function starts_at_once(trial)
  if not trial.layout then return false end
  local game = { turns = {}, latest = {} }
  if #turns.read(trial.layout, trial.opening, game) > 0 then return true end
  local count = #turns.read(trial.layout, trial.sample[2] or {}, game)
  return count == 1 or count == 2
end

---@param trial Trial
---@return boolean
local function stands_at_question(trial)
  local line = last_line(trial.opening)
  if #trial.sample == 1 or line == "" or messages.on(line).menu then return false end
  return not trial.menu or line:find("%a.*[?:]$") ~= nil
end

---Where no game follows the answers, the last one may have been wrong, or only part of what was asked.
---@param trial Trial
---@return table? the mark of its question
local function doubtful_answer(trial)
  return not trial.menu and #trial.setup > 0 and trial.setup[#trial.setup].mark or nil
end

---@return Program
function scout.program()
  local manual = setup.word_for_manual()
  local first = sample_games("C", false, manual)
  if starts_at_once(first) then return first end
  if #first.sample == 1 then
    first.stuck = doubtful_answer(first)
    return first
  end
  local patient = first.menu and stands_at_question(first) and sample_games("C", true, manual) or first
  if starts_at_once(patient) then return patient end
  local offered = choices(table.concat(patient.opening, "\n"))[1]
  local keys = { "c", offered and offered.key:upper() ~= "C" and offered.key or nil }
  for _, key in ipairs(keys) do
    local other = sample_games(key, patient ~= first, manual)
    local game = { turns = {}, latest = {} }
    if starts_at_once(other) and #turns.read(other.layout, other.sample[3] or {}, game) > 0 then return other end
  end
  patient.stuck = stands_at_question(patient) and patient.mark or not patient.layout and doubtful_answer(patient) or nil
  return patient
end

return scout

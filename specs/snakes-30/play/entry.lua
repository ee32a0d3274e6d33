-- Finds out how to play this program: the way through its own questions, its key for a turn, and its turn line.
local Session = require("referee.session")
local Turns = require("read.turns")
local guide = require("play.guide")
local layout = require("read.layout")
local list = require("referee.list")
local resemblance = require("read.resemblance")
local steer = require("referee.steer")
local texts = require("read.texts")
local way_in = require("referee.way_in")

local entry = {}

---@class Program
---@field way Way
---@field trial Trial
---@field key string The key that plays a turn.
---@field layout? Layout Nothing, where no turn can be read.
---@field warms_up? boolean The first key only leads on to the set-up or the menu.
---@field builds_late? boolean The first key may make the board, so its chance must be left alone.
---@field chatter table<string, true> The shapes of lines after which a game went on.
---@field prompts table<string, true> The ends of screens at which the key has played a turn.
---@field chokes? boolean A key after the end makes it hang or flood.
---@field is_guesswork boolean Numbers were guessed, and the game that they set up is not like the handout's.
---@field stalls integer How many runs hung or flooded, which is slow.
---@field turns_played integer

---A few games that went one way in.
---@class Study
---@field samples Sample[]
---@field leads_on boolean The first key was followed by a question, or by the menu.

local SAMPLE_GAMES, SAMPLE_KEYS, MOST_STALLS = 8, 40, 2
-- More than a few snakes that play has missed can make up for.
local ODD_COST = 0.025
local LIKE_ENOUGH, GLIMPSE = 0.85, 0.5
-- Every study has the same dice, so that two differ only by their answers.
local steers = {}

---@return Steer
local function any_dice()
  local world = steer.fair()
  world.draws = { math.random(0, rand_max), math.random(0, rand_max) }
  return world
end

---@param sample Sample
---@return string
local function printed(sample) return table.concat(list.joined(table.unpack(sample)), "\n") end

---@param trial Trial
---@param is_held boolean The games have the search's launch, which is known to work, and so one board whose snakes can
---be counted. That is given up if their dice cannot be varied.
---@return Study
local function study(trial, is_held)
  local samples, stalls, leads_on = {}, 0, false
  for index = 1, SAMPLE_GAMES do
    local options = { launch = is_held and trial.launch or guide.launch(index), risk = false }
    local session <close> = Session.open(guide, trial.way, options) --[[@as Sitting]]
    session.key = (trial.session --[[@as Sitting]]).key
    steers[index] = steers[index] or list.map(list.range(1, SAMPLE_KEYS), any_dice)
    guide.play(session, SAMPLE_KEYS, steers[index])
    samples[index] = list.map(session.replies, function(reply) return reply.lines end)
    local first = session.replies[2] or { screens = {}, lines = {} }
    leads_on = leads_on
      or #first.screens > 1
      or texts.certain(texts.among(first.lines).menu) and not texts.certain(texts.among(samples[index][1]).menu)
    stalls = stalls + ((session.run.ending == "hang" or session.run.ending == "flood") and 1 or 0)
    is_held = is_held and not (index == 2 and printed(samples[1]) == printed(samples[2]))
    if stalls == MOST_STALLS then break end
  end
  return { samples = samples, leads_on = leads_on }
end

---@param trial Trial
---@return Step[] The questions at which a number was guessed.
local function guesses(trial)
  return list.filter(trial.answers, function(step) return step.try.source == "guess" and tonumber(step.try.text) end)
end

---@param samples Sample[]
---@param found? Layout
---@return number
local function likeness_of(samples, found)
  return found and resemblance(list.map(samples, function(sample) return Turns.of(found, sample) end)) or 0
end

---@return Program
function entry.find()
  local studies, likenesses, known = {}, {}, nil
  function guide.worth(_, trial)
    studies[trial] = study(trial, true)
    -- Learning is slow, and the handout's own line is the same under any set-up.
    known = known and known.standard and known or layout.learn(studies[trial].samples)
    likenesses[#likenesses + 1] = likeness_of(studies[trial].samples, known)
    -- A small guessed number that shows in nothing else is most likely a count of snakes or ladders.
    local odd = list.count(guesses(trial), function(step) return #step.try.text == 1 and step.try.text ~= "3" end)
    return math.max(0, likenesses[#likenesses] - odd * ODD_COST)
  end
  local way, trial = way_in.find(guide)
  local session, studied = trial.session, study(trial, false)
  ---@cast session Sitting
  if #studied.samples < SAMPLE_GAMES and trial.score > 0 then
    list.extend(studied.samples, (studies[trial] or study(trial, true)).samples)
  end
  local found = layout.learn(studied.samples)
  local function waits(sample) return found and not Turns.of(found, list.slice(sample, 1, 2))[1] end
  local function is_setting(step) return step.try.role and step.try.role ~= "name" end
  -- Where other numbers gave the very same games, the questions were no settings.
  local is_moot = found and #likenesses > 1 and #list.distinct(likenesses) == 1
  local is_guessed = not is_moot and list.find(guesses(trial), is_setting) ~= nil
  return {
    way = way,
    trial = trial,
    key = session.key or "C",
    layout = found,
    warms_up = studied.leads_on and list.all(studied.samples, waits),
    builds_late = session.builds_late,
    is_guesswork = is_guessed and likeness_of((studies[trial] or studied).samples, found) < LIKE_ENOUGH,
    chatter = {},
    prompts = {},
    stalls = 0,
    turns_played = 0,
  }
end

---Why the handout's game was not reached, where that may be for want of the right answer.
---@param program Program
---@return string? message
---@return Details? details
function entry.obstacle(program)
  local trial, session = program.trial, program.trial.session
  local is_outside = not program.layout and trial.score < GLIMPSE and not guide.shows_menu(session)
  local message, details = way_in.obstacle(session)
  if message and (is_outside or session.stuck and not program.layout) then return message, details end
  if is_outside and trial.score == 0 and session.replies[2] and (session.run.ending or "exit") ~= "exit" then
    message = "The program waits for input before any menu. It breaks down on C, and on all else that was tried."
    return message, { at = session.reply.mark, stuck = session.replies[1].mark }
  elseif program.is_guesswork then
    message = "The program asks for numbers, and none of those that were tried sets up the handout's game."
    return message, { at = session.reply.mark, stuck = trial.answers[1].mark }
  end
end

return entry

-- The plain game is the one that is checked. An answer that was guessed may have switched an extra rule on.
local Program = require("play.program")
local guide = require("play.guide")
local list = require("referee.list")
local stats = require("referee.stats")
local text = require("referee.text")

local plain = {}

local FEWEST_ODD, MOST_TRIED, MOST_ANSWERS, CLEARLY = 3, 5, 4, 2.5

---The other answers to a question that has only a few.
---@param step Step
---@return string[]
local function others(step)
  local asked = step.asked
  local answers = list.joined(list.map(asked.choices, function(choice) return choice.key end), asked.options)
  local high = asked.high
  local numbers = high and list.range(asked.low or 0, math.min(high, 9)) or text.numbers(asked.said)
  answers = list.distinct(answers[2] and answers or list.map(numbers, function(number) return tostring(number) end))
  return list.filter(
    answers,
    function(answer) return answers[2] and #answers <= MOST_ANSWERS and answer ~= step.try.text end
  )
end

---Surveys the program. While its games have odd moves, each guess is changed in turn, and kept if most of them go.
---@param way GridWay
---@param trial Trial
---@return Program
function plain.survey(way, trial)
  local program, tried = Program.new(way):survey(), 0
  local steps = guide.questions(trial)
  -- Extras are mostly asked for last.
  for index = #steps, 1, -1 do
    local step, id = steps[index], steps[index].asked.id
    local is_guess = not step.try.role and not way.roles[id] and step.try.source ~= "person"
    for _, answer in ipairs(is_guess and others(step) or {}) do
      local odd, all = program:oddness()
      if odd < FEWEST_ODD or tried == MOST_TRIED then return program end
      local first = way.first[id]
      way.first[id], tried = "=" .. answer, tried + 1
      local rival = Program.new(way):survey(false)
      local rival_odd, rival_all = rival:oddness()
      local is_plainer = rival_all > all / 2 and rival_odd / rival_all < odd / all / 2
      if is_plainer and stats.surprise(rival_odd, rival_all, odd / all) > CLEARLY then
        notice(("The game is plainer with `%s` at “%s”, so that was the answer."):format(answer, step.asked.said))
        program = rival
      else
        way.first[id] = first
      end
    end
  end
  return program
end

return plain

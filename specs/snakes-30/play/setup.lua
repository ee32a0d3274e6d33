-- Answers the questions that a program asks before its game. The spec's `[[answers]]` tell them apart.
local dice = require("play.dice")
local messages = require("read.messages")
local typing = require("play.typing")

local setup = {}

---@class Answer
---@field name string
---@field text string
---@field question string
---@field mark table

local MOST_ANSWERS, TRIAL_KEYS = 20, 3
-- What to say when an answer is refused.
local SECOND_TRIES = {
  turns = { "50", "30", "20", "10" }, yes = { "Y", "yes" }, si = { "S", "si" }, no = { "N", "no" },
}
local WAYS_TO_SAY_MANUAL = { "m", "manual", "Manual", "1", "2", "0" }
local ASKS = regex([=[(?xi) [:?>=)\]] \s*$
  | \b( enter|input|type|give|insert|choose|select|set|how|what|number
      | ingres|introdu|escrib|digit|dame|indi|eli[gj]|selecc|cu[aá]nt|cantidad|n[uú]mero )]=])
-- These are known by their choices, or come from a person, so their screen need not end in a question.
local CHOSEN = { person = true, pause = true, mode = true, defaults = true, ["new-game"] = true }

---A program with no menu may wait below a line that only mentions players or turns.
---@param line string
---@return boolean
local function is_question(line)
  return ASKS:test(line) and not line:find("[:=]%s*%d+%.?$")
end

---@param answer Answer
---@param name string
---@param question string
---@return boolean whether the question follows from a refusal of the answer
local function asked_again(answer, name, question)
  return SECOND_TRIES[name] ~= nil and answer.name == name and (name == "turns" or answer.question == question)
end

---Answers until the game's menu shows, or no answer is known. Refused answers are not kept.
---@param run table
---@param past_menu boolean whether to answer questions that follow the menu
---@param manual string? how to ask for manual play, if not as the spec does
---@return Answer[], boolean menu whether the menu was shown
function setup.answer(run, past_menu, manual)
  local answers, menu, names, refusals = {}, false, 0, 0
  while run.waiting and #answers < MOST_ANSWERS do
    local question, last = typing.last_line(run.lines), answers[#answers]
    menu = menu or messages.among(run.lines).menu ~= nil
    -- Players who are named after their numbers can be told apart in any turn line.
    local name, text = run:suggest({ name = tostring(names + 1), mode = manual })
    local ready = menu and not past_menu or messages.on(question).menu
    if not name or ready and name ~= "person" then break end
    if not CHOSEN[name] and not is_question(question) then break end
    refusals = last and asked_again(last, name, question) and refusals + 1 or 0
    if refusals > 0 then text = SECOND_TRIES[name][refusals] end
    if not text then break end
    names = names + (name == "name" and 1 or 0)
    answers[#answers + (refusals > 0 and 0 or 1)] = { name = name, text = text, question = question, mark = run:mark() }
    run:type(text)
  end
  return answers, menu
end

---@param manual string?
---@return boolean whether the program takes the answer, and then waits for keys
local function chooses_manual(manual)
  local run <close> = start(dice.launch(1))
  run:risk(false)
  local asked = 0
  for _, answer in ipairs((setup.answer(run, false, manual))) do asked = asked + (answer.name == "mode" and 1 or 0) end
  if asked == 0 then return true end
  for _ = 1, TRIAL_KEYS do typing.press(run, "C") end
  return asked <= 2 and run.waiting and not messages.certain(messages.among(run.lines).winner)
end

---Many programs play by themselves unless they get their own word for manual play, so each is tried.
---@return string? none, where the spec's answer works, or no other does
function setup.word_for_manual()
  if chooses_manual(nil) then return nil end
  for _, word in ipairs(WAYS_TO_SAY_MANUAL) do
    if chooses_manual(word) then return word end
  end
end

return setup

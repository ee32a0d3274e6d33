-- Answers the questions that set up one game, and keeps what the program was told.

local NAMES = require("read.events").NAMES
local guesses = require("play.guesses")
local limits = require("read.limits")

---@class Wish the game to ask for
---@field size integer
---@field players integer
---@field snakes integer
---@field ladders integer
---@field bad? { topic: string, value: integer, part: string } an impossible answer to give first

---@class Setup
---@field wish Wish
---@field given table<string, integer> what the program took, by topic; a topic that it never asked is missing
---@field ranges table<string, Range> the limits that it stated
---@field asked table<string, integer> how often each question came
---@field one_number? boolean one number stood for both snakes and ladders
---@field guessed? boolean a person or a guess answered something, or a menu's choice was left untried
---@field bad_text? string the impossible answer, once it is given
---@field refused? boolean the question came again after the impossible answer
---@field last? Question
local Setup = {}
Setup.__index = Setup

local TOPICS = { "size", "players", "snakes", "ladders" }
local SYMBOLS = { "@", "&", "%", "$", "?", "!" }
local LETTERS = { "A", "K", "Z", "M", "J", "G" }
local OTHER_COUNT = { snakes = "ladders", ladders = "snakes" }
local SETTING_OF = {
  ["set-size"] = "size",
  ["set-both"] = "snakes",
  ["set-snakes"] = "snakes",
  ["set-ladders"] = "ladders",
  ["set-players"] = "players",
}
local MOST_TRIES = 14

---@param wish Wish
---@return Setup
function Setup.new(wish)
  return setmetatable({ wish = wish, given = {}, ranges = {}, asked = {} }, Setup)
end

---@return string[] names the entries for settings that have not been made or looked for
function Setup:settings_to_visit()
  local names = {}
  for name, topic in pairs(SETTING_OF) do
    names[#names + 1] = not self.given[topic] and (self.asked[name] or 0) < 2 and name or nil
  end
  local complete = self.given.size and self.given.snakes and self.given.ladders and self.given.players
  names[#names + 1] = not complete and not self.asked.settings and "settings" or nil
  return names
end

---After choosing "Change the snakes", a question such as "New value:" is about the snakes.
---@param lines string[]
---@return Question?
function Setup:follow_up(lines)
  local topic = self.last and (self.last.name == "set-both" and "both" or SETTING_OF[self.last.name])
  return topic and { name = topic, say = "", line = lines[#lines] or "", menu = {} }
end

---@param question? Question
---@param topic string
---@return boolean
local function is_about(question, topic)
  for _, named in ipairs(question and question.topics or {}) do
    if named == topic then
      return true
    end
  end
  return question ~= nil
    and (question.name == topic or (question.name == "both" and (topic == "snakes" or topic == "ladders")))
end

---@return boolean pending the last answer was the impossible one
function Setup:awaits_refusal()
  return self.bad_text ~= nil and not self.refused and is_about(self.last, self.wish.bad.topic)
end

---Takes note of limits, and of corrections to the last answer.
---@param lines string[]
---@param question? Question the one that they end in
function Setup:listen(lines, question)
  local notices = limits.notices(question and table.move(lines, 1, #lines - 1, 1, {}) or lines)
  for _, topic in ipairs(TOPICS) do
    local given, asked_now = self.given[topic], is_about(question, topic)
    if asked_now and question.topics then
      self.ranges[topic] = limits.stated(limits.clauses(lines), topic, false, self.ranges[topic])
    elseif asked_now or not given then
      local near = table.move(lines, math.max(1, #lines - 1), #lines, 1, {})
      self.ranges[topic] = limits.stated(near, topic, asked_now, limits.stated(lines, topic, false, self.ranges[topic]))
    elseif topic ~= "size" then
      local notice = limits.stated(notices, topic, is_about(self.last, topic))
      self.given[topic] = notice.corrected or math.max(math.min(given, notice.high or given), notice.low or 0)
    end
  end
end

---@param options { key: string, value: integer }[]
---@param wanted integer
---@return { key: string, value: integer } option the largest that is not above the wish, or else the smallest
local function nearest(options, wanted)
  local best = options[1]
  for _, option in ipairs(options) do
    local closer = option.value <= wanted and (option.value > best.value or best.value > wanted)
    best = (closer or (option.value < best.value and best.value > wanted)) and option or best
  end
  return best
end

---@param topic string
---@param refusals integer how often a lawful answer has been turned down
---@return integer
function Setup:count(topic, refusals)
  local range, count = self.ranges[topic] or {}, self.wish[topic]
  count = math.min(count, range.high or count)
  if refusals > 0 and self.given[topic] and self.given[topic] <= count then
    count = self.given[topic] - 1
  end
  self.given[topic] = math.max(count, range.low or 1, 1)
  return self.given[topic]
end

---@param question Question
---@param refusals integer
---@return string?
function Setup:size(question, refusals)
  local size = self.wish.size
  local squares = question.line:find("64") and question.line:find("144") and not question.line:find("8")
  local forms =
    { squares and tostring(size * size) or tostring(size), size .. "x" .. size, size .. " " .. size, "10", "8", "12" }
  -- Rows and columns may be asked for one after the other.
  local second_side = self.last
    and self.last.name == "size"
    and question.line:lower():find("col")
    and not question.again
  local form = forms[second_side and 1 or refusals + 1]
  self.given.size = refusals < 3 and size or tonumber(form)
  return form
end

---@param question Question
---@return string first
---@return string second
local function in_order_asked(question)
  local line = question.line:lower():gsub("%b()", " ")
  if (line:match(".*()ladder") or #line) < (line:match(".*()snake") or 0) then
    return "ladders", "snakes"
  end
  return "snakes", "ladders"
end

---One number may stand for both counts, or two may be wanted, on one line or on two.
---@param question Question
---@param refusals integer
---@return string
function Setup:both(question, refusals)
  local first, second = in_order_asked(question)
  if question.silent and self.one_number then
    self.one_number = false
    return tostring(self:count(second, 0))
  end
  local count = self:count(first, refusals % 2 == 0 and refusals or 0)
  self.one_number = refusals % 2 == 0
  self.given[second] = count
  return self.one_number and tostring(count) or count .. " " .. self:count(second, 0)
end

---@param question Question
---@param refusals integer
---@param bad? { topic: string, value: integer } a wrong number to put in
---@return string
function Setup:several(question, refusals, bad)
  local numbers = {}
  self.given.size = is_about(question, "size") and self.wish.size or self.given.size
  for index, topic in ipairs(question.topics) do
    local count = topic ~= "size" and self:count(topic, topic == "players" and 0 or refusals)
    numbers[index] = bad and bad.topic == topic and bad.value or count or self.wish.size
  end
  return table.concat(numbers, " ")
end

---@param question Question
---@param raw boolean the program reads single keys
---@return string
function Setup:impossible(question, raw)
  local bad, range = self.wish.bad, self.ranges[self.wish.bad.topic] or {}
  if question.topics then
    return self:several(question, 0, bad)
  elseif question.options then
    return tonumber(question.options[1].key) and (bad.value == 0 and question.options[1].key ~= "0" and "0" or "9")
      or "z"
  end
  if bad.topic == "size" and range.high and not question.line:find("%f[%d]10%f[%D]") then
    return tostring(range.high + 1)
  end
  return raw and (bad.value == 0 and "0" or "z") or tostring(bad.value)
end

---@param question Question
function Setup:notice_untried(question)
  for _, choice in ipairs(question.menu) do
    self.guessed = self.guessed or (choice.key ~= question.say and not guesses.is_aside(choice.label))
  end
end

---@param question Question
---@param tries integer how often it has been answered before
---@return string?
function Setup:lawful(question, tries)
  local name = question.name
  if question.options and self.wish[name == "both" and "snakes" or name] then
    local option = nearest(question.options, self.wish[name == "both" and "snakes" or name])
    for _, topic in ipairs(TOPICS) do
      self.given[topic] = is_about(question, topic) and option.value or self.given[topic]
    end
    self.one_number = self.one_number or name == "both"
    return option.key
  elseif name == "size" or name == "both" or name == "several" then
    return self[name](self, question, tries)
  elseif self.wish[name] then
    return tostring(self:count(name, tries))
  elseif name == "name" then
    return NAMES[tries + 1]
  elseif name == "symbol" then
    local letter = question.line:lower():find("letter") and LETTERS[tries + 1]
    local symbol = letter or SYMBOLS[tries + 1] or LETTERS[tries + 1 - #SYMBOLS]
    return #question.menu > 1 and question.menu[tries % #question.menu + 1].key or symbol
  elseif name == "new-game" then
    self:notice_untried(question)
  end
  return question.say
end

---@param question Question
---@param run userdata
---@return string? text nil when no answer is left to try
function Setup:answer(question, run)
  local other = OTHER_COUNT[question.name]
  -- Silence after one count, where the question names both, means that it wants the other.
  if other and question.silent and not self.given[other] and question.line:lower():find(other:sub(1, -2)) then
    question = { name = other, say = "", line = question.line, menu = {} }
    self.ranges[other] = self.ranges[OTHER_COUNT[other]]
  end
  local name, bad = question.name, self.wish.bad
  local tries = self.asked[name] or 0
  local text
  if bad and is_about(question, bad.topic) and not self.bad_text then
    run:risk(bad.part)
    self.bad_text = self:impossible(question, run.raw)
    text = self.bad_text
  elseif
    bad
    and is_about(question, bad.topic)
    and question.silent
    and name == "both"
    and tries == 0
    and not self.refused
  then
    text = "2"
  elseif tries < MOST_TRIES then
    if bad and is_about(question, bad.topic) and not self.refused then
      self.refused = true
      run:risk(nil)
    end
    self.asked[name] = tries + (question.silent and name == "both" and 0 or 1)
    text = self:lawful(question, tries)
  end
  if name == "new-game" or name == "again" then
    -- A name that was asked for before this was the last game's winner's.
    self.asked.name = self.given.players and self.asked.name or nil
  end
  local picked_blindly = #question.menu > 1 and (name == "symbol" or name == "plain" or name == "looks")
  self.guessed = self.guessed or question.guessed or picked_blindly or name == "person"
  self.last = question
  return text
end

return Setup

-- One game. The referee types the handout's inputs, and the program's own questions are answered on the way.
local list = require("referee.list")
local question = require("referee.question")
local text = require("referee.text")
local tries = require("referee.tries")

---What a referee knows of its game, to find the way in by.
---@class Guide
---@field trial fun(session: Session): number Plays a little, and says from 0 to 1 how well it saw the handout's game.
---@field ready? fun(screen: string, session: Session): boolean? Whether it waits for the referee; nil where unsure.
---@field over? fun(session: Session): any The game has ended, so what is asked now is left to the referee.
---@field keys? string[] The referee's own keys, the one that plays first. A question with one is probably the game's.
---@field values? table<string, RoleValue> What to say for each role. A role is the `name` of one of `[[answers]]`.
---@field roles? string[] The roles to try at a question that no hint fits, in the order in which programs tend to ask.
---@field launch? fun(seed: integer): StartOptions
---@field tries? fun(asked: Question, tries: Try[], session: Session): Try[] Changes what is tried.
---@field worth? fun(way: Way, trial: Trial): number Plays whole games, and says from 0 to 1 how like the handout's
---they are. It decides between answers that all lead to a game, such as the numbers of a set-up.
---@field opens_alike? boolean The same questions always get the same answers, which saves working them out.
---@field answering? fun(step: Step, session: Session) Is called just before an answer is typed.

---What has been learnt of a program's questions. It is plain data, so `parallel` can copy it.
---@class Way
---@field first table<string, string> By question, the key of the try to start with.
---@field barred table<string, true> Questions with a try that ends the program.
---@field survived table<string, true> Questions with a try that the program has gone on after.
---@field prompts table<string, true> The shapes of last lines at which the game waits for the referee.
---@field habits? table<string, Habit> By situation, what need not be worked out again.
---@field settled? boolean The search is over.

---What to do at a question.
---@class Decision
---@field asked Question
---@field try? Try Nothing, where all has been tried.
---@field keys string[] The keys of all that could be tried.
---@field others Try[] During the search, what was left to try.

---@alias Habit { decision: Decision, first?: string }

---One question, and what was done at it.
---@class Step: Decision
---@field try Try
---@field situation string Its last line, with the questions and answers that led to it in its reply.
---@field mark Mark
---@field reply integer The reply that it came in. The first is the program's opening.

---All that followed one of the referee's inputs.
---@class Reply
---@field typed? string Absent for the opening.
---@field lines string[] What was printed, without the last line of each question that was answered.
---@field screens string[][] The same, screen by screen.
---@field mark Mark Its last screen.
---@field ending? string As `run.ending`.

---@class Session
---@field guide Guide
---@field way Way
---@field run Run
---@field values table<string, RoleValue>
---@field given table<string, integer|string> The last value that was typed for each role.
---@field names string[] The names that were typed.
---@field replies Reply[]
---@field reply Reply The last one.
---@field steps Step[]
---@field cautious? boolean Set it to have only those questions answered that the way has met.
---@field stuck? Step Nothing that was tried got past this question.
---@field derailed? Step The program ended at this guess. That is no evidence about its game.
---@field private at_risk? string|false
local Session = {}
Session.__index = Session

---@class SessionOptions
---@field launch? StartOptions
---@field values? table<string, RoleValue> In place of some of the guide's.
---@field risk? string|false As for `run:risk`, from the first screen on.

local MOST_ANSWERS = 60
-- Each read that follows an answer in silence is a question of its own, and its id has one more tab, up to this.
local LAST_SILENCE = ("\t"):rep(10) .. "$"

---Starts the program, and answers its questions up to the game's first wait.
---@param guide Guide
---@param way Way
---@param options? SessionOptions
---@return Session
function Session.open(guide, way, options)
  options = options or {}
  local values = setmetatable(options.values or {}, { __index = guide.values })
  way.habits = way.habits or {}
  local self = { guide = guide, way = way, values = values, given = {}, names = {}, replies = {}, steps = {} }
  self.run = start(options.launch)
  setmetatable(self, Session):risk(options.risk)
  self:listen(nil, nil)
  return self
end

---Says who pays for a crash, hang or flood, as `run:risk` does. One that follows a new guess is always free.
---@param part? string|false
function Session:risk(part)
  self.at_risk = part
  self.run:risk(part)
end

---Whether the referee can type.
---@return boolean
function Session:waits() return self.run.waiting and not self.stuck end

---@private
---@param steer? Steer
---@return fun(): Steer? steering Gives the steer until the program has drawn on chance.
function Session:until_drawn(steer)
  local before = steer and self.run:world()
  return function()
    if not before then return nil end
    local now = self.run:world()
    return now.draws == before.draws and now.entropy_reads == before.entropy_reads and steer or nil
  end
end

---Types a line, and plays on until the game waits for the referee again.
---@param line string|integer
---@param steer? Steer It is applied again at each answer, until the program has drawn on chance.
---@return Reply
function Session:type(line, steer)
  local steering = self:until_drawn(steer)
  self.run:type(line, steer)
  return self:listen(tostring(line), steering)
end

---For a game whose handout names no keys: looks at the screen again, so that the way answers it once the guide is
---no longer ready. The reply begins with that screen.
---@param steer? Steer As for `type`.
---@return Reply
function Session:go_on(steer) return self:listen(nil, self:until_drawn(steer)) end

---@return Session self
function Session:close()
  self.run:close()
  return self
end
Session.__close = Session.close

---The last step of this reply, if the screen is the program's answer to it.
---@return Step?
function Session:last_answer()
  local step = self.steps[#self.steps]
  return step and step.reply == #self.replies and step or nil
end

---Whether a question is probably the refusal of the step before it.
---@private
---@param asked Question
---@param step Step
---@return boolean
function Session:follows_refusal(asked, step)
  local value = step.try.value
  if asked.line == "" or asked.said == step.asked.line or not value and asked.line == step.asked.line then
    return true
  end
  if value == nil or self.way.first[asked.id] then return false end
  -- The search went from that question straight to others, so a new one objects to this value.
  if self.way.settled then return true end
  local was_free = not step.asked.high and #step.asked.choices < 2 and #asked.choices < 2
  return was_free and step.try.source == "hint" and not question.allows(asked, step.try.text)
end

---What is left to try at a question, starting with the way's choice.
---@private
---@param asked Question
---@param left Try[]
---@param is_ready? boolean
---@return Try[]
function Session:queue(asked, left, is_ready)
  local first, own = self.way.first[asked.id], list.set(self.guide.keys or {})
  local all = tries.at(asked, self, left)
  -- Once play has begun, the silence after an answer is the game's own wait, and no refusal.
  local is_placed = all[1].source == "person" or all[1].listed or all[1] == tries.PLAY and #self.replies > 1
  if not first and left[1] and left[1].role and not is_placed then all = list.joined(left, all) end
  all = list.filter(all, function(try)
    if not try.text then return is_ready ~= false end
    return not self.way.barred[asked.id .. try.key]
      and not (is_ready == nil and all[1] == tries.PLAY and own[try.text:upper()])
  end)
  local _, place = list.find(all, function(try) return try.key == first end)
  if place then return list.joined(list.slice(all, place), list.slice(all, 1, place - 1)) end
  local literal = first and not self.way.barred[asked.id .. first] and first:match("^=(.+)")
  return literal and list.joined({ { key = first, text = literal, source = "guess" } }, all) or all
end

---@private
---@param is_ready? boolean
---@param queues table<string, Try[]> By question, what has not been tried in this reply.
---@return Decision? # Nothing, where the screen is surely the game's own.
function Session:decide(is_ready, queues)
  local asked, last = question.read(self.run.text, self.names), self:last_answer()
  if asked.line == "" and last then
    asked.id = last.asked.id .. (last.asked.id:find(LAST_SILENCE) and "" or "\t")
    asked.said = last.asked.said .. "\t"
  end
  local is_known = self.way.first[asked.id] ~= nil
  if is_ready == nil and not is_known and (self.cautious or not asked.asks and not last and #self.replies > 1) then
    return nil
  end
  local name = asked.id .. asked.said
  if not queues[name] then
    local left = last and self:follows_refusal(asked, last) and queues[last.asked.id .. last.asked.said] or {}
    left = list.filter(left, function(try) return try.text and question.allows(asked, try.text) end)
    queues[name] = self:queue(asked, left, is_ready)
  end
  local keys = list.distinct(list.map(queues[name], function(try) return try.key end))
  local try = table.remove(queues[name], 1)
  return { asked = asked, try = try, keys = keys, others = self.way.settled and {} or list.slice(queues[name], 1) }
end

---Whether a decision would be the same whenever its situation comes again.
---@private
---@param decision Decision
---@return boolean
function Session:is_routine(decision)
  local asked, try = decision.asked, decision.try
  if not (try and self.way.settled) then return false end
  local is_alike = self.guide.opens_alike and not next(self.values)
  if #self.replies == 1 then return is_alike == true end
  -- During play, one last line may end several questions, and the game's own screens too.
  local is_whole = #asked.choices < 2 and asked.line ~= "" and try.text ~= nil
  return is_whole
    and (asked.pauses and try.text == "" or is_alike == true and asked.said == asked.line and not try.role)
end

---The step to take at the screen, unless it is the game's own. Deciding is slow, so routine decisions are kept.
---@private
---@param queues table<string, Try[]>
---@return Step?
function Session:next_step(queues)
  local guide, way, last = self.guide, self.way, self:last_answer()
  local is_ready = guide.ready and guide.ready(self.run.text, self)
  if is_ready or guide.over and guide.over(self) then return nil end
  local line = question.last_line(self.run.text)
  if is_ready == nil and way.prompts[text.shape(line)] then return nil end
  local situation = (last and last.situation .. last.try.key or math.min(#self.replies, 2)) .. "\n" .. line
  local habit = not (next(self.values) and #self.replies == 1) and way.habits[situation]
  local id = habit and habit.decision.asked.id
  local is_kept = habit and habit.first == way.first[id] and not way.barred[id .. habit.decision.try.key]
  local decision = habit and is_kept and habit.decision or self:decide(is_ready, queues)
  if not decision then return nil end
  if not is_kept and self:is_routine(decision) then
    way.habits[situation] = { decision = decision, first = way.first[decision.asked.id] }
  end
  local step = { asked = decision.asked, try = decision.try or tries.PLAY, keys = decision.keys, situation = situation }
  step.others, step.mark, step.reply = decision.others, self.run:mark(), #self.replies
  self.stuck = not decision.try and step or nil
  return step
end

---@private
---@param step Step
---@param steer? Steer
function Session:answer(step, steer)
  local try, name = step.try, step.asked.id .. step.try.key
  local is_guess = not self.way.survived[name] and try.source ~= "person"
  if try.role then self.given[try.role] = try.value end
  if try.role == "name" then self.names[#self.names + 1] = try.text end
  if self.guide.answering then self.guide.answering(step, self) end
  if is_guess then self.run:risk(false) end
  self.run:type(try.text, steer)
  self.run:risk(self.at_risk)
end

---Learns from how the program took an answer.
---@private
---@param step Step
function Session:reflect(step)
  local name = step.asked.id .. step.try.key
  if self.run.waiting then
    self.way.survived[name] = true
  elseif not self.way.survived[name] and not (self.guide.over and self.guide.over(self)) then
    self.derailed = step
    self.way.barred[name] = self.way.settled or nil
  end
end

---Gathers a reply, answering what is asked in it.
---@private
---@param typed? string
---@param steering? fun(): Steer?
---@return Reply
function Session:listen(typed, steering)
  local run, queues = self.run, {}
  local reply = { typed = typed, lines = {}, screens = {} }
  self.reply, self.replies[#self.replies + 1] = reply, reply
  for answers = 0, MOST_ANSWERS do
    local lines, last = run.lines, self:last_answer()
    reply.screens[#reply.screens + 1], reply.mark, reply.ending = lines, run:mark(), run.ending
    list.extend(reply.lines, lines)
    if last then self:reflect(last) end
    local step = run.waiting and self:next_step(queues) or nil
    self.steps[#self.steps + 1] = step
    if not step or not step.try.text then break end
    if answers == MOST_ANSWERS then
      self.stuck = step
      break
    end
    if lines[#lines] and text.trim(lines[#lines]) == step.asked.line then
      reply.lines[#reply.lines], reply.screens[#reply.screens] = nil, list.slice(lines, 1, #lines - 1)
    end
    if tracing then trace(step.mark, step.asked.line, "a question of its own") end
    self:answer(step, steering and steering())
  end
  return reply
end

return Session

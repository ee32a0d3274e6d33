-- The way in. The handout names no key, so even the roll is a question of the program's own: the way answers
-- everything, and hands back to the referee whenever the game has shown something new.
local line = require("read.line")
local list = require("referee.list")
local locate = require("read.locate")
local menu = require("play.menu")
local question = require("referee.question")
local steer = require("referee.steer")
local text = require("referee.text")
local topics = require("read.topics")

---@alias Given { value: integer, step: Step, is_guess: boolean, is_shared?: boolean }

---One session, as the guide sees it.
---@class Seat
---@field wish Wish
---@field screens Screen[] Those that have not been taken yet.
---@field given table<Role, Given>
---@field roles table<string, Role[]> What each question was taken to ask for.
---@field set_up table<string, true> The questions that were answered before the game.
---@field bad? Step The impossible answer, once it has been typed.
---@field started? boolean A grid or a move has been shown.
---@field has_moved? boolean
---@field over? boolean The program is about to set up another game.
---@field turns integer How often the game has shown something new since the last setting.
---@field inputs integer
---@field lines string[] The last screen.
---@field before? string[] The one before it.
---@field is_resuming? boolean
---@field has_redrawn? boolean The grid has been asked for at this turn.

local TRIAL = { size = 8, players = 3, snakes = 4, ladders = 2 }
local ENOUGH_MOVES, MOST_STEPS = 13, 60

---@class GridGuide: Guide
local guide = { launch = steer.launch, wish = TRIAL }

---@type table<Session, Seat>
local seats = setmetatable({}, { __mode = "k" })
---@type table<Way, table<string, string>> By prompt, the answer that has moved the game on.
local habits = setmetatable({}, { __mode = "k" })

---The session's seat, with the screen that the program has just printed.
---@param session Session
---@return Seat
function guide.seat(session)
  local seat, run = seats[session], session.run
  if not seat then
    local wish = (session.guide --[[@as GridGuide]]).wish
    seat = { wish = wish, screens = {}, given = {}, roles = {}, set_up = {}, turns = 0, inputs = -1, lines = {} }
    seats[session], habits[session.way] = seat, habits[session.way] or {}
  end
  if run.inputs > seat.inputs then
    local lines = run.lines
    seat.inputs, seat.before, seat.lines = run.inputs, seat.lines, lines
    seat.screens[#seat.screens + 1] = { lines = lines, items = {}, mark = run:mark(), coloured = run.coloured }
    for _, said in ipairs(seat.has_moved and {} or lines) do
      local square = line.read(said).square
      seat.started, seat.has_moved = seat.started or square ~= nil, seat.has_moved or (square or 0) > 1
    end
    seat.started = seat.started or locate.grid(lines, 1, seat.wish.size) ~= nil
  end
  return seat
end

---What a prompt has in common from turn to turn. A bare one is known by the line above it.
---@param lines string[]
---@return string
local function prompt_of(lines)
  local last = #lines
  while last > 1 and lines[last] == "" do
    last = last - 1
  end
  local shape, above = line.read(lines[last] or "").shape, lines[last - 1] or ""
  local is_bare = not shape:find("[^%s%p]+ [^%s%p]+ .") or above:find("^%W*%w[.)%]] ")
  return is_bare and #above < 70 and line.read(above).shape .. "\n" .. shape or shape
end

---@param seat Seat
---@return boolean
local function has_news(seat)
  local before = seat.before or {}
  for index = #seat.lines, 1, -1 do
    local said = seat.lines[index]
    if said ~= before[index - #seat.lines + #before] and not list.has(before, said) then
      if said:find("%d") or line.read(said).who then return true end
    end
  end
  return false
end

---@param screen string
---@param session Session
---@return boolean
local function is_set_up_again(screen, session)
  local _, hints = answers_for(screen)
  local hinted = list.set(list.map(hints, function(hint) return hint.name end))
  if hinted.roll or hinted["roll-choice"] then return false end
  return guide.seat(session).set_up[question.read(screen, session.names).id]
    or hinted.again and not hinted.pause
    or false
end

---@param screen string
---@param session Session
---@return boolean
function guide.ready(screen, session)
  local seat = guide.seat(session)
  if seat.is_resuming or not seat.started then
    seat.is_resuming = false
    return false
  end
  if habits[session.way][prompt_of(seat.lines)] and has_news(seat) then return true end
  seat.over = seat.turns > 2 and is_set_up_again(screen, session)
  local last = session:last_answer()
  return seat.over
    or has_news(seat)
    or last ~= nil and last.asked.pauses and habits[session.way][prompt_of(seat.lines)] ~= nil
end

---A game may play itself, and end without waiting once.
---@param session Session
---@return boolean
function guide.over(session)
  local lines = session.run.waiting and {} or session.run.lines
  return list.count(lines, function(said) return line.read(said).square end) > ENOUGH_MOVES
end

---@param asked Question
---@param offered Try[]
---@param session Session
---@return Try[]
function guide.tries(asked, offered, session) return menu.tries(asked, offered, session, guide.seat(session)) end

---@param step Step
---@param session Session
function guide.answering(step, session)
  local seat, try = guide.seat(session), step.try --[[@as Setting]]
  for role, given in pairs(not try.sets and seat.given or {}) do
    -- The question came again, and took something else: what was set is no longer known.
    local asked = given.step == session.steps[#session.steps - 1] and given.step.asked
    local is_again = asked
      and (asked.id == step.asked.id or asked.line:find(step.asked.line, 1, true) and topics.of(step.asked)[1] == role)
    if is_again then seat.given[role] = nil end
  end
  if not try.sets then return end
  local is_guess = try.source == "guess"
  for _, role in ipairs(try.rest or {}) do
    local is_count = role ~= "size" and role ~= "players" and try.role ~= "size" and try.role ~= "players"
    seat.given[role] = is_count and { value = try.value, step = step, is_guess = is_guess, is_shared = true } or nil
  end
  for role, value in pairs(try.sets) do
    seat.given[role] = { value = value, step = step, is_guess = is_guess }
  end
  for _, earlier in ipairs(session.steps) do
    seat.set_up[earlier.asked.id] = earlier.try.text ~= "" and earlier.asked.line ~= "" or nil
  end
  seat.turns, seat.bad = 0, seat.bad or try.is_bad and step or nil
end

---Moves the game on, up to the next thing that it shows.
---@param session Session
---@param chance? Steer
function guide.step(session, chance)
  local seat = guide.seat(session)
  local known, prompt, steps = habits[session.way], prompt_of(seat.lines), #session.steps
  local was_playing, redraw = seat.started, (session.way --[[@as GridWay]]).redraw
  if redraw and redraw.prompt == text.shape((question.last_line(session.run.text))) then
    seat.has_redrawn = not seat.has_redrawn
    if seat.has_redrawn then
      session:type(redraw.key)
      return
    end
  end
  if known[prompt] and seat.started and seat.turns > 0 then
    session:type(known[prompt], chance)
  else
    seat.is_resuming = true
    session:go_on(chance)
  end
  seat = guide.seat(session)
  seat.turns = seat.turns + 1
  -- What the way had to type last is typed at once from now on.
  local last = #session.steps > steps and session.steps[#session.steps]
  if last and was_playing and not last.try.role and session:waits() and not seat.over and last.asked.line ~= "" then
    known[prompt_of(seat.before or {})] = last.try.text
  end
end

---The questions that a trial answered, each once.
---@param trial Trial
---@return Step[] set_up
---@return Step[] turns Those whose answers have moved the game on.
function guide.questions(trial)
  local steps = list.distinct(trial.answers, function(step) return step.asked.id end)
  local function is_turn(step) return habits[trial.way][prompt_of(text.lines(step.asked.screen))] ~= nil end
  return list.filter(steps, function(step) return step.reply <= 2 and not is_turn(step) end),
    list.filter(steps, is_turn)
end

---@param session Session
---@return boolean
function guide.goes_on(session) return session:waits() and not guide.seat(session).over end

---What shows of a game before it can be read.
---@class Seen
---@field moves integer
---@field farthest integer
---@field players string[]
---@field size? integer
---@field signs? integer How many the first grid has, besides digits.
---@field has_lines? boolean

---Counts the screens that show a move, by the starter's line or by a grid that has changed.
---@param size integer
---@return fun(screens: Screen[]): Seen
function guide.counter(size)
  local seen, shown, named = { moves = 0, farthest = 0, players = {} }, {}, {}
  return function(screens)
    for _, screen in ipairs(screens) do
      local block, state = locate.grid(screen.lines, 1, seen.size or size), {}
      local who, told = nil, 0
      local top, bottom = locate.span(block)
      for at, said in ipairs(screen.lines) do
        local read = (at < top or at > bottom) and line.read(said)
        state[#state + 1] = (not read or read.square or at == top - 1 or at == bottom + 1) and said or nil
        who = read and read.who or who
        local mover = read and read.square and (read.who or read.subject)
        if mover and not seen.has_lines then
          seen.players, seen.has_lines = {}, true
        end
        mover = mover or not seen.has_lines and who
        if mover and not list.has(seen.players, mover) then table.insert(seen.players, mover) end
        told = told + (read and read.square and 1 or 0)
        seen.farthest = math.max(seen.farthest, read and read.square or 0)
      end
      local key = table.concat(state, "\n")
      named[who or ""] = who and true
      if key ~= "" and not shown[key] then
        -- A grid that is drawn once a round shows a move for each player who was called meanwhile.
        local moves = told > ENOUGH_MOVES and told or told > 0 and 1 or math.max(1, #list.keys(named))
        seen.moves, shown[key], named = seen.moves + moves, true, {}
      end
      seen.size = block and block.size or seen.size
      seen.signs = seen.signs
        or block and #table.concat(list.slice(screen.lines, top - 2, bottom + 2)):gsub("[%d%s]", "")
    end
    return seen
  end
end

---A game is seen where moves follow each other. It falls short with the wrong size or too few players. Each
---setting that was made adds a little, so that the way through a menu of settings is not cut short.
---@param session Session
---@return number
function guide.trial(session)
  local seat, count = guide.seat(session), guide.counter(TRIAL.size)
  local seen = count(seat.screens)
  for _ = 1, MOST_STEPS do
    if seen.moves > ENOUGH_MOVES or not guide.goes_on(session) then break end
    seat.screens = {}
    guide.step(session)
    count(seat.screens)
  end
  local players = #seen.players
  local play = seen.farthest > 52 and seen.moves > 5 and 1 or math.min(1, math.max(seen.moves - 1, 0) / ENOUGH_MOVES)
  local is_sized = not seat.given.size or (seen.size or TRIAL.size) == TRIAL.size
  return play
    * (is_sized and 1 or 0.9)
    * ((players == 0 or players >= 3) and 1 or 0.9)
    * (1 + #list.keys(seat.given) / 1000)
end

return guide

-- For a spec's unit tests: comparisons, a stand-in for the program, and the verdicts that a judge gives.
local list = require("referee.list")
local text = require("referee.text")

local test = {}

---@param value any
---@return string
local function shown(value)
  if type(value) == "number" then return ("%.14g"):format(value) end
  if type(value) ~= "table" then return type(value) == "string" and ("%q"):format(value) or tostring(value) end
  local fields = list.map(
    list.keys(value),
    function(key, index) return (key == index and "" or tostring(key) .. " = ") .. shown(value[key]) end
  )
  return "{ " .. table.concat(fields, ", ") .. " }"
end

---Fails the test unless the two are equal, tables by their contents.
---@param actual any
---@param expected any
function test.equal(actual, expected)
  if shown(actual) ~= shown(expected) then
    error(("expected %s, and got %s"):format(shown(expected), shown(actual)), 2)
  end
end

---The lines of a stored screen.
---@param name string
---@return string[]
function test.screen(name) return text.lines(stored(name)) end

---Runs a judge, and gives what it said of each part. The message of each part's last finding comes second.
---@param parts string[] The parts that the judge's script would have.
---@param judge fun()
---@return table<string, "pass"|"fail"|"unjudged"|"blocked"|"skip">
---@return table<string, string>
function test.verdicts(parts, judge)
  local said, messages, ranks = {}, {}, { blocked = 1, skip = 2, pass = 3, unjudged = 4, fail = 5 }
  for name, rank in pairs(ranks) do
    _G[name] = function(part, ...)
      said[part] = rank > (ranks[said[part]] or 0) and name or said[part]
      messages[part] = ({ ... })[name == "blocked" and 2 or 1] or messages[part]
    end
  end
  _G.judged_parts, _G.note = function() return parts end, function() end
  judge()
  return said, messages
end

---Makes `start` run this function as the program. It prints with `say`, and `ask` prints and then waits for a line.
---An error in it is a crash.
---@param program fun(say: fun(printed: string), ask: fun(prompt?: string): string)
---@return string[] notices What the referee tells the report's reader from now on.
function test.program(program)
  local notices = {}
  _G.notice = function(message) notices[#notices + 1] = message end
  _G.start = function()
    local run, printed, thread = { inputs = -1, waiting = true }, "", coroutine.create(program)
    local function say(more) printed = printed .. more end
    local function resume(...)
      local is_sound = coroutine.resume(thread, ...)
      run.text, run.lines, run.inputs, printed = printed:gsub(" +$", ""), text.lines(printed), run.inputs + 1, ""
      run.waiting = coroutine.status(thread) ~= "dead"
      run.ending = not run.waiting and (is_sound and "exit" or "crash") or nil
      return run.text
    end
    function run.type(_, line) return run.waiting and resume(tostring(line)) or "" end
    function run.mark() return { inputs = run.inputs, text = run.text } end
    function run.world() return { seeds = {}, seedings = 0, draws = 0, entropy_reads = 0, clock_reads = 0 } end
    run.risk, run.close = function() end, function() end
    resume(say, function(prompt) return coroutine.yield(say(prompt or "")) end)
    return setmetatable(run, { __close = run.close })
  end
  return notices
end

return test

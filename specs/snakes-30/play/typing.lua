-- Types a key, and gets past any "press any key" pause that follows it.
local messages = require("read.messages")

local typing = {}

local MOST_PAUSES = 3
local PAUSE = regex("(?i)any key|una tecla|cualquier tecla|enter (to|para) continu")

---@param lines string[]
---@return string
function typing.last_line(lines)
  for index = #lines, 1, -1 do
    if lines[index]:find("%S") then return lines[index] end
  end
  return ""
end

---@param lines string[]
---@return boolean
local function pauses(lines)
  local line = typing.last_line(lines)
  if not line:find("%a%a%a") or not PAUSE:test(line) or messages.on(line).menu then return false end
  -- After the end, a key may start another game.
  local said = messages.among(lines)
  return not (said.over or said.winner or said.thanks or said.limit)
end

---@param run table
---@param key string
---@param steer table?
---@return string[] the lines printed until the program wants its next real key
function typing.press(run, key, steer)
  run:type(key, steer)
  local lines = run.lines
  for _ = 1, MOST_PAUSES do
    if not run.waiting or not pauses(lines) then break end
    run:type("", steer)
    local more = run.lines
    table.move(more, 1, #more, #lines + 1, lines)
    if not pauses(more) then break end
  end
  return lines
end

return typing

-- Plays a known game again, with E or a key that means nothing slipped in.
local Game = require("play.game")
local list = require("referee.list")

local keys = {}

---@class Interruption
---@field game Game
---@field presses Press[] The keys that were slipped in.
---@field played integer How many turns came before them.
---@field twin Game The same game, undisturbed.
---@field has_ended? boolean

local LONG_STREAK, LATEST = 120, 60

---How many keys a game took before any sign of its end.
---@param game Game
---@return integer
local function keys_before_end(game)
  local last = game.finisher or game.turns[math.min(#game.turns, LATEST)]
  return last and last.press.index - 2 or 0
end

---@param twin Game
---@param slipped integer How many keys were slipped in.
---@return Steering
local function as_in(twin, slipped)
  return function(game) return (twin.presses[#game.presses + 1 - slipped] or {}).steer end
end

---@param twin Game
---@param count integer How many of its keys to type.
---@return Interruption?
local function replayed(twin, count)
  local game = Game.open(twin.program, twin.launch)
  for index = 2, count + 1 do
    if game.session:waits() then game:press("turn", twin.program.key, twin.presses[index].steer) end
  end
  -- A program that varies by itself may have ended sooner this time.
  if game.session:waits() and not game.finisher then
    return { game = game, twin = twin, played = #game.turns, presses = {} }
  end
  game:close()
end

---@param twin Game
---@param count integer
---@param key string
---@param invalid? string A key to type just before it.
---@return Interruption?
local function quit(twin, count, key, invalid)
  local tried = replayed(twin, count)
  if not tried then return nil end
  local game, session = tried.game, tried.game.session
  if invalid then game:press("invalid", invalid) end
  if not session:waits() then return game:close() and nil end
  session.is_quitting = true
  local press = game:press("end", key)
  local played, is_refused = #game.turns, press.said.invalid and not game.announced
  -- It may wait for a last key. If that plays a turn, the game had not ended.
  for _ = 1, is_refused and 0 or 2 do
    if not session:waits() or #game.turns > played then break end
    if not game.announced then
      session:risk(false)
      game:press("after", game.program.key)
    elseif not game:press_after_end("after") then
      break
    end
  end
  local is_played_out = press.turns[1] and (game.finisher or press.said.winner or press.said.limit)
  tried.presses, tried.has_ended =
    { press }, #game.turns == played and not (is_refused and session:waits() or is_played_out)
  game:close()
  return tried
end

---The game to disturb: a long one, so that keys can come late too.
---@param played Game[]
---@return Game
function keys.twin(played)
  local function length(game) return keys_before_end(game) - (game.broke and LATEST or 0) end
  return list.best(played, length) or played[1]
end

---@param twin Game
---@param refuses_keys boolean Invalid keys leave its game unchanged, so E is tried after one too.
---@return Interruption[]
function keys.quits(twin, refuses_keys)
  local last, way = keys_before_end(twin), twin.program.way
  local counts = list.filter(
    list.distinct({ 0, 1, 2, 3, 7, last // 2, last }),
    function(count) return count <= last end
  )
  local quits = list.flat(counts, function(count)
    local tried = quit(twin, count, "E")
    local asked = tried and not tried.has_ended and tried.presses[1].answered
    if asked and asked.keys[2] then
      -- It asked whether we meant it, and the other answer may be the yes.
      way.first[asked.asked.id] = asked.keys[2]
      tried = quit(twin, count, "E")
    end
    -- Where only the small letter works, the closing lines can still be judged.
    local lower = tried and not tried.has_ended and quit(twin, count, "e")
    return { tried, lower and lower.has_ended and lower or nil }
  end)
  quits[#quits + 1] = refuses_keys and quit(twin, math.min(1, last), "E", "X") or nil
  return quits
end

---Every printable key that the handout does not name, over and over.
---@param own string The key with which this program plays a turn.
---@return string[]
local function streak(own)
  local printable = list.map(
    list.joined(list.range(65, 126), list.range(33, 64)),
    function(byte) return string.char(byte) end
  )
  local odd = list.filter(printable, function(key) return not key:find("[CcEe]") end)
  -- A program with keys of its own has another to end the game.
  return own:upper() == "C" and list.slice(list.joined(odd, odd), 1, LONG_STREAK) or { "#", "#", "#", "#", "#", "#" }
end

---@param twin Game
---@return Interruption[]
function keys.interruptions(twin)
  return list.map({ { "X" }, { "7" }, { "x", "?" }, streak(twin.program.key) }, function(invalid, index)
    local tried = replayed(twin, math.min(index - 1, keys_before_end(twin)))
    if not tried then return nil end
    local game = tried.game
    game.session:risk("invalid-key.unchanged")
    for _, key in ipairs(invalid) do
      if not game.session:waits() or game.announced or #game.turns > tried.played then break end
      tried.presses[#tried.presses + 1] = game:press("invalid", key)
    end
    tried.has_ended = not game.session:waits() or game.announced
    game.session:risk(nil)
    if not tried.has_ended then game:play(#game.turns + 2, as_in(twin, #tried.presses)) end
    game:close()
    return tried.presses[1] and tried
  end)
end

return keys

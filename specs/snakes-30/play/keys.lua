-- Plays the games in which E, or a key that means nothing, is typed.
local Game = require("play.game")
local handout = require("handout")

local keys = {}

---@class Quit
---@field game Game
---@field step Step where the key was typed
---@field ended boolean

local LONG_STREAK = 120
-- How many turns come before E. No game can be over within the early ones.
local EARLY_TURNS, QUIT_AFTER = 3, { 0, 1, 2, 3, 7, 9 }

---Whether the game may have been won or out of turns before the key, and only waited to say so.
---@param game Game
---@param step Step
---@return boolean
local function came_too_late(game, step)
  if #game.turns <= EARLY_TURNS then return false end
  for _, turn in pairs(game.latest) do
    if turn.to >= handout.LAST or turn.step.said.winner then return true end
  end
  return game.over or step.said.winner ~= nil or step.said.limit ~= nil
end

---@param program Program
---@param launch table
---@param turns integer how many to play first
---@param key string
---@param invalid string? a key to type just before it
---@return Quit? none, if the game was over before the key
function keys.quit(program, launch, turns, key, invalid)
  local game = Game.open(program, launch):play(turns)
  if invalid and game:running() then game:press("invalid", invalid) end
  local step = game:running() and game:press("end", key)
  if not step or came_too_late(game, step) then
    game:close()
    return nil
  end
  local played = #game.turns
  -- It may wait for a last key. If that plays a turn, the game had not ended.
  local said_so = step.said.over or step.said.thanks
  for _ = 1, 2 do
    if not game.run.waiting then break end
    if not said_so then
      game.run:risk(false)
      game:press("after", program.continue)
    elseif not game:press_after_end("after") then
      break
    end
  end
  local ended = #game.turns == played and (not game.run.waiting or said_so ~= nil)
  return { game = game:close(), step = step, ended = ended }
end

---Every printable key that the handout does not name, over and over.
---@param program Program
---@return string[]
local function streak(program)
  local list, byte = {}, ("A"):byte()
  while #list < LONG_STREAK do
    local key = string.char(byte)
    if not key:find("[CcEe]") and key ~= program.continue then list[#list + 1] = key end
    byte = key == "~" and ("!"):byte() or byte + 1
  end
  return list
end

---Plays some turns, types the keys, and plays a turn for each player.
---@param program Program
---@param launch table
---@param turns integer
---@param invalid string[]
---@return Game
function keys.interrupt(program, launch, turns, invalid)
  local game = Game.open(program, launch):play(turns)
  game.run:risk("invalid-key.unchanged")
  for _, key in ipairs(invalid) do
    if not game:running() or #game:press("invalid", key).turns > 0 then break end
  end
  game.run:risk(nil)
  if game:running() then game:play(#game.turns + 2) end
  return game:close()
end

---@param program Program
---@param launches table[]
---@param refuses_keys boolean invalid keys leave its game unchanged, so E is tried after one too
---@return Quit[]
function keys.quits(program, launches, refuses_keys)
  local quits = {}
  for _, turns in ipairs(QUIT_AFTER) do
    local launch = launches[turns % #launches + 1]
    local quit = keys.quit(program, launch, turns, "E")
    quits[#quits + 1] = quit
    -- Where only the small letter works, the closing lines can still be judged.
    if quit and not quit.ended then
      local lower = keys.quit(program, launch, turns, "e")
      quits[#quits + 1] = lower and lower.ended and lower or nil
    end
  end
  if refuses_keys then quits[#quits + 1] = keys.quit(program, launches[1], 1, "E", "X") end
  return quits
end

---@param program Program
---@param launches table[]
---@return Game[]
function keys.interruptions(program, launches)
  local games = {}
  for index, invalid in ipairs({ { "X" }, { "7" }, { "x", "?" }, streak(program) }) do
    games[index] = keys.interrupt(program, launches[index % #launches + 1], index - 1, invalid)
  end
  return games
end

return keys

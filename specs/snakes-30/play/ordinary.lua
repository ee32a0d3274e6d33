-- Plays whole games with the program's own dice.
local Game = require("play.game")
local dice = require("play.dice")

local ordinary = { LONGEST_GAME = 120 }

-- A hang costs seconds, so after a few the games start only in ways that are known to work.
local WARY_STALLS, MOST_STALLS = 2, 5
local TURNS_A_GAME = 40

---The launches of games that ran to their end, or else of those that ran at all.
---@param games Game[]
---@return table[]
function ordinary.sound_launches(games)
  local sound, started, seen = {}, {}, {}
  for _, game in ipairs(games) do
    local list = game.failed and started or sound
    if #game.turns > 0 and not seen[game.launch] then list[#list + 1] = game.launch end
    seen[game.launch] = true
  end
  return #sound > 0 and sound or started
end

---Whether more games would take too long: the program hangs often, or its games do not end.
---@param program Program
---@param games integer how many games of usual length there is time for
---@return boolean
function ordinary.spent(program, games)
  return program.stalls >= MOST_STALLS or program.turns_played > games * TURNS_A_GAME
end

---@param program Program
---@param count integer
---@return Game[]
function ordinary.games(program, count)
  local games, seen, repeats = {}, {}, 0
  while #games < count and not ordinary.spent(program, count) do
    local sound = program.stalls >= WARY_STALLS and ordinary.sound_launches(games) or {}
    local launch = #sound > 0 and sound[#games % #sound + 1] or dice.launch(#games + 1)
    -- A program that seeds with a constant plays one game, unless its generator is stirred.
    local steering = (#sound > 0 or repeats > 1) and dice.shuffle or nil
    local game = Game.open(program, launch):play(ordinary.LONGEST_GAME, steering):close()
    games[#games + 1] = game
    local rolls = game:dice()
    repeats = repeats + (seen[rolls] and #game.turns > 3 and 1 or 0)
    seen[rolls] = true
  end
  return games
end

return ordinary

-- A game ends on the last square. A fault on one size has that size's last square wrong. Any other is the finish's.
local list = require("referee.list")
local verdict = require("referee.verdict")

local finish = {}

local SIZES, PART = { 8, 10, 12 }, "one-die.near"

---@param game Game
---@return boolean
local function ends_early(game)
  local record = game.record
  local _, farthest = list.best(record.moves, function(move) return move.to or move.last end)
  return game.is_over == true and farthest < record.size * record.size - 12
end

---@param program Program
---@param size integer
---@return { size: integer, what: string, at: Mark }?
local function fault_on(program, size)
  local function those(holds)
    return list.filter(program.games, function(game) return game.record.size == size and holds(game) end)
  end
  local beyond, early = those(function(game) return game.record.beyond end)[1], those(ends_early)
  if beyond then
    return { size = size, what = "a player moved on after reaching square %d", at = beyond.record.beyond }
  end
  if #early == 1 then
    program:play(early[1].wish, 150)
    early = those(ends_early)
  end
  return early[2] and { size = size, what = "the game ended with nobody near square %d", at = early[1].at } or nil
end

---@param program Program
function finish.judge(program)
  local faults = list.map(SIZES, function(size) return fault_on(program, size) end)
  for _, alike in pairs(list.grouped(faults, function(fault) return fault.what end)) do
    local size = alike[1].size
    local message = ("On the %dx%d board, " .. alike[1].what .. "."):format(size, size, size * size)
    verdict.fail(alike[2] and PART or "board-size.size-" .. size, message, { at = alike[1].at })
  end
  local short = (program.explanation.witnesses["no finish"] or {})[1]
  if short then
    local message = "%s was on square %d and rolled %d, but did not move to the last square. Nobody can finish."
    verdict.fail(PART, message:format(short.who, short.from, short.total), { at = short.at })
  elseif program.endless then
    verdict.fail(PART, "The game goes on and on after a player has reached the last square.", { at = program.endless })
  end
end

return finish

-- Weighs boards that show too few snakes or ladders: are the rest on squares 1 and 30, or missing?
-- docs/assignments/snakes-30.md has the arithmetic.
local handout = require("handout")
local list = require("referee.list")

local shortage = {}

local PROOF = 1e7
-- A program that picks again when a square is taken is soon cleared. Any other may well overwrite.
local DISPROOF = { picking_again = 1 / 20, otherwise = 1 / 500 }
-- How much more often boards are short when one snake may overwrite another.
local OVERWRITING = 1.7
-- So many boards show which squares a program chooses from.
local BOARDS_FOR_RANGE = 80

---@class Shortage
---@field short Board[] The boards that lack one of the kind.
---@field boards integer How many different boards were seen whole.
---@field proven boolean
---@field open boolean More boards could still prove it.

---How much likelier the short boards are from a faulty program than from a correct one.
---@param short integer
---@param boards integer
---@param hidden integer On how many hidden squares the kind may be.
---@param spread integer On how many other squares it has been seen.
---@return number
local function likelihood_ratio(short, boards, hidden, spread)
  if hidden == 0 then return short > 0 and math.huge or 0 end
  -- The chance that a correct program hides one, with a tenth to spare.
  local chance, ratio = math.min(1 / 3, 1.1 * hidden * handout.EACH_KIND / (spread + hidden)), 0
  for _, faulty in ipairs({ OVERWRITING * chance, 1 }) do
    ratio = ratio + (faulty / chance) ^ short * ((1 - faulty) / (1 - chance)) ^ (boards - short) / 2
  end
  return ratio
end

---@param boards Board[]
---@param kind string
---@return Shortage
function shortage.of(boards, kind)
  boards = list.distinct(
    list.filter(boards, function(board) return #board:squares(nil) == 0 end),
    function(board) return table.concat(board:squares("S"), " ") .. "/" .. table.concat(board:squares("L"), " ") end
  )
  local short = list.filter(boards, function(board) return board:lacks(kind) > 0 end)
  local used = list.set(list.flat(boards, function(board) return board:squares(kind) end))
  -- A program that never uses the two squares beside an end of the board does not use that end.
  local first, last, spread = handout.FIRST, handout.LAST, #list.keys(used)
  local ends = ((used[first + 1] or used[first + 2]) and 1 or 0) + ((used[last - 1] or used[last - 2]) and 1 or 0)
  local anywhere = likelihood_ratio(#short, #boards, 2, spread)
  local in_range = likelihood_ratio(#short, #boards, ends, spread)
  local proven = anywhere >= PROOF or in_range >= PROOF and #boards >= BOARDS_FOR_RANGE
  -- The second ratio is slow to fall, so it is not pursued in a program that picks again when a square is taken.
  local picks_again = list.find(boards, function(board) return board.games[1].draws ~= boards[1].games[1].draws end)
  local is_suspect = anywhere > DISPROOF.picking_again
    or not picks_again and math.max(anywhere, in_range) > DISPROOF.otherwise
  return {
    short = short,
    boards = #boards,
    proven = proven,
    open = #short > 0 and is_suspect and not proven,
  }
end

return shortage

-- Weighs boards that show too few snakes or ladders: are the rest on squares 1 and 30, or missing?
-- docs/assignments/snakes-30.md has the arithmetic.
local handout = require("handout")

local shortage = { HIDDEN_SQUARES = 2 }

local PROOF, DISPROOF = 1e7, 1 / 20
-- How much more often boards are short when one snake may overwrite another.
local OVERWRITING = 1.7
-- So many boards show which squares a program chooses from.
local BOARDS_FOR_RANGE = 80

---@class Shortage
---@field short Board[] the boards that lack one of the kind
---@field boards integer how many different boards were seen whole
---@field proven boolean
---@field open boolean more boards could still prove it

---@param boards Board[]
---@return Board[]
local function different_and_whole(boards)
  local list, seen = {}, {}
  for _, board in ipairs(boards) do
    local layout = table.concat(board:squares("S"), " ") .. "/" .. table.concat(board:squares("L"), " ")
    if not seen[layout] and #board:squares(nil) == 0 then list[#list + 1] = board end
    seen[layout] = true
  end
  return list
end

---A program that picks again when a square is taken needs more draws for some boards than for others.
---@param boards Board[]
---@return boolean
local function picks_again(boards)
  for _, board in ipairs(boards) do
    if board.games[1].setup_draws ~= boards[1].games[1].setup_draws then return true end
  end
  return false
end

---How much likelier the short boards are from a faulty program than from a correct one.
---@param short integer
---@param boards integer
---@param hidden integer on how many hidden squares the kind may be
---@param spread integer on how many other squares it has been seen
---@return number
local function likelihood_ratio(short, boards, hidden, spread)
  if hidden == 0 then return short > 0 and math.huge or 0 end
  -- The chance that a correct program hides one, with a tenth to spare.
  local chance = math.min(1 / 3, 1.1 * hidden * handout.EACH_KIND / (spread + hidden))
  local ratio = 0
  for _, faulty in ipairs({ OVERWRITING * chance, 1 }) do
    ratio = ratio + (faulty / chance) ^ short * ((1 - faulty) / (1 - chance)) ^ (boards - short) / 2
  end
  return ratio
end

---@param boards Board[]
---@param kind string
---@return Shortage
function shortage.of(boards, kind)
  boards = different_and_whole(boards)
  local short, used, spread = {}, {}, 0
  for _, board in ipairs(boards) do
    if board:lacks(kind) > 0 then short[#short + 1] = board end
    for _, square in ipairs(board:squares(kind)) do
      spread, used[square] = spread + (used[square] and 0 or 1), true
    end
  end
  -- A program that never uses the two squares beside an end of the board does not use that end.
  local first, last = handout.FIRST, handout.LAST
  local ends = ((used[first + 1] or used[first + 2]) and 1 or 0) + ((used[last - 1] or used[last - 2]) and 1 or 0)
  local anywhere = likelihood_ratio(#short, #boards, shortage.HIDDEN_SQUARES, spread)
  local in_range = likelihood_ratio(#short, #boards, ends, spread)
  local proven = anywhere >= PROOF or in_range >= PROOF and #boards >= BOARDS_FOR_RANGE
  -- The second ratio is slow to fall, so only a likely fault is pursued with it.
  local suspicion = picks_again(boards) and anywhere or math.max(anywhere, in_range)
  local open = #short > 0 and suspicion > DISPROOF and not proven
  return { short = short, boards = #boards, proven = proven, open = open }
end

---Whether one board lacks more than its hidden and unseen squares could hold.
---@param board Board
---@return boolean
function shortage.beyond_doubt(board)
  return board:lacks("S") + board:lacks("L") > shortage.HIDDEN_SQUARES + #board:squares(nil)
end

return shortage

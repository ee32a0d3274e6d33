-- What the handout lays down: the board, the rules of a move, and the texts.

local M = {}

M.COLUMNS, M.ROWS = 8, 5
M.OFF_BOARD, M.LAST = -1, 39
M.PIECES = { "a", "b", "c", "d" }
M.SEED = 10

---@class Jump
---@field kind "chute"|"ladder"
---@field start integer
---@field finish integer
---@field symbol string

---@type Jump[]
M.JUMPS = {
  { kind = "ladder", start = 11, finish = 4, symbol = "1" },
  { kind = "ladder", start = 27, finish = 6, symbol = "2" },
  { kind = "ladder", start = 36, finish = 19, symbol = "3" },
  { kind = "chute", start = 3, finish = 17, symbol = "#" },
  { kind = "chute", start = 12, finish = 30, symbol = "$" },
  { kind = "chute", start = 26, finish = 35, symbol = "%" },
}

--- By square: the jump that starts there, and the symbol that is drawn there.
M.JUMP_AT, M.SYMBOL_AT = {}, {}
for _, jump in ipairs(M.JUMPS) do
  M.JUMP_AT[jump.start] = jump
  M.SYMBOL_AT[jump.start], M.SYMBOL_AT[jump.finish] = jump.symbol, jump.symbol
end

M.TEXTS = {
  title = "-----Chutes and ladders-----",
  legend = "1,2 3 go up, and #, $, and ^ go down",
  count = "Please, enter how many players:",
  wrong_count = "Please enter 2 to 4 players:",
  mode = {
    "Choose which mode to play in",
    "(D)ebug mode",
    "(P)ower mode",
    "Anything else will be regular mode",
    "Enter Mode:",
  },
  header = "----Current player is %s----",
  menu = { "(R)oll", "(Q)uit" },
  invalid = { "Invalid option", "(R)oll", "(Q)uit" },
  rolled = "Rolled a %d",
  power_prompt = "Roll:",
  power_roll = "Roll: %d",
  overshoot = "Rolled past the end of the board. You need an exact roll.",
  won = "Player %s won.",
  quitting = "Quitting...",
}

---@class Outcome
---@field kind "move"|"blocked"|"overshoot"|"win"
---@field landing integer where the roll itself leads
---@field jump Jump? the chute or ladder that starts there
---@field target integer where the piece is bound, after any jump
---@field blocker string? the piece on the target
---@field to integer where the piece is afterwards

--- What the rules make of a roll.
---@param from integer
---@param roll integer
---@param others table<integer, string> the other pieces, by square
---@return Outcome
function M.outcome(from, roll, others)
  local landing = from + roll
  local jump = M.JUMP_AT[landing]
  local target = jump and jump.finish or landing
  local outcome = { kind = "move", landing = landing, jump = jump, target = target, to = target }
  if landing > M.LAST then
    outcome.kind, outcome.to = "overshoot", from
  elseif others[target] then
    outcome.kind, outcome.to, outcome.blocker = "blocked", from, others[target]
  elseif target == M.LAST then
    outcome.kind = "win"
  end
  return outcome
end

--- A piece's place in the order of play, from 1.
---@param piece string
---@return integer
function M.number(piece)
  return piece:byte() - ("a"):byte() + 1
end

--- Who plays after this piece.
---@param piece string
---@param players integer
---@return string
function M.after(piece, players)
  return M.PIECES[M.number(piece) % players + 1]
end

return M

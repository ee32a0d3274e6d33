-- What the handout lays down: the board, the rules of a move, and the texts.
local assignment = {}

assignment.COLUMNS, assignment.ROWS = 8, 5
assignment.OFF_BOARD, assignment.LAST = -1, 39
assignment.PIECES = { "a", "b", "c", "d" }
assignment.NUMBER = { a = 1, b = 2, c = 3, d = 4 }
assignment.SEED = 10

---@class Jump
---@field kind "chute"|"ladder"
---@field start integer
---@field finish integer
---@field symbol? string
---@field part string

---@type Jump[]
assignment.JUMPS = {
  { kind = "ladder", start = 11, finish = 4, symbol = "1", part = "jumps.ladder-11" },
  { kind = "ladder", start = 27, finish = 6, symbol = "2", part = "jumps.ladder-27" },
  { kind = "ladder", start = 36, finish = 19, symbol = "3", part = "jumps.ladder-36" },
  { kind = "chute", start = 26, finish = 35, symbol = "%", part = "jumps.chute-26" },
  { kind = "chute", start = 12, finish = 30, symbol = "$", part = "jumps.chute-12" },
  { kind = "chute", start = 3, finish = 17, symbol = "#", part = "jumps.chute-3" },
}

assignment.JUMP_AT, assignment.SYMBOL_AT = {}, {}
for _, jump in ipairs(assignment.JUMPS) do
  assignment.JUMP_AT[jump.start] = jump
  assignment.SYMBOL_AT[jump.start], assignment.SYMBOL_AT[jump.finish] = jump.symbol, jump.symbol
end

assignment.TEXTS = {
  title = "-----Chutes and ladders-----",
  legend = "1,2 3 go up, and #, $, and ^ go down",
  count = "Please, enter how many players:",
  wrong_count = "Please enter 2 to 4 players:",
  modes = { "Choose which mode to play in", "(D)ebug mode", "(P)ower mode", "Anything else will be regular mode" },
  mode = "Enter Mode:",
  header = "----Current player is %s----",
  menu = { "(R)oll", "(Q)uit" },
  invalid = "Invalid option",
  rolled = "Rolled a %s",
  power = "Roll:",
  overshoot = "Rolled past the end of the board. You need an exact roll.",
  won = "Player %s won.",
  quitting = "Quitting...",
}

---@class Outcome
---@field kind "move"|"collision"|"overshoot"|"win"
---@field landing integer Where the roll itself leads.
---@field jump? Jump The chute or ladder that starts there.
---@field target integer Where the piece is bound, after any jump.
---@field blocker? string The piece on the target.
---@field to integer Where the piece is afterwards.

---What the rules make of a roll that leads from one square to another.
---@param from integer
---@param landing integer
---@param others table<integer, string> The other pieces, by square.
---@param jumps? table<integer, Jump> In place of the handout's.
---@return Outcome
function assignment.outcome(from, landing, others, jumps)
  local jump = (jumps or assignment.JUMP_AT)[landing]
  local target = jump and jump.finish or landing
  local outcome = { kind = "move", landing = landing, jump = jump, target = target, to = target }
  if landing > assignment.LAST then
    outcome.kind, outcome.to = "overshoot", from
  elseif others[target] then
    outcome.kind, outcome.to, outcome.blocker = "collision", from, others[target]
  elseif target == assignment.LAST then
    outcome.kind = "win"
  end
  return outcome
end

---The pieces on the board apart from this one, by square.
---@param at table<string, integer>
---@param piece string
---@return table<integer, string>
function assignment.others(at, piece)
  local others = {}
  for _, other in ipairs(assignment.PIECES) do
    if other ~= piece and at[other] ~= assignment.OFF_BOARD then others[at[other]] = other end
  end
  return others
end

---@param piece string
---@param players integer
---@return string next
function assignment.after(piece, players) return assignment.PIECES[assignment.NUMBER[piece] % players + 1] end

return assignment

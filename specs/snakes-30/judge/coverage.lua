-- Tells the reader how much of the game the verdicts rest on.
local handout = require("handout")

local coverage = {}

---@param ending Ending
---@return string?
local function describe(ending)
  local turn = ending.turn
  if ending.kind ~= "win" or not turn then return ending.kind == "limit" and "out of turns" or nil end
  return turn.landing > handout.LAST and "won past 30" or turn.landing == handout.LAST and "won on 30"
    or turn.kind == "L" and "won by a ladder" or nil
end

---@param endings Ending[]
---@param steered boolean
function coverage.note(endings, steered)
  local counts, turns, parts = {}, 0, {}
  for _, ending in ipairs(endings) do
    local kind = describe(ending) or "cut short or ended otherwise"
    counts[kind], turns = (counts[kind] or 0) + 1, turns + #ending.game.turns
  end
  for kind, count in pairs(counts) do parts[#parts + 1] = count .. " " .. kind end
  note("moves", ("%d turns in %d games were checked. The dice could %sbe steered.")
    :format(turns, #endings, steered and "" or "not "))
  note("game-over", ("Games seen, besides those ended with E: %s."):format(table.concat(parts, ", ")))
end

---@param program Program
function coverage.note_setup(program)
  local answers = {}
  for index, answer in ipairs(program.setup) do
    answers[index] = ("`%s` with `%s`"):format(answer.question, answer.text == "" and "Enter" or answer.text)
  end
  if #answers > 0 then
    note("keys", ("Before each game, the check answered %s."):format(table.concat(answers, ", ")))
  end
end

return coverage

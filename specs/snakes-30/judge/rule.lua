-- What the judges share: a rule held against many turns, a text held against a screen, and whom to blame.
local Wording = require("referee.wording")
local handout = require("handout")
local list = require("referee.list")
local verdict = require("referee.verdict")

local rule = {}

---The turn that is easiest to meet again: an early one, with the program's own dice.
---@param turns Turn[]
---@return Turn?
function rule.plainest(turns)
  return (list.best(turns, function(turn) return -turn.press.index - (turn.press.is_steered and 1000 or 0) end))
end

---Passes a part if there are turns and none has a problem. Otherwise one finding shows the plainest that has.
---@param part string
---@param turns Turn[]
---@param problem fun(turn: Turn): string|false?, Details?
function rule.hold(part, turns, problem)
  local turn = rule.plainest(list.filter(turns, problem))
  if not turn then return turns[1] and verdict.pass(part) end
  local message, details = problem(turn)
  details = details or {}
  details.at = details.at or turn.press.mark
  verdict.fail(part, message --[[@as string]], details)
end

local CRITERIA = {
  menu = "menu",
  invalid = "invalid-key",
  over = "game-over",
  limit = "turn-limit",
  winner = "win",
  thanks = "quit",
}
local judged = {}

---Judges one of the handout's texts: wrong words cost more than wrong punctuation.
---@param name string The text's.
---@param said Said
---@param title string What it is, as the start of a sentence.
---@param at Mark
---@param player? integer
function rule.text(name, said, title, at, player)
  local seen, criterion = said[name], CRITERIA[name]
  local case = name .. title .. (seen and seen.line or "")
  if judged[case] then return end
  judged[case] = true
  local parts = { words = criterion .. ".words", punctuation = criterion .. ".punctuation" }
  Wording.new(handout.texts[name]):judge(seen, parts, title, at, { player })
end

---Gives nothing for what is still open of these parts, if the program has one of these faults.
---@param names string[]?
---@param causes string[] Parts or criteria. "completes" counts where `games` broke down.
---@param message string
---@param games? Game[]
---@return boolean blocked
function rule.block(names, causes, message, games)
  local broken = list.find(games or {}, function(game) return game.broke end)
  local cause = list.find(causes, function(name) return name == "completes" and broken or verdict.failed(name) end)
  if cause then verdict.block(names, cause, message) end
  return cause ~= nil
end

---Leaves out those of the parts that have no evidence, because a right program need not have them.
---@param names string[]
function rule.waive(names)
  for _, part in ipairs(verdict.open(names)) do
    verdict.skip(part)
  end
end

return rule

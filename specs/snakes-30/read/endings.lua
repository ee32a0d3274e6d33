-- Works out how each game ended, from what happened as much as from what was said.
local handout = require("handout")
local messages = require("read.messages")

local endings = {}

---@class Ending
---@field game Game
---@field kind "win"|"limit"|"early"|nil none for a game that was cut short, or that cannot be told
---@field said Said what the closing lines say
---@field lines string[] the closing lines
---@field turn Turn? the turn that should have won, or that was said to
---@field unshown integer? the player who won with a turn that was not printed
---@field at_limit boolean no game went on for much longer
---@field at table the mark of the last step

-- From here, a six and a ladder can win.
local WITHIN_REACH = handout.LAST - handout.FACES - handout.JUMP
-- A limit may count rounds, and be tested before or after the turn.
local LIMIT_SLACK = 2

---Lines that also come in the middle of games, such as "12 squares to win", announce nothing.
---@param games Game[]
---@return table<string, boolean>
local function chatter_in(games)
  local chatter = {}
  for _, game in ipairs(games) do
    for index = 1, math.min(#game.turns - 3, 4) do
      local step = game.turns[index].step
      for _, line in ipairs(#step.turns <= 2 and step.lines or {}) do chatter[line:gsub("%d", "")] = true end
    end
  end
  return chatter
end

---@param game Game
---@return Turn?
local function first_to_finish(game)
  for _, turn in ipairs(game.turns) do
    if turn.to >= handout.LAST then return turn end
  end
end

---The player whose turn came next, if that turn could have won.
---@param game Game
---@return integer?
local function contender(game)
  local turn = game.turns[#game.turns].before
  return turn and turn.to >= WITHIN_REACH and turn.player or nil
end

---Settles a game in which no turn showed the last square.
---@param ending Ending
local function settle_unfinished(ending)
  local game, said = ending.game, ending.said
  local last = game.turns[#game.turns]
  local next_player = contender(game)
  local pressed_again = last.step ~= game.steps[#game.steps]
  local named = said.winner and said.winner.player
  if said.winner and last.landing >= handout.LAST then
    ending.kind, ending.turn = "win", last
  elseif said.limit and (ending.at_limit or not said.winner) then
    ending.kind = not (said.winner and next_player and pressed_again) and "limit" or nil
  elseif next_player and (named == next_player or pressed_again and (said.winner or not ending.at_limit)) then
    ending.kind, ending.unshown = "win", next_player
  elseif said.winner and (last.to > WITHIN_REACH or not ending.at_limit) then
    ending.kind, ending.turn = "win", last
  else
    ending.kind = ending.at_limit and "limit" or "early"
  end
end

---@param game Game
---@param chatter table<string, boolean>
---@param longest integer
---@return Ending
local function ending_of(game, chatter, longest)
  local finisher, last = first_to_finish(game), game.turns[#game.turns]
  local lines = game:lines_since((finisher or last).step)
  local ending = {
    game = game, turn = finisher, lines = lines, said = messages.among(lines, chatter),
    at = game.steps[#game.steps].mark, at_limit = game.shortened or #game.turns >= longest - LIMIT_SLACK,
  }
  if not game.over then return ending end
  if not finisher then
    settle_unfinished(ending)
  elseif finisher == last or ending.said.winner then
    ending.kind = "win"
  elseif ending.said.limit then
    ending.kind = "limit"
  end
  return ending
end

---@param games Game[] games in which only C was typed
---@return Ending[]
function endings.of(games)
  local chatter, longest, all = chatter_in(games), 0, {}
  for _, game in ipairs(games) do longest = math.max(longest, #game.turns) end
  for _, game in ipairs(games) do
    if #game.turns > 0 then all[#all + 1] = ending_of(game, chatter, longest) end
  end
  return all
end

return endings

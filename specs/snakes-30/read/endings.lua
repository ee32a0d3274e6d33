-- Works out how each game ended, from what happened as much as from what was said.
local handout = require("handout")
local list = require("referee.list")
local texts = require("read.texts")

local endings = {}

---@class Ending
---@field game Game
---@field kind? "win"|"limit"|"early" Nothing for a game that was cut short, or that cannot be told.
---@field lines string[] The closing lines.
---@field said Said
---@field turn? Turn The turn that should have won, or that was said to.
---@field unshown? integer The player who won with a turn that was not printed.
---@field at_limit boolean No game went on for much longer.
---@field at Mark

-- A limit may count rounds, and be tested before or after the turn.
local LIMIT_SLACK = 2

---Settles a game that ended, though no turn showed the last square.
---@param ending Ending
local function settle(ending)
  local game, said = ending.game, ending.said
  local last = game.turns[#game.turns]
  local contender = last.before and last.before.to >= handout.WITHIN_REACH and last.before.player
  local pressed_again = last.press ~= game.presses[#game.presses]
  local named = said.winner and said.winner.values[1]
  if said.winner and (last.landing >= handout.LAST or game.finisher and named == last.player) then
    ending.kind, ending.turn = "win", last
  elseif said.limit and (ending.at_limit or not said.winner) then
    ending.kind = not (said.winner and contender and pressed_again) and "limit" or nil
  elseif contender and (named == contender or pressed_again and (said.winner or not ending.at_limit)) then
    ending.kind, ending.unshown = "win", contender
  elseif said.winner and (last.to > handout.WITHIN_REACH or not ending.at_limit) then
    ending.kind, ending.turn = "win", last
  else
    ending.kind = ending.at_limit and "limit" or "early"
  end
end

---@param game Game
---@param longest integer
---@return Ending
local function ending_of(game, longest)
  local finisher, last = game.finisher, game.turns[#game.turns]
  local lines = game:lines_from(finisher or last)
  local said = texts.among(lines, game.program.chatter)
  local ending = { game = game, lines = lines, said = said, at = game.presses[#game.presses].mark }
  ending.at_limit = game.is_shortened or #game.turns >= longest - LIMIT_SLACK
  if finisher and (finisher.to >= handout.LAST or finisher ~= last) then
    -- A game that goes on after a win may end at its limit, or never.
    local is_won = said.winner and finisher.to >= handout.WITHIN_REACH or game.is_over and finisher == last
    ending.turn, ending.kind = finisher, is_won and "win" or game.is_over and said.limit and "limit" or nil
  elseif game.is_over or game.broke and (said.winner or said.limit) then
    settle(ending)
  end
  return ending
end

---@param games Game[] Games in which only C was typed.
---@return Ending[]
function endings.of(games)
  local _, longest = list.best(games, function(game) return game.is_shortened and 0 or #game.turns end)
  return list.map(games, function(game) return game.turns[1] and ending_of(game, longest) end)
end

return endings

-- Tasks 1.2 and 2.1: another turn after a double six and only then, and three players who take turns.

local words = require("judge.words")

local turns = {}

local PLAYERS = 3
-- So many changes of turn go round any table at least once.
local FULL_ROUNDS = 8

---@param move Move
---@param last integer
---@return boolean? double_six nil where the move does not tell, or the rule does not say
local function is_double_six(move, last)
  local rolls = move.total and { [move.total] = true } or move.rolls
  if not rolls or not move.from then
    return nil
  elseif not rolls[12] then
    return false
  end
  -- What an overshoot does is free, and that may include ending the turn.
  return move.from + 12 < last and (#move.faces < 2 or move.faces[1] == 6) or nil
end

---A lost roll may print nothing, so a player near the finish can seem to miss a turn.
---@param game Game
---@param at table<string, integer|false>
---@param habits Habits
---@param except? string
---@return boolean
local function someone_may_be_silent(game, at, habits, except)
  for _, player in ipairs(habits.dice and {} or game.players) do
    if player ~= except and (at[player] == false or game.last - (at[player] or 0) < 12) then
      return true
    end
  end
  return false
end

---@class Finding
---@field message string
---@field details table

---@param game Game
---@param habits Habits
---@param seen { again: Finding[], only: Finding[], doubles: integer, others: integer }
local function watch_repeats(game, habits, seen)
  local at = {}
  for index = 1, #game.moves - 1 do
    local move, following = game.moves[index], game.moves[index + 1]
    at[move.player or false] = move.to or false
    local double = is_double_six(move, game.last)
    if habits.misquotes and not move.total and not move.witnessed then
      -- Only a false sentence tells how far it went.
      double = nil
    end
    if move.to == game.last then
      -- The others may play on for second place, and the handout has no rules for that.
      break
    elseif move.player and following.player and double ~= nil then
      local same, details = following.player == move.player, { at = following.ended.mark, earlier = move.ended.mark }
      local what = words.player(move) .. " " .. words.roll(move)
      seen.doubles, seen.others = seen.doubles + (double and 1 or 0), seen.others + (double and 0 or 1)
      if double and not same then
        table.insert(seen.again, {
          details = details,
          message = (
            "%s, which is a double six, but the next roll was %s's. "
            .. "A double six gives the same player another turn."
          ):format(what, following.player),
        })
      elseif same and not double and #game.players > 1 and not someone_may_be_silent(game, at, habits, move.player) then
        table.insert(
          seen.only,
          { details = details, message = what .. ", and then rolled again. Only a double six gives another turn." }
        )
      end
    end
  end
end

---@param part string
---@param findings Finding[]
---@param chances integer
---@param blurred boolean a jump with no sentence may hide the roll, so that a few findings show nothing
local function settle(part, findings, chances, blurred)
  for _, finding in ipairs((not blurred or #findings > 0.4 * chances) and findings or {}) do
    fail(part, finding.message, finding.details)
  end
  if chances > 0 then
    pass(part)
  end
end

---@param games Game[]
---@param habits Habits
---@param rolls Rolls
function turns.judge_double_six(games, habits, rolls)
  if rolls.always_one then
    skip("double-six")
    return fail(
      "double-six.again",
      "Only one die is rolled, so nobody can roll a double six and get another turn.",
      { at = rolls.all[1].ended.mark }
    )
  end
  local seen = { again = {}, only = {}, doubles = 0, others = 0 }
  for _, game in ipairs(games) do
    watch_repeats(game, habits, seen)
  end
  local blurred = not habits.dice and (habits.unannounced.snake or habits.unannounced.ladder or habits.misquotes)
  settle("double-six.again", seen.again, seen.doubles, blurred)
  settle("double-six.only", seen.only, seen.others, blurred)
  if seen.doubles == 0 then
    unjudged("double-six.again", ("No double six came up in %d rolls."):format(#rolls.all))
  end
end

---@param game Game
---@param habits Habits
---@param solitary boolean in no game did the turn pass; in one game, a steered roll may keep earning another
local function judge_order(game, habits, solitary)
  local after, at, changes = {}, {}, 0
  for index = 2, #game.moves do
    local before, move = game.moves[index - 1], game.moves[index]
    at[before.player or false] = before.to or false
    if not (before.player and move.player) or before.to == game.last or someone_may_be_silent(game, at, habits) then
      break
    elseif before.player ~= move.player then
      local first = after[before.player] or move
      after[before.player], changes = first, changes + 1
      check(
        first.player == move.player,
        "players.order",
        ("After %s it was %s's turn, but earlier it was %s's. Players take turns " .. "in one order."):format(
          before.player,
          move.player,
          first.player
        ),
        { at = move.ended.mark, earlier = first.ended.mark }
      )
    end
  end
  local asked, rolled = game.setup.given.players, #game.players
  if rolled >= math.max(PLAYERS, asked or 0) then
    pass("players.three")
  elseif rolled > 0 and (changes >= FULL_ROUNDS or (solitary and #game.moves > 2 * FULL_ROUNDS)) then
    local why = not asked and "The program did not ask how many play, and only %s took turns."
      or asked < PLAYERS and "The program would not take 3 players, so only %s took turns."
      or ("After asking for %d players, only %%s took turns."):format(asked)
    local report = not asked and game.setup.guessed and unjudged or fail
    report(
      "players.three",
      why:format(table.concat(game.players, " and ")) .. " At least three must be able to play.",
      { at = game.moves[math.min(#game.moves, 4)].ended.mark }
    )
  end
end

---@param games Game[]
---@param habits Habits
function turns.judge_players(games, habits)
  local solitary = true
  for _, game in ipairs(games) do
    solitary = solitary and #game.players <= 1
  end
  for _, game in ipairs(games) do
    judge_order(game, habits, solitary)
  end
end

return turns

-- `player-count`: 2 to 4 players are accepted, other counts are asked again, and the pieces are a to d.

local Game = require("play.game")
local assignment = require("assignment")
local positions = require("play.positions")
local screens = require("read.screen")
local verdicts = require("judge.verdicts")
local wording = require("judge.wording")

local M = {}

M.PARTS = { "accepts", "refuses", "pieces" }

--- Each list is typed in one run, and then a count that is allowed.
local WRONG_COUNTS = { { "1" }, { "5" }, { "0", "-1", "9", "100", "23" } }
local RIGHT_COUNT = 3

--- Whether the program has gone on from the question about the players.
---@param game Game
---@return boolean
local function went_on(game)
  local question = screens.question(game.screen)
  local as_after_a_right_count = screens.ending(game.screen) == game.habits.after_count
  return question == "turn" or question == "mode" or question == nil and as_after_a_right_count
end

--- Types wrong counts, and then plays a round to see that the right count after them is the one used.
---@param habits Habits
---@param counts string[]
---@return Game
local function try_wrong_counts(habits, counts)
  local game = Game.open(habits)
  if game:question() == "mode" then
    game:answer_mode(habits.dice_key)
  end
  if game:question() ~= "count" then
    return game:close()
  end
  game.wrong_counts = counts
  game.run:risk("player-count.refuses")
  for _, count in ipairs(counts) do
    local screen = game:send(count)
    if game:broke() then
      return game:close()
    elseif not game.run.waiting or went_on(game) then
      local instead = game.run.waiting and "went on" or "ended"
      local message = "After the count %s the program %s. With fewer than 2 or more than 4 players it must ask again."
      verdicts.fail("player-count.refuses", screen, message:format(count, instead))
      return game:close()
    end
    verdicts.pass("player-count.refuses")
    wording.judge_wrong_count(screen, count)
  end
  game:set_up(RIGHT_COUNT, habits.dice_key)
  game.questions.count = nil
  game.run:risk(nil)
  while game.current and #game.turns < RIGHT_COUNT do
    game:play_turn()
  end
  return game:close()
end

--- Plays the runs that start with wrong counts.
---@param habits Habits
---@return Game[]
function M.try_counts(habits)
  local games = {}
  for index, counts in ipairs(WRONG_COUNTS) do
    games[index] = try_wrong_counts(habits, counts)
  end
  return games
end

--- Judges what the board calls the pieces, and returns the names that are not their letters.
---@param turns Turn[]
---@return table<string, string>
function M.judge_letters(turns)
  local renamed = {}
  for _, turn in ipairs(turns) do
    local shown = turn.to and positions.drawn(turn.after)[turn.piece][turn.to] and turn.after.board.marks[turn.to]
    if shown and not shown:find(turn.piece, 1, true) then
      renamed[turn.piece] = shown
      local message = "The board draws player %d's piece as %s. The pieces are a, b, c and d, in that order."
      verdicts.fail(
        "player-count.pieces",
        turn.after,
        message:format(assignment.number(turn.piece), shown),
        { kind = "letter" }
      )
    end
  end
  return renamed
end

---@param games Game[]
function M.judge(games)
  for _, game in ipairs(games) do
    local asked, message =
      game.questions.count, "The count %d is allowed, but the program %s. There can be 2 to 4 players."
    for _, refusal in ipairs(game.refused) do
      verdicts.fail("player-count.accepts", refusal.screen, message:format(refusal.count, "asked again"))
    end
    if asked and game.after_count == game.screen and game.run.ending == "exit" then
      verdicts.fail("player-count.accepts", game.screen, message:format(game.players, "ended"))
    elseif asked and game.menus[1] then
      verdicts.pass("player-count.accepts")
    elseif not game.after_count and (game.menus[1] or game.run.ending == "exit" and not game.wrong_counts) then
      verdicts.fail(
        "player-count.accepts",
        game.menus[1] or game.screen,
        "The program did not ask how many players there are."
      )
    end
  end
end

return M

-- Which games are played. Each step stops as soon as it has seen enough.

local Campaign = require("play.campaign")
local Session = require("play.session")
local habits = require("play.habits")
local layouts = require("judge.layouts")
local model = require("model.game")
local one_die = require("judge.one_die")
local placement = require("judge.placement")
local size = require("judge.size")
local two_dice = require("judge.two_dice")

local plan = {}

local MOST_FAIR_GAMES = 60
local MOST_ENDINGS = 150
local MOST_SMALL_BOARDS = 40
local MOST_PLAYERS = 6
-- Jumps meet most often on the smallest board.
local DENSE_SIZES = { 8, 10, 8, 12 }

---@param side integer
---@param snakes integer
---@param ladders integer
---@return Wish
local function wish(side, snakes, ladders)
  return { size = side, players = 3, snakes = snakes, ladders = ladders }
end

---@param campaign Campaign
---@return Game[] games those that end where their grid does, unless none do
function plan.sound_games(campaign)
  local wrong, sound = {}, {}
  for _, game in ipairs(campaign.games) do
    wrong[game.size] = wrong[game.size] or size.wrong_finish(game) ~= nil
  end
  for _, game in ipairs(campaign.games) do
    sound[#sound + 1] = not wrong[game.size] and game or nil
  end
  return #sound > 0 and sound or campaign.games
end

---@param campaign Campaign
---@return Board[] boards those of the sound games
function plan.sound_boards(campaign)
  local sound, boards = {}, {}
  for _, game in ipairs(plan.sound_games(campaign)) do
    sound[game] = true
  end
  for _, board in ipairs(campaign.boards) do
    boards[#boards + 1] = sound[board.games[1]] and board or nil
  end
  return boards
end

---Games on every size, until there are enough rolls to judge the dice by.
---@param campaign Campaign
function plan.fair_games(campaign)
  for index = 1, MOST_FAIR_GAMES do
    local side = size.OFFERED[(index - 1) % 3 + 1]
    campaign:fair_game(wish(side, side - 2 - index % 2, side - 3 + index % 2 * 2), index <= #size.OFFERED)
    local rolls = index >= #size.OFFERED and two_dice.rolls(plan.sound_games(campaign))
    local keys = rolls
      and (index >= 12 or rolls.always_one or campaign.steering.reach == "nothing" or campaign.steering:has_every_key())
    if campaign:is_spent() or (keys and two_dice.has_seen_enough(rolls)) then
      break
    end
  end
  campaign:reconsider()
  campaign:try_steering()
end

---As many snakes and ladders as there are rows, until what was found adds up to `boards` whole boards.
---@param campaign Campaign
---@param boards integer
function plan.dense_boards(campaign, boards)
  local covered, first = 0, nil
  for index = 1, 5 * boards do
    local side = DENSE_SIZES[(index - 1) % #DENSE_SIZES + 1]
    -- The first board is searched square by square, which teaches the marks and finds any jump without one.
    local board = campaign:explore(campaign:look_at(wish(side, side, side)), index == 1)
    covered = covered + (board and placement.coverage(board, board:layout(campaign.legend)) or 0.5)
    local fixed = index == 3
      and first
      and board
      and layouts.repeated(first, board, campaign.legend) == "snakes and ladders"
    first = first or board
    if covered >= boards or fixed or campaign:is_spent(true) then
      break
    end
  end
end

---Few snakes and ladders, which even unsteered dice can find all of.
---@param campaign Campaign
function plan.small_boards(campaign)
  for index = 1, MOST_SMALL_BOARDS do
    campaign:explore(campaign:look_at(index % 2 == 1 and wish(8, 1, 3) or wish(index == 2 and 12 or 8, 3, 1)))
    local settled = index >= 3 and layouts.counted(campaign.boards, campaign.legend)
    if campaign:is_spent() or (settled and settled.snake and settled.ladder) then
      break
    end
  end
end

---Rolls from the distances at which the number of dice changes.
---@param campaign Campaign
function plan.endings(campaign)
  local games = plan.sound_games(campaign)
  local rolls, side = two_dice.rolls(games), 12
  for _, game in ipairs(games) do
    side = math.min(side, game.setup.wish.size)
  end
  for _ = 1, rolls.always_one and 0 or MOST_ENDINGS do
    local distance = one_die.in_doubt(one_die.verdicts(games, rolls))
    if not distance or campaign:is_spent() then
      break
    end
    local board = campaign.steering.works and campaign:look_at(wish(side, 1, 1))
    local played, game = campaign:play(wish(side, 1, 2), function(session)
      if board then
        campaign.steering:approach(session, board, distance)
      else
        Campaign.play_fairly(session, campaign.steering)
      end
    end, board or nil)
    games[#games + 1] = played and games ~= campaign.games and game or nil
  end
end

---Everybody rolls the same for two rounds: three players, and then as many as the program allows.
---@param campaign Campaign
function plan.crowds(campaign)
  local stated = campaign.games[1].setup.ranges.players
  local most = math.min(stated and stated.high or 3, MOST_PLAYERS)
  for _, players in ipairs({ 3, most > 3 and most or nil }) do
    local board, game = campaign:play({ size = 10, players = players, snakes = 3, ladders = 3 }, function(session)
      for roll = 0, campaign.steering.works and 2 * players - 1 or -1 do
        session:roll(campaign.steering:push(roll < players and 5 or 6))
      end
      Campaign.play_fairly(session, campaign.steering, 7 * players)
    end)
    if board and players > 3 then
      model.sketch(game, campaign.habits)
      game.signs = habits.signs_in(campaign.habits, game)
      model.read(game, campaign.habits)
    end
  end
end

---Where the grid does not show whether two launches differ, play must.
---@param campaign Campaign
function plan.launches(campaign)
  local first, second = table.unpack(campaign.launches)
  if second and layouts.repeated(first, second, campaign.legend) == nil then
    campaign:explore(first)
    campaign:explore(second)
  end
end

---Plays a game to its end, and asks for another.
---@param campaign Campaign
---@return Board? first
---@return Game? second nil if the first did not end
local function two_games(campaign)
  local asked = wish(8, 6, 6)
  local session <close> = Session.start(campaign.habits, asked, campaign:fresh_launch())
  local first = session.game
  if not session:set_up() then
    return nil
  end
  Campaign.play_fairly(session, campaign.steering)
  model.read(first, campaign.habits)
  local board = campaign:file(first)
  if not session:is_over() or (first.ending or "exit") ~= "exit" then
    return board
  end
  local second = session:play_again(asked)
  if second.started then
    Campaign.play_fairly(session, nil)
    second.setup.given = setmetatable(second.setup.given, { __index = first.setup.given })
    second.setup.one_number, second.plain = first.setup.one_number, true
    model.read(second, campaign.habits)
  end
  return board, second
end

---@param campaign Campaign
function plan.second_game(campaign)
  for _ = 1, 4 do
    local board, second = two_games(campaign)
    if second and second.started then
      if layouts.judge_second_game(board, campaign:file(second), campaign.legend) then
        return
      end
    elseif second and second.stuck then
      return unjudged(
        "new-board.second-game",
        "A second game could not be started.",
        { at = second.stuck, stuck = true }
      )
    elseif second then
      return skip("new-board.second-game")
    end
  end
end

return plan

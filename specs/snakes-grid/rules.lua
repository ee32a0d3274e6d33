-- The referee of snakes-grid. It plays (play/), reads what was printed (read/, model/), and judges (judge/).

local Campaign = require("play.campaign")
local layouts = require("judge.layouts")
local legibility = require("judge.legibility")
local limits = require("judge.limits")
local more_boards = require("more_boards")
local one_die = require("judge.one_die")
local pieces = require("judge.pieces")
local placement = require("judge.placement")
local plan = require("play.plan")
local sentences = require("judge.sentences")
local size = require("judge.size")
local turns = require("judge.turns")
local two_dice = require("judge.two_dice")

local ABOUT_THE_GRID = { "shared-square", "jumps-shown", "display" }
local ABOUT_PLAY = {
  "two-dice",
  "double-six",
  "one-die",
  "players",
  "jump-messages",
  "new-board",
  "board-size",
  "counts",
  "placement",
  "input-limits",
  table.unpack(ABOUT_THE_GRID),
}
local ESSENTIALS =
  { "two-dice.two", "double-six.again", "one-die.near", "players.three", "jump-messages.moved", "board-size.asked" }

---@param criteria string[]
---@param message string
---@param details table
local function give_up(criteria, message, details)
  for _, criterion in ipairs(criteria) do
    unjudged(criterion, message, details)
  end
end

---@param game Game the first, which never came to a move
local function report_no_game(game)
  local screen = game.replies[#game.replies].mark
  if game.stuck then
    give_up(
      ABOUT_PLAY,
      "No game could be played, because this question could not be answered.",
      { at = game.stuck, stuck = true }
    )
  elseif game.ending == "exit" and screen.inputs == 0 then
    for _, part in ipairs(ESSENTIALS) do
      fail(part, "The program ended without reading anything, and played no game.", { at = screen })
    end
    give_up(ABOUT_PLAY, "The program played no game.", { at = screen })
  else
    give_up(ABOUT_PLAY, "No move of a game could be seen.", { at = screen })
  end
end

---@param game Game
local function show_menus(game)
  for _, reply in ipairs(game.replies) do
    if reply.before_play and not reply.below and #reply.lines > 0 then
      note("menu", "A screen of the menu.", { at = reply.mark, kind = tostring(reply.mark.inputs) })
    end
  end
  note("extra", "The end of a game, where an extra feature may show.", { at = game.replies[#game.replies].mark })
end

---@param ... string criteria
---@return boolean
local function any_wanted(...)
  for _, criterion in ipairs({ ... }) do
    if wanted(criterion) then
      return true
    end
  end
  return false
end

---@param campaign Campaign
local function play(campaign)
  plan.fair_games(campaign)
  if any_wanted("placement", "counts", "jumps-shown", "jump-messages", "input-limits") then
    plan.dense_boards(campaign, math.min(params.boards, Campaign.BOARDS))
    plan.small_boards(campaign)
  end
  if wanted("one-die") then
    plan.endings(campaign)
  end
  if any_wanted("shared-square", "display", "players") then
    plan.crowds(campaign)
  end
  if wanted("new-board") then
    plan.launches(campaign)
    plan.second_game(campaign)
  end
  campaign:reconsider()
end

---@param campaign Campaign
local function judge(campaign)
  local habits, legend, games = campaign.habits, campaign.legend, plan.sound_games(campaign)
  local rolls, boards = two_dice.rolls(games), plan.sound_boards(campaign)
  local repeats = layouts.judge_launches(campaign.launches, legend)
  sentences.find_unannounced(games, habits, legend)
  two_dice.judge(games, habits, rolls, repeats and campaign.steering.reach == "nothing")
  turns.judge_double_six(games, habits, rolls)
  one_die.judge(games, rolls)
  turns.judge_players(games, habits)
  sentences.judge(games, habits)
  size.judge(campaign.games)
  local overlaps, examined = placement.judge(boards, legend)
  layouts.judge_counts(boards, legend, overlaps)
  if wanted("placement") and campaign.hangs == 0 then
    more_boards.judge(examined)
  end
  placement.note(examined)
  if campaign.games[1].drawing then
    layouts.judge_marks(campaign, boards)
    pieces.judge(games, habits)
  else
    local replies = campaign.games[1].replies
    give_up(
      ABOUT_THE_GRID,
      "No grid of numbered squares could be read on the screen.",
      { at = replies[math.max(1, #replies // 2)].mark }
    )
  end
  if wanted("input-limits") then
    limits.judge(campaign)
  end
end

---A game that stuck half way may have kept some rule from being seen.
---@param campaign Campaign
local function report_stuck(campaign)
  for _, game in ipairs(campaign.failed) do
    if game.stuck then
      unjudged(
        "board-size.size-" .. game.setup.wish.size,
        "A game of this size could not be set up.",
        { at = game.stuck, stuck = true }
      )
    end
  end
  local first = campaign.games[1]
  if first.stuck then
    unjudged(
      "one-die",
      "No game could be finished, because this question could not be answered.",
      { at = first.stuck, stuck = true }
    )
  end
end

local campaign = Campaign.new()
if campaign:survey() then
  show_menus(campaign.games[1])
  local misread = legibility.doubt(campaign.games)
  if misread then
    local message = "Neither the moves nor the order of turns could be followed from what the program prints."
    return give_up(ABOUT_PLAY, message, { at = misread.ended.mark })
  end
  play(campaign)
  judge(campaign)
  report_stuck(campaign)
else
  show_menus(campaign.failed[1])
  report_no_game(campaign.failed[1])
end

-- One campaign is all that a script's memory holds, so further boards go to campaigns in states of their own.

local Campaign = require("play.campaign")
local placement = require("judge.placement")
local plan = require("play.plan")

local more_boards = {}

local SEEDS_APART = 10000

---@param batch { number: integer, boards: integer }
---@return Examined?
function more_boards.examine(batch)
  local campaign = Campaign.new()
  if not campaign:survey() then
    return nil
  end
  -- The survey's boards are those of the first campaign.
  campaign.seed, campaign.boards = batch.number * SEEDS_APART, {}
  plan.fair_games(campaign)
  plan.dense_boards(campaign, batch.boards)
  campaign:reconsider()
  return select(2, placement.judge(plan.sound_boards(campaign), campaign.legend))
end

---@param examined Examined what the first campaign saw, to which the others' counts are added
function more_boards.judge(examined)
  local batches = {}
  for done = Campaign.BOARDS, params.boards - 1, Campaign.BOARDS do
    batches[#batches + 1] = { number = #batches + 1, boards = math.min(params.boards - done, Campaign.BOARDS) }
  end
  for _, more in pairs(parallel(batches, more_boards.examine)) do
    for name, count in pairs(more) do
      examined[name] = examined[name] + count
    end
  end
end

return more_boards

-- The runs that are played on the sanitized build: whole games on the fullest board of each size, and a second game.

local Campaign = require("play.campaign")
local Session = require("play.session")

local campaign = Campaign.new()
campaign:find_the_way()
for _, size in ipairs({ 8, 10, 12, 8, 12 }) do
  local wish = { size = size, players = 3, snakes = size, ladders = size }
  local session <close> = Session.start(campaign.habits, wish, campaign:fresh_launch())
  if session:set_up() then
    Campaign.play_fairly(session)
    if size == 8 and session:is_over() and session:play_again(wish).started then
      Campaign.play_fairly(session, nil, 10)
    end
  end
end

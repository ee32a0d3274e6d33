-- Task 3, "proper limit checking": an impossible answer is asked for again, or corrected.

local Board = require("model.board")
local Campaign = require("play.campaign")
local Legend = require("model.legend")
local Session = require("play.session")
local model = require("model.game")
local words = require("judge.words")

local limits = {}

local PROBES = {
  { part = "input-limits.size", topic = "size", value = 9, what = "the size of the board" },
  { part = "input-limits.players", topic = "players", value = 0, what = "the number of players" },
  { part = "input-limits.negative", topic = "snakes", value = -1, what = "the number of snakes" },
  { part = "input-limits.too-many", topic = "snakes", value = 1000, what = "the number of snakes" },
}
local ROLLS = 30
local OBJECTIONS =
  { "invalid", "too ", "must", "max", "min", "limit", "cannot", "can't", "not ", "error", "only", "instead", "range" }

---@param game Game
---@return boolean echoes the program reports the impossible number of snakes as a fact
local function echoes(game)
  local number = game.setup.bad_text:gsub("%p", "%%%0") .. "%f[%D]"
  for _, reply in ipairs(game.replies) do
    local text = reply.mark.text:lower()
    local objects = false
    for _, word in ipairs(OBJECTIONS) do
      objects = objects or text:find(word, 1, true) ~= nil
    end
    if not objects and (text:find("%s" .. number .. "%s+snakes") or text:find("snakes%s*[:=]%s*" .. number)) then
      return true
    end
  end
  return false
end

---@param game Game one that began after the impossible answer
---@param probe table
---@param campaign Campaign
---@return string? fault
local function left_uncorrected(game, probe, campaign)
  local stated = game.setup.ranges[probe.topic]
  local range = stated and not stated.advice and stated or {}
  if probe.topic == "size" then
    if not game.drawing then
      return campaign.games[1].drawing and "the game began with no proper board" or nil
    end
    local offered = game.size == 8
      or game.size == 10
      or game.size == 12
      or (
        game.size ~= tonumber(game.setup.bad_text)
        and game.size >= (range.low or 99)
        and game.size <= (range.high or 0)
      )
    return not offered and ("the game began on a board of %s"):format(words.size(game.size)) or nil
  elseif probe.topic == "players" then
    local few = #game.players < math.min(range.low or 1, 2) and #campaign.games[1].players > 1
    return few and ("the game began with %s"):format(words.count(#game.players, "player")) or nil
  end
  local board = Board.new(game)
  board:add(game, campaign.habits, Legend.new())
  local layout, marked = board:layout(campaign.legend), campaign.legend:marks_all("snake")
  if echoes(game) then
    return ("the game went on with %s snakes"):format(game.setup.bad_text)
  elseif layout.least.snake > (range.high or math.huge) then
    return ("the board had %d snakes, although the limit was %d"):format(layout.least.snake, range.high)
  elseif marked and (range.low or 0) > 0 and layout.least.snake == 0 and #layout.open == 0 and game.marks then
    return ("the game began with no snakes, although the least allowed was %d"):format(range.low)
  end
end

---@param campaign Campaign
---@param probe table
---@return boolean asked
local function try(campaign, probe)
  local wish = { size = 10, players = 3, snakes = 3, ladders = 3, bad = probe }
  local session <close> = Session.start(campaign.habits, wish, campaign:fresh_launch())
  local game, started = session.game, session:set_up()
  if not game.setup.bad_text then
    return false
  elseif started and not game.setup.refused then
    Campaign.play_fairly(session, nil, ROLLS)
    model.read(game, campaign.habits)
    local fault = (game.ending or "exit") == "exit" and left_uncorrected(game, probe, campaign)
    check(
      not fault,
      probe.part,
      ('After the answer "%s" for %s, %s. Ask again, or correct the answer.'):format(
        game.setup.bad_text,
        probe.what,
        fault
      ),
      { at = (game.drawings[1] and game.drawings[1].reply or game.replies[#game.replies]).mark }
    )
  elseif game.stuck and not game.setup.refused then
    unjudged(
      probe.part,
      "After an impossible answer, the next question could not be answered.",
      { at = game.stuck, stuck = true }
    )
  else
    -- A crash or a hang has been charged to this part already.
    pass(probe.part)
  end
  return true
end

---@param campaign Campaign
function limits.judge(campaign)
  local first, unasked = campaign.games[1], {}
  for _, probe in ipairs(PROBES) do
    unasked[#unasked + 1] = not (first.setup.given[probe.topic] and try(campaign, probe)) and probe.part or nil
  end
  for _, part in ipairs(unasked) do
    if #unasked < #PROBES then
      skip(part)
    else
      local report = first.setup.guessed and unjudged or fail
      report(part, "The program asks for no size and no numbers, so it checks none.", { at = first.replies[1].mark })
    end
  end
end

return limits

-- Extras talk of snakes and dice too: hints, tallies, points. Play shows which lines tell of a move.

local Tally = require("tally")

local chatter = {}

---@class Chatter
---@field quoted table<string, boolean> the kinds of jump that only the handout's sentence, or nearly that, tells of
---@field shapes table<string, boolean> lines whose numbers are not dice

local MOST_SHAPES = 10
local FEWEST_MENTIONS = 8

---@param event Event
---@param known Chatter
---@return boolean
function chatter.holds(event, known)
  return event.type == "jump" and known.quoted[event.kind] and not event.quotes or known.shapes[event.shape] or false
end

---@param recorded Event[]
---@param known Chatter
---@return Event[]
function chatter.without(recorded, known)
  local kept = {}
  for _, event in ipairs(recorded) do
    kept[#kept + 1] = not chatter.holds(event, known) and event or nil
  end
  return kept
end

---@param known Chatter
---@param games Game[]
function chatter.learn_sentences(known, games)
  for _, game in ipairs(games) do
    for _, event in ipairs(game.events) do
      if event.quotes then
        known.quoted[event.kind] = true
      end
    end
  end
end

---Other words may stand for a sentence, but not if the piece mostly stays where its roll took it.
---@param known Chatter
---@param games Game[] already read
---@return boolean found
function chatter.learn_mentions(known, games)
  local mentions, idle, found = Tally.new(), Tally.new(), false
  for _, game in ipairs(games) do
    for _, move in ipairs(game.moves) do
      for _, sentence in ipairs(move.from and move.total and move.to and move.sentences or {}) do
        mentions:add(sentence.kind, sentence.quotes and 0 or 1)
        idle:add(sentence.kind, not sentence.quotes and move.to == move.from + move.total and 1 or 0)
      end
    end
  end
  for _, kind in ipairs(mentions.values) do
    if mentions.counts[kind] >= FEWEST_MENTIONS and idle.counts[kind] > mentions.counts[kind] / 2 then
      known.quoted[kind], found = true, true
    end
  end
  return found
end

---@param games Game[]
---@return integer misfits rolls that move nothing, and moves that no printed roll explains
---@return boolean two_dice some total still takes two
local function count_misfits(games)
  local misfits, two_dice = 0, false
  for _, game in ipairs(games) do
    misfits = misfits + #game.presses - #game.moves
    for _, move in ipairs(game.moves) do
      local shown = #move.said + #move.sentences > 0 or move.drawn
      misfits = misfits + ((move.odd or not move.total or not shown) and 1 or 0)
      two_dice = two_dice or (move.total or 0) > 6
    end
  end
  return misfits, two_dice
end

---A line is not about the dice if the games make better sense without it.
---@param known Chatter
---@param games Game[] already read
---@param reread fun() reads them again, by what is known then
---@return boolean found
function chatter.learn_dice(known, games, reread)
  local shapes, least, found = Tally.new(), count_misfits(games), false
  for _, game in ipairs(games) do
    for _, event in ipairs(game.events) do
      if event.shape then
        shapes:add(event.shape)
      end
    end
  end
  if least == 0 or #shapes.values < 2 then
    return false
  end
  local suspects = {}
  for index = 1, math.min(#shapes.values, MOST_SHAPES) do
    suspects[index] = shapes:best()
    shapes.counts[suspects[index]] = 0
  end
  -- Leaving out a true die can help a little too, so the line whose absence helps most goes first.
  repeat
    local worst
    for index, shape in ipairs(suspects) do
      known.shapes[shape] = true
      reread()
      known.shapes[shape] = nil
      local misfits, two_dice = count_misfits(games)
      if misfits < least and two_dice then
        least, worst = misfits, index
      end
    end
    if worst then
      known.shapes[table.remove(suspects, worst)], found = true, true
    end
  until not worst or least == 0
  reread()
  return found
end

return chatter

-- Groups the events of a game into moves, one for each roll. Nothing is judged here.

local turns = {}

---@class Move
---@field player? string
---@field reply Reply where it was first told
---@field ended Reply where it was last told
---@field first integer the index of its first event
---@field last integer the index of its last event
---@field faces integer[] the dice that were printed; a single one may be a sum
---@field total? integer what the printed dice add up to
---@field said integer[] the squares of its position lines before any sentence
---@field after? integer the square of the position line after the last sentence
---@field sentences Event[]
---@field origin? integer where the player was last said to be
---@field summed? boolean a total was printed
---@field wins? boolean a win was announced after it
---@field reported? boolean standings followed its roll, so it is over even if they show no change
---@field unseen? boolean the grid should have shown where it ended, and did not

---@class Grouping
---@field moves Move[]
---@field at table<string, integer> where each player was last said to be
---@field announced? string
---@field dice boolean printed dice are believed
---@field positions boolean the program prints position lines
---@field standings table<Event, boolean> position lines that stand beside another player's
---@field placed? table<string, boolean> the players that position lines name, where most of them name one
local Grouping = {}
Grouping.__index = Grouping

---@param move Move
---@return boolean
local function has_result(move)
  return #move.said > 0 or #move.sentences > 0 or move.unseen or move.reported or false
end

---@param move Move
---@return boolean
local function is_blank(move)
  return not move.total and not has_result(move)
end

---Prompts may say "Player 2" of one whom position lines call by name. Then only the name counts.
---@param event Event
---@return string?
function Grouping:player_of(event)
  return (not self.placed or self.placed[event.player or false]) and event.player or nil
end

---@param event Event
---@param index integer
---@param player? string
---@return Move
function Grouping:open(event, index, player)
  local move = self.moves[#self.moves]
  -- The key that was pressed and what it printed are one move.
  if not (move and is_blank(move) and event.type ~= "input") then
    move = { reply = event.reply, first = index, faces = {}, said = {}, sentences = {} }
    self.moves[#self.moves + 1] = move
  end
  move.player = player or move.player or self.announced
  move.origin = self.at[move.player or ""]
  return move
end

---@param event Event
---@param index integer
---@return Move
function Grouping:input(event, index)
  local move = self.moves[#self.moves]
  -- Each die may have a key press of its own, and so may the move.
  if move and move.player == self.announced and move.total and not has_result(move) and self.positions then
    return move
  end
  return self:open(event, index, self.announced)
end

---@param event Event
---@param index integer
---@return Move?
function Grouping:roll(event, index)
  local move, player = self.moves[#self.moves], self:player_of(event) or self.announced
  -- A total that follows a whole move, or the winning one, sums up something else.
  local is_told = move and move.total and move.ended == event.reply and #move.said > 0
  local is_tally = is_told and #event.faces == 0 and not event.exact and (move.player == player or not player)
  if not self.dice or is_tally or (move and move.total and move.wins) then
    return nil
  end
  local same = move and (move.player == player or not player)
  local unfinished = same
    and not has_result(move)
    and not move.summed
    and #move.faces + #event.faces <= 2
    and (move.total or 0) <= (#event.faces > 0 and 6 or 12)
  local late = move
    and move.ended == event.reply
    and (same or not event.player)
    and (not move.total or #event.faces == 0)
  local repeats = same
    and move.ended == event.reply
    and not has_result(move)
    and #move.faces == 2
    and #event.faces == 1
    and event.faces[1] == move.total
    and move.total < 12
  if repeats then
    return move
  elseif not (unfinished or late) then
    move = self:open(event, index, player)
  elseif is_blank(move) then
    -- The player may be named only after the key is pressed.
    move.player = player or move.player
    move.origin = self.at[move.player or ""]
  end
  table.move(event.faces, 1, #event.faces, #move.faces + 1, move.faces)
  move.summed = move.summed or event.total ~= nil
  move.total = #move.faces == 2 and move.faces[1] + move.faces[2] or event.total or move.faces[1]
  return move
end

---"Double six!" stands for the dice only where they were not printed.
---@param event Event
function Grouping:remark(event)
  local move = self.moves[#self.moves]
  if self.dice and move and not move.total and move.reply == event.reply then
    move.faces, move.total = event.faces, 12
  end
end

---@param move Move
---@return integer?
local function latest_square(move)
  local sentence = move.sentences[#move.sentences]
  return move.after or (sentence and sentence.to) or move.said[#move.said]
end

---Without dice to part them, only a step of 12 shows that the same player has rolled again.
---@param move Move
---@return boolean
function Grouping:may_roll_again(move)
  local landing = move.said[1] or (move.sentences[1] and move.sentences[1].from)
  local step = landing and landing - (move.origin or 1)
  return not self.dice and (step == 12 or (step == 11 and not move.origin))
end

---@param event Event
---@param index integer
---@return Move?
function Grouping:position(event, index)
  local move, square = self.moves[#self.moves], event.square
  local player = event.player or (move and move.player) or self.announced
  local unchanged = square ~= nil and square == (self.at[player or ""] or (square <= 1 and square))
  -- Among the standings, only a change shows whose move it was.
  local own = move and (move.player == player or not (move.player or unchanged and self.standings[event]))
  if not own then
    local sentence = move and move.ended == event.reply and move.sentences[#move.sentences]
    -- A snake may lead back to where the move began.
    if unchanged and not (sentence and sentence.to == square and not self.standings[event] and not move.after) then
      if move and not move.player and move.total and move.ended == event.reply then
        move.reported = true
      end
      return nil
    elseif move and #move.said == 0 and not move.after and not move.unseen and move.ended == event.reply then
      -- Whoever was named last was not about to roll.
      move.origin, self.announced = self.at[player or ""], nil
    else
      move = self:open(event, index, player)
    end
  elseif has_result(move) and not (move.reported and not move.player and move.ended == event.reply) then
    local sentence = move.sentences[#move.sentences]
    local completes = sentence and not move.after and (square == sentence.to or square == sentence.from)
    if
      not (completes or unchanged or self.dice or move.said[#move.said] == move.origin)
      and (self:may_roll_again(move) or move.ended ~= event.reply)
    then
      move = self:open(event, index, player)
    end
  end
  move.player, move.unseen = player, square == nil
  if #move.sentences > 0 then
    move.after = square
  elseif square ~= move.said[#move.said] then
    move.said[move.said[1] == move.origin and 1 or #move.said + 1] = square
  end
  self.at[player or ""] = square
  return move
end

---@param event Event
---@param index integer
---@return Move
function Grouping:jump(event, index)
  local move = self.moves[#self.moves]
  local previous = move and move.sentences[#move.sentences]
  if previous and previous.text == event.text then
    return move
  end
  local square = move and latest_square(move)
  local continues = move
    and (
      not square
      or square == event.from
      or square == event.to
      or self.dice
      or (move.ended == event.reply and move.player == self.announced and not self:may_roll_again(move))
    )
  if not continues then
    move = self:open(event, index, self.announced)
  end
  if previous and not previous.to and previous.kind == event.kind and continues then
    table.remove(move.sentences)
  elseif previous and previous.kind == event.kind and continues and (not event.from or event.to == previous.to) then
    -- A remark beside the sentence, such as "What a long snake!".
    move.sentences[#move.sentences] = event.exact and event or previous
    return move
  end
  move.sentences[#move.sentences + 1], move.after = event, nil
  self.at[move.player or ""] = event.to or self.at[move.player or ""]
  return move
end

---@param recorded Event[]
---@return table<string, boolean>?
local function placed_players(recorded)
  local placed, named = {}, 0
  for _, event in ipairs(recorded) do
    if event.type == "position" then
      placed[event.player or false], named = event.player ~= nil, named + (event.player and 1 or -1)
    end
  end
  return named > 0 and placed or nil
end

---@param recorded Event[]
---@return table<Event, boolean>
local function find_standings(recorded)
  local standings = {}
  for index = 2, #recorded do
    local above, event = recorded[index - 1], recorded[index]
    if event.type == "position" and above.type == "position" and event.player ~= above.player then
      standings[above], standings[event] = true, true
    end
  end
  return standings
end

---@param recorded Event[]
---@param habits Habits
---@return Move[]
function turns.group(recorded, habits)
  local grouping = setmetatable({ moves = {}, at = {}, dice = habits.dice, positions = habits.positions }, Grouping)
  grouping.placed, grouping.standings = habits.positions and placed_players(recorded) or nil, find_standings(recorded)
  for index, event in ipairs(recorded) do
    if event.type == "turn" and not event.reply.sets_up then
      grouping.announced = grouping:player_of(event)
    elseif event.type == "win" and #grouping.moves > 0 then
      grouping.moves[#grouping.moves].wins = true
    elseif Grouping[event.type] then
      local move = Grouping[event.type](grouping, event, index)
      if move then
        move.ended, move.last = event.reply, index
      end
    end
  end
  return grouping.moves
end

return turns

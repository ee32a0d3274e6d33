-- Learns how each player's piece is drawn, and finds it on the grid.

local Tally = require("tally")
local cells = require("model.cells")

local pieces = {}

---@class Sign how one piece is drawn
---@field player string
---@field text string
---@field key string the part of it that no other piece has, or all of it

---@param signs Sign[]
---@return Sign[]
local function with_keys(signs)
  -- Two pieces that travelled together may have been taken for one.
  for _, sign in ipairs(signs) do
    for _, other in ipairs(signs) do
      local from, to = sign.text:find(other.text, 1, true)
      if from and #sign.text > #other.text then
        sign.text = sign.text:sub(1, from - 1) .. sign.text:sub(to + 1)
      end
    end
  end
  for _, sign in ipairs(signs) do
    local others = ""
    for _, other in ipairs(signs) do
      others = other == sign and others or others .. other.text
    end
    sign.key = sign.text
    for character in sign.text:gmatch(utf8.charpattern) do
      if not others:find(character, 1, true) then
        sign.key = character
        break
      end
    end
    signs[sign.player] = sign
  end
  return signs
end

---Where the text says where the players are, a piece is what appears on a square that one of them has alone.
---@param game Game
---@return Sign[] signs also by player
function pieces.learn_from_positions(game)
  local seen, alone, signs, voted = {}, Tally.new(), {}, {}
  for _, event in ipairs(game.drawings) do
    local changes, state = cells.changes(game, event.drawing), event.states[#event.states]
    local crowd = Tally.new()
    for _, player in ipairs(game.players) do
      crowd:add(state[player] or 1)
    end
    for _, player in ipairs(game.players) do
      local square = state[player]
      -- One square may mislead, as 3 does for the piece "<3>", so a long stay there counts once.
      local vote = square and ("%s %d %s"):format(player, square, changes[square])
      if square and square > 1 and crowd.counts[square] == 1 and not voted[vote] then
        voted[vote] = true
        alone:add(player)
        seen[player] = seen[player] or Tally.new()
        seen[player]:add(changes[square] or "", changes[square] and changes[square] ~= "" and 1 or 0)
      end
    end
  end
  for _, player in ipairs(alone.values) do
    local text, votes = seen[player]:best()
    signs[#signs + 1] = text and votes >= 2 and votes >= alone.counts[player] / 4 and { player = player, text = text }
      or nil
  end
  return with_keys(signs)
end

---@param sign Sign
---@param changes table<integer, string>
---@param squares integer[]
---@return integer?
local function find(sign, changes, squares)
  local found
  for _, square in ipairs(squares) do
    if changes[square] == sign.text then
      return square
    end
    found = changes[square]:find(sign.key, 1, true) and (found == nil and square) or found
  end
  return found or nil
end

---@param game Game
---@param count integer
---@return string[] texts those that wander most over the board
local function wanderers(game, count)
  local visits, seen, texts = Tally.new(), {}, {}
  for _, event in ipairs(game.drawings) do
    local changes, squares = cells.changes(game, event.drawing)
    for _, square in ipairs(squares) do
      local visit = square .. " " .. changes[square]
      visits:add(changes[square], not seen[visit] and changes[square] ~= "" and 1 or 0)
      seen[visit] = true
    end
  end
  for _ = 1, count do
    local text, squares = visits:best()
    if squares >= 3 then
      texts[#texts + 1], visits.counts[text] = text, 0
    end
  end
  return texts
end

---How well a piece's steps between drawings fit one player's rolls.
---@param game Game
---@param sign Sign
---@param player string
---@return integer
local function fit(game, sign, player)
  local score, before, next_move = 0, nil, 1
  for _, event in ipairs(game.drawings) do
    local square, total = find(sign, cells.changes(game, event.drawing)), nil
    while game.presses[next_move] and game.presses[next_move].first < event.index do
      local move = game.presses[next_move]
      total, next_move = move.player == player and (total or 0) + (move.total or 0) or total, next_move + 1
    end
    if square and before and square ~= before then
      score = score + (not total and -1 or square - before == total and 3 or 1)
    end
    before = square
  end
  return score
end

---Without position lines, a piece belongs to the player whose rolls it follows.
---@param game Game
---@return Sign[] signs also by player
function pieces.learn_from_motion(game)
  local signs, taken, rollers = {}, {}, Tally.new()
  for _, move in ipairs(game.presses) do
    if move.player then
      rollers:add(move.player)
    end
  end
  local count = #rollers.values > 0 and #rollers.values or game.setup.given.players or 3
  for index, text in ipairs(wanderers(game, count)) do
    signs[index] = { player = "The piece " .. text, text = text }
  end
  for _, sign in ipairs(with_keys(signs)) do
    local owners = Tally.new()
    for _, player in ipairs(rollers.values) do
      owners:add(player, taken[player] and 0 or fit(game, sign, player))
    end
    sign.player = owners:best() or sign.player
    taken[sign.player] = true
  end
  return with_keys(signs)
end

---Fills in where the grid showed each piece after its move, and before its next.
---@param game Game
---@param signs Sign[]
---@param moves Move[]
function pieces.locate(game, signs, moves)
  local following, at = {}, #game.drawings
  for index = #moves, 1, -1 do
    local move = moves[index]
    local sign, next_move = signs[move.player or false], following[move.player or false]
    while at > 0 and game.drawings[at].index > move.last do
      at = at - 1
    end
    local shown
    for later = at + 1, sign and math.min(#game.drawings, at + 3) or 0 do
      local event = game.drawings[later]
      local in_time = not next_move
        or (event.index < next_move.first and (event.reply ~= next_move.reply or event.reply == move.ended))
      shown = in_time and (not shown or not moves[index + 1] or event.index < moves[index + 1].first) and event or shown
    end
    move.drawn = shown and find(sign, cells.changes(game, shown.drawing))
    following[move.player or false] = move
  end
end

---A piece that has gone from sight is under the one other piece that its roll could have reached.
---@param at table<string, integer>
---@param signs Sign[]
---@param player string
---@return integer?
local function hiding_place(at, signs, player)
  local place
  for _, other in ipairs(signs) do
    local step = other.player ~= player and at[other.player] and at[other.player] - (at[player] or 0)
    if step and step >= 0 and step <= 12 and at[other.player] ~= place then
      if place then
        return nil
      end
      place = at[other.player]
    end
  end
  return place
end

---@class Watch follows the pieces from drawing to drawing
---@field signs Sign[]
---@field last integer
---@field at table<string, integer>
---@field hidden table<string, boolean>
---@field after table<string, string> who has rolled after whom
---@field movers string[] in the order of their first moves, and true by name
---@field previous? string
---@field again? boolean the last move was a step of 12

---@param watch Watch
---@return string? player whose turn it should be, once play has shown that
local function next_in_turn(watch)
  local round_is_over = #watch.movers == #watch.signs and watch.previous == watch.movers[#watch.movers]
  local following = watch.after[watch.previous or false] or (round_is_over and watch.movers[1]) or nil
  return watch.again and watch.previous or following
end

---Whose roll a drawing shows: the piece that moved, or else the one that went from sight, or else the next in turn.
---@param watch Watch
---@param seen table<string, integer>
---@return string? player
---@return boolean changed
local function roller(watch, seen)
  local expected, gone = next_in_turn(watch), {}
  for _, sign in ipairs(watch.signs) do
    local player = sign.player
    if seen[player] and seen[player] ~= (watch.at[player] or 1) then
      return player, true
    end
    gone[#gone + 1] = not seen[player] and not watch.hidden[player] and watch.at[player] and player or nil
  end
  return #gone == 1 and gone[1] or expected, #gone > 0
end

---@param watch Watch
---@param seen table<string, integer> where the drawing shows each piece
---@param jump? Event the last sentence since the key was pressed
---@return string? player
---@return integer? square
local function next_position(watch, seen, jump)
  local player, changed = roller(watch, seen)
  local from = watch.at[player or false] or 0
  local square = seen[player or false] or (jump and jump.to) or nil
  if player and not square and watch.last - from >= 12 then
    square = hiding_place(watch.at, watch.signs, player)
  end
  -- A drawing with no change shows a lost roll only near the finish.
  player = (changed or jump or not square or watch.last - from < 12) and player or nil
  for _, sign in ipairs(watch.signs) do
    watch.at[sign.player], watch.hidden[sign.player] = seen[sign.player] or watch.at[sign.player], not seen[sign.player]
  end
  if player then
    if watch.previous and watch.previous ~= player then
      watch.after[watch.previous] = player
    end
    if not watch.movers[player] then
      watch.movers[#watch.movers + 1], watch.movers[player] = player, true
    end
    watch.at[player], watch.previous = square, player
    watch.again = (jump and jump.from or square or 0) - from == 12
  end
  return player, square
end

---@param watch Watch
---@return boolean
local function has_unseen_piece(watch)
  for _, sign in ipairs(watch.signs) do
    if watch.hidden[sign.player] then
      return true
    end
  end
  return false
end

---Where neither dice nor positions are printed: the events, with the turns and positions that the drawings show.
---@param game Game
---@param signs Sign[]
---@return Event[]
function pieces.as_positions(game, signs)
  local watch = { signs = signs, last = game.last, at = {}, hidden = {}, after = {}, movers = {} }
  local told, jumps, pressed = {}, {}, false
  for _, event in ipairs(game.told) do
    pressed = pressed or event.type == "input"
    if event.drawing and event.drawing.size == game.size and not event.reply.before_play then
      local changes, squares = cells.changes(game, event.drawing)
      local seen = {}
      for _, sign in ipairs(signs) do
        seen[sign.player] = find(sign, changes, squares)
      end
      local player, square = next_position(watch, seen, jumps[#jumps])
      if (player and not square) or (not player and (#jumps > 0 or pressed and has_unseen_piece(watch))) then
        -- Nothing tells who moved, or where to. All that follows would be a guess.
        return told
      end
      if player then
        told[#told + 1] = { type = "turn", player = player, reply = event.reply }
        told[#told + 1] = { type = "input", reply = jumps[1] and jumps[1].reply or event.reply }
        table.move(jumps, 1, #jumps, #told + 1, told)
        told[#told + 1] = { type = "position", player = player, square = square, reply = event.reply }
      end
      jumps, pressed = {}, false
    end
    -- A sentence below the grid belongs to the move that the grid has just shown.
    local late = event.type == "jump" and #told > 1 and told[#told].drawing and told[#told].reply == event.reply
    if late and told[#told - 1].type == "position" then
      table.insert(told, #told - 1, event)
    elseif event.type == "jump" then
      jumps[#jumps + 1] = event
    elseif event.drawing then
      told[#told + 1] = event
    end
  end
  -- The winning move need not be drawn.
  local winner = next_in_turn(watch)
  local won = game.over and (game.ending or "exit") == "exit"
  for _, sign in ipairs(signs) do
    won = won and watch.at[sign.player] ~= game.last
  end
  if won and winner and #jumps == 0 and game.last - (watch.at[winner] or 0) <= 12 then
    local reply = game.replies[game.won_at or #game.replies]
    told[#told + 1] = { type = "position", player = winner, square = game.last, reply = reply }
  end
  return told
end

return pieces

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
  local seen, alone, signs = {}, Tally.new(), {}
  for _, event in ipairs(game.drawings) do
    local changes, state = cells.changes(game, event.drawing), event.states[#event.states]
    local crowd = Tally.new()
    for _, player in ipairs(game.players) do
      crowd:add(state[player] or 1)
    end
    for _, player in ipairs(game.players) do
      local square = state[player]
      if square and square > 1 and crowd.counts[square] == 1 then
        alone:add(player)
        seen[player] = seen[player] or Tally.new()
        seen[player]:add(changes[square] or "", changes[square] and changes[square] ~= "" and 1 or 0)
      end
    end
  end
  for _, player in ipairs(alone.values) do
    local text, votes = seen[player]:best()
    signs[#signs + 1] = text and votes >= 2 and votes >= alone.counts[player] / 4 and { player = player, text = text } or nil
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
---@return string[] texts those that wander most over the board, one for each player
local function wanderers(game)
  local visits, seen, texts = Tally.new(), {}, {}
  for _, event in ipairs(game.drawings) do
    local changes, squares = cells.changes(game, event.drawing)
    for _, square in ipairs(squares) do
      local visit = square .. " " .. changes[square]
      visits:add(changes[square], not seen[visit] and changes[square] ~= "" and 1 or 0)
      seen[visit] = true
    end
  end
  for _ = 1, math.max(#game.players, game.setup.given.players or 0, #game.players == 0 and 3 or 0) do
    local text, count = visits:best()
    if count >= 3 then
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
    while game.moves[next_move] and game.moves[next_move].first < event.index do
      local move = game.moves[next_move]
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
  local signs, taken = {}, {}
  for index, text in ipairs(wanderers(game)) do
    signs[index] = { player = "The piece " .. text, text = text }
  end
  for _, sign in ipairs(with_keys(signs)) do
    local owners = Tally.new()
    for _, player in ipairs(game.players) do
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
      local in_time = not next_move or (event.index < next_move.first and (event.reply ~= next_move.reply or event.reply == move.ended))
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

---For a program that prints neither dice nor positions: the events, with a position for each piece that a drawing moves.
---@param game Game
---@param signs Sign[]
---@return Event[]
function pieces.as_positions(game, signs)
  local told, at, announced, roller, jumped = {}, {}, nil, nil, nil
  for _, event in ipairs(game.events) do
    announced = event.type == "turn" and event.player or announced
    if event.type == "input" then
      roller, jumped = announced, nil
    elseif event.type == "jump" then
      jumped = event.to
    elseif event.drawing and event.drawing.size == game.size and not event.reply.before_play then
      local changes, squares = cells.changes(game, event.drawing)
      for _, sign in ipairs(signs) do
        local square, rolled = find(sign, changes, squares), sign.player == roller
        if not square and rolled then
          square = jumped or (game.last - (at[roller] or 0) >= 12 and hiding_place(at, signs, roller)) or nil
        end
        if rolled or (square and square ~= (at[sign.player] or 1) and at[sign.player] ~= false) then
          told[#told + 1] = { type = "position", player = sign.player, square = square, reply = event.reply }
        end
        if square or rolled then
          at[sign.player] = square or false
        end
      end
      roller = nil
    end
    told[#told + 1] = event
  end
  return told
end

return pieces

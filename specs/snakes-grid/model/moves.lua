-- Works out where each move began, landed and ended. It goes on from what the program showed, right or wrong.

local moves = {}

---@class Move
---@field from? integer nil where that is not known for certain
---@field landing? integer where the roll took the piece, before any jump
---@field to? integer
---@field drawn? integer where the grid showed the piece afterwards
---@field rolls? table<integer, boolean> the rolls that explain the landing
---@field odd? boolean no roll explains it
---@field witnessed? boolean the dice or a position line bear out the landing
---@field previous? Move the same player's move before
---@field next? Move
---@field unannounced? string the kind of jump that it took with no sentence
---@field blank_is_stay? boolean if it printed nothing, the roll was lost

---What a roll past the last square may do.
---@type table<string, fun(from: integer, roll: integer, last: integer): integer>
moves.OVERSHOOTS = {
  stay = function(from)
    return from
  end,
  win = function(_, _, last)
    return last
  end,
  bounce = function(from, roll, last)
    return 2 * last - from - roll
  end,
}

---@param from integer
---@param roll integer
---@param landing integer
---@param last integer
---@return boolean
local function explains(from, roll, landing, last)
  if from + roll <= last then
    return from + roll == landing
  end
  return landing == from or landing == last or landing == from + roll or landing == 2 * last - from - roll
end

---@param move Move
---@param from integer
---@param landing integer
---@param last integer
---@return table<integer, boolean>? rolls nil if there is none
local function explanations(move, from, landing, last)
  if move.total then
    return explains(from, move.total, landing, last) and { [move.total] = true } or nil
  end
  local rolls
  for roll = 1, 12 do
    if explains(from, roll, landing, last) then
      rolls = rolls or {}
      rolls[roll] = true
    end
  end
  return rolls
end

---The square that the program itself gives for the landing.
---@param move Move
---@param last integer
---@return integer?
local function stated_landing(move, last)
  local sentence, said = move.sentences[1], move.said[#move.said]
  if not sentence then
    return said or move.drawn
  end
  -- A position line may come first and still give the square after the jump.
  -- One that gives the last square may be the first half of a bounce.
  return said and said < last and said ~= sentence.to and said or sentence.from
end

---Picks the start that explains the move. A weak candidate counts only when no strong one does.
---@param move Move
---@param strong integer[]
---@param weak integer[]
---@param last integer
---@return integer?
local function choose_start(move, strong, weak, last)
  local landing = stated_landing(move, last)
  for _, candidates in ipairs(landing and { strong, weak } or {}) do
    local fitting
    for _, from in ipairs(candidates) do
      if from ~= fitting and explanations(move, from, landing, last) then
        if fitting then
          return nil
        end
        fitting = from
      end
    end
    if fitting then
      return fitting
    end
  end
  return strong[1] == strong[#strong] and strong[1] or (move.previous and move.total and strong[1]) or nil
end

---The squares where the move may have ended.
---@param move Move
---@param game Game
---@return integer[] strong
---@return integer[] weak
local function endings(move, game)
  local sentence, said = move.sentences[#move.sentences], move.said[#move.said]
  local strong, weak = {}, {}
  if sentence then
    strong[1] = move.after or (said ~= move.landing and said) or move.drawn or sentence.to
    -- Once two reports agree, a next move that fits another square does so by chance.
    if (move.after or sentence.to) ~= (move.drawn or move.after) then
      weak[#weak + 1] = sentence.to
      weak[#weak + 1] = move.landing
      weak[#weak + 1] = sentence.from
    end
    -- A piece that is drawn in the wrong place must not make a true sentence false.
    strong[#strong + 1] = not move.after and move.drawn and sentence.to or nil
  else
    strong[1] = said or move.drawn or move.landing
    strong[#strong + 1] = said and game.marks and game.marks[said] and move.drawn or nil
  end
  weak[#weak + 1] = move.drawn
  return strong, weak
end

---@param move Move
---@param last integer
local function find_landing(move, last)
  local from, sentence = move.from, move.sentences[1]
  local stated = stated_landing(move, last)
  local rolled = from and move.total and from + move.total <= last and from + move.total or nil
  local silent = not move.total and not stated and not move.unseen
  local near = silent and from and last - from <= 12
  move.landing = stated or rolled or (near and (move.wins and last or move.blank_is_stay and from)) or nil
  if not (from and move.landing) then
    return
  end
  move.rolls = explanations(move, from, move.landing, last)
  if not move.rolls and move.total and last - from <= 6 and #move.faces == 2 then
    -- Near the finish a program may show two dice and use one.
    for _, face in ipairs(move.faces) do
      move.rolls = move.rolls or (face > 0 and explains(from, face, move.landing, last) and { [face] = true }) or nil
    end
    move.faces, move.total = move.rolls and {} or move.faces, not move.rolls and move.total or nil
  end
  move.odd = not move.rolls
  move.witnessed = not move.odd and (move.total ~= nil or not sentence or move.said[#move.said] == move.landing)
  if not sentence and #move.said > 1 and move.said[1] < last and explanations(move, from, move.said[1], last) then
    move.odd, move.landing, move.rolls = true, move.said[1], explanations(move, from, move.said[1], last)
  elseif move.odd then
    move.landing = rolled
    move.rolls = rolled and { [move.total] = true }
  end
end

---A key press that printed nothing is a lost roll only if that never happens far from the finish.
---@param grouped Move[]
---@param game Game
---@param habits Habits
---@return Move[]
local function without_phantoms(grouped, game, habits)
  local kept, phantoms = {}, false
  if #grouped > 0 and game.over and (game.ending or "exit") == "exit" and not game.won_at then
    grouped[#grouped].wins = true
  end
  for index, move in ipairs(grouped) do
    local blank = #move.said == 0
      and #move.sentences == 0
      and not (move.unseen or move.reported)
      and not move.wins
      and (habits.positions or not habits.dice)
      and not (habits.rounds and not habits.positions)
    blank = blank or (habits.dice and not move.total and #move.said == 0 and #move.sentences == 0)
    -- One position line may follow a double six and the roll that it earned.
    local rolls_on = move.total == 12 and grouped[index + 1] and grouped[index + 1].reply == move.ended
    local phantom = blank
      and not rolls_on
      and (game.last - (move.origin or 0) >= 12 or index == #grouped or (habits.dice and not move.total))
    phantoms = phantoms or (phantom and index < #grouped)
    kept[#kept + 1] = not phantom and move or nil
  end
  for _, move in ipairs(kept) do
    move.blank_is_stay = not phantoms and not (habits.rounds and not habits.positions)
  end
  return kept
end

---@param grouped Move[]
---@param game Game
---@param habits Habits
---@param locate? fun(moves: Move[]) fills in `drawn`
---@return Move[] moves up to the win
function moves.resolve(grouped, game, habits, locate)
  local resolved, latest, ends = {}, {}, {}
  grouped = without_phantoms(grouped, game, habits)
  if locate then
    locate(grouped)
  end
  for _, move in ipairs(grouped) do
    local player = move.player or false
    local strong, weak = habits.start and { habits.start } or { 0, 1 }, {}
    move.previous = latest[player]
    if move.previous then
      strong, weak = table.unpack(ends[player])
    end
    move.from = player and choose_start(move, strong, weak, game.last) or nil
    if move.previous then
      move.previous.to, move.previous.next = move.from, move
    end
    find_landing(move, game.last)
    if move.odd and not move.previous and not habits.start then
      move.from, move.odd, move.landing, move.rolls = nil, false, stated_landing(move, game.last), nil
    end
    strong, weak = endings(move, game)
    move.to = strong[1] == strong[#strong] and strong[1] or nil
    latest[player], ends[player], resolved[#resolved + 1] = move, { strong, weak }, move
    if move.wins or (move.from and move.from >= game.last) then
      break
    end
  end
  return resolved
end

return moves

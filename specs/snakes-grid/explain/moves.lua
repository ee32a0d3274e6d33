-- Holds each move against the handout's game, and against that game with a few named mistakes.
local explain = require("referee.explain")
local list = require("referee.list")

local moves = {}

---@class Move
---@field who string
---@field guessed? boolean Nothing said whose move it was.
---@field from? integer
---@field to? integer Where the piece came to rest.
---@field told? boolean The program showed `to`, which was not just worked out.
---@field said? integer The first square that it showed.
---@field maybe? integer[] Other squares that the piece may turn out to be on.
---@field revised? { to?: integer, told?: boolean, by: Move } How it was read until the player's next move.
---@field previous? Move The same player's.
---@field faces? integer[] The dice, where they are printed one by one.
---@field total? integer The roll, where it is printed.
---@field sentences Sentence[]
---@field last integer The board's last square.
---@field push? Push What the dice were given.
---@field fields table<string, integer> The numbers that were printed before it.
---@field cue? string The player who was named last before it.
---@field asides table<string, true> The shapes of the lines around it that most moves do not have.
---@field is_disturbed? boolean A rule of the program's own has touched it.
---@field at Mark

---@alias Jump { kind: Kind, from: integer, to?: integer, at: Mark, is_drawn?: boolean }

---What really happened in a move.
---@class Account
---@field landing? integer Where the roll took the piece.
---@field jumps Jump[]
---@field mistake? string

---@param move Move
---@return integer? squares The roll, or else how far the piece seems to have gone before any jump.
function moves.length(move)
  local landing = move.sentences[1] and move.sentences[1].from or move.said
  return move.total or landing and (move.from and landing - move.from or math.min(landing, 12))
end

---@param move Move
---@return boolean
function moves.is_twelve(move) return moves.length(move) == 12 end

---Whether a move shows its roll. Where jumps are misreported, one that follows a jump may start anywhere.
---@param move Move
---@param made table<string, true>
---@return boolean
function moves.is_sure(move, made)
  return not move.is_disturbed
    and (move.total ~= nil or not (move.previous and move.previous.sentences[1] and next(made)))
end

---@param changes { move: Move, next: Move }[] Moves that follow each other.
---@return table<string, string> successors Who mostly takes over from each player.
function moves.successors(changes)
  local successors = {}
  local function mover(one) return one.next.who ~= one.move.who and one.move.who end
  for who, own in pairs(list.grouped(changes, mover)) do
    successors[who] = list.commonest(list.map(own, function(one) return one.next.who end))
  end
  return successors
end

---A sentence that is there in some moves is not missing from others.
---@param all Move[]
---@return table<string, true> mistakes A silent jump, for each kind that has no sentence at all.
function moves.unsaid(all)
  local silent = { ["silent ladder"] = true, ["silent snake"] = true }
  for _, move in ipairs(all) do
    silent["silent " .. (move.sentences[1] and move.sentences[1].kind or "")] = nil
  end
  return silent
end

---Whether the roll can have taken the piece to this square. What an overshoot does is free.
---@param move Move
---@param square? integer
---@param made table<string, true>
---@return boolean
function moves.reaches(move, square, made)
  local from, total = move.from, move.total
  if not (from and square) then return true end
  if from + (total or 12) > move.last and square >= move.last - 12 then return square <= from + 12 end
  if made.misstep and total then return square >= from and square <= from + 24 end
  if total then return square == from + total end
  return square >= from + (made.range and 0 or 1) and square <= from + (made.range and 14 or 12)
end

---@param move Move
---@return integer? square Where it landed, by all but the sentences.
local function landing_of(move)
  if move.from and move.total and move.from + move.total <= move.last then return move.from + move.total end
  return move.said ~= move.to and move.said or nil
end

---@param move Move
---@param from? integer
---@param to? integer
---@param mistake? string
---@return Account
local function jumping(move, from, to, mistake)
  local jumps = {}
  for index, sentence in ipairs(move.sentences[1] and move.sentences or { {} }) do
    local start = index == 1 and from or index > 1 and sentence.from or nil
    local finish = index < #move.sentences and sentence.to or to
    local kind = sentence.kind or start and finish and (finish < start and "snake" or "ladder")
    jumps[#jumps + 1] = start and kind and { kind = kind, from = start, to = finish, at = move.at } or nil
  end
  return { landing = from, jumps = jumps, mistake = mistake }
end

---@param move Move
---@param made table<string, true>
---@return Account?
local function unannounced(move, made)
  if moves.reaches(move, move.to, made) then return { landing = move.to, jumps = {} } end
  local landing = landing_of(move)
  if made["no finish"] and landing == move.last and move.to == move.from then return { jumps = {} } end
  local mistake = move.to < (landing or move.from + 1) and "silent snake" or "silent ladder"
  local is_possible = made[mistake] and move.to <= move.last and moves.reaches(move, landing, made)
  return is_possible and jumping(move, landing, move.to, mistake) or nil
end

---@param move Move
---@param made table<string, true>
---@return Account? account Nothing, where no game with these mistakes has this move.
function moves.account(move, made)
  if #move.sentences == 0 then return unannounced(move, made) end
  local x, y = move.sentences[1].from or landing_of(move), move.sentences[#move.sentences].to
  local lands = moves.reaches(move, x, made) and (move.total or not move.said or move.said == x or move.said == y)
  if lands and move.to == y and x ~= y then return jumping(move, x, y) end
  if made.swapped and moves.reaches(move, y, made) and (move.to == x or not move.told) then
    return jumping(move, y, x, "swapped")
  end
  if made.stays and lands and move.to == x and x ~= y then return jumping(move, x, y, "stays") end
  if made["false start"] and move.to == y then return jumping(move, landing_of(move), y, "false start") end
  if made["false end"] and (lands or made["false start"]) and (move.to ~= x or x == y) then
    return jumping(move, lands and x or landing_of(move), move.told and move.to ~= x and move.to or nil, "false end")
  end
end

---A piece that stays after its sentence does so time and again. A few next moves fit that only by chance.
---@param all Move[]
local function undo_rare_revisions(all)
  for _, jumps in pairs(list.grouped(all, function(move) return move.sentences[1] and move.sentences[1].kind end)) do
    local revised = list.filter(jumps, function(move) return move.revised end)
    for _, move in ipairs(#revised < #jumps / 10 and revised or {}) do
      local old = move.revised
      move.to, move.told, old.by.from, move.revised = old.to, old.told, old.to, nil
    end
  end
end

---@param all Move[]
---@return Explanation
function moves.explain(all)
  undo_rare_revisions(all)
  all = list.filter(all, function(move) return not move.is_disturbed end)
  local misfits = list.count(all, function(move) return not moves.account(move, {}) end)
  local mistakes = { "swapped", "stays", "false start", "false end", "no finish" }
  -- Most moves take no jump.
  mistakes = list.joined(misfits < 0.45 * #all and list.keys(moves.unsaid(all)) or {}, mistakes)
  -- A piece that goes astray does so in ordinary moves too.
  local plain = list.filter(all, function(move) return not move.sentences[1] end)
  local others = list.set(mistakes)
  local astray = list.count(plain, function(move) return not moves.account(move, others) end)
  list.extend(mistakes, { "range", astray >= 0.15 * #plain and "misstep" or nil })
  return explain.fewest(all, mistakes, moves.account, { most = 4, support = 3, share = 0.88 })
end

return moves

-- Learns from sample games which printed number is which field. The square and the die add up to
-- the final square in most turns, so the fields can be found whatever their labels and order.
local handout = require("handout")
local rows = require("read.rows")

local layout = {}

---@class Layout
---@field glued boolean the fields run together
---@field alone boolean a turn is one line
---@field shape string the commonest shape of the line with the die
---@field die string the key of the die
---@field number string? the columns of the other fields; a field that is not printed has none
---@field player string?
---@field from string?
---@field to table<string, boolean> several, where the wording depends on the square
---@field seen table<string, integer> every column in the samples
---@field in_order boolean
---@field standard boolean it has the handout's fields in the handout's places
---@field borne_out boolean? the numbers add up, so it is more than a guess from their places
---@field no_die boolean? the die is not printed, so `die` is the key of the final square
---@field misplaced_start boolean? the place of the starting square holds some other number

---@alias Sample string[][] the replies of one game

local HIGHEST_DIE, MOST_PLAYERS, MOST_CANDIDATES = 12, 4, 20
-- Three turns in four end on a normal square. Unrelated numbers add up in one turn in six.
local FITS = 0.45

---@generic T
---@param items T[]
---@param holds fun(item: T): any
---@return number
local function share(items, holds)
  local count = 0
  for _, item in ipairs(items) do count = count + (holds(item) and 1 or 0) end
  return count / math.max(#items, 1)
end

---@param counts table<string, integer>
---@param least number
---@return string[] commonest first
local function commonest(counts, least)
  local names = {}
  for name, count in pairs(counts) do names[#names + 1] = count >= least and name or nil end
  table.sort(names, function(a, b) return counts[a] > counts[b] or counts[a] == counts[b] and a < b end)
  return table.move(names, 1, math.min(#names, MOST_CANDIDATES), 1, {})
end

---@param games Line[][][]
---@param die string
---@param shape string? only lines of this shape, and nothing around them
---@return Row[] each also with `before` and `own`: the last row, and the same player's last row
local function rows_of(games, die, shape)
  local all = {}
  for _, replies in ipairs(games) do
    local before, own
    for _, lines in ipairs(replies) do
      for _, row in ipairs(rows.around(lines, die, shape ~= nil)) do
        if not shape or row.line.shape == shape then
          row.before, row.own = before, own
          before, own = row, before
          all[#all + 1] = row
        end
      end
    end
  end
  return all
end

---@param all Row[]
---@param column string
---@param highest integer
---@return boolean
local function small(all, column, highest)
  return share(all, function(row) return math.abs(row.values[column] or math.huge) <= highest end) >= 0.9
end

---@param row Row
---@param from string? none, where a turn does not show its start
---@param to string
---@return integer?
local function landing(row, from, to)
  local start
  if from then start = row.values[from] else start = not row.own and handout.FIRST or row.own.values[to] end
  return start and start + row.die
end

---@param all Row[]
---@param from string?
---@param to string
---@return number
local function fit(all, from, to)
  return share(all, function(row) return row.values[to] and landing(row, from, to) == row.values[to] end)
end

---The layout with the handout's fields on one line, if the numbers there could be those fields.
---@param games Line[][][]
---@param line Line
---@return Layout?, number? fit
local function standard(games, line)
  local keys, count = line.keys, #line.keys
  if count < 4 or count > 5 or not line.kind then return nil end
  local player, from, die, to = "=" .. keys[count - 3], "=" .. keys[count - 2], keys[count - 1], "=" .. keys[count]
  local all = rows_of(games, die, line.shape)
  if not small(all, player, MOST_PLAYERS) or not small(all, "=" .. die, HIGHEST_DIE) then return nil end
  -- A row of a drawn board is the same every time.
  if #all > 1 and share(all, function(row) return row.line == line end) == 1 then return nil end
  local number = count == 5 and "=" .. keys[1] or nil
  return {
    alone = true, shape = line.shape, standard = true, in_order = not line.bare or line.shape:find("#T#$") ~= nil,
    number = number, player = player, from = from, die = die, to = { [to] = true }, seen = {},
  }, fit(all, from, to)
end

---The layout of a line that has the handout's fields but for the die, or but for the final square.
---@param games Line[][][]
---@param line Line
---@return Layout?
local function incomplete(games, line)
  local keys, count = line.keys, #line.keys
  if count < 3 or count > 4 or not line.kind then return nil end
  local player, from, last = "=" .. keys[count - 2], "=" .. keys[count - 1], "=" .. keys[count]
  local all = rows_of(games, keys[count], line.shape)
  local no_die = share(all, function(row) return row.own and row.values[from] == row.own.die end) >= FITS
  local no_end = share(all, function(row)
    return row.own and row.values[from] == row.own.values[from] + row.own.die
  end) >= FITS
  if not small(all, player, MOST_PLAYERS) or not (no_die or no_end) then return nil end
  return {
    alone = true, shape = line.shape, standard = false, in_order = true, seen = {}, no_die = no_die,
    number = count == 4 and "=" .. keys[1] or nil, player = player, from = from, die = keys[count],
    to = { [last] = no_die },
  }
end

---The columns that hold the square where the die, or the jump after it, leads.
---@param all Row[]
---@param from string?
---@param to string
---@param seen table<string, integer>
---@return table<string, boolean>
local function final_columns(all, from, to, seen)
  local hits, finals = {}, { [to] = true }
  for _, row in ipairs(all) do
    local square = landing(row, from, to)
    for column, value in pairs(square and row.values or {}) do
      local gap = math.abs(value - math.min(square, handout.LAST))
      if gap == 0 or gap == handout.JUMP or value >= handout.LAST then hits[column] = (hits[column] or 0) + 1 end
    end
  end
  for column, count in pairs(hits) do
    if column ~= from and not column:find("^<") and count >= 0.8 * seen[column] then finals[column] = true end
  end
  return finals
end

---@param all Row[]
---@param columns string[]
---@param taken table<string, boolean>
---@return string?
local function player_column(all, columns, taken)
  local best, best_share = nil, 0.6
  for _, column in ipairs(columns) do
    local alternating = share(all, function(row)
      return row.values[column] and (not row.before or row.before.values[column] ~= row.values[column])
    end)
    -- A line below the die may announce the next player.
    if column:find("^>") then alternating = alternating * 0.8 end
    if not taken[column] and small(all, column, MOST_PLAYERS) and alternating > best_share then
      best, best_share = column, alternating
    end
  end
  return best
end

---@param row Row
---@param wanted string[]
---@return boolean
local function in_order(row, wanted)
  local found = 0
  for _, column in ipairs(row.columns) do found = found + (column == wanted[found + 1] and 1 or 0) end
  return found == #wanted
end

---The best layout that has this die.
---@param games Line[][][]
---@param die string
---@return Layout?, number? fit
local function search(games, die)
  local all = rows_of(games, die)
  if #all < 4 or not small(all, "=" .. die, HIGHEST_DIE) then return nil end
  local seen, shapes = {}, {}
  for _, row in ipairs(all) do
    shapes[row.line.shape] = (shapes[row.line.shape] or 0) + 1
    for column in pairs(row.values) do seen[column] = (seen[column] or 0) + 1 end
  end
  local columns, best = commonest(seen, #all * FITS), { fit = 0 }
  for _, to in ipairs(columns) do
    for index = 1, #columns + 1 do
      local from = columns[index]
      local fits = to ~= "=" .. die and from ~= "=" .. die and fit(all, from, to) * (from and 1 or 0.9) or 0
      if fits > best.fit then best = { fit = fits, from = from, to = to } end
    end
  end
  if best.fit < FITS then return nil end
  local found = { shape = commonest(shapes, 1)[1], die = die, from = best.from, seen = seen, standard = false }
  found.to = final_columns(all, best.from, best.to, seen)
  found.player = player_column(all, columns, { ["=" .. die] = true, [best.from or best.to] = true })
  local wanted = { found.player }
  wanted[#wanted + 1] = found.from
  table.move({ "=" .. die, best.to }, 1, 2, #wanted + 1, wanted)
  found.in_order = share(all, function(row) return in_order(row, wanted) end) >= FITS
  found.alone = found.shape:find("^[#T]+$") ~= nil and (best.to .. (best.from or "=")):find("[<>]") == nil
  return found, best.fit
end

---@param samples Sample[]
---@param glued boolean
---@return Layout?, Layout? guess one that the numbers bear out, and one that only looks right
local function learn(samples, glued)
  local games, keys, shapes, examples, replies = {}, {}, {}, {}, 0
  for index, sample in ipairs(samples) do
    games[index] = {}
    for step, reply in ipairs(sample) do
      games[index][step] = rows.lines(reply, glued)
      replies = replies + (#games[index][step] > 0 and 1 or 0)
      for _, line in ipairs(games[index][step]) do
        shapes[line.shape] = (shapes[line.shape] or 0) + 1
        examples[line.shape] = line
        for _, key in ipairs(line.keys) do keys[key] = (keys[key] or 0) + 1 end
      end
    end
  end
  local guess
  for _, shape in ipairs(commonest(shapes, replies * 0.4)) do
    local found, fits = standard(games, examples[shape])
    if found and fits >= FITS and examples[shape].bare then return found end
    guess = guess or found
  end
  local best, best_fit = nil, 0
  for _, die in ipairs(commonest(keys, replies * 0.4)) do
    local found, fits = search(games, die)
    if found and fits > best_fit then best, best_fit = found, fits end
  end
  if best and guess and guess.die == best.die and not best.from then
    best, guess.from, guess.misplaced_start = guess, nil, true
  end
  for _, shape in ipairs(commonest(shapes, replies * 0.4)) do
    if not best and not guess then best = incomplete(games, examples[shape]) end
  end
  return best, guess
end

---@param samples Sample[]
---@return Layout? none, if no turns can be read
function layout.learn(samples)
  local fallback
  for _, glued in ipairs({ false, true }) do
    local found, guess = learn(samples, glued)
    if found then
      found.glued, found.borne_out = glued, true
      return found
    elseif guess and not fallback then
      guess.glued, fallback = glued, guess
    end
  end
  return fallback
end

return layout

-- Learns from games with different dice which printed number is which field, whatever its label and place.
-- The die is what differs from game to game, the player takes turns, the squares add up and follow on.
local Rows = require("read.rows")
local handout = require("handout")
local list = require("referee.list")
local names = require("read.names")

local layout = {}

---@class Layout
---@field style Style
---@field anchor string The key of the die, or of the final square where no die is printed.
---@field shape string The commonest shape of the anchor's line.
---@field die? string The fields' columns. One that is not printed has none.
---@field player? string
---@field from? string
---@field to? string
---@field number? string
---@field alone? boolean A turn is one line with no labels.
---@field standard? boolean That line has the handout's fields in the handout's places.
---@field in_order boolean
---@field false_start? boolean The place of the starting square holds some other number.
---@field start integer Where the players begin, if `from` is not printed.
---@field finals table<string, number> By column and player, how often it held the square where the turn ended.
---@field kinds table<string, true> The columns that tell the type.
---@field example? boolean The opening shows a turn as an example.
---@field stride integer How many turns a key plays.
---@field fit number
---@field habit table
---@field places? integer[] On a line alone, where the number, player, square, die and final square stand.

---@alias Sample string[][] The replies of one game, the opening first.

---@class SampleRow: Row
---@field reply integer
---@field before? SampleRow
---@field own? SampleRow The same player's last row.
---@field next? SampleRow And that player's next.
---@field player integer

local STYLES = { { keys = "fine" }, { keys = "coarse" }, { keys = "fine", glued = true } }
local HIGHEST_DIE, HIGHEST_PLAYER, MOST_COLUMNS, MOST_ROWS = 12, 6, 14, 200
-- A fit adds two shares of the turns: those that add up (4 in 5 of a right game's) and those that follow on.
local LEAST_FIT, GOOD_FIT = 0.65, 1.55
-- Of columns that fit alike, the one nearest to the die is meant.
local DISTANCE = { ["="] = 0, ["<"] = 0.01, ["^"] = 0.03, [">"] = 0.035 }

---@generic T
---@param items T[]
---@param holds fun(item: T): any
---@return number
local function share(items, holds)
  local count = 0
  for _, item in ipairs(items) do
    count = count + (holds(item) and 1 or 0)
  end
  return count / math.max(#items, 1)
end

---@param keys string[]
---@param least number
---@return string[] Those that come so often, in the order first seen.
local function frequent(keys, least)
  local counts = list.tally(keys)
  return list.filter(list.distinct(keys), function(key) return counts[key] >= least end)
end

---@param rows SampleRow[]
---@param column string
---@param highest integer
---@return boolean
local function is_small(rows, column, highest)
  return share(rows, function(row) return math.abs(tonumber(row.values[column]) or math.huge) <= highest end) >= 0.9
end

---@param games Line[][][]
---@param style Style
---@param anchor string
---@return SampleRow[]
local function rows_of(games, style, anchor)
  local all = {}
  for _, replies in ipairs(games) do
    local reader, before = Rows.new(style, {}), nil
    for reply, lines in ipairs(#all < MOST_ROWS and replies or {}) do
      for _, row in ipairs(reader:fresh(reader:around(lines, anchor), 1)) do
        ---@cast row SampleRow
        row.reply, row.before = reply, before
        before, all[#all + 1] = row, row
      end
    end
  end
  return all
end

---The column whose few values go round. One that is missing before the first turn tells of the turn before.
---@param rows SampleRow[]
---@param columns string[]
---@return string?
local function player_among(rows, columns)
  local best, worth = list.best(columns, function(column)
    local values = list.keys(list.set(list.map(rows, function(row) return row.values[column] end)))
    if #values < 2 or not is_small(rows, column, HIGHEST_PLAYER) then return 0 end
    local following = {}
    for index, value in ipairs(values) do
      following[value] = values[index % #values + 1]
    end
    return share(rows, function(row)
      local value = row.values[column]
      return value and (not row.before or following[row.before.values[column]] == value)
    end) - DISTANCE[column:sub(1, 1)]
  end)
  return worth >= 0.5 and best or nil
end

---@param rows SampleRow[]
---@param player? string
local function link(rows, player)
  local latest = {}
  for _, row in ipairs(rows) do
    latest = row.before and latest or {}
    row.player = row.values[player] or row.before and 3 - row.before.player or 1
    row.own, row.next, latest[row.player] = latest[row.player], nil, row
    if row.own then row.own.next = row end
  end
end

---How well three columns behave as square, die and final square. One of them may be left out.
---@param rows SampleRow[]
---@param from? string
---@param die? string
---@param to? string
---@return number
local function fit(rows, from, die, to)
  local total, added_up, is_own = 0, nil, from and not from:find("^^")
  for _, row in ipairs(rows) do
    local values, own = row.values, row.own and row.own.values
    local start, roll, final = values[from], values[die], values[to]
    if from and die and to then
      local follows = start and (not own or start == own[to] or is_own and start == row.before.values[to])
      total = total + (follows and 1 or 0) + (start and start + roll == final and 1 or 0)
    elseif not from then
      -- In a list of the players, a place stands still while the other one moves.
      local adds_up, waits =
        final and (not own or own[to] == final - roll), added_up and row.before and final == row.before.values[to]
      total, added_up = total + (adds_up and 1.7 or waits and 1.2 or 0), adds_up and own and row.next
    elseif not to then
      total = total + (start and (not own or own[from] == start - own[die]) and 1.6 or 0)
    elseif start and (not own or start == own[to]) and final > start and final - start <= HIGHEST_DIE then
      total = total + 1.1
    end
  end
  return total / #rows - DISTANCE[(from or "="):sub(1, 1)] - DISTANCE[(to or "="):sub(1, 1)]
end

---The handout's own line, if the numbers in its places could be its fields.
---@param rows SampleRow[]
---@return table? fields
local function standard(rows)
  local line = rows[1].line
  local places = list.map(line.keys.fine, function(key) return "=" .. key end)
  local player, from, die, to = table.unpack(places, #places - 3)
  local varies = list.find(rows, function(row) return row.line.text ~= line.text end)
  if not (varies and is_small(rows, player, HIGHEST_PLAYER) and is_small(rows, die, HIGHEST_DIE)) then return nil end
  link(rows, player)
  -- Where one square is counted from 0 and the other from 1, nothing adds up, but always by the same amount.
  local off, times =
    list.commonest(list.map(rows, function(row) return row.values[to] - row.values[from] - row.values[die] end))
  local found = math.max(fit(rows, from, die, to), math.abs(off or 0) == 1 and 2 * times / #rows or 0)
  return { player = player, from = from, die = die, to = to, fit = found }
end

---The best fields around an anchor, which is the die, or else the final square.
---@param rows SampleRow[]
---@param anchor string
---@param is_die boolean
---@return table? fields
local function search(rows, anchor, is_die)
  local own = "=" .. anchor
  local faces = list.distinct(list.map(rows, function(row) return row.values[own] end))
  if #faces < 3 or is_die and not is_small(rows, own, HIGHEST_DIE) then return nil end
  local columns = list.filter(
    frequent(list.flat(rows, function(row) return row.columns end), 0.4 * #rows),
    function(column) return column ~= own and not column:find("T:") end
  )
  local player, best = player_among(rows, columns), { fit = 0 }
  link(rows, player)
  columns = list.filter(columns, function(column) return column ~= player end)
  columns = list.slice(columns, #columns - 2 * MOST_COLUMNS)
  local few = list.slice(rows, 1, MOST_ROWS // 4)
  for index = 1, #columns + 1 do
    for other = 1, is_die and #columns + 1 or 1 do
      local from, die, to = columns[index], is_die and own or nil, is_die and columns[other] or nil
      to = not is_die and own or to
      local is_possible = from ~= to and (from or is_die) and not (to or ""):find("^^")
      local found = is_possible and fit(few, from, die, to) > 0.4 and fit(rows, from, die, to) or 0
      if found >= best.fit then best = { player = player, from = from, die = die, to = to, fit = found } end
    end
  end
  return best.fit >= LEAST_FIT and best or nil
end

---The words of a turn may depend on the square, and a list of the players has a place for each. So every column
---is rated by how often the player's next turn went on from it, or it lay where the die led, or a jump away.
---@param rows SampleRow[]
---@param found Layout
---@return table<string, number>
local function finals_of(rows, found)
  local hits, counts, varies, firsts, finals = {}, {}, {}, {}, {}
  for _, row in ipairs(list.filter(rows, function(row) return row.next and found.die end)) do
    local following, start = row.next.values, row.values[found.from]
    for _, column in ipairs(row.columns) do
      local value = row.values[column]
      if type(value) == "number" and column:find("^[=>]") and column ~= found.from and column ~= found.die then
        local off = start and math.abs(start + row.values[found.die] - value)
        local holds = off == 0
          or off == handout.JUMP
          or found.from and following[found.from] == value
          or not found.from
            and list.find(
              row.next.columns,
              function(other) return not other:find("^^") and following[other] == value + following[found.die] end
            )
        for _, name in ipairs({ column, column .. row.player }) do
          hits[name], counts[name] = (hits[name] or 0) + (holds and 1 or 0), (counts[name] or 0) + 1
          firsts[name] = firsts[name] or value
          varies[name] = varies[name] or value ~= firsts[name]
        end
      end
    end
  end
  for name, count in next, counts do
    local is_known = varies[name] and count >= (counts[name:sub(1, -2)] and 10 or 3) or count >= 10
    finals[name] = is_known and hits[name] / count or nil
  end
  return finals
end

---A title or a hint names a snake too, but far more often than anybody lands on one.
---@param rows SampleRow[]
---@return table<string, true>
local function kinds_of(rows)
  return list.set(list.filter(list.distinct(list.flat(rows, function(row) return row.columns end)), function(column)
    return column:find("T:") and share(rows, function(row) return (row.values[column] or "N") ~= "N" end) <= 0.55
  end))
end

---@param found table The fields.
---@param rows SampleRow[]
---@return Layout
local function completed(found, rows)
  link(rows, found.player)
  found.shape = list.commonest(list.map(rows, function(row) return row.line.shape end))
  local model = list.find(rows, function(row) return row.line.shape == found.shape end) or rows[1]
  local wanted = list.map({ "player", "from", "die", "to" }, function(field) return found[field] end)
  local printed = list.filter(model.columns, function(column) return list.has(wanted, column) end)
  found.alone = model.line.bare and #wanted > 1 and list.all(wanted, function(column) return column:find("^=") end)
  found.in_order = table.concat(printed)
      == table.concat(list.filter(wanted, function(column) return model.values[column] end))
    and (not found.alone or not found.shape:find("T") or found.shape:find(found.to and "#T#$" or "#T$") ~= nil)
  local first = found.alone and "=" .. model.line.keys.fine[1]
  found.number = first and not list.has(wanted, first) and #model.line.numbers > #wanted and first or nil
  found.standard = found.alone and found.in_order and #wanted == 4 and #model.line.numbers == (found.number and 5 or 4)
  found.false_start = found.alone and not found.from and #model.line.numbers - #wanted == (found.number and 2 or 1)
  found.finals, found.kinds = found.alone and {} or finals_of(rows, found), kinds_of(rows)
  found.start = list.commonest(list.map(rows, function(row)
    local final = not row.own and found.die and row.values[found.to]
    return final and final - row.values[found.die] or nil
  end)) == 0 and 0 or handout.FIRST
  local openers = list.filter(rows, function(row) return row.before and row.before.reply == 1 and row.reply == 2 end)
  found.example = #openers > 0
    and list.all(
      openers,
      function(row)
        return row.before.line.text == openers[1].before.line.text
          and row.values[found.from] == handout.FIRST
          and row.player == 1
          and row.before.player == 1
      end
    )
  found.stride = share(rows, function(row) return row.before and row.before.reply == row.reply end) > 0.3 and 2 or 1
  found.habit = {}
  return found
end

---@param samples Sample[]
---@param style Style
---@return Layout? best
---@return Layout? literal The handout's line, whatever its numbers do.
local function learn(samples, style)
  local keys, replies = {}, 0
  local games = list.map(samples, function(sample)
    local reader = Rows.new(style, {})
    return list.map(sample, function(reply)
      local lines = reader:lines(reply)
      replies = replies + (lines[1] and 1 or 0)
      -- A turn's fields come after most keys. A list of all moves at the end has as many lines, but comes once.
      list.extend(keys, list.distinct(list.flat(lines, function(line) return line.keys[style.keys] end)))
      return lines
    end)
  end)
  local anchors, rows, literal = frequent(keys, math.max(0.4 * replies, 2)), {}, nil
  local function rows_at(anchor)
    rows[anchor] = rows[anchor] or rows_of(games, style, anchor)
    return rows[anchor]
  end
  local function better(fields, anchor, than)
    if not fields or than and fields.fit <= than.fit + 0.02 then return than end
    fields.style, fields.anchor = style, anchor
    return fields
  end
  for _, anchor in ipairs({ "4####T#", "3###T#" }) do
    literal = better(list.has(anchors, anchor) and standard(rows_at(anchor)), anchor, literal)
  end
  local best = literal and literal.fit >= 0.9 and literal or nil
  for _, is_die in ipairs({ true, false }) do
    for _, anchor in ipairs(list.slice(anchors, 1, 2 * MOST_COLUMNS)) do
      if best and best.fit >= (is_die and (best == literal and 1.3 or 2) or 0.9) then break end
      best = better(#rows_at(anchor) > 5 and search(rows_at(anchor), anchor, is_die), anchor, best)
    end
  end
  return best and completed(best, rows[best.anchor]), literal and completed(literal, rows[literal.anchor])
end

---@param samples Sample[]
---@param numbers? table<string, string> As `Style.names`.
---@return Layout?
local function in_best_style(samples, numbers)
  local best, fallback
  for _, style in ipairs(STYLES) do
    local found, literal = learn(samples, { keys = style.keys, glued = style.glued, names = numbers })
    if found and found.fit > (best and best.fit + 0.1 or 0) then best = found end
    fallback = fallback or literal
    if best and (best.fit >= GOOD_FIT or best.standard) then break end
  end
  return fallback and (not best or best.fit < 1) and fallback or best
end

---@param samples Sample[]
---@return Layout? # Nothing, where no turn can be read.
function layout.learn(samples)
  local found = in_best_style(samples)
  if found and found.player then return found end
  local reader = Rows.new(STYLES[1], {})
  local numbers = names.among(list.map(samples, function(sample)
    return list.map(sample, function(reply) return reader:lines(reply) end)
  end))
  return numbers and in_best_style(samples, numbers) or found
end

return layout

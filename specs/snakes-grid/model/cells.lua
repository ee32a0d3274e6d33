-- Tells what is always in a square (its number and mark) from what comes and goes (the pieces).

local Tally = require("tally")

local cells = {}

---@class Game
---@field bare? table<integer, string> the text of each square with no piece on it, where that was seen
---@field marks? table<integer, string|false> what it holds besides its number; false for nothing

---@param drawing Drawing
---@param square integer
---@return string?
function cells.text(drawing, square)
  local row = drawing.rows[(square - 1) // drawing.size + 1]
  return row and row.cells[square]
end

---@param text string
---@param square integer
---@return string
local function without_number(text, square)
  local number = "0*" .. square .. "%f[%D]"
  local rest, count = text:gsub("%f[%w]" .. number, " ", 1)
  if count == 0 then
    rest = text:gsub("%f[%d]" .. number, " ", 1)
  end
  return (rest:gsub("%s+", " "):match("^ ?(.-) ?$"))
end

---@param game Game
---@param drawings Event[]
---@param players integer
---@return table<integer, Tally>
local function vote(game, drawings, players)
  local votes, rows = {}, Tally.new()
  for square = 1, game.last do
    votes[square] = Tally.new()
  end
  for index, event in ipairs(drawings) do
    local untouched = index == 1 and event.reply.before_play and not event.taken
    for _, row in ipairs(event.drawing.rows) do
      rows:add(row, untouched and #drawings + 1 or 1)
    end
    -- Pieces may start on square 1.
    local taken = { [1] = index <= players or nil }
    for _, square in ipairs(event.taken or {}) do
      taken[square] = true
    end
    for _, square in ipairs({ 1, table.unpack(event.taken or {}) }) do
      if taken[square] and votes[square] then
        votes[square]:add(cells.text(event.drawing, square), untouched and -#drawings - 1 or -1)
        taken[square] = nil
      end
    end
  end
  for _, row in ipairs(rows.values) do
    for square = row.first, row.first + game.size - 1 do
      votes[square]:add(row.cells[square], rows.counts[row])
    end
  end
  return votes
end

---Fills in `bare` and `marks`.
---@param game Game
---@param drawings Event[] each with `taken`, the squares where a piece may be
function cells.find_marks(game, drawings)
  local votes, fillers = vote(game, drawings, game.setup.given.players or 3), Tally.new()
  game.bare, game.marks = {}, {}
  for square = 1, game.last do
    game.bare[square] = votes[square]:best()
    if game.bare[square] then
      game.marks[square] = without_number(game.bare[square], square)
      fillers:add(game.marks[square])
    end
  end
  local filler = fillers:best()
  for square = 1, game.last do
    local mark = game.marks[square]
    game.marks[square] = mark and mark ~= filler and mark ~= "" and mark
  end
end

---What a square shows beyond its bare text.
---@param text string
---@param bare string
---@return string
local function added(text, bare)
  text = " " .. text .. " "
  for word in bare:gmatch("%S+") do
    local from, to = text:find(" " .. word .. " ", 1, true)
    if not from then
      from, to = text:find(word, 1, true)
      -- The 1 of "P1" is not the square's number.
      from = from and not (word:find("^%d+$") and text:sub(from - 1, from - 1) == "P") and from or nil
    end
    text = from and text:sub(1, from - 1) .. " " .. text:sub(to + 1) or text
  end
  return (text:gsub("%s+", ""))
end

---@param game Game
---@param drawing Drawing
---@return table<integer, string> added by square, for those that differ from their bare text
---@return integer[] squares
function cells.changes(game, drawing)
  local changes, squares = {}, {}
  game.changed = game.changed or {}
  for _, row in ipairs(drawing.rows) do
    local changed = game.changed[row]
    if not changed then
      changed = {}
      for square = row.first, row.first + game.size - 1 do
        if game.bare[square] and row.cells[square] ~= game.bare[square] then
          changed[#changed + 1] = { square, added(row.cells[square], game.bare[square]) }
        end
      end
      game.changed[row] = changed
    end
    for _, change in ipairs(changed) do
      changes[change[1]], squares[#squares + 1] = change[2], change[1]
    end
  end
  return changes, squares
end

return cells

-- Tells marks from pieces. A mark is on the empty board, and a piece is what comes and goes.
local list = require("referee.list")
local text = require("referee.text")

local cell = {}

---@param shown string
---@return string[] atoms Labels such as `P1`, numbers, and single signs.
local function atoms_of(shown)
  local atoms, at = {}, 1
  while at <= #shown do
    local atom = shown:match("^%a+%d*", at) or shown:match("^%d+", at) or shown:match("^.[\128-\191]*", at)
    atoms[#atoms + 1], at = atom ~= " " and atom or nil, at + #atom
  end
  return atoms
end

---What a cell shows that it did not show when it was empty.
---@type fun(both: string): string
local added = text.remembering(function(both)
  local shown, bare = both:match("(.*)\n(.*)")
  local atoms, missing = atoms_of(shown), {}
  for _, old in ipairs(atoms_of(bare)) do
    local _, index = list.find(atoms, function(atom) return atom == old end)
    table.insert(missing, index and table.remove(atoms, index) and "" or old)
  end
  -- A piece may be glued to a mark or a number. In `P2` on square 2, it has taken the number's place.
  for _, old in ipairs(list.filter(missing, function(atom) return atom ~= "" end)) do
    for index, atom in ipairs(atoms) do
      local is_prefix, is_suffix = atom:sub(1, #old) == old, atom:sub(-#old) == old and not old:find("^%d$")
      if is_prefix or is_suffix then
        atoms[index] = is_prefix and atom:sub(#old + 1) or atom:sub(1, -#old - 1)
        break
      end
    end
  end
  return table.concat(atoms)
end)

---@param shown string
---@param bare string
---@return string
function cell.added(shown, bare) return added(shown .. "\n" .. bare) end

---What an empty cell has besides its number.
---@param bare string
---@param square integer
---@return string
function cell.mark(bare, square)
  if tonumber(bare) == square then return "" end
  local rest, count = (" " .. bare):gsub(" 0*" .. square .. "%f[%D]", "", 1)
  return ((count > 0 and rest or bare:gsub("%f[%d]0*" .. square .. "%f[%D]", "", 1)):gsub(" ", ""))
end

---The squares whose text differs between two drawings of one size.
---@param drawing Drawing
---@param other Drawing
---@return integer[]
function cell.differing(drawing, other)
  local squares = {}
  for index, row in ipairs(drawing.rows) do
    local old = other.rows[index]
    if row ~= old then
      local cells, olds = row.cells, old.cells
      for square = (index - 1) * drawing.size + 1, index * drawing.size do
        if cells[square] ~= olds[square] then squares[#squares + 1] = square end
      end
    end
  end
  return squares
end

---For each piece, the character that tells it from the others: the `1` of `P1`, which may share a square as `P1&2`.
---@param signs string[]
---@return table<string, string>
function cell.keys(signs)
  local keys = {}
  for _, sign in ipairs(signs) do
    for character in sign:gmatch(utf8.charpattern) do
      local having = list.count(signs, function(other) return other:find(character, 1, true) end)
      keys[sign] = keys[sign] or having <= math.max(1, #signs / 2) and character or nil
    end
    keys[sign] = keys[sign] or sign
  end
  return keys
end

return cell

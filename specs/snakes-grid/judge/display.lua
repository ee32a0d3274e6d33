-- The grid: it lines up, marks the jumps (task 3.1), and shows every player, also on a shared square (task 2.2).
local Grid = require("read.grid")
local cell = require("read.cell")
local line = require("read.line")
local list = require("referee.list")
local text = require("referee.text")
local verdict = require("referee.verdict")

local display = {}

local WITNESSES, BY_COLOUR = 3, "The text of the grid does not show the %s. They may be shown by colour alone."

---One drawing, and the players on each square at the moment that fits it best.
---@alias View { look: Look, pieces: table<integer, string>, squares: integer[], on: table<integer, string[]> }

---@param program Program
---@return Look? coloured
local function coloured(program)
  return (list.find(program.games[1].record.looks, function(look) return look.coloured end))
end

---A drawing whose lines are not those of the first.
---@param record Record
---@return Look?
local function changing(record)
  local first = record.board and record.board.drawing.rows
  return (
    list.find(record.looks, function(look)
      return list.find(look.drawing.rows, function(row, index) return first and row ~= first[index] end)
    end)
  )
end

---@param program Program
function display.judge_alignment(program)
  for _, game in ipairs(program.games) do
    local look = list.find(game.record.looks, function(one) return one.drawing.crooked end)
    local message = "This line of the grid does not line up with the others: %s"
    if game.record.looks[1] then
      verdict.check(not look, "display.aligned", { at = look and look.at }, message, look and look.drawing.crooked)
    end
    local looks = game.record.looks
    local lacks = looks[WITNESSES]
      and list.all(looks, function(one) return one.drawing.lacks end)
      and looks[1].drawing.lacks
    if lacks then
      message = ("The grid lacks the row of squares %d to %d."):format(lacks, lacks + game.record.size - 1)
      verdict.fail("display.aligned", message, { at = looks[1].at, kind = "row" })
    end
  end
end

---The grid must be drawn, and drawn again as the pieces move.
---@param program Program
---@return boolean is_drawn
function display.judge_presence(program)
  local records = list.map(program.games, function(game) return game.record end)
  local function shows_play(look) return look and look.moves > 1 end
  local twofold = list.find(records, function(record) return record.other_grid end)
  if twofold then
    local message = "Two different grids are drawn, and it is not clear which is the game's."
    verdict.leave({ "display", "shared-square", "jumps-shown" }, message, { at = twofold.other_grid })
    return false
  end
  if list.find(records, function(record) return list.find(record.looks, shows_play) end) then return true end
  local once = list.find(records, function(record) return record.board end)
  local unread = list.find(
    records,
    function(record) return record.picture and (not once or shows_play(record.picture)) end
  )
  local at = { at = program.games[1].at }
  if unread then
    local message = "No grid of numbered squares could be read on the screen."
    verdict.leave(
      { "display", "shared-square", not once and "jumps-shown" or nil },
      message,
      { at = unread.picture.at }
    )
  elseif once then
    verdict.fail("display.players", "The grid is drawn only at the start, so it never shows where the players are.", at)
  else
    verdict.fail("display.aligned", "No grid is ever drawn.", at)
    verdict.block({ "display", "shared-square", "jumps-shown" }, "display", "It cannot be seen until a grid is drawn.")
  end
  return false
end

---@param program Program
function display.judge_marks(program)
  for _, kind in ipairs(line.KINDS) do
    local part, marked, bare = "jumps-shown." .. kind .. "s", 0, {}
    for _, board in ipairs(program.boards) do
      for square, mark in ipairs(board.marks or {}) do
        local jump = board.landed[square]
        if jump and jump.kind == kind then
          marked, bare[#bare + 1] = marked + (mark ~= "" and 1 or 0), mark == "" and jump or nil
        end
      end
    end
    local look = coloured(program)
    if not verdict.open({ part })[1] then return end
    if #bare < WITNESSES or #bare < marked / 20 then
      if marked >= WITNESSES then verdict.pass(part) end
    elseif look and #bare > marked then
      verdict.doubt(part, BY_COLOUR:format(kind .. "s"), { at = look.at })
    else
      verdict.fail(
        part,
        ("A %s starts on square %d, but the grid has no mark there."):format(kind, bare[1].from),
        { at = bare[1].at }
      )
    end
  end
end

---A drawing may come before a move's line or after it, and before its jump or after it.
---@param program Program
---@param record Record
---@param habit { early: integer } How much more often a drawing has been ahead of the line than not.
---@return View[]
local function views_of(program, record, habit)
  local views, squares, done, last = {}, {}, 0, record.size * record.size
  -- A piece that is on the first drawing hides what its square looks like when it is empty.
  local hidden = list.set(
    list.map(
      record.board and record.moves or {},
      function(move, index)
        return index <= record.board.moves + 1 and move.at.inputs <= record.board.at.inputs and move.to or nil
      end
    )
  )
  local function is_seen(square) return not hidden[square] and record.bare[square] ~= Grid.UNDRAWN end
  local function rest(move)
    return not move.is_disturbed
      and program:account(move)
      and (move.told or not next(program.explanation.made))
      and move.to
  end
  for index, look in ipairs(record.looks) do
    for at = done + 1, look.moves do
      squares[record.moves[at].who] = rest(record.moves[at]) or false
    end
    done = look.moves
    local latest, coming = record.moves[done], record.moves[done + 1]
    local is_known = not list.find(record.players, function(who) return squares[who] == false end)
    if latest and coming and is_known and not coming.is_disturbed and (record.looks[index + 1] or {}).moves ~= done then
      local pieces, shown = record:pieces(look.drawing)
      shown = list.filter(shown, is_seen)
      local function moment(move, square)
        local on, missing = {}, 0
        for _, who in ipairs(record.players) do
          local at = who == move.who and square or squares[who]
          if at and at > 1 and at <= last and is_seen(at) then
            on[at], missing = list.extend(on[at] or {}, { who }), missing + (pieces[at] and 0 or 1)
          end
        end
        return {
          move = move,
          look = look,
          pieces = pieces,
          squares = shown,
          on = on,
          worth = -2 * missing - math.abs(#shown - #list.keys(on)),
        }
      end
      local usual, other = habit.early > 0 and coming or latest, habit.early > 0 and latest or coming
      local view = moment(usual, usual.to)
      if view.worth < 0 then
        local landings = list.map(
          { usual, other },
          function(move) return move.sentences[1] and moment(move, move.sentences[1].from) end
        )
        view = list.best({ view, moment(other, other.to), table.unpack(landings) }, function(one) return one.worth end)
      end
      views[#views + 1], habit.early = view, habit.early + (view.move == coming and 1 or -1)
    end
  end
  return views
end

---@param views View[]
---@return table<string, string> signs What each player's piece looks like when it is alone.
local function signs_of(views)
  local seen, signs = {}, {}
  for _, view in ipairs(views) do
    for square, players in pairs(view.on) do
      seen[players[1]] = list.extend(seen[players[1]] or {}, { not players[2] and view.pieces[square] or nil })
    end
  end
  for who, texts in pairs(seen) do
    signs[who] = list.commonest(texts)
  end
  return signs
end

---@param shown string What the square has on it.
---@param signs string[] Those of the players who are there.
---@param keys table<string, string>
---@return boolean
local function shows_all(shown, signs, keys)
  local rest, found = shown, 0
  for _, sign in ipairs(signs) do
    local from, to = rest:find(keys[sign], 1, true)
    rest, found = from and rest:sub(1, from - 1) .. rest:sub(to + 1) or rest, found + (from and 1 or 0)
  end
  -- A sign of its own, such as `**` or `P1+`, stands for all. One player's piece, or a list cut short, does not.
  local is_special = shown ~= "" and not keys[shown] and (found < 2 or rest:find("[+*%-]"))
  return found == #signs and not keys[shown] or is_special and params.shared_sign and true or false
end

---@param views View[]
---@param signs table<string, string>
---@param keys table<string, string>
local function judge_lone(views, signs, keys)
  local wrong, right = {}, 0
  for _, view in ipairs(views) do
    for square, players in pairs(view.on) do
      local who, shown = players[1], view.pieces[square]
      local sign = signs[who]
      -- On the first squares, a piece that is a number looks like the square's own.
      if not players[2] and square > 6 then
        local is_shown = shown and sign and shown:find(keys[sign], 1, true)
        local ghost = list.find(
          view.squares,
          function(other) return view.pieces[other] == sign and not view.on[other] end
        )
        local message = ghost
            and ("%s is on square %d, but the grid shows that piece on square %d."):format(who, square, ghost)
          or not is_shown and ("%s is on square %d, but the grid does not show that piece there."):format(who, square)
        right, wrong[#wrong + 1] =
          right + (message and 0 or 1), message and { message = message, at = view.look.at } or nil
      end
    end
  end
  wrong = list.distinct(wrong, function(one) return one.message end)
  if #wrong >= math.max(WITNESSES, right / 200) then
    verdict.fail("display.players", wrong[1].message, { at = wrong[1].at })
  elseif right > 10 then
    verdict.pass("display.players")
  end
end

---@param views View[]
---@param signs table<string, string>
---@param keys table<string, string>
local function judge_shared(views, signs, keys)
  local wrong, right, most = {}, 0, 0
  for _, view in ipairs(views) do
    for square, players in pairs(view.on) do
      local own = list.map(players, function(who) return signs[who] end)
      if players[2] and #own == #players and square > 6 then
        -- Pieces that are drawn in the wrong place have been charged already, so any square may be theirs.
        local places = verdict.failed("display.players") and view.squares or { square }
        local is_shown = list.find(places, function(place) return shows_all(view.pieces[place] or "", own, keys) end)
        local shown = view.pieces[square] and ("shows %s"):format(text.quoted(view.pieces[square])) or "shows no piece"
        local message = ("%s are on square %d, but it %s."):format(text.listed(players), square, shown)
        if is_shown then
          right, most = right + 1, math.max(most, #players)
        elseif view.pieces[square] or not verdict.failed("display.players") then
          wrong[#wrong + 1] = { message = message, at = view.look.at }
        end
      end
    end
  end
  wrong = list.distinct(wrong, function(one) return one.message end)
  -- Where pieces are drawn in the wrong places, a drawing may be matched with the wrong move.
  if #wrong >= math.max(2, verdict.failed("display.players") and right or right / 50) then
    verdict.fail("shared-square", wrong[1].message .. " It must show every player who is there.", { at = wrong[1].at })
  elseif right > #wrong then
    verdict.pass("shared-square")
    note("shared-square", ("Up to %d pieces were seen on one square."):format(most))
  end
end

---@param program Program
function display.judge_pieces(program)
  local habit = { early = 0 }
  local views = list.flat(program.games, function(game) return views_of(program, game.record, habit) end)
  local signs, look = signs_of(views), coloured(program)
  local unread = look or changing(program.games[1].record)
  if unread and list.count(views, function(view) return view.squares[1] end) < #views / 2 then
    local message = look and BY_COLOUR:format("pieces")
      or "The grid's lines change, but no piece was found in its cells."
    return verdict.leave({ "display.players", "shared-square" }, message, { at = unread.at })
  end
  local keys = cell.keys(list.distinct(list.map(list.keys(signs), function(who) return signs[who] end)))
  judge_lone(views, signs, keys)
  judge_shared(views, signs, keys)
end

return display

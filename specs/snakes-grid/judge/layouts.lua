-- Tasks 3.1 to 3.3: the jumps are marked, they are new in each game, and there are as many as were asked for.

local KINDS = require("model.board").KINDS
local pieces = require("judge.pieces")
local words = require("judge.words")

local layouts = {}

local ENOUGH_IN_COMMON = 3

---Without borders, marks that are never where a jump starts may just have been read into the wrong cells.
---@param board Board
---@param legend Legend
---@return boolean
local function may_be_misread(board, legend)
  local marks, drawing = 0, board.games[1].drawing
  for square = 1, board.last do
    marks = marks + (board.marks[square] and 1 or 0)
  end
  local snakes, ladders = legend.marked.snake, legend.marked.ladder
  return drawing and not drawing.bordered and snakes.yes < snakes.no and ladders.yes < ladders.no and marks > 2
end

---@param campaign Campaign
---@param boards Board[]
function layouts.judge_marks(campaign, boards)
  local coloured = pieces.coloured(campaign.games)
  for _, board in ipairs(boards) do
    local drawing = board.games[1].drawing
    for square = 1, board.marks and board.last or 0 do
      local jump, mark = board.landed[square], board.marks[square]
      local seen = jump and campaign.legend.marked[jump.kind]
      if jump and mark then
        pass("jumps-shown." .. jump.kind .. "s")
      elseif jump and mark == false and coloured and seen.yes < seen.no then
        unjudged(
          "jumps-shown." .. jump.kind .. "s",
          ("The text of the grid does not mark the %ss. They may be shown by colour alone."):format(jump.kind),
          { at = coloured.mark }
        )
      elseif jump and mark == false and may_be_misread(board, campaign.legend) then
        unjudged(
          "jumps-shown." .. jump.kind .. "s",
          "The grid has marks, but which squares they belong to could not be read.",
          { at = board.drawn_at }
        )
      elseif
        jump
        and mark == false
        and (seen.yes < seen.no or (seen.no > 1 and drawing and not drawing.guessed))
      then
        fail(
          "jumps-shown." .. jump.kind .. "s",
          ("A %s starts on square %d, but the grid has no mark there."):format(jump.kind, square),
          { at = jump.at, earlier = board.drawn_at }
        )
      end
    end
  end
end

---@param first Board
---@param second Board
---@param kind string
---@param legend Legend
---@return boolean? same nil if too little is known
local function same_jumps(first, second, kind, legend)
  local layouts_of, common = { [first] = first:layout(legend), [second] = second:layout(legend) }, 0
  for _, pair in ipairs({ { first, second }, { second, first } }) do
    local theirs = {}
    for _, jump in ipairs(layouts_of[pair[2]].jumps) do
      theirs[jump.from] = jump
    end
    for _, jump in ipairs(layouts_of[pair[1]].jumps) do
      local other, marks = theirs[jump.from], pair[2].marks
      if
        jump.kind == kind
        and other
        and other.kind == kind
        and (other.to == jump.to or not other.to or not jump.to)
      then
        common = common + 0.5
      elseif
        jump.kind == kind
        and (
          other
          or pair[2].landed[jump.from] == false
          or (marks and marks[jump.from] == false and legend:marks_all(kind))
        )
      then
        return false
      end
    end
  end
  return common >= ENOUGH_IN_COMMON or nil
end

---@param first Board
---@param second Board
---@param legend Legend
---@return string|false|nil what is the same on both; false if nothing is, nil if too little is known
function layouts.repeated(first, second, legend)
  local snakes, ladders = same_jumps(first, second, "snake", legend), same_jumps(first, second, "ladder", legend)
  local marks = first:same_marks(second)
  if marks or (snakes ~= false and ladders ~= false and (snakes or ladders)) then
    return "snakes and ladders"
  elseif snakes or ladders then
    return snakes and "snakes" or "ladders"
  elseif marks == false or snakes == false or ladders == false then
    return false
  end
end

---@param board Board
---@return userdata
local function shown_at(board)
  return board.drawn_at or board.games[1].replies[#board.games[1].replies].mark
end

---@param boards Board[] of launches at different times, with the same answers
---@param legend Legend
---@return boolean repeats
function layouts.judge_launches(boards, legend)
  local repeated, differs
  for index = 2, #boards do
    for earlier = 1, index - 1 do
      local same = layouts.repeated(boards[earlier], boards[index], legend)
      differs = differs or same == false
      repeated = repeated
        or (same and { what = same, at = shown_at(boards[index]), earlier = shown_at(boards[earlier]) })
    end
  end
  if repeated then
    fail(
      "new-board.launch",
      ("The program was started twice, at different times, and had the same %s both times."):format(repeated.what),
      { at = repeated.at, earlier = repeated.earlier }
    )
  elseif differs then
    pass("new-board.launch")
  end
  return repeated ~= nil and repeated ~= false
end

---@param first Board
---@param second Board
---@param legend Legend
---@return boolean judged
function layouts.judge_second_game(first, second, legend)
  local same = layouts.repeated(first, second, legend)
  if same ~= nil then
    check(
      not same,
      "new-board.second-game",
      ("A second game, without leaving the program, had the same %s as the first."):format(same),
      { at = shown_at(second), earlier = shown_at(first) }
    )
  end
  return same ~= nil
end

---@class Count
---@field board Board
---@field layout Layout

---Where one number was given for both kinds, it may be meant for each or for both together.
---@param count Count
---@return boolean
local function fits_as_total(count)
  local layout, asked = count.layout, count.board.asked.snake
  return count.board.one_number
    and layout.least.snake + layout.least.ladder <= asked
    and layout.most.snake + layout.most.ladder >= asked
end

---A snake that leads up may be announced as a ladder. Then the total is right, and the split is not.
---@param counts Count[]
---@return Count?
local function misdirected(counts)
  local found, exact
  for _, count in ipairs(counts) do
    local least, asked = count.layout.least, count.board.asked
    local total_right = least.snake + least.ladder == count.board:expected() and not count.board.one_number
    found = found or (total_right and least.snake ~= asked.snake and least.snake ~= asked.ladder and count) or nil
    exact = exact or least.snake + least.ladder > count.board:expected()
  end
  return not exact and found or nil
end

---@param count Count
---@param kind string
---@param overlaps boolean
local function judge_count(count, kind, overlaps)
  local board, least, most = count.board, count.layout.least[kind], count.layout.most[kind]
  local asked, part = board.asked[kind], "counts." .. kind .. "s"
  local opening = ("After asking for %s, the %s board had "):format(words.count(asked, kind), words.size(board.size))
  local starts, latest = {}, nil
  for _, jump in ipairs(count.layout.jumps) do
    starts[#starts + 1] = jump.kind == kind and jump.from or nil
    latest = jump.kind == kind and jump.at or latest
  end
  local where = #starts > 0 and (", starting on %s."):format(table.concat(starts, ", ")) or "."
  local details = { at = board.drawn_at or latest or shown_at(board) }
  if fits_as_total(count) then
    if count.layout.least.snake + count.layout.least.ladder == asked then
      pass(part)
    end
  elseif least > asked then
    details.kind = "more"
    fail(part, opening .. (most > least and "at least " or "") .. least .. where, details)
  elseif most < asked and not overlaps then
    details.kind = "fewer"
    fail(part, opening .. (most > least and "at most " or "") .. most .. where, details)
  elseif least == asked then
    pass(part)
  end
end

---@param boards Board[]
---@param legend Legend
---@return table<string, boolean> settled by kind: a board has shown whether the count is right
function layouts.counted(boards, legend)
  local settled = {}
  for _, board in ipairs(boards) do
    local layout = board:layout(legend)
    for _, kind in ipairs(KINDS) do
      local asked = board.asked[kind]
      settled[kind] = settled[kind]
        or not asked
        or layout.least[kind] >= asked
        or layout.most[kind] < asked
        or board:is_complete(layout)
    end
  end
  return settled
end

---@param boards Board[]
---@param legend Legend
---@param overlaps boolean a jump may be missing because another covers it, which `placement` has charged
function layouts.judge_counts(boards, legend, overlaps)
  local counts = {}
  for _, board in ipairs(boards) do
    local count = { board = board, layout = board:layout(legend) }
    counts[#counts + 1] = board.asked.snake and board.asked.ladder and count or nil
    for _, kind in ipairs(board.asked.snake and board.asked.ladder and {} or KINDS) do
      if board.asked[kind] then
        judge_count(count, kind, overlaps)
      else
        local report = board.games[1].setup.guessed and unjudged or fail
        report(
          "counts." .. kind .. "s",
          ("The game began with no question about the number of %ss."):format(kind),
          { at = shown_at(board) }
        )
      end
    end
  end
  local turned = misdirected(counts)
  if turned then
    local least, asked = turned.layout.least, turned.board.asked
    fail(
      least.snake < asked.snake and "placement.snakes-down" or "placement.ladders-up",
      ("After asking for %s and %s, %d led down and %d up. A snake must lead down, and a ladder up."):format(
        words.count(asked.snake, "snake"),
        words.count(asked.ladder, "ladder"),
        least.snake,
        least.ladder
      ),
      { at = shown_at(turned.board), kind = "turned" }
    )
    pass("counts.snakes")
    return pass("counts.ladders")
  end
  for _, count in ipairs(counts) do
    for _, kind in ipairs(KINDS) do
      judge_count(count, kind, overlaps)
    end
  end
end

return layouts

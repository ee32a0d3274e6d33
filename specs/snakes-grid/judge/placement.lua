-- Task 3.4: where snakes and ladders may lie.

local words = require("judge.words")

local placement = {}

local SOURCES = { play = "", grid = " (as the grid shows it)", list = " (as the printed list has it)" }
local RULES = {
  snake = {
    direction = "placement.snakes-down",
    rows = "placement.snake-rows",
    leads = "(a) A snake must lead down.",
    apart = "(b) A snake's head and tail must be in different rows.",
  },
  ladder = {
    direction = "placement.ladders-up",
    rows = "placement.ladder-rows",
    leads = "(c) A ladder must lead up.",
    apart = "(d) A ladder's bottom and top must be in different rows.",
  },
}
local MEETINGS = {
  {
    snake = "from",
    ladder = "to",
    part = "placement.head-on-top",
    rule = "(e) No snake's head may be on the top of a ladder.",
  },
  {
    snake = "to",
    ladder = "from",
    part = "placement.foot-on-tail",
    rule = "(f) No ladder's bottom may be on the tail of a snake.",
  },
  {
    snake = "from",
    ladder = "from",
    part = "placement.shared",
    rule = "No square may hold both a snake and a ladder.",
  },
  { snake = "to", ladder = "to", part = "placement.shared", rule = "No square may hold both a snake and a ladder." },
}

---@param jump Jump
---@return string
local function described(jump)
  local span = jump.to and ("from %d to %d"):format(jump.from, jump.to) or ("that starts on %d"):format(jump.from)
  return ("%s %s%s"):format(jump.kind, span, SOURCES[jump.source])
end

---@param board Board
---@param jump Jump
---@return boolean lawful
local function judge_jump(board, jump)
  local rules, details = RULES[jump.kind], { at = jump.at }
  local opening = ("The %s board has a %s. "):format(words.size(board.size), described(jump))
  local lawful = jump.kind ~= "snake"
    or check(
      jump.from ~= board.last,
      "placement.last-square",
      opening .. "With a snake's head on the last square, nobody can win.",
      details
    )
  if jump.to then
    local rises = jump.to - jump.from
    check(
      jump.kind == "snake" and rises < 0 or jump.kind == "ladder" and rises > 0,
      rules.direction,
      opening .. rules.leads,
      details
    )
    check(
      (jump.from - 1) // board.size ~= (jump.to - 1) // board.size,
      rules.rows,
      opening .. rules.apart,
      details
    )
    if jump.to < 1 or jump.to > board.last then
      fail(
        rules.direction,
        opening .. "It must end on a square of the board.",
        { at = jump.at, kind = "off the board" }
      )
    end
  end
  return lawful
end

---@param snake Jump
---@param ladder Jump
---@return boolean apart
local function judge_pair(snake, ladder)
  local apart = true
  for _, meeting in ipairs(MEETINGS) do
    local square = snake[meeting.snake]
    if square and square == ladder[meeting.ladder] then
      local first, second = snake.at, ladder.at
      if first.inputs > second.inputs then
        first, second = second, first
      end
      fail(
        meeting.part,
        ("The %s and the %s meet on square %d. %s"):format(described(snake), described(ladder), square, meeting.rule),
        { at = second, earlier = first ~= second and first or nil }
      )
      apart = false
    end
  end
  return apart
end

---A mark for the far end of a jump that no jump leads to: its start was covered by another's.
---@param board Board
---@param layout Layout
---@param legend Legend
---@return integer? square
local function loose_end(board, layout, legend)
  local ends = {}
  for _, jump in ipairs(layout.jumps) do
    if not jump.to or #layout.open > 0 then
      return nil
    end
    ends[jump.to] = true
  end
  if layout.most.snake + layout.most.ladder >= board:expected() or board.one_number then
    return nil
  end
  for square = 1, board.marks and board.last or 0 do
    local mark = board.marks[square]
    if
      mark
      and not ends[square]
      and legend:meaning(mark) == "none"
      and (legend:ends(mark, "snake") or legend:ends(mark, "ladder"))
    then
      return square
    end
  end
end

---@param board Board
---@param layout Layout
---@return number share of the pairs of jumps that are known whole
function placement.coverage(board, layout)
  return (board:is_complete(layout) or layout.whole == layout.most.snake + layout.most.ladder) and 1
    or (layout.whole / board:expected()) ^ 2
end

---@alias Examined { jumps: integer, boards: integer, complete: integer }

---@param boards Board[]
---@param legend Legend
---@return boolean overlaps some jumps cover each other, which can hide one of them
---@return Examined
function placement.judge(boards, legend)
  local overlaps, jumps, complete = false, 0, 0
  for _, board in ipairs(boards) do
    local layout, whole = board:layout(legend), { snake = false, ladder = false }
    for _, jump in ipairs(layout.jumps) do
      overlaps = not judge_jump(board, jump) or overlaps
      whole[jump.kind] = whole[jump.kind] or jump.to ~= nil
      for _, other in ipairs(jump.kind == "snake" and layout.jumps or {}) do
        overlaps = other.kind == "ladder" and not judge_pair(jump, other) or overlaps
      end
    end
    for _, meeting in ipairs(whole.snake and whole.ladder and MEETINGS or {}) do
      pass(meeting.part)
    end
    local square = loose_end(board, layout, legend)
    if square then
      overlaps = true
      fail(
        "placement.shared",
        (
          'Square %d is marked "%s", as the end of a snake or a ladder, but none leads there. '
          .. "Its start must have been put on a square that was already in use."
        ):format(square, board.marks[square]),
        { at = board.drawn_at, kind = "covered" }
      )
    end
    jumps, complete = jumps + layout.whole, complete + (board:is_complete(layout) and 1 or 0)
  end
  return overlaps, { jumps = jumps, boards = #boards, complete = complete }
end

---@param examined Examined
function placement.note(examined)
  note(
    "placement",
    ("%d snakes and ladders were examined, on %d boards. On %d of those, all were found."):format(
      examined.jumps,
      examined.boards,
      examined.complete
    )
  )
end

return placement

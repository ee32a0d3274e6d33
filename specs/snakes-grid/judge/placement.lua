-- Task 3.4: where snakes and ladders may lie.
local list = require("referee.list")
local plan = require("play.plan")
local verdict = require("referee.verdict")

local placement = {}

local FEWEST_BOARDS, FEWEST_JUMPS, MOST_VISITED = 3, 12, 2
local LAST_SQUARE = { "last-square", "With a head on the last square, nobody can win." }
local RULES = {
  snake = {
    { "snakes-down", "(a) A snake must lead down, to a square of the board." },
    { "snake-rows", "(b) A snake's head and tail must be in different rows." },
  },
  ladder = {
    { "ladders-up", "(c) A ladder must lead up, to a square of the board." },
    { "ladder-rows", "(d) A ladder's bottom and top must be in different rows." },
  },
}
local MEETINGS = {
  { snake = "from", ladder = "to", "head-on-top", "(e) No snake's head may be on the top of a ladder." },
  { snake = "to", ladder = "from", "foot-on-tail", "(f) No ladder's bottom may be on the tail of a snake." },
  { snake = "from", ladder = "from", "shared", "No square may hold both a snake and a ladder." },
  { snake = "to", ladder = "to", "shared", "No square may hold both a snake and a ladder." },
}

---@param jump Jump
---@return string
local function described(jump)
  local span = jump.to and ("from %d to %d"):format(jump.from, jump.to) or ("that starts on %d"):format(jump.from)
  return ("a %s %s%s"):format(jump.kind, span, jump.is_drawn and " (as the grid shows it)" or "")
end

---@alias Conflict { board: Board, rule: string[], jumps: Jump[] } The rule is its part, and its words.

---@param board Board
---@return Conflict[]
local function conflicts_on(board)
  local found, jumps, last = {}, board:layout().jumps, board.size * board.size
  local function add(rule, ...) found[#found + 1] = { board = board, rule = rule, jumps = { ... } } end
  for _, jump in ipairs(jumps) do
    local from, to, is_snake = jump.from, jump.to, jump.kind == "snake"
    if is_snake and from == last then add(LAST_SQUARE, jump) end
    if to and (to < 1 or to > last or to ~= from and is_snake ~= (to < from)) then add(RULES[jump.kind][1], jump) end
    if to and (from - 1) // board.size == (to - 1) // board.size then add(RULES[jump.kind][2], jump) end
    for _, ladder in ipairs(is_snake and jumps or {}) do
      for _, meeting in ipairs(ladder.kind == "ladder" and MEETINGS or {}) do
        local square = jump[meeting.snake]
        if square and square == ladder[meeting.ladder] then add(meeting, jump, ladder) end
      end
    end
  end
  return found
end

---@param conflict Conflict
---@return integer[] starts Of its jumps that no piece has taken.
local function only_drawn(conflict)
  return list.map(conflict.jumps, function(jump) return jump.is_drawn and jump.from or nil end)
end

---A mark may have been misread. So a conflict counts once pieces have taken its jumps, or two boards show it.
---@param program Program
local function judge_conflicts(program)
  local function by_rule()
    return list.grouped(list.flat(program.boards, conflicts_on), function(conflict) return conflict.rule[1] end)
  end
  local function is_taken(conflict) return not only_drawn(conflict)[1] end
  for _, conflicts in pairs(by_rule()) do
    for _, conflict in ipairs(list.find(conflicts, is_taken) and {} or list.slice(conflicts, 1, MOST_VISITED)) do
      plan.visit(program, conflict.board, only_drawn(conflict))
    end
  end
  for part, conflicts in pairs(by_rule()) do
    local boards = list.distinct(conflicts, function(conflict) return conflict.board end)
    local conflict = list.find(conflicts, is_taken) or boards[2]
    if conflict then
      local size, what = conflict.board.size, table.concat(list.map(conflict.jumps, described), " and ")
      local message = ("The %dx%d board has %s. %s"):format(size, size, what, conflict.rule[2])
      verdict.fail("placement." .. part, message, { at = conflict.jumps[#conflict.jumps].at })
    end
  end
end

---@param program Program
function placement.judge(program)
  judge_conflicts(program)
  local whole, complete, layouts = { snake = 0, ladder = 0 }, 0, {}
  for _, board in ipairs(program.boards) do
    local known = board:layout()
    for _, jump in ipairs(known.jumps) do
      local name = jump.to and table.concat({ board.size, jump.from, jump.to }, " ")
      whole[jump.kind] = whole[jump.kind] + (name and not layouts[name] and 1 or 0)
      layouts[name or ""] = true
    end
    complete = complete + (next(known.open) and 0 or 1)
  end
  local has = list.set(
    list.filter(
      { "snake", "ladder" },
      function(kind) return whole[kind] >= FEWEST_JUMPS and #program.boards >= FEWEST_BOARDS end
    )
  )
  local passed = list.joined(
    has.snake and { RULES.snake[1], RULES.snake[2], LAST_SQUARE } or {},
    has.ladder and RULES.ladder or {},
    has.snake and has.ladder and MEETINGS or {}
  )
  for _, rule in ipairs(passed) do
    verdict.pass("placement." .. rule[1])
  end
  local message = "%d different snakes and ladders were examined, on %d boards. On %d of those, all were found."
  note("placement", message:format(whole.snake + whole.ladder, #program.boards, complete))
end

return placement

-- Task 3.3: a board has as many snakes and ladders as were asked for.
local line = require("read.line")
local list = require("referee.list")
local text = require("referee.text")
local verdict = require("referee.verdict")

local counts = {}

---@alias Count { board: Board, known: Known, asked: table<Kind, integer> }

---Whether a count is a limit that the program has printed: it never goes beyond it, and does go the other way.
---@param count Count
---@param kind Kind
---@param all Count[]
---@return boolean
local function is_stated_limit(count, kind, all)
  local found, way = count.known.count[kind], count.known.count[kind] < count.asked[kind] and 1 or -1
  local function beyond(other)
    return other.board.size == count.board.size and way * (other.known.count[kind] - found) > 0
  end
  return list.find(count.board.game.opening, function(said) return list.has(said.numbers, found) end) ~= nil
    and not list.find(all, beyond)
    and list.find(all, function(other) return other.known.count[kind] ~= found and other.known.unseen == 0 end) ~= nil
end

---@param all Count[]
---@param kind Kind
---@param is_unsure? boolean
local function judge_count(all, kind, is_unsure)
  local part, more, fewer, seeming, exact = "counts." .. kind .. "s", {}, {}, {}, 0
  for _, count in ipairs(all) do
    local known, asked = count.known, count.asked[kind]
    local least, most = known.count[kind], known.count[kind] + known.unseen
    if least == asked then
      exact = exact + 1
    elseif (least > asked or most < asked) and not is_stated_limit(count, kind, all) then
      local hidden = #list.keys(known.covered) - #known.jumps + (known.below and kind == "ladder" and 1 or 0)
      hidden = hidden + list.count(known.jumps, function(jump) return not jump.is_drawn end)
      table.insert(least > asked and more or most + hidden < asked and fewer or seeming, count)
    end
  end
  -- A jump that is lost under another has been charged under `placement`, unless no board is ever full.
  local is_covered = exact > 0
    and list.find(
      { "head-on-top", "foot-on-tail", "shared" },
      function(rule) return verdict.failed("placement." .. rule) end
    )
  local is_short = #fewer > 1 or #fewer + #seeming > math.max(5, 3 * exact)
  local wrong = more[2] and more[1] or is_short and not is_covered and (fewer[1] or seeming[1])
  if not wrong then return exact > 0 and verdict.pass(part) end
  local starts = list.map(wrong.known.jumps, function(jump) return jump.kind == kind and jump.from or nil end)
  local message = ("After asking for %s, the %dx%d board had %s%d%s."):format(
    text.counted(wrong.asked[kind], kind),
    wrong.board.size,
    wrong.board.size,
    wrong.known.unseen > 0 and "at least " or "",
    #starts,
    starts[1] and ", starting on " .. text.listed(starts) or ""
  )
  local report = is_unsure and verdict.doubt or verdict.fail
  report(part, message, { at = wrong.board.game:shown() })
end

---Where the total is right and the split is not, a snake leads up and is announced as a ladder, or the reverse.
---@param all Count[]
---@return boolean
local function judge_turned(all)
  local seen = list.filter(all, function(count) return count.known.unseen == 0 end)
  local turned = list.filter(seen, function(count)
    local found, asked = count.known.count, count.asked
    return found.snake + found.ladder == asked.snake + asked.ladder and found.snake ~= asked.snake
  end)
  local is_swap = list.all(turned, function(count) return count.known.count.snake == count.asked.ladder end)
  if #turned < math.max(3, #seen / 4) or is_swap then return false end
  local found, asked = turned[1].known.count, turned[1].asked
  local message =
    "After asking for %d snakes and %d ladders, %d led down and %d up. A snake leads down, and a ladder up."
  message = message:format(asked.snake, asked.ladder, found.snake, found.ladder)
  verdict.fail(
    found.snake < asked.snake and "placement.snakes-down" or "placement.ladders-up",
    message,
    { at = turned[1].board.game:shown() }
  )
  return true
end

---Which kind a question in another language asks for, if the marks tell: `S` stands for Schlangen, and `L` for Leitern.
---@param program Program
---@param asked Question
---@param other Question The one about the other kind.
---@return Kind?
local function kind_by_initial(program, asked, other)
  local shared = list.set(text.words(other.said))
  local words = list.filter(text.words(asked.said), function(word) return not shared[word] end)
  local kinds = list.filter(line.KINDS, function(kind)
    local initial = list.commonest(list.flat(program.boards, function(board)
      return list.map(
        board.marks and board:layout().jumps or {},
        function(jump) return jump.kind == kind and board.marks[jump.from]:match("%a") or nil end
      )
    end))
    return initial and list.find(words, function(word) return word:sub(1, 1):lower() == initial:lower() end)
  end)
  return not kinds[2] and kinds[1] or nil
end

---@param program Program
function counts.judge(program)
  local given = program.games[1].given
  local is_guess = list.find({ "snakes", "ladders" }, function(role) return given[role] and given[role].is_guess end)
    ~= nil
  ---@param read fun(snakes: integer, ladders: integer, found: table<Kind, integer>): integer, integer
  ---@return Count[]
  local function counted(read)
    return list.map(program.boards, function(board)
      local own, known = board.game.given, board:layout()
      if given.snakes and not own.snakes or given.ladders and not own.ladders then return nil end
      local snakes, ladders =
        read(own.snakes and own.snakes.value or 0, own.ladders and own.ladders.value or 0, known.count)
      return { board = board, known = known, asked = { snake = snakes, ladder = ladders } }
    end)
  end
  -- Questions that were guessed may be the other way round, and one number may be for both kinds together.
  local straight = counted(function(snakes, ladders) return snakes, ladders end)
  local crossed = is_guess and counted(function(snakes, ladders) return ladders, snakes end) or nil
  local readings = { straight, crossed }
  if crossed and given.snakes and given.ladders then
    local one, other = given.snakes.step.asked, given.ladders.step.asked
    local first, second = kind_by_initial(program, one, other), kind_by_initial(program, other, one)
    readings = first and second and first ~= second and { first == "snake" and straight or crossed } or readings
  end
  if list.find({ "snakes", "ladders" }, function(role) return given[role] and given[role].is_shared end) then
    readings[#readings + 1] = counted(function(both, _, found) return found.snake, both - found.snake end)
  end
  local all = list.best(readings, function(reading)
    return list.count(reading, function(count) return count.known.count.ladder == count.asked.ladder end)
      + list.count(reading, function(count) return count.known.count.snake == count.asked.snake end)
  end) --[[@as Count[] ]]
  program.is_swapped = all == crossed
  local is_turned = given.snakes and given.ladders and judge_turned(all)
  for _, kind in ipairs(line.KINDS) do
    local part, at = "counts." .. kind .. "s", { at = program.games[1]:shown() }
    if not given[kind .. "s"] then
      verdict.fail(part, ("The game began with no question about the number of %ss."):format(kind), at)
    elseif is_turned then
      verdict.pass(part)
    elseif not program.idle or list.find(all, function(count) return count.known.count[kind] > 0 end) then
      judge_count(all, kind, program.way.is_unsure)
    end
  end
end

return counts

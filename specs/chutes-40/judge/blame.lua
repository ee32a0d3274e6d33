-- Decides which rule each turn followed or broke, so that one mistake is charged to one criterion.
-- It looks at all turns together: a piece that always goes one square too far has a fault in its moves,
-- and its chutes are then judged from where it really landed.

local assignment = require("assignment")
local screens = require("read.screen")
local text = require("read.text")

local M = {}

-- A kind of move has a steady stride when this share of them are off by the same few squares, or by none.
local STEADY_SHARE, WIDEST_SLIP, FEWEST_SLIPS = 0.6, 2, 3

---@class Turn
---@field direction "start"|"forward"|"backward"|nil nil when the roll is unknown, or no die could show it
---@field by_the_book Outcome? what the handout makes of the roll
---@field rule Outcome? the same at the program's own stride; nil when that is erratic
---@field slips boolean? this kind of move is not counted as the handout says
---@field right boolean? whether the turn followed `rule`; nil when that cannot be told
---@field astray boolean? it landed where the program has a wrong jump
---@field message string[] the story, without the lines that ordinary moves print too
---@field fault "move"|"jump"|"false jump"|"collision"|"finish"|nil

---@param turn Turn
---@return string
local function kind_of_move(turn)
  return (turn.prompt and "typed " or "rolled ") .. turn.direction
end

--- For each kind of move, how many squares too far it goes, or false if there is no telling.
---@param turns Turn[]
---@return table<string, integer|false>
local function measure_strides(turns)
  local slips = {}
  for _, turn in ipairs(turns) do
    local book = turn.by_the_book
    if book and book.kind == "move" and not book.jump and turn.sure and turn.to then
      local kind = kind_of_move(turn)
      slips[kind] = slips[kind] or {}
      slips[kind][turn.from .. " " .. turn.roll] = turn.to - book.landing
    end
  end
  local strides = {}
  for kind, by_move in pairs(slips) do
    local counts, total = {}, 0
    for _, slip in pairs(by_move) do
      counts[slip], total = (counts[slip] or 0) + 1, total + 1
    end
    strides[kind] = false
    for slip, count in pairs(counts) do
      local steady = count >= STEADY_SHARE * total and (slip == 0 or count >= FEWEST_SLIPS)
      if steady and math.abs(slip) <= WIDEST_SLIP then
        strides[kind] = slip
      end
    end
  end
  -- Where forward moves make no sense, the board does not tell where the program thinks its pieces are.
  for _, source in ipairs({ "typed ", "rolled " }) do
    if strides[source .. "forward"] == false then
      strides[source .. "start"], strides[source .. "backward"] = false, false
    end
  end
  return strides
end

---@param turn Turn
local function read_roll(turn)
  local roll = not turn.cut_short and turn.roll
  if roll and (turn.prompt or roll >= 1 and roll <= 6) and turn.from + roll >= 0 then
    turn.direction = turn.from == assignment.OFF_BOARD and "start" or roll > 0 and "forward" or "backward"
    turn.by_the_book = assignment.outcome(turn.from, roll, turn.others)
  end
end

---@param turn Turn
---@param slip integer|false|nil
local function hold_to_rule(turn, slip)
  turn.slips, turn.rule, turn.right = slip ~= nil and slip ~= 0, nil, nil
  if slip == false or turn.slips and turn.trusted_to and not turn.ended then
    return
  end
  local rule = turn.slips and assignment.outcome(turn.from, turn.roll + slip, turn.others) or turn.by_the_book
  turn.rule = rule
  local wins = rule.kind == "win"
  if wins and turn.ended or not (wins or turn.ended or turn.refused) and turn.to == rule.to then
    turn.right = true
  elseif turn.sure and (turn.to or turn.ended ~= nil or wins) then
    turn.right = false
  elseif turn.sure and turn.vanished and rule.kind == "overshoot" then
    turn.right = false
  end
end

--- The shapes of the lines that these turns printed.
---@param turns Turn[]
---@param chosen fun(turn: Turn): any
---@return table<string, boolean>
function M.shapes(turns, chosen)
  local shapes = {}
  for _, turn in ipairs(turns) do
    for _, line in ipairs(chosen(turn) and turn.story or {}) do
      shapes[text.shape(line)] = true
    end
  end
  return shapes
end

--- The lines that have none of these shapes.
---@param lines string[]
---@param shapes table<string, boolean>
---@return string[]
function M.without(lines, shapes)
  local rest = {}
  for _, line in ipairs(lines) do
    if not shapes[text.shape(line)] then
      rest[#rest + 1] = line
    end
  end
  return rest
end

---@class Blame
---@field turns Turn[]
---@field bumps table<string, boolean> the shapes of collision messages
---@field astray table<integer, boolean> the squares that have to do with a jump that is wrong

--- The rule that the program itself gives for not moving the piece.
---@param turn Turn
---@param bumps table<string, boolean>
---@return "finish"|"collision"|nil
local function excuse(turn, bumps)
  if turn.to ~= turn.from then
    return nil
  elseif #M.without(turn.message, bumps) < #turn.message then
    return "collision"
  end
  return screens.is_overshoot(turn.message[1] or "") and not turn.rule.jump and "finish" or nil
end

---@param turn Turn
---@param bumps table<string, boolean>
---@return string
local function fault_in(turn, bumps)
  local rule = turn.rule
  if turn.ended or rule.kind == "win" or rule.kind == "overshoot" then
    return "finish"
  elseif turn.refused then
    return "move"
  elseif rule.kind == "blocked" then
    return "collision"
  end
  local leapt = turn.to and turn.to ~= turn.from and turn.to ~= rule.landing
  local to_a_symbol = leapt and assignment.SYMBOL_AT[turn.to] and math.abs(turn.to - rule.landing) > WIDEST_SLIP
  return excuse(turn, bumps)
    or rule.jump and "jump"
    or leapt and (#turn.message > 0 or to_a_symbol) and "false jump"
    or "move"
end

--- A square that always sends a piece to the same wrong place, wherever it came from, is a jump even if the
--- program draws and says nothing there.
---@param turns Turn[]
local function find_silent_jumps(turns)
  local arrivals = {}
  for _, turn in ipairs(turns) do
    if turn.rule and turn.rule.kind == "move" and turn.right ~= nil and not turn.slips then
      arrivals[turn.rule.landing] = arrivals[turn.rule.landing] or {}
      table.insert(arrivals[turn.rule.landing], turn)
    end
  end
  for _, landed in pairs(arrivals) do
    local always, from_elsewhere = true, false
    for _, turn in ipairs(landed) do
      always = always and turn.fault == "move" and turn.to == landed[1].to and turn.to ~= turn.from
      from_elsewhere = from_elsewhere or turn.from ~= landed[1].from
    end
    for _, turn in ipairs(always and from_elsewhere and landed or {}) do
      turn.fault = "false jump"
    end
  end
end

--- Fills in what each turn should have done, and whose fault it is if it did not.
---@param turns Turn[]
---@return Blame
function M.assign(turns)
  for _, turn in ipairs(turns) do
    read_roll(turn)
  end
  local strides = measure_strides(turns)
  -- Moves that no board showed were followed at the handout's stride, which is no guide to another, and
  -- from a start that was a guess if a piece began on the board.
  local any_slips = false
  for _, slip in pairs(strides) do
    any_slips = any_slips or slip ~= 0
  end
  for _, turn in ipairs(turns) do
    if turn.direction and (turn.sure or not (any_slips or turn.game.start_square)) then
      hold_to_rule(turn, strides[kind_of_move(turn)])
    else
      turn.rule, turn.right = nil, nil
    end
  end

  local chatter = M.shapes(turns, function(turn)
    return turn.right and turn.rule.kind == "move" and not assignment.SYMBOL_AT[turn.to]
  end)
  local bumps = M.shapes(turns, function(turn)
    return turn.right and turn.rule.kind == "blocked" and not assignment.SYMBOL_AT[turn.rule.landing]
  end)
  for _, turn in ipairs(turns) do
    turn.message = M.without(turn.story, chatter)
    turn.fault = turn.right == false and fault_in(turn, bumps) or nil
  end
  find_silent_jumps(turns)
  local astray, wrong_landings = {}, {}
  for _, turn in ipairs(turns) do
    if turn.fault == "jump" or turn.fault == "false jump" then
      wrong_landings[turn.rule.landing] = true
      astray[turn.rule.landing], astray[turn.rule.target], astray[turn.to or turn.from] = true, true, true
    end
  end
  -- A jump to the wrong square meets the wrong pieces, which is no fault of the collision rule.
  for _, turn in ipairs(turns) do
    local collides = turn.fault == "collision" or turn.rule and turn.rule.kind == "blocked"
    turn.astray = turn.rule and wrong_landings[turn.rule.landing]
    if turn.astray and (collides or turn.fault == "move") then
      turn.right, turn.fault = nil, nil
    end
  end
  return { turns = turns, bumps = bumps, astray = astray }
end

return M

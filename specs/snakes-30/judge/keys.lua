-- `keys`, `invalid-key` and `menu`: C plays one turn, E ends the game, and any other key is refused.
local handout = require("handout")
local list = require("referee.list")
local rule = require("judge.rule")
local texts = require("read.texts")
local turn_line = require("judge.turn_line")
local verdict = require("referee.verdict")

local keys = {}

local UNCHANGED = "invalid-key.unchanged"
-- A short prompt of the student's own, such as "C or E?", is not the menu again.
local SAME_MENU = 0.7

---@param press Press A C that printed no turn.
---@param next_turn Turn
local function judge_idle(press, next_turn)
  local before, at = next_turn.before, { at = press.mark, kind = "idle" }
  local passed_over = before and before.player == next_turn.player and (before.before or { to = handout.FIRST })
  if passed_over and passed_over.to + handout.FACES >= handout.LAST then
    verdict.fail("win.ends", "A player near the end loses this turn. Reaching or passing square 30 must win.", at)
  elseif passed_over or not before and next_turn.player == 2 then
    verdict.fail("turn-line.fields", ("This turn has no line with its fields: %s."):format(turn_line.FIELDS), at)
  elseif not press.answered then
    verdict.fail("keys.continue", "This C played no turn. Each C must play one.", at)
  end
end

---@param games Game[] Games in which only C was typed.
function keys.judge_turns(games)
  local key = games[1].program.key
  for _, game in ipairs(games) do
    local played = 0
    for _, press in ipairs(game.presses) do
      local count = #press.turns
      played = played + count
      if press.role == "opening" then
        local message =
          "A turn was played before any key. The game must wait for C before each turn, the first one too."
        if count > 0 or game.presses[2] then verdict.check(count == 0, "keys.waits", { at = press.mark }, message) end
      elseif count > 1 then
        local message = "One C played %d turns. Each C must play one turn, for one player."
        verdict.fail("keys.continue", message:format(count), { at = press.mark, kind = "many" })
      elseif count == 0 and game.turns[played + 1] then
        judge_idle(press, game.turns[played + 1])
      elseif count == 1 and key ~= "C" then
        local message = ("A capital C plays no turn. It must; this program wants %s."):format(
          key == "" and "Enter" or key
        )
        verdict.fail("keys.continue", message, { at = press.mark, kind = "key" })
      elseif count == 1 then
        verdict.pass("keys.continue")
      end
      if count > 0 and press.role == "turn" and texts.certain(press.said.invalid) then
        local message = "C is a valid key, but the program calls it invalid. Is the line break after it read as a key?"
        verdict.fail(UNCHANGED, message, { at = press.mark, kind = "valid" })
      end
    end
  end
end

---@param quits Interruption[]
function keys.judge_end(quits)
  for _, quit in ipairs(quits) do
    local press, presses = quit.presses[1], quit.game.presses
    if press.turns[1] then
      verdict.fail("keys.end", "E played a turn. It must end the game at once.", { at = press.mark, kind = "turn" })
    elseif quit.twin.turns[1] or quit.game.announced or not quit.has_ended then
      -- A program that plays no turn and says nothing has not shown that E ends a game.
      verdict.check(
        quit.has_ended,
        "keys.end",
        { at = presses[#presses].mark },
        "The game went on after E. E must end it."
      )
    end
  end
end

---How a game differs from its undisturbed twin, as far as their dice agree.
---@param tried Interruption
---@return string? change
---@return Turn? turn
local function change_in(tried)
  for index, turn in ipairs(tried.game.turns) do
    local due = tried.twin.turns[index]
    if not due then return nil end
    local message = turn.player ~= due.player
        and ("it is player %d's turn, but player %d moves"):format(due.player, turn.player)
      or turn.from ~= due.from and ("player %d should be on %d, but starts from %d"):format(
        due.player,
        due.from,
        turn.from
      )
      or turn.number ~= due.number and ("turn %s is numbered %s"):format(due.number, turn.number)
    if message then return index > tried.played and message or nil, turn end
    if turn.to ~= due.to or turn.die ~= due.die then return nil end
  end
end

---@param tried Interruption
function keys.judge_invalid(tried)
  local game, presses = tried.game, tried.presses
  local last = presses[#presses]
  -- Where C plays no turn either, the program is not reading the game's keys.
  local is_deaf = game.program.layout and not (tried.twin.presses[presses[1].index] or last).turns[1]
  for index, press in ipairs(list.slice(presses, 1, 2)) do
    -- Giving up after several keys, or crashing, is one mistake and not also a missing text.
    local gave_up = press == last and tried.has_ended and (index > 1 or game.broke)
    if press.said.invalid or not (gave_up or is_deaf) then
      rule.text("invalid", press.said, "The reply to an invalid key", press.mark)
    end
  end
  if is_deaf and tried.twin.turns[1] then return end
  local change, turn = change_in(tried)
  local following = game.presses[last.index + 1]
  if game.broke and not following then return verdict.block({ "invalid-key" }, UNCHANGED, "The program broke down.") end
  local is_idle = following and not following.turns[1] and tried.twin.turns[tried.played + 1] and not game.broke
  change = last.turns[1] and "a turn was played" or tried.has_ended and "the game ended" or change
  change = change or is_idle and not verdict.failed("keys.continue") and "C played no turn" or nil
  local typed = #presses == 1 and ("the key `%s`"):format(last.key) or ("%d invalid keys in a row"):format(#presses)
  local at = { at = (turn and turn.press or following or last).mark }
  if not change and not game.program.layout then return end
  verdict.check(not change, UNCHANGED, at, "After %s, %s. An invalid key must change nothing.", typed, change)
end

---@param game Game
function keys.judge_menu(game)
  local opening = game.presses[1]
  local menus = list.map(opening.lines, function(line) return texts.on(line).menu end)
  local first = list.best(
    menus,
    function(seen) return likeness(seen.line, handout.texts.menu) + (seen.grade == "exact" and 1 or 0) end
  )
  if not first and game.broke and not game.presses[2] then return end
  rule.text("menu", first and { menu = first } or {}, "The menu before the first turn", opening.mark)
  if not first then return verdict.block({ "menu.once" }, "menu.words", "This counts once there is a menu.") end
  local again = list.find(game.presses, function(press)
    local seen = press.said.menu
    if press == opening then return not press.answered and list.count(menus, texts.certain) > 1 end
    -- In place of the complaint about a key, the menu is a fault of that text.
    if
      not seen
      or press.role ~= "turn" and not texts.certain(press.said.invalid)
      or not press.turns[1] and press.role == "turn"
    then
      return false
    end
    return texts.certain(seen) or seen.line == first.line or likeness(seen.line, handout.texts.menu) >= SAME_MENU
  end)
  -- After the end, it may open another game.
  if again and again.turns[1] and again == game.presses[#game.presses] and game.is_over then again = nil end
  local message = "The menu is printed again. It must come only once, before the first turn."
  verdict.check(not again, "menu.once", { at = again and again.mark, earlier = opening.mark }, message)
end

return keys

-- `menu`: its text, once, before the first turn.
local messages = require("read.messages")
local texts = require("handout").texts
local verdict = require("judge.verdict")

local menu = {}

-- A short prompt of the student's own, such as "C or E?", is not the menu again.
local SAME_MENU = 0.7

---@param game Game
---@return Message?, Step
local function opening_menu(game)
  local best, where = nil, game.steps[1]
  for _, step in ipairs(game.steps) do
    local heard = step.role == "setup" and step.said.menu
    if heard and heard.level >= (best and best.level or 0) then
      best, where = heard, step
    elseif step.role == "setup" and not best then
      where = step
    end
  end
  return best, where
end

---@param game Game
---@return integer
local function copies_at_start(game)
  local copies = 0
  for _, step in ipairs(game.steps) do
    for _, line in ipairs(step.role == "setup" and step.lines or {}) do
      copies = copies + (messages.certain(messages.on(line).menu) and 1 or 0)
    end
  end
  return copies
end

---@param heard Message?
---@param first Message
---@return boolean
local function repeats(heard, first)
  return heard ~= nil
    and (messages.certain(heard) or heard.line == first.line or likeness(heard.line, texts.menu) >= SAME_MENU)
end

---@param game Game
local function judge_game(game)
  local first, where = opening_menu(game)
  if not first and game.failed and game.presses == 0 then return end
  verdict.text("menu", "Before the first turn", texts.menu, first, where.mark)
  if not first then return end
  if copies_at_start(game) > 1 then
    return verdict.fail("menu.once", "The menu is printed twice before the first turn. It must come only once.",
      { at = where.mark })
  end
  for index = where.index + 1, #game.steps do
    local step = game.steps[index]
    -- In place of the complaint about a key, or as part of it, the menu is a fault of that text.
    local complaint = step.role ~= "continue" and not messages.certain(step.said.invalid)
    if repeats(step.said.menu, first) and not complaint then
      return verdict.fail("menu.once", "The menu is printed again. It must come only once, before the first turn.",
        { at = step.mark, earlier = where.mark })
    end
    verdict.pass("menu.once")
  end
end

---@param games Game[]
function menu.judge(games)
  for _, game in ipairs(games) do judge_game(game) end
  skip("menu.punctuation")
  skip("menu.once")
end

return menu

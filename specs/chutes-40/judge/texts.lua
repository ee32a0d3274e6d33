-- `wording`: the handout's texts, to the character, and the blank line under the board.
local Wording = require("referee.wording")
local assignment = require("assignment")
local list = require("referee.list")
local say = require("judge.say")
local screens = require("read.screen")

local texts = {}

local TEXTS = assignment.TEXTS
local NAMES = {
  count = "The question about the players",
  ["wrong-count"] = "The text after a wrong count",
  mode = "The question about the mode",
  menu = "The menu at the start of a turn",
  ["invalid-option"] = "The text after a wrong key",
  rolled = "The line that tells the roll",
  ["power-roll"] = "The text of a power roll",
  overshoot = "The text after a roll past the end",
  won = "The winner's line",
  quitting = "The text on quitting",
}

---@param part string
---@param screen Screen
---@param wanted string[]
---@return boolean
local function hold(part, screen, wanted)
  return Wording.hold(screen.said, wanted, "wording." .. part, NAMES[part], screen.mark)
end

---@param part string
---@param screen Screen
---@param wanted string[]
function texts.judge_prompt(part, screen, wanted)
  if hold(part, screen, wanted) and params.prompt_break == "never" and screen.line_broken then
    say.fail("wording." .. part, screen, "The answer belongs on the line of its prompt, with no line break.")
  end
end

---A slip in the menu's own lines is charged once, there.
---@param reply Screen
---@param menu Screen
---@param is_asked_again boolean
function texts.judge_invalid(reply, menu, is_asked_again)
  local has_menu = is_asked_again and list.all(TEXTS.menu, function(line) return list.has(menu.said, line) end)
  if not (is_asked_again or screens.INVALID:among(reply.said)) then return end
  hold("invalid-option", reply, list.joined({ TEXTS.invalid }, has_menu and TEXTS.menu or {}))
end

---@param reply Screen
function texts.judge_quitting(reply)
  hold("quitting", reply, { TEXTS.quitting })
  local won = screens.WON:among(reply.said)
  if won and won.grade == "exact" then say.fail("wording.won", reply, "The player quit, but a winner was named.") end
end

---`Roll: N` is on the screen either as the prompt with the typed number, or printed afterwards.
---@param turn Turn
local function judge_power_roll(turn)
  local prompt, wanted, form = turn.prompt, TEXTS.power .. " " .. turn.roll, params.power_roll ---@cast prompt Screen
  if form == "either" then
    local is_printed = #prompt.lines == 0 or list.has(turn.after.said, wanted)
    form = is_printed and "afterwards" or "prompt"
  end
  if form == "prompt" then return texts.judge_prompt("power-roll", prompt, { TEXTS.power }) end
  if not turn.refused then hold("power-roll", turn.after, { wanted }) end
end

---What the program calls a piece in its texts, if that is also how it draws it. Then `player-count` is charged.
---@param game Game
---@param piece string
---@param renamed table<string, string>
---@param screen Screen
---@param template string
---@return string
local function with_name(game, piece, renamed, screen, template)
  local own = next(renamed) and template:format(renamed[piece] or game.names[piece] or piece:upper())
  return own and list.has(screen.said, own) and own or template:format(piece)
end

---@param turn Turn
---@param renamed table<string, string>
local function judge_turn(turn, renamed)
  local after, kind = turn.after, turn.rule and turn.rule.kind
  if turn.prompt then
    judge_power_roll(turn)
  elseif turn.roll or turn.to == nil and #screens.rolls(after) == 0 and after.piece ~= turn.piece then
    hold("rolled", after, { TEXTS.rolled:format(turn.roll or "X") })
  end
  if kind == "overshoot" and (turn.right or screens.OVERSHOOT:among(after.said)) then
    hold("overshoot", after, { TEXTS.overshoot })
  elseif turn.right and turn.early and list.has(after.said, TEXTS.overshoot) then
    local message = "%s, which is not past the end, but the program said that it is."
    say.fail("wording.overshoot", after, message, say.roll(turn))
  end
  if kind == "win" and turn.right or (kind == "win" or turn.ended) and screens.WON:among(after.said) then
    hold(
      "won",
      after,
      { with_name(turn.game, screens.winner(after, turn.piece) or turn.piece, renamed, after, TEXTS.won) }
    )
  end
end

---@param game Game
---@param renamed table<string, string> The pieces that the board does not draw as their letters.
function texts.judge(game, renamed)
  local count, mode = game.counts[1] and game.counts[1].asked, game.modes[1] and game.modes[1].asked
  -- Until a game has shown, a question in other words may be something else.
  if count and (game.menus[1] or screens.prompt(count.lines[#count.lines] or "")) then
    texts.judge_prompt("count", count, { TEXTS.count })
  end
  if mode and (game.menus[1] or screens.prompt(mode.lines[#mode.lines] or "")) then
    texts.judge_prompt("mode", mode, list.joined(TEXTS.modes, { TEXTS.mode }))
  end
  for _, menu in ipairs(game.turns[1] and game.turns[1].prompt == game.menus[1] and {} or game.menus) do
    if not menu.again then
      hold("menu", menu, { with_name(game, menu.piece, renamed, menu, TEXTS.header), table.unpack(TEXTS.menu) })
    end
    local below = menu.board and menu.board.last + 1
    if below and menu.lines[below] then
      local due = list.range(below, math.max(menu.header or below, below))
      local message = "There must be a blank line between the board and the line that says whose turn it is."
      say.check(list.find(due, function(line) return menu.gaps[line] end), "wording.blank-line", menu, message)
    end
  end
  for _, turn in ipairs(game.turns) do
    judge_turn(turn, renamed)
  end
end

return texts

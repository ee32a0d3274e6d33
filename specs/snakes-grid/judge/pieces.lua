-- Display and task 2.2: the grid lines up, and shows every player where they are, also on a shared square.

local cells = require("model.cells")

local pieces = {}

---@class Complaint
---@field part string
---@field kind string
---@field message string
---@field blank? boolean a shared square shows nothing at all

---@param game Game
---@param event Event
---@param square integer
---@return string
local function quoted(game, event, square)
  local text = cells.text(event.drawing, square)
  return text == game.bare[square] and "shows no piece" or ('shows "%s"'):format(text)
end

---Whether a piece could be mistaken for part of the square's own text.
---@param game Game
---@param event Event
---@param square integer
---@param sign? Sign
---@return boolean
local function is_ambiguous(game, event, square, sign)
  local bare, text = game.bare[square], " " .. cells.text(event.drawing, square) .. " "
  for word in (bare or ""):gmatch("%S+") do
    local replaced = text == " " .. bare .. " " and sign and sign.text == word
      or not text:find(" " .. word .. " ", 1, true)
    if replaced and sign and (word:find(sign.key, 1, true) or sign.text:find(word, 1, true)) then
      return true
    end
  end
  return bare == nil
end

---@param game Game
---@param event Event
---@param square integer
---@param sharers string[]
---@param added string
---@return Complaint|boolean verdict true if all are shown, false if that cannot be told
local function look_at_shared(game, event, square, sharers, added)
  local signs, shown, missing, alone = game.signs, 0, nil, false
  for _, player in ipairs(sharers) do
    local sign = signs[player]
    if not sign or is_ambiguous(game, event, square, sign) then
      return false
    end
    alone = alone or added == sign.text
    shown, missing =
      shown + (added:find(sign.key, 1, true) and 1 or 0), added:find(sign.key, 1, true) and missing or player
  end
  missing = shown < #sharers and missing or nil
  local in_one_sign = missing
    and not alone
    and added ~= ""
    and (shown < 2 or added:find("[+*]$") or added:find("%d%-%a?%d"))
  if (not missing and not alone) or (in_one_sign and params.shared_sign) then
    return true
  end
  return {
    part = "shared-square",
    kind = "hidden",
    blank = added == "",
    message = ("%s are all on square %d, but it %s. It must show every player who is there.")
      :format(table.concat(sharers, " and "), square, quoted(game, event, square))
      :gsub("are all", #sharers == 2 and "are both" or "%0"),
  }
end

---@param game Game
---@param state State
---@param start? integer
---@return table<integer, string[]>? players by square; nil if somebody's square is not known
---@return integer[] squares
local function occupants(game, state, start)
  local on, squares = {}, {}
  for _, player in ipairs(game.players) do
    local square = state[player]
    if square == false then
      return nil, squares
    end
    square = square or start
    if square and square >= 1 and square <= game.last then
      squares[#squares + 1] = not on[square] and square or nil
      on[square] = on[square] or {}
      table.insert(on[square], player)
    end
  end
  return on, squares
end

---@param game Game
---@param event Event
---@param state State
---@param start? integer
---@return Complaint[]? complaints nil if the state is not known
---@return integer most_shared how many pieces were rightly shown on one square
local function compare(game, event, state, start)
  local on, squares = occupants(game, state, start)
  local changes, changed = cells.changes(game, event.drawing)
  local complaints, most, signs = {}, 0, game.signs
  for _, square in ipairs(on and squares or {}) do
    local players, added = on[square], changes[square]
    -- Pieces that have not moved yet need not be on the board.
    local waiting = square == 1 and (#players == 1 or not added or #game.players < (game.setup.given.players or 0))
    local verdict = not waiting and #players > 1 and look_at_shared(game, event, square, players, added or "")
    if not waiting and #players == 1 and not added and not is_ambiguous(game, event, square, signs[players[1]]) then
      verdict = {
        part = "display.players",
        kind = "missing",
        message = ("%s is on square %d, but on the grid that square shows no piece."):format(players[1], square),
      }
    end
    complaints[#complaints + 1] = type(verdict) == "table" and verdict or nil
    most = math.max(most, verdict == true and #players or not waiting and added and 1 or 0)
  end
  for _, square in ipairs(on and changed or {}) do
    for _, sign in ipairs(signs) do
      local at, twin = state[sign.player], false
      for _, player in ipairs(on[square] or {}) do
        twin = twin
          or not signs[player]
          or signs[player].text == sign.text
          or is_ambiguous(game, event, square, signs[player])
      end
      if
        at
        and at ~= square
        and at <= game.last
        and changes[square] == sign.text
        and not twin
        and #(on[square] or {}) < 2
        and square > 1
      then
        table.insert(complaints, 1, {
          part = "display.players",
          kind = "stray",
          message = ("%s is on square %d, but the grid shows that piece on square %d."):format(sign.player, at, square),
        })
      end
    end
  end
  return on and complaints, most
end

---@param complaints Complaint[]
---@return integer
local function gravity(complaints)
  local sum = 0
  for _, complaint in ipairs(complaints) do
    sum = sum + (complaint.part == "shared-square" and 1 or 10)
  end
  return sum
end

---@param game Game
---@param event Event
---@param start? integer
---@return Complaint[]? complaints under the most favourable of the moments that the drawing may show
---@return integer most_shared
local function best_reading(game, event, start)
  local best, most
  for _, state in ipairs(event.states) do
    local complaints, shared = compare(game, event, state, start)
    if not complaints then
      return nil, 0
    elseif not best or gravity(complaints) < gravity(best) then
      best, most = complaints, shared
    end
  end
  return best, most
end

---@param games Game[]
---@return Reply? reply one that shows a grid in colour
function pieces.coloured(games)
  for _, game in ipairs(games) do
    for _, event in ipairs(game.drawings) do
      if event.reply.coloured then
        return event.reply
      end
    end
  end
end

---@param games Game[]
local function judge_alignment(games)
  for _, game in ipairs(games) do
    local straight = false
    for _, event in ipairs(game.drawings) do
      straight = straight or not event.drawing.crooked
      if event.drawing.crooked then
        fail(
          "display.aligned",
          ('The squares of this line of the grid do not line up with those of the other rows: "%s"'):format(
            event.drawing.crooked
          ),
          { at = event.reply.mark }
        )
      end
    end
    if straight then
      pass("display.aligned")
    end
  end
end

---@class Seen
---@field complaints { complaint: Complaint, at: userdata }[]
---@field most integer the most pieces that one square showed
---@field misplaced boolean

---@param games Game[]
---@param habits Habits
---@return Seen
local function look(games, habits)
  local seen = { complaints = {}, most = 0, misplaced = false }
  for _, game in ipairs(games) do
    game.signs = game.signs or habits.signs
    for index, event in ipairs(#game.moves > 0 and game.drawings or {}) do
      -- Of several drawings of one move, the last must be right.
      local later = game.drawings[index + 1]
      if (not later or later.upcoming ~= event.upcoming) and not event.drawing.guessed then
        local complaints, most = best_reading(game, event, habits.start)
        for _, complaint in ipairs(complaints or {}) do
          table.insert(seen.complaints, { complaint = complaint, at = event.reply.mark })
          seen.misplaced = seen.misplaced or complaint.part ~= "shared-square"
        end
        seen.most = math.max(seen.most, most)
      end
    end
  end
  return seen
end

---@param game Game
---@return boolean changes something comes and goes in the text of its grid
local function text_changes(game)
  local changed = 0
  for _, event in ipairs(game.drawings) do
    changed = changed + (next((cells.changes(game, event.drawing))) and 1 or 0)
  end
  return changed > #game.drawings / 2
end

---@param games Game[]
---@param habits Habits
function pieces.judge(games, habits)
  judge_alignment(games)
  local seen, coloured = look(games, habits), pieces.coloured(games)
  if #habits.signs == 0 and coloured and not text_changes(games[1]) then
    local message = "No piece could be found in the text of the grid. It may be shown by colour alone."
    unjudged("display.players", message, { at = coloured.mark })
    return unjudged("shared-square", message, { at = coloured.mark })
  end
  local blurred = not habits.dice and not habits.positions and habits.misquotes
  for _, found in ipairs(blurred and {} or seen.complaints) do
    if not (found.complaint.blank and seen.misplaced) then
      fail(found.complaint.part, found.complaint.message, { at = found.at, kind = found.complaint.kind })
    end
  end
  if seen.most > 0 then
    pass("display.players")
  end
  if seen.most > 1 then
    pass("shared-square")
    note("shared-square", ("Up to %d pieces were seen on one square."):format(seen.most))
  end
end

return pieces

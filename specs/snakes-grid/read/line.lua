-- Reads a line by what the handout fixes: its two sentences and the starter's line. Of all else, only the form is kept.
local list = require("referee.list")
local text = require("referee.text")

local line = {}

---@alias Kind "snake"|"ladder"
---@alias Sentence { kind?: Kind, from?: integer, to: integer, text: string, exact: boolean }

---@class Line
---@field text string
---@field bare string The text without what leads it, such as a bullet.
---@field shape string The same for all lines that one statement printed.
---@field numbers integer[] Without those that name a player.
---@field who? string The player that it names, if it names just one.
---@field square? integer It is the starter's line, and has this square.
---@field subject? string Who the starter's line is about, where that is no name or number of ours.
---@field sentence? Sentence

line.KINDS = { "snake", "ladder" }
---None is a word, and no initial is a likely mark for a snake or a ladder.
line.NAMES = { "Ada", "Kim", "Zoe", "Moe", "Jud", "Gus", "Wyn", "Nia" }
line.SENTENCES = {
  snake = "Oh no! You have landed on a snake and fallen back from square %s to square %s",
  ladder = "Hooray! You have landed on a ladder and climbed from square %s up to square %s!",
}

local PLAYER = regex(([[(?i-u)\b(?:(%s)|player[ #_]*([0-9a-h])|p([0-9]))\b]]):format(table.concat(line.NAMES, "|")))
local POSITION = regex([[(?i-u)\b(?:is |are )?now (?:at|on|in) +(?:[a-z]+ *)?#?(-?[0-9]{1,4})\b]])
local OPENING = regex([[(?i-u)oh +no|hooray|landed +on]])
local NEARLY = regex([[(?i-u)(snake|ladder)\b(?u:.*)from(?u:\D*?)(-?[0-9]{1,9})(?u:\D*)to(?u:\D*?)(-?[0-9]{1,9})]])
local FACES = { ["⚀"] = " 1", ["⚁"] = " 2", ["⚂"] = " 3", ["⚃"] = " 4", ["⚄"] = " 5", ["⚅"] = " 6" }

---Runs of spaces and a final full stop are free, and so is what stands around the sentence.
---@param said string
---@return Sentence?
local function sentence_in(said)
  local found = OPENING:test(said) and NEARLY:match(said)
  if not found then return nil end
  local kind, from, to = found[1]:lower(), tonumber(found[2]), tonumber(found[3])
  local spaced, wanted = said:gsub("%s+", " ") .. " ", line.SENTENCES[kind]:format(found[2], found[3])
  local exact = spaced:find(wanted .. " ", 1, true) or spaced:find(wanted .. ". ", 1, true)
  return { kind = kind, from = from, to = to, text = text.trim(said), exact = exact ~= nil }
end

---@param found Match
---@return string
local function player_of(found)
  local _, index = list.find(line.NAMES, function(name) return name:lower() == (found[1] or ""):lower() end)
  return "Player " .. (index or (found[2] or found[3]):upper())
end

---@type fun(said: string): Line
line.read = text.remembering(function(said)
  local named, position = PLAYER:all(said), POSITION:match(said)
  local players, rest = list.distinct(list.map(named, player_of)), #named > 0 and PLAYER:replace(said, "@") or said
  rest = rest:gsub("\226\154[\128-\133]", FACES)
  local read =
    { text = said, bare = said:match("%w.*") or said, shape = text.shape(rest), numbers = text.numbers(rest) }
  read.who, read.sentence = #players == 1 and players[1] or nil, sentence_in(said)
  if position then
    local before = said:sub(1, position.from - 1)
    local own = list.filter(named, function(found) return found.to < position.from end)
    local subject = text.trim(before:match("[^.:!,>%]-]*$"):gsub("%d%d+", ""))
    read.square, read.who = tonumber(position[1]), own[1] and player_of(own[#own]) or read.who
    read.subject = not read.who and subject ~= "" and not subject:lower():find("^you") and subject or nil
  end
  return read
end)

---What a screen holds, in order: its drawings, and its other lines. A sentence may be broken over two lines.
---@param lines string[]
---@param drawings Drawing[]
---@return (Line|Drawing)[]
function line.items(lines, drawings)
  local items, at, due = {}, 1, 1
  while at <= #lines do
    local drawing, said = drawings[due], lines[at]
    if drawing and at >= drawing.first then
      items[#items + 1], at, due = drawing, drawing.last, due + 1
    elseif said:find("[%w\240]") or said:find("[\227-\239]") or said:find("\226\154") then
      local read = line.read(said)
      local joined = not read.sentence
        and lines[at + 1]
        and OPENING:test(said)
        and line.read(said .. " " .. lines[at + 1])
      if joined and joined.sentence and not (line.read(lines[at + 1]).sentence or {}).exact then
        read, at = joined, at + 1
      end
      items[#items + 1] = read
    end
    at = at + 1
  end
  return items
end

return line

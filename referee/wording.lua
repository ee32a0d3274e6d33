-- Finds a handout's required text on a screen, also where it is misspelt or reworded, and says how close it is.
local list = require("referee.list")
local text = require("referee.text")
local verdict = require("referee.verdict")

---@class Sighting
---@field grade "exact"|"punctuation"|"words" What differs: nothing; only punctuation, spaces or capitals; or words.
---@field line string
---@field values string[] What stands in the gaps, where the words are right.

---@class Wording
---@field template string Each `{}` is a gap for a number or a word.
---@field on fun(line: string): Sighting? How one line compares.
local Wording = {}
Wording.__index = Wording

local RANKS = { exact = 3, punctuation = 2, words = 1 }
local ALIKE, SHARED_WORDS, FAINTLY_ALIKE = 0.75, 0.7, 0.3
local DIFFERS, MISSING = "%s differs from the handout's. It must match to the character.", "%s is missing."

---@param line string
---@return string
local function letters(line) return (line:lower():gsub("[%s%p]", "")) end

---@param template string
---@param piece fun(fixed: string): string
---@param gap string
---@return Regex
local function pattern(template, piece, gap)
  local fixed = list.map(text.lines(template:gsub("{}", "\n") .. "\n"), piece)
  return regex("^" .. table.concat(fixed, gap) .. "$")
end

---@param template string
---@param meaning? Regex Fits the lines that say the same in other words.
---@return Wording
function Wording.new(template, meaning)
  local exact = pattern(template, function(fixed) return (fixed:gsub("[^%w%s<>\128-\255]", "\\%0")) end, [[(\S+?)]])
  local loose = pattern(template, letters, "(.{1,12}?)")
  local plain, words = letters(template), text.words(template:lower())
  local on = text.remembering(function(line)
    local same = exact:match(text.trim(line))
    local found = same or loose:match(letters(line))
    if found then
      return { grade = same and "exact" or "punctuation", line = line, values = { table.unpack(found) } }
    end
    local has = list.set(text.words(line:lower()))
    local is_alike = list.count(words, function(word) return has[word] end) >= SHARED_WORDS * math.max(#words, 2)
      or #letters(line) < 2 * #plain and likeness(letters(line), plain) >= ALIKE
    return (is_alike or meaning and meaning:test(line)) and { grade = "words", line = line, values = {} } or nil
  end)
  return setmetatable({ template = template, on = on }, Wording)
end

---The closest of the lines.
---@param lines string[]
---@return Sighting?
function Wording:among(lines)
  return (list.best(list.map(lines, self.on), function(seen) return RANKS[seen.grade] end))
end

---@param values? (string|integer)[]
---@return string
function Wording:filled(values)
  local index = 0
  return (
    self.template:gsub("{}", function()
      index = index + 1
      return tostring(values and values[index] or "X")
    end)
  )
end

---Judges the text, with a diff where it differs.
---@param seen? Sighting
---@param parts { words: string, punctuation?: string } Without `punctuation`, any difference costs `words`.
---@param name string What the text is, as in "The menu".
---@param at Run|Mark
---@param values? (string|integer)[] What belongs in the gaps, if not what was printed.
function Wording:judge(seen, parts, name, at, values)
  local expected = self:filled(values or seen and seen.values)
  local details = { at = at, expected = expected, printed = seen and text.trim(seen.line) or "" }
  local has_words = seen and (seen.grade == "exact" or seen.grade == "punctuation" and parts.punctuation)
  local message = seen and DIFFERS or MISSING
  if verdict.check(has_words, parts.words, details, message, name) and seen and parts.punctuation then
    local slip = "%s has the right words, but its punctuation, spaces or capitals differ."
    verdict.check(seen.grade == "exact", parts.punctuation, details, slip, name)
  elseif parts.punctuation and not has_words then
    verdict.block({ parts.punctuation }, parts.words, "The punctuation counts once the words are right.")
  end
end

---The run of lines that is most like a text, if any is like it at all.
---@param lines string[]
---@param wanted string[]
---@return string?
local function nearest(lines, wanted)
  local expected = table.concat(wanted, "\n"):lower()
  local runs = list.map(
    list.range(1, math.max(1, #lines - #wanted + 1)),
    function(first) return table.concat(list.slice(lines, first, first + #wanted - 1), "\n") end
  )
  local best, alike = list.best(runs, function(run) return likeness(expected, run:sub(1, 4 * #expected):lower()) end)
  return alike >= FAINTLY_ALIKE and best or nil
end

---Judges a text of one line or more where it is known to be due. Indentation counts, and lines in between do not.
---@param lines string[]
---@param wanted string[]
---@param part string
---@param name string As for `judge`.
---@param at Run|Mark
---@return boolean held
function Wording.hold(lines, wanted, part, name, at)
  local due = 1
  for _, line in ipairs(lines) do
    due = line == wanted[due] and due + 1 or due
  end
  if due > #wanted then
    verdict.pass(part)
  else
    local printed = nearest(lines, wanted)
    local details = { at = at, expected = table.concat(wanted, "\n"), printed = printed or "" }
    verdict.fail(part, (printed and DIFFERS or MISSING):format(name), details)
  end
  return due > #wanted
end

return Wording

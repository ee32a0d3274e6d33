-- Small tools for lines of text.

local M = {}

--- Makes a function of one string compute each answer once. Games print the same lines over and over.
---@generic T
---@param compute fun(text: string): T
---@return fun(text: string): T
function M.remembered(compute)
  local known = {}
  return function(text)
    if known[text] == nil then
      known[text] = compute(text) or false
    end
    return known[text]
  end
end

--- A test of whether a line fits a regular expression, whatever its case.
---@param pattern string
---@return fun(line: string): boolean
function M.cue(pattern)
  local expression = regex("(?i)" .. pattern)
  return M.remembered(function(line)
    return expression:test(line)
  end)
end

--- A line without its numbers and its pieces' letters, so that one sentence is the same in every turn.
---@type fun(line: string): string
M.shape = M.remembered(function(line)
  return (line:gsub("%-?%d+", "0"):gsub("%f[%w][a-dA-D]%f[%W]", "@"))
end)

--- Whether a word or a letter stands by itself in these lines, in either case. The d of "you'd" does not.
---@param lines string[]
---@param word string
---@return boolean
function M.has_word(lines, word)
  local words = table.concat(lines, " "):lower():gsub("’", "'"):gsub("(%w)'%a+", "%1")
  return words:find("%f[%w]" .. word:lower() .. "%f[%W]") ~= nil
end

--- Where `wanted` stands in `lines`, one line after another.
---@param lines string[]
---@param wanted string[]
---@return integer?
function M.find(lines, wanted)
  for first = 1, #lines - #wanted + 1 do
    local matched = 0
    while matched < #wanted and lines[first + matched] == wanted[matched + 1] do
      matched = matched + 1
    end
    if matched == #wanted then
      return first
    end
  end
  return nil
end

--- The items from `first` to `last`, as far as the list has them.
---@generic T
---@param list T[]
---@param first integer
---@param last integer
---@return T[]
function M.slice(list, first, last)
  return table.move(list, math.max(first, 1), math.min(last, #list), 1, {})
end

--- Adds the items of `more` to the end of `list`, and returns it.
---@generic T
---@param list T[]
---@param more T[]
---@return T[]
function M.extend(list, more)
  return table.move(more, 1, #more, #list + 1, list)
end

return M

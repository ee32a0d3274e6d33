-- Reads the limits that a program states for a number: "(2-4)", "at most 6", "between 1 and 8".

local limits = {}

local RANGES = {
  "between%s+(%d+)%s+and%s+(%d+)",
  "(%d+)%s*%-%s*(%d+)",
  "(%d+)%s+to%s+(%d+)",
  "(%d+)%s*%.%.+%s*(%d+)",
  "(%d+)%s*~%s*(%d+)",
  "%[(%d+),%s*(%d+)%]",
  "(%d+)%s*<=%s*%a+%s*<=%s*(%d+)",
}
-- Each with what to add to the number that it finds.
local HIGHEST = {
  { "%f[%a]max%a*[^%d,;)]*(%d+)", 0 },
  { "at most%s+(%d+)", 0 },
  { "up ?to%s+(%d+)", 0 },
  { "limit[^%d,;)]*(%d+)", 0 },
  { "no?t?%f[%A][%a ]* more than%s+(%d+)", 0 },
  { "exceed%s+(%d+)", 0 },
  { "<=%s*(%d+)", 0 },
  { "(%d+)%s+or%s+[fl]e", 0 },
  { "(%d+)%s+max", 0 },
  { "(%d+)%s+at most", 0 },
  { "only[%a ]* (%d+)", 0 },
  { "than or equal to%s+(%d+)%s*[^%d%s]*$", 0 },
  { "less than%s+(%d+)", -1 },
  { "fewer than%s+(%d+)", -1 },
  { "below%s+(%d+)", -1 },
  { "<%s*(%d+)", -1 },
}
local LOWEST = { "%f[%a]min%a*[^%d,;)]*(%d+)", "at least%s+(%d+)", ">=%s*(%d+)", "(%d+)%s+or more" }
local CORRECTIONS = {
  "%f[%a]using%s+(%d+)",
  "%f[%a]use%s+(%d+)",
  "set%a*[%a ]* to%s+(%d+)",
  "reduc%a*[%a ]* to%s+(%d+)",
  "adjust%a*[%a ]* to%s+(%d+)",
  "c[al]%a*p%a*[%a ]* [at][to]%s+(%d+)",
  "default%a*[%a ]* (%d+)",
  "chang%a*[%a ]* to%s+(%d+)",
  "(%d+)[%a ]* instead",
}
local NOTICE_WORDS = {
  "max",
  "min",
  "limit",
  "too ",
  "must",
  "only",
  "at most",
  "at least",
  "between",
  "exceed",
  "range",
  "using",
  "use ",
  "set",
  "reduc",
  "adjust",
  "clamp",
  "capp",
  "default",
  "instead",
  "chang",
}
local TOPICS = { snakes = "snake", ladders = "ladder", players = "player", size = "size" }

---@class Range
---@field low? integer
---@field high? integer
---@field advice? boolean it is only recommended
---@field corrected? integer the number that the program says it takes instead

---@param digits? string
---@return integer?
local function number(digits)
  return digits and #digits <= 6 and tonumber(digits) or nil
end

---@param text string
---@param range Range filled in
local function read_line(text, range)
  text = text:gsub("–", "-"):gsub("≤", "<="):gsub("%d+%s*x%s*%d+", " ")
  range.advice = range.advice or (text:find("recommend") or text:find("suggest")) ~= nil
  for _, pattern in ipairs(CORRECTIONS) do
    range.corrected = number(text:match(pattern)) or range.corrected
  end
  for _, pattern in ipairs(RANGES) do
    local low, high = text:match(pattern)
    if number(low) and number(high) and number(low) < number(high) then
      range.low, range.high = number(low), number(high)
      return
    end
  end
  local first, last = text:match("(%d+)[%d, /]* or (%d+)")
  range.low, range.high = number(first) or range.low, number(last) or range.high
  for _, pattern in ipairs(LOWEST) do
    range.low = number(text:match(pattern)) or range.low
  end
  for _, form in ipairs(HIGHEST) do
    local high = number(text:match(form[1]))
    if high then
      range.high = high + form[2]
      return
    end
  end
end

---@param text string
---@param topic string
---@return boolean mine
---@return boolean other
local function topics_of(text, topic)
  local other = false
  for name, word in pairs(TOPICS) do
    other = other or (name ~= topic and text:find(word, 1, true) ~= nil)
  end
  return text:find(TOPICS[topic], 1, true) ~= nil, other
end

---@param lines string[]
---@return string[] notices those that could be correcting an answer
function limits.notices(lines)
  local notices = {}
  for _, text in ipairs(lines) do
    for _, word in ipairs(text:find("%d") and NOTICE_WORDS or {}) do
      if text:lower():find(word, 1, true) then
        notices[#notices + 1] = text
        break
      end
    end
  end
  return notices
end

---Where a line names several numbers, each has its limits in its own clause.
---@param lines string[]
---@return string[]
function limits.clauses(lines)
  local clauses = {}
  for _, text in ipairs(lines) do
    for clause in (text:gsub("e%.g%..*", ""):gsub("%)", "),") .. ","):gmatch("(.-%D),") do
      clauses[#clauses + 1] = clause
    end
  end
  return clauses
end

---@param lines string[]
---@param topic "snakes"|"ladders"|"players"|"size"
---@param implied boolean a line that names no topic is about this one
---@param range? Range what was stated before
---@return Range
function limits.stated(lines, topic, implied, range)
  range = range or {}
  for _, text in ipairs(lines) do
    if #text <= 200 and text:find("%d") then
      local lower = text:lower():gsub("welcome to snakes%s*%S+%s*ladders", "")
      local mine, other = topics_of(lower, topic)
      -- "Snake 1: 45 to 12" is part of a layout.
      local listed = lower:find("^%W*%a+[%s#]*%d*%s*:[%a%s]*%d+[%s%->to]+%d+[^:]*$")
        or lower:find("from%s+%a*%s*%d+.*%d[^:]*$")
      if (mine or (implied and not other)) and (not listed or lower:find("must") or lower:find("enter")) then
        read_line(lower, range)
      end
    end
  end
  return range
end

return limits

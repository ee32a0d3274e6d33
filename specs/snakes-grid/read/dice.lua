-- Reads the dice from a line, however it puts them: "rolled 3 and 4", "Die 1: 3", "3 + 4 = 7", "a total of 7".

local dice = {}

local PIPS = {
  ["⚀"] = " 1 ",
  ["⚁"] = " 2 ",
  ["⚂"] = " 3 ",
  ["⚃"] = " 4 ",
  ["⚄"] = " 5 ",
  ["⚅"] = " 6 ",
  ["🎲"] = " dice ",
}
local ABOUT_DICE = {
  "%f[%a]roll",
  "%f[%a]thr[eo]w",
  "%f[%a]dic?e%f[%A]",
  "%f[%a]total%f[%A]",
  "%f[%a]sum%f[%A]",
  "%f[%a]g[oe]ts?%f[%A]",
  "%f[%a]toss",
}
local NOT_A_RESULT = {
  "%f[%a]press",
  "%f[%a]enter",
  "%f[%a]input",
  "%f[%a]please",
  "%f[%a]type",
  "%f[%a]needs?%f[%A]",
  "%f[%a]must",
  "%f[%a]exact",
  "%f[%a]if%f[%A]",
  "%f[%a]last roll",
  "%f[%a]previous",
  "%f[%a]total turns",
  "%f[%a]total rolls",
  "%f[%a]total moves",
  "%f[%a]total wins",
  "%f[%a]total games",
}
local MENU_CHOICE = "^%W*%d%s*[].):-]+%s*%a"
-- Numbers that stand near the dice and are something else.
local OTHER_NUMBERS = {
  "dic?e%s*#?[12]%s*[:=]",
  "dic?e#?[12]",
  "dic?e%s*#?[12]%s+%f[%a][irsw][soha]%a*",
  "roll%s*#?%d+%s*:",
  "%f[%w]d[12]%s*[:=]",
  "%f[%w][12]%s*dic?e%f[%A]",
  "%f[%w]%d?d6",
  "within%s+%d+",
  "last%s+%d+",
  "%d+%s+or%s+%a+",
  "from%s+%d+",
  "%f[%a]to%s+%d+",
  "square[%s:#]*%d+",
  "position[%s:#]*%d+",
  "%f[%a]at%s+%d+",
  "%f[%a]on%s+%d+",
  "turn[%s:#]*%d+",
  "round[%s:#]*%d+",
  "%d+%s*%-+>%s*%d+",
  "%d+%s+squares?",
  "%d+%s+steps?",
  "%d+%s+spaces?",
  "%d+%s+places?",
  "%d+%s+rolls",
  "%d+%s+throws",
  "%d+%s+turns",
  "%d+%s+rounds",
  "%d+%s+moves",
  "%d+%s+times",
  "%d+%s+away",
  "%d+%s+more",
  "double[%s-]*6",
  "%d+'?%a+",
  "mov%a+%s+%d+",
  "advanc%a+%s+%d+",
  "forwards?%s+%d+",
  "ahead%s+%d+",
  "%f[%a]by%s+%d+",
  "%d+/%d%d+",
}
local DOUBLE_SIX = { "double[%s-]*six", "double[%s-]*6", "two sixes" }
local BEFORE_A_TOTAL = { "total%D*$", "sum%D*$" }

---@param text string
---@param patterns string[]
---@return boolean
local function has_any(text, patterns)
  for _, pattern in ipairs(patterns) do
    if text:find(pattern) then
      return true
    end
  end
  return false
end

---@class Roll
---@field faces integer[] a single one may be the sum of two dice
---@field total? integer where it is printed as such
---@field remark? boolean it is said in words, and may only repeat the numbers

---@param clause string
---@param roll Roll
local function read_clause(clause, roll)
  for _, pattern in ipairs(OTHER_NUMBERS) do
    clause = clause:gsub(pattern, " ")
  end
  for before, digits in clause:gmatch("(%D*)(%d+)") do
    local value = #digits <= 2 and tonumber(digits) or nil
    local adds_up = #roll.faces > 0 and before:find(#roll.faces == 2 and "=[%s>]*$" or "^%A*=[%s>]*$")
    if value and (adds_up or has_any(before, BEFORE_A_TOTAL)) then
      roll.total = value
    else
      roll.faces[#roll.faces + 1] = value
    end
  end
end

---@param text string in lower case, with the players' names taken out
---@return Roll?
function dice.read(text)
  local roll, about_dice = { faces = {} }, false
  text = text:gsub("\xE2\x9A[\x80-\x85]", PIPS):gsub("🎲", PIPS):gsub("%.%.+", " ")
  if text:find(MENU_CHOICE) then
    return nil
  end
  for clause in text:gmatch("[^.!?;]+") do
    about_dice = has_any(clause, ABOUT_DICE) or (about_dice and (not clause:find("%a") or clause:find("^%s*it%f[%A]")))
    if about_dice and not has_any(clause, NOT_A_RESULT) then
      read_clause(clause, roll)
    end
  end
  local faces = roll.faces
  if #faces == 0 and not roll.total and has_any(text, DOUBLE_SIX) and not has_any(text, NOT_A_RESULT) then
    return { faces = { 6, 6 }, remark = true }
  end
  if #faces == 3 and faces[1] == faces[2] + faces[3] then
    roll.total = table.remove(faces, 1)
  elseif #faces == 3 and faces[3] == faces[1] + faces[2] then
    roll.total = table.remove(faces)
  end
  return #faces <= 2 and (faces[1] or roll.total) and roll or nil
end

return dice

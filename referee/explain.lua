-- Holds a record against the handout's game, and against that game with a few named mistakes.
local list = require("referee.list")

local explain = {}

---@class Explanation
---@field made table<string, true> The fewest mistakes that explain most of the record.
---@field witnesses table<string, any[]> For each of them, the events that nothing explains without it.
---@field strays any[] The events that are left unexplained.
---@field understood boolean Few enough are left. Otherwise the record was misread, and nothing may be charged.

---@class ExplainOptions
---@field most? integer How many mistakes one program may be given. 3, if left out.
---@field support? integer How many more events a mistake must explain to be believed. 1, if left out.
---@field share? number How much of the record must be explained. 0.9, if left out.

---@param made table<string, true>
---@param names string[]
---@param value true?
---@return table<string, true>
local function with(made, names, value)
  local changed = list.set(list.keys(made))
  for _, name in ipairs(names) do
    changed[name] = value
  end
  return changed
end

---@generic Event
---@param events Event[]
---@param mistakes string[] Their names. Of two that explain as much, the earlier is charged.
---@param fits fun(event: Event, made: table<string, true>): any Whether a game with these mistakes could show this.
---@param options? ExplainOptions
---@return Explanation
function explain.fewest(events, mistakes, fits, options)
  options = options or {}
  local function misfits(among, made)
    return list.filter(among, function(event) return not fits(event, made) end)
  end
  local made, strays = {}, misfits(events, {})
  ---The addition that leaves fewest strays. One that mends no stray is not held against the whole record.
  local function best_of(additions)
    local best, left = nil, strays
    for _, names in ipairs(additions) do
      local tried = with(made, names, true)
      local rest = #misfits(strays, tried) < #strays and misfits(events, tried) or strays
      if #rest < #left and #strays - #rest >= (options.support or 1) * #names then
        best, left = tried, rest
      end
    end
    return best, left
  end
  while #strays > 0 do
    local room = (options.most or 3) - #list.keys(made)
    local open = list.filter(mistakes, function(name) return room > 0 and not made[name] end)
    local best, left = best_of(list.map(open, function(name) return { name } end))
    if not best and room > 1 then
      -- Two mistakes in one move show only together.
      best, left = best_of(list.flat(open, function(name, index)
        return list.map(list.slice(open, index + 1), function(other) return { name, other } end)
      end))
    end
    if not best then break end
    made, strays = best, left
  end
  local witnesses = {}
  for name in pairs(made) do
    local needing = list.filter(
      misfits(events, with(made, { name }, nil)),
      function(event) return fits(event, made) end
    )
    made[name], witnesses[name] = #needing > 0 or nil, #needing > 0 and needing or nil
  end
  local understood = #events > 0 and #events - #strays >= (options.share or 0.9) * #events
  return { made = made, witnesses = witnesses, strays = strays, understood = understood }
end

return explain

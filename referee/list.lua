-- Lists. No function changes its arguments, except `extend`.
local list = {}

---Leaves out the items for which `change` gives nil.
---@generic T
---@param items T[]
---@param change fun(item: T, index: integer): any
---@return any[]
function list.map(items, change)
  local changed = {}
  for index, item in ipairs(items) do
    changed[#changed + 1] = change(item, index)
  end
  return changed
end

---@generic T
---@param items T[]
---@param holds fun(item: T, index: integer): any
---@return T[]
function list.filter(items, holds)
  local kept = {}
  for index, item in ipairs(items) do
    if holds(item, index) then kept[#kept + 1] = item end
  end
  return kept
end

---@generic T
---@param items T[]
---@param holds fun(item: T, index: integer): any
---@return T? first
---@return integer? index
function list.find(items, holds)
  for index, item in ipairs(items) do
    if holds(item, index) then return item, index end
  end
end

---@generic T
---@param items T[]
---@param wanted T
---@return boolean
function list.has(items, wanted)
  return list.find(items, function(item) return item == wanted end) ~= nil
end

---@generic T
---@param items T[]
---@param holds fun(item: T, index: integer): any
---@return integer
function list.count(items, holds) return #list.filter(items, holds) end

---@generic T
---@param items T[]
---@param holds fun(item: T, index: integer): any
---@return boolean
function list.all(items, holds) return list.count(items, holds) == #items end

---Adds `more` to the end of `items`.
---@generic T
---@param items T[]
---@param more T[]
---@return T[] items
function list.extend(items, more) return table.move(more, 1, #more, #items + 1, items) end

---The lists that `expand` gives for the items, as one.
---@generic T, U
---@param items T[]
---@param expand fun(item: T, index: integer): U[]
---@return U[]
function list.flat(items, expand)
  local all = {}
  for index, item in ipairs(items) do
    list.extend(all, expand(item, index))
  end
  return all
end

---@generic T
---@param ... T[]
---@return T[]
function list.joined(...)
  return list.flat({ ... }, function(items) return items end)
end

---Positions outside the list are taken as its ends.
---@generic T
---@param items T[]
---@param first integer
---@param last? integer
---@return T[]
function list.slice(items, first, last)
  return table.move(items, math.max(first, 1), math.min(last or #items, #items), 1, {})
end

---@param first integer
---@param last integer
---@return integer[]
function list.range(first, last)
  local numbers = {}
  for number = first, last do
    numbers[#numbers + 1] = number
  end
  return numbers
end

---In sorted order.
---@generic K
---@param map table<K, any>
---@return K[]
function list.keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  return keys
end

---@param items any[]
---@return table<any, true>
function list.set(items)
  local set = {}
  for _, item in ipairs(items) do
    set[item] = true
  end
  return set
end

---The first item with each key.
---@generic T
---@param items T[]
---@param key? fun(item: T): any The item itself, if left out.
---@return T[]
function list.distinct(items, key)
  local seen = {}
  return list.filter(items, function(item)
    local name = key and key(item) or item
    local is_new = not seen[name]
    seen[name] = true
    return is_new
  end)
end

---The first of the items that are worth most.
---@generic T
---@param items T[]
---@param worth fun(item: T, index: integer): number
---@return T? best
---@return number worth
function list.best(items, worth)
  local best, most = nil, -math.huge
  for index, item in ipairs(items) do
    local value = worth(item, index)
    if value > most then
      best, most = item, value
    end
  end
  return best, most
end

---The items with each key, in their order. Those with no key are left out.
---@generic T
---@param items T[]
---@param key fun(item: T): any
---@return table<any, any[]>
function list.grouped(items, key)
  local groups = {}
  for _, item in ipairs(items) do
    local name = key(item)
    if name then
      groups[name] = groups[name] or {}
      table.insert(groups[name], item)
    end
  end
  return groups
end

---How often each item occurs.
---@param items any[]
---@return table<any, integer>
function list.tally(items)
  local counts = {}
  for _, item in ipairs(items) do
    counts[item] = (counts[item] or 0) + 1
  end
  return counts
end

---@generic T
---@param items T[]
---@return T? commonest
---@return number times
function list.commonest(items)
  local counts = list.tally(items)
  local item, times = list.best(items, function(item) return counts[item] end)
  return item, math.max(times, 0)
end

return list

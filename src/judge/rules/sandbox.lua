-- Narrows Lua's own library to what is safe and repeatable, and backs the API's few parts in Lua.
local native = ...

local modules, loading = {}, {}

---@param name string
---@return any
function require(name)
  if modules[name] == nil then
    if loading[name] then error(("the module `%s` requires itself"):format(name), 2) end
    loading[name] = true
    local module = native.module(name)(name)
    modules[name] = module == nil or module
  end
  return modules[name]
end

---@param a any
---@param b any
---@return boolean
local function in_order(a, b)
  local kind = type(a)
  if kind ~= type(b) then
    return kind < type(b)
  elseif kind == "boolean" then
    return b and not a
  end
  return (kind == "number" or kind == "string") and a < b
end

---Lua's own order differs from one state to the next.
---@param subject table
---@return fun(): any, any
function pairs(subject)
  if type(subject) ~= "table" then error(("`pairs` needs a table, and got %s"):format(type(subject)), 2) end
  local keys, count, kind = {}, 0, type((next(subject)))
  for key in next, subject do
    count = count + 1
    keys[count] = key
    kind = type(key) == kind and kind
  end
  table.sort(keys, kind ~= "number" and kind ~= "string" and in_order or nil)
  local index = 0
  return function()
    while index < count do
      index = index + 1
      local key = keys[index]
      if subject[key] ~= nil then return key, subject[key] end
    end
  end
end

---Where another Lua state finds this function.
---@param work function
---@return string module
---@return string field
function native.address_of(work)
  for name, module in pairs(modules) do
    for field, value in pairs(type(module) == "table" and module or {}) do
      if value == work and type(field) == "string" then return name, field end
    end
  end
  error("`parallel` needs a function that is a field of a module loaded by `require`", 0)
end

local run_metatable

---@param methods table
---@param options? StartOptions
---@return Run
function native.adopt(methods, options)
  run_metatable = run_metatable
    or {
      __close = native.close,
      __index = function(run, key) return methods[key] or native.field(run, key, methods) end,
    }
  return setmetatable(native.start(options), run_metatable)
end

-- A script may catch its own errors, but not the end of its time or a fault of the harness.
for name, catch in next, { pcall = pcall, xpcall = xpcall } do
  _G[name] = function(...)
    local results = table.pack(catch(...))
    native.check_alive()
    return table.unpack(results, 1, results.n)
  end
end

local set_metatable = setmetatable

---Finalizers would run outside the count of a script's time.
---@param subject table
---@param metatable? table
---@return table
function setmetatable(subject, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") then error("a script cannot use `__gc`", 2) end
  return set_metatable(subject, metatable)
end

print = native.print
dofile, loadfile, load, collectgarbage, string.dump = nil, nil, nil, nil, nil
math.randomseed(native.seed)
set_metatable(_G, { __index = native.unknown_global })
set_metatable(native.params, { __index = native.unknown_parameter })

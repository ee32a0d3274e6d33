local Recap = require("referee.recap")
local test = require("referee.test")

local function after(replies)
  local recap, found = Recap.new({}), nil
  for _, keys in ipairs(replies) do
    found = recap:new_among(keys, 1)
  end
  return found
end

return {
  ["lines that repeat earlier moves are not new"] = function()
    test.equal(after({ { "a" }, { "a", "b" }, { "a", "b", "c" } }), { 3 })
  end,

  ["a move that equals an earlier one is found where new moves have stood"] = function()
    test.equal(after({ { "a" }, { "b", "a" }, { "a", "b", "a" } }), { 1 })
    test.equal(after({ { "a" }, { "a" } }), { 1 })
  end,

  ["a summary at the end has no new move"] = function()
    test.equal(after({ { "a" }, { "b" }, { "c" }, { "a", "b", "c" } }), {})
  end,
}

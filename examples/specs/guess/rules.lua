---Plays one game, and returns the secret if the hints led to it.
---@param seed integer
---@return integer?
local function play(seed)
  local run <close> = start({ seed = seed })
  local low, high = 1, 100
  while low <= high do
    local guess = (low + high) // 2
    local reply = run:type(guess)
    if reply:find("Correct") then
      pass("hints")
      local counted = tonumber(reply:match("Guesses: (%d+)")) == run.inputs
      check(counted, "ending.count", ("That was guess %d."):format(run.inputs), { at = run })
      check(not run.waiting, "ending.stops", "The game goes on after the right guess.", { at = run })
      return guess
    elseif reply:find("Higher") then
      low = guess + 1
    elseif reply:find("Lower") then
      high = guess - 1
    else
      return fail("hints", ("The guess %d got no hint."):format(guess), { at = run, kind = "none" })
    end
  end
  fail("hints", "No number from 1 to 100 fits all of these hints.", { at = run })
end

local seen, won, different = {}, 0, 0
for seed = 1, 40 do
  local secret = play(seed)
  if secret then
    won, different, seen[secret] = won + 1, different + (seen[secret] and 0 or 1), true
  end
end
if won >= 30 then
  check(different >= 10, "secret", ("%d games had only %d different numbers."):format(won, different))
end

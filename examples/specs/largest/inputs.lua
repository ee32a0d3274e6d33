return function()
  local numbers = {}
  for i = 1, math.random(1, 6) do
    numbers[i] = math.random(-100, 100)
  end
  return table.concat(numbers, " ") .. "\n"
end

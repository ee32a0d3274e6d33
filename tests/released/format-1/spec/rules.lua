for part, number in pairs({ positive = params.number, negative = -params.number }) do
  local run <close> = start({ seed = 1 })
  run:answer({ number = tostring(number) })
  local said = regex([[Double: (-?\d+)]]):match(run.text)
  check(said and tonumber(said[1]) == 2 * number, "rule." .. part, "That is not the double.", { at = run })
end
skip("rule.unused")

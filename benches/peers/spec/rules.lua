for game = 1, params.games do
  local run <close> = start({ seed = game, args = { tostring(params.turns) } })
  for _ = 1, params.turns do
    assert(run.waiting)
    run:type("r")
  end
  check(run.text:find("Game over"), "ends", "The game did not end.", { at = run })
end

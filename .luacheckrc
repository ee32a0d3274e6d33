std = "lua54"
max_line_length = 120
exclude_files = { "target" }

-- The script API, as docs/scripts.md describes it.
local api = {
  "start", "transcript", "parallel",
  "pass", "fail", "check", "unjudged", "blocked", "skip", "note", "notice", "wanted",
  "trace", "tracing", "answers_for", "judged_parts", "stored",
  "regex", "likeness", "columns", "choices", "params", "rand_max",
}
read_globals = api

files["src/judge/rules/api.lua"] = { globals = api }
files["src/judge/rules/sandbox.lua"] = {
  globals = { "require", "pairs", "setmetatable", "print", "dofile", "loadfile", "load", "collectgarbage", "string" },
}

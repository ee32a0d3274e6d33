local counts = require("judge.counts")
local display = require("judge.display")
local finish = require("judge.finish")
local list = require("referee.list")
local plan = require("play.plan")
local surveyed = require("tests.stand_in")
local test = require("referee.test")

local GRID = { "display.aligned", "display.players", "shared-square", "jumps-shown.snakes" }

local function lucky(square, last, say)
  if square % 9 ~= 0 or square > last - 20 then return square end
  say("Lucky square! Go on by 2.\n")
  return square + 2
end

local function any_double(a, b, say)
  say(a == b and "A double! Go again.\n" or "")
  return a == b
end

local function disturbed(program)
  return list.count(program:moves(), function(move) return move.is_disturbed end)
end

local function grid_of(habits)
  local program = surveyed(habits)
  return (
    test.verdicts(GRID, function()
      if display.judge_presence(program) then display.judge_pieces(program) end
    end)
  )
end

local function finish_of(program)
  return (test.verdicts({ "one-die.near" }, function() finish.judge(program) end))
end

return {
  ["a rule that a line announces is an extra, and no mistake"] = function()
    local program = surveyed({ land = lucky })
    test.equal({ program.explanation.made, program.explanation.strays, disturbed(program) > 0 }, { {}, {}, true })
  end,
  ["a rule of the dice is no extra"] = function() test.equal(disturbed(surveyed({ again = any_double })), 0) end,
  ["an extra rule is switched off in any language"] = function()
    local function rules(ask) return { again = ask("Mode gila? 1=ya 2=tidak (1-2): ") == "1" and any_double or nil } end
    test.equal(surveyed({ rules = rules }):oddness(), 0)
  end,
  ["sizes may be words"] = function()
    local questions = { "Board? Type small (8x8), medium (10x10) or large (12x12): ", "Snakes: ", "Ladders: " }
    local program = surveyed({ questions = questions, sizes = { small = 8, medium = 10, large = 12 } })
    test.equal(program.way.size_names, { [8] = "small", [10] = "medium", [12] = "large" })
  end,
  ["a piece may be on the first drawing"] = function() test.equal(grid_of({})["display.players"], "pass") end,
  ["a grid may be drawn when it is asked for"] = function()
    test.equal(grid_of({ draws = "when asked" })["display.players"], "pass")
  end,
  ["a grid that is drawn once shows no players"] = function()
    test.equal(grid_of({ draws = "once" }), { ["display.players"] = "fail" })
  end,
  ["with no grid, all that it should show is lost"] = function()
    local said = grid_of({ draws = "never" })
    test.equal({ said["display.aligned"], said["jumps-shown.snakes"] }, { "fail", "blocked" })
  end,
  ["the marks tell which question is the snakes'"] = function()
    local questions = { "Feld: ", "Schlangen (1-8): ", "Leitern (1-8): " }
    local program = surveyed({ questions = questions, counts = function(snakes, ladders) return ladders, snakes end })
    local said = test.verdicts({ "counts.snakes", "counts.ladders" }, function() counts.judge(program) end)
    test.equal(said, { ["counts.snakes"] = "fail", ["counts.ladders"] = "fail" })
  end,
  ["a game must end when it is won"] = function()
    local program = surveyed({ is_endless = true })
    plan.second_game(program)
    test.equal(finish_of(program), { ["one-die.near"] = "fail" })
  end,
  ["the last square must be within reach"] = function()
    local program = surveyed({ land = function(square, last) return square < last and square or nil end })
    test.equal(finish_of(program), { ["one-die.near"] = "fail" })
  end,
}

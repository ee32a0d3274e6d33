local Session = require("referee.session")
local game = require("game")
local list = require("referee.list")
local test = require("referee.test")
local way_in = require("referee.way_in")

local function typed(session)
  return list.map(session.steps, function(step) return step.try.text end)
end

-- What a new game types, once the search is over.
local function way_through(program)
  local notices = test.program(program)
  local way, trial = way_in.find(game.guide)
  test.equal(trial.score, 1)
  local session = Session.open(game.guide, way)
  test.equal(game.guide.trial(session), 1)
  return typed(session), notices, session
end

local function obstacle(program)
  test.program(program)
  local _, trial = way_in.find(game.guide)
  test.equal(trial.score, 0)
  return way_in.obstacle(trial.session)
end

local function insist(ask, prompt, wanted, again)
  local answer = ask(prompt)
  while answer ~= wanted do
    answer = ask(again or prompt)
  end
end

return {
  ["the way answers the game's own prompt when it is told to go on"] = function()
    test.program(function(say, ask)
      insist(ask, "Type 'go': ", "go")
      say("Moved.\n")
      ask("Type 'go': ")
    end)
    local is_held = true
    local guide = { ready = function(screen) return is_held or screen:find("Moved") ~= nil end }
    local session = Session.open(guide, { first = {}, barred = {}, survived = {}, prompts = {} })
    is_held = false
    session:go_on()
    test.equal(typed(session), { "go" })
  end,

  ["a command may be any word of its question"] = function()
    local answers = way_through(function(say, ask)
      insist(ask, "Skriv spela om du vill börja, eller regler för att läsa reglerna: ", "spela")
      game.play(say, ask)
    end)
    test.equal(answers, { "spela" })
  end,

  ["silence after an offered answer is the game's own wait"] = function()
    local _, _, session = way_through(function(say, ask)
      local function asks() insist(ask, "Aufgeben? (j/n): ", "n") end
      game.play(say, ask, { [2] = asks, [4] = asks })
    end)
    test.equal(typed(session), { "n", "n" })
  end,

  ["a game with no questions gets no answers and no notice"] = function()
    local answers, notices = way_through(game.play)
    test.equal({ answers, notices }, { {}, {} })
  end,

  ["a menu is tried past a choice that ends the program and one that shows a page"] = function()
    local answers, notices = way_through(function(say, ask)
      repeat
        local choice = ask("1) Sair\n2) Regras\n3) Jogar\nOpção: ")
        if choice == "1" then return end
        if choice == "2" then ask("Chegue ao fim.\nAperte ENTER") end
      until choice == "3"
      game.play(say, ask)
    end)
    test.equal(answers, { "3" })
    test.equal(notices, { "The program's questions were answered so: `3` at “Opção:”." })
  end,

  ["a menu within a menu is entered"] = function()
    local answers = way_through(function(say, ask)
      repeat
        local choice = ask("a. Hilfe\nb. Spiel\n> ")
      until choice == "b" and ask("1. Zurück\n2. Allein\n3. Zu zweit\n> ") == "3"
      game.play(say, ask)
    end)
    test.equal(answers, { "b", "3" })
  end,

  ["a hint orders the tries, and a wrong one is left"] = function()
    local answers = way_through(function(say, ask)
      if ask("1. Start the demo\n2. Two players\n> ") == "2" then game.play(say, ask) end
    end)
    test.equal(answers, { "2" })
  end,

  ["yes and no are found in any language"] = function()
    local answers = way_through(function(say, ask)
      if ask("Çıkmak ister misin? (e/h) ") == "e" or ask("准备好了吗？(是/否) ") ~= "是" then return end
      game.play(say, ask)
    end)
    test.equal(answers, { "h", "是" })
  end,

  ["a word that the screen quotes is typed"] = function()
    local answers = way_through(function(say, ask)
      insist(ask, "Type 'begin' when ready: ", "begin", "Pardon? ")
      game.play(say, ask)
    end)
    test.equal(answers, { "begin" })
  end,

  ["questions after the first key and during play are met"] = function()
    local answers = way_through(function(say, ask)
      game.play(say, ask, {
        [1] = function() insist(ask, "[F]ast or [S]low? ", "S") end,
        [4] = function()
          if ask("Give up? (y/n) ") == "y" then error("gave up") end
        end,
      })
    end)
    test.equal(answers, { "S", "n" })
  end,

  ["two pauses in a row are both passed"] = function()
    local answers = way_through(function(say, ask)
      insist(ask, "Press Enter to go on", "")
      insist(ask, "Press Enter to go on", "")
      game.play(say, ask)
    end)
    test.equal(answers, { "", "" })
  end,

  ["a number's role is found by its effect"] = function()
    local answers = way_through(function(say, ask)
      insist(ask, "Pemain (1-2): ", "2")
      game.play(say, ask, { size = ask("Berapa kotak? ") })
    end)
    test.equal(answers, { "2", "30" })
  end,

  ["an answer that the game prints back is a name, and gets one"] = function()
    local _, _, session = way_through(function(say, ask)
      local names = { ask("Oyuncu 1 adı: "), ask("Oyuncu 2 adı: ") }
      local function call(turn)
        return function() say(names[turn % 2 + 1] .. " oynuyor\n") end
      end
      game.play(say, ask, list.map(list.range(1, 6), call))
    end)
    test.equal(session.names, { "Ada", "Kim" })
  end,

  ["a question that wants several values gets them one by one"] = function()
    local answers = way_through(function(say, ask)
      local size = ask("Give the track and the crew: ")
      if ask("") == "2" then game.play(say, ask, { size = size }) end
    end)
    test.equal(answers, { "30", "2" })
  end,

  ["an answer that only a late guess meets is found past the ones that end the program"] = function()
    local answers = way_through(function(say, ask)
      if ask("Level: ") == "0" then game.play(say, ask) end
    end)
    test.equal(answers, { "0" })
  end,

  ["of answers that all lead to a game, the one whose games are worth most is taken"] = function()
    test.program(function(say, ask)
      ask("1. Tiny\n2. Usual\n3. Vast\n> ")
      game.play(say, ask)
    end)
    local guide = setmetatable({}, { __index = game.guide })
    function guide.worth(_, trial) return trial.answers[1].try.text == "2" and 1 or 0.5 end
    local _, trial = way_in.find(guide)
    test.equal(typed(trial.session), { "2" })
  end,

  ["an exit after every answer is reported as that"] = function()
    local message = obstacle(function(_, ask) ask("Password: ") end)
    assert(message:find("^The program ended after the answer .* at “Password:”"), message)
  end,

  ["a crash after every answer is reported as that"] = function()
    local message = obstacle(function(_, ask) error(ask("Password: ")) end)
    assert(message:find("^The program crashed after the answer"), message)
  end,

  ["a question that takes nothing is shown with its screen"] = function()
    local message, details = obstacle(function(_, ask) insist(ask, "Password: ", "swordfish") end)
    test.equal(message, "The program asks “Password:”, and no answer that was tried led on to the game.")
    test.equal(details.stuck, { inputs = 0, text = "Password:" })
  end,

  ["the search ends where the questions never do"] = function()
    local launches = 0
    obstacle(function(_, ask)
      launches = launches + 1
      local asked = "Why"
      while true do
        asked = asked:sub(-20) .. " " .. ask(asked .. "? ") .. "zz"
      end
    end)
    assert(launches < 200, launches)
  end,
}

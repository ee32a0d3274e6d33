-- Tells the handout's questions from the program's own, which the library answers.
local list = require("referee.list")
local question = require("referee.question")
local screens = require("read.screen")
local text = require("referee.text")
local tries = require("referee.tries")

---@class Session
---@field game? Game

---@type Guide
---@diagnostic disable-next-line: missing-fields
local guide = { keys = { "r", "q" } }

local HANDOUTS = regex([[(?i)\bmode\b|\bplayers\b|how many]])

---@param printed string
---@param session Session
---@return boolean?
function guide.ready(printed, session)
  local game, line = session.game, question.last_line(printed)
  local first = game and game.menus[1]
  if screens.prompt(line) or game and game.mode and screens.ends_in_menu(printed) then return true end
  if not (game and first) then return nil end
  local shape = text.shape(line)
  if shape == game.habits.power_prompt or shape == first.ending and not first.has_menu then return true end
  -- Once the menu is known by its words, any other stop is the program's own, even a silent one.
  if first.has_menu and not session.cautious then return false end
  return nil
end

---@param session Session
---@return boolean?
function guide.over(session)
  local lines = session.run.lines
  if not session.run.waiting and session.game and session.game.may_end then return true end
  return screens.has_words(screens.WON, lines) or screens.has_words(screens.QUITTING, lines)
end

---A question that sounds like the handout's is first tried as that. The trial game shows whether it is.
---@param asked Question
---@param all Try[]
---@param session Session
---@return Try[]
function guide.tries(asked, all, session)
  local is_setting_up = not (session.game and session.game.mode)
  local sounds_so = is_setting_up and not asked.pauses and HANDOUTS:test(asked.said .. asked.id)
  if not sounds_so or all[1] and all[1].source == "person" then return all end
  return list.joined({ tries.PLAY }, list.filter(all, function(try) return try.text end))
end

return guide

-- Task 3.1: the two sentences, word for word and true to the move.
local line = require("read.line")
local list = require("referee.list")
local verdict = require("referee.verdict")

local sentences = {}

local FALSE_NUMBERS = {
  swapped = "The sentence has its two squares the wrong way round.",
  ["false start"] = "The first number of the sentence is not the square that the piece landed on.",
  ["false end"] = "The second number of the sentence is not the square that the piece went to.",
}

---@param move Move
---@param account Account
local function judge_wording(move, account)
  for index, sentence in ipairs(move.sentences) do
    local kind = account.jumps[index] and account.jumps[index].kind or sentence.kind
    local expected = kind and line.SENTENCES[kind]:format(sentence.from or account.landing or "X", sentence.to)
    local details = { at = move.at, expected = expected, printed = sentence.text }
    if kind then
      local is_right = sentence.exact and kind == sentence.kind
      verdict.check(is_right, "jump-messages." .. kind, details, "The sentence for a %s is not the handout's.", kind)
    end
  end
end

---@param move Move
---@param account Account
local function judge_truth(move, account)
  local mistake, at = account.mistake, { at = move.at, kind = account.mistake }
  local kind = mistake and mistake:match("^silent (.*)")
  if kind then
    local message = "%s went to square %d by a %s, but no sentence said so."
    at.expected, at.printed = line.SENTENCES[kind]:format(account.landing or "X", move.to), ""
    verdict.fail("jump-messages." .. kind, message:format(move.who, move.to, kind), at)
  elseif mistake == "stays" then
    local message = "The sentence says that %s went to square %d, but the piece stayed on square %d."
    verdict.fail("jump-messages.moved", message:format(move.who, move.sentences[1].to, move.to), at)
  elseif move.sentences[1] then
    verdict.pass("jump-messages.moved")
    verdict.check(not mistake, "jump-messages.numbers", at, FALSE_NUMBERS[mistake] or "")
  end
end

---A kind of jump that is drawn, but that no piece ever takes.
---@param program Program
---@param kind Kind
---@return Board?
local function idle_marks(program, kind)
  return (
    list.find(program.boards, function(board)
      local known, asked = board:layout(), board.game.given[kind .. "s"]
      local ends = list.set(list.map(known.jumps, function(jump) return jump.to end))
      local idle = list.count(
        board.marks or {},
        function(mark, square) return mark ~= "" and board.landed[square] == false and not ends[square] end
      )
      return asked and asked.value >= 4 and idle >= asked.value / 2 and known.unseen < 8
    end)
  )
end

---@param program Program
function sentences.judge(program)
  local all, taken = program:moves(), {}
  for _, move in ipairs(all) do
    local account = not move.is_disturbed and program:account(move)
    if account and (move.sentences[1] or account.mistake) then
      judge_wording(move, account)
      judge_truth(move, account)
      taken[account.jumps[1] and account.jumps[1].kind or ""] = true
    end
  end
  for _, kind in ipairs(#all > 300 and line.KINDS or {}) do
    local board = not taken[kind] and not verdict.failed("jump-messages." .. kind) and idle_marks(program, kind)
    if board then
      local message = ("The grid has marks, but in %d moves no piece took a %s."):format(#all, kind)
      verdict.fail("jump-messages.moved", message, { at = board.game.at, kind = kind })
      program.idle = kind
    end
  end
  if program.explanation.made["silent snake"] and program.explanation.made["silent ladder"] then
    verdict.block({ "jump-messages" }, "jump-messages", "Neither sentence is ever printed.")
  end
end

return sentences

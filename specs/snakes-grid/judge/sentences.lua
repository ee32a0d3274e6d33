-- Task 3.1: the two sentences, word for word and true to the move.

local SENTENCES = require("read.events").SENTENCES
local words = require("judge.words")

local sentences = {}

---@param move Move
---@param habits Habits
local function judge_wording(move, habits)
  for _, sentence in ipairs(move.sentences) do
    local kind = sentence.kind
    if habits.one_sentence and sentence.from and sentence.to then
      kind = sentence.to < sentence.from and "snake" or "ladder"
    end
    local from, to = sentence.from or move.landing or "X", sentence.to or move.to or "Y"
    check(
      sentence.exact and kind == sentence.kind,
      "jump-messages." .. kind,
      ("The sentence for a %s is not the handout's."):format(kind),
      { at = sentence.reply.mark, expected = SENTENCES[kind]:format(from, to), printed = sentence.text }
    )
  end
end

---@param move Move
---@param habits Habits
local function judge_truth(move, habits)
  local first, final, who = move.sentences[1], move.sentences[#move.sentences], words.player(move)
  if not (first.from and final.to and move.from) then
    return
  end
  if move.to and move.to ~= final.to and move.to == move.landing and first.from == move.landing then
    return fail(
      "jump-messages.moved",
      ("The sentence says that %s went from square %d to square %d, but the piece stayed on square %d."):format(
        who,
        first.from,
        final.to,
        move.to
      ),
      { at = (move.next or move).ended.mark, earlier = move.next and move.ended.mark }
    )
  end
  if move.odd and not habits.strays then
    local truth = move.landing and ("%s, and so landed on square %d"):format(words.roll(move), move.landing)
      or "cannot have landed there"
    fail(
      "jump-messages.numbers",
      ("The sentence says that the %s starts on square %d, but %s was on square %d and %s."):format(
        first.kind,
        first.from,
        who,
        move.from,
        truth
      ),
      words.details(move, "from")
    )
  elseif move.landing and first.from ~= move.landing and not habits.strays then
    fail(
      "jump-messages.numbers",
      ("The sentence says that the %s starts on square %d, but %s landed on square %d."):format(
        first.kind,
        first.from,
        who,
        move.landing
      ),
      { at = move.ended.mark, kind = "from" }
    )
  elseif move.to and move.to ~= final.to then
    fail(
      "jump-messages.numbers",
      ("The sentence says that the %s leads to square %d, but %s ended on square %d."):format(
        final.kind,
        final.to,
        who,
        move.to
      ),
      { at = move.ended.mark, kind = "to" }
    )
  elseif move.to and (move.after or move.drawn or (move.next and move.next.rolls)) then
    pass("jump-messages.numbers")
  end
  if move.to and move.to ~= move.landing then
    pass("jump-messages.moved")
  end
end

---Marks the moves that no roll explains because they took a jump in silence.
---@param games Game[]
---@param habits Habits
---@param legend Legend
function sentences.find_unannounced(games, habits, legend)
  local odd, on_starts = {}, 0
  for _, game in ipairs(games) do
    for _, move in ipairs(game.moves) do
      if move.odd and #move.sentences == 0 and move.to then
        local kind = move.to < (move.landing or move.from + 7) and "snake" or "ladder"
        local mark = game.marks and game.marks[move.landing or false]
        move.unannounced = habits.unannounced[kind] and kind or nil
        odd[#odd + 1] = not move.unannounced and { move = move, kind = kind } or nil
        on_starts = on_starts + (not move.unannounced and mark and legend:meaning(mark) == kind and 1 or 0)
      end
    end
  end
  for _, found in ipairs(on_starts == #odd and odd or {}) do
    found.move.unannounced = found.kind
  end
end

---@param games Game[]
---@param habits Habits
function sentences.judge(games, habits)
  for _, game in ipairs(games) do
    for _, move in ipairs(game.moves) do
      if move.unannounced then
        local kind = move.unannounced
        fail(
          "jump-messages." .. kind,
          ("%s went from square %d to square %d, by a %s, but no sentence said so."):format(
            words.player(move),
            move.landing or move.from,
            move.to,
            kind
          ),
          {
            at = move.ended.mark,
            kind = "missing",
            expected = SENTENCES[kind]:format(move.landing or "X", move.to),
            printed = "",
          }
        )
        if habits.unannounced.snake and habits.unannounced.ladder then
          fail("jump-messages.moved", "Neither of the two sentences is ever printed.", { at = move.ended.mark })
        end
      elseif #move.sentences > 0 then
        judge_wording(move, habits)
        judge_truth(move, habits)
      end
    end
  end
end

return sentences

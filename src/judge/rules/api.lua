-- The script API. `ttygrade generate lua` prints this file without its bodies, for editors.
local native = ...

---@class Steer
---@field rand? integer Sets the generator as `srand` would.
---@field draws? integer[] What the next calls of `rand` return, until the next input.
---@field clock? integer Sets the clock, in seconds since 1970.
---@field seed? integer Reseeds entropy and the clock's jumps.
---@field wait? integer On a screen: the milliseconds that pass after the input. 50, if left out.

---@class StartOptions
---@field seed? integer With `--seed`, decides the clock and all entropy.
---@field clock? integer The time at the start, in seconds since 1970.
---@field rand? integer The state of `rand` before any `srand`.
---@field wide_clock? boolean The clock jumps by days at each input.
---@field screen? boolean The program gets a screen, and time passes only when the script lets it.
---@field args? string[]
---@field files? table<string, string> Files for the run's folder, by name.

---@class WorldLog
---@field seeds integer[] The first arguments of `srand`.
---@field seedings integer
---@field draws integer
---@field entropy_reads integer
---@field clock_reads integer

---@alias Colour "black"|"red"|"green"|"yellow"|"blue"|"magenta"|"cyan"|"white"

---@class Cell
---@field text string One character, or none in the second column of a wide one.
---@field colour Colour
---@field background Colour

---One turn of a run, to point at later.
---@class Mark
---@field inputs integer
---@field text string

---@class Details
---@field at? Run|Mark The turn that shows it.
---@field earlier? Mark The turn that it contradicts.
---@field expected? string Shown against `printed`, as a diff.
---@field printed? string
---@field kind? string Tells mistakes in one part apart.
---@field stuck? boolean|Mark The run stands, or stood at this mark, at a question that nothing answered.

---@alias AnswerValues table<string, string|integer|false|{ say?: string|integer, choose?: string }>

---One of the spec's `[[answers]]` that fits a screen.
---@class Hint
---@field name string
---@field key? string The key of the menu choice that it picks.
---@field say? string

---@class Match
---@field [0] string The whole match.
---@field [integer|string] string? A group.
---@field from integer
---@field to integer

---@class Regex
---@field test fun(self: Regex, text: string): boolean
---@field match fun(self: Regex, text: string): Match?
---@field all fun(self: Regex, text: string): Match[]
---@field replace fun(self: Regex, text: string, with: string): string

---The program, being played.
---@class Run
---@field text string What was printed since the last input, or the whole screen.
---@field lines string[] The same, line by line.
---@field coloured boolean It was printed with colours or other styles.
---@field waiting boolean It waits for input.
---@field raw boolean It reads single keys.
---@field ending? "exit"|"crash"|"hang"|"flood"|"limit"|"budget"
---@field exit_code? integer
---@field inputs integer How many inputs have been typed.
local Run = {}

---The spec's parameters.
---@type table<string, boolean|integer|string>
params = native.params

---`RAND_MAX` under the spec's `rand`.
---@type integer
rand_max = native.rand_max

---Whether `trace` is listening, so that a script can save the work of describing each line.
---@type boolean
tracing = native.tracing

---Starts the program and plays it up to its first wait.
---@param options? StartOptions
---@return Run
function start(options) return native.adopt(Run, options) end

---Types a line and plays up to the next wait.
---@param line string|integer
---@param steer? Steer
---@return string printed
function Run:type(line, steer) return native.type(self, line, steer) end

---Types exact characters, with no Enter.
---@param keys string
---@param steer? Steer
---@return string printed
function Run:keys(keys, steer) return native.keys(self, keys, steer) end

---Presses one key: a character, or a name such as "up", "enter" or "f1".
---@param key string
---@param steer? Steer
---@return string printed
function Run:press(key, steer) return native.press(self, key, steer) end

---On a screen: lets time pass, counted from the last key or wait.
---@param milliseconds integer
---@param steer? Steer
---@return string screen
function Run:wait(milliseconds, steer) return native.wait(self, milliseconds, steer) end

---On a screen: the cell at a row and a column, counted from 1.
---@param row integer
---@param column integer
---@return Cell?
function Run:cell(row, column) return native.cell(self, row, column) end

---On a screen: where the cursor is.
---@return integer row
---@return integer column
---@return boolean visible
function Run:cursor() return native.cursor(self) end

---Ends the input.
---@return string printed
function Run:end_input() return native.end_input(self) end

---Finds the answer to the question on the screen, without typing it.
---@param values? AnswerValues
---@return string? name
---@return string? text
function Run:suggest(values) return native.suggest(self, values) end

---Answers the question on the screen, if an answer fits.
---@param values? AnswerValues
---@param steer? Steer
---@return string? name
---@return string? text
function Run:answer(values, steer)
  local name, text = self:suggest(values)
  if text then self:type(text, steer) end
  return name, text
end

---What the program has asked of the world.
---@return WorldLog
function Run:world() return native.world(self) end

---The bytes of a file in the run's folder, just as they were written.
---@param name string
---@return string?
function Run:file(name) return native.file(self, name) end

---This turn, to point at later.
---@return Mark
function Run:mark() return native.mark(self) end

---Says who pays for a crash, hang or flood from now on: a part, nobody (false), or `completes` (nil).
---@param part? string|false
function Run:risk(part) native.risk(self, part) end

---Ends the run. Its fields stay.
function Run:close() native.close(self) end

---Evidence for a part.
---@param part string
function pass(part) native.pass(part) end

---Evidence against a part.
---@param part string
---@param message string
---@param details? Details
function fail(part, message, details) native.fail(part, message, details) end

---Evidence for the part if `holds`, else against it.
---@param holds any
---@param part string
---@param message string
---@param details? Details
---@return boolean held
function check(holds, part, message, details)
  if holds then
    native.pass(part)
    return true
  end
  native.fail(part, message, details)
  return false
end

---Says why a part, or a whole criterion, can have no verdict.
---@param part string
---@param message string
---@param details? Details
function unjudged(part, message, details) native.unjudged(part, message, details) end

---Says that the program's own fault keeps a part, or a whole criterion, out of reach. It earns nothing.
---@param part string
---@param by string The criterion that the fault is charged to, or "completes".
---@param message string
---@param details? Details
function blocked(part, by, message, details) native.blocked(part, by, message, details) end

---Says that a part, or a whole criterion, does not apply.
---@param part string
function skip(part) native.skip(part) end

---Something seen, with no effect on the mark.
---@param criterion string
---@param message string
---@param details? Details
function note(criterion, message, details) native.note(criterion, message, details) end

---Something that the reader of the report should know, and that belongs to no criterion.
---@param message string
function notice(message) native.notice(message) end

---Says how a line was read, for `ttygrade trace`.
---@param at Run|Mark The turn that printed it, or a later one.
---@param line string
---@param meaning string
function trace(at, line, meaning) native.trace(at, line, meaning) end

---Plays a stored transcript, as evidence for or against the part.
---@param name string Without `.txt`.
---@param part string
---@return boolean held
function transcript(name, part) return native.transcript(name, part) end

---The names of all the parts that this script judges.
---@return string[]
function judged_parts() return native.judged_parts() end

---False where this check leaves the criterion out.
---@param criterion string
---@return boolean
function wanted(criterion) return native.wanted(criterion) end

---Calls `work` for every item, on all cores, each in a fresh Lua state.
---@generic Item, Result
---@param items Item[]
---@param work fun(item: Item): Result A field of a module loaded by `require`.
---@return Result[]
function parallel(items, work) return native.parallel(items, native.address_of(work)) end

---A regular expression, in the syntax of Rust's `regex` crate.
---@param pattern string
---@return Regex
function regex(pattern) return native.regex(pattern) end

---How alike two texts are, from 0 to 1, by edit distance.
---@param a string
---@param b string
---@return number
function likeness(a, b) return native.likeness(a, b) end

---The width of a text on a terminal.
---@param text string
---@return integer
function columns(text) return native.columns(text) end

---The menu choices in a text.
---@param text string
---@return { key: string, label: string }[]
function choices(text) return native.choices(text) end

---What is known of the question that a screen ends in.
---@param text string
---@return string[] person The answers from `--answers`, in the order in which to give them.
---@return Hint[] hints
function answers_for(text) return native.answers_for(text) end

---In a unit test, the text of `tests/screens/NAME.txt`.
---@param name string
---@return string
function stored(name) return native.stored(name) end

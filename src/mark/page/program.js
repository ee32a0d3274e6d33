
// What runs the student's program: playing it, answering its question, and grading a fix.

const KEY_NAMES = { ArrowUp: "up", ArrowDown: "down", ArrowRight: "right", ArrowLeft: "left", Backspace: "backspace", Enter: "enter", " ": "space" };
const SHORTEST_FRAME_MS = 50;
const LONGEST_FRAME_MS = 1000;
const typedLine = byId("typing").elements.line;
/** The server's last word on the game that is open. */
let game = null;
let lastTurn = Promise.resolve();
let nextFrame = null;

function leaveGame() {
  game = null;
  byId("game").hidden = true;
}

function showTurns(played) {
  game = played;
  if (typeof played.display === "string") byId("screen").textContent = played.display;
  for (const { typed, printed } of played.turns) {
    if (typed !== null) byId("screen").append(element("kbd", {}, typed), "\n");
    byId("screen").append(printed);
  }
  if (played.turns.length > 0) byId("screen").scrollTop = byId("screen").scrollHeight;
  keepTime();
  const hint = played.asks ? "What you type here becomes the answer, and the student is graded again." : "Escape leads back to marking.";
  byId("game-state").textContent = played.ending ?? hint;
}

/** A game in real time goes on for as long as the marker's keys go to it. */
function keepTime() {
  if (nextFrame !== null || typeof game?.idle !== "number" || document.activeElement !== typedLine) return;
  const wait = Math.min(Math.max(game.idle, SHORTEST_FRAME_MS), LONGEST_FRAME_MS);
  nextFrame = setTimeout(() => {
    nextFrame = null;
    typeIn({ wait });
  }, wait);
}

/** Without a seed, a program that the checks were stuck on is played up to its question. */
async function startGame(seed) {
  tell("moved", "Starting the program…");
  const played = await ask("play", { student: studentId(), item: shown.item, seed });
  tell("moved");
  byId("screen").replaceChildren();
  typedLine.value = "";
  turnToGame();
  showTurns(played);
}

function turnToGame() {
  byId("game").hidden = false;
  typedLine.focus();
  byId("game").scrollIntoView({ block: "nearest" });
}

const play = () => (game && !game.ending ? turnToGame() : startGame(null));

/** Inputs go one after another, however fast they are typed. */
function typeIn(typed) {
  const student = studentId();
  const turn = async () => {
    if (student !== studentId() || !game || game.ending) return;
    const played = await ask("type", typed);
    if (student !== studentId()) return;
    showTurns(played);
    if (played.answer !== null) await act(() => answerQuestion(played.answer));
  };
  lastTurn = lastTurn.then(turn).catch((error) => showTurns({ turns: [], ending: error.message }));
}

async function answerQuestion(answer) {
  tell("moved", "Grading again…");
  const { others } = await ask("answer", { student: studentId(), answer });
  await openStudent(studentId());
  byId("stuck").reset();
  const outcome = shown.marks.student.stuck ? "Graded again, and the checks are stuck once more." : "Graded again.";
  tell("moved", others > 0 ? `${outcome} The answer also serves ${counted(others, "other student")}.` : outcome);
}

async function fix() {
  if (shown.files.length === 0) return;
  const read = (file) => ask("file", { student: studentId(), file });
  const submit = async ({ file, text, reason }, undoes) => {
    await ask("fix", { student: studentId(), file: undoes ? null : [file.value, text.value], reason: reason.value });
    leaveGame();
    await openStudent(studentId());
  };
  const compilerError = byId("source").querySelector(".flagged:has(+ .remark [href='#criterion-build'])");
  const [file, line] = (compilerError ?? lineInView())?.id.split("-") ?? [shown.files[0].id, 1];
  const values = { file, text: await read(file), reason: shown.marks.fix ?? "" };
  offerFiles(byId("fix-dialog").querySelector("select"));
  const { fields, attempt } = openDialog("fix", { values, canDelete: shown.marks.fix !== null, submit });
  fields.file.onchange = () => attempt(async () => (fields.text.value = await read(fields.file.value)));
  const start = values.text.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  fields.text.setSelectionRange(start, start);
  fields.text.focus();
  fields.text.scrollTop = (line - 4) * parseFloat(getComputedStyle(fields.text).lineHeight);
}

byId("typing").addEventListener("submit", (event) => {
  event.preventDefault();
  typeIn({ line: typedLine.value });
  typedLine.value = "";
});
typedLine.addEventListener("focus", keepTime);
typedLine.addEventListener("keydown", (event) => {
  const key = KEY_NAMES[event.key] ?? event.key;
  const isKnown = event.key in KEY_NAMES || [...key].length === 1;
  if (!game?.raw || !isKnown || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  // Only a line can be kept as an answer.
  typeIn(game.asks && key === event.key ? { line: key } : { key });
});
byId("stuck").addEventListener("submit", (event) => {
  event.preventDefault();
  byId("panel").focus();
  act(() => answerQuestion(byId("stuck").elements.answer.value));
});

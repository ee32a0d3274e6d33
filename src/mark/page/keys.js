
// The keyboard, the buttons that do the same, and the start.

/** By name: the key, what the list of keys says of it, and the action. */
const ACTIONS = {
  next: ["n", "The next unmarked student", openNext],
  back: ["b", "Back to the student before", () => history.back()],
  previous: ["ArrowLeft", "The previous student of the class", () => openNeighbour(-1)],
  following: ["ArrowRight", "The following student of the class", () => openNeighbour(1)],
  find: ["/", "Find a student", findStudent],
  down: ["j", "The next criterion", () => turnBy(1)],
  up: ["k", "The previous criterion", () => turnBy(-1)],
  others: ["o", "Override a check, extend, or adjust the total", chooseSubject],
  addItem: ["a", "Make a rubric item, and give it", () => editItem()],
  points: ["m", "Type the points", () => markFields.points.select()],
  remark: ["r", "Type a remark or a reason", () => markFields.reason.focus()],
  clear: ["u", "Take the mark away", () => saveMark({ points: "", items: [], reason: "" })],
  comment: ["c", "Comment on a line; a click on the line does so too", () => commentOn(lineInView(), "line")],
  confirm: ["y", "Confirm a mark that is held back", () => byId("doubts").querySelector("button")?.click()],
  waive: ["w", "Waive the criterion", waive],
  play: ["p", "Play the program", play],
  restart: [null, null, () => startGame(Math.floor(Math.random() * 1e6))],
  answer: ["t", "Type the answer to the question that the checks are stuck at", () => byId("stuck").elements.answer.focus()],
  fix: ["x", "Grade a small fix", fix],
  source: ["s", "Scroll the source, with ↑ ↓ and Space", turnToSource],
  evidence: ["e", "Scroll the evidence", () => byId("panel").focus()],
  hide: ["h", "Hide or show names", () => choose({ anonymous: !choices.anonymous })],
  finish: ["f", "Write the results, and download them", finish],
  help: ["?", "This list", showKeys],
};
const WITHOUT_A_STUDENT = ["next", "previous", "following", "find", "hide", "finish", "help"];

/** How many actions are waiting for the server. Keys wait for them, so that none lands on the wrong student. */
let busy = 0;
const typedAhead = [];

async function whileBusy(work) {
  busy += 1;
  byId("main").ariaBusy = true;
  try {
    await work();
  } finally {
    busy -= 1;
    byId("main").ariaBusy = busy > 0;
    setTimeout(catchUp);
  }
}

async function act(work) {
  try {
    await whileBusy(work);
  } catch (error) {
    typedAhead.length = 0;
    tell("moved", error.message, { isError: true });
  }
}

function run(name) {
  if (shown || WITHOUT_A_STUDENT.includes(name)) act(ACTIONS[name][2]);
}

function turnToSource() {
  byId("game").hidden = true;
  byId("source").focus();
}

function chooseSubject() {
  byId("others").focus();
  byId("others").showPicker?.();
}

function showKeys() {
  const line = (key, text) => element("tr", {}, element("th", { scope: "row" }, element("kbd", {}, key)), element("td", {}, text));
  const drawn = { ArrowLeft: "←", ArrowRight: "→" };
  const keyed = Object.values(ACTIONS).filter(([key]) => key);
  byId("keys").replaceChildren(
    line("1 to 9", "Give a rubric item, or take it back; with Shift, edit it"),
    line("0", "Give the full points"),
    ...keyed.map(([key, text]) => line(drawn[key] ?? key, text)),
    line("Esc", "Leave a field, a dialog or the program"),
  );
  openDialog("help", {});
}

const takesKeys = () => document.activeElement.matches("input:not([type=checkbox]), textarea, select, dialog *");

/** Says whether the key means something. */
function obey({ key, code, shiftKey }) {
  // Some keyboards need Shift for a digit, and others give a sign with it.
  const digit = /^\d$/.test(key) ? Number(key) : null;
  const edited = digit === null && shiftKey && /^Digit[1-9]$/.test(code) ? Number(code.at(-1)) : null;
  const name = Object.keys(ACTIONS).find((one) => ACTIONS[one][0] === key);
  const item = shown && openItems()[(digit ?? edited) - 1];
  if (name) run(name);
  else if (digit === 0 && shown) giveFullPoints();
  else if (item) (edited ? editItem : toggleItem)(item);
  return Boolean(name) || digit !== null || Boolean(item);
}

/** Plays the keys that were typed while the page was busy. */
function catchUp() {
  while (busy === 0 && typedAhead.length > 0) {
    const [event, field] = [typedAhead.shift(), document.activeElement];
    if (!takesKeys()) obey(event);
    else if (event.key === "Enter") field.form?.requestSubmit();
    else if (event.key === "Escape") leaveField();
    else if (event.key === "Tab") [...(field.form ?? [])].find((other, at, all) => at > all.indexOf(field) && other.checkVisibility())?.focus();
    else if (event.key === "Backspace") document.execCommand("delete");
    else if ([...event.key].length === 1) document.execCommand("insertText", false, event.key);
  }
}

function leaveField() {
  const dialog = document.querySelector("dialog[open]");
  if (dialog) dialog.close();
  else byId("panel").focus();
}

addEventListener(
  "keydown",
  (event) => {
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey || /^F\d/.test(event.key);
    if (isShortcut || (busy === 0 && typedAhead.length === 0)) return;
    if (!event.repeat) typedAhead.push(event);
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  if (event.key === "Escape") leaveField();
  else if (!takesKeys() && obey(event)) event.preventDefault();
});
addEventListener("click", ({ target }) => {
  const name = target.closest("[data-does]")?.dataset.does;
  if (name && busy === 0) run(name);
  target.closest("[data-closes]")?.closest("dialog").close();
});

act(async () => {
  const { student, item } = history.state ?? {};
  await choose({});
  await Promise.all([flush(), pollForEver()]);
  await (students.has(student) ? openStudent(student, item) : openNext());
  byId("source").focus();
});


// The class as a whole: its progress, finding a student, and the results.

const POLL_MS = 3000;
const MOST_FOUND = 100;
/** Each student in brief, by id, in the order of the class. */
const students = new Map();
let revision = 0;

function takeStudents(some) {
  for (const student of some) students.set(student.id, student);
}

function drawProgress() {
  const item = choices.way === "criterion" ? choices.item : null;
  const waits = ({ to_do }) => (item ? to_do.includes(item) : to_do.length > 0);
  const left = [...students.values()].filter(waits).length;
  Object.assign(byId("progress"), { max: students.size || 1, value: students.size - left });
  byId("count").textContent = `${left} of ${students.size} left${item ? ` on ${item}` : ""}`;
}

/** Learns what others have done, and keeps the open student for this marker. */
async function poll() {
  const [asked, stamp, { anonymous }] = [shown, shown?.marks.student.stamp, choices];
  const news = await ask("poll", { since: revision, student: studentId() });
  if (anonymous !== choices.anonymous) return;
  if (news.whole) students.clear();
  revision = news.revision;
  takeStudents(news.students);
  drawProgress();
  if (outbox.length > 0) return;
  tell("server");
  // An answer that crossed with a change of our own is out of date.
  if (!shown || shown !== asked || shown.marks.student.stamp !== stamp) return;
  tellOfOtherMarker(news.also_with);
  if (JSON.stringify(news.rubric) !== JSON.stringify(shown.marks.rubric)) {
    shown.marks.rubric = news.rubric;
    drawEditor();
  }
  const reopen = button("Show it", () => act(() => openStudent(studentId())));
  const isChanged = students.get(studentId())?.stamp !== stamp;
  tell("changed", isChanged && "This student's marks or result have changed since you opened them.", { buttons: [reopen] });
}

async function pollForEver() {
  await poll().catch((error) => outbox.length === 0 && tell("server", error.message, { isError: true }));
  setTimeout(pollForEver, POLL_MS);
}

function findStudent() {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const state = ({ stuck, to_do, final }) => (stuck ? "stuck" : to_do.join(", ") || (final ? "final" : "not final"));
  let found = [];
  const { dialog, fields } = openDialog("find", { focus: "words", submit: () => found[0] && openStudent(found[0].id) });
  const entry = (student) => {
    const parts = [["text", student.name], ["muted", state(student)], ["number", `${student.score ?? "–"}`]];
    const onclick = () => {
      dialog.close();
      act(() => openStudent(student.id));
    };
    return element("li", {}, element("button", { type: "button", onclick }, ...parts.map(([className, text]) => element("span", { className }, text))));
  };
  fields.words.oninput = () => {
    const words = plain(fields.words.value).split(/\s+/);
    found = [...students.values()].filter((student) => words.every((word) => plain(`${student.name} ${state(student)}`).includes(word)));
    const more = found.length > MOST_FOUND ? element("li", { className: "muted" }, `and ${found.length - MOST_FOUND} more`) : "";
    byId("found").replaceChildren(...found.slice(0, MOST_FOUND).map(entry), more);
  };
  fields.words.oninput();
}

function drawResults({ students: size, finals, has_gradebook, files, moves, remarks }) {
  const list = (entries) => element("ul", { tabIndex: 0 }, ...entries.map((entry) => element("li", {}, ...[entry].flat())));
  const link = ([file, about]) => [element("a", { href: address("download", { file }), download: "" }, file), `: ${about}`];
  const parts = [
    element("p", {}, `The reports and tables are written. ${finals} of ${counted(size, "student")} ${finals === 1 ? "is" : "are"} final.`),
    ...remarks.map((text) => element("p", { className: "notice" }, text)),
    list(files.map(link)),
    !has_gradebook && element("p", { className: "muted" }, "To have your LMS's gradebook filled in, give its export to ttygrade gradebook with --gradebook."),
    moves.length > 0 && element("h3", {}, `${counted(moves.length, "score")} moved`),
    moves.length > 0 && list(moves),
  ];
  byId("results").replaceChildren(...parts.filter(Boolean));
}

async function finish() {
  if (!(await settle())) return;
  const { fields, attempt } = openDialog("finish", {});
  fields.pending.onchange = () =>
    attempt(async () => {
      byId("results").textContent = "Writing the reports and tables…";
      drawResults(await ask("publish", { include_pending: fields.pending.checked }));
    });
  await fields.pending.onchange();
}

async function choose(changes) {
  memory.set("choices", Object.assign(choices, changes));
  byId("way").value = choices.way;
  byId("anonymous").checked = byId("index").hidden = choices.anonymous;
  drawProgress();
  if (!("anonymous" in changes)) return;
  revision = 0;
  leaveGame();
  await poll();
  if (shown) await openStudent(studentId());
}

byId("marker").value = choices.marker;
byId("marker").addEventListener("change", ({ target }) => choose({ marker: target.value.trim() }));
byId("marker").addEventListener("keydown", ({ key }) => key === "Enter" && byId("panel").focus());
byId("way").addEventListener("change", ({ target }) => {
  choose({ way: target.value });
  byId("panel").focus();
});
byId("anonymous").addEventListener("change", ({ target }) => act(() => choose({ anonymous: target.checked })));
addEventListener("pagehide", () => ask("leave", null, { keepalive: true }).catch(() => {}));

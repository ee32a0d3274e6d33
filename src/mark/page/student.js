
// The student who is open, and moving from one to the next.

/** `{ marks, files, evidence, item }`, or nothing before the first student. */
let shown = null;

const studentId = () => shown?.marks.student.id;
const subjectNamed = (item) => shown.marks.subjects.find((subject) => subject.item === item);

function showStudent({ work, marks, also_with }, item) {
  const parts = element("template", { innerHTML: work.html }).content;
  const part = (name) => parts.querySelector(`[data-part=${name}]`)?.content;
  const evidence = [...parts.querySelectorAll("[data-evidence]")].map((one) => [one.dataset.evidence, one.content]);
  const isOther = marks.student.id !== studentId();
  shown = { marks, files: work.files, evidence: new Map(evidence), item: shown?.item };

  for (const topic of ["moved", "changed", "refused"]) tell(topic);
  tellOfOtherMarker(also_with);
  byId("source").replaceChildren(part("source"));
  byId("stuck").hidden = !part("stuck");
  byId("question").replaceChildren(part("stuck") ?? "");
  byId("panel").hidden = false;
  byId("question").firstElementChild?.scrollTo(0, 1e6);
  if (isOther) {
    byId("stuck").reset();
    byId("source").scrollTo(0, 0);
    leaveGame();
  }
  const wanted = [item, shown.item, marks.student.to_do[0], tabSubjects()[0]?.item, "comment"];
  showItem(wanted.find(subjectNamed));
  takeMarks(marks);
}

/** Turns to one criterion, or to something else that can be decided. */
function showItem(item) {
  shown.item = item;
  // After a look at a criterion that the checks judge, marking goes on where it was.
  if (openSubject().checked?.[0] === "manual") choose({ item });
  // Back leads to the student before.
  const isNewEntry = history.state && history.state.student !== studentId();
  history[isNewEntry ? "pushState" : "replaceState"]({ student: studentId(), item }, "");
  const evidence = shown.evidence.get(item)?.cloneNode(true);
  byId("evidence").replaceChildren(evidence ? element("div", { className: "card" }, evidence) : "");
  byId("evidence").querySelectorAll(".playback > .screen").forEach(addStepper);
  byId("panel").scrollTo(0, 0);
  drawEditor(true);
  drawProgress();
}

/** Takes the server's word on a student's marks, unless changes of our own are still on their way. */
function takeMarks(marks) {
  takeStudents([marks.student]);
  if (marks.student.id !== studentId() || outbox.length > 0) return;
  shown.marks = marks;
  const { student, max_score, remarks, late, fix } = marks;
  byId("student").textContent = student.name;
  byId("total").textContent = `${student.score ?? "–"} / ${max_score}${student.final ? ", final" : ""}`;
  const notices = [...remarks, late && `Handed in ${late}.`, fix && `Graded with a fix by staff: ${fix}`];
  byId("remarks").replaceChildren(...notices.filter(Boolean).map((text) => element("p", { className: "notice" }, text)));
  tell("changed");
  drawEditor();
  drawComments();
  drawProgress();
}

function tellOfOtherMarker(name) {
  tell("shared", name !== null && `${name || "Another marker"} has this student open too.`);
}

/** Saves what is typed, and says whether the page may turn to something else. */
async function settle() {
  const before = refusals;
  if (!saveFields()) return false;
  await flush();
  return refusals === before && outbox.length === 0;
}

async function openStudent(student, item) {
  if (await settle()) showStudent(await ask("student", { student }), item);
}

async function openNext() {
  if (!(await settle())) return;
  const isByStudent = choices.way === "student";
  const toDo = shown?.marks.student.to_do ?? [];
  if (isByStudent && shown) {
    const order = tabSubjects().map((subject) => subject.item);
    const later = order.slice(order.indexOf(shown.item) + 1).find((item) => toDo.includes(item));
    if (later) return showItem(later);
  }
  const before = choices.item;
  const dealt = await ask("next", { after: studentId(), item: isByStudent ? null : before });
  if (dealt.shown) {
    showStudent(dealt.shown, dealt.item);
    choose({ item: dealt.item });
    if (!isByStudent && before && dealt.item !== before) tell("moved", `On to “${subjectNamed(dealt.item).title}”.`);
    return;
  }
  if (!shown) await openNeighbour(1);
  if (dealt.with_others > 0) tell("moved", `Other markers have the ${counted(dealt.with_others, "student")} still to mark.`);
  else tell("moved", "Everything is marked.", { buttons: [button("Finish", finish)] });
}

async function openNeighbour(step) {
  const ids = [...students.keys()];
  if (ids.length > 0) await openStudent(ids.at((ids.indexOf(studentId()) + step) % ids.length));
}

function turnTo(item) {
  if (saveFields()) showItem(item);
}

function turnBy(step) {
  const items = tabSubjects().map((subject) => subject.item);
  return turnTo(items.at((items.indexOf(shown.item) + step) % items.length));
}

addEventListener("popstate", ({ state }) => {
  if (state) act(() => openStudent(state.student, state.item));
});

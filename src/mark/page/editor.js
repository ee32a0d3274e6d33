
// The mark on the criterion that is open: its rubric items, points and remark.

const ITEM_KEYS = 9;
const EXAMPLES = { extension: "2 days, or a date", adjustment: "−2 or +1", "late penalty": "5 or 10%" };
const VERDICTS = { pass: "The checks passed it", fail: "The checks failed it", unjudged: "The checks have no verdict" };
const markFields = byId("mark").elements;
/** The mark that the fields were last filled with. */
let filled = null;

const openSubject = () => subjectNamed(shown.item);
const openItems = () => shown.marks.rubric.filter((item) => item.criterion === shown.item);
const hasPoints = (subject) => subject.checked !== null && subject.most > 0;
const isGiven = (mark) => mark.points !== "" || mark.items.length > 0;

/** The mark that counts. One that is held back, or in conflict, is offered beside it. */
function markOf({ rows, in_question }) {
  const counting = rows.filter((row) => !row.held_back);
  const isContested = in_question && counting.filter(isGiven).length > 1;
  const [first] = isContested ? [] : counting;
  const remarks = counting.filter((row) => row === first || !isGiven(row)).map((row) => row.reason);
  return { points: first?.points ?? "", items: first?.items ?? [], reason: [...new Set(remarks)].filter(Boolean).join("\n") };
}

const wordedItem = (item) => (item ? `“${item.text}” (${signed(item.points)})` : "deleted");

function wordedMark({ points, items, reason }) {
  const given = (shown?.marks.rubric ?? []).filter((item) => items.includes(item.id)).map(wordedItem);
  return [points, ...given, reason && `“${reason}”`].filter(Boolean).join(", ") || "no mark";
}

const origin = ({ marker, place }) => (marker ? `by ${marker}` : place.startsWith("marks/browser.csv") ? "on this page" : `in ${place}`);
const wordedRow = (row) => `${wordedMark(row)}, ${origin(row)}`;

/** Those that a person marks, or has to see to. The rest are a list away. */
function tabSubjects() {
  const isOwn = ({ item, checked, rows }) =>
    checked?.[0] === "manual" || rows.length > 0 || item === shown.item || shown.marks.student.to_do.includes(item);
  const isManual = (subject) => Number(subject.checked?.[0] === "manual");
  return shown.marks.subjects.filter(isOwn).toSorted((a, b) => isManual(b) - isManual(a));
}

const outOf = ({ score, most }) => `${score ?? "?"} / ${most}`;

function drawTabs() {
  const tabs = tabSubjects().map((subject) => {
    const label = hasPoints(subject) ? `${subject.item} ${outOf(subject)}` : subject.item;
    const made = button(subject.in_question ? `${label} !` : label, () => turnTo(subject.item));
    return Object.assign(made, { ariaCurrent: subject.item === shown.item, title: subject.title });
  });
  const options = shown.marks.subjects.map(
    (subject) => new Option(hasPoints(subject) ? `${subject.title} (${outOf(subject)})` : subject.title, subject.item),
  );
  const others = element("select", { id: "others", ariaLabel: "Override, extend or adjust" }, new Option("Other…", ""), ...options);
  others.onchange = () => {
    turnTo(others.value);
    (shown.item === "comment" ? markFields.reason : markFields.points).focus();
  };
  byId("tabs").replaceChildren(...tabs, others);
}

function drawItems(subject, mark) {
  const line = (key, text, points, isOn, onclick) => {
    const parts = [key && element("kbd", {}, key), element("span", { className: "text" }, text), element("span", { className: "number" }, points)];
    return element("li", {}, element("button", { type: "button", className: "item", ariaPressed: isOn, onclick }, ...parts));
  };
  const full = line("0", "Full points", "", mark.points === `${subject.most}`, giveFullPoints);
  const items = openItems().map((item, at) => {
    const made = line(at < ITEM_KEYS && `${at + 1}`, item.text, signed(item.points), mark.items.includes(item.id), () => toggleItem(item));
    made.append(Object.assign(button("Edit", () => editItem(item)), { className: "edit", ariaLabel: `Edit ${item.text}` }));
    return made;
  });
  byId("items").replaceChildren(...(hasPoints(subject) ? [full, ...items] : []));
}

function wordedState(subject, mark) {
  const [status, points] = subject.checked ?? [];
  const [row] = subject.rows;
  const isGradedByChecks = status !== "unjudged" && subject.most > 0;
  return [
    status in VERDICTS && `${VERDICTS[status]}${isGradedByChecks ? `, and gave ${points}` : ""}.`,
    subject.waived_for_all !== null && `Waived for everyone${subject.waived_for_all && `: ${subject.waived_for_all}`}.`,
    isGiven(mark) && `Marked ${origin(row)}.`,
    mark.points !== "" && mark.items.length > 0 && "The points that were typed count, not those of the items.",
  ].filter(Boolean).join(" ");
}

/** What is being typed stays, unless `afresh`. */
function drawEditor(afresh = false) {
  const subject = openSubject();
  const mark = markOf(subject);
  const hadFocus = byId("editor").contains(document.activeElement);
  drawTabs();
  drawItems(subject, mark);
  if (hadFocus && document.activeElement === document.body) byId("panel").focus();
  byId("subject").textContent = subject.title;
  byId("points").textContent = subject.waived ? "waived" : hasPoints(subject) ? outOf(subject) : "";
  byId("state").textContent = wordedState(subject, mark);
  const doubt = (row) => element("p", { className: "notice" }, wordedRow(row), button(row.change ? "Confirm" : "Use this", () => keepRow(subject, row)));
  byId("doubts").replaceChildren(...(subject.in_question ? subject.rows.map(doubt) : []));
  document.querySelector("[data-does=addItem]").hidden = !hasPoints(subject);
  document.querySelector("[data-does=waive]").hidden = subject.checked === null;

  markFields.points.parentElement.hidden = subject.item === "comment";
  markFields.points.placeholder = EXAMPLES[subject.item] ?? `Points of ${subject.most}`;
  markFields.reason.placeholder =
    subject.item === "extension" ? "Reason, for staff only" : `${subject.needs_reason ? "Reason" : "Remark"} for the student`;
  if (afresh || !fieldsAreChanged()) {
    filled = mark;
    [markFields.points.value, markFields.reason.value] = [mark.points, mark.reason];
  }
}

const typedMark = () => ({ ...filled, points: markFields.points.value.trim(), reason: markFields.reason.value.trim() });
const fieldsAreChanged = () => filled !== null && JSON.stringify(typedMark()) !== JSON.stringify(filled);

/** Shows a mark at once, and sends it. `said` is a subject, or a comment on a line. */
function sendMark(said, mark, more) {
  const { item, seen } = said;
  const { points, items, reason } = mark;
  const body = { student: studentId(), item, seen, points, items, reason, marker: choices.marker, version: subjectNamed(item).version, ...more };
  const rows = isGiven(mark) || reason ? [{ points, items, reason, marker: choices.marker || "you" }] : [];
  Object.assign(said, { rows, in_question: false });
  tell("refused");
  send("mark", body, `${item} of ${shown.marks.student.name}`);
}

/** Says whether it was sent. A mark that lacks its reason waits in the fields. */
function saveMark(mark, more) {
  const subject = openSubject();
  if (subject.needs_reason && mark.points !== "" && mark.items.length === 0 && !mark.reason && !more?.confirmed) {
    markFields.points.value = mark.points;
    markFields.reason.focus();
    tell("refused", "Give a reason, or press Escape to leave it as it was.");
    return false;
  }
  sendMark(subject, mark, more);
  drawEditor(true);
  return true;
}

const saveFields = () => !fieldsAreChanged() || saveMark(typedMark());

function toggleItem(item) {
  const mark = typedMark();
  const items = mark.items.includes(item.id) ? mark.items.filter((id) => id !== item.id) : [...mark.items, item.id];
  saveMark({ ...mark, points: "", items });
}

function giveFullPoints() {
  const subject = openSubject();
  const mark = typedMark();
  // An item that costs nothing is praise, and stays.
  const items = openItems().filter((item) => item.points >= 0 && mark.items.includes(item.id)).map((item) => item.id);
  if (hasPoints(subject)) saveMark({ ...mark, items, points: `${subject.most}` });
}

function keepRow(subject, row) {
  if (!row.change) return saveMark(row);
  openDialog("confirm", { focus: "reason", submit: ({ reason }) => saveMark(row, { confirmed: reason.value }) });
}

/** Without an item, makes a new one and gives it to this student. */
function editItem(before = null) {
  const subject = openSubject();
  if (!hasPoints(subject)) return;
  const submit = ({ text, off }, deletes) => {
    const points = deletes ? 0 : pointsFromOff(off.value);
    if (Math.abs(points) > subject.most) throw new Error(`This criterion has only ${counted(subject.most, "point")}.`);
    const id = before?.id ?? `i${randomId().slice(0, 8)}`;
    const after = deletes ? null : { id, criterion: subject.item, points, text: text.value.trim() };
    send("item", { student: studentId(), before, after }, "a rubric item");
    if (before) return flush();
    shown.marks.rubric.push(after);
    return toggleItem(after);
  };
  const values = before ? { text: before.text, off: offFromPoints(before.points) } : {};
  openDialog("item", { values, focus: "text", canDelete: before !== null, submit });
}

function waive() {
  const subject = openSubject();
  if (subject.checked === null) return;
  const submit = async ({ reason, everyone }, ends) => {
    if (!ends && !everyone.checked) return saveMark({ points: "waived", items: [], reason: reason.value.trim() });
    await ask("waive", { criterion: subject.item, reason: ends ? null : reason.value });
    return openStudent(studentId());
  };
  openDialog("waive", { focus: "reason", canDelete: subject.waived_for_all !== null, submit });
}

byId("mark").addEventListener("submit", (event) => {
  event.preventDefault();
  if (saveFields()) byId("panel").focus();
});
byId("mark").addEventListener("focusout", ({ relatedTarget }) => {
  // A button of the editor takes the fields along itself, and must not be drawn again under the pointer.
  if (!byId("editor").contains(relatedTarget)) saveFields();
});
byId("mark").addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    tell("refused");
    drawEditor(true);
  } else if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    byId("mark").requestSubmit();
  }
});

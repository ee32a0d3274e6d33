
// Comments on lines of the source.

const lineElement = (file, line) => byId(`${file}-${line}`);
/** Offered again, since many students earn the same comment. */
const saidBefore = new Set();

function drawComments() {
  byId("source").querySelectorAll(".said").forEach((old) => old.remove());
  for (const comment of shown.marks.comments) {
    const line = lineElement(comment.file, comment.line);
    for (const row of comment.rows.toReversed()) {
      const cost = row.points && `${row.points.replace("-", "−")}${comment.item === "comment" ? "" : ` on ${comment.item}`}: `;
      const doubt = comment.in_question ? " (Not counted. Save it again to confirm it.)" : "";
      const made = button(`${line ? "" : `Line ${comment.line}: `}${cost}${row.reason}${doubt}`, () => editComment(comment, row));
      made.className = `remark said${doubt && " doubtful"}`;
      if (line) line.after(made);
      else byId("source").prepend(made);
    }
  }
}

/** The chosen line if it is in view, or else the first that is. */
function lineInView() {
  const { top, bottom } = byId("source").getBoundingClientRect();
  const isInView = (line) => line.getBoundingClientRect().top >= top && line.getBoundingClientRect().top < bottom;
  const lines = [...byId("source").querySelectorAll(".chosen"), ...byId("source").querySelectorAll(".line")];
  return lines.find(isInView) ?? lines[0];
}

function chooseLine(line) {
  byId("source").querySelector(".chosen")?.classList.remove("chosen");
  line?.classList.add("chosen");
  line?.closest("details").setAttribute("open", "");
  line?.scrollIntoView({ block: "nearest" });
}

function offerFiles(select) {
  select.replaceChildren(...shown.files.map(({ id, path }) => new Option(path, id)));
  select.parentElement.hidden = shown.files.length < 2;
}

const commentAt = (item, file, line) => shown.marks.comments.find((one) => one.item === item && one.file === file && one.line === line);

/** `focus` names the field to start in. */
function commentOn(line, focus) {
  if (!line) return;
  const [file, number] = line.id.split("-");
  const item = openSubject().checked ? shown.item : "comment";
  const known = commentAt(item, file, Number(number));
  chooseLine(line);
  if (known && focus === "text") editComment(known, known.rows[0]);
  else editComment({ item, file, line: Number(number), seen: "" }, null, focus);
}

/** `row` is absent for a new comment, whose place can still be chosen. */
function editComment(comment, row, focus = "text") {
  const submit = ({ file, line, text, off }, deletes) => {
    const points = deletes ? 0 : pointsFromOff(off.value);
    const { most } = subjectNamed(comment.item);
    if (Math.abs(points) > most) throw new Error(`There ${most === 1 ? "is" : "are"} only ${counted(most, "point")} to take off.`);
    if (!row) {
      Object.assign(comment, { file: file.value, line: Number(line.value) });
      if (!lineElement(comment.file, comment.line)) throw new Error(`The file has no line ${line.value}.`);
      if (commentAt(comment.item, comment.file, comment.line)?.rows.length) throw new Error("That line has a comment already. Click it to change it.");
      shown.marks.comments.push(comment);
    }
    const reason = deletes ? "" : text.value.trim();
    sendMark(comment, { points: `${points || ""}`, items: [], reason }, { line: [comment.file, comment.line] });
    saidBefore.add(reason);
    drawComments();
  };
  offerFiles(byId("comment-dialog").querySelector("select"));
  byId("said-before").replaceChildren(...[...saidBefore].map((text) => new Option(text)));
  byId("comment-cost").textContent = comment.item === "comment" ? "the total" : `“${subjectNamed(comment.item).title}”`;
  const values = { file: comment.file, line: comment.line, text: row?.reason ?? "", off: offFromPoints(Number(row?.points.replace(",", ".") ?? 0)) };
  const { fields } = openDialog("comment", { values, canDelete: row !== null, submit });
  fields.file.disabled = fields.line.disabled = row !== null;
  fields.file.oninput = fields.line.oninput = () => chooseLine(lineElement(fields.file.value, fields.line.value));
  fields[focus].focus();
  fields[focus].select();
}

byId("source").addEventListener("click", ({ target }) => {
  if (getSelection().isCollapsed) commentOn(target.closest(".line"), "text");
});

// The evidence links to lines, and lines link to criteria.
byId("main").addEventListener("click", (event) => {
  const id = event.target.closest("a[href^='#']")?.hash.slice(1);
  if (!id) return;
  event.preventDefault();
  if (id.startsWith("criterion-")) turnTo(decodeURIComponent(id.replace("criterion-", "")));
  else chooseLine(byId(id));
});


const table = document.getElementById("class");
const rows = [...table.tBodies[0].rows];

/** Makes a column's heading a button that sorts by it, and the other way when pressed again. */
function addSorting(heading) {
  const button = Object.assign(document.createElement("button"), { type: "button" });
  button.append(...heading.childNodes);
  heading.append(button);

  const collator = new Intl.Collator(undefined, { numeric: true });
  const compare = (a, b) =>
    "value" in a.dataset
      ? Number(a.dataset.value || -1) - Number(b.dataset.value || -1)
      : collator.compare(a.textContent, b.textContent);

  button.addEventListener("click", () => {
    const direction = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.cells) other.ariaSort = null;
    heading.ariaSort = direction > 0 ? "ascending" : "descending";
    const cell = (row) => row.cells[heading.cellIndex];
    table.tBodies[0].append(...[...rows].sort((a, b) => direction * compare(cell(a), cell(b))));
  });
}

/** Shows only the rows that hold every word typed, whatever the case and accents. */
function addSearch(box) {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const texts = rows.map((row) => plain(row.textContent));
  box.addEventListener("input", () => {
    const words = plain(box.value).split(/\s+/);
    rows.forEach((row, at) => (row.hidden = !words.every((word) => texts[at].includes(word))));
    const shown = rows.filter((row) => !row.hidden).length;
    document.getElementById("shown").value = box.value ? `${shown} of ${rows.length}` : "";
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === box || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    box.focus();
  });
  box.parentElement.hidden = false;
}

[...table.tHead.rows[0].cells].forEach(addSorting);
addSearch(document.getElementById("search"));

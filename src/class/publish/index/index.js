
const table = document.getElementById("class");
const rows = [...table.tBodies[0].rows];
const headings = [...table.tHead.rows[0].cells];
const box = document.getElementById("search");

/** The sort and the search are kept in the history's entry, so that Back finds them as they were. */
const view = { column: 0, direction: 1, search: "", ...history.state };

function change(changes) {
  history.replaceState(Object.assign(view, changes), "");
}

function sort() {
  const collator = new Intl.Collator(undefined, { numeric: true });
  const compare = (a, b) =>
    "value" in a.dataset
      ? Number(a.dataset.value || -1) - Number(b.dataset.value || -1)
      : collator.compare(a.textContent, b.textContent);
  const cell = (row) => row.cells[view.column];
  for (const heading of headings) heading.ariaSort = null;
  headings[view.column].ariaSort = view.direction > 0 ? "ascending" : "descending";
  table.tBodies[0].append(...rows.toSorted((a, b) => view.direction * compare(cell(a), cell(b))));
}

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const texts = rows.map((row) => plain(`${row.textContent} ${row.dataset.search}`));

/** Shows only the rows that hold every word typed, whatever the case and accents. */
function search() {
  const words = plain(view.search).split(/\s+/);
  rows.forEach((row, at) => (row.hidden = !words.every((word) => texts[at].includes(word))));
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").value = view.search ? `${shown} of ${rows.length}` : "";
}

for (const [column, heading] of headings.entries()) {
  const button = Object.assign(document.createElement("button"), { type: "button" });
  button.append(...heading.childNodes);
  heading.append(button);
  button.addEventListener("click", () => {
    change({ column, direction: column === view.column ? -view.direction : 1 });
    sort();
  });
}
box.addEventListener("input", () => {
  change({ search: box.value });
  search();
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === box || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  box.focus();
});
// A link within the page makes a new entry.
addEventListener("hashchange", () => change({}));

box.value = view.search;
box.parentElement.hidden = false;
if (history.state) sort();
search();


// Changes on their way to the server. Each stays in the browser's storage until the server has it on disk.

const RETRY_MS = 2000;
const outbox = memory.entries("unsent").toSorted((a, b) => a.order - b.order);
let sending = null;
/** How many changes the server has turned down. */
let refusals = 0;

const subjectOf = ({ body }) => JSON.stringify([body.student, body.item, body.line]);
const keepUnsent = (change) => memory.set(`unsent/${change.id}`, change);

/** `about` names the change for a person, should it be turned down. */
function send(path, body, about) {
  const order = Math.max(Date.now(), (outbox.at(-1)?.order ?? 0) + 1);
  const change = { id: randomId(), order, path, body, about };
  keepUnsent(change);
  outbox.push(change);
  flush();
}

/** Resolves once all is sent, or the server cannot be reached. */
function flush() {
  sending ??= sendAll().finally(() => (sending = null));
  return sending;
}

async function sendAll() {
  while (outbox.length > 0) {
    showSaved("Saving…");
    const [change] = outbox;
    try {
      accepted(change, await ask(change.path, change.body, { signal: AbortSignal.timeout(20_000) }));
    } catch (error) {
      if (error.passing) {
        showSaved(`${counted(outbox.length, "change")} not saved yet`, true);
        tell("server", `${error.message} Your changes are kept in this browser, and will be sent.`, { isError: true });
        setTimeout(flush, RETRY_MS);
        return;
      }
      await refused(change, error);
    }
    showSaved("Saved");
  }
}

function showSaved(textContent, isBehind = false) {
  Object.assign(byId("saved"), { textContent, className: isBehind ? "behind" : "" });
}

function accepted(change, { seen, marks }) {
  outbox.shift();
  // Later changes to the same thing were made in view of this one.
  for (const later of outbox.filter((other) => other.path === "mark" && subjectOf(other) === subjectOf(change))) {
    later.body.seen = seen;
    keepUnsent(later);
  }
  const { student, item, line } = change.body;
  if (item && student === studentId()) Object.assign((line ? commentAt(item, ...line) : subjectNamed(item)) ?? {}, { seen });
  memory.set(`unsent/${change.id}`, undefined);
  tell("server");
  takeMarks(marks);
}

/** Nothing that a marker typed is dropped unseen: it stays on the page, with the reason. */
async function refused(change, error) {
  refusals += 1;
  const alike = outbox.filter((other) => other === change || (error.theirs?.rows && subjectOf(other) === subjectOf(change)));
  const mine = alike.at(-1);
  for (const dropped of alike) {
    outbox.splice(outbox.indexOf(dropped), 1);
    if (dropped !== mine) memory.set(`unsent/${dropped.id}`, undefined);
  }
  const close = () => {
    memory.set(`unsent/${mine.id}`, undefined);
    tell(mine.id);
  };
  const worded = ({ after, ...body }) => (mine.path === "mark" ? wordedMark(body) : wordedItem(after));
  if (error.theirs) {
    const { seen, rows, item } = error.theirs;
    const theirs = rows ? rows.map(wordedRow).join(", and ") || "no mark" : wordedItem(item);
    const insist = () => {
      close();
      send(mine.path, { ...mine.body, seen, before: item }, mine.about);
    };
    const text = `Conflict over ${mine.about}. It is now ${theirs}. Yours, not saved, is ${worded(mine.body)}.`;
    tell(mine.id, text, { isError: true, buttons: [button("Keep theirs", close), button("Use mine", insist)] });
  } else {
    memory.set(`unsent/${mine.id}`, undefined);
    const text = `Not saved: ${worded(mine.body)}, for ${mine.about}. ${error.message}`;
    tell("refused", text, { isError: true, buttons: [button("Close", () => tell("refused"))] });
  }
  if (shown) await ask("student", { student: studentId() }).then(({ marks }) => takeMarks(marks), () => {});
}

addEventListener("beforeunload", (event) => {
  saveFields();
  if (outbox.length > 0) event.preventDefault();
});

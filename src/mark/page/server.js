
// Requests to the server, and the small things that every part of the page uses.

const byId = (id) => document.getElementById(id);
const randomId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(16);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** An element with properties and children. Text stays text. */
function element(tag, properties, ...children) {
  const made = createElement(tag, properties);
  made.append(...children.filter(Boolean));
  return made;
}

const button = (label, onclick) => element("button", { type: "button", onclick }, label);

/** What this browser remembers about this results folder. Without storage it remembers nothing. */
const memory = {
  prefix: `${document.querySelector("meta[name=folder]").content}/`,
  entries(kind) {
    try {
      const own = Object.entries(localStorage).filter(([name]) => name.startsWith(this.prefix + kind));
      return own.map(([, text]) => JSON.parse(text));
    } catch {
      return [];
    }
  },
  set(name, value) {
    try {
      if (value === undefined) localStorage.removeItem(this.prefix + name);
      else localStorage.setItem(this.prefix + name, JSON.stringify(value));
    } catch {
      // The page then warns before it closes with anything unsent.
    }
  },
};

/** `item` is the criterion that the marker is going through. */
const choices = { marker: "", anonymous: false, way: "criterion", item: null, ...memory.entries("choices")[0] };
const tab = randomId();

function address(path, more) {
  const key = new URLSearchParams(location.search).get("key");
  return `${path}?${new URLSearchParams({ key, tab, marker: choices.marker, anonymous: choices.anonymous, ...more })}`;
}

/** Gives the server's answer. An error has `passing` set where the same request may succeed later. */
async function ask(path, question, options) {
  let response, text;
  try {
    const headers = { "Content-Type": "application/json" };
    response = await fetch(address(path), { method: "POST", headers, body: JSON.stringify(question), ...options });
    text = await response.text();
  } catch {
    throw Object.assign(new Error("The server does not answer."), { passing: true });
  }
  const isJson = response.headers.get("Content-Type") === "application/json";
  const answer = isJson ? JSON.parse(text) : { error: text };
  if (response.ok) return answer;
  const passing = response.status === 403 || response.status >= 500;
  throw Object.assign(new Error(answer.error), { passing, theirs: answer.theirs });
}

/** Shows a message in place of the last one on its topic, or with no text takes that away. */
function tell(topic, text, { isError = false, buttons = [] } = {}) {
  const old = [...byId("messages").children].find((message) => message.dataset.topic === topic);
  if (old && old.firstChild.textContent === text) return;
  old?.remove();
  if (!text) return;
  const message = element("p", { className: isError ? "notice error" : "notice" }, text, ...buttons);
  message.dataset.topic = topic;
  byId("messages").append(message);
}

/**
 * Opens a dialog with these values in its fields. It closes once `submit` has succeeded, and otherwise
 * shows the error. `submit` is given the fields, and whether the button named `delete` was pressed.
 */
function openDialog(name, { values = {}, focus, canDelete = false, submit }) {
  const dialog = byId(`${name}-dialog`);
  const form = dialog.querySelector("form");
  const [fields, alert] = [form.elements, form.querySelector("[role=alert]")];
  form.reset();
  for (const [field, value] of Object.entries(values)) fields[field].value = value;
  if (fields.delete) fields.delete.hidden = !canDelete;
  if (alert) alert.hidden = true;
  const attempt = async (work) => {
    try {
      await whileBusy(work);
    } catch (error) {
      Object.assign(alert, { hidden: false, textContent: error.message });
    }
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    if (!submit || busy) return;
    attempt(async () => {
      await submit(fields, event.submitter?.name === "delete");
      dialog.close();
    });
  };
  dialog.showModal();
  fields[focus]?.focus();
  fields[focus]?.select();
  return { dialog, fields, attempt };
}

/** What to add, for what a marker typed under "Points off". A minus sign changes nothing. */
function pointsFromOff(text) {
  const parts = /^([+\-−]?)(\d+[.,]?\d{0,2}|[.,]\d{1,2})$/.exec(text.trim() || "0");
  if (!parts) throw new Error(`“${text}” is not a number of points.`);
  return Number(parts[2].replace(",", ".")) * (parts[1] === "+" ? 1 : -1) || 0;
}

const offFromPoints = (points) => (points > 0 ? `+${points}` : `${-points || ""}`);
const signed = (points) => (points > 0 ? `+${points}` : `${points}`.replace("-", "−"));


/** Shows a field for the class code, in the form that was refused for want of it. */
function askForCode(form) {
  if (!form.elements.code) {
    const label = createElement("label", { textContent: "Class code " });
    label.append(createElement("input", { id: "code", name: "code", type: "text", autocapitalize: "off", autocomplete: "off", spellcheck: false }));
    const line = document.createElement("p");
    line.append(label);
    form.querySelector(".send").before(line);
  }
  form.elements.code.select();
  form.elements.code.focus();
}

/** Goes to the report, or else gives the reason why there will be none. */
async function upload(form, body) {
  const address = new URL(form.action);
  address.searchParams.set("format", "json");
  let answer;
  try {
    answer = await fetch(address, { method: "POST", body });
  } catch {
    return "The upload did not get through. If you have changed a file since you chose it, choose it again. Otherwise check your connection.";
  }
  const { report, page } = await answer.json().catch(() => ({}));
  if (report) {
    location.assign(new URL(report, address));
    return "";
  }
  if (page?.asks_code) askForCode(form);
  return page?.message ?? `The server did not take the upload (status ${answer.status}). Try again in a minute.`;
}

/**
 * Sends a form without leaving the page, so that a refusal loses nothing that was entered.
 * `prepare` may change the fields, or give a reason not to send them.
 */
function sendInPlace(form, prepare = () => "") {
  const [button, state] = form.querySelectorAll(".send > *");
  const problem = form.querySelector(".problem");
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (button.ariaDisabled === "true") return;
    const body = new FormData(form);
    problem.textContent = prepare(body);
    if (!problem.textContent) {
      const stateBefore = state.textContent;
      button.ariaDisabled = true;
      state.textContent = "Uploading…";
      problem.textContent = await upload(form, body);
      button.ariaDisabled = false;
      state.textContent = stateBefore;
    }
    if (problem.textContent) problem.scrollIntoView({ block: "nearest" });
  });
}

document.querySelectorAll("form.again").forEach((form) => sendInPlace(form));

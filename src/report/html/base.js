"use strict";

const createElement = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** Lets a reader step through a run, one input at a time. Without scripts the whole run shows. */
function addStepper(screen) {
  const turns = [...screen.querySelectorAll(".turn")];
  const last = turns.length - 1;
  if (last < 1) return;
  const showsFrames = screen.classList.contains("frames");

  const back = createElement("button", { type: "button", textContent: "← Back" });
  const next = createElement("button", { type: "button", textContent: "Next →" });
  const slider = createElement("input", { type: "range", min: 0, max: last, ariaLabel: "Turn" });
  const label = createElement("output", { ariaLive: "polite" });
  const stepper = createElement("div", { className: "stepper" });
  stepper.append(back, slider, next, label);
  screen.after(stepper);

  function show(wanted) {
    const index = Math.max(0, Math.min(last, wanted));
    turns.forEach((turn, at) => {
      turn.hidden = at > index || (at < index && showsFrames);
      turn.classList.toggle("current", at === index);
    });
    const { number } = turns[index].dataset;
    label.value = number === "0" ? "Before any input" : `Input ${number} of ${turns[last].dataset.number}`;
    slider.value = index;
    slider.ariaValueText = label.value;
    // A button that is really disabled would drop the keyboard's focus.
    back.ariaDisabled = index === 0;
    next.ariaDisabled = index === last;
    if (!showsFrames) screen.scrollTop = screen.scrollHeight;
  }

  function step(by) {
    // A screen that shrank would move the buttons from under the pointer.
    screen.style.height ||= `${screen.getBoundingClientRect().height}px`;
    show(slider.valueAsNumber + by);
  }

  back.addEventListener("click", () => step(-1));
  next.addEventListener("click", () => step(1));
  slider.addEventListener("input", () => step(0));
  screen.closest("details")?.addEventListener("toggle", () => show(slider.valueAsNumber));
  show(last);
}

/** Opens whatever is folded around the element that the address points at. */
function revealTarget() {
  const target = document.getElementById(location.hash.slice(1));
  let folded = target?.closest("details:not([open])");
  if (!folded) return;
  for (; folded; folded = folded.closest("details:not([open])")) folded.open = true;
  target.scrollIntoView();
}

document.querySelectorAll(".playback > .screen").forEach(addStepper);
addEventListener("hashchange", revealTarget);
revealTarget();


const { status: statusAddress } = document.querySelector(".waiting").dataset;

function say(message) {
  const line = document.getElementById("waiting");
  // A screen reader speaks at every change.
  if (line.textContent !== message) line.textContent = message;
}

async function poll() {
  let pause = 5000;
  try {
    const answer = await fetch(statusAddress);
    const waiting = await answer.json();
    if (waiting === null) return location.reload();
    say(waiting.message);
    document.querySelectorAll(".steps li").forEach((step, at) => {
      step.ariaCurrent = at === waiting.step ? "step" : null;
    });
    // Those far back in a long queue ask less often.
    pause = Math.min(pause, 500 + 100 * (waiting.place ?? 0));
  } catch {
    say("The server does not answer. Still trying.");
  }
  setTimeout(poll, pause);
}

poll();

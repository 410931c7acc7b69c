// The playground. HTML comes only from the server's templates, which escape stored text.

const LONGEST_PAUSE_MS = 5000;
const [chat, scrubber, turns, facts, context, progress] = ["chat", "scrubber", "turns", "facts", "context", "progress"].map((id) => document.getElementById(id));
const { user_id: userId, prompt } = chat.elements;

// Counts the watches, so that an earlier one stops when another starts.
let watches = 0;
let firstRead = Promise.resolve();
const readStates = () => new Set([...facts.querySelectorAll("[data-state]")].map((row) => row.dataset.state));

// Shows the subject's facts. With a job, keeps at it until the job is done, and marks what has changed.
async function watchFacts(jobId = "") {
  const [mine, before] = [++watches, readStates()];
  try {
    for (let pause = 150; mine === watches; pause = Math.min(1.4 * pause, LONGEST_PAUSE_MS)) {
      const answer = await shirube.post(chat.dataset.facts, { user_id: userId.value, job_id: jobId });
      if (mine !== watches) return;
      facts.innerHTML = answer.html;
      for (const row of facts.querySelectorAll("[data-state]")) row.classList.toggle("pg-changed", Boolean(jobId) && !before.has(row.dataset.state));
      if (!answer.pending) return;
      await new Promise((resume) => setTimeout(resume, pause));
    }
  } catch (error) {
    shirube.showError(facts, error.message);
  }
}

function onSubmit(form, act) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    shirube.showError(form, "");
    try {
      await act(event.submitter.getAttribute("formaction") ?? form.action, new FormData(form));
    } catch (error) {
      shirube.showError(form, error.message);
    }
    form.ariaBusy = "false";
  });
}

onSubmit(chat, async (url, fields) => {
  progress.textContent = "Waiting for the answer…";
  await firstRead;
  const answer = await shirube.post(url, fields).finally(() => (progress.textContent = ""));
  if (userId.value !== fields.get("user_id")) return;
  context.innerHTML = answer.context;
  if (!answer.turns) return context.querySelector(".sh-code, .sh-empty").scrollIntoView({ block: "nearest" });
  turns.insertAdjacentHTML("beforeend", answer.turns);
  turns.scrollTop = turns.scrollHeight;
  if (prompt.value === fields.get("prompt")) prompt.value = "";
  watchFacts(answer.job_id);
});

onSubmit(scrubber, async (url, fields) => {
  document.getElementById("scrubbed").innerHTML = (await shirube.post(url, fields)).html;
});

userId.addEventListener("change", () => {
  watches++;
  for (const part of [turns, facts, context]) part?.replaceChildren();
  if (userId.value) firstRead = watchFacts();
});

chat.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || ![userId, prompt].includes(event.target)) return;
  event.preventDefault();
  if (event.target === userId) prompt.focus();
  else chat.querySelector("button").click();
});

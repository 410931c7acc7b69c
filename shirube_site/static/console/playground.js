// The playground. HTML comes only from the server's templates, which escape stored text.

const LONGEST_PAUSE_MS = 5000;
const TYPING_PAUSE_MS = 300;
const [chat, turns, facts, context, progress, held] = ["chat", "turns", "facts", "context", "progress", "held"].map((id) => document.getElementById(id));
const { user_id: userId, session_id: sessionId, agent, prompt } = chat.elements;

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
      if (held) held.hidden = !answer.held;
      for (const row of facts.querySelectorAll("[data-state]")) row.classList.toggle("pg-changed", Boolean(jobId) && !before.has(row.dataset.state));
      if (!answer.pending) return;
      await new Promise((resume) => setTimeout(resume, pause));
    }
  } catch (error) {
    shirube.showError(facts, error);
  }
}

// Keeping the page for Back and Reload: see playground_draft.py. The browser gets only ids and ciphertext.
let previewed = null;
let [timer, keeping] = [null, null];

function keep() {
  clearTimeout(timer);
  timer = null;
  const fields = new FormData(chat);
  if (previewed !== null) fields.set("previewed", previewed);
  const mine = shirube.post(chat.dataset.seal, fields).then(({ address, sealed }) => {
    if (keeping !== mine) return;
    sessionStorage.removeItem(location.href);
    history.replaceState(null, "", address);
    sessionStorage.setItem(location.href, sealed);
  })
    // Whatever stops this stops the next message too, which shows the error.
    .catch(() => {})
    .finally(() => keeping === mine && (keeping = null));
  return (keeping = mine);
}

async function restore() {
  const sealed = sessionStorage.getItem(location.href);
  const { draft } = sealed ? await shirube.post(chat.dataset.open, { sealed }) : {};
  if (draft) {
    userId.value ||= draft.user_id;
    prompt.value ||= draft.prompt;
    if ([...(agent?.options ?? [])].some((option) => option.value === draft.agent_name)) agent.value = draft.agent_name;
  }
  if (userId.value) firstRead = watchFacts();
  if (typeof draft?.previewed !== "string") return;
  const fields = new FormData(chat);
  fields.set("prompt", draft.previewed);
  await ask(chat.action, fields);
}

// Sends or previews a message. Resolves with nothing if that was called off, or the page has moved on since.
let conversations = 0;
async function ask(url, fields) {
  const mine = conversations;
  progress.textContent = "Waiting for the answer…";
  await firstRead;
  const answer = await shirube.send(url, fields).finally(() => (progress.textContent = ""));
  if (mine !== conversations) return null;
  if (!answer) return userId.focus();
  context.innerHTML = answer.context;
  previewed = answer.turns ? null : fields.get("prompt");
  return answer;
}

function startConversation() {
  conversations++;
  [sessionId.value, previewed] = ["", null];
  for (const part of [turns, context]) part?.replaceChildren();
  shirube.showError(chat, "");
  keep();
}

shirube.onSubmit("#chat", async (form, url, fields) => {
  const answer = await ask(url, fields);
  if (!answer) return;
  if (answer.turns) {
    sessionId.value = answer.session_id;
    turns.insertAdjacentHTML("beforeend", answer.turns);
    turns.scrollTop = turns.scrollHeight;
    if (prompt.value === fields.get("prompt")) prompt.value = "";
    watchFacts(answer.job_id);
  } else context.firstElementChild.scrollIntoView({ block: "nearest" });
  keep();
});

shirube.onSubmit("#scrubber", async (form, url, fields) => {
  document.getElementById("scrubbed").innerHTML = (await shirube.post(url, fields)).html;
});

userId.addEventListener("change", () => {
  startConversation();
  watches++;
  facts.replaceChildren();
  if (held) held.hidden = true;
  if (userId.value) firstRead = watchFacts();
});

document.getElementById("anew")?.addEventListener("click", () => {
  startConversation();
  prompt.focus();
});

chat.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(keep, TYPING_PAUSE_MS);
});

// A link waits for what was typed last to be kept.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]");
  if (!link || !(timer || keeping) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  await keep();
  location.assign(link.href);
});

chat.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || ![userId, prompt].includes(event.target)) return;
  event.preventDefault();
  if (event.target === userId) prompt.focus();
  else chat.querySelector("button").click();
});

if (turns) turns.scrollTop = turns.scrollHeight;
restore().catch((error) => shirube.showError(chat, error));

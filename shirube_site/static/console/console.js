// What every page of the console shares. Stored text is only ever written with textContent.
"use strict";

window.shirube = {
  // POST a form's data, or an object, to a console URL. Resolves with the JSON, or rejects with a message to show.
  async post(url, fields = {}) {
    const body = fields instanceof FormData ? fields : new URLSearchParams(fields);
    body.set("csrfmiddlewaretoken", document.querySelector("[name=csrfmiddlewaretoken]").value);
    return this.request(url, { method: "POST", body });
  },

  async request(url, options = {}) {
    let response;
    try {
      response = await fetch(url, { ...options, headers: { Accept: "application/json" } });
    } catch {
      throw new Error("Shirube cannot be reached. Check your connection, and try again.");
    }
    if (response.redirected) throw new Error("Your session has expired. Reload the page to log in again.");
    const answer = await response.json().catch(() => ({}));
    if (!response.ok) {
      const refused = response.status === 403 ? "Your role does not allow this, or the page is stale. Reload it." : "";
      throw new Error(answer.error || refused || `That failed (${response.status}). Reload the page, and try again.`);
    }
    return answer;
  },

  showError(container, message) {
    container.querySelector(":scope > .sh-error")?.remove();
    if (!message) return;
    const note = Object.assign(document.createElement("p"), { className: "sh-error", textContent: message });
    note.setAttribute("role", "alert");
    container.append(note);
  },
};

// <form data-action> is sent without leaving the page, so that a refusal loses nothing that was typed.
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return event.preventDefault();
  if (!("action" in form.dataset)) return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  try {
    const url = event.submitter?.getAttribute("formaction") || form.getAttribute("action");
    const next = new URL((await shirube.post(url, new FormData(form, event.submitter))).go, location);
    // With an anchor in the address, assigning the same page would only scroll.
    if (location.hash && next.pathname === location.pathname) history.replaceState(null, "", next);
    location.assign(next);
  } catch (error) {
    shirube.showError(form, error.message);
  }
  form.ariaBusy = "false";
});

document.addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll(".sh-menu[open]")) menu.open = menu.contains(event.target);
  if (event.target.closest("[data-print]")) print();
});

document.addEventListener("keydown", (event) => {
  const menu = event.key === "Escape" && document.querySelector(".sh-menu[open]");
  if (menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

// A page with work under way says <div data-refresh="SECONDS">. It is not reloaded under someone's hands.
const refresh = document.querySelector("[data-refresh]");
if (refresh) {
  setInterval(() => {
    if (!document.querySelector("details[open], [aria-busy=true], #content :focus")) location.reload();
  }, 1000 * refresh.dataset.refresh);
}

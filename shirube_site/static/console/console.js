// What every page of the console shares. Stored text is only ever written with textContent.
"use strict";

const BY_STATUS = {
  403: "Your role does not allow this, or the page is out of date. Reload it.",
  404: "That is no longer there. Reload the page to see what is.",
  413: "That is too large to send.",
  503: "The database is not available. Try again in a moment.",
};

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

// The input that a path such as "deny_terms.3" or "edge_types.0.name" means, and what the page calls it.
function findInput(container, path) {
  const parts = path.split(".");
  const index = Number(parts.find((part) => /^\d+$/.test(part)) ?? NaN);
  const named = (name) => [...(container.elements ?? [])].filter((input) => input.name === name && input.type !== "hidden");
  const inputs = [path, ...parts.reverse()].map(named).find((found) => found.length) ?? [];
  const input = inputs[index] ?? inputs[0];
  if (!input) return {};
  const group = inputs.length > 1 && ["radio", "checkbox"].includes(input.type) && input.closest("fieldset");
  const label = (group ? group.querySelector("legend") : input.labels?.[0])?.cloneNode(true);
  for (const part of label?.querySelectorAll("input, select, textarea, small, .sh-soft, [aria-hidden]") ?? []) part.remove();
  const title = label?.textContent.trim() ?? (group || input).ariaLabel;
  return { input, title: title && input.type === "textarea" && index >= 0 ? `${title}, entry ${index + 1}` : title };
}

function offerToOverwrite(form, seen) {
  const overwrite = element("button", { type: "button", className: "sh-button sh-small", textContent: "Save mine anyway" });
  overwrite.onclick = () => {
    form.elements.seen.value = seen;
    form.requestSubmit();
  };
  return [element("a", { href: location.href, target: "_blank", className: "sh-button sh-small", textContent: "See their version" }), overwrite];
}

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
      const message = answer.error ?? BY_STATUS[response.status] ?? "Something went wrong on the server. Try again.";
      throw Object.assign(new Error(message), answer);
    }
    return answer;
  },

  // `error` is what `post` rejected with, or a sentence. An empty one clears the last.
  showError(container, error) {
    container.querySelector(":scope > .sh-error")?.remove();
    for (const input of container.querySelectorAll("[aria-invalid]")) input.ariaInvalid = null;
    if (!error) return;
    const problems = Object.entries(error.fields ?? {}).map(([path, problem]) => {
      const { input, title } = findInput(container, path);
      if (input) input.ariaInvalid = "true";
      return title ? `${title.replace(/[:?.]$/, "")}: ${problem}` : problem;
    });
    const note = element("p", { className: "sh-error", role: "alert", textContent: problems.join(" ") || (error.message ?? error) });
    if (error.seen) note.append(...offerToOverwrite(container, error.seen));
    container.append(note);
    note.scrollIntoView({ block: "nearest" });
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
    shirube.showError(form, error);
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

// On a phone a table's rows become cards, in which each cell shows its column's heading.
function labelCells() {
  for (const table of document.querySelectorAll(".sh-table:has(thead)")) {
    const headings = [...table.tHead.rows[0].cells].map((cell) => (cell.querySelector(".sh-hidden") ? "" : cell.textContent.trim()));
    for (const cell of table.querySelectorAll(":scope > tbody > tr > *")) {
      cell.dataset.label = cell.colSpan > 1 ? "" : headings[cell.cellIndex];
      cell.toggleAttribute("data-empty", !cell.textContent.trim() && !cell.querySelector("input, i"));
    }
  }
}
labelCells();
new MutationObserver(labelCells).observe(document.body, { childList: true, subtree: true });

// A page with work under way says <div data-refresh="SECONDS">. It is not reloaded under someone's hands.
const refresh = document.querySelector("[data-refresh]");
if (refresh) {
  setInterval(() => {
    if (!document.querySelector("details[open], dialog[open], [aria-busy=true], .sh-error, #content :focus")) location.reload();
  }, 1000 * refresh.dataset.refresh);
}

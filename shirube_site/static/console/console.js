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

  // Like `post`, but puts the server's questions to the user. Resolves with null if they say no.
  async send(url, fields) {
    const answer = await this.post(url, fields);
    if (!answer.again_with) return answer;
    if (answer.question && !confirm(answer.question)) return null;
    for (const [name, value] of Object.entries(answer.again_with)) fields.set(name, value);
    return this.send(url, fields);
  },

  // Calls `act(form, url, fields)` in place of sending a form that matches. The form shows whatever that throws.
  onSubmit(selector, act) {
    document.addEventListener("submit", async (event) => {
      const { target: form, submitter } = event;
      if (!form.matches(selector)) return;
      event.preventDefault();
      if (form.ariaBusy === "true") return;
      form.ariaBusy = "true";
      this.showError(form, "");
      try {
        const upload = form.querySelector("[data-max-bytes]");
        if (upload?.files[0].size > Number(upload?.dataset.maxBytes)) throw new Error(upload.dataset.tooLarge);
        await act(form, submitter?.getAttribute("formaction") ?? form.getAttribute("action"), new FormData(form, submitter));
      } catch (error) {
        this.showError(form, error);
      }
      form.ariaBusy = "false";
    });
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
shirube.onSubmit("[data-action]", async (form, url, fields) => {
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  const answer = await shirube.send(url, fields);
  if (!answer) return;
  const next = new URL(answer.go, location);
  // With an anchor in the address, assigning the same page would only scroll.
  if (location.hash && next.pathname === location.pathname) history.replaceState(null, "", next);
  // A reload keeps the reader's place in a long list.
  if ("stay" in form.dataset) location.reload();
  else location.assign(next);
});

// A form that answers with a file is sent by the browser itself.
document.addEventListener("submit", (event) => {
  if (event.target.matches("[data-confirm]:not([data-action])") && !confirm(event.target.dataset.confirm)) event.preventDefault();
});

// Unfold takes every file input for its own widget, and fails when it finds no text box to put the name in.
document.addEventListener("change", (event) => event.target.type === "file" && event.stopPropagation(), { capture: true });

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

// Unfold's frame has no landmark for the page's own content.
document.getElementById("content").role = "main";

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

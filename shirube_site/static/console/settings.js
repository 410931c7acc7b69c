// The settings pages: dialogs, a secret that is shown once, and rows that come and go.
"use strict";

document.addEventListener("click", async (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  const { dataset } = button;
  if (dataset.open) document.getElementById(dataset.open).showModal();
  if ("close" in dataset) button.closest("dialog").close();
  if ("copy" in dataset) await copySecret(button.closest("[data-revealed]"));
  if (dataset.addRow) {
    const template = document.getElementById(dataset.addRow);
    template.before(template.content.cloneNode(true));
    template.previousElementSibling.querySelector("input").focus();
  }
  if ("removeRow" in dataset) {
    button.form.querySelector("[data-add-row]").focus();
    button.closest("fieldset").remove();
  }
});

async function copySecret(panel) {
  const secret = panel.querySelector("[data-secret]");
  const status = panel.querySelector("[role=status]");
  getSelection().selectAllChildren(secret);
  try {
    await navigator.clipboard.writeText(secret.textContent);
    status.textContent = "Copied.";
  } catch {
    // There is no clipboard on a page that came over plain HTTP.
    status.textContent = "It is selected: press Ctrl+C or ⌘C.";
  }
}

// The secret lives only in its dialog, until that closes.
function reveal(form, text) {
  const dialog = form.closest("dialog");
  const panel = dialog.querySelector("[data-revealed]");
  const secret = panel.querySelector("[data-secret]");
  secret.textContent = text;
  form.hidden = true;
  panel.hidden = false;
  // It may have been closed while the answer was on its way.
  if (!dialog.open) dialog.showModal();
  panel.querySelector("[data-copy]").focus();
  addEventListener("pagehide", () => secret.replaceChildren());
  dialog.addEventListener("close", () => location.reload());
}

// <form data-reveal> answers with a secret.
shirube.onSubmit("[data-reveal]", async (form, url, fields) => {
  const answer = await shirube.send(url, fields);
  if (answer) reveal(form, answer.secret ?? location.origin + answer.path);
});

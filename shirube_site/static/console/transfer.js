// The upload stays on the page, so that the file of a dry run is still chosen for the import that follows.
const form = document.querySelector("#import");
const report = document.querySelector("#report");

// Unfold takes every file input for its own widget, and fails when it finds no text box to put the name in.
form?.addEventListener("change", (event) => event.stopPropagation(), { capture: true });

form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  report.replaceChildren();
  const input = form.elements.file;
  if (input.files[0].size > Number(input.dataset.maxBytes)) {
    return shirube.showError(form, "This file is over 4 MiB. Split it, or run the command that is shown under “File”.");
  }
  shirube.showError(form, "");
  form.ariaBusy = "true";
  try {
    // The server's template has escaped it, and it holds nothing from the file.
    report.innerHTML = (await shirube.post(form.action, new FormData(form, event.submitter))).html;
  } catch (error) {
    shirube.showError(form, error);
  }
  form.ariaBusy = "false";
});

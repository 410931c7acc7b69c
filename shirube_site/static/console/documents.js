// Uploading a document. The server answers with a question if that would replace one.
const form = document.querySelector("#upload");

// Unfold takes every file input for its own widget, and fails when it finds no text box to put the name in.
form.addEventListener("change", (event) => event.stopPropagation(), { capture: true });

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  const input = form.elements.file;
  const tooLarge = input.files[0].size > Number(input.dataset.maxBytes);
  shirube.showError(form, tooLarge ? input.dataset.tooLarge : "");
  if (tooLarge) return;
  form.ariaBusy = "true";
  try {
    const fields = new FormData(form);
    let answer = await shirube.post(form.action, fields);
    while (answer.question && confirm(answer.question)) {
      fields.set("replacing", answer.replacing);
      answer = await shirube.post(form.action, fields);
    }
    if (answer.go) location.assign(answer.go);
  } catch (error) {
    shirube.showError(form, error);
  }
  form.ariaBusy = "false";
});

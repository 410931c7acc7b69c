// A provider's form asks the provider itself which models it has: on request, and on entering the empty model field.
"use strict";

async function suggestModels(form) {
  const input = form.elements.chat_model;
  const status = form.querySelector("[role=status]");
  const before = input.value;
  status.textContent = "Asking the provider…";
  try {
    const answer = await shirube.post(form.querySelector("[data-models]").dataset.models, new FormData(form));
    const [best, ...others] = answer.models;
    shirube.showError(form, "");
    input.list.replaceChildren(...answer.models.map((name) => new Option(name)));
    // Not over what was typed in the meantime.
    if (best && input.value === before) {
      input.value = best;
      if (document.activeElement === input) input.select();
    }
    const more = others.length ? ` Clear the field to choose among all ${answer.models.length}.` : "";
    status.textContent = best ? `Suggested: ${best}.${more}` : (answer.problem ?? "It lists no chat model. Type the name of one.");
  } catch (error) {
    status.textContent = "";
    shirube.showError(form, error);
  }
}

for (const button of document.querySelectorAll("[data-models]")) {
  const { form } = button;
  const input = form.elements.chat_model;
  button.addEventListener("click", () => suggestModels(form));
  input.addEventListener("focus", () => {
    if (!input.value && !input.list.options.length && form.elements.base_url.checkValidity()) suggestModels(form);
  });
}

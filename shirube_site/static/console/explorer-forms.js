// The form that adds or corrects a fact. Each list offers only what suits the choices above it.

function offer(input, wanted) {
  input.closest("label").hidden = input.disabled = !wanted;
  return wanted;
}

// `changed` is the input that has just been changed, if any.
export function fitChoices(form, changed) {
  const { "from.type": source, "from.name": sourceName, type: relation, "to.name": name, "to.type": target, detail } = form.elements;
  const own = source.selectedOptions[0].dataset.type;
  offer(sourceName, !own);
  for (const option of relation.querySelectorAll("[data-sources]")) {
    option.hidden = option.disabled = !option.dataset.sources.split(" ").includes(own ?? source.value);
  }
  if (relation.selectedOptions[0].disabled) relation.value = "";
  const chosen = relation.selectedOptions[0].dataset;
  // A name that the graph knows keeps its type if it can, or there would be two nodes of that name.
  const known = [...form.querySelector("datalist").options].find((option) => option.value === name.value);
  const types = chosen.targets?.split(" ") ?? [];
  const kept = [changed === name && known?.label, (name.value || changed !== relation) && target.value].find((type) => types.includes(type));
  if (offer(target, types.length)) target.replaceChildren(...types.map((type) => new Option(type, type, false, type === kept)));
  if (changed === relation) detail.value = "";
  offer(detail, chosen.detail);
  form.querySelector("span[data-detail]").textContent = chosen.detail || "Detail";
}

export function suggestNames(form, nodes) {
  form.querySelector("datalist").replaceChildren(...nodes.map((node) => new Option(node.type, node.name)));
}

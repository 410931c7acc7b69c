// The graph explorer's controls. The server filters, counts and searches, so they cover what is not drawn too.
// HTML comes only from the server's templates, which escape stored text.
import { createDrawing } from "./explorer-drawing.js";
import { fitChoices, suggestNames } from "./explorer-forms.js";

const DAY = 86_400_000;
const byId = (id) => document.getElementById(id);
const [root, filters, panel, side] = ["explorer", "filters", "panel", "side"].map(byId);
const limits = JSON.parse(byId("limits").textContent);
const today = filters.elements.day.max;
const state = { view: "drawing", limit: limits.first, expanded: [], page: 1, chosen: null, panel: root.dataset.opening || null };

// Labels are measured once, so their font must be there first.
await document.fonts.ready;
const drawing = createDrawing(byId("drawing"), byId("legend"), { onSelect: visit, onExpand: expand });

// Posts to a URL. Resolves with null if a later call has overtaken this one, and with nothing if it fails, which `place` then shows.
function createReader(place) {
  let latest = 0;
  return async (url, fields) => {
    const mine = ++latest;
    const answer = await (url && shirube.post(url, fields).catch((error) => ({ error })));
    if (mine !== latest) return null;
    shirube.showError(place, answer?.error);
    return answer && !answer.error ? answer : undefined;
  };
}
const [readView, readPanel, readMatches] = [byId("status"), side, side].map(createReader);

function debounce(act) {
  let timer;
  return (...values) => {
    clearTimeout(timer);
    timer = setTimeout(act, 150, ...values);
  };
}

// Only what differs from the defaults.
function readFilters() {
  const { day, history, least_confidence: least } = filters.elements;
  const fields = new FormData();
  if (day.value && day.value < today) fields.set("day", day.value);
  if (history.checked) fields.set("history", "true");
  if (least.valueAsNumber) fields.set("least_confidence", least.value);
  for (const box of root.querySelectorAll("[data-hides]:not(:checked)")) fields.append(box.dataset.hides, box.value);
  return fields;
}

function writeFilters(fields) {
  const { day, days, history, least_confidence: least } = filters.elements;
  day.value = fields.get("day") ?? today;
  days.value = (day.valueAsNumber - Date.parse(today)) / DAY;
  history.checked = fields.has("history");
  least.value = fields.get("least_confidence") ?? 0;
  for (const box of root.querySelectorAll("[data-hides]")) box.checked = !fields.getAll(box.dataset.hides).includes(box.value);
}

// The browser's history holds all that the page shows, so that Back and Reload bring it back. Nothing typed is in it.
function remember() {
  history.replaceState({ ...state, filters: String(new URLSearchParams(readFilters())) }, "");
}

// Call it before a change that Back should undo.
function step() {
  history.pushState(history.state, "");
}

async function restore() {
  if (history.state) {
    const { filters: fields, ...shown } = history.state;
    Object.assign(state, shown);
    writeFilters(new URLSearchParams(fields));
  }
  await Promise.all([load(), open(state.panel)]);
}

function advise({ shown, matching, total }, day) {
  const when = day ? `As it was on ${day}. ` : "";
  if (!total) return day ? `No fact held on ${day}. Choose a later date.` : "No fact holds now. Facts appear as people say things about themselves, or as staff add them.";
  if (!matching) return `${when}The filters hide every fact.`;
  const hidden = matching < total ? `The filters hide ${(total - matching).toLocaleString("en")}. ` : "";
  return when + hidden + (shown < matching && state.view === "drawing" ? "Search or expand a node for others." : "");
}

async function load() {
  const fields = readFilters();
  const isDrawing = state.view === "drawing";
  remember();
  for (const button of root.querySelectorAll("[data-view]")) button.ariaPressed = String(button.dataset.view === state.view);
  byId("stage").hidden = !isDrawing;
  byId("table").hidden = isDrawing;
  byId("least").value = `≥ ${Math.round(100 * filters.elements.least_confidence.value)}%`;
  byId("reset").hidden = ![...fields].length && !state.expanded.length && state.limit === limits.first;
  fields.set("limit", state.limit);
  fields.set("page", state.page);
  for (const id of state.expanded) fields.append("expanded", id);
  byId("count").ariaBusy = "true";
  const answer = await readView(root.dataset[state.view], fields);
  byId("count").ariaBusy = "false";
  if (!answer) return;
  if (isDrawing) drawing.draw(answer);
  else byId("table").innerHTML = answer.html;
  const shown = answer.shown ?? answer.edges.length;
  byId("count").textContent = `${shown} of ${answer.total.toLocaleString("en")} ${answer.total === 1 ? "fact" : "facts"} shown`;
  byId("advice").textContent = advise({ ...answer, shown }, fields.get("day"));
  byId("more").hidden = !isDrawing || shown >= answer.matching || state.limit >= limits.most;
  markChosen();
}

function markChosen() {
  drawing.choose(state.chosen);
  for (const row of root.querySelectorAll("tr[data-id]")) row.ariaCurrent = String(row.dataset.id === state.chosen);
  const button = panel.querySelector("[data-expand]");
  if (button) button.hidden = state.view !== "drawing" || (drawing.has(state.chosen) && !drawing.countUndrawn(state.chosen));
}

// Opens a panel. With no URL, closes it. So does a failure, or the last panel would pass for the one that was asked for.
async function open(url, outcome = "") {
  state.panel = url;
  remember();
  const answer = await readPanel(url, readFilters());
  if (answer === null) return;
  state.chosen = answer?.id;
  panel.innerHTML = answer?.html ?? "";
  for (const form of panel.querySelectorAll("[data-fact]")) fitChoices(form);
  byId("hint").hidden = Boolean(url || outcome);
  Object.assign(byId("outcome"), { textContent: outcome, hidden: !outcome });
  side.scrollTop = 0;
  markChosen();
}

function visit(url) {
  if (url !== state.panel) step();
  return open(url);
}

async function expand(id) {
  if (!drawing.has(id) || drawing.countUndrawn(id)) {
    state.expanded = [...state.expanded, id].slice(-limits.expansions);
    await load();
  }
  drawing.focus(id);
}

// Escape, or closing the panel, leads back to the control that opened it.
let opener = null;
async function pick(control) {
  const found = control.closest("#matches") && control.dataset.id;
  if (!side.contains(control)) opener = found ? byId("search") : (control.querySelector(".gx-relation") ?? control);
  byId("matches").replaceChildren();
  await visit(control.dataset.panel);
  side.focus({ preventScroll: true });
  if (found && state.view === "drawing") await expand(found);
  else side.scrollIntoView({ block: "nearest" });
}

function close() {
  visit(null);
  opener?.focus();
}

function create(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const find = debounce(async (input) => {
  const list = byId(input.dataset.finds);
  const merging = list?.matches("form");
  const answer = await readMatches(input.value.trim() && root.dataset.search, { q: input.value });
  if (!answer) return input.value.trim() || list?.replaceChildren();
  const buttons = answer.nodes.filter((node) => !merging || node.id !== state.chosen).map((node) => {
    const shape = create("i", { className: "gx-shape" });
    shape.dataset.type = node.type;
    const button = create("button", {}, shape, node.name, create("small", { className: "sh-soft" }, node.type));
    if (merging) Object.assign(button, { name: "into", value: node.id });
    else Object.assign(button.dataset, { id: node.id, panel: node.panel });
    return button;
  });
  const note = answer.more ? "There are more. Type more of the name." : buttons.length ? "" : "No node has that in its name.";
  list?.replaceChildren(...buttons, ...(note && [create("p", { className: "sh-soft sh-small" }, note)]));
});

const suggest = debounce(async (input) => {
  const answer = await readMatches(input.value.trim() && root.dataset.search, { q: input.value });
  if (!answer || !input.isConnected) return;
  suggestNames(input.form, answer.nodes);
  fitChoices(input.form, input);
});

async function applyFilters() {
  state.page = 1;
  // A node's or a fact's panel shows it as of the same date.
  await Promise.all([load(), state.chosen && open(state.panel)]);
}
const applyFiltersSoon = debounce(applyFilters);

root.addEventListener("input", ({ target }) => {
  if (target.dataset.finds) return find(target);
  if (target.list) suggest(target);
  if (target.form?.matches("[data-fact]") && target.name !== "to.type") fitChoices(target.form, target);
  if (target.form !== filters) return;
  const { day, days } = filters.elements;
  if (target === days) day.valueAsNumber = Date.parse(today) + DAY * days.value;
  if (target === day) days.value = day.value ? (day.valueAsNumber - Date.parse(today)) / DAY : 0;
  days.ariaValueText = day.value;
  applyFiltersSoon();
});

filters.addEventListener("reset", () => {
  Object.assign(state, { limit: limits.first, expanded: [] });
  drawing.forgetPlaces();
  applyFiltersSoon();
});

root.addEventListener("click", async ({ target }) => {
  if (!target.closest(".gx-search")) byId("matches").replaceChildren();
  const control = target.closest("[data-panel], button");
  if (!control) return;
  const { view, zoom, page } = control.dataset;
  if (control.dataset.panel || control.matches("tr button")) return pick(control.closest("[data-panel]"));
  if ("close" in control.dataset) return close();
  if ("expand" in control.dataset) return expand(state.chosen);
  if (zoom) return drawing.zoom(zoom);
  if ("today" in control.dataset) {
    filters.elements.day.value = today;
    filters.elements.days.value = 0;
    return applyFilters().then(() => side.focus({ preventScroll: true }));
  }
  if (page || (view && view !== state.view)) step();
  if (view) state.view = view;
  else if (page) state.page = page;
  else if (control.id === "more") state.limit = Math.min(2 * state.limit, limits.most);
  else return;
  await load();
  if (page) byId("table").querySelector("button")?.focus();
});

root.addEventListener("keydown", (event) => {
  const matches = [...byId("matches").querySelectorAll("button")];
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") return side.contains(event.target) ? close() : byId("matches").replaceChildren();
  if (event.key === "Enter" && event.target.id === "search") return matches[0]?.click();
  if (move && event.target.closest(".gx-search")) {
    event.preventDefault();
    (matches[matches.indexOf(event.target) + move] ?? byId("search")).focus();
  }
});

// The server tries each change first, and words a confirmation from what it would do.
shirube.onSubmit("[data-edit]", async (form, url, fields) => {
  fields.set("preview", "true");
  const answer = await shirube.send(url, fields);
  if (answer) await Promise.all([load(), open(answer.panel ?? null, answer.message).then(() => side.focus({ preventScroll: true }))]);
});

filters.addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", restore);
filters.elements.history.checked = "wanted" in filters.elements.history.dataset;
await restore();
if (state.panel) side.focus({ preventScroll: true });

// The canvas. Shapes and colours come from explorer.css, so that the legend and the drawing cannot disagree.
import { arrange } from "./explorer-layout.js";

const LONGEST_LABEL = 36;
const LARGEST_FIT = 1.15;

function readStyle(container, legend) {
  const read = (element, name) => getComputedStyle(element).getPropertyValue(name).trim();
  const [paper, ink, soft, line, accent] = ["paper", "ink", "soft", "line", "accent"].map((name) => read(container, `--gx-${name}`));
  const shapes = new Map([...legend.querySelectorAll(".gx-shape")].map((shape) => [shape.dataset.type, shape]));
  const look = (name) => (node) => read(shapes.get(node.data("type")) ?? container, name);
  const text = {
    label: "data(label)", "font-family": read(container, "font-family"), "min-zoomed-font-size": 5,
    "text-background-color": paper, "text-background-opacity": 1, "text-background-padding": 2, "text-background-shape": "round-rectangle",
  };
  return Object.entries({
    node: {
      ...text, shape: look("--gx-shape"), "background-color": look("--gx-colour"), width: 30, height: 30, color: ink,
      "font-size": 15, "font-weight": 500, "text-valign": "bottom", "text-margin-y": 5, "text-wrap": "wrap", "text-max-width": 112, "text-events": "yes",
    },
    "node[?is_user]": { width: 44, height: 44, "font-weight": 700, "font-size": 17 },
    "node.above": { "text-valign": "top", "text-margin-y": -5 },
    edge: {
      ...text, width: 1.5, "curve-style": "bezier", "line-color": line, "target-arrow-color": line, "target-arrow-shape": "triangle",
      color: soft, "font-size": 11.5, "text-rotation": "autorotate", "text-events": "yes",
    },
    "edge[?pinned]": { width: 4 },
    "edge[?ended]": { "line-style": "dashed" },
    "node.chosen": { "outline-width": 3, "outline-color": accent, "outline-offset": 3 },
    "edge.chosen, edge.hovered": { "line-color": accent, "target-arrow-color": accent, color: accent, "z-index": 2 },
    "edge.chosen": { "font-weight": 700, "underlay-color": accent, "underlay-opacity": 0.18, "underlay-padding": 7 },
  }).map(([selector, style]) => ({ selector, style }));
}

function labelNode({ name, undrawn }) {
  const letters = [...name];
  const label = letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : name;
  return undrawn ? `${label}\n+${undrawn.toLocaleString("en")}` : label;
}

export function createDrawing(container, legend, { onSelect, onExpand }) {
  const cy = cytoscape({
    container, style: readStyle(container, legend), minZoom: 0.05, maxZoom: 2.5, autounselectify: true, boxSelectionEnabled: false,
  });
  // Where each node was last put. While no new one comes, nothing moves, so that two dates can be compared.
  let places = new Map();
  let chosen = null;

  function fit(elements = cy.elements()) {
    cy.resize().fit(elements, 20);
    if (cy.zoom() > LARGEST_FIT) cy.zoom(LARGEST_FIT).center(elements);
  }

  function layOut(edges) {
    const boxes = new Map(cy.nodes().map((node) => [node.id(), node.position({ x: 0, y: 0 }).boundingBox()]));
    const nodes = [...boxes].map(([id, box]) => ({ id, is_user: cy.$id(id).data("is_user"), width: box.w, height: box.h }));
    const links = edges.map((edge) => ({ ...edge, order: `${edge.type} ${cy.$id(edge.to).data("name")}` }));
    places = arrange(nodes, links, container.clientWidth / container.clientHeight);
    // A label goes above its node if the edges leave more room there than below.
    for (const [id, place] of places) {
      const others = cy.$id(id).neighborhood("node").map((other) => places.get(other.id()));
      const slopes = others.map(({ x, y }) => Math.atan2(y - place.y, Math.abs(x - place.x)));
      place.above = Math.max(0, ...slopes) + Math.min(0, ...slopes) > 0.15;
    }
    for (const [id, place] of places) place.y += ((place.above ? 1 : -1) * (boxes.get(id).y1 + boxes.get(id).y2)) / 2;
  }

  function choose(id) {
    chosen = id;
    cy.elements().removeClass("chosen");
    if (id) cy.$id(id).addClass("chosen");
  }

  cy.on("tap", ({ target }) => onSelect(target === cy ? null : target.data("panel")));
  cy.on("dbltap", "node", ({ target }) => onExpand(target.id()));
  cy.on("dragfree", "node", ({ target }) => Object.assign(places.get(target.id()) ?? {}, target.position()));
  cy.on("mouseover mouseout", "node, edge", ({ target, type }) => {
    target.toggleClass("hovered", type === "mouseover");
    container.style.cursor = type === "mouseover" ? "pointer" : "";
  });
  new MutationObserver(() => cy.style(readStyle(container, legend))).observe(document.documentElement, { attributeFilter: ["class"] });
  new ResizeObserver(() => container.clientWidth && fit()).observe(container);

  return {
    choose,
    has: (id) => cy.$id(id).nonempty(),
    countUndrawn: (id) => cy.$id(id).data("undrawn") ?? 0,
    forgetPlaces: () => places.clear(),
    focus: (id) => cy.$id(id).nonempty() && fit(cy.$id(id).closedNeighborhood()),
    zoom(by) {
      if (by === "fit") return fit();
      cy.zoom({ level: cy.zoom() * by, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });
    },
    draw({ nodes, edges }) {
      cy.elements().remove();
      cy.add([
        ...nodes.map((node) => ({ group: "nodes", data: { ...node, label: labelNode(node) } })),
        ...edges.map((edge) => ({ group: "edges", data: { ...edge, source: edge.from, target: edge.to, label: edge.words } })),
      ]);
      const moved = nodes.some((node) => !places.has(node.id));
      if (moved) layOut(edges);
      cy.batch(() => {
        for (const node of cy.nodes()) {
          const { x, y, above } = places.get(node.id());
          node.position({ x, y }).toggleClass("above", above);
        }
      });
      if (moved) fit();
      choose(chosen);
    },
  };
}

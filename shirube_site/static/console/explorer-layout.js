// Places nodes so that their labels do not overlap. What is known of someone is nearly a tree, so each connected part is
// drawn as one, around its centre. Unlike a force layout, this gives the same picture every time.

const STEP = 165;
const GAP = 6;
// The room along a ring that a leaf should have, as far as a step of LONGEST_STEP gives it.
const LEAF_ARC = 64;
const LONGEST_STEP = 340;
// A part up to this size is tried in several poses.
const MOST_POSED = 80;

// `nodes` have an id, a width and a height, label included. Returns the middle of each, by id.
export function arrange(nodes, edges, aspect) {
  const spots = new Map(nodes.map((node) => [node.id, { ...node, links: [] }]));
  for (const edge of edges.toSorted((a, b) => a.order.localeCompare(b.order))) {
    spots.get(edge.from).links.push(spots.get(edge.to));
    spots.get(edge.to).links.push(spots.get(edge.from));
  }
  const parts = [];
  for (const root of [...spots.values()].sort((a, b) => b.links.length - a.links.length || b.is_user - a.is_user)) {
    if (!root.children) parts.push(pose(growTree(root), aspect));
  }
  pack(parts, aspect);
  return new Map([...spots].map(([id, { x, y }]) => [id, { x, y }]));
}

// Breadth first. Siblings that are linked to each other come side by side.
function growTree(root) {
  root.children = [];
  const tree = [root];
  for (const parent of tree) {
    const siblings = new Set(parent.links);
    const adopt = (child) => {
      if (child.children || !siblings.has(child)) return;
      Object.assign(child, { parent, children: [] });
      parent.children.push(child);
      tree.push(child);
      child.links.forEach(adopt);
    };
    parent.links.forEach(adopt);
  }
  return tree;
}

const total = (spots) => spots.reduce((sum, spot) => sum + spot.weight, 0);
const overlap = (a, b) =>
  2 * Math.abs(a.x - b.x) < a.width + b.width + 2 * GAP && 2 * Math.abs(a.y - b.y) < a.height + b.height + 2 * GAP;
// An edge needs some length for its own label.
const isCramped = (a, b) => a.links.includes(b) && Math.hypot(a.x - b.x, a.y - b.y) < STEP;

function measure(spots) {
  const left = Math.min(...spots.map((spot) => spot.x - spot.width / 2));
  const top = Math.min(...spots.map((spot) => spot.y - spot.height / 2));
  const width = Math.max(...spots.map((spot) => spot.x + spot.width / 2)) - left + 30;
  const height = Math.max(...spots.map((spot) => spot.y + spot.height / 2)) - top + 20;
  return { spots, left, top, width, height };
}

// Turned and stretched so that it can be drawn largest in the frame.
function pose(tree, aspect) {
  if (tree.length > MOST_POSED) return spread(tree, 0, 1.3);
  const turns = Array.from({ length: 16 }, (_, index) => (index * Math.PI) / 8);
  const poses = [1.15, 1.35].flatMap((stretch) => turns.map((turn) => {
    const { width, height } = measure(spread(tree, turn, stretch));
    return { turn, stretch, size: Math.round(Math.max(width / aspect, height)) };
  }));
  const [best] = poses.sort((a, b) => a.size - b.size);
  return tree.length > 2 ? spread(tree, best.turn, best.stretch) : spread(tree, 0, 1.35);
}

// Each branch gets a wedge by its size. A node starts a step out from its parent, and moves on until it has room.
function spread(tree, turn, stretch) {
  for (const spot of tree.toReversed()) spot.weight = Math.max(1, 0.7 * total(spot.children));
  const [root] = tree;
  Object.assign(root, { x: 0, y: 0, radius: 0, start: turn - Math.PI, wedge: 2 * Math.PI });
  const taken = [root];
  for (const parent of tree) {
    const wedge = parent === root ? parent.wedge : Math.min(parent.wedge, 0.4 * total(parent.children), 2.4);
    let start = parent.start + (parent.wedge - wedge) / 2;
    const roomy = (LEAF_ARC * total(parent.children)) / wedge - parent.radius;
    const step = Math.min(Math.max(roomy, STEP), LONGEST_STEP);
    for (const child of parent.children) {
      Object.assign(child, { start, wedge: (wedge * child.weight) / total(parent.children) });
      start += child.wedge;
      const angle = child.start + child.wedge / 2;
      child.radius = parent.radius + step;
      do {
        child.radius += GAP;
        child.x = stretch * child.radius * Math.cos(angle);
        child.y = child.radius * Math.sin(angle);
      } while (taken.some((other) => overlap(child, other) || isCramped(child, other)));
      taken.push(child);
    }
  }
  return tree;
}

// In rows, about as wide as the frame's shape allows.
function pack(parts, aspect) {
  const boxes = parts.map(measure);
  const rowWidth = 1.15 * Math.sqrt(aspect * boxes.reduce((area, box) => area + box.width * box.height, 0));
  let [x, y, rowHeight] = [0, 0, 0];
  for (const box of boxes.sort((a, b) => b.height - a.height)) {
    if (x && x + box.width > rowWidth) [x, y, rowHeight] = [0, y + rowHeight, 0];
    for (const spot of box.spots) Object.assign(spot, { x: spot.x - box.left + x, y: spot.y - box.top + y });
    x += box.width;
    rowHeight = Math.max(rowHeight, box.height);
  }
}

// The editor's arrows. A box has a middle (x, y), a width and a height.

// One link for the agents who have the same arrows between two worlds.
function linksOf(agents) {
  const links = new Map();
  for (const agent of agents) {
    const present = new Set(agent.arrows.map((arrow) => JSON.stringify(arrow)));
    for (const [from, to] of agent.arrows) {
      const both = from !== to && present.has(JSON.stringify([to, from])), id = JSON.stringify([from, to, both]);
      if (both && from > to) continue;
      if (!links.has(id)) links.set(id, { id, from, to, both, agents: [] });
      links.get(id).agents.push(agent);
    }
  }
  return [...links.values()];
}

const isInside = (box, { x, y }, margin = 0) => Math.abs(x - box.x) < box.width / 2 + margin && Math.abs(y - box.y) < box.height / 2 + margin;
const ahead = ({ x, y }, angle, distance) => ({ x: x + distance * Math.cos(angle), y: y + distance * Math.sin(angle) });
const bearing = (from, to) => Math.atan2(to.y - from.y, to.x - from.x);
const coordinates = (...points) => points.map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ");

function rim(box, angle) {
  return ahead(box, angle, Math.min(Math.abs((box.width / 2 + 3) / Math.cos(angle)), Math.abs((box.height / 2 + 3) / Math.sin(angle))));
}

function along([a, b, c], share) {
  const mix = (axis) => (1 - share) ** 2 * a[axis] + 2 * share * (1 - share) * b[axis] + share ** 2 * c[axis];
  return { x: mix("x"), y: mix("y") };
}

// It bends around other boxes, since a line through a world would look like two arrows. Each `lane` bends differently.
function route(from, to, lane, boxes) {
  const middle = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 }, across = bearing(from, to) + Math.PI / 2;
  const others = boxes.filter((box) => box !== from && box !== to);
  const curves = [0, 40, -40, 70, -70, 100, -100, 140, -140].map((detour) => {
    const bend = ahead(middle, across, 30 * lane + detour);
    return [rim(from, bearing(from, bend)), bend, rim(to, bearing(to, bend))];
  });
  const isClear = (curve) => Array.from({ length: 23 }, (_, step) => along(curve, (step + 1) / 24)).every((point) => !others.some((box) => isInside(box, point, 5)));
  const [start, bend, end] = curves.find(isClear) ?? curves[0];
  // Lines that cross often do so at their middles.
  return { path: `M${coordinates(start)} Q${coordinates(bend, end)}`, tail: [bend, start], head: [bend, end], label: along([start, bend, end], 0.34) };
}

// On the side that is furthest from the box's other arrows.
function loop(box, neighbours) {
  const room = (angle) => Math.min(1, ...neighbours.map((other) => 1 - Math.cos(angle - bearing(box, other))));
  const angle = [-2, 2, 4, 0, -1, -3, 1, 3].map((eighths) => eighths * Math.PI / 4).reduce((best, each) => (room(each) > room(best) + 0.01 ? each : best));
  const base = rim(box, angle), [start, end] = [-1, 1].map((side) => ahead(base, angle + side * Math.PI / 2, 6));
  const [out, back] = [ahead(start, angle - 0.5, 28), ahead(end, angle + 0.5, 28)];
  return { path: `M${coordinates(start)} C${coordinates(out, back, end)}`, head: [back, end], label: ahead(base, angle, 27), side: Math.cos(angle) };
}

function arrowhead([before, tip]) {
  const back = bearing(tip, before);
  return shape("polygon", { points: coordinates(tip, ahead(tip, back - 0.38, 8), ahead(tip, back + 0.38, 8)) });
}

function linkShapes(link, links, boxes) {
  const named = (name) => boxes.find((box) => box.name === name), ends = [link.from, link.to];
  const touching = links.filter(({ from, to }) => from !== to && (from === link.from || to === link.from));
  const beside = touching.filter(({ from, to }) => ends.includes(from) && ends.includes(to));
  const lane = (beside.indexOf(link) - (beside.length - 1) / 2) * (link.from < link.to ? 1 : -1);
  const { path, head, tail, label, side = 0 } = link.from === link.to
    ? loop(named(link.from), touching.map(({ from, to }) => named(from === link.from ? to : from)))
    : route(named(link.from), named(link.to), lane, boxes);
  const anchor = Math.abs(side) < 0.1 ? "middle" : side > 0 ? "start" : "end";
  return [
    shape("path", { class: "reach", d: path }), shape("path", { d: path }), arrowhead(head), link.both && arrowhead(tail),
    shape("text", { x: label.x - 5 * side, y: label.y + 4, "text-anchor": anchor },
      link.agents.map(({ name, colour }, place) => shape("tspan", { fill: colour }, place ? `,${name}` : name))),
  ];
}

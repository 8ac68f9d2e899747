const POINTS_PER_CM = 72 / 2.54;
const inCentimetres = ({ x, y }) => [x, -y].map((points) => Math.round(2 * points / POINTS_PER_CM) / 2);  // half ones, to line up
const inPoints = ([x, y]) => ({ x: x * POINTS_PER_CM, y: -y * POINTS_PER_CM });

// The editor's picture, drawn here so that dragging is live. It reports what is done to it to `on`.
function canvas(on) {
  const view = viewport("canvas", "the model being edited", grab), ruler = document.createElement("canvas").getContext("2d");
  const held = new Map();  // where worlds were dragged to, until the server has agreed
  let scene, boxes = [], stretched = null;

  function boxOf(world) {
    ruler.font = "bold 11px Helvetica, Arial, sans-serif";
    const width = Math.max(...[`${world.name} ✓`, ...world.lines].map((line) => ruler.measureText(line).width)) + 12;
    return { ...world, ...(held.get(world.name) ?? inPoints(world.position)), width, height: 13 * world.lines.length + 25 };
  }

  function worldShape(box) {
    const { name, width, height } = box, shaded = scene.where?.includes(name), { onkeydown, ...role } = pressable(() => on.pick(name));
    const frame = (margin, kind) => shape("rect", { class: kind, x: -width / 2 - margin, y: -height / 2 - margin, width: width + 2 * margin, height: height + 2 * margin, rx: 7 + margin });
    function keys(event) {
      const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if (!step || event.altKey) return onkeydown(event);
      event.preventDefault();
      settle(name, { x: box.x + step[0] * POINTS_PER_CM / 2, y: box.y + step[1] * POINTS_PER_CM / 2 });
    }
    const classes = ["sketched", shaded && "shaded", scene.chosen.world === name && "chosen"].filter(Boolean).join(" ");
    const label = [`world ${name}`, box.actual && "actual", ...box.lines, shaded && "the formula holds"].filter(Boolean).join(", ");
    return shape("g", { class: classes, transform: `translate(${coordinates(box)})`, "data-world": name, "aria-label": label, ...role, onkeydown: keys, onclick: () => on.pick(name) },
      frame(3, "halo"), frame(0, "face"), frame(-2.5, box.actual ? "inner" : "unseen"),
      [shaded ? `${name} ✓` : name, ...box.lines].map((line, row) => shape("text", { y: 13 * row + 16.5 - height / 2, "font-weight": row ? "normal" : "bold" }, line)));
  }

  function draw() {
    boxes = scene.sketch.worlds.map(boxOf);
    const links = linksOf(scene.sketch.agents);
    const linkShape = (link) => shape("g", { class: scene.chosen.link === link.id ? "link chosen" : "link", "data-link": link.id,
      color: link.agents.length > 1 ? "#333" : link.agents[0].colour, onclick: () => on.pickLink(link.id) }, linkShapes(link, links, boxes));
    patch(view.layer, shape("g", {}, links.map(linkShape)), shape("g", {}, boxes.map(worldShape)),
      stretched && shape("path", { class: "stretched", stroke: scene.pen.colour, d: `M${coordinates(...stretched)}` }));
  }

  async function settle(name, point) {
    const position = inCentimetres(point), place = inPoints(position);
    held.set(name, place);
    draw();
    await on.move(name, position);
    if (held.get(name) === place) held.delete(name);
    draw();
  }

  function grab(target, start) {
    const box = boxes.find(({ name }) => name === target.closest("[data-world]")?.getAttribute("data-world"));
    if (!box) return null;
    const carried = ({ x, y }) => ({ x: box.x + x - start.x, y: box.y + y - start.y });
    const cancel = () => { stretched = null; held.delete(box.name); draw(); };
    if (!scene.pen) {
      return { move: (point) => { held.set(box.name, carried(point)); draw(); }, drop: (point) => settle(box.name, carried(point)), cancel };
    }
    function drop(point) {
      const end = boxes.findLast((other) => isInside(other, point, 6));
      cancel();
      if (end) on.join(box.name, end.name);
    }
    return { move: (point) => { stretched = [box, point]; draw(); }, drop, cancel };
  }

  // The nearest place to the first world that has room around it.
  function freePlace() {
    const steps = [0, 1, -1, 2, -2, 3, -3, 4, -4], [first] = boxes;
    const places = steps.flatMap((row) => steps.map((column) => ({ x: first.x + 4 * POINTS_PER_CM * column, y: first.y + 3 * POINTS_PER_CM * row })));
    const middle = (axis) => boxes.reduce((sum, box) => sum + box[axis], 0) / boxes.length;
    const distance = ({ x, y }) => Math.hypot((x - middle("x")) / 4.1, (y - middle("y")) / 3);
    const free = places.filter((place) => !boxes.some((box) => isInside(box, place, 55))).sort((a, b) => distance(a) - distance(b));
    return inCentimetres(free[0] ?? { x: Math.max(...boxes.map(({ x }) => x)) + 4 * POINTS_PER_CM, y: first.y });
  }

  // A scene has the `sketch`, what is `chosen`, the agent whose `pen` draws arrows, and `where` the formula holds.
  function show(next, refit) {
    scene = next;
    draw();
    const { x, y, width, height } = view.layer.getBBox();
    const bounds = { x: x - 8, y: y - 8, width: width + 16, height: height + 16 };
    view.holds({ bounds, focus: boxes.find(({ name }) => name === scene.chosen.world), smallestText: 11, largest: innerWidth / 1600 + 0.9 }, !refit);
  }

  const isEmptyAt = (event) => !view.layer.contains(event.target);
  view.image.addEventListener("click", (event) => { if (isEmptyAt(event)) on.pickNothing(); });
  view.image.ondblclick = (event) => { if (isEmptyAt(event)) on.add(inCentimetres(view.pointOf(event))); };
  view.node.addEventListener("keydown", ({ key, target }) => {
    if (key === "Escape") on.pickNothing();
    if (key === "Delete" || key === "Backspace") on.remove(target.getAttribute("data-world"));
  });
  return { node: view.node, show, freePlace };
}

const SMALLEST_TEXT = 10.5;  // px, at first sight

// A window on an image, to pan and zoom. `grab` may take over a drag, by returning its `move`, `drop` and `cancel`.
function viewport(id, label, grab) {
  const layer = shape("g", {}), image = shape("svg", {}, layer);
  const clipped = el("p.clipped", { hidden: true }, "There is more: drag, or press Fit");
  const tools = el("div.zoom", {}, button("+", () => zoom(1.3), { "aria-label": "zoom in" }),
    button("−", () => zoom(1 / 1.3), { "aria-label": "zoom out" }), button("Fit", fit));
  const node = el("div.viewport", { id, tabindex: 0, role: "group", "aria-label": `${label}; arrow keys pan, plus and minus zoom, 0 fits` },
    tools, image, clipped);
  const pointers = new Map();
  let view = { x: 0, y: 0, scale: 1 }, content = null, moved = false, drag = null, dragged = false;

  function place(next) {
    view = next;
    layer.setAttribute("transform", `translate(${view.x} ${view.y}) scale(${view.scale})`);
    if (!content) return;
    const { x, y, width, height } = content.bounds, slack = 8 * view.scale;
    const left = view.x + x * view.scale, top = view.y + y * view.scale;
    clipped.hidden = Math.min(left, top, node.clientWidth - left - width * view.scale, node.clientHeight - top - height * view.scale) > -slack;
  }

  const fitting = () => Math.min((node.clientWidth - 8) / content.bounds.width, (node.clientHeight - 8) / content.bounds.height, content.largest);

  // An image that does not fit is shown around its focus.
  function frame(scale) {
    const { bounds, focus } = content;
    function offset(room, start, size, middle = start + size / 2) {
      if (size * scale <= room) return room / 2 - (start + size / 2) * scale;
      return Math.min(Math.max(room / 2 - middle * scale, room - (start + size) * scale), -start * scale);
    }
    place({ x: offset(node.clientWidth, bounds.x, bounds.width, focus?.x), y: offset(node.clientHeight, bounds.y, bounds.height, focus?.y), scale });
  }

  function firstSight() {
    moved = false;
    if (content && node.clientWidth) frame(Math.max(fitting(), SMALLEST_TEXT / content.smallestText));
  }

  function fit() {
    moved = true;
    if (content) frame(fitting());
  }

  function pan(dx, dy) {
    moved = true;
    place({ ...view, x: view.x + dx, y: view.y + dy });
  }

  function zoom(factor, { x, y } = { x: node.clientWidth / 2, y: node.clientHeight / 2 }) {
    if (!content) return;
    const scale = Math.min(Math.max(view.scale * factor, Math.min(fitting(), 1) / 2), 8), ratio = scale / view.scale;
    moved = true;
    place({ x: x - (x - view.x) * ratio, y: y - (y - view.y) * ratio, scale });
  }

  function inWindow({ clientX, clientY }) {
    const { left, top } = image.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  const inImage = ({ x, y }) => ({ x: (x - view.x) / view.scale, y: (y - view.y) / view.scale });

  function reveal(element) {
    const inner = element.getBoundingClientRect(), outer = image.getBoundingClientRect();
    const shift = (before, after) => (before > 0 ? before + 20 : after < 0 ? after - 20 : 0);
    const [dx, dy] = [shift(outer.left - inner.left, outer.right - inner.right), shift(outer.top - inner.top, outer.bottom - inner.bottom)];
    if (dx || dy) pan(dx, dy);
  }

  image.onpointerdown = (event) => {
    if (event.button) return;
    if (event.isPrimary) pointers.clear();
    pointers.set(event.pointerId, inWindow(event));
    drag?.cancel();
    dragged = pointers.size > 1;
    drag = dragged ? null : grab?.(event.target, inImage(inWindow(event)));
  };

  image.onpointermove = (event) => {
    const before = pointers.get(event.pointerId), now = inWindow(event);
    const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    if (!before || !event.buttons || (!dragged && distance(before, now) < 5)) return;
    dragged = true;
    image.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, now);
    if (drag) return drag.move(inImage(now));
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other && distance(before, other)) zoom(distance(now, other) / distance(before, other), { x: (before.x + other.x) / 2, y: (before.y + other.y) / 2 });
    pan((now.x - before.x) / pointers.size, (now.y - before.y) / pointers.size);
  };

  image.onpointerup = image.onpointercancel = (event) => {
    pointers.delete(event.pointerId);
    if (dragged && event.type === "pointerup") drag?.drop(inImage(inWindow(event)));
    else if (dragged) drag?.cancel();
    drag = null;
  };

  image.addEventListener("click", (event) => { if (dragged) event.stopPropagation(); }, true);
  image.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);  // a pinch on a touchpad sets ctrlKey
    zoom(Math.exp(-Math.min(Math.max(pixels, -150), 150) / 500), inWindow(event));
  }, { passive: false });

  node.addEventListener("focusin", ({ target }) => { if (layer.contains(target) && target.matches(":focus-visible")) reveal(target); });
  node.onkeydown = (event) => {
    const act = {
      ArrowLeft: () => pan(60, 0), ArrowRight: () => pan(-60, 0), ArrowUp: () => pan(0, 60), ArrowDown: () => pan(0, -60),
      "+": () => zoom(1.3), "=": () => zoom(1.3), "-": () => zoom(1 / 1.3), 0: fit,
    }[event.key];
    if (!act || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  };
  new ResizeObserver(() => (moved ? place(view) : firstSight())).observe(node);

  // Says what the layer holds now: its `bounds`, its `focus`, its `smallestText`, and the `largest` scale that suits it.
  function holds(next, keepView) {
    content = next;
    clipped.hidden = true;
    if (keepView) pan(0, 0);
    else firstSight();
  }

  return { node, layer, image, holds, reveal, wasMoved: () => moved, pointOf: (event) => inImage(inWindow(event)) };
}

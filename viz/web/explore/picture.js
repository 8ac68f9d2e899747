// The diagram that the server drew, with its key. `choose` makes a world actual, and says whether it could.
function picture(choose) {
  const view = viewport("diagram", "the diagram"), key = el("div.key", {});
  const chooser = el("dialog.chooser", { "aria-label": "choose a world" });
  let before = null;

  // A box that stands for several worlds never picks one by itself.
  function offer({ names, count }) {
    const pick = (name) => { chooser.close(); return choose(name); };
    const all = String(names.length) === count;
    fill(chooser, el("h2", {}, `This box stands for ${count} worlds`),
      el("p", {}, all ? "Choose the one to make actual." : "Choose which to make actual, or write any world in the same way."),
      el("div.members", {}, names.map((name) => button(shortened(name), once(() => pick(name))))),
      !all && entry("a world", "", "Make actual", pick), button("Cancel", () => chooser.close()));
    if (!all) chooser.querySelector("input").value = names[0] ?? "";
    chooser.showModal();
  }

  function makeClickable(node, name, members) {
    const merged = members.count !== "1", act = () => (merged ? offer(members) : choose(name));
    const { onkeydown, ...attributes } = pressable(act);
    const label = merged ? `choose among ${members.count} worlds, such as ${shortened(name)}` : `make ${shortened(name)} actual`;
    for (const pair of Object.entries({ ...attributes, "data-world": name, "aria-label": label })) node.setAttribute(...pair);
    node.prepend(shape("title", {}, label));
    Object.assign(node, { onkeydown, onclick: once(act) });
  }

  function show(reply, stage) {
    const focused = document.activeElement.getAttribute("data-world");
    // Graphviz has escaped every name in the picture.
    const svg = new DOMParser().parseFromString(reply.svg, "image/svg+xml").documentElement;
    const { x, y, width, height } = svg.viewBox.baseVal;
    svg.querySelectorAll("title").forEach((title) => title.remove());
    svg.querySelectorAll("a").forEach((link) => link.replaceWith(...link.childNodes));
    fill(view.layer, [...svg.children]);
    const boxes = reply.worlds.map((_, number) => view.layer.querySelector(`#world${number}`));
    boxes.forEach((node, number) => makeClickable(node, reply.worlds[number], reply.members[number]));
    fill(key, keyView(reply, stage));

    const sizes = [...view.layer.querySelectorAll("text[font-size], tspan[font-size]")].map((text) => +text.getAttribute("font-size"));
    const centre = boxes[reply.members.findIndex(({ names }) => names.includes(stage.actual[0]))] ?? oddOneOut(boxes);
    // A row changes at its far end, so seeing all of a large model's part is worth smaller text.
    const smallestText = Math.min(11, ...sizes) * (data.large ? 1.35 : 1);
    const content = { bounds: { x, y, width, height }, focus: middleOf(centre), smallestText, largest: innerWidth / 1600 + 1.3 };
    // A view that the user chose stays for as long as the figure is much the same.
    view.holds(content, view.wasMoved() && Math.hypot(width / before?.width - 1, height / before?.height - 1) < 0.15);
    before = content.bounds;
    boxes[reply.worlds.indexOf(focused)]?.focus({ preventScroll: true });
  }

  // One of the few where the formula holds, or of the few where it fails.
  function oddOneOut(boxes) {
    const isShaded = (node) => node.textContent.includes("✓"), mostly = 2 * boxes.filter(isShaded).length > boxes.length;
    return boxes.find((node) => isShaded(node) !== mostly) ?? boxes[0];
  }

  function middleOf(node) {
    const { left, top, width, height } = node.getBoundingClientRect();
    return view.pointOf({ clientX: left + width / 2, clientY: top + height / 2 });
  }

  function keyView({ colours, captions }, { actual, actuals }) {
    const isShading = (caption) => caption.startsWith("✓");
    return [
      el("p", {}, colours.map(([agent, colour]) => el("span", {}, el("i.stroke", { style: `color: ${colour}` }), agent)),
        actuals > 0 && el("span", {}, el("i.swatch.actual", {}), "actual", actuals === 1 && [": ", el("span", { id: "actual" }, shortened(actual[0]))]),
        captions.filter(isShading).map((caption) => el("span", {}, el("i.swatch.shaded", {}), caption))),
      el("p.quiet", {}, captions.filter((caption) => !isShading(caption)).join(" ")),
    ];
  }

  function fail(reply) {
    before = null;
    fill(view.layer);
    view.holds(null, true);
    fill(key, errorView(reply));
  }

  return { nodes: [view.node, key, chooser], show, fail, remark: (words) => key.append(el("p.quiet", {}, words)) };
}

let steps = [];

// A step that the checker rejects is not kept.
async function take(step) {
  const reply = await ask({ steps: [...steps, step] });
  if (reply.error) return fill(box.output, errorView(reply));
  steps.push(step);
  await box.refresh();
}

function undoLast() {
  steps = steps.slice(0, Math.max(steps.findLastIndex((step) => !step.at), 0));
  box.refresh();
}

function show(reply) {
  const updates = steps.filter((step) => !step.at);
  undo.disabled = updates.length === 0;
  announce.disabled = !reply.answer;
  fill(past, updates.map((step) => el("li", {}, el("code", {}, step.action ?? `! ${step.announce}`))));
  if (!reply.svg) return;
  const focused = document.activeElement.getAttribute("data-world");
  // Graphviz has escaped every name in the picture.
  fill(diagram, new DOMParser().parseFromString(reply.svg, "image/svg+xml").documentElement);
  diagram.firstChild.style.maxWidth = `${2 * diagram.firstChild.viewBox.baseVal.width}px`;
  diagram.querySelectorAll("title").forEach((title) => title.remove());
  reply.worlds.forEach((name, number) => {
    const node = diagram.querySelector(`#world${number}`);
    const attributes = { tabindex: 0, role: "button", "data-world": name, "aria-label": `make ${name} actual` };
    Object.entries(attributes).forEach((pair) => node.setAttribute(...pair));
    node.onclick = () => take({ at: name });
    node.onkeydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), take({ at: name }));
    if (name === focused) node.focus();
  });
}

const box = formulaBox("type a formula to highlight its worlds", () => ({ steps }), show);
const announce = el("button", { onclick: () => take({ announce: box.input.value }) }, "Announce it");
const undo = el("button", { onclick: undoLast }, "Undo");
const past = el("ol.past", { "aria-label": "updates so far" });
const diagram = el("div", { id: "diagram" });

fill(main,
  el("header", {}, el("h1", {}, document.title)),
  el("section.box", {}, box.label,
    el("div.actions", {}, announce, data.actions.map((action) => el("button", { onclick: () => take({ action }) }, action)), undo, past)),
  el("div.beside", {}, el("section.box", {}, diagram, el("p.quiet", {}, "Click a world to make it actual.")), box.output));
box.refresh();

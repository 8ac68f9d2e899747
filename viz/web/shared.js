const data = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");
const faces = new Map(Object.entries(data.faces));

// All text goes in as text nodes, so nothing that a user wrote is ever read as markup.
function el(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const drawn = ["svg", "g", "line", "rect", "text"].includes(tag);
  const node = drawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  return fill(node, ...children);
}

function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

// A long word is set smaller, and a very long one upright.
const namedClass = (name) => (name.includes(" ") || name.length < 8 ? "named" : name.length < 10 ? "named.small" : "named.long");

function card(name, ...marks) {
  if (name === null) return el("span.card.back", { role: "img", "aria-label": "a hidden card" });
  const [rank, sign, ink] = faces.get(name) ?? [name, "", "black"];
  const court = { K: "♚", Q: "♛", J: "♞" }[rank];
  const label = [name, ...marks.filter(Boolean)].join(", ");
  return el(["span.card", ink, faces.has(name) ? "" : namedClass(name), ...marks].join("."),
    { role: "img", "aria-label": label, title: label },
    el("span.corner", {}, el("b", {}, rank), sign),
    faces.has(name) && el(court ? "span.pip.court" : "span.pip", {}, court ?? (sign || rank)));
}

function chip(name, ...marks) {
  const [rank, sign, ink] = faces.get(name) ?? [name, "", "black"];
  return el(["span.chip", ink, ...marks].join("."), { title: name }, rank + sign);
}

// Cards that were elsewhere in the world before are underlined.
function worldView(world, before) {
  const earlier = new Map(before?.hands);
  const row = ([place, cards]) => {
    const kept = [...(earlier.get(place) ?? cards)];
    const moved = (name) => !kept.includes(name) || !kept.splice(kept.indexOf(name), 1);
    return el("div", {}, el("span.place", {}, place), cards.map((name) => chip(name, moved(name) ? "moved" : "")));
  };
  return el("div.world", {}, world.hands.map(row), world.lines.map((line) => el("div.quiet", {}, line)));
}

function reasonView(reason) {
  const worlds = [reason.world, ...reason.chain.map(([, world]) => world)];
  const step = ([agents, world], place) => [
    el("div.arrow", {}, `${agents.join(" and ")} ${agents.length > 1 ? "consider" : "considers"} possible`, el("b", {}, "→")),
    worldView(world, worlds[place]),
  ];
  return el("div.reason", {},
    el("p", {}, el("code", {}, reason.claim), reason.reason && `: ${reason.reason}`),
    reason.setting && reason.world && el("p.quiet", {}, `It starts at ${reason.setting}, which need not be the real one.`),
    reason.world && el("div.chain", {}, worldView(reason.world), reason.chain.map(step),
      reason.skipped > 0 && `and ${reason.skipped} more steps`),
    reason.examples.length > 0 && el("div.chain", {}, "such as", reason.examples.map((world) => worldView(world))),
    reason.because.map((part) => el("div.because", {}, reason.world && el("span.quiet", {}, "there:"), reasonView(part))));
}

// In a player's view an answer has a status, and what does not hold may be open rather than false.
const isOpen = (answer) => ["open", "not known"].includes(answer.status);
const verdictOf = (answer) => (answer.holds === null ? "refused" : isOpen(answer) ? "open" : String(answer.holds));
const wordsOf = (answer) => answer.words ?? verdictOf(answer);

function answerView(answer) {
  return [
    el("p.verdict", {}, el(`b.${verdictOf(answer)}`, {}, wordsOf(answer)), el("code", {}, answer.formula),
      el("span.quiet", {}, answer.refused ?? answer.details)),
    answer.reason && (main.dataset.view
      ? el("details", {}, el("summary", {}, "Show the reason, which gives away what is hidden"), reasonView(answer.reason))
      : reasonView(answer.reason)),
  ];
}

function errorView(reply) {
  const caret = reply.text != null && `${reply.text}\n${[...reply.text].slice(0, reply.position).map(() => " ").join("")}^`;
  return el("div.error", { role: "alert" }, caret && el("pre", {}, caret), reply.error);
}

async function ask(question) {
  try {
    const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(question) };
    const response = await fetch("ask", options);
    return response.status === 413 ? { error: "the formula is too long" } : await response.json();
  } catch {
    return { error: "the server does not answer; is kripke explore still running?" };
  }
}

// Asks once typing has paused, and never lets a slow answer replace a later one.
function formulaBox(example, question, show) {
  let timer, latest = 0;
  const input = el("input", { id: "formula", placeholder: example, autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  const output = el("div", { id: "answer", "aria-live": "polite" });
  async function refresh() {
    const own = ++latest;
    output.setAttribute("aria-busy", true);
    const reply = await ask({ formula: input.value, ...question() });
    if (own !== latest) return;
    output.removeAttribute("aria-busy");
    fill(output, reply.error ? errorView(reply) : reply.answer && answerView(reply.answer));
    show?.(reply);
  }
  input.oninput = () => { clearTimeout(timer); timer = setTimeout(refresh, 250); };
  return { input, output, refresh, label: el("label.formula", {}, "Formula", input) };
}

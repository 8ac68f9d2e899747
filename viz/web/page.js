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

function card(name, ...marks) {
  if (name === null) return el("span.card.back", { role: "img", "aria-label": "a hidden card" });
  marks = marks.filter(Boolean);
  const label = [name, ...marks].join(", ");
  const attributes = { role: "img", "aria-label": label, title: label };
  if (!faces.has(name)) return el(["span.card.named", ...marks].join("."), attributes, name);
  const [rank, sign, ink] = faces.get(name);
  const court = { K: "♚", Q: "♛", J: "♞" }[rank];
  return el(["span.card", ink, ...marks].join("."), attributes,
    el("span.corner", {}, el("b", {}, rank), sign), el(`span.pip.${court ? "court" : sign ? "" : "rank"}`, {}, court ?? (sign || rank)));
}

function chip(name, ...marks) {
  const [rank, sign, ink] = faces.get(name) ?? [name, "", "black"];
  return el(["span.chip", ink, ...marks.filter(Boolean)].join("."), { title: name }, rank + sign);
}

// Text with its cards drawn as they are on the table. A name between two null characters is surely a card. Elsewhere a
// single character may be a player or a number, and stays as it is, except for the ten.
function spelled(text) {
  const isCard = (word) => faces.has(word) && (word.length > 1 || word === "T");
  return text.split("\0").map((part, place) => (place % 2
    ? (faces.has(part) ? chip(part) : part)
    : part.split(/([\p{L}\p{N}_]+)/u).map((word) => (isCard(word) ? chip(word) : word))));
}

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

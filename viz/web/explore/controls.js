// Like `el`, for any element of an image.
function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  return fill(node, ...children);
}

// Like `fill`, but it keeps the elements that are there, and with them the focus, a click under way and half-typed text.
function patch(node, ...children) {
  const wanted = [...fill(document.createDocumentFragment(), children).childNodes];
  wanted.forEach((fresh, place) => {
    const old = node.childNodes[place];
    if (!old) node.append(fresh);
    else if (old.nodeName !== fresh.nodeName || old.type !== fresh.type || !old.attributes) old.replaceWith(fresh);
    else patchElement(old, fresh);
  });
  while (node.childNodes.length > wanted.length) node.lastChild.remove();
}

function patchElement(old, fresh) {
  const typing = old === document.activeElement && old.defaultValue === fresh.defaultValue;
  const { value, checked } = fresh;
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  for (const handler of ["onclick", "onchange", "onkeydown", "onsubmit"]) old[handler] = fresh[handler];
  patch(old, [...fresh.childNodes]);
  if (old.matches("[type=checkbox], [type=radio]")) old.checked = checked;
  else if (old.matches("input, textarea, select") && !typing) old.value = value;
}

// The second click of a double click is no new request.
const once = (act) => (event) => { if (event.detail < 2) act(); };

const button = (words, onclick, attributes = {}) => el("button", { type: "button", onclick, ...attributes }, words);

function tick(words, checked, change, attributes = {}) {
  const input = el("input", { type: "checkbox", checked, onchange: (event) => { change(event.target.checked); }, ...attributes });
  return el("label.tick", {}, input, el("span", {}, words));
}

const textInput = (attributes) => el("input", { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...attributes });

// A line of text and its button. `submit` says whether it succeeded, and only then does the text go.
function entry(label, placeholder, words, submit) {
  async function onsubmit(event) {
    event.preventDefault();
    const input = event.target.querySelector("input"), text = input.value;
    if (!text.trim() || input.readOnly) return;
    input.readOnly = true;
    if (await submit(text)) input.value = "";
    input.readOnly = false;
  }
  return el("form.entry", { onsubmit }, textInput({ "aria-label": label, placeholder }), el("button", {}, words));
}

// Enter and the space bar click an element that is no button. Every other key is left to the browser.
function pressable(act) {
  function onkeydown(event) {
    if (!["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    if (!event.repeat) act();
  }
  return { tabindex: 0, role: "button", onkeydown };
}

// In a large model, a world's name or a formula may run to thousands of letters.
const shortened = (text) => (text.length > 160 ? `${text.slice(0, 40).replace(/ \S*$/, "")} … ${text.slice(-16).replace(/^\S* /, "")}` : text);

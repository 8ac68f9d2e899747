// Probabilities, which come as exact fractions in text.

// After a long game the two numbers are beyond floating point.
function percentOf(exact) {
  const [part, whole = 1n] = exact.split("/").map(BigInt);
  return Number((1000000n * part) / whole) / 10000;
}

// Never 0% or 100% unless that is exact.
function roundedOdds(exact) {
  const percent = Math.round(percentOf(exact));
  if (!exact.includes("/") || (percent > 0 && percent < 100)) return `${percent}%`;
  return percent ? ">99%" : "<1%";
}

// The fraction is set with a bar, since in a narrow cell a line would break in the middle of a number.
const oddsText = (exact) => [el("span.rounded", {}, roundedOdds(exact)),
  el("span.exact.fraction", { role: "math", "aria-label": exact }, exact.split("/").map((number) => el("span", {}, number)))];
const newTag = () => el("small.new", {}, "new");

// What a click or a tap on some odds tells. It stays in view at the foot of the window.
const oddsBar = el("p", { id: "odds", role: "status", onclick: () => fill(oddsBar) });

const exactSwitch = el("label.switch", {},
  el("input", { type: "checkbox", onchange: (event) => main.classList.toggle("exactly", event.target.checked) }), "All exact odds");

// The story, the actions and the examples. `take` makes a step, and `tryOut` asks a formula.
function guideView(stage, take, tryOut) {
  const actionView = ({ name, meaning, definition, impossible }) => el("li", {},
    button(name, once(() => impossible || take({ action: name })), { "aria-disabled": impossible, title: definition }),
    el("span", {}, meaning ?? el("code", {}, definition), impossible && el("em.quiet", {}, " It cannot happen now.")));
  const exampleView = ([formula, words]) => el("li", {},
    el("button.example", { onclick: () => tryOut(formula) }, el("code", {}, formula)), words && el("span.quiet", {}, words));
  return [
    el("div", {}, stage.story && el("p.story", {}, stage.story)),
    el("div.doing", {}, el("h2", {}, "Actions"), el("ul.named-actions", {}, stage.actions.map(actionView)),
      entry("another action", stage.hints.action, "Apply", (action) => take({ action }))),
    el("div", {}, stage.examples.length > 0 && [el("h2", {}, "Formulas to try"), el("ul.examples", {}, stage.examples.map(exampleView))]),
  ];
}

function stepsView(steps) {
  const stepView = ({ at, announce, action }) => el("li", {}, at ? `make ${at} actual` : el("code", {}, action ?? `! ${announce}`));
  return steps.length ? ["So far:", el("ol.past", {}, steps.map(stepView))] : "Click a world to make it actual.";
}

// Says where the formula was asked, and which world the reason is about.
function askedView({ actuals }, about) {
  const asked = ["No world is actual, so the formula is true only if it holds in all. ", ""][actuals]
    ?? `${actuals} worlds are actual, so the formula is true only if it holds in each. `;
  return el("p.about", {}, asked, about && [actuals === 1 ? "At the actual world, " : "The reason is about ", el("b", {}, about), ":"]);
}

// The story, the actions and the examples. `take` makes a step, and `tryOut` asks a formula.
function guideView(stage, take, tryOut) {
  // A large puzzle may take hundreds of rounds.
  const timesView = el("label.tick", {}, "take an action", el("input", { id: "times", type: "number", min: 1, required: true, value: 1 }), "times in a row");
  function act(action) {
    const times = document.querySelector("#times");
    if (times && !times.reportValidity()) return false;
    return take(times?.valueAsNumber > 1 ? { action, times: times.valueAsNumber } : { action });
  }
  const actionView = ({ name, meaning, definition, impossible }) => el("li", {},
    button(name, once(() => act(name)), { "aria-disabled": impossible, title: impossible ? "this cannot happen now" : definition }),
    meaning || el("code", {}, definition));
  const exampleView = ([formula, words]) => el("li", {},
    el("button.example", { onclick: () => tryOut(formula) }, el("code", {}, shortened(formula))), words && el("span.quiet", {}, words));
  return [
    el("div", {}, stage.story && el("p.story", {}, stage.story)),
    el("div.doing", {}, el("h2", {}, "Actions"), el("ul.named-actions", {}, stage.actions.map(actionView)),
      entry("another action", stage.hints.action, "Apply", act), data.large && timesView),
    el("div", {}, stage.examples.length > 0 && [el("h2", {}, "Formulas to try"), el("ul.examples", {}, stage.examples.map(exampleView))]),
  ];
}

function stepsView(steps) {
  const stepView = ({ at, announce, action, times }) => el("li", {},
    at ? `make ${shortened(at)} actual` : el("code", {}, shortened(action ?? `! ${announce}`)), times > 1 && ` × ${times}`);
  return steps.length ? ["So far:", el("ol.past", {}, steps.map(stepView))] : "Click a world to make it actual.";
}

// Where the formula was asked. The reason itself starts by naming its world.
function askedView({ actuals }, { holds }) {
  const worlds = actuals ? `${actuals} worlds are actual` : "No world is actual";
  return el("p.asked.quiet", {}, actuals === 1 ? "This is at the actual world."
    : `${worlds}, so “true” means in all. The reason is about ${holds ? "one of them" : "one where it is false"}.`);
}

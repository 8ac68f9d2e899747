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

// Typeset text is a list of strings and of [tag, typeset text]. The strings become text nodes.
const typesetView = (parts) => parts.map((part) => (typeof part === "string" ? part : el(part[0], {}, typesetView(part[1]))));
// Outside its formulas, a sentence about a move has its cards drawn as they are on the table.
const sentenceView = (parts) => parts.map((part) => (typeof part === "string" ? spelled(part) : typesetView([part])));
const formulaView = (answer) => el("code", { title: answer.formula }, typesetView(answer.typeset));

// Cards that were elsewhere in the world before are underlined.
function worldView(world, before, fate) {
  const earlier = new Map(before?.hands);
  const row = ([place, cards]) => {
    const old = earlier.get(place) ?? cards;
    const kept = [...old];
    const arrived = cards.map((name) => !kept.includes(name) || !kept.splice(kept.indexOf(name), 1));
    // An ordered hand may have the same cards in other slots.
    const moved = arrived.includes(true) ? arrived : cards.map((name, slot) => name !== old[slot]);
    return el("div", {}, el("span.place", {}, place), cards.map((name, slot) => chip(name, moved[slot] ? "moved" : "")));
  };
  return el(fate ? "div.world.removed" : "div.world", {},
    world.kind && el("div.kind", {}, "with ", el("code", {}, typesetView(world.kind))),
    world.hands.map(row), world.lines.map((line) => el(world.hands.length ? "div.quiet" : "div", {}, world.hands.length ? spelled(line) : line)),
    world.difference && el("div.difference", {}, spelled(world.difference)),
    fate && el("div.fate", {}, fate));
}

function chainView({ world: start, chain, skipped, removed }, past) {
  const worlds = [start, ...chain.map(([, world]) => world)];
  const verb = (agents) => (agents.length > 1 ? "together " : "") + (past ? "considered" : agents.length > 1 ? "consider" : "considers");
  const step = ([agents, world], place) => el("div.step", {},
    el("div.arrow", {}, `${agents.join(" and ")} ${verb(agents)} possible`, el("b", {}, "→")),
    worldView(world, worlds[place], place === removed && `✗ ruled out for ${agents.join(" and ")}`));
  return el("div.chain", {}, start && worldView(start), chain.map(step), skipped > 0 && `and ${skipped} more steps`);
}

function examplesView({ examples, near, more, noun }) {
  const example = (world) => worldView(world.same && noun !== "world" ? { ...world, hands: [], lines: [`this very ${noun}`] } : world, near);
  return el("div.chain", {}, noun === "world" && !more ? "namely" : "such as", examples.map(example), more && `and ${more} more`);
}

const settingView = ({ setting, world }) => setting && world && el("p.quiet", {}, `It starts at ${setting}, which need not be the real one.`);

function sinceView(since) {
  return el("div.since", {},
    el("p", {}, sentenceView(since.headline)),
    since.chain && [
      el("p.quiet", {}, "Just before:"), chainView(since, true), settingView(since),
      el("p", {}, el("span.quiet", {}, "there: "), typesetView(since.finding)),
    ],
    since.reason.length > 0 && el("p.cause", {}, sentenceView(since.reason)));
}

function reasonView(reason) {
  return el("div.reason", {},
    reason.at && !reason.world && el("div.chain.at", {}, "At", worldView(reason.at)),
    el("p", {}, typesetView(reason.typeset)),
    settingView(reason),
    reason.world && chainView(reason),
    reason.line.map((turn) => el("p.quiet", {}, spelled(turn))),
    reason.examples.length > 0 && examplesView(reason),
    reason.because.map((part) => el("div.because", {}, reason.world && el("span.quiet", {}, "there:"), reasonView(part))),
    reason.since && sinceView(reason.since));
}

// In a player's view an answer has a status, and what does not hold may be open rather than false.
const isOpen = (answer) => ["open", "not known"].includes(answer.status);
const verdictOf = (answer) => (answer.holds === null ? "refused" : isOpen(answer) ? "open" : String(answer.holds));
const wordsOf = (answer) => answer.words ?? verdictOf(answer);

function answerView(answer) {
  return [
    el("p.verdict", {}, el(`b.${verdictOf(answer)}`, {}, wordsOf(answer)), formulaView(answer),
      el("span.quiet", {}, answer.refused ?? answer.details)),
    answer.reason && (main.dataset.view
      ? el("details", {}, el("summary", {}, "Show the reason, which gives away what is hidden"), reasonView(answer.reason))
      : reasonView(answer.reason)),
  ];
}
